//! The passes. The general ones know no op by name: they ask for traits and interfaces.

mod affine;
mod c_wrappers;
mod call_graph;
mod canonicalize;
mod cse;
mod inline;
mod licm;
mod llvm_ir;
mod mem2reg;
mod reconcile_casts;
mod replace_type;
mod sccp;
mod scf_to_cf;
mod sink;
mod strip_debuginfo;
mod symbol_dce;
mod tensors;
mod to_llvm;
mod vector_to_scf;

use irlab_rewrite::{OptionDef, OptionKind, PassDef, PatternSet};

pub use llvm_ir::{LlvmIr, to_llvm_ir};
pub use tensors::{ELEMENTWISE_ON_TENSORS, is_elementwise};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/writing-rust.md")]
struct ExamplesOfTheManual;

/// Every pass.
pub fn all() -> impl Iterator<Item = &'static PassDef> {
    [PASSES, affine::PASSES, tensors::PASSES].into_iter().flatten()
}

const PASSES: &[PassDef] = &[
    canonicalize::PASS,
    cse::PASS,
    inline::PASS,
    licm::PASS,
    mem2reg::PASS,
    sccp::PASS,
    sink::PASS,
    reconcile_casts::PASS,
    replace_type::PASS,
    scf_to_cf::PASS,
    strip_debuginfo::PASS,
    symbol_dce::PASS,
    to_llvm::ALL,
    to_llvm::ARITH,
    to_llvm::CF,
    to_llvm::FUNC,
    to_llvm::INDEX,
    to_llvm::MATH,
    to_llvm::MEMREF,
    to_llvm::UB,
    to_llvm::VECTOR,
    c_wrappers::PASS,
    vector_to_scf::PASS,
];

/// The canonical patterns that MLIR has as folds, and so applies before it converts an op.
const FOLD_LIKE: &[&str] = &["swap_negated_branches", "use_static_metadata", "extract_before_cast"];

fn fold_like_patterns(cx: &irlab_ir::Context) -> PatternSet {
    PatternSet::canonical(cx).filter(|pattern| FOLD_LIKE.contains(&&*pattern.name)).cloned().collect()
}

const fn switch(name: &'static str, summary: &'static str) -> OptionDef {
    OptionDef { name, summary, kind: OptionKind::Switch, default: "false" }
}

/// A switch of `mlir-opt` that can only be off.
const fn lacking(name: &'static str, summary: &'static str) -> OptionDef {
    OptionDef { kind: OptionKind::Lacking, ..switch(name, summary) }
}

/// An option of most lowerings in `mlir-opt`.
const ROLLBACK: OptionDef = OptionDef {
    name: "allow-pattern-rollback",
    summary: "Whether a pattern may be undone, as in irlab it always may.",
    kind: OptionKind::Lacking,
    default: "true",
};
