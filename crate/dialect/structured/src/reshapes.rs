//! The ops that split the dimensions of a tensor or a memref, or merge them.

use irlab_base::arith::{MulI, ToValue};
use irlab_kit::checks::same_element;
use irlab_kit::prelude::*;
use irlab_kit::reassociation::{IndexLists, Reassociation};

use crate::{memref, tensor};

families! {
    /// Gives a tensor or a memref with its dimensions grouped otherwise.
    ReassociativeReshape: Pure {
        operands: { source: RankedTensor }
        results: { result: RankedTensor }
        properties: { reassociation: IndexLists }
        verify: same_element,
        fold: fold,
        names: name,
    }

    /// Splits each dimension into one or more.
    Expansion: ReassociativeReshape {
        operands: { output_shape: [Index] }
        properties: { static_output_shape: I64Array }
        format: "$source $reassociation `output_shape` ` ` `[` mixed($output_shape, $static_output_shape) `]` \
            attr-dict `:` type($source) `into` type($result)",
        verify: verify_expansion,
        implements: irlab_syntax::FormerForm { sign: irlab_syntax::Sign::Lacks("output_shape"), change: "it now takes an `output_shape`" },
    }

    /// Merges groups of adjacent dimensions.
    Collapse: ReassociativeReshape {
        format: "$source $reassociation attr-dict `:` type($source) `into` type($result)",
        verify: |ir, op: ReassociativeReshape| Reassociation::verify(&op.reassociation(ir), op.shapes(ir)[0], op.shapes(ir)[1]),
    }
}

impl ReassociativeReshape {
    pub fn groups(self, ir: &Ir) -> Reassociation {
        Reassociation::new(&self.reassociation(ir))
    }

    /// The shapes of its source and of its result.
    fn shapes<'c>(self, ir: &Ir<'c>) -> [&'c [i64]; 2] {
        [self.source(ir), self.result(ir)].map(|value| shape_of(ir, value))
    }

    /// Requires that neither it nor the op before it has a memref with a layout.
    fn require_contiguous(self, ir: &Ir, earlier: ReassociativeReshape) -> Matched {
        let types = ir.types(&[earlier.source(ir), self.source(ir), self.result(ir)]);
        require(
            types.iter().all(|ty| ty.get(ir).is_none_or(|ty| memref::is_identity(ir, ty))),
            "a memref has a layout",
        )
    }
}

impl Expansion {
    fn producing(ir: &Ir, value: Value) -> Option<Self> {
        let of_tensor = value.producer::<tensor::ExpandShape>(ir).map(|op| *op);
        of_tensor.or_else(|| Some(*value.producer::<memref::ExpandShape>(ir)?))
    }

    /// Makes the op of the dialect that the type asks for.
    pub fn build(
        rw: &mut Rewriter,
        source: Value,
        groups: Reassociation,
        sizes: &[OpFoldResult],
        ty: Type,
    ) -> Value {
        let (integers, values) = OpFoldResult::split(sizes);
        let mut state = state(rw, [tensor::ExpandShape::NAME, memref::ExpandShape::NAME], source, groups, ty);
        state.set(rw, "static_output_shape", rw.int_array(64, integers));
        state.operands.extend(values);
        rw.create_op(&state).result_at(rw, 0)
    }

    pub fn sizes(self, ir: &Ir) -> List<OpFoldResult> {
        OpFoldResult::list(&self.static_output_shape(ir), &self.output_shape(ir))
    }
}

impl Collapse {
    fn producing(ir: &Ir, value: Value) -> Option<Self> {
        let of_tensor = value.producer::<tensor::CollapseShape>(ir).map(|op| *op);
        of_tensor.or_else(|| Some(*value.producer::<memref::CollapseShape>(ir)?))
    }

    /// Makes the op of the dialect that the type asks for.
    pub fn build(rw: &mut Rewriter, source: Value, groups: Reassociation, ty: Type) -> Value {
        let state = state(rw, [tensor::CollapseShape::NAME, memref::CollapseShape::NAME], source, groups, ty);
        rw.create_op(&state).result_at(rw, 0)
    }
}

