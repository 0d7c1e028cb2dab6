//! Passes that change where a buffer is allocated: in an earlier block, on the stack, or by the caller.

mod equivalent_results;
pub mod hoist;
mod out_params;
mod promote;
mod reach;
mod signature;

pub const PASSES: &[irlab_rewrite::PassDef] =
    &[equivalent_results::PASS, hoist::PASS, hoist::LOOP_PASS, out_params::PASS, promote::PASS];
