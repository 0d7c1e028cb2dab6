//! Vectors of any rank.

use crate::prelude::*;

pub fn dialect() -> Dialect {
    dialect_of("vector", "Vectors of any rank.", &[], &[], &[])
}
