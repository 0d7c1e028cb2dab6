//! Casts from and to `bf16`, `f4E2M1FN` and `f8E8M0FNU`, as work on their bits.

use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;

use super::FloatPredicate::{self, Olt, Une};
use super::IntPredicate::{Eq, Slt, Uge};
use super::{Bitcast, ExtF, ExtUI, FastMath, TruncF, TruncI};
use crate::formula::{self, Term, flags_of};

#[derive(Clone, Copy)]
pub enum Small {
    BF16,
    E2M1,
    E8M0,
}

/// The formats of the operand and the result of a cast.
fn formats(ir: &Ir, op: Op) -> Option<[FloatFormat; 2]> {
    let format = |value: Value| value.ty(ir).element_or_self(ir).float_format(ir);
    Some([format(op.operand(ir, 0))?, format(op.result_at(ir, 0))?])
}

pub fn format_to_expand(ir: &Ir, op: Op) -> Option<Small> {
    let [from, to] = formats(ir, op)?;
    let (narrow, wide) = if from.width() < to.width() { (from, to) } else { (to, from) };
    match narrow {
        FloatFormat::BF16 if wide == FloatFormat::F32 => Some(Small::BF16),
        FloatFormat::F4E2M1FN => Some(Small::E2M1),
        FloatFormat::F8E8M0FNU => Some(Small::E8M0),
        _ => None,
    }
}

patterns!(
    /// extf(x)  =>  the f32 with the sign, the exponent and the mantissa of x
    fn expand_small_extf(rw: &mut Rewriter, op: ExtF) -> Matched {
        let small = format_to_expand(rw, op.op()).or_miss("it does not start from a small float")?;
        let single = rw.float_type(FloatFormat::F32);
        let wanted = op.result_at(rw, 0).ty(rw).element_or_self(rw);
        let width = lane_width(rw, wanted);
        formula::replace(rw, op, flags_of(rw, op), |[x]| {
            let bits = match small {
                Small::BF16 => x.cast_to_int::<Bitcast>(16).cast_to_int::<ExtUI>(32) << x.int_of(32, 16),
                Small::E2M1 => widen_e2m1(x),
                Small::E8M0 => widen_e8m0(x),
            };
            let result = bits.cast::<Bitcast>(single);
            match width {
                _ if wanted == single => result,
                Some(32..) => result.cast::<ExtF>(wanted),
                _ => result.cast::<TruncF>(wanted),
            }
        })
    }

    /// truncf(x)  =>  the bits of the nearest small float
    fn expand_small_truncf(rw: &mut Rewriter, op: TruncF) -> Matched {
        let small = format_to_expand(rw, op.op()).or_miss("it does not end in a small float")?;
        require(op.rounding(rw).is_none(), "only the default rounding mode is expanded")?;
        let [from, to] = formats(rw, op.op()).or_miss("it is not on floats")?;
        let source = if from.width() < 32 { FloatFormat::F32 } else { from };
        require(matches!(source, FloatFormat::F32 | FloatFormat::F64), "the operand is wider than f64")?;
        let [source_type, wanted] = [source, to].map(|format| rw.float_type(format));
        formula::replace(rw, op, FastMath::NONE, |[x]| {
            let x = if source == from { x } else { x.cast::<ExtF>(source_type) };
            let bits = match small {
                Small::BF16 => round_to_bf16(x),
                Small::E2M1 => round_to_e2m1(x, source),
                Small::E8M0 => round_to_e8m0(x, source),
            };
            bits.cast::<Bitcast>(wanted)
        })
    }
);

/// The magnitudes are 0, 0.5, 1, 1.5, 2, 3, 4 and 6. From 1 on, the two low bits are those of the f32 at 22.
fn widen_e2m1(x: Term) -> Term {
    let bits = x.cast_to_int::<Bitcast>(4);
    let [zero, one, two, four, seven] = [0, 1, 2, 4, 7].map(|number| bits.int(number));
    let magnitude = bits & seven;
    let position = x.int_of(32, 20);
    let shifted = magnitude << two;
    let low = magnitude.cmpi(Eq, one).select(zero, shifted).cast_to_int::<ExtUI>(32) << position;
    let [nothing, from_two, below_two] = [0, 0x4000_0000, 0x3f00_0000].map(|number| low.int(number));
    let high = magnitude.cmpi(Uge, four).select(from_two, below_two);
    let high = magnitude.cmpi(Eq, zero).select(nothing, high);
    let minus = low.int(i32::MIN.into());
    let sign = bits.cmpi(Uge, bits.int(-8)).select(minus, nothing);
    low.addi(high).addi(sign)
}

/// The bits are an exponent. All ones are NaN, and all zeros 2^-127, which is a subnormal f32.
fn widen_e8m0(x: Term) -> Term {
    let bits = x.cast_to_int::<Bitcast>(8);
    let normal = bits.cast_to_int::<ExtUI>(32) << x.int_of(32, 23);
    let number = bits.cmpi(Eq, bits.int(0)).select(normal.int(1 << 22), normal);
    bits.cmpi(Eq, bits.int(-1)).select(normal.int(-1), number)
}

/// Adding just under a half, plus the last bit kept, rounds ties to even. A carry goes on into the exponent.
fn round_to_bf16(x: Term) -> Term {
    let is_nan = x.cmpf(Une, x);
    let almost_half = x.int_of(32, 0x7fff);
    let nan = x.int_of(16, 0x7fc0);
    let [dropped, one] = [16, 1].map(|number| x.int_of(32, number));
    let bits = x.cast_to_int::<Bitcast>(32);
    let rounded = bits.addi(((bits >> dropped) & one).addi(almost_half)) >> dropped;
    is_nan.select(nan, rounded.cast_to_int::<TruncI>(16))
}

/// There are so few magnitudes that the midpoints between them can be tried in turn. NaN passes them all.
fn round_to_e2m1(x: Term, format: FloatFormat) -> Term {
    let is_negative = x.cast_to_int::<Bitcast>(format.width()).cmpi(Slt, x.int_of(format.width(), 0));
    let magnitude = is_negative.select(-x, x);
    let mut bits = x.int_of(4, 0);
    for (above, midpoint) in (1..).zip([0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5.0]) {
        let reaches = if above % 2 == 0 { FloatPredicate::Uge } else { FloatPredicate::Ugt };
        bits = magnitude.cmpf(reaches, x.float(midpoint)).select(bits.int(above), bits);
    }
    is_negative.select(bits | bits.int(-8), bits)
}

/// Half of the mantissa's range carries into the exponent. What is negative or too large becomes NaN.
fn round_to_e8m0(x: Term, format: FloatFormat) -> Term {
    let mantissa = i64::from(format.precision()) - 1;
    let bias = (1 << (format.width() - format.precision() - 1)) - 1;
    let bits = x.cast_to_int::<Bitcast>(format.width());
    let exponent = bits.addi(bits.int(1 << (mantissa - 1))) >> bits.int(mantissa);
    let rebiased = exponent.subi(bits.int(bias - 127)).cast_to_int::<TruncI>(8);
    let is_least = x.cmpf(Olt, x.float(libm::ldexp(1.5, -127)));
    let number = is_least.select(rebiased.int(0), rebiased);
    let is_too_large = x.cmpf(FloatPredicate::Uge, x.float(libm::ldexp(1.5, 127)));
    (is_too_large | x.cmpf(Olt, x.float(0.0))).select(rebiased.int(-1), number)
}
