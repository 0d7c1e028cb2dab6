//! What the intrinsics on numbers do, and those that only give hints.

use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_ir::number::Rounding;
use irlab_kit::prelude::*;
use irlab_run::{
    Cause, Compiler, Datum, Fallible, Operation, Promises, Stop, meanings, real, round_to, undefined,
    unsupported,
};

use super::{promises, setting};
use crate::llvm::*;

meanings! { |c, op|
    ["llvm.intr.abs"] => {
        let forbids_least = setting(c, op, "is_int_min_poison") != 0;
        c.ints(op, move |x| if forbids_least && x[0].is_min_value(Signed) { Datum::Poison } else { x[0].abs().into() })
    };
    ["llvm.intr.ctlz"] => c.count_bits(op, Int::leading_zeros, setting(c, op, "is_zero_poison") != 0);
    ["llvm.intr.cttz"] => c.count_bits(op, Int::trailing_zeros, setting(c, op, "is_zero_poison") != 0);
    ["llvm.intr.ctpop"] => c.count_bits(op, Int::count_ones, false);
    ["llvm.intr.bitreverse"] => c.ints(op, |x| reverse(&x[0], 1).into());
    ["llvm.intr.bswap"] => c.ints(op, |x| reverse(&x[0], 8).into());
    ["llvm.intr.fshl"] => c.ints(op, |x| funnel(x, |width, amount| width - amount).into());
    ["llvm.intr.fshr"] => c.ints(op, |x| funnel(x, |_, amount| amount).into());
    ["llvm.intr.scmp"] => three_way(c, op, Signed);
    ["llvm.intr.ucmp"] => three_way(c, op, Unsigned);
    ["llvm.intr.sadd.sat"] => saturating(c, op, Signed, |a, b| a + b);
    ["llvm.intr.uadd.sat"] => saturating(c, op, Unsigned, |a, b| a + b);
    ["llvm.intr.ssub.sat"] => saturating(c, op, Signed, |a, b| a - b);
    ["llvm.intr.usub.sat"] => saturating(c, op, Unsigned, |a, b| a - b);

    ["llvm.intr.fabs"] => c.floats(op, promises(c, op), |x| x[0].abs().into());
    ["llvm.intr.copysign"] => c.copy_sign(op, promises(c, op));
    ["llvm.intr.sqrt"] => c.square_root(op, promises(c, op));
    ["llvm.intr.fma"] => c.multiply_add(op, promises(c, op));
    ["llvm.intr.fmuladd"] => c.multiply_add(op, Promises { leaves_room: true, ..promises(c, op) });
    ["llvm.intr.powi"] => c.integer_power(op);
    ["llvm.intr.ceil"] => c.round(op, promises(c, op), Rounding::Up);
    ["llvm.intr.floor"] => c.round(op, promises(c, op), Rounding::Down);
    ["llvm.intr.trunc"] => c.round(op, promises(c, op), Rounding::TowardZero);
    ["llvm.intr.round"] => c.round(op, promises(c, op), Rounding::NearestAway);
    ["llvm.intr.roundeven", "llvm.intr.rint", "llvm.intr.nearbyint"] => c.round(op, promises(c, op), Rounding::NearestEven);
    ["llvm.intr.lround", "llvm.intr.llround"] => round_to_int(c, op, Rounding::NearestAway);
    ["llvm.intr.lrint", "llvm.intr.llrint"] => round_to_int(c, op, Rounding::NearestEven);
    [
        "llvm.intr.pow", "llvm.intr.exp", "llvm.intr.exp2", "llvm.intr.exp10", "llvm.intr.log", "llvm.intr.log2",
        "llvm.intr.log10", "llvm.intr.sin", "llvm.intr.cos", "llvm.intr.tan", "llvm.intr.asin", "llvm.intr.acos",
        "llvm.intr.atan", "llvm.intr.atan2", "llvm.intr.sinh", "llvm.intr.cosh", "llvm.intr.tanh",
    ] => c.approximate(op, promises(c, op), &op.name(c)["llvm.intr.".len()..]);
    ["llvm.intr.sincos"] => {
        let format = c.lane_format(op.operand(c, 0))?;
        c.leave_room();
        pair(c, op, move |side, x| x[0].float(format).and_then(|x| round_to(format, [libm::sin, libm::cos][side](real(x)))).into())
    };
    ["llvm.intr.is.fpclass"] => {
        let classes = setting(c, op, "bit");
        c.floats(op, Promises::default(), move |x| (classes >> class_of(x[0]) & 1 == 1).into())
    };
    ["llvm.intr.experimental.constrained.fpext"] => c.float_to_float(op, Promises::default(), Rounding::NearestEven);

    [
        "llvm.intr.expect", "llvm.intr.expect.with.probability", "llvm.intr.ssa.copy", "llvm.intr.annotation",
        "llvm.intr.ptr.annotation", "llvm.intr.threadlocal.address", "llvm.intr.launder.invariant.group",
        "llvm.intr.strip.invariant.group", "llvm.intr.invariant.start",
    ] => c.forward(op);
    [
        "llvm.intr.prefetch", "llvm.intr.lifetime.start", "llvm.intr.lifetime.end", "llvm.intr.invariant.end",
        "llvm.intr.var.annotation", "llvm.intr.experimental.noalias.scope.decl", "llvm.intr.dbg.declare",
        "llvm.intr.dbg.value", "llvm.intr.dbg.label",
    ] => Ok(());
    ["llvm.intr.trap", "llvm.intr.debugtrap", "llvm.intr.ubsantrap"] => Err(Stop::new(Cause::Aborted, "aborts the program"));
    ;
    Assume => c.perform(op.op(), |_, x| if x[0].truth()? { Ok(()) } else { undefined("assumes what does not hold") });
    SMax => c.plain(op.op(), Operation::Max(Signed));
    SMin => c.plain(op.op(), Operation::Min(Signed));
    UMax => c.plain(op.op(), Operation::Max(Unsigned));
    UMin => c.plain(op.op(), Operation::Min(Unsigned));
    MaxNum => c.binary(op.op(), Operation::MaxNum, promises(c, op.op()));
    MinNum => c.binary(op.op(), Operation::MinNum, promises(c, op.op()));
    Maximum => c.binary(op.op(), Operation::Maximum, promises(c, op.op()));
    Minimum => c.binary(op.op(), Operation::Minimum, promises(c, op.op()));
    SAddWithOverflow => with_overflow(c, op.op(), Int::overflowing_add, Signed);
    UAddWithOverflow => with_overflow(c, op.op(), Int::overflowing_add, Unsigned);
    SSubWithOverflow => with_overflow(c, op.op(), Int::overflowing_sub, Signed);
    USubWithOverflow => with_overflow(c, op.op(), Int::overflowing_sub, Unsigned);
    SMulWithOverflow => with_overflow(c, op.op(), Int::overflowing_mul, Signed);
    UMulWithOverflow => with_overflow(c, op.op(), Int::overflowing_mul, Unsigned);
    ConstrainedFPTrunc => {
        let rounding = match op.rounding(c) {
            RoundingMode::TowardZero => Rounding::TowardZero,
            RoundingMode::ToNearest | RoundingMode::Dynamic => Rounding::NearestEven,
            RoundingMode::Upward => Rounding::Up,
            RoundingMode::Downward => Rounding::Down,
            RoundingMode::ToNearestAway => Rounding::NearestAway,
        };
        c.float_to_float(op.op(), Promises::default(), rounding)
    };
}

