//! The border between tensors and buffers.

use crate::prelude::*;

pub fn dialect() -> Dialect {
    dialect_of("bufferization", "The border between tensors and buffers.", &[], &[], &[])
}
