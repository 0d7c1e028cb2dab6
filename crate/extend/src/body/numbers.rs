//! Attributes as numbers and as lists of them, whichever way they are written.

use irlab_kit::prelude::*;

/// The most elements that are taken apart or put together.
pub const MAX_ELEMENTS: i64 = 1 << 16;

/// The items of an array, of an `array<i32: …>` or `array<i64: …>`, or of dense elements in row-major order.
pub fn items(cx: &Context, list: Attr) -> Option<Vec<Attr>> {
    if let Some(ArrayAttr { elements }) = list.get(cx) {
        return Some(elements.to_vec());
    }
    if let Some(dense) = list.get::<DenseElementsAttr>(cx) {
        let count = dense.ty.element_count(cx).filter(|&count| count <= MAX_ELEMENTS)?;
        return (0..count).map(|position| dense.value(cx, position)).collect();
    }
    let element = list.get::<DenseArrayAttr>(cx)?.element;
    let width = element.signless_width(cx).filter(|width| [8, 16, 32, 64].contains(width))?;
    Some(list.int_array(cx, width)?.map(|value| cx.int_attr(element, value)).collect())
}

pub fn integers(cx: &Context, list: Attr) -> Option<List<i64>> {
    items(cx, list)?.iter().map(|item| item.int(cx)?.to_i64()).collect()
}

/// The dense elements of a type, from one number for each, or one for all.
pub fn dense(cx: &Context, ty: Type, items: &[Attr]) -> Option<Attr> {
    let bits = |item: &Attr| {
        let number = as_number(cx, *item, ty.element(cx)?)?;
        number.int(cx).cloned().or_else(|| number.float(cx).map(Float::to_int_bits))
    };
    let values = items.iter().map(bits).collect::<Option<Vec<_>>>()?;
    DenseElementsAttr::from_ints(cx, ty, values).checked(cx).ok()
}

/// The number under this type. An integer is extended or truncated.
pub fn as_number(cx: &Context, number: Attr, ty: Type) -> Option<Attr> {
    let from = number.ty(cx)?;
    if from == ty {
        return Some(number);
    }
    let value = number.int(cx)?.resize(ty.int_width(cx)?, from.reading(cx));
    IntegerAttr { value, ty }.checked(cx).ok()
}

/// A constant that holds the attribute and is compatible with the type. A list becomes a tensor.
pub fn as_constant(cx: &Context, attr: Attr, ty: Type) -> Option<Attr> {
    if let Some(own) = attr.ty(cx) {
        let is_constant = attr.string(cx).is_none() && super::are_compatible(cx, own, ty);
        return if is_constant { Some(attr) } else { as_number(cx, attr, ty).filter(|_| own != ty) };
    }
    let items = items(cx, attr)?;
    let shape = List::from_slice(&[items.len() as i64]);
    let tensor = TensorType { shape, element: ty.element(cx)?, encoding: None }.checked(cx).ok()?;
    dense(cx, tensor, &items).filter(|_| super::are_compatible(cx, tensor, ty))
}
