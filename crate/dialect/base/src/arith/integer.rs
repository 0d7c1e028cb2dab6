//! Ops on two integers, and their folds.

use Reading::{Signed, Unsigned};
use irlab_kit::motion::ConditionallySpeculatable;
use irlab_kit::prelude::*;

use super::Overflow;

families! {
    /// Takes two integers of one type, and gives a third.
    IntBinary: Pure + Elementwise {
        operands: { lhs: SignlessIntLike, rhs: SameAs(lhs) }
        results: { result: SameAs(lhs) }
        format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
    }

    /// Wraps around, unless its flags say that it cannot overflow.
    Wrapping: IntBinary {
        properties: { overflow as "overflowFlags": Overflow }
        format: "$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($lhs)",
    }

    /// Drops a remainder, unless it is marked as having none.
    Truncating: IntBinary {
        properties: { is_exact as "isExact": Flag }
        format: "$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($lhs)",
    }
}

ops! {
    /// Adds two integers.
    AddI = "arith.addi": Wrapping + Commutative { fold: add }
    /// Subtracts an integer from another.
    SubI = "arith.subi": Wrapping { fold: subtract }
    /// Multiplies two integers.
    MulI = "arith.muli": Wrapping + Commutative { fold: multiply, names: name_product }
    /// Divides signed integers, rounding toward zero.
    DivSI = "arith.divsi": Truncating + OnSigned { fold: divide(Signed), implements: SIGNED_DIVISION }
    /// Divides unsigned integers, rounding down.
    DivUI = "arith.divui": Truncating + OnUnsigned { fold: divide(Unsigned), implements: UNSIGNED_DIVISION }
    /// Divides signed integers, rounding up.
    CeilDivSI = "arith.ceildivsi": IntBinary + OnSigned { fold: quotient(ceil_div_signed, Signed), implements: SIGNED_DIVISION }
    /// Divides unsigned integers, rounding up.
    CeilDivUI = "arith.ceildivui": IntBinary + OnUnsigned { fold: quotient(Int::checked_ceil_div, Unsigned), implements: UNSIGNED_DIVISION }
    /// Divides signed integers, rounding down.
    FloorDivSI = "arith.floordivsi": IntBinary + OnSigned { fold: quotient(Int::checked_floor_div, Signed), implements: SIGNED_DIVISION }
    /// The remainder of a signed division, with the sign of the dividend.
    RemSI = "arith.remsi": IntBinary + OnSigned { fold: remainder(Signed), implements: SIGNED_DIVISION }
    /// The remainder of an unsigned division.
    RemUI = "arith.remui": IntBinary + OnUnsigned { fold: remainder(Unsigned), implements: UNSIGNED_DIVISION }
    /// The bits that are set in both integers.
    AndI = "arith.andi": IntBinary + Commutative + Idempotent { fold: and }
    /// The bits that are set in either integer.
    OrI = "arith.ori": IntBinary + Commutative + Idempotent { fold: or }
    /// The bits that are set in just one of two integers.
    XOrI = "arith.xori": IntBinary + Commutative { fold: xor }
    /// Shifts bits to the left, filling with zeros.
    ShLI = "arith.shli": Wrapping { fold: shift(|value, amount| value.checked_shl(amount)) }
    /// Shifts bits to the right, filling with the sign.
    ShRSI = "arith.shrsi": Truncating + OnSigned { fold: shift(|value, amount| value.checked_shr(amount, Signed)) }
    /// Shifts bits to the right, filling with zeros.
    ShRUI = "arith.shrui": Truncating + OnUnsigned { fold: shift(|value, amount| value.checked_shr(amount, Unsigned)) }
    /// The greater of two signed integers.
    MaxSI = "arith.maxsi": IntBinary + Commutative + OnSigned { fold: extremum(Int::max, Signed) }
    /// The greater of two unsigned integers.
    MaxUI = "arith.maxui": IntBinary + Commutative + OnUnsigned { fold: extremum(Int::max, Unsigned) }
    /// The lesser of two signed integers.
    MinSI = "arith.minsi": IntBinary + Commutative + OnSigned { fold: extremum(Int::min, Signed) }
    /// The lesser of two unsigned integers.
    MinUI = "arith.minui": IntBinary + Commutative + OnUnsigned { fold: extremum(Int::min, Unsigned) }
}

