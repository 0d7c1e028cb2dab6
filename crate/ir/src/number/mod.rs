//! Integers of any width and floats of every format, as plain values.
//!
//! All arithmetic is done in software, so no result depends on the platform.

mod float;
mod float_arithmetic;
mod float_format;
mod float_text;
mod int;
mod int_text;
mod rounding;

pub use float::Float;
pub use float_format::FloatFormat;
pub use int::{Int, Reading};
pub use int_text::{LiteralError, MAX_DECIMAL_DIGITS, write_i64, write_u64};
pub use rounding::{Rounded, Rounding};
