//! Reading a part of a vector, and finding that part where it was put.

use irlab_base::arith::splat_constant;
use irlab_base::ub::PoisonAttr;
use irlab_kit::op_fold_result::OpFoldResult;

use super::former;
use super::*;

/// The index that gives poison.
pub const POISON: i64 = -1;

/// How many ops a fold looks back through.
pub(super) const REACH: usize = 1024;

ops! {
    /// The element or the smaller vector at a position.
    Extract = "vector.extract": Pure {
        operands: { source: AnyVector, dynamic_position: [Index] }
        results: { result: Any }
        properties: { static_position: I64Array }
        format: "$source `[` mixed($dynamic_position, $static_position) `]` attr-dict `:` type($result) `from` type($source)",
        verify: verify,
        fold: fold,
        implements: former::EXTRACT,
    }
}

impl Extract {
    pub fn new(ir: &Ir, source: Value, position: &[OpFoldResult]) -> Draft<Self> {
        let ty = vector_or_scalar(ir, &dims_of(ir, source)[position.len()..], source.ty(ir));
        let (integers, values) = OpFoldResult::split(position);
        Self::of([source]).dynamic_position(&values).static_position(Integers(integers)).result(ty)
    }

    pub fn at(ir: &Ir, source: Value, position: &[i64]) -> Draft<Self> {
        Self::new(ir, source, &OpFoldResult::list(position, &[]))
    }

    pub fn position(self, ir: &Ir) -> List<OpFoldResult> {
        OpFoldResult::list(&self.static_position(ir), &self.dynamic_position(ir))
    }

    pub(super) fn fixed_position(self, ir: &Ir) -> Option<List<i64>> {
        fixed(self.static_position(ir))
    }
}

/// A position, if no index is dynamic or poison.
pub(super) fn fixed(position: List<i64>) -> Option<List<i64>> {
    position.iter().all(|&index| index >= 0).then_some(position)
}

/// Checks that `part` is what a vector has at a position.
pub(super) fn verify_part(ir: &Ir, vector: Value, integers: &[i64], values: &[Value], part: Type) -> Result {
    OpFoldResult::verify_list("position", integers.len(), integers, values)?;
    let dims = dims_of(ir, vector);
    ensure!(
        integers.len() <= dims.len(),
        "expected a position of rank no greater than the vector's, which is {}",
        dims.len()
    );
    for (&index, &(size, _)) in integers.iter().zip(&dims) {
        ensure!(
            index == DYNAMIC || (POISON..size).contains(&index),
            "expected a position from 0 to below {}, or -1 for poison, not {}",
            size,
            index
        );
    }
    let wanted = vector_or_scalar(ir, &dims[integers.len()..], vector.ty(ir));
    let is_single = !wanted.is::<VectorType>(ir) && part == vector_of(ir, &[UNIT], wanted);
    ensure!(part == wanted || is_single, "expected {} at this position, not {}", wanted, part);
    Ok(())
}

fn verify(ir: &Ir, op: Extract) -> Result {
    verify_part(ir, op.source(ir), &op.static_position(ir), &op.dynamic_position(ir), result_type(ir, op))
}

/// The position with each constant index in it, unless that is out of bounds.
pub(super) fn with_constants(f: &Folder, position: &[OpFoldResult], vector: Value) -> List<OpFoldResult> {
    let known = |(&index, &size): (&OpFoldResult, &i64)| {
        index.constant(f).filter(|index| (POISON..size).contains(index)).map_or(index, OpFoldResult::Static)
    };
    position.iter().zip(sizes(f, vector)).map(known).collect()
}

/// An op that stays, with these operands before its position.
pub(super) fn repositioned(cx: &Context, operands: &[Value], position: &[OpFoldResult]) -> Folded {
    let (integers, values) = OpFoldResult::split(position);
    Folded::InPlace(
        operands.iter().copied().chain(values).collect(),
        vec![("static_position", cx.int_array(64, integers))],
    )
}

