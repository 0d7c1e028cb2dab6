//! Products of matrices, Fourier transforms, resizing and scaling.

use irlab_kit::prelude::*;

use super::rules::*;
use super::syntax::WithKeywords;
use crate::lower::LOWERED;
use crate::quant::storage_of;
use crate::shape::*;

/// How many elements share a scale in a block-scaled tensor.
const BLOCK: i64 = 32;

families! {
    /// A Fourier transform over the last two of three dimensions.
    Fourier: Operator + Pure {
        operands: { input_real: Tensor3D }
        results: { output_real: Tensor3D, output_imag: Tensor3D }
        properties: { local_bound: Optional(BoolOrFalse) }
        verify_local: verify_fourier,
        implements: infers!(infer_fourier),
        implements: NAMED_BY_FIELD,
        implements: LOWERED,
    }

    /// Works on tensors in which each block of the last dimension has a scale.
    BlockScaled: WithKeywords + Pure { properties: { block_size: BlockSize } }
}

ops! {
    /// Multiplies each pair of matrices, after subtracting their zero points.
    MatMul = "tosa.matmul": Computation + Operator {
        operands: { a: Tensor3D, b: Tensor3D, a_zp: ZeroPoint, b_zp: ZeroPoint }
        results: { output: Tensor3D }
        verify: verify_matmul,
        implements: infers!(infer_matmul),
    }

    /// The Fourier transform of complex numbers, or its inverse.
    Fft2d = "tosa.fft2d": Fourier { operands: { input_imag: Tensor3D } properties: { inverse: Boolean } }

    /// The Fourier transform of real numbers, without the half that mirrors the other.
    Rfft2d = "tosa.rfft2d": Fourier {}

    /// Samples an image on another grid.
    Resize = "tosa.resize": Computation + WithKeywords {
        operands: { input: Tensor4D, scale: Shape4, offset: Shape2, border: Shape2 }
        results: { output: Tensor4D }
        properties: { mode: ResizeMode }
        verify: verify_resize,
        fold: super::folds::resize,
        implements: infers!(infer_resize),
    }

    /// Takes integers from one zero point and scale to another.
    Rescale = "tosa.rescale": Computation + WithKeywords {
        operands: { input: Tensor, multiplier: Multipliers, shift: Shifts, input_zp: ZeroPoint, output_zp: ZeroPoint }
        properties: {
            scale32: Boolean,
            rounding_mode: RoundingMode,
            per_channel: Boolean,
            input_unsigned: Boolean,
            output_unsigned: Boolean,
        }
        verify: verify_rescale,
        implements: LIKE_FIRST,
    }

    /// Multiplies integers in 64 bits, and shifts them right with rounding.
    ApplyScale = "tosa.apply_scale": Computation + WithKeywords + Elementwise {
        operands: { value: IntLike, multiplier: IntLike, shift: I8Like }
        results: { output: IntLike }
        properties: { rounding_mode: RoundingMode }
    }

    /// Multiplies block-scaled matrices, of which the second is transposed.
    MatMulBlockScaled = "tosa.matmul_t_block_scaled": BlockScaled {
        operands: { a_data: BlockData, a_scale: BlockScales, b_data: BlockData, b_scale: BlockScales }
        results: { output_data: Tensor3D }
        verify_local: verify_block_matmul,
        implements: infers!(infer_block_matmul),
    }

    /// The floats that block-scaled numbers stand for.
    CastFromBlockScaled = "tosa.cast_from_block_scaled": BlockScaled {
        operands: { input_data: BlockData, input_scale: BlockScales }
        results: { output_data: AtLeast1D }
        verify_local: |ir, op: CastFromBlockScaled| {
            check_block_cast(ir, op.output_data(ir), op.input_data(ir), op.input_scale(ir))
        },
        implements: LIKE_FIRST,
    }

    /// Splits floats into narrow numbers and a scale for each block.
    CastToBlockScaled = "tosa.cast_to_block_scaled": BlockScaled {
        operands: { input_data: AtLeast1D }
        results: { output_data: BlockData, output_scale: BlockScales }
        verify_local: |ir, op: CastToBlockScaled| {
            check_block_cast(ir, op.input_data(ir), op.output_data(ir), op.output_scale(ir))
        },
        implements: NAMED_BY_FIELD,
    }
}

