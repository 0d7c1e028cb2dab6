//! The folds and patterns. One that is not exact needs the `fastmath` flags that allow it.

use super::{Add, Binary, Bitcast, Create, Im, Measure, Neg, Re, Sub, Unary};
use crate::arith::{self, FastMath, NegF};
use crate::prelude::*;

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

impl Binary {
    fn constant_rhs(self, f: &Folder) -> Option<[Float; 2]> {
        let parts = Array::decode(f, f.constant(self.rhs(f))?)?;
        Some([parts.first()?.float(f)?, parts.last()?.float(f)?])
    }

    /// The left operand, if both parts of the right one are zeros that keep the sign of a zero.
    fn without_zero(self, f: &Folder, negative: bool) -> Option<Folded> {
        let is_neutral = |part: Float| {
            part.is_zero() && (part.is_negative() == negative || self.fastmath(f).contains(FastMath::NSZ))
        };
        self.constant_rhs(f)?.into_iter().all(is_neutral).then(|| self.lhs(f).into())
    }

    fn reassociated(self, f: &Folder, value: Option<Value>) -> Option<Folded> {
        value.filter(|_| self.fastmath(f).contains(FastMath::REASSOC)).map(Folded::from)
    }
}

/// (z - w) + w = z, and z + 0 = z
pub fn add(f: &Folder, op: Binary) -> Option<Folded> {
    let undone = |difference: Value, w| {
        difference.producer::<Sub>(f).filter(|sub| sub.rhs(f) == w).map(|sub| sub.lhs(f))
    };
    op.reassociated(f, undone(op.lhs(f), op.rhs(f)).or(undone(op.rhs(f), op.lhs(f))))
        .or_else(|| op.without_zero(f, true))
}

/// (z + w) - w = z, and z - 0 = z
pub fn subtract(f: &Folder, op: Binary) -> Option<Folded> {
    let undone = op.lhs(f).producer::<Add>(f).filter(|add| add.rhs(f) == op.rhs(f)).map(|add| add.lhs(f));
    op.reassociated(f, undone).or_else(|| op.without_zero(f, false))
}

/// z * 1 = z, and z / 1 = z. Each part of z is also multiplied by 0, which shows in NaNs and signed zeros.
pub fn scale(f: &Folder, op: Binary) -> Option<Folded> {
    let [real, imaginary] = op.constant_rhs(f)?;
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
        rw.replace_with(op, NegF::of([create.operand(rw, op.is::<Im>(rw).into())]))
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
        let (input, ty) = (inner.operand(rw, 0), cast.result_at(rw, 0).ty(rw));
        match (input.ty(rw).is::<ComplexType>(rw), ty.is::<ComplexType>(rw)) {
            (true, true) if input.ty(rw) != ty => miss("no one op casts between two complex types"),
            (false, false) => rw.replace_with(cast, arith::Bitcast::of([input]).result(ty)),
            _ => rw.replace_with(cast, Bitcast::of([input]).result(ty)),
        }
    }
);
