//! Views of a part of a memref.

use irlab_kit::checks::same_element;
use irlab_kit::prelude::*;
use irlab_kit::slice::{Slice, Sliced, keep};

use super::cast::{better_known, replace_by_cast};
use super::{Layout, Ranked, Strided, plus, ranked, same_memory_space, times};

ops! {
    /// Views a part of a memref. Dimensions of size 1 may be left out of the result.
    SubView = "memref.subview": Sliced {
        operands: { source: Strided }
        results: { result: Ranked }
        format: "$source `[` mixed($offsets, $static_offsets) `]` `[` mixed($sizes, $static_sizes) `]` \
            `[` mixed($strides, $static_strides) `]` attr-dict `:` type($source) `to` type($result)",
        verify: verify,
        fold: fold,
        names: named("subview"),
        implements: irlab_kit::views::VIEW_OF_FIRST_OPERAND,
    }
}

/// The sizes and the layout of a slice of a memref, with all its dimensions.
fn sliced(cx: &Context, source: &MemRefType, slice: &Slice) -> Option<(List<i64>, Layout)> {
    let whole = Layout::of(cx, source)?;
    let [offsets, sizes, steps] = slice.parts().map(|part| OpFoldResult::split(part).0);
    let offset = offsets
        .iter()
        .zip(&whole.strides)
        .fold(whole.offset, |sum, (&offset, &stride)| plus(sum, times(offset, stride)));
    Some((
        sizes,
        Layout {
            strides: steps.iter().zip(&whole.strides).map(|(&step, &stride)| times(step, stride)).collect(),
            offset,
        },
    ))
}

impl SubView {
    /// Which dimensions of the source the result has. The sizes and strides of its type tell; of
    /// dimensions that they do not tell apart, the first are dropped.
    pub fn kept_dimensions(self, ir: &Ir) -> Option<List<bool>> {
        let (sizes, layout) = sliced(ir, ranked(ir, self.source(ir)), &self.slice(ir))?;
        let result = ranked(ir, self.result(ir));
        let strides = Layout::of(ir, result)?.strides;
        let mut wanted = result.shape.iter().zip(&strides).rev().peekable();
        let mut is_kept: List<bool> =
            sizes.iter().zip(&layout.strides).rev().map(|full| wanted.next_if_eq(&full).is_some()).collect();
        is_kept.reverse();
        let drops_only_ones = sizes.iter().zip(&is_kept).all(|(&size, &is_kept)| is_kept || size == 1);
        (wanted.next().is_none() && drops_only_ones).then_some(is_kept)
    }

    pub fn result_sizes(self, ir: &Ir) -> Option<List<OpFoldResult>> {
        Some(keep(&self.slice(ir).sizes, &self.kept_dimensions(ir)?))
    }

    /// The view of a slice of a memref that has the dimensions which `is_kept` marks.
    pub fn new(ir: &Ir, source: Value, slice: &Slice, is_kept: &[bool]) -> Matched<Draft<Self>> {
        let memref = ranked(ir, source);
        let (sizes, layout) = sliced(ir, memref, slice).or_miss("the source is not strided")?;
        let layout = Layout { strides: keep(&layout.strides, is_kept), ..layout };
        Ok(slice.draft(source, layout.memref(ir, keep(&sizes, is_kept), memref).intern(ir)))
    }

    /// Replaces it by a view of `slice` of `source` that drops the same dimensions.
    fn replace_by(self, rw: &mut Rewriter, source: Value, slice: &Slice) -> Matched {
        require(slice.check_bounds(&ranked(rw, source).shape).is_ok(), "the slice would be out of bounds")?;
        let is_kept = self.kept_dimensions(rw).or_miss("the source is not strided")?;
        let view = rw.value(SubView::new(rw, source, slice, &is_kept)?);
        replace_by_cast(rw, self.op(), view)
    }
}

fn verify(ir: &Ir, op: SubView) -> Result {
    let source = ranked(ir, op.source(ir));
    let result = ranked(ir, op.result(ir));
    Slice::verify(ir, op.op(), source.shape.len(), source.shape.len())?;
    same_memory_space(ir, op.op())?;
    same_element(ir, op.op())?;
    let slice = op.slice(ir);
    if let Some((sizes, layout)) = sliced(ir, source, &slice) {
        let fits = Layout::of(ir, result).is_some_and(|given| given.offset == layout.offset)
            && op.kept_dimensions(ir).is_some();
        let full = layout.memref(ir, sizes, source);
        let given = op.result(ir).ty(ir);
        ensure!(
            fits,
            "expected result type to be {} or a rank-reduced version, but got {}",
            full.intern(ir),
            given
        );
    }
    slice.check_bounds(&source.shape)
}

/// A view of all of a memref is that memref.
fn fold(f: &Folder, op: SubView) -> Option<Folded> {
    let source = op.source(f);
    let result = ranked(f, op.result(f));
    let is_static =
        || !result.shape.contains(&DYNAMIC) && Layout::of(f, result).is_some_and(|layout| layout.is_static());
    let repeats = |earlier: SubView| op.slice(f).is_prefix(f) && earlier.slice(f).sizes == op.slice(f).sizes;
    (source.ty(f) == op.result(f).ty(f) && (is_static() || source.producer(f).is_some_and(repeats)))
        .then(|| source.into())
}

patterns!(
    /// subview with constants  =>  cast(subview with static offsets, sizes and strides)
    fn slice_statically(rw: &mut Rewriter, op: SubView) -> Matched {
        let slice = op.slice(rw).folded(rw);
        require(slice != op.slice(rw), "no operand is a constant")?;
        op.replace_by(rw, op.source(rw), &slice)
    }

    /// subview(cast(m))  =>  cast(subview(m))
    fn slice_before_cast(rw: &mut Rewriter, op: SubView) -> Matched {
        require(
            op.operand_slice(rw).iter().all(|operand| operand.constant_int(rw).is_none()),
            "an operand is a constant",
        )?;
        let source = better_known(rw, op.source(rw)).or_miss("the source is not a cast that only forgets")?;
        op.replace_by(rw, source, &op.slice(rw))
    }

    /// A subview of all of m  =>  m
    fn skip_whole_slice(rw: &mut Rewriter, op: SubView) -> Matched {
        let slice = op.slice(rw);
        let shape = &ranked(rw, op.source(rw)).shape;
        let is_whole = slice.is_prefix(rw)
            && slice.sizes.iter().zip(shape).all(|(size, &whole)| size.constant(rw) == Some(whole));
        require(
            is_whole && ranked(rw, op.result(rw)).shape.len() == shape.len(),
            "it is not known to view all of its source",
        )?;
        replace_by_cast(rw, op.op(), op.source(rw))
    }
);
