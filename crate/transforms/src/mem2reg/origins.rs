//! Finds which write a block sees, in time that depends on the writes of a slot and not on the size of its region.

use irlab_ir::DominatorTree;
use irlab_kit::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Where the value that a slot holds at some point comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Nothing was written.
    Initial,
    /// The last write of a block.
    End(Block),
    /// Different ones that meet at the start of a block.
    Start(Block),
}

/// A reachable block. Places count the blocks in the pre-order of the dominator tree.
#[derive(Clone, Copy)]
struct Node {
    place: usize,
    /// The place after the last block that it dominates.
    end: usize,
    /// The place of its immediate dominator.
    parent: usize,
}

/// The dominance frontiers of a region. Listing them could take quadratic space, so they are searched for.
pub struct Frontiers {
    nodes: FxHashMap<Block, Node>,
    /// The place that each branch leaves, in ascending order, and the block that it goes to.
    edges: Vec<(usize, Block)>,
    /// A binary tree of minima, with a leaf for each edge. If a block dominates the source of an edge and has
    /// a place after its leaf, that edge is the first from there to a block of its frontier.
    least: Vec<usize>,
}

impl Frontiers {
    pub fn new(ir: &Ir, tree: DominatorTree) -> Self {
        let mut nodes = FxHashMap::default();
        let mut above = Vec::<Node>::new();
        for (place, block) in tree.pre_order().enumerate() {
            while above.pop_if(|node| node.end <= place).is_some() {}
            let parent = above.last().map_or(0, |node| node.place);
            let node = Node { place, end: place + tree.dominated_count(block), parent };
            nodes.insert(block, node);
            above.push(node);
        }
        let leaving =
            |(place, block): (usize, Block)| block.successors(ir).iter().map(move |&to| (place, to));
        let edges: Vec<_> = tree.pre_order().enumerate().flat_map(leaving).collect();
        let least = vec![usize::MAX; 2 * edges.len().next_power_of_two()];
        let mut frontiers = Self { nodes, edges, least };
        let mut latest = FxHashMap::default();
        for edge in 0..frontiers.edges.len() {
            let (from, to) = frontiers.edges[edge];
            let parent = frontiers.nodes.get(&to).map_or(usize::MAX, |node| node.parent);
            frontiers.set(edge, parent.max(latest.insert(to, from).unwrap_or(0)));
        }
        frontiers
    }

    /// Gives the old leaf of the edge.
    fn set(&mut self, edge: usize, leaf: usize) -> usize {
        let mut at = self.least.len() / 2 + edge;
        let old = std::mem::replace(&mut self.least[at], leaf);
        while at > 1 {
            at /= 2;
            self.least[at] = self.least[2 * at].min(self.least[2 * at + 1]);
        }
        old
    }

    /// The frontier of some blocks, the frontier of that, and so on. No edge is found twice.
    fn iterated(&mut self, mut pending: Vec<Block>) -> FxHashSet<Block> {
        let mut found = FxHashSet::default();
        let mut hidden = Vec::new();
        while let Some(block) = pending.pop() {
            let Some(&Node { place, end, .. }) = self.nodes.get(&block) else { continue };
            let [first, last] = [place, end].map(|bound| self.edges.partition_point(|edge| edge.0 < bound));
            let mut subtrees = vec![(1, 0, self.least.len() / 2)];
            while let Some((at, start, width)) = subtrees.pop() {
                if self.least[at] >= place || start >= last || start + width <= first {
                    continue;
                }
                if width > 1 {
                    subtrees.extend([(2 * at, start, width / 2), (2 * at + 1, start + width / 2, width / 2)]);
                } else {
                    hidden.push((start, self.set(start, usize::MAX)));
                    let (_, to) = self.edges[start];
                    if found.insert(to) {
                        pending.push(to);
                    }
                }
            }
        }
        for (edge, leaf) in hidden {
            self.set(edge, leaf);
        }
        found
    }

    /// For a slot that is made in `home`, and written there and in the other `writers`.
    pub fn origins(&mut self, home: Block, writers: Vec<Block>) -> Origins<'_> {
        let meetings = self.iterated(writers.clone());
        let starts = meetings.iter().map(|&block| (block, Origin::Start(block)));
        let all = starts.chain(writers.into_iter().map(|block| (block, Origin::End(block))));
        let mut marks: Vec<_> =
            all.filter_map(|(block, origin)| Some((*self.nodes.get(&block)?, origin))).collect();
        marks.sort_by_cached_key(|mark| mark.0.place);
        let mut spans = Vec::new();
        let mut open = Vec::<(Node, Origin)>::new();
        for mark in marks.into_iter().map(Some).chain([None]) {
            while let Some((closed, _)) = open.pop_if(|top| mark.is_none_or(|mark| top.0.end <= mark.0.place))
            {
                spans.push((closed.end, open.last().map_or(Origin::Initial, |top| top.1)));
            }
            if let Some((node, origin)) = mark {
                spans.push((node.place, origin));
                open.push((node, origin));
            }
        }
        Origins { nodes: &self.nodes, home, meetings, spans }
    }
}

/// What one slot holds throughout its region. It holds nothing in a block that is never reached.
pub struct Origins<'a> {
    nodes: &'a FxHashMap<Block, Node>,
    home: Block,
    meetings: FxHashSet<Block>,
    /// What the blocks end with from each place on.
    spans: Vec<(usize, Origin)>,
}

impl Origins<'_> {
    fn at(&self, place: usize) -> Origin {
        let before = &self.spans[..self.spans.partition_point(|span| span.0 <= place)];
        before.last().map_or(Origin::Initial, |span| span.1)
    }

    pub fn at_start(&self, block: Block) -> Origin {
        match self.nodes.get(&block).filter(|_| block != self.home) {
            Some(_) if self.meetings.contains(&block) => Origin::Start(block),
            node => node.map_or(Origin::Initial, |node| self.at(node.parent)),
        }
    }

    pub fn at_end(&self, block: Block) -> Origin {
        self.nodes.get(&block).map_or(Origin::Initial, |node| self.at(node.place))
    }

    /// The blocks at which values meet on their way to the start of some `readers`.
    pub fn meetings_before(&self, ir: &Ir, readers: impl Iterator<Item = Block>) -> Vec<Block> {
        let mut pending: Vec<Origin> = readers.map(|block| self.at_start(block)).collect();
        let mut needed = Vec::new();
        let mut seen = FxHashSet::default();
        while let Some(origin) = pending.pop() {
            if let Origin::Start(block) = origin
                && seen.insert(block)
            {
                needed.push(block);
                pending.extend(block.predecessors(ir).map(|other| self.at_end(other)));
            }
        }
        needed
    }
}
