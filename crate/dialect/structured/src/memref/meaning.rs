//! What the ops of `memref` do, but for those that make views.

use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_ir::{Attachment, View as _};
use irlab_kit::prelude::*;
use irlab_run::{
    Compiler, Datum, Defines, Definition, Fallible, MemRef, Operation, Storage, Strides, meanings,
    unsupported,
};

use super::*;
use crate::sizes::{dim, rank, result_sizes};

meanings! { |c, op|
    Alloc => allocate(c, op.op(), Storage::Heap);
    Alloca => allocate(c, op.op(), Storage::Stack);
    Realloc => reallocate(c, op);
    Dealloc => c.perform(op.op(), |m, x| m.free(x[0].memref()?.allocated));
    AllocaScope => {
        let depth = c.new_slot();
        c.define(depth, |m| Ok((m.memory.stack_depth() as i64).into()));
        c.enter(op.op())?;
        c.emit(move |m| m[depth].number().map(|depth| m.unwind(depth as usize)));
        Ok(())
    };
    AllocaScopeReturn, AtomicYield => c.yield_operands(op.op());
    GetGlobal => {
        if !is_identity(c, ranked(c, op.result(c))) { return unsupported("has a layout, for which MLIR does not say where the initial elements lie"); }
let symbol = c.symbol(op.op(), op.global(c))?;
        let sizes = ranked(c, op.result(c)).shape.clone();
        c.apply(op.op(), move |m, _| Ok(MemRef::contiguous(m.address_of(symbol)?, &sizes).into()))
    };

    Load => {
        c.load_element(c.slot(op.result(c)), c.slot(op.memref(c)), &c.form(op.result(c)), &c.slots(&op.indices(c)));
        Ok(())
    };
    Store => {
        c.store_element(c.slot(op.value(c)), c.slot(op.memref(c)), &c.form(op.value(c)), &c.slots(&op.indices(c)));
        Ok(())
    };
    AtomicRmw => combine_atomically(c, op);
    GenericAtomicRmw => update_atomically(c, op);
    Prefetch => Ok(());
    Copy => {
        let element = c.form(op.source(c)).element().clone();
        c.perform(op.op(), move |m, x| {
            let contents = m.read_all(x[0].memref()?, &element)?;
            m.write_all(x[1].memref()?, &element, &contents)
        })
    };

    Dim => dim(c, op.op());
    Rank => rank(c, op.op());
    ExtractAlignedPointer => c.view(op.op(), |_, x| Ok(Datum::Bits(x[0].memref()?.aligned)));
    ExtractStridedMetadata => extract_metadata(c, op);
}

pub const DEFINITIONS: &[Attachment] = &[
    Attachment::to_op::<Global>(&Defines(|ir, op| {
        let global = Global::wrap(op);
        let value = global.initial_value(ir);
        let is_unset = value.is_some_and(|value| value.is::<UnitAttr>(ir));
        Definition::Global {
            ty: global.memref_type(ir),
            value,
            initializer: None,
            is_constant: global.constant(ir),
            is_unset,
        }
    })),
    Attachment::to_dialect(
        "builtin",
        &Strides(|cx, memref| Layout::of(cx, memref).map(|it| (it.strides, it.offset))),
    ),
];

impl From<AtomicKind> for Operation {
    fn from(kind: AtomicKind) -> Self {
        match kind {
            AtomicKind::AddF | AtomicKind::AddI => Self::Add,
            AtomicKind::MulF | AtomicKind::MulI => Self::Mul,
            AtomicKind::AndI => Self::And,
            AtomicKind::OrI => Self::Or,
            AtomicKind::XOrI => Self::Xor,
            AtomicKind::Assign => Self::Replace,
            AtomicKind::MaximumF => Self::Maximum,
            AtomicKind::MinimumF => Self::Minimum,
            AtomicKind::MaxNumF => Self::MaxNum,
            AtomicKind::MinNumF => Self::MinNum,
            AtomicKind::MaxS => Self::Max(Signed),
            AtomicKind::MaxU => Self::Max(Unsigned),
            AtomicKind::MinS => Self::Min(Signed),
            AtomicKind::MinU => Self::Min(Unsigned),
        }
    }
}

