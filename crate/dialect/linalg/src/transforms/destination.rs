//! Restates the ops that make a tensor so that they write to a destination.

use irlab_base::arith::index_constant;
use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_structured::bufferization::AllocTensor;
use irlab_structured::tensor::{self, FromElements, Generate, Pad, reify::reify};
use irlab_structured::vector::position_of;

use super::indices::is_zero;
use super::slices::{copy, empty_like, filler_of, insert};
use crate::linalg::{self, Fill, Generic, Indexing, LoopIndex};

/// Gives the op whose result replaces that of `op`.
pub fn rewrite_in_destination_style(rw: &mut Rewriter, op: Op) -> Matched<Op> {
    rw.focus(op);
    let result = if let Some(pad) = op.cast::<Pad>(rw) {
        of_pad(rw, pad)?
    } else if let Some(generate) = op.cast::<Generate>(rw) {
        let empty = rw.value(tensor::Empty::of(generate.sizes(rw)).result(generate.result(rw).ty(rw)));
        generate_into(rw, op, empty)?
    } else {
        of_elements(
            rw,
            op.cast(rw).or_miss("it is not a `tensor.from_elements`, `tensor.generate` or `tensor.pad`")?,
        )
    };
    rw.replace(op, [result])?;
    result.defining_op(rw).or_miss("nothing replaces it")
}

fn of_elements(rw: &mut Rewriter, op: FromElements) -> Value {
    let shape = shape_of(rw, op.result(rw));
    let mut result = rw.value(tensor::Empty::draft().result(op.result(rw).ty(rw)));
    let elements = op.elements(rw);
    let longest = shape.iter().copied().max().unwrap_or(0).min(elements.len() as i64);
    let numbers: Vec<Value> = (0..longest).map(|number| index_constant(rw, number)).collect();
    for (number, element) in (0..).zip(elements) {
        let indices: List<Value> =
            position_of(number, shape).iter().map(|&index| numbers[index as usize]).collect();
        result = rw.value(tensor::Insert::of([element, result]).indices(&indices));
    }
    result
}

/// A `linalg.generic` with the region of an op, which takes the indices of an element.
fn generate_into(rw: &mut Rewriter, op: Op, empty: Value) -> Matched<Value> {
    let rank = shape_of(rw, empty).len();
    let generic = Generic::build(
        rw,
        &[],
        &[empty],
        &Indexing::reducing_to_last(vec![AffineMap::identity(rank as u32)]),
    );
    generic.start_body(rw);
    let indices: List<Value> = (0..rank).map(|at| rw.value(LoopIndex::new(rw, at))).collect();
    let element = body_of(rw, op.regions(rw)[0])?.inline(rw, rw.place(), &indices);
    rw.create(linalg::Yield::of(element));
    rw.set_place(Place::Before(op));
    Ok(generic.result_at(rw, 0))
}

fn of_pad(rw: &mut Rewriter, op: Pad) -> Matched<Value> {
    let [low, high] = op.padding(rw);
    let source = op.source(rw);
    let sizes = reify(rw, op.result(rw))?;
    if op.nofold(rw) && low.iter().chain(&high).all(|&amount| is_zero(rw, amount)) {
        // The pad is there to get a new buffer.
        let fresh =
            rw.value(AllocTensor::draft().sizes(&OpFoldResult::split(&sizes).1).result(op.result(rw).ty(rw)));
        return Ok(copy(rw, source, fresh)?.result_at(rw, 0));
    }
    let empty = empty_like(rw, op.result(rw), &sizes);
    let background = match filler_of(rw, op) {
        Ok(filler) => Fill::build(rw, filler, empty)?.result_at(rw, 0),
        Err(_) => generate_into(rw, op.op(), empty)?,
    };
    let slice = Slice::dense(low, tensor::sizes(rw, source));
    let inserted = insert(rw, source, background, &slice);
    Ok(tensor::cast_to(rw, inserted, op.result(rw).ty(rw)))
}
