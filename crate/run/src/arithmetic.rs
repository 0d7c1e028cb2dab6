//! The arithmetic that several dialects have under their own names.

use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_ir::number::{Float, FloatFormat, Int, Reading, Rounding};

use crate::{Datum, Fallible, Form, undefined, unsupported};

/// What is computed from two numbers. The first few are for floats as well as for integers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Add,
    Sub,
    Mul,
    /// Toward zero.
    Div(Reading),
    Rem(Reading),
    /// Gives the second.
    Replace,

    CeilDiv(Reading),
    FloorDiv,
    And,
    Or,
    Xor,
    Shl,
    Shr(Reading),
    Max(Reading),
    Min(Reading),

    /// These two give NaN if either is one.
    Maximum,
    Minimum,
    /// These two give the other number if one is NaN.
    MaxNum,
    MinNum,
}

/// What the flags of an op promise. If one is broken, its result is poison.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Promises {
    pub no_signed_wrap: bool,
    pub no_unsigned_wrap: bool,
    /// No bits are lost in a division or a shift, or none are in both operands of an or.
    pub is_exact: bool,
    pub no_nans: bool,
    pub no_infinities: bool,
    /// Whether the flags let the result be another float.
    pub leaves_room: bool,
}

impl Promises {
    pub fn exact(is_exact: bool) -> Self {
        Self { is_exact, ..Self::default() }
    }

    pub fn allow(self, float: Float) -> bool {
        !(self.no_nans && float.is_nan() || self.no_infinities && float.is_infinite())
    }

    /// Whether the result is poison, given whether the op wraps in each reading.
    pub fn forbid(self, wraps: impl Fn(Reading) -> bool) -> bool {
        self.no_signed_wrap && wraps(Signed) || self.no_unsigned_wrap && wraps(Unsigned)
    }
}

/// A float as the host has it. Wider ones lose digits.
#[inline]
pub fn real(float: Float) -> f64 {
    match float.format() {
        FloatFormat::F32 => f32::from_bits(float.bits() as u32).into(),
        FloatFormat::F64 => f64::from_bits(float.bits() as u64),
        _ => float.to_f64(),
    }
}

/// The nearest float of a format. Every NaN becomes the same one, since platforms differ in theirs. `None` if the
/// format has no such value.
#[inline]
pub fn round_to(format: FloatFormat, value: f64) -> Option<Float> {
    match format {
        _ if value.is_nan() => Float::nan(format),
        FloatFormat::F32 => Some(Float::from_bits(format, (value as f32).to_bits().into())),
        FloatFormat::F64 => Some(Float::from_bits(format, value.to_bits().into())),
        _ => Some(Float::from_f64(format, value)),
    }
}

/// `a * b + c`, rounded once.
pub(crate) fn fused_multiply_add(a: Float, b: Float, c: Float) -> Option<Float> {
    let format = a.format();
    match format {
        FloatFormat::F32 => {
            round_to(format, libm::fmaf(real(a) as f32, real(b) as f32, real(c) as f32).into())
        }
        _ if format.width() <= 64 => round_to(format, libm::fma(real(a), real(b), real(c))),
        _ => {
            let [a, b, c] =
                [a, b, c].map(|float| float.convert(FloatFormat::F128, Rounding::NearestEven).value);
            Some(a.checked_mul(b)?.checked_add(c)?.convert(format, Rounding::NearestEven).value)
        }
    }
}

impl Operation {
    pub const DIV: Self = Self::Div(Signed);

    /// Computes it for two scalars of a form.
    pub fn apply(self, form: &Form, promises: Promises, a: &Datum, b: &Datum) -> Fallible<Datum> {
        match *form {
            _ if self == Self::Replace => Ok(b.clone()),
            Form::Int(width, _) => self.on_ints(promises, a.int(width), b.int(width)),
            Form::Float(format) => {
                let operands = a.float(format).zip(b.float(format));
                let allowed = operands.filter(|&(a, b)| promises.allow(a) && promises.allow(b));
                let result = allowed.and_then(|(a, b)| self.on_floats(a, b));
                Ok(result.filter(|&result| promises.allow(result)).into())
            }
            _ => unsupported("computes with a kind of value that irlab cannot"),
        }
    }

    /// The same with no promises.
    pub fn plain(self, form: &Form, a: &Datum, b: &Datum) -> Fallible<Datum> {
        self.apply(form, Promises::default(), a, b)
    }