fn infer_matmul(ir: &Ir, op: MatMul) -> Option<List<i64>> {
    let [a, b] = [op.a(ir), op.b(ir)].map(|matrices| sizes_of(ir, matrices, 3));
    Some(List::from_slice(&[known(a[0], b[0]), a[1], b[2]]))
}

fn verify_matmul(ir: &Ir, op: MatMul) -> Result {
    let [a, b] = [op.a(ir), op.b(ir)]
        .map(|matrices| storage_of(ir, element_of(ir, matrices)).map(|storage| storage.width));
    ensure!(a == b, "expects both operands to be quantized with the same width, or neither");
    check_zero_point(ir, "first operand", op.a_zp(ir), op.a(ir))?;
    check_zero_point(ir, "second operand", op.b_zp(ir), op.b(ir))
}

fn infer_fourier(ir: &Ir, op: Fourier) -> Option<List<i64>> {
    let mut shape = List::from_slice(ranked(ir, op.input_real(ir))?);
    if op.is::<Rfft2d>(ir) && shape[2] != DYNAMIC {
        shape[2] = shape[2] / 2 + 1;
    }
    Some(shape)
}

fn verify_fourier(ir: &Ir, op: Fourier) -> Result {
    check_same_elements(ir, &joined(&[&op.operands(ir), &[op.output_real(ir), op.output_imag(ir)]]))?;
    ensure!(element_of(ir, op.input_real(ir)).is::<FloatType>(ir), "needs elements that are floats");
    let shape = sizes_of(ir, op.input_real(ir), 3);
    op.operand_slice(ir).iter().try_for_each(|&part| check_shape(ir, "operand", part, &shape))?;
    check_shape(ir, "result", op.output_imag(ir), &sizes_of(ir, op.output_real(ir), 3))?;
    let is_valid = |&size: &i64| size == DYNAMIC || (size as u64).is_power_of_two();
    ensure!(
        shape[1..].iter().all(is_valid),
        "expects its height and its width to be powers of two, not {}",
        show(&shape[1..])
    );
    check_inferred(ir, op)
}

/// How one dimension of an image is sampled.
#[derive(Clone, Copy)]
pub struct Sampling {
    pub numerator: i64,
    pub denominator: i64,
    pub offset: i64,
    pub border: i64,
}

impl Sampling {
    /// How far the last sample is from the first, in units of which a step has `denominator`.
    fn reach(self, size: i64) -> i64 {
        narrow(
            i128::from(size - 1) * i128::from(self.numerator) - i128::from(self.offset)
                + i128::from(self.border),
        )
    }
}

impl Resize {
    /// For the height and the width, if all is constant.
    pub fn sampling(self, ir: &Ir) -> Option<[Sampling; 2]> {
        let [scale, offset, border] =
            [listed(ir, self.scale(ir))?, listed(ir, self.offset(ir))?, listed(ir, self.border(ir))?];
        Some([0, 1].map(|at| Sampling {
            numerator: scale[2 * at],
            denominator: scale[2 * at + 1],
            offset: offset[at],
            border: border[at],
        }))
    }
}

fn infer_resize(ir: &Ir, op: Resize) -> Option<List<i64>> {
    let mut shape = List::from_slice(ranked(ir, op.input(ir))?);
    for (size, sampling) in shape[1..].iter_mut().zip(op.sampling(ir)?) {
        if *size == DYNAMIC {
            return None;
        }
        *size = sampling.reach(*size).checked_div(sampling.denominator)?.saturating_add(1);
        if *size <= 0 {
            return None;
        }
    }
    Some(shape)
}

