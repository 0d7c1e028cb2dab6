use irlab_ir::{Context, Element, Result};

use crate::{AttrSyntax, PrintOptions, TypeSyntax, Writer};

/// The text of a type or an attribute by itself, with no aliases. It fails only past the limit on output.
pub trait Show: Into<Element> + Copy {
    /// `1 : i32`, `#arith.overflow<nsw>`
    fn show(self, cx: &Context) -> Result<String> {
        written(cx, &|w| whole(w, self.into()))
    }

    /// `1`
    fn show_without_type(self, cx: &Context) -> Result<String> {
        written(cx, &|w| match self.into() {
            Element::Attr(attr) => {
                w.attr_without_type(attr);
            }
            ty => whole(w, ty),
        })
    }

    /// `<nsw>`. What is builtin has no prefix to leave out.
    fn show_without_prefix(self, cx: &Context) -> Result<String> {
        written(cx, &|w| match self.into() {
            Element::Attr(attr) if let Some(AttrSyntax { write, .. }) = attr.interface(cx) => write(w, attr),
            Element::Type(ty) if let Some(TypeSyntax { write, .. }) = ty.interface(cx) => write(w, ty),
            builtin => whole(w, builtin),
        })
    }
}

impl Show for irlab_ir::Type {}
impl Show for irlab_ir::Attr {}

fn whole(w: &mut Writer, element: Element) {
    match element {
        Element::Type(ty) => w.ty(ty),
        Element::Attr(attr) => w.attr(attr),
    };
}

fn written(cx: &Context, write: &dyn Fn(&mut Writer)) -> Result<String> {
    let mut writer = Writer::new(cx, PrintOptions { local_scope: true, ..PrintOptions::default() });
    write(&mut writer);
    writer.finish().map(|(text, _)| text)
}
