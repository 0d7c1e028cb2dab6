//! Lowers slices and padding.

use irlab_base::arith::{self, ToValue};
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice as Part;
use irlab_structured::tensor;

use super::elementwise::scalar_of;
use super::shaping::{indices_in, insert_slice};
use crate::lower::build::*;
use crate::lower::scalar::{Element, Kind, compute};
use crate::lower::{finish, to_signless};
use crate::shape::{element_of, narrow};
use crate::stablehlo::*;
use crate::window::Padding;

patterns!(
    /// slice(x)  =>  `tensor.extract_slice`
    fn lower_slice(rw: &mut Rewriter, op: Slice) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let part = Part {
            offsets: statics(&op.start_indices(rw)),
            sizes: statics(&op.sizes(rw)),
            strides: statics(&op.strides(rw)),
        };
        let result = extract_slice(rw, input, &part);
        finish(rw, op, &[result])
    }

    /// real_dynamic_slice(x, starts, limits, strides)  =>  `tensor.extract_slice`
    fn lower_real_dynamic_slice(rw: &mut Rewriter, op: RealDynamicSlice) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let [starts, limits, strides] = [1, 2, 3].map(|operand| indices_in(rw, op.operand(rw, operand)));
        let mut sizes = List::new();
        for at in 0..starts.len() {
            sizes.push(compute(rw, [starts[at], limits[at], strides[at]], |[start, limit, stride]| {
                limit.subi(start).addi(stride).subi(stride.int(1)).divsi(stride)
            })?);
        }
        let [offsets, sizes, strides] =
            [starts, sizes, strides].map(|list| list.into_iter().map(OpFoldResult::Dynamic).collect());
        let result = extract_slice(rw, input, &Part { offsets, sizes, strides });
        finish(rw, op, &[result])
    }

    /// dynamic_slice(x, i, …)  =>  `tensor.extract_slice` at the clamped indices
    fn lower_dynamic_slice(rw: &mut Rewriter, op: DynamicSlice) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let part = clamped_box(rw, input, &op.start_indices(rw), statics(&op.sizes(rw)))?;
        let result = extract_slice(rw, input, &part);
        finish(rw, op, &[result])
    }

    /// dynamic_update_slice(x, update, i, …)  =>  `tensor.insert_slice` at the clamped indices
    fn lower_dynamic_update(rw: &mut Rewriter, op: DynamicUpdateSlice) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let update = to_signless(rw, op.update(rw));
        let sizes = tensor::sizes(rw, update);
        let part = clamped_box(rw, input, &op.start_indices(rw), sizes)?;
        let result = insert_slice(rw, update, input, &part);
        finish(rw, op, &[result])
    }

    /// pad(x, value)  =>  x, inserted into a tensor that is filled with the value
    fn lower_pad(rw: &mut Rewriter, op: Pad) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let filler = scalar_of(rw, op.padding_value(rw));
        let result = padded(rw, input, &op.padding(rw), filler)?;
        finish(rw, op, &[result])
    }
);

fn extract_slice(rw: &mut Rewriter, input: Value, part: &Part) -> Value {
    let ty = tensor::with_shape(rw, input.ty(rw), &OpFoldResult::split(&part.sizes).0);
    rw.value(part.draft::<tensor::ExtractSlice>(input, ty))
}

/// An integer of some kind as an `index`. One that is too large for that stays too large for any tensor.
pub fn to_index(rw: &mut Rewriter, integer: Value, elements: Element) -> Matched<Value> {
    let index = rw.index_type();
    compute(rw, [integer], |[x]| match elements.kind {
        Kind::Unsigned if elements.width == 64 => {
            x.op(arith::MinUI::of([x.value, x.int(i64::MAX).value])).cast::<arith::IndexCast>(index)
        }
        Kind::Unsigned => x.cast::<arith::IndexCastUI>(index),
        _ => x.cast::<arith::IndexCast>(index),
    })
}

/// The nearest index from zero to `last`.
pub fn clamp_index(rw: &mut Rewriter, index: Value, last: Value) -> Matched<Value> {
    compute(rw, [index, last], |[index, last]| index.maxsi(index.int(0)).minsi(last))
}

/// The last start of a stretch of this length in a dimension.
pub fn last_start(rw: &mut Rewriter, tensor: Value, dimension: usize, length: OpFoldResult) -> Value {
    match (tensor::size(rw, tensor, dimension), length) {
        (OpFoldResult::Static(size), OpFoldResult::Static(length)) => {
            arith::index_constant(rw, size - length)
        }
        (size, length) => {
            let terms = [size.value(rw), length.value(rw)];
            rw.value(arith::SubI::of(terms))
        }
    }
}

fn clamped_box(
    rw: &mut Rewriter,
    whole: Value,
    starts: &[Value],
    sizes: List<OpFoldResult>,
) -> Matched<Part> {
    let mut offsets = List::new();
    for (at, &start) in starts.iter().enumerate() {
        let integer = scalar_of(rw, start);
        let index = to_index(rw, integer, Element::in_tensor(rw, start)?)?;
        let last = last_start(rw, whole, at, sizes[at]);
        offsets.push(OpFoldResult::Dynamic(clamp_index(rw, index, last)?));
    }
    Ok(Part::dense(offsets, sizes))
}

/// Pads a signless tensor with a scalar.
pub fn padded(rw: &mut Rewriter, input: Value, padding: &[Padding], filler: Value) -> Matched<Value> {
    if padding.iter().all(|&each| each == Padding::default()) {
        return Ok(input);
    }
    let mut sizes = tensor::sizes(rw, input);
    let mut source = Part::dense(statics(&vec![0; sizes.len()]), sizes.clone());
    let mut target = Part::dense(source.offsets.clone(), sizes.clone());
    for (at, each) in padding.iter().enumerate().filter(|&(_, &each)| each != Padding::default()) {
        let OpFoldResult::Static(size) = sizes[at] else {
            return miss("it pads a dimension of a dynamic size");
        };
        // Elements that a negative amount pushes over an edge are left out.
        let step = i128::from(each.interior) + 1;
        let lost = |amount: i64| ((-i128::from(amount)).max(0) + step - 1) / step;
        let kept = OpFoldResult::Static(narrow(i128::from(size) - lost(each.low) - lost(each.high)).max(0));
        sizes[at] = OpFoldResult::Static(each.apply(size).max(0));
        source.offsets[at] = OpFoldResult::Static(narrow(lost(each.low)));
        source.sizes[at] = kept;
        target.offsets[at] = OpFoldResult::Static(narrow(i128::from(each.low) + lost(each.low) * step));
        target.sizes[at] = kept;
        target.strides[at] = OpFoldResult::Static(narrow(step));
    }
    require(filler.ty(rw) == element_of(rw, input), "it pads with another type")?;
    let background = filled(rw, &sizes, filler)?;
    if source.sizes.contains(&OpFoldResult::Static(0)) {
        return Ok(background);
    }
    let is_cropped = padding.iter().any(|each| each.low < 0 || each.high < 0);
    let visible = if is_cropped { extract_slice(rw, input, &source) } else { input };
    Ok(insert_slice(rw, visible, background, &target))
}
