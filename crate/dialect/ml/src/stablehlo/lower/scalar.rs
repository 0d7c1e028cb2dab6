//! What the element-wise ops compute. Where the specification leaves a result open, it is XLA's.

use irlab_base::arith::{self, FloatPredicate, IntPredicate, splat_constant};
use irlab_base::formula::Term;
use irlab_base::{complex, math};
use irlab_kit::prelude::*;
use irlab_structured::scf;

use crate::chlo;
use crate::lower::build::{fill_region, number};
use crate::lower::convert::convert_element;
use crate::lower::scalar::Scalar::{Custom, Formula, Same};
use crate::lower::scalar::*;
use crate::stablehlo::*;

pub const ADD: ScalarForm = on_integers::<arith::AddI>()
    .booleans(by::<arith::OrI>())
    .floats(by::<arith::AddF>())
    .complex(by::<complex::Add>())
    .named("linalg.add");

pub const MULTIPLY: ScalarForm = on_integers::<arith::MulI>()
    .booleans(by::<arith::AndI>())
    .floats(by::<arith::MulF>())
    .complex(by::<complex::Mul>())
    .named("linalg.mul");

const MAXIMUM: ScalarForm = on_integers::<arith::MaxSI>()
    .booleans(by::<arith::OrI>())
    .unsigned(by::<arith::MaxUI>())
    .floats(by::<arith::MaximumF>())
    .complex(Formula(|x, _| is_greater(x[0], x[1]).select(x[0], x[1])))
    .named("linalg.max");

const MINIMUM: ScalarForm = on_integers::<arith::MinSI>()
    .booleans(by::<arith::AndI>())
    .unsigned(by::<arith::MinUI>())
    .floats(by::<arith::MinimumF>())
    .complex(Formula(|x, _| is_greater(x[0], x[1]).select(x[1], x[0])))
    .named("linalg.min");

const fn function<Real: TypedOp, OfComplex: TypedOp>() -> ScalarForm {
    on_floats::<Real>().complex(by::<OfComplex>())
}

