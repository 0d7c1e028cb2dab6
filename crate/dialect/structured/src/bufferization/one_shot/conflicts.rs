//! Whether a write would spoil a read of the same buffer.
//!
//! It does if it can come after the elements that the read wants were defined, and before the read.

use std::collections::hash_map::Entry;

use irlab_ir::Dominance;
use irlab_kit::prelude::*;
use irlab_kit::slice::Insertion;
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Facts, Relation};
use super::sets::Span;
use super::timeline::{is_choice, runs_once};
use crate::bufferization::{Bufferizable, Part};
use crate::tensor;

/// How many values or blocks one search looks at. Past that, it gives the answer that leads to a copy.
const REACH: usize = 1000;

#[derive(Clone, Copy)]
pub struct Conflict {
    pub read: Use,
    pub write: Use,
    /// The value whose elements the read wants, unless it has too many.
    pub definition: Option<Value>,
}

#[derive(Default)]
pub struct Conflicts {
    dominance: Dominance,
    /// Whether a value comes only from the slice that an insertion replaces.
    in_slot: FxHashMap<(Value, Op), bool>,
}

fn tensor_of(ir: &Ir, found: Use) -> Value {
    found.op.operand(ir, found.index)
}

/// The ops around a use, from the innermost, that are not around a value.
fn ops_between(ir: &Ir, user: Op, value: Option<Value>) -> impl Iterator<Item = Op> {
    let home = value.and_then(|value| value.block(ir)?.parent(ir));
    let is_own = move |op: Op| home.is_some_and(|home| op.contains(ir, home));
    user.ancestors(ir).skip(1).take_while(move |&op| !is_own(op) && !op.has(ir, Trait::IsolatedFromAbove))
}

fn repeats(ir: &Ir, op: Op) -> bool {
    !is_choice(ir, op) && !runs_once(ir, op)
}

fn definitions(facts: &Facts, tensor: Value) -> List<Option<Value>> {
    facts.definitions(tensor).map_or(List::from_slice(&[None]), |all| all.into_iter().map(Some).collect())
}

/// Whether a read may happen at any later time.
fn is_deferred(ir: &Ir, facts: &Facts, read: Use, definition: Option<Value>) -> bool {
    // An unknown op may keep its region, and run it whenever it likes.
    let is_kept = ops_between(ir, read.op, definition).any(|op| !op.def(ir).is_registered());
    is_kept || facts.operand(read).is_some_and(|operand| operand.escapes)
}

/// The time in which a write could spoil a use, if that needs any elements.
pub fn read_span(ir: &Ir, facts: &Facts, by: Use) -> Option<Span> {
    facts.operand(by).filter(|operand| facts.needs_elements(operand))?;
    let timeline = &facts.timeline;
    let definitions = definitions(facts, tensor_of(ir, by));
    let birth = |definition: &Option<Value>| definition.map_or(0, |value| timeline.birth(ir, value));
    let earliest = definitions.into_iter().min_by_key(birth)?;
    let has_branches = |op: &Op| op.regions(ir).iter().any(|region| region.blocks(ir).nth(1).is_some());
    let loops = ops_between(ir, by.op, earliest).filter(|&op| repeats(ir, op));
    let around = loops.chain(by.op.ancestors(ir).filter(has_branches)).chain([by.op]);
    let end = if is_deferred(ir, facts, by, earliest) {
        usize::MAX
    } else {
        around.map(|op| timeline.span(op).1).max()?
    };
    Some(Span { by, start: birth(&earliest), end })
}

impl Conflicts {
    pub fn between(&mut self, ir: &Ir, facts: &Facts, read: Use, write: Use) -> Option<Conflict> {
        let definitions = definitions(facts, tensor_of(ir, read));
        let is_in_order =
            definitions.iter().all(|&definition| runs_in_order(ir, facts, read, write, definition));
        let is_harmless = is_in_order
            && (read == write
                || self.happens_before(ir, facts, read.op, write.op)
                || facts.timeline.are_exclusive(ir, read.op, write.op)
                || is_elementwise(ir, facts, read, write));
        if read == write
            && facts.operand(read).is_some_and(|operand| operand.escapes)
            && !in_loop(ir, read, &definitions)
        {
            return None;
        }
        if is_harmless || self.are_other_parts(ir, facts, read, write) {
            return None;
        }
        let definition =
            definitions.into_iter().find(|&definition| self.may_follow(ir, facts, write, definition))?;
        Some(Conflict { read, write, definition })
    }

    /// Whether a write may come after a definition, and is not that definition itself.
    fn may_follow(&mut self, ir: &Ir, facts: &Facts, write: Use, definition: Option<Value>) -> bool {
        let Some(definition) = definition else { return true };
        let is_own = facts
            .operand(write)
            .is_some_and(|operand| matches!(operand.aliases[..], [(alias, _)] if alias == definition));
        match definition.defining_op(ir) {
            Some(op) => {
                !is_own
                    && !facts.timeline.is_inside(write.op, op)
                    && !self.happens_before(ir, facts, write.op, op)
            }
            None => self.dominance.is_available(ir, definition, write.op),
        }
    }

    /// Whether `a`, or an op around it, is done whenever `b` starts.
    fn happens_before(&mut self, ir: &Ir, facts: &Facts, a: Op, b: Op) -> bool {
        let Some([a, b]) = in_one_region(ir, a, b).filter(|[a, b]| a != b) else { return false };
        match (a.block(ir), b.block(ir), a.region(ir)) {
            (Some(first), Some(second), Some(region)) if first != second => {
                self.dominance.tree(ir, region).dominates(first, second)
            }
            _ => facts.timeline.span(a) < facts.timeline.span(b),
        }
    }

