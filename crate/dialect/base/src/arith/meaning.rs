//! What the ops of `arith` do.

use std::cmp::Ordering;

use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_ir::number::{FloatFormat, Rounding};
use irlab_kit::prelude::*;
use irlab_run::{Compiler, Fallible, Operation, Promises, meanings, real, round_to};

use super::*;

meanings! { |c, op|
    Constant => c.literal(op.op(), op.value(c));
    Select => c.select(op.op());

    AddI => c.binary(op.op(), Operation::Add, op.overflow(c).into());
    SubI => c.binary(op.op(), Operation::Sub, op.overflow(c).into());
    MulI => c.binary(op.op(), Operation::Mul, op.overflow(c).into());
    ShLI => c.binary(op.op(), Operation::Shl, op.overflow(c).into());
    DivSI => c.binary(op.op(), Operation::Div(Signed), Promises::exact(op.is_exact(c)));
    DivUI => c.binary(op.op(), Operation::Div(Unsigned), Promises::exact(op.is_exact(c)));
    ShRSI => c.binary(op.op(), Operation::Shr(Signed), Promises::exact(op.is_exact(c)));
    ShRUI => c.binary(op.op(), Operation::Shr(Unsigned), Promises::exact(op.is_exact(c)));
    CeilDivSI => c.plain(op.op(), Operation::CeilDiv(Signed));
    CeilDivUI => c.plain(op.op(), Operation::CeilDiv(Unsigned));
    FloorDivSI => c.plain(op.op(), Operation::FloorDiv);
    RemSI => c.plain(op.op(), Operation::Rem(Signed));
    RemUI => c.plain(op.op(), Operation::Rem(Unsigned));
    AndI => c.plain(op.op(), Operation::And);
    OrI => c.plain(op.op(), Operation::Or);
    XOrI => c.plain(op.op(), Operation::Xor);
    MaxSI => c.plain(op.op(), Operation::Max(Signed));
    MaxUI => c.plain(op.op(), Operation::Max(Unsigned));
    MinSI => c.plain(op.op(), Operation::Min(Signed));
    MinUI => c.plain(op.op(), Operation::Min(Unsigned));
    CmpI => compare_ints(c, op.op(), op.predicate(c));
    AddUIExtended => add_with_carry(c, op);
    MulSIExtended => multiply_wide(c, op.op(), Signed);
    MulUIExtended => multiply_wide(c, op.op(), Unsigned);

    NegF => c.floats(op.op(), op.fastmath(c).into(), |x| (-x[0]).into());
    AddF => c.binary(op.op(), Operation::Add, op.fastmath(c).into());
    SubF => c.binary(op.op(), Operation::Sub, op.fastmath(c).into());
    MulF => c.binary(op.op(), Operation::Mul, op.fastmath(c).into());
    DivF => c.binary(op.op(), Operation::DIV, op.fastmath(c).into());
    RemF => c.binary(op.op(), Operation::Rem(Signed), op.fastmath(c).into());
    MaximumF => c.binary(op.op(), Operation::Maximum, op.fastmath(c).into());
    MinimumF => c.binary(op.op(), Operation::Minimum, op.fastmath(c).into());
    MaxNumF => c.binary(op.op(), Operation::MaxNum, op.fastmath(c).into());
    MinNumF => c.binary(op.op(), Operation::MinNum, op.fastmath(c).into());
    CmpF => {
        let predicate = op.predicate(c);
        c.floats(op.op(), op.fastmath(c).into(), move |x| holds(predicate, x[0].compare(x[1])).into())
    };

    ExtSI, IndexCast => c.resize(op.op(), Signed, Promises::default());
    ExtUI, IndexCastUI => c.resize(op.op(), Unsigned, Promises::default());
    TruncI => c.resize(op.op(), Unsigned, op.overflow(c).into());
    Bitcast => c.bitcast(op.op());
    SIToFP => c.int_to_float(op.op(), Signed);
    UIToFP => c.int_to_float(op.op(), Unsigned);
    FPToSI => c.float_to_int(op.op(), Signed);
    FPToUI => c.float_to_int(op.op(), Unsigned);
    ExtF => c.float_to_float(op.op(), promises(op.fastmath(c)), Rounding::NearestEven);
    TruncF => c.float_to_float(op.op(), promises(op.fastmath(c)), rounding(op.rounding(c)));
    ScalingExtF => scale(c, op.op(), promises(op.fastmath(c)), 1, Rounding::NearestEven);
    ScalingTruncF => scale(c, op.op(), promises(op.fastmath(c)), -1, rounding(op.rounding(c)));
}

