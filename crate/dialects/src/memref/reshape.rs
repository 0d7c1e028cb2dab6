//! Views that split dimensions, or merge them.

use super::cast::{better_known, replace_by_cast};
use super::{Layout, Strided, is_identity, may_equal, ranked, times};
use crate::arith::MulI;
use crate::prelude::*;
use crate::shared::mixed::Mixed;
use crate::shared::reassociation::{Groups, IndexLists};
use crate::shared::slice::{parse_conversion, print_conversion};

families! {
    /// Views a memref with its dimensions grouped otherwise.
    Regroup: Pure {
        operands: { source: Strided }
        results: { result: Strided }
        properties: { reassociation: IndexLists }
        fold: fold,
    }
}

ops! {
    /// Splits each dimension of a memref into one or more.
    ExpandShape = "memref.expand_shape": Regroup {
        operands: { output_shape: [Index] }
        properties: { static_output_shape: I64Array }
        syntax: (parse_expand, print_expand),
        verify: verify_expand,
        names: named("expand_shape"),
    }

    /// Merges groups of adjacent dimensions of a memref.
    CollapseShape = "memref.collapse_shape": Regroup {
        format: "$source $reassociation attr-dict `:` type($source) `into` type($result)",
        verify: verify_collapse,
        names: named("collapse_shape"),
    }
}

impl Regroup {
    pub fn groups(self, ir: &Ir) -> Groups {
        Groups::new(&self.reassociation(ir))
    }

    fn is_contiguous(self, ir: &Ir) -> bool {
        is_identity(ir, ranked(ir, self.source(ir))) && is_identity(ir, ranked(ir, self.result(ir)))
    }
}

impl ExpandShape {
    pub fn new(source: Value, groups: Groups, sizes: &[Mixed], result: Type) -> Draft<Self> {
        let (integers, values) = Mixed::split(sizes);
        Self::of([source])
            .field(&values)
            .with("reassociation", groups)
            .with("static_output_shape", Integers(integers))
            .result(result)
    }

    pub fn sizes(self, ir: &Ir) -> List<Mixed> {
        Mixed::list(&self.static_output_shape(ir), &self.output_shape(ir))
    }
}

impl CollapseShape {
    pub fn new(source: Value, groups: Groups, result: Type) -> Draft<Self> {
        Self::of([source]).with("reassociation", groups).result(result)
    }
}

fn expanded(cx: &Context, source: &MemRefType, groups: &Groups, shape: List<i64>) -> Option<MemRefType> {
    if is_identity(cx, source) {
        return Some(MemRefType { shape, layout: None, ..*source });
    }
    let (layout, mut strides) = (Layout::of(cx, source)?, List::from_elem(1, shape.len()));
    for (group, &innermost) in groups.iter().zip(&layout.strides) {
        group.rev().fold(innermost, |stride, dimension| {
            strides[dimension] = stride;
            times(stride, shape[dimension])
        });
    }
    Some(Layout { strides, ..layout }.memref(cx, shape, source))
}

