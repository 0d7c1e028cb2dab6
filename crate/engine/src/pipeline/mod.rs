//! Pipelines as text: their outline, and what `mlir-opt` has or had that irlab has not.

pub mod lacking;
pub mod outline;
pub mod renamed;
