//! Arrays as values: making them, reading them, and making new ones with parts changed.

pub mod bufferize;
mod cast;
mod concat;
mod create;
mod element;
pub mod fold_empty;
pub mod fold_subsets;
mod former;
pub(crate) mod meaning;
mod pad;
mod query;
pub mod reify;
mod reshape;
mod slice;

use irlab_kit::prelude::*;

pub use {cast::*, concat::*, create::*, element::*, pad::*, query::*, reshape::*, slice::*};

pub const OPS: &[&[irlab_ir::OpSpec]] =
    &[cast::OPS, concat::OPS, create::OPS, element::OPS, pad::OPS, query::OPS, reshape::OPS, slice::OPS];

pub const PATTERNS: CanonicalPatterns = CanonicalPatterns(&[
    cast::PATTERNS,
    concat::PATTERNS,
    query::PATTERNS,
    create::PATTERNS,
    element::PATTERNS,
    pad::PATTERNS,
    reshape::PATTERNS,
    slice::PATTERNS,
]);

pub fn dialect() -> Dialect {
    dialect_of(
        "tensor",
        "Arrays as values.",
        OPS,
        &[],
        &[&former::NAMES, &Materialize(irlab_base::complex::materialize), &PATTERNS],
    )
}

/// The tensor of this shape that is otherwise like another.
pub fn with_shape(cx: &Context, like: Type, shape: &[i64]) -> Type {
    let encoding = like.get::<TensorType>(cx).and_then(|tensor| tensor.encoding);
    TensorType { shape: shape.into(), element: like.element_or_self(cx), encoding }.intern(cx)
}
