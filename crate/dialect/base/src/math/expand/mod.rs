//! `math-expand-ops`: functions stated by others.

mod hyperbolic;
mod powers;

use irlab_ir::number::FloatFormat;
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Pattern, Runner};

use super::*;
use crate::arith::FloatPredicate::{Ogt, Olt};
use crate::arith::IntPredicate::{Eq, Ne, Sge, Slt, Ule};
use crate::arith::{Bitcast, FPToSI, FastMath, SIToFP};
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
    let all = [PATTERNS, hyperbolic::PATTERNS, powers::PATTERNS].concat();
    let known = || all.iter().map(|patterns| patterns[0].root.trim_start_matches("math."));
    let chosen: Vec<&str> = options.list("ops").collect();
    if let Some(&name) = chosen.iter().find(|&&name| known().all(|other| other != name)) {
        return Err(error!("`math-expand-ops` has no formula for `{}`", name).suggest(name, known()));
    }
    let wanted = known().zip(&all).filter(|(name, _)| chosen.is_empty() || chosen.contains(name));
    let mut patterns = Vec::from_iter(wanted.map(|(_, &patterns)| patterns));
    let any_fma = [Pattern::new("split_fma", Fma::NAME, "fma(a, b, c)  =>  a * b + c", split_fma)];
    if chosen.contains(&"fma") {
        patterns.push(&any_fma);
    }
    greedily(cx, &patterns, Traversal::BottomUp)
}

const STRICT: FastMath = FastMath::NONE;

patterns!(
    /// tan(x)  =>  sin(x) / cos(x)
    fn expand_tan(rw: &mut Rewriter, op: Tan) -> Matched {
        formula::replace(rw, op, STRICT, |[x]| x.sin() / x.cos())
    }

    /// fma(a, b, c)  =>  a * b + c
    fn expand_fma(rw: &mut Rewriter, op: Fma) -> Matched {
        let flags = flags_of(rw, op);
        let may_split = flags.contains(FastMath::AFN) || flags.contains(FastMath::REASSOC);
        require(
            may_split,
            "the product would be rounded, which needs `afn`, `reassoc` or the option `ops=fma`",
        )?;
        split_fma(rw, op.op())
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

    /// ceil(x)  =>  x > t ? t + 1 : t, where t is x by way of an integer, unless x is too large to have a fraction
    fn expand_ceil(rw: &mut Rewriter, op: Ceil) -> Matched {
        let precision = format_of(rw, op.op()).or_miss("it has no floats")?.precision();
        formula::replace(rw, op, STRICT, |[x]| {
            let whole = truncate(x, if precision > 64 { 128 } else { 64 });
            let raised = x.cmpf(Ogt, whole).select(whole + x.float(1.0), whole);
            let may_have_fraction = x.abs().cmpf(Olt, x.float((1_u128 << (precision - 1)) as f64));
            may_have_fraction.select(raised, x)
        })
    }

    /// round(x)  =>  x ± nearly 0.5 by way of an integer, unless x is too large to have a fraction
    fn expand_round(rw: &mut Rewriter, op: Round) -> Matched {
        require(format_of(rw, op.op()) == Some(FloatFormat::F32), "only f32 has a formula")?;
        formula::replace(rw, op, STRICT, |[x]| {
            // With 0.5 itself, the sum would be rounded up to 1 for the float just below 0.5.
            let half = x.float(0.5_f32.next_down().into());
            let [mantissa, bias, mask] = [23, 127, 255].map(|number| x.int_of(32, number));
            let rounded = truncate(x + half.copysign(x), 64);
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

fn split_fma(rw: &mut Rewriter, op: Op) -> Matched {
    formula::replace(rw, op, STRICT, |[a, b, c]| a * b + c)
}

fn format_of(ir: &Ir, op: Op) -> Option<FloatFormat> {
    op.operand(ir, 0).ty(ir).element_or_self(ir).float_format(ir)
}

/// Drops the fraction, and keeps the sign of a zero.
fn truncate(x: Term, width: u32) -> Term {
    x.cast_to_int::<FPToSI>(width).cast_like::<SIToFP>(x).copysign(x)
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
