//! Joining tensors along a dimension.

use irlab_kit::prelude::*;

use super::{cast_to_shape, join, replace_by_cast, with_shape};
use crate::memref::plus;

ops! {
    /// Joins tensors along one dimension.
    Concat = "tensor.concat": Pure {
        operands: { inputs: [RankedTensor] }
        results: { result: RankedTensor }
        properties: { dim: Int64 }
        format: "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
        verify: verify,
        fold: |f: &Folder, op: Concat| (*f.types(op.operand_slice(f)) == [op.result(f).ty(f)]).then(|| op.operand(f, 0).into()),
        names: named("concat"),
        implements: irlab_kit::motion::ALL_STATIC,
    }
}

impl Concat {
    /// The shape that its inputs give, unless they contradict each other.
    fn joined_shape(self, ir: &Ir) -> Option<List<i64>> {
        let along = self.dim(ir) as usize;
        let mut total = 0;
        let mut joined = List::from_elem(DYNAMIC, shape_of(ir, self.result(ir)).len());
        for &input in self.operand_slice(ir) {
            joined = join(&joined, shape_of(ir, input))?;
            total = plus(total, std::mem::replace(&mut joined[along], DYNAMIC));
        }
        joined[along] = total;
        Some(joined)
    }
}

fn verify(ir: &Ir, op: Concat) -> Result {
    let ty = op.result(ir).ty(ir);
    let sizes = shape_of(ir, op.result(ir));
    ensure!(!op.operand_slice(ir).is_empty(), "requires at least one input");
    for &input in op.operand_slice(ir) {
        let fits = shape_of(ir, input).len() == sizes.len() && input.ty(ir).element(ir) == ty.element(ir);
        ensure!(
            fits,
            "has the input {}, whose rank and element type must match those of its result {}",
            input.ty(ir),
            ty
        );
    }
    ensure!(
        (0..sizes.len() as i64).contains(&op.dim(ir)),
        "concatenation dim must be less than the tensor rank"
    );
    let Some(joined) = op.joined_shape(ir) else {
        bail!("has a size mismatch along a non-concatenated dimension")
    };
    ensure!(
        join(&joined, sizes).is_some(),
        "result type {} does not match the inferred {}",
        ty,
        with_shape(ir, ty, &joined)
    );
    Ok(())
}

fn tells_more(shape: &[i64], than: &[i64]) -> bool {
    shape.iter().zip(than).any(|(&size, &known)| size != DYNAMIC && known == DYNAMIC)
}

patterns!(
    /// concat(t)  =>  t
    fn skip_single_concat(rw: &mut Rewriter, op: Concat) -> Matched {
        require(op.operand_slice(rw).len() == 1, "it has several inputs")?;
        replace_by_cast(rw, op.op(), op.operand(rw, 0))
    }

    /// concat(a, b)  =>  concat(cast(a), b), with the sizes that b tells
    fn refine_concat_inputs(rw: &mut Rewriter, op: Concat) -> Matched {
        let mut sizes = op.joined_shape(rw).or_miss("the inputs do not fit")?;
        let before = rw.revision();
        for (index, input) in op.inputs(rw).into_iter().enumerate() {
            sizes[op.dim(rw) as usize] = shape_of(rw, input)[op.dim(rw) as usize];
            if tells_more(&sizes, shape_of(rw, input)) {
                let cast = cast_to_shape(rw, input, &sizes);
                rw.set_operand(op, index, cast);
            }
        }
        require(rw.revision() != before, "no input tells more than another")
    }

    /// concat(a, b)  =>  cast(concat(a, b)), with the sizes that a and b tell
    fn refine_concat_result(rw: &mut Rewriter, op: Concat) -> Matched {
        let sizes = op.joined_shape(rw).or_miss("the inputs do not fit")?;
        let mut state = op.state(rw);
        require(tells_more(&sizes, shape_of(rw, op.result(rw))), "the inputs tell no more than the result")?;
        state.results[0] = with_shape(rw, state.results[0], &sizes);
        let refined = rw.create_op(&state).result_at(rw, 0);
        replace_by_cast(rw, op.op(), refined)
    }
);
