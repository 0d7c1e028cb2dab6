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
    /// The newest entry of each chain. Their number is a power of two.
    chains: Vec<u32>,
}

struct Entry<'c> {
    name: &'c str,
    digest: u64,
    binding: Binding,
    older: u32,
}

const END: u32 = u32::MAX;

impl<'c> Scope<'c> {
    #[inline]
    fn chain(&self, digest: u64) -> usize {
        (scramble(digest) >> (64 - self.chains.len().trailing_zeros())) as usize
    }

    #[inline]
    pub(super) fn get(&mut self, name: &str) -> Option<&mut Binding> {
        self.position(name).map(|at| &mut self.entries[at].binding)
    }

    #[inline]
    fn position(&self, name: &str) -> Option<usize> {
        let wanted = digest(name.as_bytes());
        let mut at = self.chains[self.chain(wanted)] as usize;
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
        let digest = digest(name.as_bytes());
        let chain = self.chain(digest);
        let older = std::mem::replace(&mut self.chains[chain], self.entries.len() as u32);
        self.entries.push(Entry { name, digest, binding, older });
    }

    #[cold]
    fn grow(&mut self) {
        self.chains = vec![END; self.chains.len() * 4];
        for at in 0..self.entries.len() {
            let chain = self.chain(self.entries[at].digest);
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
            && let Some(Entry { digest, older, .. }) = self.entries.pop()
        {
            let chain = self.chain(digest);
            self.chains[chain] = older;
        }
    }
}

impl Default for Scope<'_> {
    fn default() -> Self {
        Self { entries: Vec::new(), chains: vec![END; 256] }
    }
}
