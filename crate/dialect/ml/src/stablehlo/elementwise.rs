//! The ops that work on each element by itself. What they compute is in `lower::scalar`.

use irlab_kit::prelude::*;

use super::attributes::{AccuracyAttr, Direction, Order};
use super::rules::*;
use super::syntax::{ONE_TYPE, Plain, ShortTypes, expect_key, parse_end, parse_operands, print_end};
use crate::shape::{check_shape, element_of, rank_of};

families! {
    /// Computes each element from that of its operand.
    Mapping: OnOperand + Plain { verify_local: same_shapes, implements: ONE_TYPE }

    /// The same, and keeps the type.
    Unary: Mapping { verify_local: same_element_types }

    /// Rounds floats.
    Rounding: Unary { operands: { input as "operand": Floats } }

    /// A function whose result is only approximate.
    Transcendental: Unary {
        operands: { input as "operand": Inexact }
        properties: { result_accuracy: Optional(AccuracyAttr) }
    }

    /// Gives a real number for a complex one.
    RealValued: Mapping { operands: { input as "operand": Inexact } verify_local: verify_real }

    /// Computes each element from those of two operands.
    Pairwise: Computation + Plain { operands: { lhs: Tensor, rhs: Tensor } verify_local: same_shapes }

    /// The same, and keeps the type.
    Binary: Pairwise { verify_local: same_element_types, implements: ONE_TYPE }

    /// The same, not for booleans.
    BinaryArithmetic: Binary { operands: { lhs: Arithmetic } }

    /// Combines the bits of two operands.
    Bitwise: Binary + Commutative { operands: { lhs: Bits } }

    /// Shifts by an unsigned amount, which may be as large as it likes.
    Shift: Binary { operands: { lhs: Ints } }
}

