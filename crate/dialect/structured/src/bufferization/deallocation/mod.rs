//! Freeing each buffer exactly once.
//!
//! A block owns the buffers that it allocates or is handed, and an `i1` tells at run time whether it does. Each
//! block ends in a `bufferization.dealloc`, which frees what it owns unless that is passed on. [`insert`] places
//! those ops, [`simplify`] settles what can be known before the run, and [`lower`] makes the checks for the rest.

mod base_buffers;
mod insert;
mod liveness;
mod lower;
mod origin;
mod preconditions;
mod simplify;
mod terminators;
mod to_memref;

use irlab_base::{arith, cf};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, PassDef, PassOptions, Pipeline, Runner};

pub(super) use liveness::forward_order;

pub const PASSES: &[PassDef] = &[insert::PASS, simplify::PASS, lower::PASS, to_memref::PASS, PIPELINE];

/// The interface of a branch that takes its first successor if a condition holds, and else its second.
pub struct BranchesOnCondition(pub fn(&Ir, Op) -> Value);

/// The interface of an op whose result is one of two operands. It gives the condition, and those two.
pub struct Selects(pub fn(&Ir, Op) -> [Value; 3]);

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<cf::CondBr>(&BranchesOnCondition(|ir, op| op.operand(ir, 0))),
    Attachment::to_op::<arith::Select>(&Selects(|ir, op| [0, 1, 2].map(|index| op.operand(ir, index)))),
];

/// Marks an op whose buffer the program frees by itself.
pub const MANUAL: &str = "bufferization.manual_deallocation";

const DYNAMIC_OWNERSHIP: OptionDef = OptionDef::switch(
    "private-function-dynamic-ownership",
    "Let a private function return a flag with each buffer, rather than a copy of one that it does not own.",
);

const PIPELINE: PassDef = PassDef::new(
    "buffer-deallocation-pipeline",
    "Free each buffer: insert deallocations, simplify them, and lower them to `memref.dealloc`.",
    prepare_pipeline,
)
.lowering(&[irlab_kit::passes::UNFREED_BUFFERS], &["arith", "bufferization.clone", "func", "memref.alloc"])
.with_options(&[DYNAMIC_OWNERSHIP]);

fn prepare_pipeline(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let option = DYNAMIC_OWNERSHIP.name;
    let is_dynamic = options.switch(option);
    let text = format!(
        "expand-realloc{{emit-deallocs=false}}, canonicalize, \
         ownership-based-buffer-deallocation{{{option}={is_dynamic}}}, canonicalize, \
         buffer-deallocation-simplification, bufferization-lower-deallocations, cse, canonicalize"
    );
    Ok(Pipeline::parse(cx, options.known_passes, &text)?.into_runner())
}

pub(super) fn is_buffer(ir: &Ir, value: Value) -> bool {
    value.ty(ir).is_memref(ir)
}

fn buffers_among(ir: &Ir, values: impl IntoIterator<Item = Value>) -> List<Value> {
    values.into_iter().filter(|&value| is_buffer(ir, value)).collect()
}

fn flag(rw: &mut Rewriter, value: bool) -> Value {
    rw.value(arith::Constant::new(rw.bool_attr(value)))
}