scalar_forms! {
    Abs => on_floats::<math::AbsF>()
        .integers(Formula(|x, _| x[0].maxsi(negate(x[0]))))
        .complex(Formula(|x, _| part::<complex::Abs>(x[0])))
        .named("linalg.abs");
    Real => ScalarForm::always(Same).complex(Formula(|x, _| part::<complex::Re>(x[0])));
    Imag => ScalarForm::NONE.floats(Formula(|x, _| x[0].float(0.0)))
        .complex(Formula(|x, _| part::<complex::Im>(x[0])));
    Negate => function::<arith::NegF, complex::Neg>().integers(Formula(|x, _| negate(x[0]))).named("linalg.negf");
    Sign => ScalarForm::always(Formula(sign)).complex(by::<complex::Sign>());
    Not => ScalarForm::NONE.integers(Formula(invert));
    Popcnt => on_integers::<math::CtPop>();
    Clz => on_integers::<math::Ctlz>();
    Ceil => on_floats::<math::Ceil>().named("linalg.ceil");
    Floor => on_floats::<math::Floor>().named("linalg.floor");
    Round => on_floats::<math::Round>().named("linalg.round");
    RoundEven => on_floats::<math::RoundEven>();
    Cbrt => on_floats::<math::Cbrt>();
    Cosine => function::<math::Cos, complex::Cos>();
    Exp => function::<math::Exp, complex::Exp>().named("linalg.exp");
    ExpM1 => function::<math::ExpM1, complex::ExpM1>();
    Log => function::<math::Log, complex::Log>().named("linalg.log");
    Log1p => function::<math::Log1p, complex::Log1p>();
    Logistic => ScalarForm::NONE.floats(Formula(sigmoid)).complex(Custom(complex_sigmoid));
    Rsqrt => function::<math::Rsqrt, complex::Rsqrt>().named("linalg.rsqrt");
    Sine => function::<math::Sin, complex::Sin>();
    Sqrt => function::<math::Sqrt, complex::Sqrt>().named("linalg.sqrt");
    Tan => function::<math::Tan, complex::Tan>();
    Tanh => function::<math::Tanh, complex::Tanh>().named("linalg.tanh");
    ConvertElements => ScalarForm::always(Custom(convert));
    IsFinite => ScalarForm::NONE.floats(Formula(|x, _| x[0].op(math::IsFinite::of([x[0].value]))));
    ReducePrecision => ScalarForm::NONE.floats(Custom(reduce_precision));
    Add => ADD;
    Multiply => MULTIPLY;
    Maximum => MAXIMUM;
    Minimum => MINIMUM;
    Subtract => function::<arith::SubF, complex::Sub>().integers(by::<arith::SubI>()).named("linalg.sub");
    Divide => function::<arith::DivF, complex::Div>().integers(Formula(divide)).named("linalg.div");
    Remainder => on_floats::<arith::RemF>()
        .integers(Formula(|x, elements| x[0].subi(divide(x, elements).muli(x[1]))));
    Power => function::<math::PowF, complex::Pow>().integers(Custom(integer_power)).named("linalg.powf");
    Atan2 => function::<math::Atan2, complex::Atan2>();
    And => on_integers::<arith::AndI>();
    Or => on_integers::<arith::OrI>();
    Xor => on_integers::<arith::XOrI>();
    ShiftLeft => ScalarForm::NONE.integers(Formula(|x, elements| or_zero(x[0] << x[1], x[1], elements)));
    ShiftRightLogical => ScalarForm::NONE.integers(Formula(|x, elements| or_zero(x[0] >> x[1], x[1], elements)));
    ShiftRightArithmetic => ScalarForm::NONE.integers(Formula(shift_with_sign));
    Complex => ScalarForm::NONE.floats(Custom(make_complex));
    Compare => ScalarForm::always(Custom(compare_elements));
    Select => ScalarForm::always(by::<arith::Select>()).named("linalg.select");
    Clamp => ScalarForm::always(Custom(clamp));
    chlo::Square => ScalarForm::always(Custom(square)).named("linalg.square");
    chlo::Erf => on_floats::<math::Erf>().named("linalg.erf");
    chlo::Erfc => on_floats::<math::Erfc>();
    chlo::Tan => function::<math::Tan, complex::Tan>();
    chlo::Asin => on_floats::<math::Asin>();
    chlo::Acos => on_floats::<math::Acos>();
    chlo::Atan => on_floats::<math::Atan>();
    chlo::Sinh => on_floats::<math::Sinh>();
    chlo::Cosh => on_floats::<math::Cosh>();
    chlo::Asinh => on_floats::<math::Asinh>();
    chlo::Acosh => on_floats::<math::Acosh>();
    chlo::Atanh => on_floats::<math::Atanh>();
}

fn negate(x: Term<'_>) -> Term<'_> {
    x.int(0).subi(x)
}

/// Complex numbers are ordered by their real parts first.
fn is_greater<'a>(a: Term<'a>, b: Term<'a>) -> Term<'a> {
    let real = [a, b].map(part::<complex::Re>);
    let imaginary = [a, b].map(part::<complex::Im>);
    let by_imaginary = imaginary[0].cmpf(FloatPredicate::Ogt, imaginary[1]);
    real[0].equals(real[1]).select(by_imaginary, real[0].cmpf(FloatPredicate::Ogt, real[1]))
}

fn sign<'a>(x: &[Term<'a>], elements: Element) -> Term<'a> {
    let x = x[0];
    if elements.is_integer() {
        return x.maxsi(x.int(-1)).minsi(x.int(1));
    }
    x.cmpf(FloatPredicate::One, x.float(0.0)).select(x.float(1.0).copysign(x), x)
}

