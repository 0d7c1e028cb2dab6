//! How the dimensions of an expanded shape are grouped into those of a collapsed one.

use std::ops::Range;

use crate::prelude::*;

property_kinds! {
    /// an array of arrays of `i64`, such as `[[0, 1], [2]]`
    IndexLists -> Vec<List<i64>> = |cx, attr| {
        let index = |&attr: &Attr| signless(cx, attr, 64);
        Array::decode(cx, attr)?.iter().map(|&group| Array::decode(cx, group)?.iter().map(index).collect()).collect()
    };
}

/// For each collapsed dimension, its expanded ones. There are none when the collapsed rank is zero.
#[derive(Clone, PartialEq, Eq)]
pub struct Reassociation(pub List<Range<usize>>);

impl Reassociation {
    /// The groups that a valid property lists.
    pub fn new(lists: &[List<i64>]) -> Self {
        Self::of_sizes(lists.iter().map(|list| list.len()))
    }

    pub fn of_sizes(sizes: impl IntoIterator<Item = usize>) -> Self {
        let mut groups = List::new();
        let mut start = 0;
        for size in sizes {
            groups.push(start..start + size);
            start += size;
        }
        Self(groups)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Range<usize>> + ExactSizeIterator + Clone {
        self.0.iter().cloned()
    }

    pub fn collapse(&self, expanded: &[i64]) -> List<i64> {
        self.iter().map(|group| product(&expanded[group])).collect()
    }

    /// The groups of a collapse by `self` and then by `coarser`.
    pub fn then(&self, coarser: &Reassociation) -> Reassociation {
        Self::of_sizes(coarser.iter().map(|outer| self.0[outer].iter().map(Range::len).sum()))
    }

    /// The groups that take a collapse by `self` on to one by `coarser`, if that only merges groups.
    pub fn on_to(&self, coarser: &Reassociation) -> Option<Reassociation> {
        let inside = |outer: Range<usize>| self.iter().filter(|inner| outer.contains(&inner.start)).count();
        let rest = Self::of_sizes(coarser.iter().map(inside));
        (self.then(&rest) == *coarser).then_some(rest)
    }

    /// Groups that collapse one static shape to another, with each dimension of size 1 in the group
    /// after it, or else in the last.
    pub fn between(expanded: &[i64], collapsed: &[i64]) -> Option<Reassociation> {
        let mut rest = expanded;
        let mut sizes = List::<usize>::new();
        for &size in collapsed {
            let length = (1..=rest.len()).find(|&length| product(&rest[..length]) == size)?;
            sizes.push(length);
            rest = &rest[length..];
        }
        if let Some(last) = sizes.last_mut() {
            *last += rest.len();
        }
        (!expanded.contains(&DYNAMIC) && product(rest) == 1).then(|| Self::of_sizes(sizes))
    }

    /// Checks that `lists` collapse the one shape to the other.
    pub fn verify(lists: &[List<i64>], expanded: &[i64], collapsed: &[i64]) -> Result {
        let groups = lists.len();
        let rank = collapsed.len();
        ensure!(
            rank <= expanded.len(),
            "has a collapsed rank of {}, above the expanded rank of {}",
            rank,
            expanded.len()
        );
        ensure!(
            groups == rank,
            "has an invalid number of reassociation groups: found {}, expected {}",
            groups,
            rank
        );
        if rank == 0 {
            ensure!(
                expanded.iter().all(|&size| size == 1),
                "can reshape rank 0 only to and from dimensions of size 1"
            );
            return Ok(());
        }
        let is_partition = lists.iter().flatten().copied().eq(0..expanded.len() as i64)
            && lists.iter().all(|list| !list.is_empty());
        ensure!(
            is_partition,
            "reassociation indices must be contiguous, and name each of the {} once",
            count(expanded.len(), "dimension")
        );
        for (index, (size, &declared)) in
            Reassociation::new(lists).collapse(expanded).into_iter().zip(collapsed).enumerate()
        {
            ensure!(
                (size == DYNAMIC) == (declared == DYNAMIC),
                "collapsed dim ({}) must be dynamic if and only if its reassociation group is",
                index
            );
            ensure!(
                size == declared,
                "collapsed dim size ({}) must equal reassociation group size ({})",
                declared,
                size
            );
        }
        Ok(())
    }
}

impl IntoAttr for Reassociation {
    fn into_attr(self, cx: &Context) -> Attr {
        let list = |group: Range<usize>| ArrayAttr {
            elements: group.map(|index| cx.int_attr(cx.int_type(64), index as i64)).collect(),
        };
        ArrayAttr { elements: self.iter().map(|group| list(group).intern(cx)).collect() }.intern(cx)
    }
}

/// The product of sizes, which is dynamic if one of them is.
pub fn product(sizes: &[i64]) -> i64 {
    sizes
        .iter()
        .try_fold(1i64, |product, &size| product.checked_mul(size).filter(|_| size != DYNAMIC))
        .unwrap_or(DYNAMIC)
}
