//! Simplifies the blocks of regions, whatever ops they hold.

mod liveness;
mod merge;

use irlab_ir::{Block, Ir, Region, SideTable};

use crate::{Rewrite, Rewriter};

/// Says whether it did more than erase block arguments, which alone is no reason for MLIR's driver to
/// go round again.
pub fn simplify(rw: &mut Rewriter, region: Region, merge_blocks: bool) -> bool {
    let start = rw.revision();
    erase_unreachable_blocks(rw, region);
    let mut erased = rw.revision() != start;
    rw.step("erase-dead-values", |rw| erased |= liveness::erase_dead_values(rw, region));
    let before_merging = rw.revision();
    if merge_blocks {
        for region in branching_regions(rw, region) {
            rw.step("merge-blocks", |rw| merge::merge_identical_blocks(rw, region));
            rw.step("drop-redundant-arguments", |rw| merge::drop_redundant_arguments(rw, region));
        }
    }
    erased || rw.revision() != before_merging
}

pub fn erase_unreachable_blocks(rw: &mut Rewriter, root: Region) {
    let mut is_reached = SideTable::<Block, bool>::default();
    for region in branching_regions(rw, root) {
        let mut pending = Vec::from_iter(region.entry(rw));
        while let Some(block) = pending.pop() {
            if !is_reached.set(block, true) {
                pending.extend(block.successors(rw));
            }
        }
        let unreached: Vec<Block> = region.blocks(rw).filter(|&block| !is_reached.get(block)).collect();
        if !unreached.is_empty() {
            rw.step("erase-unreachable-blocks", |rw| {
                unreached.into_iter().for_each(|block| rw.erase_block(block))
            });
        }
    }
}

/// The regions with several blocks, among `root` and those inside it.
fn branching_regions(ir: &Ir, root: Region) -> Vec<Region> {
    let inner = root.ops(ir).flat_map(|op| op.pre_order(ir)).flat_map(|op| op.regions(ir)).copied();
    std::iter::once(root).chain(inner).filter(|region| region.blocks(ir).nth(1).is_some()).collect()
}
