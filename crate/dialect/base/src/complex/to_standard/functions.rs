//! Exponentials, logarithms and trigonometry.

use irlab_kit::prelude::*;

use super::{create, measure, parts, replace};
use crate::arith::FastMath;
use crate::arith::FloatPredicate::{Oge, Ogt};
use crate::complex::*;
use crate::formula::Term;

patterns!(
    /// exp(a + bi)  =>  exp(a) (cos(b) + sin(b)i)
    fn expand_complex_exp(rw: &mut Rewriter, op: Exp) -> Matched {
        replace(rw, op, |[z]| {
            let [re, im] = parts(z);
            let [zero, half, infinity] = [0.0, 0.5, f64::INFINITY].map(|number| re.float(number));
            let whole = re.exp();
            let root = (re * half).exp();
            let [cos, sin] = [im.cos(), im.sin()];
            let overflows = whole.equals(infinity);
            let is_real = im.strict().equals(zero);
            // The product may be finite though exp(a) is not.
            let [re, im] = [cos, sin].map(|factor| {
                let direct = whole * factor;
                overflows.select(root * factor * root, direct)
            });
            create(re, is_real.select(zero, im))
        })
    }

    /// expm1(a + bi)  =>  expm1(a) cos(b) + (cos(b) - 1) + exp(a) sin(b)i
    fn expand_complex_expm1(rw: &mut Rewriter, op: ExpM1) -> Matched {
        replace(rw, op, |[z]| {
            let [re, im] = parts(z);
            let [zero, one] = [0.0, 1.0].map(|number| re.float(number));
            let growth = re.expm1();
            let exp = growth + one;
            let sin = im.sin();
            let dip = cos_minus_one(im);
            create(growth * (dip + one) + dip, im.equals(zero).select(zero, exp * sin))
        })
    }

    /// log(z)  =>  log(abs(z)) + angle(z)i
    fn expand_complex_log(rw: &mut Rewriter, op: Log) -> Matched {
        replace(rw, op, |[z]| {
            let length = measure::<Abs>(z, true).log();
            let [re, im] = parts(z);
            create(length, im.atan2(re))
        })
    }

    /// log1p(z)  =>  log1p(max - 1) + log1p((min / max)²) / 2 + angle(z + 1)i, for the parts of z + 1
    fn expand_complex_log1p(rw: &mut Rewriter, op: Log1p) -> Matched {
        replace(rw, op, |[z]| {
            let [re, im] = parts(z);
            let [half, one] = [0.5, 1.0].map(|number| re.float(number));
            let shifted = re + one;
            let [x, y] = [shifted, im].map(Term::abs);
            let [larger, smaller] = [x.maximum(y), x.minimum(y)];
            let excess = shifted.cmpf(Ogt, y).select(re, larger - one);
            let ratio = smaller.careful() / larger;
            let main = excess.log1p();
            let rest = half.careful() * (ratio.careful() * ratio).careful().log1p();
            let length = rest.careful() + main;
            create(length.careful().is_nan().select(smaller, length), im.atan2(shifted))
        })
    }

    /// sin(a + bi)  =>  cosh(b) sin(a) + sinh(b) cos(a)i
    fn expand_complex_sin(rw: &mut Rewriter, op: Sin) -> Matched {
        replace(rw, op, |[z]| {
            if !z.flags().contains(FastMath::AFN) {
                let [re, im] = parts(z);
                return create(im.cosh() * re.sin(), im.sinh() * re.cos());
            }
            let [up, down, sin, cos] = waves(z);
            create((up + down) * sin, (up - down) * cos)
        })
    }

    /// cos(a + bi)  =>  cosh(b) cos(a) - sinh(b) sin(a)i
    fn expand_complex_cos(rw: &mut Rewriter, op: Cos) -> Matched {
        replace(rw, op, |[z]| {
            if !z.flags().contains(FastMath::AFN) {
                let [re, im] = parts(z);
                return create(im.cosh() * re.cos(), -im.sinh() * re.sin());
            }
            let [up, down, sin, cos] = waves(z);
            create((down + up) * cos, (down - up) * sin)
        })
    }

    /// tanh(a + bi)  =>  (sinh(2a) + sin(2b)i) / (cosh(2a) + cos(2b))
    fn expand_complex_tanh(rw: &mut Rewriter, op: Tanh) -> Matched {
        replace(rw, op, |[z]| {
            let [re, im] = parts(z);
            let [re, im] = tanh(re, im, re.float(-1.0));
            create(re, im)
        })
    }

    /// tan(z)  =>  -i tanh(iz)
    fn expand_complex_tan(rw: &mut Rewriter, op: Tan) -> Matched {
        replace(rw, op, |[z]| {
            let [re, im] = parts(z);
            let minus_one = re.float(-1.0);
            let [re, im] = tanh(im * minus_one, re, minus_one);
            create(im, re * minus_one)
        })
    }

    /// atan2(y, x)  =>  -i log((x + iy) / sqrt(xx + yy))
    fn expand_complex_atan2(rw: &mut Rewriter, op: Atan2) -> Matched {
        let part = part_type(rw, op.operand(rw, 0).ty(rw)).or_miss("the operands are not complex numbers")?;
        replace(rw, op, |[y, x]| {
            let [y, x] = if y.flags().contains(FastMath::AFN) { [y, x] } else { scaled_alike([y, x]) };
            let times = |a: Term, b: Term| y.fast(Mul::of([a.value, b.value]));
            let plus = |a: Term, b: Term| y.fast(Add::of([a.value, b.value]));
            let length = y.fast(Sqrt::of([plus(times(x, x), times(y, y)).value]));
            let [zero, one] = [0.0, 1.0].map(|number| y.float_of(part, number));
            let point = plus(x, times(create(zero, one), y));
            let turn = y.fast(Log::of([y.fast(Div::of([point.value, length.value])).value]));
            times(create(zero, one.float(-1.0)), turn)
        })
    }
);

