//! What the passes that move ops ask of them.

use crate::prelude::*;

/// The interface of an op that says whether it may run where it would not have: it ends, and its behaviour
/// is defined. Without it, an op may if it has neither effects nor regions.
pub struct Speculation(pub fn(&Ir, Op) -> bool);

/// For an op without effects that may trap.
pub const NEVER_EARLY: Speculation = Speculation(|_, _| false);
/// For an op with regions that may run early if all ops inside it may.
pub const EARLY_WITH_CONTENTS: Speculation = Speculation(|_, _| true);

/// Marks an op whose regions run again and again.
pub struct IsLoop;

/// Whether an op, with all inside it, may run earlier, more often or not at all.
pub fn is_pure(ir: &Ir, op: Op) -> bool {
    let may_run_early = |op: Op| match op.interface(ir) {
        Some(Speculation(allows)) => allows(ir, op),
        None => op.regions(ir).is_empty() || op.has(ir, Trait::NoMemoryEffect),
    };
    op.is_effect_free(ir) && op.pre_order(ir).all(may_run_early)
}

/// The interface of an op that goes just one of its ways: to one of its successors, into one of its regions,
/// and along one of the [edges](super::flow::Edge) that start at it. It gives the number of that way, if the
/// operands tell.
pub struct Decides(pub fn(&Folder, Op) -> Option<usize>);

/// The first way if the first operand is true, and the second if it is false.
pub const BY_CONDITION: Decides =
    Decides(|f, op| Some(f.constant(op.operand(f, 0))?.int(f)?.is_zero().into()));

/// For an op that gives the size of the dimension that its second operand names.
pub const EARLY_IF_DIMENSION_EXISTS: Speculation = Speculation(|ir, op| {
    let shape = op.operand(ir, 0).ty(ir).shape(ir).unwrap_or_default();
    op.operand(ir, 1).constant_int(ir).is_some_and(|index| (0..shape.len() as i64).contains(&index))
});