fn allocate(c: &mut Compiler, op: Op, storage: Storage) -> Fallible {
    let sizes = result_sizes(c, op, &Allocation::wrap(op).sizes(c));
    let form = c.memref_form(op.result_at(c, 0))?;
    let has_symbols = !Allocation::wrap(op).symbols(c).is_empty();
    let symbols = if has_symbols { symbolic_layout(c, Allocation::wrap(op)) } else { List::new() };
    c.apply(op, move |m, _| {
        let mut open = MemRef::default();
        if let Some((&offset, strides)) = m.numbers(&symbols)?.split_first() {
            open = MemRef { offset, strides: strides.into(), ..open };
        }
        Ok(m.buffer(storage, &form, &m.numbers(&sizes)?, &open)?.into())
    })
}

/// Slots with the offset and the strides that the symbols of an allocation give, if its layout is spelled by strides.
fn symbolic_layout(c: &mut Compiler, op: Allocation) -> List<irlab_run::Slot> {
    let layout =
        ranked(c.ir, op.memref(c)).layout.and_then(|layout| layout.get::<StridedLayoutAttr>(c.ir.cx()));
    let Some(StridedLayoutAttr { strides, offset }) = layout else { return List::new() };
    let numbers =
        irlab_kit::op_fold_result::OpFoldResult::list(&[&[*offset], &strides[..]].concat(), &op.symbols(c));
    crate::sizes::slots_of(c, &numbers)
}

fn reallocate(c: &mut Compiler, op: Realloc) -> Fallible {
    let sizes = result_sizes(c, op.op(), op.size(c).as_slice());
    let form = c.memref_form(op.memref(c))?;
    c.apply(op.op(), move |m, x| {
        let old = x[0].memref()?;
        let new = m.buffer(Storage::Heap, &form, &m.numbers(&sizes)?, &MemRef::default())?;
        let size = form.element.size();
        m.move_bytes(
            old.address(&[0], size),
            new.aligned,
            size.saturating_mul(old.sizes[0].min(new.sizes[0]) as u64),
        )?;
        m.free(old.allocated)?;
        Ok(new.into())
    })
}

fn combine_atomically(c: &mut Compiler, op: AtomicRmw) -> Fallible {
    let [old, value, memref] = [op.result(c), op.value(c), op.memref(c)].map(|value| c.slot(value));
    let indices = c.slots(&op.indices(c));
    let form = c.form(op.value(c));
    let operation = Operation::from(op.combiner(c));
    let new = c.new_slot();
    c.load_element(old, memref, &form, &indices);
    let element = form.clone();
    c.define(new, move |m| operation.plain(&element, &m[old], &m[value]));
    c.store_element(new, memref, &form, &indices);
    Ok(())
}

fn update_atomically(c: &mut Compiler, op: GenericAtomicRmw) -> Fallible {
    let [old, memref] = [op.result(c), op.memref(c)].map(|value| c.slot(value));
    let indices = c.slots(&op.indices(c));
    let form = c.form(op.result(c));
    c.load_element(old, memref, &form, &indices);
    c.copy(&c.argument_slots(op.body(c)), &[old]);
    for new in c.body(op.body(c)) {
        c.store_element(new, memref, &form, &indices);
    }
    Ok(())
}

fn extract_metadata(c: &mut Compiler, op: ExtractStridedMetadata) -> Fallible {
    let count = op.op().results(c).len();
    c.apply_all(op.op(), move |_, x| {
        let Datum::MemRef(memref) = &x[0] else { return Ok(List::from_elem(Datum::Poison, count)) };
        let base = MemRef { allocated: memref.allocated, ..MemRef::contiguous(memref.aligned, &[]) };
        let numbers = [&[memref.offset], &memref.sizes[..], &memref.strides[..]].concat();
        Ok([base.into()].into_iter().chain(numbers.into_iter().map(Datum::from)).collect())
    })
}
