//! How the ops on tensors become ops on buffers.

use irlab_base::arith::index_constant;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;

use crate::affine::compute;
use crate::bufferization::buffers::{buffer_type, cast, duplicate, general_type, is_contiguous, is_plain};
use crate::bufferization::models::{Made, one, overwrite_access, result_type};
use crate::bufferization::{Access, Bufferizable, Contents, Part};
use crate::reshapes::{Collapse, Expansion};
use crate::{memref, tensor};

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<tensor::Cast>(&Bufferizable::new(|_, _| Access::view(Part::Whole), retype)),
    Attachment::to_op::<tensor::CollapseShape>(&RESHAPE),
    Attachment::to_op::<tensor::Concat>(&Bufferizable::new(|_, _| Access::READ, concatenate).allocating()),
    Attachment::to_op::<tensor::Dim>(&Bufferizable::new(|_, _| Access::NONE, query::<memref::Dim>)),
    Attachment::to_op::<tensor::Empty>(&EMPTY),
    Attachment::to_op::<tensor::ExpandShape>(&RESHAPE),
    Attachment::to_op::<tensor::Extract>(&Bufferizable::new(|_, _| Access::READ, query::<memref::Load>)),
    Attachment::to_op::<tensor::ExtractSlice>(&Bufferizable::new(extraction_access, extract_slice)),
    Attachment::to_op::<tensor::FromElements>(
        &Bufferizable::new(|_, _| Access::READ, store_elements).allocating(),
    ),
    Attachment::to_op::<tensor::Insert>(&Bufferizable::new(Access::in_destination_style, store)),
    Attachment::to_op::<tensor::InsertSlice>(&Bufferizable::new(insertion_access, insert_slice)),
    Attachment::to_op::<tensor::ParallelInsertSlice>(&Bufferizable::new(parallel_access, insert_slice)),
    Attachment::to_op::<tensor::Rank>(&Bufferizable::new(|_, _| Access::NONE, query::<memref::Rank>)),
    Attachment::to_op::<tensor::Reshape>(&RESHAPE),
];

const EMPTY: Bufferizable =
    Bufferizable::new(|_, _| Access::READ, |_, _, operands| one(operands[operands.len() - 1]))
        .allocating()
        .making(|_, _| Contents::Undefined);
const RESHAPE: Bufferizable = Bufferizable::new(reshape_access, reshape);

fn extraction_access(ir: &Ir, found: Use) -> Access {
    Access::view(Part::Slice(Slice::of(ir, found.op).into()))
}

fn insertion_access(ir: &Ir, found: Use) -> Access {
    let slice = Slice::of(ir, found.op);
    let mut sizes = slice.sizes.iter().zip(shape_of(ir, found.op.operand(ir, 1)));
    let is_whole = slice.is_prefix(ir) && sizes.all(|(size, &all)| size.constant(ir) == Some(all));
    if is_whole { overwrite_access(ir, found) } else { Access::in_destination_style(ir, found) }
}

/// Several threads write to the destination at once, so a copy of it would be of no use.
fn parallel_access(_: &Ir, found: Use) -> Access {
    if found.index == 0 {
        Access::READ
    } else {
        Access { must_be_in_place: true, ..Access::new(false, true, None) }
    }
}

/// All but an expansion may have to copy the source.
fn reshape_access(ir: &Ir, found: Use) -> Access {
    let may_copy = !found.op.is::<tensor::ExpandShape>(ir);
    Access::new(may_copy, false, (found.index == 0).then_some((0, Part::Whole)))
}

fn store_elements(rw: &mut Rewriter, _: Op, operands: &[Value]) -> Made {
    let (&buffer, elements) = operands.split_last().or_miss("it has no buffer")?;
    let shape = shape_of(rw, buffer);
    let longest = shape.iter().copied().max().unwrap_or(0).min(elements.len() as i64);
    let numbers: Vec<Value> = (0..longest).map(|number| index_constant(rw, number)).collect();
    for (number, &element) in (0..).zip(elements) {
        let position = crate::vector::position_of(number, shape);
        let indices: List<Value> = position.into_iter().map(|index| numbers[index as usize]).collect();
        rw.create(memref::Store::of([element, buffer]).indices(&indices));
    }
    one(buffer)
}

fn concatenate(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let (&buffer, inputs) = operands.split_last().or_miss("it has no buffer")?;
    let along = op.cast::<tensor::Concat>(rw).or_miss("it is no concatenation")?.dim(rw) as usize;
    let sizes = tensor::sizes(rw, buffer);
    let mut slice = Slice::dense(List::from_elem(OpFoldResult::Static(0), sizes.len()), sizes);
    for &input in inputs {
        slice.sizes[along] = tensor::size(rw, input, along);
        let slot = rw.value(memref::SubView::new(rw, buffer, &slice, &vec![true; slice.sizes.len()])?);
        rw.create(memref::Copy::of([input, slot]));
        let ends = [slice.offsets[along], slice.sizes[along]];
        slice.offsets[along] = compute(rw, &ends, &|ends| ends[0].clone() + ends[1].clone());
    }
    one(buffer)
}

/// Asks the buffer the same, by an op of the kind `T`.
fn query<T: TypedOp>(rw: &mut Rewriter, _: Op, operands: &[Value]) -> Made {
    one(rw.value(Draft::<T>::new(operands.iter().copied())))
}

fn store(rw: &mut Rewriter, _: Op, operands: &[Value]) -> Made {
    rw.create(memref::Store::of(operands.iter().copied()));
    one(operands[1])
}

fn retype(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let from = operands[0].ty(rw);
    let to = result_type(rw, op);
    let layout = from.get::<MemRefType>(rw).map(|from| from.layout);
    let layout = layout
        .unwrap_or(general_type(rw, to, false)?.get::<MemRefType>(rw).and_then(|general| general.layout));
    one(cast(rw, operands[0], buffer_type(rw, to, layout, memref::memory_space(rw, from))?)?)
}

/// The view of a buffer that the slice of an op picks, with the dimensions that the tensor `part` has.
fn subview(rw: &mut Rewriter, op: Op, buffer: Value, part: Value) -> Matched<Value> {
    // Of dimensions that could equally be dropped, MLIR keeps the first here.
    let mut wanted = shape_of(rw, part).iter().peekable();
    let is_kept: List<bool> =
        Slice::of(rw, op).sizes.iter().map(|size| wanted.next_if_eq(&&size.size()).is_some()).collect();
    Ok(rw.value(memref::SubView::new(rw, buffer, &Slice::of(rw, op), &is_kept)?))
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
    let mut source = operands[0];
    let ty = result_type(rw, op);
    if let Some(op) = op.cast::<tensor::ExpandShape>(rw) {
        let view = memref::expanded(
            rw,
            memref::ranked(rw, source),
            &op.groups(rw),
            shape_of(rw, op.result(rw)).into(),
        );
        let declared = shape_of(rw, op.result(rw)).iter().zip(op.sizes(rw));
        let sizes: List<_> = declared
            .map(|(&size, given)| if size == DYNAMIC { given } else { OpFoldResult::Static(size) })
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
