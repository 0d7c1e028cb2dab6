//! Complex numbers.

use crate::prelude::*;

pub fn dialect() -> Dialect {
    dialect_of("complex", "Complex numbers.", &[], &[], &[])
}
