//! The same bits under another type.

use irlab_ir::number::FloatFormat;

use super::*;
use crate::memref::{Ranked, is_identity, memory_space, ranked};

families! {
    /// Gives a vector another type.
    Conversion: Pure {
        operands: { source: AnyVector }
        results: { result: AnyVector }
        format: "$source attr-dict `:` type($source) `to` type($result)",
    }
}

ops! {
    /// The same elements in the same order, in another shape.
    ShapeCast = "vector.shape_cast": Conversion { verify: verify_shape_cast, fold: fold_shape_cast }
    /// The same bits as elements of another type, which changes the last dimension.
    BitCast = "vector.bitcast": Conversion { verify: verify_bitcast, fold: fold_bitcast }

    /// Views the last dimensions of a memref as those of its elements.
    TypeCast = "vector.type_cast": Conversion {
        operands: { source: Ranked }
        results: { result: Ranked }
        verify: verify_type_cast,
        implements: irlab_kit::views::VIEW_OF_FIRST_OPERAND,
    }
}

fn verify_shape_cast(ir: &Ir, cast: Conversion) -> Result {
    keeps_element(1)(ir, cast.op())?;
    let sides = [cast.source(ir), cast.result(ir)];
    let [from, to] = sides.map(|side| volume(sizes(ir, side)));
    ensure!(from == to, "has different number of elements at source ({}) and result ({})", from, to);
    let [from, to] = sides.map(|side| dims_of(ir, side).iter().filter(|dim| dim.1).count());
    ensure!(from == to, "has different number of scalable dims at source ({}) and result ({})", from, to);
    Ok(())
}

fn verify_bitcast(ir: &Ir, cast: Conversion) -> Result {
    let sides = [cast.source(ir), cast.result(ir)];
    let [from, to] = sides.map(|side| sizes(ir, side));
    ensure!(from.len() == to.len(), "requires the same rank for source and result");
    ensure!(
        from.iter().zip(to).rev().skip(1).all(|(a, b)| a == b),
        "has a dimension size mismatch: only the last may change"
    );
    let [from, to] = sides.map(|side| row_bits(ir, side.ty(ir)));
    ensure!(
        from == to,
        "requires the same bitwidth in the last dimension of source and result, not {} and {}",
        from,
        to
    );
    Ok(())
}

/// The number of bits in the last dimension of a vector, or in a scalar.
pub(super) fn row_bits(cx: &Context, ty: Type) -> i64 {
    let length = dims(cx, ty).last().map_or(1, |dim| dim.0);
    length.saturating_mul(scalar(cx, ty).scalar_width(cx).unwrap_or(64).into())
}

fn verify_type_cast(ir: &Ir, cast: Conversion) -> Result {
    let [from, to] = [cast.source(ir), cast.result(ir)].map(|side| ranked(ir, side));
    let is_plain = |memref: &MemRefType| {
        is_identity(ir, memref)
            || crate::memref::Layout::of(ir, memref) == Some(crate::memref::Layout::contiguous(&memref.shape))
    };
    ensure!(!from.shape.contains(&DYNAMIC), "expects its operand to have a static shape");
    ensure!(is_plain(from) && is_plain(to), "expects operand and result to be memrefs with identity layout");
    let spaces = [cast.source(ir), cast.result(ir)].map(|side| memory_space(ir, side.ty(ir)));
    ensure!(spaces[0] == spaces[1], "expects its result in the same memory space");
    ensure!(
        scalar(ir, from.element) == scalar(ir, to.element),
        "expects result and operand with same underlying scalar type"
    );
    let whole =
        |memref: &MemRefType| [&memref.shape[..], memref.element.shape(ir).unwrap_or_default()].concat();
    ensure!(whole(from) == whole(to), "expects concatenated result and operand shapes to be equal");
    Ok(())
}

fn fold_shape_cast(f: &Folder, cast: Conversion) -> Option<Folded> {
    let source = cast.source(f);
    let ty = result_type(f, cast);
    if source.ty(f) == ty {
        return Some(source.into());
    }
    let inner = source.producer::<ShapeCast>(f).map(|inner| inner.source(f));
    let inner = inner.or_else(|| {
        source.producer::<Transpose>(f).filter(|inner| inner.keeps_order(f)).map(|inner| inner.source(f))
    });
    if let Some(inner) = inner {
        return Some(Folded::operands(&[inner]));
    }
    if let Some(original) = broadcast_source(f, source).filter(|original| original.ty(f) == ty) {
        return Some(original.into());
    }
    reshaped(f, f.constant(source), ty).map(Folded::from)
}

