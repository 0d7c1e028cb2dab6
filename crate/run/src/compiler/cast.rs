//! The instructions that give values other types.

use irlab_ir::Value;

use crate::{Compiler, Fallible, Form};

impl Compiler<'_, '_, '_> {
    /// Some values are others, under other types.
    pub fn cast(&mut self, inputs: &[Value], outputs: &[Value]) -> Fallible {
        if outputs.is_empty() {
            return Ok(());
        }
        if let (&[input], &[output]) = (inputs, outputs)
            && matches!(self.form(input), Form::Record(_))
            && matches!(self.form(output), Form::MemRef(memref) if memref.shape.is_none())
        {
            let kept = self.new_slot();
            self.copy(&[kept], &[self.slot(input)]);
            self.descriptors.insert(output, (kept, self.form(input)));
            return Ok(());
        }
        let sources = self.slots(inputs);
        let targets = self.slots(outputs);
        let from = Vec::from_iter(inputs.iter().map(|&value| self.form(value)));
        let to = Vec::from_iter(outputs.iter().map(|&value| self.form(value)));
        self.emit(move |m| {
            let values = sources.iter().map(|&slot| m[slot].clone()).collect();
            for (&slot, value) in targets.iter().zip(m.convert_all(values, &from, &to)?) {
                m[slot] = value;
            }
            Ok(())
        });
        Ok(())
    }

    /// The descriptor of an unranked memref is in memory, and may be filled in after it is cast. So each use reads it.
    pub(crate) fn read_descriptor(&mut self, value: Value) {
        let Some((kept, from)) = self.descriptors.get(&value).cloned() else { return };
        let to = self.form(value);
        self.define(self.slot(value), move |m| m.convert(m[kept].clone(), &from, &to));
    }
}
