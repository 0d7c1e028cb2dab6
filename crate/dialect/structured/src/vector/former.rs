//! The names and the forms that earlier versions of MLIR had.

use irlab_syntax::{FormerForm, FormerNames, Sign};

pub const NAMES: FormerNames = FormerNames {
    unprefixed: &[],
    renamed: &[
        ("splat", "vector.broadcast"),
        ("vector.splat", "vector.broadcast"),
        ("vector.extractelement", "vector.extract"),
        ("vector.insertelement", "vector.insert"),
        ("vector.reshape", "vector.shape_cast"),
        ("vector.warp_execute_on_lane_0", "gpu.warp_execute_on_lane_0"),
    ],
};

pub const EXTRACT: FormerForm = FormerForm {
    sign: Sign::Lacks("from"),
    change: "it now names its result, as in `: f32 from vector<4xf32>`",
};

pub const INTERLEAVE: FormerForm =
    FormerForm { sign: Sign::Lacks("->"), change: "it now names its result type, after `->`" };
