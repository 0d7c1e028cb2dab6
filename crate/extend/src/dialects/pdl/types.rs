//! The handles that a pattern works with.

use irlab_kit::prelude::*;

types! {
    /// Any number of values or of types.
    RangeType = "pdl.range" { element: Type } check(check_range) implements(TypeSyntax { read, write });
}

type_rules! {
    /// a `pdl` type
    AnyHandle = |cx, ty| ty.dialect(cx) == "pdl";
    /// `!pdl.range<value>`
    ValueRange = |cx, ty| ty == Handle::Values.ty(cx), only |cx| Handle::Values.ty(cx);
    /// `!pdl.range<type>`
    TypeRange = |cx, ty| ty == Handle::Types.ty(cx), only |cx| Handle::Types.ty(cx);
    /// `!pdl.value` or a range of them
    ValueOrRange = |cx, ty| Handle::of(cx, ty).map(Handle::element) == Some(Handle::Value);
    /// `!pdl.type` or a range of them
    TypeOrRange = |cx, ty| Handle::of(cx, ty).map(Handle::element) == Some(Handle::Type);
    /// a range of values or of types
    AnyRange = |cx, ty| matches!(Handle::of(cx, ty), Some(Handle::Values | Handle::Types));
}

/// What a value of a pattern stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Handle {
    Attr,
    Op,
    Type,
    Types,
    Value,
    Values,
}

impl Handle {
    pub const ALL: [Self; 6] = [Self::Attr, Self::Op, Self::Type, Self::Types, Self::Value, Self::Values];

    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        Self::ALL.into_iter().find(|handle| handle.ty(cx) == ty)
    }

    pub fn ty(self, cx: &Context) -> Type {
        match self {
            Self::Attr => super::AttributeType {}.intern(cx),
            Self::Op => super::OperationType {}.intern(cx),
            Self::Type => super::TypeType {}.intern(cx),
            Self::Value => super::ValueType {}.intern(cx),
            Self::Types | Self::Values => RangeType { element: self.element().ty(cx) }.intern(cx),
        }
    }

    /// What a range holds; anything else itself.
    pub fn element(self) -> Self {
        match self {
            Self::Types => Self::Type,
            Self::Values => Self::Value,
            single => single,
        }
    }
}

/// The type that a range holds; any other itself.
pub fn element(cx: &Context, ty: Type) -> Type {
    ty.get::<RangeType>(cx).map_or(ty, |range| range.element)
}

fn check_range(cx: &Context, &RangeType { element }: &RangeType) -> Result {
    let is_single = element.dialect(cx) == "pdl" && !element.is::<RangeType>(cx);
    ensure!(is_single, "a `pdl.range` holds attributes, operations, types or values, not {}", element);
    Ok(())
}

fn read(r: &mut Reader, _: irlab_ir::Kind) -> Result<Type> {
    const ELEMENTS: [(&str, i64); 4] = [
        ("attribute", Handle::Attr as i64),
        ("operation", Handle::Op as i64),
        ("type", Handle::Type as i64),
        ("value", Handle::Value as i64),
    ];
    r.expect("<")?;
    let element = Handle::ALL[r.keyword_of(&ELEMENTS)? as usize].ty(r.cx);
    r.expect(">")?;
    Ok(RangeType { element }.intern(r.cx))
}

fn write(w: &mut Writer, ty: Type) {
    let cx = w.cx;
    w.text("<").text(element(cx, ty).def(cx).name.trim_start_matches("pdl.")).text(">");
}
