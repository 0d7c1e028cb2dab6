//! Updates of an element that other threads see in one piece.

use irlab_base::builtin::UnrealizedCast;
use irlab_ir::Mapping;
use irlab_kit::prelude::*;
use irlab_structured::memref::{AtomicKind, AtomicRmw, GenericAtomicRmw};

use crate::llvm::{self, AtomicOperation, Ordering};
use crate::lowering::emit::{Emitter, branching_region};

/// `None` for those that LLVM does not have.
fn operation(kind: AtomicKind) -> Option<AtomicOperation> {
    Some(match kind {
        AtomicKind::AddF => AtomicOperation::FAdd,
        AtomicKind::AddI => AtomicOperation::Add,
        AtomicKind::AndI => AtomicOperation::And,
        AtomicKind::Assign => AtomicOperation::Xchg,
        AtomicKind::MaximumF => AtomicOperation::FMaximum,
        AtomicKind::MaxNumF => AtomicOperation::FMax,
        AtomicKind::MaxS => AtomicOperation::Max,
        AtomicKind::MaxU => AtomicOperation::UMax,
        AtomicKind::MinimumF => AtomicOperation::FMinimum,
        AtomicKind::MinNumF => AtomicOperation::FMin,
        AtomicKind::MinS => AtomicOperation::Min,
        AtomicKind::MinU => AtomicOperation::UMin,
        AtomicKind::OrI => AtomicOperation::Or,
        AtomicKind::XOrI => AtomicOperation::Xor,
        AtomicKind::MulF | AtomicKind::MulI => return None,
    })
}

/// The width of an element, if LLVM can update one in one step.
fn atomic_width(e: &mut Emitter, memref: Value) -> Matched<u32> {
    let width = e.element_of(memref)?.scalar_width(e);
    let width = width.filter(|&width| width >= 8 && width.is_power_of_two());
    width.or_miss("the width of an element is not a power of two from 8 on")
}

fn bitcast(e: &mut Emitter, value: Value, ty: Type) -> Value {
    if value.ty(e) == ty { value } else { e.make(llvm::Bitcast::of([value]).result(ty)) }
}

/// Replaces an op by a loop that tries to exchange the element for its `update` until nothing has
/// come between. Floats are compared by their bits, so that the loop also ends on a NaN.
fn exchange_in_loop(
    e: &mut Emitter,
    op: Op,
    memref: Value,
    indices: &[Value],
    update: &mut dyn FnMut(&mut Emitter, Value) -> Matched<Value>,
) -> Matched {
    let ty = e.element_of(memref)?;
    let width = atomic_width(e, memref)?;
    let bits = e.int_type(width);
    let region = branching_region(e, op)?;
    let (before, after) = e.split_block(op);
    let attempt = e.append_block(region, &[bits]);
    e.move_block(attempt, region, Some(after));

    e.set_place(Place::End(before));
    let address = e.element_address(memref, indices, false)?;
    let first = e.load(bits, address);
    e.create(llvm::Br::of([first]).successors(&[attempt]));

    e.set_place(Place::End(attempt));
    let expected = attempt.argument(e, 0);
    let old = bitcast(e, expected, ty);
    let new = update(e, old)?;
    let new = bitcast(e, new, bits);
    let exchange = llvm::CmpXchg::of([address, expected, new])
        .success_ordering(Ordering::AcqRel)
        .failure_ordering(Ordering::Monotonic);
    let outcome = e.make(exchange);
    let found = e.extract(outcome, &[0]);
    let is_done = e.extract(outcome, &[1]);
    let result = bitcast(e, found, ty);
    e.create(llvm::CondBr::of([is_done]).false_values(&[found]).successors(&[after, attempt]));
    e.rw.replace(op, [result])
}

patterns!(
    /// atomic_rmw  =>  llvm.atomicrmw, or for a product a loop
    fn lower_atomic(rw: &mut Rewriter, op: AtomicRmw) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let kind = op.combiner(e);
        let ty = op.value(e).ty(e);
        let memref = op.memref(e);
        let indices = op.indices(e);
        let width = atomic_width(e, memref)?;
        let is_float = ty.is::<FloatType>(e);
        require(
            !is_float || llvm::is_float(e, ty) || kind == AtomicKind::Assign,
            "LLVM cannot compute with this float type",
        )?;
        let Some(operation) = operation(kind) else {
            let factor = e.operand(op.value(e))?;
            return exchange_in_loop(e, op.op(), memref, &indices, &mut |e, old| {
                Ok(if is_float { e.make(llvm::FMul::of([old, factor])) } else { e.mul(old, factor) })
            });
        };
        require(is_float || width <= 64 || kind == AtomicKind::Assign, "it has more than 64 bits")?;
        let address = e.element_address(memref, &indices, false)?;
        let mut update = llvm::AtomicRmw::of([address, e.operand(op.value(e))?]);
        rw.replace_with(op, update.bin_op(operation).ordering(Ordering::AcqRel))
    }

    /// generic_atomic_rmw  =>  a loop that tries to exchange the element until nothing has come between
    fn lower_atomic_region(rw: &mut Rewriter, op: GenericAtomicRmw) -> Matched {
        let inner = body_of(rw, op.body(rw))?;
        let current = inner.block.argument(rw, 0);
        let memref = op.memref(rw);
        let indices = op.indices(rw);
        exchange_in_loop(&mut Emitter::new(rw)?, op.op(), memref, &indices, &mut |e, mut old| {
            // The ops of the region are not yet converted, so they take the element in its own type.
            let is_converted = old.ty(e) != current.ty(e);
            if is_converted {
                old = e.make(UnrealizedCast::of([old]).result(current.ty(e)));
            }
            let mut mapping = Mapping::default();
            mapping.insert(current, old);
            for original in inner.block.ops(e).filter(|&original| original != inner.end).collect::<Vec<_>>() {
                e.clone_op(original, &mut mapping);
            }
            let new = mapping.get(inner.end.operand(e, 0));
            if is_converted { e.operand(new) } else { Ok(new) }
        })
    }
);
