//! Lowers the element-wise ops. A dynamic size may turn out to be 1, and is then broadcast at run time.

use irlab_base::arith::{self, IntPredicate};
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;
use irlab_structured::tensor;
use rustc_hash::FxHashMap;

use super::{array, finish, operand, output_type};
use crate::lower::build::*;
use crate::lower::scalar::{Element, ScalarForm, compare};
use crate::shape::element_of;
use crate::tosa::rules::zero_point;
use crate::tosa::{self, *};

patterns!(
    /// An element-wise op  =>  a `linalg.generic`
    #[roots(
        Abs,
        Add,
        Sub,
        Mul,
        IntDiv,
        Negate,
        Reciprocal,
        Pow,
        Rsqrt,
        Log,
        Exp,
        Sin,
        Cos,
        Tanh,
        Erf,
        Ceil,
        Floor,
        Sigmoid,
        BitwiseAnd,
        BitwiseOr,
        BitwiseXor,
        BitwiseNot,
        LogicalAnd,
        LogicalOr,
        LogicalXor,
        LogicalNot,
        LogicalLeftShift,
        LogicalRightShift,
        ArithmeticRightShift,
        Clz,
        Equal,
        Greater,
        GreaterEqual,
        Select,
        Maximum,
        Minimum,
        Clamp,
        tosa::Cast
    )]
    fn lower_elementwise(rw: &mut Rewriter, op: Op) -> Matched {
        let ty = output_type(rw, op)?;
        let shape = shape_of(rw, op.result_at(rw, 0));
        let mut inputs: List<Value> =
            arrays_of(rw, op).into_iter().map(|input| array(rw, input)).collect::<Matched<_>>()?;
        require(
            inputs.iter().all(|&input| shape_of(rw, input).len() == shape.len()),
            "its operands differ in rank",
        )?;
        let mut indices = Indices::default();
        let targets = Vec::from_iter((0..shape.len()).map(|at| indices.target(rw, &inputs, at)));
        let sizes = List::from_iter(targets.iter().map(|target| target.size));
        if inputs.len() > 1 {
            for input in &mut inputs {
                for (at, target) in targets.iter().enumerate() {
                    if shape_of(rw, *input)[at] == DYNAMIC && target.owner != Some(*input) {
                        *input = indices.broadcast_if_one(rw, *input, at, target.size)?;
                    }
                }
            }
        }
        let output = empty(rw, &sizes, ty.element_or_self(rw));
        let map =
            |&input: &Value| broadcasting(shape.len(), &|at| shape_of(rw, input)[at] == 1 && shape[at] != 1);
        let mut maps = Vec::from_iter(inputs.iter().map(map));
        let arrays = inputs.len();
        // A shift or zero points that are not constant are read too.
        let parameters = &op.operands(rw)[arrays..];
        if parameters.iter().any(|&parameter| zero_point(rw, parameter, Reading::Signed).is_none()) {
            for &parameter in parameters {
                inputs.push(array(rw, parameter)?);
                maps.push(AffineMap {
                    dims: shape.len() as u32,
                    symbols: 0,
                    results: vec![AffineExpr::constant(0)],
                });
            }
        }
        maps.push(AffineMap::identity(shape.len() as u32));
        let form: &ScalarForm = op.interface(rw).or_miss("it is not element-wise")?;
        let elements = Element::in_tensor(rw, op.operand(rw, arrays - 1))?;
        let results = generic(rw, &inputs, &[output], maps, &mut |rw, x| {
            one(form.emit(rw, op, elements, &x[..inputs.len()])?)
        })?;
        finish(rw, op, &results)
    }

    /// identity(x)  =>  x
    fn lower_identity(rw: &mut Rewriter, op: Identity) -> Matched {
        let input = operand(rw, op.input1(rw));
        finish(rw, op, &[input])
    }
);

/// The identity map, but with index 0 for each dimension that is broadcast.
fn broadcasting(rank: usize, is_broadcast: &dyn Fn(usize) -> bool) -> AffineMap {
    let index = |at| if is_broadcast(at) { AffineExpr::constant(0) } else { AffineExpr::dim(at as u32) };
    AffineMap { dims: rank as u32, symbols: 0, results: (0..rank).map(index).collect() }
}

/// The size of one dimension of the result.
struct Target {
    size: OpFoldResult,
    /// An operand that is sure to have it.
    owner: Option<Value>,
}

/// The `index` constants that were made, so that each is made once.
#[derive(Default)]
struct Indices(FxHashMap<usize, Value>);

impl Indices {
    fn get(&mut self, rw: &mut Rewriter, number: usize) -> Value {
        *self.0.entry(number).or_insert_with(|| arith::index_constant(rw, number as i64))
    }

    fn dim(&mut self, rw: &mut Rewriter, tensor: Value, at: usize) -> Value {
        let index = self.get(rw, at);
        rw.value(tensor::Dim::of([tensor, index]))
    }

    fn target(&mut self, rw: &mut Rewriter, inputs: &[Value], at: usize) -> Target {
        if let Some(&owner) = inputs.iter().find(|&&input| shape_of(rw, input)[at] > 1) {
            return Target { size: OpFoldResult::Static(shape_of(rw, owner)[at]), owner: Some(owner) };
        }
        let dynamic =
            List::from_iter(inputs.iter().copied().filter(|&input| shape_of(rw, input)[at] == DYNAMIC));
        let Some((&first, others)) = dynamic.split_first() else {
            return Target { size: OpFoldResult::Static(1), owner: None };
        };
        let mut largest = self.dim(rw, first, at);
        for &other in others {
            let size = self.dim(rw, other, at);
            largest = rw.value(arith::MaxUI::of([largest, size]));
        }
        Target { size: OpFoldResult::Dynamic(largest), owner: others.is_empty().then_some(first) }
    }

    /// Repeats a tensor along a dimension, if that has the size 1 at run time.
    fn broadcast_if_one(
        &mut self,
        rw: &mut Rewriter,
        input: Value,
        along: usize,
        size: OpFoldResult,
    ) -> Matched<Value> {
        let unit = self.get(rw, 1);
        let own = self.dim(rw, input, along);
        let is_one = compare(rw, IntPredicate::Eq, own, unit);
        let shape = shape_of(rw, input);
        let results = guarded(rw, is_one, &[input], &mut |rw, _| {
            let mut inner = Indices::default();
            let size_at = |(at, &own): (usize, &i64)| match own {
                _ if at == along => size,
                DYNAMIC => OpFoldResult::Dynamic(inner.dim(rw, input, at)),
                _ => OpFoldResult::Static(own),
            };
            let sizes = List::from_iter(shape.iter().enumerate().map(size_at));
            let output = empty(rw, &sizes, element_of(rw, input));
            let maps =
                vec![broadcasting(shape.len(), &|at| at == along), AffineMap::identity(shape.len() as u32)];
            let repeated = generic(rw, &[input], &[output], maps, &mut |_, x| one(x[0]))?;
            one(tensor::cast_to(rw, repeated[0], input.ty(rw)))
        })?;
        Ok(results[0])
    }
}
