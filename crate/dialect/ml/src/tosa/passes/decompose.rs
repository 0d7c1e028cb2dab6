//! `tosa-optional-decompositions`: states special convolutions in plainer ops.

use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_kit::reassociation::product;
use irlab_rewrite::PassDef;

use crate::constants::filled_with;
use crate::lower::build::static_shape;
use crate::shape::{element_of, joined, sum, tensor_of};
use crate::tosa::rules::{InferShape, stored_element, zero_point};
use crate::tosa::*;

pub const PASS: PassDef = PassDef::new(
    "tosa-optional-decompositions",
    "State transposed convolutions as plain ones, and depthwise ones of one pixel as products.",
    |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
)
.titled("TosaOptionalDecompositionsPass");

patterns!(
    /// transpose_conv2d(x, w)  =>  conv2d(x, w reversed), with a convolution for each place within a stride
    #[export(TRANSPOSE_CONV)]
    fn decompose_transpose_conv(rw: &mut Rewriter, op: TransposeConv2d) -> Matched {
        for value in [op.input(rw), op.weight(rw), op.bias(rw), op.output(rw)] {
            let is_small = value.ty(rw).element_count(rw).is_some_and(|count| count < 1 << 40);
            require(is_small, "it has a shape that is not static")?;
        }
        if op.stride(rw).iter().any(|&stride| stride != 1) {
            return decompose_strided(rw, op);
        }
        let edges = op.windows(rw).into_iter().flat_map(|window| {
            [window.padding.low, window.padding.high].map(|edge| sum(&[window.size - 1, edge]))
        });
        let edges = edges.collect();
        let weight = flip(rw, op.weight(rw));
        let draft = convolution(
            rw,
            op,
            [op.input(rw), weight, op.bias(rw), op.input_zp(rw), op.weight_zp(rw)],
            edges,
        );
        rw.replace_with(op, draft.result(op.output(rw).ty(rw)))
    }

    /// depthwise_conv2d(x, w, bias)  =>  x * w + bias, for a kernel of one pixel
    fn depthwise_to_mul(rw: &mut Rewriter, op: DepthwiseConv2d) -> Matched {
        let input_shape = static_shape(rw, op.input(rw))?;
        let output_shape = static_shape(rw, op.output(rw))?;
        let &[1, 1, channels, multiplier] = static_shape(rw, op.weight(rw))? else {
            return miss("its kernel has more than one pixel");
        };
        require(op.stride(rw)[..] == [1, 1], "it has a stride")?;
        require(
            [op.input(rw), op.weight(rw)]
                .iter()
                .all(|&value| element_of(rw, value).scalar_width(rw).is_some()),
            "it is quantized",
        )?;
        require(
            channels == input_shape[3] && product(&[channels, multiplier]) == output_shape[3],
            "its channels do not fit",
        )?;
        let points = zero_points(rw, **op)?;
        let element = element_of(rw, op.output(rw));

        let mut factors = [reshape(rw, op.input(rw), &joined(&[input_shape, &[1]])), op.weight(rw)];
        for factor in factors.iter_mut() {
            if element_of(rw, *factor) != element {
                *factor = inferred(rw, Cast::of([*factor]), element);
            }
        }
        for (factor, point) in factors.iter_mut().zip(points).filter(|&(_, point)| point != 0) {
            let point = constant(rw, &vec![1; shape_of(rw, *factor).len()], element, point)?;
            *factor = inferred(rw, Sub::of([*factor, point]), element);
        }
        if op.pad(rw).iter().any(|&edge| edge != 0) {
            let padding = const_shape(rw, &joined(&[&[0, 0], &op.pad(rw), &[0; 4]]));
            let zero = constant(rw, &[1], element, 0)?;
            factors[0] = inferred(rw, Pad::of([factors[0], padding, zero]), element);
        }
        factors[1] = reshape(rw, factors[1], &[1, 1, 1, channels, multiplier]);
        let shift = constant(rw, &[1], rw.int_type(8), 0)?;
        let products = inferred(rw, Mul::of([factors[0], factors[1], shift]), element);
        let output = reshape(rw, products, output_shape);
        add_bias(rw, **op, output)
    }
);

/// The constant zero points of the input and of the weights.
pub fn zero_points(ir: &Ir, op: Weighted) -> Matched<[i64; 2]> {
    let [input, weight] =
        [op.input_zp(ir), op.weight_zp(ir)].map(|point| zero_point(ir, point, Reading::Signed));
    input.zip(weight).map(Into::into).or_miss("a zero point is not constant")
}

/// Makes an op whose result has these elements, in the shape that it infers.
fn inferred<T: TypedOp>(rw: &mut Rewriter, draft: Draft<T>, element: Type) -> Value {
    let op: Op = rw.create(draft.result(UnrankedTensorType { element }.intern(rw))).into();
    let result = op.result_at(rw, 0);
    if let Some(shape) = op.interface(rw).and_then(|InferShape(infer)| infer(rw, op)) {
        rw.set_type(result, tensor_of(rw, &shape, element));
    }
    result
}

fn constant(rw: &mut Rewriter, shape: &[i64], element: Type, number: i64) -> Matched<Value> {
    let stored = crate::quant::storage_of(rw, element).map_or(element, |storage| rw.int_type(storage.width));
    let values = filled_with(rw, tensor_of(rw, shape, stored), number as f64)
        .or_miss("its elements are no numbers")?;
    Ok(rw.value(Const::draft().values(values).result(tensor_of(rw, shape, element))))
}