/// It never traps: x / 0 has all bits set, and the smallest integer / -1 wraps around.
fn divide<'a>(x: &[Term<'a>], elements: Element) -> Term<'a> {
    let dividend = x[0];
    let divisor = x[1];
    let one = divisor.int(1);
    let all_bits = divisor.int(-1);
    let is_zero = divisor.cmpi(IntPredicate::Eq, divisor.int(0));
    if elements.kind != Kind::Signed {
        return is_zero.select(all_bits, dividend.divui(is_zero.select(one, divisor)));
    }
    let is_smallest = dividend.cmpi(IntPredicate::Eq, dividend.int(elements.range().0));
    let overflows = is_smallest & divisor.cmpi(IntPredicate::Eq, all_bits);
    is_zero.select(all_bits, dividend.divsi((is_zero | overflows).select(one, divisor)))
}

/// A shift by the width or more gives zero.
fn or_zero<'a>(shifted: Term<'a>, amount: Term<'a>, elements: Element) -> Term<'a> {
    amount.cmpi(IntPredicate::Ult, amount.int(elements.width.into())).select(shifted, shifted.int(0))
}

fn shift_with_sign<'a>(x: &[Term<'a>], elements: Element) -> Term<'a> {
    let most = x[1].int(i64::from(elements.width) - 1);
    let amount = x[1].op(arith::MinUI::of([x[1].value, most.value]));
    x[0].op(arith::ShRSI::of([x[0].value, amount.value]))
}

/// Squares and multiplies, for each bit of the exponent.
fn integer_power(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let elements = Element::in_tensor(rw, op.operand(rw, 0))?;
    let base = x[0];
    let exponent = x[1];
    let one = splat_constant(rw, base.ty(rw), 1)?;
    let bounds = [0, elements.width.into(), 1].map(|bound| arith::index_constant(rw, bound));
    let initial = [one, base, exponent];
    let steps = rw.create(scf::For::of(bounds).initial(&initial).results(&rw.types(&initial)));
    let types = rw.types(&[bounds[0], one, base, exponent]);
    fill_region::<scf::Yield>(rw, steps.body(rw), &types, &mut |rw, carried| {
        let product = carried[1];
        let square = carried[2];
        let bits = carried[3];
        let product = compute(rw, [product, square, bits, one], |[product, square, bits, one]| {
            (bits & one).cmpi(IntPredicate::Eq, one).select(product.muli(square), product)
        })?;
        Ok(List::from_slice(&[
            product,
            rw.value(arith::MulI::of([square, square])),
            rw.value(arith::ShRUI::of([bits, one])),
        ]))
    })?;
    let power = steps.result_at(rw, 0);
    if elements.kind != Kind::Signed {
        return Ok(power);
    }
    // To a negative power, only 1 and -1 give more than a fraction.
    compute(rw, [power, base, exponent, one], |[power, base, exponent, one]| {
        let zero = one.int(0);
        let is_unit = base.maxsi(negate(base)).cmpi(IntPredicate::Eq, one);
        (is_unit | exponent.cmpi(IntPredicate::Sge, zero)).select(power, zero)
    })
}

fn complex_sigmoid(rw: &mut Rewriter, _: Op, x: &[Value]) -> Matched<Value> {
    let one = number(rw, x[0].ty(rw), 1.0)?;
    let negated = rw.value(complex::Neg::of([x[0]]));
    let power = rw.value(complex::Exp::of([negated]));
    let sum = rw.value(complex::Add::of([one, power]));
    Ok(rw.value(complex::Div::of([one, sum])))
}

fn make_complex(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let ty = Element::in_tensor(rw, op.result_at(rw, 0))?.ty;
    Ok(rw.value(complex::Create::of([x[0], x[1]]).result(ty)))
}

fn convert(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let from = Element::in_tensor(rw, op.operand(rw, 0))?;
    convert_element(rw, x[0], from, Element::in_tensor(rw, op.result_at(rw, 0))?)
}

fn square(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    MULTIPLY.emit(rw, op, Element::in_tensor(rw, op.operand(rw, 0))?, &[x[0], x[0]])
}

fn clamp(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let elements = Element::in_tensor(rw, op.operand(rw, 1))?;
    let raised = MAXIMUM.emit(rw, op, elements, &[x[1], x[0]])?;
    MINIMUM.emit(rw, op, elements, &[raised, x[2]])
}

