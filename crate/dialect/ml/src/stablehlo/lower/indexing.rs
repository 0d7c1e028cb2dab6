//! Lowers the ops whose elements go where other elements say: gather, scatter and sort.

use irlab_base::arith::{self, IntPredicate, index_constant};
use irlab_kit::prelude::*;
use irlab_linalg::linalg;

use super::elementwise::apply_region;
use super::slicing::{clamp_index, last_start, to_index};
use crate::lower::build::*;
use crate::lower::convert::convert_tensor;
use crate::lower::scalar::{Element, compare, compute, select};
use crate::lower::{all_signless, finish, to_signless};
use crate::shape::*;
use crate::stablehlo::*;

patterns!(
    /// gather(x, indices)  =>  a `linalg.generic` that reads each element from its clamped place
    fn lower_gather(rw: &mut Rewriter, op: Gather) -> Matched {
        let input = to_signless(rw, op.input(rw));
        let lookup = Lookup::new(rw, op.numbers(rw).addressing(), op.start_indices(rw), op.slice_sizes(rw))?;
        let mut sizes =
            statics(&lookup.addressing.shape_of_slices(shape_of(rw, lookup.indices), &lookup.window_sizes()));
        let batch = lookup.addressing.batch(rank_of(rw, lookup.indices));
        for (at, from) in others(sizes.len(), lookup.addressing.window).into_iter().zip(batch) {
            sizes[at as usize] = irlab_structured::tensor::size(rw, lookup.indices, from as usize);
        }
        let result = tabulate(rw, &sizes, element_of(rw, input), &mut |rw, point| {
            let place = lookup.place(rw, input, point, &mut clamp_index)?;
            one(extract(rw, input, &place))
        })?;
        finish(rw, op, &[result])
    }

    /// scatter(x, indices, updates)  =>  loops that combine each update into its place, if its slice fits there
    fn lower_scatter(rw: &mut Rewriter, op: Scatter) -> Matched {
        let (mut inputs, indices, mut updates) = op.parts(rw);
        for (at, output) in op.outputs(rw).into_iter().enumerate() {
            let to = Element::in_tensor(rw, output)?;
            inputs[at] = convert_tensor(rw, inputs[at], to)?;
            updates[at] = convert_tensor(rw, updates[at], to)?;
        }
        let addressing = op.addressing(rw);
        let shape = static_shape(rw, updates[0])?;
        let mut slice_sizes = List::from_elem(1, rank_of(rw, inputs[0]));
        for (at, size) in addressing.sliced(slice_sizes.len()).into_iter().zip(pick(shape, addressing.window))
        {
            slice_sizes[at as usize] = size;
        }
        let lookup = Lookup::new(rw, addressing, indices, slice_sizes)?;
        let results = nest(rw, shape, &inputs, &mut |rw, arguments| {
            let (point, outputs) = arguments.split_at(shape.len());
            let mut fits = number(rw, rw.bool_type(), 1.0)?;
            let place = lookup.place(rw, outputs[0], point, &mut |rw, start, last| {
                fits = compute(rw, [fits, start, last], |[so_far, start, last]| {
                    so_far & start.cmpi(IntPredicate::Sge, start.int(0)) & start.cmpi(IntPredicate::Sle, last)
                })?;
                Ok(start)
            })?;
            guarded(rw, fits, outputs, &mut |rw, _| {
                let both = joined(&[&extract_each(rw, outputs, &place), &extract_each(rw, &updates, point)]);
                let combined = apply_region(rw, op.update_computation(rw), &both)?;
                Ok(insert_each(rw, &combined, outputs, &place))
            })
        })?;
        finish(rw, op, &results)
    }

    /// sort(x, …)  =>  the loops of a merge sort, which is stable
    fn lower_sort(rw: &mut Rewriter, op: Sort) -> Matched {
        let inputs = all_signless(rw, &op.inputs(rw));
        let shape = static_shape(rw, inputs[0])?;
        let along = op.axis(rw) as usize;
        let rounds = (shape[along] as u64).next_power_of_two().trailing_zeros();
        let mut lines = List::from_slice(shape);
        lines[along] = 1;
        let results = nest(rw, &[rounds.into()], &inputs, &mut |rw, arguments| {
            let runs = &arguments[1..];
            let length = compute(rw, [arguments[0]], |[round]| round.int(1) << round)?;
            let spare =
                List::from_iter(runs.iter().map(|&run| empty(rw, &statics(shape), element_of(rw, run))));
            let merged = nest(rw, &lines, &spare, &mut |rw, arguments| {
                let (line, outputs) = arguments.split_at(shape.len());
                merge_line(rw, op, runs, length, line, outputs)
            })?;
            // Copying back lets each round keep its buffers.
            merged
                .iter()
                .zip(runs)
                .map(|(&merged, &run)| named_op(rw, linalg::Copy::NAME, &[merged], run, &[]))
                .collect()
        })?;
        finish(rw, op, &results)
    }
);

fn extract_each(rw: &mut Rewriter, tensors: &[Value], point: &[Value]) -> List<Value> {
    tensors.iter().map(|&tensor| extract(rw, tensor, point)).collect()
}

