//! A transfer can pad by itself, so a `tensor.pad` next to one is not needed.

use irlab_base::arith::ToValue;
use irlab_ir::View;
use irlab_kit::prelude::*;
use irlab_structured::tensor::{ExtractSlice, InsertSlice, Pad};
use irlab_structured::vector::{Mask, Transfer, TransferParts, TransferRead, TransferWrite, result_type};

use super::transfers::{Excess, minor, read};
use crate::transforms::indices::{are_equal, is_zero};
use crate::transforms::slices::filler_of;

/// Applies `rewrite` to each user of a pad that has this name, if the padding follows the elements and is one value.
fn for_each_user(
    rw: &mut Rewriter,
    pad: Pad,
    name: &str,
    rewrite: fn(&mut Rewriter, Pad, Op) -> Matched,
) -> Matched {
    let [low, _] = pad.padding(rw);
    require(low.iter().all(|&amount| is_zero(rw, amount)), "it has padding before its elements")?;
    pad.filler(rw).or_miss("its padding differs from place to place")?;
    let mut outcome = miss("no such op uses it");
    for user in pad.result(rw).users(rw).filter(|user| user.name(rw) == name).collect::<Vec<_>>() {
        if user.is_alive(rw) && Mask::around(rw, user).is_none() {
            rw.focus(user);
            let rewritten = rw.transaction("", |rw| rewrite(rw, pad, user));
            outcome = outcome.or(rewritten);
        }
    }
    outcome
}

/// The same transfer on the source of a pad, where it may be out of bounds.
fn on_source(ir: &Ir, pad: Pad, op: Transfer) -> Matched<TransferParts> {
    let mut parts = TransferParts::of(ir, op);
    let [_, high] = pad.padding(ir);
    let is_checked = |axis: usize| parts.axes.contains(&Some(axis)) || is_zero(ir, high[axis]);
    require(
        parts.mask.is_none() && (0..high.len()).all(is_checked),
        "the transfer has a mask, or stays in one row of a padded dimension",
    )?;
    parts.base = pad.source(ir);
    parts.in_bounds.fill(false);
    Ok(parts)
}

/// Whether a slice has just the sizes of a tensor.
fn has_sizes_of(ir: &Ir, slice: ExtractSlice, tensor: Value) -> bool {
    let origin = tensor.producer::<ExtractSlice>(ir).map(|origin| origin.slice(ir).sizes);
    let known = origin.unwrap_or_else(|| OpFoldResult::list(shape_of(ir, tensor), &[]));
    let sizes = slice.slice(ir).sizes;
    let is_same = known.len() == sizes.len() && known.iter().zip(&sizes).all(|(&a, &b)| are_equal(ir, a, b));
    is_same && slice.result(ir).ty(ir) == tensor.ty(ir)
}

patterns!(
    /// transfer_read(pad(t, x))  =>  transfer_read(t), with x beyond its end
    #[benefit(2)]
    fn read_unpadded(rw: &mut Rewriter, op: Pad) -> Matched {
        for_each_user(rw, op, TransferRead::NAME, |rw, pad, user| {
            let op = TransferRead::wrap(user);
            require(!op.in_bounds(rw).contains(&false), "the read has a padding of its own")?;
            let parts = on_source(rw, pad, *op)?;
            let filler = filler_of(rw, pad)?;
            let vector = parts.read(rw, result_type(rw, op), filler);
            rw.replace(op, [vector])
        })
    }

    /// extract_slice(transfer_write(v, pad(t))), of the size of t  =>  transfer_write(v, t)
    #[benefit(2)]
    fn write_unpadded(rw: &mut Rewriter, op: Pad) -> Matched {
        for_each_user(rw, op, TransferWrite::NAME, |rw, pad, user| {
            let op = TransferWrite::wrap(user);
            let written = op.result(rw).filter(|written| written.has_one_use(rw));
            let trim = written.and_then(|written| written.users(rw).next()?.cast::<ExtractSlice>(rw));
            let trim =
                trim.filter(|&trim| trim.slice(rw).is_prefix(rw) && has_sizes_of(rw, trim, pad.source(rw)));
            let trim = trim.or_miss("the padding is not cut off again")?;
            let result = on_source(rw, pad, *op)?.write(rw, op.value(rw));
            rw.replace(trim, result)?;
            rw.erase(op);
            Ok(())
        })
    }

    /// insert_slice(pad(t, x), u)  =>  transfer_write(transfer_read(t), u)
    #[benefit(2)]
    fn insert_unpadded(rw: &mut Rewriter, op: Pad) -> Matched {
        for_each_user(rw, op, InsertSlice::NAME, |rw, pad, user| {
            let op = InsertSlice::wrap(user);
            let slice = op.slice(rw);
            let ty = pad.result(rw).ty(rw);
            let shape = ty
                .static_shape(rw.cx())
                .filter(|shape| !shape.contains(&0))
                .or_miss("the pad has a dynamic size")?;
            require(op.dest(rw) != pad.result(rw), "the pad is the destination")?;
            require(ty.element_or_self(rw).scalar_width(rw).is_some(), "a vector cannot hold its elements")?;
            let is_dense = slice.has_unit_strides(rw);
            require(
                is_dense && OpFoldResult::split(&slice.sizes).0.ends_with(shape),
                "it has strides, or drops inner dimensions",
            )?;
            let dims: List<_> = shape.iter().map(|&size| (size, false)).collect();
            let filler = filler_of(rw, pad)?;
            let vector = read(rw, pad.source(rw), &dims, Some(filler), Excess::OutOfBounds);
            let indices = slice.offsets.iter().map(|offset| offset.value(rw)).collect();
            let result = minor(op.dest(rw), indices, dims.len()).write(rw, vector);
            rw.replace(op, result)
        })
    }
);