    fn on_ints(self, promises: Promises, a: Option<Int>, b: Option<Int>) -> Fallible<Datum> {
        if let Some(reading) = self.division_reading() {
            check_division(a.as_ref(), b.as_ref(), reading, self)?;
        }
        let (Some(a), Some(b)) = (&a, &b) else { return Ok(Datum::Poison) };
        let wrapping = |compute: fn(&Int, &Int, Reading) -> (Int, bool)| {
            (!promises.forbid(|reading| compute(a, b, reading).1)).then(|| compute(a, b, Unsigned).0)
        };
        let result = match self {
            Self::Add => wrapping(Int::overflowing_add),
            Self::Sub => wrapping(Int::overflowing_sub),
            Self::Mul => wrapping(Int::overflowing_mul),
            Self::Div(reading) => {
                a.checked_div(b, reading).filter(|quotient| !promises.is_exact || quotient * b == *a)
            }
            Self::Rem(reading) => a.checked_rem(b, reading).or_else(|| Some(Int::new(a.width(), 0))),
            Self::CeilDiv(reading) => a.checked_ceil_div(b, reading),
            Self::FloorDiv => a.checked_floor_div(b, Signed),
            Self::And => Some(a & b),
            Self::Or => (!promises.is_exact || (a & b).is_zero()).then(|| a | b),
            Self::Xor => Some(a ^ b),
            Self::Shl => a.checked_shl(b).filter(|shifted| {
                !promises.forbid(|reading| shifted.checked_shr(b, reading).as_ref() != Some(a))
            }),
            Self::Shr(reading) => a
                .checked_shr(b, reading)
                .filter(|shifted| !promises.is_exact || shifted.checked_shl(b).as_ref() == Some(a)),
            Self::Max(reading) => Some(a.max(b, reading)),
            Self::Min(reading) => Some(a.min(b, reading)),
            _ => return unsupported("cannot be run on integers"),
        };
        Ok(result.into())
    }

    fn division_reading(self) -> Option<Reading> {
        match self {
            Self::Div(reading) | Self::Rem(reading) | Self::CeilDiv(reading) => Some(reading),
            Self::FloorDiv => Some(Signed),
            _ => None,
        }
    }

    fn on_floats(self, a: Float, b: Float) -> Option<Float> {
        let format = a.format();
        let result = match self {
            Self::Maximum => Some(a.maximum(b)),
            Self::Minimum => Some(a.minimum(b)),
            Self::MaxNum if a.is_nan() != b.is_nan() => Some(if a.is_nan() { b } else { a }),
            Self::MinNum if a.is_nan() != b.is_nan() => Some(if a.is_nan() { b } else { a }),
            Self::MaxNum => Some(a.maximum(b)),
            Self::MinNum => Some(a.minimum(b)),
            // An `f64` has more than twice the digits of an `f32`, so rounding twice gives the same as once.
            Self::Add if is_native(format) => round_to(format, real(a) + real(b)),
            Self::Sub if is_native(format) => round_to(format, real(a) - real(b)),
            Self::Mul if is_native(format) => round_to(format, real(a) * real(b)),
            Self::Div(_) if is_native(format) => round_to(format, real(a) / real(b)),
            Self::Rem(_) if is_native(format) => round_to(format, libm::fmod(real(a), real(b))),
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div(_) => a.checked_div(b),
            Self::Rem(_) => a.checked_rem(b),
            _ => None,
        };
        result.and_then(|result| if result.is_nan() { Float::nan(format) } else { Some(result) })
    }

    /// The number that leaves any other as it is. `None` where there is none.
    pub fn identity(self, form: &Form) -> Option<Datum> {
        if let Some(format) = form.float_format() {
            let value = match self {
                Self::Add => -0.0,
                Self::Mul => 1.0,
                Self::Maximum => f64::NEG_INFINITY,
                Self::Minimum => f64::INFINITY,
                Self::MaxNum | Self::MinNum => f64::NAN,
                _ => return None,
            };
            return Some(round_to(format, value)?.into());
        }
        let width = form.width()?;
        let value = match self {
            Self::Add | Self::Or | Self::Xor => Int::new(width, 0),
            Self::Mul => Int::new(width, 1),
            Self::And => Int::new(width, -1),
            Self::Max(reading) => Int::min_value(width, reading),
            Self::Min(reading) => Int::max_value(width, reading),
            _ => return None,
        };
        Some(value.into())
    }
}

fn is_native(format: FloatFormat) -> bool {
    matches!(format, FloatFormat::F32 | FloatFormat::F64)
}

fn check_division(
    dividend: Option<&Int>,
    divisor: Option<&Int>,
    reading: Reading,
    operation: Operation,
) -> Fallible {
    let words = |int: Option<&Int>| {
        let mut text = String::new();
        match int {
            Some(int) => int.write(reading, &mut text),
            None => text += "poison",
        }
        text
    };
    let Some(divisor) = divisor else { return undefined(format!("divides {} by poison", words(dividend))) };
    if divisor.is_zero() {
        return undefined(format!("divides {} by zero: a division by zero", words(dividend)));
    }
    let overflows =
        reading == Signed && divisor.is_all_ones() && dividend.is_some_and(|int| int.is_min_value(Signed));
    if overflows && operation != Operation::Rem(Signed) {
        return undefined(format!("divides {} by -1, which overflows", words(dividend)));
    }
    Ok(())
}
