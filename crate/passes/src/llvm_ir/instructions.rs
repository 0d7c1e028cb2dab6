//! The ops inside a function, but for branches.

use irlab_dialects::llvm::{self, GepIndex, PointerType};
use irlab_dialects::prelude::*;

use super::attributes::BEHAVIOUR;
use super::{Exporter, is_among, look_up};

const TEMPLATES: &[(&str, &str)] = &[
    (
        "add sub mul udiv sdiv urem srem and or xor shl lshr ashr fadd fsub fmul fdiv frem icmp fcmp",
        "@<overflowFlags| $><isExact| exact><isDisjoint| disjoint><fastmathFlags| $><predicate| $> {%0, #1}",
    ),
    (
        "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast addrspacecast",
        "@<overflowFlags| $><nonNeg| nneg> {%0 to %r}",
    ),
    ("fneg freeze resume", "@<fastmathFlags| $> %0"),
    ("select insertelement", "@<fastmathFlags| $> {%0, %1, %2}"),
    ("extractelement", "@ {%0, %1}"),
    ("shufflevector", "@ {%0, %1, "),
    ("extractvalue", "@ %0, <position|$>"),
    ("insertvalue", "@ %0, %1, <position|$>"),
    ("getelementptr", "@<noWrapFlags| $> {<elem_type|$>, %0"),
    ("alloca", "@<inalloca| inalloca> <elem_type|$>, %0<alignment|, align $>"),
    ("load", "@<ordering| atomic><volatile_| volatile> %r, %0"),
    ("store", "@<ordering| atomic><volatile_| volatile> %0, %1"),
    ("atomicrmw", "@<volatile_| volatile> <bin_op|$> %0, %1"),
    ("cmpxchg", "@<weak| weak><volatile_| volatile> %0, %1, %2"),
    ("fence unreachable", "@"),
    ("va_arg", "@ %0, %r"),
    ("landingpad", "@ %r<cleanup| cleanup>"),
];

const ORDERED: &str =
    "<syncscope| syncscope($)><ordering| $><success_ordering| $><failure_ordering| $><alignment|, align $>";

/// The ops that LLVM also has as constant expressions.
const CONSTANT: &str =
    "add sub xor trunc ptrtoint inttoptr bitcast addrspacecast getelementptr shufflevector";

/// The properties of intrinsics that LLVM takes as arguments, in order.
const IMMEDIATES: &str = "size len isVolatile is_int_min_poison is_zero_poison bit rw hint cache prob failureKind \
    pos rows columns lhs_rows lhs_columns rhs_columns";

const RENAMED: &[(&str, &str)] = &[("vastart", "va_start"), ("vaend", "va_end"), ("vacopy", "va_copy")];

/// The intrinsic whose result LLVM has dropped. It is false.
pub const VOID_IN_LLVM: &str = "llvm.intr.coro.end";

/// The variadic intrinsics, after `llvm.`, by how many fixed parameters they have.
const VARIADIC: [&str; 6] = [
    "localescape experimental.deoptimize icall.branch.funnel fake.use",
    "experimental.guard",
    "experimental.stackmap",
    "",
    "experimental.patchpoint experimental.patchpoint.void",
    "experimental.gc.statepoint",
];

