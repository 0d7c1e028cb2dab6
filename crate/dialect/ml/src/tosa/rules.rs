//! The types of TOSA's values, the kinds of its properties, and what all its ops have in common.

use irlab_ir::Spelling;
use irlab_kit::prelude::*;

use super::shapes::IsShapeOp;
use crate::constants::{dense_of, integers_of};
use crate::lower::LOWERED;
use crate::quant::storage_of;
use crate::shape::{check_shape, element_of};

types! {
    /// A list of sizes.
    ShapeType = "tosa.shape" { rank: u32 } implements(TypeSyntax {
        read: |r, _| {
            r.expect("<")?;
            let span = r.span();
            let rank = i32::try_from(r.integer()?).ok().and_then(|rank| u32::try_from(rank).ok());
            r.expect(">")?;
            rank.map(|rank| ShapeType { rank }.intern(r.cx)).ok_or_else(|| error!("invalid rank of a shape").at(span))
        },
        write: |w, ty| {
            let rank = ty.get::<ShapeType>(w.cx).map_or(0, |shape| shape.rank);
            w.text("<").integer(rank.into()).text(">");
        },
    });

    /// An integer of 8 bits that counts sixty-fourths.
    MxInt8 = "tosa.mxint8" {} implements(TypeSyntax { read: |r, _| Ok(MxInt8 {}.intern(r.cx)), write: |_, _| {} });
}

fn is_plain_number(cx: &Context, ty: Type) -> bool {
    ty.is::<FloatType>(cx)
        || ty.get::<IntegerType>(cx).is_some_and(|int| int.signedness != Signedness::Signed)
}

fn is_number(cx: &Context, ty: Type) -> bool {
    let is_quantized = storage_of(cx, ty).is_some_and(|storage| matches!(storage.width, 4 | 8 | 16 | 32));
    is_plain_number(cx, ty) || is_quantized || ty.is::<MxInt8>(cx)
}

/// Whether a type is an unranked tensor, or one of one of these ranks that has elements.
fn has_rank(cx: &Context, ty: Type, ranks: std::ops::RangeInclusive<usize>) -> bool {
    let is_conformant = ty.shape(cx).is_none_or(|shape| ranks.contains(&shape.len()) && !shape.contains(&0));
    is_tensor(cx, ty) && is_conformant && is_number(cx, ty.element_or_self(cx))
}

fn is_any(cx: &Context, ty: Type) -> bool {
    has_rank(cx, ty, 0..=usize::MAX)
}

fn has_width(cx: &Context, ty: Type, widths: &[u32]) -> bool {
    ty.element_or_self(cx).signless_width(cx).is_some_and(|width| widths.contains(&width))
}

fn is_single(cx: &Context, ty: Type) -> bool {
    is_any(cx, ty) && ty.shape(cx).is_none_or(|shape| shape == [1])
}

fn has_format(cx: &Context, ty: Type, names: &[&str]) -> bool {
    ty.element_or_self(cx).float_format(cx).is_some_and(|format| names.contains(&format.name()))
}

