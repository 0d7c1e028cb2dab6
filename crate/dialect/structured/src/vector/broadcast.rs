//! Repeating a scalar or a vector.

use super::*;

ops! {
    /// Repeats a scalar or a vector along new leading dimensions, and along those of size 1.
    Broadcast = "vector.broadcast": Pure {
        operands: { source: Any }
        results: { result: AnyVector }
        format: "$source attr-dict `:` type($source) `to` type($result)",
        verify: verify,
        fold: fold,
    }
}

fn verify(ir: &Ir, op: Broadcast) -> Result {
    keeps_element(1)(ir, op.op())?;
    let from = op.source(ir).ty(ir);
    let to = result_type(ir, op);
    ensure!(dims(ir, from).len() <= dims(ir, to).len(), "has a source rank higher than the destination rank");
    ensure!(
        can_broadcast(ir, from, to),
        "has a dimension mismatch: only a fixed size of 1 can be stretched, so {} cannot become {}",
        from,
        to
    );
    Ok(())
}

pub(super) fn can_broadcast(cx: &Context, from: Type, to: Type) -> bool {
    let source = dims(cx, from);
    let result = dims(cx, to);
    let fits = |(&source, &result): (&Dim, &Dim)| source == result || source == UNIT;
    to.is::<VectorType>(cx)
        && source.len() <= result.len()
        && source.iter().rev().zip(result.iter().rev()).all(fits)
}

/// What a vector is a broadcast of. A shape cast that adds leading dimensions is one too.
pub(super) fn broadcast_source(ir: &Ir, value: Value) -> Option<Value> {
    let op = value.defining_op(ir)?;
    let prepends = || dims_of(ir, value).ends_with(&dims_of(ir, op.operand(ir, 0)));
    (op.is::<Broadcast>(ir) || op.is::<ShapeCast>(ir) && prepends()).then(|| op.operand(ir, 0))
}

/// The scalar that is in every lane of a vector.
pub(super) fn splat_source(ir: &Ir, value: Value) -> Matched<Value> {
    let source = value.producer::<Broadcast>(ir).map(|broadcast| broadcast.source(ir));
    source.filter(|&source| !is_vector(ir, source)).or_miss("an operand is not a broadcast of a scalar")
}

pub(super) fn replace_by_broadcast(rw: &mut Rewriter, op: impl Into<Op>, source: Value) -> Matched {
    let op = op.into();
    rw.replace_with(op, Broadcast::of([source]).result(result_type(rw, op)))
}

fn fold(f: &Folder, op: Broadcast) -> Option<Folded> {
    let source = op.source(f);
    let ty = result_type(f, op);
    if source.ty(f) == ty {
        return Some(source.into());
    }
    if let Some(cast) = source.producer::<ShapeCast>(f) {
        let before = dims_of(f, cast.source(f));
        let after = dims_of(f, source);
        if can_broadcast(f, cast.source(f).ty(f), ty)
            && (before.ends_with(&after) || after.ends_with(&before))
        {
            return Some(Folded::operands(&[cast.source(f)]));
        }
    }
    spread(f, f.constant(source), ty).map(Folded::from)
}

patterns!(
    /// broadcast(broadcast(x))  =>  broadcast(x)
    fn merge_broadcasts(rw: &mut Rewriter, op: Broadcast) -> Matched {
        let inner: Broadcast = rw.producer(op.source(rw), "the operand is not a broadcast")?;
        replace_by_broadcast(rw, op, inner.source(rw))
    }

    /// An op that only rearranges broadcasts of one scalar  =>  a broadcast of that
    #[roots(Shuffle, Insert, InsertStridedSlice, Transpose)]
    fn rearrange_splats(rw: &mut Rewriter, op: Op) -> Matched {
        let source = splat_source(rw, op.operand(rw, 0))?;
        if let Some(&other) = op.operand_slice(rw).get(1) {
            require(splat_source(rw, other)? == source, "different scalars are broadcast")?;
        }
        replace_by_broadcast(rw, op, source)
    }
);

/// Spreads a vector of one dimension over `dims`, so that it runs along the one `at` that place.
pub fn spread_along(
    rw: &mut Rewriter,
    row: Value,
    dims: &[super::Dim],
    at: usize,
) -> Draft<super::Transpose> {
    let last = dims.len() - 1;
    let mut order: List<i64> = (0..=last as i64).collect();
    order.swap(at, last);
    let ty = super::vector_of(rw, &super::permuted(dims, &order), row.ty(rw));
    let spread = rw.value(Broadcast::of([row]).result(ty));
    super::Transpose::new(rw, spread, order)
}
