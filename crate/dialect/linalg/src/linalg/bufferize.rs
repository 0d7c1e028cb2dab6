//! How the ops of `linalg` come to work on buffers.

use irlab_ir::View;
use irlab_structured::bufferization::models::{overwrite_access, same_op};
use irlab_structured::bufferization::{Access, Bufferizable};

use super::Structured;

pub const STRUCTURED: Bufferizable = Bufferizable::new(
    |ir, found| {
        let op = Structured::wrap(found.op);
        let mut access = Access::in_destination_style(ir, found);
        access.reads = op.reads(ir, found.index) || access.writes && !op.covers(ir, found.index);
        access
    },
    same_op,
)
.elementwise_on(|ir, op, operands| Structured::wrap(op).is_elementwise_on(ir, operands));

/// For an op that replaces all elements of its destination.
pub const OVERWRITING: Bufferizable = Bufferizable::new(overwrite_access, same_op);
