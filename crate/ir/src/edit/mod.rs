//! Changing the IR.
//!
//! The [`Builder`] owns the IR and lends it only for reading. Each of its methods comes down to
//! primitive [`Change`]s, which all pass through one function: it applies the change, tells the
//! listeners, and inside a transaction writes it to the journal.

mod change;
mod clone;
mod create;
mod draft;
mod modify;
mod restructure;
mod transaction;

use std::any::Any;
use std::ops::Deref;

use crate::graph::OriginData;
use crate::{Block, Context, Ir, Loc, Op, Span, Value};
pub use change::{Change, Swap};
pub use clone::Mapping;
pub use create::OpState;
pub use draft::{Draft, IntoAttr, NoSetters, Setters};

/// Hears of each change, just after it is made.
pub trait Listener: Any {
    /// Undoing a change is a change too.
    fn changed(&mut self, ir: &Ir, change: &Change);
    /// A transaction starts. One without a name is just a part of the one around it.
    fn opened(&mut self, _name: &str, _law: &str) {}
    /// The changes of the innermost transaction, which has some, are about to be undone.
    fn failed(&mut self) {}
    fn closed(&mut self, _committed: bool) {}
    /// How many changes it holds on to. They count towards [`MAX_MEMORY`](crate::MAX_MEMORY).
    fn kept_changes(&self) -> usize {
        0
    }

    /// These values take the place of the results of `op`, which is about to be erased. In a conversion, that is
    /// only at the end.
    fn replaced(&mut self, _op: Op, _values: &[Value], _is_deferred: bool) {}
    /// See [`Builder::explain`].
    fn explained(&mut self, _ir: &Ir, _ops: &[Op], _reason: &dyn Fn() -> String) {}
}

/// A place in a block.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    Before(Op),
    After(Op),
    Start(Block),
    End(Block),
    /// In no block.
    Nowhere,
}

impl Place {
    /// The block, and the op that follows the place.
    #[inline]
    fn resolve(self, ir: &Ir) -> Option<(Block, Option<Op>)> {
        match self {
            Place::Before(op) => Some((op.block(ir)?, Some(op))),
            Place::After(op) => Some((op.block(ir)?, op.next(ir))),
            Place::Start(block) => Some((block, block.first(ir))),
            Place::End(block) => Some((block, None)),
            Place::Nowhere => None,
        }
    }

    fn of(position: Option<(Block, Option<Op>)>) -> Place {
        position.map_or(Place::Nowhere, |(block, next)| next.map_or(Place::End(block), Place::Before))
    }
}

/// The only way to change the IR.
pub struct Builder<'c> {
    ir: Ir<'c>,
    place: Place,
    loc: Loc,
    journal: Vec<Change>,
    open_transactions: usize,
    /// How many changes stand, which tells whether anything has changed since some moment.
    revision: u64,
    listeners: Vec<Box<dyn Listener>>,
    remarks: Vec<crate::Error>,
}

impl<'c> Deref for Builder<'c> {
    type Target = Ir<'c>;

    #[inline]
    fn deref(&self) -> &Ir<'c> {
        &self.ir
    }
}

