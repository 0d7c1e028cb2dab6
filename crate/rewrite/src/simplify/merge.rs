//! Merges blocks that do the same to different values, by passing those values as arguments.

use irlab_ir::{Block, Ir, List, Op, Owner, Region, Trait, Use, Value, fits_its_surroundings};
use rustc_hash::FxHashMap;

use super::liveness::erase_arguments;
use crate::{Matched, Rewriter, require};

/// Blocks that are alike, and the operands in which they differ: an op's position, and the operand's.
struct Cluster {
    blocks: Vec<Block>,
    differences: Vec<(usize, usize)>,
}

pub fn merge_identical_blocks(rw: &mut Rewriter, region: Region) {
    loop {
        let clusters = clusters(rw, region);
        let before = rw.revision();
        // The branches get their new operands all at once, since one switch may lead to every block.
        let mut added = Vec::new();
        for cluster in clusters.into_iter().filter(|cluster| cluster.blocks.len() > 1) {
            added.extend(rw.transaction("", |rw| merge(rw, cluster)).unwrap_or_default());
        }
        added.retain(|(branch, _)| branch.op.is_alive(rw));
        for (branch, values) in &mut added {
            values.insert_many(0, branch.op.forwarded_values(rw, branch.index));
        }
        rw.set_forwarded(added);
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
            match twins.get(&a) {
                Some(&twin) if twin == b => {}
                None if a == b => {}
                None if b.block(ir) != Some(other) && can_vary(ir, ours, [a, b]) => {
                    differences.push((position, index))
                }
                _ => return None,
            }
        }
        twins.extend(ours.results(ir).zip(theirs.results(ir)));
    }
    Some(differences)
}

/// Whether an operand of `user` that is one of these values may become a block argument.
fn can_vary(ir: &Ir, user: Op, values: [Value; 2]) -> bool {
    let is_passable = |value: Value| match value.owner(ir) {
        Owner::Op(op) => {
            // An unknown op may need its constants to stay constants.
            let may_be_needed = op.has(ir, Trait::ConstantLike) && !user.def(ir).is_registered();
            op.successors(ir).is_empty() && !may_be_needed
        }
        _ => true,
    };
    !user.has(ir, Trait::FixedOperands) && values.into_iter().all(is_passable)
}

/// Keeps the first block of a cluster. Gives each branch to it that must pass more, with the values to add.
fn merge(
    rw: &mut Rewriter,
    Cluster { blocks, mut differences }: Cluster,
) -> Matched<Vec<(Use, List<Value>)>> {
    differences.sort();
    differences.dedup();
    let ops: Vec<Vec<Op>> = blocks.iter().map(|block| block.ops(rw).collect()).collect();
    let branches: Vec<List<Use>> = blocks.iter().map(|block| block.uses(rw).collect()).collect();

    // One new argument serves all operands that have the same value in each block.
    let mut columns: Vec<Vec<Value>> = Vec::new();
    let mut arguments = FxHashMap::default();
    for (position, index) in differences {
        let column: Vec<Value> = ops.iter().map(|ops| ops[position].operand(rw, index)).collect();
        let ty = column[0].ty(rw);
        let can_pass = branches.iter().flatten().all(|branch| branch.op.can_forward(rw, branch.index, ty));
        require(can_pass, "a branch cannot pass a value in which the blocks differ")?;
        let argument = *arguments.entry(column).or_insert_with_key(|column| {
            columns.push(column.clone());
            rw.add_argument(blocks[0], ty, column[0].loc(rw))
        });
        rw.set_operand(ops[0][position], index, argument);
    }
    let stays_valid = columns.is_empty() || ops[0].iter().all(|&op| fits_its_surroundings(rw, op));
    require(stays_valid, "an operand cannot be a block argument")?;

    let mut added = Vec::new();
    for (member, branches) in branches.into_iter().enumerate() {
        for branch in branches {
            rw.set_successor(branch.op, branch.index, blocks[0]);
            if !columns.is_empty() {
                added.push((branch, columns.iter().map(|column| column[member]).collect()));
            }
        }
    }
    for &block in &blocks[1..] {
        rw.erase_block(block);
    }
    Ok(added)
}

/// Replaces each block argument for which all branches pass the same value.
pub fn drop_redundant_arguments(rw: &mut Rewriter, region: Region) {
    let arguments: Vec<(Block, Value)> = region
        .blocks(rw)
        .skip(1)
        .flat_map(|block| block.arguments(rw).into_iter().map(move |it| (block, it)))
        .collect();
    let mut redundant = Vec::new();
    for (block, argument) in arguments {
        if let Some(value) = common_value(rw, block, argument.position(rw)).filter(|&value| value != argument)
        {
            rw.replace_uses(argument, value);
            redundant.push(argument);
        }
    }
    erase_arguments(rw, &redundant);
}

fn common_value(ir: &Ir, block: Block, position: usize) -> Option<Value> {
    let mut passed =
        block.uses(ir).map(|Use { op, index }| Some(op.operand(ir, op.forwarded(ir, index)?.nth(position)?)));
    let first = passed.next()??;
    passed.all(|value| value == Some(first)).then_some(first)
}