    /// Whether one of the two is an insertion that deals with just the part which the other leaves alone, or has moved.
    fn are_other_parts(&mut self, ir: &Ir, facts: &Facts, read: Use, write: Use) -> bool {
        let is_about_to_be_replaced = Insertion::of(ir, read.op).is_some_and(|insertion| {
            read == insertion.destination && self.is_in_slot(ir, facts, tensor_of(ir, write), &insertion)
        });
        is_about_to_be_replaced
            || Insertion::of(ir, write.op).is_some_and(|insertion| {
                let source = tensor_of(ir, insertion.source);
                write == insertion.destination
                    && tensor_of(ir, read) == source
                    && self.is_in_slot(ir, facts, source, &insertion)
            })
    }

    fn is_in_slot(&mut self, ir: &Ir, facts: &Facts, tensor: Value, insertion: &Insertion) -> bool {
        let op = insertion.source.op;
        let is_slot = |&(found, _): &(Use, Relation)| {
            let part = Bufferizable::of(ir, found.op).and_then(|model| (model.access)(ir, found).result);
            tensor_of(ir, found) == tensor_of(ir, insertion.destination)
                && matches!(part, Some((_, Part::Slice(slice))) if slice.equals(ir, &insertion.slice))
        };
        let mut pending = vec![(tensor, false)];
        while let Some((value, is_back)) = pending.pop() {
            let origins = facts.origins(value);
            let earlier = || origins.iter().map(|&(found, _)| tensor_of(ir, found));
            if is_back {
                let holds = earlier().all(|value| self.in_slot[&(value, op)]);
                self.in_slot.insert((value, op), holds);
            } else if let Entry::Vacant(entry) = self.in_slot.entry((value, op)) {
                let is_found = origins.iter().any(is_slot);
                entry.insert(is_found);
                // What is older than the destination is no slice of it.
                let is_younger = facts.timeline.birth(ir, value)
                    > facts.timeline.birth(ir, tensor_of(ir, insertion.destination));
                if !is_found && !origins.is_empty() && is_younger {
                    pending.push((value, true));
                    pending.extend(earlier().map(|value| (value, false)));
                }
            }
        }
        self.in_slot[&(tensor, op)]
    }
}

fn in_loop(ir: &Ir, read: Use, definitions: &[Option<Value>]) -> bool {
    definitions.iter().any(|&definition| ops_between(ir, read.op, definition).any(|op| repeats(ir, op)))
}

/// The two ops, or those around them, that are in one region.
fn in_one_region(ir: &Ir, a: Op, b: Op) -> Option<[Op; 2]> {
    a.ancestors(ir).find_map(|a| Some([a, b.ancestors(ir).find(|b| b.region(ir) == a.region(ir))?]))
}

/// Whether a read and a write cannot both run again, with no new definition in between.
fn runs_in_order(ir: &Ir, facts: &Facts, read: Use, write: Use, definition: Option<Value>) -> bool {
    let outermost = ops_between(ir, read.op, definition).filter(|&op| repeats(ir, op)).last();
    if is_deferred(ir, facts, read, definition)
        || outermost.is_some_and(|op| op == write.op || facts.timeline.is_inside(write.op, op))
    {
        return false;
    }
    let home = definition.and_then(|value| value.block(ir));
    let Some([a, b]) = in_one_region(ir, read.op, write.op) else { return true };
    // They may also repeat together, in a cycle of blocks further out.
    a.ancestors(ir).zip(b.ancestors(ir)).all(|(a, b)| match a.block(ir).zip(b.block(ir)) {
        Some((a, b)) if !a.is_entry(ir) => !(may_reach(ir, a, b, home) && may_reach(ir, b, a, home)),
        _ => true,
    })
}

/// Whether branches lead from one block to another without passing a third.
fn may_reach(ir: &Ir, from: Block, to: Block, avoided: Option<Block>) -> bool {
    let mut pending = vec![from];
    let mut seen = FxHashSet::default();
    while let Some(block) = pending.pop() {
        for &next in block.successors(ir).iter().filter(|&&next| Some(next) != avoided) {
            if next == to || seen.len() > REACH {
                return true;
            }
            if seen.insert(next) {
                pending.push(next);
            }
        }
    }
    false
}

/// Whether one op reads and writes the very same buffer, and is done with each element before it writes that.
fn is_elementwise(ir: &Ir, facts: &Facts, read: Use, write: Use) -> bool {
    let model = Bufferizable::of(ir, read.op).filter(|_| read.op == write.op);
    let comes_from = |later: Use, earlier: Use| {
        let back = |&value: &Value| match same_buffers_before(ir, facts, value)[..] {
            [found] => Some(tensor_of(ir, found)),
            _ => None,
        };
        std::iter::successors(Some(tensor_of(ir, later)), back)
            .take(REACH)
            .any(|value| value == tensor_of(ir, earlier))
    };
    model.is_some_and(|model| (model.is_elementwise_on)(ir, read.op, [read.index, write.index]))
        && (comes_from(read, write) || comes_from(write, read))
}

/// The operands in whose buffer a value may be, if it then has each element at the same indices.
pub fn same_buffers_before(ir: &Ir, facts: &Facts, value: Value) -> List<Use> {
    let is_same = |&(found, relation): &(Use, Relation)| {
        relation == Relation::Equivalent
            && (tensor_of(ir, found).ty(ir) == value.ty(ir) || found.op.is::<tensor::Cast>(ir))
    };
    let origins = facts.origins(value);
    origins.iter().filter(|_| origins.iter().all(is_same)).map(|&(found, _)| found).collect()
}
