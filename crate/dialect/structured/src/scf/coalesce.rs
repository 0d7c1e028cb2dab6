//! `affine-loop-coalescing`: turns a nest of loops into one loop over all its points.

use irlab_base::arith::ToValue;
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::flow::is_outside;
use irlab_kit::passes::for_each_op;
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::For;
use crate::affine::{self, Applied, Apply, Delinearize, Max, Min, compute};
use crate::{memref, tensor};

pub const PASS: PassDef = PassDef::new(
    "affine-loop-coalescing",
    "Turn perfectly nested `affine.for` or `scf.for` loops with independent bounds into one.",
    |_, _| {
        let loops = |ir: &Ir, root: Op| {
            root.pre_order(ir).filter(|op| op.is::<For>(ir) || op.is::<affine::For>(ir)).collect()
        };
        for_each_op("coalesce-loops", "{0} is not coalesced", loops, coalesce)
    },
)
.titled("LoopCoalescing");

const MAX_BAND: usize = 32;

/// The loops from this one inward that have nothing between them, and whose bounds are fixed before the first.
fn band(ir: &Ir, outermost: Op) -> Vec<Op> {
    let next = |outer: &Op| {
        let body = Body::of(ir, outer.regions(ir)[0])?;
        let inner = body
            .block
            .first(ir)
            .filter(|inner| inner.next(ir) == Some(body.end) && inner.kind(ir) == outer.kind(ir))?;
        let (bounds, initial) =
            inner.operand_slice(ir).split_at(inner.operand_slice(ir).len() - inner.results(ir).len());
        let carried = &body.block.argument_slice(ir)[1..];
        let is_passed_through = initial == carried
            && carried.iter().all(|value| value.has_one_use(ir))
            && inner.results(ir).eq(body.end.operands(ir));
        (is_passed_through && bounds.iter().all(|&bound| is_outside(ir, bound, outermost))).then_some(inner)
    };
    std::iter::successors(Some(outermost), next).take(MAX_BAND).collect()
}

/// Coalesces the loops of the band that starts at this one, which then runs over all their points.
pub fn coalesce(rw: &mut Rewriter, op: Op) -> Matched {
    let band = band(rw, op);
    require(band.len() > 1, "no loop with independent bounds is all of its body")?;
    let block = body_of(rw, op.regions(rw)[0])?.block;
    let variable = block.argument(rw, 0);
    let old_uses: Vec<Use> = variable.uses(rw).collect();
    let variables = if op.is::<For>(rw) {
        count_with_scf(rw, &band, block)?
    } else {
        count_with_affine(rw, &band, block)?
    };
    for Use { op, index } in old_uses {
        rw.set_operand(op, index, variables[0]);
    }
    for (&inner, &variable) in band.iter().zip(&variables).skip(1) {
        let initial = &inner.operand_slice(rw)[inner.operand_slice(rw).len() - inner.results(rw).len()..];
        let arguments = [&[variable], initial].concat();
        body_of(rw, inner.regions(rw)[0])?.replace(rw, inner, &arguments)?;
    }
    Ok(())
}

/// Two counts that are both negative would have a positive product, so all but one that may be are raised to zero.
fn raise_counts(rw: &mut Rewriter, counts: &mut [OpFoldResult], is_size: &[bool]) {
    let doubtful =
        (0..counts.len()).filter(|&at| !is_size[at] && counts[at].constant(rw).is_none_or(|count| count < 0));
    for at in List::from_iter(doubtful.skip(1)) {
        let map = AffineMap { dims: 0, symbols: 1, results: vec![AffineExpr::symbol(0), 0.into()] };
        let count = counts[at].value(rw);
        counts[at] = OpFoldResult::Dynamic(rw.folded(Max::of([count]).map(map)));
    }
}

fn is_size(ir: &Ir, value: Value) -> bool {
    value.producer::<memref::Dim>(ir).is_some() || value.producer::<tensor::Dim>(ir).is_some()
}

