//! Types.

use irlab_ir::builtin::*;
use irlab_ir::{Attr, Type};

use super::Hole;
use super::attributes::TypeSuffix;
use crate::{TypeSyntax, Writer};

impl Writer<'_> {
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        // A text without holes has no aliases to meet.
        if self.spellings.write(ty.into(), &mut self.out) { self } else { self.new_type(ty) }
    }

    #[inline(never)]
    fn new_type(&mut self, ty: Type) -> &mut Self {
        self.meet_unless_paused(ty.into(), false);
        if self.is_full() || self.leave_for_alias(ty.into(), Hole::Alias(ty.into())) {
            return self;
        }
        let start = self.out.len();
        let holes = self.holes.len();
        let was_paused = self.pause_meeting(true);
        self.spelled_type(ty);
        self.pause_meeting(was_paused);
        if self.holes.len() == holes {
            self.spellings.keep(ty.into(), &self.out[start..]);
        }
        self
    }

    /// With commas between them.
    pub fn types(&mut self, types: &[Type]) -> &mut Self {
        self.separated(types, |writer, &ty| {
            writer.ty(ty);
        })
    }

    /// One type bare, unless it is a function's; any other number in parentheses.
    pub fn result_types(&mut self, types: &[Type]) -> &mut Self {
        match *types {
            [only] if !only.is::<FunctionType>(self.cx) => self.ty(only),
            _ => self.text("(").types(types).text(")"),
        }
    }

    /// `(a, b) -> c`
    pub fn signature(&mut self, inputs: &[Type], results: &[Type]) -> &mut Self {
        self.text("(").types(inputs).text(") -> ").result_types(results)
    }

    /// A size, stride or offset, or `?`.
    pub fn size(&mut self, size: i64) -> &mut Self {
        if size == DYNAMIC { self.text("?") } else { self.integer(size) }
    }

    /// Each size with an `x` after it.
    pub fn dimensions(&mut self, shape: &[i64]) -> &mut Self {
        shape.iter().fold(self, |writer, &size| writer.size(size).text("x"))
    }

    /// The type itself, even if it has an alias.
    pub(super) fn spelled_type(&mut self, ty: Type) {
        let cx = self.cx;
        if let Some(&IntegerType { width, signedness }) = ty.get(cx) {
            let prefix = match signedness {
                Signedness::Signless => "i",
                Signedness::Signed => "si",
                Signedness::Unsigned => "ui",
            };
            self.text(prefix).integer(width.into());
        } else if let Some(format) = ty.float_format(cx) {
            self.text(format.name());
        } else if ty.is_index(cx) {
            self.text("index");
        } else if ty.is::<NoneType>(cx) {
            self.text("none");
        } else if let Some(&ComplexType { element }) = ty.get(cx) {
            self.text("complex<").ty(element).text(">");
        } else if let Some(TupleType { elements }) = ty.get(cx) {
            self.text("tuple<").types(elements).text(">");
        } else if let Some(FunctionType { inputs, results }) = ty.get(cx) {
            self.signature(inputs, results);
        } else if let Some(VectorType { shape, scalable, element }) = ty.get(cx) {
            self.text("vector<");
            for (&size, &is_scalable) in shape.iter().zip(scalable) {
                if is_scalable {
                    self.text("[").integer(size).text("]x")
                } else {
                    self.integer(size).text("x")
                };
            }
            self.ty(*element).text(">");
        } else if let Some(TensorType { shape, element, encoding }) = ty.get(cx) {
            self.text("tensor<")
                .dimensions(shape)
                .ty(*element)
                .parameter(*encoding, TypeSuffix::Always)
                .text(">");
        } else if let Some(&UnrankedTensorType { element }) = ty.get(cx) {
            self.text("tensor<*x").ty(element).text(">");
        } else if let Some(MemRefType { shape, element, layout, memory_space }) = ty.get(cx) {
            self.text("memref<").dimensions(shape).ty(*element).parameter(*layout, TypeSuffix::UnlessDefault);
            self.parameter(*memory_space, TypeSuffix::UnlessDefault).text(">");
        } else if let Some(&UnrankedMemRefType { element, memory_space }) = ty.get(cx) {
            self.text("memref<*x").ty(element).parameter(memory_space, TypeSuffix::UnlessDefault).text(">");
        } else if ty.is::<UnknownType>(cx) {
            // Only a message or a view of a broken step can hold one.
            self.text("?");
        } else if let Some(&OpaqueType { dialect, data }) = ty.get(cx) {
            self.opaque("!", dialect, data);
        } else {
            let syntax = ty.interface::<TypeSyntax>(cx);
            self.registered("!", ty.into(), &|writer| {
                if let Some(syntax) = syntax {
                    (syntax.write)(writer, ty);
                }
            });
        }
    }

    fn parameter(&mut self, attr: Option<Attr>, suffix: TypeSuffix) -> &mut Self {
        match attr {
            Some(attr) => self.text(", ").attribute(attr, suffix),
            None => self,
        }
    }
}
