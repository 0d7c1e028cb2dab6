//! The passes on affine loops.
//!
//! They share one analysis. `alias` knows which memrefs may be views of one buffer; `space` states what is known
//! of indices as constraints for the `solver`; `dependence` puts both together to find the accesses that a
//! change of order would harm.

mod alias;
mod dependence;
mod expand_indices;
mod fusion;
mod hoist;
mod lower;
mod nest;
mod normalize;
mod parallelize;
mod recompute;
mod scalrep;
mod solver;
mod space;
mod tile;
mod unroll;

use std::cell::RefCell;

use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, Runner};

use alias::Aliases;

pub const PASSES: &[PassDef] = &[
    fusion::PASS,
    hoist::PASS,
    lower::PASS,
    normalize::PASS,
    parallelize::PASS,
    scalrep::PASS,
    tile::PASS,
    unroll::PASS,
];

/// A pass with the analysis. With `is_wary`, arguments from outside the module may overlap.
fn runner(is_wary: bool, run: impl Fn(&mut Rewriter, Op, &mut Aliases) + 'static) -> Result<Runner> {
    let aliases = RefCell::new(Aliases::new(is_wary));
    Ok(Box::new(move |rw, root, _| {
        let aliases = &mut aliases.borrow_mut();
        aliases.start(rw, root);
        run(rw, root, aliases);
        Ok(())
    }))
}
