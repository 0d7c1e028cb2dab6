//! Types, and the definitions of the structs that have a name.

use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;

use super::Exporter;
use super::text::{address_space, identifier, quoted};
use crate::llvm::{self, ArrayType, FuncType, PointerType, StructType, TargetType};

/// The text of a type that holds no other.
fn simple_type(cx: &Context, ty: Type) -> Option<String> {
    if let Some(width @ 1..) = ty.signless_width(cx) {
        return Some(format!("i{width}"));
    }
    if let Some(pointer) = ty.get::<PointerType>(cx) {
        return Some(format!("ptr{}", address_space(pointer.address_space)));
    }
    let keyword = match ty.float_format(cx) {
        Some(FloatFormat::F16) => "half",
        Some(FloatFormat::BF16) => "bfloat",
        Some(FloatFormat::F32) => "float",
        Some(FloatFormat::F64) => "double",
        Some(FloatFormat::F80) => "x86_fp80",
        Some(FloatFormat::F128) => "fp128",
        _ => ty.def(cx).name.strip_prefix("llvm.")?,
    };
    Some(keyword.into())
}

impl Exporter<'_, '_> {
    pub fn write_type(&mut self, ty: Type) -> Result {
        let cx = self.ir.cx();
        self.check_length()?;
        if let Some(element) = llvm::vector_element(cx, ty) {
            let (length, is_scalable) = irlab_structured::vector::dims(cx, ty)[0];
            let scale = if is_scalable { "vscale x " } else { "" };
            self.put(&format!("<{scale}{length} x ")).write_type(element)?;
            self.put(">");
        } else if let Some(array) = ty.get::<ArrayType>(cx) {
            self.put(&format!("[{} x ", array.count)).write_type(array.element)?;
            self.put("]");
        } else if let Some(fields) = ty.get::<StructType>(cx) {
            let Some(name) = fields.name else { return self.write_members(fields) };
            if self.known_structs.insert(ty) {
                self.structs.push(ty);
            }
            self.put(&identifier(cx, '%', name));
        } else if let Some(function) = ty.get(cx) {
            self.write_function_type(function)?;
        } else if let Some(target) = ty.get(cx) {
            self.write_target_type(target)?;
        } else {
            self.put(&simple_type(cx, ty).ok_or_else(|| error!("LLVM IR has no type {}", ty))?);
        }
        Ok(())
    }

    fn write_function_type(&mut self, ty: &FuncType) -> Result {
        self.write_type(ty.result)?;
        self.put(" (").list(ty.params.len(), &mut |x, index| x.write_type(ty.params[index]))?;
        if ty.variadic {
            self.put(if ty.params.is_empty() { "..." } else { ", ..." });
        }
        self.put(")");
        Ok(())
    }

    fn write_target_type(&mut self, ty: &TargetType) -> Result {
        self.put(&format!("target({}", quoted(ty.name.bytes(self.ir))));
        for &inner in &ty.types {
            self.put(", ").write_type(inner)?;
        }
        for number in &ty.integers {
            self.put(&format!(", {number}"));
        }
        self.put(")");
        Ok(())
    }

    fn write_members(&mut self, fields: &StructType) -> Result {
        self.write_braces(fields, &mut |x, index| x.write_type(fields.elements[index]))
    }

    /// The braces of a struct's type or value, and each field between them.
    pub fn write_braces(
        &mut self,
        fields: &StructType,
        field: &mut dyn FnMut(&mut Self, usize) -> Result,
    ) -> Result {
        self.put(if fields.packed { "<{ " } else { "{ " }).list(fields.elements.len(), field)?;
        self.put(if fields.packed { " }>" } else { " }" });
        Ok(())
    }

    /// Defines the named structs that were met, and those that they hold.
    pub fn struct_definitions(&mut self) -> Result {
        let mut next = 0;
        while let Some(&ty) = self.structs.get(next) {
            self.write_type(ty)?;
            self.put(" = type ");
            match StructType::contents(self.ir.cx(), ty) {
                Some(fields) => self.write_members(fields)?,
                None => self.out.push_str("opaque"),
            }
            self.line("")?;
            next += 1;
        }
        Ok(())
    }
}