type_rules! {
    /// a tensor of numbers without a dimension of size zero
    Tensor = is_any;
    /// a tensor of numbers of at least rank 1, without a dimension of size zero
    AtLeast1D = |cx, ty| has_rank(cx, ty, 1..=usize::MAX);
    /// a 1-D tensor of numbers without a dimension of size zero
    Tensor1D = |cx, ty| has_rank(cx, ty, 1..=1);
    /// a 3-D tensor of numbers without a dimension of size zero
    Tensor3D = |cx, ty| has_rank(cx, ty, 3..=3);
    /// a 4-D tensor of numbers without a dimension of size zero
    Tensor4D = |cx, ty| has_rank(cx, ty, 4..=4);
    /// a 5-D tensor of numbers without a dimension of size zero
    Tensor5D = |cx, ty| has_rank(cx, ty, 5..=5);
    /// a 2-D tensor of `i32` or `i64`
    Indices = |cx, ty| has_rank(cx, ty, 2..=2) && (ty.shape(cx).is_none() || has_width(cx, ty, &[32, 64]));
    /// a tensor of `i1`
    Bools = |cx, ty| is_any(cx, ty) && has_width(cx, ty, &[1]);
    /// a tensor of `i32` or `i64`
    WideInts = |cx, ty| is_any(cx, ty) && has_width(cx, ty, &[32, 64]);
    /// a tensor of floats
    Floats = |cx, ty| is_any(cx, ty) && ty.element_or_self(cx).is::<FloatType>(cx);
    /// a tensor of the shape 1
    Single = is_single;
    /// a tensor of one integer or float, of the shape 1
    ZeroPoint = |cx, ty| is_single(cx, ty) && is_plain_number(cx, ty.element_or_self(cx));
    /// a `tensor<1xi8>`
    SingleI8 = |cx, ty| is_single(cx, ty) && has_width(cx, ty, &[8]);
    /// a `tensor<1xi32>`
    SingleI32 = |cx, ty| is_single(cx, ty) && has_width(cx, ty, &[32]);
    /// a 1-D tensor of `i8`
    Shifts = |cx, ty| matches!(ty.shape(cx), Some([_])) && has_width(cx, ty, &[8]);
    /// a 1-D tensor of `i16` or `i32`
    Multipliers = |cx, ty| matches!(ty.shape(cx), Some([_])) && has_width(cx, ty, &[16, 32]);
    /// a tensor of numbers of a micro-scaling format
    BlockData = |cx, ty| {
        let formats = ["f8E4M3FN", "f8E5M2", "f4E2M1FN", "f6E2M3FN", "f6E3M2FN"];
        has_rank(cx, ty, 1..=usize::MAX) && (has_format(cx, ty, &formats) || ty.element_or_self(cx).is::<MxInt8>(cx))
    };
    /// a tensor of `f8E8M0FNU`
    BlockScales = |cx, ty| has_rank(cx, ty, 1..=usize::MAX) && has_format(cx, ty, &["f8E8M0FNU"]);
    /// an integer, or a vector or tensor of integers
    IntLike = |cx, ty| lane(cx, ty).is::<IntegerType>(cx) && is_plain_number(cx, lane(cx, ty));
    /// an `i8`, or a vector or tensor of it
    I8Like = |cx, ty| lane(cx, ty).signless_width(cx) == Some(8);
    /// a `!tosa.shape`
    Shape = |cx, ty| ty.is::<ShapeType>(cx);
    /// a `!tosa.shape<2>`
    Shape2 = |cx, ty| ty.get::<ShapeType>(cx).is_some_and(|shape| shape.rank == 2);
    /// a `!tosa.shape<4>`
    Shape4 = |cx, ty| ty.get::<ShapeType>(cx).is_some_and(|shape| shape.rank == 4);
}

choices! {
    /// Whether a maximum or a minimum is NaN if one operand is.
    NanMode = "tosa.nan_mode", "<$>" { Propagate: "PROPAGATE", Ignore: "IGNORE" }
    /// How a scaled integer is rounded.
    RoundingMode = "tosa.rounding_mode", "<$>" {
        Single: "SINGLE_ROUND",
        Inexact: "INEXACT_ROUND",
        Double: "DOUBLE_ROUND",
    }
    /// How an image is sampled between its pixels.
    ResizeMode = "tosa.resize_mode", "<$>" { Nearest: "NEAREST_NEIGHBOR", Bilinear: "BILINEAR" }
    /// How many elements share a scale.
    BlockSize = "tosa.block_size", "<$>" { ThirtyTwo: "BLOCK_SIZE_32" }
}

fn list_of(cx: &Context, attr: Attr, length: usize) -> Option<List<i64>> {
    I64Array::decode(cx, attr).filter(|list| list.len() == length)
}

property_kinds! {
    /// a `#tosa.nan_mode`
    NanModeAttr -> NanMode = |cx, attr| {
        NanMode::decode(cx, attr).or_else(|| NanMode::from_keyword(&attr.string(cx)?.text(cx)))
    },
        default: |cx| NanMode::Propagate.into_attr(cx);
    /// a 32-bit signless integer
    Int32 -> i64 = |cx, attr| signless(cx, attr, 32), spelling: Spelling::Untyped(|cx| cx.int_type(32));
    /// `true` or `false`
    Boolean -> bool = BoolOrFalse::decode;
    /// an integer or a float
    Number -> Attr = |cx, attr| (attr.is::<IntegerAttr>(cx) || attr.is::<FloatAttr>(cx)).then_some(attr);
    /// an `array<i64: …>` of 2 numbers
    Two -> List<i64> = |cx, attr| list_of(cx, attr, 2);
    /// an `array<i64: …>` of 3 numbers
    Three -> List<i64> = |cx, attr| list_of(cx, attr, 3);
    /// an `array<i64: …>` of 4 numbers
    Four -> List<i64> = |cx, attr| list_of(cx, attr, 4);
    /// an `array<i64: …>` of 6 numbers
    Six -> List<i64> = |cx, attr| list_of(cx, attr, 6);
    /// one of the types `i32`, `i48`, `f16` and `f32`
    Accumulator -> Type = |cx, attr| {
        let ty = attr.get::<TypeAttr>(cx)?.value;
        let is_allowed = has_width(cx, ty, &[32, 48]) || has_format(cx, ty, &["f16", "f32"]);
        (is_allowed && ty.element(cx).is_none()).then_some(ty)
    };
    /// dense `index` elements
    IndexElements -> &'c DenseElementsAttr = |cx, attr| {
        attr.get::<DenseElementsAttr>(cx).filter(|dense| dense.ty.element_or_self(cx).is_index(cx))
    };
}

/// The interface of an op that can tell the shape of its results. It gives `None` if it cannot even tell the rank.
pub struct InferShape(pub fn(&Ir, Op) -> Option<List<i64>>);

