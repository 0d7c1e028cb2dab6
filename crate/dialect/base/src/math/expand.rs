//! `math-expand-ops`: functions stated by others. These are MLIR's formulas, and some are inexact at the edges.

use irlab_ir::number::FloatFormat;
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use super::*;
use crate::arith::FloatPredicate::{Ogt, Olt};
use crate::arith::IntPredicate::{Eq, Ne, Sge, Slt, Ule};
use crate::arith::{Bitcast, FPToSI, FastMath, SIToFP, UIToFP};
use crate::formula::{self, Term, flags_of};

pub const PASS: PassDef =
    PassDef::new("math-expand-ops", "State functions of `math` by simpler ones, and by `arith`.", prepare)
        .titled("MathExpandOpsPass")
        .with_options(&[OptionDef::new(
            "ops",
            OptionKind::Text,
            "",
            "The only ops to expand, as in `tanh,ceil`.",
        )]);

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let known = || PATTERNS.iter().map(|patterns| patterns[0].root.trim_start_matches("math."));
    let chosen: Vec<&str> = options.list("ops").collect();
    if let Some(&name) = chosen.iter().find(|&&name| known().all(|other| other != name)) {
        return Err(error!("`math-expand-ops` has no formula for `{}`", name).suggest(name, known()));
    }
    let wanted = known().zip(PATTERNS).filter(|(name, _)| chosen.is_empty() || chosen.contains(name));
    greedily(cx, &Vec::from_iter(wanted.map(|(_, &patterns)| patterns)), Traversal::BottomUp)
}

const STRICT: FastMath = FastMath::NONE;

patterns!(
    /// sinh(x)  =>  (exp(x) - exp(-x)) / 2
    fn expand_sinh(rw: &mut Rewriter, op: Sinh) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| (x.exp() - (-x).exp()) * x.float(0.5))
    }

    /// cosh(x)  =>  (exp(x) + exp(-x)) / 2
    fn expand_cosh(rw: &mut Rewriter, op: Cosh) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| (x.exp() + (-x).exp()) * x.float(0.5))
    }

    /// tan(x)  =>  sin(x) / cos(x)
    fn expand_tan(rw: &mut Rewriter, op: Tan) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| x.sin() / x.cos())
    }

    /// tanh(x)  =>  sign(x) * (1 - e) / (1 + e), where e = exp(-2 |x|)
    fn expand_tanh(rw: &mut Rewriter, op: Tanh) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| {
            let [zero, one, minus_two] = [0.0, 1.0, -2.0].map(|number| x.float(number));
            let sign = x.cmpf(Olt, zero).cast_like::<UIToFP>(x) * minus_two + one;
            let decay = (minus_two * (sign * x)).exp();
            sign * ((one - decay) / (one + decay))
        })
    }

    /// asinh(x)  =>  log(x + sqrt(x * x + 1))
    fn expand_asinh(rw: &mut Rewriter, op: Asinh) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| (x + x.fma(x, x.float(1.0)).sqrt()).log())
    }

    /// acosh(x)  =>  log(x + sqrt(x * x - 1))
    fn expand_acosh(rw: &mut Rewriter, op: Acosh) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| (x + x.fma(x, x.float(-1.0)).sqrt()).log())
    }

    /// atanh(x)  =>  log((1 + x) / (1 - x)) / 2
    fn expand_atanh(rw: &mut Rewriter, op: Atanh) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| {
            let one = x.float(1.0);
            ((x + one) / (-x + one)).log() * x.float(0.5)
        })
    }

    /// fma(a, b, c)  =>  a * b + c
    fn expand_fma(rw: &mut Rewriter, op: Fma) -> Matched {
        formula::replace(rw, op, STRICT, |[a, b, c]| a * b + c)
    }

    /// exp2(x)  =>  exp(x * log(2))
    fn expand_exp2(rw: &mut Rewriter, op: Exp2) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| (x * x.float(std::f64::consts::LN_2)).exp())
    }

    /// rsqrt(x)  =>  1 / sqrt(x)
    fn expand_rsqrt(rw: &mut Rewriter, op: Rsqrt) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| x.float(1.0) / x.sqrt())
    }

    /// clampf(x, low, high)  =>  maximumf(minimumf(x, high), low)
    fn expand_clampf(rw: &mut Rewriter, op: ClampF) -> Matched {
        formula::replace(rw, op, flags_of(rw, op), |[x, low, high]| x.minimum(high).maximum(low))
    }

    /// powf(x, y)  =>  exp(y * log(x)), or products and roots for a small constant y
    fn expand_powf(rw: &mut Rewriter, op: PowF) -> Matched {
        let known = rw.float(op.operand(rw, 1)).filter(|power| power.format().width() <= 64);
        formula::replace(rw, op, STRICT, |[x, y]| match known.map(Float::to_f64) {
            Some(0.0) => x.float(1.0),
            Some(1.0) => x,
            Some(-1.0) => x.float(1.0) / x,
            Some(0.5) => x.sqrt(),
            Some(-0.5) => x.rsqrt(),
            Some(2.0) => x * x,
            Some(-2.0) => x.float(1.0) / (x * x),
            Some(3.0) => x * x * x,
            _ => (y * x.log()).exp(),
        })
    }

    /// fpowi(x, n)  =>  products of squares of x for a constant n, and else powf(x, n)
    fn expand_fpowi(rw: &mut Rewriter, op: FPowI) -> Matched {
        let known = rw.int(op.operand(rw, 1)).and_then(|power| power.to_i64());
        formula::replace(rw, op, STRICT, |[x, n]| match known {
            Some(power) => integer_power(x, power),
            None => x.powf(n.cast_like::<SIToFP>(x)),
        })
    }

    /// ceil(x)  =>  t + (x > t ? 1 : 0), where t is x by way of an integer
    fn expand_ceil(rw: &mut Rewriter, op: Ceil) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| {
            let whole = truncate(x);
            let [zero, one] = [0.0, 1.0].map(|number| x.float(number));
            whole + x.cmpf(Ogt, whole).select(one, zero)
        })
    }

    /// round(x)  =>  x ± 0.5 by way of an integer, unless x is too large to have a fraction
    fn expand_round(rw: &mut Rewriter, op: Round) -> Matched {
        require(format_of(rw, op.op()) == Some(FloatFormat::F32), "only f32 has a formula")?;
        formula::replace(rw, op, STRICT, |[x]| {
            let half = x.float(0.5);
            let [mantissa, bias, mask] = [23, 127, 255].map(|number| x.int_of(32, number));
            let rounded = truncate(x + half.copysign(x));
            let exponent = ((x.cast_to_int::<Bitcast>(32) >> mantissa) & mask).subi(bias);
            exponent.cmpi(Sge, mantissa).select(x, rounded)
        })
    }

    /// roundeven(x)  =>  round(x), and one step back if x is a tie and that is odd
    fn expand_roundeven(rw: &mut Rewriter, op: RoundEven) -> Matched {
        use FloatFormat::{BF16, F16, F32, F64};
        let format = format_of(rw, op.op()).filter(|format| matches!(format, BF16 | F16 | F32 | F64));
        let format = format.or_miss("only bf16, f16, f32 and f64 have a formula")?;
        formula::replace(rw, op, STRICT, |[x]| round_to_even(x, format))
    }

    /// ctlz(x)  =>  a binary search for the highest bit
    fn expand_ctlz(rw: &mut Rewriter, op: Ctlz) -> Matched {
        let element = op.operand(rw, 0).ty(rw).element_or_self(rw);
        let width = element.signless_width(rw).filter(|width| (1..=64).contains(width));
        let width = width.or_miss("only integers of 1 to 64 bits have a formula")?;
        formula::replace(rw, op, STRICT, |[x]| leading_zeros(x, width))
    }
);