fn state(cx: &Context, names: [&str; 2], source: Value, groups: Reassociation, ty: Type) -> OpState {
    let mut state = OpState::new(cx, cx.op_kind(names[usize::from(ty.is::<MemRefType>(cx))]));
    state.set(cx, "reassociation", groups.into_attr(cx));
    state.operands.push(source);
    state.results.push(ty);
    state
}

fn name(ir: &Ir, op: Op, _: usize, name: &mut String) {
    name.push_str(match op.name(ir) {
        tensor::ExpandShape::NAME => "expanded",
        tensor::CollapseShape::NAME => "collapsed",
        memref::ExpandShape::NAME => "expand_shape",
        _ => "collapse_shape",
    });
}

fn verify_expansion(ir: &Ir, op: Expansion) -> Result {
    let [source, result] = op.shapes(ir);
    let sizes = op.static_output_shape(ir);
    Reassociation::verify(&op.reassociation(ir), result, source)?;
    OpFoldResult::verify_list("output size", result.len(), &sizes, &op.output_shape(ir))
}

/// A reshape that changes nothing, or that undoes the one before it, gives what was there.
fn fold(f: &Folder, op: ReassociativeReshape) -> Option<Folded> {
    let source = op.source(f);
    let ty = op.result(f).ty(f);
    if source.ty(f) == ty {
        return Some(source.into());
    }
    if let Some(dense) = f.constant(source).and_then(|constant| constant.get::<DenseElementsAttr>(f)) {
        return DenseElementsAttr { ty, ..dense.clone() }.checked(f).ok().map(Folded::from);
    }
    let expands = Expansion::producing(f, op.result(f)).is_some();
    let earlier = if expands { *Collapse::producing(f, source)? } else { *Expansion::producing(f, source)? };
    let shape = op.shapes(f)[1];
    // With two dynamic sizes, the same type need not be the same shape.
    let is_certain = |sizes: &[i64]| sizes.iter().filter(|&&size| size == DYNAMIC).count() < 2;
    let undoes = || {
        op.groups(f) == earlier.groups(f)
            && (!expands || op.groups(f).iter().all(|group| is_certain(&shape[group])))
    };
    (earlier.source(f).ty(f) == ty && (is_certain(shape) || undoes())).then(|| earlier.source(f).into())
}

fn product(rw: &mut Rewriter, sizes: &[OpFoldResult]) -> OpFoldResult {
    let (integers, values) =
        OpFoldResult::split(&List::from_iter(sizes.iter().map(|size| size.folded_size(rw))));
    let factor = integers.into_iter().filter(|&size| size != DYNAMIC).fold(1, memref::times);
    let Some(dynamic) = values.into_iter().reduce(|a, b| rw.value(MulI::of([a, b]))) else {
        return OpFoldResult::Static(factor);
    };
    let factor = (factor != 1).then(|| OpFoldResult::Static(factor).value(rw));
    OpFoldResult::Dynamic(factor.map_or(dynamic, |factor| rw.value(MulI::of([dynamic, factor]))))
}

/// Replaces an op by an expansion of `source` to these sizes, or without them by a collapse.
fn replace(
    rw: &mut Rewriter,
    op: ReassociativeReshape,
    source: Value,
    groups: Reassociation,
    sizes: Option<&[OpFoldResult]>,
) -> Matched {
    let ty = op.result(rw).ty(rw);
    let from = shape_of(rw, source);
    let to = op.shapes(rw)[1];
    let (expanded, collapsed) = if sizes.is_some() { (to, from) } else { (from, to) };
    require(*groups.collapse(expanded) == *collapsed, "one side is more static than the other")?;
    let result = match sizes {
        Some(sizes) => Expansion::build(rw, source, groups, sizes, ty),
        None => Collapse::build(rw, source, groups, ty),
    };
    rw.replace(op, [result])
}

