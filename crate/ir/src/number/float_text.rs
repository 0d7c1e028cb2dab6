//! Reading and writing floats, digit for digit as MLIR does.

use std::fmt::{self, Write};

use num_bigint::BigUint;

use super::float::Magnitude;
use super::rounding::Unrounded;
use super::{Float, FloatFormat, Rounding, write_u64};

/// The number of digits of the short form, `1.500000e+00`. It is padded with one more zero.
const SHORT_DIGITS: u32 = 6;

/// The long form switches to an exponent rather than pad with more zeros than this.
const MAX_PADDING: i32 = 3;

impl Float {
    /// Reads a decimal literal such as `1.5e-3`. As in MLIR, it is rounded to an `f64` first.
    #[inline]
    pub fn from_literal(format: FloatFormat, literal: &str, negative: bool) -> Option<Float> {
        let value: f64 = literal.parse().ok()?;
        let value = if negative { -value } else { value };
        Some(match format {
            FloatFormat::F32 => Float::from_bits(format, (value as f32).to_bits().into()),
            _ => Float::from_f64(format, value),
        })
    }

    /// Appends six digits if they give this value back; else all digits that the format can need, if
    /// those make a float literal; else the bits in hexadecimal. Returns whether it wrote decimal.
    pub fn write(self, out: &mut String) -> bool {
        let start = out.len();
        if let Magnitude::Finite { significand, exponent } = self.magnitude() {
            if self.is_negative() {
                out.push('-');
            }
            if significand == 0 {
                out.push_str("0.000000e+00");
                return true;
            }
            let zeros = significand.trailing_zeros();
            let binary = Binary { odd: significand >> zeros, exponent: exponent + zeros as i32 };
            if may_be_short(significand, exponent)
                && let short = binary.to_decimal(SHORT_DIGITS)
                && short.nearest(self.format()) == self.abs()
            {
                short.write_short(out);
                return true;
            }
            let length = 2 + digits_in(self.format().precision());
            if binary.to_decimal(length).write_long(length, out) {
                return true;
            }
        }
        out.truncate(start);
        _ = write!(out, "0x{:X}", self.bits());
        false
    }
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        f.write_str(&text)
    }
}

/// Whether six digits could come within a last place of `significand * 2^exponent`. For most
/// values of an `f32`, a few multiplications show that they cannot.
fn may_be_short(significand: u128, exponent: i32) -> bool {
    let (Ok(significand @ 0x8_0000..), -60..=-8) = (u32::try_from(significand), exponent) else {
        return true;
    };
    let mut last_place = f64::from_bits(((1023 + exponent) as u64) << 52);
    while f64::from(significand) * last_place < 1e5 {
        last_place *= 10.0;
    }
    let digits = f64::from(significand) * last_place;
    (digits - (digits + 0.5) as u64 as f64).abs() <= last_place
}

/// The number of whole decimal digits in so many bits; 196/59 is a little more than log2(10).
fn digits_in(bits: u32) -> u32 {
    bits * 59 / 196
}

/// All powers of five that fit.
static POWERS_OF_FIVE: [u128; 56] = {
    let mut powers = [1; 56];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 5;
        index += 1;
    }
    powers
};

fn power_of_five(exponent: u32) -> Option<u128> {
    POWERS_OF_FIVE.get(exponent as usize).copied()
}

fn big_power_of_five(exponent: u32) -> BigUint {
    BigUint::from(5_u32).pow(exponent)
}

/// `odd * 2^exponent`
struct Binary {
    odd: u128,
    exponent: i32,
}

impl Binary {
    /// At most `length` significant digits.
    ///
    /// MLIR writes the number as an integer times a power of ten, cuts off as many digits as that
    /// integer's length in bits shows to be spare, and only then rounds half up. The cut often leaves
    /// nothing to round by, so the result is not always the nearest.
    fn to_decimal(&self, length: u32) -> Decimal {
        let needed_bits = (length * 196).div_ceil(59);
        let mut decimal = self.cut_in_registers(needed_bits).unwrap_or_else(|| self.cut(needed_bits));
        let limit = POWERS_OF_FIVE[length as usize] << length;
        let mut dropped = 0;
        while decimal.digits >= limit {
            dropped = decimal.drop_digit();
        }
        decimal.digits += u128::from(dropped >= 5);
        decimal
    }

    fn cut(&self, needed_bits: u32) -> Decimal {
        let twos = self.exponent.max(0) as u32;
        let fives = (-self.exponent).max(0) as u32;
        let integer = (BigUint::from(self.odd) << twos) * big_power_of_five(fives);
        let spare = digits_in((integer.bits() as u32).saturating_sub(needed_bits));
        let digits = (integer >> spare) / big_power_of_five(spare);
        // A few bits more than 36 digits need always fit.
        Decimal { digits: u128::try_from(digits).unwrap_or(u128::MAX), exponent: spare as i32 - fives as i32 }
    }

