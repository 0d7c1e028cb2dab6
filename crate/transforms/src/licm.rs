//! Moves what is the same in every iteration out of its loop.

use std::cell::OnceCell;
use std::collections::VecDeque;

use irlab_kit::loops::LoopLike;
use irlab_kit::motion::{is_invariant, is_movable, is_pure, may_not_return};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

pub const PASS: PassDef = PassDef::new(
    "loop-invariant-code-motion",
    "Move ops that compute the same in every iteration out of their loops.",
    |_, _| {
        Ok(Box::new(|rw, root, _| {
            let loops: Vec<Op> =
                root.post_order(rw).filter(|op| op.interface::<LoopLike>(rw).is_some()).collect();
            for around in loops {
                hoist_invariants(rw, around);
            }
            Ok(())
        }))
    },
)
.function_local()
.titled("LoopInvariantCodeMotion");

/// Moves the invariant ops of a loop before it, each in a step of its own, and gives them.
pub fn hoist_invariants(rw: &mut Rewriter, around: Op) -> Vec<Op> {
    let mut hoisted = Vec::new();
    if let Some(LoopLike { is_sure_to_run, .. }) = around.interface(rw) {
        for region in List::from_slice(around.regions(rw)) {
            let is_sure_to_run = is_sure_to_run(rw, around, region);
            hoist_from(rw, around, region, is_sure_to_run, &mut hoisted);
        }
    }
    hoisted
}

fn hoist_from(rw: &mut Rewriter, around: Op, region: Region, is_sure_to_run: bool, hoisted: &mut Vec<Op>) {
    let mut pending: VecDeque<Op> = region.ops(rw).collect();

    // Worked out only if needed, since it looks at the whole body.
    let first_exit = OnceCell::new();
    let is_reached = |ir: &Ir, op: Op| {
        let exit = first_exit.get_or_init(|| region.ops(ir).find(|&op| may_not_return(ir, op)));
        exit.is_none_or(|exit| op.is_before(ir, exit))
    };
    while let Some(op) = pending.pop_front() {
        if op.region(rw) == Some(region) && !op.has(rw, Trait::Terminator) && is_invariant(rw, op, around) {
            rw.step("hoist", |rw| {
                if is_pure(rw, op) || is_sure_to_run && is_movable(rw, op) && is_reached(rw, op) {
                    rw.move_op(op, Place::Before(around));
                    hoisted.push(op);
                    pending.extend(op.results(rw).flat_map(|result| result.users(rw)));
                } else {
                    rw.explain(&[op, around], &|| {
                        "{0} stays in {1}, since it may have an effect or trap".into()
                    });
                }
            });
        }
    }
}
