//! Writes a module of the `llvm` dialect as the text of LLVM IR.

mod alignment;
mod attributes;
mod calls;
mod compute;
mod constants;
mod discardable;
mod function;
mod initializer;
mod instructions;
mod layout;
mod metadata;
mod module;
mod passthrough;
mod text;
mod types;
mod unlowered;

use irlab_kit::Exported;
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;
use rustc_hash::{FxHashMap, FxHashSet};

use alignment::Alignments;
use constants::Known;
use metadata::Metadata;

/// The most members that constants are taken apart into.
const MAX_MEMBERS: u64 = 1 << 25;

struct Exporter<'a, 'c> {
    ir: &'a Ir<'c>,
    out: String,
    /// The bytes of text that were made for the line at hand, and are not yet in `out`.
    pending: usize,
    /// What stands for each value of the function or the initializer at hand.
    values: FxHashMap<Value, Known>,
    /// The number of each block in its function.
    labels: FxHashMap<Block, usize>,
    /// The block that each `#llvm.blockaddress` names.
    tagged: FxHashMap<Attr, Block>,
    /// The structs that have a name, in the order in which they were met.
    structs: Vec<Type>,
    known_structs: FxHashSet<Type>,
    symbols: Symbols,
    alignments: Alignments,
    metadata: Metadata,
    /// The kinds of hint that were left out.
    hints: Vec<String>,
    /// How many members constants were taken apart into.
    members: u64,
}

/// Fails with an error for each pass that is still to be run, or for the first thing that LLVM IR cannot say.
/// It tries those passes before it names them, and leaves the IR as it was.
pub fn to_llvm_ir(
    rw: &mut Rewriter,
    root: Op,
    passes: &[PassDef],
) -> std::result::Result<Exported, Vec<Error>> {
    let errors = unlowered::errors(rw, root, passes);
    if !errors.is_empty() {
        return Err(errors);
    }
    export(rw, root).map_err(|error| vec![error])
}

fn export(ir: &Ir, root: Op) -> Result<Exported> {
    let layout = layout::data_layout(ir, root).map_err(|error| error.at(root.span(ir)))?;
    let mut exporter = Exporter {
        ir,
        out: String::new(),
        pending: 0,
        values: FxHashMap::default(),
        labels: FxHashMap::default(),
        tagged: FxHashMap::default(),
        structs: Vec::new(),
        known_structs: FxHashSet::default(),
        symbols: Symbols::default(),
        alignments: Alignments::new(&layout),
        metadata: Metadata::default(),
        hints: Vec::new(),
        members: 0,
    };
    exporter.module(root, &layout)?;
    let remark = (!exporter.hints.is_empty()).then(|| {
        error!("the LLVM IR leaves out what is only a hint: {}", exporter.hints.join(", ")).into_remark()
    });
    Ok(Exported { text: exporter.out, remark })
}

impl Exporter<'_, '_> {
    fn leave_out(&mut self, hint: &str) {
        /// The remark stays one line.
        const MAX_HINTS: usize = 20;
        if self.hints.len() < MAX_HINTS && !self.hints.iter().any(|known| known == hint) {
            self.hints.push(hint.to_owned());
        }
    }
}

/// The value that a table has for a key.
fn look_up(table: &[(&str, &'static str)], key: &str) -> Option<&'static str> {
    table.iter().find(|(other, _)| *other == key).map(|(_, value)| *value)
}
