//! `--assume-pure`: the foreign ops that passes may erase and merge.

use irlab_ir::builtin::UnknownType;
use irlab_ir::{List, Op, OpState, Trait, Type, Value, namespace};
use rustc_hash::FxHashMap;

use crate::Parser;

impl Parser<'_> {
    pub(super) fn is_assumed_pure(&self, name: &str, state: &OpState) -> bool {
        self.leniency.pure_dialects.iter().any(|dialect| dialect == namespace(name))
            && self.is_foreign(namespace(name))
            && !state.results.is_empty()
            && state.regions.is_empty()
            && state.successors.is_empty()
    }

    /// Ops with different result types are never merged. But the same text on operands of the same types gives
    /// the same types, known or not.
    pub(super) fn share_types_of_pure_ops(&mut self, root: Op) {
        let ir = &self.builder;
        let is_pure = |op: &Op| !op.def(ir).is_registered() && op.has(ir, Trait::NoMemoryEffect);
        // Each result's first twin, and for each of those the type that all get.
        let mut firsts = FxHashMap::<Value, Value>::default();
        let mut shared = FxHashMap::<Value, Type>::default();
        let mut by_form = FxHashMap::default();
        for op in root.pre_order(ir).filter(is_pure) {
            let operands =
                op.operand_slice(ir).iter().map(|operand| firsts.get(operand).unwrap_or(operand).ty(ir));
            let form = (op.kind(ir), op.properties(ir)[0], List::from_iter(operands));
            let twin: Op = *by_form.entry(form).or_insert(op);
            for (result, first) in op.results(ir).zip(twin.results(ir)) {
                firsts.insert(result, first);
                let ty = shared.entry(first).or_insert(first.ty(ir));
                if ty.is::<UnknownType>(ir) && !result.ty(ir).is::<UnknownType>(ir) {
                    *ty = result.ty(ir);
                }
            }
        }
        for (result, first) in firsts {
            if result.ty(&self.builder).is::<UnknownType>(self.cx) {
                self.builder.set_type(result, shared[&first]);
            }
        }
    }
}
