//! Decides for each operand whether it can use the buffer of its tensor.
//!
//! At first each tensor has a buffer of its own. An operand that is in place shares that with the results which alias
//! it. It is so unless a write in the joint set would then spoil a read, or go to what must not be written.

use irlab_kit::loops::LoopLike;
use irlab_kit::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts::{Conflict, Conflicts};
use super::facts::Facts;
use super::sets::{AliasSet, AliasSets, Partition, Span};
use super::{Heuristic, Options, tensor_uses, timeline};
use crate::scf::InParallel;

/// How many pairs of a read and a write are looked at for one operand.
const MAX_PAIRS: usize = 20_000;

/// Why an operand cannot be in place.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Conflict(Conflict),
    ReadOnly(Value, &'static str),
    Other(&'static str),
}

pub struct Analysis {
    pub facts: Facts,
    pub(super) sets: AliasSets,
    /// The values that are sure to have the very same buffer.
    pub(super) equivalent: Partition,
    /// The operands that are not in place, in the order in which that was decided.
    pub(super) refused: Vec<Use>,
    pub(super) obstacles: FxHashMap<Use, Obstacle>,
    /// Whether each write just gets a copy.
    pub(super) is_skipped: bool,
    conflicts: Conflicts,
}

impl Analysis {
    pub(super) fn new(ir: &Ir, facts: Facts) -> Self {
        let mut sets = AliasSets::default();
        for &(value, reason) in &facts.read_only {
            sets.get_mut(value).read_only = Some((value, reason));
        }
        for by in facts.ops.iter().flat_map(|&op| tensor_uses(ir, op)) {
            if let Some(span) = super::conflicts::read_span(ir, &facts, by) {
                sets.get_mut(by.op.operand(ir, by.index)).reads.add(span);
            }
        }
        for &[a, b] in &facts.twins {
            sets.join(a, b);
        }
        Self {
            facts,
            sets,
            equivalent: Partition::default(),
            refused: Vec::new(),
            obstacles: FxHashMap::default(),
            is_skipped: false,
            conflicts: Conflicts::default(),
        }
    }

    pub fn is_in_place(&self, found: Use) -> bool {
        !self.obstacles.contains_key(&found)
    }

    fn refuse(&mut self, found: Use, obstacle: Obstacle) {
        self.refused.push(found);
        self.obstacles.insert(found, obstacle);
    }

    fn must_be_in_place(&self, found: Use) -> bool {
        self.facts.operand(found).is_some_and(|operand| operand.must_be_in_place)
    }

    fn all_uses(&self, ir: &Ir) -> Vec<Use> {
        self.facts.ops.iter().flat_map(|&op| tensor_uses(ir, op)).collect()
    }

    pub(super) fn copy_before_each_write(&mut self, ir: &Ir) {
        self.is_skipped = true;
        for found in self.all_uses(ir) {
            if self.facts.operand(found).is_some_and(|operand| operand.writes)
                && !self.must_be_in_place(found)
            {
                self.refuse(found, Obstacle::Other("`copy-before-write` is set"));
            }
        }
    }

    pub(super) fn decide(&mut self, ir: &Ir, options: &Options) -> Result {
        let mut forced = self.all_uses(ir);
        forced.retain(|&found| self.must_be_in_place(found));
        forced.sort_by_cached_key(|&found| self.facts.operand(found).is_some_and(|operand| operand.writes));
        for found in forced {
            if let Some(obstacle) = self.obstacle(ir, found, options) {
                self.excuse(ir, found, obstacle)?;
            }
            self.put_in_place(ir, found, options);
        }
        for op in self.order(ir, options.heuristic) {
            for found in tensor_uses(ir, op) {
                if self.must_be_in_place(found) || !self.is_in_place(found) {
                    continue;
                }
                match self.obstacle(ir, found, options) {
                    Some(obstacle) => self.refuse(found, obstacle),
                    None => self.put_in_place(ir, found, options),
                }
            }
        }
        self.find_equivalences(ir);
        Ok(())
    }

    /// Deals with an obstacle to a write that has to be in place, or fails.
    fn excuse(&mut self, ir: &Ir, found: Use, obstacle: Obstacle) -> Result {
        // The threads of a loop race anyway if one reads what another writes.
        if found.op.parent(ir).is_some_and(|parent| parent.is::<InParallel>(ir)) {
            return Ok(());
        }
        let tensor = found.op.operand(ir, found.index);
        let users = tensor.users(ir).chain(self.facts.origins(tensor).iter().map(|(origin, _)| origin.op));
        let first = users.min_by_key(|&user| self.facts.timeline.span(user).1).unwrap_or(found.op);
        let error = |op: Op, cause: &str| {
            error!("`{}` is not bufferizable under the given constraints: {}", op.name(ir), cause)
                .at(op.span(ir))
        };
        Err(match obstacle {
            Obstacle::Conflict(Conflict { read, .. }) => error(first, "cannot avoid RaW conflict")
                .note(found.op.span(ir), message!("this has to write in place"))
                .note(read.op.span(ir), message!("the old elements are read here")),
            Obstacle::ReadOnly(_, reason) => {
                error(found.op, "would write to read-only buffer").note(None, message!("{}", reason))
            }
            Obstacle::Other(reason) => error(found.op, reason),
        })
    }

    fn order(&self, ir: &Ir, heuristic: Heuristic) -> Vec<Op> {
        let ops = &self.facts.ops;
        if heuristic == Heuristic::TopDown {
            return ops.clone();
        }
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        for &end in
            ops.iter().filter(|op| heuristic == Heuristic::FromTerminators && op.has(ir, Trait::Terminator))
        {
            let mut pending: Vec<Value> =
                tensor_uses(ir, end).iter().map(|found| end.operand(ir, found.index)).collect();
            order.extend(seen.insert(end).then_some(end));
            while let Some(value) = pending.pop() {
                if let Some(op) = value.defining_op(ir).filter(|&op| seen.insert(op)) {
                    order.push(op);
                    pending.extend(
                        self.facts.origins(value).iter().map(|(found, _)| found.op.operand(ir, found.index)),
                    );
                }
            }
        }
        order.extend(ops.iter().rev().filter(|op| !seen.contains(op)));
        order
    }

    fn write_span(&self, by: Use) -> Option<Span> {
        let (start, end) = self.facts.timeline.span(by.op);
        self.facts.operand(by).filter(|operand| operand.writes).map(|_| Span { by, start, end })
    }

    /// Whether a write is in a parallel loop, and goes to what was defined outside that.
    fn is_shared_write(&self, ir: &Ir, found: Use, options: &Options) -> bool {
        let is_parallel = |op: &Op| {
            op.interface::<LoopLike>(ir).is_some_and(|it| it.is_parallel) && !timeline::runs_once(ir, *op)
        };
        let around = |block: Option<Block>| block?.parent(ir)?.ancestors(ir).find(is_parallel);
        let own = around(found.op.block(ir)).filter(|_| options.checks_parallel_regions);
        let sources = || self.facts.sources(found.op.operand(ir, found.index));
        own.is_some()
            && sources().is_none_or(|sources| sources.iter().any(|source| around(source.block(ir)) != own))
    }

    fn put_in_place(&mut self, ir: &Ir, found: Use, options: &Options) {
        let tensor = found.op.operand(ir, found.index);
        if let Some(span) = self.write_span(found) {
            let shared_write = self.is_shared_write(ir, found, options).then_some(found);
            let set = self.sets.get_mut(tensor);
            set.writes.add(span);
            set.shared_write = set.shared_write.or(shared_write);
        }
        for &(alias, _) in self.facts.operand(found).iter().flat_map(|operand| &operand.aliases) {
            self.sets.join(tensor, alias);
        }
    }

    fn obstacle(&mut self, ir: &Ir, found: Use, options: &Options) -> Option<Obstacle> {
        let mut leaders = List::from_slice(&[self.sets.partition.leader(found.op.operand(ir, found.index))]);
        for &(alias, _) in &self.facts.operand(found)?.aliases {
            let leader = self.sets.partition.leader(alias);
            leaders.extend((!leaders.contains(&leader)).then_some(leader));
        }
        let sets: List<&AliasSet> = leaders.iter().map(|&leader| self.sets.get(leader)).collect();
        let own = self.write_span(found);
        if own.is_none() && sets.iter().all(|set| set.writes.is_empty()) {
            return None;
        }
        if let Some((value, reason)) = sets.iter().find_map(|set| set.read_only) {
            return Some(Obstacle::ReadOnly(value, reason));
        }
        let is_shared = own.is_some() && self.is_shared_write(ir, found, options)
            || sets.iter().any(|set| set.shared_write.is_some());
        if is_shared && sets.iter().any(|set| !set.reads.is_empty()) {
            return Some(Obstacle::Other("other threads may use its buffer"));
        }

        // No write spoils a read of its own set, so only pairs from two sets are new.
        let mut budget = MAX_PAIRS;
        let (facts, conflicts) = (&self.facts, &mut self.conflicts);
        let mut check = |read: Span, write: Span| {
            budget = budget.saturating_sub(1);
            if budget == 0 {
                return Some(Obstacle::Other("too many reads would have to be shown harmless"));
            }
            conflicts.between(ir, facts, read.by, write.by).map(Obstacle::Conflict)
        };
        for (index, readers) in sets.iter().enumerate() {
            let mut found =
                own.and_then(|write| readers.reads.overlapping(write).find_map(|read| check(read, write)));
            for (_, writers) in sets.iter().enumerate().filter(|&(other, _)| other != index) {
                let (reads, writes) = (&readers.reads, &writers.writes);
                found = found.or_else(|| match reads.len() <= writes.len() {
                    true => reads
                        .iter()
                        .find_map(|read| writes.overlapping(read).find_map(|write| check(read, write))),
                    false => writes
                        .iter()
                        .find_map(|write| reads.overlapping(write).find_map(|read| check(read, write))),
                });
            }
            if found.is_some() {
                return found;
            }
        }
        None
    }
}
