//! What each handle of a schedule holds. A handle follows its ops as they are replaced, until it is consumed.

use irlab_ir::{Change, Listener};
use irlab_kit::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::types::Sort;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Op(Op),
    Value(Value),
    Parameter(Attr),
}

pub type Payload = Vec<Item>;

impl Item {
    pub fn op(self) -> Option<Op> {
        if let Item::Op(op) = self { Some(op) } else { None }
    }

    pub fn value(self) -> Option<Value> {
        if let Item::Value(value) = self { Some(value) } else { None }
    }

    pub fn parameter(self) -> Option<Attr> {
        if let Item::Parameter(attr) = self { Some(attr) } else { None }
    }

    pub fn number(cx: &Context, number: i64) -> Self {
        Item::Parameter(cx.int_attr(cx.int_type(64), number))
    }

    pub fn sort(self) -> Sort {
        match self {
            Item::Op(_) => Sort::Ops,
            Item::Value(_) => Sort::Values,
            Item::Parameter(_) => Sort::Parameters,
        }
    }

    /// The op that it is, or that defines it.
    pub fn owner(self, ir: &Ir) -> Option<Op> {
        match self {
            Item::Op(op) => Some(op),
            Item::Value(value) => value.defining_op(ir).or_else(|| value.block(ir)?.parent(ir)),
            Item::Parameter(_) => None,
        }
    }
}

/// A listener that keeps the values by which ops are replaced.
#[derive(Default)]
pub struct Replacements(FxHashMap<Op, List<Value>>);

impl Listener for Replacements {
    fn changed(&mut self, _: &Ir, _: &Change) {}

    fn replaced(&mut self, op: Op, values: &[Value], _: bool) {
        self.0.insert(op, values.into());
    }
}

impl Replacements {
    /// What stands for an item now. An op is followed only to one of its kind, perhaps behind a cast.
    fn follow(&self, ir: &Ir, mut item: Item) -> Option<Item> {
        for _ in 0..=self.0.len() {
            let Some(gone) = item.owner(ir).filter(|op| !op.is_alive(ir)) else { return Some(item) };
            let values = self.0.get(&gone)?;
            item = match item {
                Item::Value(value) => {
                    Item::Value(*values.get(value.defining_op(ir).map(|_| value.position(ir))?)?)
                }
                _ => {
                    let source =
                        |op: &Op| op.cast::<irlab_structured::tensor::Cast>(ir)?.source(ir).defining_op(ir);
                    let mut heirs = std::iter::successors(values.first()?.defining_op(ir), source).take(8);
                    Item::Op(heirs.find(|heir| heir.kind(ir) == gone.kind(ir))?)
                }
            };
        }
        None
    }
}

#[derive(Clone, Default)]
pub struct Handles {
    live: FxHashMap<Value, Payload>,
    /// For each stale handle, the op that consumed it or what it held.
    stale: FxHashMap<Value, Op>,
}

impl Handles {
    pub fn set(&mut self, handle: Value, payload: Payload) {
        self.stale.remove(&handle);
        self.live.insert(handle, payload);
    }

    pub fn forget(&mut self, handle: Value) {
        self.stale.remove(&handle);
        self.live.remove(&handle);
    }

    /// What is erased with no replacement has left the handle.
    pub fn get(&self, rw: &Rewriter, handle: Value) -> Payload {
        let items = self.live.get(&handle).into_iter().flatten().copied();
        let replacements = rw.find_listener::<Replacements>();
        items.filter_map(|item| replacements?.follow(rw, item)).collect()
    }

    pub fn consumer_of(&self, handle: Value) -> Option<Op> {
        self.stale.get(&handle).copied()
    }

    /// The handles that go stale when one is consumed: itself, and all that hold anything in or of its ops.
    pub fn aliases(&self, rw: &Rewriter, handle: Value) -> Vec<Value> {
        let consumed: FxHashSet<Op> =
            self.get(rw, handle).into_iter().filter_map(|item| item.owner(rw)).collect();
        let is_inside =
            |item: Item| item.owner(rw).is_some_and(|op| op.ancestors(rw).any(|op| consumed.contains(&op)));
        self.live
            .keys()
            .copied()
            .filter(|&other| other == handle || self.get(rw, other).into_iter().any(is_inside))
            .collect()
    }

    pub fn invalidate(&mut self, handle: Value, consumer: Op) {
        self.live.remove(&handle);
        self.stale.insert(handle, consumer);
    }
}
