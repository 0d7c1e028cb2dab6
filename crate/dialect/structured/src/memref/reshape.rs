//! Views that split dimensions, or merge them.

use irlab_kit::prelude::*;
use irlab_kit::reassociation::Reassociation;
use irlab_kit::views::VIEW_OF_FIRST_OPERAND;

use super::cast::{better_known, replace_by_cast};
use super::{Layout, Strided, is_identity, may_equal, ranked, times};
use crate::reshapes::{Collapse, Expansion, ReassociativeReshape};

ops! {
    /// Splits each dimension of a memref into one or more.
    ExpandShape = "memref.expand_shape": Expansion {
        operands: { source: Strided }
        results: { result: Strided }
        verify: verify_expand,
        implements: VIEW_OF_FIRST_OPERAND,
    }
    /// Merges groups of adjacent dimensions of a memref.
    CollapseShape = "memref.collapse_shape": Collapse {
        operands: { source: Strided }
        results: { result: Strided }
        verify: verify_collapse,
        implements: VIEW_OF_FIRST_OPERAND,
    }
}

pub fn expanded(
    cx: &Context,
    source: &MemRefType,
    groups: &Reassociation,
    shape: List<i64>,
) -> Option<MemRefType> {
    if is_identity(cx, source) {
        return Some(MemRefType { shape, layout: None, ..*source });
    }
    let layout = Layout::of(cx, source)?;
    let mut strides = List::from_elem(1, shape.len());
    for (group, &innermost) in groups.iter().zip(&layout.strides) {
        group.rev().fold(innermost, |stride, dimension| {
            strides[dimension] = stride;
            times(stride, shape[dimension])
        });
    }
    Some(Layout { strides, ..layout }.memref(cx, shape, source))
}

/// `None` if the dimensions of a group are known not to be contiguous.
pub fn collapsed(cx: &Context, source: &MemRefType, groups: &Reassociation) -> Option<MemRefType> {
    let shape = groups.collapse(&source.shape);
    let sizes = &source.shape;
    if is_identity(cx, source) {
        return Some(MemRefType { shape, layout: None, ..*source });
    }
    let layout = Layout::of(cx, source)?;
    let stride_of = |group: std::ops::Range<usize>| {
        // The stride of a dimension of size 1 means nothing, and a dynamic size may be 1.
        let last = group.clone().rfind(|&dimension| sizes[dimension] != 1).unwrap_or(group.start);
        let innermost =
            if sizes[last] == DYNAMIC && last != group.start { DYNAMIC } else { layout.strides[last] };
        group.skip(1).rev().try_fold(innermost, |stride, dimension| {
            Some(times(stride, sizes[dimension]))
                .filter(|&outer| sizes[dimension - 1] == 1 || may_equal(outer, layout.strides[dimension - 1]))
        })?;
        Some(innermost)
    };
    Some(
        Layout { strides: groups.iter().map(stride_of).collect::<Option<_>>()?, offset: layout.offset }
            .memref(cx, shape, source),
    )
}

fn verify_expand(ir: &Ir, op: ExpandShape) -> Result {
    let source = ranked(ir, op.source(ir));
    let result = ranked(ir, op.result(ir));
    let sizes = op.static_output_shape(ir);
    if let Some(index) =
        result.shape.iter().zip(sizes).position(|(&size, given)| size != DYNAMIC && size != given)
    {
        bail!("has an invalid output shape at position {}: it differs from the result type", index);
    }
    has_type(ir, **op, "expanded", expanded(ir, source, &op.groups(ir), result.shape.clone()))
}

fn verify_collapse(ir: &Ir, op: CollapseShape) -> Result {
    has_type(ir, **op, "collapsed", collapsed(ir, ranked(ir, op.source(ir)), &op.groups(ir)))
}

fn has_type(ir: &Ir, op: ReassociativeReshape, adjective: &str, wanted: Option<MemRefType>) -> Result {
    let Some(wanted) = wanted.map(|wanted| wanted.intern(ir)) else {
        bail!("cannot be collapsing non-contiguous dims")
    };
    ensure!(
        op.result(ir).ty(ir) == wanted,
        "expected {} type to be {} but found {}",
        adjective,
        wanted,
        op.result(ir).ty(ir)
    );
    Ok(())
}

patterns!(
    /// collapse(cast(m))  =>  cast(collapse(m))
    fn collapse_before_cast(rw: &mut Rewriter, op: CollapseShape) -> Matched {
        let source = better_known(rw, op.source(rw)).or_miss("the source is not a cast that only forgets")?;
        let ty =
            collapsed(rw, ranked(rw, source), &op.groups(rw)).or_miss("the dimensions are not contiguous")?;
        let view = Collapse::build(rw, source, op.groups(rw), ty.intern(rw));
        replace_by_cast(rw, op.op(), view)
    }

    /// expand(cast(m))  =>  cast(expand(m))
    fn expand_before_cast(rw: &mut Rewriter, op: ExpandShape) -> Matched {
        let source = better_known(rw, op.source(rw)).or_miss("the source is not a cast that only forgets")?;
        let groups = op.groups(rw);
        let sizes = op.sizes(rw).iter().map(|size| size.folded(rw)).collect::<List<_>>();
        let (shape, _) = OpFoldResult::split(&sizes);
        let fits = groups.collapse(&shape) == ranked(rw, source).shape
            && shape.iter().all(|&size| size >= 0 || size == DYNAMIC);
        require(fits, "the sizes are not as static as those of the source")?;
        let ty = expanded(rw, ranked(rw, source), &groups, shape).or_miss("the source is not strided")?;
        let view = Expansion::build(rw, source, groups, &sizes, ty.intern(rw));
        replace_by_cast(rw, op.op(), view)
    }
);
