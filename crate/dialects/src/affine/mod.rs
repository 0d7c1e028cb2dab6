//! Loops and accesses whose bounds and subscripts are affine.

use crate::prelude::*;

pub fn dialect() -> Dialect {
    dialect_of("affine", "Loops and accesses whose bounds and subscripts are affine.", &[], &[], &[])
}
