//! Puts the bodies of functions in the place of their calls, callees first, and simplifies on the way.

mod order;
mod simplifier;
mod splice;

use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use order::inline_all;
use simplifier::Simplifier;

pub use splice::inline_call;

pub const PASS: PassDef = PassDef::new("inline", "Replace calls by the bodies of their functions.", prepare)
    .titled("Inliner")
    .with_options(&[
        OptionDef {
            name: "default-pipeline",
            summary: "The passes that simplify each function on the way.",
            kind: OptionKind::Text,
            default: "canonicalize",
        },
        irlab_rewrite::DISABLE_PATTERNS,
        OptionDef {
            name: "inlining-threshold",
            summary: "The most ops that a callee may have, as a percentage of those of its caller.",
            kind: OptionKind::Integer,
            default: "4294967295",
        },
        OptionDef {
            name: "max-iterations",
            summary: "How many times to simplify and inline in one function, at most.",
            kind: OptionKind::Integer,
            default: "4",
        },
        OptionDef {
            name: "op-pipelines",
            summary: "Other passes for some kinds of function, as in `func.func(canonicalize,cse)`.",
            kind: OptionKind::Text,
            default: "",
        },
    ]);

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let simplifier = Simplifier::new(cx, options)?;
    let rounds = options.integer("max-iterations");
    let threshold = u32::try_from(options.integer("inlining-threshold")).unwrap_or(u32::MAX);
    Ok(Box::new(move |rw, root, _| {
        ensure!(
            root.has(rw, Trait::SymbolTable),
            "`inline` runs on a symbol table, which `{}` is not",
            root.name(rw)
        );
        inline_all(rw, root, &simplifier, threshold, rounds)
    }))
}
