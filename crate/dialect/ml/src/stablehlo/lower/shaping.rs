//! Lowers the ops that make and rearrange tensors.

use irlab_base::arith;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice as Part;
use irlab_linalg::linalg;
use irlab_structured::tensor;

use super::elementwise::scalar_of;
use crate::constants::retyped;
use crate::lower::build::*;
use crate::lower::convert::convert_element;
use crate::lower::scalar::{Element, compute, resize};
use crate::lower::{all_signless, finish, signless_type, to_signless};
use crate::shape::*;
use crate::stablehlo::*;

patterns!(
    /// constant  =>  `arith.constant`
    fn lower_constant(rw: &mut Rewriter, op: Constant) -> Matched {
        let ty = signless_type(rw, op.result(rw).ty(rw));
        let value = op.value(rw);
        let value = match (value.get::<DenseElementsAttr>(rw), value.get::<DenseResourceAttr>(rw)) {
            (Some(dense), _) => retyped(rw, dense, ty),
            (_, Some(&DenseResourceAttr { key, .. })) => Some(DenseResourceAttr { key, ty }.intern(rw)),
            _ => Some(value),
        };
        let constant = value
            .and_then(|value| arith::materialize(rw, value, ty))
            .or_miss("`arith` has no such constant")?;
        finish(rw, op, &[constant.result_at(rw, 0)])
    }

    /// iota  =>  a `linalg.generic` of one index
    #[roots(Iota, DynamicIota)]
    fn lower_iota(rw: &mut Rewriter, op: Op) -> Matched {
        let along = op.property::<Int64>(rw, "iota_dimension").or_miss("it has no dimension")?;
        let to = Element::in_tensor(rw, op.result_at(rw, 0))?;
        let counter = Element::of(rw, rw.int_type(64))?;
        let sizes = result_sizes(rw, op)?;
        let output = empty(rw, &sizes, to.ty);
        let result = map_into(rw, &[], output, &mut |rw, _| {
            let index = loop_index(rw, along as usize);
            let count = rw.value(arith::IndexCast::of([index]).result(counter.ty));
            one(convert_element(rw, count, counter, to)?)
        })?;
        finish(rw, op, &[result])
    }

    /// reshape(x)  =>  `tensor.collapse_shape`, `tensor.expand_shape`, or both
    fn lower_reshape(rw: &mut Rewriter, op: Reshape) -> Matched {
        let input = to_signless(rw, op.input(rw));
        require(
            rank_of(rw, input) > 0 || op.result(rw).ty(rw).element_count(rw).is_some(),
            "it has too many elements",
        )?;
        let result = reshape(rw, input, shape_of(rw, op.result(rw)));
        finish(rw, op, &[result])
    }

    /// dynamic_reshape(x, shape)  =>  `tensor.reshape`
    fn lower_dynamic_reshape(rw: &mut Rewriter, op: DynamicReshape) -> Matched {
        let operands = all_signless(rw, &op.operands(rw));
        let result = rw.value(tensor::Reshape::of(operands).result(signless_type(rw, op.result(rw).ty(rw))));
        finish(rw, op, &[result])
    }

    /// transpose(x)  =>  `linalg.transpose`
    fn lower_transpose(rw: &mut Rewriter, op: Transpose) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let result = transpose(rw, input, &op.permutation(rw))?;
        finish(rw, op, &[result])
    }

    /// broadcast(x)  =>  `linalg.broadcast`
    fn lower_broadcast(rw: &mut Rewriter, op: Broadcast) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let sizes = joined(&[&statics(&op.sizes(rw)), &tensor::sizes(rw, input)]);
        let output = empty(rw, &sizes, element_of(rw, input));
        let result = rearrange::<linalg::Broadcast>(rw, input, output, &all(op.sizes(rw).len()))?;
        finish(rw, op, &[result])
    }

    /// broadcast_in_dim(x)  =>  `linalg.fill` for one number, and else `linalg.broadcast`
    fn lower_broadcast_in_dim(rw: &mut Rewriter, op: BroadcastInDim) -> Matched {
        let shape = shape_of(rw, op.result(rw));
        let result = broadcast(rw, op.input(rw), &op.dimensions(rw), shape)?;
        finish(rw, op, &[result])
    }

    /// dynamic_broadcast_in_dim(x, shape)  =>  a `linalg.generic` that reads index 0 of each dimension of size 1
    fn lower_dynamic_broadcast(rw: &mut Rewriter, op: DynamicBroadcastInDim) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let sizes = result_sizes(rw, op.op())?;
        let own = List::from_iter((0..rank_of(rw, input)).map(|at| tensor::size_value(rw, input, at)));
        let result = tabulate(rw, &sizes, element_of(rw, input), &mut |rw, point| {
            let mut source = pick(point, &op.dimensions(rw));
            for (index, &size) in source.iter_mut().zip(&own) {
                *index = compute(rw, [*index, size], |[index, size]| index.minsi(size.subi(size.int(1))))?;
            }
            one(extract(rw, input, &source))
        })?;
        finish(rw, op, &[result])
    }

    /// reverse(x)  =>  a `linalg.generic` that reads from the other end
    fn lower_reverse(rw: &mut Rewriter, op: Reverse) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let result = reverse(rw, input, &op.dimensions(rw))?;
        finish(rw, op, &[result])
    }

    /// concatenate(x, …)  =>  a `tensor.insert_slice` for each operand
    fn lower_concatenate(rw: &mut Rewriter, op: Concatenate) -> Matched {
        let inputs = all_signless(rw, &op.inputs(rw));
        let along = op.dimension(rw) as usize;
        let mut sizes = tensor::sizes(rw, inputs[0]);
        let mut starts = Vec::new();
        sizes[along] = OpFoldResult::Static(0);
        for &input in &inputs {
            starts.push(sizes[along]);
            let length = tensor::size(rw, input, along);
            sizes[along] = add_sizes(rw, sizes[along], length);
        }
        let mut result = empty(rw, &sizes, element_of(rw, inputs[0]));
        for (input, start) in inputs.into_iter().zip(starts) {
            if shape_of(rw, input)[along] != 0 {
                let mut offsets = statics(&vec![0; sizes.len()]);
                offsets[along] = start;
                let part = Part::dense(offsets, tensor::sizes(rw, input));
                result = insert_slice(rw, input, result, &part);
            }
        }
        finish(rw, op, &[result])
    }

    /// bitcast_convert(x)  =>  `arith.bitcast` on each element, which is cut or joined if the widths differ
    fn lower_bitcast(rw: &mut Rewriter, op: BitcastConvert) -> Matched {
        let from = Element::in_tensor(rw, op.input(rw))?;
        let to = Element::in_tensor(rw, op.result(rw))?;
        require(!from.is_complex() || from == to, "its elements are complex")?;
        let input = to_signless(rw, op.input(rw));
        let result = if from.ty == to.ty { input } else { bitcast(rw, input, from, to)? };
        finish(rw, op, &[result])
    }

    /// get_dimension_size(x)  =>  `tensor.dim`
    fn lower_dimension_size(rw: &mut Rewriter, op: GetDimensionSize) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let size = tensor::size_value(rw, input, op.dimension(rw) as usize);
        let size = rw.value(arith::IndexCast::of([size]).result(rw.int_type(32)));
        rw.replace_with(op, tensor::FromElements::of([size]).result(op.result(rw).ty(rw)))
    }
);

