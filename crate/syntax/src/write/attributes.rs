//! Attributes.

use std::fmt::Write;

use irlab_ir::Attr;
use irlab_ir::builtin::*;
use irlab_ir::number::FloatFormat;

use super::Hole;
use crate::{AttrSyntax, Writer};

/// When the type of an attribute is written after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TypeSuffix {
    Always,
    /// Unless a number would be read as that type anyway.
    UnlessDefault,
    Never,
}

impl Writer<'_> {
    pub fn attr(&mut self, attr: Attr) -> &mut Self {
        self.attribute(attr, TypeSuffix::Always)
    }

    pub fn attr_without_type(&mut self, attr: Attr) -> &mut Self {
        self.attribute(attr, TypeSuffix::Never)
    }

    /// `{a = 1, b}`, in the order given.
    pub fn entries(&mut self, entries: &[(&[u8], Attr)]) -> &mut Self {
        self.text("{").separated(entries, |writer, &(name, value)| writer.entry(name, value)).text("}")
    }

    fn entry(&mut self, name: &[u8], value: Attr) {
        self.word_or_string(name);
        if !value.is::<UnitAttr>(self.cx) {
            self.text(" = ").attr(value);
        }
    }

    pub(super) fn boolean(&mut self, value: bool) {
        self.text(if value { "true" } else { "false" });
    }

    pub(super) fn attribute(&mut self, attr: Attr, suffix: TypeSuffix) -> &mut Self {
        let is_whole = suffix == TypeSuffix::Always || attr.ty(self.cx).is_none();
        if is_whole && self.spellings.write(attr.into(), &mut self.out) {
            return self;
        }
        self.meet_unless_paused(attr.into(), false);
        if !self.is_full() && !self.leave_for_alias(attr.into(), Hole::Alias(attr.into())) {
            let start = self.out.len();
            let holes = self.holes.len();
            let was_paused = self.pause_meeting(true);
            self.spelled_attr(attr, suffix);
            self.pause_meeting(was_paused);
            if is_whole && self.holes.len() == holes {
                self.spellings.keep(attr.into(), &self.out[start..]);
            }
        }
        self
    }

    /// The attribute itself, even if it has an alias.
    pub(super) fn spelled_attr(&mut self, attr: Attr, suffix: TypeSuffix) {
        let cx = self.cx;
        let mut is_default_type = false;
        if let Some(IntegerAttr { value, ty }) = attr.get(cx) {
            if ty.signless_width(cx) == Some(1) {
                return self.boolean(!value.is_zero());
            }
            value.write(ty.reading(cx), &mut self.out);
            is_default_type = ty.signless_width(cx) == Some(64);
        } else if let Some(value) = attr.float(cx) {
            is_default_type = value.write(&mut self.out) && value.format() == FloatFormat::F64;
        } else {
            self.other_attr(attr);
        }
        let is_wanted =
            suffix == TypeSuffix::Always || suffix == TypeSuffix::UnlessDefault && !is_default_type;
        if let Some(ty) = attr.ty(cx).filter(|ty| is_wanted && !ty.is::<NoneType>(cx)) {
            self.text(" : ").ty(ty);
        }
    }

    /// An attribute that is not a number, without its type.
    fn other_attr(&mut self, attr: Attr) {
        let cx = self.cx;
        if let Some(string) = attr.string(cx) {
            self.string(string.bytes(cx));
        } else if let Some(ArrayAttr { elements }) = attr.get(cx) {
            let write = |writer: &mut Self, &element| {
                writer.attribute(element, TypeSuffix::UnlessDefault);
            };
            self.text("[").separated(elements, write).text("]");
        } else if let Some(DictionaryAttr { entries }) = attr.get(cx) {
            self.text("{")
                .separated(entries, |writer, &(name, value)| writer.entry(name.bytes(cx), value))
                .text("}");
        } else if let Some(&TypeAttr { value }) = attr.get(cx) {
            self.ty(value);
        } else if let Some(SymbolRefAttr { root, nested }) = attr.get(cx) {
            nested.iter().fold(self.symbol_name(*root), |writer, &name| writer.text("::").symbol_name(name));
        } else if let Some(&OpaqueAttr { dialect, data, .. }) = attr.get(cx) {
            self.opaque("#", dialect, data);
        } else if let Some(array) = attr.get(cx) {
            self.dense_array(array);
        } else if attr.is::<DenseElementsAttr>(cx) || attr.is::<DenseStringsAttr>(cx) {
            self.dense(attr);
        } else if let Some(sparse) = attr.get(cx) {
            self.sparse(sparse);
        } else if let Some(&DenseResourceAttr { key, .. }) = attr.get(cx) {
            self.leave(Hole::Resource(key));
            self.text("dense_resource<").word_or_string(key.bytes(cx)).text(">");
        } else if attr.is::<UnitAttr>(cx) {
            self.text("unit");
        } else if let Some(AffineMapAttr { map }) = attr.get(cx) {
            let _ = write!(self.out, "affine_map<{map}>");
        } else if let Some(IntegerSetAttr { set }) = attr.get(cx) {
            let _ = write!(self.out, "affine_set<{set}>");
        } else if let Some(StridedLayoutAttr { strides, offset }) = attr.get(cx) {
            self.text("strided<[")
                .separated(strides, |writer, &stride| {
                    writer.size(stride);
                })
                .text("]");
            if *offset != 0 {
                self.text(", offset: ").size(*offset);
            }
            self.text(">");
        } else if let Some(&DistinctAttr { referenced, .. }) = attr.get(cx) {
            self.text("distinct[").leave(Hole::DistinctNumber(attr));
            self.text("]<");
            if !referenced.is::<UnitAttr>(cx) {
                self.attr(referenced);
            }
            self.text(">");
        } else if attr.is_location(cx) {
            self.text("loc(").spelled_location(attr);
            self.text(")");
        } else {
            self.dialect_attr(attr);
        }
    }

    pub(super) fn dialect_attr(&mut self, attr: Attr) {
        let syntax = attr.interface::<AttrSyntax>(self.cx);
        self.registered("#", attr.into(), &|writer| {
            if let Some(syntax) = syntax {
                (syntax.write)(writer, attr);
            }
        });
    }
}