impl Exporter<'_, '_> {
    pub fn instruction(&mut self, op: Op) -> Result {
        let (ir, name) = (self.ir, &op.name(self.ir)["llvm.".len()..]);
        ensure!(
            !self.is_constant || is_among(CONSTANT, name),
            "LLVM IR has no constant expression for `llvm.{}`",
            name
        );
        if let Some(intrinsic) = name.strip_prefix("intr.") {
            return self.intrinsic(op, intrinsic);
        }
        if is_among("call invoke call_intrinsic inline_asm", name) {
            return self.call(op);
        }
        if name == "addrspacecast" && op.operand(ir, 0).ty(ir) == op.result_at(ir, 0).ty(ir) {
            return self.fill(op, "bitcast {%0 to %r}");
        }
        if op
            .attribute(ir, "position")
            .and_then(|it| I64Array::decode(ir, it))
            .is_some_and(|it| it.is_empty())
        {
            return self.fill(
                op,
                if name == "insertvalue" { "select i1 true, %1, %1" } else { "select i1 true, %0, %0" },
            );
        }
        self.fill(
            op,
            look_up(TEMPLATES, name).ok_or_else(|| error!("`llvm.{}` cannot stand in a function", name))?,
        )?;
        match name {
            "load" | "store" | "atomicrmw" | "cmpxchg" | "fence" => self.fill(op, ORDERED)?,
            "alloca" => {
                let space =
                    op.result_at(ir, 0).ty(ir).get::<PointerType>(ir).map_or(0, |it| it.address_space);
                self.put(if space == 0 { "" } else { "," }).address_space(space);
            }
            "landingpad" => {
                for clause in op.operands(ir) {
                    self.put(if clause.ty(ir).is::<llvm::ArrayType>(ir) { " filter " } else { " catch " })
                        .typed(clause)?;
                }
            }
            _ if let Some(address) = op.cast::<llvm::GetElementPtr>(ir) => {
                for index in address.indices(ir) {
                    match index {
                        GepIndex::Constant(index) => _ = self.put(", i32 ").number(index.into()),
                        GepIndex::Dynamic(index) => self.put(", ").typed(index)?,
                    }
                }
                self.fill(op, "}")?
            }
            _ if let Some(shuffle) = op.cast::<llvm::ShuffleVector>(ir) => {
                let mask = shuffle.mask(ir);
                self.ty(shuffle.res(ir).ty(ir).with_element(ir, ir.int_type(32))?)?;
                if mask.iter().all(|&lane| lane == 0) {
                    return self.fill(op, " zeroinitializer}");
                }
                self.put(" <").list(mask.len(), &mut |x, index| {
                    if mask[index] < 0 {
                        x.put("i32 poison")
                    } else {
                        x.put("i32 ").number(mask[index])
                    };
                    Ok(())
                })?;
                self.put(">").fill(op, "}")?
            }
            _ => {}
        }
        Ok(())
    }

    /// LLVM declares an intrinsic where it is first called, and completes its name by the types there.
    fn intrinsic(&mut self, op: Op, name: &str) -> Result {
        let ir = self.ir;
        if name == "ssa.copy" {
            return self.fill(op, "bitcast %0 to %r");
        }
        self.fill(op, "call<fastmathFlags| $>")?;
        self.parameter_attributes(op, "res_attrs", 0)?;
        self.fill(op, if op.name(ir) == VOID_IN_LLVM { " void" } else { " %r" })?;
        self.put(" @llvm.").put(look_up(RENAMED, name).unwrap_or(name)).put("(");
        let mut arguments = Vec::new();
        for (index, value) in unbundled(ir, op).into_iter().enumerate() {
            let is_address = lane(ir, value.ty(ir)).is::<PointerType>(ir)
                && index == usize::from(op.results(ir).len() == 0);
            let argument = &mut |x: &mut Self| {
                x.argument(op, index, value, if is_address { "<alignment| align $>" } else { "" })
            };
            arguments.push(self.captured(argument)?);
        }
        if is_among("masked.load masked.gather", name) && arguments.len() == 2 {
            arguments.push(self.captured(&mut |x| x.fill(op, "%r poison"))?);
        }
        for property in
            IMMEDIATES.split(' ').filter(|name| op.def(ir).property_index(name.as_bytes()).is_some())
        {
            let Some((attr, ty)) = op.attribute(ir, property).and_then(|attr| Some((attr, attr.ty(ir)?)))
            else {
                continue;
            };
            let known = self.of_attr(attr)?;
            let text = self.captured(&mut |x| x.ty(ty).and_then(|()| x.put(" ").constant(&known, ty, 0)))?;
            // Only a size stands before an operand: the pointer.
            arguments.insert(arguments.len() - usize::from(property == "size"), text);
        }
        self.put(&arguments.join(", "));
        self.fill(
            op,
            r#"<roundingmode|, metadata !"round.$"><fpExceptionBehavior|, metadata !"fpexcept.$">)"#,
        )?;
        self.fill(op, "<fpExceptionBehavior| strictfp>")?;
        self.bundles(op)
    }

    fn argument(&mut self, op: Op, index: usize, value: Value, template: &str) -> Result {
        self.ty(value.ty(self.ir))?;
        let list = if op.is::<llvm::InlineAsm>(self.ir) { "operand_attrs" } else { "arg_attrs" };
        self.parameter_attributes(op, list, index)?;
        self.fill(op, template)?;
        self.put(" ").value(value)
    }

