//! The ops of `index` that have no one LLVM op to stand for them.

use irlab_base::arith::IntPredicate::{self, Eq, Ne, Slt};
use irlab_base::index::*;
use irlab_kit::prelude::*;

use super::arith::resize;
use super::emit::Emitter;
use crate::llvm;

fn compare(e: &mut Emitter, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
    e.make(llvm::ICmp::new(predicate, lhs, rhs))
}

fn replace_by_constant(rw: &mut Rewriter, op: Op, value: &dyn Fn(u32) -> i64) -> Matched {
    let e = &mut Emitter::new(rw)?;
    let ty = e.type_of(op.result_at(e, 0))?;
    let constant = e.constant(ty, value(ty.int_width(e).unwrap_or(0)))?;
    rw.replace(op, [constant])
}

/// Replaces a division by one toward zero, plus `step` if that is inexact and the signs compare so.
/// It divides just the operands themselves, since any other division might overflow.
fn round_quotient(e: &mut Emitter, op: Op, signs: IntPredicate, step: i64) -> Matched {
    let n = e.operand(op.operand(e, 0))?;
    let m = e.operand(op.operand(e, 1))?;
    let zero = e.constant(e.index, 0)?;
    let step = e.constant(e.index, step)?;
    let quotient = e.make(llvm::SDiv::of([n, m]));
    let product = e.mul(quotient, m);
    let is_inexact = compare(e, Ne, n, product);
    let n_sign = compare(e, Slt, n, zero);
    let m_sign = compare(e, Slt, m, zero);
    let signs_fit = compare(e, signs, n_sign, m_sign);
    let rounds = e.make(llvm::And::of([is_inexact, signs_fit]));
    let rounded = e.add(quotient, step);
    e.rw.replace_with(op, llvm::Select::of([rounds, rounded, quotient]))
}

patterns!(
    /// constant  =>  llvm.mlir.constant
    #[roots(Constant, BoolConstant)]
    fn lower_index_constant(rw: &mut Rewriter, op: Op) -> Matched {
        let value = op.result_at(rw, 0).constant_int(rw).or_miss("it has no value")?;
        replace_by_constant(rw, op, &|_| value)
    }

    /// sizeof  =>  the width of an index
    fn lower_size_of(rw: &mut Rewriter, op: SizeOf) -> Matched {
        replace_by_constant(rw, op.op(), &i64::from)
    }

    /// cmp  =>  llvm.icmp
    fn lower_index_comparison(rw: &mut Rewriter, op: Cmp) -> Matched {
        let lhs = rw.converted(op.lhs(rw))?;
        let rhs = rw.converted(op.rhs(rw))?;
        rw.replace_with(op, llvm::ICmp::new(op.predicate(rw), lhs, rhs))
    }

    /// casts  =>  an extension, a truncation or nothing, by the width of an index
    #[roots(CastS, CastU)]
    fn lower_cast_of_index(rw: &mut Rewriter, op: Cast) -> Matched {
        let is_signed = op.is::<CastS>(rw);
        resize(&mut Emitter::new(rw)?, op.op(), is_signed)
    }

    /// ceildivs(n, m)  =>  n / m, plus 1 if there is a remainder and the signs are the same
    fn lower_signed_ceiling(rw: &mut Rewriter, op: CeilDivS) -> Matched {
        round_quotient(&mut Emitter::new(rw)?, op.op(), Eq, 1)
    }

    /// ceildivu(n, m)  =>  0 if n is 0, else (n - 1) / m + 1
    fn lower_unsigned_ceiling(rw: &mut Rewriter, op: CeilDivU) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let n = e.operand(op.lhs(e))?;
        let m = e.operand(op.rhs(e))?;
        let zero = e.constant(e.index, 0)?;
        let one = e.constant(e.index, 1)?;
        let less = e.sub(n, one);
        let quotient = e.make(llvm::UDiv::of([less, m]));
        let next = e.add(quotient, one);
        let is_zero = compare(e, Eq, n, zero);
        rw.replace_with(op, llvm::Select::of([is_zero, zero, next]))
    }

    /// floordivs(n, m)  =>  n / m, minus 1 if there is a remainder and the signs differ
    fn lower_signed_floor(rw: &mut Rewriter, op: FloorDivS) -> Matched {
        round_quotient(&mut Emitter::new(rw)?, op.op(), Ne, -1)
    }
);
