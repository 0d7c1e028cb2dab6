//! Checks what holds for all IR: how blocks end, where branches go, and where values can be used.

use crate::{Block, Dominance, Ir, Op, Owner, Result, Trait, Value, bail, ensure, error, message};

pub fn check_blocks(ir: &Ir, op: Op) -> Result {
    if !op.successors(ir).is_empty() {
        ensure!(op.next(ir).is_none(), "has block successors, so it must terminate its parent block");
        let is_near = |block: &Block| block.region(ir) == op.region(ir);
        ensure!(op.successors(ir).iter().all(is_near), "refers to a block defined in another region");
    }
    for (index, region) in op.regions(ir).iter().enumerate() {
        let Some(entry) = region.entry(ir) else { continue };
        let is_single = entry.next(ir).is_none();
        ensure!(
            is_single || !op.has(ir, Trait::GraphRegions),
            "expects graph region #{} to have 0 or 1 blocks",
            index
        );
        if let Some(branch) = entry.uses(ir).next() {
            let error = error!(
                "has a branch to the entry block of region #{}, which may not have predecessors",
                index
            );
            return Err(error.note(branch.op.span(ir), message!("the branch is here")));
        }
        if !(is_single && op.def(ir).might_have(Trait::NoTerminator)) {
            region.blocks(ir).try_for_each(|block| check_end(ir, block))?;
        }
    }
    Ok(())
}

fn check_end(ir: &Ir, block: Block) -> Result {
    let Some(last) = block.last(ir) else { bail!("has an empty block: expected at least a terminator") };
    if block.terminator(ir).is_none() {
        let error = error!("block with no terminator: it ends with `{}`", last.name(ir)).at(last.span(ir));
        return Err(error.help(message!("end the block with an op such as a return, a yield or a branch")));
    }
    Ok(())
}

pub fn check_operands(ir: &Ir, op: Op, dominance: &mut Dominance) -> Result {
    if has_plain_operands(ir, op, dominance) { Ok(()) } else { check_doubtful_operands(ir, op, dominance) }
}

/// Whether all operands are sure to pass [`check_operands`].
#[inline]
pub fn has_plain_operands(ir: &Ir, op: Op, dominance: &mut Dominance) -> bool {
    let user = &ir.ops[op];
    ir.operands.targets(user.operands).iter().all(|&value| match definition(ir, value) {
        Some((home, order)) if Some(home) == user.links.parent => order < user.order,
        Some(place) => is_plainly_available(ir, place, op, dominance),
        None => false,
    })
}

/// The block that defines a value, and a number that orders the definition among its ops.
#[inline]
fn definition(ir: &Ir, value: Value) -> Option<(Block, u64)> {
    match value.owner(ir) {
        Owner::Op(op) => Some((op.block(ir)?, ir.ops[op].order)),
        Owner::Block(block) => Some((block, 0)),
        Owner::Nothing => None,
    }
}

/// Whether a [`definition`] comes before `user` or an op around it, with no isolated op in between.
#[inline(never)]
fn is_plainly_available(
    ir: &Ir,
    (home, order): (Block, u64),
    mut user: Op,
    dominance: &mut Dominance,
) -> bool {
    while let Some(block) = user.block(ir) {
        if block == home {
            return order < ir.ops[user].order;
        }
        match block.region(ir) {
            Some(region) if home.region(ir) == Some(region) => {
                return home.is_entry(ir) || dominance.tree(ir, region).dominates(home, block);
            }
            Some(region)
                if let Some(parent) = region.parent(ir)
                    && !parent.has(ir, Trait::IsolatedFromAbove) =>
            {
                user = parent
            }
            _ => break,
        }
    }
    false
}

fn check_doubtful_operands(ir: &Ir, op: Op, dominance: &mut Dominance) -> Result {
    let block = op.block(ir);
    for (index, &value) in op.operand_slice(ir).iter().enumerate() {
        let home = value.block(ir);
        let is_defined = home.is_some() && value.defining_op(ir).is_none_or(|op| op.is_alive(ir));
        ensure!(is_defined, "operand #{} of `{}` is a value that was erased", index, op.name(ir));
        let here = || (value.loc(ir).span(ir), message!("operand defined here"));
        if let Some(barrier) = isolating_op(ir, value, op) {
            let (span, note) = here();
            return Err(error!("`{}` is using a value defined outside the region", op.name(ir))
                .note(span, note)
                .note(barrier.span(ir), message!("`{}` is isolated from above", barrier.name(ir))));
        }
        let is_reached =
            |dominance: &mut Dominance| block.is_some_and(|block| dominance.is_reachable(ir, block));
        if !dominance.is_available(ir, value, op) && (is_reached(dominance) || !is_in_scope(ir, value, op)) {
            let (span, note) = here();
            return Err(error!("operand #{} does not dominate this use", index).note(span, note));
        }
    }
    Ok(())
}

/// The op between `user` and the definition of `value` that lets no value in.
fn isolating_op(ir: &Ir, value: Value, user: Op) -> Option<Op> {
    let region = value.region(ir)?;
    let barrier = user
        .ancestors(ir)
        .take_while(|op| op.region(ir) != Some(region))
        .filter_map(|op| op.parent(ir))
        .find(|parent| parent.has(ir, Trait::IsolatedFromAbove))?;
    (!barrier.contains(ir, region.parent(ir)?)).then_some(barrier)
}

fn is_in_scope(ir: &Ir, value: Value, user: Op) -> bool {
    value.region(ir).zip(user.region(ir)).is_some_and(|(outer, inner)| outer.contains(ir, inner))
}
