//! The same elements in another shape.

use irlab_kit::checks::same_element;
use irlab_kit::motion::ALL_STATIC;
use irlab_kit::prelude::*;

use super::{
    Dim, FromElements, Splat, better_known, cast_to_shape, replace_by_cast, resize_splat, with_shape,
};
use crate::reshapes::{Collapse, Expansion, ReassociativeReshape};

type_rules! {
    /// a tensor of rank 1, of signless integers or indices
    Sizes = |cx, ty| ty.get::<TensorType>(cx).is_some_and(|tensor| tensor.shape.len() == 1 && (tensor.element.signless_width(cx).is_some() || tensor.element.is_index(cx)));
}

ops! {
    /// Splits each dimension of a tensor into one or more.
    ExpandShape = "tensor.expand_shape": Expansion {}
    /// Merges groups of adjacent dimensions of a tensor.
    CollapseShape = "tensor.collapse_shape": Collapse {}

    /// A tensor in the shape that another one holds.
    Reshape = "tensor.reshape": Pure {
        operands: { source: AnyTensor, shape: Sizes }
        results: { result: AnyTensor }
        format: "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
        verify: verify,
        fold: |f, op: Reshape| resize_splat(f, op.op()).or_else(|| fold(f, op)),
        names: named("reshape"),
        implements: ALL_STATIC,
    }
}

fn verify(ir: &Ir, op: Reshape) -> Result {
    let from = op.source(ir).ty(ir);
    let to = op.result(ir).ty(ir);
    same_element(ir, op.op())?;
    let counts = from.element_count(ir).zip(to.element_count(ir));
    ensure!(counts.is_none_or(|(a, b)| a == b), "needs the same number of elements in {} and {}", from, to);
    ensure!(
        to.shape(ir).is_none_or(|sizes| sizes.len() as i64 == shape_of(ir, op.shape(ir))[0]),
        "needs a shape operand whose static length is the rank of its result"
    );
    Ok(())
}

fn fold(f: &Folder, op: Reshape) -> Option<Folded> {
    let source = op.source(f);
    if let Some(earlier) = source.producer::<Reshape>(f).map(|earlier| earlier.source(f)) {
        let counts = earlier.ty(f).element_count(f).zip(op.result(f).ty(f).element_count(f));
        return counts.is_none_or(|(a, b)| a == b).then(|| Folded::operands(&[earlier, op.shape(f)]));
    }
    let sizes = source.ty(f).shape(f).filter(|_| source.ty(f) == op.result(f).ty(f))?;
    let is_own = |(index, given): (usize, &Value)| match given.producer::<Dim>(f) {
        Some(dim) => dim.source(f) == source && dim.index(f).constant_int(f) == Some(index as i64),
        None => given.constant_int(f) == Some(sizes[index]),
    };
    let repeats = |list: FromElements| list.operand_slice(f).iter().enumerate().all(is_own);
    (sizes.len() <= 1 || op.shape(f).producer(f).is_some_and(repeats)).then(|| source.into())
}

patterns!(
    /// expand(cast(t)) to constant sizes  =>  cast(expand(t))
    #[export(EXPAND_STATICALLY)]
    fn expand_statically(rw: &mut Rewriter, op: ExpandShape) -> Matched {
        let known = better_known(rw, op.source(rw)).or_miss("the source is not a cast that only forgets")?;
        let groups = op.groups(rw);
        let mut sizes = op.sizes(rw);
        for (group, _) in groups.iter().zip(shape_of(rw, known)).filter(|&(_, &size)| size != DYNAMIC) {
            for size in sizes[group].iter_mut() {
                *size = size.folded_size(rw);
            }
        }
        require(sizes != op.sizes(rw), "no size is a constant")?;
        let (expanded, _) = OpFoldResult::split(&sizes);
        let source = cast_to_shape(rw, op.source(rw), &groups.collapse(&expanded));
        let result =
            Expansion::build(rw, source, groups, &sizes, with_shape(rw, op.result(rw).ty(rw), &expanded));
        replace_by_cast(rw, op.op(), result)
    }

    /// A reshape of a splat, or of a list of elements  =>  the same in the new shape
    #[roots(ExpandShape, CollapseShape)]
    #[export(MAKE_IN_NEW_SHAPE)]
    fn make_in_new_shape(rw: &mut Rewriter, op: ReassociativeReshape) -> Matched {
        let is_plain = |source: &Op| source.is::<Splat>(rw) || source.is::<FromElements>(rw);
        let source = op
            .source(rw)
            .defining_op(rw)
            .filter(is_plain)
            .or_miss("the source is neither a splat nor a list")?;
        let mut state = source.state(rw);
        state.results = op.result_types(rw);
        require(state.results[0].static_shape(rw).is_some(), "the shape is dynamic")?;
        let made = rw.create_op(&state);
        rw.replace(op, made.results(rw))
    }

    /// collapse(cast(t))  =>  cast(collapse(t))
    #[export(COLLAPSE_TENSOR_BEFORE_CAST)]
    fn collapse_tensor_before_cast(rw: &mut Rewriter, op: CollapseShape) -> Matched {
        let source = better_known(rw, op.source(rw)).or_miss("the source is not a cast that only forgets")?;
        let ty = with_shape(rw, op.result(rw).ty(rw), &op.groups(rw).collapse(shape_of(rw, source)));
        let result = Collapse::build(rw, source, op.groups(rw), ty);
        replace_by_cast(rw, op.op(), result)
    }
);
