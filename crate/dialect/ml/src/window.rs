//! Windows that slide over a tensor, as in convolutions and pooling.

use irlab_ir::affine::AffineExpr;
use irlab_kit::prelude::*;

use crate::shape::narrow;

/// What is put around and between the elements along one dimension. At the edges, a negative amount removes some.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Padding {
    pub low: i64,
    pub high: i64,
    pub interior: i64,
}

impl Padding {
    /// The size after padding, which may be negative.
    pub fn apply(self, size: i64) -> i64 {
        if size == DYNAMIC {
            return DYNAMIC;
        }
        let gaps = i128::from((size - 1).max(0)) * i128::from(self.interior);
        narrow(i128::from(size) + gaps + i128::from(self.low) + i128::from(self.high))
    }
}

/// How a window moves along one dimension.
#[derive(Clone, Copy)]
pub struct Window {
    pub size: i64,
    pub stride: i64,
    /// The distance between the elements of one window.
    pub dilation: i64,
    pub padding: Padding,
}

impl Window {
    pub fn check(self) -> Result {
        ensure!(
            self.size > 0 || self.size == DYNAMIC,
            "needs a window of a positive size, not {}",
            self.size
        );
        ensure!(self.stride > 0, "needs a positive stride, not {}", self.stride);
        ensure!(self.dilation > 0, "needs a positive dilation, not {}", self.dilation);
        ensure!(self.padding.interior >= 0, "needs a positive dilation of its input");
        Ok(())
    }

    /// By how much the padded input is longer than one window, if that is static.
    pub fn room(self, input: i64) -> Option<i64> {
        if input == DYNAMIC || self.size == DYNAMIC {
            return None;
        }
        let span = (i128::from(self.size) - 1) * i128::from(self.dilation) + 1;
        Some(narrow(i128::from(self.padding.apply(input)) - span))
    }

    /// In how many places a valid window fits.
    pub fn count(self, input: i64) -> i64 {
        match self.room(input) {
            None => DYNAMIC,
            Some(..0) => 0,
            Some(room) => (room / self.stride).saturating_add(1),
        }
    }

    /// The index into the padded input, from the loop over windows and the loop within one.
    pub fn index(self, place: usize, offset: usize) -> AffineExpr {
        AffineExpr::dim(place as u32) * self.stride + AffineExpr::dim(offset as u32) * self.dilation
    }
}
