//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::FormerNames;

pub const NAMES: FormerNames =
    FormerNames { unprefixed: &["br", "cond_br", "switch", "assert"], renamed: &[] };
