//! How an op on tensors becomes one on buffers.

use crate::prelude::*;
use crate::shared::destination::destinations;
use crate::shared::slice::Slice;

/// The interface of an op that `one-shot-bufferize` can take to buffers.
pub struct Bufferizable {
    /// What it does with the buffer of a tensor operand.
    pub access: fn(&Ir, Use) -> Access,
    /// Makes the ops on buffers. It gets the op's operands with a buffer for each tensor, which it may
    /// write as `access` says, and gives the op's results in the same way.
    pub rewrite: fn(&mut Rewriter, Op, &[Value]) -> Matched<List<Value>>,
}

#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Access {
    /// Whether it needs the elements.
    pub reads: bool,
    pub writes: bool,
    /// The result that lives in the same buffer, by its position.
    pub result: Option<(usize, Part)>,
}

/// Which part of the buffer of an operand a result has.
#[derive(Clone)]
#[non_exhaustive]
pub enum Part {
    /// All of it, with each element at the same indices.
    Whole,
    Slice(Box<Slice>),
    /// Some of it, or perhaps another buffer.
    Unknown,
}

impl Access {
    pub const NONE: Self = Self { reads: false, writes: false, result: None };
    pub const READ: Self = Self { reads: true, ..Self::NONE };

    pub fn new(reads: bool, writes: bool, result: Option<(usize, Part)>) -> Self {
        Self { reads, writes, result }
    }

    /// That of an op whose first result is a view of the operand.
    pub fn view(part: Part) -> Self {
        Self::new(false, false, Some((0, part)))
    }

    /// That of an op that reads its operands, and updates those that are its destinations.
    pub fn in_destination_style(ir: &Ir, Use { op, index }: Use) -> Self {
        let outputs = destinations(ir, op);
        let earlier = op.operand_slice(ir)[outputs.start.min(index)..index]
            .iter()
            .filter(|operand| is_tensor(ir, operand.ty(ir)));
        Self::new(
            true,
            outputs.contains(&index),
            outputs.contains(&index).then(|| (earlier.count(), Part::Whole)),
        )
    }
}
