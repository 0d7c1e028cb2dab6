//! How the ops that move vectors to and from tensors come to work on buffers.

use irlab_kit::prelude::*;

use super::{Gather, Scatter, TransferRead, TransferWrite};
use crate::bufferization::models::same_op;
use crate::bufferization::{Access, Bufferizable, Part};

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<Gather>(&READ),
    Attachment::to_op::<Scatter>(&UPDATE),
    Attachment::to_op::<TransferRead>(&READ),
    Attachment::to_op::<TransferWrite>(&Bufferizable::new(write_access, same_op)),
];

const READ: Bufferizable = Bufferizable::new(|_, _| Access::READ, same_op);
const UPDATE: Bufferizable =
    Bufferizable::new(|_, _| Access::new(true, true, Some((0, Part::Whole))), same_op);

/// A write of all of a tensor needs none of its old elements.
fn write_access(ir: &Ir, found: Use) -> Access {
    let is_whole = found.op.cast::<TransferWrite>(ir).is_some_and(|write| write.covers_base(ir));
    Access::new(!is_whole, true, Some((0, Part::Whole)))
}
