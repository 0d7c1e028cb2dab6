//! Strided slices, down to shuffles of rows.

use super::*;

patterns!(
    /// insert_strided_slice(v, w), where w has more dimensions  =>  insert(insert_strided_slice(v, w[i]), w)
    fn insert_slice_of_lower_rank(rw: &mut Rewriter, op: InsertStridedSlice) -> Matched {
        let offsets = op.offsets(rw);
        let (outer, inner) = offsets.split_at(offsets.len() - sizes(rw, op.value(rw)).len());
        require(!outer.is_empty(), "the ranks are the same")?;
        let old = part_at(rw, op.dest(rw), outer);
        let new = rw.value(InsertStridedSlice::new(rw, op.value(rw), old, inner));
        rw.replace_with(op, Insert::at(new, op.dest(rw), outer))
    }

    /// insert_strided_slice(v, w)  =>  one for each part of v, or two shuffles for a row
    fn lower_slice_insertion(rw: &mut Rewriter, op: InsertStridedSlice) -> Matched {
        let value = op.value(rw);
        let dest = op.dest(rw);
        let offsets = op.offsets(rw);
        require(offsets.len() == sizes(rw, value).len(), "the ranks differ")?;
        let steps = unrolled(dims_of(rw, value)[0])?;
        if let [offset] = offsets[..] {
            let lanes = unrolled(dims_of(rw, dest)[0])?;
            let padded = lanes.clone().map(|lane| if steps.contains(&lane) { lane } else { 0 });
            let wide = rw.value(Shuffle::new(rw, value, value, padded.collect()));
            let origin =
                |lane| if steps.contains(&(lane - offset)) { lane - offset } else { lanes.end + lane };
            return rw.replace_with(op, Shuffle::new(rw, wide, dest, lanes.clone().map(origin).collect()));
        }
        let mut result = dest;
        for step in steps {
            let part = part_at(rw, value, &[step]);
            let old = part_at(rw, dest, &[offsets[0] + step]);
            let new = rw.value(InsertStridedSlice::new(rw, part, old, &offsets[1..]));
            result = rw.value(Insert::at(new, result, &[offsets[0] + step]));
        }
        rw.replace(op, [result])
    }

    /// extract_strided_slice  =>  one for each part, or a shuffle if it cuts only the first dimension
    fn lower_slice_extraction(rw: &mut Rewriter, op: ExtractStridedSlice) -> Matched {
        let source = op.source(rw);
        let offsets = op.offsets(rw);
        let lengths = op.sizes(rw);
        let ty = result_type(rw, op);
        let first = *offsets.first().or_miss("it takes everything")?;
        if offsets.len() == 1 && is_fixed(rw, ty) {
            let steps = unrolled((lengths[0], false))?;
            return rw.replace_with(
                op,
                Shuffle::new(rw, source, source, steps.map(|step| first + step).collect()),
            );
        }
        require(sizes(rw, source).len() > 1, "it cuts a scalable row")?;
        let take = |rw: &mut Rewriter, step: i64| part_at(rw, source, &[first + step]);
        let rows = if offsets.len() == 1 {
            unrolled(dims(rw, ty)[0])?.map(|step| take(rw, step)).collect()
        } else {
            Vec::new()
        };
        let start = zeros(rw, ty);
        let result = assemble(rw, start, 1, &mut |rw, position| {
            let part = rows.get(position[0] as usize).copied().unwrap_or_else(|| take(rw, position[0]));
            Ok(rw.folded(ExtractStridedSlice::new(rw, part, &offsets[1..], &lengths[1..])))
        })?;
        rw.replace(op, [result])
    }
);
