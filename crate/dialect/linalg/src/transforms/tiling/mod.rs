//! The interface by which an op computes a part of its results, and the ops that have it.

mod pad;
mod relayout;
pub(crate) mod structured;

use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_structured::tensor::{self, Pad};

use super::slices::{clone_with, extract};
use crate::linalg::{Pack, Softmax, UnPack};

/// The interface of an op that is a nest of loops from zero, as MLIR's `TilingInterface`. A tile is a slice of
/// those loops.
pub struct Tiling {
    /// For each loop, whether it is a reduction.
    pub reduces: fn(&Ir, Op) -> List<bool>,
    /// The number of points of each loop.
    pub extents: fn(&mut Rewriter, Op) -> Matched<List<OpFoldResult>>,
    /// Makes the ops that compute one tile.
    pub tile: fn(&mut Rewriter, Op, &Slice) -> Matched<Tiled>,
    /// The part of a result that a tile gives.
    pub part_of_result: fn(&mut Rewriter, Op, usize, &Slice) -> Matched<Slice>,
    /// The tile that gives a part of a result.
    pub tile_for_part: fn(&mut Rewriter, Op, usize, &Slice) -> Matched<Slice>,
}

/// The op for one tile, and its part of each result.
pub struct Tiled {
    pub op: Op,
    pub parts: List<Value>,
}

impl Tiled {
    pub fn of(ir: &Ir, op: Op) -> Self {
        Self { op, parts: op.results(ir).collect() }
    }
}

impl Tiling {
    pub fn of<'c>(ir: &Ir<'c>, op: Op) -> Matched<&'c Self> {
        op.interface(ir).or_miss("it does not implement `TilingInterface`, as structured ops, `linalg.softmax`, packs, unpacks and `tensor.pad` do")
    }
}

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<Pad>(&pad::TILING),
    Attachment::to_op::<Pack>(&relayout::PACK),
    Attachment::to_op::<UnPack>(&relayout::UNPACK),
    Attachment::to_op::<Softmax>(&SOFTMAX),
];

/// For an op whose loops are the dimensions of its result.
fn same_slice(_: &mut Rewriter, _: Op, _: usize, slice: &Slice) -> Matched<Slice> {
    Ok(slice.clone())
}

fn all_parallel(ir: &Ir, array: Value) -> List<bool> {
    List::from_elem(false, shape_of(ir, array).len())
}

const SOFTMAX: Tiling = Tiling {
    reduces: |ir, op| {
        let along = op.cast::<Softmax>(ir).map(|op| op.dimension(ir) as usize);
        (0..shape_of(ir, op.operand(ir, 0)).len()).map(|dimension| Some(dimension) == along).collect()
    },
    extents: |rw, op| Ok(tensor::sizes(rw, op.operand(rw, 0))),
    tile: |rw, op, tile| {
        let operands = [extract(rw, op.operand(rw, 0), tile)?, extract(rw, op.operand(rw, 1), tile)?];
        let tiled = clone_with(rw, op, &operands);
        Ok(Tiled::of(rw, tiled))
    },
    part_of_result: same_slice,
    tile_for_part: |_, _, _, _| miss("a part of its result may depend on all of its input"),
};
