//! Sorting with one copy of the algorithm. The standard library makes one, of several kilobytes, for
//! each call.

use std::cmp::Ordering;

/// Stable sorts.
pub trait Arrange<T> {
    fn arrange_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn arrange(&mut self)
    where
        T: Ord + Clone,
    {
        self.arrange_by(T::clone);
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        for (first, second) in swaps(self.len(), &|a, b| key(&self[a]).cmp(&key(&self[b]))) {
            self.swap(first, second);
        }
    }
}

/// The swaps that sort so many items.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return swaps;
    } else if count == 2 {
        return vec![(0, 1)];
    }
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for start in 0..count {
        let mut at = start;
        while let source = std::mem::replace(&mut sources[at], at)
            && source != start
            && source != at
        {
            swaps.push((at, source));
            at = source;
        }
    }
    swaps
}

#[test]
fn sorts_as_the_standard_library_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in 0..200 {
        let mut ours: Vec<_> = (0..count).map(|place| (random.u8(..20), place)).collect();
        let mut theirs = ours.clone();
        ours.arrange_by(|item| item.0);
        theirs.sort_by_key(|item| item.0);
        assert_eq!(ours, theirs);
    }
}
