//! Vectorizes the ops that only move elements.

use irlab_base::arith::{ToValue, index_constant};
use irlab_ir::View;
use irlab_kit::prelude::*;
use irlab_kit::reassociation::Reassociation;
use irlab_structured::memref;
use irlab_structured::tensor::{self, Generate, InsertSlice, Pad, reify::reify};
use irlab_structured::vector::{Broadcast, Dim, Extract, ShapeCast, TransferWrite, Transpose, inverse};
use irlab_structured::vector::{dims_of, flat_dim, is_vector, permuted, vector_of};

use super::transfers::{Excess, create_mask, masked_write, minor, read, write};
use super::{Options, vector_sizes};
use crate::linalg::{Fill, Pack, Relayout, UnPack};
use crate::transforms::indices::is_zero;
use crate::transforms::lower_pack::StripMined;
use crate::transforms::slices::{empty_like, filler_of, zero_element};

fn excess(options: &Options) -> Excess {
    if options.sizes.is_empty() { Excess::OutOfBounds } else { Excess::Masked }
}

fn merged(groups: &Reassociation, dims: &[Dim]) -> List<Dim> {
    groups.iter().map(|group| flat_dim(&dims[group])).collect()
}

/// The sizes of the vector for the packed side. Those of the tiles may be left out.
fn packed_sizes(ir: &Ir, op: Relayout, options: &Options) -> Matched<List<Dim>> {
    let [plain, packed] = op.shapes(ir);
    let tiles: Option<List<Dim>> =
        op.tiles(ir).iter().map(|tile| Some((tile.constant(ir)?, false))).collect();
    let mut options = options.clone();
    if options.sizes.len() == plain.len() {
        options.sizes.extend(tiles.clone().or_miss("an inner tile has a dynamic size")?);
    }
    let dims = vector_sizes(packed, &options)?;
    // Otherwise the tiles would not follow each other in the vector.
    let is_exact = tiles.is_none_or(|tiles| dims[plain.len()..] == tiles[..]);
    require(is_exact, "the vector sizes for its inner tiles are not the sizes of those")?;
    Ok(dims)
}

pub fn pack(rw: &mut Rewriter, op: Op, options: &Options) -> Matched<List<Value>> {
    let op = Pack::wrap(op);
    require(
        !options.sizes.is_empty() || !shape_of(rw, op.source(rw)).contains(&DYNAMIC),
        "it has a dynamic size: give `vector_sizes`",
    )?;
    require(op.tiles(rw).iter().all(|tile| tile.constant(rw).is_some()), "an inner tile has a dynamic size")?;
    let StripMined { order, groups } = StripMined::of(rw, *op);
    let dims = permuted(&packed_sizes(rw, *op, options)?, &order);
    let plain = read(rw, op.source(rw), &merged(&groups, &dims), op.padding_value(rw), excess(options));
    let split = rw.value(ShapeCast::of([plain]).result(vector_of(rw, &dims, plain.ty(rw))));
    let packed = rw.value(Transpose::new(rw, split, inverse(&order)));
    Ok(write(rw, packed, op.dest(rw), Excess::Masked))
}

pub fn unpack(rw: &mut Rewriter, op: Op, options: &Options) -> Matched<List<Value>> {
    let op = UnPack::wrap(op);
    let StripMined { order, groups } = StripMined::of(rw, *op);
    let dims = packed_sizes(rw, *op, options)?;
    let packed = read(rw, op.source(rw), &dims, None, excess(options));
    let split = rw.value(Transpose::new(rw, packed, order));
    let ty = vector_of(rw, &merged(&groups, &dims_of(rw, split)), split.ty(rw));
    let plain = rw.value(ShapeCast::of([split]).result(ty));
    Ok(write(rw, plain, op.dest(rw), excess(options)))
}

pub fn pad(rw: &mut Rewriter, op: Op, options: &Options) -> Matched<List<Value>> {
    let op = Pad::wrap(op);
    require(!options.sizes.is_empty(), "a pad needs `vector_sizes`")?;
    let shape = shape_of(rw, op.result(rw));
    let dims = vector_sizes(shape, options)?;
    // With one element in a dimension, padding before it leaves no room for any of the source.
    let [low, _] = op.padding(rw);
    require(
        low.iter().zip(shape).all(|(&low, &size)| size == 1 || is_zero(rw, low)),
        "it has padding before its elements",
    )?;
    let filler = filler_of(rw, op)?;
    let sizes = reify(rw, op.result(rw))?;
    let vector = read(rw, op.source(rw), &dims, Some(filler), Excess::Masked);
    let empty = empty_like(rw, op.result(rw), &sizes);
    let empty = tensor::cast_to(rw, empty, op.result(rw).ty(rw));
    Ok(write(rw, vector, empty, Excess::Masked))
}

