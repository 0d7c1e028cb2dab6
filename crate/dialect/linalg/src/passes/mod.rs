//! The passes that take tensors to `linalg`, fuse its ops, and spell them out as loops.

pub mod decompose;
pub mod fuse_elementwise;
pub mod fuse_operands;
mod fuse_reshapes;
pub mod resolve_dims;
pub mod to_linalg;
pub mod to_loops;
pub mod unit_dims;

use irlab_rewrite::PassDef;

pub const PASSES: &[PassDef] = &[
    fuse_elementwise::PASS,
    to_linalg::ELEMENTWISE,
    to_linalg::TENSOR,
    to_loops::GENERALIZE,
    to_loops::TO_AFFINE,
    to_loops::TO_SCF,
    to_loops::TO_PARALLEL,
    unit_dims::PASS,
    crate::linalg::specialize::PASS,
];
