//! Erases the ops and block arguments that nothing needs. All is dead until shown to be needed, so
//! values that only feed each other around a loop go too.

use irlab_ir::{Block, Ir, List, Op, Owner, SideTable, Use, Value};

use crate::Rewriter;

/// Says whether it erased one of the `ops`, which are all of a region in post-order.
pub fn erase_dead_values(rw: &mut Rewriter, ops: &[Op]) -> bool {
    let mut live = Liveness::default();
    for &op in ops {
        if !live.ops.get(op) && !op.is_removable(rw) {
            live.need_op(rw, op);
            live.spread(rw);
        }
    }
    let (mut targets, before) = (Vec::new(), rw.revision());
    for &op in ops.iter().rev() {
        if !live.ops.get(op) {
            rw.erase(op);
        } else if op.is_alive(rw) && op.next(rw).is_none() {
            targets.extend(op.block(rw).filter(|block| !block.is_entry(rw)));
        }
    }
    let erased = rw.revision() != before;
    for block in targets {
        let is_dead: List<bool> =
            block.argument_slice(rw).iter().map(|&argument| !live.values.get(argument)).collect();
        if is_dead.contains(&true) {
            erase_arguments(rw, block, &is_dead);
        }
    }
    erased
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
            return operands.iter().for_each(|&operand| self.need_value(operand));
        }
        let mut is_passed = List::from_elem(false, operands.len());
        for (index, successor) in op.successors(ir).iter().enumerate() {
            match op.forwarded(ir, index) {
                Some(range) => is_passed[range].fill(true),
                None => successor.argument_slice(ir).iter().for_each(|&argument| self.need_value(argument)),
            }
        }
        let own = operands.iter().zip(is_passed).filter(|(_, is_passed)| !is_passed);
        own.for_each(|(&operand, _)| self.need_value(operand));
    }

    #[inline]
    fn need_value(&mut self, value: Value) {
        if !self.values.set(value, true) {
            self.pending.push(value);
        }
    }

    fn spread(&mut self, ir: &Ir) {
        while let Some(value) = self.pending.pop() {
            match value.owner(ir) {
                Owner::Op(op) => self.need_op(ir, op),
                Owner::Block(block) => {
                    for Use { op, index } in block.uses(ir) {
                        let passed = op.forwarded(ir, index).and_then(|mut all| all.nth(value.position(ir)));
                        passed.into_iter().for_each(|index| self.need_value(op.operand(ir, index)));
                    }
                }
                Owner::Nothing => {}
            }
        }
    }
}
