//! Vectors of any rank: making them, taking them apart, reducing them, and moving them to and from memory.

mod broadcast;
pub mod bufferize;
mod cast;
mod contract;
pub(crate) mod costs;
mod elements;
mod extract;
mod former;
pub mod hoist;
mod insert;
pub mod leading_ones;
pub mod lower;
mod mask;
pub mod math_to_funcs;
pub mod math_to_libm;
pub mod meaning;
mod memory;
mod print;
mod reduce;
mod shape;
mod shuffle;
pub mod sink;
mod slice;
pub mod to_contract;
pub mod to_scf;
mod transfer;
mod transfer_folds;
mod transpose;

use irlab_ir::OpSpec;
use irlab_kit::declare::records::Records;
use irlab_kit::prelude::*;

pub use {broadcast::*, cast::*, contract::*, elements::*, extract::*, insert::*, mask::*, memory::*};
pub use {print::*, reduce::*, shape::*, shuffle::*, slice::*, transfer::*, transpose::*};

pub const OPS: &[&[OpSpec]] = &[
    broadcast::OPS,
    cast::OPS,
    contract::OPS,
    elements::OPS,
    extract::OPS,
    insert::OPS,
    mask::OPS,
    memory::OPS,
    reduce::OPS,
    shuffle::OPS,
    slice::OPS,
    transfer::OPS,
    transpose::OPS,
    print::OPS,
];

pub const PATTERNS: CanonicalPatterns = CanonicalPatterns(&[
    broadcast::PATTERNS,
    cast::PATTERNS,
    contract::PATTERNS,
    elements::PATTERNS,
    extract::PATTERNS,
    insert::PATTERNS,
    mask::PATTERNS,
    memory::PATTERNS,
    reduce::PATTERNS,
    shuffle::PATTERNS,
    slice::PATTERNS,
    transfer_folds::PATTERNS,
    transpose::PATTERNS,
]);

pub fn dialect() -> Dialect {
    let interfaces: &[&dyn std::any::Any] = &[
        &former::NAMES,
        &Records(&[&[Combiner::SCHEMA, Iteration::SCHEMA, Punctuation::SCHEMA]]),
        &Materialize(irlab_base::arith::materialize),
        &PATTERNS,
    ];
    dialect_of("vector", "Vectors of any rank.", OPS, &[], interfaces)
}
