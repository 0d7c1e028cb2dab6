//! The ranges of the results of `arith` and `index`.

use std::cmp::Ordering;

use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_kit::prelude::*;
use irlab_kit::ranges::{InferIntRange, IntRange};

use crate::arith::{self, IntPredicate, Overflow};
use crate::index;

/// Gives each pair of ops one rule, which gets the flags of the op and the ranges of its two operands.
macro_rules! rules {
    ($($arith:ident, $index:ident => $rule:expr;)*) => {
        pub const BINARY: &[Attachment] = &[$(
            Attachment::to_op::<arith::$arith>(&InferIntRange(|ir, op, x| ($rule as Rule)(flags(ir, op), x[0], x[1]))),
            Attachment::to_op::<index::$index>(&InferIntRange(|_, _, x| at_both_widths($rule, x[0], x[1]))),
        )*];
    };
}

type Rule = fn(Overflow, IntRange, IntRange) -> IntRange;

rules! {
    AddI, Add => |flags, a, b| wrapping(flags, a, b, i128::checked_add);
    SubI, Sub => |flags, a, b| wrapping(flags, a, b, i128::checked_sub);
    MulI, Mul => |flags, a, b| wrapping(flags, a, b, |a, b| Some(a.saturating_mul(b)));
    DivUI, DivU => |_, a, b| unsigned_quotient(a, b, |a, b| Some(a / b));
    CeilDivUI, CeilDivU => |_, a, b| unsigned_quotient(a, b, |a, b| Some((a + b - 1) / b));
    DivSI, DivS => |_, a, b| signed_quotient(a, b, |a, b| Some(a / b));
    FloorDivSI, FloorDivS => |_, a, b| signed_quotient(a, b, |a, b| Some((a * b.signum()).div_euclid(b.abs())));
    CeilDivSI, CeilDivS => |_, a, b| signed_quotient(a, b, |a, b| Some(-(-a * b.signum()).div_euclid(b.abs())));
    RemUI, RemU => |_, a, b| remainder(a, b, Unsigned);
    RemSI, RemS => |_, a, b| remainder(a, b, Signed);
    MaxSI, MaxS => |_, a, b| a.at_corners(b, Signed, false, |a, b| Some(a.max(b)));
    MaxUI, MaxU => |_, a, b| a.at_corners(b, Unsigned, false, |a, b| Some(a.max(b)));
    MinSI, MinS => |_, a, b| a.at_corners(b, Signed, false, |a, b| Some(a.min(b)));
    MinUI, MinU => |_, a, b| a.at_corners(b, Unsigned, false, |a, b| Some(a.min(b)));
    AndI, And => |_, a, b| bitwise(a, b, |[a, b]| [a[0] & b[0], a[1] & b[1]]);
    OrI, Or => |_, a, b| bitwise(a, b, |[a, b]| [a[0] | b[0], a[1] | b[1]]);
    XOrI, XOr => |_, a, b| bitwise(a, b, |[a, b]| {
        let varying = (a[0] ^ a[1]) | (b[0] ^ b[1]);
        [(a[0] ^ b[0]) & !varying, (a[0] ^ b[0]) | varying]
    });
    ShLI, Shl => |flags, a, b| shift(a, b, |amounts| wrapping(flags, a, amounts, |a, b| Some(a.saturating_mul(1 << b))));
    ShRUI, ShrU => |_, a, b| shift(a, b, |amounts| a.at_corners(amounts, Unsigned, false, |a, b| Some(a >> b)));
    ShRSI, ShrS => |_, a, b| shift(a, b, |amounts| a.at_corners(amounts, Signed, false, |a, b| Some(a >> b)));
}

const SIGNED_CAST: InferIntRange =
    InferIntRange(|ir, op, x| x[0].resized(IntRange::of_result(ir, op).width, Signed));
const UNSIGNED_CAST: InferIntRange =
    InferIntRange(|ir, op, x| x[0].resized(IntRange::of_result(ir, op).width, Unsigned));

pub const OTHERS: &[Attachment] = &[
    Attachment::to_op::<arith::ExtSI>(&SIGNED_CAST),
    Attachment::to_op::<arith::ExtUI>(&UNSIGNED_CAST),
    Attachment::to_op::<arith::TruncI>(&UNSIGNED_CAST),
    Attachment::to_op::<arith::IndexCast>(&SIGNED_CAST),
    Attachment::to_op::<arith::IndexCastUI>(&UNSIGNED_CAST),
    Attachment::to_op::<index::CastS>(&InferIntRange(|ir, op, x| index_cast(ir, op, x[0], Signed))),
    Attachment::to_op::<index::CastU>(&InferIntRange(|ir, op, x| index_cast(ir, op, x[0], Unsigned))),
    Attachment::to_op::<index::SizeOf>(&InferIntRange(|_, _, _| IntRange::between(64, Unsigned, [32, 64]))),
    Attachment::to_op::<arith::CmpI>(&InferIntRange(|ir, op, x| {
        op.cast::<arith::CmpI>(ir).map_or(IntRange::full(1), |cmp| compare(cmp.predicate(ir), x[0], x[1]))
    })),
    Attachment::to_op::<index::Cmp>(&InferIntRange(|ir, op, x| {
        let Some(predicate) = op.cast::<index::Cmp>(ir).map(|cmp| cmp.predicate(ir)) else {
            return IntRange::full(1);
        };
        let [a, b] = [x[0], x[1]].map(|range| range.resized(32, Signed));
        compare(predicate, x[0], x[1]).union(compare(predicate, a, b))
    })),
    Attachment::to_op::<arith::Select>(&InferIntRange(|_, _, x| match x[0].constant() {
        Some(condition) => x[if condition.is_zero() { 2 } else { 1 }],
        None => x[1].union(x[2]),
    })),
];

