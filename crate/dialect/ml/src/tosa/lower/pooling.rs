//! Lowers pooling to the named ops of `linalg`.

use irlab_base::arith::{self, index_constant};
use irlab_base::formula::Term;
use irlab_base::math;
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;

use super::named::{count_windows, pad_for};
use super::reduction::Start;
use super::scaling::{apply_scale, clamp_integer};
use super::{array, dim, finish, output_type};
use crate::lower::build::*;
use crate::lower::convert::convert_element;
use crate::lower::scalar::{Element, Kind, compute, resize};
use crate::tosa::rules::zero_point;
use crate::tosa::syntax::ignores_nan;
use crate::tosa::*;
use crate::window::Window;

patterns!(
    /// max_pool2d(x)  =>  `linalg.pooling_nhwc_max` of x, padded with the lowest value
    fn lower_max_pool(rw: &mut Rewriter, op: MaxPool2d) -> Matched {
        let input = array(rw, op.input(rw))?;
        let elements = Element::in_tensor(rw, op.input(rw))?;
        let sizes = result_sizes(rw, *op, input)?;
        let windows = op.windows(rw);
        let padded = pad_for(rw, input, &windows, &|rw| Start::Lowest.make(rw, elements))?;
        let lowest = Start::Lowest.make(rw, elements)?;
        let output = filled(rw, &sizes, lowest)?;
        let window = empty(rw, &statics(&op.kernel(rw)), elements.ty);
        let result = match elements.kind {
            Kind::Float if ignores_nan(rw, op) => pool_without_nan(rw, [padded, window], output, &windows)?,
            Kind::Unsigned => {
                named_op(rw, "linalg.pooling_nhwc_max_unsigned", &[padded, window], output, &windows)?
            }
            _ => named_op(rw, "linalg.pooling_nhwc_max", &[padded, window], output, &windows)?,
        };
        finish(rw, op, &[result])
    }

    /// avg_pool2d(x)  =>  `linalg.pooling_nhwc_sum`, divided by how many elements of each window are no padding
    fn lower_average_pool(rw: &mut Rewriter, op: AvgPool2d) -> Matched {
        let input = array(rw, op.input(rw))?;
        let elements = Element::in_tensor(rw, op.output(rw))?;
        let accumulator = Element::of(rw, op.acc_type(rw))?;
        require(
            elements.is_integer() == accumulator.is_integer(),
            "its accumulator does not fit its result",
        )?;
        let [input_zp, output_zp] =
            [op.input_zp(rw), op.output_zp(rw)].map(|point| zero_point(rw, point, Reading::Signed));
        let points = input_zp.zip(output_zp).or_miss("a zero point is not constant")?;
        let sizes = result_sizes(rw, *op, input)?;
        let windows = op.windows(rw);
        let padded =
            pad_for(rw, input, &windows, &|rw| number(rw, crate::shape::element_of(rw, input), 0.0))?;
        let zero = number(rw, accumulator.ty, 0.0)?;
        let zeros = filled(rw, &sizes, zero)?;
        let window = empty(rw, &statics(&op.kernel(rw)), accumulator.ty);
        let sums = named_op(rw, "linalg.pooling_nhwc_sum", &[padded, window], zeros, &windows)?;

        let counts = [dim(rw, sums, 1), dim(rw, sums, 2)];
        let unit = index_constant(rw, 1);
        let lasts = counts.map(|count| rw.value(arith::SubI::of([count, unit])));
        let output = empty(rw, &sizes, elements.ty);
        let result = map_into(rw, &[sums], output, &mut |rw, x| {
            let count = compute(rw, [lasts[0], lasts[1], unit], |[last_row, last_column, unit]| {
                let zero = unit.int(0);
                let rows = unit.maxsi(covered(windows[0], 1, last_row, zero));
                let columns = unit.maxsi(covered(windows[1], 2, last_column, zero));
                rows.muli(columns).cast_to_int::<arith::IndexCast>(32)
            })?;
            if elements.is_integer() {
                return one(compute(rw, [x[0], count], |[sum, count]| {
                    divide_integer(sum, count, points, elements)
                })?);
            }
            let mean =
                compute(rw, [x[0], count], |[sum, count]| sum / count.cast::<arith::SIToFP>(accumulator.ty))?;
            one(convert_element(rw, mean, accumulator, elements)?)
        })?;
        finish(rw, op, &[result])
    }
);

