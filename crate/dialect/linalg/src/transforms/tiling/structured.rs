//! Tiles of structured ops: the same op, on the slices that its maps pick.

use irlab_base::arith::ToValue;
use irlab_ir::View;
use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_structured::{affine, tensor};

use super::{Tiled, Tiling};
use crate::linalg::Structured;
use crate::transforms::indices::{ZERO, add, apply, greatest, is_zero, least, loops_in};
use crate::transforms::slices::{clone_with, extract, prefix};

pub const TILING: Tiling = Tiling {
    reduces: |ir, op| Structured::wrap(op).indexing(ir).reduces,
    extents,
    tile,
    part_of_result,
    tile_for_part,
};

fn extents(rw: &mut Rewriter, op: Op) -> Matched<List<OpFoldResult>> {
    let op = Structured::wrap(op);
    op.extents(rw, &op.indexing(rw))
}

/// The last point of each loop of a tile, counted from its start.
fn last_points(rw: &mut Rewriter, tile: &Slice) -> List<OpFoldResult> {
    tile.sizes.iter().map(|&size| apply(rw, &[size], &[], &|x| x[0].clone() - 1)).collect()
}

/// Whether a size is that of a thread which may have nothing to do.
fn is_raised_to_zero(ir: &Ir, size: OpFoldResult) -> bool {
    matches!(size, OpFoldResult::Dynamic(value) if value.producer::<affine::Max>(ir).is_some())
}

/// The part of an operand that a tile touches.
fn part_of(
    rw: &mut Rewriter,
    operand: Value,
    map: &AffineMap,
    tile: &Slice,
    last: &[OpFoldResult],
) -> Matched<Slice> {
    let mut offsets = List::new();
    let mut sizes = List::new();
    for (dimension, index) in map.results.iter().enumerate() {
        let loops = loops_in(index, map);
        let rising = map.linear(index).filter(|factors| factors.iter().all(|&factor| factor >= 0));
        let Some([factors @ .., constant]) = rising.as_deref().filter(|_| !loops.is_empty()) else {
            // The tiled op has the same map, which gives the same elements only if these loops start at zero.
            let is_unmoved = loops.iter().all(|&at| is_zero(rw, tile.offsets[at]));
            require(is_unmoved, "a tiled loop is subtracted or divided in an indexing map")?;
            offsets.push(ZERO);
            sizes.push(tensor::size(rw, operand, dimension));
            continue;
        };
        let mut offset = apply(rw, &tile.offsets, &[], &|_| index.clone() - *constant);
        let last = apply(rw, last, &[], &|_| index.clone());
        let mut size = apply(rw, &[], &[last], &|x| x[0].clone() + 1);
        // With a stride wider than the window, the part for an empty tile would start past the end, and end before that.
        if loops.iter().any(|&at| factors[at] > 1 && is_raised_to_zero(rw, tile.sizes[at])) {
            let end = tensor::size(rw, operand, dimension);
            offset = least(rw, offset, end);
            size = greatest(rw, ZERO, size);
        }
        offsets.push(offset);
        sizes.push(size);
    }
    Ok(Slice::dense(offsets, sizes))
}

/// The slices that a tile touches of the first so many operands.
pub fn tile_operands(rw: &mut Rewriter, op: Structured, count: usize, tile: &Slice) -> Matched<List<Value>> {
    let last = last_points(rw, tile);
    let mut parts = Vec::new();
    for (position, map) in op.indexing(rw).maps.iter().enumerate().take(count) {
        let operand = op.operand(rw, position);
        let is_result = position >= op.inputs(rw).len() && is_tensor(rw, operand.ty(rw));
        let is_sliced = is_result || map.results.iter().any(|index| !loops_in(index, map).is_empty());
        parts.push((operand, if is_sliced { Some(part_of(rw, operand, map, tile, &last)?) } else { None }));
    }
    parts
        .into_iter()
        .map(|(operand, part)| part.map_or(Ok(operand), |part| extract(rw, operand, &part)))
        .collect()
}

/// Adds the offsets of a tile to each `linalg.index` of its op.
pub fn offset_indices(rw: &mut Rewriter, op: Op, offsets: &[OpFoldResult]) {
    let place = rw.place();
    for index in Structured::wrap(op).loop_indices(rw) {
        let own = index.result(rw);
        rw.set_place(Place::After(index.op()));
        let moved = add(rw, OpFoldResult::Dynamic(own), offsets[index.dim(rw) as usize]).value(rw);
        if moved != own {
            rw.replace_uses_where(own, moved, |ir, used| Some(used.op) != moved.defining_op(ir));
        }
    }
    rw.set_place(place);
}

fn tile(rw: &mut Rewriter, op: Op, tile: &Slice) -> Matched<Tiled> {
    let operands = tile_operands(rw, Structured::wrap(op), usize::MAX, tile)?;
    let tiled = clone_with(rw, op, &operands);
    offset_indices(rw, tiled, &tile.offsets);
    Ok(Tiled::of(rw, tiled))
}

fn part_of_result(rw: &mut Rewriter, op: Op, result: usize, tile: &Slice) -> Matched<Slice> {
    let op = Structured::wrap(op);
    let position = op.inputs(rw).len() + result;
    let last = last_points(rw, tile);
    part_of(rw, op.operand(rw, position), &op.indexing(rw).maps[position], tile, &last)
}

fn tile_for_part(rw: &mut Rewriter, op: Op, result: usize, part: &Slice) -> Matched<Slice> {
    let structured = Structured::wrap(op);
    let loops = structured.indexing(rw).maps[structured.inputs(rw).len() + result].picked();
    let loops = loops.or_miss("the indexing map of its result is not a projected permutation")?;
    let mut tile = prefix(extents(rw, op)?);
    for (dimension, at) in loops.into_iter().enumerate() {
        tile.offsets[at] = part.offsets[dimension];
        tile.sizes[at] = part.sizes[dimension];
    }
    Ok(tile)
}
