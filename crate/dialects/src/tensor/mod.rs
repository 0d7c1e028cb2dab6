//! Making, reading and reshaping tensors.

use crate::prelude::*;

pub fn dialect() -> Dialect {
    dialect_of("tensor", "Making, reading and reshaping tensors.", &[], &[], &[])
}
