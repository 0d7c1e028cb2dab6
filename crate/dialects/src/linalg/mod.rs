//! Computations on whole tensors and buffers, stated by their indexing and their body.

use crate::prelude::*;

pub fn dialect() -> Dialect {
    dialect_of(
        "linalg",
        "Computations on whole tensors and buffers, stated by their indexing and their body.",
        &[],
        &[],
        &[],
    )
}
