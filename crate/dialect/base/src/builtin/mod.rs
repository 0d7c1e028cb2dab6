//! The ops of the builtin dialect. Its types and attributes are in [`irlab_ir::builtin`].

mod former;
pub(crate) mod meaning;
pub mod reconcile_casts;

use irlab_kit::prelude::*;
use irlab_rewrite::{Conversion, PatternSet, Target};
use irlab_syntax::{BareNames, DefaultDialect};

pub fn dialect() -> Dialect {
    dialect_of(
        "builtin",
        "The types, attributes and containers that all IR uses.",
        &[OPS],
        &[],
        &[&former::NAMES, &BareNames { anywhere: &["module"], at_top_level: &[] }, &former::ELEMENTS],
    )
}

ops! {
    /// Holds top-level ops, and is a table of their symbols.
    Module = "builtin.module": IsolatedFromAbove + Symbol + SymbolTable + GraphRegions + NoTerminator {
        properties: { sym_name: Optional(SymbolName), sym_visibility: Optional(Str) }
        regions: { body: OneBlock }
        format: "($sym_name^)? attr-dict-with-keyword $body",
        verify: verify_module,
        implements: DefaultDialect("builtin"),
    }

    /// Stands for a conversion between types that is yet to be made.
    UnrealizedCast = "builtin.unrealized_conversion_cast": Pure {
        operands: { inputs: [Any] }
        results: { outputs: [Any] }
        format: "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
        verify: verify_cast,
        fold: fold_cast,
    }
}

fn verify_module(ir: &Ir, module: Module) -> Result {
    ensure!(
        module.body(ir).blocks(ir).all(|block| block.argument_slice(ir).is_empty()),
        "region should have no arguments"
    );
    for &(name, _) in module.attributes(ir) {
        ensure!(
            name.bytes(ir).contains(&b'.'),
            "can only contain attributes with dialect-prefixed names, found: `{}`",
            name
        );
    }
    Ok(())
}

fn verify_cast(ir: &Ir, cast: UnrealizedCast) -> Result {
    ensure!(cast.results(ir).len() > 0, "expected at least one result for cast operation");
    Ok(())
}

/// A cast to the same types does nothing, and one that undoes another gives what that was given.
fn fold_cast(f: &Folder, cast: UnrealizedCast) -> Option<Folded> {
    let inputs = cast.inputs(f);
    let types = cast.result_types(f);
    if f.types(&inputs) == types {
        return Some(Folded::results(inputs));
    }
    let earlier: UnrealizedCast = inputs.first()?.producer(f)?;
    (earlier.outputs(f) == inputs && f.types(&earlier.inputs(f)) == types)
        .then(|| Folded::results(earlier.inputs(f)))
}

/// Replaces the ops under `root` that are illegal for `target`, by patterns that keep types.
pub fn expand(rw: &mut Rewriter, root: Op, target: &Target, patterns: &PatternSet) -> Result {
    let preparations = PatternSet::from_iter(PatternSet::fold_like(rw.cx()));
    let cast = rw.op_kind(UnrealizedCast::NAME);
    Conversion::new(target, patterns, cast).with_preparations(&preparations).apply_partial(rw, root)
}
