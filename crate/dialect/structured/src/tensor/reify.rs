//! The sizes of a result in terms of the operands of its op.

use irlab_base::arith::ToValue;
use irlab_ir::View;
use irlab_kit::prelude::*;
use irlab_kit::shapes::{ResultShape, reify_shape};

use super::{CollapseShape, Concat, ExpandShape, ExtractSlice, Pad};
use crate::affine::compute;
use crate::memref;

/// The interface of an op that can work out the sizes of a result with new ops. One that merely knows them has
/// [`ReifyResultShapes`](irlab_kit::shapes::ReifyResultShapes).
pub struct ComputeResultShape(pub fn(&mut Rewriter, Op, Value) -> Matched<List<OpFoldResult>>);

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<CollapseShape>(&ComputeResultShape(collapsed_sizes)),
    Attachment::to_op::<Concat>(&ComputeResultShape(concatenated_sizes)),
    Attachment::to_op::<ExpandShape>(&ComputeResultShape(|rw, op, _| Ok(ExpandShape::wrap(op).sizes(rw)))),
    Attachment::to_op::<memref::ExpandShape>(&ComputeResultShape(|rw, op, _| {
        Ok(memref::ExpandShape::wrap(op).sizes(rw))
    })),
    Attachment::to_op::<ExtractSlice>(&ComputeResultShape(|rw, op, result| {
        Ok(irlab_kit::slice::keep(&ExtractSlice::wrap(op).slice(rw).sizes, &super::kept(rw, op, result)?))
    })),
    Attachment::to_op::<Pad>(&ComputeResultShape(|rw, op, _| Ok(Pad::wrap(op).padded_sizes(rw)))),
];

/// The sizes of a result, without asking the result itself. Those that its type has are static.
pub fn reify(rw: &mut Rewriter, value: Value) -> Matched<List<OpFoldResult>> {
    let op = value.defining_op(rw).or_miss("it is not the result of an op")?;
    let mut sizes = match (op.interface(rw), reify_shape(rw, value)) {
        (Some(ComputeResultShape(compute)), _) => compute(rw, op, value)?,
        (None, Some(ResultShape::Sizes(sizes))) => sizes,
        (None, Some(ResultShape::Like(origin))) if origin.ty(rw).shape(rw).is_some() => {
            super::sizes(rw, origin)
        }
        (None, _) => return miss("its op cannot tell its sizes"),
    };
    let shape = shape_of(rw, value);
    require(sizes.len() == shape.len(), "it has no rank")?;
    for (size, &declared) in sizes.iter_mut().zip(shape).filter(|(_, declared)| **declared != DYNAMIC) {
        *size = OpFoldResult::Static(declared);
    }
    Ok(sizes)
}

/// A value for each dynamic size of a ranked tensor, from the operands of its op if that can tell.
pub fn dynamic_sizes(rw: &mut Rewriter, tensor: Value) -> List<Value> {
    let shape = shape_of(rw, tensor);
    if !shape.contains(&DYNAMIC) {
        return List::new();
    }
    let sizes = reify(rw, tensor).unwrap_or_else(|_| super::sizes(rw, tensor));
    sizes
        .into_iter()
        .zip(shape)
        .filter(|(_, declared)| **declared == DYNAMIC)
        .map(|(size, _)| size.value(rw))
        .collect()
}

fn collapsed_sizes(rw: &mut Rewriter, op: Op, _: Value) -> Matched<List<OpFoldResult>> {
    let op = CollapseShape::wrap(op);
    let mut sizes = List::new();
    for group in op.groups(rw).iter() {
        let factors: List<_> = group.map(|dimension| super::size(rw, op.source(rw), dimension)).collect();
        sizes.push(compute(rw, &factors, &|factors| {
            factors.iter().cloned().fold(1.into(), |all, next| all * next)
        }));
    }
    Ok(sizes)
}

fn concatenated_sizes(rw: &mut Rewriter, op: Op, result: Value) -> Matched<List<OpFoldResult>> {
    let inputs = op.operands(rw);
    let along = Concat::wrap(op).dim(rw) as usize;
    let mut sizes = List::new();
    for (dimension, &declared) in shape_of(rw, result).iter().enumerate() {
        let known = inputs.iter().map(|&input| shape_of(rw, input)[dimension]).find(|&size| size != DYNAMIC);
        sizes.push(match known.filter(|_| dimension != along).unwrap_or(declared) {
            DYNAMIC if dimension != along => super::size(rw, inputs[0], dimension),
            size => OpFoldResult::Static(size),
        });
    }
    if sizes[along] == OpFoldResult::Static(DYNAMIC) {
        let terms: List<_> = inputs.iter().map(|&input| super::size(rw, input, along)).collect();
        sizes[along] =
            compute(rw, &terms, &|terms| terms.iter().cloned().fold(0.into(), |all, next| all + next));
    }
    Ok(sizes)
}
