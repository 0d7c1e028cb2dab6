//! How the ops that move vectors to and from tensors come to work on buffers.

use irlab_kit::prelude::*;

use super::{Gather, Scatter, TransferRead, TransferWrite};
use crate::bufferization::models::same_op;
use crate::bufferization::{Access, Bufferizable, Part};

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<Gather>(&READ),
    Attachment::to_op::<Scatter>(&UPDATE),
    Attachment::to_op::<TransferRead>(&READ),
    Attachment::to_op::<TransferWrite>(&UPDATE),
];

const READ: Bufferizable = Bufferizable::new(|_, _| Access::READ, same_op);
const UPDATE: Bufferizable =
    Bufferizable::new(|_, _| Access::new(true, true, Some((0, Part::Whole))), same_op);
