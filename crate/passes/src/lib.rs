//! The passes. The general ones know no op by name: they ask for traits and interfaces.

mod canonicalize;
mod cse;
mod replace_type;
mod strip_debuginfo;
mod symbol_dce;

use irlab_rewrite::PassDef;

/// Every pass, by name.
pub const PASSES: &[PassDef] =
    &[canonicalize::PASS, cse::PASS, replace_type::PASS, strip_debuginfo::PASS, symbol_dce::PASS];
