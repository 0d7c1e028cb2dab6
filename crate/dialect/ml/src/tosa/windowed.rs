//! Convolutions and pooling, on tensors whose first dimension is the batch and whose last has the channels.

use irlab_kit::prelude::*;
use irlab_kit::reassociation::product;

use super::rules::*;
use super::syntax::WithNanMode;
use crate::shape::*;
use crate::window::{Padding, Window};

families! {
    /// Slides a window over its input.
    Windowed: Computation {
        operands: { input: Tensor4D }
        results: { output: Tensor4D }
        verify_local: verify_windows,
        implements: infers!(infer),
    }

    /// Combines the elements of each window, channel by channel.
    Pooling: Windowed { properties: { kernel: Two, stride: Two, pad: Four } verify_local: verify_pooling }

    /// Multiplies by weights, and adds a bias.
    Weighted: Windowed + Operator {
        operands: { weight: Tensor4D, bias: Tensor1D, input_zp: ZeroPoint, weight_zp: ZeroPoint }
        properties: { stride: Two, acc_type: Accumulator, local_bound: Optional(BoolOrFalse) }
        verify: verify_weighted,
    }

    /// Sums over each window.
    Convolution: Weighted { properties: { pad: Four, dilation: Two } }
}

ops! {
    /// The mean of each window. Padding does not count.
    AvgPool2d = "tosa.avg_pool2d": Pooling + Operator {
        operands: { input_zp: ZeroPoint, output_zp: ZeroPoint }
        properties: { acc_type: Accumulator }
        verify: verify_average,
    }

    /// The largest element of each window.
    MaxPool2d = "tosa.max_pool2d": Pooling + WithNanMode {
        verify_local: |ir, op: Windowed| {
            check_stored_alike(ir, "its input and its output", op.input(ir), op.output(ir))
        },
    }

    /// A convolution whose weights are laid out as output channel, height, width, input channel.
    Conv2d = "tosa.conv2d": Convolution {}

    /// The same with three spatial dimensions.
    Conv3d = "tosa.conv3d": Convolution {
        operands: { input: Tensor5D, weight: Tensor5D }
        results: { output: Tensor5D }
        properties: { pad: Six, stride: Three, dilation: Three }
    }

    /// Convolves each channel by itself. The weights are laid out as height, width, channel, multiplier.
    DepthwiseConv2d = "tosa.depthwise_conv2d": Convolution {}

    /// Adds the weights, scaled by each input element, into a window of the output.
    TransposeConv2d = "tosa.transpose_conv2d": Weighted { properties: { out_pad: Four } }
}

impl Windowed {
    fn rank(self, ir: &Ir) -> usize {
        if self.is::<Conv3d>(ir) { 5 } else { 4 }
    }

    fn list(self, ir: &Ir, name: &str) -> Option<List<i64>> {
        self.property::<I64Array>(ir, name)
    }

    /// The dimension of the weights at which the spatial ones start.
    pub fn first_spatial_weight(self, ir: &Ir) -> usize {
        usize::from(!self.is::<DepthwiseConv2d>(ir))
    }

    /// One for each spatial dimension. For a transposed convolution it moves over the output.
    pub fn windows(self, ir: &Ir) -> List<Window> {
        let weights =
            || sizes_of(ir, self.operand(ir, 1), self.rank(ir))[self.first_spatial_weight(ir)..].into();
        let sizes = self.list(ir, "kernel").unwrap_or_else(weights);
        let edges = self.list(ir, "pad").or(self.list(ir, "out_pad")).unwrap_or_default();
        let dilations = self.list(ir, "dilation");
        let window = |(at, stride): (usize, i64)| Window {
            size: sizes[at],
            stride,
            dilation: dilations.as_ref().map_or(1, |dilations| dilations[at]),
            padding: Padding { low: edges[2 * at], high: edges[2 * at + 1], interior: 0 },
        };
        self.list(ir, "stride").unwrap_or_default().into_iter().enumerate().map(window).collect()
    }

    /// The sizes of the result along the spatial dimensions.
    fn spatial_sizes(self, ir: &Ir) -> List<i64> {
        let input = sizes_of(ir, self.input(ir), self.rank(ir));
        let size = |(window, &size): (Window, &i64)| match window.room(size) {
            None => DYNAMIC,
            Some(_) if self.is::<TransposeConv2d>(ir) => {
                sum(&[Padding { interior: window.stride - 1, ..window.padding }.apply(size), window.size - 1])
            }
            Some(room) => (room / window.stride).saturating_add(1),
        };
        self.windows(ir).into_iter().zip(&input[1..]).map(size).collect()
    }
}

