//! The primitive changes. Each holds the old state and the new, so it replays in both directions.

use crate::arena::Run;
use crate::graph::{Links, UseId};
use crate::{Attr, Block, Ir, Loc, Name, Op, Region, Trait, Type, Value};

#[derive(Clone, Copy, Debug)]
pub struct Swap<T> {
    pub old: T,
    pub new: T,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Change {
    /// An op is made or erased: its operands and successors join or leave their use lists.
    Alive(Op, Swap<bool>),
    /// The block of an op, and the op after it.
    OpPlace(Op, Swap<Option<(Block, Option<Op>)>>),
    BlockPlace(Block, Swap<Option<(Region, Option<Block>)>>),
    /// One operand's value, and its place in the use list.
    Operand(Op, UseId, Swap<(Value, Option<UseId>)>),
    Successor(Op, UseId, Swap<(Block, Option<UseId>)>),
    /// All operands at once, when their number changes.
    Operands(Op, Swap<Run>),
    /// The position of an argument in its block.
    Argument(Block, Value, Swap<Option<u32>>),
    Property(Op, u32, Swap<Option<Attr>>),
    Attributes(Op, Swap<Option<Attr>>),
    OpLoc(Op, Swap<Loc>),
    ArgumentLoc(Value, Swap<Loc>),
    Type(Value, Swap<Type>),
    ValueName(Value, Swap<Option<Name>>),
    BlockName(Block, Swap<Option<Name>>),
    /// The body of a recursive type.
    Body(Type, Swap<Option<Type>>),
}

impl Change {
    /// The change that undoes this one.
    pub fn reversed(mut self) -> Change {
        fn flip<T>(swap: &mut Swap<T>) {
            std::mem::swap(&mut swap.old, &mut swap.new);
        }
        match &mut self {
            Change::Alive(_, swap) => flip(swap),
            Change::OpPlace(_, swap) => flip(swap),
            Change::BlockPlace(_, swap) => flip(swap),
            Change::Operand(.., swap) => flip(swap),
            Change::Successor(.., swap) => flip(swap),
            Change::Operands(_, swap) => flip(swap),
            Change::Argument(.., swap) => flip(swap),
            Change::Property(.., swap) | Change::Attributes(_, swap) => flip(swap),
            Change::OpLoc(_, swap) | Change::ArgumentLoc(_, swap) => flip(swap),
            Change::Type(_, swap) => flip(swap),
            Change::Body(_, swap) => flip(swap),
            Change::ValueName(_, swap) | Change::BlockName(_, swap) => flip(swap),
        }
        self
    }

    /// The op whose operands, successors or attributes this changes.
    pub fn modified_op(&self) -> Option<Op> {
        match *self {
            Change::Operand(op, ..)
            | Change::Successor(op, ..)
            | Change::Operands(op, _)
            | Change::Property(op, ..)
            | Change::Attributes(op, _) => Some(op),
            _ => None,
        }
    }
}

/// Moves an item between doubly linked lists: ops in blocks, or blocks in regions.
macro_rules! relink {
    ($items:expr, $parents:expr, $item:expr, $place:expr) => {{
        let Links { parent, previous, next } = std::mem::replace(&mut $items[$item].links, Links::NONE);
        if let Some(parent) = parent {
            *previous.map_or(&mut $parents[parent].first, |previous| &mut $items[previous].links.next) = next;
            *next.map_or(&mut $parents[parent].last, |next| &mut $items[next].links.previous) = previous;
        }
        if let Some((parent, next)) = $place {
            let back = next.map_or(&mut $parents[parent].last, |next| &mut $items[next].links.previous);
            let previous = back.replace($item);
            *previous.map_or(&mut $parents[parent].first, |previous| &mut $items[previous].links.next) =
                Some($item);
            $items[$item].links = Links { parent: Some(parent), previous, next };
        }
    }};
}

impl Ir<'_> {
    pub(super) fn apply(&mut self, change: &Change) {
        match *change {
            Change::Type(..) | Change::Body(..) => {
                self.epoch = self.epoch.and_then(|epoch| epoch.checked_add(1))
            }
            _ => {
                if let Some(op) = change.modified_op() {
                    self.forget_findings(op);
                }
            }
        }
        match *change {
            Change::Alive(op, alive) => self.set_alive(op, alive.new),
            Change::OpPlace(op, place) => self.place_op(op, place.new),
            Change::BlockPlace(block, place) => relink!(self.blocks, self.regions, block, place.new),
            Change::Operand(_, id, place) => self.operands.relink(id, place.new),
            Change::Successor(_, id, place) => self.successors.relink(id, place.new),
            Change::Operands(op, run) => {
                self.operands.unlink_all(run.old);
                self.operands.link_all(run.new);
                self.ops[op].operands = run.new;
            }
            Change::Argument(block, value, position) => self.place_argument(block, value, position),
            Change::Property(op, index, value) => {
                self.properties[(self.ops[op].properties + index) as usize] = value.new;
            }
            Change::Attributes(op, dictionary) => self.ops[op].attributes = dictionary.new,
            Change::OpLoc(op, loc) => self.ops[op].loc = loc.new,
            Change::ArgumentLoc(value, loc) => self.update_argument(value, |argument| argument.loc = loc.new),
            Change::Body(ty, body) => ty.store_body(self, body.new),
            Change::Type(value, ty) => {
                self.values[value].ty = ty.new;
                self.forget_constant(value);
            }
            Change::ValueName(value, name) => {
                self.value_names.set(value, name.new);
                self.has_names = true;
            }
            Change::BlockName(block, name) => {
                self.blocks[block].name = name.new;
                self.has_names = true;
            }
        }
    }

    fn forget_findings(&self, op: Op) {
        self.ops[op].verified.set(None);
        if op.has(self, Trait::ConstantLike) {
            for result in op.results(self) {
                self.forget_constant(result);
            }
        }
    }

    #[inline]
    pub(super) fn set_alive(&mut self, op: Op, alive: bool) {
        let successors = self.flow(op).successors;
        let data = &mut self.ops[op];
        data.alive = alive;
        self.live_ops = if alive { self.live_ops + 1 } else { self.live_ops - 1 };
        if alive {
            self.operands.link_all(data.operands);
            self.successors.link_all(successors);
        } else {
            self.operands.unlink_all(data.operands);
            self.successors.unlink_all(successors);
        }
    }

    #[inline]
    pub(super) fn place_op(&mut self, op: Op, place: Option<(Block, Option<Op>)>) {
        self.ops[op].verified.set(None);
        relink!(self.ops, self.blocks, op, place);
        self.assign_order(op);
    }

    fn place_argument(&mut self, block: Block, value: Value, position: Swap<Option<u32>>) {
        let arguments = &mut self.blocks[block].arguments;
        if let Some(old) = position.old {
            arguments.remove(old as usize);
        }
        if let Some(new) = position.new {
            arguments.insert(new as usize, value);
        }
        let first_moved = position.old.into_iter().chain(position.new).min().unwrap_or(0);
        for index in first_moved..arguments.len() as u32 {
            self.update_argument(block.argument(self, index as usize), |argument| argument.position = index);
        }
        self.update_argument(value, |argument| argument.block = position.new.map(|_| block));
    }
}
