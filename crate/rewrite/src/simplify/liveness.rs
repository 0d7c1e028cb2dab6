//! Erases the ops and block arguments that nothing needs. All is dead until shown to be needed, so
//! values that only feed each other around a loop go too.

use irlab_ir::{Ir, List, Op, Owner, SideTable, Use, Value};

use crate::Rewriter;

pub struct Erased {
    pub had_ops: bool,
    pub had_arguments: bool,
}

/// The `ops` are all of a region, in post-order.
pub fn erase_dead_values(rw: &mut Rewriter, ops: &[Op]) -> Erased {
    let mut live = Liveness::default();
    for &op in ops {
        if !live.ops.get(op) && !op.is_removable(rw) {
            live.need_op(rw, op);
            live.spread(rw);
        }
    }
    let mut targets = Vec::new();
    let before = rw.revision();
    for &op in ops.iter().rev() {
        if !live.ops.get(op) {
            rw.erase(op);
        } else if op.is_alive(rw) && op.next(rw).is_none() {
            targets.extend(op.block(rw).filter(|block| !block.is_entry(rw)));
        }
    }
    let had_ops = rw.revision() != before;
    let dead = targets
        .into_iter()
        .flat_map(|block| block.argument_slice(rw))
        .filter(|&&argument| !live.values.get(argument));
    let dead = Vec::from_iter(dead.copied());
    erase_arguments(rw, &dead);
    Erased { had_ops, had_arguments: !dead.is_empty() }
}

/// Erases block arguments, and what each branch passes for them. Those of one block are listed together.
pub fn erase_arguments(rw: &mut Rewriter, doomed: &[Value]) {
    let mut blocks = Vec::new();
    let mut branches = Vec::new();
    for group in doomed.chunk_by(|a, b| a.block(rw) == b.block(rw)) {
        let Some(block) = group[0].block(rw) else { continue };
        let mut is_doomed = List::from_elem(false, block.argument_slice(rw).len());
        for argument in group {
            is_doomed[argument.position(rw)] = true;
        }
        for branch in block.uses(rw) {
            let passed = branch.op.forwarded_values(rw, branch.index).into_iter().zip(&is_doomed);
            let kept = passed.filter(|(_, is_doomed)| !**is_doomed).map(|(value, _)| value);
            branches.push((branch, kept.collect()));
        }
        blocks.push((block, is_doomed));
    }
    rw.set_forwarded(branches);
    for (block, is_doomed) in blocks {
        rw.erase_arguments(block, |index| is_doomed[index]);
    }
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
            for &operand in operands {
                self.need_value(operand);
            }
            return;
        }
        let mut is_passed = List::from_elem(false, operands.len());
        for (index, successor) in op.successors(ir).iter().enumerate() {
            match op.forwarded(ir, index) {
                Some(range) => is_passed[range].fill(true),
                None => {
                    for &argument in successor.argument_slice(ir) {
                        self.need_value(argument);
                    }
                }
            }
        }
        let own = operands.iter().zip(is_passed).filter(|(_, is_passed)| !is_passed);
        for (&operand, _) in own {
            self.need_value(operand);
        }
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
                        if let Some(index) = passed {
                            self.need_value(op.operand(ir, index));
                        }
                    }
                }
                Owner::Nothing => {}
            }
        }
    }
}
