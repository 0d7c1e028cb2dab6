//! Arithmetic on `index`, whatever its width.

use crate::prelude::*;

pub fn dialect() -> Dialect {
    dialect_of("index", "Arithmetic on `index`, whatever its width.", &[], &[], &[])
}
