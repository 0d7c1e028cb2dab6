//! Gather and scatter, which mirror each other.

use irlab_kit::prelude::*;

use super::attributes::{GatherNumbers, GatherNumbersAttr, ScatterNumbersAttr};
use super::reduction::{check_combining, check_results};
use super::rules::*;
use super::slicing::check_box;
use crate::shape::*;

ops! {
    /// Takes a slice for each vector of start indices. Each start is moved so that its slice fits.
    Gather = "stablehlo.gather": OnOperand {
        operands: { start_indices: Ints }
        properties: {
            numbers as "dimension_numbers": GatherNumbersAttr,
            slice_sizes: I64Array,
            indices_are_sorted: Optional(BoolOrFalse),
        }
        verify_local: verify_gather,
    }

    /// Combines a slice of updates into its inputs for each vector of start indices, unless it would not fit there.
    Scatter = "stablehlo.scatter": WithRegions {
        operands: { arrays: [Tensor] }
        results: { outputs: [Tensor] }
        properties: {
            numbers as "scatter_dimension_numbers": ScatterNumbersAttr,
            indices_are_sorted: Optional(BoolOrFalse),
            unique_indices: Optional(BoolOrFalse),
        }
        regions: { update_computation: OneBlock }
        verify_regions: verify_scatter,
    }
}

/// How three tensors are related: the operand, the indices into it, and the slices that are read or written.
pub struct Addressing<'c> {
    /// The dimensions of the slices that go along one slice. The others go along the indices.
    pub window: &'c [i64],
    /// The dimensions of the operand that a slice lacks.
    pub collapsed: &'c [i64],
    /// The dimensions of the operand and of the indices that go together.
    pub operand_batching: &'c [i64],
    pub indices_batching: &'c [i64],
    /// The dimension of the operand that each item of an index vector is for.
    pub index_map: &'c [i64],
    /// The dimension of the indices that holds the vectors. If it is their rank, each has one item.
    pub index_vector: i64,
}

impl Addressing<'_> {
    /// The dimensions of the operand that a slice has.
    pub fn sliced(&self, rank: usize) -> List<i64> {
        others(rank, &joined(&[self.collapsed, self.operand_batching]))
    }

    /// The dimensions of the indices that count their vectors.
    pub fn batch(&self, rank: usize) -> List<i64> {
        others(rank, &[self.index_vector])
    }

    /// The shape of all slices, of which one has these sizes.
    pub fn shape_of_slices(&self, indices: &[i64], window_sizes: &[i64]) -> List<i64> {
        let batch = pick(indices, &self.batch(indices.len()));
        let places = joined(&[self.window, &others(batch.len() + self.window.len(), self.window)]);
        pick(&joined(&[window_sizes, &batch]), &inverse(&places))
    }

    fn check(&self, operand: &[i64], indices: &[i64]) -> Result {
        let vector = self.index_vector;
        ensure!(
            (0..=indices.len() as i64).contains(&vector),
            "has the `index_vector_dim` {}, but indices of rank {}",
            vector,
            indices.len()
        );
        let length = indices.get(vector as usize).copied().unwrap_or(1);
        let mapped = self.index_map.len();
        ensure!(
            agree(length, mapped as i64),
            "has index vectors of length {}, but maps {}",
            length,
            count(mapped, "dimension")
        );
        let accounted = self.window.len() + self.collapsed.len() + self.operand_batching.len();
        ensure!(
            accounted == operand.len(),
            "has {} window, collapsed and batching dimensions, but an operand of rank {}",
            accounted,
            operand.len()
        );

        let rank_of_slices = self.batch(indices.len()).len() + self.window.len();
        check_dimensions("its window dimensions", self.window, rank_of_slices)?;
        let lacking = joined(&[self.collapsed, self.operand_batching]);
        check_dimensions("its collapsed and batching dimensions", &lacking, operand.len())?;
        let addressed = joined(&[self.index_map, self.operand_batching]);
        check_dimensions("its index map and batching dimensions", &addressed, operand.len())?;
        check_dimensions("the batching dimensions of its indices", self.indices_batching, indices.len())?;
        for list in [self.window, self.collapsed, self.operand_batching] {
            ensure!(list.is_sorted(), "expects the dimensions {} to be sorted", show(list));
        }
        ensure!(
            !self.indices_batching.contains(&vector),
            "cannot have its `index_vector_dim` as a batching dimension"
        );
        let left = pick(operand, self.operand_batching);
        let right = pick(indices, self.indices_batching);
        ensure!(
            compatible(&left, &right),
            "has the batching dimension sizes {} and {}, which must match",
            show(&left),
            show(&right)
        );
        Ok(())
    }
}