/// Reverses the order of groups of so many bits.
fn reverse(int: &Int, group: u32) -> Int {
    let width = int.width();
    let starts = (0..width / group).map(|position| position * group);
    starts.fold(Int::new(width, 0), |done, start| {
        &done.shift_left(group) | &int.shift_right(start, Unsigned).trunc(group).zext(width)
    })
}

/// Takes bits from the first two integers side by side, from where `start` says for the amount that the third is.
fn funnel(x: &[Int], start: fn(u32, u32) -> u32) -> Option<Int> {
    let width = x[0].width();
    let wide = 2 * width.max(32);
    let amount = x[2].zext(wide).checked_rem(&Int::new(wide, width.into()), Unsigned)?.to_u64()? as u32;
    let both = &x[0].zext(wide).shift_left(width) | &x[1].zext(wide);
    Some(both.shift_right(start(width, amount), Unsigned).trunc(width))
}

fn three_way(c: &mut Compiler, op: Op, reading: Reading) -> Fallible {
    let width = c.lane_width(op.result_at(c, 0))?;
    c.ints(op, move |x| Int::new(width, x[0].compare(&x[1], reading) as i64).into())
}

fn saturating(c: &mut Compiler, op: Op, reading: Reading, compute: fn(&Int, &Int) -> Int) -> Fallible {
    c.ints(op, move |x| {
        let width = x[0].width();
        let widen = |int: &Int| int.resize(width + 2, reading);
        let exact = compute(&widen(&x[0]), &widen(&x[1]));
        let at_most = Int::min(&exact, &widen(&Int::max_value(width, reading)), Signed);
        Int::max(&at_most, &widen(&Int::min_value(width, reading)), Signed).trunc(width).into()
    })
}

fn round_to_int(c: &mut Compiler, op: Op, rounding: Rounding) -> Fallible {
    let width = c.lane_width(op.result_at(c, 0))?;
    c.floats(op, Promises::default(), move |x| x[0].round_to_integral(rounding).to_int(width, Signed).into())
}

/// The bit that stands for the class of a float: two for NaNs, and then eight from -∞ to +∞.
fn class_of(float: Float) -> u32 {
    if float.is_nan() {
        return u32::from(!float.is_signaling());
    }
    let from_zero = [float.is_zero(), float.is_finite() && !float.is_normal(), float.is_normal()];
    let distance = from_zero.iter().position(|&is_in_class| is_in_class).unwrap_or(3) as u32;
    if float.is_negative() { 5 - distance } else { 6 + distance }
}

/// An op that gives a struct of two values, each of which is computed lane by lane.
fn pair(c: &mut Compiler, op: Op, compute: impl Fn(usize, &[Datum]) -> Datum + 'static) -> Fallible {
    let operand = c.form(op.operand(c, 0));
    let result = c.result_form(op);
    if (0..2).any(|side| result.member(side).shape() != operand.shape())
        || !matches!(result, irlab_run::Form::Record(_))
    {
        return unsupported("gives another type than irlab expects");
    }
    c.apply(op, move |m, x| {
        let mut side = |side: usize| match operand.shape() {
            Some(shape) => m.tabulate(shape, &mut |_, point| {
                let lanes: List<Datum> =
                    x.iter().map(|vector| vector.lane(point)).collect::<Fallible<_>>()?;
                Ok(compute(side, &lanes))
            }),
            None => Ok(compute(side, x)),
        };
        Ok(Datum::list(vec![side(0)?, side(1)?]))
    })
}

fn with_overflow(
    c: &mut Compiler,
    op: Op,
    compute: fn(&Int, &Int, Reading) -> (Int, bool),
    reading: Reading,
) -> Fallible {
    let width = c.lane_width(op.operand(c, 0))?;
    pair(c, op, move |side, x| {
        let Some((a, b)) = x[0].int(width).zip(x[1].int(width)) else { return Datum::Poison };
        let (result, overflows) = compute(&a, &b, reading);
        if side == 0 { result.into() } else { overflows.into() }
    })
}
