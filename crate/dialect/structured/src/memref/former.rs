//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::FormerNames;

pub const NAMES: FormerNames = FormerNames {
    unprefixed: &[
        "alloc",
        "alloca",
        "dealloc",
        "load",
        "store",
        "dim",
        "rank",
        "view",
        "subview",
        "atomic_rmw",
        "generic_atomic_rmw",
    ],
    renamed: &[
        ("memref_cast", "memref.cast"),
        ("linalg.expand_shape", "memref.expand_shape"),
        ("linalg.collapse_shape", "memref.collapse_shape"),
    ],
};