patterns!(
    /// expand(expand(x))  =>  expand(x)
    #[roots(memref::ExpandShape, tensor::ExpandShape)]
    #[export(MERGE_EXPANSIONS)]
    fn merge_expansions(rw: &mut Rewriter, op: Expansion) -> Matched {
        let earlier = Expansion::producing(rw, op.source(rw)).or_miss("the source is not an expansion")?;
        op.require_contiguous(rw, *earlier)?;
        replace(rw, *op, earlier.source(rw), op.groups(rw).then(&earlier.groups(rw)), Some(&op.sizes(rw)))
    }

    /// collapse(collapse(x))  =>  collapse(x)
    #[roots(memref::CollapseShape, tensor::CollapseShape)]
    #[export(MERGE_COLLAPSES)]
    fn merge_collapses(rw: &mut Rewriter, op: Collapse) -> Matched {
        let earlier = Collapse::producing(rw, op.source(rw)).or_miss("the source is not a collapse")?;
        op.require_contiguous(rw, *earlier)?;
        replace(rw, *op, earlier.source(rw), earlier.groups(rw).then(&op.groups(rw)), None)
    }

    /// collapse(expand(x))  =>  collapse(x) or expand(x), where the groups of one contain those of the other
    #[roots(memref::CollapseShape, tensor::CollapseShape)]
    #[export(COLLAPSE_EXPANSION)]
    fn collapse_expansion(rw: &mut Rewriter, op: Collapse) -> Matched {
        let earlier = Expansion::producing(rw, op.source(rw)).or_miss("the source is not an expansion")?;
        op.require_contiguous(rw, *earlier)?;
        let source = earlier.source(rw);
        let ty = op.result(rw).ty(rw);
        let split = earlier.groups(rw);
        let merged = op.groups(rw);
        require(source.ty(rw) != ty, "the two may cancel")?;
        if split == merged {
            let cast = if is_tensor(rw, ty) { tensor::replace_by_cast } else { memref::replace_by_cast };
            return cast(rw, op.op(), source);
        }
        if let Some(groups) = split.on_to(&merged) {
            return replace(rw, *op, source, groups, None);
        }
        let groups = merged.on_to(&split).or_miss("their groups overlap")?;
        let sizes = earlier.sizes(rw);
        let shape = op.shapes(rw)[1];
        let size_of = |(group, &size)| {
            if size == DYNAMIC { product(rw, &sizes[group]) } else { OpFoldResult::Static(size) }
        };
        let sizes: List<OpFoldResult> = merged.iter().zip(shape).map(size_of).collect();
        replace(rw, *op, source, groups, Some(&sizes))
    }

    /// expand(collapse(x))  =>  collapse(x) or expand(x), where each group only shrinks or only grows
    #[roots(memref::ExpandShape, tensor::ExpandShape)]
    #[export(EXPAND_COLLAPSE)]
    fn expand_collapse(rw: &mut Rewriter, op: Expansion) -> Matched {
        let earlier = Collapse::producing(rw, op.source(rw)).or_miss("the source is not a collapse")?;
        op.require_contiguous(rw, *earlier)?;
        let mut sides = [(earlier.shapes(rw)[0], earlier.groups(rw)), (op.shapes(rw)[1], op.groups(rw))];
        require(sides[0].0.len() != sides[1].0.len(), "the ranks are the same")?;
        let grows = sides[0].0.len() < sides[1].0.len();
        sides.rotate_left(grows.into());
        let [(long, long_groups), (short, short_groups)] = sides;
        let mut sizes = List::<usize>::new();
        if long_groups.0.is_empty() {
            sizes.extend(
                Reassociation::between(long, short)
                    .iter()
                    .flat_map(Reassociation::iter)
                    .map(|group| group.len()),
            );
        }
        for (many, few) in
            long_groups.iter().map(|group| &long[group]).zip(short_groups.iter().map(|group| &short[group]))
        {
            let is_same = many == few && few.iter().filter(|&&size| size == DYNAMIC).count() < 2;
            let groups = match few {
                [_] => Some(Reassociation::of_sizes([many.len()])),
                _ if is_same => Some(Reassociation::of_sizes(few.iter().map(|_| 1))),
                _ => Reassociation::between(many, few),
            };
            sizes.extend(
                groups
                    .or_miss("a group is regrouped in a way that one op cannot")?
                    .iter()
                    .map(|group| group.len()),
            );
        }
        let output = op.sizes(rw);
        replace(rw, *op, earlier.source(rw), Reassociation::of_sizes(sizes), grows.then_some(&output))
    }
);
