//! The folds of TOSA. They compute only with splats; `tosa-layerwise-constant-fold` does more.

use std::cmp::Ordering;

use irlab_ir::number::Rounding;
use irlab_kit::prelude::*;

use super::rules::{listed, zero_point};
use super::*;
use crate::constants::{rearrange, retyped};
use crate::shape::element_of;

/// How two integers or two floats compare.
pub fn order(cx: &Context, a: Attr, b: Attr) -> Option<Ordering> {
    let Some((x, y)) = a.int(cx).zip(b.int(cx)) else { return a.float(cx)?.compare(b.float(cx)?) };
    Some(x.compare(y, if x.width() == 1 { Reading::Unsigned } else { a.ty(cx)?.reading(cx) }))
}

fn dense<'a>(f: &'a Folder, value: Value) -> Option<&'a DenseElementsAttr> {
    f.constant(value)?.get(f)
}

fn splat_of<'a>(f: &'a Folder, value: Value) -> Option<&'a DenseElementsAttr> {
    dense(f, value).filter(|dense| dense.is_splat(f))
}

fn output_type(f: &Folder, op: impl Into<Op>) -> Type {
    op.into().result_at(f, 0).ty(f)
}

/// Folds to a value, if that has the type of the result.
fn forward(f: &Folder, op: impl Into<Op>, value: Value) -> Option<Folded> {
    (value.ty(f) == output_type(f, op)).then(|| value.into())
}

/// Folds to the constant with these bits everywhere.
fn uniform(f: &Folder, op: impl Into<Op>, bits: Int) -> Option<Folded> {
    from_lanes(f, output_type(f, op), List::from_iter([bits])).map(Folded::from)
}

/// Folds an op whose first two operands are splats.
fn on_splats(
    f: &Folder,
    op: Op,
    ints: &dyn Fn(&Int, &Int) -> Option<Int>,
    floats: fn(Float, Float) -> Option<Float>,
) -> Option<Folded> {
    let a = op.operand(f, 0);
    let b = op.operand(f, 1);
    match f.float(a).zip(f.float(b)) {
        Some((a, b)) => uniform(f, op, floats(a, b)?.to_int_bits()),
        None => uniform(f, op, ints(&f.int(a)?, &f.int(b)?)?),
    }
}

/// Whether a value is the integer zero, or the float zero of this sign.
fn is_zero(f: &Folder, value: Value, is_negative: bool) -> bool {
    f.is_int(value, Int::is_zero)
        || f.float(value).is_some_and(|float| float.is_zero() && float.is_negative() == is_negative)
}

pub fn add(f: &Folder, op: Add) -> Option<Folded> {
    let a = op.input1(f);
    let b = op.input2(f);
    let without_zero = [(a, b), (b, a)]
        .into_iter()
        .find_map(|(x, zero)| forward(f, op, x).filter(|_| is_zero(f, zero, true)));
    without_zero.or_else(|| {
        on_splats(f, op.op(), &|a, b| Some(a.overflowing_add(b, Reading::Signed).0), Float::checked_add)
    })
}

pub fn sub(f: &Folder, op: Sub) -> Option<Folded> {
    let without_zero = forward(f, op, op.input1(f)).filter(|_| is_zero(f, op.input2(f), false));
    without_zero.or_else(|| {
        on_splats(f, op.op(), &|a, b| Some(a.overflowing_sub(b, Reading::Signed).0), Float::checked_sub)
    })
}

pub fn int_div(f: &Folder, op: IntDiv) -> Option<Folded> {
    let a = op.input1(f);
    let b = op.input2(f);
    if f.is_int(a, Int::is_zero) {
        return uniform(f, op, f.int(a)?);
    }
    let by_one = forward(f, op, a).filter(|_| f.is_int(b, Int::is_one));
    by_one.or_else(|| on_splats(f, op.op(), &|a, b| a.checked_div(b, Reading::Signed), |_, _| None))
}

