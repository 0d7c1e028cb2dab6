//! Accesses of several rows, to one for each row.

use irlab_base::arith::{AddI, index_constant};

use super::*;

/// The vector that an access moves.
fn moved(ir: &Ir, op: Op) -> Value {
    let mut values = op.operands(ir).into_iter().chain(op.results(ir));
    values.rfind(|&value| is_vector(ir, value)).unwrap_or(op.operand(ir, 0))
}

patterns!(
    /// A gather of several dimensions  =>  one for each part
    #[export(UNROLL_GATHER)]
    fn unroll_gather(rw: &mut Rewriter, op: Gather) -> Matched {
        require_unmasked(rw, op)?;
        require(sizes(rw, op.result(rw)).len() > 1, "it has one dimension")?;
        let start = poison(rw, result_type(rw, op));
        super::unroll::unroll(rw, op.op(), 1, start)
    }

    /// A load, a store or a scatter of several dimensions  =>  one for each part
    #[roots(Load, Store, MaskedLoad, MaskedStore, Scatter)]
    #[export(UNROLL_ACCESS)]
    fn unroll_access(rw: &mut Rewriter, op: Op) -> Matched {
        let vector = moved(rw, op);
        let ty = vector.ty(rw);
        let base_at = usize::from(op.is::<Store>(rw));
        let memref =
            op.operand(rw, base_at).ty(rw).get::<MemRefType>(rw.cx()).or_miss("it is on a tensor")?;
        let dims = dims(rw, ty);
        require(dims.len() > 1 && memref.element != ty, "it moves one row, or one element")?;
        let axis = memref.shape.len().checked_sub(dims.len());
        let is_scattered = op.is::<Scatter>(rw);
        require(axis.is_some() || is_scattered, "the memref has a lower rank than the vector")?;
        let mut result = op.results(rw).next().map(|_| poison(rw, ty));
        for step in unrolled(dims[0])? {
            let mut state = op.state(rw);
            for operand in &mut state.operands {
                if is_vector(rw, *operand) {
                    *operand = part_at(rw, *operand, &[step]);
                }
            }
            if let Some(axis) = axis.filter(|_| !is_scattered) {
                let index = &mut state.operands[base_at + 1 + axis];
                let step = index_constant(rw, step);
                *index = rw.value(AddI::of([*index, step]));
            }
            state.results.fill(part_type(rw, ty, 1));
            let part = rw.create_op(&state);
            if step > 0 && !is_scattered {
                // An alignment that is given holds for the first element only.
                rw.set_attribute(part, "alignment", None);
            }
            result = result.map(|whole| rw.value(Insert::at(part.result_at(rw, 0), whole, &[step])));
        }
        rw.replace(op, result)
    }
);
