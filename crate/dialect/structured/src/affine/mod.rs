//! Loops and accesses whose bounds and subscripts are affine.

mod access;
mod applied;
mod apply;
mod basis;
mod conditional;
mod dma;
mod for_loop;
mod inlining;
pub mod meaning;
mod parallel;
pub mod passes;
mod ranges;
mod scope;
mod syntax;

use irlab_kit::checks::match_types;
use irlab_kit::motion::SuccessorForOperands;
use irlab_kit::prelude::*;

pub use access::{Access, Load, Prefetch, Store, VectorLoad, VectorStore};
pub use applied::{Applied, compute};
pub use apply::{Apply, COMPOSE_MAPS, Evaluation, Max, Min};
pub use basis::{Delinearize, Linearize};
pub use conditional::If;
pub use dma::{DmaStart, DmaWait, Transfer};
pub use for_loop::For;
pub use parallel::Parallel;
pub use scope::{is_dim, is_symbol};

pub const PATTERNS: CanonicalPatterns =
    CanonicalPatterns(&[apply::PATTERNS, access::PATTERNS, basis::PATTERNS, conditional::PATTERNS]);

pub fn dialect() -> Dialect {
    const ALL: &[&[irlab_ir::OpSpec]] =
        &[OPS, access::OPS, apply::OPS, basis::OPS, conditional::OPS, dma::OPS, for_loop::OPS, parallel::OPS];
    let summary = "Loops and accesses whose bounds and subscripts are affine.";
    dialect_of(
        "affine",
        summary,
        ALL,
        &[],
        &[&Materialize(irlab_base::arith::materialize), &PATTERNS, &inlining::RULES],
    )
}

ops! {
    /// Ends a region, with the values that it gives to the op around it.
    Yield = "affine.yield": ReturnLike {
        parents: [For, If, Parallel],
        verify: verify_yield,
        implements: SuccessorForOperands(|f, end| (end.parent(f)?.cast::<For>(f)?.trips(f)? == 1).then_some(1)),
    }
}

fn verify_yield(ir: &Ir, end: Op) -> Result {
    let wanted = end.parent(ir).map(|parent| parent.result_types(ir)).unwrap_or_default();
    match_types("operand", &ir.types(end.operand_slice(ir)), "the results of its parent need", &wanted)
}
