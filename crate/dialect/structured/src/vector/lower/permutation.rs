//! Takes the permutations and the leading broadcasts out of transfers, into ops on their vectors.

use super::transfer::is_minor;
use super::*;

/// Where each dimension of a vector would be, if all were in the order of the last ones of its base.
fn places_in_minor_order(parts: &TransferParts) -> Option<List<i64>> {
    let count = parts.axes.len() as i64;
    let shift = count - parts.indices.len() as i64;
    let own = |axis: usize| axis as i64 + shift;
    let mut free = (0..count).filter(|&place| !parts.axes.iter().flatten().any(|&axis| own(axis) == place));
    parts.axes.iter().map(|axis| axis.map(own).or_else(|| free.next()).filter(|&place| place >= 0)).collect()
}

/// The transfer with its dimensions in the order of its base. Gives their places there, and the inverse of that.
fn in_minor_order(ir: &Ir, op: Transfer) -> Matched<(TransferParts, [List<i64>; 2])> {
    let mut parts = plain_parts(ir, op)?;
    let places = places_in_minor_order(&parts).or_miss("it skips a dimension of its base")?;
    require(!places.is_sorted(), "its dimensions are in order")?;
    let order = inverse(&places);
    parts.axes = permuted(&parts.axes, &order);
    parts.in_bounds = permuted(&parts.in_bounds, &order);
    Ok((parts, [places, order]))
}

fn plain_parts(ir: &Ir, op: Transfer) -> Matched<TransferParts> {
    require_unmasked(ir, op)?;
    let parts = TransferParts::of(ir, op);
    require(parts.axes.len() == sizes(ir, op.vector(ir)).len(), "the elements of its base are vectors")?;
    Ok(parts)
}

/// A vector with so many more leading dimensions of size 1.
fn with_leading_units(rw: &mut Rewriter, vector: Value, count: usize) -> Value {
    let dims: List<Dim> = std::iter::repeat_n(UNIT, count).chain(dims_of(rw, vector)).collect();
    broadcast_to(rw, vector, vector_of(rw, &dims, vector.ty(rw)))
}

patterns!(
    /// A read that permutes  =>  transpose(a read in order)
    fn read_in_order(rw: &mut Rewriter, op: TransferRead) -> Matched {
        let (parts, [places, order]) = in_minor_order(rw, *op)?;
        let dims = permuted(&dims_of(rw, op.result(rw)), &order);
        let read = parts.read(rw, vector_of(rw, &dims, result_type(rw, op)), op.padding(rw));
        rw.replace_with(op, Transpose::new(rw, read, places))
    }

    /// A write that permutes  =>  a write of transpose(v) in order
    fn write_in_order(rw: &mut Rewriter, op: TransferWrite) -> Matched {
        let (parts, [_, order]) = in_minor_order(rw, *op)?;
        let vector = rw.value(Transpose::new(rw, op.value(rw), order));
        let result = parts.write(rw, vector);
        rw.replace(op, result)
    }

    /// A read that broadcasts its first dimensions  =>  broadcast(a read of the others)
    fn read_without_broadcast(rw: &mut Rewriter, op: TransferRead) -> Matched {
        let mut parts = plain_parts(rw, *op)?;
        let leading = parts.axes.iter().take_while(|axis| axis.is_none()).count();
        require(leading > 0, "its first dimension is not broadcast")?;
        parts.axes.drain(..leading);
        parts.in_bounds.drain(..leading);
        require(is_minor(&parts.axes, parts.indices.len()), "its other dimensions are not in order")?;
        require(parts.mask.is_none() || !parts.axes.is_empty(), "a masked read needs a dimension")?;
        let ty = result_type(rw, op);
        let read = parts.read(rw, part_type(rw, ty, leading), op.padding(rw));
        rw.replace_with(op, Broadcast::of([read]).result(ty))
    }

    /// A write that skips dimensions of its base  =>  one of a vector that has them, with size 1
    fn write_skipped_dimensions(rw: &mut Rewriter, op: TransferWrite) -> Matched {
        let mut parts = plain_parts(rw, *op)?;
        let first = parts.axes.iter().flatten().copied().min().or_miss("it has no dimension")?;
        let skipped: Axes =
            (first..parts.indices.len()).map(Some).filter(|axis| !parts.axes.contains(axis)).collect();
        require(!skipped.is_empty(), "it skips no dimension")?;
        let vector = with_leading_units(rw, op.value(rw), skipped.len());
        if let Some(mask) = parts.mask {
            let wide = with_leading_units(rw, mask, skipped.len());
            let mut own = parts.axes.clone();
            own.sort();
            let axes = [&skipped[..], &own].concat();
            let mut order: List<i64> = (0..axes.len() as i64).collect();
            order.sort_by_cached_key(|&dimension| axes[dimension as usize]);
            parts.mask = Some(rw.value(Transpose::new(rw, wide, order)));
        }
        parts.axes.insert_from_slice(0, &skipped);
        parts.in_bounds.insert_from_slice(0, &vec![true; skipped.len()]);
        let result = parts.write(rw, vector);
        rw.replace(op, result)
    }
);