fn result_sizes(rw: &mut Rewriter, op: Pooling, input: Value) -> Matched<List<OpFoldResult>> {
    output_type(rw, op)?;
    let mut sizes = statics(shape_of(rw, op.output(rw)));
    for (at, size) in sizes.iter_mut().enumerate().filter(|(_, size)| size.size() == DYNAMIC) {
        let mut value = dim(rw, input, at);
        if let 1 | 2 = at {
            let window = op.windows(rw)[at - 1];
            let kernel = index_constant(rw, window.size);
            value = count_windows(rw, value, kernel, window)?;
        }
        *size = OpFoldResult::Dynamic(value);
    }
    Ok(sizes)
}

fn pool_without_nan(
    rw: &mut Rewriter,
    inputs: [Value; 2],
    output: Value,
    windows: &[Window],
) -> Matched<Value> {
    let results =
        vec![AffineExpr::dim(0), windows[0].index(1, 4), windows[1].index(2, 5), AffineExpr::dim(3)];
    let maps =
        vec![AffineMap { dims: 6, symbols: 0, results }, picking(6, &[4, 5]), picking(6, &[0, 1, 2, 3])];
    let results = generic(rw, &inputs, &[output], maps, &mut |rw, x| {
        one(compute(rw, [x[0], x[2]], |[new, best]| {
            let larger = best.maximum(new);
            new.is_nan().select(best, larger)
        })?)
    })?;
    Ok(results[0])
}

/// How many elements of the current window along one loop are no padding.
fn covered<'a>(window: Window, position: usize, last: Term<'a>, zero: Term<'a>) -> Term<'a> {
    let stride = zero.int(window.stride);
    let mut count = zero.int(window.size);
    let index = zero.try_make(|rw| Some(loop_index(rw, position)));
    let distances = [index, last.subi(index)].map(|windows| windows.muli(stride));
    for (distance, padding) in distances.into_iter().zip([window.padding.low, window.padding.high]) {
        if padding != 0 {
            count = count.addi(distance.subi(zero.int(padding)).minsi(zero));
        }
    }
    count
}

/// Divides as TOSA prescribes: it scales by a reciprocal of 31 bits.
fn divide_integer<'a>(
    mut sum: Term<'a>,
    count: Term<'a>,
    (input_zp, output_zp): (i64, i64),
    to: Element,
) -> Term<'a> {
    if input_zp != 0 {
        sum = sum.subi(count.muli(sum.int(input_zp)));
    }
    let [one, thirty_two] = [count.int(1), count.int(32)];
    let bits = thirty_two.subi(count.op(math::Ctlz::of([count.subi(one).value])));
    let wide_bits = bits.cast_to_int::<arith::ExtUI>(64);
    let numerator = wide_bits.int((1 << 30) + 1) << wide_bits;
    let multiplier = numerator.divui(count.cast_to_int::<arith::ExtUI>(64)).cast_to_int::<arith::TruncI>(32);
    let shift = bits.cast_to_int::<arith::TruncI>(8);
    let mut mean = apply_scale(sum, multiplier, shift.addi(shift.int(30)), RoundingMode::Single);
    if output_zp != 0 {
        mean = mean.addi(mean.int(output_zp));
    }
    let (least, most) = Element { kind: Kind::Signed, width: to.width.min(32), ..to }.range();
    resize(clamp_integer(mean, least, most), 32, to.width, Reading::Signed)
}