/// `None` if the dimensions of a group are known not to be contiguous.
fn collapsed(cx: &Context, source: &MemRefType, groups: &Groups) -> Option<MemRefType> {
    let (shape, sizes) = (groups.collapse(&source.shape), &source.shape);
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

/// `%m [[0, 1]] output_shape [%n, 4] : a into b`
fn parse_expand(p: &mut Parser, state: &mut OpState) -> Result {
    let source = p.operand()?;
    state.set(p.cx, "reassociation", p.attr()?);
    p.expect("output_shape")?;
    let integers;
    (integers, state.operands) = Mixed::split(&Mixed::parse_list(p, "[", "]")?);
    state.set(p.cx, "static_output_shape", p.cx.int_array(64, integers));
    parse_conversion(p, state, source, "into")
}

fn print_expand(p: &mut Printer, ir: &Ir, op: ExpandShape) {
    p.put(" ")
        .put(op.source(ir))
        .put(" ")
        .put(op.groups(ir).into_attr(ir))
        .put(" output_shape [")
        .put(op.sizes(ir))
        .put("]");
    print_conversion(p, ir, op.op(), &["reassociation", "static_output_shape"], "into");
}

fn verify_expand(ir: &Ir, op: ExpandShape) -> Result {
    let (source, result, sizes) =
        (ranked(ir, op.source(ir)), ranked(ir, op.result(ir)), op.static_output_shape(ir));
    Groups::verify(&op.reassociation(ir), &result.shape, &source.shape)?;
    has_type(ir, *op, "expanded", expanded(ir, source, &op.groups(ir), result.shape.clone()))?;
    Mixed::verify_list("output size", result.shape.len(), &sizes, &op.output_shape(ir))?;
    let wrong =
        (0..sizes.len()).find(|&index| result.shape[index] != DYNAMIC && result.shape[index] != sizes[index]);
    wrong.map_or(Ok(()), |index| {
        Err(error!("has an invalid output shape at position {}: it differs from the result type", index))
    })
}

fn verify_collapse(ir: &Ir, op: CollapseShape) -> Result {
    let source = ranked(ir, op.source(ir));
    Groups::verify(&op.reassociation(ir), &source.shape, &ranked(ir, op.result(ir)).shape)?;
    has_type(ir, *op, "collapsed", collapsed(ir, source, &op.groups(ir)))
}

fn has_type(ir: &Ir, op: Regroup, adjective: &str, wanted: Option<MemRefType>) -> Result {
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

/// A reshape that changes nothing, or that undoes the one before it, gives what was there.
fn fold(f: &Folder, op: Regroup) -> Option<Folded> {
    let (source, ty) = (op.source(f), op.result(f).ty(f));
    if source.ty(f) == ty {
        return Some(source.into());
    }
    let expands = op.is::<ExpandShape>(f);
    let earlier =
        if expands { *source.producer::<CollapseShape>(f)? } else { *source.producer::<ExpandShape>(f)? };
    let shape = &ranked(f, op.result(f)).shape;
    // With two dynamic sizes, the same type need not be the same shape.
    let is_certain = |sizes: &[i64]| sizes.iter().filter(|&&size| size == DYNAMIC).count() < 2;
    let undoes = || {
        op.groups(f) == earlier.groups(f)
            && (!expands || op.groups(f).iter().all(|group| is_certain(&shape[group])))
    };
    (earlier.source(f).ty(f) == ty && (is_certain(shape) || undoes())).then(|| earlier.source(f).into())
}

fn product(rw: &mut Rewriter, sizes: &[Mixed]) -> Mixed {
    let (integers, values) = Mixed::split(sizes);
    let factor = integers.into_iter().filter(|&size| size != DYNAMIC).fold(1, times);
    let Some(dynamic) = values.into_iter().reduce(|a, b| rw.value(MulI::of([a, b]))) else {
        return Mixed::Static(factor);
    };
    let factor = (factor != 1).then(|| Mixed::Static(factor).value(rw));
    Mixed::Dynamic(factor.map_or(dynamic, |factor| rw.value(MulI::of([dynamic, factor]))))
}

patterns!(
    /// expand(expand(m))  =>  expand(m)
    fn merge_expansions(rw: &mut Rewriter, op: ExpandShape) -> Matched {
        let earlier: ExpandShape = rw.producer(op.source(rw), "the source is not an expansion")?;
        require(op.is_contiguous(rw) && earlier.is_contiguous(rw), "a memref has a layout")?;
        let groups = op.groups(rw).then(&earlier.groups(rw));
        rw.replace_with(op, ExpandShape::new(earlier.source(rw), groups, &op.sizes(rw), op.result(rw).ty(rw)))
    }

    /// collapse(collapse(m))  =>  collapse(m)
    fn merge_collapses(rw: &mut Rewriter, op: CollapseShape) -> Matched {
        let earlier: CollapseShape = rw.producer(op.source(rw), "the source is not a collapse")?;
        require(op.is_contiguous(rw) && earlier.is_contiguous(rw), "a memref has a layout")?;
        rw.replace_with(
            op,
            CollapseShape::new(
                earlier.source(rw),
                earlier.groups(rw).then(&op.groups(rw)),
                op.result(rw).ty(rw),
            ),
        )
    }

    /// collapse(expand(m))  =>  collapse(m) or expand(m), where the groups of one contain those of the other
    fn collapse_expansion(rw: &mut Rewriter, op: CollapseShape) -> Matched {
        let earlier: ExpandShape = rw.producer(op.source(rw), "the source is not an expansion")?;
        require(op.is_contiguous(rw) && earlier.is_contiguous(rw), "a memref has a layout")?;
        let (source, ty, split, merged) =
            (earlier.source(rw), op.result(rw).ty(rw), earlier.groups(rw), op.groups(rw));
        require(source.ty(rw) != ty, "the two may cancel")?;
        if split == merged {
            return replace_by_cast(rw, op.op(), source);
        }
        if let Some(groups) = split.on_to(&merged) {
            return rw.replace_with(op, CollapseShape::new(source, groups, ty));
        }
        let groups = merged.on_to(&split).or_miss("their groups overlap")?;
        let (sizes, shape) = (earlier.sizes(rw), &ranked(rw, op.result(rw)).shape);
        let size_of =
            |(group, &size)| if size == DYNAMIC { product(rw, &sizes[group]) } else { Mixed::Static(size) };
        let sizes: List<Mixed> = merged.iter().zip(shape).map(size_of).collect();
        rw.replace_with(op, ExpandShape::new(source, groups, &sizes, ty))
    }

    /// expand(collapse(m))  =>  collapse(m) or expand(m), where each group only shrinks or only grows
    fn expand_collapse(rw: &mut Rewriter, op: ExpandShape) -> Matched {
        let earlier: CollapseShape = rw.producer(op.source(rw), "the source is not a collapse")?;
        require(op.is_contiguous(rw) && earlier.is_contiguous(rw), "a memref has a layout")?;
        let (source, ty) = (earlier.source(rw), op.result(rw).ty(rw));
        let mut sides = [
            (&ranked(rw, source).shape, earlier.groups(rw)),
            (&ranked(rw, op.result(rw)).shape, op.groups(rw)),
        ];
        require(sides[0].0.len() != sides[1].0.len(), "the ranks are the same")?;
        let grows = sides[0].0.len() < sides[1].0.len();
        sides.rotate_left(grows.into());
        let [(long, long_groups), (short, short_groups)] = sides;
        let mut sizes = List::<usize>::new();
        for (many, few) in
            long_groups.iter().map(|group| &long[group]).zip(short_groups.iter().map(|group| &short[group]))
        {
            let is_same = many == few && few.iter().filter(|&&size| size == DYNAMIC).count() < 2;
            let groups = match few {
                [_] => Some(Groups::of_sizes([many.len()])),
                _ if is_same => Some(Groups::of_sizes(few.iter().map(|_| 1))),
                _ => Groups::between(many, few),
            };
            sizes.extend(
                groups
                    .or_miss("a group is regrouped in a way that one op cannot")?
                    .iter()
                    .map(|group| group.len()),
            );
        }
        let groups = Groups::of_sizes(sizes);
        if grows {
            rw.replace_with(op, ExpandShape::new(source, groups, &op.sizes(rw), ty))
        } else {
            rw.replace_with(op, CollapseShape::new(source, groups, ty))
        }
    }

    /// collapse(cast(m))  =>  cast(collapse(m))
    fn collapse_before_cast(rw: &mut Rewriter, op: CollapseShape) -> Matched {
        let source = better_known(rw, op.source(rw)).or_miss("the source is not a cast that only forgets")?;
        let ty =
            collapsed(rw, ranked(rw, source), &op.groups(rw)).or_miss("the dimensions are not contiguous")?;
        let view = rw.value(CollapseShape::new(source, op.groups(rw), ty.intern(rw)));
        replace_by_cast(rw, op.op(), view)
    }

    /// expand(cast(m))  =>  cast(expand(m))
    fn expand_before_cast(rw: &mut Rewriter, op: ExpandShape) -> Matched {
        let source = better_known(rw, op.source(rw)).or_miss("the source is not a cast that only forgets")?;
        let (groups, sizes) =
            (op.groups(rw), op.sizes(rw).iter().map(|size| size.folded(rw)).collect::<List<_>>());
        let (shape, _) = Mixed::split(&sizes);
        let fits = groups.collapse(&shape) == ranked(rw, source).shape
            && shape.iter().all(|&size| size >= 0 || size == DYNAMIC);
        require(fits, "the sizes are not as static as those of the source")?;
        let ty = expanded(rw, ranked(rw, source), &groups, shape).or_miss("the source is not strided")?;
        let view = rw.value(ExpandShape::new(source, groups, &sizes, ty.intern(rw)));
        replace_by_cast(rw, op.op(), view)
    }
);
