//! Reductions of a row, and `fma`.

use irlab_base::arith::{IndexCast, MulI};
use irlab_kit::prelude::*;
use irlab_structured::vector::*;

use super::{require_one_row, require_unmasked};
use crate::llvm::{self, FastMath, IntPredicate};
use crate::lowering::emit::Emitter;
use crate::lowering::types::LlvmTypes;

/// How the result of an intrinsic is joined with the accumulator.
enum Join {
    /// The intrinsic starts from it.
    Inside,
    Before(&'static str),
    After(&'static str),
    KeptIf(IntPredicate),
}

/// The last word of the intrinsic's name.
fn intrinsic(kind: Combiner, is_float: bool) -> (&'static str, Join) {
    match kind {
        Combiner::Add if is_float => ("fadd", Join::Inside),
        Combiner::Mul if is_float => ("fmul", Join::Inside),
        Combiner::Add => ("add", Join::Before(llvm::Add::NAME)),
        Combiner::Mul => ("mul", Join::Before(llvm::Mul::NAME)),
        Combiner::And => ("and", Join::Before(llvm::And::NAME)),
        Combiner::Or => ("or", Join::Before(llvm::Or::NAME)),
        Combiner::Xor => ("xor", Join::Before(llvm::XOr::NAME)),
        Combiner::MinUI => ("umin", Join::KeptIf(IntPredicate::Ule)),
        Combiner::MinSI => ("smin", Join::KeptIf(IntPredicate::Sle)),
        Combiner::MaxUI => ("umax", Join::KeptIf(IntPredicate::Uge)),
        Combiner::MaxSI => ("smax", Join::KeptIf(IntPredicate::Sge)),
        Combiner::MinNumF => ("fmin", Join::After(llvm::MinNum::NAME)),
        Combiner::MaxNumF => ("fmax", Join::After(llvm::MaxNum::NAME)),
        Combiner::MinimumF => ("fminimum", Join::After(llvm::Minimum::NAME)),
        Combiner::MaximumF => ("fmaximum", Join::After(llvm::Maximum::NAME)),
    }
}

/// The constant of type `ty` that changes nothing which it is combined with.
fn neutral(e: &mut Emitter, kind: Combiner, ty: Type) -> Matched<Value> {
    use Combiner::*;
    let element = scalar(e, ty);
    let width = element.scalar_width(e).unwrap_or(1);
    let bits = match (element.float_format(e), kind) {
        (Some(format), MaxNumF | MinNumF) => {
            Float::nan(format).or_miss("its type has no NaN")?.with_sign(kind == MinNumF).to_int_bits()
        }
        (Some(format), Add) => Float::from_f64(format, -0.0).to_int_bits(),
        (Some(format), MaximumF) => Float::from_f64(format, f64::NEG_INFINITY).to_int_bits(),
        (Some(format), MinimumF) => Float::from_f64(format, f64::INFINITY).to_int_bits(),
        (Some(format), _) => Float::from_f64(format, 1.0).to_int_bits(),
        (None, Mul) => Int::new(width, 1),
        (None, And | MinUI) => Int::new(width, -1),
        (None, MinSI) => Int::max_value(width, Reading::Signed),
        (None, MaxSI) => Int::min_value(width, Reading::Signed),
        (None, _) => Int::new(width, 0),
    };
    let value = from_lanes(e, ty, List::from_iter([bits])).or_miss("there is no constant of this type")?;
    Ok(e.make(llvm::Constant::new(ty, value)))
}

/// The converted type of the result, and the converted row and accumulator.
fn parts(e: &mut Emitter, op: Reduction) -> Matched<(Type, Value, Option<Value>)> {
    require_computable(e, result_type(e, op))?;
    let ty = e.type_of(op.result(e))?;
    let row = e.operand(op.source(e))?;
    Ok((ty, row, op.acc(e).map(|acc| e.operand(acc)).transpose()?))
}

fn require_computable(cx: &Context, ty: Type) -> Matched {
    let element = scalar(cx, ty);
    require(
        !element.is::<FloatType>(cx) || llvm::is_float(cx, element),
        "LLVM cannot compute with this float type",
    )
}

fn reduce(e: &mut Emitter, op: Reduction, (ty, row, acc): (Type, Value, Option<Value>)) -> Matched<Value> {
    let is_float = ty.is::<FloatType>(e);
    let (word, join) = intrinsic(op.combiner(e), is_float);
    let mut flags = FastMath::from(op.fastmath(e));
    if matches!(join, Join::Inside) && e.rw.converter::<LlvmTypes>()?.settings.reassociate {
        flags.bits |= FastMath::REASSOC.bits;
    }
    let mut operands = List::from_slice(&[row]);
    if let Join::Inside = join {
        operands.insert(0, acc.map_or_else(|| neutral(e, op.combiner(e), ty), Ok)?);
    }
    let flags = is_float.then(|| ("fastmathFlags", flags.intern(e)));
    let all = e.named(&["llvm.intr.vector.reduce.", word].concat(), &operands, ty, flags.as_slice());
    Ok(match (acc, join) {
        (None, _) | (_, Join::Inside) => all,
        (Some(acc), Join::Before(name)) => e.named(name, &[acc, all], ty, &[]),
        (Some(acc), Join::After(name)) => e.named(name, &[all, acc], ty, &[]),
        (Some(acc), Join::KeptIf(predicate)) => {
            let is_kept = e.make(llvm::ICmp::new(predicate, acc, all));
            e.make(llvm::Select::of([is_kept, acc, all]))
        }
    })
}

/// The number of lanes of a row, as an `i32`.
fn lane_count(e: &mut Emitter, row: Value) -> Matched<Value> {
    let (length, is_scalable) = dims_of(e, row)[0];
    let ty = e.int_type(32);
    require(length <= i32::MAX.into(), "the row is too long")?;
    let count = e.constant(ty, length)?;
    if !is_scalable {
        return Ok(count);
    }
    let factor = e.make(VScale::draft());
    let factor = e.make(IndexCast::of([factor]).result(ty));
    Ok(e.make(MulI::of([count, factor])))
}

patterns!(
    /// reduction  =>  vector.reduce, joined with the accumulator
    fn lower_reduction(rw: &mut Rewriter, op: Reduction) -> Matched {
        require_unmasked(rw, op)?;
        let e = &mut Emitter::new(rw)?;
        let parts = parts(e, op)?;
        let value = reduce(e, op, parts)?;
        rw.replace(op, [value])
    }

    /// mask(m) { reduction }  =>  vp.reduce, or a reduction with a neutral value in the lanes that are off
    fn lower_masked_reduction(rw: &mut Rewriter, around: Mask) -> Matched {
        let op: Reduction = around.masked(rw).and_then(|op| op.cast(rw)).or_miss("it masks no reduction")?;
        let e = &mut Emitter::new(rw)?;
        let (ty, row, acc) = parts(e, op)?;
        let mask = e.operand(around.mask(e))?;
        let kind = op.combiner(e);
        let value = if matches!(kind, Combiner::MaximumF | Combiner::MinimumF) {
            let others = neutral(e, kind, row.ty(e))?;
            let row = e.make(llvm::Select::of([mask, row, others]));
            reduce(e, op, (ty, row, acc))?
        } else {
            let start = acc.map_or_else(|| neutral(e, kind, ty), Ok)?;
            let count = lane_count(e, row)?;
            let (word, _) = intrinsic(kind, ty.is::<FloatType>(e));
            e.named(&["llvm.intr.vp.reduce.", word].concat(), &[start, row, mask, count], ty, &[])
        };
        rw.replace(around, [value])
    }

    /// fma  =>  the intrinsic, which unlike fmuladd rounds once
    fn lower_fma(rw: &mut Rewriter, op: Fma) -> Matched {
        require_one_row(rw, op.result(rw))?;
        require_computable(rw, result_type(rw, op))?;
        let e = &mut Emitter::new(rw)?;
        let operands = e.operands(&op.operands(e))?;
        let value = e.named("llvm.intr.fma", &operands, operands[0].ty(e), &[]);
        rw.replace(op, [value])
    }
);
