//! Which blocks and values are sure to come before which.

use rustc_hash::FxHashMap;

use crate::{Block, Ir, Op, Owner, Region, SideTable, Value};

/// The dominator trees of regions, each computed when first needed. It is stale once a branch changes.
#[derive(Default)]
pub struct Dominance {
    trees: Vec<DominatorTree>,
    by_region: SideTable<Region, Option<u32>>,
}

impl Dominance {
    pub fn tree(&mut self, ir: &Ir, region: Region) -> &DominatorTree {
        let index = self.by_region.get(region).unwrap_or_else(|| {
            self.by_region.set(region, Some(self.trees.len() as u32));
            self.trees.push(DominatorTree::new(ir, region));
            self.trees.len() as u32 - 1
        });
        &self.trees[index as usize]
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
pub struct DominatorTree {
    /// The blocks in pre-order, each with the position after its last descendant.
    order: Vec<(Block, usize)>,
    positions: FxHashMap<Block, usize>,
}

impl DominatorTree {
    fn new(ir: &Ir, region: Region) -> Self {
        let search = Search::new(ir, region);
        let dominators = search.immediate_dominators(ir);
        let count = search.blocks.len();
        let mut sizes = vec![1; count];
        for node in (1..count).rev() {
            sizes[dominators[node]] += sizes[node];
        }
        // A dominator is found before the blocks under it, so it has its position by their turn.
        let (mut starts, mut free) = (vec![0; count], vec![1; count]);
        for node in 1..count {
            starts[node] = free[dominators[node]];
            free[dominators[node]] += sizes[node];
            free[node] = starts[node] + 1;
        }
        let mut order: Vec<_> = search.blocks.iter().map(|&block| (block, 0)).collect();
        let mut positions = search.numbers;
        for (node, &block) in search.blocks.iter().enumerate() {
            order[starts[node]] = (block, starts[node] + sizes[node]);
            positions.insert(block, starts[node]);
        }
        Self { order, positions }
    }

    pub fn contains(&self, block: Block) -> bool {
        self.positions.contains_key(&block)
    }

    /// Whether every path to `block` goes through `dominator`, as holds when there is no such path.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let Some(position) = self.positions.get(&block) else { return true };
        self.positions.get(&dominator).is_some_and(|&start| (start..self.order[start].1).contains(position))
    }

    /// How many blocks this one dominates, with itself.
    pub fn dominated_count(&self, block: Block) -> usize {
        self.positions.get(&block).map_or(0, |&start| self.order[start].1 - start)
    }

    /// The blocks, each before those that it dominates.
    pub fn pre_order(&self) -> impl Iterator<Item = Block> {
        self.order.iter().map(|&(block, _)| block)
    }
}

/// A depth-first search from the entry, which numbers blocks as it finds them.
struct Search {
    blocks: Vec<Block>,
    parents: Vec<usize>,
    numbers: FxHashMap<Block, usize>,
}

impl Search {
    fn new(ir: &Ir, region: Region) -> Self {
        let count = region.blocks(ir).count();
        let numbers = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let mut search =
            Self { blocks: Vec::with_capacity(count), parents: Vec::with_capacity(count), numbers };
        let mut pending = Vec::from_iter(region.entry(ir).map(|entry| (entry, 0)));
        while let Some((block, parent)) = pending.pop() {
            let number = search.blocks.len();
            if *search.numbers.entry(block).or_insert(number) == number {
                search.blocks.push(block);
                search.parents.push(parent);
                pending.extend(block.successors(ir).iter().rev().map(|&successor| (successor, number)));
            }
        }
        search
    }

    /// The Semi-NCA algorithm: find semidominators, then climb from each parent to above them.
    fn immediate_dominators(&self, ir: &Ir) -> Vec<usize> {
        let count = self.blocks.len();
        let mut semi: Vec<usize> = (0..count).collect();
        // A forest of the finished nodes, with the least semidominator on the way to each link's end.
        let (mut links, mut least) = (self.parents.clone(), semi.clone());
        let mut path = Vec::new();
        for node in (1..count).rev() {
            for &predecessor in
                self.blocks[node].predecessors(ir).filter_map(|block| self.numbers.get(&block))
            {
                let mut top = predecessor;
                while top > node && links[top] > node {
                    path.push(top);
                    top = links[top];
                }
                while let Some(below) = path.pop() {
                    (least[below], links[below]) = (least[below].min(least[top]), links[top]);
                    top = below;
                }
                semi[node] = semi[node].min(least[predecessor]);
            }
            least[node] = semi[node];
        }
        let mut dominators = self.parents.clone();
        for node in 1..count {
            while dominators[node] > semi[node] {
                dominators[node] = dominators[dominators[node]];
            }
        }
        dominators
    }
}