ops! {
    /// The absolute value, or the modulus of a complex number.
    Abs = "stablehlo.abs": RealValued { operands: { input as "operand": WithSign } }
    /// The real part.
    Real = "stablehlo.real": RealValued {}
    /// The imaginary part, which is zero for a float.
    Imag = "stablehlo.imag": RealValued {}
    /// Negates a number.
    Negate = "stablehlo.negate": Unary { operands: { input as "operand": Arithmetic } }
    /// -1, 0 or 1, by the sign.
    Sign = "stablehlo.sign": Unary { operands: { input as "operand": WithSign } }
    /// Inverts each bit.
    Not = "stablehlo.not": Unary { operands: { input as "operand": Bits } }
    /// Counts the bits that are set.
    Popcnt = "stablehlo.popcnt": Unary { operands: { input as "operand": Ints } }
    /// Counts the zeros before the highest bit that is set.
    Clz = "stablehlo.count_leading_zeros": Unary { operands: { input as "operand": Ints } }
    /// Rounds up.
    Ceil = "stablehlo.ceil": Rounding {}
    /// Rounds down.
    Floor = "stablehlo.floor": Rounding {}
    /// Rounds to the nearest integer, and a half away from zero.
    Round = "stablehlo.round_nearest_afz": Rounding {}
    /// Rounds to the nearest integer, and a half to the even one.
    RoundEven = "stablehlo.round_nearest_even": Rounding {}
    /// The cube root.
    Cbrt = "stablehlo.cbrt": Transcendental {}
    /// The cosine.
    Cosine = "stablehlo.cosine": Transcendental {}
    /// e to the power of x.
    Exp = "stablehlo.exponential": Transcendental {}
    /// e to the power of x, minus one.
    ExpM1 = "stablehlo.exponential_minus_one": Transcendental {}
    /// The natural logarithm.
    Log = "stablehlo.log": Transcendental {}
    /// The natural logarithm of 1 + x.
    Log1p = "stablehlo.log_plus_one": Transcendental {}
    /// The sigmoid, 1 / (1 + exp(-x)).
    Logistic = "stablehlo.logistic": Transcendental {}
    /// One over the square root.
    Rsqrt = "stablehlo.rsqrt": Transcendental {}
    /// The sine.
    Sine = "stablehlo.sine": Transcendental {}
    /// The square root.
    Sqrt = "stablehlo.sqrt": Transcendental {}
    /// The tangent.
    Tan = "stablehlo.tan": Transcendental {}
    /// The hyperbolic tangent.
    Tanh = "stablehlo.tanh": Transcendental {}
    /// Converts to another element type.
    ConvertElements = "stablehlo.convert": Mapping {}

    /// Whether a float is neither infinite nor NaN.
    IsFinite = "stablehlo.is_finite": OnOperand + Plain {
        operands: { input as "operand": Floats }
        results: { result: Bools }
        verify_local: same_shapes,
    }

    /// Rounds to a float with fewer bits, and keeps the type.
    ReducePrecision = "stablehlo.reduce_precision": Rounding {
        properties: { exponent_bits: Count, mantissa_bits: Count }
        syntax: (parse_reduce_precision, print_reduce_precision),
        verify_local: verify_reduce_precision,
    }

    /// Adds two numbers. For booleans it is an or.
    Add = "stablehlo.add": Binary + Commutative {}
    /// Multiplies two numbers. For booleans it is an and.
    Multiply = "stablehlo.multiply": Binary + Commutative {}
    /// The larger of two numbers, or NaN if one is.
    Maximum = "stablehlo.maximum": Binary + Commutative {}
    /// The smaller of two numbers, or NaN if one is.
    Minimum = "stablehlo.minimum": Binary + Commutative {}
    /// Subtracts the second number from the first.
    Subtract = "stablehlo.subtract": BinaryArithmetic {}
    /// Divides. The quotient of integers is rounded toward zero.
    Divide = "stablehlo.divide": BinaryArithmetic {}
    /// The remainder, with the sign of the dividend.
    Remainder = "stablehlo.remainder": BinaryArithmetic {}
    /// Raises the first number to the power of the second.
    Power = "stablehlo.power": BinaryArithmetic {}
    /// The angle of the point whose y and x are given.
    Atan2 = "stablehlo.atan2": Binary { operands: { lhs: Inexact } }
    /// The bits that are set in both.
    And = "stablehlo.and": Bitwise {}
    /// The bits that are set in either.
    Or = "stablehlo.or": Bitwise {}
    /// The bits that are set in just one.
    Xor = "stablehlo.xor": Bitwise {}
    /// Shifts left.
    ShiftLeft = "stablehlo.shift_left": Shift {}
    /// Shifts right, and fills with the sign.
    ShiftRightArithmetic = "stablehlo.shift_right_arithmetic": Shift {}
    /// Shifts right, and fills with zeros.
    ShiftRightLogical = "stablehlo.shift_right_logical": Shift {}

    /// Makes a complex number from its two parts.
    Complex = "stablehlo.complex": Pairwise {
        operands: { lhs: Floats }
        verify_local: verify_complex,
        implements: ShortTypes {
            expand: |cx, types, operands| {
                let &[ty] = types else { return None };
                let part = ty.with_element(cx, ty.element(cx)?.get::<ComplexType>(cx)?.element).ok()?;
                Some((List::from_elem(part, operands), types.into()))
            },
            abbreviate: |_, results| results.into(),
        },
    }

    /// Compares two numbers.
    Compare = "stablehlo.compare": Pairwise {
        results: { result: Bools }
        properties: { direction as "comparison_direction": Direction, order as "compare_type": Optional(Order) }
        syntax: (parse_compare, print_compare),
        verify_local: verify_compare,
    }

    /// Picks each element from one of two tensors. One boolean may decide for all.
    Select = "stablehlo.select": Computation + Plain {
        operands: { pred: Bools, on_true: Tensor, on_false: Tensor }
        verify_local: verify_select,
        implements: ShortTypes {
            expand: |_, types, _| {
                let &[pred, ty] = types else { return None };
                Some((List::from_slice(&[pred, ty, ty]), List::from_slice(&[ty])))
            },
            abbreviate: |operands, _| operands.iter().copied().take(2).collect(),
        },
    }

    /// Limits each element to a range. Either bound may be one number for all.
    Clamp = "stablehlo.clamp": Computation + Plain {
        operands: { min: Tensor, input as "operand": Tensor, max: Tensor }
        verify_local: verify_clamp,
        implements: ONE_TYPE,
    }
}

fn values(ir: &Ir, op: Op) -> List<Value> {
    op.operands(ir).into_iter().chain(op.results(ir)).collect()
}

fn same_shapes(ir: &Ir, op: Op) -> Result {
    common_shape(ir, "operands and results", &values(ir, op)).map(drop)
}