/// Makes an [`InferShape`] from a function of a typed op.
macro_rules! infers {
    ($infer:expr) => {
        $crate::tosa::rules::InferShape(|ir, op| $infer(ir, irlab_ir::View::wrap(op)))
    };
}
pub(crate) use infers;

/// For an op whose result has the shape of its first operand.
pub const LIKE_FIRST: InferShape = InferShape(|ir, op| ranked(ir, op.operand(ir, 0)).map(List::from_slice));

families! {
    /// Is written as `%a, %b {attributes} : (types) -> types`.
    Operator {
        format: "operands attr-dict `:` functional-type(operands, results)",
        verify: has_resolvable_shapes,
    }

    /// Has no effects, and one result.
    Computation: Pure {
        results: { output: Tensor }
        verify: has_resolvable_shapes,
        implements: LOWERED,
    }
}

fn has_resolvable_shapes(ir: &Ir, op: Op) -> Result {
    for operand in op.operands(ir).into_iter().filter(|operand| operand.ty(ir).is::<ShapeType>(ir)) {
        let is_resolvable = operand.defining_op(ir).is_some_and(|source| {
            source.interface::<IsShapeOp>(ir).is_some() || !source.def(ir).is_registered()
        });
        ensure!(is_resolvable, "has a shape operand that is not compile time resolvable");
    }
    Ok(())
}

pub fn ranked<'c>(ir: &Ir<'c>, value: Value) -> Option<&'c [i64]> {
    value.ty(ir).shape(ir.cx())
}

/// The shape of a value that is declared to have this rank, if it has any.
pub fn sizes_of(ir: &Ir, value: Value, rank: usize) -> List<i64> {
    ranked(ir, value).map_or(List::from_elem(DYNAMIC, rank), List::from_slice)
}

/// How many numbers a `!tosa.shape` has.
pub fn length_of(ir: &Ir, shape: Value) -> usize {
    shape.ty(ir).get::<ShapeType>(ir).map_or(0, |shape| shape.rank as usize)
}

/// The numbers of a constant `!tosa.shape`.
pub fn listed(ir: &Ir, shape: Value) -> Option<List<i64>> {
    let mut numbers = integers_of(ir, shape)?;
    numbers.truncate(length_of(ir, shape));
    (numbers.len() == length_of(ir, shape)).then_some(numbers)
}

/// The element type of a value, or the integer type that stores it if it is quantized.
pub fn stored_element(ir: &Ir, value: Value) -> Type {
    let element = element_of(ir, value);
    storage_of(ir, element).map_or(element, |storage| ir.int_type(storage.width))
}

/// Checks that values are stored as one type. The sign of a quantized type does not matter.
pub fn check_stored_alike(ir: &Ir, what: &str, a: Value, b: Value) -> Result {
    let [first, second] = [a, b].map(|value| stored_element(ir, value));
    let has_quantized = first != element_of(ir, a) || second != element_of(ir, b);
    let are_alike = first == second || has_quantized && first.int_width(ir) == second.int_width(ir);
    ensure!(are_alike, "expects {} to have the same element type, but has {} and {}", what, first, second);
    Ok(())
}

pub fn check_same_elements(ir: &Ir, values: &[Value]) -> Result {
    for pair in values.windows(2) {
        let [a, b] = [pair[0], pair[1]].map(|value| element_of(ir, value));
        ensure!(a == b, "requires the same element type, but has {} and {}", a, b);
    }
    Ok(())
}

/// Checks each result against the shape that the op infers.
pub fn check_inferred(ir: &Ir, op: impl Into<Op>) -> Result {
    let op = op.into();
    let Some(shape) = op.interface(ir).and_then(|InferShape(infer)| infer(ir, op)) else { return Ok(()) };
    op.results(ir).try_for_each(|result| check_shape(ir, "result", result, &shape))
}

/// A zero point that is constant. A float counts as 0 if it is zero, and else as -1.
pub fn zero_point(ir: &Ir, value: Value, reading: Reading) -> Option<i64> {
    let number = dense_of(ir, value)?.value(ir, 0)?;
    match number.float(ir) {
        Some(float) => Some(-i64::from(!float.is_zero())),
        None => number.int(ir)?.resize(65, reading).to_i64(),
    }
}

/// Checks the zero point of a tensor. Only one of `i8` may be other than zero.
pub fn check_zero_point(ir: &Ir, name: &str, point: Value, tensor: Value) -> Result {
    check_stored_alike(ir, &format!("its {name} and its zero point"), tensor, point)?;
    let is_zero = zero_point(ir, point, Reading::Signed).is_none_or(|number| number == 0);
    ensure!(
        is_zero || element_of(ir, point).int_width(ir) == Some(8),
        "must have 0 as the zero point of its {}, unless that has 8-bit integers",
        name
    );
    Ok(())
}
