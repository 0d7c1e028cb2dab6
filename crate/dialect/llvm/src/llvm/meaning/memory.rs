//! What the ops of `llvm` do with memory and with symbols.

use irlab_base::dlti::DataLayout;
use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_ir::{Attachment, View as _};
use irlab_kit::prelude::*;
use irlab_run::{
    Compiler, Datum, Defines, Definition, Fallible, Form, Memory, Operation, Storage, meanings, unsupported,
};

use super::setting;
use crate::llvm::*;

meanings! { |c, op|
    ["llvm.intr.memcpy", "llvm.intr.memmove"] => c.perform(op, |m, x| m.move_bytes(x[1].address()?, x[0].address()?, x[2].address()?));
    ["llvm.intr.memset"] => c.perform(op, |m, x| m.fill_bytes(x[0].address()?, &x[1], x[2].address()?));
    ["llvm.intr.memcpy.inline"] => {
        let size = setting(c, op, "len") as u64;
        c.perform(op, move |m, x| m.move_bytes(x[1].address()?, x[0].address()?, size))
    };
    ["llvm.intr.memset.inline"] => {
        let size = setting(c, op, "len") as u64;
        c.perform(op, move |m, x| m.fill_bytes(x[0].address()?, &x[1], size))
    };
    ;
    AddressOf => c.address(op.op(), op.global_name(c));
    DsoLocalEquivalent => c.address(op.op(), op.function_name(c));
    Alloca => {
        let size = sized(c, op.op(), op.elem_type(c))?.size();
        c.apply(op.op(), move |m, x| Ok(Datum::Bits(m.allocate(Storage::Stack, size.saturating_mul(x[0].address()?))?)))
    };
    StackSave => c.apply(op.op(), |m, _| Ok((m.memory.stack_depth() as i64).into()));
    StackRestore => c.perform(op.op(), |m, x| x[0].number().map(|depth| m.unwind(depth as usize)));
    GetElementPtr => element_pointer(c, op);
    Load => {
        let address = c.slot(op.addr(c));
        let form = c.result_form(op.op());
        c.define(c.slot(op.res(c)), move |m| m.load(m[address].address()?, &form));
        Ok(())
    };
    Store => {
        let form = c.form(op.value(c));
        c.perform(op.op(), move |m, x| m.store(x[1].address()?, &form, &x[0]))
    };
    AtomicRmw => combine_atomically(c, op);
    CmpXchg => exchange(c, op);
    Fence => Ok(());
}

pub const DEFINITIONS: &[Attachment] = &[
    Attachment::to_op::<Func>(&Defines(|ir, op| {
        let function = Func::wrap(op);
        let ty = function.function_type(ir);
        Definition::Function {
            inputs: ty.params.clone(),
            results: ty.results(ir).into(),
            body: function.body(ir),
            by_value: by_value(ir, function),
        }
    })),
    Attachment::to_op::<Global>(&Defines(|ir, op| {
        let global = Global::wrap(op);
        let value = global.value(ir);
        let initializer = global.initializer(ir);
        let is_declared = matches!(global.linkage(ir), "external" | "extern_weak");
        Definition::Global {
            ty: global.global_type(ir),
            value,
            initializer: Some(initializer),
            is_constant: global.constant(ir),
            is_unset: value.is_none() && initializer.is_empty(ir) && !is_declared,
        }
    })),
];

/// The position of each argument that is passed by value, and the type that it points to.
fn by_value(ir: &Ir, function: Func) -> Vec<(usize, Type)> {
    let pointee = |attributes: &Attr| {
        Some(attributes.get::<DictionaryAttr>(ir)?.get(ir, "llvm.byval")?.get::<TypeAttr>(ir)?.value)
    };
    let all = function.arg_attrs(ir).unwrap_or_default().iter().enumerate();
    all.filter_map(|(position, attributes)| Some((position, pointee(attributes)?))).collect()
}

/// The form of a type whose size an op needs.
fn sized(c: &Compiler, op: Op, ty: Type) -> Fallible<Form> {
    let layout = DataLayout::at(c.ir, op);
    let is_odd = |pointer: Type| {
        pointer.is::<PointerType>(c) && layout.footprint(pointer).is_some_and(|it| it.size != 64)
    };
    if layout.typed_entries().any(|(key, _)| is_odd(key)) {
        return unsupported("is for a machine whose pointers do not have 64 bits");
    }
    match c.forms().of(ty) {
        Form::Opaque => unsupported("needs the size of a type that irlab cannot run"),
        form => Ok(form),
    }
}

fn element_pointer(c: &mut Compiler, op: GetElementPtr) -> Fallible {
    let whole = Form::Repeated(0, sized(c, op.op(), op.elem_type(c))?.into());
    let mut form = &whole;
    let mut fixed = 0i64;
    let mut strides = Vec::new();
    for index in op.indices(c) {
        let position = if let GepIndex::Constant(position) = index { position } else { 0 };
        let member = form.member(position as usize);
        match (form, index) {
            (Form::Record(record), _) => {
                fixed = fixed.wrapping_add(record.fields[position as usize].0 as i64)
            }
            (_, GepIndex::Constant(_)) => {
                fixed = fixed.wrapping_add(i64::from(position).wrapping_mul(member.size() as i64))
            }
            (_, GepIndex::Dynamic(_)) => strides.push(member.size() as i64),
        }
        form = member;
    }
    c.lanewise(op.op(), move |x| {
        if x.iter().any(|operand| operand.is_poison()) {
            return Ok(Datum::Poison);
        }
        let mut bytes = fixed;
        for (index, &stride) in x[1..].iter().zip(&strides) {
            bytes = bytes.wrapping_add(index.number()?.wrapping_mul(stride));
        }
        Ok(Datum::Bits(Memory::advance(x[0].address()?, bytes)))
    })
}

fn combine_atomically(c: &mut Compiler, op: AtomicRmw) -> Fallible {
    use AtomicOperation::*;
    let operation = match op.bin_op(c) {
        Xchg => Operation::Replace,
        Add | FAdd => Operation::Add,
        Sub | FSub => Operation::Sub,
        And => Operation::And,
        Or => Operation::Or,
        Xor => Operation::Xor,
        Max => Operation::Max(Signed),
        Min => Operation::Min(Signed),
        UMax => Operation::Max(Unsigned),
        UMin => Operation::Min(Unsigned),
        FMax => Operation::MaxNum,
        FMin => Operation::MinNum,
        FMaximum => Operation::Maximum,
        FMinimum => Operation::Minimum,
        Nand | UIncWrap | UDecWrap | USubCond | USubSat => {
            return unsupported("combines in a way that irlab cannot run");
        }
    };
    let form = c.result_form(op.op());
    c.apply(op.op(), move |m, x| {
        let old = m.load(x[0].address()?, &form)?;
        m.store(x[0].address()?, &form, &operation.plain(&form, &old, &x[1])?)?;
        Ok(old)
    })
}

fn exchange(c: &mut Compiler, op: CmpXchg) -> Fallible {
    let form = c.form(op.val(c));
    c.apply(op.op(), move |m, x| {
        let old = m.load(x[0].address()?, &form)?;
        // What was never set may be taken for anything, and so for what a load has just given.
        let is_expected = old.is_poison() || old.number()? == x[1].number()?;
        if is_expected {
            m.store(x[0].address()?, &form, &x[2])?;
        }
        Ok(Datum::list(vec![old, is_expected.into()]))
    })
}
