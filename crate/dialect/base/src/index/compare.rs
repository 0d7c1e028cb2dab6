//! The comparison of two indices.

use std::cmp::Ordering::{Equal, Greater, Less};

use Reading::{Signed, Unsigned};
use irlab_kit::prelude::*;

use super::{MaxS, MaxU, MinS, MinU, Sub};
use crate::arith::IntPredicate;

choices! {
    /// How two indices are compared.
    Predicate = "index.cmp_predicate", " $" {
        Eq: "eq", Ne: "ne", Slt: "slt", Sle: "sle", Sgt: "sgt", Sge: "sge", Ult: "ult", Ule: "ule", Ugt: "ugt", Uge: "uge",
    }
}

ops! {
    /// Compares two indices.
    Cmp = "index.cmp": Pure {
        properties: { pred: Predicate }
        operands: { lhs: Index, rhs: Index }
        results: { result: Bool }
        format: "`` $pred `(` $lhs `,` $rhs `)` attr-dict",
        fold: fold,
        implements: ReadsIntegers(|ir, op| {
            let predicate = op.cast::<Cmp>(ir)?.predicate(ir);
            (!predicate.is_equality()).then(|| predicate.reading())
        }),
    }
}

impl Cmp {
    pub fn predicate(self, ir: &Ir) -> IntPredicate {
        IntPredicate::ALL[self.pred(ir) as usize]
    }
}

/// The least and the greatest that a constant, or an extremum with one, can be.
fn range(f: &Folder, value: Value, width: u32, reading: Reading) -> Option<(Int, Int)> {
    if let Some(constant) = f.int(value) {
        return Some((constant.trunc(width), constant.trunc(width)));
    }
    let op = value.defining_op(f)?;
    let is_max = op.is::<MaxS>(f) || op.is::<MaxU>(f);
    if !is_max && !op.is::<MinS>(f) && !op.is::<MinU>(f) {
        return None;
    }
    let own = if op.is::<MaxS>(f) || op.is::<MinS>(f) { Signed } else { Unsigned };
    let bound = op.operand(f, 1).constant(f)?.int(f)?.trunc(width);
    let (low, high) =
        if is_max { (bound, Int::max_value(width, own)) } else { (Int::min_value(width, own), bound) };
    let is_unbroken = own == reading || low.is_negative() == high.is_negative();
    Some(if is_unbroken {
        (low, high)
    } else {
        (Int::min_value(width, reading), Int::max_value(width, reading))
    })
}

fn fold(f: &Folder, cmp: Cmp) -> Option<Folded> {
    let predicate = cmp.predicate(f);
    if cmp.lhs(f) == cmp.rhs(f) {
        return Some(f.bool_attr(predicate.holds(Equal)).into());
    }
    let rhs = f.int(cmp.rhs(f))?;
    let decide = |width: u32, reading: Reading| {
        let (low, high) = range(f, cmp.lhs(f), width, reading)?;
        let [first, last] = [low, high].map(|end| end.compare(&rhs.trunc(width), reading));
        let mut possible =
            [Less, Equal, Greater].into_iter().filter(|ordering| (first..=last).contains(ordering));
        possible
            .all(|ordering| predicate.holds(ordering) == predicate.holds(first))
            .then(|| predicate.holds(first))
    };
    let at = |width| {
        decide(width, predicate.reading())
            .or_else(|| decide(width, Unsigned).filter(|_| predicate.is_equality()))
    };
    at(64).filter(|&holds| at(32) == Some(holds)).map(|holds| f.bool_attr(holds).into())
}

patterns!(
    /// x - y == 0  =>  x == y, and the same for !=
    fn compare_without_subtracting(rw: &mut Rewriter, cmp: Cmp) -> Matched {
        let side = [1, 0].into_iter().find(|&side| rw.is_int(cmp.operand(rw, side), Int::is_zero));
        let side = side.or_miss("neither operand is 0")?;
        let sub: Sub = rw.producer(cmp.operand(rw, 1 - side), "the other operand is not a difference")?;
        require(cmp.predicate(rw).is_equality(), "a difference that wraps around has another order")?;
        rw.set_operands(cmp.op(), &[sub.operand(rw, 1 - side), sub.operand(rw, side)]);
        Ok(())
    }
);
