//! How an op on tensors becomes one on buffers.

use irlab_kit::destination::destinations;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;

/// The interface of an op that `one-shot-bufferize` can take to buffers.
#[non_exhaustive]
pub struct Bufferizable {
    /// What it does with the buffer of a tensor operand.
    pub access: fn(&Ir, Use) -> Access,

    pub rewrite: Rewriting,
    /// Whether it needs a new buffer for its result. That then follows the operands which it gets.
    pub allocates: bool,
    /// Whether that can be done for this very op.
    pub applies: fn(&Ir, Op) -> bool,
    /// What is in the buffers of the results that are not in an operand's.
    pub contents: fn(&Ir, Op) -> Contents,
    /// Whether it is done with each element of one of these operands before it writes that of the other.
    pub is_elementwise_on: fn(&Ir, Op, [usize; 2]) -> bool,
}

#[derive(Clone, Copy)]
pub enum Rewriting {
    /// Makes the ops on buffers. It gets the op's operands with a buffer for each tensor, which it may
    /// write as `access` says, and gives the op's results in the same way.
    OnBuffers(fn(&mut Rewriter, Op, &[Value]) -> Matched<List<Value>>),
    /// Replaces the op by others on tensors, which write only to new ones.
    Decompose(fn(&mut Rewriter, Op) -> Matched),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    Writable,
    /// Nothing yet, so a copy needs none of it.
    Undefined,
    /// It must not be written, for this reason.
    ReadOnly(&'static str),
}

impl Bufferizable {
    pub const fn new(
        access: fn(&Ir, Use) -> Access,
        rewrite: fn(&mut Rewriter, Op, &[Value]) -> Matched<List<Value>>,
    ) -> Self {
        Self::with_rewriting(access, Rewriting::OnBuffers(rewrite))
    }

    /// For an op that only reads its operands, and is stated by simpler ones.
    pub const fn decomposing(decompose: fn(&mut Rewriter, Op) -> Matched) -> Self {
        Self::with_rewriting(|_, _| Access::READ, Rewriting::Decompose(decompose))
    }

    const fn with_rewriting(access: fn(&Ir, Use) -> Access, rewrite: Rewriting) -> Self {
        Self {
            access,
            rewrite,
            allocates: false,
            applies: |_, _| true,
            contents: |_, _| Contents::Writable,
            is_elementwise_on: |_, _, _| false,
        }
    }

    pub const fn allocating(self) -> Self {
        Self { allocates: true, ..self }
    }

    pub const fn only_if(self, applies: fn(&Ir, Op) -> bool) -> Self {
        Self { applies, ..self }
    }

    pub const fn making(self, contents: fn(&Ir, Op) -> Contents) -> Self {
        Self { contents, ..self }
    }

    pub const fn elementwise_on(self, is_elementwise_on: fn(&Ir, Op, [usize; 2]) -> bool) -> Self {
        Self { is_elementwise_on, ..self }
    }

    pub fn of<'c>(ir: &Ir<'c>, op: Op) -> Option<&'c Self> {
        op.interface::<Self>(ir).filter(|model| (model.applies)(ir, op))
    }
}

#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Access {
    /// Whether it needs the elements.
    pub reads: bool,
    pub writes: bool,
    /// The result that lives in the same buffer, by its position.
    pub result: Option<(usize, Part)>,
    /// Whether a write must go to this very buffer, and not to a copy.
    pub must_be_in_place: bool,
    /// Whether other code may use the buffer from then on.
    pub escapes: bool,
}

/// Which part of the buffer of an operand a result has.
#[derive(Clone)]
#[non_exhaustive]
pub enum Part {
    /// All of it.
    Whole,
    Slice(Box<Slice>),
    /// Some of it, or perhaps another buffer.
    Unknown,
}

impl Access {
    pub const NONE: Self =
        Self { reads: false, writes: false, result: None, must_be_in_place: false, escapes: false };
    pub const READ: Self = Self { reads: true, ..Self::NONE };

    pub fn new(reads: bool, writes: bool, result: Option<(usize, Part)>) -> Self {
        Self { reads, writes, result, ..Self::NONE }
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