fn infer(ir: &Ir, op: Windowed) -> Option<List<i64>> {
    let input = sizes_of(ir, op.input(ir), op.rank(ir));
    let mut channels = input[input.len() - 1];
    if op.list(ir, "kernel").is_none() {
        let weight = sizes_of(ir, op.operand(ir, 1), input.len());
        let own = if op.is::<DepthwiseConv2d>(ir) {
            product(&[known(channels, weight[2]), weight[3]])
        } else {
            weight[0]
        };
        // A bias of one element is broadcast.
        let bias = sizes_of(ir, op.operand(ir, 2), 1)[0];
        channels = known(own, if bias == 1 { DYNAMIC } else { bias });
    }
    Some(joined(&[&[input[0]], &op.spatial_sizes(ir), &[channels]]))
}

fn verify_windows(ir: &Ir, op: Windowed) -> Result {
    let is_transposed = op.is::<TransposeConv2d>(ir);
    let input = sizes_of(ir, op.input(ir), op.rank(ir));
    let Some(output) = ranked(ir, op.output(ir)) else {
        return op.windows(ir).iter().try_for_each(|window| window.check());
    };
    for (window, &size) in op.windows(ir).into_iter().zip(&input[1..]) {
        window.check()?;
        let least = window.padding.low.min(window.padding.high);
        if is_transposed {
            ensure!(
                window.size == DYNAMIC || least > -window.size,
                "expects `out_pad` to remove less than the size of its kernel"
            );
        } else {
            ensure!(least >= 0, "expects all padding values to be >= 0");
            let room = window.room(size).unwrap_or(0);
            ensure!(
                room % window.stride == 0,
                "has windows that do not end at the edge: {} is not divisible by the stride {}",
                room,
                window.stride
            );
        }
    }
    let calculated = op.spatial_sizes(ir);
    let stated = &output[1..output.len() - 1];
    ensure!(
        compatible(&calculated, stated),
        "has the spatial sizes {} in its output, but {} are calculated",
        show(stated),
        show(&calculated)
    );
    Ok(())
}

fn verify_pooling(ir: &Ir, op: Pooling) -> Result {
    for Window { size, padding, .. } in op.windows(ir) {
        let fits = size > 0 && (0..size).contains(&padding.low) && (0..size).contains(&padding.high);
        ensure!(fits, "expects a positive kernel size, and padding from 0 to less than that");
    }
    Ok(())
}

/// Checks the type in which elements are summed.
fn check_accumulator(ir: &Ir, input: Value, accumulator: Type, is_product: bool) -> Result {
    let element = stored_element(ir, input);
    let name = accumulator.float_format(ir).map(|format| format.name());
    let fits = match (element.int_width(ir), element.float_format(ir).map(|format| format.name())) {
        (Some(16), _) if is_product => accumulator.int_width(ir) == Some(48),
        (Some(width), _) => is_product && width != 8 || accumulator.int_width(ir) == Some(32),
        (_, Some("f8E5M2" | "f8E4M3FN")) => !is_product || name == Some("f16"),
        (_, Some("f16")) => name.is_some(),
        (_, Some("bf16" | "f32")) => name == Some("f32"),
        _ => true,
    };
    ensure!(fits, "cannot have the accumulator type {} for elements of {}", accumulator, element);
    Ok(())
}

fn verify_average(ir: &Ir, op: AvgPool2d) -> Result {
    check_accumulator(ir, op.input(ir), op.acc_type(ir), false)?;
    check_zero_point(ir, "input", op.input_zp(ir), op.input(ir))?;
    check_zero_point(ir, "output", op.output_zp(ir), op.output(ir))
}

fn verify_weighted(ir: &Ir, op: Weighted) -> Result {
    let is_float = |value: Value| stored_element(ir, value).is::<FloatType>(ir);
    ensure!(
        is_float(op.input(ir)) == is_float(op.weight(ir)),
        "expects its input and its weights both to be floats, or neither"
    );
    if is_float(op.bias(ir)) && is_float(op.output(ir)) {
        check_stored_alike(ir, "its bias and its output", op.bias(ir), op.output(ir))?;
    }
    if [op.input(ir), op.weight(ir)]
        .into_iter()
        .any(|value| is_float(value) && lane_width(ir, value.ty(ir)) == Some(8))
    {
        check_stored_alike(ir, "its input and its weights", op.input(ir), op.weight(ir))?;
    }
    check_zero_point(ir, "input", op.input_zp(ir), op.input(ir))?;
    check_zero_point(ir, "weights", op.weight_zp(ir), op.weight(ir))?;
    check_accumulator(ir, op.input(ir), op.acc_type(ir), true)?;
    let bias = sizes_of(ir, op.bias(ir), 1)[0];
    let channels = shape_of(ir, op.output(ir)).last().copied().unwrap_or(DYNAMIC);
    ensure!(
        bias == 1 || agree(bias, channels),
        "expects a bias for its {} output channels or for 1, not for {}",
        channels,
        bias
    );
    Ok(())
}
