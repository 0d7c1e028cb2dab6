//! Reads and writes of the last dimensions of an array, which may be smaller than the vector.

use irlab_base::arith::{ToValue, index_constant};
use irlab_base::ub::Poison;
use irlab_kit::prelude::*;
use irlab_structured::tensor;
use irlab_structured::vector::{CreateMask, Dim, Mask, TransferParts, dims_of, vector_of};

/// How the lanes beyond the end of an array are left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Excess {
    Masked,
    OutOfBounds,
}

pub fn poison_element(rw: &mut Rewriter, array: Value) -> Value {
    rw.value(Poison::draft().result(array.ty(rw).element_or_self(rw)))
}

/// A transfer of the last so many dimensions, all in bounds.
pub fn minor(base: Value, indices: List<Value>, rank: usize) -> TransferParts {
    let axes = (indices.len() - rank..indices.len()).map(Some).collect();
    TransferParts { base, indices, axes, in_bounds: List::from_elem(true, rank), mask: None }
}

pub fn origin(rw: &mut Rewriter, array: Value) -> List<Value> {
    List::from_elem(index_constant(rw, 0), shape_of(rw, array).len())
}

pub fn create_mask(rw: &mut Rewriter, bounds: &[OpFoldResult], dims: &[Dim]) -> Value {
    let bounds: List<Value> = bounds.iter().map(|bound| bound.value(rw)).collect();
    rw.value(CreateMask::of(bounds).result(vector_of(rw, dims, rw.bool_type())))
}

/// Puts the op that was made last under a mask, if there is one, and gives its result.
pub fn mask_last(rw: &mut Rewriter, mask: Option<Value>) -> Option<Value> {
    let last = match rw.place() {
        Place::Before(next) => next.previous(rw),
        Place::End(block) => block.last(rw),
        _ => None,
    };
    Mask::wrap_around(rw, last?, mask).first().copied()
}

pub fn masked_read(
    rw: &mut Rewriter,
    parts: &TransferParts,
    dims: &[Dim],
    padding: Value,
    mask: Option<Value>,
) -> Value {
    let read = parts.read(rw, vector_of(rw, dims, padding.ty(rw)), padding);
    mask_last(rw, mask).unwrap_or(read)
}

pub fn masked_write(
    rw: &mut Rewriter,
    parts: &TransferParts,
    vector: Value,
    mask: Option<Value>,
) -> Option<Value> {
    parts.write(rw, vector);
    mask_last(rw, mask)
}

/// For each dimension of a vector, whether the array is sure to be as long.
fn fits(ir: &Ir, array: Value, dims: &[Dim]) -> List<bool> {
    shape_of(ir, array).iter().zip(dims).map(|(&size, dim)| !dim.1 && dim.0 <= size).collect()
}

/// Has a transfer from the origin leave out what is beyond its array. Gives the mask for that, if it takes one.
fn confine(rw: &mut Rewriter, parts: &mut TransferParts, dims: &[Dim], excess: Excess) -> Option<Value> {
    let fits = fits(rw, parts.base, dims);
    if excess == Excess::OutOfBounds || !fits.contains(&false) {
        parts.in_bounds = fits;
        return None;
    }
    let sizes = tensor::sizes(rw, parts.base);
    Some(create_mask(rw, &sizes, dims))
}

/// Reads from the origin. Without `padding`, the lanes beyond the array are poison.
pub fn read(rw: &mut Rewriter, array: Value, dims: &[Dim], padding: Option<Value>, excess: Excess) -> Value {
    let mut parts = minor(array, origin(rw, array), dims.len());
    let padding = padding.unwrap_or_else(|| poison_element(rw, array));
    let mask = confine(rw, &mut parts, dims, excess);
    masked_read(rw, &parts, dims, padding, mask)
}

/// Writes from the origin, and gives the new tensor if it is one.
pub fn write(rw: &mut Rewriter, vector: Value, array: Value, excess: Excess) -> List<Value> {
    let dims = dims_of(rw, vector);
    let mut parts = minor(array, origin(rw, array), dims.len());
    let mask = confine(rw, &mut parts, &dims, excess);
    masked_write(rw, &parts, vector, mask).into_iter().collect()
}
