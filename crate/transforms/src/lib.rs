//! The general passes. They know no op by name, and ask for traits and interfaces.

pub mod call_graph;
mod canonicalize;
mod cse;
pub mod dataflow;
mod dead_values;
pub mod inline;
pub mod int_ranges;
pub mod licm;
mod mem2reg;
mod replace_type;
mod sccp;
mod sink;
mod sroa;
mod strip_debuginfo;
mod symbol_dce;
mod symbols;

use irlab_kit::Bundle;

pub use symbol_dce::references;

pub fn bundle() -> Bundle {
    Bundle::default().with_passes(&[
        canonicalize::PASS,
        cse::PASS,
        inline::PASS,
        licm::PASS,
        mem2reg::PASS,
        replace_type::PASS,
        sccp::PASS,
        sink::PASS,
        strip_debuginfo::PASS,
        symbol_dce::PASS,
        dead_values::PASS,
        sroa::PASS,
        symbols::DEDUPLICATE,
        symbols::PRIVATIZE,
    ])
}
