//! What the general passes ask of a loop.

use crate::prelude::*;

/// The interface of an op whose regions run again and again.
pub struct LoopLike {
    /// Whether its iterations may run at the same time.
    pub is_parallel: bool,
    /// Whether one of its regions is known to run at least once.
    pub is_sure_to_run: fn(&Ir, Op, Region) -> bool,
}
