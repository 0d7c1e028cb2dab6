//! The instructions that compute the results of an op.

use irlab_ir::{Attr, List, Op, Value};

use super::Instruction;
use crate::{Compiler, Datum, Fallible, Machine, Slot};

/// The generic methods only box their closures, so that the rest is compiled once.
type Computation<T> = Box<dyn Fn(&mut Machine, &mut [Datum]) -> Fallible<T>>;

impl Compiler<'_, '_, '_> {
    /// Adds an instruction.
    pub fn emit(&mut self, action: impl Fn(&mut Machine) -> Fallible + 'static) {
        self.push(Instruction::Do(Box::new(action)));
    }

    /// Adds an instruction that computes what a slot holds.
    pub fn define(&mut self, slot: Slot, compute: impl Fn(&mut Machine) -> Fallible<Datum> + 'static) {
        self.emit(move |m| {
            m[slot] = compute(m)?;
            Ok(())
        });
    }

    /// Computes the results of an op from its operands, which the closure may take or change.
    pub fn apply_all(
        &mut self,
        op: Op,
        compute: impl Fn(&mut Machine, &mut [Datum]) -> Fallible<List<Datum>> + 'static,
    ) -> Fallible {
        self.apply_boxed(op, Box::new(compute));
        Ok(())
    }

    /// The same for an op with one result. If it has none, what the closure gives is dropped.
    pub fn apply(
        &mut self,
        op: Op,
        compute: impl Fn(&mut Machine, &mut [Datum]) -> Fallible<Datum> + 'static,
    ) -> Fallible {
        self.apply_one(op, Box::new(compute))
    }

    /// The same for an op that has only an effect.
    pub fn perform(
        &mut self,
        op: Op,
        action: impl Fn(&mut Machine, &mut [Datum]) -> Fallible + 'static,
    ) -> Fallible {
        self.apply_all(op, move |m, operands| action(m, operands).and(Ok(List::new())))
    }

    /// The same as [`Self::apply`], for an op that passes may move ahead of its guard. See
    /// [`Machine::defer`].
    pub fn view(
        &mut self,
        op: Op,
        compute: impl Fn(&mut Machine, &mut [Datum]) -> Fallible<Datum> + 'static,
    ) -> Fallible {
        self.view_boxed(op, Box::new(compute))
    }

    fn apply_one(&mut self, op: Op, compute: Computation<Datum>) -> Fallible {
        self.apply_all(op, move |m, operands| Ok(List::from_iter([compute(m, operands)?])))
    }

    fn view_boxed(&mut self, op: Op, compute: Computation<Datum>) -> Fallible {
        self.apply_all(op, move |m, operands| {
            let result = compute(m, operands).or_else(|stop| m.defer(stop))?;
            Ok(List::from_iter([result]))
        })
    }

    fn apply_boxed(&mut self, op: Op, compute: Computation<List<Datum>>) {
        let sources = Vec::from_iter(op.operand_slice(self.ir).iter().map(|&operand| self.source(operand)));
        let results = self.result_slots(op);
        self.emit(move |m| {
            let mut operands: List<Datum> = sources.iter().map(|&source| m.fetch(source)).collect();
            for (&slot, result) in results.iter().zip(compute(m, &mut operands)?) {
                m[slot] = result;
            }
            Ok(())
        });
    }

    /// The results of an op are its first operands.
    pub fn forward(&mut self, op: Op) -> Fallible {
        let count = op.results(self).len();
        self.assign(&self.result_slots(op), &op.operands(self)[..count]);
        Ok(())
    }

    /// The result of an op is the value of an attribute.
    pub fn literal(&mut self, op: Op, value: Attr) -> Fallible {
        let form = self.result_form(op);
        let literal = self.shared.literal(self.ir, op, value, &form)?;
        literal.add_to(&mut self.pool);
        self.define(self.slot(op.result_at(self, 0)), move |m| literal.value(m));
        Ok(())
    }

    /// Says that MLIR leaves room in the floats that the op gives, as in the order of a sum.
    pub fn leave_room(&mut self) {
        if self.is_comparing() {
            self.emit(|m| {
                m.loosen();
                Ok(())
            });
        }
    }

    /// The same, if one of these values, which the op reduces to, has floats.
    pub fn leave_room_in_sums(&mut self, totals: &[Value]) {
        if totals.iter().any(|&total| self.form(total).is_inexact()) {
            self.leave_room();
        }
    }
}
