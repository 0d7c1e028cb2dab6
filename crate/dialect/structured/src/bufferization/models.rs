//! [`Bufferizable`] for the ops of this dialect and for `arith.select`, and the parts that others build theirs from.

use irlab_base::arith;
use irlab_ir::View;
use irlab_kit::destination::destinations;
use irlab_kit::flow::remake;
use irlab_kit::prelude::*;

use super::buffers::{cast, common_type, duplicate};
use super::{
    Access, AllocTensor, Bufferizable, Contents, DeallocTensor, MaterializeInDestination, Part, ToBuffer,
    ToTensor, cast_or_copy,
};
use crate::memref;

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<AllocTensor>(&ALLOC_TENSOR),
    Attachment::to_op::<DeallocTensor>(&Bufferizable::new(|_, _| Access::NONE, free)),
    Attachment::to_op::<MaterializeInDestination>(&MATERIALIZE),
    Attachment::to_op::<MaterializeInDestination>(&irlab_kit::slice::CopiesToDestination),
    Attachment::to_op::<ToBuffer>(&Bufferizable::new(to_buffer_access, to_buffer)),
    Attachment::to_op::<ToTensor>(&TO_TENSOR),
    Attachment::to_op::<arith::Constant>(&CONSTANT),
    Attachment::to_op::<arith::Select>(&SELECT),
];

const ALLOC_TENSOR: Bufferizable =
    Bufferizable::new(|_, _| Access::READ, start_as_copy).allocating().making(|ir, op| {
        if AllocTensor::wrap(op).copy(ir).is_some() { Contents::Writable } else { Contents::Undefined }
    });

const MATERIALIZE: Bufferizable = Bufferizable::new(
    |ir, found| Access { must_be_in_place: true, ..overwrite_access(ir, found) },
    materialize,
)
.elementwise_on(|_, _, _| true);

const TO_TENSOR: Bufferizable = Bufferizable::new(|_, _| Access::NONE, to_tensor).making(|ir, op| {
    let op = ToTensor::wrap(op);
    if op.restrict(ir) && op.writable(ir) {
        Contents::Writable
    } else {
        Contents::ReadOnly("it is not marked `restrict writable`")
    }
});

/// The pass makes its global, since it knows which there are already.
const CONSTANT: Bufferizable = Bufferizable::new(|_, _| Access::NONE, |_, _, _| miss("it needs a global"))
    .making(|_, _| Contents::ReadOnly("it is a constant"));

/// A tensor of conditions chooses element by element, which no choice of a buffer does.
const SELECT: Bufferizable = Bufferizable::new(|_, _| Access::view(Part::Whole), select)
    .only_if(|ir, op| !is_tensor(ir, op.operand(ir, 0).ty(ir)));

pub type Made = Matched<List<Value>>;

pub fn one(value: Value) -> Made {
    Ok(List::from_slice(&[value]))
}

pub fn result_type(ir: &Ir, op: Op) -> Type {
    op.result_at(ir, 0).ty(ir)
}

/// Of an op that replaces all elements of its destination.
pub fn overwrite_access(ir: &Ir, found: Use) -> Access {
    let mut access = Access::in_destination_style(ir, found);
    access.reads = !access.writes;
    access
}

/// The same op on the buffers. Its tensor results are the buffers that it writes.
pub fn same_op(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let mut state = op.state(rw);
    let mut outputs = destinations(rw, op);
    if outputs.is_empty() {
        outputs = 0..operands.len();
    }
    let written: List<Value> = outputs
        .filter(|&index| operands[index] != op.operand(rw, index))
        .map(|index| operands[index])
        .collect();
    state.operands = operands.into();
    state.results.retain(|&mut ty| !is_tensor(rw, ty));
    let new = remake(rw, op, state);
    Ok(if new.results(rw).len() == op.results(rw).len() { new.results(rw).collect() } else { written })
}

fn start_as_copy(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    let buffer = operands[operands.len() - 1];
    if AllocTensor::wrap(op).copy(rw).is_some() {
        rw.create(memref::Copy::of([operands[0], buffer]));
    }
    one(buffer)
}

fn to_buffer_access(ir: &Ir, found: Use) -> Access {
    let writes = !ToBuffer::wrap(found.op).read_only(ir);
    Access { escapes: true, ..Access::new(true, writes, None) }
}

fn free(rw: &mut Rewriter, _: Op, operands: &[Value]) -> Made {
    rw.create(memref::Dealloc::of([operands[0]]));
    Ok(List::new())
}

fn select(rw: &mut Rewriter, _: Op, operands: &[Value]) -> Made {
    let ty = common_type(rw, &operands[1..])?;
    let operands = [operands[0], cast(rw, operands[1], ty)?, cast(rw, operands[2], ty)?];
    one(rw.value(arith::Select::of(operands)))
}

/// It is asked for only where something else may write to the buffer while the tensor is in use.
fn to_tensor(rw: &mut Rewriter, _: Op, operands: &[Value]) -> Made {
    one(duplicate(rw, operands[0], None)?)
}

fn to_buffer(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    one(cast_or_copy(rw, operands[0], result_type(rw, op))?)
}

fn materialize(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Made {
    rw.create(memref::Copy::of([operands[0], operands[1]]));
    Ok(op.results(rw).map(|_| operands[1]).collect())
}
