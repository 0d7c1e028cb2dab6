//! Lowers the ops that split an index into digits, and join them, to `arith`.

use irlab_dialects::affine::{self, Delinearize, Linearize};
use irlab_dialects::arith::{AddI, CmpI, DivSI, FloorDivSI, IntPredicate, MulI, Overflow, RemSI, Select};
use irlab_dialects::prelude::*;
use irlab_dialects::scf;
use irlab_dialects::shared::flow::is_outside;
use irlab_dialects::shared::mixed::Mixed;

use super::index;

const FLAGS: &str = "overflowFlags";

/// What one step of each digit but the last is worth.
fn strides(rw: &mut Rewriter, digits: &[(Value, Option<Mixed>)], is_unsigned: bool) -> List<Value> {
    let flags = Overflow { bits: Overflow::NSW.bits | if is_unsigned { Overflow::NUW.bits } else { 0 } };
    let times = |rw: &mut Rewriter, a: Option<Value>, b| {
        a.map_or(b, |a| rw.value(MulI::of([a, b]).with(FLAGS, flags)))
    };
    let (mut strides, mut dynamic, mut factor) = (List::new(), None, 1i64);
    for size in digits.iter().skip(1).rev().filter_map(|&(_, size)| size) {
        match size {
            Mixed::Static(size) => factor = factor.wrapping_mul(size),
            Mixed::Dynamic(size) => dynamic = Some(times(rw, dynamic, size)),
        }
        strides.push(dynamic.filter(|_| factor == 1).unwrap_or_else(|| {
            let factor = index(rw, factor);
            times(rw, dynamic, factor)
        }));
    }
    strides.reverse();
    strides
}

/// How many of the loops around an op a value is fixed in.
fn loops_fixed_in(ir: &Ir, value: Value, op: Op) -> usize {
    const LOOPS: [&str; 6] = [
        scf::For::NAME,
        scf::While::NAME,
        scf::Parallel::NAME,
        scf::Forall::NAME,
        affine::For::NAME,
        affine::Parallel::NAME,
    ];
    op.ancestors(ir)
        .filter(|around| LOOPS.contains(&around.name(ir)))
        .take_while(|&around| is_outside(ir, value, around))
        .count()
}

patterns!(
    /// delinearize(x)  =>  quotients of remainders of x
    fn expand_delinearize(rw: &mut Rewriter, op: Delinearize) -> Matched {
        let (whole, strides) = (op.index(rw), strides(rw, &op.sized_digits(rw), true));
        let (&first, zero) = (strides.first().or_miss("it has one digit at most")?, index(rw, 0));
        let mut digits = vec![rw.value(FloorDivSI::of([whole, first]))];
        for (position, &stride) in strides.iter().enumerate() {
            let rest = rw.value(RemSI::of([whole, stride]));
            let is_negative = rw.value(CmpI::new(IntPredicate::Slt, rest, zero));
            let raised = rw.value(AddI::of([rest, stride]).with(FLAGS, Overflow::NSW));
            let rest = rw.value(Select::of([is_negative, raised, rest]));
            digits.push(strides.get(position + 1).map_or(rest, |&next| rw.value(DivSI::of([rest, next]))));
        }
        rw.replace(op, digits)
    }

    /// linearize(a, b)  =>  a * stride + b, with the terms first that loops do not change
    fn expand_linearize(rw: &mut Rewriter, op: Linearize) -> Matched {
        let (strides, mut terms) =
            (strides(rw, &op.sized_digits(rw), op.disjoint(rw)), Vec::<(usize, Value)>::new());
        for (position, digit) in op.digits(rw).into_iter().enumerate() {
            let term = strides
                .get(position)
                .map_or(digit, |&stride| rw.value(MulI::of([digit, stride]).with(FLAGS, Overflow::NSW)));
            let fixed = loops_fixed_in(rw, digit, op.op());
            terms.insert(terms.partition_point(|&(other, _)| other >= fixed), (fixed, term));
        }
        let sum = terms
            .into_iter()
            .map(|(_, term)| term)
            .reduce(|a, b| rw.value(AddI::of([a, b]).with(FLAGS, Overflow::NSW)));
        rw.replace(op, [sum.or_miss("it has no digits")?])
    }
);
