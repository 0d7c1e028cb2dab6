//! Shape casts, to moves of the largest pieces that both shapes keep whole.

use irlab_ir::affine::gcd;

use super::*;

/// Moves the parts that follow the first `from` dimensions of a source to after the first `to` of the result.
fn move_whole_parts(rw: &mut Rewriter, source: Value, ty: Type, from: usize, to: usize) -> Matched<Value> {
    let origins = positions(&dims_of(rw, source)[..from])?;
    let outer = &ty.shape(rw.cx()).unwrap_or_default()[..to];
    let start = poison(rw, ty);
    assemble(rw, start, to, &mut |rw, position| {
        Ok(part_at(rw, source, &origins[linear(position, outer) as usize]))
    })
}

/// The same for parts that differ in their first dimension, and so are cut into runs of a common length.
fn move_runs(rw: &mut Rewriter, source: Value, ty: Type, [from, to]: [usize; 2], run: i64) -> Matched<Value> {
    let source_dims = dims_of(rw, source);
    let origins = positions(&source_dims[..from])?;
    let runs_per_origin = source_dims[from].0 / run;
    unrolled(((origins.len() as i64).saturating_mul(runs_per_origin), false))?;
    let lengths: List<i64> = [run].into_iter().chain(sizes(rw, source)[from + 1..].iter().copied()).collect();
    let corner = |offset: i64| List::from_iter([offset].into_iter().chain(lengths[1..].iter().map(|_| 0)));
    let (length, is_scalable) = dims(rw, ty)[to];
    let start = poison(rw, ty);
    let blank = (!is_scalable).then(|| poison(rw, part_type(rw, ty, to)));
    let mut origin = source;
    let mut moved = 0;
    assemble(rw, start, to, &mut |rw, position| {
        let mut part = blank;
        for offset in (0..length).step_by(run as usize) {
            if moved % runs_per_origin == 0 {
                origin = rw.folded(Extract::at(rw, source, &origins[(moved / runs_per_origin) as usize]));
            }
            let taken = moved % runs_per_origin * run;
            moved += 1;
            part = Some(match part {
                Some(part) if !is_scalable => {
                    let piece = rw.value(ExtractStridedSlice::new(rw, origin, &corner(taken), &lengths));
                    rw.value(InsertStridedSlice::new(rw, piece, part, &corner(offset)))
                }
                _ => {
                    let piece = scalable_run(rw, origin, taken, run);
                    if run == length {
                        piece
                    } else {
                        let part = part.unwrap_or_else(|| rw.folded(Extract::at(rw, start, position)));
                        rw.value(ScalableInsert::of([piece, part]).pos(rw.int_attr(rw.int_type(64), offset)))
                    }
                }
            });
        }
        part.or_miss("a dimension is empty")
    })
}

fn scalable_run(rw: &mut Rewriter, row: Value, start: i64, length: i64) -> Value {
    let ty = vector_of(rw, &[(length, true)], row.ty(rw));
    if ty == row.ty(rw) {
        return row;
    }
    rw.value(ScalableExtract::of([row]).pos(rw.int_attr(rw.int_type(64), start)).result(ty))
}

patterns!(
    /// shape_cast  =>  an extract and an insert of each piece that keeps its shape
    fn lower_shape_cast(rw: &mut Rewriter, op: ShapeCast) -> Matched {
        let source = op.source(rw);
        let ty = result_type(rw, op);
        let before = dims_of(rw, source);
        let after = dims(rw, ty);
        let is_outer_fixed = |dims: &[Dim]| dims.iter().rev().skip(1).all(|dim| !dim.1);
        require(
            is_outer_fixed(&before) && is_outer_fixed(&after),
            "a dimension before the last is scalable",
        )?;
        let same = before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
        let same = if is_fixed(rw, ty) { same } else { 0 };
        let from = before.len() - same;
        let to = after.len() - same;
        let run = if from == 0 || to == 0 {
            1
        } else {
            gcd(before[from - 1].0 as u64, after[to - 1].0 as u64) as i64
        };
        let result = if run == 1 && is_fixed(rw, ty) {
            move_whole_parts(rw, source, ty, from, to)?
        } else {
            move_runs(rw, source, ty, [from - 1, to - 1], run)?
        };
        rw.replace(op, [result])
    }
);
