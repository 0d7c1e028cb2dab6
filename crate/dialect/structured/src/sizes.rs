//! The sizes and the slices that tensors and memrefs have while a program runs.

use irlab_kit::op_fold_result::OpFoldResult;
use irlab_kit::prelude::*;
use irlab_kit::reassociation::Reassociation;
use irlab_kit::slice::Slice;
use irlab_run::shapes::volume;
use irlab_run::{Compiler, Fallible, Machine, Slot, undefined};

/// Slots that hold these numbers.
pub fn slots_of(c: &mut Compiler, numbers: &[OpFoldResult]) -> List<Slot> {
    let slot = |number: &OpFoldResult| match *number {
        OpFoldResult::Static(number) => c.constant_slot(number),
        OpFoldResult::Dynamic(value) => c.slot(value),
    };
    numbers.iter().map(slot).collect()
}

/// Slots that hold the sizes of the result of an op, given those that its type leaves open.
pub fn result_sizes(c: &mut Compiler, op: Op, dynamic: &[Value]) -> List<Slot> {
    let shape = op.result_at(c, 0).ty(c).shape(c.ir.cx()).unwrap_or_default();
    slots_of(c, &OpFoldResult::list(shape, dynamic))
}

/// The meaning of `tensor.dim` and `memref.dim`.
pub fn dim(c: &mut Compiler, op: Op) -> Fallible {
    c.view(op, |_, x| {
        let shape = x[0].shape()?;
        let dimension = x[1].number()?;
        match usize::try_from(dimension).ok().and_then(|dimension| shape.get(dimension)) {
            Some(&size) => Ok(size.into()),
            None => undefined(format!("asks for dimension {dimension}, where the rank is {}", shape.len())),
        }
    })
}

/// The meaning of `tensor.rank` and `memref.rank`.
pub fn rank(c: &mut Compiler, op: Op) -> Fallible {
    c.view(op, |_, x| Ok((x[0].shape()?.len() as i64).into()))
}

/// The product of each group of sizes.
pub fn collapsed(groups: &Reassociation, expanded: &[i64]) -> List<i64> {
    groups.iter().map(|group| volume(&expanded[group])).collect()
}

pub fn check_expansion(groups: &Reassociation, from: &[i64], to: &[i64]) -> Fallible {
    if to.iter().all(|&size| size >= 0) && *collapsed(groups, to) == *from {
        return Ok(());
    }
    undefined(format!("expands the sizes {from:?} to {to:?}"))
}

/// Where the numbers of a slice are.
pub struct SliceSlots([List<Slot>; 3]);

/// The numbers of a slice.
pub struct Window {
    pub offsets: List<i64>,
    pub sizes: List<i64>,
    pub strides: List<i64>,
}

impl SliceSlots {
    pub fn of(c: &mut Compiler, op: Op) -> Self {
        Self(Slice::of(c, op).parts().map(|part| slots_of(c, part)))
    }

    pub fn read(&self, m: &Machine) -> Fallible<Window> {
        let [offsets, sizes, strides] = &self.0;
        Ok(Window { offsets: m.numbers(offsets)?, sizes: m.numbers(sizes)?, strides: m.numbers(strides)? })
    }

    /// The slice, which must lie inside a shape.
    pub fn read_inside(&self, m: &Machine, shape: &[i64]) -> Fallible<Window> {
        let window = self.read(m)?;
        let Window { offsets, sizes, strides } = &window;
        let fits = |at: usize| {
            let last = offsets[at].saturating_add(sizes[at].saturating_sub(1).saturating_mul(strides[at]));
            match sizes[at] {
                0 => (0..=shape[at]).contains(&offsets[at]),
                size => size > 0 && [offsets[at], last].iter().all(|index| (0..shape[at]).contains(index)),
            }
        };
        if (0..shape.len()).all(fits) {
            return Ok(window);
        }
        undefined(format!(
            "slices out of bounds: {offsets:?} {sizes:?} {strides:?}, where the sizes are {shape:?}"
        ))
    }
}

impl Window {
    /// Where a point of the slice is in the whole.
    pub fn place(&self, point: &[i64]) -> List<i64> {
        (0..point.len()).map(|at| self.offsets[at] + point[at] * self.strides[at]).collect()
    }
}
