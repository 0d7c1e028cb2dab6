//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::FormerNames;

pub const NAMES: FormerNames = FormerNames {
    unprefixed: &[],
    renamed: &[
        ("scf.foreach_thread", "scf.forall"),
        ("scf.foreach_thread.perform_concurrently", "scf.forall.in_parallel"),
    ],
};
