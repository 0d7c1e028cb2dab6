//! Erases the ops and block arguments that nothing needs. All is dead until shown to be needed, so
//! values that only feed each other around a loop go too.

use irlab_ir::{Block, Ir, List, Op, Owner, Region, SideTable, Value};

use crate::Rewriter;

/// Says whether it erased an op.
pub fn erase_dead_values(rw: &mut Rewriter, region: Region) -> bool {
    let ops: Vec<Op> = region.ops(rw).flat_map(|op| op.post_order(rw)).collect();
    let mut live = Liveness::default();
    for &op in &ops {
        if !live.ops.get(op) && !op.is_removable(rw) {
            live.need_op(rw, op);
            live.spread(rw);
        }
    }
    let mut targets = Vec::new();
    for &op in ops.iter().rev() {
        if !live.ops.get(op) {
            rw.erase(op);
        } else if op.is_alive(rw) && op.next(rw).is_none() {
            targets.extend(op.block(rw).filter(|block| !block.is_entry(rw)));
        }
    }
    for block in targets {
        let is_dead: List<bool> =
            block.argument_slice(rw).iter().map(|&argument| !live.values.get(argument)).collect();
        if is_dead.contains(&true) {
            erase_arguments(rw, block, &is_dead);
        }
    }
    ops.iter().any(|&op| !live.ops.get(op))
}

/// Erases the chosen arguments of a block, and what each branch passes for them.
pub fn erase_arguments(rw: &mut Rewriter, block: Block, is_chosen: &[bool]) {
    for branch in block.uses(rw).collect::<List<_>>() {
        let passed = branch.op.forwarded_values(rw, branch.index).into_iter().zip(is_chosen);
        let kept: List<Value> =
            passed.filter(|(_, is_chosen)| !**is_chosen).map(|(value, _)| value).collect();
        rw.set_forwarded(branch.op, branch.index, &kept);
    }
    rw.erase_arguments(block, |index| is_chosen[index]);
}

#[derive(Default)]
struct Liveness {
    ops: SideTable<Op, bool>,
    values: SideTable<Value, bool>,
    pending: Vec<Value>,
}

impl Liveness {
    /// What a branch passes to a block is needed only if the block's argument is.
    fn need_op(&mut self, ir: &Ir, op: Op) {
        if self.ops.set(op, true) {
            return;
        }
        let operands = op.operand_slice(ir);
        if op.successors(ir).is_empty() {
            return self.pending.extend(operands);
        }
        let mut is_passed = List::from_elem(false, operands.len());
        for (index, successor) in op.successors(ir).iter().enumerate() {
            match op.forwarded(ir, index) {
                Some(range) => is_passed[range].fill(true),
                None => self.pending.extend(successor.argument_slice(ir)),
            }
        }
        self.pending.extend(
            operands.iter().zip(is_passed).filter(|(_, is_passed)| !is_passed).map(|(operand, _)| operand),
        );
    }

    fn spread(&mut self, ir: &Ir) {
        while let Some(value) = self.pending.pop() {
            match value.owner(ir) {
                _ if self.values.set(value, true) => {}
                Owner::Op(op) => self.need_op(ir, op),
                Owner::Block(block) => self.pending.extend(block.uses(ir).filter_map(|branch| {
                    let index = branch.op.forwarded(ir, branch.index)?.nth(value.position(ir))?;
                    Some(branch.op.operand(ir, index))
                })),
                Owner::Nothing => {}
            }
        }
    }
}
