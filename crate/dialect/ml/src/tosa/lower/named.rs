//! Lowers convolutions, products and transposes to the named ops of `linalg`.

use irlab_base::arith;
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;
use irlab_kit::reassociation::Reassociation;
use irlab_linalg::linalg;
use irlab_structured::tensor;

use super::reduction::Start;
use super::{array, dim, finish, output_type, sizes_with};
use crate::lower::build::*;
use crate::lower::convert::convert_element;
use crate::lower::scalar::{Element, Kind, compute};
use crate::shape::{element_of, joined, pick};
use crate::tosa::passes::decompose::zero_points;
use crate::tosa::rules::zero_point;
use crate::tosa::{self, *};
use crate::window::Window;

patterns!(
    /// conv2d(x, w, bias), conv3d(x, w, bias)  =>  a named convolution of the padded x, onto the broadcast bias
    #[roots(Conv2d, Conv3d)]
    #[export(CONVOLUTIONS)]
    fn lower_convolution(rw: &mut Rewriter, op: Weighted) -> Matched {
        if op.is::<Conv3d>(rw) {
            return convolve(rw, op, "linalg.conv_3d_ndhwc_dhwcf", &[1, 2, 3, 4, 0]);
        }
        convolve(rw, op, "linalg.conv_2d_nhwc_fhwc", &[])
    }

    /// conv2d(x, w, bias)  =>  the same, with the output channels last in w
    #[export(CONV2D_TO_HWCF)]
    fn lower_conv2d_to_hwcf(rw: &mut Rewriter, op: Conv2d) -> Matched {
        convolve(rw, **op, "linalg.conv_2d_nhwc_hwcf", &[1, 2, 3, 0])
    }

    /// depthwise_conv2d(x, w, bias)  =>  a named convolution of the padded x, to which the bias is then added
    #[export(DEPTHWISE)]
    fn lower_depthwise(rw: &mut Rewriter, op: DepthwiseConv2d) -> Matched {
        let Prepared { input, weight, bias, sizes, points, accumulator } = Prepared::of(rw, **op)?;
        let elements = Element::in_tensor(rw, op.output(rw))?;
        require(sizes[3].size() != DYNAMIC, "its channels are dynamic")?;
        let split = joined(&[&sizes[..3], &statics(&shape_of(rw, weight)[2..])]);
        let zeros = Start::Number(0.0).fill(rw, &split, accumulator)?;
        let output = empty(rw, &sizes, elements.ty);
        let sums = multiply(
            rw,
            "linalg.depthwise_conv_2d_nhwc_hwcm",
            [input, weight],
            points,
            zeros,
            &op.windows(rw),
        )?;
        let sums = cast_elements(rw, sums, elements.ty)?;
        let sums = collapse(rw, sums, Reassociation::of_sizes([1, 1, 1, 2]));
        require(shape_of(rw, sums) == shape_of(rw, output), "its weights do not fit its channels")?;
        let maps = vec![bias_map(rw, bias, 4), AffineMap::identity(4), AffineMap::identity(4)];
        let of_bias = Element::in_tensor(rw, op.bias(rw))?;
        let results = generic(rw, &[bias, sums], &[output], maps, &mut |rw, x| {
            let bias = convert_element(rw, x[0], of_bias, elements)?;
            one(compute(rw, [bias, x[1]], |[bias, sum]| {
                if elements.kind == Kind::Float { bias + sum } else { bias.addi(sum) }
            })?)
        })?;
        finish(rw, op, &results)
    }

    /// matmul(a, b)  =>  `linalg.batch_matmul`, or its quantized form
    #[export(MATMUL)]
    fn lower_matmul(rw: &mut Rewriter, op: MatMul) -> Matched {
        let element = output_type(rw, op)?.element_or_self(rw);
        let factors = [array(rw, op.a(rw))?, array(rw, op.b(rw))?];
        let sizes = sizes_with(rw, shape_of(rw, op.output(rw)), &mut |rw, at| dim(rw, factors[at / 2], at));
        let zero = number(rw, element, 0.0)?;
        let zeros = filled(rw, &sizes, zero)?;
        let [a, b] = [op.a_zp(rw), op.b_zp(rw)].map(|point| zero_point(rw, point, Reading::Signed));
        let result = match a.zip(b).or_miss("a zero point is not constant")? {
            (0, 0) => named_op(rw, linalg::BatchMatmul::NAME, &factors, zeros, &[])?,
            points => {
                let inputs = with_zero_points(rw, factors, points.into())?;
                named_op(rw, "linalg.quantized_batch_matmul", &inputs, zeros, &[])?
            }
        };
        finish(rw, op, &[result])
    }

    /// transpose(x)  =>  `linalg.transpose`
    #[export(TRANSPOSE)]
    fn lower_transpose(rw: &mut Rewriter, op: Transpose) -> Matched {
        require(op.input1(rw).ty(rw).shape(rw).is_some(), "its input is unranked")?;
        let input = super::operand(rw, op.input1(rw));
        let sizes = pick(&tensor::sizes(rw, input), &op.perms(rw));
        let output = empty(rw, &sizes, element_of(rw, input));
        let result = rearrange::<linalg::Transpose>(rw, input, output, &op.perms(rw))?;
        finish(rw, op, &[result])
    }
);

/// How many windows fit, for sizes that are values.
pub fn count_windows(rw: &mut Rewriter, size: Value, kernel: Value, window: Window) -> Matched<Value> {
    compute(rw, [size, kernel], |[size, kernel]| {
        let one = size.int(1);
        let padded = size.addi(size.int(window.padding.low));
        let padded = padded.addi(size.int(window.padding.high));
        let gaps = kernel.subi(one);
        let room = padded.subi(size.int(window.dilation).muli(gaps).addi(one));
        room.divui(size.int(window.stride)).addi(one)
    })
}

