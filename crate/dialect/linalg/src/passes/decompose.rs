//! States the ops that make tensors by a `linalg.map` into a new one, for bufferization.

use irlab_base::arith::ToValue;
use irlab_ir::View;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_structured::affine::compute;
use irlab_structured::bufferization::{AllocTensor, Bufferizable, ToTensor};
use irlab_structured::memref::memory_space;
use irlab_structured::tensor::{self, Generate, InsertSlice, Pad, Splat};

use crate::linalg::{self, LoopIndex, MapElements};

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<linalg::Copy>(&irlab_kit::slice::CopiesToDestination),
    Attachment::to_op::<Generate>(&Bufferizable::decomposing(decompose_generate)),
    Attachment::to_op::<Pad>(&Bufferizable::decomposing(decompose_pad)),
    Attachment::to_op::<Splat>(&Bufferizable::decomposing(decompose_splat)),
];

/// A new tensor of the type of an op's result, with the elements that `element` makes.
fn map_into_new(
    rw: &mut Rewriter,
    op: Op,
    sizes: &[Value],
    element: &dyn Fn(&mut Rewriter) -> Matched<List<Value>>,
) -> Matched<Value> {
    let ty = op.result_at(rw, 0).ty(rw);
    let blank = rw.create(AllocTensor::draft().sizes(sizes).result(ty));
    // A padded tensor stays in the memory space of its source.
    let source = op.operand_slice(rw).first().and_then(|source| source.producer::<ToTensor>(rw));
    rw.set_attribute(
        blank.op(),
        "memory_space",
        source.and_then(|source| memory_space(rw, source.buffer(rw).ty(rw))),
    );
    let map = rw.create(MapElements::draft().init(blank.result(rw)).result(ty));
    map.start_body(rw);
    let element = element(rw)?;
    rw.create(linalg::Yield::of(element));
    rw.set_place(Place::Before(op));
    Ok(map.result_at(rw, 0))
}

/// The same with the region of the op, which takes the indices of an element.
fn generate(rw: &mut Rewriter, op: Op, sizes: &[Value]) -> Matched<Value> {
    map_into_new(rw, op, sizes, &|rw| {
        let rank = shape_of(rw, op.result_at(rw, 0)).len();
        let indices: List<Value> = (0..rank).map(|at| rw.value(LoopIndex::new(rw, at))).collect();
        Ok(body_of(rw, op.regions(rw)[0])?.inline(rw, rw.place(), &indices))
    })
}

fn decompose_splat(rw: &mut Rewriter, op: Op) -> Matched {
    let splat = Splat::wrap(op);
    let filled = map_into_new(rw, op, &splat.sizes(rw), &|rw| Ok(List::from_slice(&[splat.input(rw)])))?;
    rw.replace(op, [filled])
}

fn decompose_generate(rw: &mut Rewriter, op: Op) -> Matched {
    let generated = generate(rw, op, &op.operands(rw))?;
    rw.replace(op, [generated])
}

fn decompose_pad(rw: &mut Rewriter, op: Op) -> Matched {
    let pad = Pad::wrap(op);
    let source = pad.source(rw);
    let [low, high] = pad.padding(rw);
    let mut terms = Vec::new();
    for (at, _) in shape_of(rw, pad.result(rw)).iter().enumerate().filter(|&(_, &size)| size == DYNAMIC) {
        terms.push([tensor::size(rw, source, at), low[at], high[at]]);
    }
    let sum = |terms: [OpFoldResult; 3]| {
        compute(rw, &terms, &|s| s[0].clone() + s[1].clone() + s[2].clone()).value(rw)
    };
    let sizes: List<Value> = terms.into_iter().map(sum).collect();
    let background = generate(rw, op, &sizes)?;
    let slice = Slice::dense(low, tensor::sizes(rw, source));
    rw.replace_with(op, slice.draft_after::<InsertSlice>(&[source, background]))
}
