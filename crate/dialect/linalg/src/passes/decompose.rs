//! States the ops that make tensors by `linalg` ops that write to an empty one, for bufferization.

use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;
use irlab_structured::bufferization::Decompose;
use irlab_structured::tensor::{Empty, Generate, Pad, Splat};

use super::to_linalg::DECOMPOSE_PAD;
use crate::linalg::{self, Fill, Generic, Indexing, LoopIndex};

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<Generate>(&Decompose::by(DECOMPOSE_GENERATE)),
    // It may become a `tensor.generate`.
    Attachment::to_op::<Pad>(&Decompose { pattern: DECOMPOSE_PAD, comes_first: true }),
    Attachment::to_op::<Splat>(&Decompose::by(DECOMPOSE_SPLAT)),
];

patterns!(
    /// splat(x)  =>  fill(x, empty)
    #[export(DECOMPOSE_SPLAT)]
    fn decompose_splat(rw: &mut Rewriter, op: Splat) -> Matched {
        let empty = rw.value(Empty::of(op.sizes(rw)).result(op.result(rw).ty(rw)));
        let fill = Fill::build(rw, op.input(rw), empty)?;
        rw.replace(op, fill.results(rw))
    }

    /// generate(f)  =>  a `linalg.generic` of f into an empty tensor
    #[export(DECOMPOSE_GENERATE)]
    fn decompose_generate(rw: &mut Rewriter, op: Generate) -> Matched {
        let empty = rw.value(Empty::of(op.sizes(rw)).result(op.result(rw).ty(rw)));
        let rank = shape_of(rw, op.result(rw)).len();
        let generic = Generic::build(
            rw,
            &[],
            &[empty],
            &Indexing::reducing_to_last(vec![AffineMap::picking(rank, 0..rank)]),
        );
        generic.start_body(rw);
        let indices: List<Value> = (0..rank).map(|at| rw.value(LoopIndex::new(rw, at))).collect();
        let element = body_of(rw, op.body(rw))?.inline(rw, rw.place(), &indices);
        rw.create(linalg::Yield::of(element));
        rw.replace(op, generic.results(rw))
    }
);
