//! Complex numbers.

mod folds;
pub(crate) mod meaning;
pub mod to_standard;

use irlab_ir::{Derivation, Rule};
use irlab_kit::prelude::*;

use crate::arith::FastMath;

pub fn dialect() -> Dialect {
    let interfaces: &[&dyn std::any::Any] =
        &[&Materialize(materialize), &CanonicalPatterns(&[folds::PATTERNS])];
    dialect_of("complex", "Complex numbers.", &[OPS], &[NumberAttr::define], interfaces)
}

attributes! {
    /// A complex number of floats.
    NumberAttr = "complex.number" { real: Attr, imaginary: Attr, ty: Type }
        typed(ty) check(check_number) implements(AttrSyntax { read: read_number, write: write_number });
}

type_rules! {
    /// a complex type
    AnyComplex = |cx, ty| ty.is::<ComplexType>(cx);
    /// a complex type with floating-point elements
    OfFloats = |cx, ty| part_type(cx, ty).is_some_and(|part| part.is::<FloatType>(cx));
    /// a signless integer
    Exponent = |cx, ty| ty.signless_width(cx).is_some();
}

#[allow(non_snake_case)]
const fn PartOf(field: &'static str) -> Rule {
    Rule::Derived(field, &Derivation { summary: "the element type of", derive: part_type })
}

families! {
    /// Takes a complex number, and gives another.
    Unary: Pure + Elementwise {
        operands: { input: OfFloats }
        results: { result: SameAs(input) }
        properties: { fastmath: FastMath }
        format: "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input)",
    }

    /// Takes a complex number, and gives a float.
    Measure: Unary { results: { result: PartOf(input) } }

    /// Takes two complex numbers, and gives a third.
    Binary: Pure + Elementwise {
        operands: { lhs: OfFloats, rhs: SameAs(lhs) }
        results: { result: SameAs(lhs) }
        properties: { fastmath: FastMath }
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
    }

    /// Compares two complex numbers.
    Comparison: Pure + Elementwise {
        operands: { lhs: OfFloats, rhs: SameAs(lhs) }
        results: { result: Bool }
        format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
    }
}

ops! {
    /// The real part.
    Re = "complex.re": Measure { fold: folds::part(0) }
    /// The imaginary part.
    Im = "complex.im": Measure { fold: folds::part(1) }
    /// The distance from zero.
    Abs = "complex.abs": Measure {}
    /// The angle to the positive real axis.
    Angle = "complex.angle": Measure {}
    /// Flips the sign of both parts.
    Neg = "complex.neg": Unary { fold: folds::undo(Neg::NAME, FastMath::NONE) }
    /// Flips the sign of the imaginary part.
    Conj = "complex.conj": Unary { fold: folds::undo(Conj::NAME, FastMath::NONE) }
    /// e to a power.
    Exp = "complex.exp": Unary { fold: folds::undo(Log::NAME, FastMath::REASSOC) }
    /// The natural logarithm.
    Log = "complex.log": Unary { fold: folds::undo(Exp::NAME, FastMath::REASSOC) }
    /// e to a power, minus one.
    ExpM1 = "complex.expm1": Unary {}
    /// The natural logarithm of one plus a number.
    Log1p = "complex.log1p": Unary {}
    /// The sine.
    Sin = "complex.sin": Unary {}
    /// The cosine.
    Cos = "complex.cos": Unary {}
    /// The tangent.
    Tan = "complex.tan": Unary {}
    /// The hyperbolic tangent.
    Tanh = "complex.tanh": Unary {}
    /// The square root.
    Sqrt = "complex.sqrt": Unary {}
    /// One over the square root.
    Rsqrt = "complex.rsqrt": Unary {}
    /// A number over its distance from zero.
    Sign = "complex.sign": Unary {}
    /// Adds two complex numbers.
    Add = "complex.add": Binary { fold: folds::add }
    /// Subtracts a complex number from another.
    Sub = "complex.sub": Binary { fold: folds::subtract }
    /// Multiplies two complex numbers.
    Mul = "complex.mul": Binary { fold: folds::scale }
    /// Divides a complex number by another.
    Div = "complex.div": Binary { fold: folds::scale }
    /// A complex number to the power of another.
    Pow = "complex.pow": Binary {}
    /// The inverse tangent of a quotient.
    Atan2 = "complex.atan2": Binary {}
    /// Whether both parts are equal.
    Equal = "complex.eq": Comparison {}
    /// Whether either part differs.
    NotEqual = "complex.neq": Comparison {}

    /// A complex number to the power of an integer.
    PowI = "complex.powi": Pure + Elementwise {
        operands: { lhs: OfFloats, rhs: Exponent }
        results: { result: SameAs(lhs) }
        properties: { fastmath: Optional(FastMath) }
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
    }

    /// Puts a complex number together from its parts.
    Create = "complex.create": Pure {
        operands: { real: PartOf(result), imaginary: PartOf(result) }
        results: { result: OfFloats }
        format: "$real `,` $imaginary attr-dict `:` type($result)",
        fold: folds::create,
    }

    /// A constant complex number.
    Constant = "complex.constant": ConstantLike {
        properties: { value: Array }
        results: { result: AnyComplex }
        format: "$value attr-dict `:` type($result)",
        verify: verify_constant,
        fold: |f: &Folder, op: Op| op.attribute(f, "value").map(Folded::from),
        names: named("cst"),
    }

    /// Takes the bits of a complex number as a scalar, or the other way.
    Bitcast = "complex.bitcast": Pure {
        operands: { input: Any }
        results: { output: Any }
        format: "$input attr-dict `:` type($input) `to` type($output)",
        verify: verify_bitcast,
        fold: folds::bitcast,
    }
}

