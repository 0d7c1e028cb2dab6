//! Functions and calls. A memref is passed as the scalars of its descriptor, or as a bare pointer, and
//! several results are returned as a struct.

use irlab_base::func::{Call, CallIndirect, Constant, Func, Return};
use irlab_kit::prelude::*;
use irlab_syntax::Reader;

use super::descriptor::{ALIGNED, ALLOCATED};
use super::emit::{Emitter, pass_on_attributes};
use super::types::LlvmTypes;
use super::wrappers;
use crate::llvm::{self, FuncType, pointer_type, void_type};

/// The attributes of a function that only steer this lowering.
pub const DIRECTIVES: [&str; 3] = ["llvm.linkage", "func.varargs", "llvm.readnone"];

const UNSUPPORTED: &str = "a type in the signature has no LLVM form under this calling convention";

patterns!(
    /// func.func  =>  llvm.func, with a wrapper for C if it has `llvm.emit_c_interface`
    fn lower_function(rw: &mut Rewriter, op: Func) -> Matched {
        let cx = rw.cx();
        let types = rw.converter::<LlvmTypes>()?;
        let FunctionType { inputs, results } = op.function_type(rw);
        let is_bare = types.is_bare(op.symbol_name(rw));
        let arguments: Vec<_> = inputs
            .iter()
            .map(|&ty| types.argument(cx, ty, is_bare))
            .collect::<Option<_>>()
            .or_miss(UNSUPPORTED)?;
        let result = types.results(cx, results, is_bare).or_miss(UNSUPPORTED)?.pop().unwrap_or(void_type(cx));
        let variadic = op.attribute(rw, "func.varargs") == Some(cx.bool_attr(true));
        let ty = FuncType { result, params: arguments.iter().flatten().copied().collect(), variadic }
            .checked(cx)
            .ok()
            .or_miss(UNSUPPORTED)?;
        let new = rw.create(llvm::Func::new(op.sym_name(rw), ty));
        copy_attributes(rw, &types, op, new, &arguments)?;
        if let Some(entry) = op.body(rw).entry(rw) {
            rw.move_blocks(op.body(rw), new.body(rw), None);
            rw.convert_signature(entry, &arguments)?;
        }
        if op.attribute(rw, "llvm.emit_c_interface").is_some() && !is_bare {
            require(!variadic, "a variadic function can have no C interface")?;
            wrappers::add(&mut Emitter::new(rw)?, op, new, &arguments, result)?;
        }
        rw.replace(op, [])
    }

    /// return  =>  llvm.return
    fn lower_return(rw: &mut Rewriter, op: Return) -> Matched {
        let cx = rw.cx();
        let types = rw.converter::<LlvmTypes>()?;
        let e = &mut Emitter::new(rw)?;
        let given = op.values(e);
        let is_bare = types.is_bare(op.parent(e).and_then(|function| function.symbol_name(e)));
        let packed = types.results(cx, &e.types(&given), is_bare).or_miss(UNSUPPORTED)?;
        let mut values = e.operands(&given)?;
        for (value, ty) in values.iter_mut().zip(e.types(&given)).filter(|(_, ty)| ty.is_memref(cx)) {
            if is_bare {
                *value = e.extract(*value, &[ALLOCATED]);
            } else if ty.is::<UnrankedMemRefType>(cx) {
                *value = e.relocate(op.op(), *value, true)?;
            }
        }
        if values.len() > 1 {
            let mut all = e.poison(packed[0]);
            for (position, value) in (0..).zip(values.drain(..)) {
                e.insert(&mut all, &[position], value);
            }
            values.push(all);
        }
        let new = rw.create(llvm::Return::of(values));
        pass_on_attributes(rw, op.op(), new.op(), &[]);
        rw.replace(op, [])
    }

    /// call  =>  llvm.call
    #[roots(Call, CallIndirect)]
    fn lower_call(rw: &mut Rewriter, op: Op) -> Matched {
        let cx = rw.cx();
        let types = rw.converter::<LlvmTypes>()?;
        let e = &mut Emitter::new(rw)?;
        let callee = op.cast::<Call>(e).map(|call| call.callee(e).root);
        let is_bare = types.is_bare(callee);
        let mut arguments = List::new();
        let packed = types.results(cx, &op.result_types(e), is_bare).or_miss(UNSUPPORTED)?;
        for original in op.operands(e) {
            let value = e.operand(original)?;
            let ty = original.ty(e);
            types.argument(cx, ty, is_bare).or_miss(UNSUPPORTED)?;
            match (ty.is_memref(cx), is_bare) {
                (false, _) => arguments.push(value),
                (true, true) => arguments.push(e.extract(value, &[ALIGNED])),
                (true, false) => arguments.extend(e.unpack(value, ty)),
            }
        }
        let call = e.rw.create(match callee {
            Some(name) => llvm::Call::direct(name, &arguments, &packed),
            None => llvm::Call::indirect(arguments[0], &arguments[1..], &packed),
        });
        pass_on_attributes(e, op, call.op(), &[]);
        let keeps_positions = arguments.len() == op.operand_slice(e).len() && op.results(e).len() < 2;
        let kept: &[&str] =
            if keeps_positions { &["no_inline", "arg_attrs", "res_attrs"] } else { &["no_inline"] };
        for &name in kept {
            e.rw.set_attribute(call.op(), name, op.attribute(e.rw, name));
        }
        let mut results: List<Value> = call.results(e).collect();
        if op.results(e).len() > 1 {
            results =
                (0..op.results(e).len() as i64).map(|position| e.extract(results[0], &[position])).collect();
        }
        for (value, ty) in results.iter_mut().zip(op.result_types(e)).filter(|(_, ty)| ty.is_memref(cx)) {
            if is_bare {
                let descriptor = e.ty(ty)?;
                *value = e.describe_static(descriptor, ty, *value)?;
            } else if ty.is::<UnrankedMemRefType>(cx) {
                *value = e.relocate(op, *value, false)?;
            }
        }
        rw.replace(op, results)
    }

    /// func.constant  =>  llvm.mlir.addressof
    fn lower_function_value(rw: &mut Rewriter, op: Constant) -> Matched {
        let address = rw.create(llvm::AddressOf::new(pointer_type(rw, 0), op.value(rw).root));
        pass_on_attributes(rw, op.op(), address.op(), &[]);
        rw.replace(op, address.results(rw))
    }
);

