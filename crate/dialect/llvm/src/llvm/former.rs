//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::{FormerElements, FormerForm, FormerNames, Sign};

pub const NAMES: FormerNames = FormerNames {
    unprefixed: &[],
    renamed: &[
        ("vector.matrix_multiply", "llvm.intr.matrix.multiply"),
        ("vector.flat_transpose", "llvm.intr.matrix.transpose"),
        ("llvm.mlir.null", "llvm.mlir.zero"),
    ],
};

pub const SIZED_LIFETIME: FormerForm =
    FormerForm { sign: Sign::Has(&[","]), change: "it no longer takes a size" };

pub const ELEMENTS: FormerElements = FormerElements(&[
    FormerForm { sign: Sign::Has(&["!llvm.vec"]), change: "`!llvm.vec` is now `vector`" },
    FormerForm { sign: Sign::Test(has_typed_pointer), change: "pointers no longer have an element type" },
]);

fn has_typed_pointer(tokens: &[&str]) -> bool {
    let is_address_space = |token: &str| token.parse::<u32>().is_ok();
    tokens
        .windows(3)
        .any(|window| matches!(window, ["!llvm.ptr" | "ptr", "<", inside] if !is_address_space(inside)))
}
