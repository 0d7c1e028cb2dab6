//! `fold-memref-alias-ops`: has loads and stores go straight to the memref that their operand is a view of.

use irlab_base::arith::ToValue;
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_kit::slice::{Slice, keep};
use irlab_rewrite::PassDef;

use super::{CollapseShape, ExpandShape, Load, Store, SubView};
use crate::affine::{Delinearize, Linearize, compute};
use crate::tensor;
use crate::vector::lower::transfer::{has_unit_stride, replace_transfer};
use crate::vector::{self, Transfer, TransferParts, TransferRead, TransferWrite};

pub const PASS: PassDef = PassDef::new(
    "fold-memref-alias-ops",
    "Have loads, stores and subviews use the memref that their operand is a view of.",
    |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
)
.function_local()
.titled("FoldMemRefAliasOpsPass");

/// Where the element at these indices of a slice is in the whole.
fn indices_in_whole(
    rw: &mut Rewriter,
    slice: &Slice,
    is_kept: &[bool],
    indices: &[OpFoldResult],
) -> List<OpFoldResult> {
    let mut own = indices.iter().copied();
    let place = |((&offset, &stride), &is_kept): ((&OpFoldResult, &OpFoldResult), &bool)| {
        let index = if is_kept { own.next() } else { None }.unwrap_or(OpFoldResult::Static(0));
        compute(rw, &[offset, index, stride], &|s| s[0].clone() + s[1].clone() * s[2].clone())
    };
    slice.offsets.iter().zip(&slice.strides).zip(is_kept).map(place).collect()
}

fn values_in_whole(rw: &mut Rewriter, slice: &Slice, is_kept: &[bool], indices: &[Value]) -> List<Value> {
    let mut own = indices.iter().copied().map(OpFoldResult::Dynamic);
    let mut all = List::new();
    for (at, &is_kept) in is_kept.iter().enumerate() {
        let one = Slice {
            offsets: slice.offsets[at..=at].into(),
            sizes: List::new(),
            strides: slice.strides[at..=at].into(),
        };
        let index = if is_kept { own.next() } else { None };
        all.push(indices_in_whole(rw, &one, &[is_kept], index.as_slice())[0].value(rw));
    }
    all
}

/// The slice of the whole that is `inner` of the slice `outer`.
pub fn nested_slice(rw: &mut Rewriter, outer: &Slice, is_kept: &[bool], inner: &Slice) -> Matched<Slice> {
    require(outer.has_unit_strides(rw) && inner.has_unit_strides(rw), "a stride is not 1")?;
    let offsets = indices_in_whole(rw, outer, is_kept, &inner.offsets);
    let mut own = inner.sizes.iter();
    let size = |(&size, &is_kept): (&OpFoldResult, &bool)| {
        if is_kept { own.next().copied().unwrap_or(size) } else { size }
    };
    Ok(Slice::dense(offsets, outer.sizes.iter().zip(is_kept).map(size).collect()))
}

/// Makes a transfer on a slice one on the whole that it is a slice of.
pub fn widen_transfer(
    rw: &mut Rewriter,
    op: Transfer,
    whole: Value,
    slice: &Slice,
    is_kept: &[bool],
) -> Matched<TransferParts> {
    let mut parts = TransferParts::of(rw, op);
    require(!parts.in_bounds.contains(&false), "it may pass the end of the slice")?;
    require(slice.has_unit_strides(rw), "a stride is not 1")?;
    let places = keep(&List::from_iter(0..is_kept.len()), is_kept);
    parts.axes = parts.axes.iter().map(|axis| axis.map(|axis| places[axis])).collect();
    parts.indices = values_in_whole(rw, slice, is_kept, &parts.indices);
    parts.base = whole;
    Ok(parts)
}

/// The memref that a view looks at, followed by the indices there of one of its elements.
fn resolve(rw: &mut Rewriter, view: Value, indices: &[Value], is_in_bounds: bool) -> Matched<List<Value>> {
    let op = view.defining_op(rw).or_miss("its memref is no view")?;
    let mut resolved = List::from_iter(op.operand_slice(rw).first().copied());
    if let Some(op) = op.cast::<SubView>(rw) {
        let is_kept = op.kept_dimensions(rw).or_miss("the source is not strided")?;
        resolved.extend(values_in_whole(rw, &op.slice(rw), &is_kept, indices));
    } else if let Some(op) = op.cast::<ExpandShape>(rw) {
        let sizes = op.sizes(rw);
        for group in op.groups(rw).iter() {
            let (integers, values) = OpFoldResult::split(&sizes[group.clone()]);
            let mut draft = Linearize::draft().digits(&indices[group.clone()]).dynamic_basis(&values);
            let draft = draft.static_basis(Integers(integers)).disjoint(rw.bool_attr(is_in_bounds));
            resolved.push(if group.len() == 1 { indices[group.start] } else { rw.value(draft) });
        }
    } else {
        let op: CollapseShape = op.cast(rw).or_miss("its memref is no view")?;
        let source = op.source(rw);
        let sizes = tensor::sizes(rw, source);
        for (group, &index) in op.groups(rw).iter().zip(indices) {
            let (integers, values) = OpFoldResult::split(&sizes[group.clone()]);
            if group.len() == 1 {
                resolved.push(index);
                continue;
            }
            let draft = Delinearize::of([index]).dynamic_basis(&values).static_basis(Integers(integers));
            resolved.extend(rw.create(draft.results(&vec![rw.index_type(); group.len()])).digits(rw));
        }
        while resolved.len() <= sizes.len() {
            resolved.push(OpFoldResult::Static(0).value(rw));
        }
    }
    Ok(resolved)
}