fn same_element_types(ir: &Ir, op: Op) -> Result {
    let first = element_of(ir, op.operand(ir, 0));
    let are_same = values(ir, op).iter().all(|&value| same_elements(ir, element_of(ir, value), first));
    ensure!(are_same, "requires the same element type for all operands and results");
    Ok(())
}

fn verify_real(ir: &Ir, op: Mapping) -> Result {
    check_element(ir, "result", op.result(ir), scalars_of(ir, element_of(ir, op.input(ir))).0)
}

fn verify_complex(ir: &Ir, op: Complex) -> Result {
    let part = element_of(ir, op.lhs(ir));
    ensure!(matches!(part.scalar_width(ir), Some(32 | 64)), "needs parts of `f32` or `f64`, not {}", part);
    check_element(ir, "imaginary part", op.rhs(ir), part)?;
    check_element(ir, "result", op.result(ir), ComplexType { element: part }.checked(ir)?)
}

fn verify_compare(ir: &Ir, op: Compare) -> Result {
    check_element(ir, "right operand", op.rhs(ir), element_of(ir, op.lhs(ir)))
}

fn verify_select(ir: &Ir, op: Select) -> Result {
    let element = element_of(ir, op.on_true(ir));
    let shape = shape_of(ir, op.on_true(ir));
    if rank_of(ir, op.pred(ir)) > 0 {
        check_shape(ir, "condition", op.pred(ir), shape)?;
    }
    check_shape(ir, "last operand", op.on_false(ir), shape)?;
    check_element(ir, "last operand", op.on_false(ir), element)?;
    check_result(ir, op.result(ir), shape, element)
}

fn verify_clamp(ir: &Ir, op: Clamp) -> Result {
    let shape = shape_of(ir, op.input(ir));
    for bound in [op.min(ir), op.max(ir)].into_iter().filter(|&bound| rank_of(ir, bound) > 0) {
        check_shape(ir, "bound", bound, shape)?;
    }
    same_element_types(ir, op.op())?;
    check_shape(ir, "result", op.result(ir), shape)
}

fn verify_reduce_precision(ir: &Ir, op: ReducePrecision) -> Result {
    ensure!(op.exponent_bits(ir) > 0, "needs at least one bit of exponent");
    Ok(())
}

/// `%x, format = e5m10 : type`
fn parse_reduce_precision(p: &mut Parser, state: &mut OpState) -> Result {
    let operand = p.operand()?;
    p.expect(",")?;
    expect_key(p, "format")?;
    let span = p.span();
    let format = p.take(Token::Word, "a format such as `e5m10`")?;
    let parts = format.strip_prefix('e').and_then(|rest| rest.split_once('m'));
    let Some((Ok(exponent), Ok(mantissa))) = parts.map(|(e, m)| (e.parse::<i32>(), m.parse::<i32>())) else {
        bail!(at span, "expected the bits of exponent and mantissa as in `e5m10`, not `{}`", format)
    };
    for (name, bits) in [("exponent_bits", exponent), ("mantissa_bits", mantissa)] {
        state.set(p.cx, name, p.cx.int_attr(p.cx.int_type(32), bits.into()));
    }
    parse_end(p, state, &[operand])
}

fn print_reduce_precision(p: &mut Printer, ir: &Ir, op: ReducePrecision) {
    p.put(" ")
        .put(op.input(ir))
        .put(", format = e")
        .put(op.exponent_bits(ir))
        .put("m")
        .put(op.mantissa_bits(ir));
    print_end(p, ir, op.op(), &["exponent_bits", "mantissa_bits"]);
}

/// `LT, %a, %b, FLOAT : types`
fn parse_compare(p: &mut Parser, state: &mut OpState) -> Result {
    state.set(p.cx, "comparison_direction", p.stripped_attr(Direction::SCHEMA.name)?);
    p.expect(",")?;
    let (operands, has_order) = parse_operands(p)?;
    if has_order {
        state.set(p.cx, "compare_type", p.stripped_attr(Order::SCHEMA.name)?);
    }
    parse_end(p, state, &operands)
}

fn print_compare(p: &mut Printer, ir: &Ir, op: Compare) {
    p.put(" ").put(op.direction(ir).keyword()).put(", ").put(op.operands(ir));
    if let Some(order) = op.order(ir) {
        p.put(", ").put(order.keyword());
    }
    print_end(p, ir, op.op(), &["comparison_direction", "compare_type"]);
}
