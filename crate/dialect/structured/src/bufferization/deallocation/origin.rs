//! Whether two buffers come from the same allocation.

use irlab_ir::EffectKind::Allocate;
use irlab_kit::flow::RegionBranch;
use irlab_kit::function::IsFunction;
use irlab_kit::prelude::*;
use irlab_kit::stack;
use irlab_kit::views::{view_source, viewed_buffer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MANUAL, Selects};
use crate::bufferization::has_effect;
use crate::memref::GetGlobal;

/// How many values are followed back from one buffer. Past that, it may come from anywhere.
const MAX_VALUES: usize = 128;

/// What is known of a set of sources, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Allocated,
    /// Allocated, or given to the function.
    Given,
    Unknown,
}

/// Where a buffer may come from.
pub struct Origin {
    /// The buffer without its views.
    base: Value,
    /// The values that cannot be followed further back.
    sources: List<Value>,
    kind: Kind,
}

impl Origin {
    pub fn of(ir: &Ir, buffer: Value) -> Self {
        let base = viewed_buffer(ir, buffer);
        let mut origin = Self { base, sources: List::new(), kind: Kind::Allocated };
        let mut seen = FxHashSet::default();
        let mut pending = vec![base];
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            if seen.len() > MAX_VALUES {
                return Self { base, sources: List::new(), kind: Kind::Unknown };
            }
            match flows_into(ir, value) {
                Some(earlier) => pending.extend(earlier),
                None => {
                    origin.sources.push(value);
                    origin.kind = origin.kind.max(kind_of(ir, value));
                }
            }
        }
        origin
    }

    fn is_allocation(&self) -> bool {
        self.kind == Kind::Allocated && *self.sources == [self.base]
    }

    /// Whether the function may be the one to free it.
    pub fn may_be_owned(&self, ir: &Ir) -> bool {
        let is_borrowed = |&source: &Value| match source.defining_op(ir) {
            Some(op) => {
                op.is::<GetGlobal>(ir) || stack::allocates(ir, op) || op.attribute(ir, MANUAL).is_some()
            }
            None => kind_of(ir, source) == Kind::Given,
        };
        self.sources.is_empty() || !self.sources.iter().all(is_borrowed)
    }

    /// Whether both are in the same allocation, if that is known.
    pub fn is_same(&self, other: &Origin) -> Option<bool> {
        if self.base == other.base || self.sources.len() == 1 && self.sources == other.sources {
            return Some(true);
        }
        let kinds = [self.kind, other.kind];
        let are_apart = kinds.contains(&Kind::Allocated)
            && !kinds.contains(&Kind::Unknown)
            && !self.sources.iter().any(|source| other.sources.contains(source));
        are_apart.then_some(false)
    }

    fn may_be_same(&self, ir: &Ir, other: &Origin) -> bool {
        // What a block is given was there before what it allocates, even if an earlier iteration made it.
        let is_newer = |new: &Origin, old: &Origin| {
            new.is_allocation()
                && old.base.defining_op(ir).is_none()
                && old.base.block(ir) == new.base.block(ir)
        };
        !is_newer(self, other) && !is_newer(other, self) && self.is_same(other) != Some(false)
    }
}

/// The origins of a list of buffers. Plain allocations, of which a block may have many, are found by a table.
pub struct Origins {
    pub all: Vec<Origin>,
    allocations: FxHashMap<Value, List<usize>>,
    others: Vec<usize>,
}

impl Origins {
    pub fn of(ir: &Ir, buffers: &[Value]) -> Self {
        let all: Vec<Origin> = buffers.iter().map(|&buffer| Origin::of(ir, buffer)).collect();
        let mut allocations = FxHashMap::<Value, List<usize>>::default();
        let mut others = Vec::new();
        for (index, origin) in all.iter().enumerate() {
            if origin.is_allocation() {
                allocations.entry(origin.base).or_default().push(index);
            } else {
                others.push(index);
            }
        }
        Self { all, allocations, others }
    }

    /// The positions of the buffers that may be in the same allocation as another.
    pub fn aliases<'a>(&'a self, ir: &'a Ir, origin: &'a Origin) -> impl Iterator<Item = usize> {
        let is_known = origin.kind != Kind::Unknown;
        let sources = origin.sources.iter().filter(move |_| is_known);
        let likely = sources.filter_map(|source| self.allocations.get(source)).flatten().chain(&self.others);
        let all = 0..if is_known { 0 } else { self.all.len() };
        let candidates = likely.copied().filter(move |_| is_known).chain(all);
        candidates.filter(move |&index| self.all[index].may_be_same(ir, origin))
    }
}

fn kind_of(ir: &Ir, source: Value) -> Kind {
    let is_parameter = |block: Block| {
        block.is_entry(ir) && block.parent(ir).is_some_and(|op| op.interface::<IsFunction>(ir).is_some())
    };
    match source.defining_op(ir) {
        Some(op) if has_effect(ir, op, Allocate, Some(source)) => Kind::Allocated,
        None if source.block(ir).is_some_and(is_parameter) => Kind::Given,
        _ => Kind::Unknown,
    }
}

/// The values of which this one is a view or a choice, if all are known.
pub fn flows_into(ir: &Ir, value: Value) -> Option<List<Value>> {
    if let Some(source) = view_source(ir, value) {
        return Some(List::from_slice(&[source]));
    }
    let block = value.block(ir)?;
    let op = match value.defining_op(ir) {
        Some(op) => op,
        None if block.is_entry(ir) => block.parent(ir)?,
        None => {
            let passed = |Use { op, index }| op.forwarded_values(ir, index).get(value.position(ir)).copied();
            return block.uses(ir).map(passed).collect();
        }
    };
    if let Some(Selects(parts)) = op.interface(ir) {
        return Some(List::from_slice(&parts(ir, op)[1..]));
    }
    let RegionBranch(edges) = op.interface(ir)?;
    let mut earlier = List::new();
    for edge in edges(ir, op) {
        let position = edge.inputs.iter().position(|&input| input == value);
        earlier.extend(position.map(|position| edge.source.operand(ir, edge.first + position)));
    }
    (!earlier.is_empty()).then_some(earlier)
}