fn verify_resize(ir: &Ir, op: Resize) -> Result {
    let is_positive = listed(ir, op.scale(ir)).is_none_or(|scale| scale.iter().all(|&number| number > 0));
    ensure!(is_positive, "expects all scale values to be > 0");
    let (Some(input), Some(sampling)) = (ranked(ir, op.input(ir)), op.sampling(ir)) else { return Ok(()) };
    let mut shape = List::from_elem(DYNAMIC, 4);
    // An image of one pixel may be broadcast to any size.
    for (at, sampling) in (1..).zip(sampling).filter(|&(at, _)| input[at] > 1) {
        let reach = sampling.reach(input[at]);
        ensure!(
            reach % sampling.denominator == 0,
            "has samples that do not end at the border: {} is not divisible by {}",
            reach,
            sampling.denominator
        );
        shape[at] = (reach / sampling.denominator).saturating_add(1);
    }
    check_shape(ir, "result", op.output(ir), &shape)
}

fn verify_rescale(ir: &Ir, op: Rescale) -> Result {
    let sides = [
        ("input", op.input(ir), op.input_zp(ir), op.input_unsigned(ir)),
        ("output", op.output(ir), op.output_zp(ir), op.output_unsigned(ir)),
    ];
    for (name, tensor, point, is_unsigned) in sides {
        let Some(width) = stored_element(ir, tensor).int_width(ir) else {
            bail!("needs integers in its {}", name)
        };
        if width == 16 && is_unsigned {
            check_stored_alike(ir, "each tensor and its zero point", tensor, point)?;
            let is_valid = matches!(zero_point(ir, point, Reading::Unsigned), None | Some(0 | 32768));
            ensure!(is_valid, "must have 0 or 32768 as the zero point of its unsigned 16-bit {}", name);
        } else {
            check_zero_point(ir, name, point, tensor)?;
        }
    }
    let width = if op.scale32(ir) { 32 } else { 16 };
    ensure!(
        element_of(ir, op.multiplier(ir)).int_width(ir) == Some(width),
        "needs multipliers of {} bits for its `scale32`",
        width
    );
    let Some(shape) = ranked(ir, op.input(ir)) else { return Ok(()) };
    let channels = if op.per_channel(ir) { shape.last().copied() } else { Some(1) };
    let Some(channels) = channels else { bail!("needs an input of at least rank 1 to scale per channel") };
    check_shape(ir, "multipliers", op.multiplier(ir), &[channels])?;
    check_shape(ir, "shifts", op.shift(ir), &[channels])
}

fn check_blocks(ir: &Ir, data: Value, scales: Value) -> Result {
    let Some((&length, outer)) = ranked(ir, data).and_then(<[i64]>::split_last) else { return Ok(()) };
    ensure!(
        length == DYNAMIC || length % BLOCK == 0,
        "expects its last dimension to be a multiple of the block size, not {}",
        length
    );
    check_shape(
        ir,
        "scales",
        scales,
        &joined(&[outer, &[if length == DYNAMIC { DYNAMIC } else { length / BLOCK }]]),
    )
}

fn check_block_cast(ir: &Ir, floats: Value, data: Value, scales: Value) -> Result {
    ranked(ir, floats).map_or(Ok(()), |shape| check_shape(ir, "block-scaled data", data, shape))?;
    check_blocks(ir, data, scales)
}

fn infer_block_matmul(ir: &Ir, op: MatMulBlockScaled) -> Option<List<i64>> {
    let [a, b] = [op.a_data(ir), op.b_data(ir)].map(|data| sizes_of(ir, data, 3));
    Some(List::from_slice(&[a[0], *a.get(1)?, *b.get(1)?]))
}

fn verify_block_matmul(ir: &Ir, op: MatMulBlockScaled) -> Result {
    let a = op.a_data(ir);
    let b = op.b_data(ir);
    check_same_elements(ir, &[a, b])?;
    check_shape(ir, "first operand", a, &[DYNAMIC; 3])?;
    let sizes = sizes_of(ir, a, 3);
    check_shape(
        ir,
        "second operand",
        b,
        &[if sizes_of(ir, b, 3)[0] == 1 { 1 } else { sizes[0] }, DYNAMIC, sizes[2]],
    )?;
    check_blocks(ir, a, op.a_scale(ir))?;
    check_blocks(ir, b, op.b_scale(ir))?;
    check_inferred(ir, op)
}