    fn call(&mut self, op: Op) -> Result {
        let (ir, mut arguments) = (self.ir, unbundled(self.ir, op));
        let is_direct = ["callee", "intrin", "asm_string"]
            .iter()
            .any(|name| op.def(ir).slot(name).and(op.attribute(ir, name)).is_some());
        let pointer = (!is_direct && !arguments.is_empty()).then(|| arguments.remove(0));
        self.fill(op, "<TailCallKind|$ ><tail_call_kind|$ >")?;
        self.put(if op.is::<llvm::Invoke>(ir) { "invoke" } else { "call" })
            .fill(op, "<fastmathFlags| $><CConv| $>")?;
        self.parameter_attributes(op, "res_attrs", 0)?;
        self.address_space(
            pointer.and_then(|it| it.ty(ir).get::<PointerType>(ir)).map_or(0, |it| it.address_space),
        );
        match variadic_type(ir, op, &arguments) {
            Some(ty) => self.put(" ").ty(ty)?,
            None => self.fill(op, " %r")?,
        }
        self.put(" ");
        match pointer {
            Some(pointer) => self.value(pointer)?,
            None if let Some(call) = op.cast::<llvm::CallIntrinsic>(ir) => {
                _ = self.name("@", call.intrin(ir))
            }
            None if let Some(code) = op.cast::<llvm::InlineAsm>(ir) => {
                self.fill(op, "asm<has_side_effects| sideeffect><is_align_stack| alignstack>")?;
                self.put(if code.asm_dialect(ir) == Some(llvm::AsmDialect::Intel) {
                    " inteldialect"
                } else {
                    ""
                });
                self.fill(op, " <asm_string|$>, <constraints|$>")?
            }
            None => self.fill(op, "<callee|$>")?,
        }
        self.put("(").list(arguments.len(), &mut |x, index| x.argument(op, index, arguments[index], ""))?;
        self.put(")").fill(op, BEHAVIOUR)?;
        self.bundles(op)
    }

    /// ` ["tag"(i32 %a), …]`
    fn bundles(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let Some(slot) = op.def(ir).slot("op_bundle_operands") else { return Ok(()) };
        let tags =
            op.attribute(ir, "op_bundle_tags").and_then(|tags| Array::decode(ir, tags)).unwrap_or_default();
        let sizes = op.attribute(ir, "op_bundle_sizes").and_then(|sizes| I32Array::decode(ir, sizes));
        let (sizes, mut values) = (sizes.unwrap_or_default(), op.field_values(ir, slot).into_iter());
        self.put(if tags.is_empty() { "" } else { " [" }).list(tags.len(), &mut |x, index| {
            let own = List::from_iter(values.by_ref().take(*sizes.get(index).unwrap_or(&0) as usize));
            x.spell(tags[index])?;
            x.put("(").list(own.len(), &mut |x, index| x.typed(own[index]))?;
            Ok(_ = x.put(")"))
        })?;
        self.put(if tags.is_empty() { "" } else { "]" });
        Ok(())
    }
}

/// The type of the callee, if the arguments do not imply it.
fn variadic_type(ir: &Ir, op: Op, arguments: &[Value]) -> Option<Type> {
    let Some(call) = op.cast::<llvm::CallIntrinsic>(ir) else {
        return llvm::TypeValue::decode(ir, op.attribute(ir, "var_callee_type")?);
    };
    let name = call.intrin(ir).text(ir);
    let fixed = VARIADIC.iter().position(|names| is_among(names, name.trim_start_matches("llvm.")))?;
    let result = op.result_types(ir).pop().unwrap_or(llvm::void_type(ir));
    llvm::FuncType { result, params: ir.types(arguments.get(..fixed)?), variadic: true }.checked(ir).ok()
}

/// The operands that are neither in a bundle nor for a successor.
fn unbundled(ir: &Ir, op: Op) -> List<Value> {
    let is_bundled = op.def(ir).slot("op_bundle_operands").is_some();
    let first = irlab_ir::Slot { role: irlab_ir::Role::Operand, index: 0 };
    if is_bundled { op.field_values(ir, first) } else { op.operands(ir) }
}
