//! Mathematical functions of floats and integers, and of vectors and tensors of them.

pub mod expand;
mod former;
pub(crate) mod meaning;
pub mod uplift;

use irlab_ir::number::{FloatFormat, Rounding};
use irlab_kit::prelude::*;

use crate::arith::{FastMath, FloatBinary, FloatUnary, IntBinary};

pub fn dialect() -> Dialect {
    dialect_of(
        "math",
        "Mathematical functions.",
        &[OPS],
        &[],
        &[&former::NAMES, &Materialize(crate::arith::materialize)],
    )
}

families! {
    /// Takes an integer, and gives one of the same type.
    IntUnary: Pure + Elementwise {
        operands: { input: SignlessIntLike }
        results: { result: SameAs(input) }
        format: "$input attr-dict `:` type($input)",
    }

    /// Says whether a float is of some class.
    Classify: Pure + Elementwise {
        operands: { input: FloatLike }
        results: { result: BoolsLike(input) }
        properties: { fastmath: FastMath }
        format: "$input attr-dict `:` type($input)",
    }

    /// Takes three floats of one type, and gives a fourth.
    FloatTernary: Pure + Elementwise {
        operands: { a: FloatLike, b: SameAs(a), c: SameAs(a) }
        results: { result: SameAs(a) }
        properties: { fastmath: FastMath }
    }
}

ops! {
    /// The magnitude of a float.
    AbsF = "math.absf": FloatUnary { fold: exactly(|x| x[0].abs()) }
    /// A float with the sign of another.
    CopySign = "math.copysign": FloatBinary { fold: exactly(|x| x[0].with_sign(x[1].is_negative())) }
    /// Rounds up to an integer.
    Ceil = "math.ceil": FloatUnary { fold: round(Rounding::Up) }
    /// Rounds down to an integer.
    Floor = "math.floor": FloatUnary { fold: round(Rounding::Down) }
    /// Rounds to the nearest integer, and a tie away from zero.
    Round = "math.round": FloatUnary { fold: round_if_native(Rounding::NearestAway) }
    /// Rounds to the nearest integer, and a tie to the even one.
    RoundEven = "math.roundeven": FloatUnary { fold: round(Rounding::NearestEven) }
    /// Rounds toward zero to an integer.
    Trunc = "math.trunc": FloatUnary { fold: round_if_native(Rounding::TowardZero) }

    /// The sine.
    Sin = "math.sin": FloatUnary { fold: unary(libm::sin) }
    /// The cosine.
    Cos = "math.cos": FloatUnary { fold: unary(libm::cos) }
    /// The tangent.
    Tan = "math.tan": FloatUnary { fold: unary(libm::tan) }
    /// The inverse of the sine.
    Asin = "math.asin": FloatUnary { fold: unary(libm::asin) }
    /// The inverse of the cosine.
    Acos = "math.acos": FloatUnary { fold: unary(libm::acos) }
    /// The inverse of the tangent.
    Atan = "math.atan": FloatUnary { fold: unary(libm::atan) }
    /// The angle of a point, given its y and its x.
    Atan2 = "math.atan2": FloatBinary { fold: binary(libm::atan2) }
    /// The hyperbolic sine.
    Sinh = "math.sinh": FloatUnary { fold: unary(libm::sinh) }
    /// The hyperbolic cosine.
    Cosh = "math.cosh": FloatUnary { fold: unary(libm::cosh) }
    /// The hyperbolic tangent.
    Tanh = "math.tanh": FloatUnary { fold: unary(libm::tanh) }
    /// The inverse of the hyperbolic sine.
    Asinh = "math.asinh": FloatUnary { fold: unary(libm::asinh) }
    /// The inverse of the hyperbolic cosine.
    Acosh = "math.acosh": FloatUnary { fold: unary(libm::acosh) }
    /// The inverse of the hyperbolic tangent.
    Atanh = "math.atanh": FloatUnary { fold: unary(libm::atanh) }
    /// The error function.
    Erf = "math.erf": FloatUnary { fold: unary(libm::erf) }
    /// One minus the error function.
    Erfc = "math.erfc": FloatUnary { fold: unary(libm::erfc) }
    /// e to a power.
    Exp = "math.exp": FloatUnary { fold: unary(libm::exp) }
    /// 2 to a power.
    Exp2 = "math.exp2": FloatUnary { fold: unary(|x| libm::pow(2.0, x)) }
    /// e to a power, minus one.
    ExpM1 = "math.expm1": FloatUnary { fold: unary(libm::expm1) }
    /// The natural logarithm.
    Log = "math.log": FloatUnary { fold: from(0.0, libm::log) }
    /// The logarithm to base 2.
    Log2 = "math.log2": FloatUnary { fold: from(0.0, libm::log2) }
    /// The logarithm to base 10.
    Log10 = "math.log10": FloatUnary { fold: from(0.0, libm::log10) }
    /// The natural logarithm of one plus a float.
    Log1p = "math.log1p": FloatUnary { fold: from(-1.0, libm::log1p) }
    /// The square root.
    Sqrt = "math.sqrt": FloatUnary { fold: from(0.0, libm::sqrt) }
    /// One over the square root.
    Rsqrt = "math.rsqrt": FloatUnary {}
    /// The cube root.
    Cbrt = "math.cbrt": FloatUnary {}
    /// A float to the power of another.
    PowF = "math.powf": FloatBinary { fold: binary(libm::pow) }

    /// A float to the power of a signed integer.
    FPowI = "math.fpowi": FloatBinary + OnSigned {
        operands: { rhs: SignlessIntLike }
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
        verify: has_one_shape,
    }

    /// The sine and the cosine.
    SinCos = "math.sincos": Pure + Elementwise {
        operands: { input: FloatLike }
        results: { sin: SameAs(input), cos: SameAs(input) }
        properties: { fastmath: FastMath }
        format: "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input)",
        implements: NAMED_BY_FIELD,
    }

    /// `a * b + c`, rounded once.
    Fma = "math.fma": FloatTernary { format: "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($a)" }
    /// The nearest float between two bounds.
    ClampF = "math.clampf": FloatTernary {
        format: "$a `to` ` ` `[` $b `,` $c `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($a)",
    }

    /// Whether a float is neither infinite nor NaN.
    IsFinite = "math.isfinite": Classify { fold: classify(Float::is_finite) }
    /// Whether a float is infinite.
    IsInf = "math.isinf": Classify { fold: classify(Float::is_infinite) }
    /// Whether a float is NaN.
    IsNaN = "math.isnan": Classify { fold: classify(Float::is_nan) }
    /// Whether a float is finite, and neither zero nor subnormal.
    IsNormal = "math.isnormal": Classify { fold: classify(Float::is_normal) }

    /// The magnitude of a signed integer.
    AbsI = "math.absi": IntUnary + OnSigned { fold: |f, op| fold_ints(f, op, &|x| Some(x[0].abs())) }
    /// The number of zeros above the highest bit that is set.
    Ctlz = "math.ctlz": IntUnary { fold: count_bits(Int::leading_zeros) }
    /// The number of zeros below the lowest bit that is set.
    Cttz = "math.cttz": IntUnary { fold: count_bits(Int::trailing_zeros) }
    /// The number of bits that are set.
    CtPop = "math.ctpop": IntUnary { fold: count_bits(Int::count_ones) }
    /// A signed integer to the power of another.
    IPowI = "math.ipowi": IntBinary + OnSigned { fold: |f, op| fold_ints(f, op, &|x| power(x[0], x[1])) }
}

