//! The ops that make tensors, or rearrange all elements of one.

use irlab_kit::prelude::*;
use irlab_kit::reassociation::product;

use super::rules::*;
use super::syntax::{Keywords, ONE_TYPE, Plain, parse_end};
use crate::lower::scalar::Element;
use crate::shape::*;

property_kinds! {
    /// elements, such as `dense<1.0> : tensor<f32>`
    Elements -> Attr = |cx, attr| attr.ty(cx)?.element(cx).map(|_| attr);
}

ops! {
    /// A constant tensor.
    Constant = "stablehlo.constant": Computation + ConstantLike {
        results: { result: StaticTensor }
        properties: { value: Elements }
        syntax: (parse_constant, print_constant),
        verify_local: verify_constant,
        fold: |f, op: Constant| Some(op.value(f).into()),
        names: name_constant,
    }

    /// Counts from zero along one dimension.
    Iota = "stablehlo.iota": Computation + Plain {
        results: { result: StaticTensor }
        properties: { dimension as "iota_dimension": Dimension }
        verify_local: verify_iota,
        implements: Keywords(&[("dim", "iota_dimension")]),
        implements: ONE_TYPE,
    }

    /// The same elements in another shape.
    Reshape = "stablehlo.reshape": OnOperand + Plain { results: { result: StaticTensor } verify_local: verify_reshape }

    /// Permutes the dimensions.
    Transpose = "stablehlo.transpose": OnOperand + Plain {
        properties: { permutation: I64Array }
        verify_local: verify_transpose,
        implements: Keywords(&[("dims", "permutation")]),
    }

    /// Repeats a tensor along new leading dimensions.
    Broadcast = "stablehlo.broadcast": OnOperand + Plain {
        properties: { sizes as "broadcast_sizes": I64Array }
        verify_local: verify_broadcast,
        implements: Keywords(&[("sizes", "broadcast_sizes")]),
    }

    /// Puts each dimension of a tensor in a given place, and repeats it along the others and those of size 1.
    BroadcastInDim = "stablehlo.broadcast_in_dim": OnOperand + Plain {
        results: { result: StaticTensor }
        properties: { dimensions as "broadcast_dimensions": I64Array }
        verify_local: |ir, op: BroadcastInDim| check_broadcast(ir, op.input(ir), op.result(ir), &op.dimensions(ir)),
        implements: Keywords(&[("dims", "broadcast_dimensions")]),
    }

    /// Reverses the order along some dimensions.
    Reverse = "stablehlo.reverse": OnOperand + Plain {
        properties: { dimensions: I64Array }
        verify_local: verify_reverse,
        implements: Keywords(&[("dims", "dimensions")]),
        implements: ONE_TYPE,
    }

    /// Joins tensors along one dimension.
    Concatenate = "stablehlo.concatenate": Computation + Plain {
        operands: { inputs: [Tensor] }
        properties: { dimension: Dimension }
        verify_local: verify_concatenate,
        implements: Keywords(&[("dim", "dimension")]),
    }

    /// Reads the same bits as another element type. The narrower type has one more dimension.
    BitcastConvert = "stablehlo.bitcast_convert": OnOperand + Plain { verify_local: verify_bitcast }

    /// The size of one dimension.
    GetDimensionSize = "stablehlo.get_dimension_size": OnOperand + Plain {
        properties: { dimension: Dimension }
        verify_local: verify_dimension_size,
        implements: Keywords(&[("dim", "dimension")]),
    }
}

pub fn materialize(rw: &mut Rewriter, value: Attr, ty: Type) -> Option<Op> {
    (value.ty(rw) == Some(ty)).then(|| rw.create(Constant::draft().value(value).result(ty)).op())
}

/// `dense<1> : tensor<i32>`, or `() {value = …} : () -> type`
fn parse_constant(p: &mut Parser, state: &mut OpState) -> Result {
    if p.eat("(") {
        p.expect(")")?;
        if p.eat("<") {
            p.attr_dict(state)?;
            p.expect(">")?;
        }
        return parse_end(p, state, &[]);
    }
    p.attr_dict(state)?;
    let value = p.attr()?;
    state.set(p.cx, "value", value);
    state.results.extend(value.ty(p.cx));
    Ok(())
}

fn print_constant(p: &mut Printer, ir: &Ir, op: Constant) {
    p.attr_dict(op.op(), &["value"]).put(" ").put(op.value(ir));
}

fn name_constant(ir: &Ir, op: Constant, _: usize, name: &mut String) {
    name.push_str(if element_of(ir, op.result(ir)).is::<IntegerType>(ir) { "c" } else { "cst" });
}

