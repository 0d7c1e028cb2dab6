//! The sets of types that operands and results are declared with.

#![allow(non_snake_case)]

use irlab_ir::{Derivation, Rule};
use irlab_kit::prelude::*;

use super::types::*;

type_rules! {
    /// an LLVM dialect-compatible type
    Compatible = is_outwardly_compatible;
    /// an LLVM type with a size
    Loadable = is_loadable;
    /// an LLVM struct or array
    Aggregate = is_aggregate;
    /// an LLVM-compatible non-aggregate type
    NonAggregate = |cx, ty| is_outwardly_compatible(cx, ty) && !is_aggregate(cx, ty);
    /// `!llvm.token`
    TokenValue = |cx, ty| ty.is::<TokenType>(cx), only |cx| TokenType {}.intern(cx);

    /// `i8`
    Bits8 = |cx, ty| ty.signless_width(cx) == Some(8), only |cx| cx.int_type(8);
    /// `i32`
    Bits32 = |cx, ty| ty.signless_width(cx) == Some(32), only |cx| cx.int_type(32);
    /// a signless integer
    ScalarInt = is_int;
    /// a floating point LLVM type
    ScalarFloat = is_float;
    /// an LLVM pointer
    Pointer = is_pointer;
    /// `!llvm.ptr`
    DefaultPointer = |cx, ty| ty == pointer_type(cx, 0), only |cx| pointer_type(cx, 0);
    /// a signless integer or an LLVM pointer
    IntOrPointer = |cx, ty| is_int(cx, ty) || is_pointer(cx, ty);

    /// `i1`, or a 1-D vector of it
    Bools = |cx, ty| scalar_of(cx, ty).signless_width(cx) == Some(1);
    /// a signless integer, or a 1-D vector of those
    Ints = |cx, ty| is_int(cx, scalar_of(cx, ty));
    /// a floating point LLVM type, or a 1-D vector of those
    Floats = |cx, ty| is_float(cx, scalar_of(cx, ty));
    /// an LLVM pointer, or a 1-D vector of those
    Pointers = |cx, ty| is_pointer(cx, scalar_of(cx, ty));
    /// a signless integer or an LLVM pointer, or a 1-D vector of those
    IntsOrPointers = |cx, ty| is_int(cx, scalar_of(cx, ty)) || is_pointer(cx, scalar_of(cx, ty));

    /// an LLVM dialect-compatible vector: 1-D, of signless integers, floats or pointers
    LlvmVector = |cx, ty| vector_element(cx, ty).is_some();
    /// a 1-D vector of `i1`
    BoolVector = |cx, ty| vector_element(cx, ty).is_some_and(|lane| lane.signless_width(cx) == Some(1));
    /// a 1-D vector of signless integers
    IntVector = |cx, ty| vector_element(cx, ty).is_some_and(|lane| is_int(cx, lane));
    /// a 1-D vector of floating point LLVM types
    FloatVector = |cx, ty| vector_element(cx, ty).is_some_and(|lane| is_float(cx, lane));
    /// a 1-D vector of LLVM pointers
    PointerVector = |cx, ty| vector_element(cx, ty).is_some_and(|lane| is_pointer(cx, lane));
}

/// The element type of a vector field.
pub const fn LaneOf(field: &'static str) -> Rule {
    Rule::Derived(field, &Derivation { summary: "the element type of", derive: vector_element })
}

fn is_int(cx: &Context, ty: Type) -> bool {
    ty.signless_width(cx).is_some()
}

fn is_pointer(cx: &Context, ty: Type) -> bool {
    ty.is::<PointerType>(cx)
}

fn is_aggregate(cx: &Context, ty: Type) -> bool {
    ty.is::<StructType>(cx) || ty.is::<ArrayType>(cx)
}

fn is_loadable(cx: &Context, ty: Type) -> bool {
    let is_opaque = ty.is::<StructType>(cx) && StructType::contents(cx, ty).is_none();
    is_outwardly_compatible(cx, ty)
        && !(is_immaterial(cx, ty) || ty.is::<FuncType>(cx) || is_opaque)
        && ty.get::<TargetType>(cx).is_none_or(|target| target.can_be_in_memory(cx))
}

/// The element of a vector, or else the type itself.
pub fn scalar_of(cx: &Context, ty: Type) -> Type {
    vector_element(cx, ty).unwrap_or(ty)
}

/// The length of a 1-D vector, and whether that is scalable.
pub fn length_of(cx: &Context, ty: Type) -> Option<(i64, bool)> {
    let vector = ty.get::<VectorType>(cx)?;
    Some((*vector.shape.first()?, *vector.scalable.first()?))
}

pub fn is_scalable(cx: &Context, ty: Type) -> bool {
    ty.get::<VectorType>(cx).is_some_and(|vector| vector.scalable.contains(&true))
}
