//! Typed 32-bit ids, and the tables that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A list that needs no allocation while it is short.
pub type List<T> = smallvec::SmallVec<[T; 4]>;

/// A dense index, which side tables can use.
pub trait Id: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares ids. They count from one inside, so that an `Option` of one is still four bytes.
macro_rules! ids {
    ($($(#[$doc:meta])* $vis:vis struct $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        $vis struct $name(std::num::NonZeroU32);

        impl $crate::Id for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}
pub(crate) use ids;

/// An append-only table.
pub(crate) struct Arena<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Arena<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::from_index(self.0.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// A value for every id, which is the default until it is set. Its size follows the largest id,
/// so it suits an analysis of the whole IR; use a hash map for one of a single op.
pub struct SideTable<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T: Copy + Default> SideTable<I, T> {
    pub fn get(&self, id: I) -> T {
        self.0.get(id.index()).copied().unwrap_or_default()
    }

    pub fn set(&mut self, id: I, value: T) {
        if id.index() >= self.0.len() {
            self.0.resize((id.index() + 1).max(self.0.len() * 3 / 2), T::default());
        }
        self.0[id.index()] = value;
    }
}

impl<I, T> Default for SideTable<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

/// Consecutive entries of a table.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Run {
    start: u32,
    len: u32,
}

impl Run {
    pub(crate) fn new(start: usize, len: usize) -> Self {
        Self { start: start as u32, len: len as u32 }
    }

    #[inline]
    pub(crate) fn indices(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }

    pub(crate) fn ids<I: Id>(self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone {
        self.indices().map(I::from_index)
    }
}