pub fn add_sizes(rw: &mut Rewriter, a: OpFoldResult, b: OpFoldResult) -> OpFoldResult {
    use arith::ToValue;
    if let (OpFoldResult::Static(a), OpFoldResult::Static(b)) = (a, b) {
        return OpFoldResult::Static(sum(&[a, b]));
    }
    let terms = [a.value(rw), b.value(rw)];
    OpFoldResult::Dynamic(rw.value(arith::AddI::of(terms)))
}

pub fn insert_slice(rw: &mut Rewriter, part: Value, whole: Value, place: &Part) -> Value {
    rw.value(place.draft_after::<tensor::InsertSlice>(&[part, whole]).result(whole.ty(rw)))
}

/// Each number of a tensor of rank 1, as an `index`.
pub fn indices_in(rw: &mut Rewriter, list: Value) -> List<Value> {
    let list = to_signless(rw, list);
    let length = shape_of(rw, list)[0];
    let index = |position| {
        let position = arith::index_constant(rw, position);
        let number = extract(rw, list, &[position]);
        if number.ty(rw).is_index(rw) {
            number
        } else {
            rw.value(arith::IndexCast::of([number]).result(position.ty(rw)))
        }
    };
    (0..length).map(index).collect()
}

/// The sizes of the result of an op whose last operand lists them, unless they are all static.
fn result_sizes(rw: &mut Rewriter, op: Op) -> Matched<List<OpFoldResult>> {
    let shape = shape_of(rw, op.result_at(rw, 0));
    if !shape.contains(&DYNAMIC) {
        return Ok(statics(shape));
    }
    let listed = indices_in(rw, *op.operands(rw).last().or_miss("it has no shape")?);
    let size = |(&size, listed)| {
        if size == DYNAMIC { OpFoldResult::Dynamic(listed) } else { OpFoldResult::Static(size) }
    };
    Ok(shape.iter().zip(listed).map(size).collect())
}