/// A division may run early if it cannot trap: its divisor is a constant other than 0 and, if signed, -1.
pub const SIGNED_DIVISION: ConditionallySpeculatable = ConditionallySpeculatable(|ir, op| {
    ir.is_int(op.operand(ir, 1), |divisor| !divisor.is_zero() && !divisor.is_all_ones())
});
pub const UNSIGNED_DIVISION: ConditionallySpeculatable =
    ConditionallySpeculatable(|ir, op| ir.is_int(op.operand(ir, 1), |divisor| !divisor.is_zero()));

impl IntBinary {
    pub fn sides(self, ir: &Ir) -> (Value, Value) {
        (self.lhs(ir), self.rhs(ir))
    }

    /// The other operand, if `value` is one of the two.
    pub fn other(self, ir: &Ir, value: Value) -> Option<Value> {
        let (lhs, rhs) = self.sides(ir);
        if rhs == value {
            Some(lhs)
        } else if lhs == value {
            Some(rhs)
        } else {
            None
        }
    }

    /// The left operand, if the right one is a constant that leaves it as it is.
    fn identity(self, f: &Folder, is_neutral: fn(&Int) -> bool) -> Option<Folded> {
        f.is_int(self.rhs(f), is_neutral).then(|| self.lhs(f).into())
    }

    /// The right operand, if it is a constant that decides the result.
    fn absorbing(self, f: &Folder, absorbs: fn(&Int) -> bool) -> Option<Folded> {
        f.is_int(self.rhs(f), absorbs).then(|| self.rhs(f).into())
    }

    fn constant_if(self, f: &Folder, condition: bool, value: i64) -> Option<Folded> {
        if condition { splat(f, self.result(f).ty(f), value).map(Folded::from) } else { None }
    }

    fn compute(self, f: &Folder, compute: impl Fn(&Int, &Int) -> Option<Int>) -> Option<Folded> {
        fold_ints(f, self.op(), &|ints| compute(ints[0], ints[1]))
    }

    /// Whether one operand is the other with all bits flipped.
    fn has_complements(self, f: &Folder) -> bool {
        let negates = |value: Value, other| {
            value
                .producer::<XOrI>(f)
                .is_some_and(|xor| xor.lhs(f) == other && f.is_int(xor.rhs(f), Int::is_all_ones))
        };
        let (lhs, rhs) = self.sides(f);
        negates(lhs, rhs) || negates(rhs, lhs)
    }

    /// What `find` makes of the two operands, in either order.
    fn either_way(self, f: &Folder, find: impl Fn(Value, Value) -> Option<Value>) -> Option<Folded> {
        let (lhs, rhs) = self.sides(f);
        find(lhs, rhs).or_else(|| find(rhs, lhs)).map(Folded::from)
    }
}

/// `%c4_vscale`
fn name_product(ir: &Ir, op: IntBinary, _: usize, name: &mut String) {
    let (lhs, rhs) = op.sides(ir);
    let factor = |(scale, factor): (Value, Value)| {
        scale.defining_op(ir)?.interface::<VectorScale>(ir)?;
        factor.constant_int(ir)
    };
    if lhs.ty(ir).is_index(ir)
        && let Some(factor) = [(lhs, rhs), (rhs, lhs)].into_iter().find_map(factor)
    {
        name.push('c');
        irlab_ir::number::write_i64(factor, name);
        name.push_str("_vscale");
    }
}

/// x + 0 = x, and (x - y) + y = x
fn add(f: &Folder, op: IntBinary) -> Option<Folded> {
    let undone = |difference: Value, y| {
        difference.producer::<SubI>(f).filter(|sub| sub.rhs(f) == y).map(|sub| sub.lhs(f))
    };
    op.identity(f, Int::is_zero)
        .or_else(|| op.either_way(f, undone))
        .or_else(|| op.compute(f, |a, b| Some(a + b)))
}

/// x - x = 0, x - 0 = x, and (x + y) - y = x
fn subtract(f: &Folder, op: IntBinary) -> Option<Folded> {
    let (lhs, rhs) = op.sides(f);
    op.constant_if(f, lhs == rhs, 0)
        .or_else(|| op.identity(f, Int::is_zero))
        .or_else(|| lhs.producer::<AddI>(f)?.other(f, rhs).map(Folded::from))
        .or_else(|| op.compute(f, |a, b| Some(a - b)))
}

/// x * 0 = 0, and x * 1 = x
fn multiply(f: &Folder, op: IntBinary) -> Option<Folded> {
    op.absorbing(f, Int::is_zero)
        .or_else(|| op.identity(f, Int::is_one))
        .or_else(|| op.compute(f, |a, b| Some(a * b)))
}

