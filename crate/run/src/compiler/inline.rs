//! Runs an op by other ops, which stand in an IR of their own.

use std::mem::take;

use irlab_ir::{Ir, Op, Symbols};
use rustc_hash::FxHashMap;

use super::Shared;
use crate::{Compiler, Forms, Purpose, Replacements};

impl<'c> Compiler<'_, '_, 'c> {
    /// The meaning of `op` is that of the one block in `holder`, an op of `other`. The block takes the operands, and
    /// its last op has the results for operands. It can name no symbol.
    pub fn inline(&mut self, op: Op, other: &Ir<'c>, holder: Op) {
        // All that is kept by the id of an op or a value would mean something else in the other IR.
        let mut shared = Shared {
            refusals: None,
            seeded: None,
            forms: Forms::new(other.cx()),
            purpose: if self.is_comparing() { Purpose::Compare } else { Purpose::Run { watched: None } },
            replacements: &Replacements::default(),
            numbers: FxHashMap::default(),
            is_used: Vec::new(),
            symbols: Symbols::default(),
            sites: take(&mut self.shared.sites),
            names: take(&mut self.shared.names),
        };
        let mut inner = Compiler::new(other, &mut shared);
        inner.swap_code(self);
        inner.stretch = self.stretch;
        inner.site = self.site;
        inner.number_values(holder);
        let region = holder.regions(other)[0];
        for (argument, &operand) in inner.argument_slots(region).into_iter().zip(op.operand_slice(self.ir)) {
            let source = self.source(operand);
            inner.define(argument, move |m| Ok(m.fetch(source)));
        }
        let results = inner.body(region);
        inner.swap_code(self);
        self.shared.sites = shared.sites;
        self.shared.names = shared.names;
        self.copy(&self.result_slots(op), &results);
    }

    fn swap_code(&mut self, other: &mut Compiler) {
        use std::mem::swap;
        swap(&mut self.code, &mut other.code);
        swap(&mut self.labels, &mut other.labels);
        swap(&mut self.latest_label, &mut other.latest_label);
        swap(&mut self.slots, &mut other.slots);
        swap(&mut self.pool, &mut other.pool);
    }
}
