//! Fixed-width integers and their arithmetic.

use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

use num_bigint::{BigInt, Sign};

use Reading::{Signed, Unsigned};

/// How the bits of an [`Int`] are read as a number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Reading {
    Signed,
    Unsigned,
}

/// A two's-complement integer of a fixed width, which may be 0.
///
/// The operators `+ - * & | ^ !` work on references, and wrap. The operands of a binary operation
/// should be equally wide; the result is as wide as the left one.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Int {
    width: u32,
    value: Value,
}

/// The signed reading, which keeps small numbers of a huge width small.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
enum Value {
    /// Exactly the widths up to 64.
    Inline(i64),
    Wide(Box<BigInt>),
}

impl Int {
    /// Sign-extends or truncates `value`.
    #[inline]
    pub fn new(width: u32, value: i64) -> Int {
        let value = match width {
            0 => Value::Inline(0),
            1..=64 => Value::Inline(value << (64 - width) >> (64 - width)),
            _ => Value::Wide(Box::new(value.into())),
        };
        Int { width, value }
    }

    /// Zero-extends or truncates `value`.
    #[inline]
    pub fn from_u64(width: u32, value: u64) -> Int {
        if width <= 64 { Int::new(width, value as i64) } else { Int::wrap(width, value.into()) }
    }

    /// An integer of width 1.
    pub fn from_bool(value: bool) -> Int {
        Int::new(1, value.into())
    }

