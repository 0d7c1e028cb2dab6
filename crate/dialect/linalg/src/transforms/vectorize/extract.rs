//! Vectorizes a `tensor.extract` in the body of a structured op: to a read where its indices allow, or else a gather.

use irlab_base::arith::{self, AddI, MulI, index_constant};
use irlab_ir::Mapping;
use irlab_kit::prelude::*;
use irlab_structured::tensor;
use irlab_structured::vector::{ConstantMask, Extract, Gather, ShapeCast, UNIT};
use irlab_structured::vector::{dims_of, flat_dim, is_vector, vector_of};

use super::Options;
use super::space::{Space, ask_size, broadcast};
use super::transfers::{mask_last, masked_read, minor, poison_element};
use crate::linalg::LoopIndex;

/// How many ops of the body are followed back from an index.
const MAX_DEPTH: u32 = 10;

/// How an index differs from lane to lane.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lanes {
    Same,
    /// By one for each step of the last loop.
    Consecutive,
    Any,
}

fn lanes_of(ir: &Ir, space: &Space, body: Block, index: Value, depth: u32) -> Lanes {
    if index.block(ir) != Some(body) {
        return Lanes::Same;
    }
    let Some(op) = index.defining_op(ir).filter(|_| depth < MAX_DEPTH) else { return Lanes::Any };
    if let Some(asked) = op.cast::<LoopIndex>(ir) {
        return match asked.dim(ir) as usize {
            at if space.static_extents[at] == 1 || space.dims[at] == UNIT => Lanes::Same,
            at if at + 1 == space.dims.len() => Lanes::Consecutive,
            _ => Lanes::Any,
        };
    }
    let operands = op.operand_slice(ir).iter().map(|&operand| lanes_of(ir, space, body, operand, depth + 1));
    match List::from_iter(operands.filter(|&lanes| lanes != Lanes::Same))[..] {
        [] => Lanes::Same,
        [Lanes::Consecutive] if op.is::<AddI>(ir) => Lanes::Consecutive,
        _ => Lanes::Any,
    }
}

pub fn vectorize(
    rw: &mut Rewriter,
    space: &mut Space,
    op: tensor::Extract,
    vectors: &Mapping,
    options: &Options,
) -> Matched<Value> {
    let source = op.tensor(rw);
    let shape = shape_of(rw, source);
    require(
        shape.len() == 1 || options.takes_any_extract,
        "its body has a `tensor.extract` with several indices: give `vectorize_nd_extract`",
    )?;
    let body = op.block(rw).filter(|&body| source.block(rw) != Some(body) && !space.dims.is_empty());
    let body = body.or_miss("it has no loop, or its body makes a tensor")?;
    require(op.result(rw).ty(rw).scalar_width(rw).is_some(), "a vector cannot hold a value of its body")?;
    let ty = vector_of(rw, &space.dims, op.result(rw).ty(rw));
    let every_lane = arith::splat_constant(rw, bools_like(rw, ty), 1)?;
    let zeros = arith::splat_constant(rw, ty, 0)?;
    let origin = List::from_elem(index_constant(rw, 0), shape.len());

    let lanes = |(&index, &size): (&Value, &i64)| {
        if size == 1 { Lanes::Same } else { lanes_of(rw, space, body, index, 0) }
    };
    let mut lanes: List<Lanes> = op.indices(rw).iter().zip(shape).map(lanes).collect();
    let last = lanes.pop().unwrap_or(Lanes::Same);
    let is_row = space.dims.iter().filter(|&&dim| dim != UNIT).count() == 1
        && lanes.iter().all(|&it| it == Lanes::Same);
    let indices: List<Value> = op.indices(rw).into_iter().map(|index| vectors.get(index)).collect();
    if shape.is_empty() || is_row && last != Lanes::Any {
        return Ok(read_row(rw, space, source, &indices, last));
    }

    let mut offsets = broadcast(rw, indices[0], &space.dims);
    for (dimension, &index) in indices.iter().enumerate().skip(1) {
        let size = ask_size(rw, source, dimension);
        let size = broadcast(rw, size, &space.dims);
        let start = rw.value(MulI::of([offsets, size]));
        let index = broadcast(rw, index, &space.dims);
        offsets = rw.value(AddI::of([index, start]));
    }
    let mask = space.mask(rw, &space.all_loops());
    let gathered = rw.value(
        Gather::of([source]).indices(&origin).offsets(offsets).mask(every_lane).value(zeros).result(ty),
    );
    Ok(mask_last(rw, mask).unwrap_or(gathered))
}

/// Reads one element for all lanes, or consecutive ones, from where the first lane points.
fn read_row(rw: &mut Rewriter, space: &mut Space, source: Value, indices: &[Value], last: Lanes) -> Value {
    let first_lane = |&index: &Value| {
        if !is_vector(rw, index) {
            return index;
        }
        let flat = flat_dim(&dims_of(rw, index));
        let row = rw.value(ShapeCast::of([index]).result(vector_of(rw, &[flat], index.ty(rw))));
        rw.value(Extract::at(rw, row, &[0]))
    };
    let start: List<Value> = indices.iter().map(first_lane).collect();
    let rank = space.dims.len();
    let along = if last == Lanes::Same { 0 } else { rank.min(start.len()) };
    let mut parts = minor(source, start, along);
    parts.axes.insert_from_slice(0, &vec![None; rank - along]);
    parts.in_bounds = List::from_elem(true, rank);
    let padding = poison_element(rw, source);
    let mask = match last {
        Lanes::Same => {
            let ty = vector_of(rw, &[UNIT], rw.bool_type());
            Some(rw.value(ConstantMask::draft().mask_dim_sizes(Integers(List::from_slice(&[1]))).result(ty)))
        }
        _ => space.mask(rw, &space.all_loops()[rank - along..]),
    };
    masked_read(rw, &parts, &space.dims, padding, mask)
}
