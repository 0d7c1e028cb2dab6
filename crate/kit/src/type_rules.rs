//! The rules that fields are declared with.

#![allow(non_snake_case, non_upper_case_globals)]

use irlab_ir::builtin::{FloatType, FunctionType, IntegerType, TensorType, UnrankedTensorType};
use irlab_ir::{Context, Derivation, Ir, Rule, Type, Value};

/// Any type, any region or any successor.
pub const Any: Rule = Rule::Any;
/// A region of exactly one block.
pub const OneBlock: Rule = Rule::Blocks(1, 1);
/// A region of one block, or an empty one.
pub const AtMostOneBlock: Rule = Rule::Blocks(0, 1);
/// A region that is not empty.
pub const SomeBlocks: Rule = Rule::Blocks(1, usize::MAX);

crate::type_rules! {
    /// `i1`
    Bool = |cx, ty| ty.signless_width(cx) == Some(1), only Context::bool_type;
    /// `index`
    Index = |cx, ty| ty.is_index(cx), only Context::index_type;
    /// an integer
    AnyInt = |cx, ty| ty.is::<IntegerType>(cx);
    /// a signless integer or an index
    SignlessIntOrIndex = is_signless_or_index;
    /// bool-like: `i1`, or a vector or tensor of it
    BoolLike = |cx, ty| lane(cx, ty).signless_width(cx) == Some(1);
    /// signless-integer-like: a signless integer or an index, or a vector or tensor of those
    SignlessIntLike = |cx, ty| is_signless_or_index(cx, lane(cx, ty));
    /// signless-fixed-width-integer-like: a signless integer, or a vector or tensor of those
    FixedWidthIntLike = |cx, ty| lane(cx, ty).signless_width(cx).is_some();
    /// floating-point-like: a float, or a vector or tensor of those
    FloatLike = |cx, ty| lane(cx, ty).is::<FloatType>(cx);
    /// a function type
    AnyFunction = |cx, ty| ty.is::<FunctionType>(cx);
    /// a ranked or unranked tensor
    AnyTensor = is_tensor;
    /// a ranked tensor
    RankedTensor = |cx, ty| ty.is::<TensorType>(cx);
}

pub fn is_tensor(cx: &Context, ty: Type) -> bool {
    ty.is::<TensorType>(cx) || ty.is::<UnrankedTensorType>(cx)
}

fn is_signless_or_index(cx: &Context, ty: Type) -> bool {
    ty.signless_width(cx).is_some() || ty.is_index(cx)
}

/// What an element-wise op works on: the element of a vector or tensor, or else the type itself.
pub fn lane(cx: &Context, ty: Type) -> Type {
    if ty.is_container(cx) { ty.element_or_self(cx) } else { ty }
}

/// `i1`, in the shape of a type.
pub fn bools_like(cx: &Context, ty: Type) -> Type {
    ty.with_element(cx, cx.bool_type()).unwrap_or(ty)
}

/// Has the type of another field, or of a property.
pub const fn SameAs(field: &'static str) -> Rule {
    Rule::SameAs(field)
}

/// The element type of another field.
pub const fn ElementOf(field: &'static str) -> Rule {
    Rule::Derived(field, &Derivation { summary: "the element type of", derive: |cx, ty| ty.element(cx) })
}

/// `i1`, in the shape of another field.
pub const fn BoolsLike(field: &'static str) -> Rule {
    Rule::Derived(
        field,
        &Derivation { summary: "`i1` in the shape of", derive: |cx, ty| Some(bools_like(cx, ty)) },
    )
}

/// A successor whose arguments are the values of an operand field.
pub const fn Receives(field: &'static str) -> Rule {
    Rule::Receives(field, None)
}

/// Successors among which an operand field is shared out, by the sizes in a property.
pub const fn ReceivesShare(field: &'static str, sizes: &'static str) -> Rule {
    Rule::Receives(field, Some(sizes))
}

/// The sizes of a value. There are none unless it has a rank.
pub fn shape_of<'c>(ir: &Ir<'c>, value: Value) -> &'c [i64] {
    value.ty(ir).shape(ir.cx()).unwrap_or_default()
}
