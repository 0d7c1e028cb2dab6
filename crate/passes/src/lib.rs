//! The passes. The general ones know no op by name: they ask for traits and interfaces.

mod canonicalize;
mod cse;
mod reconcile_casts;
mod replace_type;
mod scf_to_cf;
mod strip_debuginfo;
mod symbol_dce;

use irlab_rewrite::{OptionDef, OptionKind, PassDef};

/// Every pass, by name.
pub const PASSES: &[PassDef] = &[
    canonicalize::PASS,
    cse::PASS,
    reconcile_casts::PASS,
    replace_type::PASS,
    scf_to_cf::PASS,
    strip_debuginfo::PASS,
    symbol_dce::PASS,
];

/// An option of most lowerings in `mlir-opt`.
const ROLLBACK: OptionDef = OptionDef {
    name: "allow-pattern-rollback",
    summary: "Whether a pattern may be undone, as in irlab it always may.",
    kind: OptionKind::Lacking,
    default: "true",
};
