//! The intrinsics that compute with numbers.

use super::*;

families! {
    /// An integer from another.
    IntFunction: Applied { operands: { a: Ints } results: { res: SameAs(a) } }
    /// An integer from two others.
    IntPair: IntFunction { operands: { b: SameAs(a) } }
    /// An integer from three others.
    IntTriple: IntPair { operands: { c: SameAs(a) } }
    /// Anything from a float.
    OfFloat: Applied + WithFastMath { operands: { a: Floats } }
    /// A float from another.
    FloatFunction: OfFloat { results: { res: SameAs(a) } }
    /// A float from two others.
    FloatPair: FloatFunction { operands: { b: SameAs(a) } }
    /// A float from three others.
    FloatTriple: FloatPair { operands: { c: SameAs(a) } }
    /// A float from another and an integer.
    Scaling: OfFloat { operands: { power: ScalarInt } }
    /// An integer from a float.
    Rounding: Applied { operands: { a: Floats } }
    /// Counts the zero bits at one end of an integer.
    CountingZeros: Pure {
        operands: { a: Ints }
        properties: { is_zero_poison: Int1 }
        results: { res: SameAs(a) }
    }
    /// Gives -1, 0 or 1 for less, equal or greater.
    ThreeWay: Applied { operands: { a: Ints, b: SameAs(a) } results: { res: Ints } }
    /// Gives a struct of a result and a flag.
    WithOverflow: Valued + Pure { operands: { a: Ints, b: Ints } verify: verify_lanes_alike }
    /// A conversion that says how to treat exceptions.
    Constrained: Valued + Pure {
        operands: { arg: Compatible }
        properties: { exceptions as "fpExceptionBehavior": ExceptionBehavior }
        format: "$arg $fpExceptionBehavior attr-dict `:` type($arg) `to` type($res)",
    }
    /// A conversion that also says how to round.
    ConstrainedRounding: Constrained {
        properties: { rounding as "roundingmode": RoundingMode }
        format: "$arg $roundingmode $fpExceptionBehavior attr-dict `:` type($arg) `to` type($res)",
    }
}

intrinsics! {
    "abs" "The magnitude of a signed integer.": Valued + Pure { operands: { a: Ints } properties: { is_int_min_poison: Int1 } };
    "bitreverse" "Reverses the bits of an integer.": IntFunction;
    "bswap" "Reverses the bytes of an integer.": IntFunction;
    "ctpop" "Counts the bits that are set.": IntFunction;
    "ctlz" "Counts the leading zero bits.": CountingZeros;
    "cttz" "Counts the trailing zero bits.": CountingZeros;
    "fshl" "Joins two integers, shifts them left, and gives the high half.": IntTriple;
    "fshr" "Joins two integers, shifts them right, and gives the low half.": IntTriple;
    "scmp" "Orders two signed integers.": ThreeWay + OnSigned;
    "ucmp" "Orders two unsigned integers.": ThreeWay + OnUnsigned;
    "sadd.sat" "A signed sum that saturates.": IntPair + OnSigned;
    "uadd.sat" "An unsigned sum that saturates.": IntPair + OnUnsigned;
    "ssub.sat" "A signed difference that saturates.": IntPair + OnSigned;
    "usub.sat" "An unsigned difference that saturates.": IntPair + OnUnsigned;
    "sshl.sat" "A signed left shift that saturates.": IntPair + OnSigned;
    "ushl.sat" "An unsigned left shift that saturates.": IntPair + OnUnsigned;

    "fabs" "The magnitude of a float.": FloatFunction;
    "copysign" "One float with the sign of another.": FloatPair;
    "is.fpclass" "Whether a float is in some classes, such as NaN.": Valued + Pure { operands: { a: Floats } properties: { bit: Int32 } };
    "fma" "A product plus a float, rounded once.": FloatTriple;
    "fmuladd" "A product plus a float, rounded once or twice.": FloatTriple;
    "sqrt" "The square root.": FloatFunction;
    "pow" "A float to the power of another.": FloatPair;
    "powi" "A float to the power of an integer.": Scaling;
    "ldexp" "A float times a power of 2.": Scaling;
    "frexp" "The fraction and the exponent of a float.": OfFloat;
    "exp" "A power of e.": FloatFunction;
    "exp2" "A power of 2.": FloatFunction;
    "exp10" "A power of 10.": FloatFunction;
    "log" "The logarithm to base e.": FloatFunction;
    "log2" "The logarithm to base 2.": FloatFunction;
    "log10" "The logarithm to base 10.": FloatFunction;
    "sin" "The sine.": FloatFunction;
    "cos" "The cosine.": FloatFunction;
    "tan" "The tangent.": FloatFunction;
    "sincos" "The sine and the cosine.": OfFloat { verify: verify_sincos };
    "asin" "The inverse sine.": FloatFunction;
    "acos" "The inverse cosine.": FloatFunction;
    "atan" "The inverse tangent.": FloatFunction;
    "atan2" "The inverse tangent of a quotient, in the right quadrant.": FloatPair;
    "sinh" "The hyperbolic sine.": FloatFunction;
    "cosh" "The hyperbolic cosine.": FloatFunction;
    "tanh" "The hyperbolic tangent.": FloatFunction;

    "ceil" "Rounds up.": FloatFunction;
    "floor" "Rounds down.": FloatFunction;
    "trunc" "Rounds toward zero.": FloatFunction;
    "round" "Rounds to the nearest, with ties away from zero.": FloatFunction;
    "roundeven" "Rounds to the nearest, with ties to even.": FloatFunction;
    "rint" "Rounds in the current mode.": FloatFunction;
    "nearbyint" "Rounds in the current mode, without an exception.": FloatFunction;
    "lround" "Rounds to the nearest `long`.": Rounding;
    "llround" "Rounds to the nearest `long long`.": Rounding { operands: { a: ScalarFloat } };
    "lrint" "Rounds to a `long` in the current mode.": Rounding;
    "llrint" "Rounds to a `long long` in the current mode.": Rounding;

    "experimental.constrained.fpext" "Widens a float, with stated exceptions.": Constrained;
    "experimental.constrained.sitofp" "Converts a signed integer to a float, with a stated rounding.": ConstrainedRounding + OnSigned;
    "experimental.constrained.uitofp" "Converts an unsigned integer to a float, with a stated rounding.": ConstrainedRounding + OnUnsigned;
}

fn verify_lanes_alike(ir: &Ir, op: WithOverflow) -> Result {
    let a = op.a(ir).ty(ir);
    let b = op.b(ir).ty(ir);
    ensure!(
        scalar_of(ir, a) == scalar_of(ir, b),
        "requires the same element type for all operands, but has {} and {}",
        a,
        b
    );
    Ok(())
}

fn verify_sincos(ir: &Ir, op: OfFloat) -> Result {
    let ty = op.a(ir).ty(ir);
    let result = op.res(ir).ty(ir);
    let fits = StructType::contents(ir, result).is_some_and(|pair| pair.elements[..] == [ty, ty]);
    ensure!(fits, "must give a struct of two {}, not {}", ty, result);
    Ok(())
}
