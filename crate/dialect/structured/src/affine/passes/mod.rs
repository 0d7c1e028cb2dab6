//! The passes on affine loops.
//!
//! They share one analysis. `alias` knows which memrefs may be views of one buffer; `space` states what is known
//! of indices as constraints for the `solver`; `dependence` puts both together to find the accesses that a
//! change of order would harm.
//!
//! Each transformation is a function that gives what it made, or a [`Refusal`]. Its pass only chooses the loops.

mod alias;
mod dependence;
mod expand_indices;
pub mod fusion;
pub mod hoist;
mod lanes;
pub mod lower;
mod nest;
pub mod normalize;
pub mod parallelize;
mod recompute;
mod refusal;
mod scalrep;
mod separate;
mod simplify;
pub(crate) mod solver;
mod space;
pub mod tile;
pub mod unroll;
pub mod unroll_jam;
pub mod vectorize;

use std::cell::RefCell;

use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, Runner};

pub use alias::{Aliases, Arguments};
pub use dependence::{MemoryAccess, Obstacle};
pub use nest::band;
pub use refusal::Refusal;

pub const PASSES: &[PassDef] = &[
    fusion::PASS,
    hoist::PASS,
    lower::PASS,
    normalize::PASS,
    parallelize::PASS,
    scalrep::PASS,
    tile::PASS,
    unroll::PASS,
    expand_indices::PASS,
    simplify::PASS,
    unroll_jam::PASS,
    vectorize::PASS,
];

/// A pass with the analysis.
fn runner(arguments: Arguments, run: impl Fn(&mut Rewriter, Op, &mut Aliases) + 'static) -> Result<Runner> {
    let aliases = RefCell::new(Aliases::new(arguments));
    Ok(Box::new(move |rw, root, _| {
        let aliases = &mut aliases.borrow_mut();
        aliases.start(rw, root);
        run(rw, root, aliases);
        Ok(())
    }))
}
