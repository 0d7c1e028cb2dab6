//! Erases the symbols that cannot be reached from what is visible outside.

use irlab_ir::builtin::SymbolRefAttr;
use irlab_ir::{Element, Ir, Op, Result, Step, Symbols, Trait, Visibility, Walk, ensure};
use irlab_rewrite::{PassDef, Rewrite, Rewriter, Statistics};
use rustc_hash::FxHashSet;

pub const PASS: PassDef = PassDef::new(
    "symbol-dce",
    "Erase private functions and other symbols that nothing refers to.",
    |_, _| Ok(Box::new(run)),
)
.titled("SymbolDCE");

fn run(rw: &mut Rewriter, root: Op, statistics: &mut Statistics) -> Result {
    ensure!(
        root.has(rw, Trait::SymbolTable),
        "`symbol-dce` runs on a symbol table, which `{}` is not",
        root.name(rw)
    );
    let mut search = Search { ir: rw, symbols: Symbols::default(), live: FxHashSet::default() };
    search.table(
        root,
        root.parent(rw).is_none() || !is_symbol(rw, root) || root.visibility(rw) == Visibility::Private,
    )?;
    let live = search.live;
    let tables = root.post_order(rw).filter(|op| op.has(rw, Trait::SymbolTable));
    let dead: Vec<Op> = tables
        .flat_map(|table| members(rw, table))
        .filter(|op| is_symbol(rw, *op) && !live.contains(op))
        .collect();
    statistics.add("num-dce'd", dead.len() as u64);
    for op in dead {
        rw.step("erase-dead-symbol", |rw| rw.erase(op));
    }
    Ok(())
}

pub(crate) fn is_symbol(ir: &Ir, op: Op) -> bool {
    op.has(ir, Trait::Symbol) && op.symbol_name(ir).is_some()
}

pub(crate) fn members(ir: &Ir, table: Op) -> impl Iterator<Item = Op> {
    table.regions(ir).iter().flat_map(|region| region.ops(ir))
}

struct Search<'a> {
    ir: &'a Ir<'a>,
    symbols: Symbols,
    live: FxHashSet<Op>,
}

impl Search<'_> {
    /// Finds the live symbols of a table. If it `is_hidden`, nothing outside can name its symbols.
    fn table(&mut self, table: Op, is_hidden: bool) -> Result {
        let ir = self.ir;
        let is_needed = |op: &Op| match op.visibility(ir) {
            _ if !is_symbol(ir, *op) => true,
            Visibility::Public => true,
            Visibility::Nested => !is_hidden,
            Visibility::Private => false,
        };
        // A reference from outside may already have made some live.
        let mut pending: Vec<Op> =
            members(ir, table).filter(|op| is_needed(op) || self.live.contains(op)).collect();
        self.live.extend(&pending);
        let mut seen = FxHashSet::default();
        let mut inner_tables = Vec::new();
        while let Some(member) = pending.pop() {
            let mut walk = Walk::new(member);
            while let Some(step) = walk.step(ir) {
                let Step::Enter(op) = step else { continue };
                ensure!(
                    !op.might_hide_symbols(ir),
                    at op.span(ir),
                    "`{}` is a potentially unknown symbol table, so the uses of symbols cannot be found",
                    op.name(ir)
                );
                for reference in references(ir, op, &mut seen) {
                    let path: Vec<Op> = self.symbols.path(ir, table, reference).collect();
                    if path.len() > reference.nested.len() {
                        if self.live.insert(path[0]) {
                            pending.push(path[0]);
                        }
                        self.live.extend(path);
                    }
                }
                if op.has(ir, Trait::SymbolTable) {
                    inner_tables.push(op);
                    walk.skip_regions(op);
                }
            }
        }
        inner_tables.into_iter().try_for_each(|inner| {
            self.table(
                inner,
                is_hidden || !is_symbol(ir, inner) || inner.visibility(ir) == Visibility::Private,
            )
        })
    }
}

/// The references in the attributes and types of an op, but for those in the ones that were `seen` before.
pub fn references<'c>(ir: &Ir<'c>, op: Op, seen: &mut FxHashSet<Element>) -> Vec<&'c SymbolRefAttr> {
    let attributes = op.properties(ir).iter().copied().chain([op.dictionary(ir)]);
    let mut pending: Vec<Element> = attributes.flatten().map(Element::Attr).collect();
    let arguments =
        op.regions(ir).iter().flat_map(|region| region.blocks(ir)).flat_map(|block| block.argument_slice(ir));
    pending.extend(op.results(ir).chain(arguments.copied()).map(|value| Element::Type(value.ty(ir))));
    let mut references = Vec::new();
    while let Some(element) = pending.pop() {
        if seen.insert(element) {
            element.each_element(ir, &mut |inner| pending.push(inner));
            references.extend(element.as_attr().and_then(|attr| attr.get::<SymbolRefAttr>(ir.cx())));
            references.extend(irlab_syntax::symbols_in_text(ir.cx(), element));
        }
    }
    references
}
