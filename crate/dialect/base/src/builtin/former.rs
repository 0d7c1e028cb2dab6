//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::{FormerElements, FormerForm, FormerNames, Sign};

pub const NAMES: FormerNames =
    FormerNames { unprefixed: &[], renamed: &[("llvm.mlir.cast", "builtin.unrealized_conversion_cast")] };

pub const ELEMENTS: FormerElements = FormerElements(&[
    FormerForm { sign: Sign::Has(&["opaque", "<"]), change: "`opaque<…>` is now `dense_resource<…>`" },
    FormerForm {
        sign: Sign::Has(&["strides", ":", "["]),
        change: "a layout is now written `strided<[…], offset: …>`",
    },
]);
