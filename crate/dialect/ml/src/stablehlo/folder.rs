//! `stablehlo-aggressive-folder`: computes the ops whose operands are constants.

use irlab_base::arith;
use irlab_base::builtin::UnrealizedCast;
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, Pattern};

use super::rules::OnOperand;
use super::simplify::{REARRANGE_SPLAT, replace_by_constant};
use super::*;
use crate::constants::{bytes_at, dense_of, rearrange, retyped, tabulate};
use crate::lower::scalar::{ScalarForm, compute_element};
use crate::lower::signless_type;
use crate::shape::*;

/// A constant that is not a splat is made only up to this size, unless its operands are as large.
const MAX_GROWTH: i64 = 1 << 16;

pub const PASS: PassDef = PassDef::new(
    "stablehlo-aggressive-folder",
    "Compute the ops of `stablehlo` whose operands are constants.",
    |cx, _| {
        let law = "An element-wise op of constants  =>  a constant";
        let elementwise = [Pattern::new("fold_elementwise", NAME, law, fold_elementwise)];
        greedily(cx, &[&[REARRANGE_SPLAT, &elementwise], PATTERNS].concat(), Traversal::TopDown)
    },
)
.titled("StablehloAggressiveFolderPass");

fn constant_operand<'c>(ir: &Ir<'c>, operand: Value) -> Matched<&'c DenseElementsAttr> {
    dense_of(ir, operand).or_miss("an operand is not constant")
}

/// Makes the op's formula in `arith` on whole tensors, lets that fold, and keeps only the result.
fn fold_elementwise(rw: &mut Rewriter, op: Op) -> Matched {
    require(op.interface::<ScalarForm>(rw).is_some(), "it is not element-wise")?;
    let result = op.result_at(rw, 0);
    let mut operands = List::new();
    let before = op.previous(rw);
    require(!element_of(rw, result).is::<ComplexType>(rw), "its elements are complex")?;
    for operand in op.operands(rw) {
        let ty = tensor_of(rw, shape_of(rw, result), signless_type(rw, element_of(rw, operand)));
        let value = retyped(rw, constant_operand(rw, operand)?, ty).or_miss("its shape is not static")?;
        require(!element_of(rw, operand).is::<ComplexType>(rw), "its elements are complex")?;
        operands.push(rw.value(arith::Constant::new(value)));
    }
    let computed = compute_element(rw, op, &operands)?;
    let holder = rw.create(UnrealizedCast::of([computed]).results(&[])).op();
    let made = |ir: &Ir| {
        Vec::from_iter(
            std::iter::successors(Some(holder), |op| op.previous(ir)).take_while(|&op| Some(op) != before),
        )
    };
    for step in made(rw).into_iter().skip(1).rev() {
        if !step.has(rw, Trait::ConstantLike) {
            // A fold may first only put the operands in order.
            while step.is_alive(rw) && rw.fold_op(step).is_ok() {}
        }
    }
    let value = dense_of(rw, holder.operand(rw, 0)).or_miss("`arith` does not fold it for these numbers")?;
    for step in made(rw) {
        rw.erase(step);
    }
    rw.focus(op);
    replace_by_constant(rw, op, retyped(rw, value, result.ty(rw)))
}

fn fold_rearranged(rw: &mut Rewriter, op: OnOperand, source: &dyn Fn(&[i64]) -> List<i64>) -> Matched {
    let dense = constant_operand(rw, op.input(rw))?;
    require_small(rw, op.op())?;
    replace_by_constant(rw, op.op(), rearrange(rw, dense, op.result(rw).ty(rw), source))
}

fn require_small(ir: &Ir, op: Op) -> Matched {
    let size = |value: Value| value.ty(ir).element_count(ir).unwrap_or(i64::MAX);
    let spelled = op
        .operands(ir)
        .into_iter()
        .filter_map(|operand| dense_of(ir, operand))
        .map(|dense| dense.stored_count(ir) as i64);
    require(
        size(op.result_at(ir, 0)) <= spelled.sum::<i64>().max(MAX_GROWTH),
        "its result would be a large constant",
    )
}

patterns!(
    /// reshape(constant), bitcast_convert(constant)  =>  the same bytes under the new type
    #[roots(Reshape, BitcastConvert)]
    fn fold_retyped(rw: &mut Rewriter, op: OnOperand) -> Matched {
        let [from, to] = [op.input(rw), op.result(rw)].map(|value| element_of(rw, value).scalar_width(rw));
        require(from == to, "it changes the width")?;
        let dense = constant_operand(rw, op.input(rw))?;
        replace_by_constant(rw, op.op(), retyped(rw, dense, op.result(rw).ty(rw)))
    }

    /// transpose(constant)  =>  a constant
    fn fold_transpose(rw: &mut Rewriter, op: Transpose) -> Matched {
        let back = inverse(&op.permutation(rw));
        fold_rearranged(rw, *op, &|point| pick(point, &back))
    }

    /// broadcast_in_dim(constant)  =>  a constant, if that is small
    fn fold_broadcast(rw: &mut Rewriter, op: BroadcastInDim) -> Matched {
        let dimensions = op.dimensions(rw);
        let shape = shape_of(rw, op.input(rw));
        fold_rearranged(rw, *op, &|point| {
            pick(point, &dimensions).iter().zip(shape).map(|(&index, &size)| index.min(size - 1)).collect()
        })
    }

    /// reverse(constant)  =>  a constant
    fn fold_reverse(rw: &mut Rewriter, op: Reverse) -> Matched {
        let dimensions = op.dimensions(rw);
        let shape = shape_of(rw, op.input(rw));
        fold_rearranged(rw, *op, &|point| {
            let mut source = List::from_slice(point);
            for at in dimensions.iter().map(|&at| at as usize) {
                source[at] = shape[at] - 1 - point[at];
            }
            source
        })
    }

    /// slice(constant)  =>  a constant
    fn fold_slice(rw: &mut Rewriter, op: Slice) -> Matched {
        let ranges = op.ranges(rw);
        fold_rearranged(rw, *op, &|point| {
            point.iter().zip(&ranges).map(|(index, [start, _, stride])| start + index * stride).collect()
        })
    }

    /// concatenate(constants)  =>  a constant
    fn fold_concatenate(rw: &mut Rewriter, op: Concatenate) -> Matched {
        let parts: Vec<_> =
            op.inputs(rw).into_iter().map(|input| constant_operand(rw, input)).collect::<Matched<_>>()?;
        require_small(rw, op.op())?;
        let along = op.dimension(rw) as usize;
        let cx = rw.cx();
        let value = tabulate(cx, op.result(rw).ty(rw), &|point, data| {
            let mut point = List::from_slice(point);
            for part in &parts {
                let length = part.ty.shape(cx)?[along];
                if point[along] < length {
                    data.extend(bytes_at(cx, part, &point)?);
                    break;
                }
                point[along] -= length;
            }
            Some(())
        });
        replace_by_constant(rw, op.op(), value)
    }

    /// iota  =>  a constant, if that is small
    fn fold_iota(rw: &mut Rewriter, op: Iota) -> Matched {
        require_small(rw, op.op())?;
        let along = op.dimension(rw) as usize;
        let cx = rw.cx();
        let element = element_of(rw, op.result(rw));
        let value = tabulate(cx, op.result(rw).ty(rw), &|point, data| {
            match element.float_format(cx) {
                Some(format) => Float::from_f64(format, point[along] as f64).write_le_bytes(data),
                None => Int::new(element.int_width(cx)?, point[along]).write_le_bytes(data),
            }
            Some(())
        });
        replace_by_constant(rw, op.op(), value)
    }
);
