//! The conditions that a transformation needs, and cannot prove.

use irlab_kit::prelude::*;

/// What a transformation does about such a condition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unproved {
    /// It adds ops that make the result right either way, or refuses. A pass does this.
    Guard,
    /// It goes ahead as MLIR does, and warns. A schedule does this, since its author has asked for just that change.
    Assume,
}

/// Warns at an op that `action` keeps the program's meaning only if `condition` holds.
pub fn warn_of_assumption(rw: &mut Rewriter, op: Op, action: &str, condition: &str) {
    let warning = error!("{} assumes that {}", action, condition).at(op.span(rw)).into_warning();
    rw.remark(warning);
}