/// Whether the rows of a vector lie in the source of a view as they do in the view.
fn keeps_rows(ir: &Ir, view: Value, vector: Value) -> bool {
    let rank = vector::sizes(ir, vector).len();
    let Some(source) = irlab_kit::views::view_source(ir, view) else { return false };
    let joins_last_dimensions =
        |op: CollapseShape| op.groups(ir).iter().last().is_some_and(|group| group.len() > 1);
    match view.producer::<SubView>(ir) {
        Some(op) => {
            let is_kept = op.kept_dimensions(ir).unwrap_or_default();
            let mut last = op.slice(ir).strides.into_iter().zip(is_kept).rev().take(rank);
            last.all(|(stride, is_kept)| is_kept && stride.constant(ir) == Some(1))
                && has_unit_stride(ir, source)
        }
        // A row of a collapsed view may run on into the next row of its source.
        None if view.producer::<CollapseShape>(ir).is_some_and(joins_last_dimensions) => {
            vector.ty(ir).element_count(ir) == Some(1)
        }
        None => rank <= 1 && !shape_of(ir, source).is_empty() && has_unit_stride(ir, source),
    }
}

patterns!(
    /// An access to a view  =>  one to its source, at the indices that the element has there
    #[roots(Load, Store, vector::Load, vector::Store, vector::MaskedLoad, vector::MaskedStore)]
    fn access_source(rw: &mut Rewriter, op: Op) -> Matched {
        let is_value_first = op.is::<Store>(rw) || op.is::<vector::Store>(rw);
        let at = usize::from(is_value_first);
        let operands = op.operands(rw);
        let view = operands[at];
        let end = at + 1 + shape_of(rw, view).len();
        let is_scalar = op.is::<Load>(rw) || op.is::<Store>(rw);
        let stored = if is_value_first { operands[0] } else { operands[operands.len() - 1] };
        let moved = op.results(rw).next().unwrap_or(stored);
        require(
            is_scalar || keeps_rows(rw, view, moved),
            "the rows of its vector lie otherwise in the source",
        )?;
        let resolved = resolve(rw, view, &operands[at + 1..end], is_scalar)?;
        rw.set_operands(op, &[&operands[..at], &resolved, &operands[end..]].concat());
        Ok(())
    }

    /// A transfer on a subview  =>  one on its source
    #[roots(TransferRead, TransferWrite)]
    fn transfer_on_source(rw: &mut Rewriter, op: Transfer) -> Matched {
        let view: SubView = rw.producer(op.base(rw), "its memref is no subview")?;
        let is_kept = view.kept_dimensions(rw).or_miss("the source is not strided")?;
        rw.set_place(Place::Before(vector::Mask::around(rw, op.op()).map_or(op.op(), Op::from)));
        let parts = widen_transfer(rw, op, view.source(rw), &view.slice(rw), &is_kept)?;
        rw.set_place(Place::Before(op.op()));
        replace_transfer(rw, op, &parts)
    }

    /// subview(subview(m))  =>  subview(m)
    fn merge_subviews(rw: &mut Rewriter, op: SubView) -> Matched {
        let outer: SubView = rw.producer(op.source(rw), "the source is no subview")?;
        let is_kept = outer.kept_dimensions(rw).or_miss("the source is not strided")?;
        let slice = nested_slice(rw, &outer.slice(rw), &is_kept, &op.slice(rw))?;
        let mut inner = op.kept_dimensions(rw).or_miss("the source is not strided")?.into_iter();
        let is_kept: List<bool> =
            is_kept.into_iter().map(|is_kept| is_kept && inner.next() == Some(true)).collect();
        let view = rw.value(SubView::new(rw, outer.source(rw), &slice, &is_kept)?);
        super::replace_by_cast(rw, op.op(), view)
    }
);