pub fn mul(f: &Folder, op: Mul) -> Option<Folded> {
    let width = lane_width(f, output_type(f, op))?;
    let is_float = element_of(f, op.output(f)).is::<FloatType>(f);
    let shift = if is_float { 0 } else { f.int(op.shift(f))?.to_u64().filter(|&shift| shift < 64)? as u32 };
    for (x, factor) in [(op.input2(f), op.input1(f)), (op.input1(f), op.input2(f))] {
        if x.ty(f) != output_type(f, op) {
            continue;
        }
        if f.is_int(factor, Int::is_zero) && output_type(f, op).static_shape(f).is_some() {
            return uniform(f, op, Int::new(width, 0));
        }
        if f.is_int(factor, |int| int.to_i64() == Some(1 << shift))
            || f.float(factor).is_some_and(Float::is_one)
        {
            return Some(x.into());
        }
    }
    let scaled = |a: &Int, b: &Int| {
        let product = i128::from(a.to_i64()?) * i128::from(b.to_i64()?);
        let rounded = (product + (1 << shift >> 1)) >> shift;
        // A shifted product must fit, while a plain one wraps around.
        Some(Int::new(width, rounded as i64))
            .filter(|int| shift == 0 || int.to_i64().map(i128::from) == Some(rounded))
    };
    on_splats(f, op.op(), &scaled, Float::checked_mul)
}

fn comparison(f: &Folder, op: Comparison, holds: fn(Ordering) -> bool) -> Option<Folded> {
    let [a, b] = [op.input1(f), op.input2(f)].map(|operand| dense(f, operand)?.splat_value(f));
    uniform(f, op, Int::from_bool(order(f, a?, b?).is_some_and(holds)))
}

pub fn equal(f: &Folder, op: Comparison) -> Option<Folded> {
    if op.input1(f) == op.input2(f) && element_of(f, op.input1(f)).is::<IntegerType>(f) {
        return uniform(f, op, Int::from_bool(true));
    }
    comparison(f, op, Ordering::is_eq)
}

pub fn greater(f: &Folder, op: Comparison) -> Option<Folded> {
    comparison(f, op, Ordering::is_gt)
}

pub fn greater_equal(f: &Folder, op: Comparison) -> Option<Folded> {
    comparison(f, op, Ordering::is_ge)
}

pub fn reciprocal_of(float: Float) -> Option<Float> {
    Float::from_f64(float.format(), 1.0).checked_div(float)
}

pub fn reciprocal(f: &Folder, op: Reciprocal) -> Option<Folded> {
    uniform(f, op, reciprocal_of(f.float(op.input1(f))?)?.to_int_bits())
}

pub fn negate(f: &Folder, op: Negate) -> Option<Folded> {
    let inner: Negate = op.input1(f).producer(f)?;
    let points = [op.input1_zp(f), op.output_zp(f), inner.input1_zp(f), inner.output_zp(f)];
    forward(f, op, inner.input1(f))
        .filter(|_| points.iter().all(|&point| zero_point(f, point, Reading::Signed) == Some(0)))
}

pub fn select(f: &Folder, op: Select) -> Option<Folded> {
    let is_true = op.on_true(f) == op.on_false(f) || !f.int(op.condition(f))?.is_zero();
    // With a dynamic size, the other operands may yet broadcast this one.
    let chosen = if is_true { op.on_true(f) } else { op.on_false(f) };
    let is_covered = |other: &Value| {
        *other == chosen
            || shape_of(f, *other)
                .iter()
                .zip(shape_of(f, chosen))
                .all(|(&other, &own)| own != DYNAMIC || other == 1)
    };
    forward(f, op, chosen).filter(|_| op.operand_slice(f).iter().all(is_covered))
}

pub fn cast(f: &Folder, op: Cast) -> Option<Folded> {
    let input = op.input(f);
    if input.ty(f) == output_type(f, op) {
        return Some(input.into());
    }
    let from = element_of(f, input);
    let to = element_of(f, op.output(f));
    let reading = if from.scalar_width(f)? == 1 { Reading::Unsigned } else { from.reading(f) };
    let width = to.scalar_width(f)?;
    let bits = match (f.float(input), to.float_format(f)) {
        (Some(float), Some(format)) => float.convert(format, Rounding::NearestEven).value.to_int_bits(),
        (Some(float), None) if width == 1 => Int::from_bool(!float.is_zero()),
        (Some(float), None) if float.is_nan() => return None,
        (Some(float), None) => {
            let limit = if float.is_negative() { Int::min_value } else { Int::max_value };
            let rounded = float.round_to_integral(Rounding::NearestEven);
            rounded.to_int(width, to.reading(f)).unwrap_or(limit(width, to.reading(f)))
        }
        (None, Some(format)) => Float::from_int(format, &f.int(input)?, reading).value.to_int_bits(),
        (None, None) if width == 1 => Int::from_bool(!f.int(input)?.is_zero()),
        (None, None) => f.int(input)?.resize(width, reading),
    };
    uniform(f, op, bits)
}

