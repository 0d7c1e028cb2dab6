use irlab_dialects::llvm::{self, ArrayType, FuncType, PointerType, StructType, TargetType};
use irlab_dialects::prelude::*;

use super::{Exporter, look_up};

const FLOATS: &[(&str, &str)] = &[
    ("f16", "half"),
    ("bf16", "bfloat"),
    ("f32", "float"),
    ("f64", "double"),
    ("f80", "x86_fp80"),
    ("f128", "fp128"),
];

impl Exporter<'_, '_> {
    pub fn ty(&mut self, ty: Type) -> Result {
        let cx = self.ir.cx();
        self.check_length()?;
        match () {
            _ if let Some(width) = ty.signless_width(cx).filter(|&width| width > 0) => {
                self.put("i").number(width.into())
            }
            _ if let Some(name) = ty.float_format(cx).and_then(|format| look_up(FLOATS, format.name())) => {
                self.put(name)
            }
            _ if let Some(&PointerType { address_space }) = ty.get(cx) => {
                self.put("ptr").address_space(address_space)
            }
            _ if let Some(element) = llvm::vector_element(cx, ty) => {
                let (length, is_scalable) = irlab_dialects::vector::dims(cx, ty)[0];
                self.put(if is_scalable { "<vscale x " } else { "<" })
                    .number(length)
                    .put(" x ")
                    .ty(element)?;
                self.put(">")
            }
            _ if let Some(array) = ty.get::<ArrayType>(cx) => {
                irlab_ir::number::write_u64(array.count, &mut self.put("[").out);
                self.put(" x ").ty(array.element)?;
                self.put("]")
            }
            _ if let Some(fields) = ty.get::<StructType>(cx) => {
                let Some(name) = fields.name else {
                    return self.fields(fields, &mut |x, index| x.ty(fields.elements[index]));
                };
                if self.structs.1.insert(ty) {
                    self.structs.0.push(ty);
                }
                self.name("%", name)
            }
            _ if let Some(function) = ty.get::<FuncType>(cx) => {
                self.ty(function.result)?;
                return self.put(" ").parameters(function, &mut |x, index| x.ty(function.params[index]));
            }
            _ if let Some(target) = ty.get::<TargetType>(cx) => {
                self.put("target(").string(target.name.bytes(cx));
                target.types.iter().try_for_each(|&ty| self.put(", ").ty(ty))?;
                target.integers.iter().for_each(|&number| _ = self.put(", ").number(number.into()));
                self.put(")")
            }
            _ => match ty.def(cx).name.strip_prefix("llvm.") {
                Some(keyword) => self.put(keyword),
                None => bail!("LLVM IR has no type {}", ty),
            },
        };
        Ok(())
    }

    pub fn address_space(&mut self, space: u32) -> &mut Self {
        if space == 0 { self } else { self.put(" addrspace(").number(space.into()).put(")") }
    }

    /// The braces of a struct's type or value.
    pub fn fields(
        &mut self,
        fields: &StructType,
        field: &mut dyn FnMut(&mut Self, usize) -> Result,
    ) -> Result {
        self.put(if fields.packed { "<{ " } else { "{ " }).list(fields.elements.len(), field)?;
        self.put(if fields.packed { " }>" } else { " }" });
        Ok(())
    }

    pub fn parameters(
        &mut self,
        ty: &FuncType,
        parameter: &mut dyn FnMut(&mut Self, usize) -> Result,
    ) -> Result {
        let fixed = ty.params.len();
        self.put("(").list(fixed + usize::from(ty.variadic), &mut |x, index| {
            if index < fixed { parameter(x, index) } else { Ok(_ = x.put("...")) }
        })?;
        self.put(")");
        Ok(())
    }

    /// Defines the named structs that were met, and those that they hold.
    pub fn struct_definitions(&mut self) -> Result {
        let (cx, mut next) = (self.ir.cx(), 0);
        while let Some(&ty) = self.structs.0.get(next) {
            self.ty(ty)?;
            match StructType::contents(cx, ty) {
                Some(fields) => {
                    self.put(" = type ").fields(fields, &mut |x, index| x.ty(fields.elements[index]))?
                }
                None => _ = self.put(" = type opaque"),
            }
            self.put("\n");
            next += 1;
        }
        Ok(())
    }
}
