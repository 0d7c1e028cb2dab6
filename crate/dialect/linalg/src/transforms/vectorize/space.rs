//! The loops of a structured op as the dimensions of a vector, and the masks of the lanes that they reach.

use irlab_base::arith::index_constant;
use irlab_kit::prelude::*;
use irlab_structured::vector::{Broadcast, CreateMask, Dim, Step, spread_along, vector_of};
use irlab_structured::{memref, tensor};

use super::{Options, vector_sizes};
use crate::linalg::{Indexing, Structured};

pub struct Space {
    pub dims: List<Dim>,
    /// As far as the types tell.
    pub static_extents: List<i64>,
    extents: List<Value>,
    assumes_full_vectors: bool,
    masks: Vec<(List<usize>, Value)>,
}

/// A `dim` op that is not folded.
pub fn ask_size(rw: &mut Rewriter, array: Value, dimension: usize) -> Value {
    let operands = [array, index_constant(rw, dimension as i64)];
    if is_tensor(rw, array.ty(rw)) {
        rw.value(tensor::Dim::of(operands))
    } else {
        rw.value(memref::Dim::of(operands))
    }
}

impl Space {
    pub fn of(rw: &mut Rewriter, op: Structured, indexing: &Indexing, options: &Options) -> Matched<Self> {
        let (origins, static_extents) =
            indexing.extents().zip(op.static_extents(rw, indexing)).or_miss("a loop has no size")?;
        let dims = vector_sizes(&static_extents, options)?;
        let extent = |((operand, dimension), &extent): ((usize, usize), &i64)| match extent {
            DYNAMIC => ask_size(rw, op.operand(rw, operand), dimension),
            _ => index_constant(rw, extent),
        };
        let extents = origins.into_iter().zip(&static_extents).map(extent).collect();
        Ok(Self {
            dims,
            static_extents,
            extents,
            assumes_full_vectors: options.assumes_full_vectors,
            masks: Vec::new(),
        })
    }

    pub fn all_loops(&self) -> List<usize> {
        (0..self.dims.len()).collect()
    }

    pub fn dims_of(&self, loops: &[usize]) -> List<Dim> {
        loops.iter().map(|&at| self.dims[at]).collect()
    }

    /// Whether these loops reach every lane.
    pub fn is_full(&self, loops: &[usize]) -> bool {
        loops.iter().all(|&at| match self.static_extents[at] {
            DYNAMIC => self.assumes_full_vectors,
            extent => self.dims[at] == (extent, false),
        })
    }

    /// The mask over these loops in this order, unless they need none.
    pub fn mask(&mut self, rw: &mut Rewriter, loops: &[usize]) -> Option<Value> {
        if self.is_full(loops) {
            return None;
        }
        if let Some(&(_, mask)) = self.masks.iter().find(|(other, _)| other[..] == *loops) {
            return Some(mask);
        }
        let bounds = loops.iter().map(|&at| self.extents[at]);
        let mask =
            rw.value(CreateMask::of(bounds).result(vector_of(rw, &self.dims_of(loops), rw.bool_type())));
        self.masks.push((loops.into(), mask));
        Some(mask)
    }

    /// The index of one loop in each lane.
    pub fn indices(&self, rw: &mut Rewriter, at: usize) -> Value {
        let steps = rw.value(Step::draft().result(vector_of(rw, &[self.dims[at]], rw.index_type())));
        if at + 1 == self.dims.len() {
            return steps;
        }
        let spread = spread_along(rw, steps, &self.dims, at);
        rw.value(spread)
    }
}

/// A value as a vector of these dimensions, which end in its own.
pub fn broadcast(rw: &mut Rewriter, value: Value, dims: &[Dim]) -> Value {
    let ty = vector_of(rw, dims, value.ty(rw));
    if value.ty(rw) == ty { value } else { rw.folded(Broadcast::of([value]).result(ty)) }
}
