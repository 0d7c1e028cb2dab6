//! The instructions for regions, branches and calls.

use irlab_ir::builtin::SymbolRefAttr;
use irlab_ir::number::Int;
use irlab_ir::{Block, List, Op, Region, Value};

use crate::compiler::{CallSite, Callee, Instruction};
use crate::{Cause, Compiler, Datum, Fallible, Machine, Slot, Stop, unsupported};

/// A position in the instructions of a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(pub(crate) usize);

impl Compiler<'_, '_, '_> {
    pub fn new_label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() - 1)
    }

    /// The label stands for the next instruction.
    pub fn place(&mut self, label: Label) {
        // A jump to the next instruction does nothing.
        if matches!(self.code.last(), Some((_, Instruction::Jump(target))) if *target == label)
            && self.latest_label < self.code.len()
        {
            self.code.pop();
        }
        self.labels[label.0] = self.code.len();
        self.latest_label = self.code.len();
    }

    pub fn jump(&mut self, label: Label) {
        self.push(Instruction::Jump(label));
    }

    /// Goes to the target at the position that `choose` gives.
    pub fn branch(&mut self, targets: &[Label], choose: impl Fn(&mut Machine) -> Fallible<usize> + 'static) {
        self.push(Instruction::Branch(Box::new(choose), targets.into()));
    }

    /// Starts code that may run again and again. Gives what [ends](Self::end_stretch) it.
    pub fn begin_stretch(&mut self) -> usize {
        let label = self.new_label();
        std::mem::replace(&mut self.stretch, label.0 + 1)
    }

    pub fn end_stretch(&mut self, outer: usize) {
        self.stretch = outer;
    }

    /// Puts values into slots, all at once.
    pub fn assign(&mut self, targets: &[Slot], values: &[Value]) {
        let sources = Vec::from_iter(values.iter().map(|&value| self.source(value)));
        match (targets, &sources[..]) {
            ([], _) => {}
            (&[target], &[source]) => self.define(target, move |m| Ok(m.fetch(source))),
            _ => {
                let targets = List::from_slice(targets);
                self.emit(move |m| {
                    let values: List<Datum> = sources.iter().map(|&source| m.fetch(source)).collect();
                    for (&target, value) in targets.iter().zip(values) {
                        m[target] = value;
                    }
                    Ok(())
                });
            }
        }
    }

    /// Moves what some slots hold into others.
    pub fn shift(&mut self, targets: &[Slot], sources: &[Slot]) {
        for (&target, &source) in targets.iter().zip(sources) {
            self.define(target, move |m| Ok(std::mem::take(&mut m[source])));
        }
    }

    /// Copies what some slots hold into others.
    pub fn copy(&mut self, targets: &[Slot], sources: &[Slot]) {
        for (&target, &source) in targets.iter().zip(sources) {
            self.define(target, move |m| Ok(m[source].clone()));
        }
    }

    /// The slots of the arguments of a region.
    pub fn argument_slots(&self, region: Region) -> List<Slot> {
        region.entry(self).map(|entry| self.slots(entry.argument_slice(self))).unwrap_or_default()
    }

    /// Runs a region whose arguments are set. What it yields goes to `results`.
    pub fn region(&mut self, region: Region, results: &[Slot]) {
        let end = self.new_label();
        self.exits.push((results.into(), end));
        self.blocks_of(region);
        self.exits.pop();
        self.place(end);
    }

    /// The meaning of an op that runs its region once, and gives what that yields.
    pub fn enter(&mut self, op: Op) -> Fallible {
        self.region(op.regions(self)[0], &self.result_slots(op));
        Ok(())
    }

    /// Runs a region of one block whose arguments are set, and gives the slots of what it yields.
    pub fn body(&mut self, region: Region) -> List<Slot> {
        let ir = self.ir;
        let Some((block, end)) = region.entry(ir).and_then(|block| Some((block, block.last(ir)?))) else {
            return List::new();
        };
        self.introduce(block.argument_slice(ir));
        for op in block.ops(ir).take_while(|&op| op != end) {
            self.op(op);
        }
        for &value in end.operand_slice(ir) {
            self.read_descriptor(value);
        }
        self.slots(end.operand_slice(ir))
    }

    /// Runs one of some regions.
    pub fn choose(
        &mut self,
        op: Op,
        regions: &[Region],
        choose: impl Fn(&mut Machine) -> Fallible<usize> + 'static,
    ) -> Fallible {
        let starts = Vec::from_iter(regions.iter().map(|_| self.new_label()));
        let end = self.new_label();
        self.branch(&starts, choose);
        for (&region, start) in regions.iter().zip(starts) {
            self.place(start);
            self.region(region, &self.result_slots(op));
            self.jump(end);
        }
        self.place(end);
        Ok(())
    }

    pub(crate) fn blocks_of(&mut self, region: Region) {
        let ir = self.ir;
        for block in region.blocks(ir) {
            let label = self.new_label();
            self.blocks.insert(block, label);
        }
        let outer = self.stretch;
        for block in region.blocks(ir) {
            if region.only_block(ir).is_none() {
                self.begin_stretch();
            }
            self.place(self.blocks[&block]);
            self.introduce(block.argument_slice(ir));
            for op in block.ops(ir) {
                self.op(op);
            }
            self.close(block);
        }
        self.end_stretch(outer);
    }

    /// A block whose last op goes nowhere ends the run.
    fn close(&mut self, block: Block) {
        let goes_on = matches!(self.code.last(), None | Some((_, Instruction::Do(_) | Instruction::Call(_))));
        if !goes_on && self.latest_label < self.code.len() {
            return;
        }
        let is_outermost = self.exits.is_empty() && self.is_comparing();
        if let Some(end) = block.last(self) {
            self.set_site(end);
        }
        let cause = if is_outermost { Cause::Aborted } else { Cause::Unsupported };
        self.emit(move |_| Err(Stop::new(cause, "ends its block in a way that irlab does not know")));
    }

    /// Ends the innermost region, which yields these values.
    pub fn leave(&mut self, values: &[Value]) -> Fallible {
        let Some((results, end)) = self.exits.last().cloned() else {
            return unsupported("is in no region that irlab can run");
        };
        self.assign(&results, values);
        self.jump(end);
        Ok(())
    }

    /// The meaning of a terminator that yields its operands.
    pub fn yield_operands(&mut self, op: Op) -> Fallible {
        self.leave(&op.operands(self))
    }

    pub fn return_operands(&mut self, op: Op) -> Fallible {
        let sources = op.operand_slice(self.ir).iter().map(|&operand| self.source(operand)).collect();
        self.push(Instruction::Return(sources));
        Ok(())
    }

    /// Goes to the successor of an op at the position that `choose` gives.
    pub fn go_to_successor(
        &mut self,
        op: Op,
        choose: impl Fn(&mut Machine) -> Fallible<usize> + 'static,
    ) -> Fallible {
        let ir = self.ir;
        let mut edges = Vec::new();
        for (index, successor) in op.successors(ir).iter().enumerate() {
            let values = op.forwarded_values(ir, index);
            let target = self.blocks[successor];
            let start = if values.is_empty() { target } else { self.new_label() };
            edges.push((start, target, self.slots(successor.argument_slice(ir)), values));
        }
        let has_choice = edges.len() != 1;
        if has_choice {
            self.branch(&Vec::from_iter(edges.iter().map(|edge| edge.0)), choose);
        }
        for (start, target, arguments, values) in edges {
            if start != target {
                self.place(start);
                self.assign(&arguments, &values);
            }
            if start != target || !has_choice {
                self.jump(target);
            }
        }
        Ok(())
    }

    pub fn go_to_only_successor(&mut self, op: Op) -> Fallible {
        self.go_to_successor(op, |_| Ok(0))
    }

    /// Goes to the first successor if the first operand is true, and else to the second.
    pub fn go_by_condition(&mut self, op: Op) -> Fallible {
        let condition = self.slot(op.operand(self, 0));
        self.go_to_successor(op, move |m| Ok(usize::from(!m[condition].truth()?)))
    }

    /// The first successor is the default, and the others are for these values of the first operand.
    pub fn go_by_case(&mut self, op: Op, cases: Vec<Int>) -> Fallible {
        let flag = self.slot(op.operand(self, 0));
        self.go_to_successor(op, move |m| {
            if m[flag].is_poison() {
                m[flag].truth()?;
            }
            Ok(cases
                .iter()
                .position(|case| m[flag].int(case.width()).as_ref() == Some(case))
                .map_or(0, |position| position + 1))
        })
    }

    pub fn call(&mut self, op: Op, callee: &SymbolRefAttr, arguments: &[Value]) -> Fallible {
        let symbol = self.symbol(op, callee)?;
        self.push_call(op, Callee::Direct(symbol), arguments)
    }

    pub fn call_indirect(&mut self, op: Op, callee: Value, arguments: &[Value]) -> Fallible {
        self.push_call(op, Callee::Indirect(self.slot(callee)), arguments)
    }

    fn push_call(&mut self, op: Op, callee: Callee, arguments: &[Value]) -> Fallible {
        self.push(Instruction::Call(Box::new(CallSite {
            callee,
            arguments: arguments.iter().map(|&argument| self.source(argument)).collect(),
            results: self.result_slots(op),
            inputs: arguments.iter().map(|&argument| self.form(argument)).collect(),
            outputs: op.results(self).map(|result| self.form(result)).collect(),
        })));
        Ok(())
    }
}
