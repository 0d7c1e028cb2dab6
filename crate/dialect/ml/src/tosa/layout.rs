//! The ops that move elements without looking at them.

use irlab_kit::prelude::*;
use irlab_kit::reassociation::product;

use super::folds;
use super::rules::*;
use crate::shape::*;

families! {
    /// Its result has elements of its first operand.
    Rearrangement: Computation + Operator {
        operands: { input1: AtLeast1D }
        results: { output: AtLeast1D }
        verify_local: |ir, op: Rearrangement| {
            check_stored_alike(ir, "its input and its output", op.input1(ir), op.output(ir))
        },
    }

    /// The same, in a tensor of the same rank.
    KeepsRank: Rearrangement { verify_local: keeps_rank }
}

ops! {
    /// Joins tensors along one axis.
    Concat = "tosa.concat": Computation + Operator {
        operands: { inputs as "input1": [AtLeast1D] }
        results: { output: AtLeast1D }
        properties: { axis: Int32 }
        verify_local: verify_concat,
        fold: folds::concat,
        implements: infers!(infer_concat),
    }

    /// Puts a constant before and after the elements of each dimension.
    Pad = "tosa.pad": KeepsRank {
        operands: { padding: Shape, pad_const: Single }
        verify: verify_pad,
        fold: folds::pad,
        implements: infers!(infer_pad),
    }

    /// The same elements in another shape, in which one size may be -1.
    Reshape = "tosa.reshape": Rearrangement {
        operands: { input1: Tensor, shape: Shape }
        results: { output: Tensor }
        verify: verify_reshape,
        fold: folds::reshape,
        implements: infers!(infer_reshape),
    }

    /// Reverses the order along one axis.
    Reverse = "tosa.reverse": KeepsRank {
        properties: { axis: Int32 }
        verify_local: verify_reverse,
        fold: folds::reverse,
        implements: LIKE_FIRST,
    }

    /// A box of elements. A size of -1 goes to the end.
    Slice = "tosa.slice": KeepsRank {
        operands: { start: Shape, size: Shape }
        verify_local: verify_slice,
        fold: folds::slice,
        implements: infers!(infer_slice),
    }

    /// Repeats a tensor along each dimension.
    Tile = "tosa.tile": KeepsRank {
        operands: { multiples: Shape }
        verify: verify_tile,
        fold: folds::tile,
        implements: infers!(infer_tile),
    }

    /// Permutes the dimensions.
    Transpose = "tosa.transpose": KeepsRank {
        properties: { perms: I32Array }
        verify_local: verify_transpose,
        fold: folds::transpose,
        implements: infers!(infer_transpose),
    }

    /// For each batch, takes the rows that its indices name.
    Gather = "tosa.gather": Computation + Operator {
        operands: { values: Tensor3D, indices: Indices }
        results: { output: Tensor3D }
        verify_local: verify_gather,
        implements: infers!(infer_gather),
    }

    /// For each batch, replaces the rows that its indices name.
    Scatter = "tosa.scatter": Computation + Operator {
        operands: { values_in: Tensor3D, indices: Indices, input: Tensor3D }
        results: { output: Tensor3D }
        verify_local: verify_scatter,
        implements: infers!(infer_scatter),
    }
}

impl Rearrangement {
    /// The rank of its input or of its output, if either has one.
    fn rank(self, ir: &Ir) -> Option<usize> {
        ranked(ir, self.input1(ir)).or(ranked(ir, self.output(ir))).map(<[i64]>::len)
    }
}

fn keeps_rank(ir: &Ir, op: Rearrangement) -> Result {
    if let (Some(input), Some(output)) = (ranked(ir, op.input1(ir)), ranked(ir, op.output(ir))) {
        ensure!(
            input.len() == output.len(),
            "expects its input and its output to have the same rank, not {} and {}",
            input.len(),
            output.len()
        );
    }
    Ok(())
}

fn infer_concat(ir: &Ir, op: Concat) -> Option<List<i64>> {
    let axis = op.axis(ir) as usize;
    let inputs = op.inputs(ir);
    let mut shape = List::from_slice(inputs.iter().find_map(|&input| ranked(ir, input))?);
    let mut total = 0;
    for &input in &inputs {
        let sizes = sizes_of(ir, input, shape.len());
        shape = shape.iter().zip(&sizes).map(|(&a, &b)| known(a, b)).collect();
        total = sum(&[total, *sizes.get(axis)?]);
    }
    *shape.get_mut(axis)? = total;
    Some(shape)
}

