//! What the passes that move ops ask of them.

use crate::flow::is_outside;
use crate::prelude::*;

/// The interface of an op that says whether it may run where it would not have: it ends, and cannot trap. Without
/// it, an op may if it is declared `Pure`.
pub struct ConditionallySpeculatable(pub fn(&Ir, Op) -> bool);

/// For an op without effects that may trap.
pub const NEVER_EARLY: ConditionallySpeculatable = ConditionallySpeculatable(|_, _| false);

/// For an op that may run early if it has no effects, and if all ops inside it may.
pub const EARLY_WITH_CONTENTS: ConditionallySpeculatable = ConditionallySpeculatable(|_, _| true);

/// The interface of an op that is undefined for some operands, such as indices out of bounds. It says whether its
/// own are known to be good. Otherwise it may run earlier, but only if it would have run anyway.
pub struct Precondition(pub fn(&Ir, Op) -> bool);

/// For an op whose operands are never known to be good.
pub const UNCHECKED: Precondition = Precondition(|_, _| false);

/// For an op whose verifier has checked all that is static: it holds if no size or index is dynamic.
pub const ALL_STATIC: Precondition = Precondition(|ir, op| {
    let is_static =
        |ty: Type| !ty.is_index(ir) && (ty.element(ir).is_none() || ty.static_shape(ir).is_some());
    op.operands(ir).into_iter().chain(op.results(ir)).all(|value| is_static(value.ty(ir)))
});

/// Whether an op, with all inside it, may run earlier or less often, provided that it was to run.
pub fn is_movable(ir: &Ir, op: Op) -> bool {
    let may_run_early = |op: Op| match op.interface(ir) {
        Some(ConditionallySpeculatable(allows)) => allows(ir, op),
        None => op.has(ir, Trait::NoMemoryEffect),
    };
    op.is_effect_free(ir) && op.pre_order(ir).all(may_run_early)
}

/// Whether an op, with all inside it, may run earlier, more often or not at all.
pub fn is_pure(ir: &Ir, op: Op) -> bool {
    let is_defined = |op: Op| op.interface(ir).is_none_or(|Precondition(holds)| holds(ir, op));
    is_movable(ir, op) && op.pre_order(ir).all(is_defined)
}

/// Whether the program may end or hang in an op, so that what follows it need not run.
pub fn may_not_return(ir: &Ir, op: Op) -> bool {
    !op.has_only_effects(ir, &|_, effect| effect.on.is_some())
}

/// The interface of an op that goes just one of its ways: to one of its successors, into one of its regions,
/// and along one of the [edges](crate::flow::Edge) that start at it. It gives the number of that way, if the
/// operands tell.
pub struct SuccessorForOperands(pub fn(&Folder, Op) -> Option<usize>);

/// The first way if the first operand is true, and the second if it is false.
pub const BY_CONDITION: SuccessorForOperands =
    SuccessorForOperands(|f, op| Some(f.constant(op.operand(f, 0))?.int(f)?.is_zero().into()));

/// For an op that gives the size of the dimension that its second operand names.
pub const EARLY_IF_DIMENSION_EXISTS: ConditionallySpeculatable = ConditionallySpeculatable(|ir, op| {
    let shape = op.operand(ir, 0).ty(ir).shape(ir).unwrap_or_default();
    op.operand(ir, 1).constant_int(ir).is_some_and(|index| (0..shape.len() as i64).contains(&index))
});

/// Whether an op, with all inside it, uses only its own values and those from outside a loop.
pub fn is_invariant(ir: &Ir, op: Op, around: Op) -> bool {
    let mut operands = op.pre_order(ir).flat_map(|inner| inner.operand_slice(ir));
    operands.all(|&value| is_outside(ir, value, around) || !is_outside(ir, value, op))
}
