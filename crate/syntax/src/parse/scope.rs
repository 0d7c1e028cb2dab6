//! The names of values that are in scope.

use irlab_ir::Value;

use crate::read::memo::{are_equal, digest, scramble};

#[derive(Clone, Copy)]
pub(super) struct Binding {
    /// The first of `count` consecutive values. `None` if their definition has an error.
    pub first: Option<Value>,
    pub count: u32,
    /// Where the name stands in the source.
    pub offset: u32,
}

/// A stack of names with a chained hash table over it. Each chain leads from newer names to older
/// ones, so a name hides an earlier one of its spelling, and leaving a region just pops.
pub(crate) struct Scope<'c> {
    entries: Vec<Entry<'c>>,
    /// The newest entry of each chain. Their number is a power of two, and at least 256.
    chains: Vec<u32>,
}

struct Entry<'c> {
    name: &'c str,
    /// Of the name without its last byte, which the chain tells.
    digest: u64,
    binding: Binding,
    older: u32,
}

const END: u32 = u32::MAX;

impl<'c> Scope<'c> {
    /// A name's digest and chain. Names in a row, such as `%120` and `%121`, get chains that lie
    /// together, which spares a large function most misses of the cache.
    #[inline]
    fn place(&self, name: &str) -> (u64, usize) {
        let (&last, stem) = name.as_bytes().split_last().unwrap_or((&0, &[]));
        let digest = digest(stem);
        (digest, (scramble(digest) >> (64 - self.chains.len().trailing_zeros())) as usize ^ usize::from(last))
    }

    #[inline]
    pub(super) fn get(&mut self, name: &str) -> Option<&mut Binding> {
        self.position(name).map(|at| &mut self.entries[at].binding)
    }

    #[inline]
    fn position(&self, name: &str) -> Option<usize> {
        let (wanted, chain) = self.place(name);
        let mut at = self.chains[chain] as usize;
        while let Some(entry) = self.entries.get(at) {
            if entry.digest == wanted && are_equal(entry.name.as_bytes(), name.as_bytes()) {
                return Some(at);
            }
            at = entry.older as usize;
        }
        None
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    #[inline]
    pub(super) fn push(&mut self, name: &'c str, binding: Binding) {
        if self.entries.len() * 2 >= self.chains.len() {
            self.grow();
        }
        let (digest, chain) = self.place(name);
        let older = std::mem::replace(&mut self.chains[chain], self.entries.len() as u32);
        self.entries.push(Entry { name, digest, binding, older });
    }

    #[cold]
    fn grow(&mut self) {
        self.chains = vec![END; self.chains.len() * 4];
        for at in 0..self.entries.len() {
            let (_, chain) = self.place(self.entries[at].name);
            self.entries[at].older = std::mem::replace(&mut self.chains[chain], at as u32);
        }
    }

    /// The names, the newest first.
    pub fn names(&self) -> impl Iterator<Item = &'c str> {
        self.entries.iter().rev().map(|entry| entry.name)
    }

    pub fn mark(&self) -> usize {
        self.entries.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        while self.entries.len() > mark
            && let Some(Entry { name, older, .. }) = self.entries.pop()
        {
            let (_, chain) = self.place(name);
            self.chains[chain] = older;
        }
    }
}

impl Default for Scope<'_> {
    fn default() -> Self {
        Self { entries: Vec::new(), chains: vec![END; 256] }
    }
}
