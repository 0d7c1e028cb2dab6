//! Lowers the ops that split an index into digits, and join them, to `arith`.

use irlab_base::arith::{
    AddI, CmpI, DivSI, FloorDivSI, IntPredicate, MulI, Overflow, RemSI, Select, index_constant,
};
use irlab_kit::flow::is_outside;
use irlab_kit::loops::LoopLike;
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;

use crate::affine::{Delinearize, Linearize};

pub const PASS: irlab_rewrite::PassDef = irlab_rewrite::PassDef::new(
    "affine-expand-index-ops",
    "Lower `affine.delinearize_index` and `affine.linearize_index` to `arith`.",
    |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
)
.titled("AffineExpandIndexOps");

/// What one step of each digit but the last is worth.
fn strides(rw: &mut Rewriter, digits: &[(Value, Option<OpFoldResult>)], is_unsigned: bool) -> List<Value> {
    let flags = Overflow { bits: Overflow::NSW.bits | if is_unsigned { Overflow::NUW.bits } else { 0 } };
    let times =
        |rw: &mut Rewriter, a: Option<Value>, b| a.map_or(b, |a| rw.value(MulI::of([a, b]).overflow(flags)));
    let mut strides = List::new();
    let mut dynamic = None;
    let mut factor = 1i64;
    for size in digits.iter().skip(1).rev().filter_map(|&(_, size)| size) {
        match size {
            OpFoldResult::Static(size) => factor = factor.wrapping_mul(size),
            OpFoldResult::Dynamic(size) => dynamic = Some(times(rw, dynamic, size)),
        }
        strides.push(dynamic.filter(|_| factor == 1).unwrap_or_else(|| {
            let factor = index_constant(rw, factor);
            times(rw, dynamic, factor)
        }));
    }
    strides.reverse();
    strides
}

/// How many of the loops around an op a value is fixed in.
fn loops_fixed_in(ir: &Ir, value: Value, op: Op) -> usize {
    op.ancestors(ir)
        .filter(|around| around.interface::<LoopLike>(ir).is_some())
        .take_while(|&around| is_outside(ir, value, around))
        .count()
}

patterns!(
    /// delinearize(x)  =>  quotients of remainders of x
    fn expand_delinearize(rw: &mut Rewriter, op: Delinearize) -> Matched {
        let whole = op.index(rw);
        let strides = strides(rw, &op.sized_digits(rw), true);
        let &first = strides.first().or_miss("it has one digit at most")?;
        let zero = index_constant(rw, 0);
        let mut digits = vec![rw.value(FloorDivSI::of([whole, first]))];
        for (position, &stride) in strides.iter().enumerate() {
            let rest = rw.value(RemSI::of([whole, stride]));
            let is_negative = rw.value(CmpI::new(IntPredicate::Slt, rest, zero));
            let raised = rw.value(AddI::of([rest, stride]).overflow(Overflow::NSW));
            let rest = rw.value(Select::of([is_negative, raised, rest]));
            digits.push(strides.get(position + 1).map_or(rest, |&next| rw.value(DivSI::of([rest, next]))));
        }
        rw.replace(op, digits)
    }

    /// linearize(a, b)  =>  a * stride + b, with the terms first that loops do not change
    fn expand_linearize(rw: &mut Rewriter, op: Linearize) -> Matched {
        let strides = strides(rw, &op.sized_digits(rw), op.disjoint(rw));
        let mut terms = Vec::<(usize, Value)>::new();
        for (position, digit) in op.digits(rw).into_iter().enumerate() {
            let term = strides
                .get(position)
                .map_or(digit, |&stride| rw.value(MulI::of([digit, stride]).overflow(Overflow::NSW)));
            let fixed = loops_fixed_in(rw, digit, op.op());
            terms.push((fixed, term));
        }
        terms.sort_by_cached_key(|&(fixed, _)| std::cmp::Reverse(fixed));
        let sum = terms
            .into_iter()
            .map(|(_, term)| term)
            .reduce(|a, b| rw.value(AddI::of([a, b]).overflow(Overflow::NSW)));
        rw.replace(op, [sum.or_miss("it has no digits")?])
    }
);