fn flags(ir: &Ir, op: Op) -> Overflow {
    op.property::<Overflow>(ir, "overflowFlags").unwrap_or(Overflow::NONE)
}

/// An op of `index` must be right whether that has 64 bits or 32.
fn at_both_widths(rule: Rule, a: IntRange, b: IntRange) -> IntRange {
    let wide = rule(Overflow::NONE, a, b);
    let narrow = rule(Overflow::NONE, a.resized(32, Signed), b.resized(32, Signed));
    let cut = wide.resized(32, Signed);
    if cut.union(narrow) == cut { wide } else { wide.union(narrow.resized(64, Signed)) }
}

fn index_cast(ir: &Ir, op: Op, range: IntRange, reading: Reading) -> IntRange {
    let width = IntRange::of_result(ir, op).width;
    range.resized(width, reading).union(range.resized(range.width.min(32), reading).resized(width, reading))
}

fn wrapping(flags: Overflow, a: IntRange, b: IntRange, compute: fn(i128, i128) -> Option<i128>) -> IntRange {
    let [unsigned, signed] = [Unsigned, Signed]
        .map(|reading| a.at_corners(b, reading, flags.contains(Overflow::of(reading)), compute));
    unsigned.intersection(signed)
}

/// A divisor of zero is undefined, and so does not count.
fn unsigned_quotient(a: IntRange, b: IntRange, divide: fn(i128, i128) -> Option<i128>) -> IntRange {
    a.at_corners(IntRange { unsigned: b.unsigned.map(|end| end.max(1)), ..b }, Unsigned, false, divide)
}

fn signed_quotient(a: IntRange, b: IntRange, divide: fn(i128, i128) -> Option<i128>) -> IntRange {
    if b.signed[0] > 0 || b.signed[1] < 0 {
        a.at_corners(b, Signed, false, divide)
    } else {
        IntRange::full(a.width)
    }
}

fn remainder(a: IntRange, b: IntRange, reading: Reading) -> IntRange {
    let [low, high] = a.ends(reading);
    let divisors = b.ends(reading);
    let largest = divisors[0].abs().max(divisors[1].abs());
    if largest == 0 || reading == Signed && divisors[0] <= 0 && divisors[1] >= 0 {
        return IntRange::full(a.width);
    }
    if divisors[0] == divisors[1] && low / largest == high / largest {
        return IntRange::between(a.width, reading, [low % largest, high % largest]);
    }
    IntRange::between(a.width, reading, [low.clamp(1 - largest, 0), high.clamp(0, largest - 1)])
}

/// `combine` gets each operand with all its varying bits clear, and with all of them set.
fn bitwise(a: IntRange, b: IntRange, combine: fn([[i128; 2]; 2]) -> [i128; 2]) -> IntRange {
    let extremes = [a, b].map(|IntRange { unsigned: [low, high], .. }| {
        let varying = (1i128 << (128 - (low ^ high).leading_zeros())) - 1;
        [low & !varying, high | varying]
    });
    IntRange::between(a.width, Unsigned, combine(extremes))
}

fn shift(a: IntRange, amounts: IntRange, rule: impl Fn(IntRange) -> IntRange) -> IntRange {
    let is_defined = amounts.unsigned[1] < a.width.into();
    if is_defined { rule(IntRange { signed: amounts.unsigned, ..amounts }) } else { IntRange::full(a.width) }
}

fn compare(predicate: IntPredicate, a: IntRange, b: IntRange) -> IntRange {
    let may_be = |ordering: Ordering, reading: Reading| {
        let [a, b] = [a, b].map(|range| range.ends(reading));
        match ordering {
            Ordering::Less => a[0] < b[1],
            Ordering::Equal => a[0] <= b[1] && b[0] <= a[1],
            Ordering::Greater => a[1] > b[0],
        }
    };
    let is_possible = |&ordering: &Ordering| {
        let may_differ = ordering != Ordering::Equal;
        a.width == 0
            || may_be(ordering, predicate.reading())
                && (may_differ || may_be(ordering, Signed) && may_be(ordering, Unsigned))
    };
    let outcomes = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter().filter(is_possible);
    IntRange::spanning(1, Unsigned, outcomes.map(|ordering| Some(predicate.holds(ordering).into())))
}
