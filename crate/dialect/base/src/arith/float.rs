//! Arithmetic on floats, and its folds.

use irlab_kit::prelude::*;

use super::FastMath;

families! {
    /// Takes a float, and gives one of the same type.
    FloatUnary: Pure + Elementwise {
        operands: { input: FloatLike }
        results: { result: SameAs(input) }
        properties: { fastmath: FastMath }
        format: "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input)",
    }

    /// Takes two floats of one type, and gives a third.
    FloatBinary: Pure + Elementwise {
        operands: { lhs: FloatLike, rhs: SameAs(lhs) }
        results: { result: SameAs(lhs) }
        properties: { fastmath: FastMath }
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
    }
}

ops! {
    /// Flips the sign of a float.
    NegF = "arith.negf": FloatUnary { fold: negate }
    /// Adds two floats.
    AddF = "arith.addf": FloatBinary + Commutative { fold: arithmetic(Float::checked_add, |y| y.is_zero() && y.is_negative()) }
    /// Subtracts a float from another.
    SubF = "arith.subf": FloatBinary { fold: arithmetic(Float::checked_sub, |y| y.is_zero() && !y.is_negative()) }
    /// Multiplies two floats.
    MulF = "arith.mulf": FloatBinary + Commutative { fold: multiply }
    /// Divides a float by another.
    DivF = "arith.divf": FloatBinary { fold: arithmetic(Float::checked_div, Float::is_one) }
    /// The remainder of a division of floats, with the sign of the dividend.
    RemF = "arith.remf": FloatBinary { fold: arithmetic(Float::checked_rem, |_| false) }
    /// The greater of two floats, or NaN if either is.
    MaximumF = "arith.maximumf": FloatBinary + Commutative { fold: extremum(Float::maximum, |y| y.is_infinite() && y.is_negative()) }
    /// The lesser of two floats, or NaN if either is.
    MinimumF = "arith.minimumf": FloatBinary + Commutative { fold: extremum(Float::minimum, |y| y.is_infinite() && !y.is_negative()) }
    /// The greater of two floats, or the other if one is NaN.
    MaxNumF = "arith.maxnumf": FloatBinary + Commutative { fold: extremum(Float::max_num, Float::is_nan) }
    /// The lesser of two floats, or the other if one is NaN.
    MinNumF = "arith.minnumf": FloatBinary + Commutative { fold: extremum(Float::min_num, Float::is_nan) }
}

impl FloatBinary {
    /// The left operand if the right one `is_neutral`, or else what two constants give.
    fn fold(
        self,
        f: &Folder,
        compute: &dyn Fn(Float, Float) -> Option<Float>,
        is_neutral: fn(Float) -> bool,
    ) -> Option<Folded> {
        if f.float(self.rhs(f)).is_some_and(is_neutral) {
            return Some(self.lhs(f).into());
        }
        fold_floats(f, self.op(), &|floats| compute(floats[0], floats[1]).map(Float::to_int_bits))
    }
}

fn arithmetic(
    compute: fn(Float, Float) -> Option<Float>,
    is_neutral: fn(Float) -> bool,
) -> impl Fn(&Folder, FloatBinary) -> Option<Folded> {
    move |f, op| op.fold(f, &compute, is_neutral)
}

fn extremum(
    choose: fn(Float, Float) -> Float,
    is_neutral: fn(Float) -> bool,
) -> impl Fn(&Folder, FloatBinary) -> Option<Folded> {
    move |f, op| {
        if op.lhs(f) == op.rhs(f) {
            return Some(op.lhs(f).into());
        }
        op.fold(f, &|a, b| Some(choose(a, b)), is_neutral)
    }
}

/// x * 0 = 0 only where neither NaN nor the sign of zero matters.
fn multiply(f: &Folder, mul: FloatBinary) -> Option<Folded> {
    let is_lax = || [FastMath::NNAN, FastMath::NSZ].into_iter().all(|flag| mul.fastmath(f).contains(flag));
    if f.float(mul.rhs(f)).is_some_and(Float::is_zero) && is_lax() {
        return Some(mul.rhs(f).into());
    }
    mul.fold(f, &Float::checked_mul, Float::is_one)
}

fn negate(f: &Folder, neg: NegF) -> Option<Folded> {
    let twice = neg.input(f).producer::<NegF>(f).map(|inner| inner.input(f).into());
    twice.or_else(|| fold_floats(f, neg.op(), &|floats| Some((-floats[0]).to_int_bits())))
}

patterns!(
    /// -x * -y  =>  x * y, and the same for a quotient
    #[roots(MulF, DivF)]
    fn cancel_signs(rw: &mut Rewriter, op: FloatBinary) -> Matched {
        let lhs: NegF = rw.producer(op.lhs(rw), "the left operand is not negated")?;
        let rhs: NegF = rw.producer(op.rhs(rw), "the right operand is not negated")?;
        rw.set_operands(op.op(), &[lhs.input(rw), rhs.input(rw)]);
        Ok(())
    }
);
