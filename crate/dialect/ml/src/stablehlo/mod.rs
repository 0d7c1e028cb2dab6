//! StableHLO, which is what JAX prints: all of its ops that compute on one device.

mod attributes;
mod calls;
mod control;
mod convolution;
mod dot;
mod dynamic;
mod elementwise;
pub mod folder;
mod former;
mod indexing;
mod layout;
pub mod lower;
mod normalization;
mod reduction;
pub(crate) mod rules;
mod shaping;
pub mod simplify;
mod slicing;
pub(crate) mod syntax;
pub(crate) mod tensors;
mod to_static;

use irlab_kit::declare::records::Records;
use irlab_kit::prelude::*;

pub use attributes::*;
pub use calls::{Composite, CustomCall};
pub use control::{Case, GetTupleElement, If, OptimizationBarrier, Return, Tuple, While};
pub use convolution::Convolution;
pub use dot::{Contraction, DotGeneral};
pub use {dynamic::*, elementwise::*, indexing::*, normalization::*, reduction::*, shaping::*, slicing::*};

pub const NAME: &str = "stablehlo";

pub const OPS: &[&[irlab_ir::OpSpec]] = &[
    calls::OPS,
    control::OPS,
    convolution::OPS,
    dot::OPS,
    dynamic::OPS,
    elementwise::OPS,
    indexing::OPS,
    normalization::OPS,
    reduction::OPS,
    shaping::OPS,
    slicing::OPS,
];

pub fn dialect() -> Dialect {
    const RECORDS: Records =
        Records(&[&[Precision::SCHEMA, Direction::SCHEMA, Order::SCHEMA, AccuracyMode::SCHEMA]]);
    let kinds: &[fn(&Context) -> _] = &[
        DotNumbers::define,
        GatherNumbers::define,
        ScatterNumbers::define,
        Aliasing::define,
        Algorithm::define,
        Accuracy::define,
        layout::ConvNumbers::define,
    ];
    let summary = "Whole-tensor ops of models, as JAX and others export them.";
    dialect_of(
        NAME,
        summary,
        OPS,
        kinds,
        &[&RECORDS, &Materialize(materialize), &former::EVOLVING, &irlab_ir::Unfinished],
    )
}
