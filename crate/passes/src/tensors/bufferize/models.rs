//! [`Bufferizable`] for the ops of the dialects that come with irlab.

use irlab_dialects::bufferization::{
    Access, AllocTensor, Bufferizable, DeallocTensor, MaterializeInDestination, Part, ToBuffer, ToTensor,
    cast_or_copy,
};
use irlab_dialects::linalg::{Softmax, Structured};
use irlab_dialects::prelude::*;
use irlab_dialects::shared::destination::destinations;
use irlab_dialects::shared::flow::remake;
use irlab_dialects::shared::regroup::{Collapse, Expansion};
use irlab_dialects::shared::slice::Slice;
use irlab_dialects::{arith, memref, tensor, vector};
use irlab_ir::View;

use super::buffers::{buffer_type, cast, common_type, duplicate, general_type, is_contiguous, is_plain};

type Made = Matched<List<Value>>;

/// The interface of an op: its own, or else the one that is listed here.
pub fn of<'c>(ir: &Ir<'c>, op: Op) -> Option<&'c Bufferizable> {
    let is_structured = Structured::of(ir, op).is_some().then_some(&STRUCTURED);
    let listed = || MODELS.iter().find(|(names, _)| names.contains(&op.name(ir))).map(|(_, model)| model);
    let is_lane_wise = op.is::<arith::Select>(ir) && super::has_tensor_type(ir, op.operand(ir, 0));
    op.interface(ir).or(is_structured).or_else(listed).filter(|_| !is_lane_wise)
}

const STRUCTURED: Bufferizable = Bufferizable {
    access: |ir, found| {
        let (op, mut access) = (Structured::wrap(found.op), Access::in_destination_style(ir, found));
        access.reads = op.reads(ir, found.index) || access.writes && !op.covers(ir, found.index);
        access
    },
    rewrite: same_op,
};

#[rustfmt::skip]
static MODELS: &[(&[&str], Bufferizable)] = &[
    (&[tensor::Dim::NAME, tensor::Rank::NAME], Bufferizable { access: |_, _| Access::NONE, rewrite: query }),
    (&[tensor::Extract::NAME], Bufferizable { access: |_, _| Access::READ, rewrite: query }),
    (&[tensor::Insert::NAME], Bufferizable { access: Access::in_destination_style, rewrite: store }),
    (&[tensor::Empty::NAME, AllocTensor::NAME], Bufferizable { access: |_, _| Access::READ, rewrite: allocate }),
    (&[tensor::Cast::NAME], Bufferizable { access: |_, _| Access::view(Part::Whole), rewrite: retype }),
    (&[tensor::ExtractSlice::NAME], Bufferizable { access: |ir, found| Access::view(Part::Slice(Slice::of(ir, found.op).into())), rewrite: extract_slice }),
    (&[tensor::InsertSlice::NAME], Bufferizable { access: insertion_access, rewrite: insert_slice }),
    (&[tensor::ParallelInsertSlice::NAME], Bufferizable { access: |_, _| Access::READ, rewrite: insert_slice }),
    (&[tensor::ExpandShape::NAME, tensor::CollapseShape::NAME, tensor::Reshape::NAME], Bufferizable { access: reshape_access, rewrite: reshape }),
    (&[arith::Select::NAME], Bufferizable { access: |_, _| Access::view(Part::Whole), rewrite: select }),
    (&[ToTensor::NAME], Bufferizable { access: |_, _| Access::NONE, rewrite: to_tensor }),
    (&[ToBuffer::NAME], Bufferizable { access: |ir, found| Access::new(true, !ToBuffer::wrap(found.op).read_only(ir), None), rewrite: to_buffer }),
    (&[DeallocTensor::NAME], Bufferizable { access: |_, _| Access::NONE, rewrite: free }),
    (&[MaterializeInDestination::NAME], Bufferizable { access: overwrite_access, rewrite: materialize }),
    (&[Softmax::NAME], Bufferizable { access: overwrite_access, rewrite: same_op }),
    (&[vector::TransferRead::NAME, vector::Gather::NAME], Bufferizable { access: |_, _| Access::READ, rewrite: same_op }),
    (&[vector::TransferWrite::NAME, vector::Scatter::NAME], Bufferizable { access: |_, _| Access::new(true, true, Some((0, Part::Whole))), rewrite: same_op }),
];

fn one(value: Value) -> Made {
    Ok(List::from_slice(&[value]))
}

fn result_type(ir: &Ir, op: Op) -> Type {
    op.result_at(ir, 0).ty(ir)
}

/// Of an op that replaces all elements of its destination.
fn overwrite_access(ir: &Ir, found: Use) -> Access {
    let mut access = Access::in_destination_style(ir, found);
    access.reads = !access.writes;
    access
}

fn insertion_access(ir: &Ir, found: Use) -> Access {
    let slice = Slice::of(ir, found.op);
    let mut sizes = slice.sizes.iter().zip(tensor::shape(ir, found.op.operand(ir, 1)));
    let is_whole = slice.is_prefix(ir) && sizes.all(|(size, &all)| size.constant(ir) == Some(all));
    if is_whole { overwrite_access(ir, found) } else { Access::in_destination_style(ir, found) }
}

fn reshape_access(_: &Ir, found: Use) -> Access {
    if found.index == 0 { Access::view(Part::Unknown) } else { Access::READ }
}

