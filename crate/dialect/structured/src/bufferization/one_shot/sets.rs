//! Sets of tensors that may share a buffer, with the reads and the writes of each set by time.

use std::collections::BTreeMap;

use irlab_kit::prelude::*;
use rustc_hash::FxHashMap;

/// A use, and the time over which it matters.
#[derive(Clone, Copy)]
pub struct Span {
    pub by: Use,
    pub start: usize,
    pub end: usize,
}

/// Spans in the order of their starts and of their ends. A key has a number too, since times repeat.
#[derive(Default)]
pub struct Spans {
    by_start: BTreeMap<(usize, usize), Span>,
    by_end: BTreeMap<(usize, usize), Span>,
}

impl Spans {
    pub fn len(&self) -> usize {
        self.by_start.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_start.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Span> {
        self.by_start.values().copied()
    }

    pub fn add(&mut self, span: Span) {
        let number = self.len();
        self.by_start.insert((span.start, number), span);
        self.by_end.insert((span.end, number), span);
    }

    /// Those that overlap another, some of them twice. All of them start before its end, and all end after its
    /// start, so going through both lists in step can stop at the end of the shorter.
    pub fn overlapping(&self, other: Span) -> impl Iterator<Item = Span> {
        let early = self.by_start.range(..=(other.end, usize::MAX)).rev();
        let late = self.by_end.range((other.start, 0)..);
        let both = early.zip(late).flat_map(|((_, &early), (_, &late))| [early, late]);
        both.filter(move |span| span.start <= other.end && span.end >= other.start)
    }
}

/// Disjoint sets of values. A value that was never joined is a set by itself.
#[derive(Default)]
pub struct Partition {
    parents: FxHashMap<Value, Value>,
    sizes: FxHashMap<Value, usize>,
}

impl Partition {
    pub fn leader(&self, mut value: Value) -> Value {
        while let Some(&parent) = self.parents.get(&value) {
            value = parent;
        }
        value
    }

    pub fn are_joined(&self, a: Value, b: Value) -> bool {
        self.leader(a) == self.leader(b)
    }

    /// Gives the leader that stays and the one that does not, unless the two are in one set already.
    pub fn join(&mut self, a: Value, b: Value) -> Option<[Value; 2]> {
        let mut leaders = [self.leader(a), self.leader(b)];
        let sizes = leaders.map(|leader| self.sizes.get(&leader).copied().unwrap_or(1));
        if leaders[0] == leaders[1] {
            return None;
        }
        if sizes[0] < sizes[1] {
            leaders.reverse();
        }
        self.parents.insert(leaders[1], leaders[0]);
        self.sizes.insert(leaders[0], sizes[0] + sizes[1]);
        Some(leaders)
    }
}

#[derive(Default)]
pub struct AliasSet {
    pub members: Vec<Value>,
    pub reads: Spans,
    /// Those that are in place.
    pub writes: Spans,
    /// A member that must not be written, and why.
    pub read_only: Option<(Value, &'static str)>,
    /// A write in a parallel loop to what was defined outside it.
    pub shared_write: Option<Use>,
}

#[derive(Default)]
pub struct AliasSets {
    pub partition: Partition,
    /// By their leaders.
    sets: FxHashMap<Value, AliasSet>,
    empty: AliasSet,
}

impl AliasSets {
    pub fn get(&self, value: Value) -> &AliasSet {
        self.sets.get(&self.partition.leader(value)).unwrap_or(&self.empty)
    }

    pub fn get_mut(&mut self, value: Value) -> &mut AliasSet {
        let leader = self.partition.leader(value);
        self.sets.entry(leader).or_insert_with(|| AliasSet { members: vec![leader], ..AliasSet::default() })
    }

    pub fn join(&mut self, a: Value, b: Value) {
        self.get_mut(a);
        self.get_mut(b);
        let Some([kept, gone]) = self.partition.join(a, b) else { return };
        let gone = self.sets.remove(&gone).unwrap_or_default();
        let kept = self.get_mut(kept);
        kept.members.extend(gone.members);
        for (own, mut more) in [(&mut kept.reads, gone.reads), (&mut kept.writes, gone.writes)] {
            if own.len() < more.len() {
                std::mem::swap(own, &mut more);
            }
            for span in more.iter() {
                own.add(span);
            }
        }
        kept.read_only = kept.read_only.or(gone.read_only);
        kept.shared_write = kept.shared_write.or(gone.shared_write);
    }
}
