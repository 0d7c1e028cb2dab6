//! What is statically known of an offset or a size.

use irlab_ir::affine::AffineExpr;
use irlab_kit::prelude::*;
use irlab_kit::slice::{Slice, keep};
use irlab_structured::affine::{Applied, Apply, Max, Min};
use irlab_structured::{memref, scf, tensor};

/// How many ops are followed back from a value.
const MAX_DEPTH: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Lower,
    Upper,
}

/// A number that an index never passes on this side.
pub fn bound(ir: &Ir, index: OpFoldResult, side: Side) -> Option<i64> {
    bound_within(ir, index, side, MAX_DEPTH)
}

/// The greatest size that a dimension of a tensor or a memref can have.
pub fn size_bound(ir: &Ir, array: Value, dimension: usize) -> Option<i64> {
    bound(ir, known_size(ir, array, dimension)?, Side::Upper)
}

fn known_size(ir: &Ir, mut array: Value, dimension: usize) -> Option<OpFoldResult> {
    for _ in 0..MAX_DEPTH {
        let size = *shape_of(ir, array).get(dimension)?;
        if size != DYNAMIC {
            return Some(OpFoldResult::Static(size));
        }
        if let Some(slice) = array.producer::<tensor::ExtractSlice>(ir) {
            let is_kept = tensor::kept(ir, slice.op(), array).ok()?;
            return keep(&Slice::of(ir, slice.op()).sizes, &is_kept).get(dimension).copied();
        }
        if array.ty(ir).is::<MemRefType>(ir) {
            return memref::known_size(ir, array, dimension);
        }
        match irlab_kit::shapes::reify_shape(ir, array)? {
            irlab_kit::shapes::ResultShape::Sizes(sizes) => return sizes.get(dimension).copied(),
            irlab_kit::shapes::ResultShape::Like(origin) => array = origin,
        }
    }
    None
}

fn bound_within(ir: &Ir, index: OpFoldResult, side: Side, depth: u32) -> Option<i64> {
    let value = match index.folded(ir) {
        OpFoldResult::Static(number) => return Some(number),
        OpFoldResult::Dynamic(value) => value,
    };
    let depth = depth.checked_sub(1)?;
    if let Some(bounds) = scf::Bounds::of_variable(ir, value) {
        return match side {
            Side::Lower => bound_within(ir, bounds.lower, side, depth),
            Side::Upper => bound_within(ir, bounds.upper, side, depth)?.checked_sub(1),
        };
    }
    let op = value.defining_op(ir)?;
    if op.is::<tensor::Dim>(ir) || op.is::<memref::Dim>(ir) {
        if side == Side::Lower {
            return Some(0);
        }
        let dimension = usize::try_from(op.operand(ir, 1).constant_int(ir)?).ok()?;
        return bound_within(ir, known_size(ir, op.operand(ir, 0), dimension)?, side, depth);
    }
    if !op.is::<Apply>(ir) && !op.is::<Min>(ir) && !op.is::<Max>(ir) {
        return None;
    }
    let applied = Applied::new(Map::decode(ir, op.attribute(ir, "map")?)?, op.operand_slice(ir));
    // Each result is followed, so a wide map gets less depth.
    let depth = depth.min(MAX_DEPTH * 4 / (applied.operands.len() * applied.map.results.len()).max(1) as u32);
    let each = applied.map.results.iter().map(|result| sum_bound(ir, &applied, result, side, depth));
    match (op.is::<Max>(ir), side) {
        (false, Side::Upper) => each.flatten().min(),
        (true, Side::Lower) => each.flatten().max(),
        (false, Side::Lower) => each.collect::<Option<List<i64>>>()?.into_iter().min(),
        (true, Side::Upper) => each.collect::<Option<List<i64>>>()?.into_iter().max(),
    }
}

fn sum_bound(ir: &Ir, applied: &Applied, sum: &AffineExpr, side: Side, depth: u32) -> Option<i64> {
    let factors = applied.map.linear(sum)?;
    let opposite = if side == Side::Lower { Side::Upper } else { Side::Lower };
    let mut total = *factors.last()?;
    for (&operand, &factor) in applied.operands.iter().zip(&factors).filter(|(_, factor)| **factor != 0) {
        let bound = bound_within(
            ir,
            OpFoldResult::Dynamic(operand),
            if factor > 0 { side } else { opposite },
            depth,
        )?;
        total = total.checked_add(bound.checked_mul(factor)?)?;
    }
    Some(total)
}

/// Whether an index is sure to be a multiple of a positive number.
pub fn is_multiple(ir: &Ir, index: OpFoldResult, divisor: i64) -> bool {
    let is_constant_multiple =
        |index: OpFoldResult| index.constant(ir).is_some_and(|number| number % divisor == 0);
    let is_stepped = |value: Value| {
        scf::Bounds::of_variable(ir, value)
            .is_some_and(|bounds| is_constant_multiple(bounds.lower) && is_constant_multiple(bounds.step))
    };
    let OpFoldResult::Dynamic(value) = index.folded(ir) else { return is_constant_multiple(index) };
    let applied = Applied::of_dims(&[value]).composed(ir);
    let Some(factors) = applied.map.linear(&applied.map.results[0]) else { return false };
    let is_term_multiple = |(at, factor): (usize, &i64)| {
        factor % divisor == 0 || applied.operands.get(at).is_some_and(|&operand| is_stepped(operand))
    };
    factors.iter().enumerate().all(is_term_multiple)
}
