//! Accesses to memory that other threads see in one piece.

use irlab_ir::{Derivation, Rule};
use irlab_kit::prelude::*;

use super::rules::*;
use super::{Instruction, Ordering, PointerType, PpcFp128Type, StructType, Transfer, is_float};

keywords! {
    /// an operation of `llvm.atomicrmw`
    AtomicOperation: 64 {
        Xchg: "xchg", Add: "add", Sub: "sub", And: "_and", Nand: "nand", Or: "_or", Xor: "_xor",
        Max: "max", Min: "min", UMax: "umax", UMin: "umin",
        FAdd: "fadd", FSub: "fsub", FMax: "fmax", FMin: "fmin",
        UIncWrap: "uinc_wrap", UDecWrap: "udec_wrap", USubCond: "usub_cond", USubSat: "usub_sat",
        FMaximum: "fmaximum", FMinimum: "fminimum",
    }
}

/// A struct of a field's type and an `i1`.
#[allow(non_snake_case)]
const fn WithSuccess(field: &'static str) -> Rule {
    const HOW: Derivation = Derivation {
        summary: "a struct of `i1` after the type of",
        derive: |cx, ty| StructType::literal([ty, cx.bool_type()]).checked(cx).ok(),
    };
    Rule::Derived(field, &HOW)
}

ops! {
    /// Combines a value with the one in memory, stores that, and gives the old one.
    AtomicRmw = "llvm.atomicrmw": Instruction {
        operands: { ptr: Pointer, val: Any }
        properties: { bin_op: AtomicOperation, ordering: Ordering }
        results: { res: SameAs(val) }
        format: "(`volatile` $volatile_^)? $bin_op $ptr `,` $val (`syncscope` `(` $syncscope^ `)`)? $ordering \
                 attr-dict `:` type($ptr) `,` type($val)",
        verify: verify_update,
        implements: ReadsIntegers(reading_of_update),
    }

    /// Stores a value if memory holds the expected one. It gives the old value, and whether it stored.
    CmpXchg = "llvm.cmpxchg": Instruction {
        operands: { ptr: Pointer, expected: SameAs(val), val: IntOrPointer }
        properties: { success_ordering: Ordering, failure_ordering: Ordering, weak: Flag }
        results: { res: WithSuccess(val) }
        format: "(`weak` $weak^)? (`volatile` $volatile_^)? $ptr `,` $expected `,` $val (`syncscope` `(` $syncscope^ `)`)? \
                 $success_ordering $failure_ordering attr-dict `:` type($ptr) `,` type($val)",
        verify: verify_exchange,
    }

    /// Orders the accesses before it and after it.
    Fence = "llvm.fence" {
        properties: { ordering: Ordering, syncscope: Optional(Str) }
        format: "(`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict",
        verify: verify_fence,
    }
}

impl Ordering {
    /// Whether it is `monotonic` or stronger.
    pub(super) fn is_ordered(self) -> bool {
        !matches!(self, Self::NotAtomic | Self::Unordered)
    }
}

fn verify_type(ir: &Ir, ty: Type) -> Result {
    let width = ty.signless_width(ir).or_else(|| ty.scalar_width(ir).filter(|_| is_float(ir, ty)));
    let fits = width.is_some_and(|width| width >= 8 && width.is_power_of_two());
    if fits || ty.is::<PointerType>(ir) || ty.is::<PpcFp128Type>(ir) {
        return Ok(());
    }
    let help = message!("use a pointer, or a number whose width is a power of two and at least 8");
    Err(error!("has the unsupported type {} for atomic access", ty).help(help))
}

/// Checks a load or a store, which can be neither `acq_rel` nor `opposite`.
pub(super) fn verify_access(ir: &Ir, access: Transfer, value: Value, opposite: Ordering) -> Result {
    let ordering = access.ordering(ir);
    if ordering == Ordering::NotAtomic {
        ensure!(access.syncscope(ir).is_none(), "is not atomic, so it cannot have a `syncscope`");
        return Ok(());
    }
    verify_type(ir, value.ty(ir))?;
    let name = if opposite == Ordering::Release { "release" } else { "acquire" };
    ensure!(
        ordering != opposite && ordering != Ordering::AcqRel,
        "cannot have the ordering `{}` or `acq_rel`",
        name
    );
    ensure!(access.alignment(ir).is_some(), "expected alignment for atomic access");
    Ok(())
}

fn reading_of_update(ir: &Ir, op: Op) -> Option<Reading> {
    use AtomicOperation::*;
    match op.cast::<AtomicRmw>(ir)?.bin_op(ir) {
        Max | Min => Some(Reading::Signed),
        UMax | UMin | UIncWrap | UDecWrap | USubCond | USubSat => Some(Reading::Unsigned),
        _ => None,
    }
}

fn verify_ordered(ordering: Ordering) -> Result {
    ensure!(ordering.is_ordered(), "ordering must be at least `monotonic`");
    Ok(())
}

fn verify_update(ir: &Ir, update: AtomicRmw) -> Result {
    use AtomicOperation::*;
    let ty = update.val(ir).ty(ir);
    match update.bin_op(ir) {
        Xchg => verify_type(ir, ty)?,
        FAdd | FSub | FMax | FMin | FMaximum | FMinimum => {
            let fits = is_float(ir, scalar_of(ir, ty)) && !is_scalable(ir, ty);
            ensure!(fits, "needs a float or a fixed vector of floats for this operation, not {}", ty)
        }
        _ => {
            let fits = matches!(ty.signless_width(ir), Some(8 | 16 | 32 | 64));
            ensure!(fits, "needs an integer of 8, 16, 32 or 64 bits for this operation, not {}", ty)
        }
    }
    verify_ordered(update.ordering(ir))
}

fn verify_exchange(ir: &Ir, exchange: CmpXchg) -> Result {
    let failure = exchange.failure_ordering(ir);
    verify_type(ir, exchange.val(ir).ty(ir))?;
    verify_ordered(exchange.success_ordering(ir))?;
    ensure!(
        !matches!(failure, Ordering::Release | Ordering::AcqRel),
        "failure ordering cannot be `release` or `acq_rel`"
    );
    verify_ordered(failure)
}

fn verify_fence(ir: &Ir, fence: Fence) -> Result {
    let is_strong = fence.ordering(ir).is_ordered() && fence.ordering(ir) != Ordering::Monotonic;
    ensure!(is_strong, "can be given only the orderings `acquire`, `release`, `acq_rel` and `seq_cst`");
    Ok(())
}