/// The signed integer that is ordered as a float is in the total order, with -0 before 0 and NaN at the ends.
fn ordinal(x: Term<'_>, elements: Element) -> Term<'_> {
    let bits = x.cast_to_int::<arith::Bitcast>(elements.width);
    let largest = Element { kind: Kind::Signed, ..elements }.range().1;
    bits.cmpi(IntPredicate::Slt, bits.int(0)).select(bits.xori(bits.int(largest)), bits)
}

fn compare_elements(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let op: Compare = irlab_ir::View::wrap(op);
    let elements = Element::in_tensor(rw, op.lhs(rw))?;
    let direction = op.direction(rw);
    let is_total = op.order(rw) == Some(Order::TotalOrder);
    let (signed, unsigned, float) = match direction {
        Direction::Eq => (IntPredicate::Eq, IntPredicate::Eq, FloatPredicate::Oeq),
        Direction::Ne => (IntPredicate::Ne, IntPredicate::Ne, FloatPredicate::Une),
        Direction::Ge => (IntPredicate::Sge, IntPredicate::Uge, FloatPredicate::Oge),
        Direction::Gt => (IntPredicate::Sgt, IntPredicate::Ugt, FloatPredicate::Ogt),
        Direction::Le => (IntPredicate::Sle, IntPredicate::Ule, FloatPredicate::Ole),
        Direction::Lt => (IntPredicate::Slt, IntPredicate::Ult, FloatPredicate::Olt),
    };
    compute(rw, [x[0], x[1]], |[a, b]| match elements.kind {
        Kind::Signed => a.cmpi(signed, b),
        Kind::Bool | Kind::Unsigned => a.cmpi(unsigned, b),
        Kind::Float if is_total => ordinal(a, elements).cmpi(signed, ordinal(b, elements)),
        Kind::Float => a.cmpf(float, b),
        Kind::Complex => {
            let real = [a, b].map(part::<complex::Re>);
            let imaginary = [a, b].map(part::<complex::Im>);
            real[0]
                .equals(real[1])
                .select(imaginary[0].cmpf(float, imaginary[1]), real[0].cmpf(float, real[1]))
        }
    })
}

fn reduce_precision(rw: &mut Rewriter, op: Op, x: &[Value]) -> Matched<Value> {
    let op: ReducePrecision = irlab_ir::View::wrap(op);
    let elements = Element::in_tensor(rw, op.input(rw))?;
    let format = elements
        .ty
        .float_format(rw)
        .filter(|format| format.width() >= 16)
        .or_miss("its floats are too narrow")?;
    let own_mantissa = i64::from(format.precision()) - 1;
    let own_exponent = i64::from(format.width()) - 1 - own_mantissa;
    let dropped = own_mantissa - op.mantissa_bits(rw);
    let exponent = op.exponent_bits(rw);
    compute(rw, [x[0]], |[x]| {
        let mut bits = x.cast_to_int::<arith::Bitcast>(elements.width);
        if dropped > 0 {
            // Adding just under a half, and the last bit that stays, rounds a tie to even.
            let last = (bits >> bits.int(dropped)) & bits.int(1);
            bits = bits.addi(last).addi(bits.int((1 << (dropped - 1)) - 1)) & bits.int(-1 << dropped);
        }
        if exponent < own_exponent {
            let bias = |bits: i64| (1i64 << (bits - 1)) - 1;
            let mask = bits.int(((1 << own_exponent) - 1) << own_mantissa);
            let field = bits & mask;
            let zero = bits & bits.int(-1 << (own_exponent + own_mantissa));
            let overflows = field
                .cmpi(IntPredicate::Ugt, bits.int((bias(own_exponent) + bias(exponent)) << own_mantissa));
            let underflows = field
                .cmpi(IntPredicate::Ule, bits.int((bias(own_exponent) - bias(exponent)) << own_mantissa));
            bits = underflows.select(zero, overflows.select(zero | mask, bits));
        }
        x.is_nan().select(x, bits.cast_like::<arith::Bitcast>(x))
    })
}
