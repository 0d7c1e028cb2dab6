//! Tiles of `tensor.pad`: a padded slice of its source, or padding alone.

use irlab_base::arith::{CmpI, IntPredicate, OrI, ToValue};
use irlab_ir::View;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_structured::scf::build::either;
use irlab_structured::tensor::{self, Generate, Pad};

use super::{Tiled, Tiling, all_parallel, same_slice};
use crate::transforms::indices::{ZERO, greatest, is_zero, least, subtract};
use crate::transforms::slices::{extract, filler_of, pad, yield_everywhere};

pub const TILING: Tiling = Tiling {
    reduces: |ir, op| all_parallel(ir, op.operand(ir, 0)),
    extents: |rw, op| Ok(Pad::wrap(op).padded_sizes(rw)),
    tile,
    part_of_result: same_slice,
    tile_for_part: same_slice,
};

/// What a tile takes from the source, and how that is padded.
struct Overlap {
    inside: Slice,
    low: List<OpFoldResult>,
    high: List<OpFoldResult>,
    /// Whether it takes nothing, unless it is sure to take something.
    is_empty: Option<Value>,
}

fn overlap(rw: &mut Rewriter, op: Pad, tile: &Slice) -> Overlap {
    let [mut low, mut high] = op.padding(rw);
    let mut inside = tile.clone();
    let mut is_empty = None;
    for at in 0..low.len() {
        let has_low = !is_zero(rw, low[at]);
        let has_high = !is_zero(rw, high[at]);
        if !has_low && !has_high {
            continue;
        }
        let size = tensor::size(rw, op.source(rw), at);
        let mut start = tile.offsets[at];
        let mut before = ZERO;
        if has_low {
            let left = subtract(rw, low[at], start);
            before = greatest(rw, ZERO, left);
            let passed = subtract(rw, start, low[at]);
            start = greatest(rw, passed, ZERO);
        }
        start = least(rw, start, size);
        let available = subtract(rw, size, start);
        let wanted = subtract(rw, tile.sizes[at], before);
        let mut length = least(rw, available, wanted);
        if has_low {
            length = greatest(rw, length, ZERO);
        }
        let [taken, none] = [length, ZERO].map(|index| index.value(rw));
        let is_none = rw.value(CmpI::new(IntPredicate::Eq, taken, none));
        is_empty = Some(is_empty.map_or(is_none, |earlier| rw.value(OrI::of([is_none, earlier]))));
        if has_high {
            let padding = subtract(rw, tile.sizes[at], length);
            high[at] = subtract(rw, padding, before);
        }
        low[at] = before;
        inside.offsets[at] = start;
        inside.sizes[at] = length;
    }
    Overlap { inside, low, high, is_empty }
}

fn tile(rw: &mut Rewriter, op: Op, tile: &Slice) -> Matched<Tiled> {
    let op = Pad::wrap(op);
    let filler = filler_of(rw, op)?;
    let Overlap { inside, low, high, is_empty } = overlap(rw, op, tile);
    let (shape, sizes) = OpFoldResult::split(&tile.sizes);
    let ty = tensor::with_shape(rw, op.result(rw).ty(rw), &shape);
    let padding_alone = |rw: &mut Rewriter| {
        let generate = rw.create(Generate::of(sizes.clone()).result(ty)).op();
        yield_everywhere(rw, generate, filler);
        generate
    };
    if inside.sizes.iter().any(|&size| is_zero(rw, size)) {
        let generate = padding_alone(rw);
        return Ok(Tiled::of(rw, generate));
    }
    let mut padded = op.op();
    let mut side = |rw: &mut Rewriter, is_padding_alone: bool| {
        if is_padding_alone {
            return Ok(padding_alone(rw).results(rw).collect());
        }
        let source = extract(rw, op.source(rw), &inside)?;
        padded = pad(rw, source, [&low, &high], &shape, filler).op();
        rw.set_attribute(padded, "nofold", op.attribute(rw, "nofold"));
        Ok(padded.results(rw).collect())
    };
    let parts = match is_empty {
        Some(_) => {
            let like = rw.create_placeholder(ty, rw.current_loc());
            either(rw, is_empty, &[like], &mut side)?
        }
        None => side(rw, false)?,
    };
    Ok(Tiled { op: padded, parts })
}
