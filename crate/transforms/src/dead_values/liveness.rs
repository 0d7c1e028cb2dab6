//! Which values something with an effect needs. That flows backward, along the ways by which values are passed on.

use irlab_kit::calls::returns;
use irlab_kit::flow::edges;
use irlab_kit::function::signature;
use irlab_kit::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::call_graph::{callee, definition, is_hidden, symbols_named_by};

#[derive(Default)]
pub struct Liveness {
    live: FxHashSet<Value>,
    /// The values that each operand becomes, if it is only passed on.
    targets: FxHashMap<Use, List<Value>>,
    /// The calls of each function that nothing else names, and whose signature may therefore change.
    pub calls: FxHashMap<Op, Vec<Op>>,
}

impl Liveness {
    pub fn of(ir: &Ir, root: Op) -> Self {
        let mut liveness = Self { calls: closed_functions(ir, root), ..Self::default() };
        for op in root.pre_order(ir) {
            liveness.note_flows(ir, op);
        }
        let mut sources = FxHashMap::<Value, Vec<Value>>::default();
        let mut inputs = FxHashMap::<Op, Vec<Value>>::default();
        for op in root.pre_order(ir) {
            // What a terminator gives to the op around it is needed if that op is.
            let ends_region = op.has(ir, Trait::Terminator) && op.successors(ir).is_empty();
            let owner = op.parent(ir).filter(|_| ends_region);
            for (index, &operand) in op.operand_slice(ir).iter().enumerate() {
                match liveness.targets.get(&Use { op, index }) {
                    Some(targets) => {
                        targets.iter().for_each(|&target| sources.entry(target).or_default().push(operand))
                    }
                    None => inputs.entry(owner.unwrap_or(op)).or_default().push(operand),
                }
            }
        }
        let mut pending = Vec::new();
        for op in root.pre_order(ir).filter(|op| !op.is_removable(ir)) {
            pending.extend(inputs.remove(&op).unwrap_or_default());
        }
        while let Some(value) = pending.pop() {
            if liveness.live.insert(value) {
                pending.extend(sources.remove(&value).unwrap_or_default());
                let owner = value.defining_op(ir).or_else(|| value.block(ir)?.parent(ir));
                pending.extend(owner.and_then(|op| inputs.remove(&op)).unwrap_or_default());
            }
        }
        liveness
    }

    fn note_flows(&mut self, ir: &Ir, op: Op) {
        let mut pass = |source: Op, first: usize, targets: &[Value]| {
            for (index, &target) in (first..).zip(targets) {
                self.targets.entry(Use { op: source, index }).or_default().push(target);
            }
        };
        for (successor, block) in
            op.successors(ir).iter().enumerate().filter(|(_, block)| can_change(ir, **block))
        {
            pass(op, op.forwarded(ir, successor).unwrap_or_default().start, block.argument_slice(ir));
        }
        for edge in edges(ir, op) {
            pass(edge.source, edge.first, &edge.inputs);
        }
        let Some(calls) = self.calls.get(&op) else { return };
        let parameters = entry_arguments(ir, op.regions(ir)[0]);
        for &call in calls {
            pass(call, 0, &parameters);
        }
        for end in returns(ir, op.regions(ir)[0]) {
            for index in 0..end.operand_slice(ir).len() {
                self.targets.insert(
                    Use { op: end, index },
                    calls.iter().map(|call| call.result_at(ir, index)).collect(),
                );
            }
        }
    }

    pub fn is_live(&self, value: Value) -> bool {
        self.live.contains(&value)
    }

    /// Whether an operand is only passed on, to values that nothing needs.
    pub fn is_passed_in_vain(&self, found: Use) -> bool {
        self.targets.get(&found).is_some_and(|targets| !targets.iter().any(|&target| self.is_live(target)))
    }
}

/// Whether all branches to a block are known to pass it their operands.
pub fn can_change(ir: &Ir, block: Block) -> bool {
    !block.is_entry(ir) && block.uses(ir).all(|branch| branch.op.forwarded(ir, branch.index).is_some())
}

fn closed_functions(ir: &Ir, root: Op) -> FxHashMap<Op, Vec<Op>> {
    let is_closed =
        |op: &Op| definition(ir, *op).is_some() && is_hidden(ir, *op, root) && signature(ir, *op).is_some();
    let mut calls: FxHashMap<Op, Vec<Op>> =
        root.pre_order(ir).filter(is_closed).map(|op| (op, Vec::new())).collect();
    let mut symbols = Symbols::default();
    for op in root.pre_order(ir) {
        let called =
            callee(ir, op, &mut symbols).filter(|(_, arguments)| **arguments == *op.operand_slice(ir));
        for named in symbols_named_by(ir, op, &mut symbols) {
            match calls.get_mut(&named) {
                Some(own) if called.as_ref().is_some_and(|(function, _)| function.op() == named) => {
                    own.push(op)
                }
                _ => {
                    calls.remove(&named);
                }
            }
        }
    }
    calls
}
