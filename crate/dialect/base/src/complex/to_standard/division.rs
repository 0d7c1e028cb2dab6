//! (a + bi) / (c + di)

use crate::arith::FloatPredicate::{Olt, One, Ord, Uno};
use crate::formula::Term;

type Parts<'a> = [Term<'a>; 2];

pub fn plain<'a>([a, b]: Parts<'a>, [c, d]: Parts<'a>) -> Parts<'a> {
    let norm = c * c + d * d;
    [a * c + b * d, b * c - a * d].map(|part| part / norm)
}

fn select<'a>(condition: Term<'a>, if_true: Parts<'a>, if_false: Parts<'a>) -> Parts<'a> {
    [0, 1].map(|part| condition.select(if_true[part], if_false[part]))
}

/// Smith's method divides by the larger of c and d first. Where that gives NaN in both parts, zeros and infinities
/// are looked at as in Annex G of the C standard.
pub fn scaled<'a>([a, b]: Parts<'a>, [c, d]: Parts<'a>) -> Parts<'a> {
    let ratio = c / d;
    let scale = d + ratio * c;
    let over_d = [(a * ratio + b) / scale, (b * ratio - a) / scale];
    let ratio = d / c;
    let scale = c + ratio * d;
    let over_c = [(a + b * ratio) / scale, (b - a * ratio) / scale];

    let zero = a.float(0.0);
    let abs_c = c.abs();
    let c_is_zero = abs_c.strict().equals(zero);
    let abs_d = d.abs();
    let d_is_zero = abs_d.strict().equals(zero);
    let has_number = a.strict().cmpf(Ord, zero) | b.strict().cmpf(Ord, zero);
    let is_by_zero = has_number & (c_is_zero & d_is_zero);
    let infinity = a.float(f64::INFINITY);
    let signed_infinity = infinity.strict().copysign(c);
    let by_zero = [signed_infinity * a, signed_infinity * b];

    let are_finite =
        |x: Term<'a>, y: Term<'a>| x.strict().cmpf(One, infinity) & y.strict().cmpf(One, infinity);
    let is_infinite = |x: Term<'a>| x.strict().equals(infinity);
    let has_finite_divisor = are_finite(abs_c, abs_d);
    let abs_a = a.abs();
    let a_is_infinite = is_infinite(abs_a);
    let abs_b = b.abs();
    let b_is_infinite = is_infinite(abs_b);
    let is_of_infinity = (a_is_infinite | b_is_infinite) & has_finite_divisor;
    let one = a.float(1.0);
    // An infinite part counts as ±1, and a finite one beside it as ±0.
    let direction = |is_infinite: Term<'a>, x: Term<'a>| is_infinite.select(one, zero).strict().copysign(x);
    let [p, q] = [direction(a_is_infinite, a), direction(b_is_infinite, b)];
    let re = infinity * (p * c + q * d);
    let cross = p * d;
    let of_infinity = [re, infinity * (q * c - cross)];

    let has_finite_dividend = are_finite(abs_a, abs_b);
    let [c_is_infinite, d_is_infinite] = [abs_c, abs_d].map(is_infinite);
    let is_by_infinity = has_finite_dividend & (c_is_infinite | d_is_infinite);
    let [p, q] = [direction(c_is_infinite, c), direction(d_is_infinite, d)];
    let by_infinity = [zero * (a * p + b * q), zero * (b * p - a * q)];

    let usual = select(abs_c.strict().cmpf(Olt, abs_d), over_d, over_c);
    let special = select(is_by_infinity, by_infinity, usual);
    let special = select(is_of_infinity, of_infinity, special);
    let special = select(is_by_zero, by_zero, special);
    let is_lost = usual[0].strict().cmpf(Uno, zero) & usual[1].strict().cmpf(Uno, zero);
    select(is_lost, special, usual)
}
