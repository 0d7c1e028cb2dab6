//! The IR itself: ops, blocks, regions and values in arenas.
//!
//! Everything here reads. Only the [`Builder`](crate::Builder) writes.

mod block;
mod location;
mod op;
mod order;
mod uses;
mod value;
mod view;
mod walk;

use std::cell::{Cell, RefCell};
use std::num::NonZeroU16;
use std::ops::Deref;

use rustc_hash::FxHashMap;

use crate::arena::{Arena, Run, SideTable, ids};
use crate::{Attr, Context, Name, OpDef, Type};
pub use location::Loc;
pub(crate) use location::{Origin, OriginData};
pub use op::Results;
pub use uses::Use;
pub(crate) use uses::{UseId, Uses};
pub use view::{TypedOp, View};
pub use walk::{Step, Walk};

ids! {
    pub struct Op;
    pub struct Block;
    pub struct Region;
    /// The result of an op, or the argument of a block.
    pub struct Value;
    pub(crate) struct FlowId;
    pub(crate) struct ArgumentId;
}

/// Holds the ops of a program, and is what their ids refer to.
pub struct Ir<'c> {
    cx: &'c Context,
    pub(crate) ops: Arena<Op, OpData<'c>>,
    pub(crate) blocks: Arena<Block, BlockData>,
    pub(crate) regions: Arena<Region, RegionData>,
    pub(crate) values: Arena<Value, ValueData>,
    pub(crate) operands: Uses<Value>,
    pub(crate) successors: Uses<Block>,
    // Few ops and values have these, so they are kept apart.
    pub(crate) flows: Arena<FlowId, Flow>,
    pub(crate) arguments: Arena<ArgumentId, ArgumentData>,
    pub(crate) value_names: SideTable<Value, Option<Name>>,
    pub(crate) region_lists: Vec<Region>,
    pub(crate) properties: Vec<Option<Attr>>,
    pub(crate) origins: Arena<Origin, OriginData>,
    pub(crate) has_names: bool,
    pub(crate) live_ops: usize,
    /// Where each segment starts, for the long lists of sizes that were asked about.
    pub(crate) segment_starts: RefCell<FxHashMap<Attr, Vec<usize>>>,
    /// Moves on when a type changes, which may make any op invalid. `None` once it has run out.
    pub(crate) epoch: Option<NonZeroU16>,
}

impl<'c> Ir<'c> {
    pub(crate) fn new(cx: &'c Context) -> Self {
        Self {
            cx,
            ops: Arena::default(),
            blocks: Arena::default(),
            regions: Arena::default(),
            values: Arena::default(),
            operands: Uses::default(),
            successors: Uses::default(),
            flows: Arena::default(),
            arguments: Arena::default(),
            value_names: SideTable::default(),
            region_lists: Vec::new(),
            properties: Vec::new(),
            origins: Arena::default(),
            has_names: false,
            live_ops: 0,
            segment_starts: RefCell::default(),
            epoch: Some(NonZeroU16::MIN),
        }
    }

    /// Makes room for about so many ops, which saves moving the tables as they grow.
    pub(crate) fn reserve(&mut self, ops: usize) {
        self.ops.reserve(ops);
        self.values.reserve(ops);
        self.origins.reserve(ops + ops / 2);
        self.operands.reserve(ops * 2);
        self.properties.reserve(ops);
    }

    #[inline]
    pub(crate) fn flow(&self, op: Op) -> Flow {
        self.ops[op].flow.map_or(Flow::default(), |id| self.flows[id])
    }

    /// How many ops there are, not counting the erased ones.
    pub fn live_ops(&self) -> usize {
        self.live_ops
    }

    /// Whether any value or block was ever given a name to keep.
    pub fn has_names(&self) -> bool {
        self.has_names
    }

    /// The context, borrowed for longer than the IR: what it gives stays usable across changes.
    #[inline]
    pub fn cx(&self) -> &'c Context {
        self.cx
    }
}

impl Deref for Ir<'_> {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        self.cx
    }
}

/// The place of an op in its block, or of a block in its region.
#[derive(Clone, Copy)]
pub(crate) struct Links<Parent, Item> {
    pub parent: Option<Parent>,
    pub previous: Option<Item>,
    pub next: Option<Item>,
}

impl<Parent, Item> Links<Parent, Item> {
    pub const NONE: Self = Self { parent: None, previous: None, next: None };
}

pub(crate) struct OpData<'c> {
    pub def: &'c OpDef,
    pub links: Links<Block, Op>,
    /// Grows along the block, with gaps.
    pub order: u64,
    pub operands: Run,
    pub results: Run,
    pub flow: Option<FlowId>,
    /// The first of the slots that the definition numbers.
    pub properties: u32,
    pub attributes: Option<Attr>,
    pub loc: Loc,
    pub alive: bool,
    /// The epoch in which the verifier last found it valid, unless it has changed since.
    pub verified: Cell<Option<NonZeroU16>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Flow {
    pub successors: Run,
    pub regions: Run,
}

pub(crate) struct BlockData {
    pub links: Links<Region, Block>,
    pub first: Option<Op>,
    pub last: Option<Op>,
    pub arguments: crate::List<Value>,
    pub name: Option<Name>,
}

#[derive(Default)]
pub(crate) struct RegionData {
    pub parent: Option<Op>,
    pub index: u32,
    pub first: Option<Block>,
    pub last: Option<Block>,
}

/// What defines a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Owner {
    Op(Op),
    Block(Block),
    /// A stand-in for a value that the parser has yet to meet, or an argument that was removed.
    Nothing,
}

pub(crate) struct ValueData {
    pub ty: Type,
    pub source: Source,
}

pub(crate) enum Source {
    /// With what it was found to be, if its op is a constant that has not changed since.
    Result(Op, Cell<Option<Attr>>),
    Argument(ArgumentId),
}

pub(crate) struct ArgumentData {
    pub block: Option<Block>,
    pub position: u32,
    pub loc: Loc,
}
