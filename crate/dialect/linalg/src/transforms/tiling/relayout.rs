//! Tiles of `linalg.pack` and `linalg.unpack`. Their loops are the outer dimensions of their results.

use irlab_base::arith::{MulI, ToValue};
use irlab_ir::View;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_structured::tensor;

use super::{Tiled, Tiling, all_parallel, same_slice};
use crate::linalg::{Pack, UnPack};
use crate::transforms::bounds::{Side, bound, is_multiple};
use crate::transforms::indices::{ONE, ZERO, add, apply, is_zero, least, multiply, subtract};
use crate::transforms::slices::{clone_with, empty_like, extract};

pub const PACK: Tiling = Tiling {
    reduces: |ir, op| all_parallel(ir, op.operand(ir, 0)),
    extents: |rw, op| Ok(tensor::sizes(rw, op.operand(rw, 1))[..shape_of(rw, op.operand(rw, 0)).len()].into()),
    tile: tile_pack,
    part_of_result: |rw, op, _, tile| Ok(with_whole_tiles(rw, op.operand(rw, 1), tile)),
    tile_for_part: outer_part,
};

pub const UNPACK: Tiling = Tiling {
    reduces: |ir, op| all_parallel(ir, op.operand(ir, 1)),
    extents: |rw, op| Ok(tensor::sizes(rw, op.operand(rw, 1))),
    tile: tile_unpack,
    part_of_result: same_slice,
    tile_for_part: same_slice,
};

/// A slice of the outer dimensions of a packed tensor, with all of the inner ones.
fn with_whole_tiles(rw: &mut Rewriter, packed: Value, outer: &Slice) -> Slice {
    let mut offsets = outer.offsets.clone();
    let mut sizes = tensor::sizes(rw, packed);
    offsets.resize(sizes.len(), ZERO);
    sizes[..outer.sizes.len()].copy_from_slice(&outer.sizes);
    Slice::dense(offsets, sizes)
}

fn outer_part(rw: &mut Rewriter, op: Op, _: usize, part: &Slice) -> Matched<Slice> {
    let rank = shape_of(rw, op.operand(rw, 0)).len();
    let tiles = Pack::wrap(op).tiles(rw);
    let is_whole = |(at, tile): (usize, &OpFoldResult)| {
        is_zero(rw, part.offsets[rank + at]) && tile.equals(rw, part.sizes[rank + at])
    };
    require(tiles.iter().enumerate().all(is_whole), "the slice cuts through its inner tiles")?;
    Ok(Slice::dense(part.offsets[..rank].into(), part.sizes[..rank].into()))
}

fn tile_pack(rw: &mut Rewriter, op: Op, tile: &Slice) -> Matched<Tiled> {
    let pack = Pack::wrap(op);
    let extents = tensor::sizes(rw, pack.source(rw));
    let mut outer: List<_> = pack.outer_dimensions(rw).into_iter().enumerate().collect();
    outer.sort_by_cached_key(|&(_, (plain, _))| plain);
    let mut part = tile.clone();
    for (at, (plain, inner)) in outer {
        part.offsets[plain] = multiply(rw, tile.offsets[at], inner.unwrap_or(ONE));
        part.sizes[plain] = multiply(rw, tile.sizes[at], inner.unwrap_or(ONE));
        if pack.padding_value(rw).is_some() {
            let left = subtract(rw, extents[plain], part.offsets[plain]);
            part.sizes[plain] = least(rw, part.sizes[plain], left);
        }
    }
    let mut operands = op.operands(rw);
    operands[0] = extract(rw, operands[0], &part)?;
    let part = with_whole_tiles(rw, operands[1], tile);
    operands[1] = extract(rw, operands[1], &part)?;
    let tiled = clone_with(rw, op, &operands);
    Ok(Tiled::of(rw, tiled))
}

/// The inner tiles that hold a range of one dimension of the plain tensor.
struct Cover {
    first: OpFoldResult,
    count: OpFoldResult,
    /// If they may hold more: where the range starts in them, and how much they hold.
    excess: Option<(OpFoldResult, OpFoldResult)>,
}

fn cover(rw: &mut Rewriter, offset: OpFoldResult, size: OpFoldResult, inner: OpFoldResult) -> Cover {
    let tile_of =
        |rw: &mut Rewriter, index| apply(rw, &[index], &[inner], &|x| x[0].clone().floor_div(x[1].clone()));
    let first = tile_of(rw, offset);
    let known = bound(rw, size, Side::Upper).zip(inner.constant(rw));
    if let Some((most, step)) =
        known.filter(|&(most, step)| step > 0 && most % step == 0 && is_multiple(rw, offset, step))
    {
        let count = if most == step {
            ONE
        } else {
            apply(rw, &[size], &[inner], &|x| x[0].clone().ceil_div(x[1].clone()))
        };
        return Cover { first, count, excess: None };
    }
    let start = apply(rw, &[offset], &[inner], &|x| x[0].clone() % x[1].clone());
    let end = add(rw, offset, size);
    let last = subtract(rw, end, ONE);
    let last = tile_of(rw, last);
    let others = subtract(rw, last, first);
    let count = add(rw, others, ONE);
    let factors = [count, inner].map(|factor| factor.value(rw));
    let held = OpFoldResult::Dynamic(rw.folded(MulI::of(factors)));
    Cover { first, count, excess: Some((start, held)) }
}

fn tile_unpack(rw: &mut Rewriter, op: Op, tile: &Slice) -> Matched<Tiled> {
    let unpack = UnPack::wrap(op);
    let mut outer: List<_> = unpack.outer_dimensions(rw).into_iter().enumerate().collect();
    outer.sort_by_cached_key(|&(_, (plain, _))| plain);
    let mut source = tile.clone();
    let mut wanted = Slice::dense(List::from_elem(ZERO, outer.len()), tile.sizes.clone());
    let mut held = tile.sizes.clone();
    let mut is_exact = true;
    for (at, (plain, inner)) in outer {
        let whole = Cover { first: tile.offsets[plain], count: tile.sizes[plain], excess: None };
        let cover = inner.map_or(whole, |inner| cover(rw, tile.offsets[plain], tile.sizes[plain], inner));
        source.offsets[at] = cover.first;
        source.sizes[at] = cover.count;
        if let Some(excess) = cover.excess {
            (wanted.offsets[plain], held[plain]) = excess;
            is_exact = false;
        }
    }
    source.sizes.extend(unpack.tiles(rw));
    source.offsets.resize(source.sizes.len(), ZERO);
    let mut operands = op.operands(rw);
    operands[0] = extract(rw, operands[0], &Slice::dense(source.offsets, source.sizes))?;
    operands[1] = if is_exact { extract(rw, operands[1], tile)? } else { empty_like(rw, operands[1], &held) };
    let tiled = clone_with(rw, op, &operands);
    let result = tiled.result_at(rw, 0);
    let part = if is_exact { result } else { extract(rw, result, &wanted)? };
    Ok(Tiled { op: tiled, parts: List::from_slice(&[part]) })
}
