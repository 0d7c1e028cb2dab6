//! The kinds of property that several dialects use.

use irlab_ir::builtin::{ArrayAttr, DictionaryAttr, FunctionType, SymbolRefAttr, TypeAttr, UnitAttr};
use irlab_ir::{Attr, Context, List, Name, Spelling};

crate::property_kinds! {
    /// an attribute
    AnyAttr -> Attr = |_, attr| Some(attr);
    /// an attribute that has a type
    TypedAttr -> Attr = |cx, attr| attr.ty(cx).map(|_| attr);
    /// a unit attribute
    Flag -> () = |cx, attr| attr.is::<UnitAttr>(cx).then_some(()), spelling: Spelling::Presence;
    /// `true` or `false`
    BoolOrFalse -> bool = |cx, attr| attr.int(cx).filter(|value| value.width() == 1).map(|value| !value.is_zero()),
        default: |cx| cx.bool_attr(false);
    /// a string
    Str -> Name = |cx, attr| attr.string(cx);
    /// a string that names a symbol
    SymbolName -> Name = |cx, attr| attr.string(cx), spelling: Spelling::SymbolName;
    /// a flat symbol reference, such as `@f`
    FlatSymbolRef -> &'c SymbolRefAttr = |cx, attr| attr.get::<SymbolRefAttr>(cx).filter(|name| name.nested.is_empty());
    /// a function type
    Signature -> &'c FunctionType = |cx, attr| attr.get::<TypeAttr>(cx)?.value.get(cx);
    /// an array
    Array -> &'c [Attr] = |cx, attr| Some(&attr.get::<ArrayAttr>(cx)?.elements);
    /// an array of dictionaries
    Dictionaries -> &'c [Attr] = |cx, attr| {
        let elements = &attr.get::<ArrayAttr>(cx)?.elements[..];
        elements.iter().all(|element| element.is::<DictionaryAttr>(cx)).then_some(elements)
    };
    /// an affine map
    Map -> &'c irlab_ir::affine::AffineMap = |cx, attr| Some(&attr.get::<irlab_ir::builtin::AffineMapAttr>(cx)?.map);
    /// a 64-bit signless integer
    Int64 -> i64 = |cx, attr| signless(cx, attr, 64), spelling: Spelling::Untyped(|cx| cx.int_type(64));
    /// an `array<i32: …>`
    I32Array -> List<i64> = |cx, attr| Some(attr.int_array(cx, 32)?.collect()), spelling: Spelling::Integers(32);
    /// an `array<i64: …>`
    I64Array -> List<i64> = |cx, attr| Some(attr.int_array(cx, 64)?.collect()), spelling: Spelling::Integers(64);
}

/// The value of an [`I64Array`] property.
pub struct Integers(pub List<i64>);

impl irlab_ir::IntoAttr for Integers {
    fn into_attr(self, cx: &irlab_ir::Context) -> Attr {
        cx.int_array(64, self.0)
    }
}

pub fn signless(cx: &Context, attr: Attr, width: u32) -> Option<i64> {
    attr.int(cx).filter(|_| attr.ty(cx) == Some(cx.int_type(width)))?.to_i64()
}

impl irlab_ir::IntoAttr for Flag {
    fn into_attr(self, cx: &Context) -> Attr {
        irlab_ir::Declared::intern(UnitAttr {}, cx)
    }
}
