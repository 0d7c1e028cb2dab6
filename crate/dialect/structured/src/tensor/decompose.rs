//! States the ops that make tensors from parts by an empty one and writes to it.

use irlab_base::arith::index_constant;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;

use super::{Concat, Empty, FromElements, Insert, InsertSlice};
use crate::affine::compute;
use crate::tensor;

patterns!(
    /// from_elements(a, b)  =>  insert(b, insert(a, empty))
    #[export(DECOMPOSE_ELEMENTS)]
    fn decompose_elements(rw: &mut Rewriter, op: FromElements) -> Matched {
        let shape = shape_of(rw, op.result(rw));
        let mut whole = rw.value(Empty::draft().result(op.result(rw).ty(rw)));
        let longest = shape.iter().copied().max().unwrap_or(0).min(op.operand_slice(rw).len() as i64);
        let numbers: Vec<Value> = (0..longest).map(|number| index_constant(rw, number)).collect();
        for (mut position, element) in op.elements(rw).into_iter().enumerate() {
            let mut indices = List::new();
            for &size in shape.iter().rev() {
                indices.insert(0, numbers[position % size as usize]);
                position /= size as usize;
            }
            whole = rw.value(Insert::of([element, whole]).indices(&indices));
        }
        rw.replace(op, [whole])
    }

    /// concat(a, b)  =>  insert_slice(b, insert_slice(a, empty))
    #[export(DECOMPOSE_CONCAT)]
    fn decompose_concat(rw: &mut Rewriter, op: Concat) -> Matched {
        let along = op.dim(rw) as usize;
        let mut end = OpFoldResult::Static(0);
        let mut parts = Vec::new();
        for input in op.inputs(rw) {
            let sizes = tensor::sizes(rw, input);
            let mut offsets = List::from_elem(OpFoldResult::Static(0), sizes.len());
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
