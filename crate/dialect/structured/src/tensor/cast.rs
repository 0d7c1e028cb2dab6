//! Ops that give a tensor another type, and leave its bits as they are.

use irlab_kit::destination::{self, destinations};
use irlab_kit::motion::Precondition;
use irlab_kit::prelude::*;
use irlab_kit::shapes::{ReifyResultShapes, ResultShape};

use super::with_shape;
use crate::memref::have_one_shape;

type_rules! {
    /// a tensor of integers or floats
    OfNumbers = |cx, ty| is_tensor(cx, ty) && ty.element(cx).is_some_and(|element| element.scalar_width(cx).is_some() && !element.is_index(cx));
}

families! {
    /// Gives the same tensor under another type.
    Retype: Pure {
        operands: { source: AnyTensor }
        results: { dest: AnyTensor }
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        verify: verify,
        implements: Precondition(|ir, op| asserts_nothing(ir, irlab_ir::View::wrap(op))),
        fold: |f: &Folder, op: Retype| (op.source(f).ty(f) == op.dest(f).ty(f)).then(|| op.source(f).into()),
    }
}

ops! {
    /// Forgets or asserts the rank or the sizes of a tensor.
    Cast = "tensor.cast": Retype {
        names: named("cast"),
        implements: ReifyResultShapes(|ir, op, _| Some(ResultShape::Like(op.operand(ir, 0)))),
    }
    /// Takes the bits of each element as a value of another type.
    Bitcast = "tensor.bitcast": Retype { operands: { source: OfNumbers } results: { dest: OfNumbers } }
}

pub fn may_have_one_shape(cx: &Context, a: Type, b: Type) -> bool {
    a.shape(cx).zip(b.shape(cx)).is_none_or(|(a, b)| have_one_shape(a, b))
}

fn verify(ir: &Ir, op: Retype) -> Result {
    let from = op.source(ir).ty(ir);
    let to = op.dest(ir).ty(ir);
    let fits = if op.is::<Cast>(ir) {
        from.element(ir) == to.element(ir)
    } else {
        lane_width(ir, from) == lane_width(ir, to)
    };
    ensure!(
        fits && may_have_one_shape(ir, from, to),
        "operand type {} and result type {} are cast incompatible",
        from,
        to
    );
    Ok(())
}

/// Whether all that is static in the tensor type `other` is so in `ty`.
pub fn is_as_static(cx: &Context, ty: Type, other: Type) -> bool {
    ty.get::<TensorType>(cx).zip(other.get::<TensorType>(cx)).is_some_and(|(ours, theirs)| {
        let mut sizes = ours.shape.iter().zip(&theirs.shape);
        ours.encoding == theirs.encoding && sizes.all(|(&ours, &theirs)| ours != DYNAMIC || theirs == DYNAMIC)
    })
}

fn asserts_nothing(ir: &Ir, op: Retype) -> bool {
    let from = op.source(ir).ty(ir);
    let to = op.dest(ir).ty(ir);
    !to.is::<TensorType>(ir) || is_as_static(ir, from, to)
}

/// What `value` is a cast of, if the cast only forgets.
pub fn better_known(ir: &Ir, value: Value) -> Option<Value> {
    Some(value.producer::<Cast>(ir)?.source(ir))
        .filter(|source| is_as_static(ir, source.ty(ir), value.ty(ir)))
}

/// The value as one of this type, with a cast if it needs one.
pub fn cast_to(rw: &mut Rewriter, value: Value, ty: Type) -> Value {
    if value.ty(rw) == ty { value } else { rw.value(Cast::of([value]).result(ty)) }
}

/// Replaces an op by `value`, cast to the type of its result.
pub fn replace_by_cast(rw: &mut Rewriter, op: Op, value: Value) -> Matched {
    let ty = op.result_at(rw, 0).ty(rw);
    require(may_have_one_shape(rw, value.ty(rw), ty), "the result could not be cast back to its type")?;
    let cast = cast_to(rw, value, ty);
    rw.replace(op, [cast])
}

