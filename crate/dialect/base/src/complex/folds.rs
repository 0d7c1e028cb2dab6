//! The folds and patterns. One that is not exact needs the `fastmath` flags that allow it.

use irlab_kit::prelude::*;

use super::{Add, Binary, Bitcast, Create, Im, Measure, Neg, Re, Sub, Unary};
use crate::arith::{self, FastMath, NegF};

pub fn part(index: usize) -> impl Fn(&Folder, Measure) -> Option<Folded> {
    move |f, op| match f.constant(op.input(f)).and_then(|constant| Array::decode(f, constant)) {
        Some(parts) => parts.get(index).copied().map(Folded::from),
        None => Some(op.input(f).producer::<Create>(f)?.operand(f, index).into()),
    }
}

/// create(re(z), im(z)) = z
pub fn create(f: &Folder, create: Create) -> Option<Folded> {
    let whole = create.real(f).producer::<Re>(f)?.input(f);
    (create.imaginary(f).producer::<Im>(f)?.input(f) == whole).then(|| whole.into())
}

/// For an op that is the inverse of the named one, given these flags.
pub fn undo(inverse: &'static str, flags: FastMath) -> impl Fn(&Folder, Unary) -> Option<Folded> {
    move |f, op| {
        let inner = op.input(f).defining_op(f).filter(|inner| inner.name(f) == inverse)?;
        op.fastmath(f).contains(flags).then(|| inner.operand(f, 0).into())
    }
}

fn constant(f: &Folder, value: Value) -> Option<[Float; 2]> {
    let parts = Array::decode(f, f.constant(value)?)?;
    Some([parts.first()?.float(f)?, parts.last()?.float(f)?])
}

type Step = fn(Float, Float) -> Option<Float>;

/// Whether `z` is a constant that has the same bits after these steps with the constant `w`.
fn comes_back(f: &Folder, z: Value, w: Value, steps: &[Step]) -> bool {
    let (Some(z), Some(w)) = (constant(f, z), constant(f, w)) else { return false };
    (0..2).all(|part| {
        let end = steps.iter().try_fold(z[part], |value, step| step(value, w[part]));
        end.is_some_and(|end| end.to_int_bits() == z[part].to_int_bits())
    })
}

impl Binary {
    /// The left operand, if the right one is zero. Unless its parts have this sign, that changes a negative zero.
    fn without_zero(self, f: &Folder, negative: bool, step: Step) -> Option<Folded> {
        let z = self.lhs(f);
        let w = self.rhs(f);
        let parts = constant(f, w).filter(|parts| parts.iter().all(|part| part.is_zero()))?;
        let is_exact =
            parts.iter().all(|part| part.is_negative() == negative) || comes_back(f, z, w, &[step]);
        (is_exact || self.fastmath(f).contains(FastMath::NSZ)).then(|| z.into())
    }

    /// The left operand of `inner`, if the op takes the second of two steps with `w` that cancel.
    fn undoes(self, f: &Folder, inner: Binary, w: Value, steps: [Step; 2]) -> Option<Folded> {
        let z = inner.lhs(f);
        let may_cancel = self.fastmath(f).contains(FastMath::REASSOC) || comes_back(f, z, w, &steps);
        (inner.rhs(f) == w && may_cancel).then(|| z.into())
    }
}

/// (z - w) + w = z, and z + 0 = z
pub fn add(f: &Folder, op: Binary) -> Option<Folded> {
    let undone = |difference: Value, w| {
        op.undoes(f, *difference.producer::<Sub>(f)?, w, [Float::checked_sub, Float::checked_add])
    };
    (undone(op.lhs(f), op.rhs(f)).or_else(|| undone(op.rhs(f), op.lhs(f))))
        .or_else(|| op.without_zero(f, true, Float::checked_add))
}

/// (z + w) - w = z, and z - 0 = z
pub fn subtract(f: &Folder, op: Binary) -> Option<Folded> {
    let sum = op.lhs(f).producer::<Add>(f);
    sum.and_then(|sum| op.undoes(f, *sum, op.rhs(f), [Float::checked_add, Float::checked_sub]))
        .or_else(|| op.without_zero(f, false, Float::checked_sub))
}

/// z * 1 = z, and z / 1 = z. Each part of z is also multiplied by 0, which shows in NaNs and signed zeros.
pub fn scale(f: &Folder, op: Binary) -> Option<Folded> {
    let [real, imaginary] = constant(f, op.rhs(f))?;
    let is_lax = [FastMath::NNAN, FastMath::NSZ].into_iter().all(|flag| op.fastmath(f).contains(flag));
    (real.is_one() && imaginary.is_zero() && is_lax).then(|| op.lhs(f).into())
}

pub fn bitcast(f: &Folder, cast: Bitcast) -> Option<Folded> {
    (cast.input(f).ty(f) == cast.output(f).ty(f)).then(|| cast.input(f).into())
}

patterns!(
    /// re(-create(a, b))  =>  -a, and the same for im
    #[roots(Re, Im)]
    fn negate_part(rw: &mut Rewriter, op: Measure) -> Matched {
        let neg: Neg = rw.producer(op.input(rw), "the operand is not negated")?;
        let create: Create = rw.producer(neg.input(rw), "what is negated is not made from its parts")?;
        let part = if op.is::<Im>(rw) { create.imaginary(rw) } else { create.real(rw) };
        rw.replace_with(op, NegF::of([part]))
    }

    /// bitcast(bitcast(x))  =>  bitcast(x), where either is of a complex number
    #[roots(Bitcast, arith::Bitcast)]
    fn merge_complex_bitcasts(rw: &mut Rewriter, cast: Op) -> Matched {
        let is_mergeable =
            |inner: &Op| inner.is::<Bitcast>(rw) || cast.is::<Bitcast>(rw) && inner.is::<arith::Bitcast>(rw);
        let inner = cast
            .operand(rw, 0)
            .defining_op(rw)
            .filter(is_mergeable)
            .or_miss("the operand is not a bitcast")?;
        let input = inner.operand(rw, 0);
        let ty = cast.result_at(rw, 0).ty(rw);
        match (input.ty(rw).is::<ComplexType>(rw), ty.is::<ComplexType>(rw)) {
            (true, true) if input.ty(rw) != ty => miss("no one op casts between two complex types"),
            (false, false) => rw.replace_with(cast, arith::Bitcast::of([input]).result(ty)),
            _ => rw.replace_with(cast, Bitcast::of([input]).result(ty)),
        }
    }
);
