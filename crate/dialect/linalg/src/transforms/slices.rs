//! Making the ops that take parts of arrays, pad them and copy them.

use irlab_base::arith;
use irlab_ir::Mapping;
use irlab_kit::destination::{destinations, result_types};
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_structured::memref::SubView;
use irlab_structured::tensor::{self, ExtractSlice, InsertSlice, Pad};

use super::indices::ZERO;
use crate::linalg::{self, Structured};

/// The slice of these sizes at the origin.
pub fn prefix(sizes: List<OpFoldResult>) -> Slice {
    Slice::dense(List::from_elem(ZERO, sizes.len()), sizes)
}

/// A part of a tensor or of a memref, of the same rank.
pub fn extract(rw: &mut Rewriter, array: Value, slice: &Slice) -> Matched<Value> {
    let (shape, _) = OpFoldResult::split(&slice.sizes);
    require(shape.iter().all(|&size| size >= 0 || size == DYNAMIC), "a tile would have a negative size")?;
    require(slice.check_bounds(shape_of(rw, array)).is_ok(), "a tile would lie outside its operand")?;
    if is_tensor(rw, array.ty(rw)) {
        return Ok(rw.value(slice.draft::<ExtractSlice>(array, tensor::with_shape(rw, array.ty(rw), &shape))));
    }
    let draft = SubView::new(rw, array, slice, &vec![true; shape.len()])?;
    Ok(rw.value(draft))
}

pub fn insert(rw: &mut Rewriter, part: Value, whole: Value, slice: &Slice) -> Value {
    rw.value(slice.draft_after::<InsertSlice>(&[part, whole]))
}

pub fn empty_like(rw: &mut Rewriter, like: Value, sizes: &[OpFoldResult]) -> Value {
    rw.value(tensor::Empty::new(rw, like.ty(rw), sizes))
}

/// Copies an op in destination style with other operands, whose types its results follow.
pub fn clone_with(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Op {
    let copy = rw.clone_op(op, &mut Mapping::default());
    rw.set_operands(copy, operands);
    for (result, ty) in copy.results(rw).zip(result_types(rw, &operands[destinations(rw, op)])) {
        rw.set_type(result, ty);
        // The name stays with what replaces the original.
        rw.set_value_name(result, None);
    }
    copy
}

/// Gives a structured op without a body a copy of that of another.
pub fn copy_body(rw: &mut Rewriter, from: Structured, to: Structured) -> Matched {
    let place = rw.place();
    let body = body_of(rw, from.body(rw))?;
    let mut mapping = Mapping::default();
    for (old, new) in body.block.arguments(rw).into_iter().zip(to.start_body(rw)) {
        mapping.insert(old, new);
    }
    let yielded = body.copy(rw, &mut mapping);
    rw.create(linalg::Yield::of(yielded));
    rw.set_place(place);
    Ok(())
}

pub fn copy(rw: &mut Rewriter, source: Value, target: Value) -> Matched<Op> {
    Ok(linalg::build_named(rw, linalg::Copy::NAME, [source, target], None)?.op())
}

pub fn transpose(rw: &mut Rewriter, source: Value, target: Value, order: &[i64]) -> Matched<Op> {
    let order = rw.int_array(64, order.iter().copied());
    Ok(linalg::build_named(rw, linalg::Transpose::NAME, [source, target], Some(order))?.op())
}

/// The zero of the element type of an array.
pub fn zero_element(rw: &mut Rewriter, array: Value) -> Matched<Value> {
    let element = array.ty(rw).element_or_self(rw);
    match element.float_format(rw) {
        Some(format) => Ok(rw.value(arith::Constant::new(rw.float_attr(Float::from_f64(format, 0.0))))),
        None => {
            require(
                element.is_index(rw) || element.signless_width(rw).is_some(),
                "its elements have no zero",
            )?;
            Ok(rw.value(arith::Constant::new(rw.int_attr(element, 0))))
        }
    }
}

/// Gives an op that makes a tensor the body that yields one value everywhere.
pub fn yield_everywhere(rw: &mut Rewriter, op: Op, filler: Value) {
    let place = rw.place();
    let rank = shape_of(rw, op.result_at(rw, 0)).len();
    let block = rw.append_block(op.regions(rw)[0], &vec![rw.index_type(); rank]);
    rw.set_place(Place::End(block));
    rw.create(tensor::Yield::of([filler]));
    rw.set_place(place);
}

/// A `tensor.pad` whose result has this shape.
pub fn pad(
    rw: &mut Rewriter,
    source: Value,
    [low, high]: [&[OpFoldResult]; 2],
    shape: &[i64],
    filler: Value,
) -> Pad {
    let (static_low, low) = OpFoldResult::split(low);
    let (static_high, high) = OpFoldResult::split(high);
    let mut draft = Pad::of([source]).low(&low).high(&high).static_low(Integers(static_low));
    let op = rw.create(draft.static_high(Integers(static_high)).result(tensor::with_shape(
        rw,
        source.ty(rw),
        shape,
    )));
    yield_everywhere(rw, op.op(), filler);
    op
}

/// The value that all padding has, where it can be used outside the op.
pub fn filler_of(rw: &mut Rewriter, op: Pad) -> Matched<Value> {
    let filler = op.filler(rw).or_miss("its padding differs from place to place")?;
    let inner = filler.defining_op(rw).filter(|inner| inner.parent(rw) == Some(op.op()));
    Ok(inner.map_or(filler, |inner| rw.clone_op(inner, &mut Mapping::default()).result_at(rw, 0)))
}
