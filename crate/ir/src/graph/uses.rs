//! Use lists, of values by operands and of blocks by successors.

use crate::arena::{Arena, Run, ids};
use crate::{Id, Op};

ids! {
    pub struct UseId;
}

/// An operand or a successor of an op.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Use {
    pub op: Op,
    pub index: usize,
}

struct Node {
    user: Op,
    previous: Option<UseId>,
    next: Option<UseId>,
}

/// Each target's uses form a doubly linked list, newest first as in MLIR, because the order in which
/// users are visited shows in what the rewrite driver prints.
pub(crate) struct Uses<T> {
    /// Apart from the nodes, so that an op's operands are a slice.
    targets: Vec<T>,
    nodes: Arena<UseId, Node>,
    /// By the index of the target, as far as targets have had uses.
    heads: Vec<Option<UseId>>,
}

impl<T: Id> Uses<T> {
    /// How many uses were ever made.
    pub fn len(&self) -> usize {
        self.targets.len()
    }

    pub fn reserve(&mut self, uses: usize) {
        self.targets.reserve(uses);
        self.nodes.reserve(uses);
    }

    /// Makes uses, each the newest of its target.
    #[inline]
    pub fn add(&mut self, user: Op, targets: &[T]) -> Run {
        let run = Run::new(self.targets.len(), targets.len());
        for &target in targets {
            let id = UseId::from_index(self.targets.len());
            let next = self.head(target).replace(id);
            self.targets.push(target);
            self.nodes.push(Node { user, previous: None, next });
            if let Some(next) = next {
                self.nodes[next].previous = Some(id);
            }
        }
        run
    }

    /// Makes uses that are in no list yet.
    pub fn allocate(&mut self, user: Op, targets: &[T]) -> Run {
        let run = Run::new(self.targets.len(), targets.len());
        for &target in targets {
            self.targets.push(target);
            self.nodes.push(Node { user, previous: None, next: None });
        }
        run
    }

    #[inline]
    pub fn targets(&self, run: Run) -> &[T] {
        &self.targets[run.indices()]
    }

    pub fn user(&self, id: UseId) -> Op {
        self.nodes[id].user
    }

    /// The target of a use, and the use before it in that target's list.
    pub fn place(&self, id: UseId) -> (T, Option<UseId>) {
        (self.targets[id.index()], self.nodes[id].previous)
    }

    #[inline]
    pub fn first(&self, target: T) -> Option<UseId> {
        self.heads.get(target.index()).copied().flatten()
    }

    pub fn of(&self, target: T) -> impl Iterator<Item = UseId> + Clone {
        std::iter::successors(self.first(target), |&id| self.nodes[id].next)
    }

    pub fn relink(&mut self, id: UseId, (target, previous): (T, Option<UseId>)) {
        self.unlink(id);
        self.targets[id.index()] = target;
        self.nodes[id].previous = previous;
        self.link(id);
    }

    /// An unlinked use remembers its predecessor, so this exactly undoes [`Self::unlink_all`].
    pub fn link_all(&mut self, run: Run) {
        for id in run.ids() {
            self.link(id);
        }
    }

    pub fn unlink_all(&mut self, run: Run) {
        for id in run.ids().rev() {
            self.unlink(id);
        }
    }

    #[inline]
    fn link(&mut self, id: UseId) {
        let next = self.forward_link(id).replace(id);
        self.nodes[id].next = next;
        if let Some(next) = next {
            self.nodes[next].previous = Some(id);
        }
    }

    #[inline]
    fn unlink(&mut self, id: UseId) {
        let Node { previous, next, .. } = self.nodes[id];
        *self.forward_link(id) = next;
        if let Some(next) = next {
            self.nodes[next].previous = previous;
        }
    }

    /// The link that leads to the place of `id`.
    #[inline]
    fn forward_link(&mut self, id: UseId) -> &mut Option<UseId> {
        let (target, previous) = self.place(id);
        match previous {
            Some(previous) => &mut self.nodes[previous].next,
            None => self.head(target),
        }
    }

    #[inline]
    fn head(&mut self, target: T) -> &mut Option<UseId> {
        if target.index() >= self.heads.len() {
            self.add_heads(target);
        }
        &mut self.heads[target.index()]
    }

    #[cold]
    fn add_heads(&mut self, target: T) {
        self.heads.resize(target.index() + 256, None);
    }
}

impl<T> Default for Uses<T> {
    fn default() -> Self {
        Self { targets: Vec::new(), nodes: Arena::default(), heads: Vec::new() }
    }
}