fn format_of(ir: &Ir, op: Op) -> Option<FloatFormat> {
    op.operand(ir, 0).ty(ir).element_or_self(ir).float_format(ir)
}

/// Drops the fraction, and keeps the sign of a zero.
fn truncate(x: Term) -> Term {
    x.cast_to_int::<FPToSI>(64).cast_like::<SIToFP>(x).copysign(x)
}

fn integer_power(x: Term, power: i64) -> Term {
    let one = x.float(1.0);
    let mut product = x.float(1.0);
    let mut square = x;
    let mut rest = power.unsigned_abs();
    while rest > 0 {
        if rest & 1 == 1 {
            product = square * product;
        }
        square = square * square;
        rest >>= 1;
    }
    if power >= 0 {
        return product;
    }
    // MLIR goes on to compare the product with both zeros, which turns 1 / +0 into minus infinity.
    one / product
}

fn round_to_even(x: Term, format: FloatFormat) -> Term {
    let width = format.width();
    let places = i64::from(format.precision()) - 1;
    let exponents = 1 << (width - format.precision());
    let unit = x.float(1.0);
    let [zero, one, minus_one, mantissa, last_bit, bias, half, fraction, mask] = [
        0,
        1,
        -1,
        places,
        i64::from(width) - 1,
        exponents / 2 - 1,
        1 << (places - 1),
        (1 << places) - 1,
        exponents - 1,
    ]
    .map(|number| x.int_of(width, number));
    let bits = x.cast_to_int::<Bitcast>(width);
    let rounded = x.round();
    let rounded_bits = rounded.cast_to_int::<Bitcast>(width);
    let [exponent, rounded_exponent] =
        [bits, rounded_bits].map(|bits| ((bits >> mantissa) & mask).subi(bias));
    let shift = |pattern, amount| pattern >> Term::maxsi(amount, zero).minsi(last_bit);

    let is_one = rounded_exponent.cmpi(Eq, zero);
    let is_odd = (rounded_bits & shift(fraction, rounded_exponent.subi(one))).cmpi(Ne, zero) | is_one;
    // Between 0.5 and 1, the half is the implicit bit.
    let tie = exponent.cmpi(Eq, minus_one).select(zero, shift(half, exponent));
    let ends_in_half = (bits & shift(fraction, exponent)).cmpi(Eq, tie);
    let is_large_enough = exponent.cmpi(Sge, minus_one);
    let is_tie = ends_in_half & exponent.cmpi(Slt, mantissa) & is_large_enough;
    let stepped_back = rounded - unit.copysign(x);
    (is_odd & is_tie).select(stepped_back, rounded).copysign(x)
}

fn leading_zeros(x: Term, width: u32) -> Term {
    let ones = u64::MAX >> (64 - width);
    let mut rest = x;
    let mut count = x.int(0);
    for step in (0..width.next_power_of_two().ilog2()).rev().map(|level| 1 << level) {
        let amount = x.int(step);
        let are_clear = rest.cmpi(Ule, x.int((ones >> step) as i64));
        let more = count.addi(amount);
        rest = are_clear.select(rest << amount, rest);
        count = are_clear.select(more, count);
    }
    x.cmpi(Eq, x.int(0)).select(x.int(width.into()), count)
}
