//! Simplifies the blocks of regions, whatever ops they hold.

mod liveness;
mod merge;

use irlab_ir::{Block, Ir, Op, Region, SideTable, Step, Walk};

use crate::{Interplay, Rewriter};

/// Says whether it did more than erase block arguments, which alone is no reason for MLIR's driver to
/// go round again.
pub fn simplify(rw: &mut Rewriter, region: Region, merge_blocks: bool) -> bool {
    let start = rw.revision();
    let (mut ops, branching) = contents(rw, region);
    erase_unreachable_blocks(rw, &branching);
    let mut erased = rw.revision() != start;
    if erased {
        ops.retain(|op| op.is_alive(rw));
    }
    let law = "Ops and block arguments that only feed each other  =>  nothing";
    rw.lawful_step("erase-dead-values", law, |rw| {
        let dead = liveness::erase_dead_values(rw, &ops);
        erased |= dead.had_ops;
        if dead.had_arguments {
            Interplay::note(rw, region);
        }
    });
    let before_merging = rw.revision();
    if merge_blocks {
        for region in contents(rw, region).1 {
            let law = "Blocks that do the same  =>  one, with arguments for what differs";
            rw.lawful_step("merge-blocks", law, |rw| merge::merge_identical_blocks(rw, region));
            let law = "A block argument that is always the same value  =>  that value";
            rw.lawful_step("drop-redundant-arguments", law, |rw| merge::drop_redundant_arguments(rw, region));
        }
    }
    erased || rw.revision() != before_merging
}

pub fn erase_unreachable_blocks(rw: &mut Rewriter, regions: &[Region]) {
    let mut is_reached = SideTable::<Block, bool>::default();
    for region in regions {
        let mut pending = Vec::from_iter(region.entry(rw));
        while let Some(block) = pending.pop() {
            if !is_reached.set(block, true) {
                pending.extend(block.successors(rw));
            }
        }
        let unreached: Vec<Block> = region.blocks(rw).filter(|&block| !is_reached.get(block)).collect();
        if !unreached.is_empty() {
            rw.lawful_step(
                "erase-unreachable-blocks",
                "A block that no branch leads to  =>  nothing",
                |rw| {
                    for block in unreached {
                        rw.erase_block(block);
                    }
                },
            );
        }
    }
}

/// All ops inside `root`, each after those inside it, and the regions with several blocks.
fn contents(ir: &Ir, root: Region) -> (Vec<Op>, Vec<Region>) {
    let mut ops = Vec::new();
    let mut branching = Vec::new();
    note_branching(ir, &[root], &mut branching);
    for top in root.ops(ir) {
        let mut walk = Walk::new(top);
        while let Some(step) = walk.step(ir) {
            match step {
                Step::Enter(op) if op.regions(ir).is_empty() => {
                    walk.skip(ir, op);
                    ops.push(op);
                }
                Step::Enter(op) => note_branching(ir, op.regions(ir), &mut branching),
                Step::Exit(op) => ops.push(op),
            }
        }
    }
    (ops, branching)
}

pub fn note_branching(ir: &Ir, regions: &[Region], branching: &mut Vec<Region>) {
    branching.extend(regions.iter().filter(|region| region.blocks(ir).nth(1).is_some()));
}