/// The value that all elements of a tensor have.
fn uniform_element(ir: &Ir, tensor: Value) -> Option<Value> {
    let element = if let Some(fill) = tensor.producer::<Fill>(ir) {
        fill.operand(ir, 0)
    } else if let Some(generate) = tensor.producer::<Generate>(ir) {
        let body = Body::of(ir, generate.body(ir))?;
        Some(body.end.operand(ir, 0)).filter(|element| element.block(ir) != Some(body.block))?
    } else {
        let write = tensor.producer::<TransferWrite>(ir).filter(|write| write.covers_base(ir))?;
        write.value(ir).producer::<Broadcast>(ir)?.source(ir)
    };
    (!is_vector(ir, element) && tensor.ty(ir).element(ir) == Some(element.ty(ir))).then_some(element)
}

pub fn insert_slice(rw: &mut Rewriter, op: Op, options: &Options) -> Matched<List<Value>> {
    let op = InsertSlice::wrap(op);
    let [source, dest] = [op.source(rw), op.dest(rw)];
    let slice = op.slice(rw);
    let shape = shape_of(rw, source);
    let dropped = slice.sizes.len() - shape.len();
    let room = &shape_of(rw, dest)[dropped..];
    require(slice.has_unit_strides(rw), "it has strides")?;
    require(
        OpFoldResult::split(&slice.sizes[dropped..]).0[..] == *shape,
        "it drops other dimensions than the first",
    )?;
    let background = uniform_element(rw, dest);
    let mut extents = List::<i64>::from_slice(shape);
    if options.sizes.is_empty() && background.is_some() {
        // The lanes beyond the source get what the destination has anyway.
        for (extent, &room) in extents.iter_mut().zip(room).filter(|(extent, _)| **extent == DYNAMIC) {
            *extent = room;
        }
    }
    let dims = vector_sizes(&extents, options)?;
    let padding = background.map_or_else(|| zero_element(rw, source), Ok)?;
    // MLIR leaves this constant behind.
    index_constant(rw, 0);
    let vector = read(rw, source, &dims, Some(padding), excess(options));
    let indices = slice.offsets.iter().map(|offset| offset.value(rw)).collect();
    let mut parts = minor(dest, indices, dims.len());
    let is_exact = |at: usize| dims[at] == (shape[at], false);
    let mut mask = None;
    if options.sizes.is_empty() {
        parts.in_bounds =
            (0..dims.len()).map(|at| is_exact(at) || is_zero(rw, slice.offsets[dropped + at])).collect();
    } else if !(0..dims.len()).all(is_exact) {
        // MLIR takes the sizes of the destination, which are right only where they set the same lanes.
        let is_alike = (0..dims.len())
            .all(|at| room[at] != DYNAMIC && !dims[at].1 && room[at].min(dims[at].0) == shape[at]);
        let bounds = if is_alike { OpFoldResult::list(room, &[]) } else { slice.sizes[dropped..].into() };
        mask = Some(create_mask(rw, &bounds, &dims));
    }
    Ok(masked_write(rw, &parts, vector, mask).into_iter().collect())
}

patterns!(
    /// memref.copy of a static size  =>  transfer_write(transfer_read)
    #[export(VECTORIZE_COPY)]
    fn vectorize_copy(rw: &mut Rewriter, op: memref::Copy) -> Matched {
        let [source, target] = [op.source(rw), op.target(rw)];
        let shape = source
            .ty(rw)
            .static_shape(rw.cx())
            .filter(|&shape| target.ty(rw).static_shape(rw) == Some(shape));
        let dims = vector_sizes(shape.or_miss("it has a dynamic size")?, &Options::default())?;
        let is_number = source.ty(rw).element_or_self(rw).scalar_width(rw).is_some();
        require(is_number && dims.iter().all(|dim| dim.0 > 0), "a vector cannot hold its elements")?;
        let mut vector = read(rw, source, &dims, None, Excess::OutOfBounds);
        if dims.is_empty() {
            let element = rw.value(Extract::at(rw, vector, &[]));
            vector = rw.value(Broadcast::of([element]).result(vector.ty(rw)));
        }
        write(rw, vector, target, Excess::OutOfBounds);
        rw.replace(op, [])
    }
);
