//! Broadcasts of vectors, down to those of scalars.

use super::*;

const MAX_LANES: i64 = 1 << 24;

patterns!(
    /// broadcast(v)  =>  a smaller broadcast for each part of the result
    fn lower_broadcast(rw: &mut Rewriter, op: Broadcast) -> Matched {
        let source = op.source(rw);
        let ty = result_type(rw, op);
        require(is_vector(rw, source), "it broadcasts a scalar")?;
        if source.ty(rw) == ty {
            return rw.replace(op, [source]);
        }
        let from = dims_of(rw, source);
        let to = dims(rw, ty);
        if to.len() == 1 {
            let element = part_at(rw, source, &vec![0; from.len()]);
            return rw.replace_with(op, Broadcast::of([element]).result(ty));
        }
        // Each row may get a shuffle of its own, whose mask has an entry for each lane.
        require(volume(shape_of(rw, op.result(rw))) <= MAX_LANES, "it has more than 16777216 lanes")?;
        let row_type = part_type(rw, ty, 1);
        let mut same_row = (from.len() < to.len()).then(|| broadcast_to(rw, source, row_type));
        let start = poison(rw, ty);
        let result = assemble(rw, start, 1, &mut |rw, position| {
            if let Some(row) = same_row {
                return Ok(row);
            }
            let own = part_at(rw, source, position);
            let row = broadcast_to(rw, own, row_type);
            if from[0] != to[0] {
                same_row = Some(row);
            }
            Ok(row)
        })?;
        rw.replace(op, [result])
    }
);
