//! The hyperbolic functions and their inverses.
//!
//! The textbook formulas, which MLIR has, cancel near zero and overflow early. So they serve only under `afn`.

use std::f64::consts::LN_2;

use irlab_kit::prelude::*;

use super::STRICT;
use crate::arith::FloatPredicate::Olt;
use crate::arith::UIToFP;
use crate::formula::{self, Term, allows_approximation};
use crate::math::{Acosh, Asinh, Atanh, Cosh, Sinh, Tanh};

type Formula = fn(Term) -> Term;

fn replace(rw: &mut Rewriter, op: Op, accurate: Formula, textbook: Formula) -> Matched {
    let chosen = if allows_approximation(rw, op) { textbook } else { accurate };
    formula::replace(rw, op, STRICT, |[x]| chosen(x))
}

patterns!(
    /// sinh(x)  =>  (exp(x) - exp(-x)) / 2
    fn expand_sinh(rw: &mut Rewriter, op: Sinh) -> Matched {
        replace(rw, op.op(), sinh, |x| (x.exp() - (-x).exp()) * x.float(0.5))
    }

    /// cosh(x)  =>  (exp(x) + exp(-x)) / 2
    fn expand_cosh(rw: &mut Rewriter, op: Cosh) -> Matched {
        replace(rw, op.op(), cosh, |x| (x.exp() + (-x).exp()) * x.float(0.5))
    }

    /// tanh(x)  =>  sign(x) * (1 - e) / (1 + e), where e = exp(-2 |x|)
    fn expand_tanh(rw: &mut Rewriter, op: Tanh) -> Matched {
        replace(rw, op.op(), tanh, |x| {
            let [zero, one, minus_two] = [0.0, 1.0, -2.0].map(|number| x.float(number));
            let sign = x.cmpf(Olt, zero).cast_like::<UIToFP>(x) * minus_two + one;
            let decay = (minus_two * (sign * x)).exp();
            sign * ((one - decay) / (one + decay))
        })
    }

    /// asinh(x)  =>  log(x + sqrt(x * x + 1))
    fn expand_asinh(rw: &mut Rewriter, op: Asinh) -> Matched {
        replace(rw, op.op(), asinh, |x| (x + (x * x + x.float(1.0)).sqrt()).log())
    }

    /// acosh(x)  =>  log(x + sqrt(x * x - 1))
    fn expand_acosh(rw: &mut Rewriter, op: Acosh) -> Matched {
        replace(rw, op.op(), acosh, |x| (x + (x * x + x.float(-1.0)).sqrt()).log())
    }

    /// atanh(x)  =>  log((1 + x) / (1 - x)) / 2
    fn expand_atanh(rw: &mut Rewriter, op: Atanh) -> Matched {
        replace(rw, op.op(), atanh, |x| {
            let one = x.float(1.0);
            ((x + one) / (-x + one)).log() * x.float(0.5)
        })
    }
);

fn sinh(x: Term) -> Term {
    let size = x.abs();
    let growth = size.expm1();
    let usual = (growth + growth / (growth + x.float(1.0))) * x.float(0.5);
    growth.is_plus_infinity().select(half_of_exp(size), usual).copysign(x)
}

fn cosh(x: Term) -> Term {
    let size = x.abs();
    let exp = size.exp();
    let usual = (exp + x.float(1.0) / exp) * x.float(0.5);
    exp.is_plus_infinity().select(half_of_exp(size), usual)
}

/// It may be finite though exp(x) is not.
fn half_of_exp(x: Term) -> Term {
    let half = x.float(0.5);
    let root = (x * half).exp();
    root * half * root
}

fn tanh(x: Term) -> Term {
    let decay = (x.abs() * x.float(-2.0)).expm1();
    (decay / (decay + x.float(2.0))).copysign(x)
}

fn asinh(x: Term) -> Term {
    let one = x.float(1.0);
    let size = x.abs();
    let square = x * x;
    let usual = (size + square / (one + (one + square).sqrt())).log1p();
    square.is_plus_infinity().select(log_of_twice(size), usual).copysign(x)
}

fn acosh(x: Term) -> Term {
    let one = x.float(1.0);
    let excess = x - one;
    let sum = excess + excess.sqrt() * (x + one).sqrt();
    sum.is_plus_infinity().select(log_of_twice(x), sum.log1p())
}

/// It is finite though 2x may not be.
fn log_of_twice(x: Term) -> Term {
    x.log() + x.float(LN_2)
}

fn atanh(x: Term) -> Term {
    let size = x.abs();
    let ratio = (size + size) / (x.float(1.0) - size);
    (ratio.log1p() * x.float(0.5)).copysign(x)
}