fn verify_concat(ir: &Ir, op: Concat) -> Result {
    let inputs = op.inputs(ir);
    ensure!(!inputs.is_empty(), "expects at least one input");
    inputs
        .iter()
        .try_for_each(|&input| check_stored_alike(ir, "its inputs and its output", input, op.output(ir)))?;
    let Some(first) = inputs.iter().find_map(|&input| ranked(ir, input)) else { return Ok(()) };
    check_dimensions("`axis`", &[op.axis(ir)], first.len())?;
    let mut shape = infer_concat(ir, op).unwrap_or(first.into());
    shape.resize(first.len(), DYNAMIC);
    shape[op.axis(ir) as usize] = DYNAMIC;
    inputs.iter().try_for_each(|&input| check_shape(ir, "input", input, &shape))?;
    check_inferred(ir, op)
}

fn infer_pad(ir: &Ir, op: Pad) -> Option<List<i64>> {
    let shape = ranked(ir, op.input1(ir))?;
    let Some(padding) = listed(ir, op.padding(ir)) else {
        return Some(List::from_elem(DYNAMIC, shape.len()));
    };
    let padded = |(&size, edges): (&i64, &[i64])| {
        if edges.iter().any(|&edge| edge < 0) { DYNAMIC } else { sum(&[size, sum(edges)]) }
    };
    Some(shape.iter().zip(padding.chunks(2)).map(padded).collect())
}

fn verify_pad(ir: &Ir, op: Pad) -> Result {
    check_stored_alike(ir, "its padding constant and its output", op.pad_const(ir), op.output(ir))?;
    let Some(shape) = ranked(ir, op.input1(ir)) else { return Ok(()) };
    check_length("its padding", length_of(ir, op.padding(ir)), 2 * shape.len())?;
    let is_valid = listed(ir, op.padding(ir)).is_none_or(|padding| padding.iter().all(|&edge| edge >= -1));
    ensure!(is_valid, "needs amounts of padding that are not negative, or -1 for a dynamic one");
    check_inferred(ir, op)
}

/// A constant shape, with each -1 as a dynamic size.
fn stated_sizes(ir: &Ir, shape: Value) -> Option<List<i64>> {
    Some(listed(ir, shape)?.into_iter().map(|size| if size < 0 { DYNAMIC } else { size }).collect())
}

/// A dynamic size for each number of a shape, unless those are beyond all reason.
fn all_dynamic(ir: &Ir, shape: Value) -> Option<List<i64>> {
    let length = length_of(ir, shape);
    (length <= 1 << 16).then(|| List::from_elem(DYNAMIC, length))
}

pub fn infer_reshape(ir: &Ir, op: Reshape) -> Option<List<i64>> {
    let Some(mut shape) = stated_sizes(ir, op.shape(ir)) else { return all_dynamic(ir, op.shape(ir)) };
    let stated = product(&List::from_iter(shape.iter().copied().filter(|&size| size != DYNAMIC)));
    if let Some(total) = op.input1(ir).ty(ir).element_count(ir).filter(|_| stated > 0) {
        for size in shape.iter_mut().filter(|size| **size == DYNAMIC) {
            *size = total / stated;
        }
    }
    Some(shape)
}

fn verify_reshape(ir: &Ir, op: Reshape) -> Result {
    let Some(stated) = listed(ir, op.shape(ir)) else { return Ok(()) };
    ensure!(stated.iter().filter(|&&size| size == -1).count() <= 1, "expects at most one size to be -1");
    ensure!(stated.iter().all(|&size| size >= -1), "has an invalid size in its new shape {}", show(&stated));
    check_inferred(ir, op)?;
    if let Some(total) = op.input1(ir).ty(ir).element_count(ir) {
        let new = infer_reshape(ir, op).map_or(DYNAMIC, |shape| product(&shape));
        ensure!(agree(new, total), "cannot reshape {} elements into {}", total, show(&stated));
    }
    Ok(())
}

fn verify_reverse(ir: &Ir, op: Reverse) -> Result {
    ensure!(op.axis(ir) >= 0, "cannot have a negative axis");
    op.rank(ir).map_or(Ok(()), |rank| check_dimensions("`axis`", &[op.axis(ir)], rank))
}