fn insert_each(rw: &mut Rewriter, scalars: &[Value], tensors: &[Value], point: &[Value]) -> List<Value> {
    scalars.iter().zip(tensors).map(|(&scalar, &tensor)| insert(rw, scalar, tensor, point)).collect()
}

/// Finds the place in an operand for each point of its slices.
struct Lookup<'c> {
    addressing: Addressing<'c>,
    indices: Value,
    elements: Element,
    /// For each dimension of the operand.
    slice_sizes: List<i64>,
}

/// Gives the start that is used, from the one that is asked for and the last at which a slice fits.
type Adjust<'a> = &'a mut dyn FnMut(&mut Rewriter, Value, Value) -> Matched<Value>;

impl<'c> Lookup<'c> {
    fn new(
        rw: &mut Rewriter,
        addressing: Addressing<'c>,
        indices: Value,
        slice_sizes: List<i64>,
    ) -> Matched<Self> {
        let elements = Element::in_tensor(rw, indices)?;
        Ok(Self { addressing, indices: to_signless(rw, indices), elements, slice_sizes })
    }

    fn window_sizes(&self) -> List<i64> {
        pick(&self.slice_sizes, &self.addressing.sliced(self.slice_sizes.len()))
    }

    fn place(
        &self,
        rw: &mut Rewriter,
        operand: Value,
        point: &[Value],
        adjust: Adjust,
    ) -> Matched<List<Value>> {
        let Addressing { window, operand_batching, indices_batching, index_map, index_vector, .. } =
            self.addressing;
        let zero = index_constant(rw, 0);
        let mut in_indices = pick(point, &others(point.len(), window));
        let vector = Some(index_vector as usize).filter(|&at| at < rank_of(rw, self.indices));
        if let Some(at) = vector {
            in_indices.insert(at, zero);
        }
        let mut place = List::from_elem(zero, self.slice_sizes.len());
        for (&at, index) in operand_batching.iter().zip(pick(&in_indices, indices_batching)) {
            place[at as usize] = index;
        }
        for (item, at) in index_map.iter().map(|&at| at as usize).enumerate() {
            if let Some(vector) = vector {
                in_indices[vector] = index_constant(rw, item as i64);
            }
            let start = extract(rw, self.indices, &in_indices);
            let start = to_index(rw, start, self.elements)?;
            let last = last_start(rw, operand, at, OpFoldResult::Static(self.slice_sizes[at]));
            place[at] = adjust(rw, start, last)?;
        }
        for (at, offset) in self.addressing.sliced(place.len()).into_iter().zip(pick(point, window)) {
            let start = &mut place[at as usize];
            *start = if *start == zero { offset } else { rw.value(arith::AddI::of([*start, offset])) };
        }
        Ok(place)
    }
}

/// Along one line, merges each two neighbouring sorted runs of this length into the outputs.
fn merge_line(
    rw: &mut Rewriter,
    op: Sort,
    runs: &[Value],
    length: Value,
    line: &[Value],
    outputs: &[Value],
) -> Matched<List<Value>> {
    let along = op.axis(rw) as usize;
    let size = shape_of(rw, runs[0])[along];
    let at = |index: Value| joined(&[&line[..along], &[index], &line[along + 1..]]);
    let zero = index_constant(rw, 0);
    let results = nest(rw, &[size], &joined(&[&[zero], outputs]), &mut |rw, arguments| {
        // Of the elements before `next` in this pair of runs, so many came from the first run.
        let next = arguments[0];
        let taken = arguments[1];
        let outputs = &arguments[2..];
        let start = compute(rw, [next, length], |[next, length]| next & length.muli(length.int(-2)))?;
        let is_first = compare(rw, IntPredicate::Eq, next, start);
        let taken = select(rw, is_first, zero, taken);
        let left = rw.value(arith::AddI::of([start, taken]));
        let right =
            compute(rw, [next, taken, length], |[next, taken, length]| next.subi(taken).addi(length))?;
        let has_left = compare(rw, IntPredicate::Slt, taken, length);
        let has_both = compute(rw, [has_left, right, start, length], |[has_left, right, start, length]| {
            has_left & right.cmpi(IntPredicate::Slt, start.addi(length).addi(length).minsi(start.int(size)))
        })?;
        let takes_left = guarded(rw, has_both, &[has_left], &mut |rw, _| {
            let pairs = extract_each(rw, runs, &at(right)).into_iter().zip(extract_each(rw, runs, &at(left)));
            let is_right_first =
                apply_region(rw, op.comparator(rw), &List::from_iter(pairs.flat_map(<[Value; 2]>::from)))?;
            one(compute(rw, [is_right_first[0]], |[flag]| flag.xori(flag.int(1)))?)
        })?[0];
        let source = select(rw, takes_left, left, right);
        let elements = extract_each(rw, runs, &at(source));
        let taken = compute(rw, [takes_left, taken], |[takes_left, taken]| {
            takes_left.select(taken.addi(taken.int(1)), taken)
        })?;
        Ok(joined(&[&[taken], &insert_each(rw, &elements, outputs, &at(next))]))
    })?;
    Ok(results[1..].into())
}