/// Both numbers over the largest of their parts, so that their squares neither overflow nor vanish.
fn scaled_alike(numbers: [Term; 2]) -> [Term; 2] {
    let [[a, b], [c, d]] = numbers.map(parts);
    let largest = a.abs().maximum(b.abs()).maximum(c.abs().maximum(d.abs()));
    // Numbers of an ordinary size are not rounded once more.
    let square = largest.strict() * largest;
    let fourth = square.strict() * square;
    let is_extreme = fourth.strict().is_plus_infinity() | fourth.strict().equals(a.float(0.0));
    let scale = is_extreme.select(largest, a.float(1.0));
    [create(a / scale, b / scale), create(c / scale, d / scale)]
}

/// exp(b) / 2, exp(-b) / 2, sin(a) and cos(a). The difference of the first two cancels for a small b.
fn waves(z: Term) -> [Term; 4] {
    let [re, im] = parts(z);
    let half = re.float(0.5);
    let exp = im.exp();
    [half * exp, half / exp, re.sin(), re.cos()]
}

/// The coefficients of Cephes for (cos(x) - 1 + x²/2) / x⁴ in x², from the highest.
const COSINE_TAIL: [f64; 7] = [
    4.737_750_796_424_621e-14,
    -1.147_028_484_342_536e-11,
    2.087_675_428_708_152e-9,
    -2.755_731_921_499_979e-7,
    2.480_158_730_157_055e-5,
    -1.388_888_888_888_887_2e-3,
    4.166_666_666_666_666_4e-2,
];

/// Up to π/4, a polynomial avoids the cancellation.
fn cos_minus_one(x: Term) -> Term {
    let [minus_half, minus_one] = [-0.5, -1.0].map(|number| x.float(number));
    let direct = x.cos() + minus_one;
    let square = x * x;
    let fourth = square * square;
    let mut tail = x.float(COSINE_TAIL[0]);
    for &coefficient in &COSINE_TAIL[1..] {
        tail = tail.fma(square, x.float(coefficient));
    }
    let series = (fourth * tail).strict() + minus_half * square;
    square.cmpf(Oge, x.float(0.61685)).select(direct, series)
}

fn tanh<'a>(re: Term<'a>, im: Term<'a>, minus_one: Term<'a>) -> [Term<'a>; 2] {
    let [infinity, four] = [f64::INFINITY, 4.0].map(|number| re.float(number));
    let twice = re + re;
    let [up, down] = [twice, minus_one * twice].map(Term::expm1);
    let upper_re = up - down;
    let cos = im.cos();
    let wave = cos * cos * four;
    let upper_im = four * (cos * im.sin());
    let growth = up + down;
    let lower = growth + wave;
    let result_re = growth.equals(infinity).select(minus_one.copysign(re), upper_re / lower);
    let result_im = upper_im / lower;
    if re.is_finite() {
        return [result_re, result_im];
    }
    let size = re.abs();
    let [zero, nan] = [0.0, f64::NAN].map(|number| re.float(number));
    let is_infinite = size.equals(infinity);
    let is_real = im.equals(zero);
    let is_finite = is_infinite.xori(is_infinite.int(1));
    let is_lost = upper_im.is_nan();
    let has_no_re = is_lost & is_finite;
    let has_zero_im = is_real | (is_infinite & is_lost);
    [has_no_re.select(nan, result_re), has_zero_im.select(zero, result_im)]
}
