//! Splits one loop of an op in two, with an op for each part.

use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;

use super::indices::{is_zero, least, subtract};
use super::slices::{insert, prefix};
use super::tile::{destination, with_destinations};
use super::tiling::Tiling;

/// Gives the op for the points before `point`, and that for the others unless there are sure to be none.
pub fn split(rw: &mut Rewriter, op: Op, dimension: i64, point: OpFoldResult) -> Matched<(Op, Option<Op>)> {
    rw.focus(op);
    let mut tile = prefix((Tiling::of(rw, op)?.extents)(rw, op)?);
    let at = usize::try_from(dimension).ok().filter(|&at| at < tile.sizes.len());
    let at = at.or_miss("that dimension does not exist in it")?;
    require(point.constant(rw).is_none_or(|point| point > 0), "the first part would be empty")?;
    let first_size = least(rw, point, tile.sizes[at]);
    let second_size = subtract(rw, tile.sizes[at], first_size);
    if is_zero(rw, second_size) {
        return Ok((op, None));
    }
    let mut results = op.results(rw).map(|result| destination(rw, result)).collect::<Matched<List<_>>>()?;
    tile.sizes[at] = first_size;
    let first = compute_part(rw, op, &tile, &mut results)?;
    tile.offsets[at] = first_size;
    tile.sizes[at] = second_size;
    let second = compute_part(rw, op, &tile, &mut results)?;
    rw.replace(op, results)?;
    Ok((first, Some(second)))
}

/// Computes one tile into `results`.
fn compute_part(rw: &mut Rewriter, op: Op, tile: &Slice, results: &mut [Value]) -> Matched<Op> {
    let tiling = Tiling::of(rw, op)?;
    let tiled = with_destinations(rw, op, results, &|rw, copy| (tiling.tile)(rw, copy, tile))?;
    for (at, result) in results.iter_mut().enumerate() {
        let slice = (tiling.part_of_result)(rw, op, at, tile)?;
        *result = insert(rw, tiled.parts[at], *result, &slice);
    }
    Ok(tiled.op)
}
