//! Use lists, of values by operands and of blocks by successors.

use crate::arena::{Arena, Run, ids};
use crate::{Id, Op, SideTable};

ids! {
    pub struct UseId;
}

/// An operand or a successor of an op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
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
    heads: SideTable<T, Option<UseId>>,
}

impl<T: Id> Uses<T> {
    /// Makes uses that are in no list yet.
    pub fn allocate(&mut self, user: Op, targets: &[T]) -> Run {
        let run = Run::new(self.targets.len(), targets.len());
        for &target in targets {
            self.targets.push(target);
            self.nodes.push(Node { user, previous: None, next: None });
        }
        run
    }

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

    pub fn of(&self, target: T) -> impl Iterator<Item = UseId> + Clone {
        std::iter::successors(self.heads.get(target), |&id| self.nodes[id].next)
    }

    pub fn relink(&mut self, id: UseId, (target, previous): (T, Option<UseId>)) {
        self.unlink(id);
        self.targets[id.index()] = target;
        self.nodes[id].previous = previous;
        self.link(id);
    }

    /// An unlinked use remembers its predecessor, so this exactly undoes [`Self::unlink_all`].
    pub fn link_all(&mut self, run: Run) {
        run.ids().for_each(|id| self.link(id));
    }

    pub fn unlink_all(&mut self, run: Run) {
        run.ids().rev().for_each(|id| self.unlink(id));
    }

    fn link(&mut self, id: UseId) {
        let (target, previous) = self.place(id);
        let next = previous.map_or_else(|| self.heads.get(target), |previous| self.nodes[previous].next);
        self.nodes[id].next = next;
        self.point_at(id, Some(id), Some(id));
    }

    fn unlink(&mut self, id: UseId) {
        self.point_at(id, self.nodes[id].next, self.nodes[id].previous);
    }

    /// Sets what the neighbours of `id` see when they look forward and back at its place.
    fn point_at(&mut self, id: UseId, forward: Option<UseId>, back: Option<UseId>) {
        let Node { previous, next, .. } = self.nodes[id];
        match previous {
            Some(previous) => self.nodes[previous].next = forward,
            None => _ = self.heads.set(self.targets[id.index()], forward),
        }
        if let Some(next) = next {
            self.nodes[next].previous = back;
        }
    }
}

impl<T> Default for Uses<T> {
    fn default() -> Self {
        Self { targets: Vec::new(), nodes: Arena::default(), heads: SideTable::default() }
    }
}
