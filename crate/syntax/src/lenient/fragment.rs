//! Values and symbols that a fragment uses and never defines.

use irlab_ir::builtin::SymbolRefAttr;
use irlab_ir::{Block, Ir, Name, Op, OpState, Place, Result, Span, Symbols, VerifySymbolUses, error};
use rustc_hash::FxHashSet;

use super::text::ForeignText;
use crate::Parser;
use crate::parse::Awaited;

/// The op that defines what the text does not. No text can spell this name.
const UNWRITTEN: &str = "\0undefined";

/// Warnings leave room for errors in the list of diagnostics.
const MAX_WARNINGS: usize = irlab_ir::MAX_ERRORS / 2;

/// Whether the op only stands for a definition that is missing, and so is not printed.
#[inline]
pub(crate) fn is_unwritten(ir: &Ir, op: Op) -> bool {
    ir.is_lenient() && op.name(ir) == UNWRITTEN
}

impl Parser<'_> {
    /// Defines at the start of `block` the names that were used from `offset` on and never defined.
    pub(crate) fn supply_undefined_values(&mut self, block: Block, offset: u32) {
        let mut undefined = self.take_awaited(offset);
        undefined.sort_by_cached_key(|&(key, _)| key);
        let mut groups = Vec::from_iter(undefined.chunk_by(|(a, _), (b, _)| a.0 == b.0));
        groups.sort_by_cached_key(|group| group[0].1.1.start);
        for group in groups {
            let ((name, _), (_, span)) = group[0];
            if let Err(error) = self.supply(block, name, span, group) {
                self.report(error.at(span));
            } else if self.diagnostics.len() < MAX_WARNINGS {
                self.report(self.undefined_value(name).at(span).into_warning());
            }
        }
    }

    /// `uses` has the placeholder of each result number, in order.
    fn supply(&mut self, block: Block, name: &str, span: Span, uses: &[Awaited]) -> Result {
        let results = uses.last().map_or(0, |&((_, number), _)| (number as usize).saturating_add(1));
        self.allow_values(results)?;
        let mut state = OpState::new(self.cx, self.text_kind(UNWRITTEN, false));
        state.results = self.unknown_types(results);
        let name = self.cx.name(&name[1..]);
        let builder = &mut self.builder;
        let loc = builder.loc_of(span);
        builder.use_loc(loc);
        builder.set_place(block.first(builder).map_or(Place::End(block), Place::Before));
        let op = builder.create_op(&state);
        for result in op.results(builder) {
            builder.set_value_name(result, Some(name));
        }
        for &((_, number), (placeholder, _)) in uses {
            let result = op.result_at(builder, number as usize);
            builder.set_type(result, placeholder.ty(builder));
            builder.replace_uses(placeholder, result);
        }
        Ok(())
    }

    /// The verifier passes over references that it cannot follow. This warns of those that nothing
    /// in the file could define.
    pub(super) fn warn_of_undefined_symbols(&mut self, root: Op) {
        let ir = &self.builder;
        let mut symbols = Symbols::default();
        let mut unresolved = Vec::new();
        for op in root.pre_order(ir).filter(|op| op.def(ir).interfaces.has::<VerifySymbolUses>()) {
            if let Some(reference) = symbols.unknown_reference(ir, op) {
                unresolved.push((reference.root, op));
            }
        }
        if unresolved.is_empty() {
            return;
        }
        let mut seen: FxHashSet<Name> = root.pre_order(ir).filter_map(|op| hidden_symbol(ir, op)).collect();
        let anywhere: FxHashSet<Name> = root.pre_order(ir).filter_map(|op| op.symbol_name(ir)).collect();
        unresolved.retain(|&(name, user)| {
            !(anywhere.contains(&name) && is_in_foreign_op(ir, user)) && seen.insert(name)
        });
        for (name, user) in unresolved.into_iter().take(MAX_WARNINGS) {
            let span = user.span(&self.builder);
            self.report(error!("the symbol `@{}` is not defined", name).at(span).into_warning());
        }
    }
}

fn is_in_foreign_op(ir: &Ir, op: Op) -> bool {
    op.ancestors(ir).any(|op| !op.def(ir).is_registered())
}

/// The symbol that a foreign op, or an op inside one, seems to define.
fn hidden_symbol(ir: &Ir, op: Op) -> Option<Name> {
    let first_mentioned = || {
        let text = (*op.properties(ir).first()?)?.get::<ForeignText>(ir)?;
        Some(text.symbols.first()?.get::<SymbolRefAttr>(ir)?.root)
    };
    op.symbol_name(ir).filter(|_| is_in_foreign_op(ir, op)).or_else(first_mentioned)
}
