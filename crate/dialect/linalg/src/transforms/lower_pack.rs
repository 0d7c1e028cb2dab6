//! States `linalg.pack` and `linalg.unpack` by pads, reshapes, transposes and slices.

use irlab_kit::prelude::*;
use irlab_kit::reassociation::Reassociation;
use irlab_kit::slice::Slice;
use irlab_structured::reshapes::{Collapse, Expansion};
use irlab_structured::tensor::{self, ExtractSlice};
use irlab_structured::vector::inverse;
use irlab_structured::vector::permuted;

use super::indices::{ONE, ZERO, apply};
use super::slices::{self, empty_like, extract, insert, prefix, transpose, zero_element};
use crate::linalg::{Pack, Relayout, UnPack};

/// The form between the plain tensor and the packed one, in which each inner dimension follows its outer one.
pub(super) struct StripMined {
    /// For each of its dimensions, that of the packed tensor.
    pub order: List<i64>,
    /// Its dimensions for each of the plain tensor.
    pub groups: Reassociation,
}

impl StripMined {
    pub fn of(ir: &Ir, op: Relayout) -> Self {
        let outer = inverse(&List::from_iter(op.outer_dimensions(ir).iter().map(|&(plain, _)| plain as i64)));
        let tiled = op.inner_dims_pos(ir);
        let inner = |plain: usize| {
            tiled.iter().position(|&other| other == plain as i64).map(|at| (outer.len() + at) as i64)
        };
        let order = (0..outer.len()).flat_map(|plain| [Some(outer[plain]), inner(plain)]).flatten().collect();
        let groups =
            Reassociation::of_sizes((0..outer.len()).map(|plain| 1 + usize::from(inner(plain).is_some())));
        Self { order, groups }
    }
}

/// Whether all of the packed tensor is one tile, whose dimensions are in order.
fn is_one_tile(ir: &Ir, op: Relayout) -> bool {
    let [plain, packed] = op.shapes(ir);
    op.inner_dims_pos(ir).into_iter().eq(0..plain.len() as i64)
        && packed[..plain.len()].iter().all(|&size| size == 1)
}

/// Pads the source of a pack to whole tiles.
fn pad_to_tiles(rw: &mut Rewriter, op: Pack, shape: &[i64]) -> Matched<tensor::Pad> {
    let mut high = List::from_elem(ZERO, shape.len());
    let outer = op.outer_dimensions(rw);
    for (plain, tile) in op.inner_dims_pos(rw).into_iter().zip(op.tiles(rw)) {
        let at = outer.iter().position(|&(other, _)| other as i64 == plain).unwrap_or_default();
        let own = tensor::size(rw, op.source(rw), plain as usize);
        let count = tensor::size(rw, op.dest(rw), at);
        high[plain as usize] =
            apply(rw, &[count, own], &[tile], &|x| x[0].clone() * x[2].clone() - x[1].clone());
    }
    let filler = op.padding_value(rw).map_or_else(|| zero_element(rw, op.source(rw)), Ok)?;
    Ok(slices::pad(rw, op.source(rw), [&vec![ZERO; shape.len()], &high], shape, filler))
}

/// Gives the pad, the expansion and the transpose. With `may_insert`, one tile needs neither of the last two.
pub fn lower_pack(rw: &mut Rewriter, op: Pack, may_insert: bool) -> Matched<[Option<Op>; 3]> {
    require(!op.static_inner_tiles(rw).contains(&DYNAMIC), "an inner tile has a dynamic size")?;
    rw.focus(op.op());
    let StripMined { order, groups } = StripMined::of(rw, *op);
    let dest = op.dest(rw);
    let shape = permuted(shape_of(rw, dest), &order);
    let pad = pad_to_tiles(rw, op, &groups.collapse(&shape))?;
    let sizes = tensor::sizes(rw, dest);
    if may_insert && is_one_tile(rw, *op) {
        let inserted = insert(rw, pad.result(rw), dest, &prefix(sizes));
        rw.replace(op, [inserted])?;
        return Ok([Some(pad.op()), None, None]);
    }
    let ty = tensor::with_shape(rw, dest.ty(rw), &shape);
    let expanded = Expansion::build(rw, pad.result(rw), groups, &permuted(&sizes, &order), ty);
    let transposed = transpose(rw, expanded, dest, &inverse(&order))?;
    rw.replace(op, transposed.results(rw))?;
    Ok([Some(pad.op()), expanded.defining_op(rw), Some(transposed)])
}

