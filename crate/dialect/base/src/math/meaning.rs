//! What the ops of `math` do.

use irlab_run::{Compiler, Datum, Fallible, Promises, meanings, real, round_to, undefined};

use super::*;

meanings! { |c, op|
    AbsF => c.floats(op.op(), op.fastmath(c).into(), |x| x[0].abs().into());
    CopySign => c.copy_sign(op.op(), op.fastmath(c).into());
    Ceil => c.round(op.op(), op.fastmath(c).into(), Rounding::Up);
    Floor => c.round(op.op(), op.fastmath(c).into(), Rounding::Down);
    Round => c.round(op.op(), op.fastmath(c).into(), Rounding::NearestAway);
    RoundEven => c.round(op.op(), op.fastmath(c).into(), Rounding::NearestEven);
    Trunc => c.round(op.op(), op.fastmath(c).into(), Rounding::TowardZero);
    Sqrt => c.square_root(op.op(), op.fastmath(c).into());
    Fma => c.multiply_add(op.op(), op.fastmath(c).into());
    ClampF => c.floats(op.op(), op.fastmath(c).into(), |x| x[0].minimum(x[2]).maximum(x[1]).into());
    FPowI => c.integer_power(op.op());
    SinCos => sine_and_cosine(c, op);

    Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Erf, Erfc, Exp, Exp2, ExpM1, Log,
    Log2, Log10, Log1p, Rsqrt, Cbrt => c.approximate(op.op(), op.fastmath(c).into(), &op.name(c)["math.".len()..]);
    PowF => c.approximate(op.op(), op.fastmath(c).into(), "pow");

    IsFinite => c.floats(op.op(), op.fastmath(c).into(), |x| x[0].is_finite().into());
    IsInf => c.floats(op.op(), op.fastmath(c).into(), |x| x[0].is_infinite().into());
    IsNaN => c.floats(op.op(), op.fastmath(c).into(), |x| x[0].is_nan().into());
    IsNormal => c.floats(op.op(), op.fastmath(c).into(), |x| x[0].is_normal().into());

    AbsI => c.ints(op.op(), |x| x[0].abs().into());
    Ctlz => c.count_bits(op.op(), Int::leading_zeros, false);
    Cttz => c.count_bits(op.op(), Int::trailing_zeros, false);
    CtPop => c.count_bits(op.op(), Int::count_ones, false);
    IPowI => {
        let width = c.lane_width(op.result(c))?;
        c.lanewise(op.op(), move |x| x[0].int(width).zip(x[1].int(width)).map_or(Ok(Datum::Poison), raise))
    };
}

fn sine_and_cosine(c: &mut Compiler, op: SinCos) -> Fallible {
    let promises = Promises { leaves_room: true, ..op.fastmath(c).into() };
    c.floats_to(op.op(), op.sin(c), promises, |x| round_to(x[0].format(), libm::sin(real(x[0]))).into())?;
    c.floats_to(op.op(), op.cos(c), promises, |x| round_to(x[0].format(), libm::cos(real(x[0]))).into())
}

fn raise((base, exponent): (Int, Int)) -> Fallible<Datum> {
    let width = base.width();
    if exponent.is_negative() && base.is_zero() {
        return undefined("raises zero to a negative power: a division by zero");
    }
    if exponent.is_negative() && !base.is_one() && !base.is_all_ones() {
        return Ok(Int::new(width, 0).into());
    }
    let mut result = Int::new(width, 1);
    for bit in (0..width - exponent.leading_zeros()).rev() {
        result = &result * &result;
        if exponent.shift_right(bit, Reading::Unsigned).trailing_zeros() == 0 {
            result = &result * &base;
        }
    }
    Ok(result.into())
}
