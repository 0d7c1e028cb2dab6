//! Structured control flow: conditionals and loops, as ops with regions.

pub mod build;
pub mod coalesce;
mod conditional;
mod conditional_patterns;
pub(crate) mod facts;
mod for_loop;
mod forall;
mod former;
pub mod fuse;
pub mod hoist_subsets;
mod iteration;
pub mod loop_canonicalize;
pub(crate) mod meaning;
pub mod outline;
mod parallel;
pub mod peel;
mod regions;
pub mod restate;
pub mod tile;
pub mod to_cf;
pub mod unroll;
mod while_loop;

use irlab_kit::flow::{self, Edge, RegionBranch};
use irlab_kit::prelude::*;

pub use conditional::If;
pub use for_loop::For;
pub use forall::{Forall, InParallel};
pub use iteration::{Bounds, Carried, Trips, parse_induction_variables};
pub use parallel::{Parallel, Reduce, ReduceReturn};
pub use regions::{ExecuteRegion, IndexSwitch};
pub use while_loop::{Condition, While};

pub fn dialect() -> Dialect {
    const ALL: &[&[irlab_ir::OpSpec]] =
        &[OPS, conditional::OPS, for_loop::OPS, forall::OPS, parallel::OPS, regions::OPS, while_loop::OPS];
    const CANONICAL: CanonicalPatterns = CanonicalPatterns(&[
        conditional_patterns::PATTERNS,
        for_loop::PATTERNS,
        forall::PATTERNS,
        parallel::PATTERNS,
        regions::PATTERNS,
        while_loop::PATTERNS,
        PATTERNS,
    ]);
    dialect_of(
        "scf",
        "Structured control flow: conditionals and loops.",
        ALL,
        &[],
        &[&former::NAMES, &CANONICAL],
    )
}

ops! {
    /// Ends a region, with the values that it gives to the op around it.
    Yield = "scf.yield": ReturnLike { parents: [ExecuteRegion, For, If, IndexSwitch, While] }
}

families! {
    /// Runs one of its regions once, and has the values that it yields as its results.
    Choice: RecursiveMemoryEffects {
        results: { results: [Any] }
        verify: flow::has_no_arguments,
        verify_regions: flow::verify,
        implements: RegionBranch(|ir, op| {
            let ends = op.regions(ir).iter().flat_map(|region| region.blocks(ir)).filter_map(|block| block.last(ir));
            ends.filter(|end| end.is::<Yield>(ir)).map(|end| Edge::new(end, 0, op.results(ir))).collect()
        }),
    }
}

patterns!(
    /// A carried or yielded value that is always the same x from outside  =>  x
    #[roots(ExecuteRegion, For, If, IndexSwitch, While)]
    fn forward_invariant_values(rw: &mut Rewriter, op: Op) -> Matched {
        flow::forward_invariants(rw, op)
    }

    /// Two carried or yielded values that are always the same  =>  the first
    #[roots(ExecuteRegion, For, If, IndexSwitch, While)]
    fn merge_duplicate_values(rw: &mut Rewriter, op: Op) -> Matched {
        flow::merge_duplicates(rw, op)
    }

    /// A carried or yielded value that is not used  =>  nothing
    #[roots(ExecuteRegion, For, If, IndexSwitch, While)]
    fn erase_unused_values(rw: &mut Rewriter, op: Op) -> Matched {
        flow::erase_unused(rw, op)
    }
);
