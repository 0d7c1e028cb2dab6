//! Keeping the stack from growing with the iterations of a loop.
//!
//! MLIR calls a loop an allocation scope, but no lowering frees anything at the end of an iteration. So only a
//! scope that is no loop counts as a frame here.

use irlab_ir::{Step, Walk};
use rustc_hash::FxHashSet;

use crate::flow::RegionBranch;
use crate::loops::LoopLike;
use crate::prelude::*;

/// The interface of an op that may take room on the stack until its frame ends. It says whether this one does.
pub struct AllocatesOnStack(pub fn(&Ir, Op) -> bool);

pub const ALWAYS_ON_STACK: AllocatesOnStack = AllocatesOnStack(|_, _| true);

/// For an op that makes memrefs. Once it is lowered, the descriptor of one of unknown rank is on the stack.
pub const UNRANKED_ON_STACK: AllocatesOnStack =
    AllocatesOnStack(|ir, op| op.results(ir).any(|result| result.ty(ir).is::<UnrankedMemRefType>(ir)));

pub fn allocates(ir: &Ir, op: Op) -> bool {
    op.interface(ir).is_some_and(|AllocatesOnStack(does)| does(ir, op))
}

/// How many blocks are searched for a way back to one. Past that, there is taken to be one.
const MAX_BLOCKS: usize = 1000;

/// How often an op runs while its frame lasts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repetition {
    AtMostOnce,
    /// One time after the other, in the frame that starts with this block.
    Sequential(Block),
    /// Perhaps several times at once.
    Concurrent,
}

/// Whether what is allocated in the regions of an op is really freed when they end.
pub fn is_frame(ir: &Ir, op: Op) -> bool {
    op.has(ir, Trait::AllocationScope) && op.interface::<LoopLike>(ir).is_none()
}

pub fn repetition(ir: &Ir, op: Op) -> Repetition {
    let mut repeats = false;
    for inner in op.ancestors(ir) {
        let Some((block, parent)) = inner.block(ir).zip(inner.parent(ir)) else { break };
        repeats |= may_come_back_to(ir, block);
        if is_frame(ir, parent) || parent.has(ir, Trait::IsolatedFromAbove) {
            let entry = inner.region(ir).and_then(|region| region.entry(ir));
            return entry.filter(|_| repeats).map_or(Repetition::AtMostOnce, Repetition::Sequential);
        }
        match parent.interface::<LoopLike>(ir) {
            Some(LoopLike { is_parallel: false, .. }) => repeats = true,
            None if parent.interface::<RegionBranch>(ir).is_some() => {}
            _ => break,
        }
    }
    Repetition::Concurrent
}

fn may_come_back_to(ir: &Ir, start: Block) -> bool {
    if start.is_entry(ir) {
        return false;
    }
    let mut pending = vec![start];
    let mut seen = FxHashSet::default();
    while let Some(block) = pending.pop() {
        for &next in block.successors(ir) {
            if next == start || seen.len() > MAX_BLOCKS {
                return true;
            }
            if seen.insert(next) {
                pending.push(next);
            }
        }
    }
    false
}

/// The ops inside a frame that are not in one further in.
pub fn ops_in_frame(ir: &Ir, frame: Op) -> Vec<Op> {
    let mut ops = Vec::new();
    let mut walk = Walk::new(frame);
    while let Some(step) = walk.step(ir) {
        if let Step::Enter(op) = step
            && op != frame
        {
            ops.push(op);
            if is_frame(ir, op) {
                walk.skip_regions(op);
            }
        }
    }
    ops
}

/// The ops that take room in a frame.
pub fn allocations(ir: &Ir, frame: Op) -> Vec<Op> {
    let mut ops = ops_in_frame(ir, frame);
    ops.retain(|&op| allocates(ir, op));
    ops
}

/// Where the `allocations` of a callee must go when its body takes the place of `call`, if they cannot stay. It
/// misses if there is no place at which they would be made just once.
fn home_after_inlining(ir: &Ir, call: Op, allocations: &[Op]) -> Matched<Option<Block>> {
    if allocations.is_empty() {
        return Ok(None);
    }
    let is_fixed = |&op: &Op| {
        op.operand_slice(ir).is_empty() && op.is_removable(ir) && repetition(ir, op) == Repetition::AtMostOnce
    };
    match repetition(ir, call) {
        Repetition::AtMostOnce => Ok(None),
        Repetition::Sequential(entry) if allocations.iter().all(is_fixed) => Ok(Some(entry)),
        _ => miss("what the function allocates on the stack would pile up in the loop around the call"),
    }
}

/// Moves the `allocations` of a callee to where they are made just once, if they cannot stay.
pub fn hoist_for_inlining(rw: &mut Rewriter, call: Op, allocations: &[Op]) -> Matched {
    if let Some(entry) = home_after_inlining(rw, call, allocations)? {
        for &allocation in allocations.iter().rev() {
            rw.move_op(allocation, Place::Start(entry));
        }
    }
    Ok(())
}