fn fold(f: &Folder, op: Extract) -> Option<Folded> {
    let source = op.source(f);
    let ty = result_type(f, op);
    let written = op.position(f);
    if source.ty(f) == ty && written.is_empty() {
        return Some(source.into());
    }
    let position = with_constants(f, &written, source);
    if f.is_poison(source) || position.contains(&OpFoldResult::Static(POISON)) {
        return Some(PoisonAttr {}.intern(f).into());
    }
    let integers = fixed(OpFoldResult::split(&position).0);
    if let Some(dense) = dense(f, f.constant(source)).filter(|dense| dense.is_splat(f)) {
        let part =
            if is_vector(f, op.result(f)) { spread(f, f.constant(source), ty) } else { dense.value(f, 0) };
        return part.map(Folded::from);
    }
    if let Some((constant, at)) = f.constant(source).zip(integers.as_ref()) {
        let start = linear(at, sizes(f, source));
        let shape = sizes(f, op.result(f));
        if let Some(part) = picked(f, ty, &|inner| (constant, start + linear(inner, shape))) {
            return Some(part.into());
        }
    }
    let is_single = dims(f, ty).len() + position.len() != sizes(f, source).len();
    let found = origin(f, source, &position, integers).filter(|_| !is_single);
    match found {
        Some((whole, position)) if whole.ty(f) == ty && position.is_empty() => Some(whole.into()),
        Some((whole, position)) => Some(repositioned(f, &[whole], &position)),
        None => (position != written).then(|| repositioned(f, &[source], &position)),
    }
}

/// An earlier value that has the same part, and the position there.
fn origin(
    ir: &Ir,
    source: Value,
    position: &[OpFoldResult],
    integers: Option<List<i64>>,
) -> Option<(Value, List<OpFoldResult>)> {
    if let Some(found) = before_broadcast(ir, source, position) {
        return Some(found);
    }
    let op = source.defining_op(ir)?;
    let at = integers?;
    let shape = sizes(ir, source);
    let (whole, at) = match op.name(ir) {
        Extract::NAME => {
            let outer = op.cast::<Extract>(ir)?.fixed_position(ir)?;
            let whole = op.operand(ir, 0);
            if sizes(ir, whole).len() != outer.len() + shape.len() {
                return None;
            }
            (whole, outer.into_iter().chain(at).collect())
        }
        Insert::NAME | Transpose::NAME => before_inserts(ir, source, &at)?,
        Shuffle::NAME if shape.len() == 1 => op.cast::<Shuffle>(ir)?.origin(ir, *at.first()?)?,
        ShapeCast::NAME => {
            let whole = op.operand(ir, 0);
            let outer = dims_of(ir, whole).strip_suffix(&dims_of(ir, source)[at.len()..])?.len();
            let is_known =
                |value: Value, rank: usize| dims_of(ir, value)[..rank].iter().skip(1).all(|dim| !dim.1);
            if whole.ty(ir).element_count(ir).is_none()
                || !is_known(whole, outer)
                || !is_known(source, at.len())
            {
                return None;
            }
            (whole, position_of(linear(&at, &shape[..at.len()]), &sizes(ir, whole)[..outer]))
        }
        ExtractStridedSlice::NAME => {
            let whole = op.operand(ir, 0);
            let offsets = op.cast::<ExtractStridedSlice>(ir)?.offsets(ir);
            let offsets = offsets.into_iter().chain(std::iter::repeat(0));
            if shape[at.len()..] != sizes(ir, whole)[at.len()..] {
                return None;
            }
            (whole, at.iter().zip(offsets).map(|(a, b)| a + b).collect())
        }
        InsertStridedSlice::NAME => {
            let part: List<i64> =
                shape.iter().enumerate().map(|(dim, &size)| if dim < at.len() { 1 } else { size }).collect();
            let (whole, inner) = inserted_around(ir, source, &at, &part)?;
            (whole, List::from_slice(&inner[..inner.len().checked_sub(shape.len() - at.len())?]))
        }
        FromElements::NAME if at.len() == shape.len() => {
            (op.operand(ir, linear(&at, shape) as usize), List::new())
        }
        _ => return None,
    };
    Some((whole, OpFoldResult::list(&at, &[])))
}

fn before_broadcast(
    ir: &Ir,
    source: Value,
    position: &[OpFoldResult],
) -> Option<(Value, List<OpFoldResult>)> {
    let input = broadcast_source(ir, source)?;
    let own = dims_of(ir, input);
    let outer = own.strip_suffix(&dims_of(ir, source)[position.len()..])?;
    let indices = outer.iter().zip(&position[position.len() - outer.len()..]);
    Some((
        input,
        indices.map(|(&dim, &index)| if dim == UNIT { OpFoldResult::Static(0) } else { index }).collect(),
    ))
}

