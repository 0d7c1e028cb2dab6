//! LLVM's intrinsics on matrices, for those who ask for them.

use irlab_base::arith::FastMath;
use irlab_kit::prelude::*;
use irlab_structured::vector::*;

use crate::llvm;
use crate::lowering::emit::Emitter;

fn flattened(rw: &mut Rewriter, matrix: Value) -> Matched<Value> {
    let ty = matrix.ty(rw);
    let count = ty.element_count(rw).filter(|&count| count <= 1 << 16 && is_fixed(rw, ty));
    let flat = vector_of(rw, &[(count.or_miss("the matrix is scalable or too large")?, false)], ty);
    require(llvm::is_compatible(rw, flat), "LLVM has no vector of these elements")?;
    Ok(rw.value(ShapeCast::of([matrix]).result(flat)))
}

/// Makes an intrinsic whose result is the elements of a matrix of type `ty`, and gives that matrix.
fn intrinsic(rw: &mut Rewriter, name: &str, operands: &[Value], ty: Type, sizes: &[(&str, i64)]) -> Value {
    let flat = vector_of(rw, &[(ty.element_count(rw).unwrap_or(1), false)], ty);
    let properties: List<_> =
        sizes.iter().map(|&(name, size)| (name, rw.int_attr(rw.int_type(32), size))).collect();
    let index = rw.int_type(64);
    let elements = Emitter::with(rw, index).named(name, operands, flat, &properties);
    rw.value(ShapeCast::of([elements]).result(ty))
}

// LLVM's matrices are in column-major order, so to them each of these is its transpose.
patterns!(
    /// A product of matrices  =>  matrix.multiply, plus the accumulator
    #[export(MULTIPLY_MATRICES)]
    fn multiply_matrices(rw: &mut Rewriter, op: Contract) -> Matched {
        super::require_unmasked(rw, op)?;
        let (loops, picked) = op.loops(rw).ok().or_miss("its maps do not fit its operands")?;
        let (&[m, k], &[k2, n]) = (&picked[0][..], &picked[1][..]) else {
            return miss("it is no plain product of two matrices");
        };
        let is_plain =
            loops.len() == 3 && k == k2 && picked[2][..] == [m, n] && op.combiner(rw) == Combiner::Add;
        require(is_plain, "it is no plain product of two matrices")?;
        let ty = result_type(rw, op);
        require(scalar(rw, ty) == scalar(rw, op.lhs(rw).ty(rw)), "its result has another element type")?;
        let operands = [flattened(rw, op.rhs(rw))?, flattened(rw, op.lhs(rw))?];
        let sizes = [("lhs_rows", loops[n].0), ("lhs_columns", loops[k].0), ("rhs_columns", loops[m].0)];
        let product = intrinsic(rw, "llvm.intr.matrix.multiply", &operands, ty, &sizes);
        let sum = Combiner::Add.apply(rw, op.acc(rw), product, FastMath::NONE)?;
        rw.replace(op, [sum])
    }

    /// The transpose of a matrix  =>  matrix.transpose
    #[export(TRANSPOSE_MATRIX)]
    fn transpose_matrix(rw: &mut Rewriter, op: Transpose) -> Matched {
        require(op.permutation(rw)[..] == [1, 0], "it does not transpose a matrix")?;
        let shape = sizes(rw, op.result(rw));
        let flat = flattened(rw, op.source(rw))?;
        let sizes = [("rows", shape[0]), ("columns", shape[1])];
        let transposed = intrinsic(rw, "llvm.intr.matrix.transpose", &[flat], result_type(rw, op), &sizes);
        rw.replace(op, [transposed])
    }
);