impl GatherNumbers {
    pub fn addressing(&self) -> Addressing<'_> {
        Addressing {
            window: &self.offset_dims,
            collapsed: &self.collapsed_slice_dims,
            operand_batching: &self.operand_batching_dims,
            indices_batching: &self.start_indices_batching_dims,
            index_map: &self.start_index_map,
            index_vector: self.index_vector_dim,
        }
    }
}

impl Scatter {
    pub fn addressing<'c>(self, ir: &Ir<'c>) -> Addressing<'c> {
        let numbers = self.numbers(ir);
        Addressing {
            window: &numbers.update_window_dims,
            collapsed: &numbers.inserted_window_dims,
            operand_batching: &numbers.input_batching_dims,
            indices_batching: &numbers.scatter_indices_batching_dims,
            index_map: &numbers.scatter_dims_to_operand_dims,
            index_vector: numbers.index_vector_dim,
        }
    }

    /// Its inputs, its indices and its updates, if it has an odd number of operands.
    pub fn parts(self, ir: &Ir) -> (List<Value>, Value, List<Value>) {
        let arrays = self.arrays(ir);
        let middle = arrays.len() / 2;
        (arrays[..middle].into(), arrays[middle], arrays[middle + 1..].into())
    }
}

fn verify_gather(ir: &Ir, op: Gather) -> Result {
    ensure!(!op.slice_sizes(ir).contains(&DYNAMIC), "has a negative size");
    check_gather(ir, *op, op.numbers(ir), &op.slice_sizes(ir))
}

/// Checks an op whose second operand has the start indices.
pub fn check_gather(ir: &Ir, op: OnOperand, numbers: &GatherNumbers, sizes: &[i64]) -> Result {
    let addressing = numbers.addressing();
    let operand = shape_of(ir, op.input(ir));
    let indices = shape_of(ir, op.operand(ir, 1));
    addressing.check(operand, indices)?;
    check_box("`slice_sizes`", sizes, operand)?;
    let lacking = pick(sizes, &joined(&[addressing.collapsed, addressing.operand_batching]));
    ensure!(
        lacking.iter().all(|&size| size <= 1),
        "cannot collapse or batch a dimension with a slice size above 1"
    );
    let shape = addressing.shape_of_slices(indices, &pick(sizes, &addressing.sliced(operand.len())));
    check_result(ir, op.result(ir), &shape, element_of(ir, op.input(ir)))
}

fn verify_scatter(ir: &Ir, op: Scatter) -> Result {
    ensure!(op.arrays(ir).len() % 2 == 1, "needs inputs, indices, and as many updates as inputs");
    let (inputs, indices, updates) = op.parts(ir);
    ensure!(
        element_of(ir, indices).int_width(ir).is_some_and(|width| width > 1),
        "needs integer indices, not {}",
        indices.ty(ir)
    );
    let addressing = op.addressing(ir);
    let operand = common_shape(ir, "inputs", &inputs)?;
    let slices = common_shape(ir, "updates", &updates)?;
    addressing.check(&operand, shape_of(ir, indices))?;
    let shape = addressing.shape_of_slices(shape_of(ir, indices), &vec![DYNAMIC; addressing.window.len()]);
    check_shape(ir, "updates", updates[0], &shape)?;
    let room = pick(&operand, &addressing.sliced(operand.len()));
    check_box("the window of its updates", &pick(&slices, addressing.window), &room)?;
    check_combining(ir, op.update_computation(ir), &updates, &[])?;
    let elements = check_combining(ir, op.update_computation(ir), &inputs, &[])?;
    check_results(ir, op.op(), &operand, &elements)
}
