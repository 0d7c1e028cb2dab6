//! Powers, by products and roots or by way of the logarithm.

use irlab_kit::prelude::*;

use super::STRICT;
use crate::arith::FloatPredicate::{Ogt, Olt, Une};
use crate::arith::IntPredicate::Eq;
use crate::arith::{FastMath, SIToFP};
use crate::formula::{self, Term, flags_of};
use crate::math::{FPowI, PowF};

patterns!(
    /// powf(x, y)  =>  ±exp(y * log(|x|)), or products and roots for a small constant y
    fn expand_powf(rw: &mut Rewriter, op: PowF) -> Matched {
        let [base, exponent] = [0, 1].map(|index| {
            let known = rw.float(op.operand(rw, index));
            known.filter(|number| number.format().width() <= 64).map(Float::to_f64)
        });
        let flags = flags_of(rw, op);
        let is_finite = flags.contains(FastMath::NINF);
        let has_plain_root = is_finite && flags.contains(FastMath::NSZ);
        let has_plain_base = base.is_some_and(|base| base.is_finite() && base > 0.0 && base != 1.0);
        let has_fraction = exponent.is_some_and(|exponent| exponent.is_finite() && exponent % 1.0 != 0.0);
        formula::replace(rw, op, STRICT, |[x, y]| match exponent {
            Some(0.0) => x.float(1.0),
            Some(1.0) => x,
            Some(-1.0) => x.float(1.0) / x,
            Some(0.5) if has_plain_root => x.sqrt(),
            Some(-0.5) if has_plain_root => x.rsqrt(),
            Some(0.5) => power_of_half(x),
            Some(-0.5) => x.float(1.0) / power_of_half(x),
            Some(2.0) => x * x,
            Some(-2.0) => x.float(1.0) / x / x,
            Some(3.0) => x * x * x,
            _ if has_plain_base || is_finite && has_fraction => (y * x.log()).exp(),
            _ => any_power(x, y),
        })
    }

    /// fpowi(x, n)  =>  products of squares of x for a constant n, and else ±powf(|x|, n)
    fn expand_fpowi(rw: &mut Rewriter, op: FPowI) -> Matched {
        let known = rw.int(op.operand(rw, 1)).and_then(|power| power.to_i64());
        formula::replace(rw, op, STRICT, |[x, n]| match known {
            Some(power) => constant_power(x, power),
            None => {
                // As a float, a large n would be rounded to an even one.
                let is_odd = (n & n.int(1)).cmpi(Eq, n.int(1));
                let size = x.abs().powf(n.cast_like::<SIToFP>(x));
                is_odd.select(size.copysign(x), size)
            }
        })
    }
);

/// Unlike the square root, it is +0 for -0, and infinity for minus infinity.
fn power_of_half(x: Term) -> Term {
    let size = x.abs();
    size.is_plus_infinity().select(size, x.sqrt().abs())
}

/// With the special cases of C's `pow`.
fn any_power<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let [zero, half, one, minus_infinity, nan] =
        [0.0, 0.5, 1.0, f64::NEG_INFINITY, f64::NAN].map(|number| x.float(number));
    let base = x.abs();
    let is_unit = y.equals(zero) | base.equals(one);
    let size = is_unit.select(one, (y * base.log()).exp());
    let whole = y.floor();
    let halved = y * half;
    let is_odd = whole.equals(y) & halved.floor().cmpf(Une, halved);
    let is_undefined = x.cmpf(Olt, zero) & x.cmpf(Ogt, minus_infinity) & whole.cmpf(Une, y);
    is_undefined.select(nan, is_odd.select(size.copysign(x), size))
}

fn constant_power(x: Term, power: i64) -> Term {
    let product = product_of_squares(x, power.unsigned_abs());
    if power >= 0 {
        return product;
    }
    // The result may be a subnormal number though the product overflows.
    let one = x.float(1.0);
    let tiny = product_of_squares(one / x, power.unsigned_abs());
    product.abs().is_plus_infinity().select(tiny, one / product)
}

fn product_of_squares(x: Term, mut power: u64) -> Term {
    let mut product = x.float(1.0);
    let mut square = x;
    while power > 0 {
        if power & 1 == 1 {
            product = square * product;
        }
        square = square * square;
        power >>= 1;
    }
    product
}
