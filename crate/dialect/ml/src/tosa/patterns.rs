//! The canonical patterns of TOSA.

use std::cmp::Ordering;

use irlab_kit::prelude::*;
use irlab_structured::tensor;

use super::folds::order;
use super::rules::listed;
use super::syntax::ignores_nan;
use super::*;
use crate::constants::dense_of;
use crate::shape::{element_of, pick, sum};

/// The most padding that TOSA's level "8K" allows a window.
const MAX_PADDING: i64 = 8192;

patterns!(
    /// concat(x)  =>  x
    fn drop_concat(rw: &mut Rewriter, op: Concat) -> Matched {
        let [only] = op.inputs(rw)[..] else { return miss("it has several inputs") };
        tensor::replace_by_cast(rw, op.op(), only)
    }

    /// select(not(c), x, y)  =>  select(c, y, x)
    fn swap_select(rw: &mut Rewriter, op: Select) -> Matched {
        let not: LogicalNot = rw.producer(op.condition(rw), "its condition is not negated")?;
        rw.set_operands(op.op(), &[not.input1(rw), op.on_false(rw), op.on_true(rw)]);
        Ok(())
    }

    /// transpose(transpose(x))  =>  transpose(x)
    fn merge_transposes(rw: &mut Rewriter, op: Transpose) -> Matched {
        let inner: Transpose = rw.producer(op.input1(rw), "its input is not transposed")?;
        require(inner.perms(rw).len() == op.perms(rw).len(), "their ranks differ")?;
        let perms = rw.int_array(32, pick(&inner.perms(rw), &op.perms(rw)));
        rw.replace_with(op, Transpose::of([inner.input1(rw)]).perms(perms).result(op.output(rw).ty(rw)))
    }

    /// A transpose that moves only dimensions of size 1  =>  a reshape
    fn transpose_to_reshape(rw: &mut Rewriter, op: Transpose) -> Matched {
        let input = op.input1(rw);
        let is_chained = input.producer::<Transpose>(rw).is_some()
            || op.output(rw).users(rw).any(|user| user.is::<Transpose>(rw));
        require(!is_chained, "it can merge with another transpose")?;
        let shape = input.ty(rw).shape(rw.cx()).or_miss("its input is unranked")?;
        require(shape.iter().filter(|&&size| size == DYNAMIC).count() <= 1, "it has several dynamic sizes")?;
        require(op.perms(rw).iter().filter(|&&at| shape[at as usize] != 1).is_sorted(), "it moves elements")?;
        let new_shape = const_shape(rw, &pick(shape, &op.perms(rw)));
        rw.replace_with(op, Reshape::of([input, new_shape]).result(op.output(rw).ty(rw)))
    }

    /// max_pool2d of an image of one pixel  =>  that image
    fn drop_max_pool(rw: &mut Rewriter, op: MaxPool2d) -> Matched {
        let is_pixel = |value: Value| matches!(value.ty(rw).static_shape(rw), Some([_, 1, 1, _]));
        require(is_pixel(op.input(rw)) && is_pixel(op.output(rw)), "it has more than one pixel")?;
        rw.replace(op, [op.input(rw)])
    }

    /// A window over pad(x)  =>  a window with more padding over x, if it would pad with the same value
    #[roots(Conv2d, DepthwiseConv2d, MaxPool2d)]
    fn absorb_pad(rw: &mut Rewriter, op: Windowed) -> Matched {
        let pad: Pad = rw.producer(op.input(rw), "its input is not padded")?;
        let amounts = listed(rw, pad.padding(rw)).or_miss("the padding is not constant")?;
        let [0, 0, top, bottom, left, right, 0, 0] = amounts[..] else {
            return miss("the batch or the channels are padded");
        };
        let mut edges = List::new();
        for (window, added) in op.windows(rw).into_iter().zip([[top, bottom], [left, right]]) {
            let limit = if op.is::<MaxPool2d>(rw) { (window.size - 1).min(MAX_PADDING) } else { MAX_PADDING };
            let both = [sum(&[window.padding.low, added[0]]), sum(&[window.padding.high, added[1]])];
            require(
                added.iter().all(|&amount| amount >= 0) && both.iter().all(|&amount| amount <= limit),
                "it cannot take so much padding",
            )?;
            edges.extend(both);
        }
        let number = |value: Value| dense_of(rw, value)?.splat_value(rw);
        let filler = number(pad.pad_const(rw)).or_miss("it is not padded with a constant")?;
        let is_neutral = if op.is::<MaxPool2d>(rw) {
            filler.int(rw).is_some_and(|int| int.is_min_value(element_of(rw, pad.pad_const(rw)).reading(rw)))
                || filler
                    .float(rw)
                    .is_some_and(|float| float.bits() == Float::largest(float.format(), true).bits())
        } else {
            number(op.operand(rw, 3)).is_some_and(|point| {
                point.ty(rw) == filler.ty(rw) && order(rw, point, filler) == Some(Ordering::Equal)
            })
        };
        require(is_neutral, "it would pad with another value")?;
        rw.set_operand(op, 0, pad.input1(rw));
        rw.set_attribute(op.op(), "pad", Some(rw.int_array(64, edges)));
        Ok(())
    }

    /// A clamp to all values of its type  =>  its input
    fn drop_clamp(rw: &mut Rewriter, op: Clamp) -> Matched {
        let element = element_of(rw, op.input(rw));
        let min = op.min_val(rw);
        let max = op.max_val(rw);
        let is_whole = match (min.int(rw), max.int(rw)) {
            (Some(min), Some(max)) if element.is::<IntegerType>(rw) => {
                let reading = if min.width() == 1 { Reading::Unsigned } else { element.reading(rw) };
                min.is_min_value(reading) && max.is_max_value(reading)
            }
            // One that ignores NaN turns it into the minimum.
            _ => {
                min != max
                    && !ignores_nan(rw, op)
                    && [min, max].iter().all(|bound| bound.float(rw).is_some_and(Float::is_infinite))
            }
        };
        require(is_whole, "it may change a value")?;
        rw.replace(op, [op.input(rw)])
    }

    /// clamp(clamp(x))  =>  clamp(x), to where the ranges overlap
    fn merge_clamps(rw: &mut Rewriter, op: Clamp) -> Matched {
        let inner: Clamp = rw.producer(op.input(rw), "its input is not clamped")?;
        require(ignores_nan(rw, inner) || !ignores_nan(rw, op), "only the outer one ignores NaN")?;
        require(op.min_val(rw).ty(rw) == inner.min_val(rw).ty(rw), "their bounds have different types")?;
        let is_less = |a: Attr, b: Attr| order(rw, a, b) == Some(Ordering::Less);
        let min = op.min_val(rw);
        let max = op.max_val(rw);
        let inner_min = inner.min_val(rw);
        let inner_max = inner.max_val(rw);
        require(is_less(min, inner_max) && is_less(inner_min, max), "their ranges do not overlap")?;
        let min = if is_less(min, inner_min) { inner_min } else { min };
        let max = if is_less(inner_max, max) { inner_max } else { max };
        let mode = if ignores_nan(rw, inner) { NanMode::Ignore } else { NanMode::Propagate };
        let draft = Clamp::of([inner.input(rw)]).min_val(min).max_val(max).with("nan_mode", mode);
        rw.replace_with(op, draft.result(op.output(rw).ty(rw)))
    }

    /// slice(concat(…, x, …))  =>  slice(x), if it lies within x
    fn slice_of_concat(rw: &mut Rewriter, op: Slice) -> Matched {
        let concat: Concat = rw.producer(op.input1(rw), "its input is not a concatenation")?;
        require(op.input1(rw).ty(rw).static_shape(rw).is_some(), "the shape of its input is not static")?;
        let [mut starts, sizes] = constant_box(rw, op)?;
        let axis = concat.axis(rw) as usize;
        require(axis < starts.len() && sizes[axis] >= 0, "its size is not stated")?;
        for input in concat.inputs(rw) {
            let length = input.ty(rw).static_shape(rw).or_miss("the shape of a part is not static")?[axis];
            if starts[axis] >= 0 && sum(&[starts[axis], sizes[axis]]) <= length {
                let [start, size] = [starts, sizes].map(|list| const_shape(rw, &list));
                return rw.replace_with(op, Slice::of([input, start, size]).result(op.output(rw).ty(rw)));
            }
            starts[axis] = starts[axis].saturating_sub(length);
        }
        miss("it spans several parts")
    }

    /// slice(pad(x))  =>  the same, with only the padding that the slice keeps
    fn slice_of_pad(rw: &mut Rewriter, op: Slice) -> Matched {
        let pad: Pad = rw.producer(op.input1(rw), "its input is not padded")?;
        require(pad.output(rw).has_one_use(rw), "the padded tensor has other uses")?;
        let mut shape = List::from_slice(pad.input1(rw).ty(rw).shape(rw).or_miss("the input is unranked")?);
        let before = listed(rw, pad.padding(rw)).or_miss("the padding is not constant")?;
        let [mut starts, sizes] = constant_box(rw, op)?;
        require(
            starts.len() == shape.len() && before.iter().all(|&amount| amount >= 0),
            "the padding is dynamic",
        )?;
        let mut padding = before.clone();
        for (at, edges) in padding.chunks_mut(2).enumerate() {
            if shape[at] == DYNAMIC {
                require(starts[at] == 0 && sizes[at] == -1, "it cuts a dimension of a dynamic size")?;
                continue;
            }
            let data_end = sum(&[edges[0], shape[at]]);
            let end =
                if sizes[at] == -1 { sum(&[data_end, edges[1]]) } else { sum(&[starts[at], sizes[at]]) };
            require(
                (0..=end).contains(&starts[at]) && end <= sum(&[data_end, edges[1]]),
                "it is out of bounds",
            )?;
            let dropped = edges[0].min(starts[at]);
            starts[at] -= dropped;
            edges.copy_from_slice(&[edges[0] - dropped, (end - data_end).max(0)]);
            shape[at] = sum(&[shape[at], edges[0], edges[1]]);
        }
        require(padding != before, "it keeps all the padding")?;
        let amounts = const_shape(rw, &padding);
        let ty = crate::shape::tensor_of(rw, &shape, element_of(rw, pad.output(rw)));
        let padded = rw.value(Pad::of([pad.input1(rw), amounts, pad.pad_const(rw)]).result(ty));
        let start = const_shape(rw, &starts);
        rw.replace_with(op, Slice::of([padded, start, op.size(rw)]).result(op.output(rw).ty(rw)))
    }

    /// A slice with a size of -1  =>  one with the size that its type has
    fn state_slice_sizes(rw: &mut Rewriter, op: Slice) -> Matched {
        let before = listed(rw, op.size(rw)).or_miss("its size is not constant")?;
        let mut sizes = before.clone();
        for (size, &known) in sizes.iter_mut().zip(shape_of(rw, op.output(rw))) {
            if *size == -1 && known != DYNAMIC {
                *size = known;
            }
        }
        require(sizes != before, "its type knows no more")?;
        let size = const_shape(rw, &sizes);
        rw.replace_with(op, Slice::of([op.input1(rw), op.start(rw), size]).result(op.output(rw).ty(rw)))
    }
);

/// The starts and the sizes of a slice.
pub fn constant_box(ir: &Ir, op: Slice) -> Matched<[List<i64>; 2]> {
    let both = listed(ir, op.start(ir))
        .zip(listed(ir, op.size(ir)))
        .filter(|(starts, sizes)| starts.len() == sizes.len());
    both.map(Into::into).or_miss("its start or its size is not constant")
}
