//! Moves ops into the one side of a conditional that uses them.

use irlab_ir::fits_its_surroundings;
use irlab_kit::loops::LoopLike;
use irlab_kit::motion::SuccessorForOperands;
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;
use rustc_hash::FxHashMap;

pub const PASS: PassDef = PassDef::new(
    "control-flow-sink",
    "Move ops without effects into the conditional region that holds all their uses.",
    |_, _| {
        Ok(Box::new(|rw, root, statistics| {
            let choices = root.post_order(rw).filter(|op| {
                op.interface::<SuccessorForOperands>(rw).is_some() && op.interface::<LoopLike>(rw).is_none()
            });
            let regions: Vec<Region> = choices.flat_map(|op| op.regions(rw)).copied().collect();
            statistics.add("num-sunk", regions.into_iter().map(|region| sink(rw, region)).sum());
            Ok(())
        }))
    },
)
.function_local()
.titled("ControlFlowSink");

/// So many users are asked before all are listed, which spares that for a value that many regions use.
const FEW_USERS: usize = 16;

fn sink(rw: &mut Rewriter, region: Region) -> u64 {
    let Some(entry) = region.entry(rw) else { return 0 };
    let is_inside = |ir: &Ir, op: Op| op.region(ir).is_some_and(|own| region.contains(ir, own));
    let mut users: Vec<Op> = region.ops(rw).collect();
    let mut sunk: u64 = 0;
    let mut outside = FxHashMap::<Op, Vec<Op>>::default();
    while let Some(user) = users.pop() {
        for op in
            user.operands(rw).into_iter().filter_map(|operand| operand.defining_op(rw)).collect::<List<_>>()
        {
            // Each user of a value that has many is looked at only until it is inside.
            let mut is_only_used_inside = || {
                let all = || op.results(rw).flat_map(|result| result.users(rw));
                all().take(FEW_USERS).all(|user| is_inside(rw, user)) && {
                    let left = outside.entry(op).or_insert_with(|| all().collect());
                    while left.pop_if(|user| is_inside(rw, *user)).is_some() {}
                    left.is_empty()
                }
            };
            let holds_region = region.parent(rw).is_some_and(|owner| op.contains(rw, owner));
            let can_move = !is_inside(rw, op) && !holds_region && !op.has(rw, Trait::BoundToParent);
            if can_move && is_only_used_inside() && op.is_effect_free(rw) && move_into(rw, op, entry).is_ok()
            {
                users.push(op);
                sunk += 1;
            }
        }
    }
    sunk
}

/// Through how many ops an index is followed, to those that care where it comes from.
const REACH: usize = 200;

fn move_into(rw: &mut Rewriter, op: Op, block: Block) -> Matched {
    rw.transaction("sink", |rw| {
        rw.move_op(op, Place::Start(block));
        let mut affected = vec![op];
        let mut next = 0;
        while let Some(&user) = affected.get(next).filter(|_| next < REACH) {
            require(fits_its_surroundings(rw, user), "an op needs its result to be defined where it is")?;
            let indices = user.results(rw).filter(|result| result.ty(rw).is_index(rw));
            affected.extend(indices.flat_map(|index| index.users(rw)).take(REACH));
            next += 1;
        }
        Ok(())
    })
}
