//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::FormerNames;

pub const NAMES: FormerNames = FormerNames {
    unprefixed: &["absf", "copysign", "exp", "log", "sqrt", "rsqrt", "tanh", "sin", "cos", "powf"],
    renamed: &[
        ("math.abs", "math.absf"),
        ("ceilf", "math.ceil"),
        ("floorf", "math.floor"),
        ("fmaf", "math.fma"),
    ],
};
