//! Patterns that bring the constants of two integer ops together.

use Side::{Left, Right};
use irlab_ir::View;
use irlab_kit::prelude::*;

use super::{AddI, Constant, MulI, Overflow, SubI, Wrapping, splat_constant};

patterns!(
    /// (x + a) + b  =>  x + (a + b)
    fn add_to_sum(rw: &mut Rewriter, add: AddI) -> Matched {
        Chain::find(rw, *add, Right, AddI::NAME, Right)?.rebuild::<AddI>(rw, Right, Int::overflowing_add)
    }

    /// (x - a) + b  =>  x + (b - a)
    fn add_to_difference(rw: &mut Rewriter, add: AddI) -> Matched {
        Chain::find(rw, *add, Right, SubI::NAME, Right)?.rebuild::<AddI>(rw, Right, b_minus_a)
    }

    /// (a - x) + b  =>  (a + b) - x
    fn add_to_negation(rw: &mut Rewriter, add: AddI) -> Matched {
        Chain::find(rw, *add, Right, SubI::NAME, Left)?.rebuild::<SubI>(rw, Left, Int::overflowing_add)
    }

    /// x + y * -1  =>  x - y
    fn add_negated(rw: &mut Rewriter, add: AddI) -> Matched {
        let is_negation = |value: Value| {
            value.producer::<MulI>(rw).is_some_and(|mul| rw.is_int(mul.rhs(rw), Int::is_all_ones))
        };
        let (lhs, rhs) = add.sides(rw);
        let (x, negation) = if is_negation(rhs) { (lhs, rhs) } else { (rhs, lhs) };
        require(is_negation(negation), "neither operand is a product with -1")?;
        let mul: MulI = rw.producer(negation, "neither operand is a product")?;
        rw.locate_at_too(mul.op());
        rw.replace_with(add, SubI::of([x, mul.lhs(rw)]))
    }

    /// (x + a) - b  =>  x + (a - b)
    fn subtract_from_sum(rw: &mut Rewriter, sub: SubI) -> Matched {
        Chain::find(rw, *sub, Right, AddI::NAME, Right)?.rebuild::<AddI>(rw, Right, Int::overflowing_sub)
    }

    /// b - (x + a)  =>  (b - a) - x
    fn subtract_sum(rw: &mut Rewriter, sub: SubI) -> Matched {
        Chain::find(rw, *sub, Left, AddI::NAME, Right)?.rebuild::<SubI>(rw, Left, b_minus_a)
    }

    /// (x - a) - b  =>  x - (a + b)
    fn subtract_from_difference(rw: &mut Rewriter, sub: SubI) -> Matched {
        Chain::find(rw, *sub, Right, SubI::NAME, Right)?.rebuild::<SubI>(rw, Right, Int::overflowing_add)
    }

    /// (a - x) - b  =>  (a - b) - x
    fn subtract_from_negation(rw: &mut Rewriter, sub: SubI) -> Matched {
        Chain::find(rw, *sub, Right, SubI::NAME, Left)?.rebuild::<SubI>(rw, Left, Int::overflowing_sub)
    }

    /// b - (x - a)  =>  (a + b) - x
    fn subtract_difference(rw: &mut Rewriter, sub: SubI) -> Matched {
        Chain::find(rw, *sub, Left, SubI::NAME, Right)?.rebuild::<SubI>(rw, Left, Int::overflowing_add)
    }

    /// b - (a - x)  =>  x + (b - a)
    fn subtract_negation(rw: &mut Rewriter, sub: SubI) -> Matched {
        Chain::find(rw, *sub, Left, SubI::NAME, Left)?.rebuild::<AddI>(rw, Right, b_minus_a)
    }

    /// (x - y) - x  =>  0 - y
    fn subtract_minuend(rw: &mut Rewriter, sub: SubI) -> Matched {
        let inner: SubI = rw.producer(sub.lhs(rw), "the left operand is not a difference")?;
        require(inner.lhs(rw) == sub.rhs(rw), "a different value is subtracted")?;
        rw.locate_at_too(inner.op());
        let zero = splat_constant(rw, sub.result(rw).ty(rw), 0)?;
        rw.replace_with(sub, SubI::of([zero, inner.rhs(rw)]).overflow(inner.overflow(rw) & sub.overflow(rw)))
    }

    /// (x * a) * b  =>  x * (a * b)
    fn multiply_product(rw: &mut Rewriter, mul: MulI) -> Matched {
        Chain::find(rw, *mul, Right, MulI::NAME, Right)?.rebuild::<MulI>(rw, Right, Int::overflowing_mul)
    }
);

/// Which operand of an op is the constant.
#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

impl Side {
    /// The constant, and the other operand.
    fn split(self, ir: &Ir, op: Wrapping) -> Option<(Int, Value)> {
        let (constant, other) = match self {
            Left => (op.lhs(ir), op.rhs(ir)),
            Right => (op.rhs(ir), op.lhs(ir)),
        };
        Some((constant.constant(ir)?.int(ir)?.clone(), other))
    }
}

/// An op on the constant `b` and on the result of another, which is on the constant `a` and on `x`.
struct Chain {
    outer: Wrapping,
    inner: Wrapping,
    x: Value,
    a: Int,
    b: Int,
}

type Combine = fn(&Int, &Int, Reading) -> (Int, bool);

impl Chain {
    fn find(rw: &mut Rewriter, outer: Wrapping, outside: Side, inner: &str, inside: Side) -> Matched<Self> {
        let (b, other) = outside.split(rw, outer).or_miss("it has no scalar constant on that side")?;
        let inner = other.defining_op(rw).filter(|op| op.name(rw) == inner).map(Wrapping::wrap);
        let inner = inner.or_miss("its other operand comes from another kind of op")?;
        let (a, x) =
            inside.split(rw, inner).or_miss("the op before it has no scalar constant on that side")?;
        rw.locate_at_too(inner.op());
        Ok(Self { outer, inner, x, a, b })
    }

    /// Replaces the chain by one op, on `x` and on the constant that `combine` makes of `a` and `b`.
    fn rebuild<New: TypedOp>(self, rw: &mut Rewriter, side: Side, combine: Combine) -> Matched {
        let (operands, flags) = self.parts(rw, side, combine);
        rw.replace_with(self.outer, Draft::<New>::new(operands).with("overflowFlags", flags))
    }

    /// A flag stays only if both ops had it and the new constant is exact: in `i8`, `(x + 100) + 90`
    /// need not overflow, but `x + -66` then does.
    fn parts(&self, rw: &mut Rewriter, side: Side, combine: Combine) -> ([Value; 2], Overflow) {
        let Self { outer, inner, x, ref a, ref b } = *self;
        let lost =
            [Reading::Signed, Reading::Unsigned].into_iter().filter(|&reading| combine(a, b, reading).1);
        let flags = lost.map(Overflow::of).fold(outer.overflow(rw) & inner.overflow(rw), Overflow::without);
        let value = IntegerAttr { value: combine(a, b, Reading::Signed).0, ty: x.ty(rw) }.intern(rw);
        let constant = rw.value(Constant::new(value));
        (if let Left = side { [constant, x] } else { [x, constant] }, flags)
    }
}

fn b_minus_a(a: &Int, b: &Int, reading: Reading) -> (Int, bool) {
    b.overflowing_sub(a, reading)
}
