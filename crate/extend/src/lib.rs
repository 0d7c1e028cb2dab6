//! What users type: dialects in IRDL, and patterns in PDLL or as `pdl` ops.
//!
//! `load_dialects` registers definitions through the calls that a built-in dialect uses.
//! `load_patterns` compiles PDLL to `pdl` ops, verifies those, and keeps each pattern as a short
//! program, which the passes interpret on the ordinary rewriter.
//! Both kinds of file may hold functions in MLIR, each of which is kept as a `body` to put in the place of an op.

mod body;
mod dialects;
mod irdl;
mod passes;
mod pattern;
mod pdll;

use irlab_base::builtin::Module;
use irlab_ir::{Builder, Context, Error, File, Op, TypedOp, verify};
use irlab_kit::{Bundle, Loader};
use irlab_syntax::ParseOptions;

pub use irdl::is_loaded_op;
pub use passes::{APPLY_ONCE, LOWER_BY_MEANING, PASSES, PATTERN_PASSES, is_loaded, rewrites_for};

type Loaded<T = ()> = Result<T, Vec<Error>>;

pub fn bundle() -> Bundle {
    let dialects = Loader { load: load_dialects, warnings: |_, _, _| Vec::new() };
    let patterns = Loader { load: load_patterns, warnings: pattern::slips::pattern_warnings };
    Bundle::default()
        .with_dialect(dialects::irdl::dialect)
        .with_dialect(dialects::pdl::dialect)
        .with_passes(PASSES)
        .with_loaders(dialects, patterns)
}

/// Registers the dialects of an IRDL file. After an error, the context is fit only to render it.
fn load_dialects(cx: &Context, file: File, text: &str) -> Loaded {
    let (ir, root) = valid(parse(cx, file, text, false)?)?;
    irdl::load(&ir, root, text)
}

/// Gives the passes of a context the patterns of a file.
fn load_patterns(cx: &Context, file: File, text: &str) -> Loaded {
    let mut functions = body::Functions::of_dialects(cx);
    let module = if pdll::is_pdll(text) {
        pdll::compile(cx, file, text, &mut functions).map_err(|error| vec![error])?
    } else {
        parse(cx, file, text, true)?
    };
    let (ir, root) = valid(module)?;
    functions.read(&ir, root);
    pattern::load(&ir, root, &functions)?;
    passes::join_canonicalize(cx);
    Ok(())
}

fn parse<'c>(
    cx: &'c Context,
    file: File,
    text: &'c str,
    allow_unregistered: bool,
) -> Loaded<(Builder<'c>, Op)> {
    let mut options = ParseOptions::default();
    options.allow_unregistered = allow_unregistered;
    options.implicit_root = cx.registered_op(Module::NAME);
    let parsed = irlab_syntax::parse(cx, file, text, &options);
    Ok((parsed.builder, parsed.root.ok_or(parsed.diagnostics)?))
}

fn valid((ir, root): (Builder, Op)) -> Loaded<(Builder, Op)> {
    unless_errors(verify(&ir, root))?;
    Ok((ir, root))
}

fn unless_errors(mut errors: Vec<Error>) -> Loaded {
    errors.truncate(irlab_ir::MAX_ERRORS);
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
