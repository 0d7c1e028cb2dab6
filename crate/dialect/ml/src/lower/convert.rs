//! From one element type to another.

use irlab_base::arith::{self, FloatPredicate, IntPredicate};
use irlab_base::complex;
use irlab_base::formula::Term;
use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;
use irlab_structured::tensor;

use crate::lower::build::{empty, map_into, number, one};
use crate::lower::scalar::{Element, Kind, compute, part, resize};
use crate::lower::to_signless;

pub fn single_precision(cx: &Context) -> Element {
    Element { kind: Kind::Float, ty: cx.float_type(FloatFormat::F32), width: 32 }
}

pub fn convert_element(rw: &mut Rewriter, x: Value, from: Element, to: Element) -> Matched<Value> {
    let cx = rw.cx();
    if from.ty == to.ty {
        return Ok(x);
    }
    if from.is_complex() || to.is_complex() {
        return convert_parts(rw, x, from, to);
    }
    require(
        from.kind != Kind::Float || to.kind == Kind::Float || to.width <= 64,
        "its integers have more than 64 bits",
    )?;
    let between = single_precision(cx).ty;
    compute(rw, [x], |[x]| match (from.kind, to.kind) {
        (Kind::Float, Kind::Bool) => x.cmpf(FloatPredicate::Une, x.float(0.0)),
        (_, Kind::Bool) => x.cmpi(IntPredicate::Ne, x.int(0)),
        (Kind::Float, Kind::Float) if from.width < to.width => x.cast::<arith::ExtF>(to.ty),
        (Kind::Float, Kind::Float) if from.width > to.width => x.cast::<arith::TruncF>(to.ty),
        (Kind::Float, Kind::Float) => x.cast::<arith::ExtF>(between).cast::<arith::TruncF>(to.ty),
        (Kind::Float, _) => saturate(x, to),
        (Kind::Signed, Kind::Float) => x.cast::<arith::SIToFP>(to.ty),
        (_, Kind::Float) => x.cast::<arith::UIToFP>(to.ty),
        (Kind::Signed, _) => resize(x, from.width, to.width, Reading::Signed),
        _ => resize(x, from.width, to.width, Reading::Unsigned),
    })
}

/// Converts from or to a complex number. An imaginary part is dropped, or made as zero.
fn convert_parts(rw: &mut Rewriter, x: Value, from: Element, to: Element) -> Matched<Value> {
    let from_part = Element::of(rw, scalars_of(rw, from.ty).0)?;
    let to_part = Element::of(rw, scalars_of(rw, to.ty).0)?;
    if !from.is_complex() {
        let real = convert_element(rw, x, from, to_part)?;
        let imaginary = number(rw, to_part.ty, 0.0)?;
        return Ok(rw.value(complex::Create::of([real, imaginary]).result(to.ty)));
    }
    let real = compute(rw, [x], |[x]| part::<complex::Re>(x))?;
    if !to.is_complex() {
        return convert_element(rw, real, from_part, to);
    }
    let real = convert_element(rw, real, from_part, to_part)?;
    let imaginary = compute(rw, [x], |[x]| part::<complex::Im>(x))?;
    let imaginary = convert_element(rw, imaginary, from_part, to_part)?;
    Ok(rw.value(complex::Create::of([real, imaginary]).result(to.ty)))
}

/// The nearest integer toward zero that the type has. NaN gives zero.
fn saturate(x: Term<'_>, to: Element) -> Term<'_> {
    let (least, most) = to.range();
    let is_signed = to.kind == Kind::Signed;
    let beyond = (1u128 << (to.width - u32::from(is_signed))) as f64;
    let cut = if is_signed { x.cast::<arith::FPToSI>(to.ty) } else { x.cast::<arith::FPToUI>(to.ty) };
    let raised = x.cmpf(FloatPredicate::Ole, x.float(least as f64)).select(cut.int(least), cut);
    let limited = x.cmpf(FloatPredicate::Oge, x.float(beyond)).select(cut.int(most), raised);
    x.is_nan().select(cut.int(0), limited)
}

/// A signless tensor with the elements of `input`, converted.
pub fn convert_tensor(rw: &mut Rewriter, input: Value, to: Element) -> Matched<Value> {
    let from = Element::in_tensor(rw, input)?;
    let input = to_signless(rw, input);
    if from.ty == to.ty {
        return Ok(input);
    }
    let sizes = tensor::sizes(rw, input);
    let output = empty(rw, &sizes, to.ty);
    map_into(rw, &[input], output, &mut |rw, x| one(convert_element(rw, x[0], from, to)?))
}