fn has_one_shape(ir: &Ir, op: FPowI) -> Result {
    let base = op.lhs(ir).ty(ir);
    let power = op.rhs(ir).ty(ir);
    ensure!(
        base.is_container(ir) == power.is_container(ir),
        "requires the same shape for {} and {}",
        base,
        power
    );
    Ok(())
}

fn exactly(compute: fn(&[Float]) -> Float) -> impl Fn(&Folder, Op) -> Option<Folded> {
    move |f, op| fold_floats(f, op, &|x| Some(compute(x).to_int_bits()))
}

fn round(rounding: Rounding) -> impl Fn(&Folder, Op) -> Option<Folded> {
    move |f, op| fold_floats(f, op, &|x| Some(x[0].round_to_integral(rounding).to_int_bits()))
}

/// MLIR folds these roundings only for `f32` and `f64`.
fn round_if_native(rounding: Rounding) -> impl Fn(&Folder, Op) -> Option<Folded> {
    move |f, op| {
        let format = op.operand(f, 0).ty(f).element_or_self(f).float_format(f)?;
        if is_native(format) { round(rounding)(f, op) } else { None }
    }
}

fn is_native(format: FloatFormat) -> bool {
    matches!(format, FloatFormat::F32 | FloatFormat::F64)
}

/// Folds an op on `f32` or `f64` by a function of its first and last operand, which are one if it is unary.
fn approximately(f: &Folder, op: Op, compute: &dyn Fn(f64, f64) -> Option<f64>) -> Option<Folded> {
    fold_floats(f, op, &|x| {
        let format = x[0].format();
        if !is_native(format) {
            return None;
        }
        let result = compute(x[0].to_f64(), x.last()?.to_f64())?;
        // The sign of a NaN depends on the platform.
        Some(
            if result.is_nan() { Float::nan(format)? } else { Float::from_f64(format, result) }.to_int_bits(),
        )
    })
}

fn unary(compute: fn(f64) -> f64) -> impl Fn(&Folder, Op) -> Option<Folded> {
    move |f, op| approximately(f, op, &|x, _| Some(compute(x)))
}

/// For a function that is not defined below `least`.
fn from(least: f64, compute: fn(f64) -> f64) -> impl Fn(&Folder, Op) -> Option<Folded> {
    move |f, op| approximately(f, op, &|x, _| x.total_cmp(&least).is_ge().then(|| compute(x)))
}

fn binary(compute: fn(f64, f64) -> f64) -> impl Fn(&Folder, Op) -> Option<Folded> {
    move |f, op| approximately(f, op, &|x, y| Some(compute(x, y)))
}

fn classify(test: fn(Float) -> bool) -> impl Fn(&Folder, Classify) -> Option<Folded> {
    move |f, op| splat(f, op.result(f).ty(f), test(f.float(op.input(f))?).into()).map(Folded::from)
}

fn count_bits(count: fn(&Int) -> u32) -> impl Fn(&Folder, Op) -> Option<Folded> {
    move |f, op| fold_ints(f, op, &|x| Some(Int::from_u64(x[0].width(), count(x[0]).into())))
}

/// A negative power is a fraction, which rounds toward zero.
fn power(base: &Int, exponent: &Int) -> Option<Int> {
    let width = base.width();
    let exponent = exponent.to_i64()?;
    if exponent < 0 && !base.abs().is_one() {
        return (!base.is_zero()).then(|| Int::new(width, 0));
    }
    let mut result = Int::new(width, 1);
    let mut square = base.clone();
    let mut rest = exponent.unsigned_abs();
    while rest > 0 {
        if rest & 1 == 1 {
            result = &result * &square;
        }
        square = &square * &square;
        rest >>= 1;
    }
    Some(result)
}
