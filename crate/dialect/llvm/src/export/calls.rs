//! Calls of functions, of intrinsics and of assembly.

use irlab_ir::View;
use irlab_kit::prelude::*;

use super::instructions::{fast_math, opcode};
use super::text::{address_space, flag, identifier, quoted};
use super::{Exporter, attributes, look_up};
use crate::llvm::{self, AsmDialect, PointerType};

/// The properties of intrinsics that LLVM takes as their last arguments, in order.
#[rustfmt::skip]
const IMMEDIATES: &[&str] = &[
    "len", "isVolatile", "is_int_min_poison", "is_zero_poison", "bit", "rw", "hint", "cache", "prob",
    "failureKind", "pos", "rows", "columns", "lhs_rows", "lhs_columns", "rhs_columns",
];

const RENAMED: &[(&str, &str)] = &[("vastart", "va_start"), ("vaend", "va_end"), ("vacopy", "va_copy")];

/// The intrinsic whose result LLVM has dropped. It is false.
pub const VOID_IN_LLVM: &str = "llvm.intr.coro.end";

/// How many fixed parameters an intrinsic has, if it is variadic.
fn fixed_parameters(intrinsic: &str) -> Option<usize> {
    match intrinsic.strip_prefix("llvm.")? {
        "localescape" | "experimental.deoptimize" | "icall.branch.funnel" | "fake.use" => Some(0),
        "experimental.guard" => Some(1),
        "experimental.stackmap" => Some(2),
        "experimental.patchpoint" | "experimental.patchpoint.void" => Some(4),
        "experimental.gc.statepoint" => Some(5),
        _ => None,
    }
}

/// `tail `, if the call is one.
fn tail(kind: &str) -> String {
    if kind == "none" { String::new() } else { format!("{kind} ") }
}

impl Exporter<'_, '_> {
    pub fn function_call(&mut self, call: llvm::FunctionCall) -> Result<String> {
        let ir = self.ir;
        let op = call.op();
        let plain = op.cast::<llvm::Call>(ir);
        let mut text = plain.map_or(String::new(), |call| tail(call.tail_call(ir)));
        text += opcode(ir, op);
        text += &fast_math(ir, op);
        text += &attributes::convention(call.convention(ir));
        text += &self.result_attributes(op)?;
        let callee = match call.callee(ir) {
            Some(callee) => identifier(ir, '@', callee.root),
            None => {
                let pointer = op.operand(ir, 0);
                text +=
                    &address_space(pointer.ty(ir).get::<PointerType>(ir).map_or(0, |ty| ty.address_space));
                self.value(pointer)?
            }
        };
        let ty = match op.property::<llvm::TypeValue>(ir, "var_callee_type") {
            Some(variadic) => self.ty(variadic)?,
            None => self.result_type(op)?,
        };
        let arguments = self.arguments(op, &call.arguments(ir))?.join(", ");
        let promises = plain.map_or(String::new(), |call| attributes::of_call(ir, call));
        Ok(format!("{text} {ty} {callee}({arguments}){promises}{}", self.bundles(op)?))
    }

    pub fn call_by_name(&mut self, call: llvm::CallIntrinsic) -> Result<String> {
        let ir = self.ir;
        let op = call.op();
        let values = call.args(ir);
        let ty = match fixed_parameters(&call.intrin(ir).text(ir)).and_then(|fixed| values.get(..fixed)) {
            Some(fixed) => {
                let result = call.result(ir).map_or(llvm::void_type(ir), |result| result.ty(ir));
                self.ty(llvm::FuncType { result, params: ir.types(fixed), variadic: true }.checked(ir)?)?
            }
            None => self.result_type(op)?,
        };
        let modifiers = fast_math(ir, op) + &self.result_attributes(op)?;
        let callee = identifier(ir, '@', call.intrin(ir));
        let arguments = self.arguments(op, &values)?.join(", ");
        Ok(format!("call{modifiers} {ty} {callee}({arguments}){}", self.bundles(op)?))
    }

    pub fn assembly(&mut self, code: llvm::InlineAsm) -> Result<String> {
        let ir = self.ir;
        let mut text = format!("{}call {} asm", tail(code.tail_call_kind(ir)), self.result_type(code.op())?);
        text += &flag(code.has_side_effects(ir), "sideeffect");
        text += &flag(code.is_align_stack(ir), "alignstack");
        text += &flag(code.asm_dialect(ir) == Some(AsmDialect::Intel), "inteldialect");
        let source = quoted(code.asm_string(ir).bytes(ir));
        let constraints = quoted(code.constraints(ir).bytes(ir));
        let arguments = self.arguments(code.op(), &code.arguments(ir))?.join(", ");
        Ok(format!("{text} {source}, {constraints}({arguments})"))
    }