/// Makes the outermost loop count all points, and gives what each variable is at one of them.
fn count_with_scf(rw: &mut Rewriter, band: &[Op], block: Block) -> Matched<List<Value>> {
    let bounds: Vec<[Value; 3]> =
        band.iter().map(|op| [0, 1, 2].map(|index| op.operand(rw, index))).collect();
    let is_plain = |op: &Op| {
        op.cast::<For>(rw).is_some_and(|op| !op.is_unsigned(rw) && op.lower(rw).ty(rw).is_index(rw))
    };
    require(band.iter().all(is_plain), "a variable is no signed `index`")?;
    let trips = |s: &[AffineExpr]| (s[1].clone() - s[0].clone()).ceil_div(s[2].clone());
    let mut counts: List<_> =
        bounds.iter().map(|bounds| compute(rw, &bounds.map(OpFoldResult::Dynamic), &trips)).collect();
    let are_sizes: List<bool> = bounds
        .iter()
        .map(|&[lower, upper, _]| lower.constant_int(rw) == Some(0) && is_size(rw, upper))
        .collect();
    raise_counts(rw, &mut counts, &are_sizes);
    require(
        counts.iter().all(|count| count.constant(rw).is_none_or(|count| count > 0)),
        "one of the loops never runs",
    )?;
    // As in MLIR, each loop is first given the bounds of one that counts from zero.
    for (&op, &count) in band.iter().zip(&counts) {
        for (index, bound) in
            [OpFoldResult::Static(0), count, OpFoldResult::Static(1)].into_iter().enumerate()
        {
            let bound = bound.value(rw);
            rw.set_operand(op, index, bound);
        }
    }
    let total = counts[1..]
        .iter()
        .fold(counts[0], |all, &next| compute(rw, &[all, next], &|s| s[0].clone() * s[1].clone()));
    let total = total.value(rw);
    rw.set_operand(band[0], 1, total);
    rw.set_place(Place::Before(band[1]));
    let (integers, values) = OpFoldResult::split(&counts);
    let draft =
        Delinearize::of([block.argument(rw, 0)]).dynamic_basis(&values).static_basis(Integers(integers));
    let digits = rw.create(draft.results(&vec![rw.index_type(); band.len()])).digits(rw);
    let formula = AffineMap {
        dims: 1,
        symbols: 2,
        results: vec![AffineExpr::dim(0) * AffineExpr::symbol(1) + AffineExpr::symbol(0)],
    };
    let mut variables = digits.clone();
    for (variable, &[lower, _, step]) in variables.iter_mut().zip(&bounds).rev() {
        *variable = Applied::new(&formula, &[*variable, lower, step]).composed(rw).build(rw).value(rw);
    }
    Ok(variables)
}

fn count_with_affine(rw: &mut Rewriter, band: &[Op], block: Block) -> Matched<List<Value>> {
    let loops: Vec<affine::For> = band.iter().filter_map(|op| op.cast(rw)).collect();
    require(
        loops.iter().all(|op| op.lower(rw).as_constant() == Some(0) && op.step(rw) == 1),
        "a loop is not normalized",
    )?;
    let are_fixed =
        loops.iter().flat_map(|op| op.upper(rw).operands).all(|operand| affine::is_symbol(rw, operand));
    require(are_fixed, "the product of its bounds would be no valid bound")?;
    let with_symbol = |rw: &mut Rewriter,
                       op: fn(AffineExpr, AffineExpr) -> AffineExpr,
                       operands: [Value; 2]| {
        let map =
            AffineMap { dims: 1, symbols: 1, results: vec![op(AffineExpr::dim(0), AffineExpr::symbol(0))] };
        rw.value(Apply::new(Applied::new(&map, &operands)))
    };
    let mut counts = List::new();
    let mut total = None;
    let mut is_doubtful = false;
    for op in &loops {
        let upper = op.upper(rw);
        let is_sure = upper.map.results.iter().all(|result| match upper.known(rw, result) {
            Some(OpFoldResult::Static(count)) => count >= 0,
            Some(OpFoldResult::Dynamic(count)) => is_size(rw, count),
            None => false,
        });
        let count = if upper.map.results.len() == 1 {
            rw.value(Apply::new(upper))
        } else {
            rw.value(Min::of(upper.operands).map(upper.map))
        };
        let mut both = [OpFoldResult::Static(-i64::from(is_doubtful)), OpFoldResult::Dynamic(count)];
        raise_counts(rw, &mut both, &[false, is_sure]);
        is_doubtful |= !is_sure;
        let count = both[1].value(rw);
        counts.push(count);
        total = Some(total.map_or(count, |total| with_symbol(rw, |a, b| a * b, [total, count])));
    }
    let upper = AffineMap { dims: 0, symbols: 1, results: vec![AffineExpr::symbol(0)] };
    loops[0].set_bounds(rw, Applied::constant(0), Applied::new(&upper, total.as_slice()), 1);
    rw.set_place(Place::Before(band[1]));
    let mut rest = block.argument(rw, 0);
    let mut variables = List::new();
    for &count in counts[1..].iter().rev() {
        variables.insert(0, with_symbol(rw, |a, b| a % b, [rest, count]));
        rest = with_symbol(rw, |a, b| a.floor_div(b), [rest, count]);
    }
    variables.insert(0, rest);
    Ok(variables)
}
