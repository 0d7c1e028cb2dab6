//! What the element-wise ops of TOSA compute.

use irlab_base::arith::{self, FloatPredicate, IntPredicate};
use irlab_base::formula::Term;
use irlab_base::math;
use irlab_ir::View;
use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;

use super::scaling::{apply_scale, clamp_integer};
use crate::lower::scalar::Scalar::{Custom, Formula};
use crate::lower::scalar::*;
use crate::tosa::rules::zero_point;
use crate::tosa::syntax::ignores_nan;
use crate::tosa::{self, *};

scalar_forms! {
    Abs => on_floats::<math::AbsF>()
        .integers(Formula(|x, _| x[0].maxsi(x[0].int(0).subi(x[0]))))
        .unsigned(Scalar::Same);
    Add => on_floats::<arith::AddF>().integers(by::<arith::AddI>());
    Sub => on_floats::<arith::SubF>().integers(by::<arith::SubI>());
    Mul => ScalarForm::NONE.floats(Formula(|x, _| x[0] * x[1])).integers(Custom(multiply));
    IntDiv => on_integers::<arith::DivSI>();
    Negate => ScalarForm::NONE.floats(Formula(|x, _| -x[0])).integers(Custom(negate));
    Reciprocal => ScalarForm::NONE.floats(Formula(|x, _| x[0].float(1.0) / x[0]));
    Pow => on_floats::<math::PowF>();
    Rsqrt => on_floats::<math::Rsqrt>();
    Log => on_floats::<math::Log>();
    Exp => on_floats::<math::Exp>();
    Sin => on_floats::<math::Sin>();
    Cos => on_floats::<math::Cos>();
    Tanh => on_floats::<math::Tanh>();
    Erf => on_floats::<math::Erf>();
    Ceil => on_floats::<math::Ceil>();
    Floor => on_floats::<math::Floor>();
    Sigmoid => ScalarForm::NONE.floats(Formula(sigmoid));
    BitwiseAnd => on_integers::<arith::AndI>();
    BitwiseOr => on_integers::<arith::OrI>();
    BitwiseXor => on_integers::<arith::XOrI>();
    BitwiseNot => ScalarForm::NONE.integers(Formula(invert));
    LogicalAnd => on_integers::<arith::AndI>();
    LogicalOr => on_integers::<arith::OrI>();
    LogicalXor => on_integers::<arith::XOrI>();
    LogicalNot => ScalarForm::NONE.integers(Formula(invert));
    LogicalLeftShift => on_integers::<arith::ShLI>();
    LogicalRightShift => on_integers::<arith::ShRUI>();
    ArithmeticRightShift => ScalarForm::NONE.integers(Custom(shift_right));
    Clz => on_integers::<math::Ctlz>();
    Equal => ScalarForm::always(Formula(|x, elements| {
        holds(x, elements, FloatPredicate::Oeq, [IntPredicate::Eq; 2])
    }));
    Greater => ScalarForm::always(Formula(|x, elements| {
        holds(x, elements, FloatPredicate::Ogt, [IntPredicate::Sgt, IntPredicate::Ugt])
    }));
    GreaterEqual => ScalarForm::always(Formula(|x, elements| {
        holds(x, elements, FloatPredicate::Oge, [IntPredicate::Sge, IntPredicate::Uge])
    }));
    Select => ScalarForm::always(by::<arith::Select>());
    Maximum => LARGER.floats(Custom(|rw, op, x| extreme(rw, op, &LARGER, x)));
    Minimum => SMALLER.floats(Custom(|rw, op, x| extreme(rw, op, &SMALLER, x)));
    Clamp => ScalarForm::always(Custom(clamp));
    tosa::Cast => ScalarForm::always(Custom(cast));
}

pub const LARGER: ScalarForm =
    on_floats::<arith::MaximumF>().integers(by::<arith::MaxSI>()).unsigned(by::<arith::MaxUI>());
pub const SMALLER: ScalarForm =
    on_floats::<arith::MinimumF>().integers(by::<arith::MinSI>()).unsigned(by::<arith::MinUI>());

fn holds<'a>(
    x: &[Term<'a>],
    elements: Element,
    float: FloatPredicate,
    [signed, unsigned]: [IntPredicate; 2],
) -> Term<'a> {
    match elements.kind {
        Kind::Float => x[0].cmpf(float, x[1]),
        Kind::Unsigned => x[0].cmpi(unsigned, x[1]),
        _ => x[0].cmpi(signed, x[1]),
    }
}

fn extreme(rw: &mut Rewriter, op: Op, form: &ScalarForm, x: &[Value]) -> Matched<Value> {
    let result = form.emit(rw, op, Element::in_tensor(rw, op.operand(rw, 0))?, x)?;
    if !ignores_nan(rw, op) {
        return Ok(result);
    }
    compute(rw, [x[0], x[1], result], |[a, b, result]| {
        let [a_is_nan, b_is_nan] = [a.is_nan(), b.is_nan()];
        b_is_nan.select(a, a_is_nan.select(b, result))
    })
}