fn broadcast(rw: &mut Rewriter, input: Value, dimensions: &[i64], shape: &[i64]) -> Matched<Value> {
    if dimensions.is_empty() {
        let scalar = scalar_of(rw, input);
        return filled(rw, &statics(shape), scalar);
    }
    // `linalg.broadcast` only adds dimensions. So those that grow are dropped, and the rest are put in order.
    let own = static_shape(rw, input)?;
    let kept = List::from_iter(
        all(own.len()).into_iter().filter(|&at| own[at as usize] == shape[dimensions[at as usize] as usize]),
    );
    let places = pick(dimensions, &kept);
    let mut order = all(kept.len());
    order.sort_by_cached_key(|&at| places[at as usize]);
    let input = to_signless(rw, input);
    let squeezed = reshape(rw, input, &pick(own, &kept));
    let ordered = transpose(rw, squeezed, &order)?;
    let added = others(shape.len(), &places);
    if pick(shape, &added).iter().all(|&size| size == 1) {
        return Ok(reshape(rw, ordered, shape));
    }
    let output = empty(rw, &statics(shape), element_of(rw, input));
    rearrange::<linalg::Broadcast>(rw, ordered, output, &added)
}

pub fn reverse(rw: &mut Rewriter, input: Value, dimensions: &[i64]) -> Matched<Value> {
    if dimensions.is_empty() {
        return Ok(input);
    }
    let sizes = tensor::sizes(rw, input);
    tabulate(rw, &sizes, element_of(rw, input), &mut |rw, point| {
        let mut source = List::from_slice(point);
        for at in dimensions.iter().map(|&at| at as usize) {
            let last = arith::ToValue::value(add_sizes(rw, sizes[at], OpFoldResult::Static(-1)), rw);
            source[at] = rw.value(arith::SubI::of([last, point[at]]));
        }
        one(extract(rw, input, &source))
    })
}

/// The first of the narrow elements holds the lowest bits.
fn bitcast(rw: &mut Rewriter, input: Value, from: Element, to: Element) -> Matched<Value> {
    let cast = |rw: &mut Rewriter, x: Value, ty: Type| {
        if x.ty(rw) == ty { x } else { rw.value(arith::Bitcast::of([x]).result(ty)) }
    };
    let mut sizes = tensor::sizes(rw, input);
    if from.width > to.width {
        sizes.push(OpFoldResult::Static((from.width / to.width).into()));
    } else if from.width < to.width {
        sizes.pop();
    }
    tabulate(rw, &sizes, to.ty, &mut |rw, point| {
        let read = |rw: &mut Rewriter, point: &[Value]| {
            let element = extract(rw, input, point);
            cast(rw, element, rw.int_type(from.width))
        };
        let mut bits;
        if from.width == to.width {
            bits = read(rw, point);
        } else if let Some((&piece, outer)) = point.split_last().filter(|_| from.width > to.width) {
            bits = read(rw, outer);
            bits = compute(rw, [bits, piece], |[bits, piece]| {
                let amount = piece.cast_like::<arith::IndexCast>(bits).muli(bits.int(to.width.into()));
                resize(bits >> amount, from.width, to.width, Reading::Unsigned)
            })?;
        } else {
            bits = number(rw, rw.int_type(to.width), 0.0)?;
            for piece in 0..to.width / from.width {
                let last = arith::index_constant(rw, piece.into());
                let part = read(rw, &[point, &[last]].concat());
                bits = compute(rw, [bits, part], |[bits, part]| {
                    bits | resize(part, from.width, to.width, Reading::Unsigned)
                        << bits.int((piece * from.width).into())
                })?;
            }
        }
        one(cast(rw, bits, to.ty))
    })
}