fn reshape(rw: &mut Rewriter, input: Value, shape: &[i64]) -> Value {
    let new_shape = const_shape(rw, shape);
    inferred(rw, Reshape::of([input, new_shape]), element_of(rw, input))
}

fn transpose(rw: &mut Rewriter, input: Value, perms: [i64; 6]) -> Value {
    inferred(rw, Transpose::of([input]).perms(rw.int_array(32, perms)), element_of(rw, input))
}

/// Reverses the height and the width of a kernel.
fn flip(rw: &mut Rewriter, weight: Value) -> Value {
    [1, 2].into_iter().fold(weight, |weight, axis| {
        inferred(rw, Reverse::of([weight]).axis(rw.int_attr(rw.int_type(32), axis)), element_of(rw, weight))
    })
}

fn convolution(ir: &Ir, op: TransposeConv2d, operands: [Value; 5], edges: List<i64>) -> Draft<Conv2d> {
    let ones = ir.int_array(64, [1, 1]);
    Conv2d::of(operands).pad(Integers(edges)).stride(ones).dilation(ones).acc_type(op.acc_type(ir))
}

fn add_bias(rw: &mut Rewriter, op: Weighted, output: Value) -> Matched {
    let &[length] = shape_of(rw, op.bias(rw)) else { return miss("its bias is unranked") };
    require(
        element_of(rw, op.bias(rw)) == element_of(rw, output),
        "its bias has other elements than its result",
    )?;
    let bias = reshape(rw, op.bias(rw), &[1, 1, 1, length]);
    rw.replace_with(op, Add::of([output, bias]).result(op.output(rw).ty(rw)))
}

/// Each place within a stride sees its own part of the kernel. So those parts become output channels of one
/// convolution, whose results are then interleaved.
fn decompose_strided(rw: &mut Rewriter, op: TransposeConv2d) -> Matched {
    let [&[outputs, height, width, inputs], &[_, result_height, result_width, _], &[down, across]] =
        [shape_of(rw, op.weight(rw)), shape_of(rw, op.output(rw)), &op.stride(rw)[..]]
    else {
        return miss("it is not two-dimensional");
    };
    require(down.max(across) <= 1 << 10, "its stride is too large")?;
    let points = zero_points(rw, *op)?;
    let [input_element, weight_element, element] =
        [op.input(rw), op.weight(rw), op.output(rw)].map(|value| element_of(rw, value));
    let rows = (height + down - 1) / down;
    let columns = (width + across - 1) / across;

    let padding = const_shape(rw, &[0, 0, 0, rows * down - height, 0, columns * across - width, 0, 0]);
    let input_filler = constant(rw, &[1], input_element, points[0])?;
    let weight_filler = constant(rw, &[1], weight_element, points[1])?;
    let mut weight = inferred(rw, Pad::of([op.weight(rw), padding, weight_filler]), weight_element);
    weight = reshape(rw, weight, &[outputs, rows, down, columns, across, inputs]);
    weight = transpose(rw, weight, [2, 4, 0, 1, 3, 5]);
    weight = reshape(rw, weight, &[outputs * down * across, rows, columns, inputs]);
    weight = flip(rw, weight);

    let padding = const_shape(rw, &[0, 0, rows - 1, rows - 1, columns - 1, columns - 1, 0, 0]);
    let input = inferred(rw, Pad::of([op.input(rw), padding, input_filler]), input_element);
    let no_bias = constant(rw, &[outputs * down * across], element_of(rw, op.bias(rw)), 0)?;
    let input_zp = constant(rw, &[1], stored_element(rw, input), points[0])?;
    let weight_zp = constant(rw, &[1], stored_element(rw, weight), points[1])?;
    let draft = convolution(rw, op, [input, weight, no_bias, input_zp, weight_zp], List::from_elem(0, 4));
    let mut output = inferred(rw, draft, element);

    let &[batch, height, width, _] = shape_of(rw, output) else { return miss("it is not two-dimensional") };
    output = reshape(rw, output, &[batch, height, width, down, across, outputs]);
    output = transpose(rw, output, [0, 1, 3, 2, 4, 5]);
    output = reshape(rw, output, &[batch, height * down, width * across, outputs]);

    let edges = op.out_pad(rw);
    let top = edges[0].max(0);
    let left = edges[2].max(0);
    let start = [0, top - edges[0], left - edges[2], 0];
    let size = [
        batch,
        (height * down - start[1]).min(result_height - top),
        (width * across - start[2]).min(result_width - left),
        outputs,
    ];
    require(size.iter().all(|&size| size > 0), "its padding leaves nothing")?;
    let [start_shape, size_shape] = [start, size].map(|list| const_shape(rw, &list));
    output = inferred(rw, Slice::of([output, start_shape, size_shape]), element);
    let padding = const_shape(
        rw,
        &[0, 0, top, result_height - top - size[1], left, result_width - left - size[2], 0, 0],
    );
    let zero = constant(rw, &[1], element, 0)?;
    output = inferred(rw, Pad::of([output, padding, zero]), element);
    add_bias(rw, *op, output)
}
