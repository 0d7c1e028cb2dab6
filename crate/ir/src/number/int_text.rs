//! Reading and writing integers.

use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::{Int, Reading};

/// The length of the longest decimal literal, since converting one takes quadratic time.
/// Hexadecimal literals have no limit, and longer numbers are written that way.
pub const MAX_DECIMAL_DIGITS: usize = 100_000;

/// A number of at most this many bits has at most [`MAX_DECIMAL_DIGITS`] digits.
const MAX_DECIMAL_BITS: u64 = MAX_DECIMAL_DIGITS as u64 * 33_219 / 10_000;

/// Why an integer literal was refused.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum LiteralError {
    Malformed,
    OutOfRange,
    TooLong,
}

impl fmt::Display for LiteralError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => f.write_str("expected a decimal or hexadecimal integer"),
            Self::OutOfRange => f.write_str("integer constant out of range"),
            Self::TooLong => {
                write!(
                    f,
                    "a decimal integer has at most {MAX_DECIMAL_DIGITS} digits; write it in hexadecimal"
                )
            }
        }
    }
}

impl std::error::Error for LiteralError {}

impl Int {
    /// Reads decimal digits, or hexadecimal ones after `0x`.
    ///
    /// A `negative` literal must be a negative number of this width. Any other must fit `reading`,
    /// so signless types, which take both 255 and -1 as an `i8`, ask for [`Reading::Unsigned`].
    pub fn from_literal(
        width: u32,
        literal: &str,
        negative: bool,
        reading: Reading,
    ) -> Result<Int, LiteralError> {
        let (digits, radix) = literal.strip_prefix("0x").map_or((literal, 10), |digits| (digits, 16));
        if !digits.bytes().all(|byte| char::from(byte).is_digit(radix)) {
            return Err(LiteralError::Malformed);
        }
        let (magnitude, bits) = match u64::from_str_radix(digits, radix) {
            Ok(small) => (Int::from_u64(width, small), u64::from(u64::BITS - small.leading_zeros())),
            Err(_) if radix == 10 && digits.len() > MAX_DECIMAL_DIGITS => return Err(LiteralError::TooLong),
            Err(_) => {
                let big = BigUint::parse_bytes(digits.as_bytes(), radix).ok_or(LiteralError::Malformed)?;
                let bits = big.bits();
                (Int::wrap(width, BigInt::from(big)), bits)
            }
        };
        let value = if negative { -&magnitude } else { magnitude };
        let keeps_sign = value.is_negative() == negative || (!negative && reading == Reading::Unsigned);
        if bits <= u64::from(width) && keeps_sign { Ok(value) } else { Err(LiteralError::OutOfRange) }
    }

    /// Appends the value in decimal, or in hexadecimal if a decimal literal could not be read back.
    pub fn write(&self, reading: Reading, out: &mut String) {
        match reading {
            Reading::Signed if let Some(value) = self.to_i64() => write_i64(value, out),
            Reading::Unsigned if let Some(value) = self.to_u64() => write_u64(value, out),
            _ => {
                if reading == Reading::Signed && self.is_negative() {
                    out.push('-');
                }
                let (_, magnitude) = self.to_big(reading).into_parts();
                let (prefix, radix) = if magnitude.bits() > MAX_DECIMAL_BITS { ("0x", 16) } else { ("", 10) };
                out.push_str(prefix);
                out.push_str(&magnitude.to_str_radix(radix));
            }
        }
    }
}

/// The signed reading.
impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(Reading::Signed, &mut text);
        f.write_str(&text)
    }
}

/// Appends `value` in decimal, without the cost of `fmt`.
pub fn write_i64(value: i64, out: &mut String) {
    if value < 0 {
        out.push('-');
    }
    write_u64(value.unsigned_abs(), out);
}

/// Appends `value` in decimal, without the cost of `fmt`.
#[inline]
pub fn write_u64(value: u64, out: &mut String) {
    // The mask shows the compiler that the character takes one byte.
    if value < 10 { out.push(char::from(b'0' | value as u8 & 0xF)) } else { write_triples(value, out) }
}

fn write_triples(value: u64, out: &mut String) {
    let thousands = value / 1000;
    let rest = (value % 1000) as usize;
    if thousands > 0 {
        write_u64(thousands, out);
    }
    let skipped = if thousands > 0 { 0 } else { usize::from(rest < 100) + usize::from(rest < 10) };
    // A copy of fixed size is a few instructions, where any other is a call.
    let end = out.len() + 3 - skipped;
    out.push_str(&TRIPLES[3 * rest + skipped..][..3]);
    out.truncate(end);
}

/// `000001002…999`
static TRIPLES: &str = {
    const DIGITS: [u8; 3000] = {
        let mut digits = [0; 3000];
        let mut at = 0;
        while at < digits.len() {
            digits[at] = b'0' + (at / 3 / [100, 10, 1][at % 3] % 10) as u8;
            at += 1;
        }
        digits
    };
    if let Ok(text) = str::from_utf8(&DIGITS) { text } else { "" }
};
