//! Arithmetic on offsets and sizes, which makes an op only for what is not static.

use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;
use irlab_structured::affine::{Applied, Max, Min};

pub const ZERO: OpFoldResult = OpFoldResult::Static(0);
pub const ONE: OpFoldResult = OpFoldResult::Static(1);

type Formula<'a> = &'a dyn Fn(&[AffineExpr]) -> AffineExpr;

fn composed(ir: &Ir, dims: &[OpFoldResult], symbols: &[OpFoldResult], formula: Formula) -> Applied {
    let mut map = AffineMap { dims: dims.len() as u32, symbols: symbols.len() as u32, results: Vec::new() };
    let variables: Vec<_> =
        (0..map.dims).map(AffineExpr::dim).chain((0..map.symbols).map(AffineExpr::symbol)).collect();
    map.results.push(formula(&variables));
    Applied::of_mixed(&map, &[dims, symbols].concat()).composed(ir)
}

/// The value of a formula, which gets a variable for each of `dims` and then for each of `symbols`.
pub fn apply(
    rw: &mut Rewriter,
    dims: &[OpFoldResult],
    symbols: &[OpFoldResult],
    formula: Formula,
) -> OpFoldResult {
    composed(rw, dims, symbols, formula).build(rw)
}

pub fn add(rw: &mut Rewriter, a: OpFoldResult, b: OpFoldResult) -> OpFoldResult {
    apply(rw, &[a, b], &[], &|x| x[0].clone() + x[1].clone())
}

pub fn subtract(rw: &mut Rewriter, a: OpFoldResult, b: OpFoldResult) -> OpFoldResult {
    apply(rw, &[a, b], &[], &|x| x[0].clone() - x[1].clone())
}

pub fn multiply(rw: &mut Rewriter, a: OpFoldResult, factor: OpFoldResult) -> OpFoldResult {
    apply(rw, &[a], &[factor], &|x| x[0].clone() * x[1].clone())
}

pub fn ceil_divide(rw: &mut Rewriter, a: OpFoldResult, divisor: OpFoldResult) -> OpFoldResult {
    apply(rw, &[], &[a, divisor], &|x| x[0].clone().ceil_div(x[1].clone()))
}

fn extreme<T: TypedOp>(rw: &mut Rewriter, [a, b]: [Applied; 2], pick: fn(i64, i64) -> i64) -> OpFoldResult {
    if let Some((a, b)) = a.as_constant().zip(b.as_constant()) {
        return OpFoldResult::Static(pick(a, b));
    }
    let both = a.and(rw, &b);
    OpFoldResult::Dynamic(rw.value(Draft::<T>::new(both.operands).with("map", both.map)))
}

fn alone(ir: &Ir, index: OpFoldResult) -> Applied {
    composed(ir, &[index], &[], &|x| x[0].clone())
}

pub fn least(rw: &mut Rewriter, a: OpFoldResult, b: OpFoldResult) -> OpFoldResult {
    extreme::<Min>(rw, [alone(rw, a), alone(rw, b)], i64::min)
}

pub fn greatest(rw: &mut Rewriter, a: OpFoldResult, b: OpFoldResult) -> OpFoldResult {
    extreme::<Max>(rw, [alone(rw, a), alone(rw, b)], i64::max)
}

/// The size of the tile at an offset: `size`, unless less is left of `extent`.
pub fn clipped(
    rw: &mut Rewriter,
    offset: OpFoldResult,
    size: OpFoldResult,
    extent: OpFoldResult,
) -> OpFoldResult {
    let left = composed(rw, &[offset], &[extent], &|x| x[1].clone() - x[0].clone());
    let whole = composed(rw, &[], &[size], &|x| x[0].clone());
    extreme::<Min>(rw, [left, whole], i64::min)
}

/// Whether two indices are sure to be equal, even if different ops compute them.
pub fn are_equal(ir: &Ir, a: OpFoldResult, b: OpFoldResult) -> bool {
    composed(ir, &[a, b], &[], &|x| x[0].clone() - x[1].clone()).as_constant() == Some(0)
}

pub fn is_zero(ir: &Ir, index: OpFoldResult) -> bool {
    index.constant(ir) == Some(0)
}

/// The loops that an index of a map mentions, each as often as it does.
pub fn loops_in(index: &AffineExpr, map: &AffineMap) -> List<usize> {
    let mut loops = List::new();
    index.each_variable(&mut |variable| loops.push(map.position(variable)));
    loops
}
