//! Float arithmetic: work out the exact result, then round it to nearest even.
//!
//! Both operands have one format. An operation gives `None` where its result is an infinity or a NaN
//! and the format has neither.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::float::Magnitude;
use super::rounding::Unrounded;
use super::{Float, Rounding};

/// The magnitude of a finite float, as `significand * 2^exponent`.
fn finite(float: Float) -> Option<(BigUint, i32)> {
    match float.magnitude() {
        Magnitude::Finite { significand, exponent } => Some((significand.into(), exponent)),
        _ => None,
    }
}

/// The magnitudes of two finite floats, as multiples of one power of two.
fn aligned(left: Float, right: Float) -> Option<(BigUint, BigUint, i32)> {
    let (left, left_exponent) = finite(left)?;
    let (right, right_exponent) = finite(right)?;
    let exponent = left_exponent.min(right_exponent);
    Some((left << (left_exponent - exponent) as u32, right << (right_exponent - exponent) as u32, exponent))
}

impl Float {
    pub fn checked_add(self, other: Float) -> Option<Float> {
        self.add_signed(other, other.is_negative())
    }

    pub fn checked_sub(self, other: Float) -> Option<Float> {
        self.add_signed(other, !other.is_negative())
    }

    /// Adds the magnitude of `other` with the sign `other_negative`.
    fn add_signed(self, other: Float, other_negative: bool) -> Option<Float> {
        let negative = self.is_negative();
        let Some((left, right, exponent)) = aligned(self, other) else {
            return self.first_nan(other).or_else(|| match (self.is_infinite(), other.is_infinite()) {
                (true, true) if negative != other_negative => Float::nan(self.format()),
                (true, _) => Some(self),
                (false, _) => Some(other.with_sign(other_negative)),
            });
        };
        let (negative, sum) = match left.cmp(&right) {
            _ if negative == other_negative => (negative, left + right),
            Ordering::Less => (other_negative, right - left),
            order => (negative && order.is_gt(), left - right),
        };
        self.nearest(Unrounded::from_big(negative, &sum, exponent))
    }

    pub fn checked_mul(self, other: Float) -> Option<Float> {
        let negative = self.is_negative() != other.is_negative();
        match (finite(self), finite(other)) {
            (Some((left, left_exponent)), Some((right, right_exponent))) => {
                self.nearest(Unrounded::from_big(negative, &(left * right), left_exponent + right_exponent))
            }
            _ if let Some(nan) = self.first_nan(other) => Some(nan),
            _ if self.is_zero() || other.is_zero() => Float::nan(self.format()),
            _ => Float::infinity(self.format(), negative),
        }
    }

    pub fn checked_div(self, divisor: Float) -> Option<Float> {
        let format = self.format();
        let negative = self.is_negative() != divisor.is_negative();
        match (finite(self), finite(divisor)) {
            (Some((left, left_exponent)), Some((right, right_exponent))) if !divisor.is_zero() => {
                self.nearest(Unrounded::quotient(negative, left, &right, left_exponent - right_exponent))
            }
            _ if let Some(nan) = self.first_nan(divisor) => Some(nan),
            (Some(_), None) => Some(Float::from_ordinal(format, negative, 0)),
            (None, None) => Float::nan(format),
            _ if self.is_zero() => Float::nan(format),
            _ => Float::infinity(format, negative).or(Float::quiet_nan(format, negative, 0)),
        }
    }

    /// The remainder of a division toward zero, as C's `fmod`.
    pub fn checked_rem(self, divisor: Float) -> Option<Float> {
        match aligned(self, divisor) {
            Some((left, right, exponent)) if !divisor.is_zero() => {
                self.nearest(Unrounded::from_big(self.is_negative(), &(left % right), exponent))
            }
            _ if let Some(nan) = self.first_nan(divisor) => Some(nan),
            _ if self.is_finite() && divisor.is_infinite() => Some(self),
            _ => Float::nan(self.format()),
        }
    }

    /// The lesser operand, or a NaN if either is one. `-0.0` is less than `0.0`.
    pub fn minimum(self, other: Float) -> Float {
        self.first_nan(other).unwrap_or_else(|| self.pick(other, Ordering::Less))
    }

    /// The greater operand, or a NaN if either is one.
    pub fn maximum(self, other: Float) -> Float {
        self.first_nan(other).unwrap_or_else(|| self.pick(other, Ordering::Greater))
    }

    /// The lesser operand, where a quiet NaN gives way to the other.
    pub fn min_num(self, other: Float) -> Float {
        self.pick(other, Ordering::Less)
    }

    /// The greater operand, where a quiet NaN gives way to the other.
    pub fn max_num(self, other: Float) -> Float {
        self.pick(other, Ordering::Greater)
    }

    fn pick(self, other: Float, wanted: Ordering) -> Float {
        match self.compare(other) {
            Some(order) if order.then(other.is_negative().cmp(&self.is_negative())) == wanted => self,
            Some(_) => other,
            None if self.is_signaling() => self.quieted(),
            None if other.is_signaling() || self.is_nan() => other.quieted(),
            None => self,
        }
    }

    fn first_nan(self, other: Float) -> Option<Float> {
        [self, other].into_iter().find(|operand| operand.is_nan()).map(Float::quieted)
    }

    fn nearest(self, exact: Unrounded) -> Option<Float> {
        Some(exact.round(self.format(), Rounding::NearestEven).value)
    }
}