impl<'c> Builder<'c> {
    /// A builder of an empty IR.
    pub fn new(cx: &'c Context) -> Self {
        Self {
            ir: Ir::new(cx),
            place: Place::Nowhere,
            loc: Loc::default(),
            journal: Vec::new(),
            open_transactions: 0,
            revision: 0,
            listeners: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// Makes room for about so many ops.
    pub fn reserve(&mut self, ops: usize) {
        self.ir.reserve(ops);
    }

    /// The IR, to be read from now on. The journal's memory is given back.
    pub fn finish(self) -> Ir<'c> {
        self.ir
    }

    /// Where new ops go.
    pub fn place(&self) -> Place {
        self.place
    }

    /// New ops go to `place`, in the order in which they are made.
    #[inline]
    pub fn set_place(&mut self, place: Place) {
        self.place = Place::of(place.resolve(self));
    }

    /// The location that new ops get.
    pub fn current_loc(&self) -> Loc {
        self.loc
    }

    pub fn use_loc(&mut self, loc: Loc) {
        self.loc = loc;
    }

    /// New ops go before `op`, and get its location.
    pub fn focus(&mut self, op: Op) {
        self.place = Place::Before(op);
        self.loc = op.loc(self);
    }

    /// The location of some source text.
    #[inline]
    pub fn loc_of(&mut self, span: Span) -> Loc {
        Loc { attribute: None, origin: Some(self.ir.origins.push(OriginData::Span(span))) }
    }

    /// The location `loc`, with the origins of `other` as well as its own.
    pub fn with_origins(&mut self, loc: Loc, other: Loc) -> Loc {
        match (loc.origin, loc.span(self), other.origin) {
            (Some(own), Some(span), Some(added)) if own != added => {
                Loc { origin: Some(self.ir.origins.push(OriginData::Both(span, own, added))), ..loc }
            }
            (None, _, Some(added)) => Loc { attribute: Some(loc.attribute(self)), origin: Some(added) },
            _ => loc,
        }
    }

    /// The location of something that is made from two things.
    pub fn fuse(&mut self, first: Loc, second: Loc) -> Loc {
        let fused = crate::builtin::fuse_locations(self, &[first.attribute(self), second.attribute(self)]);
        self.with_origins(first, second).with_attribute(fused)
    }

    /// A number that differs after any change that was not rolled back.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Runs `body` with one more listener, and gives that back.
    pub fn listening<L: Listener, T>(
        &mut self,
        listener: L,
        body: impl FnOnce(&mut Self) -> T,
    ) -> (T, Option<L>) {
        self.listeners.push(Box::new(listener));
        let result = body(self);
        let listener = self.listeners.pop().and_then(|listener| (listener as Box<dyn Any>).downcast().ok());
        (result, listener.map(|listener| *listener))
    }

    /// Says why the open transaction makes its change or, if it makes none, why it leaves `ops` alone.
    /// The reason is worked out only for a listener that wants it. It names the ops as `{0}`, `{1}` and so on.
    pub fn explain(&mut self, ops: &[Op], reason: &dyn Fn() -> String) {
        for listener in self.listeners.iter_mut() {
            listener.explained(&self.ir, ops, reason);
        }
    }

    /// Keeps a warning or a remark for the user. Undoing a transaction does not take it back.
    pub fn remark(&mut self, remark: crate::Error) {
        const MAX_REMARKS: usize = 10_000;
        if self.remarks.len() < MAX_REMARKS {
            self.remarks.push(remark);
        }
    }

    pub fn take_remarks(&mut self) -> Vec<crate::Error> {
        std::mem::take(&mut self.remarks)
    }

    /// Tells the listeners that `op` is [replaced](Listener::replaced).
    pub fn tell_replaced(&mut self, op: Op, values: &[Value], is_deferred: bool) {
        for listener in &mut self.listeners {
            listener.replaced(op, values, is_deferred);
        }
    }

    /// The innermost listener of this type.
    pub fn find_listener<L: Listener>(&self) -> Option<&L> {
        self.listeners.iter().rev().find_map(|listener| (&**listener as &dyn Any).downcast_ref())
    }

    /// The same, to be changed.
    pub fn listener<L: Listener>(&mut self) -> Option<&mut L> {
        self.listeners.iter_mut().rev().find_map(|listener| (&mut **listener as &mut dyn Any).downcast_mut())
    }

    pub(crate) fn kept_changes(&self) -> usize {
        self.journal.len() + self.listeners.iter().map(|listener| listener.kept_changes()).sum::<usize>()
    }

    fn change(&mut self, change: Change) {
        self.ir.apply(&change);
        self.record(change);
    }

    /// Takes note of a change that was just applied.
    #[inline]
    fn record(&mut self, change: Change) {
        self.revision += 1;
        for listener in self.listeners.iter_mut() {
            listener.changed(&self.ir, &change);
        }
        if self.open_transactions > 0 {
            self.journal.push(change);
        }
    }

    /// Applies a change that a listener has kept, or the [reverse](Change::reversed) of one. The IR
    /// must be as it was at that time.
    pub fn replay(&mut self, change: &Change) {
        self.ir.apply(change);
        for listener in self.listeners.iter_mut() {
            listener.changed(&self.ir, change);
        }
    }
}