/// Pads the spatial dimensions with the scalar that `filler` makes, if the windows need that.
pub fn pad_for(
    rw: &mut Rewriter,
    input: Value,
    windows: &[Window],
    filler: &dyn Fn(&mut Rewriter) -> Matched<Value>,
) -> Matched<Value> {
    if windows.iter().all(|window| window.padding == Default::default()) {
        return Ok(input);
    }
    let padding = joined(&[
        &[Default::default()],
        &List::from_iter(windows.iter().map(|window| window.padding)),
        &[Default::default()],
    ]);
    let shape =
        List::from_iter(padding.iter().zip(shape_of(rw, input)).map(|(padding, &size)| padding.apply(size)));
    require(shape.iter().all(|&size| size > 0 || size == DYNAMIC), "its padding is negative")?;
    let edges =
        [padding.iter().map(|each| each.low).collect(), padding.iter().map(|each| each.high).collect()];
    let scalar = filler(rw)?;
    pad(
        rw,
        input,
        &edges.map(|amounts: List<i64>| statics(&amounts)),
        scalar,
        tensor::with_shape(rw, input.ty(rw), &shape),
    )
}

/// What all convolutions start with.
struct Prepared {
    /// With its padding.
    input: Value,
    weight: Value,
    bias: Value,
    /// Those of the result.
    sizes: List<OpFoldResult>,
    points: [i64; 2],
    accumulator: Element,
}

impl Prepared {
    fn of(rw: &mut Rewriter, op: Weighted) -> Matched<Self> {
        output_type(rw, op)?;
        require(element_of(rw, op.input(rw)).reading(rw) == Reading::Signed, "its input is unsigned")?;
        let [input, weight, bias] =
            [array(rw, op.input(rw))?, array(rw, op.weight(rw))?, array(rw, op.bias(rw))?];
        let points = zero_points(rw, op)?;
        static_shape(rw, weight).and(static_shape(rw, bias))?;
        let windows = op.windows(rw);
        let mut sizes = statics(shape_of(rw, op.output(rw)));
        for (at, &window) in windows.iter().enumerate() {
            if sizes[at + 1].size() == DYNAMIC {
                let size = dim(rw, input, at + 1);
                let kernel = dim(rw, weight, at + op.first_spatial_weight(rw));
                sizes[at + 1] = OpFoldResult::Dynamic(count_windows(rw, size, kernel, window)?);
            }
        }
        for (at, tensor) in [(0, input), (windows.len() + 1, weight)] {
            if sizes[at] == OpFoldResult::Static(DYNAMIC) {
                sizes[at] = OpFoldResult::Dynamic(dim(rw, tensor, 0));
            }
        }
        let input = pad_for(rw, input, &windows, &|rw| number(rw, element_of(rw, input), points[0] as f64))?;
        Ok(Self { input, weight, bias, sizes, points, accumulator: Element::of(rw, op.acc_type(rw))? })
    }
}

/// From all dimensions of the result to the channel of the bias.
fn bias_map(ir: &Ir, bias: Value, rank: usize) -> AffineMap {
    let index =
        if shape_of(ir, bias) == [1] { AffineExpr::constant(0) } else { AffineExpr::dim(rank as u32 - 1) };
    AffineMap { dims: rank as u32, symbols: 0, results: vec![index] }
}

fn with_zero_points(rw: &mut Rewriter, factors: [Value; 2], points: [i64; 2]) -> Matched<List<Value>> {
    let mut inputs = List::from_slice(&factors);
    for point in points {
        inputs.push(arith::splat_constant(rw, rw.int_type(32), point)?);
    }
    Ok(inputs)
}

/// The named convolution, or its quantized form if a zero point is not zero.
fn multiply(
    rw: &mut Rewriter,
    name: &str,
    factors: [Value; 2],
    points: [i64; 2],
    output: Value,
    windows: &[Window],
) -> Matched<Value> {
    if points == [0, 0] {
        return named_op(rw, name, &factors, output, windows);
    }
    let inputs = with_zero_points(rw, factors, points)?;
    named_op(rw, &[name, "_q"].concat(), &inputs, output, windows)
}

fn cast_elements(rw: &mut Rewriter, tensor: Value, element: Type) -> Matched<Value> {
    let ty = tensor.ty(rw).with_element(rw, element).ok().or_miss("its elements are no numbers")?;
    Ok(if ty == tensor.ty(rw) { tensor } else { rw.value(tosa::Cast::of([tensor]).result(ty)) })
}

/// The named op wants the dimensions of the weights in the order `perms`, unless that is empty.
fn convolve(rw: &mut Rewriter, op: Weighted, name: &str, perms: &[i64]) -> Matched {
    let Prepared { input, mut weight, bias, sizes, points, accumulator } = Prepared::of(rw, op)?;
    if !perms.is_empty() {
        let ty = tensor::with_shape(rw, weight.ty(rw), &pick(shape_of(rw, weight), perms));
        weight = rw.value(Transpose::of([weight]).perms(rw.int_array(32, perms.iter().copied())).result(ty));
    }
    let output = empty(rw, &sizes, accumulator.ty);
    let maps = vec![bias_map(rw, bias, sizes.len()), AffineMap::identity(sizes.len() as u32)];
    let of_bias = Element::in_tensor(rw, op.bias(rw))?;
    let initial = generic(rw, &[bias], &[output], maps, &mut |rw, x| {
        one(convert_element(rw, x[0], of_bias, accumulator)?)
    })?;
    let sums = multiply(rw, name, [input, weight], points, initial[0], &op.windows(rw))?;
    let result = cast_elements(rw, sums, output_type(rw, op)?.element_or_self(rw))?;
    finish(rw, op, &[result])
}
