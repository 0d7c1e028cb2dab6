//! Moves what is the same in every iteration out of affine loops, loads and stores too.

use irlab_kit::motion::{Precondition, is_invariant, is_pure};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::dependence::MemoryAccess;
use super::nest::loops;
use super::space::is_ordered;
use super::{Aliases, Arguments, Refusal};
use crate::affine::{Access, Applied, For, If, Load, Parallel};
use crate::memref::OnlyOutputs;

pub const PASS: PassDef = PassDef::new(
    "affine-loop-invariant-code-motion",
    "Move ops, loads and stores that are the same in every iteration out of affine loops.",
    |_, _| {
        super::runner(Arguments::Separate, |rw, root, aliases| {
            for op in loops(rw, root) {
                hoist_invariants(rw, aliases, op);
            }
        })
    },
)
.titled("AffineLoopInvariantCodeMotion");

/// In a loop that touches memory more often, no access is moved.
const MAX_ACCESSES: usize = 2000;

/// Moves the invariant ops of a loop before it, each in a step of its own, and gives them.
pub fn hoist_invariants(rw: &mut Rewriter, aliases: &mut Aliases, around: For) -> Vec<Op> {
    let mut hoisted = Vec::new();
    let accesses = aliases.accesses(rw, around.op());
    // An op with unknown effects may end the program before the others run.
    let is_sure = is_ordered(rw, around.op(), &around.lower(rw), 1, &around.upper(rw))
        && accesses
            .iter()
            .all(|access| access.memref.is_some() || access.op.interface::<OnlyOutputs>(rw).is_some());
    for op in around.body(rw).ops(rw).collect::<Vec<_>>() {
        if op.has(rw, Trait::Terminator)
            || !op.has_only_effects(rw, &|inner, _| {
                Access::of(rw, inner).is_some() && accesses.len() <= MAX_ACCESSES
            })
            || !is_invariant(rw, op, around.op())
        {
            continue;
        }
        rw.step("hoist", |rw| match check(rw, aliases, op, around, &accesses, is_sure) {
            Ok(()) => {
                rw.move_op(op, Place::Before(around.op()));
                hoisted.push(op);
            }
            Err(refusal) => refusal.explain(rw, &[op, around.op()], "{0} stays in {1}"),
        });
    }
    hoisted
}

/// Whether an invariant op may leave a loop that has these `accesses`.
fn check(
    ir: &Ir,
    aliases: &mut Aliases,
    op: Op,
    around: For,
    accesses: &[MemoryAccess],
    is_sure_to_run: bool,
) -> Result<(), Refusal> {
    for own in aliases.accesses(ir, op) {
        let others: Vec<_> = accesses.iter().filter(|other| other.op != own.op).copied().collect();
        if let Some(obstacle) = aliases.obstacle(ir, [&[own], &others], None, &[]) {
            return Err(obstacle.into());
        }
    }
    let may_run = is_sure_to_run || op.pre_order(ir).all(|inner| is_harmless(ir, inner, around.op()));
    require(may_run, "it may write or trap, and may never be reached")?;
    Ok(())
}

/// Whether an op by itself may run before `around`, even if it would not have run inside.
fn is_harmless(ir: &Ir, op: Op, around: Op) -> bool {
    let Some(load) = op.cast::<Load>(ir) else {
        // The ops inside it are asked by themselves.
        let is_affine_flow = op.is::<For>(ir) || op.is::<If>(ir) || op.is::<Parallel>(ir);
        let is_defined = || op.interface(ir).is_some_and(|Precondition(holds)| holds(ir, op));
        return is_affine_flow && is_defined() || is_pure(ir, op);
    };
    let subscripts = load.subscripts(ir);
    let shape = load.source(ir).ty(ir).shape(ir).unwrap_or_default();
    subscripts.map.results.chunks(1).zip(shape).all(|(subscript, &size)| {
        let subscript = subscripts.with_results(subscript);
        is_ordered(ir, around, &Applied::constant(0), 0, &subscript)
            && is_ordered(ir, around, &subscript, 1, &Applied::constant(size.max(0)))
    })
}
