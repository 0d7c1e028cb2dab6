use std::any::{Any, TypeId};
use std::cell::Cell;
use std::hash::BuildHasher;
use std::marker::PhantomData;

use elsa::FrozenVec;
use rustc_hash::FxHashMap;

use crate::{List, Text, TypedOp};

/// An interface for an op or a dialect, given by other code than that which defines it.
#[derive(Clone, Copy)]
pub struct Attachment {
    /// The name of the op or of the dialect.
    target: &'static str,
    interface: &'static dyn Any,
}

impl Attachment {
    pub const fn to_op<T: TypedOp>(interface: &'static dyn Any) -> Self {
        Self { target: T::NAME, interface }
    }

    pub const fn to_dialect(name: &'static str, interface: &'static dyn Any) -> Self {
        Self { target: name, interface }
    }

    /// For an op that has no Rust type of its own.
    pub const fn to_name(op: &'static str, interface: &'static dyn Any) -> Self {
        Self { target: op, interface }
    }
}

/// Attachments by their targets.
#[derive(Clone, Default)]
pub struct Attachments(FxHashMap<&'static str, List<&'static dyn Any>>);

impl Attachments {
    pub fn add(&mut self, attachments: &[Attachment]) {
        self.0.reserve(attachments.len());
        for attachment in attachments {
            self.0.entry(attachment.target).or_default().push(attachment.interface);
        }
    }
}

/// What a definition can do, found by Rust type.
///
/// An interface is any value: a struct of functions, a table, or a marker. The crate that calls an
/// interface declares it, which is how parsing and folding hang on definitions that know of
/// neither. A function that needs data finds it in another entry. Entries can be attached at any
/// time, and a later one hides an earlier one of its type.
#[derive(Default)]
pub struct Interfaces {
    /// Has the [`bit`] of each entry. Most questions are for an interface that is not there.
    filter: Cell<u64>,
    declared: Vec<(TypeId, &'static dyn Any)>,
    attached: FrozenVec<Box<(TypeId, Box<dyn Any>)>>,
}

struct Promise<I>(PhantomData<I>);

struct Named<I>(Text, I);

#[inline]
fn bit(id: TypeId) -> u64 {
    1 << (rustc_hash::FxBuildHasher.hash_one(id) % 64)
}

impl Interfaces {
    pub fn declare(&mut self, interface: &'static dyn Any) {
        self.filter.update(|filter| filter | bit(interface.type_id()));
        self.declared.insert(0, (interface.type_id(), interface));
    }

    /// Takes those of the attachments that are for the op or the dialect of this name.
    pub(crate) fn adopt(&mut self, name: &str, attachments: &Attachments) {
        for &interface in attachments.0.get(name).into_iter().flatten() {
            self.declare(interface);
        }
    }

    pub fn attach<I: Any>(&self, interface: I) -> Option<&I> {
        self.add(TypeId::of::<I>(), Box::new(interface)).downcast_ref()
    }

    fn add(&self, id: TypeId, interface: Box<dyn Any>) -> &dyn Any {
        self.filter.update(|filter| filter | bit(id));
        &*self.attached.push_get(Box::new((id, interface))).1
    }

    #[inline]
    pub fn get<I: Any>(&self) -> Option<&I> {
        self.find(TypeId::of::<I>())?.downcast_ref()
    }

    /// Attaches an interface that is made at run time. `I` is its shape, and `name` tells it from
    /// others of that shape.
    pub fn attach_named<I: Any>(&self, name: impl Into<Text>, interface: I) {
        self.attach(Named(name.into(), interface));
    }

    pub fn named<I: Any>(&self, name: &str) -> Option<&I> {
        let mut entries = (0..self.attached.len()).rev().filter_map(|at| self.attached[at].1.downcast_ref());
        entries.find_map(|Named::<I>(other, interface)| (other == name).then_some(interface))
    }

    pub fn has<I: Any>(&self) -> bool {
        self.find(TypeId::of::<I>()).is_some()
    }

    /// Says that some other code will attach an `I`, so that its absence can be told from a refusal.
    pub fn promise<I: Any>(&self) {
        self.attach(Promise::<I>(PhantomData));
    }

    pub fn has_or_promises<I: Any>(&self) -> bool {
        self.has::<I>() || self.has::<Promise<I>>()
    }

    #[inline]
    fn find(&self, wanted: TypeId) -> Option<&dyn Any> {
        if self.filter.get() & bit(wanted) == 0 { None } else { self.search(wanted) }
    }

    fn search(&self, wanted: TypeId) -> Option<&dyn Any> {
        for at in (0..self.attached.len()).rev() {
            if let (id, entry) = &self.attached[at]
                && *id == wanted
            {
                return Some(&**entry);
            }
        }
        self.declared.iter().find(|(id, _)| *id == wanted).map(|&(_, entry)| entry)
    }
}
