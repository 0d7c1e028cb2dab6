//! `empty-tensor-to-alloc-tensor`

use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::AllocTensor;
use crate::tensor::Empty;

pub const PASS: PassDef = PassDef::new(
    "empty-tensor-to-alloc-tensor",
    "Turn each `tensor.empty` into a `bufferization.alloc_tensor`.",
    |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
)
.titled("EmptyTensorToAllocTensorPass");

patterns!(
    /// empty(n)  =>  alloc_tensor(n)
    fn allocate_empty(rw: &mut Rewriter, op: Empty) -> Matched {
        rw.replace_with(op, AllocTensor::draft().sizes(&op.sizes(rw)).result(op.result(rw).ty(rw)))
    }
);
