//! Integer ops that give what does not fit as a second result.

use Reading::{Signed, Unsigned};
use irlab_kit::prelude::*;

use super::{AddI, CmpI, ExtSI, IntPredicate, MulI, splat_constant};

families! {
    /// Gives the low and the high half of a product of twice the width.
    WideProduct: Pure + Elementwise + Commutative {
        operands: { lhs: SignlessIntLike, rhs: SameAs(lhs) }
        results: { low: SameAs(lhs), high: SameAs(lhs) }
        format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
        implements: NAMED_BY_FIELD,
    }
}

ops! {
    /// Adds two unsigned integers, and says whether that overflowed.
    AddUIExtended = "arith.addui_extended": Pure + Elementwise + Commutative + OnUnsigned {
        operands: { lhs: SignlessIntLike, rhs: SameAs(lhs) }
        results: { sum: SameAs(lhs), overflow: BoolLike }
        format: "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
        fold: add,
        implements: NAMED_BY_FIELD,
    }
    /// Multiplies two signed integers without losing a bit.
    MulSIExtended = "arith.mulsi_extended": WideProduct + OnSigned { fold: multiply(Signed) }
    /// Multiplies two unsigned integers without losing a bit.
    MulUIExtended = "arith.mului_extended": WideProduct + OnUnsigned { fold: multiply(Unsigned) }
}

fn compute_both(
    f: &Folder,
    op: Op,
    first: &dyn Fn(&Int, &Int) -> Int,
    second: &dyn Fn(&Int, &Int) -> Int,
) -> Option<Folded> {
    let compute = |index, half: &dyn Fn(&Int, &Int) -> Int| {
        map_lanes(f, op.operand_slice(f), op.result_at(f, index).ty(f), &|ints| Some(half(ints[0], ints[1])))
    };
    Some(Folded::results([compute(0, first)?, compute(1, second)?]))
}

/// The left operand, with zero as the second result.
fn unchanged(f: &Folder, op: Op) -> Option<Folded> {
    Some(Folded::results([Known::Value(op.operand(f, 0)), splat(f, op.result_at(f, 1).ty(f), 0)?.into()]))
}

fn add(f: &Folder, add: AddUIExtended) -> Option<Folded> {
    if f.is_int(add.rhs(f), Int::is_zero) {
        return unchanged(f, add.op());
    }
    compute_both(f, add.op(), &|a, b| a + b, &|a, b| Int::from_bool(a.overflowing_add(b, Unsigned).1))
}

fn multiply(reading: Reading) -> impl Fn(&Folder, WideProduct) -> Option<Folded> {
    move |f, mul| match f.int(mul.rhs(f)) {
        Some(factor) if factor.is_zero() => Some(Folded::results([f.constant(mul.rhs(f))?; 2])),
        Some(factor) if factor.is_one() && reading == Unsigned => unchanged(f, mul.op()),
        _ => compute_both(f, mul.op(), &|a, b| a * b, &|a, b| a.mul_high(b, reading)),
    }
}

patterns!(
    /// addui_extended(x, y), whose overflow is unused  =>  x + y
    fn narrow_extended_sum(rw: &mut Rewriter, add: AddUIExtended) -> Matched {
        require(!add.overflow(rw).is_used(rw), "the overflow bit is used")?;
        let sum = rw.value(AddI::of(add.operands(rw)));
        rw.replace_uses(add.sum(rw), sum);
        rw.erase(add);
        Ok(())
    }

    /// mul_extended(x, y), whose high half is unused  =>  x * y
    #[roots(MulSIExtended, MulUIExtended)]
    fn narrow_extended_product(rw: &mut Rewriter, mul: WideProduct) -> Matched {
        require(!mul.high(rw).is_used(rw), "the high half is used")?;
        let low = rw.value(MulI::of(mul.operands(rw)));
        rw.replace(mul, [low, low])
    }

    /// mulsi_extended(x, 1)  =>  x, extsi(x < 0)
    fn extend_sign_of_factor(rw: &mut Rewriter, mul: MulSIExtended) -> Matched {
        let x = mul.lhs(rw);
        let ty = mul.low(rw).ty(rw);
        require(rw.is_int(mul.rhs(rw), Int::is_one), "the right operand is not 1")?;
        require(lane(rw, ty).signless_width(rw) > Some(1), "a bit cannot be extended to this type")?;
        let zero = splat_constant(rw, ty, 0)?;
        let is_negative = rw.value(CmpI::new(IntPredicate::Slt, x, zero));
        let high = rw.value(ExtSI::of([is_negative]).result(ty));
        rw.replace(mul, [x, high])
    }
);
