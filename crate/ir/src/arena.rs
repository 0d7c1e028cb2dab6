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
                (self.0.get() - 1) as usize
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

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// A value for every id, which is the default until it is set. It takes room a page at a time, so a
/// table about one function of a large program stays small.
pub struct SideTable<I, T>(Vec<Vec<T>>, PhantomData<I>);

const PAGE: usize = 1024;

impl<I: Id, T: Copy + Default> SideTable<I, T> {
    #[inline]
    pub fn get(&self, id: I) -> T {
        self.0
            .get(id.index() / PAGE)
            .and_then(|page| page.get(id.index() % PAGE))
            .copied()
            .unwrap_or_default()
    }

    /// Gives the old value.
    #[inline]
    pub fn set(&mut self, id: I, value: T) -> T {
        let page = id.index() / PAGE;
        let index = id.index() % PAGE;
        if self.0.get(page).is_none_or(Vec::is_empty) {
            self.add_page(page);
        }
        std::mem::replace(&mut self.0[page][index], value)
    }

    #[cold]
    fn add_page(&mut self, page: usize) {
        self.0.resize(self.0.len().max(page + 1), Vec::new());
        self.0[page] = vec![T::default(); PAGE];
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

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub(crate) fn ids<I: Id>(self) -> Ids<I> {
        Ids(self.start..self.start + self.len, PhantomData)
    }
}

/// Consecutive ids.
#[derive(Clone)]
pub struct Ids<I>(std::ops::Range<u32>, PhantomData<I>);

impl<I: Id> Iterator for Ids<I> {
    type Item = I;

    #[inline]
    fn next(&mut self) -> Option<I> {
        self.0.next().map(|index| I::from_index(index as usize))
    }

    fn nth(&mut self, skipped: usize) -> Option<I> {
        self.0.nth(skipped).map(|index| I::from_index(index as usize))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<I: Id> DoubleEndedIterator for Ids<I> {
    #[inline]
    fn next_back(&mut self) -> Option<I> {
        self.0.next_back().map(|index| I::from_index(index as usize))
    }
}

impl<I: Id> ExactSizeIterator for Ids<I> {}
