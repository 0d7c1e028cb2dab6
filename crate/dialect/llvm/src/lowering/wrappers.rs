//! The C interface of a function: `_mlir_ciface_f` takes each descriptor by pointer, and gives a
//! struct through a pointer that comes first.

use irlab_base::func::Func;
use irlab_kit::prelude::*;

use super::emit::{Emitter, pass_on_attributes};
use super::func::DIRECTIVES;
use crate::llvm::{self, FuncType, StructType, pointer_type, void_type};

/// If `lowered` has a body, defines the C function to call it. If not, declares the C function, and
/// gives `lowered` a body that calls that. `parts` has the types that each argument became.
pub fn add(
    e: &mut Emitter,
    original: Func,
    lowered: llvm::Func,
    parts: &[List<Type>],
    result: Type,
) -> Matched {
    let cx = e.cx();
    let inputs = &original.function_type(e).inputs;
    let pointer = pointer_type(cx, 0);
    let void = void_type(cx);
    let is_indirect = result.is::<StructType>(cx);
    let own = inputs.iter().zip(parts).map(|(&ty, parts)| if ty.is_memref(cx) { pointer } else { parts[0] });
    let params: List<Type> = is_indirect.then_some(pointer).into_iter().chain(own).collect();
    let ty =
        FuncType { result: if is_indirect { void } else { result }, params: params.clone(), variadic: false }
            .intern(cx);
    let name = cx.name([b"_mlir_ciface_", original.sym_name(e).bytes(cx)].concat());
    let wrapper = e.rw.create(llvm::Func::new(name, ty));
    pass_on_attributes(e, original.op(), wrapper.op(), &DIRECTIVES);
    e.rw.set_attribute(
        wrapper.op(),
        irlab_ir::SYMBOL_VISIBILITY,
        original.attribute(e.rw, irlab_ir::SYMBOL_VISIBILITY),
    );
    let given = original.arg_attrs(e).unwrap_or_default().iter().copied();
    set_argument_attributes(
        e,
        wrapper.op(),
        is_indirect.then(|| cx.dictionary(List::new())).into_iter().chain(given).collect(),
    );
    if !is_indirect {
        e.rw.set_attribute(wrapper.op(), "res_attrs", original.attribute(e.rw, "res_attrs"));
    }

    let results = (result != void).then_some(result);
    let (caller, types) =
        if lowered.is_declaration(e) { (lowered, parts.concat()) } else { (wrapper, params.to_vec()) };
    let entry = e.rw.append_block(caller.body(e.rw), &types);
    e.set_place(Place::End(entry));
    let mut received = entry.arguments(e).into_iter();
    let mut passed = List::new();
    let returned: List<Value> = if caller == wrapper {
        let out = if is_indirect { received.next() } else { None };
        for (&ty, value) in inputs.iter().zip(received) {
            if ty.is_memref(cx) {
                let descriptor_type = e.ty(ty)?;
                let descriptor = e.load(descriptor_type, value);
                passed.extend(e.unpack(descriptor, ty));
            } else {
                passed.push(value);
            }
        }
        let call = e.rw.create(llvm::Call::direct(original.sym_name(e.rw), &passed, results.as_slice()));
        if let Some(out) = out {
            e.store(call.result_at(e, 0), out);
            List::new()
        } else {
            call.results(e).collect()
        }
    } else {
        e.rw.set_attribute(lowered.op(), "linkage", Some(llvm::linkage(cx, "private")));
        let out = is_indirect.then(|| e.number(1)).map(|one| e.alloca(result, one));
        passed.extend(out);
        for (&ty, parts) in inputs.iter().zip(parts) {
            let values: List<Value> = received.by_ref().take(parts.len()).collect();
            if ty.is_memref(cx) {
                let descriptor_type = e.ty(ty)?;
                let descriptor = e.pack(descriptor_type, &values);
                passed.push(e.spill(descriptor));
            } else {
                passed.push(values[0]);
            }
        }
        let call =
            e.rw.create(llvm::Call::direct(name, &passed, results.filter(|_| out.is_none()).as_slice()));
        call.results(e).chain(out.map(|out| e.load(result, out))).collect()
    };
    e.rw.create(llvm::Return::of(returned));
    Ok(())
}

/// Sets a dictionary for each argument of a function, unless all are empty.
pub fn set_argument_attributes(rw: &mut Rewriter, function: Op, elements: List<Attr>) {
    let empty = rw.dictionary(List::new());
    if elements.iter().any(|&dictionary| dictionary != empty) {
        rw.set_attribute(function, "arg_attrs", Some(ArrayAttr { elements }.intern(rw)));
    }
}
