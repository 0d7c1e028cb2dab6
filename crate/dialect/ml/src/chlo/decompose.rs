//! `chlo-legalize-to-stablehlo`: each function as a formula.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, PI};

use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, PatternSet};

use super::*;
use crate::lower::build::{fill_region, one, static_shape};
use crate::lower::lower_all;
use crate::shape::tensor_of;
use crate::stablehlo::tensors::{Whole, formula};
use crate::stablehlo::{self as hlo, Abs, Atan2, Exp, ExpM1, Log, Log1p, Sign, Sqrt};

pub const PASS: PassDef =
    PassDef::new("chlo-legalize-to-stablehlo", "State each op of `chlo` in `stablehlo`.", |_, _| {
        let patterns = PatternSet::of(&[PATTERNS]);
        Ok(Box::new(move |rw, root, _| {
            for (op, why) in lower_all(rw, root, &patterns) {
                why.explain(rw, &[op], "{0} stays");
            }
            Ok(())
        }))
    })
    .titled("ChloLegalizeToStablehloPass");

/// From here on, adding one to a square changes nothing.
const LARGE: f64 = 1e9;

/// Below this the error function is summed as a series, and above it its complement is a continued fraction.
const SERIES_LIMIT: f64 = 1.5;

patterns!(
    /// square(x)  =>  x * x
    fn expand_square(rw: &mut Rewriter, op: Square) -> Matched {
        rw.replace_with(op, hlo::Multiply::of([op.input(rw), op.input(rw)]).result(op.result(rw).ty(rw)))
    }

    /// tan(x)  =>  `stablehlo.tan`
    fn expand_tan(rw: &mut Rewriter, op: Tan) -> Matched {
        rw.replace_with(op, hlo::Tan::of([op.input(rw)]).result(op.result(rw).ty(rw)))
    }

    /// asin(x)  =>  atan2(x, sqrt(1 - x²))
    fn expand_asin(rw: &mut Rewriter, op: Asin) -> Matched {
        expand(rw, *op, |x, _| x.zip::<Atan2>(((1.0 - x) * (1.0 + x)).map::<Sqrt>()))
    }

    /// acos(x)  =>  atan2(sqrt(1 - x²), x)
    fn expand_acos(rw: &mut Rewriter, op: Acos) -> Matched {
        expand(rw, *op, |x, _| ((1.0 - x) * (1.0 + x)).map::<Sqrt>().zip::<Atan2>(x))
    }

    /// atan(x)  =>  atan2(x, 1)
    fn expand_atan(rw: &mut Rewriter, op: Atan) -> Matched {
        expand(rw, *op, |x, _| x.zip::<Atan2>(x.constant(1.0)))
    }

    /// sinh(x)  =>  (exp(x) - exp(-x)) / 2, in a form that neither cancels nor overflows early
    fn expand_sinh(rw: &mut Rewriter, op: Sinh) -> Matched {
        expand(rw, *op, |x, _| {
            let size = x.map::<Abs>();
            let growth = size.map::<ExpM1>();
            let small = (growth + growth / (growth + 1.0)) * 0.5;
            x.map::<Sign>() * size.if_below(20.0, small, half_exp(size))
        })
    }

    /// cosh(x)  =>  (exp(x) + exp(-x)) / 2
    fn expand_cosh(rw: &mut Rewriter, op: Cosh) -> Matched {
        expand(rw, *op, |x, _| half_exp(x) + half_exp(-x))
    }

    /// asinh(x)  =>  log(x + sqrt(x² + 1))
    fn expand_asinh(rw: &mut Rewriter, op: Asinh) -> Matched {
        expand(rw, *op, |x, _| {
            let size = x.map::<Abs>();
            let square = x * x;
            let small = (size + square / (1.0 + (square + 1.0).map::<Sqrt>())).map::<Log1p>();
            x.map::<Sign>() * size.if_below(LARGE, small, size.map::<Log>() + LN_2)
        })
    }

    /// acosh(x)  =>  log(x + sqrt(x² - 1))
    fn expand_acosh(rw: &mut Rewriter, op: Acosh) -> Matched {
        expand(rw, *op, |x, _| {
            let excess = x - 1.0;
            let small = (excess + excess.map::<Sqrt>() * (x + 1.0).map::<Sqrt>()).map::<Log1p>();
            x.if_below(LARGE, small, x.map::<Log>() + LN_2)
        })
    }

    /// atanh(x)  =>  (log(1 + x) - log(1 - x)) / 2
    fn expand_atanh(rw: &mut Rewriter, op: Atanh) -> Matched {
        expand(rw, *op, |x, _| (x.map::<Log1p>() - (-x).map::<Log1p>()) * 0.5)
    }

    /// erf(x)  =>  a series near zero, and a continued fraction further out
    fn expand_erf(rw: &mut Rewriter, op: Erf) -> Matched {
        expand(rw, **op, |x, is_double| {
            let size = x.map::<Abs>();
            size.if_below(
                SERIES_LIMIT,
                erf_series(x, is_double),
                x.map::<Sign>() * (1.0 - erfc_fraction(size, is_double)),
            )
        })
    }

    /// erfc(x)  =>  a series near zero, and a continued fraction further out
    fn expand_erfc(rw: &mut Rewriter, op: Erfc) -> Matched {
        expand(rw, **op, |x, is_double| {
            let size = x.map::<Abs>();
            let tail = erfc_fraction(size, is_double);
            size.if_below(SERIES_LIMIT, 1.0 - erf_series(x, is_double), x.if_below(0.0, 2.0 - tail, tail))
        })
    }

    /// erf_inv(x)  =>  an estimate, improved by Halley's method
    #[export(ERF_INV)]
    fn expand_erf_inv(rw: &mut Rewriter, op: ErfInv) -> Matched {
        expand(rw, **op, |x, is_double| {
            let size = x.map::<Abs>();
            let rest = 1.0 - size;
            // Winitzki's approximation, which is good to three digits.
            const A: f64 = 0.147;
            let log = (rest * (1.0 + size)).map::<Log>();
            let middle = log * 0.5 + 2.0 / (PI * A);
            let mut y = ((middle * middle - log / A).map::<Sqrt>() - middle).map::<Abs>().map::<Sqrt>();
            for _ in 0..if is_double { 3 } else { 2 } {
                let excess = size.if_below(0.5, y.map::<Erf>() - size, rest - y.map::<Erfc>());
                let step = excess * (y * y).map::<Exp>() / FRAC_2_SQRT_PI;
                y = y - step / (1.0 + y * step);
            }
            // At 1 the quotient is infinite, and beyond it NaN.
            x.map::<Sign>() * size.if_below(1.0, y, 1.0 / rest.map::<Sqrt>())
        })
    }

    /// top_k(x)  =>  the first k of x and of its indices, sorted downward
    #[export(TOP_K)]
    fn expand_top_k(rw: &mut Rewriter, op: TopK) -> Matched {
        let input = op.input(rw);
        let shape = static_shape(rw, input)?;
        let last = rw.int_attr(rw.int_type(64), shape.len() as i64 - 1);
        let indices =
            rw.value(hlo::Iota::draft().dimension(last).result(tensor_of(rw, shape, rw.int_type(32))));
        let mut draft = hlo::Sort::of([input, indices]).results(&rw.types(&[input, indices]));
        let sort = rw.create(draft.dimension(last).is_stable(rw.bool_attr(true)));
        let scalars = [input, input, indices, indices].map(|value| tensor_of(rw, &[], element_of(rw, value)));
        fill_region::<hlo::Return>(rw, sort.comparator(rw), &scalars, &mut |rw, x| {
            let mut draft = hlo::Compare::of([x[0], x[1]])
                .direction(hlo::Direction::Gt)
                .result(bools_like(rw, scalars[0]));
            if element_of(rw, input).is::<FloatType>(rw) {
                draft = draft.order(hlo::Order::TotalOrder);
            }
            one(rw.value(draft))
        })?;
        let ranges = List::from_iter(static_shape(rw, op.values(rw))?.iter().map(|&size| [0, size, 1]));
        let first = |at: usize| {
            rw.value(hlo::Slice::new(sort.result_at(rw, at), &ranges).result(op.result_at(rw, at).ty(rw)))
        };
        let results = [0, 1].map(first);
        rw.replace(op, results)
    }
);

