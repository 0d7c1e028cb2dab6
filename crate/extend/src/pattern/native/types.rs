//! The native functions that take types apart, and make them.

use irlab_kit::prelude::*;

use super::{A, Call, Entity, Native, T, holds, native, one_type};
use crate::body::numbers::integers;
use crate::irdl::element;

pub static NATIVES: &[Native] = &[
    native("TypeOfAttr", &[A], &[T], |call| one_type(call.attr(0)?.ty(call.ir)?)),
    native("AsType", &[A], &[T], |call| one_type(call.attr(0)?.get::<TypeAttr>(call.ir)?.value)),
    native("AsAttr", &[T], &[A], |call| {
        TypeAttr { value: call.ty(0)? }.checked(call.ir).ok().map(Entity::Attr)
    }),
    native("HasStaticShape", &[T], &[], |call| holds(call.ty(0)?.static_shape(call.ir).is_some())),
    native("ShapeOf", &[T], &[A], |call| {
        let cx = call.ir;
        let sizes = call.ty(0)?.static_shape(cx)?.iter().map(|&size| cx.int_attr(cx.int_type(64), size));
        Some(Entity::Attr(ArrayAttr { elements: sizes.collect() }.intern(cx)))
    }),
    native("WithShape", &[T, A], &[T], |call| {
        one_type(with_shape(call.ir, call.ty(0)?, integers(call.ir, call.attr(1)?)?)?)
    }),
    native("ElementTypeOf", &[T], &[T], |call| one_type(call.ty(0)?.element(call.ir)?)),
    native("WithElementType", &[T, T], &[T], |call| {
        one_type(call.ty(0)?.with_element(call.ir, call.ty(1)?).ok()?)
    }),
    native("ParameterOf", &[T, A], &[A], |call| {
        element::parameter(call.ir, call.ty(0)?.into(), &call.attr(1)?.string(call.ir)?.text(call.ir))
            .map(Entity::Attr)
    }),
    native("WithParameter", &[T, A, A], &[T], with_parameter),
];

/// A shaped type keeps its kind, and any other becomes the element of a tensor.
fn with_shape(cx: &Context, ty: Type, shape: List<i64>) -> Option<Type> {
    let element = ty.element_or_self(cx);
    if ty.is::<VectorType>(cx) {
        VectorType { scalable: List::from_elem(false, shape.len()), shape, element }.checked(cx)
    } else if let Some(memref) = ty.get::<MemRefType>(cx) {
        MemRefType { shape, ..memref.clone() }.checked(cx)
    } else if let Some(&UnrankedMemRefType { memory_space, .. }) = ty.get(cx) {
        MemRefType { shape, element, layout: None, memory_space }.checked(cx)
    } else {
        TensorType { shape, element, encoding: ty.get::<TensorType>(cx).and_then(|tensor| tensor.encoding) }
            .checked(cx)
    }
    .ok()
}

fn with_parameter(call: &Call) -> Option<Entity> {
    let cx = call.ir;
    let old = call.ty(0)?.into();
    let kind = element::kind_of(cx, old)?;
    let mut parameters = List::from_slice(element::parameters(cx, old, kind)?);
    parameters[element::position_of(cx, kind, &call.attr(1)?.string(cx)?.text(cx)).ok()?] = call.attr(2)?;
    one_type(element::instance(cx, kind, parameters).ok()?.as_type()?)
}
