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
            loops.into_iter().for_each(|around| {
                for region in List::from_slice(around.regions(rw)) {
                    hoist(rw, around, region);
                }
            });
            Ok(())
        }))
    },
)
.titled("LoopInvariantCodeMotion");

fn hoist(rw: &mut Rewriter, around: Op, region: Region) {
    let mut pending: VecDeque<Op> = region.ops(rw).collect();
    let is_sure_to_run =
        around.interface(rw).is_some_and(|it: &LoopLike| (it.is_sure_to_run)(rw, around, region));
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
