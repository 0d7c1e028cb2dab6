//! Transfers of neighbouring elements that are in bounds, to loads and stores.

use irlab_ir::View;
use irlab_rewrite::Pattern;

use super::*;
use crate::memref::Layout;

/// The patterns for transfers of at most this rank.
pub fn patterns(max_rank: usize) -> Vec<Pattern> {
    let law = "A transfer of neighbouring elements in bounds  =>  a load or a store, masked if it is";
    let pattern = |root| {
        Pattern::new("lower_transfer", root, law, move |rw, op| {
            let op = Transfer::wrap(op);
            require(sizes(rw, op.vector(rw)).len() <= max_rank, "its rank is too high")?;
            lower(rw, op)
        })
    };
    vec![pattern(TransferRead::NAME), pattern(TransferWrite::NAME)]
}

/// A transfer of the same vector as `op`. Gives what it reads, or the tensor that it writes.
pub fn remake(rw: &mut Rewriter, op: Transfer, parts: &TransferParts) -> Option<Value> {
    match op.cast::<TransferRead>(rw) {
        Some(read) => Some(parts.read(rw, result_type(rw, read), read.padding(rw))),
        None => parts.write(rw, op.vector(rw)),
    }
}

pub fn replace_transfer(rw: &mut Rewriter, op: Transfer, parts: &TransferParts) -> Matched {
    let result = remake(rw, op, parts);
    rw.replace(op, result)
}

/// Whether the dimensions of a vector are the last of a base of this rank, in order, but for those that are broadcast.
pub fn is_minor(axes: &[Option<usize>], rank: usize) -> bool {
    axes.len() <= rank
        && axes.iter().zip(rank - axes.len()..).all(|(axis, own)| axis.is_none_or(|axis| axis == own))
}

/// Whether a value is a memref whose rows have their elements next to each other.
pub fn has_unit_stride(ir: &Ir, base: Value) -> bool {
    let layout = base.ty(ir).get(ir).and_then(|memref| Layout::of(ir, memref));
    layout.is_some_and(|layout| layout.strides.last().is_none_or(|&stride| stride == 1))
}

fn lower(rw: &mut Rewriter, op: Transfer) -> Matched {
    require_unmasked(rw, op)?;
    let TransferParts { base, indices, axes, in_bounds, mask } = TransferParts::of(rw, op);
    require(is_minor(&axes, indices.len()), "it permutes its dimensions, or skips some")?;
    require(has_unit_stride(rw, base), "it is not on a memref whose last stride is 1")?;
    require(
        axes.iter().zip(in_bounds).all(|(axis, known)| known || axis.is_none()),
        "it may be out of bounds",
    )?;
    let vector = op.vector(rw);
    let mut stored = dims_of(rw, vector);
    for (dim, _) in stored.iter_mut().zip(&axes).filter(|(_, axis)| axis.is_none()) {
        *dim = UNIT;
    }
    let ty = vector_of(rw, &stored, vector.ty(rw));
    require(
        op.moves_elements(rw) || base.ty(rw).element(rw) == Some(ty),
        "its memref has another element type",
    )?;
    require(mask.is_none() || stored.len() == 1, "only a load or a store of rank 1 takes a mask")?;
    let Some(read) = op.cast::<TransferRead>(rw) else {
        return match mask {
            Some(mask) => {
                rw.replace_with(op, MaskedStore::of([base]).indices(&indices).mask(mask).value(vector))
            }
            None => rw.replace_with(op, Store::of([vector, base]).indices(&indices)),
        };
    };
    let loaded = match mask {
        Some(mask) => {
            let padding = broadcast_to(rw, read.padding(rw), ty);
            rw.value(MaskedLoad::of([base]).indices(&indices).mask(mask).pass_thru(padding).result(ty))
        }
        None => rw.value(Load::of([base]).indices(&indices).result(ty)),
    };
    let result = rw.folded(Broadcast::of([loaded]).result(vector.ty(rw)));
    rw.replace(op, [result])
}
