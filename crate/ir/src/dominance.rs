//! Which blocks and values are sure to come before which.

use crate::arena::Run;
use crate::{Block, Ir, Op, Owner, Region, SideTable, Value};

/// The dominator trees of regions, each computed when first needed. It is stale once a branch changes.
#[derive(Default)]
pub struct Dominance {
    /// The trees in a row, so that a small one needs no allocation of its own.
    order: Vec<Entry>,
    by_region: SideTable<Region, Option<Run>>,
    /// The place of each block in its tree.
    positions: SideTable<Block, u32>,
    search: Search,
}

impl Dominance {
    #[inline]
    pub fn tree(&mut self, ir: &Ir, region: Region) -> DominatorTree<'_> {
        let run = self.by_region.get(region).unwrap_or_else(|| self.add_tree(ir, region));
        DominatorTree { order: &self.order[run.indices()], positions: &self.positions }
    }

    fn add_tree(&mut self, ir: &Ir, region: Region) -> Run {
        let nodes = self.search.run(ir, region);
        for node in (1..nodes.len()).rev() {
            nodes[nodes[node].dominator].size += nodes[node].size;
        }
        let run = Run::new(self.order.len(), nodes.len());
        self.order.extend(nodes.iter().map(|node| Entry { block: node.block, size: 0 }));
        // A dominator is found before the blocks under it, so it has its position by their turn.
        for node in 0..nodes.len() {
            let Node { block, dominator, size, .. } = nodes[node];
            let position = nodes[dominator].free;
            nodes[dominator].free += size;
            nodes[node].free = position + 1;
            self.order[run.indices().start + position] = Entry { block, size };
            self.positions.set(block, position as u32);
        }
        self.by_region.set(region, Some(run));
        run
    }

    pub fn is_reachable(&mut self, ir: &Ir, block: Block) -> bool {
        block.is_entry(ir) || block.region(ir).is_some_and(|region| self.tree(ir, region).contains(block))
    }

    /// Whether `user` may use `value`.
    pub fn is_available(&mut self, ir: &Ir, value: Value, user: Op) -> bool {
        let Some((home, region)) = value.block(ir).and_then(|block| Some((block, block.region(ir)?))) else {
            return false;
        };
        let Some(user) = user.ancestors(ir).find(|op| op.region(ir) == Some(region)) else { return false };
        match (user.block(ir), value.owner(ir)) {
            (Some(block), _) if block != home => {
                home.is_entry(ir) || self.tree(ir, region).dominates(home, block)
            }
            (_, Owner::Op(definition)) => definition.is_before(ir, user) || !region.is_ordered(ir),
            _ => true,
        }
    }
}

/// The reachable blocks of a region, each under its immediate dominator.
#[derive(Clone, Copy)]
pub struct DominatorTree<'a> {
    /// In pre-order.
    order: &'a [Entry],
    positions: &'a SideTable<Block, u32>,
}

struct Entry {
    block: Block,
    /// How many blocks it dominates, with itself.
    size: usize,
}

impl<'a> DominatorTree<'a> {
    /// The positions of a block and of those under it; none if it cannot be reached.
    #[inline]
    fn subtree(self, block: Block) -> std::ops::Range<usize> {
        let start = self.positions.get(block) as usize;
        start
            ..start + self.order.get(start).filter(|entry| entry.block == block).map_or(0, |entry| entry.size)
    }

    pub fn contains(self, block: Block) -> bool {
        !self.subtree(block).is_empty()
    }

    /// Whether every path to `block` goes through `dominator`, as holds when there is no such path.
    pub fn dominates(self, dominator: Block, block: Block) -> bool {
        self.subtree(block).next().is_none_or(|position| self.subtree(dominator).contains(&position))
    }

    /// How many blocks this one dominates, with itself.
    pub fn dominated_count(self, block: Block) -> usize {
        self.subtree(block).len()
    }

    /// The blocks, each before those that it dominates.
    pub fn pre_order(self) -> impl Iterator<Item = Block> + 'a {
        self.order.iter().map(|entry| entry.block)
    }
}

/// A depth-first search from the entry, which numbers blocks as it finds them.
#[derive(Default)]
struct Search {
    nodes: Vec<Node>,
    numbers: SideTable<Block, u32>,
    pending: Vec<(Block, usize)>,
    path: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Node {
    block: Block,
    /// At first its parent in the search.
    dominator: usize,
    semidominator: usize,
    /// The finished nodes form a forest, with the least semidominator on the way to each link's end.
    link: usize,
    least: usize,
    /// The size of its subtree, and the first position there that is not yet taken.
    size: usize,
    free: usize,
}

impl Search {
    /// The reachable blocks, each with its immediate dominator.
    fn run(&mut self, ir: &Ir, region: Region) -> &mut [Node] {
        self.nodes.clear();
        self.pending.extend(region.entry(ir).map(|entry| (entry, 0)));
        while let Some((block, parent)) = self.pending.pop() {
            if self.number(block).is_none() && block.region(ir) == Some(region) {
                let own = self.nodes.len();
                self.numbers.set(block, own as u32);
                self.nodes.push(Node {
                    block,
                    dominator: parent,
                    semidominator: own,
                    link: parent,
                    least: own,
                    size: 1,
                    free: 0,
                });
                self.pending.extend(block.successors(ir).iter().rev().map(|&successor| (successor, own)));
            }
        }
        self.find_dominators(ir);
        &mut self.nodes
    }

    fn number(&self, block: Block) -> Option<usize> {
        let number = self.numbers.get(block) as usize;
        (self.nodes.get(number)?.block == block).then_some(number)
    }

    /// The Semi-NCA algorithm: find semidominators, then climb from each parent to above them.
    fn find_dominators(&mut self, ir: &Ir) {
        for node in (1..self.nodes.len()).rev() {
            let mut least = node;
            for predecessor in self.nodes[node].block.predecessors(ir) {
                least =
                    least.min(self.number(predecessor).map_or(node, |start| self.least_from(start, node)));
            }
            self.nodes[node].semidominator = least;
            self.nodes[node].least = least;
        }
        let nodes = &mut self.nodes;
        for node in 1..nodes.len() {
            while nodes[node].dominator > nodes[node].semidominator {
                nodes[node].dominator = nodes[nodes[node].dominator].dominator;
            }
        }
    }

    /// The least semidominator on the way from `start` through the nodes after `current`. It shortens that way.
    fn least_from(&mut self, start: usize, current: usize) -> usize {
        let nodes = &mut self.nodes;
        let mut top = start;
        while top > current && nodes[top].link > current {
            self.path.push(top);
            top = nodes[top].link;
        }
        while let Some(below) = self.path.pop() {
            nodes[below].least = nodes[below].least.min(nodes[top].least);
            nodes[below].link = nodes[top].link;
            top = below;
        }
        nodes[start].least
    }
}
