//! What `mem2reg` and `sroa` ask of an allocation.

use crate::prelude::*;

/// Memory that holds one value of some type.
#[derive(Clone, Copy)]
pub struct Slot {
    pub pointer: Value,
    pub ty: Type,
}

/// What an op does with a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SlotAccess {
    Reads,
    Writes,
    /// Writes a part, and so needs the value before.
    Updates,
    /// Gives another pointer to it.
    Forwards,
    /// Says something of it that does not matter once it is gone.
    Mentions,
    /// Wants to be told each value that it gets.
    Watches,
}

/// The interface of an op whose one result is memory that may be kept in values instead.
pub struct PromotableAllocation {
    /// The type of the one value that it holds.
    pub holds: fn(&Ir, Op) -> Option<Type>,
    /// Makes what it holds before anything is written.
    pub initial: fn(&mut Rewriter, Type) -> Value,
    /// What a user of the pointer does, if that can be done without memory.
    pub access: fn(&Ir, Slot, Op) -> Option<SlotAccess>,
    /// Does that to the value that it holds now, and gives what is read or written.
    pub apply: fn(&mut Rewriter, Slot, Op, Value) -> Matched<Option<Value>>,
}

/// The interface of an allocation that may be split into one for each of its members. It gives the new allocations.
pub struct Destructurable(pub fn(&mut Rewriter, Op) -> Matched<Vec<Op>>);