    /// LLVM declares an intrinsic where it is first called, and completes its name by the types there.
    pub fn intrinsic(&mut self, op: Op, name: &str) -> Result<String> {
        let ir = self.ir;
        let ty = if op.name(ir) == VOID_IN_LLVM { "void".into() } else { self.result_type(op)? };
        if name == "ssa.copy" {
            return Ok(format!("bitcast {} to {ty}", self.typed(op.operand(ir, 0))?));
        }
        let mut arguments = self.intrinsic_operands(op)?;
        if matches!(name, "masked.load" | "masked.gather") && arguments.len() == 2 {
            arguments.push(format!("{ty} poison"));
        }
        // Only a size stands before an operand: the pointer.
        if let Some(size) = self.immediate(op, "size")? {
            arguments.insert(arguments.len() - 1, size);
        }
        for name in IMMEDIATES {
            arguments.extend(self.immediate(op, name)?);
        }
        if let Some(mode) = op.property::<llvm::RoundingMode>(ir, "roundingmode") {
            arguments.push(format!("metadata !\"round.{}\"", mode.keyword()));
        }
        let exceptions = op.property::<llvm::ExceptionBehavior>(ir, "fpExceptionBehavior");
        if let Some(exceptions) = exceptions {
            arguments.push(format!("metadata !\"fpexcept.{}\"", exceptions.keyword()));
        }
        let modifiers = fast_math(ir, op) + &self.result_attributes(op)?;
        let callee = look_up(RENAMED, name).unwrap_or(name);
        let strict = flag(exceptions.is_some(), "strictfp");
        Ok(format!(
            "call{modifiers} {ty} @llvm.{callee}({}){strict}{}",
            arguments.join(", "),
            self.bundles(op)?
        ))
    }

    /// The operands that are in no bundle. The `alignment` of a masked access goes on its address.
    fn intrinsic_operands(&mut self, op: Op) -> Result<Vec<String>> {
        let ir = self.ir;
        if let Some(assume) = op.cast::<llvm::Assume>(ir) {
            return self.arguments(op, &[assume.cond(ir)]);
        }
        let mut arguments = self.arguments(op, op.operand_slice(ir))?;
        if let Some(bytes @ 1..) = op.property::<llvm::Int32>(ir, "alignment") {
            let is_store = op.results(ir).len() == 0;
            let place = usize::from(is_store);
            let address = op.operand(ir, place);
            arguments[place] = format!("{} align {bytes} {}", self.ty(address.ty(ir))?, self.value(address)?);
        }
        Ok(arguments)
    }

    /// A property as an argument, if the op has it.
    fn immediate(&mut self, op: Op, name: &str) -> Result<Option<String>> {
        let Some(attr) = op.property::<AnyAttr>(self.ir, name) else { return Ok(None) };
        let Some(ty) = attr.ty(self.ir) else { return Ok(None) };
        let known = self.of_attr(attr)?;
        self.captured(|x| x.write_typed(&known, ty, 0)).map(Some)
    }

    /// Each as `ptr nonnull %p`.
    fn arguments(&mut self, op: Op, values: &[Value]) -> Result<Vec<String>> {
        let mut arguments = Vec::new();
        for (index, &value) in values.iter().enumerate() {
            let ty = self.ty(value.ty(self.ir))?;
            let attributes = self.argument_attributes(op, index)?;
            arguments.push(format!("{ty}{attributes} {}", self.value(value)?));
        }
        Ok(arguments)
    }

    /// ` ["tag"(i32 %a), …]`
    fn bundles(&mut self, op: Op) -> Result<String> {
        let ir = self.ir;
        let Some(slot) = op.def(ir).slot("op_bundle_operands") else { return Ok(String::new()) };
        let call = llvm::Bundled::wrap(op);
        let tags = call.op_bundle_tags(ir).unwrap_or_default().iter().filter_map(|tag| tag.string(ir));
        let mut values = op.field_values(ir, slot).into_iter();
        let mut bundles = Vec::new();
        for (tag, size) in tags.zip(call.op_bundle_sizes(ir)) {
            let own: Vec<Value> = values.by_ref().take(size as usize).collect();
            bundles.push(format!("{}({})", quoted(tag.bytes(ir)), self.typed_list(&own)?));
        }
        Ok(if bundles.is_empty() { String::new() } else { format!(" [{}]", bundles.join(", ")) })
    }
}
