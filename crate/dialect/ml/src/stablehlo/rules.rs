//! The types of StableHLO's values, the kinds of its properties, and when two types fit.

use irlab_ir::Spelling;
use irlab_kit::prelude::*;

use crate::lower::LOWERED;
use crate::lower::scalar::{Element, Kind};
use crate::shape::{check_shape, compatible, element_of};

/// Whether a type is a ranked tensor of one of these kinds. Elements of other dialects, such as quantized
/// ones, pass for any.
fn holds(cx: &Context, ty: Type, kinds: &[Kind]) -> bool {
    let Some(&TensorType { element, .. }) = ty.get(cx) else { return false };
    let Ok(Element { kind, width, .. }) = Element::of(cx, element) else { return !is_builtin(cx, element) };
    let is_allowed = match element.get::<IntegerType>(cx) {
        Some(int) => int.signedness != Signedness::Signed && width.is_power_of_two() && width <= 64,
        None => (width <= 64 || kind == Kind::Complex) && !element.is_index(cx),
    };
    is_allowed && kinds.contains(&kind)
}

fn is_tensor_of_numbers(cx: &Context, ty: Type) -> bool {
    holds(cx, ty, &[Kind::Bool, Kind::Signed, Kind::Unsigned, Kind::Float, Kind::Complex])
}

type_rules! {
    /// a ranked tensor of booleans, of floats, of complex numbers, or of integers of 2, 4, 8, 16, 32 or 64 bits
    Tensor = is_tensor_of_numbers;
    /// a tensor of static shape
    StaticTensor = |cx, ty| is_tensor_of_numbers(cx, ty) && ty.static_shape(cx).is_some();
    /// a ranked tensor of `i1`
    Bools = |cx, ty| holds(cx, ty, &[Kind::Bool]);
    /// a ranked tensor of integers
    Ints = |cx, ty| holds(cx, ty, &[Kind::Signed, Kind::Unsigned]);
    /// a ranked tensor of booleans or integers
    Bits = |cx, ty| holds(cx, ty, &[Kind::Bool, Kind::Signed, Kind::Unsigned]);
    /// a ranked tensor of floats
    Floats = |cx, ty| holds(cx, ty, &[Kind::Float]);
    /// a ranked tensor of floats or complex numbers
    Inexact = |cx, ty| holds(cx, ty, &[Kind::Float, Kind::Complex]);
    /// a ranked tensor of integers, floats or complex numbers
    Arithmetic = |cx, ty| holds(cx, ty, &[Kind::Signed, Kind::Unsigned, Kind::Float, Kind::Complex]);
    /// a ranked tensor of signed integers, floats or complex numbers
    WithSign = |cx, ty| holds(cx, ty, &[Kind::Signed, Kind::Float, Kind::Complex]);
    /// an integer tensor of rank 0
    Offset = |cx, ty| holds(cx, ty, &[Kind::Signed, Kind::Unsigned]) && ty.shape(cx) == Some(&[]);
    /// a tensor of integers or indices, of rank 1 and a static size
    Extents = |cx, ty| matches!(ty.static_shape(cx), Some([_])) && ty.element_or_self(cx).int_width(cx).is_some();
    /// a tuple
    AnyTuple = |cx, ty| ty.is::<TupleType>(cx);
    /// a ranked tensor, a token or a tuple
    AnyValue = |cx, ty| {
        ty.is::<TensorType>(cx) || ty.is::<TupleType>(cx) || !is_builtin(cx, ty) || ty.is::<OpaqueType>(cx)
    };
}

