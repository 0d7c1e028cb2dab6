//! Rounding an exact number to a float format, and the conversions that are no more than that.

use num_bigint::{BigInt, BigUint};

use super::float::Magnitude;
use super::float_format::low_bits;
use super::{Float, FloatFormat, Int, Reading};

/// Where a number between two floats goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    Down,
    Up,
    TowardZero,
}

/// The result of a conversion.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Rounded {
    pub value: Float,
    /// Whether nothing was lost.
    pub is_exact: bool,
}

impl Rounded {
    /// The value, if nothing was lost.
    pub fn exact(self) -> Option<Float> {
        self.is_exact.then_some(self.value)
    }
}

impl Rounding {
    /// Rounds `magnitude / 2^count` to an integer, and tells whether it was one already.
    fn shift_right(self, negative: bool, magnitude: u128, count: u32) -> (u128, bool) {
        let kept = magnitude.unbounded_shr(count);
        let dropped = magnitude & low_bits(count.min(128));
        if dropped == 0 {
            return (kept, true);
        }
        let to_half = if count > 128 { std::cmp::Ordering::Less } else { dropped.cmp(&(1 << (count - 1))) };
        let grows = match self {
            Self::NearestEven => to_half.is_gt() || to_half.is_eq() && kept & 1 == 1,
            Self::NearestAway => to_half.is_ge(),
            Self::Down | Self::Up | Self::TowardZero => !self.truncates(negative),
        };
        (kept + u128::from(grows), false)
    }

    /// Whether numbers of this sign never grow in magnitude.
    fn truncates(self, negative: bool) -> bool {
        self == Self::TowardZero || self == if negative { Self::Up } else { Self::Down }
    }
}

/// `±significand * 2^exponent`, on its way into a format.
///
/// A significand that was cut short has its lowest bit set. That rounds as the exact number would, as
/// long as it keeps two more bits than the format.
pub(super) struct Unrounded {
    pub negative: bool,
    pub significand: u128,
    pub exponent: i32,
}

impl Unrounded {
    pub fn from_big(negative: bool, significand: &BigUint, exponent: i32) -> Unrounded {
        let excess = significand.bits().saturating_sub(128);
        let is_cut = significand.trailing_zeros().is_some_and(|zeros| zeros < excess);
        let top = u128::try_from(significand >> excess).unwrap_or(u128::MAX);
        Unrounded { negative, significand: top | u128::from(is_cut), exponent: exponent + excess as i32 }
    }

    /// `±numerator / denominator * 2^exponent`, for a denominator other than zero.
    pub fn quotient(negative: bool, numerator: BigUint, denominator: &BigUint, exponent: i32) -> Unrounded {
        let scale = denominator.bits() + 128;
        let numerator = numerator << scale;
        let quotient = &numerator / denominator;
        let mut result = Unrounded::from_big(negative, &quotient, exponent - scale as i32);
        result.significand |= u128::from(quotient * denominator != numerator);
        result
    }

    pub fn round(self, format: FloatFormat, rounding: Rounding) -> Rounded {
        let Unrounded { negative, significand, exponent } = self;
        let exponent_only = format.is_exponent_only();
        if significand == 0 {
            let value = Float::from_ordinal(format, negative, 0);
            return Rounded { value, is_exact: !exponent_only && value.is_negative() == negative };
        }
        if negative && exponent_only {
            return Rounded { value: beyond_finite(format, false), is_exact: false };
        }
        let min_exponent = format.layout().min_exponent;
        let fraction_bits = format.fraction_bits();
        let leading_exponent = (exponent + significand.ilog2() as i32).max(min_exponent);
        let excess = leading_exponent - fraction_bits as i32 - exponent;
        let (kept, is_exact) = match u32::try_from(excess) {
            Ok(excess) => rounding.shift_right(negative, significand, excess),
            Err(_) => (significand << -excess, true),
        };
        // The leading bit, and a carry out of it, add to the exponent field.
        let field = ((leading_exponent - min_exponent) as u128).min(format.all_ones() >> fraction_bits);
        let ordinal = ((field << fraction_bits) + kept).saturating_sub(exponent_only.into());
        let field_overflows = field < (leading_exponent - min_exponent) as u128;
        if ordinal <= format.largest() && !field_overflows {
            return Rounded { value: Float::from_ordinal(format, negative, ordinal), is_exact };
        }
        let saturates = rounding.truncates(negative);
        let value =
            if saturates { Float::largest(format, negative) } else { beyond_finite(format, negative) };
        Rounded { value, is_exact: false }
    }
}

/// Infinity, or else NaN, or else the greatest magnitude.
fn beyond_finite(format: FloatFormat, negative: bool) -> Float {
    Float::infinity(format, negative)
        .or(Float::quiet_nan(format, negative, 0))
        .unwrap_or(Float::largest(format, negative))
}

impl Float {
    /// Converts to another format.
    ///
    /// What a format lacks is inexact: infinity becomes NaN, and both become the greatest magnitude where
    /// there is no NaN. `f8E8M0FNU` takes zero for its least value and negative numbers for NaN.
    /// A signaling NaN becomes quiet, which is inexact too.
    pub fn convert(self, format: FloatFormat, rounding: Rounding) -> Rounded {
        let negative = self.is_negative();
        match self.magnitude() {
            Magnitude::Finite { significand, exponent } => {
                Unrounded { negative, significand, exponent }.round(format, rounding)
            }
            Magnitude::Infinite => {
                let value = beyond_finite(format, negative);
                Rounded { value, is_exact: value.is_infinite() }
            }
            nan @ Magnitude::Nan { payload } => {
                let value =
                    Float::quiet_nan(format, negative, payload).unwrap_or(Float::largest(format, negative));
                Rounded { value, is_exact: value.magnitude() == nan }
            }
        }
    }

    /// The float nearest to an integer, with ties to even.
    pub fn from_int(format: FloatFormat, value: &Int, reading: Reading) -> Rounded {
        let negative = reading == Reading::Signed && value.is_negative();
        Unrounded::from_big(negative, value.to_big(reading).magnitude(), 0)
            .round(format, Rounding::NearestEven)
    }

    /// Drops the fraction. `None` if the rest does not fit, and for infinities and NaNs.
    pub fn to_int(self, width: u32, reading: Reading) -> Option<Int> {
        let Magnitude::Finite { significand, exponent } = self.magnitude() else { return None };
        let magnitude = BigInt::from(significand) << exponent.max(0) as u32 >> (-exponent).max(0) as u32;
        let exact = if self.is_negative() { -magnitude } else { magnitude };
        let value = Int::wrap(width, exact.clone());
        (value.to_big(reading) == exact).then_some(value)
    }

    /// Rounds to an integer of the same format, as `floor`, `ceil`, `trunc` and `round` do.
    pub fn round_to_integral(self, rounding: Rounding) -> Float {
        let negative = self.is_negative();
        match self.magnitude() {
            Magnitude::Finite { significand, exponent: exponent @ ..0 } => {
                let (significand, _) = rounding.shift_right(negative, significand, exponent.unsigned_abs());
                Unrounded { negative, significand, exponent: 0 }.round(self.format(), rounding).value
            }
            _ => self.quieted(),
        }
    }

    pub(super) fn quieted(self) -> Float {
        if self.is_signaling() { self.convert(self.format(), Rounding::NearestEven).value } else { self }
    }
}
