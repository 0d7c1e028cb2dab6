//! The passes that stay within TOSA.

mod constant_fold;
pub mod decompose;
mod infer_shapes;

use irlab_kit::passes::{Traversal, greedily};
use irlab_rewrite::PassDef;

/// The verifier admits only operands of one rank, so there is nothing left to reshape.
const MAKE_BROADCASTABLE: PassDef = PassDef::new(
    "tosa-make-broadcastable",
    "Only fold: the operands of a valid element-wise op already have one rank.",
    |cx, _| greedily(cx, &[], Traversal::BottomUp),
)
.titled("TosaMakeBroadcastablePass");

pub const PASSES: &[PassDef] =
    &[constant_fold::PASS, decompose::PASS, infer_shapes::PASS, MAKE_BROADCASTABLE];