property_kinds! {
    /// a 64-bit signless integer that is not negative
    Dimension -> i64 = |cx, attr| signless(cx, attr, 64).filter(|&number| number >= 0),
        spelling: Spelling::Untyped(|cx| cx.int_type(64));
    /// a 64-bit signless integer that is positive
    Groups -> i64 = |cx, attr| signless(cx, attr, 64).filter(|&number| number > 0);
    /// a 32-bit signless integer that is not negative
    Count -> i64 = |cx, attr| signless(cx, attr, 32).filter(|&number| number >= 0),
        spelling: Spelling::Untyped(|cx| cx.int_type(32));
    /// an `array<i1: …>`
    BoolArray -> List<bool> = |cx, attr| {
        let array = attr.get::<DenseArrayAttr>(cx).filter(|array| array.element == cx.bool_type())?;
        Some(array.data.iter().map(|&byte| byte != 0).collect())
    };
    /// dense `i64` elements
    DenseI64 -> &'c DenseElementsAttr = |cx, attr| {
        attr.get::<DenseElementsAttr>(cx).filter(|dense| dense.ty.element(cx) == Some(cx.int_type(64)))
    };
    /// an array
    ArrayOrEmpty -> &'c [Attr] = Array::decode, default: |cx| ArrayAttr { elements: List::new() }.intern(cx);
}

pub fn bool_array(cx: &Context, flags: &[bool]) -> Attr {
    DenseArrayAttr { element: cx.bool_type(), data: flags.iter().map(|&flag| flag.into()).collect() }
        .intern(cx)
}

families! {
    /// Has no effects, and one result.
    Computation: Pure { results: { result: Tensor } implements: LOWERED }

    /// Computes one tensor from another.
    OnOperand: Computation { operands: { input as "operand": Tensor } }

    /// Has the effects of its regions.
    WithRegions: RecursiveMemoryEffects { implements: LOWERED, implements: irlab_kit::motion::NEVER_EARLY }
}

/// Whether two element types are the same. Those of other dialects are not judged.
pub fn same_elements(cx: &Context, a: Type, b: Type) -> bool {
    a == b || !is_builtin(cx, a) || !is_builtin(cx, b)
}

/// Whether two types can be the same once all sizes are known.
pub fn fit(cx: &Context, a: Type, b: Type) -> bool {
    if let (Some(a), Some(b)) = (a.get::<TupleType>(cx), b.get::<TupleType>(cx)) {
        return a == b || all_fit(cx, &a.elements, &b.elements);
    }
    match (a.get::<TensorType>(cx), b.get::<TensorType>(cx)) {
        (Some(a), Some(b)) => compatible(&a.shape, &b.shape) && same_elements(cx, a.element, b.element),
        _ => a == b,
    }
}

fn all_fit(cx: &Context, a: &[Type], b: &[Type]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| fit(cx, a, b))
}

/// Checks that the types of `what` fit those that are wanted.
pub fn check_types(cx: &Context, what: &str, found: &[Type], wanted: &[Type]) -> Result {
    ensure!(all_fit(cx, found, wanted), "has {} for {}, which is incompatible with {}", found, what, wanted);
    Ok(())
}

pub fn check_element(ir: &Ir, name: &str, value: Value, wanted: Type) -> Result {
    let found = element_of(ir, value);
    ensure!(
        same_elements(ir, found, wanted),
        "has the element type {} for its {}, but needs {}",
        found,
        name,
        wanted
    );
    Ok(())
}

/// Checks a result against what is inferred for it.
pub fn check_result(ir: &Ir, result: Value, shape: &[i64], element: Type) -> Result {
    check_shape(ir, "result", result, shape)?;
    check_element(ir, "result", result, element)
}

/// The shape that all of these values can have.
pub fn common_shape(ir: &Ir, what: &str, values: &[Value]) -> Result<List<i64>> {
    let Some(&first) = values.first() else { bail!("needs at least one of its {}", what) };
    let mut common = List::from_slice(shape_of(ir, first));
    for &value in values {
        let shape = shape_of(ir, value);
        ensure!(
            compatible(&common, shape),
            "requires the same shape for all {}, but has {}",
            what,
            ir.types(values)
        );
        for (size, &other) in common.iter_mut().zip(shape) {
            *size = crate::shape::known(*size, other);
        }
    }
    Ok(common)
}