fn infer_slice(ir: &Ir, op: Slice) -> Option<List<i64>> {
    let (Some(starts), Some(sizes)) = (listed(ir, op.start(ir)), listed(ir, op.size(ir))) else {
        return all_dynamic(ir, op.size(ir));
    };
    let Some(shape) = ranked(ir, op.input1(ir)) else { return stated_sizes(ir, op.size(ir)) };
    let size = |((&whole, start), size): ((&i64, i64), i64)| match size {
        1.. if start >= 0 && (whole == DYNAMIC || size <= whole - start) => size,
        -1 if (0..whole).contains(&start) => whole - start,
        _ => DYNAMIC,
    };
    Some(shape.iter().zip(starts).zip(sizes).map(size).collect())
}

fn verify_slice(ir: &Ir, op: Slice) -> Result {
    let Some(shape) = ranked(ir, op.input1(ir)) else { return Ok(()) };
    check_length("its start", length_of(ir, op.start(ir)), shape.len())?;
    check_length("its size", length_of(ir, op.size(ir)), shape.len())
}

fn infer_tile(ir: &Ir, op: Tile) -> Option<List<i64>> {
    let (Some(shape), Some(multiples)) = (ranked(ir, op.input1(ir)), stated_sizes(ir, op.multiples(ir)))
    else {
        return all_dynamic(ir, op.multiples(ir));
    };
    Some(shape.iter().zip(multiples).map(|(&size, multiple)| product(&[size, multiple])).collect())
}

fn verify_tile(ir: &Ir, op: Tile) -> Result {
    op.rank(ir)
        .map_or(Ok(()), |rank| check_length("its multiples", length_of(ir, op.multiples(ir)), rank))?;
    let are_valid = listed(ir, op.multiples(ir))
        .is_none_or(|multiples| multiples.iter().all(|&each| each > 0 || each == -1));
    ensure!(are_valid, "expects each multiple to be positive or -1");
    Ok(())
}

fn infer_transpose(ir: &Ir, op: Transpose) -> Option<List<i64>> {
    let shape = ranked(ir, op.input1(ir))?;
    op.perms(ir).into_iter().map(|at| shape.get(at as usize).copied()).collect()
}

fn verify_transpose(ir: &Ir, op: Transpose) -> Result {
    let perms = op.perms(ir);
    check_same_elements(ir, &[op.input1(ir), op.output(ir)])?;
    check_permutation("`perms`", &perms, op.rank(ir).unwrap_or(perms.len()))?;
    check_inferred(ir, op)
}

fn infer_gather(ir: &Ir, op: Gather) -> Option<List<i64>> {
    let values = sizes_of(ir, op.values(ir), 3);
    let indices = sizes_of(ir, op.indices(ir), 2);
    Some(List::from_slice(&[known(values[0], indices[0]), indices[1], values[2]]))
}

fn verify_gather(ir: &Ir, op: Gather) -> Result {
    check_stored_alike(ir, "its values and its output", op.values(ir), op.output(ir))?;
    check_shape(ir, "indices", op.indices(ir), &[sizes_of(ir, op.values(ir), 3)[0], DYNAMIC])?;
    check_inferred(ir, op)
}

fn infer_scatter(ir: &Ir, op: Scatter) -> Option<List<i64>> {
    let values = sizes_of(ir, op.values_in(ir), 3);
    let input = sizes_of(ir, op.input(ir), 3);
    let batch = known(known(values[0], sizes_of(ir, op.indices(ir), 2)[0]), input[0]);
    Some(List::from_slice(&[batch, values[1], known(values[2], input[2])]))
}

fn verify_scatter(ir: &Ir, op: Scatter) -> Result {
    check_stored_alike(ir, "its values and its output", op.values_in(ir), op.output(ir))?;
    check_stored_alike(ir, "its input and its output", op.input(ir), op.output(ir))?;
    let shape = infer_scatter(ir, op).unwrap_or_default();
    let written = known(sizes_of(ir, op.indices(ir), 2)[1], sizes_of(ir, op.input(ir), 3)[1]);
    check_shape(ir, "indices", op.indices(ir), &[shape[0], written])?;
    check_shape(ir, "input", op.input(ir), &[shape[0], written, shape[2]])?;
    check_inferred(ir, op)?;
    let rows = known(shape[1], sizes_of(ir, op.output(ir), 3)[1]);
    ensure!(rows == DYNAMIC || written <= rows, "cannot write {} different rows of {}", written, rows);
    Ok(())
}