/// Looks back through transposes, and through inserts at other positions.
fn before_inserts(ir: &Ir, source: Value, at: &[i64]) -> Option<(Value, List<i64>)> {
    // Each dimension of the part stands in the position as a negative number.
    let inner: List<i64> = (at.len()..sizes(ir, source).len()).map(|dim| !(dim as i64)).collect();
    let mut position = [at, &inner].concat();
    let mut whole = source;
    for _ in 0..REACH {
        if let Some(transpose) = whole.producer::<Transpose>(ir) {
            for (dim, index) in transpose.permutation(ir).into_iter().zip(position.clone()) {
                position[dim as usize] = index;
            }
            whole = transpose.source(ir);
            continue;
        }
        let Some(insert) = whole.producer::<Insert>(ir) else { break };
        let target = insert.static_position(ir);
        if target.contains(&POISON) {
            return None;
        }
        if position.starts_with(&target) {
            position.drain(..target.len());
            whole = insert.value(ir);
            if sizes(ir, whole).len() != position.len() {
                return None;
            }
            break;
        }
        if position.iter().zip(&target).all(|(&a, &b)| a < 0 || b == DYNAMIC || a == b) {
            return None;
        }
        whole = insert.dest(ir);
    }
    Some((whole, List::from_slice(position.strip_suffix(&inner[..])?)))
}

patterns!(
    /// extract(broadcast(x))  =>  broadcast(x)
    fn extract_from_broadcast(rw: &mut Rewriter, op: Extract) -> Matched {
        let input = broadcast_source(rw, op.source(rw)).or_miss("the operand is not a broadcast")?;
        let is_inside = sizes(rw, input).len() + op.position(rw).len() <= sizes(rw, op.source(rw)).len();
        require(
            is_inside && can_broadcast(rw, input.ty(rw), result_type(rw, op)),
            "the result is smaller than what is broadcast",
        )?;
        replace_by_broadcast(rw, op, input)
    }

    /// extract(create_mask(a, b), i)  =>  create_mask(b) if i < a, and no lane set if not
    fn extract_from_mask(rw: &mut Rewriter, op: Extract) -> Matched {
        let mask: CreateMask = rw.producer(op.source(rw), "the operand is not made from bounds")?;
        let bounds = mask.operands(rw);
        let position = op.static_position(rw);
        let ty = result_type(rw, op);
        require(is_vector(rw, op.result(rw)) && position.len() < bounds.len(), "the result is not a vector")?;
        let mut is_outside = mask_value(rw, op.source(rw)) == Some(false);
        let mut is_inside = true;
        for ((&index, bound), dim) in position.iter().zip(&bounds).zip(dims_of(rw, op.source(rw))) {
            let bound = bound.constant_int(rw);
            is_outside |= bound.is_some_and(|bound| index >= bound);
            is_inside &= bound.is_some_and(|bound| index != DYNAMIC || bound >= dim.0 && !dim.1);
        }
        if is_outside {
            let none = splat_constant(rw, ty, 0)?;
            return rw.replace(op, [none]);
        }
        require(is_inside, "the position may or may not be within the bounds")?;
        rw.replace_with(op, CreateMask::of(bounds.into_iter().skip(position.len())).result(ty))
    }

    /// extract(shape_cast(x))  =>  shape_cast(x), if that has all the elements
    fn extract_all_of_shape_cast(rw: &mut Rewriter, op: Extract) -> Matched {
        let cast: ShapeCast = rw.producer(op.source(rw), "the operand is not a shape cast")?;
        require(
            have_one_volume(rw, cast.source(rw).ty(rw), result_type(rw, op)),
            "it takes only some of the elements",
        )?;
        replace_by_shape_cast(rw, op, cast.source(rw))
    }

    /// extract(from_elements(…))  =>  from_elements(some of those)
    fn extract_from_elements(rw: &mut Rewriter, op: Extract) -> Matched {
        let made: FromElements = rw.producer(op.source(rw), "the operand is not made from its elements")?;
        let position = op.fixed_position(rw).filter(|_| is_vector(rw, op.result(rw)));
        let start =
            linear(&position.or_miss("it takes no vector at a static position")?, sizes(rw, op.source(rw)));
        let elements = made
            .elements(rw)
            .into_iter()
            .skip(start as usize)
            .take(volume(sizes(rw, op.result(rw))) as usize);
        rw.replace_with(op, FromElements::of(elements).result(result_type(rw, op)))
    }
);