/// Gives the empty tensor, the transpose, the collapse and the slice. With `may_extract`, one tile needs only the last.
pub fn lower_unpack(rw: &mut Rewriter, op: UnPack, may_extract: bool) -> Matched<[Option<Op>; 4]> {
    rw.focus(op.op());
    let source = op.source(rw);
    let dest = op.dest(rw);
    if may_extract && is_one_tile(rw, *op) {
        let mut sizes = List::from_elem(ONE, shape_of(rw, dest).len());
        sizes.extend(tensor::sizes(rw, dest));
        let slice = rw.create(prefix(sizes).draft::<ExtractSlice>(source, dest.ty(rw)));
        rw.replace(op, [slice.result(rw)])?;
        return Ok([None, None, None, Some(slice.op())]);
    }
    let StripMined { order, groups } = StripMined::of(rw, *op);
    let sizes = permuted(&tensor::sizes(rw, source), &order);
    let empty = empty_like(rw, source, &sizes);
    let transposed = transpose(rw, source, empty, &order)?;
    let ty = tensor::with_shape(rw, source.ty(rw), &groups.collapse(shape_of(rw, empty)));
    let collapsed = Collapse::build(rw, transposed.result_at(rw, 0), groups, ty);
    let sizes = tensor::sizes(rw, dest);
    let part = extract(rw, collapsed, &prefix(sizes))?;
    let copy = slices::copy(rw, part, dest)?;
    rw.replace(op, copy.results(rw))?;
    Ok([empty.defining_op(rw), Some(transposed), collapsed.defining_op(rw), part.defining_op(rw)])
}

/// The sizes of the one tile of an op in the order of the plain tensor, if the packed one has no other.
fn only_tile(ir: &Ir, op: Relayout) -> Matched<List<OpFoldResult>> {
    let [plain, packed] = op.shapes(ir);
    require(
        packed[..plain.len()].iter().all(|&size| size == 1),
        "an outer dimension has a size other than 1",
    )?;
    let mut sizes = List::from_elem(ONE, plain.len());
    for (at, tile) in op.inner_dims_pos(ir).into_iter().zip(op.tiles(ir)) {
        sizes[at as usize] = tile;
    }
    Ok(sizes)
}

/// The slice of a packed tensor that is its first tile.
fn first_tile(ir: &Ir, op: Relayout) -> Slice {
    let mut sizes = List::from_elem(ONE, op.shapes(ir)[0].len());
    sizes.extend(op.tiles(ir));
    prefix(sizes)
}

patterns!(
    /// A pack into one tile  =>  insert_slice(transpose(pad(t)))
    fn decompose_pack(rw: &mut Rewriter, op: Pack) -> Matched {
        let mut sizes = only_tile(rw, *op)?;
        let mut source = op.source(rw);
        if op.padding_value(rw).is_some() {
            source = pad_to_tiles(rw, op, &OpFoldResult::split(&sizes).0)?.result(rw);
        }
        let tiled = op.inner_dims_pos(rw);
        let order: List<i64> =
            (0..sizes.len() as i64).filter(|at| !tiled.contains(at)).chain(tiled.clone()).collect();
        sizes = permuted(&sizes, &order);
        let empty = empty_like(rw, source, &sizes);
        let tile = transpose(rw, source, empty, &order)?.result_at(rw, 0);
        let inserted = insert(rw, tile, op.dest(rw), &first_tile(rw, *op));
        rw.replace(op, [inserted])
    }

    /// An unpack of one tile  =>  insert_slice(extract_slice(transpose(that tile)))
    fn decompose_unpack(rw: &mut Rewriter, op: UnPack) -> Matched {
        only_tile(rw, *op)?;
        let tiles = op.tiles(rw);
        let ty = tensor::with_shape(rw, op.source(rw).ty(rw), &OpFoldResult::split(&tiles).0);
        let tile = rw.value(first_tile(rw, *op).draft::<ExtractSlice>(op.source(rw), ty));
        let tiled = op.inner_dims_pos(rw);
        let order = inverse(&tiled);
        let empty = empty_like(rw, tile, &permuted(&tiles, &order));
        let transposed = transpose(rw, tile, empty, &order)?.result_at(rw, 0);
        let sizes = tensor::sizes(rw, op.dest(rw));
        let part = extract(rw, transposed, &prefix(permuted(&sizes, &permuted(&tiled, &order))))?;
        let mut whole = List::from_elem(ONE, sizes.len());
        for at in tiled {
            whole[at as usize] = sizes[at as usize];
        }
        let inserted = insert(rw, part, op.dest(rw), &prefix(whole));
        rw.replace(op, [inserted])
    }
);
