//! What an instruction gives for the bits in one lane of its operands.

use Reading::{Signed, Unsigned};
use irlab_ir::number::Rounding;
use irlab_kit::prelude::*;

use crate::llvm;

/// Whether an op has no result for some numbers, such as a divisor of zero.
#[rustfmt::skip]
pub fn may_be_poison(ir: &Ir, op: Op) -> bool {
    use llvm::*;
    matches!(
        op.name(ir),
        Shl::NAME | LShr::NAME | AShr::NAME | UDiv::NAME | SDiv::NAME | URem::NAME | SRem::NAME
            | FPToUI::NAME | FPToSI::NAME
    )
}

/// `None` if the op is no arithmetic, or if its result is poison.
pub fn compute(ir: &Ir, op: Op, operands: &[Int]) -> Option<Int> {
    let from = lane(ir, op.operand(ir, 0).ty(ir));
    let to = lane(ir, op.result_at(ir, 0).ty(ir));
    let lhs = operands.first()?;
    let rhs = operands.last()?;
    match op.name(ir) {
        llvm::Select::NAME => Some(operands[if lhs.is_zero() { 2 } else { 1 }].clone()),
        llvm::Bitcast::NAME => (from.scalar_width(ir) == to.scalar_width(ir)).then(|| lhs.clone()),
        _ => match from.float_format(ir) {
            Some(format) => {
                of_floats(ir, op, Float::from_int_bits(format, lhs), Float::from_int_bits(format, rhs), to)
            }
            None => of_integers(ir, op, lhs, rhs, to),
        },
    }
}

fn of_integers(ir: &Ir, op: Op, lhs: &Int, rhs: &Int, to: Type) -> Option<Int> {
    let to_float = |reading| Some(Float::from_int(to.float_format(ir)?, lhs, reading).value.to_int_bits());
    match op.name(ir) {
        llvm::Add::NAME => Some(lhs + rhs),
        llvm::Sub::NAME => Some(lhs - rhs),
        llvm::Mul::NAME => Some(lhs * rhs),
        llvm::And::NAME => Some(lhs & rhs),
        llvm::Or::NAME => Some(lhs | rhs),
        llvm::XOr::NAME => Some(lhs ^ rhs),
        llvm::Shl::NAME => lhs.checked_shl(rhs),
        llvm::LShr::NAME => lhs.checked_shr(rhs, Unsigned),
        llvm::AShr::NAME => lhs.checked_shr(rhs, Signed),
        llvm::UDiv::NAME => lhs.checked_div(rhs, Unsigned),
        llvm::SDiv::NAME => lhs.checked_div(rhs, Signed),
        llvm::URem::NAME => lhs.checked_rem(rhs, Unsigned),
        llvm::SRem::NAME => lhs.checked_rem(rhs, Signed),
        llvm::ZExt::NAME | llvm::Trunc::NAME => Some(lhs.resize(to.int_width(ir)?, Unsigned)),
        llvm::SExt::NAME => Some(lhs.resize(to.int_width(ir)?, Signed)),
        llvm::UIToFP::NAME => to_float(Unsigned),
        llvm::SIToFP::NAME => to_float(Signed),
        _ => {
            let predicate = op.cast::<llvm::ICmp>(ir)?.predicate(ir);
            Some(Int::from_bool(predicate.holds(lhs.compare(rhs, predicate.reading()))))
        }
    }
}

fn of_floats(ir: &Ir, op: Op, lhs: Float, rhs: Float, to: Type) -> Option<Int> {
    let result = match op.name(ir) {
        llvm::FAdd::NAME => lhs.checked_add(rhs)?,
        llvm::FSub::NAME => lhs.checked_sub(rhs)?,
        llvm::FMul::NAME => lhs.checked_mul(rhs)?,
        llvm::FDiv::NAME => lhs.checked_div(rhs)?,
        llvm::FRem::NAME => lhs.checked_rem(rhs)?,
        llvm::FNeg::NAME => -lhs,
        llvm::FPExt::NAME | llvm::FPTrunc::NAME => {
            lhs.convert(to.float_format(ir)?, Rounding::NearestEven).value
        }
        llvm::FPToUI::NAME => return lhs.to_int(to.int_width(ir)?, Unsigned),
        llvm::FPToSI::NAME => return lhs.to_int(to.int_width(ir)?, Signed),
        _ => return Some(Int::from_bool(op.cast::<llvm::FCmp>(ir)?.predicate(ir).holds(lhs.compare(rhs)))),
    };
    Some(result.to_int_bits())
}