    /// Zero-extends or truncates little-endian bytes.
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Int {
        if width > 64 {
            return Int::wrap(width, BigInt::from_bytes_le(Sign::Plus, bytes));
        }
        Int::from_u64(width, bytes.iter().take(8).rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    /// The low `width` bits of `value`.
    pub(super) fn wrap(width: u32, mut value: BigInt) -> Int {
        if value.bits() >= u64::from(width) {
            let modulus = BigInt::from(1) << width;
            value &= &modulus - 1;
            if width > 0 && value.bit(u64::from(width) - 1) {
                value -= modulus;
            }
        }
        match i64::try_from(&value) {
            Ok(value) => Int::new(width, value),
            Err(_) => Int { width, value: Value::Wide(Box::new(value)) },
        }
    }

    /// The least value of this width.
    pub fn min_value(width: u32, reading: Reading) -> Int {
        !&Int::max_value(width, reading)
    }

    /// The greatest value of this width.
    pub fn max_value(width: u32, reading: Reading) -> Int {
        let ones = Int::new(width, -1);
        match reading {
            Signed => ones.shift_right(1, Unsigned),
            Unsigned => ones,
        }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    /// The signed reading, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match &self.value {
            Value::Inline(value) => Some(*value),
            Value::Wide(value) => i64::try_from(&**value).ok(),
        }
    }

    /// The unsigned reading, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.value {
            Value::Inline(_) => self.inline(Unsigned).map(|value| value as u64),
            Value::Wide(value) => u64::try_from(&**value).ok(),
        }
    }

    #[inline]
    fn inline(&self, reading: Reading) -> Option<i128> {
        let Value::Inline(value) = self.value else { return None };
        let mask = if reading == Signed { -1 } else { (1 << self.width) - 1 };
        Some(i128::from(value) & mask)
    }

    pub(super) fn to_big(&self, reading: Reading) -> BigInt {
        let signed = match &self.value {
            Value::Inline(value) => BigInt::from(*value),
            Value::Wide(value) => (**value).clone(),
        };
        if reading == Unsigned && self.is_negative() {
            signed + (BigInt::from(1) << self.width)
        } else {
            signed
        }
    }

    /// Appends `ceil(width / 8)` bytes. Bits beyond the width are zero.
    pub fn write_le_bytes(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.width.div_ceil(8) as usize;
        match self.to_u64() {
            Some(value) => out.extend_from_slice(&value.to_le_bytes()),
            None => out.extend(self.to_big(Unsigned).magnitude().to_bytes_le()),
        }
        out.resize(end, 0);
    }

    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    /// Whether the unsigned reading is 1.
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    /// Whether no bit is clear.
    pub fn is_all_ones(&self) -> bool {
        self.width == 0 || self.to_i64() == Some(-1)
    }

    /// Whether the sign bit is set.
    pub fn is_negative(&self) -> bool {
        match &self.value {
            Value::Inline(value) => *value < 0,
            Value::Wide(value) => value.sign() == Sign::Minus,
        }
    }

    pub fn is_min_value(&self, reading: Reading) -> bool {
        *self == Int::min_value(self.width, reading)
    }

    pub fn is_max_value(&self, reading: Reading) -> bool {
        *self == Int::max_value(self.width, reading)
    }

    pub fn compare(&self, other: &Int, reading: Reading) -> Ordering {
        match (self.inline(reading), other.inline(reading)) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.to_big(reading).cmp(&other.to_big(reading)),
        }
    }

    /// The lesser of the two.
    pub fn min(&self, other: &Int, reading: Reading) -> Int {
        if self.compare(other, reading).is_le() { self } else { other }.clone()
    }

    /// The greater of the two.
    pub fn max(&self, other: &Int, reading: Reading) -> Int {
        if self.compare(other, reading).is_ge() { self } else { other }.clone()
    }

    /// Truncates to `width`, or extends as `reading` says.
    pub fn resize(&self, width: u32, reading: Reading) -> Int {
        match self.inline(reading) {
            Some(value) if width <= 64 => Int::new(width, value as i64),
            _ => Int::wrap(width, self.to_big(reading)),
        }
    }

    pub fn sext(&self, width: u32) -> Int {
        self.resize(width, Signed)
    }

    pub fn zext(&self, width: u32) -> Int {
        self.resize(width, Unsigned)
    }

    pub fn trunc(&self, width: u32) -> Int {
        self.resize(width, Signed)
    }

    /// Works out the exact result, wraps it, and tells whether that changed it.
    fn combine(
        &self,
        other: &Int,
        reading: Reading,
        inline: fn(i128, i128) -> i128,
        wide: fn(&BigInt, &BigInt) -> BigInt,
    ) -> (Int, bool) {
        if let (Some(left), Some(right)) = (self.inline(reading), other.inline(reading)) {
            let exact = inline(left, right);
            let wrapped = Int::new(self.width, exact as i64);
            let overflows = wrapped.inline(reading) != Some(exact);
            return (wrapped, overflows);
        }
        let exact = wide(&self.to_big(reading), &other.to_big(reading));
        let wrapped = Int::wrap(self.width, exact.clone());
        let overflows = wrapped.to_big(reading) != exact;
        (wrapped, overflows)
    }

    /// The wrapped sum, and whether it overflowed.
    pub fn overflowing_add(&self, other: &Int, reading: Reading) -> (Int, bool) {
        self.combine(other, reading, |a, b| a + b, |a, b| a + b)
    }

    /// The wrapped difference, and whether it overflowed.
    pub fn overflowing_sub(&self, other: &Int, reading: Reading) -> (Int, bool) {
        self.combine(other, reading, |a, b| a - b, |a, b| a - b)
    }

    /// The wrapped product, and whether it overflowed.
    pub fn overflowing_mul(&self, other: &Int, reading: Reading) -> (Int, bool) {
        // A product of two u64 that wraps an i128 comes out negative, and so still counts as an overflow.
        self.combine(other, reading, i128::wrapping_mul, |a, b| a * b)
    }

    /// The upper half of the product at twice the width.
    pub fn mul_high(&self, other: &Int, reading: Reading) -> Int {
        Int::wrap(self.width, (self.to_big(reading) * other.to_big(reading)) >> self.width)
    }

    /// Divides, rounding toward zero. `None` for a zero divisor and on overflow.
    pub fn checked_div(&self, divisor: &Int, reading: Reading) -> Option<Int> {
        if divisor.is_zero() {
            return None;
        }
        let (quotient, overflows) = self.combine(divisor, reading, |a, b| a / b, |a, b| a / b);
        (!overflows).then_some(quotient)
    }

    /// The remainder, with the sign of `self`. `None` for a zero divisor.
    pub fn checked_rem(&self, divisor: &Int, reading: Reading) -> Option<Int> {
        (!divisor.is_zero()).then(|| self.combine(divisor, reading, |a, b| a % b, |a, b| a % b).0)
    }

    /// Divides, rounding up. `None` for a zero divisor and on overflow.
    pub fn checked_ceil_div(&self, divisor: &Int, reading: Reading) -> Option<Int> {
        let is_positive = reading == Unsigned || self.is_negative() == divisor.is_negative();
        self.divide_and_step(divisor, reading, is_positive.into())
    }

    /// Divides, rounding down. `None` for a zero divisor and on overflow.
    pub fn checked_floor_div(&self, divisor: &Int, reading: Reading) -> Option<Int> {
        let is_negative = reading == Signed && self.is_negative() != divisor.is_negative();
        self.divide_and_step(divisor, reading, -i64::from(is_negative))
    }

    /// Divides toward zero, and adds `step` if there is a remainder.
    fn divide_and_step(&self, divisor: &Int, reading: Reading, step: i64) -> Option<Int> {
        let quotient = self.checked_div(divisor, reading)?;
        let is_exact = self.checked_rem(divisor, reading)?.is_zero();
        Some(if is_exact { quotient } else { &quotient + &Int::new(self.width, step) })
    }

    /// Shifts by any amount; the width or more gives zero.
    pub fn shift_left(&self, amount: u32) -> Int {
        let amount = amount.min(self.width);
        match self.inline(Signed) {
            Some(value) => Int::new(self.width, (value << amount) as i64),
            None => Int::wrap(self.width, self.to_big(Signed) << amount),
        }
    }

    /// Shifts by any amount, arithmetically if signed and logically if not.
    pub fn shift_right(&self, amount: u32, reading: Reading) -> Int {
        let amount = amount.min(self.width);
        match self.inline(reading) {
            Some(value) => Int::new(self.width, (value >> amount) as i64),
            None => Int::wrap(self.width, self.to_big(reading) >> amount),
        }
    }

    /// `None` if `amount` is the width or more.
    pub fn checked_shl(&self, amount: &Int) -> Option<Int> {
        Some(self.shift_left(self.shift_amount(amount)?))
    }

    /// `None` if `amount` is the width or more.
    pub fn checked_shr(&self, amount: &Int, reading: Reading) -> Option<Int> {
        Some(self.shift_right(self.shift_amount(amount)?, reading))
    }

    fn shift_amount(&self, amount: &Int) -> Option<u32> {
        u32::try_from(amount.to_u64()?).ok().filter(|&amount| amount < self.width)
    }

    pub fn leading_zeros(&self) -> u32 {
        self.width - self.to_big(Unsigned).bits() as u32
    }

    pub fn trailing_zeros(&self) -> u32 {
        self.to_big(Signed).trailing_zeros().map_or(self.width, |count| count as u32)
    }

    pub fn count_ones(&self) -> u32 {
        self.to_big(Unsigned).magnitude().count_ones() as u32
    }

    /// The magnitude of the signed reading. The least value is its own magnitude.
    pub fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }
}

macro_rules! wrapping_operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for &Int {
            type Output = Int;

            fn $method(self, other: &Int) -> Int {
                self.combine(other, Signed, |a, b| a.$method(b), |a, b| a.$method(b)).0
            }
        }
    )*};
}

wrapping_operators!(Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Neg for &Int {
    type Output = Int;

    fn neg(self) -> Int {
        &Int::new(self.width, 0) - self
    }
}

impl Not for &Int {
    type Output = Int;

    fn not(self) -> Int {
        &Int::new(self.width, -1) - self
    }
}
