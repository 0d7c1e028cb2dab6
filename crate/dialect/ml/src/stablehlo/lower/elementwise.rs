//! Lowers the element-wise ops, and the regions that work on single elements.

use irlab_base::arith;
use irlab_ir::Mapping;
use irlab_kit::prelude::*;
use irlab_structured::tensor;
use rustc_hash::FxHashMap;

use crate::chlo;
use crate::constants::dense_of;
use crate::lower::build::*;
use crate::lower::scalar::{Element, Kind, ScalarForm, compute_element};
use crate::lower::{all_signless, finish, reinterpret, signless_type, to_signless};
use crate::shape::{element_of, rank_of};
use crate::stablehlo::*;

patterns!(
    /// An element-wise op  =>  the named op of `linalg` for it, or else a `linalg.generic`
    #[roots(
        Abs,
        Real,
        Imag,
        Negate,
        Sign,
        Not,
        Popcnt,
        Clz,
        Ceil,
        Floor,
        Round,
        RoundEven,
        Cbrt,
        Cosine,
        Exp,
        ExpM1,
        Log,
        Log1p,
        Logistic,
        Rsqrt,
        Sine,
        Sqrt,
        Tan,
        Tanh,
        ConvertElements,
        IsFinite,
        ReducePrecision,
        Add,
        Multiply,
        Maximum,
        Minimum,
        Subtract,
        Divide,
        Remainder,
        Power,
        Atan2,
        And,
        Or,
        Xor,
        ShiftLeft,
        ShiftRightArithmetic,
        ShiftRightLogical,
        Complex,
        Compare,
        Select,
        Clamp,
        chlo::Square,
        chlo::Erf,
        chlo::Erfc,
        chlo::Tan,
        chlo::Asin,
        chlo::Acos,
        chlo::Atan,
        chlo::Sinh,
        chlo::Cosh,
        chlo::Asinh,
        chlo::Acosh,
        chlo::Atanh
    )]
    fn lower_elementwise(rw: &mut Rewriter, op: Op) -> Matched {
        let (inputs, output) = operands_and_output(rw, op)?;
        let form: &ScalarForm = op.interface(rw).or_miss("it is not element-wise")?;
        let is_on_floats = Element::in_tensor(rw, inputs[inputs.len() - 1])?.kind == Kind::Float;
        let has_one_rank = inputs.iter().all(|&input| rank_of(rw, input) == rank_of(rw, output));
        let result = match form.named {
            Some(name) if is_on_floats && has_one_rank => named_op(rw, name, &inputs, output, &[])?,
            _ => map_into(rw, &inputs, output, &mut |rw, elements| one(compute_element(rw, op, elements)?))?,
        };
        finish(rw, op, &[result])
    }

    /// map(x, …)  =>  a `linalg.generic` of its region
    fn lower_map(rw: &mut Rewriter, op: MapElements) -> Matched {
        let (inputs, output) = operands_and_output(rw, op.op())?;
        let region = op.computation(rw);
        let result = map_into(rw, &inputs, output, &mut |rw, elements| apply_region(rw, region, elements))?;
        finish(rw, op, &[result])
    }
);

/// The signless operands, and an empty result in the shape of the one with the highest rank.
fn operands_and_output(rw: &mut Rewriter, op: Op) -> Matched<(List<Value>, Value)> {
    let inputs = all_signless(rw, &op.operands(rw));
    let model =
        inputs.iter().copied().max_by_key(|&input| rank_of(rw, input)).or_miss("it has no operand")?;
    let shapes =
        Vec::from_iter(inputs.iter().map(|&input| shape_of(rw, input)).filter(|shape| !shape.is_empty()));
    require(
        shapes.iter().all(|a| shapes.iter().all(|b| crate::shape::compatible(a, b))),
        "the shapes of its operands contradict each other",
    )?;
    let sizes = tensor::sizes(rw, model);
    let element = Element::in_tensor(rw, op.result_at(rw, 0))?.ty;
    Ok((inputs, empty(rw, &sizes, element)))
}

/// The one element of a tensor of rank 0, signless.
pub fn scalar_of(rw: &mut Rewriter, tensor: Value) -> Value {
    let ty = signless_type(rw, element_of(rw, tensor));
    let bits =
        dense_of(rw, tensor).and_then(|dense| Some(Int::from_le_bytes(ty.scalar_width(rw)?, &dense.data)));
    if let Some(constant) = bits.and_then(|bits| from_lanes(rw, ty, List::from_iter([bits]))) {
        return rw.value(arith::Constant::new(constant));
    }
    let tensor = to_signless(rw, tensor);
    extract(rw, tensor, &[])
}

/// Does what a region on tensors of rank 0 does, on signless scalars.
pub fn apply_region(rw: &mut Rewriter, region: Region, arguments: &[Value]) -> Matched<List<Value>> {
    let body = body_of(rw, region)?;
    let mut copy = ScalarCopy::default();
    copy.scalars.extend(body.block.arguments(rw).into_iter().zip(arguments.iter().copied()));
    for op in Vec::from_iter(body.block.ops(rw).filter(|&op| op != body.end)) {
        let is_scalar =
            op.interface::<ScalarForm>(rw).is_some() && op.results(rw).all(|result| rank_of(rw, result) == 0);
        if is_scalar {
            let operands = copy.scalars_of(rw, op);
            let result = compute_element(rw, op, &operands)?;
            copy.scalars.insert(op.result_at(rw, 0), result);
        } else {
            copy.keep_on_tensors(rw, op);
        }
    }
    Ok(copy.scalars_of(rw, body.end))
}

/// What stands for the values of a region while it is copied.
#[derive(Default)]
struct ScalarCopy {
    scalars: FxHashMap<Value, Value>,
    tensors: Mapping,
}

impl ScalarCopy {
    fn scalars_of(&mut self, rw: &mut Rewriter, op: Op) -> List<Value> {
        let operands = op.operands(rw);
        let scalar = |operand| {
            *self.scalars.entry(operand).or_insert_with(|| scalar_of(rw, self.tensors.get(operand)))
        };
        operands.into_iter().map(scalar).collect()
    }

    /// Copies an op as it is, to be lowered later.
    fn keep_on_tensors(&mut self, rw: &mut Rewriter, op: Op) {
        for operand in Vec::from_iter(op.pre_order(rw).flat_map(|inner| inner.operands(rw))) {
            if let Some(&scalar) = self.scalars.get(&operand).filter(|_| self.tensors.get(operand) == operand)
            {
                let ty = operand.ty(rw);
                let tensor = rw.value(tensor::FromElements::of([scalar]).result(signless_type(rw, ty)));
                self.tensors.insert(operand, reinterpret(rw, tensor, ty));
            }
        }
        rw.clone_op(op, &mut self.tensors);
    }
}
