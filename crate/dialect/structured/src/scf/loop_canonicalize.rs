//! `scf-for-loop-canonicalization`: what the bounds of a loop, and the shapes that it keeps, say about other ops.

use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_kit::slice::Insertion;
use irlab_rewrite::PassDef;

use super::For;
use super::facts::Facts;
use crate::affine::{Evaluation, Max, Min};
use crate::{memref, tensor};

pub const PASS: PassDef = PassDef::new(
    "scf-for-loop-canonicalization",
    "Decide `affine.min` and `affine.max` by the bounds of loops, and take sizes from before a loop.",
    |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
)
.titled("SCFForLoopCanonicalization");

/// How many values are followed back from one that is yielded.
const MAX_STEPS: usize = 200;

patterns!(
    /// min(a, b), where a <= b in every iteration  =>  a
    #[roots(Min, Max)]
    fn decide_by_loop_bounds(rw: &mut Rewriter, op: Evaluation) -> Matched {
        Facts::default().decide(rw, op)
    }

    /// dim of a value that a loop carries without changing its shape  =>  dim of the initial value
    #[roots(tensor::Dim, memref::Dim)]
    fn take_size_from_before_loop(rw: &mut Rewriter, op: Op) -> Matched {
        let (owner, position) = carrier(rw, op.operand(rw, 0)).or_miss("no loop carries the source")?;
        require(keeps_shape(rw, owner, position), "the loop may change its shape")?;
        rw.set_operand(op, 0, owner.initial(rw)[position]);
        Ok(())
    }
);

/// The loop that has a value as a result or carries it, and at which position.
fn carrier(ir: &Ir, value: Value) -> Option<(For, usize)> {
    match value.defining_op(ir) {
        Some(op) => Some((op.cast(ir)?, value.position(ir))),
        None => Some((value.block(ir)?.parent(ir)?.cast(ir)?, value.position(ir).checked_sub(1)?)),
    }
}

/// Whether the loop yields what it carries, but for insertions, in inner loops too.
fn keeps_shape(ir: &Ir, outer: For, position: usize) -> bool {
    let ends = |op: For, position: usize| {
        let body = Body::of(ir, op.body(ir))?;
        Some((body.end.operand(ir, position), body.block.argument(ir, position + 1)))
    };
    let mut pending = Vec::from_iter(ends(outer, position));
    for _ in 0..MAX_STEPS {
        let Some((value, carried)) = pending.pop() else { return true };
        if value == carried {
            continue;
        }
        let Some(op) = value.defining_op(ir) else { return false };
        if let Some(inner) = op.cast::<For>(ir) {
            pending.push((inner.initial(ir)[value.position(ir)], carried));
            pending.extend(ends(inner, value.position(ir)));
        } else if let Some(insertion) = Insertion::of(ir, op) {
            pending.push((op.operand(ir, insertion.destination.index), carried));
        } else {
            return false;
        }
    }
    false
}
