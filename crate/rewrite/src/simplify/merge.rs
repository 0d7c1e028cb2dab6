//! Merges blocks that do the same to different values, by passing those values as arguments.

use irlab_ir::{Arrange, Block, Ir, List, Op, Owner, Region, Use, Value};
use rustc_hash::FxHashMap;

use super::liveness::erase_arguments;
use crate::Rewriter;

/// Blocks that are alike, and the operands in which they differ: an op's position, and the operand's.
struct Cluster {
    blocks: Vec<Block>,
    differences: Vec<(usize, usize)>,
}

pub fn merge_identical_blocks(rw: &mut Rewriter, region: Region) {
    loop {
        let clusters = clusters(rw, region);
        let before = rw.revision();
        clusters
            .into_iter()
            .filter(|cluster| cluster.blocks.len() > 1)
            .for_each(|cluster| merge(rw, cluster));
        if rw.revision() == before {
            return;
        }
    }
}

fn clusters(ir: &Ir, region: Region) -> Vec<Cluster> {
    let mut clusters: Vec<Cluster> = Vec::new();
    let mut by_outline = FxHashMap::<_, Vec<usize>>::default();
    for block in region.blocks(ir).skip(1).filter(|&block| is_self_contained(ir, block)) {
        let outline = |op: Op| {
            (
                op.kind(ir),
                op.properties(ir),
                op.dictionary(ir),
                op.result_types(ir),
                ir.types(op.operand_slice(ir)),
            )
        };
        let ops: Vec<_> = block.ops(ir).map(outline).collect();
        let alike =
            by_outline.entry((block.successors(ir), ir.types(block.argument_slice(ir)), ops)).or_default();
        match alike
            .iter()
            .find_map(|&index| Some((index, differences(ir, clusters[index].blocks[0], block)?)))
        {
            Some((index, found)) => {
                clusters[index].blocks.push(block);
                clusters[index].differences.extend(found);
            }
            None => {
                alike.push(clusters.len());
                clusters.push(Cluster { blocks: vec![block], differences: Vec::new() });
            }
        }
    }
    clusters
}

/// Whether a block has no nested blocks, and its values are used only by its own ops.
fn is_self_contained(ir: &Ir, block: Block) -> bool {
    let mut values =
        block.argument_slice(ir).iter().copied().chain(block.ops(ir).flat_map(|op| op.results(ir)));
    block.ops(ir).flat_map(|op| op.regions(ir)).all(|region| region.is_empty(ir))
        && values.all(|value| value.users(ir).all(|user| user.block(ir) == Some(block)))
}

/// Where two blocks of one outline use different values from outside, if they differ in no other way.
fn differences(ir: &Ir, leader: Block, other: Block) -> Option<Vec<(usize, usize)>> {
    let mut twins: FxHashMap<Value, Value> =
        leader.arguments(ir).into_iter().zip(other.arguments(ir)).collect();
    let mut differences = Vec::new();
    for (position, (ours, theirs)) in leader.ops(ir).zip(other.ops(ir)).enumerate() {
        for (index, (&a, &b)) in ours.operand_slice(ir).iter().zip(theirs.operand_slice(ir)).enumerate() {
            let is_passable =
                |value: Value| !matches!(value.owner(ir), Owner::Op(op) if !op.successors(ir).is_empty());
            match twins.get(&a) {
                Some(&twin) if twin == b => {}
                None if a == b => {}
                None if b.block(ir) != Some(other) && is_passable(a) && is_passable(b) => {
                    differences.push((position, index))
                }
                _ => return None,
            }
        }
        twins.extend(ours.results(ir).zip(theirs.results(ir)));
    }
    Some(differences)
}

fn merge(rw: &mut Rewriter, Cluster { blocks, mut differences }: Cluster) {
    differences.arrange();
    differences.dedup();
    let can_pass =
        |block: &Block| block.uses(rw).all(|branch| branch.op.forwarded(rw, branch.index).is_some());
    if !differences.is_empty() && !blocks.iter().all(can_pass) {
        return;
    }
    let ops: Vec<Vec<Op>> = blocks.iter().map(|block| block.ops(rw).collect()).collect();
    // One new argument serves all operands that have the same value in each block.
    let mut columns: Vec<(Vec<Value>, Value)> = Vec::new();
    for (position, index) in differences {
        let column: Vec<Value> = ops.iter().map(|ops| ops[position].operand(rw, index)).collect();
        let known = columns.iter().find(|(other, _)| *other == column).map(|&(_, argument)| argument);
        let argument =
            known.unwrap_or_else(|| rw.add_argument(blocks[0], column[0].ty(rw), column[0].loc(rw)));
        columns.extend(known.is_none().then_some((column, argument)));
        rw.set_operand(ops[0][position], index, argument);
    }
    let branches: Vec<List<Use>> = blocks.iter().map(|block| block.uses(rw).collect()).collect();
    for (member, branches) in branches.into_iter().enumerate() {
        for Use { op, index } in branches {
            let mut passed = op.forwarded_values(rw, index);
            passed.extend(columns.iter().map(|(column, _)| column[member]));
            rw.set_forwarded(op, index, &passed);
            rw.set_successor(op, index, blocks[0]);
        }
    }
    blocks[1..].iter().for_each(|&block| rw.erase_block(block));
}

/// Replaces each block argument for which all branches pass the same value.
pub fn drop_redundant_arguments(rw: &mut Rewriter, region: Region) {
    for block in region.blocks(rw).skip(1).collect::<Vec<_>>() {
        let mut is_dropped = List::new();
        for argument in block.arguments(rw) {
            let common = common_value(rw, block, argument.position(rw)).filter(|&value| value != argument);
            common.into_iter().for_each(|value| rw.replace_uses(argument, value));
            is_dropped.push(common.is_some());
        }
        if is_dropped.contains(&true) {
            erase_arguments(rw, block, &is_dropped);
        }
    }
}

fn common_value(ir: &Ir, block: Block, position: usize) -> Option<Value> {
    let mut passed =
        block.uses(ir).map(|branch| branch.op.forwarded_values(ir, branch.index).get(position).copied());
    let first = passed.next()??;
    passed.all(|value| value == Some(first)).then_some(first)
}
