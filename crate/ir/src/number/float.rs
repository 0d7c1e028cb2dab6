//! A float as bits, and the number that those bits stand for.

use super::float_format::{Specials, low_bits};
use super::{FloatFormat, Int, Rounding};

/// A value of one of the float formats. Equality and hashing go by bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Float {
    format: FloatFormat,
    bits: u128,
}

/// A float without its sign.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Magnitude {
    /// `significand * 2^exponent`
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    /// The fraction, aligned to the top bit, which says whether the NaN is quiet.
    Nan {
        payload: u128,
    },
}

const QUIET: u128 = 1 << 127;

impl Float {
    /// Bits beyond the format's width are dropped.
    #[inline]
    pub fn from_bits(format: FloatFormat, bits: u128) -> Float {
        Float { format, bits: bits & low_bits(format.width()) }
    }

    /// Reinterprets little-endian bytes.
    pub fn from_le_bytes(format: FloatFormat, bytes: &[u8]) -> Float {
        Float::from_bits(format, bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)))
    }

    /// Reinterprets the bits of an integer.
    pub fn from_int_bits(format: FloatFormat, bits: &Int) -> Float {
        if let Some(narrow) = bits.to_u64() {
            return Float::from_bits(format, narrow.into());
        }
        let mut bytes = Vec::new();
        bits.write_le_bytes(&mut bytes);
        Float::from_le_bytes(format, &bytes)
    }

    /// The nearest value; see [`Float::convert`].
    #[inline]
    pub fn from_f64(format: FloatFormat, value: f64) -> Float {
        match format {
            FloatFormat::F32 if !value.is_nan() => Float { format, bits: (value as f32).to_bits().into() },
            _ => {
                let double = Float { format: FloatFormat::F64, bits: value.to_bits().into() };
                double.convert(format, Rounding::NearestEven).value
            }
        }
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatFormat::F64, Rounding::NearestEven).value.bits as u64)
    }

    pub fn format(self) -> FloatFormat {
        self.format
    }

    pub fn bits(self) -> u128 {
        self.bits
    }

    /// The bits, as an integer of the format's width.
    pub fn to_int_bits(self) -> Int {
        Int::from_le_bytes(self.format.width(), &self.bits.to_le_bytes())
    }

    /// Appends `ceil(width / 8)` bytes.
    #[inline]
    pub fn write_le_bytes(self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.bits.to_le_bytes()[..self.format.width().div_ceil(8) as usize]);
    }

    /// The greatest finite magnitude, with a sign.
    pub fn largest(format: FloatFormat, negative: bool) -> Float {
        Float::from_ordinal(format, negative, format.largest())
    }

    /// `None` if the format has no infinity.
    pub fn infinity(format: FloatFormat, negative: bool) -> Option<Float> {
        let is_ieee = format.layout().specials == Specials::Ieee;
        is_ieee.then(|| Float::from_ordinal(format, negative, format.largest() + 1))
    }

    /// The positive quiet NaN. `None` if the format has no NaN.
    pub fn nan(format: FloatFormat) -> Option<Float> {
        Float::quiet_nan(format, false, 0)
    }

    pub(super) fn quiet_nan(format: FloatFormat, negative: bool, payload: u128) -> Option<Float> {
        let ordinal = match format.layout().specials {
            Specials::Ieee => (format.largest() + 1) | (payload | QUIET) >> (128 - format.fraction_bits()),
            Specials::NanIsAllOnes => format.all_ones(),
            Specials::NanIsNegativeZero => return Some(Float { format, bits: format.sign_bit() }),
            Specials::FiniteOnly => return None,
        };
        Some(Float::from_ordinal(format, negative, ordinal))
    }

    /// A sign that the format cannot give to this magnitude is dropped.
    pub(super) fn from_ordinal(format: FloatFormat, negative: bool, ordinal: u128) -> Float {
        let mut bits = ordinal;
        if format == FloatFormat::F80 {
            let field = ordinal >> 63;
            bits = field << 64 | u128::from(field != 0) << 63 | ordinal & low_bits(63);
        }
        if negative && (ordinal != 0 || format.layout().specials != Specials::NanIsNegativeZero) {
            bits |= format.sign_bit();
        }
        Float { format, bits }
    }

    fn ordinal(self) -> u128 {
        let bits = self.bits & !self.format.sign_bit();
        if self.format != FloatFormat::F80 {
            return bits;
        }
        let field = bits >> 64;
        let has_leading_bit = bits >> 63 & 1 == 1;
        let fraction = bits & low_bits(63);
        match (field, has_leading_bit) {
            (0, true) => 1 << 63 | fraction,
            (0, false) | (_, true) => field << 63 | fraction,
            // The x87 takes a number that lacks its leading bit for a NaN.
            (_, false) => 0x7FFF << 63 | fraction.max(1),
        }
    }

    #[inline]
    pub(super) fn magnitude(self) -> Magnitude {
        match (self.bits >> 23 & 0xFF) as i32 {
            // The most common kind of number needs no wide arithmetic.
            field @ 1..0xFF if self.format == FloatFormat::F32 => {
                Magnitude::Finite { significand: self.bits & low_bits(23) | 1 << 23, exponent: field - 150 }
            }
            _ => self.magnitude_by_layout(),
        }
    }

    fn magnitude_by_layout(self) -> Magnitude {
        let format = self.format;
        let layout = self.format.layout();
        let ordinal = self.ordinal();
        let fraction_bits = format.fraction_bits();
        let fraction = ordinal & low_bits(fraction_bits);
        if layout.specials == Specials::NanIsNegativeZero && self.bits == format.sign_bit() {
            return Magnitude::Nan { payload: QUIET };
        }
        if ordinal > format.largest() {
            let payload = fraction.unbounded_shl(128 - fraction_bits);
            return match layout.specials {
                Specials::Ieee if fraction == 0 => Magnitude::Infinite,
                Specials::Ieee => Magnitude::Nan { payload },
                _ => Magnitude::Nan { payload: payload | QUIET },
            };
        }
        let field = (ordinal >> fraction_bits) as i32 + i32::from(format.is_exponent_only());
        Magnitude::Finite {
            significand: u128::from(field != 0) << fraction_bits | fraction,
            exponent: layout.min_exponent + (field - 1).max(0) - fraction_bits as i32,
        }
    }

    /// Whether the sign is set, as it is in `-0.0` and may be in a NaN.
    pub fn is_negative(self) -> bool {
        let sign = self.format.sign_bit();
        let is_unsigned_nan =
            self.format.layout().specials == Specials::NanIsNegativeZero && self.bits == sign;
        self.bits & sign != 0 && !is_unsigned_nan
    }

    /// Whether this is a zero of either sign.
    pub fn is_zero(self) -> bool {
        matches!(self.magnitude(), Magnitude::Finite { significand: 0, .. })
    }

    pub fn is_one(self) -> bool {
        self == Float::from_f64(self.format, 1.0)
    }

    pub fn is_finite(self) -> bool {
        matches!(self.magnitude(), Magnitude::Finite { .. })
    }

    pub fn is_infinite(self) -> bool {
        self.magnitude() == Magnitude::Infinite
    }

    pub fn is_nan(self) -> bool {
        matches!(self.magnitude(), Magnitude::Nan { .. })
    }

    pub fn is_signaling(self) -> bool {
        matches!(self.magnitude(), Magnitude::Nan { payload } if payload & QUIET == 0)
    }

    /// Whether this is finite, not zero and not subnormal.
    pub fn is_normal(self) -> bool {
        let leading_bit = 1 << self.format.fraction_bits();
        matches!(self.magnitude(), Magnitude::Finite { significand, .. } if significand >= leading_bit)
    }

    /// This magnitude with the given sign, where the format has such a value.
    pub fn with_sign(self, negative: bool) -> Float {
        let sign = self.format.sign_bit();
        if self.format.layout().specials == Specials::NanIsNegativeZero && self.bits & !sign == 0 {
            return self;
        }
        Float { bits: if negative { self.bits | sign } else { self.bits & !sign }, ..self }
    }

    pub fn abs(self) -> Float {
        self.with_sign(false)
    }

    /// Orders two floats of one format. `None` if either is a NaN; the zeros are equal.
    pub fn compare(self, other: Float) -> Option<std::cmp::Ordering> {
        let rank = |float: Float| float.ordinal() as i128 * if float.is_negative() { -1 } else { 1 };
        (!self.is_nan() && !other.is_nan()).then(|| rank(self).cmp(&rank(other)))
    }
}

impl std::ops::Neg for Float {
    type Output = Float;

    fn neg(self) -> Float {
        self.with_sign(!self.is_negative())
    }
}
