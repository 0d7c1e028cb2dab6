//! Arithmetic on integers and floats, and on vectors and tensors of them.

mod cast;
mod compare;
mod constant;
pub mod divisions;
pub mod expand;
mod extended;
mod float;
mod float_cast;
mod former;
mod integer;
pub mod meaning;
pub mod range_passes;
pub mod ranges;
mod reassociate;
mod select;
mod small_floats;

use irlab_kit::prelude::*;

pub use {cast::*, compare::*, constant::*, extended::*, float::*, float_cast::*, integer::*, select::*};

pub const OPS: &[&[irlab_ir::OpSpec]] = &[
    cast::OPS,
    compare::OPS,
    constant::OPS,
    extended::OPS,
    float::OPS,
    float_cast::OPS,
    integer::OPS,
    select::OPS,
];

pub const PATTERNS: CanonicalPatterns = CanonicalPatterns(&[
    reassociate::PATTERNS,
    cast::PATTERNS,
    compare::PATTERNS,
    extended::PATTERNS,
    float::PATTERNS,
    float_cast::PATTERNS,
    select::PATTERNS,
]);

pub fn dialect() -> Dialect {
    let kinds: &[fn(&Context) -> _] = &[Overflow::define, FastMath::define];
    dialect_of(
        "arith",
        "Arithmetic on integers and floats.",
        OPS,
        kinds,
        &[&former::NAMES, &former::ELEMENTS, &Materialize(materialize), &PATTERNS],
    )
}

flags! {
    /// The ways in which an integer op is known not to overflow. If it does, its result is poison.
    Overflow = "arith.overflow", joined by ", " { NONE = 0: "none", NSW = 1: "nsw", NUW = 2: "nuw" }

    /// The liberties that may be taken with a float op.
    FastMath = "arith.fastmath", joined by "," {
        FAST = 127: "fast",
        NONE = 0: "none",
        REASSOC = 1: "reassoc",
        NNAN = 2: "nnan",
        NINF = 4: "ninf",
        NSZ = 8: "nsz",
        ARCP = 16: "arcp",
        CONTRACT = 32: "contract",
        AFN = 64: "afn",
    }
}

impl Overflow {
    /// The flag that rules out overflow in this reading.
    pub fn of(reading: Reading) -> Self {
        if reading == Reading::Signed { Self::NSW } else { Self::NUW }
    }
}