/// The same op on the buffers. Its tensor results are the buffers that it writes.
fn same_op(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let mut state = op.state(rw);
    let outputs =
        Some(destinations(rw, op)).filter(|outputs| !outputs.is_empty()).unwrap_or(0..operands.len());
    let written: List<Value> = outputs
        .filter(|&index| operands[index] != op.operand(rw, index))
        .map(|index| operands[index])
        .collect();
    state.operands = operands.into();
    state.results.retain(|&mut ty| !is_tensor(rw, ty));
    let new = remake(rw, op, state);
    Ok(if new.results(rw).len() == op.results(rw).len() { new.results(rw).collect() } else { written })
}

fn query(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let operands = operands.iter().copied();
    one(match op.name(rw) {
        tensor::Dim::NAME => rw.value(memref::Dim::of(operands)),
        tensor::Rank::NAME => rw.value(memref::Rank::of(operands)),
        _ => rw.value(memref::Load::of(operands)),
    })
}

fn store(rw: &mut Rewriter, _: Op, operands: &[Value]) -> Made {
    rw.create(memref::Store::of(operands.iter().copied()));
    one(operands[1])
}

fn allocate(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let (given, memory_space) = (op.cast::<AllocTensor>(rw), op.attribute(rw, "memory_space"));
    if given.is_some_and(|op| op.copy(rw).is_some()) {
        return one(duplicate(rw, operands[0], memory_space)?);
    }
    require(result_type(rw, op).is::<TensorType>(rw), "no buffer of unknown rank can be made")?;
    let (sizes, ty) = (
        given.map_or(operands.into(), |op| op.sizes(rw)),
        buffer_type(rw, result_type(rw, op), None, memory_space)?,
    );
    one(rw.value(memref::Alloc::of([]).field(&sizes).result(ty)))
}

fn free(rw: &mut Rewriter, _: Op, operands: &[Value]) -> Made {
    rw.create(memref::Dealloc::of([operands[0]]));
    Ok(List::new())
}

fn retype(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let (from, to) = (operands[0].ty(rw), result_type(rw, op));
    let layout = from.get::<MemRefType>(rw).map(|from| from.layout);
    let layout = layout
        .unwrap_or(general_type(rw, to, false)?.get::<MemRefType>(rw).and_then(|general| general.layout));
    one(cast(rw, operands[0], buffer_type(rw, to, layout, memref::memory_space(rw, from))?)?)
}

/// The view of a buffer that the slice of an op picks, with the dimensions that the tensor `part` has.
fn subview(rw: &mut Rewriter, op: Op, buffer: Value, part: Value) -> Matched<Value> {
    Ok(rw.value(memref::SubView::new(rw, buffer, &Slice::of(rw, op), &tensor::kept(rw, op, part)?)?))
}

fn extract_slice(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    one(subview(rw, op, operands[0], op.result_at(rw, 0))?)
}

fn insert_slice(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let slot = subview(rw, op, operands[1], op.operand(rw, 0))?;
    rw.create(memref::Copy::of([operands[0], slot]));
    Ok(op.results(rw).map(|_| operands[1]).collect())
}

/// A view where the layout allows one, and else a view of a copy.
fn reshape(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let (mut source, ty) = (operands[0], result_type(rw, op));
    if let Some(op) = op.cast::<tensor::ExpandShape>(rw) {
        let view = memref::expanded(
            rw,
            memref::ranked(rw, source),
            &op.groups(rw),
            tensor::shape(rw, op.result(rw)).into(),
        );
        let declared = tensor::shape(rw, op.result(rw)).iter().zip(op.sizes(rw));
        let sizes: List<_> = declared
            .map(
                |(&size, given)| {
                    if size == DYNAMIC { given } else { irlab_dialects::shared::mixed::Mixed::Static(size) }
                },
            )
            .collect();
        return one(Expansion::build(
            rw,
            source,
            op.groups(rw),
            &sizes,
            view.or_miss("the source is not strided")?.intern(rw),
        ));
    }
    if let Some(op) = op.cast::<tensor::CollapseShape>(rw) {
        if !is_contiguous(rw, memref::ranked(rw, source), &op.groups(rw).0) {
            source = duplicate(rw, source, None)?;
        }
        let view = memref::collapsed(rw, memref::ranked(rw, source), &op.groups(rw))
            .or_miss("the source is not contiguous")?;
        return one(Collapse::build(rw, source, op.groups(rw), view.intern(rw)));
    }
    if !is_plain(rw, source.ty(rw)) {
        source = duplicate(rw, source, None)?;
    }
    one(rw.value(memref::Reshape::of([source, operands[1]]).result(buffer_type(
        rw,
        ty,
        None,
        memref::memory_space(rw, source.ty(rw)),
    )?)))
}

fn select(rw: &mut Rewriter, _: Op, operands: &[Value]) -> Made {
    let ty = common_type(rw, &operands[1..])?;
    let operands = [operands[0], cast(rw, operands[1], ty)?, cast(rw, operands[2], ty)?];
    one(rw.value(arith::Select::of(operands)))
}

/// Without `restrict`, something else may write to the buffer while the tensor is in use.
fn to_tensor(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let from = operands[0].ty(rw);
    let ty = buffer_type(
        rw,
        result_type(rw, op),
        from.get::<MemRefType>(rw).and_then(|from| from.layout),
        memref::memory_space(rw, from),
    )?;
    let buffer = cast(rw, operands[0], ty)?;
    one(if ToTensor::wrap(op).restrict(rw) { buffer } else { duplicate(rw, buffer, None)? })
}

fn to_buffer(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    one(cast_or_copy(rw, operands[0], result_type(rw, op))?)
}

fn materialize(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    rw.create(memref::Copy::of([operands[0], operands[1]]));
    Ok(op.results(rw).map(|_| operands[1]).collect())
}
