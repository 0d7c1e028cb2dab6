//! Positions in shapes.

use irlab_ir::List;

use crate::{Fallible, undefined};

/// The most elements of one tensor or vector.
pub const MAX_ELEMENTS: i64 = 1 << 24;

/// The product of sizes. A dynamic one counts as zero.
pub fn volume(shape: &[i64]) -> i64 {
    shape.iter().fold(1, |product, &size| product.saturating_mul(size.max(0)))
}

/// The strides of row-major order.
pub fn strides(shape: &[i64]) -> List<i64> {
    let mut strides = List::from_elem(1i64, shape.len());
    for at in (1..shape.len()).rev() {
        strides[at - 1] = strides[at].wrapping_mul(shape[at]);
    }
    strides
}

#[inline]
pub fn contains(shape: &[i64], point: &[i64]) -> bool {
    shape.len() == point.len() && point.iter().zip(shape).all(|(index, &size)| (0..size).contains(index))
}

/// Checks that an op which does this `verb` stays inside a shape.
#[inline]
pub fn check_bounds(shape: &[i64], point: &[i64], verb: &str) -> Fallible {
    if contains(shape, point) {
        return Ok(());
    }
    undefined(format!("{verb} out of bounds: at {point:?}, where the sizes are {shape:?}"))
}

/// How many points come before one that is inside the shape.
#[inline]
pub fn position(shape: &[i64], point: &[i64]) -> usize {
    point.iter().zip(shape).fold(0, |before, (index, size)| before * size + index) as usize
}

/// Visits each point of a shape, in row-major order.
pub fn each_point(shape: &[i64], visit: &mut dyn FnMut(&[i64]) -> Fallible) -> Fallible {
    if volume(shape) == 0 {
        return Ok(());
    }
    let mut point = List::from_elem(0, shape.len());
    loop {
        visit(&point)?;
        let Some(last) = (0..shape.len()).rfind(|&at| point[at] + 1 < shape[at]) else { return Ok(()) };
        point[last] += 1;
        point[last + 1..].fill(0);
    }
}

/// The items of a list at these positions.
pub fn pick(items: &[i64], positions: &[usize]) -> List<i64> {
    positions.iter().map(|&position| items[position]).collect()
}

/// A point moved by offsets, which stand for the last dimensions.
pub fn shifted(point: &[i64], offsets: &[i64]) -> List<i64> {
    let mut moved = List::from_slice(point);
    for (index, offset) in moved.iter_mut().rev().zip(offsets.iter().rev()) {
        *index = index.saturating_add(*offset);
    }
    moved
}

impl crate::Elements {
    #[inline]
    pub fn at(&self, point: &[i64]) -> Fallible<&crate::Datum> {
        check_bounds(&self.shape, point, "reads")?;
        Ok(&self.items[position(&self.shape, point)])
    }

    pub fn get(&self, point: &[i64]) -> Option<&crate::Datum> {
        contains(&self.shape, point).then(|| &self.items[position(&self.shape, point)])
    }

    #[inline]
    pub fn set(&mut self, point: &[i64], item: crate::Datum) -> Fallible {
        check_bounds(&self.shape, point, "writes")?;
        self.items[position(&self.shape, point)] = item;
        Ok(())
    }
}
