//! Divisions that round up or down, in terms of those that round toward zero.

use irlab_base::arith::IntPredicate::{Eq, Ne, Slt};
use irlab_base::arith::*;
use irlab_kit::prelude::*;

/// The quotient toward zero, and whether that left a remainder.
fn divide(rw: &mut Rewriter, a: Value, b: Value) -> (Value, Value) {
    let quotient = rw.value(DivSI::of([a, b]));
    let product = rw.value(MulI::of([quotient, b]));
    (quotient, rw.value(CmpI::new(Ne, a, product)))
}

/// Compares the signs of two values.
fn signs(rw: &mut Rewriter, predicate: IntPredicate, values: [Value; 2], zero: Value) -> Value {
    let [a, b] = values.map(|value| rw.value(CmpI::new(Slt, value, zero)));
    rw.value(CmpI::new(predicate, a, b))
}

patterns!(
    /// ceildivsi(a, b)  =>  a / b, plus 1 if there is a remainder and the signs are the same
    fn expand_signed_ceiling(rw: &mut Rewriter, op: CeilDivSI) -> Matched {
        let (a, b) = op.sides(rw);
        let ty = op.result(rw).ty(rw);
        let zero = splat_constant(rw, ty, 0)?;
        let one = splat_constant(rw, ty, 1)?;
        let (quotient, is_inexact) = divide(rw, a, b);
        let is_positive = signs(rw, Eq, [a, b], zero);
        let rounds = rw.value(AndI::of([is_inexact, is_positive]));
        let next = rw.value(AddI::of([quotient, one]));
        rw.replace_with(op, Select::of([rounds, next, quotient]))
    }

    /// floordivsi(a, b)  =>  a / b, minus 1 if there is a remainder and the signs differ
    fn expand_signed_floor(rw: &mut Rewriter, op: FloorDivSI) -> Matched {
        let (a, b) = op.sides(rw);
        let ty = op.result(rw).ty(rw);
        let (quotient, is_inexact) = divide(rw, a, b);
        let zero = splat_constant(rw, ty, 0)?;
        let is_negative = signs(rw, Ne, [a, b], zero);
        let rounds = rw.value(AndI::of([is_inexact, is_negative]));
        let back = splat_constant(rw, ty, -1)?;
        let previous = rw.value(AddI::of([quotient, back]));
        rw.replace_with(op, Select::of([rounds, previous, quotient]))
    }

    /// ceildivui(a, b)  =>  0 if a is 0, else (a - 1) / b + 1
    fn expand_unsigned_ceiling(rw: &mut Rewriter, op: CeilDivUI) -> Matched {
        let (a, b) = op.sides(rw);
        let ty = op.result(rw).ty(rw);
        let zero = splat_constant(rw, ty, 0)?;
        let is_zero = rw.value(CmpI::new(Eq, a, zero));
        let one = splat_constant(rw, ty, 1)?;
        let less = rw.value(SubI::of([a, one]));
        let quotient = rw.value(DivUI::of([less, b]));
        let next = rw.value(AddI::of([quotient, one]));
        rw.replace_with(op, Select::of([is_zero, zero, next]))
    }
);