pub fn part_type(cx: &Context, ty: Type) -> Option<Type> {
    ty.get::<ComplexType>(cx).map(|complex| complex.element)
}

fn are_parts(cx: &Context, parts: &[Attr], ty: Type) -> bool {
    let fits = |part: &Attr| {
        (part.is::<IntegerAttr>(cx) || part.is::<FloatAttr>(cx)) && part.ty(cx) == part_type(cx, ty)
    };
    parts.len() == 2 && parts.iter().all(fits)
}

fn verify_constant(ir: &Ir, constant: Constant) -> Result {
    let ty = constant.result(ir).ty(ir);
    ensure!(
        are_parts(ir, constant.value(ir), ty),
        "requires `value` to be an array of two numbers of the element type of {}",
        ty
    );
    Ok(())
}

fn verify_bitcast(ir: &Ir, cast: Bitcast) -> Result {
    let from = cast.input(ir).ty(ir);
    let to = cast.output(ir).ty(ir);
    let width = |ty: Type| match part_type(ir, ty) {
        Some(part) => Some(2 * part.scalar_width(ir)?),
        None => ty.scalar_width(ir).filter(|_| !ty.is_index(ir)),
    };
    if from == to {
        return Ok(());
    }
    ensure!(
        width(from).and(width(to)).is_some(),
        "casts only among integers, floats and complex numbers, not {} to {}",
        from,
        to
    );
    ensure!(
        from.is::<ComplexType>(ir) != to.is::<ComplexType>(ir),
        "requires that either input or output has a complex type"
    );
    ensure!(width(from) == width(to), "casting bitwidths do not match: {} and {}", from, to);
    Ok(())
}

pub fn materialize(rw: &mut Rewriter, value: Attr, ty: Type) -> Option<Op> {
    match Array::decode(rw, value).filter(|parts| are_parts(rw, parts, ty)) {
        Some(_) => Some(rw.create(Constant::draft().value(value).result(ty)).op()),
        None => crate::arith::materialize(rw, value, ty),
    }
}

fn check_number(cx: &Context, number: &NumberAttr) -> Result {
    let is_valid =
        number.real.is::<FloatAttr>(cx) && are_parts(cx, &[number.real, number.imaginary], number.ty);
    ensure!(is_valid, "the parts of a complex attribute must be floats of the element type of {}", number.ty);
    Ok(())
}

/// `<:f32 1.0, 2.0>`
fn read_number(r: &mut Reader, _: irlab_ir::Kind) -> Result<Attr> {
    r.expect("<")?;
    r.expect(":")?;
    let element = r.ty()?;
    let real = r.attr_of_type(element)?;
    r.expect(",")?;
    let imaginary = r.attr_of_type(element)?;
    r.expect(">")?;
    NumberAttr { real, imaginary, ty: ComplexType { element }.checked(r.cx)? }.checked(r.cx)
}

fn write_number(w: &mut Writer, attr: Attr) {
    let cx = w.cx;
    let Some(number) = attr.get::<NumberAttr>(cx) else { return };
    w.text("<:").ty(part_type(cx, number.ty).unwrap_or(number.ty)).text(" ");
    w.attr_without_type(number.real).text(", ").attr_without_type(number.imaginary).text(">");
}
