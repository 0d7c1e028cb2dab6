//! What the passes ask of a loop, and do to it.

use irlab_base::arith::ToValue;
use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;

use crate::affine::{Applied, Apply, For};

/// The most loops that are taken as one band.
const MAX_BAND: usize = 16;

/// The loops under an op, each after those inside it.
pub fn loops(ir: &Ir, root: Op) -> Vec<For> {
    root.post_order(ir).filter_map(|op| op.cast(ir)).collect()
}

/// A loop, the loop that is all of its body, and so on.
pub fn band(ir: &Ir, outermost: For) -> Vec<For> {
    std::iter::successors(Some(outermost), |outer| Body::of(ir, outer.body(ir))?.only_op(ir))
        .take(MAX_BAND)
        .collect()
}

/// Whether the bounds of no loop of a band depend on the others.
pub fn is_rectangular(ir: &Ir, band: &[For]) -> bool {
    let bounds = band.iter().flat_map(|op| [op.lower(ir), op.upper(ir)]);
    let is_inner = |operand| For::of_variable(ir, operand).is_some_and(|owner| band.contains(&owner));
    !bounds.flat_map(|bound| bound.canonical(ir).operands).any(is_inner)
}

/// How often a loop would run to each of its upper bounds, which may be negative.
pub fn trip_counts(ir: &Ir, op: For) -> Option<Applied> {
    if let Some((lower, upper)) = op.constant_bounds(ir) {
        let trips = (i128::from(upper) - i128::from(lower) - 1).div_euclid(op.step(ir).into()) + 1;
        return trips.try_into().ok().map(Applied::constant);
    }
    let lower = op.lower(ir);
    if lower.map.results.len() != 1 {
        return None;
    }
    let span = op.upper(ir).minus(ir, &lower);
    Some(Applied { map: span.map.with_each(&|span| span.clone().ceil_div(op.step(ir))), ..span })
}

pub fn constant_trips(ir: &Ir, op: For) -> Option<i64> {
    let counts = trip_counts(ir, op)?.map.results;
    counts.iter().try_fold(i64::MAX, |least, count| Some(least.min(count.as_constant()?.max(0))))
}

/// Whether the form of its bounds shows that a loop runs a multiple of `factor` times.
pub fn divides_trips(ir: &Ir, op: For, factor: i64) -> bool {
    factor == 1
        || trip_counts(ir, op)
            .is_some_and(|counts| counts.map.results.iter().all(|count| count.is_multiple_of(factor)))
}

/// `value + offset`
pub fn shifted(value: Value, offset: i64) -> Applied {
    Applied::new(&AffineMap::identity(1).with_each(&|dim| dim.clone() + offset), &[value])
}

/// Replaces a loop that runs once by its body.
pub fn promote(rw: &mut Rewriter, op: For) -> Matched {
    require(constant_trips(rw, op) == Some(1), "it does not run just once")?;
    let lower = op.lower(rw);

    rw.focus(op.op());
    let index = if !op.variable(rw).is_used(rw) {
        op.variable(rw)
    } else if let Some(start) = lower.as_constant() {
        let is_top = |inner: &Op| {
            inner.parent(rw).is_none_or(|parent| parent.def(rw).might_have(Trait::IsolatedFromAbove))
        };
        let top = op.ancestors(rw).find(is_top).and_then(|top| top.region(rw)?.entry(rw));
        rw.set_place(top.map_or(rw.place(), Place::Start));
        OpFoldResult::Static(start).value(rw)
    } else if lower.map == AffineMap::identity(1) {
        lower.operands[0]
    } else {
        rw.value(Apply::new(lower))
    };
    let arguments = [&[index], &op.initial(rw)[..]].concat();
    body_of(rw, op.body(rw))?.replace(rw, op, &arguments)
}