fn fold_bitcast(f: &Folder, cast: Conversion) -> Option<Folded> {
    let source = cast.source(f);
    let ty = result_type(f, cast);
    if source.ty(f) == ty {
        return Some(source.into());
    }
    if let Some(inner) = source.producer::<BitCast>(f) {
        return Some(Folded::operands(&[inner.source(f)]));
    }
    // Whatever the order of bytes, a splat of narrow numbers is one of wide ones.
    let from = scalar(f, source.ty(f));
    let to = scalar(f, ty);
    let is_halves =
        from.float_format(f) == Some(FloatFormat::F16) && to.float_format(f) == Some(FloatFormat::F32);
    let narrow = from.scalar_width(f)?;
    let wide = to.scalar_width(f)?;
    let is_whole = narrow < wide && wide <= 1024 && wide.checked_rem(narrow) == Some(0);
    let are_ints = from.is::<IntegerType>(f) && to.is::<IntegerType>(f);
    if !(is_whole && (is_halves || are_ints)) {
        return None;
    }
    let part = f.int(source).or_else(|| f.float(source).map(Float::to_int_bits))?.zext(wide);
    let bits = (1..wide / narrow).fold(part.clone(), |bits, _| &bits.shift_left(narrow) | &part);
    from_lanes(f, ty, List::from_iter([bits])).map(Folded::from)
}

pub(super) fn replace_by_shape_cast(rw: &mut Rewriter, op: impl Into<Op>, source: Value) -> Matched {
    let op = op.into();
    rw.replace_with(op, ShapeCast::of([source]).result(result_type(rw, op)))
}

/// Whether two vectors have the same number of elements, whatever `vscale` is.
pub(super) fn have_one_volume(cx: &Context, a: Type, b: Type) -> bool {
    let measure = |ty: Type| Some((ty.element_count(cx)?, dims(cx, ty).iter().filter(|dim| dim.1).count()));
    measure(a).is_some() && measure(a) == measure(b)
}

patterns!(
    /// shape_cast(create_mask(n, 1))  =>  create_mask(n), where only trailing dimensions of size 1 go
    fn drop_unit_dimensions_of_mask(rw: &mut Rewriter, cast: ShapeCast) -> Matched {
        let bounds = mask_bounds(rw, cast.source(rw)).or_miss("the operand is not made from bounds")?;
        let from = dims_of(rw, cast.source(rw));
        let rank = from.iter().rposition(|&dim| dim != UNIT).unwrap_or(0) + 1;
        require(
            from.get(..rank) == Some(&dims_of(rw, cast.result(rw))),
            "it does more than drop the trailing dimensions of size 1",
        )?;
        require(
            bounds[rank..].iter().all(|bound| bound.constant(rw) == Some(1)),
            "a dropped dimension may be masked off",
        )?;
        replace_by_mask(rw, cast.op(), &bounds[..rank])
    }

    /// shape_cast(broadcast(x))  =>  shape_cast(x) or broadcast(x)
    fn reshape_broadcast(rw: &mut Rewriter, cast: ShapeCast) -> Matched {
        let broadcast: Broadcast = rw.producer(cast.source(rw), "the operand is not a broadcast")?;
        let source = broadcast.source(rw);
        let ty = result_type(rw, cast);
        if have_one_volume(rw, source.ty(rw), ty) {
            return replace_by_shape_cast(rw, cast, source);
        }
        require(can_broadcast(rw, source.ty(rw), ty), "the source cannot be broadcast to the result")?;
        let [own, before, after] = [source, cast.source(rw), cast.result(rw)].map(|value| dims_of(rw, value));
        let inner = |all: &[Dim], rank: usize| vector_of(rw, &all[all.len() - rank..], ty);
        let keeps_stride = |(rank, &dim): (usize, &Dim)| {
            dim == UNIT || have_one_volume(rw, inner(&before, rank), inner(&after, rank))
        };
        require(own.iter().rev().enumerate().all(keeps_stride), "the elements would come in another order")?;
        replace_by_broadcast(rw, cast, source)
    }
);
