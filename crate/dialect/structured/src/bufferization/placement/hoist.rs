//! `buffer-hoisting` and `buffer-loop-hoisting`

use irlab_ir::Dominance;
use irlab_kit::flow::RegionBranch;
use irlab_kit::loops::LoopLike;
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;
use rustc_hash::FxHashMap;

use super::reach::Reach;
use crate::bufferization::deallocation::forward_order;
use crate::memref::{Alloc, Alloca};

pub const PASS: PassDef = PassDef::new(
    "buffer-hoisting",
    "Move each allocation up to the block that dominates all its aliases, but not out of a loop.",
    |_, _| Ok(Box::new(|rw, root, _| run(rw, root, |ir, op| op.is::<Alloc>(ir), Search::above_aliases))),
)
.titled("BufferHoistingPass");

pub const LOOP_PASS: PassDef = PassDef::new(
    "buffer-loop-hoisting",
    "Move each allocation out of the loops whose iterations do not pass it on.",
    |_, _| {
        let allocates = |ir: &Ir, op: Op| op.is::<Alloc>(ir) || op.is::<Alloca>(ir);
        Ok(Box::new(move |rw, root, _| run(rw, root, allocates, Search::outside_loops)))
    },
)
.titled("BufferLoopHoistingPass");

/// Gives the op before which an allocation should be.
type FindPlace = fn(&mut Search, &Ir, Op, &Reach) -> Matched<Op>;

fn run(rw: &mut Rewriter, root: Op, is_chosen: fn(&Ir, Op) -> bool, find_place: FindPlace) -> Result {
    let mut allocations: Vec<Op> = root.pre_order(rw).filter(|&op| is_chosen(rw, op)).collect();
    allocations.sort_by_cached_key(|op| op.is::<Alloca>(rw));
    let mut symbols = Symbols::default();
    let mut search = Search::default();
    for op in allocations {
        let reach = Reach::of(rw, &mut symbols, op.result_at(rw, 0));
        match reach.and_then(|reach| find_place(&mut search, rw, op, &reach)) {
            Ok(anchor) => rw.step("hoist-allocation", |rw| rw.move_op(op, Place::Before(anchor))),
            Err(why) => why.explain(rw, &[op], "{0} is not hoisted"),
        }
    }
    Ok(())
}

#[derive(Default)]
struct Search {
    dominance: Dominance,
    /// The immediate dominator of each block of a region, or `None` for a region whose branches form a loop.
    dominators: FxHashMap<Region, Option<FxHashMap<Block, Block>>>,
}

impl Search {
    fn above_aliases(&mut self, ir: &Ir, op: Op, reach: &Reach) -> Matched<Op> {
        let mut anchor = op;
        let mut blocks: Vec<Block> = reach.aliases.iter().filter_map(|alias| alias.block(ir)).collect();
        while let Some(block) = anchor.block(ir) {
            blocks.retain(|&other| !self.dominates(ir, block, other));
            if blocks.is_empty() {
                break;
            }
            match self.step_up(ir, block).and_then(|next| self.require_operands(ir, op, next)) {
                Ok(next) => anchor = next,
                Err(why) if anchor == op => return Err(why),
                Err(_) => break,
            }
        }
        require(anchor != op, "its block dominates all its aliases already")?;
        Ok(anchor)
    }

    /// The last place before a block through which all ways to it go, and that is passed as often.
    fn step_up(&mut self, ir: &Ir, block: Block) -> Matched<Op> {
        let region = block.region(ir).or_miss("it is in no region")?;
        if !block.is_entry(ir) {
            let dominators =
                self.dominators.entry(region).or_insert_with(|| dominators(ir, &mut self.dominance, region));
            let dominator = dominators.as_ref().or_miss("the branches around it form a loop")?.get(&block);
            return dominator.and_then(|block| block.last(ir)).or_miss("it is never reached");
        }
        let parent = region.parent(ir).or_miss("it is in no op")?;
        require(parent.interface::<LoopLike>(ir).is_none(), "it would leave a loop")?;
        require(parent.interface::<RegionBranch>(ir).is_some(), "the op around it is no conditional")?;
        Ok(parent)
    }

    fn outside_loops(&mut self, ir: &Ir, op: Op, reach: &Reach) -> Matched<Op> {
        let mut anchor = op;
        loop {
            match self.loop_to_leave(ir, op, anchor, reach) {
                Ok(outer) => anchor = outer,
                Err(why) if anchor == op => return Err(why),
                Err(_) => return Ok(anchor),
            }
        }
    }

    fn loop_to_leave(&mut self, ir: &Ir, op: Op, anchor: Op, reach: &Reach) -> Matched<Op> {
        let parent = anchor.parent(ir).or_miss("it is in no op")?;
        let kind: &LoopLike = parent.interface(ir).or_miss("it is not directly in a loop")?;
        require(!kind.is_parallel, "the iterations of a parallel loop each need their own buffer")?;
        require(!reach.exits.contains(&parent), "the loop passes the buffer on")?;
        reach.require_contained()?;
        self.require_operands(ir, op, parent)
    }

    fn require_operands(&mut self, ir: &Ir, op: Op, anchor: Op) -> Matched<Op> {
        let are_known =
            op.operand_slice(ir).iter().all(|&size| self.dominance.is_available(ir, size, anchor));
        require(are_known, "its size is not known any earlier")?;
        Ok(anchor)
    }

    fn dominates(&mut self, ir: &Ir, dominator: Block, block: Block) -> bool {
        let Some(region) = dominator.region(ir) else { return false };
        let mut around = std::iter::successors(Some(block), |block| block.parent(ir)?.block(ir));
        around.find(|block| block.region(ir) == Some(region)).is_some_and(|block| {
            block == dominator || self.dominance.tree(ir, region).dominates(dominator, block)
        })
    }
}

fn dominators(ir: &Ir, dominance: &mut Dominance, region: Region) -> Option<FxHashMap<Block, Block>> {
    forward_order(ir, region)?;
    let tree = dominance.tree(ir, region);
    let mut dominators = FxHashMap::default();
    let mut path = Vec::new();
    for block in tree.pre_order() {
        while path.last().is_some_and(|&last| !tree.dominates(last, block)) {
            path.pop();
        }
        dominators.extend(path.last().map(|&last| (block, last)));
        path.push(block);
    }
    Some(dominators)
}
