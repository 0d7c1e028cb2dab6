//! The ops that work on each element by itself. Dimensions of size 1 are broadcast.

use irlab_kit::prelude::*;

use super::folds;
use super::rules::*;
use super::syntax::WithNanMode;
use crate::shape::{check_shape, element_of, known, show};

families! {
    /// Its operands have one rank, and are broadcast to the shape of its result.
    Broadcasting: Computation { verify_local: verify_broadcast, implements: infers!(infer_broadcast) }

    /// Its result has the type of its operand.
    Mapping: Broadcasting { verify_local: verify_mapping }

    /// An activation function.
    Activation: Mapping + Operator { operands: { input: Tensor } }

    /// Any other function of one operand.
    Unary: Mapping + Operator { operands: { input1: Tensor } }

    /// Has two operands of one element type.
    Pairwise: Broadcasting { operands: { input1: Tensor, input2: Tensor } verify_local: same_operand_elements }

    /// The same, and a result of that type.
    Closed: Pairwise { verify_local: verify_mapping }

    /// The same, in the usual syntax.
    Binary: Closed + Operator {}

    /// Combines two booleans.
    Logical: Binary + Commutative { operands: { input1: Bools } }

    /// Compares two numbers.
    Comparison: Pairwise + Operator { results: { output: Bools } }
}

ops! {
    /// Limits each element to a range.
    Clamp = "tosa.clamp": Mapping + WithNanMode {
        operands: { input: Tensor }
        properties: { min_val: Number, max_val: Number }
        verify_local: verify_clamp,
    }
    /// The error function.
    Erf = "tosa.erf": Activation {}
    /// 1 / (1 + exp(-x)).
    Sigmoid = "tosa.sigmoid": Activation {}
    /// The hyperbolic tangent.
    Tanh = "tosa.tanh": Activation {}

    /// The absolute value.
    Abs = "tosa.abs": Unary + Idempotent {}
    /// Inverts each bit.
    BitwiseNot = "tosa.bitwise_not": Unary {}
    /// Rounds up.
    Ceil = "tosa.ceil": Unary {}
    /// Counts the zeros before the highest bit that is set.
    Clz = "tosa.clz": Unary {}
    /// The cosine.
    Cos = "tosa.cos": Unary { operands: { input1: Floats } }
    /// e to the power of x.
    Exp = "tosa.exp": Unary {}
    /// Rounds down.
    Floor = "tosa.floor": Unary {}
    /// The natural logarithm.
    Log = "tosa.log": Unary {}
    /// Negates a boolean.
    LogicalNot = "tosa.logical_not": Unary { operands: { input1: Bools } }
    /// One over x.
    Reciprocal = "tosa.reciprocal": Unary { fold: folds::reciprocal }
    /// One over the square root.
    Rsqrt = "tosa.rsqrt": Unary {}
    /// The sine.
    Sin = "tosa.sin": Unary { operands: { input1: Floats } }

    /// Negates a number, between two zero points.
    Negate = "tosa.negate": Computation + Operator {
        operands: { input1: Tensor, input1_zp: ZeroPoint, output_zp: ZeroPoint }
        verify: verify_negate,
        fold: folds::negate,
        implements: LIKE_FIRST,
    }

    /// Adds two numbers.
    Add = "tosa.add": Binary + Commutative { fold: folds::add }
    /// Subtracts the second number from the first.
    Sub = "tosa.sub": Binary { fold: folds::sub }
    /// Divides integers, toward zero.
    IntDiv = "tosa.intdiv": Binary { operands: { input1: WideInts } fold: folds::int_div }
    /// Raises the first number to the power of the second.
    Pow = "tosa.pow": Binary {}
    /// Shifts right and fills with the sign. It may round by the last bit that is lost.
    ArithmeticRightShift = "tosa.arithmetic_right_shift": Binary { properties: { round: Boolean } }
    /// Shifts left.
    LogicalLeftShift = "tosa.logical_left_shift": Binary {}
    /// Shifts right, and fills with zeros.
    LogicalRightShift = "tosa.logical_right_shift": Binary {}
    /// The bits that are set in both.
    BitwiseAnd = "tosa.bitwise_and": Binary + Commutative {}
    /// The bits that are set in either.
    BitwiseOr = "tosa.bitwise_or": Binary + Commutative {}
    /// The bits that are set in just one.
    BitwiseXor = "tosa.bitwise_xor": Binary + Commutative {}
    /// Whether both are true.
    LogicalAnd = "tosa.logical_and": Logical {}
    /// Whether either is true.
    LogicalOr = "tosa.logical_or": Logical {}
    /// Whether just one is true.
    LogicalXor = "tosa.logical_xor": Logical {}
    /// The larger of two numbers.
    Maximum = "tosa.maximum": Closed + WithNanMode + Commutative {}
    /// The smaller of two numbers.
    Minimum = "tosa.minimum": Closed + WithNanMode + Commutative {}
    /// Whether two numbers are equal.
    Equal = "tosa.equal": Comparison + Commutative { fold: folds::equal }
    /// Whether the first number is the larger.
    Greater = "tosa.greater": Comparison { fold: folds::greater }
    /// Whether the first number is at least the second.
    GreaterEqual = "tosa.greater_equal": Comparison { fold: folds::greater_equal }

    /// Multiplies two numbers. A product of integers is then shifted right, with rounding.
    Mul = "tosa.mul": Computation + Operator {
        operands: { input1: Tensor, input2: Tensor, shift: SingleI8 }
        verify: verify_mul,
        fold: folds::mul,
        implements: infers!(infer_broadcast),
    }

    /// Picks each element from one of two tensors.
    Select = "tosa.select": Broadcasting + Operator {
        operands: { condition as "input1": Bools, on_true as "input2": Tensor, on_false as "input3": Tensor }
        verify_local: verify_select,
        fold: folds::select,
    }

    /// Looks up each element in a table. For `i16` it interpolates.
    Table = "tosa.table": Computation + Operator {
        operands: { input1: Tensor, table: Tensor1D }
        verify_local: |ir, op: Op| check_inferred(ir, op),
        implements: LIKE_FIRST,
    }

    /// Converts to another element type. A float is rounded to the nearest integer that there is.
    Cast = "tosa.cast": Computation + Operator {
        operands: { input: Tensor }
        verify_local: |ir, op: Op| check_inferred(ir, op),
        fold: folds::cast,
        implements: LIKE_FIRST,
    }

    /// Gives its operand.
    Identity = "tosa.identity": Computation + Operator { operands: { input1: Tensor } implements: LIKE_FIRST }
}