fn multiply(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let op = Mul::wrap(op);
    let from = Element::in_tensor(rw, op.input1(rw))?;
    let to = Element::in_tensor(rw, op.output(rw))?;
    let shift = zero_point(rw, op.shift(rw), Reading::Signed);
    if shift == Some(0) {
        return compute(rw, [x[0], x[1]], |[a, b]| {
            let [a, b] = [a, b].map(|factor| resize(factor, from.width, to.width, from.reading()));
            a.muli(b)
        });
    }
    require(from.width <= 32, "it shifts a product of more than 32 bits")?;
    let shift = match shift {
        Some(shift) => arith::splat_constant(rw, rw.int_type(8), shift)?,
        None => *x.get(2).or_miss("its shift is not known")?,
    };
    compute(rw, [x[0], x[1], shift], |[a, b, shift]| {
        let [a, b] = [a, b].map(|factor| resize(factor, from.width, 32, from.reading()));
        resize(apply_scale(a, b, shift, RoundingMode::Single), 32, to.width, Reading::Signed)
    })
}

/// Computes in a width in which the zero points cannot make it overflow.
fn negate(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let op = Negate::wrap(op);
    let elements = Element::in_tensor(rw, op.input1(rw))?;
    require(elements.width <= 64, "its integers have more than 64 bits")?;
    let points = [op.input1_zp(rw), op.output_zp(rw)].map(|point| zero_point(rw, point, Reading::Signed));
    let offset = points[0].zip(points[1]).map(|(a, b)| a + b);
    let (least, most) = Element { kind: Kind::Signed, ..elements }.range();
    let largest = offset.map_or(i64::MAX, |offset| most.saturating_add(offset.abs() + 1));
    let width = [16, 32].into_iter().find(|width| largest < 1 << (width - 1)).unwrap_or(64);
    irlab_base::formula::compute(rw, x, &|x| {
        let wide = |at: usize| resize(x[at], elements.width, width, Reading::Signed);
        let offset = offset.map_or_else(|| wide(1).addi(wide(2)), |offset| x[0].int_of(width, offset));
        resize(clamp_integer(offset.subi(wide(0)), least, most), width, elements.width, Reading::Signed)
    })
}

fn shift_right(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let width = Element::in_tensor(rw, op.operand(rw, 0))?.width;
    let shifted = rw.value(arith::ShRSI::of([x[0], x[1]]));
    if !ArithmeticRightShift::wrap(op).round(rw) {
        return Ok(shifted);
    }
    compute(rw, [x[0], x[1], shifted], |[x, amount, shifted]| {
        let [one, zero] = [x.int(1), x.int(0)];
        let [no, yes] = [x.int_of(1, 0), x.int_of(1, 1)];
        let loses_bits = amount.cmpi(IntPredicate::Sgt, zero);
        let almost = x.op(arith::ShRSI::of([x.value, amount.subi(one).value]));
        let rounds_up = loses_bits.select(resize(almost, width, 1, Reading::Signed) & yes, no);
        shifted.addi(resize(rounds_up, 1, width, Reading::Unsigned))
    })
}

fn clamp(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let op = Clamp::wrap(op);
    let elements = Element::in_tensor(rw, op.input(rw))?;
    let mut bounds = List::new();
    for bound in [op.min_val(rw), op.max_val(rw)] {
        let bound = lanes(rw, bound)
            .and_then(|bits| from_lanes(rw, elements.ty, bits))
            .or_miss("a bound is no number")?;
        bounds.push(rw.value(arith::Constant::new(bound)));
    }
    if elements.is_integer() {
        let raised = LARGER.emit(rw, op.op(), elements, &[bounds[0], x[0]])?;
        return SMALLER.emit(rw, op.op(), elements, &[bounds[1], raised]);
    }
    let ignores_nan = ignores_nan(rw, op);
    compute(rw, [x[0], bounds[0], bounds[1]], |[x, min, max]| {
        let result = x.minimum(max).maximum(min);
        if ignores_nan { x.is_nan().select(min, result) } else { result }
    })
}

fn cast(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let from = Element::in_tensor(rw, op.operand(rw, 0))?;
    let to = Element::in_tensor(rw, op.result_at(rw, 0))?;
    match from.ty.float_format(rw) {
        Some(format) if to.kind == Kind::Signed && to.width <= 64 => {
            compute(rw, [x[0]], |[x]| round_to_integer(x, format, to))
        }
        Some(_) if to.kind == Kind::Unsigned => {
            let rounded = rw.value(math::RoundEven::of([x[0]]));
            crate::lower::convert::convert_element(rw, rounded, from, to)
        }
        _ => crate::lower::convert::convert_element(rw, x[0], from, to),
    }
}

/// The nearest signed integer. How it is limited depends on whether the limits are floats of the format.
fn round_to_integer(x: Term<'_>, format: FloatFormat, to: Element) -> Term<'_> {
    let (least, most) = to.range();
    let rounded = x.op(math::RoundEven::of([x.value]));
    if Float::largest(format, false).to_f64() < -(least as f64) {
        let converted = rounded.cast::<arith::FPToSI>(to.ty);
        let infinities = [x.float(f64::INFINITY), x.float(f64::NEG_INFINITY)];
        let [overflows, underflows] = infinities.map(|infinity| rounded.cmpf(FloatPredicate::Ueq, infinity));
        let [least, most] = [converted.int(least), converted.int(most)];
        return underflows.select(least, overflows.select(most, converted));
    }
    let low = x.float(least as f64);
    if format.precision() >= to.width - 1 {
        return rounded.minimum(x.float(most as f64)).maximum(low).cast::<arith::FPToSI>(to.ty);
    }
    let beyond = x.float(-(least as f64));
    let most = x.int_of(to.width, most);
    let converted = rounded.maximum(low).cast::<arith::FPToSI>(to.ty);
    rounded.cmpf(FloatPredicate::Uge, beyond).select(most, converted)
}
