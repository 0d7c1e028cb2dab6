//! The IR.

pub mod affine;
pub mod number;