fn verify_constant(ir: &Ir, op: Constant) -> Result {
    let ty = op.result(ir).ty(ir);
    ensure!(op.value(ir).ty(ir) == Some(ty), "has a value that is not of its result's type {}", ty);
    Ok(())
}

fn verify_iota(ir: &Ir, op: Iota) -> Result {
    ensure!(element_of(ir, op.result(ir)) != ir.bool_type(), "cannot count in booleans");
    check_dimensions("`dim`", &[op.dimension(ir)], rank_of(ir, op.result(ir)))
}

pub fn verify_reshape(ir: &Ir, op: OnOperand) -> Result {
    let before = product(shape_of(ir, op.input(ir)));
    let after = product(shape_of(ir, op.result(ir)));
    ensure!(agree(before, after), "has {} elements in its result, but {} in its operand", after, before);
    check_element(ir, "result", op.result(ir), element_of(ir, op.input(ir)))
}

/// Checks that the result has this shape, and the elements of the operand.
pub fn check_rearranged(ir: &Ir, op: impl Into<Op>, shape: &[i64]) -> Result {
    let op = op.into();
    check_result(ir, op.result_at(ir, 0), shape, element_of(ir, op.operand(ir, 0)))
}

fn verify_transpose(ir: &Ir, op: Transpose) -> Result {
    let shape = shape_of(ir, op.input(ir));
    check_permutation("its permutation", &op.permutation(ir), shape.len())?;
    check_rearranged(ir, op, &pick(shape, &op.permutation(ir)))
}

fn verify_broadcast(ir: &Ir, op: Broadcast) -> Result {
    ensure!(op.sizes(ir).iter().all(|&size| size >= 0), "has a negative size");
    check_rearranged(ir, op, &joined(&[&op.sizes(ir), shape_of(ir, op.input(ir))]))
}

pub fn check_broadcast(ir: &Ir, input: Value, result: Value, dimensions: &[i64]) -> Result {
    let shape = shape_of(ir, result);
    check_length("`dims`", dimensions.len(), rank_of(ir, input))?;
    check_dimensions("`dims`", dimensions, shape.len())?;
    for (&before, after) in shape_of(ir, input).iter().zip(pick(shape, dimensions)) {
        ensure!(
            before == 1 || agree(before, after),
            "cannot broadcast a dimension of size {} to {}",
            before,
            after
        );
    }
    check_element(ir, "result", result, element_of(ir, input))
}

fn verify_reverse(ir: &Ir, op: Reverse) -> Result {
    let shape = shape_of(ir, op.input(ir));
    check_dimensions("`dims`", &op.dimensions(ir), shape.len())?;
    check_rearranged(ir, op, shape)
}

fn verify_concatenate(ir: &Ir, op: Concatenate) -> Result {
    let inputs = op.inputs(ir);
    let Some(&first) = inputs.first() else { bail!("expected 1 or more operands, but found 0") };
    let mut shape = List::from_slice(shape_of(ir, first));
    check_dimensions("`dim`", &[op.dimension(ir)], shape.len())?;
    let along = op.dimension(ir) as usize;
    let mut total = 0;
    shape[along] = DYNAMIC;
    for &input in &inputs {
        check_shape(ir, "operand", input, &shape)?;
        check_element(ir, "operand", input, element_of(ir, first))?;
        shape = shape.iter().zip(shape_of(ir, input)).map(|(&a, &b)| known(a, b)).collect();
        total = sum(&[total, shape[along]]);
        shape[along] = DYNAMIC;
    }
    shape[along] = total;
    check_rearranged(ir, op, &shape)
}

fn verify_bitcast(ir: &Ir, op: BitcastConvert) -> Result {
    let mut sides = [op.input(ir), op.result(ir)];
    let [Ok(from), Ok(to)] = sides.map(|side| Element::of(ir, element_of(ir, side))) else { return Ok(()) };
    ensure!(from.is_complex() == to.is_complex(), "cannot convert between real and complex types");
    if from.width > to.width {
        sides.reverse();
    }
    let [narrow, wide] = sides;
    let mut shape = List::from_slice(shape_of(ir, wide));
    if from.width != to.width {
        let least = from.width.min(to.width);
        let most = from.width.max(to.width);
        ensure!(most % least == 0, "requires compatible bit widths, not {} and {}", from.width, to.width);
        shape.push((most / least).into());
    }
    check_shape(ir, "side with the narrower elements", narrow, &shape)
}

fn verify_dimension_size(ir: &Ir, op: GetDimensionSize) -> Result {
    check_dimensions("`dim`", &[op.dimension(ir)], rank_of(ir, op.input(ir)))?;
    check_result(ir, op.result(ir), &[], ir.int_type(32))
}