/// Replaces a function of floats by a formula. That works in `f32`, or in `f64` if its flag is set.
fn expand(rw: &mut Rewriter, op: Function, body: fn(Whole<'_>, bool) -> Whole<'_>) -> Matched {
    let element = element_of(rw, op.input(rw));
    let is_double = element.float_format(rw).or_miss("its elements are no floats")?.width() > 32;
    let working = if is_double { element } else { rw.float_type(FloatFormat::F32) };
    let result = formula(rw, &[op.input(rw)], &|x| body(x[0].convert(working), is_double).convert(element))?;
    rw.replace(op, [result])
}

/// exp(x) / 2, which is finite for a little longer than exp(x).
fn half_exp(x: Whole<'_>) -> Whole<'_> {
    let root = (x * 0.5).map::<Exp>();
    root * 0.5 * root
}

/// 2/√π · exp(-x²) · x · (1 + 2x²/3 · (1 + 2x²/5 · (…))), whose terms are all positive.
fn erf_series(x: Whole<'_>, is_double: bool) -> Whole<'_> {
    let square = x * x;
    let terms = if is_double { 25 } else { 14 };
    let sum =
        (1..terms).rev().fold(x.constant(1.0), |sum, n| sum * square * (2.0 / f64::from(2 * n + 1)) + 1.0);
    sum * x * (-square).map::<Exp>() * FRAC_2_SQRT_PI
}

/// 2/√π · exp(-x²) · x / (2x² + 1 - 1·2 / (2x² + 5 - 3·4 / (…))), for x that is not negative.
fn erfc_fraction(x: Whole<'_>, is_double: bool) -> Whole<'_> {
    // Further out it is zero anyway, and the square could overflow.
    let x = x.zip::<hlo::Minimum>(x.constant(30.0));
    let square = x * x;
    let twice = square * 2.0;
    let terms = if is_double { 45 } else { 11 };
    let mut denominator = twice + f64::from(4 * terms + 1);
    for n in (1..=terms).rev() {
        denominator = twice + f64::from(4 * n - 3) - f64::from((2 * n - 1) * 2 * n) / denominator;
    }
    (-square).map::<Exp>() * x * FRAC_2_SQRT_PI / denominator
}