pub fn concat(f: &Folder, op: Concat) -> Option<Folded> {
    let parts = |input: Value| match input.producer::<Concat>(f).filter(|inner| inner.axis(f) == op.axis(f)) {
        Some(inner) => inner.inputs(f),
        None => List::from_slice(&[input]),
    };
    let inputs = List::from_iter(op.inputs(f).into_iter().flat_map(parts));
    // Joining a result with itself again and again would double the list each time.
    (inputs != op.inputs(f) && inputs.len() <= 1 << 12).then(|| Folded::operands(&inputs))
}

fn are_all(f: &Folder, shape: Value, number: i64) -> bool {
    listed(f, shape).is_some_and(|numbers| numbers.iter().all(|&each| each == number))
}

pub fn pad(f: &Folder, op: Pad) -> Option<Folded> {
    forward(f, op, op.input1(f)).filter(|_| are_all(f, op.padding(f), 0))
}

pub fn tile(f: &Folder, op: Tile) -> Option<Folded> {
    forward(f, op, op.input1(f)).filter(|_| are_all(f, op.multiples(f), 1))
}

pub fn resize(f: &Folder, op: Resize) -> Option<Folded> {
    let keeps = |each: &Sampling| each.numerator == each.denominator && each.offset == 0 && each.border == 0;
    let has_one_scale = op.sampling(f)?.iter().all(|each| {
        keeps(each)
            && (each.numerator == 1
                || element_of(f, op.input(f)).is::<FloatType>(f)
                || op.mode(f) == ResizeMode::Nearest)
    });
    forward(f, op, op.input(f)).filter(|_| has_one_scale)
}

pub fn reshape(f: &Folder, op: Reshape) -> Option<Folded> {
    let input = op.input1(f);
    let ty = output_type(f, op);
    input.ty(f).shape(f)?;
    if input.ty(f) == ty && ty.shape(f)?.iter().filter(|&&size| size == DYNAMIC).count() < 2 {
        return Some(input.into());
    }
    if let Some(inner) = input.producer::<Reshape>(f).filter(|_| ty.shape(f).is_some()) {
        return Some(Folded::operands(&[inner.input1(f), op.shape(f)]));
    }
    // A constant with other uses is not copied.
    let constant = dense(f, input).filter(|dense| dense.is_splat(f) || input.has_one_use(f))?;
    retyped(f, constant, ty).map(Folded::from)
}

pub fn reverse(f: &Folder, op: Reverse) -> Option<Folded> {
    let input = op.input1(f);
    if splat_of(f, input).is_some_and(|splat| splat.ty == output_type(f, op)) {
        return f.constant(input).map(Folded::from);
    }
    let is_same = shape_of(f, input).get(op.axis(f) as usize) == Some(&1);
    forward(f, op, input).filter(|_| is_same)
}

pub fn slice(f: &Folder, op: Slice) -> Option<Folded> {
    let ty = output_type(f, op);
    ty.static_shape(f)?;
    if op.input1(f).ty(f) == ty {
        return Some(op.input1(f).into());
    }
    let constant =
        dense(f, op.input1(f)).filter(|dense| dense.is_splat(f) || ty.element_count(f) == Some(1))?;
    let start = listed(f, op.start(f))?;
    rearrange(f, constant, ty, &|_| start.clone()).map(Folded::from)
}

pub fn transpose(f: &Folder, op: Transpose) -> Option<Folded> {
    let constant = splat_of(f, op.input1(f)).and_then(|splat| retyped(f, splat, output_type(f, op)));
    constant.map(Folded::from).or_else(|| forward(f, op, op.input1(f)).filter(|_| op.perms(f).is_sorted()))
}
