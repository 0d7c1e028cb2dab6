//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::FormerNames;

pub const NAMES: FormerNames = FormerNames {
    unprefixed: &["func", "return", "call", "call_indirect"],
    renamed: &[("builtin.func", "func.func")],
};