/// The operands whose elements an element-wise op works on. Any others are zero points or shifts.
pub fn arrays_of(ir: &Ir, op: Op) -> List<Value> {
    let mut operands = op.operands(ir);
    if op.is::<Mul>(ir) {
        operands.truncate(2);
    } else if op.is::<Negate>(ir) {
        operands.truncate(1);
    }
    operands
}

/// The shape that operands of one rank are broadcast to.
fn broadcast(shapes: &[&[i64]]) -> Option<List<i64>> {
    let mut result = List::from_slice(shapes.first()?);
    for shape in shapes {
        for (size, &other) in result.iter_mut().zip(*shape) {
            *size = match (*size, other) {
                (1, only) | (only, 1) => only,
                (a, b) => crate::shape::agree(a, b).then(|| known(a, b))?,
            };
        }
    }
    Some(result)
}

fn infer_broadcast(ir: &Ir, op: Op) -> Option<List<i64>> {
    broadcast(&arrays_of(ir, op).into_iter().map(|operand| ranked(ir, operand)).collect::<Option<Vec<_>>>()?)
}

fn verify_broadcast(ir: &Ir, op: Op) -> Result {
    let shapes = Vec::from_iter(arrays_of(ir, op).into_iter().filter_map(|operand| ranked(ir, operand)));
    let Some(first) = shapes.first() else { return Ok(()) };
    ensure!(
        shapes.iter().all(|shape| shape.len() == first.len()),
        "has operands that don't have matching ranks"
    );
    let Some(shape) = broadcast(&shapes) else {
        let texts = Vec::from_iter(shapes.iter().map(|shape| show(shape)));
        bail!("has operands that don't have broadcast-compatible shapes: {}", texts.join(" and "))
    };
    // An unranked operand may be larger wherever the others have one element.
    let is_open = shapes.len() < arrays_of(ir, op).len();
    let shape =
        List::from_iter(shape.into_iter().map(|size| if is_open && size == 1 { DYNAMIC } else { size }));
    check_shape(ir, "result", op.result_at(ir, 0), &shape)
}

fn verify_mapping(ir: &Ir, op: Op) -> Result {
    check_same_elements(ir, &[op.operand(ir, 0), op.result_at(ir, 0)])
}

fn same_operand_elements(ir: &Ir, op: Op) -> Result {
    check_same_elements(ir, op.operand_slice(ir))
}

fn verify_select(ir: &Ir, op: Select) -> Result {
    check_stored_alike(ir, "its second operand and its result", op.on_true(ir), op.output(ir))?;
    check_stored_alike(ir, "its third operand and its result", op.on_false(ir), op.output(ir))
}

fn verify_clamp(ir: &Ir, op: Clamp) -> Result {
    let min = op.min_val(ir);
    let max = op.max_val(ir);
    let stored = stored_element(ir, op.input(ir));
    let is_quantized = stored != element_of(ir, op.input(ir));
    let fits = |ty: Type| ty == stored || is_quantized && ty.int_width(ir) == stored.int_width(ir);
    ensure!(
        min.ty(ir) == max.ty(ir) && min.ty(ir).is_some_and(fits),
        "needs `min_val` and `max_val` of its element type {}",
        stored
    );
    let order = folds::order(ir, min, max);
    ensure!(
        order.is_some_and(|order| order.is_le()),
        "expects `min_val` <= `max_val`, and neither to be NaN"
    );
    Ok(())
}

fn verify_negate(ir: &Ir, op: Negate) -> Result {
    check_stored_alike(ir, "its input and its output", op.input1(ir), op.output(ir))?;
    check_inferred(ir, op)?;
    check_zero_point(ir, "input", op.input1_zp(ir), op.input1(ir))?;
    check_zero_point(ir, "output", op.output_zp(ir), op.output(ir))
}

fn verify_mul(ir: &Ir, op: Mul) -> Result {
    let [lhs, rhs, result] =
        [op.input1(ir), op.input2(ir), op.output(ir)].map(|value| stored_element(ir, value));
    if let Some(width) = result.int_width(ir) {
        ensure!(lhs == rhs, "requires the same element type for both factors");
        ensure!(
            lhs.int_width(ir).is_some_and(|own| own <= width),
            "cannot have a result of {} for factors of {}",
            result,
            lhs
        );
    } else {
        ensure!(
            lhs == result && rhs == result,
            "requires the same element type for its factors and its result"
        );
        ensure!(ir.int(op.shift(ir)).is_none_or(|shift| shift.is_zero()), "requires a shift of 0 for floats");
    }
    verify_broadcast(ir, op.op())
}