impl From<Overflow> for Promises {
    fn from(flags: Overflow) -> Self {
        Self {
            no_signed_wrap: flags.contains(Overflow::NSW),
            no_unsigned_wrap: flags.contains(Overflow::NUW),
            ..Self::default()
        }
    }
}

impl From<FastMath> for Promises {
    fn from(flags: FastMath) -> Self {
        let liberties = [FastMath::REASSOC, FastMath::NSZ, FastMath::ARCP, FastMath::CONTRACT, FastMath::AFN];
        Self {
            no_nans: flags.contains(FastMath::NNAN),
            no_infinities: flags.contains(FastMath::NINF),
            leaves_room: liberties.into_iter().any(|liberty| flags.contains(liberty)),
            ..Self::default()
        }
    }
}

fn promises(flags: Option<FastMath>) -> Promises {
    flags.map(Promises::from).unwrap_or_default()
}

fn rounding(mode: Option<RoundingMode>) -> Rounding {
    match mode {
        None | Some(RoundingMode::NearestEven) => Rounding::NearestEven,
        Some(RoundingMode::Down) => Rounding::Down,
        Some(RoundingMode::Up) => Rounding::Up,
        Some(RoundingMode::TowardZero) => Rounding::TowardZero,
        Some(RoundingMode::NearestAway) => Rounding::NearestAway,
    }
}

pub fn compare_ints(c: &mut Compiler, op: Op, predicate: IntPredicate) -> Fallible {
    c.ints(op, move |x| predicate.holds(x[0].compare(&x[1], predicate.reading())).into())
}

/// There is no ordering if either float is NaN.
fn holds(predicate: FloatPredicate, ordering: Option<Ordering>) -> bool {
    use FloatPredicate::*;
    let Some(ordering) = ordering else {
        return matches!(predicate, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True);
    };
    match predicate {
        False | Uno => false,
        True | Ord => true,
        Oeq | Ueq => ordering.is_eq(),
        One | Une => ordering.is_ne(),
        Ogt | Ugt => ordering.is_gt(),
        Oge | Uge => ordering.is_ge(),
        Olt | Ult => ordering.is_lt(),
        Ole | Ule => ordering.is_le(),
    }
}

fn add_with_carry(c: &mut Compiler, op: AddUIExtended) -> Fallible {
    c.ints_to(op.op(), op.sum(c), |x| (&x[0] + &x[1]).into())?;
    c.ints_to(op.op(), op.overflow(c), |x| x[0].overflowing_add(&x[1], Unsigned).1.into())
}

fn multiply_wide(c: &mut Compiler, op: Op, reading: Reading) -> Fallible {
    c.ints(op, |x| (&x[0] * &x[1]).into())?;
    c.ints_to(op, op.result_at(c, 1), move |x| {
        let width = x[0].width();
        let product = &x[0].resize(2 * width, reading) * &x[1].resize(2 * width, reading);
        product.shift_right(width, Unsigned).trunc(width).into()
    })
}

/// Multiplies by the scale, or with a `direction` of -1 divides by it. Only its exponent counts.
fn scale(c: &mut Compiler, op: Op, promises: Promises, direction: i32, rounding: Rounding) -> Fallible {
    let format = c.lane_format(op.result_at(c, 0))?;
    c.floats(op, Promises { leaves_room: true, ..promises }, move |x| {
        let scale = real(x[1]);
        let scaled = if scale.is_finite() {
            libm::ldexp(real(x[0]), direction * libm::ilogb(scale).max(-127))
        } else {
            f64::NAN
        };
        round_to(FloatFormat::F64, scaled).map(|exact| exact.convert(format, rounding).value).into()
    })
}
