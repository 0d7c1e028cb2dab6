//! Mathematical functions.

use crate::prelude::*;

pub fn dialect() -> Dialect {
    dialect_of("math", "Mathematical functions.", &[], &[], &[])
}
