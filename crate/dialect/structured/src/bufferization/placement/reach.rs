//! Where a new buffer may get to.

use irlab_ir::EffectKind::{Allocate, Free, Write};
use irlab_ir::MemoryEffects;
use irlab_kit::calls::{CallOp, Returns};
use irlab_kit::flow::RegionBranch;
use irlab_kit::prelude::*;
use rustc_hash::FxHashSet;

use crate::bufferization::deallocation::is_buffer;
use crate::bufferization::{Dealloc, has_effect};
use crate::memref::ExtractAlignedPointer;

/// How many values are followed from one buffer.
const MAX_ALIASES: usize = 200;

#[derive(Default)]
pub struct Reach {
    /// The values of its function that may be the buffer, or a view of it.
    pub aliases: Vec<Value>,
    /// The ops of its function out of whose regions, or around which, a terminator passes it.
    pub exits: FxHashSet<Op>,
    /// Why it cannot be followed to all of its uses, if so.
    pub escape: Option<&'static str>,
}

impl Reach {
    /// It misses if the buffer may be freed, since it could then not move without the op that does so.
    pub fn of(ir: &Ir, symbols: &mut Symbols, buffer: Value) -> Matched<Self> {
        let mut reach = Self::default();
        let mut seen = FxHashSet::default();
        // Each value comes with whether it is in a callee.
        let mut pending = vec![(buffer, false)];
        while let Some((value, is_in_callee)) = pending.pop() {
            if !seen.insert((value, is_in_callee)) {
                continue;
            }
            require(seen.len() <= MAX_ALIASES, "the buffer has too many aliases")?;
            if !is_in_callee {
                reach.aliases.push(value);
            }
            for found in value.uses(ir) {
                let frees = has_effect(ir, found.op, Free, Some(value)) || found.op.is::<Dealloc>(ir);
                require(!frees, "the buffer is freed")?;
                if !is_in_callee && found.op.has(ir, Trait::Terminator) && found.op.successors(ir).is_empty()
                {
                    reach.exits.extend(found.op.parent(ir));
                }
                let parameter = parameter_for(ir, symbols, found);
                pending.extend(parameter.map(|parameter| (parameter, true)));
                let mut next = passed_on(ir, found);
                if next.is_empty() {
                    let is_alias = |&result: &Value| {
                        is_buffer(ir, result) && !has_effect(ir, found.op, Allocate, Some(result))
                    };
                    next.extend(found.op.results(ir).filter(is_alias));
                    reach.escape = reach.escape.or(escape_through(ir, found).filter(|_| parameter.is_none()));
                }
                pending.extend(next.into_iter().map(|next| (next, is_in_callee)));
            }
        }
        Ok(reach)
    }

    pub fn require_contained(&self) -> Matched {
        self.escape.map_or(Ok(()), miss)
    }
}

/// The argument of the callee that an operand of a call becomes, if that has a body.
fn parameter_for(ir: &Ir, symbols: &mut Symbols, Use { op, index }: Use) -> Option<Value> {
    let CallOp(direct) = op.interface(ir)?;
    let (name, _) = direct(ir, op)?;
    let callee = symbols.lookup(ir, Symbols::nearest_table(ir, op)?, name)?;
    callee.regions(ir).first()?.entry(ir)?.argument_slice(ir).get(index).copied()
}

/// The block arguments and results that an operand becomes by control flow.
fn passed_on(ir: &Ir, Use { op, index }: Use) -> List<Value> {
    let mut targets = List::new();
    for (position, successor) in op.successors(ir).iter().enumerate() {
        if let Some(range) = op.forwarded(ir, position).filter(|range| range.contains(&index)) {
            targets.extend(successor.argument_slice(ir).get(index - range.start).copied());
        }
    }
    let owner = if op.has(ir, Trait::Terminator) { op.parent(ir).unwrap_or(op) } else { op };
    if let Some(RegionBranch(edges)) = owner.interface(ir) {
        for edge in edges(ir, owner).iter().filter(|edge| edge.source == op && edge.first <= index) {
            targets.extend(edge.inputs.get(index - edge.first).copied());
        }
    }
    targets
}

/// How an op that does not pass its operand on by control flow may keep it.
fn escape_through(ir: &Ir, Use { op, index }: Use) -> Option<&'static str> {
    if op.has(ir, Trait::Terminator) {
        return op
            .interface::<Returns>(ir)
            .is_none()
            .then_some("a terminator takes the buffer to an unknown place");
    }
    let effects = match op.interface(ir) {
        Some(MemoryEffects(effects)) => effects(ir, op),
        None if op.has(ir, Trait::NoMemoryEffect) => List::new(),
        None => return Some("an op with unknown effects may keep or free the buffer"),
    };
    let ty = op.operand(ir, index).ty(ir);
    let mut written = effects.iter().filter(|effect| effect.kind == Write).filter_map(|effect| effect.on);
    if written.any(|target| target.ty(ir).element(ir) == Some(ty)) {
        return Some("the buffer is stored in memory");
    }
    let is_followed = |result: Value| {
        let ty = result.ty(ir);
        is_buffer(ir, result)
            || ty.is_index(ir)
            || ty.scalar_width(ir).is_some()
            || ty.is::<VectorType>(ir)
            || ty.is::<ComplexType>(ir)
    };
    let is_exposed = op.is::<ExtractAlignedPointer>(ir) || !op.results(ir).all(is_followed);
    is_exposed.then_some("the buffer is turned into an address or a tensor")
}
