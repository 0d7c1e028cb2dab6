//! Divisions that round up or down, in terms of those that round toward zero. `arith-expand` and the lowering to
//! LLVM both apply these.

use irlab_kit::prelude::*;

use super::IntPredicate::{Eq, Ne, Slt};
use super::*;
use crate::formula::{self};

patterns!(
    /// ceildivui(a, b)  =>  a == 0 ? 0 : (a - 1) / b + 1
    fn expand_ceildivui(rw: &mut Rewriter, op: CeilDivUI) -> Matched {
        formula::replace(rw, op, FastMath::NONE, |[a, b]| {
            let zero = a.int(0);
            let is_zero = a.cmpi(Eq, zero);
            let one = a.int(1);
            is_zero.select(zero, a.subi(one).divui(b).addi(one))
        })
    }

    /// ceildivsi(a, b)  =>  a / b, plus 1 if that is inexact and the signs agree
    fn expand_ceildivsi(rw: &mut Rewriter, op: CeilDivSI) -> Matched {
        formula::replace(rw, op, FastMath::NONE, |[a, b]| {
            let zero = a.int(0);
            let one = a.int(1);
            let quotient = a.divsi(b);
            let is_inexact = a.cmpi(Ne, quotient.muli(b));
            let signs_agree = a.cmpi(Slt, zero).cmpi(Eq, b.cmpi(Slt, zero));
            (is_inexact & signs_agree).select(quotient.addi(one), quotient)
        })
    }

    /// floordivsi(a, b)  =>  a / b, minus 1 if that is inexact and the signs differ
    fn expand_floordivsi(rw: &mut Rewriter, op: FloorDivSI) -> Matched {
        formula::replace(rw, op, FastMath::NONE, |[a, b]| {
            let quotient = a.divsi(b);
            let is_inexact = a.cmpi(Ne, quotient.muli(b));
            let zero = a.int(0);
            let signs_differ = a.cmpi(Slt, zero).cmpi(Ne, b.cmpi(Slt, zero));
            (is_inexact & signs_differ).select(quotient.addi(a.int(-1)), quotient)
        })
    }
);