/// Changes the type of a value, whose users get a cast back that is made at `place`.
pub fn retype(rw: &mut Rewriter, value: Value, ty: Type, place: Place) {
    rw.set_place(place);
    let cast = rw.create(Cast::of([value]).result(value.ty(rw)));
    rw.replace_uses_where(value, cast.dest(rw), |_, found| found.op != cast.op());
    rw.set_type(value, ty);
}

/// The sizes that either of two shapes knows, unless they contradict each other.
pub fn join(a: &[i64], b: &[i64]) -> Option<List<i64>> {
    have_one_shape(a, b).then(|| a.iter().zip(b).map(|(&a, &b)| a.max(b)).collect())
}

patterns!(
    /// bitcast(bitcast(t))  =>  bitcast(t)
    fn merge_tensor_bitcasts(rw: &mut Rewriter, op: Bitcast) -> Matched {
        let source = rw.producer::<Bitcast>(op.source(rw), "the source is not a bitcast")?.source(rw);
        require(
            may_have_one_shape(rw, source.ty(rw), op.dest(rw).ty(rw)),
            "the shapes contradict each other",
        )?;
        rw.replace_with(op, Bitcast::of([source]).result(op.dest(rw).ty(rw)))
    }

    /// cast(cast(t))  =>  cast(t), unless the type between asserts something of its own
    fn merge_tensor_casts(rw: &mut Rewriter, op: Cast) -> Matched {
        let source = rw.producer::<Cast>(op.source(rw), "the source is not a cast")?.source(rw);
        let from = source.ty(rw);
        let to = op.dest(rw).ty(rw);
        require(may_have_one_shape(rw, from, to), "the shapes contradict each other")?;
        if op.source(rw).ty(rw).is::<TensorType>(rw) {
            let ends = [from, to].into_iter().filter_map(|ty| ty.shape(rw).map(List::from_slice));
            let known = ends.reduce(|a, b| join(&a, &b).unwrap_or(a));
            let adds_nothing =
                known.is_some_and(|known| join(&known, shape_of(rw, op.source(rw))) == Some(known));
            require(adds_nothing, "the first cast asserts what neither end knows")?;
        }
        rw.replace_with(op, Cast::of([source]).result(to))
    }
);

/// The type that a cast asserts, if it forgets nothing.
pub fn asserted_type(ir: &Ir, cast: Cast) -> Matched<Type> {
    let ty = cast.dest(ir).ty(ir);
    require(is_as_static(ir, ty, cast.source(ir).ty(ir)), "the cast forgets something")?;
    Ok(ty)
}

/// The value with the sizes of `shape`, with a cast if it needs one.
pub fn cast_to_shape(rw: &mut Rewriter, value: Value, shape: &[i64]) -> Value {
    cast_to(rw, value, with_shape(rw, value.ty(rw), shape))
}

/// Gives an op other operands, and casts its results back from the types that follow from those.
pub fn rebuild_with_operands(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Matched<Op> {
    let mut state = op.state(rw);
    state.operands = operands.into();
    state.results = destination::result_types(rw, &operands[destinations(rw, op)]);
    let new = irlab_kit::flow::remake(rw, op, state);
    let results = new.results(rw).zip(op.result_types(rw)).map(|(result, ty)| cast_to(rw, result, ty));
    let results = List::from_iter(results);
    rw.replace(op, results)?;
    Ok(new)
}

/// The operands of an op, without the casts that only forget. It misses if there is none.
pub fn without_casts(ir: &Ir, op: Op) -> Matched<List<Value>> {
    let better = |&operand: &Value| better_known(ir, operand).unwrap_or(operand);
    let operands: List<Value> = op.operand_slice(ir).iter().map(better).collect();
    require(*operands != *op.operand_slice(ir), "no operand is a cast that only forgets")?;
    Ok(operands)
}
