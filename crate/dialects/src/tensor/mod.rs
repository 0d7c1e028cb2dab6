//! Arrays as values: making them, reading them, and making new ones with parts changed.

mod cast;
mod concat;
mod create;
mod element;
mod pad;
mod query;
mod reshape;
mod slice;

use crate::prelude::*;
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
        &[&Materialize(crate::complex::materialize), &PATTERNS],
    )
}

/// The sizes of a value. There are none unless it has a rank.
pub fn shape<'c>(ir: &Ir<'c>, value: Value) -> &'c [i64] {
    value.ty(ir).shape(ir.cx()).unwrap_or_default()
}

/// The tensor of this shape that is otherwise like another.
pub fn with_shape(cx: &Context, like: Type, shape: &[i64]) -> Type {
    let encoding = like.get::<TensorType>(cx).and_then(|tensor| tensor.encoding);
    TensorType { shape: shape.into(), element: like.element_or_self(cx), encoding }.intern(cx)
}
