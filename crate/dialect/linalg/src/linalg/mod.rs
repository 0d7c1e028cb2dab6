//! Computations on whole tensors and buffers, stated by their indexing and their body.

mod arithmetic;
mod body;
mod bufferize;
mod composite;
mod contraction;
mod fill;
mod former;
mod generic;
pub(crate) mod meaning;
mod named;
mod pack;
mod pack_patterns;
mod patterns;
mod primitive;
mod primitive_syntax;
mod recipe;
pub mod specialize;
mod structured;
mod syntax;
mod table;

use irlab_ir::VerifyAttribute;
use irlab_kit::declare::records::Records;
use irlab_kit::prelude::*;

pub use composite::Softmax;
pub use contraction::{BatchMatmul, BatchReduceMatmul, Contract, Matmul};
pub use fill::{Copy, Fill};
pub(crate) use generic::maps_attr;
pub use generic::{Generic, Iteration, LoopIndex, SKIP_IDENTITY, Yield};
pub use named::{build as build_named, complete as complete_named};
pub use pack::{Pack, Relayout, UnPack};
pub use pack_patterns::RELAYOUT_BEFORE_CAST;
pub use patterns::{AnyLinalgOp, CAST_DESTINATION, ERASE_EMPTY_NEST, SHARE_STATIC_SIZES};
pub use primitive::{Broadcast, MapElements, Reduce, Transpose};
pub use structured::{Indexing, Structured, element};

pub(crate) use fill::PATTERNS as FILL_PATTERNS;

pub const PATTERNS: CanonicalPatterns = CanonicalPatterns(&[
    patterns::PATTERNS,
    pack_patterns::PATTERNS,
    generic::PATTERNS,
    fill::PATTERNS,
    primitive::PATTERNS,
]);

pub fn dialect() -> Dialect {
    const ALL: &[&[irlab_ir::OpSpec]] = &[
        composite::OPS,
        contraction::OPS,
        fill::OPS,
        generic::OPS,
        named::OPS,
        table::OPS,
        pack::OPS,
        primitive::OPS,
    ];
    const RECORDS: Records = Records(&[
        &[Iteration::SCHEMA, arithmetic::Function::SCHEMA, arithmetic::Casting::SCHEMA],
        arithmetic::RECORDS,
    ]);
    let summary = "Computations on whole tensors and buffers, stated by their indexing and their body.";
    dialect_of(
        "linalg",
        summary,
        ALL,
        &[],
        &[
            &former::NAMES,
            &RECORDS,
            &Materialize(irlab_base::arith::materialize),
            &PATTERNS,
            &VerifyAttribute(verify_attribute),
        ],
    )
}

fn verify_attribute(_: &Ir, _: Op, name: &str, _: Attr) -> Result {
    ensure!(name == named::MEMO, "has `{}`, which is not supported by the linalg dialect", name);
    Ok(())
}