/// (x * y) / y = x, if the product did not overflow
fn divide(reading: Reading) -> impl Fn(&Folder, IntBinary) -> Option<Folded> {
    move |f, op| {
        let product =
            op.lhs(f).producer::<MulI>(f).filter(|mul| mul.overflow(f).contains(Overflow::of(reading)));
        op.identity(f, Int::is_one)
            .or_else(|| product?.other(f, op.rhs(f)).map(Folded::from))
            .or_else(|| op.compute(f, |a, b| a.checked_div(b, reading)))
    }
}

/// x / 1 = x
fn quotient(
    divide: fn(&Int, &Int, Reading) -> Option<Int>,
    reading: Reading,
) -> impl Fn(&Folder, IntBinary) -> Option<Folded> {
    move |f, op| op.identity(f, Int::is_one).or_else(|| op.compute(f, |a, b| divide(a, b, reading)))
}

/// mlir-opt leaves the smallest integer alone here, as it cannot negate it.
fn ceil_div_signed(a: &Int, b: &Int, reading: Reading) -> Option<Int> {
    let is_negated = a.is_min_value(reading) || b.is_min_value(reading) && !a.is_zero();
    a.checked_ceil_div(b, reading).filter(|_| !is_negated)
}

/// x % 1 = 0
fn remainder(reading: Reading) -> impl Fn(&Folder, IntBinary) -> Option<Folded> {
    move |f, op| {
        op.constant_if(f, f.is_int(op.rhs(f), Int::is_one), 0)
            .or_else(|| op.compute(f, |a, b| a.checked_rem(b, reading)))
    }
}

/// x & 0 = 0, x & ~0 = x, x & ~x = 0, and (x & y) & y = x & y
fn and(f: &Folder, op: IntBinary) -> Option<Folded> {
    let repeated = |both: Value, y| both.producer::<AndI>(f)?.other(f, y).map(|_| both);
    op.absorbing(f, Int::is_zero)
        .or_else(|| op.identity(f, Int::is_all_ones))
        .or_else(|| op.constant_if(f, op.has_complements(f), 0))
        .or_else(|| op.either_way(f, repeated))
        .or_else(|| op.compute(f, |a, b| Some(a & b)))
}

/// x | 0 = x, x | ~0 = ~0, and x | ~x = ~0
fn or(f: &Folder, op: IntBinary) -> Option<Folded> {
    let ones = |not: Value, x| {
        not.producer::<XOrI>(f)
            .filter(|xor| xor.lhs(f) == x)
            .map(|xor| xor.rhs(f))
            .filter(|&ones| f.is_int(ones, Int::is_all_ones))
    };
    op.identity(f, Int::is_zero)
        .or_else(|| f.constant(op.rhs(f)).filter(|_| f.is_int(op.rhs(f), Int::is_all_ones)).map(Folded::from))
        .or_else(|| op.either_way(f, ones))
        .or_else(|| op.compute(f, |a, b| Some(a | b)))
}

/// x ^ 0 = x, x ^ x = 0, and (x ^ y) ^ y = x
fn xor(f: &Folder, op: IntBinary) -> Option<Folded> {
    op.identity(f, Int::is_zero)
        .or_else(|| op.constant_if(f, op.lhs(f) == op.rhs(f), 0))
        .or_else(|| op.either_way(f, |both, y| both.producer::<XOrI>(f)?.other(f, y)))
        .or_else(|| op.compute(f, |a, b| Some(a ^ b)))
}

/// A shift by 0 does nothing. One by the width or more is poison, and is left alone.
fn shift(shift: fn(&Int, &Int) -> Option<Int>) -> impl Fn(&Folder, IntBinary) -> Option<Folded> {
    move |f, op| op.identity(f, Int::is_zero).or_else(|| op.compute(f, shift))
}

/// Against an end of the range, the choice is the same whatever the other operand.
fn extremum(
    choose: fn(&Int, &Int, Reading) -> Int,
    reading: Reading,
) -> impl Fn(&Folder, IntBinary) -> Option<Folded> {
    move |f, op| {
        let (lhs, rhs) = op.sides(f);
        let against_end = || {
            let end = f.int(rhs).filter(|end| end.is_min_value(reading) || end.is_max_value(reading))?;
            Some(if choose(&end, &!&end, reading) == end { rhs } else { lhs })
        };
        let chosen = (lhs == rhs).then_some(rhs).or_else(against_end);
        chosen.map(Folded::from).or_else(|| op.compute(f, |a, b| Some(choose(a, b, reading))))
    }
}