    /// What [`Self::cut`] gives, for numbers of an everyday size.
    fn cut_in_registers(&self, needed_bits: u32) -> Option<Decimal> {
        if let Ok(twos) = u32::try_from(self.exponent) {
            let integer = (twos <= self.odd.leading_zeros()).then(|| self.odd << twos)?;
            let spare = digits_in((integer.ilog2() + 1).saturating_sub(needed_bits));
            return Some(Decimal {
                digits: (integer >> spare) / power_of_five(spare)?,
                exponent: spare as i32,
            });
        }
        let fives = self.exponent.unsigned_abs();
        let spare = digits_in(bits_of_product(self.odd, fives)?.saturating_sub(needed_bits));
        let kept = fives.checked_sub(spare)?;
        Some(Decimal {
            digits: self.odd.checked_mul(power_of_five(kept)?)? >> spare,
            exponent: -(kept as i32),
        })
    }
}

/// The length in bits of `factor * 5^fives`, if the leading bits of the factors settle it.
fn bits_of_product(factor: u128, fives: u32) -> Option<u32> {
    if let (Ok(factor), Ok(power)) = (u64::try_from(factor), u64::try_from(power_of_five(fives.min(55))?)) {
        return Some((u128::from(factor) * u128::from(power)).ilog2() + 1);
    }
    let mut leading = 1_u64 << 63;
    let mut bits = 1;
    for factor in [factor, power_of_five(fives / 2)?, power_of_five(fives.div_ceil(2))?] {
        let product = u128::from(leading) * (factor << factor.leading_zeros() >> 64);
        bits += 128 - factor.leading_zeros() - product.leading_zeros();
        leading = (product << product.leading_zeros() >> 64) as u64;
    }
    // Each step rounds down by a few units, which matters only just below a power of two.
    (leading < u64::MAX - 64).then_some(bits)
}

/// `digits * 10^exponent`, which is not zero.
struct Decimal {
    digits: u128,
    exponent: i32,
}

impl Decimal {
    fn drop_digit(&mut self) -> u128 {
        let rest =
            u64::try_from(self.digits).map_or_else(|_| self.digits / 10, |narrow| (narrow / 10).into());
        self.exponent += 1;
        std::mem::replace(&mut self.digits, rest) - rest * 10
    }

    fn nearest(&self, format: FloatFormat) -> Float {
        let unrounded = self.to_binary_in_registers(format).unwrap_or_else(|| {
            let digits = BigUint::from(self.digits);
            let power = big_power_of_five(self.exponent.unsigned_abs());
            match self.exponent {
                0.. => Unrounded::from_big(false, &(digits * power), self.exponent),
                _ => Unrounded::quotient(false, digits, &power, self.exponent),
            }
        });
        unrounded.round(format, Rounding::NearestEven).value
    }

    fn to_binary_in_registers(&self, format: FloatFormat) -> Option<Unrounded> {
        let power = power_of_five(self.exponent.unsigned_abs())?;
        let exponent = self.exponent;
        if exponent >= 0 {
            return Some(Unrounded {
                negative: false,
                significand: self.digits.checked_mul(power)?,
                exponent,
            });
        }
        let scale = (power.ilog2() + format.precision() + 3).saturating_sub(self.digits.ilog2());
        let numerator = (scale <= self.digits.leading_zeros()).then(|| self.digits << scale)?;
        let quotient = numerator / power;
        let significand = quotient | u128::from(quotient * power != numerator);
        Some(Unrounded { negative: false, significand, exponent: exponent - scale as i32 })
    }

    /// Appends the digits without trailing zeros. Gives their number, and the power of ten of the first.
    fn write_digits(&self, out: &mut String) -> (i32, i32) {
        let start = out.len();
        match u64::try_from(self.digits) {
            Ok(narrow) => write_u64(narrow, out),
            Err(_) => out.push_str(&BigUint::from(self.digits).to_str_radix(10)),
        }
        let exponent = self.exponent + (out.len() - start) as i32 - 1;
        out.truncate(out.len() - out.bytes().rev().take_while(|&digit| digit == b'0').count());
        ((out.len() - start) as i32, exponent)
    }

    fn write_short(&self, out: &mut String) {
        let start = out.len();
        let (_, exponent) = self.write_digits(out);
        make_mantissa(start, SHORT_DIGITS as usize, out);
        out.push_str(if exponent < 0 { "e-" } else { "e+" });
        if exponent.abs() < 10 {
            out.push('0');
        }
        write_u64(exponent.unsigned_abs().into(), out);
    }

    /// Returns false where the text is an integer.
    fn write_long(&self, length: u32, out: &mut String) -> bool {
        let start = out.len();
        let (digits, exponent) = self.write_digits(out);
        let trailing_zeros = exponent + 1 - digits;
        if trailing_zeros > MAX_PADDING || exponent >= length as i32 || exponent < -MAX_PADDING {
            make_mantissa(start, 1, out);
            out.push_str(if exponent < 0 { "E-" } else { "E+" });
            write_u64(exponent.unsigned_abs().into(), out);
        } else if trailing_zeros >= 0 {
            return false;
        } else if exponent >= 0 {
            out.insert(start + exponent as usize + 1, '.');
        } else {
            out.insert_str(start, &"0.00"[..1 + exponent.unsigned_abs() as usize]);
        }
        true
    }
}

/// Puts a point after the digit at `start`, and pads the other digits with zeros to `decimals`.
fn make_mantissa(start: usize, decimals: usize, out: &mut String) {
    out.insert(start + 1, '.');
    for _ in out.len()..start + 2 + decimals {
        out.push('0');
    }
}
