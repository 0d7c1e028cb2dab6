//! States the ops that make tensors by an empty one and writes to it, so that the analysis sees those.

use irlab_dialects::affine::compute;
use irlab_dialects::linalg::{self, Fill, Generic, Indexing, LoopIndex};
use irlab_dialects::prelude::*;
use irlab_dialects::scf::body;
use irlab_dialects::shared::mixed::Mixed;
use irlab_dialects::shared::slice::Slice;
use irlab_dialects::tensor::{self, Concat, Empty, FromElements, Generate, Insert, InsertSlice, Splat};
use irlab_ir::affine::AffineMap;
use irlab_rewrite::PatternSet;

use crate::tensors::{index, to_linalg};

pub fn run(rw: &mut Rewriter, root: Op) {
    // A pad may become a `tensor.generate`.
    for patterns in [&to_linalg::PATTERNS[..1], PATTERNS].map(|patterns| PatternSet::of(&[patterns])) {
        for op in root.post_order(rw).filter(|op| op.def(rw).dialect() == "tensor").collect::<Vec<_>>() {
            _ = patterns.rooted_at(op.name(rw)).iter().any(|pattern| pattern.apply(rw, op).is_ok());
        }
    }
}

patterns!(
    /// splat(x)  =>  fill(x, empty)
    fn decompose_splat(rw: &mut Rewriter, op: Splat) -> Matched {
        let empty = rw.value(Empty::of(op.sizes(rw)).result(op.result(rw).ty(rw)));
        let fill = Fill::build(rw, op.input(rw), empty)?;
        rw.replace(op, fill.results(rw))
    }

    /// from_elements(a, b)  =>  insert(b, insert(a, empty))
    fn decompose_elements(rw: &mut Rewriter, op: FromElements) -> Matched {
        let (shape, mut whole) =
            (tensor::shape(rw, op.result(rw)), rw.value(Empty::of([]).result(op.result(rw).ty(rw))));
        let longest = shape.iter().copied().max().unwrap_or(0).min(op.operand_slice(rw).len() as i64);
        let numbers: Vec<Value> = (0..longest).map(|number| index(rw, number)).collect();
        for (mut position, element) in op.elements(rw).into_iter().enumerate() {
            let mut indices = List::new();
            for &size in shape.iter().rev() {
                indices.insert(0, numbers[position % size as usize]);
                position /= size as usize;
            }
            whole = rw.value(Insert::of([element, whole]).field(&indices));
        }
        rw.replace(op, [whole])
    }

    /// generate(f)  =>  a `linalg.generic` of f into an empty tensor
    fn decompose_generate(rw: &mut Rewriter, op: Generate) -> Matched {
        let (empty, rank) = (
            rw.value(Empty::of(op.sizes(rw)).result(op.result(rw).ty(rw))),
            tensor::shape(rw, op.result(rw)).len(),
        );
        let generic = Generic::build(
            rw,
            &[],
            &[empty],
            &Indexing::reducing_to_last(vec![AffineMap::picking(rank, 0..rank)]),
        );
        generic.start_body(rw);
        let indices: List<Value> = (0..rank).map(|at| rw.value(LoopIndex::new(rw, at))).collect();
        let element = body(rw, op.body(rw))?.inline(rw, rw.place(), &indices);
        rw.create(linalg::Yield::of(element));
        rw.replace(op, generic.results(rw))
    }

    /// concat(a, b)  =>  insert_slice(b, insert_slice(a, empty))
    fn decompose_concat(rw: &mut Rewriter, op: Concat) -> Matched {
        let (along, mut end, mut parts) = (op.dim(rw) as usize, Mixed::Static(0), Vec::new());
        for input in op.inputs(rw) {
            let sizes = tensor::sizes(rw, input);
            let mut offsets = List::from_elem(Mixed::Static(0), sizes.len());
            offsets[along] = end;
            end = compute(rw, &[end, sizes[along]], &|s| s[0].clone() + s[1].clone());
            parts.push((input, Slice::dense(offsets, sizes)));
        }
        let mut sizes = parts[0].1.sizes.clone();
        sizes[along] = end;
        let mut whole = rw.value(Empty::new(rw, op.result(rw).ty(rw), &sizes));
        for (input, slice) in parts {
            whole = rw.value(slice.draft_after::<InsertSlice>(&[input, whole]));
        }
        tensor::replace_by_cast(rw, op.op(), whole)
    }
);
