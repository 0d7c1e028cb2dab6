//! Which buffers each block needs from before it, and an order in which to visit blocks.

use irlab_kit::prelude::*;
use rustc_hash::FxHashMap;

use super::is_buffer;

/// For each block, the buffers from elsewhere that it or a later block uses: arguments first, then results.
pub fn live_buffers(ir: &Ir, function: Op) -> FxHashMap<Block, Vec<Value>> {
    let blocks = function.pre_order(ir).flat_map(|op| op.regions(ir)).flat_map(|region| region.blocks(ir));
    let mut values: Vec<Value> = blocks.flat_map(|block| block.arguments(ir)).collect();
    values.sort_by_cached_key(|argument| argument.position(ir));
    values.extend(function.pre_order(ir).flat_map(|op| op.results(ir)));

    let mut live = FxHashMap::<Block, Vec<Value>>::default();
    for buffer in values.into_iter().filter(|&value| is_buffer(ir, value)) {
        let mut pending: Vec<Block> = buffer.users(ir).filter_map(|user| user.block(ir)).collect();
        while let Some(block) = pending.pop() {
            if Some(block) == buffer.block(ir) {
                continue;
            }
            let needed = live.entry(block).or_default();
            if needed.last() == Some(&buffer) {
                continue;
            }
            needed.push(buffer);
            pending.extend(block.predecessors(ir));
            if block.region(ir) != buffer.region(ir) {
                pending.extend(block.parent(ir).and_then(|parent| parent.block(ir)));
            }
        }
    }
    live
}

/// The blocks of a region, each after all that branch to it. `None` if they form a loop.
pub fn forward_order(ir: &Ir, region: Region) -> Option<Vec<Block>> {
    let mut waiting: FxHashMap<Block, usize> =
        region.blocks(ir).map(|block| (block, block.uses(ir).count())).collect();
    let mut order: Vec<Block> = region.blocks(ir).filter(|block| waiting[block] == 0).collect();
    let mut done = 0;
    while let Some(&block) = order.get(done) {
        done += 1;
        for successor in block.successors(ir) {
            let count = waiting.get_mut(successor)?;
            *count -= 1;
            if *count == 0 {
                order.push(*successor);
            }
        }
    }
    (order.len() == waiting.len()).then_some(order)
}