fn copy_attributes(
    rw: &mut Rewriter,
    types: &LlvmTypes,
    old: Func,
    new: llvm::Func,
    arguments: &[List<Type>],
) -> Matched {
    let cx = rw.cx();
    let function = new.op();
    pass_on_attributes(rw, old.op(), function, &DIRECTIVES);
    rw.set_attribute(function, irlab_ir::SYMBOL_VISIBILITY, old.attribute(rw, irlab_ir::SYMBOL_VISIBILITY));
    if let Some(linkage) = old.attribute(rw, "llvm.linkage") {
        require(linkage.def(cx).name == "llvm.linkage", "its `llvm.linkage` is not a `#llvm.linkage<…>`")?;
        rw.set_attribute(function, "linkage", Some(linkage));
    }
    if old.attribute(rw, "llvm.readnone").is_some() {
        const NONE: &str = "#llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>";
        rw.set_attribute(
            function,
            "memory_effects",
            Reader::new(cx, cx.add_file("", NONE, (1, 1)), NONE, false).attr().ok(),
        );
    }
    if old.function_type(rw).results.len() == 1 {
        rw.set_attribute(function, "res_attrs", old.attribute(rw, "res_attrs"));
    }
    let Some(dictionaries) = old.arg_attrs(rw) else { return Ok(()) };
    // What is said of a memref is not true of each of its parts.
    let converted = |(&dictionary, parts): (&Attr, &List<Type>)| {
        let entries = dictionary
            .get::<DictionaryAttr>(cx)
            .filter(|_| parts.len() == 1)
            .map(|dict| dict.entries.clone())
            .unwrap_or_default();
        let names_pointee = |name: Name| {
            matches!(name.bytes(cx), b"llvm.byval" | b"llvm.byref" | b"llvm.sret" | b"llvm.inalloca")
        };
        let retyped = |value: Attr| {
            Some(TypeAttr { value: types.one(cx, value.get::<TypeAttr>(cx)?.value)? }.intern(cx))
        };
        let entries = entries
            .into_iter()
            .map(|(name, value)| (name, retyped(value).filter(|_| names_pointee(name)).unwrap_or(value)));
        std::iter::repeat_n(cx.dictionary(entries.collect()), parts.len())
    };
    wrappers::set_argument_attributes(
        rw,
        function,
        dictionaries.iter().zip(arguments).flat_map(converted).collect(),
    );
    Ok(())
}
