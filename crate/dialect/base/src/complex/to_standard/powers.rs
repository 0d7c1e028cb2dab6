//! Roots and powers, by way of the absolute value and the angle.

use irlab_kit::prelude::*;

use super::{Power, create, magnitude, measure, parts, replace};
use crate::arith::FloatPredicate::{Ogt, Ole, Olt, One};
use crate::complex::*;
use crate::formula::Term;

const INFINITY: f64 = f64::INFINITY;

patterns!(
    /// sqrt(z)  =>  sqrt(abs(z)) (cos(t) + sin(t)i), where t = angle(z) / 2
    fn expand_complex_sqrt(rw: &mut Rewriter, op: Sqrt) -> Matched {
        let part = part_type(rw, op.operand(rw, 0).ty(rw)).or_miss("the operand is not a complex number")?;
        replace(rw, op, |[z]| sqrt(z, part))
    }

    /// rsqrt(z)  =>  rsqrt(abs(z)) (cos(t) + sin(t)i), where t = -angle(z) / 2
    fn expand_complex_rsqrt(rw: &mut Rewriter, op: Rsqrt) -> Matched {
        let part = part_type(rw, op.operand(rw, 0).ty(rw)).or_miss("the operand is not a complex number")?;
        replace(rw, op, |[z]| rsqrt(z, part))
    }

    /// pow(z, w)  =>  exp(w log(z))
    fn expand_complex_pow(rw: &mut Rewriter, op: Pow) -> Matched {
        replace(rw, op, |[z, w]| pow(z, parts(w)))
    }
);

fn sqrt(z: Term, part: Type) -> Term {
    let [zero, half] = [0.0, 0.5].map(|number| z.float_of(part, number));
    let [re, im] = parts(z);
    let length = magnitude([re, im], Power::Half);
    let angle = im.atan2(re) * half;
    let [cos, sin] = [angle.cos(), angle.sin()];
    let is_real = sin.equals(zero);
    let mut root_re = length * cos;
    let mut root_im = is_real.select(zero, length * sin);
    if !z.is_finite() {
        let [infinity, minus_infinity, nan] = [INFINITY, -INFINITY, f64::NAN].map(|number| re.float(number));
        let height = im.abs();
        let is_high = height.equals(infinity);
        let is_low = height.cmpf(One, infinity);
        let is_far_right = re.equals(infinity);
        let is_far_left = re.equals(minus_infinity);
        root_re = (is_far_left & is_low).select(zero, root_re);
        root_re = (is_high | is_far_right).select(infinity, root_re);
        let signed_infinity = infinity.copysign(im);
        root_im = length.strict().is_nan().select(nan, root_im);
        root_im = (is_high | is_far_left).select(signed_infinity, root_im);
    }
    let is_zero = length.equals(zero);
    create(is_zero.select(zero, root_re), is_zero.select(zero, root_im))
}

fn rsqrt(z: Term, part: Type) -> Term {
    let [zero, infinity, minus_half, nan] =
        [0.0, INFINITY, -0.5, f64::NAN].map(|number| z.float_of(part, number));
    let [re, im] = parts(z);
    let length = magnitude([re, im], Power::MinusHalf);
    let angle = im.atan2(re) * minus_half;
    let [mut root_re, mut root_im] = [angle.cos(), angle.sin()].map(|factor| length * factor);
    if !z.is_finite() {
        let minus_one = re.float(-1.0);
        let zero_re = zero.copysign(re);
        let zero_im = minus_one * zero.copysign(im);
        let [width, height] = [re, im].map(Term::abs);
        let is_high = height.equals(infinity);
        let has_no_re = re.is_nan();
        let is_wide = width.equals(infinity);
        let vanishes = (is_high & has_no_re) | is_wide;
        root_re = vanishes.select(zero_re, root_re);
        root_im = vanishes.select(zero_im, root_im);
    }
    let is_zero = re.equals(zero) & im.equals(zero);
    create(is_zero.select(infinity, root_re), is_zero.select(nan, root_im))
}

/// (a + bi) to the power of (c + di)
fn pow<'a>(z: Term<'a>, [c, d]: [Term<'a>; 2]) -> Term<'a> {
    let [a, b] = parts(z);
    let radius = measure::<Abs>(z, true);
    let scale = radius.powf(c);
    let minus_d = -d;
    let angle = b.atan2(a);
    let length = scale * (minus_d * angle).exp();
    let log = radius.log();
    let turn = c * angle + d * log;
    let [cos, sin] = [turn.cos(), turn.sin()];

    let [infinity, zero, one] = [INFINITY, 0.0, 1.0].map(|number| a.float(number));
    let [unit, nothing, endless] = [one, zero, infinity].map(|re| create(re, zero));
    let [is_zero, d_is_zero, c_is_zero, b_is_zero] = [radius, d, c, b].map(|term| term.equals(zero));
    let c_is_not_negative = zero.cmpf(Ole, c);
    let [re, im] = [length * cos, length * sin];
    let of_zero = c_is_zero.select(unit, nothing);
    let mut result = create(re, im);
    result = (is_zero & d_is_zero & c_is_not_negative).select(of_zero, result);
    result = (c_is_zero & d_is_zero).select(unit, result);
    result = (a.equals(one) & b_is_zero).select(unit, result);
    let is_infinity = a.equals(infinity) & b_is_zero;
    result = (is_infinity & (d_is_zero & c.cmpf(Ogt, zero))).select(endless, result);
    (is_infinity & (d_is_zero & c.cmpf(Olt, zero))).select(nothing, result)
}
