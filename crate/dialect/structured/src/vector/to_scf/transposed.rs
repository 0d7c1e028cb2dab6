//! Writing the transpose of a matrix with scalable rows, which has no form in LLVM.

use irlab_base::arith::{MinSI, ToValue};

use super::rows::{Rows, loop_bounds};
use crate::scf::build::repeat_with;
use crate::vector::lower::{part_at, part_type, unrolled};
use crate::vector::*;

pub fn write_columns(rw: &mut Rewriter, rows: Rows) -> Matched {
    let dims = dims(rw, rows.ty);
    require(matches!(dims[..], [(_, true), (_, false)]), "it is not of a scalable number of fixed rows")?;
    require(rows.op.permutation_map(rw).is_identity(), "it permutes its dimensions")?;
    require(rows.parts.in_bounds[0], "its first dimension may be out of bounds")?;
    let transpose: Transpose = rw.producer(rows.op.vector(rw), "the vector is not transposed")?;
    require(transpose.permutation(rw)[..] == [1, 0], "the vector is not transposed")?;
    let mask = rows.parts.mask.map(|mask| mask_bounds(rw, mask).or_miss("its mask is not made from bounds"));
    let mask = mask.transpose()?;
    let sources: Vec<Value> =
        unrolled(dims[1])?.map(|row| part_at(rw, transpose.source(rw), &[row])).collect();
    let mut bounds = loop_bounds(rw, dims[0]);
    let row_type = part_type(rw, rows.ty, 1);
    let mask = mask.map(|mask| {
        if mask[0] != OpFoldResult::Static(dims[0].0) {
            let bound = mask[0].value(rw);
            bounds[1] = rw.value(MinSI::of([bound, bounds[1]]));
        }
        let bound = mask[1].value(rw);
        rw.value(CreateMask::of([bound]).result(bools_like(rw, row_type)))
    });
    let results = repeat_with(rw, bounds, rows.written_tensor(rw).as_slice(), &mut |rw, step, tensor| {
        let mut parts = rows.at_step(rw, step).parts;
        parts.base = tensor.first().copied().unwrap_or(parts.base);
        parts.mask = mask;
        let element = |&source: &Value| rw.value(Extract::new(rw, source, &[OpFoldResult::Dynamic(step)]));
        let elements: List<Value> = sources.iter().map(element).collect();
        let column = rw.value(FromElements::of(elements).result(row_type));
        Ok(List::from_iter(parts.write(rw, column)))
    })?;
    rw.replace(rows.op, results)
}
