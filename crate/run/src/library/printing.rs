//! Numbers as C prints them.

use irlab_ir::number::Reading;

use crate::show::item_text;
use crate::{Datum, Fallible, Form, IntKind, Machine, real, unsupported};

/// The most characters that a conversion of `printf` may ask for.
const MAX_WIDTH: usize = 1000;

/// A scalar as `vector.print` writes it.
pub fn number_text(value: &Datum, form: &Form) -> String {
    match *form {
        Form::Float(format) if let Some(float) = value.float(format) => {
            // The host may drop the sign of a NaN.
            let sign = if float.is_negative() { "-" } else { "" };
            format!("{sign}{}", general(real(float).abs(), 6))
        }
        Form::Int(width, kind) if let Some(int) = value.int(width) => {
            let is_unsigned = width == 1 || matches!(kind, IntKind::Unsigned | IntKind::Index);
            let mut text = String::new();
            int.write(if is_unsigned { Reading::Unsigned } else { Reading::Signed }, &mut text);
            text
        }
        _ => item_text(value, form),
    }
}

/// `%e`, of a finite number.
fn scientific(value: f64, precision: usize) -> (String, i32) {
    let text = format!("{value:.precision$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.into(), exponent.parse().unwrap_or(0))
}

fn with_exponent(digits: &str, exponent: i32) -> String {
    format!("{digits}e{}{:02}", if exponent < 0 { '-' } else { '+' }, exponent.abs())
}

/// `%g`, of a number that is not negative.
fn general(value: f64, precision: usize) -> String {
    if !value.is_finite() {
        return if value.is_nan() { "nan" } else { "inf" }.into();
    }
    let trim = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
            .to_owned()
    };
    let precision = precision.max(1);
    let (digits, exponent) = scientific(value, precision - 1);
    if exponent < -4 || exponent >= precision as i32 {
        return with_exponent(&trim(&digits), exponent);
    }
    trim(&format!("{value:.*}", (precision as i32 - 1 - exponent) as usize))
}

/// What `printf` writes.
pub(super) fn format(
    m: &mut Machine,
    template: &str,
    arguments: &[Datum],
    forms: &[Form],
) -> Fallible<String> {
    let mut arguments = arguments.iter().zip(forms);
    let mut out = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('%') {
        out += before;
        let Some(end) = after
            .find(|c: char| !"-+ #0123456789.hlzjt".contains(c))
            .filter(|&end| after.is_char_boundary(end + 1))
        else {
            return unsupported("calls `printf` with a conversion that irlab does not know");
        };
        let conversion = Conversion::read(&after[..end], after.as_bytes()[end]);
        rest = &after[end + 1..];
        if conversion.letter == b'%' {
            out.push('%');
            continue;
        }
        let Some((value, form)) = arguments.next() else {
            return crate::undefined("gives `printf` too few arguments");
        };
        out += &conversion.pad(conversion.text(m, value, form)?);
    }
    Ok(out + rest)
}

struct Conversion<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    /// Of the integer that it takes.
    bits: u32,
    letter: u8,
}

impl<'a> Conversion<'a> {
    fn read(modifiers: &'a str, letter: u8) -> Self {
        let numbers = modifiers.trim_start_matches(['-', '+', ' ', '#', '0']);
        let flags = &modifiers[..modifiers.len() - numbers.len()];
        let sizes = numbers.trim_end_matches(char::is_alphabetic);
        let number = |text: &str| text.parse().unwrap_or(0).min(MAX_WIDTH);
        let (width, precision) = sizes
            .split_once('.')
            .map_or((sizes, None), |(width, precision)| (width, Some(number(precision))));
        let bits = match &numbers[sizes.len()..] {
            "" => 32,
            "h" => 16,
            "hh" => 8,
            _ => 64,
        };
        Self { flags, width: number(width), precision, bits, letter }
    }

    fn text(&self, m: &mut Machine, value: &Datum, form: &Form) -> Fallible<String> {
        if value.is_poison() {
            return Ok(item_text(value, form));
        }
        let unsigned = || {
            Ok::<_, Box<crate::Stop>>(
                value.address()? & u64::MAX >> (64 - self.bits.min(form.width().unwrap_or(64))),
            )
        };
        let digits = self.precision.unwrap_or(1);
        Ok(match self.letter {
            b'd' | b'i' => {
                let number = value.int(self.bits).and_then(|int| int.to_i64()).unwrap_or(0);
                self.signed(number < 0, &format!("{:0digits$}", number.unsigned_abs()))
            }
            b'u' => format!("{:0digits$}", unsigned()?),
            b'x' => format!("{:0digits$x}", unsigned()?),
            b'X' => format!("{:0digits$X}", unsigned()?),
            b'o' => format!("{:0digits$o}", unsigned()?),
            b'p' => format!("{:#x}", value.address()?),
            b'c' => char::from(value.number()? as u8).into(),
            b's' => {
                m.c_string(value.address()?)?.chars().take(self.precision.unwrap_or(usize::MAX)).collect()
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => {
                let Some(float) = form.float_format().and_then(|format| value.float(format)) else {
                    return crate::undefined("gives `printf` another type than its conversion takes");
                };
                let text = self.signed(float.is_negative(), &self.magnitude(real(float).abs()));
                if self.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
            }
            letter => {
                return unsupported(format!(
                    "calls `printf` with `%{}`, which irlab does not know",
                    char::from(letter)
                ));
            }
        })
    }

    fn magnitude(&self, value: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        match self.letter.to_ascii_lowercase() {
            b'f' if value.is_finite() => format!("{value:.precision$}"),
            b'e' if value.is_finite() => {
                let (digits, exponent) = scientific(value, precision);
                with_exponent(&digits, exponent)
            }
            _ => general(value, precision),
        }
    }

    fn signed(&self, is_negative: bool, magnitude: &str) -> String {
        let positive = ["+", " "].into_iter().find(|sign| self.flags.contains(sign)).unwrap_or("");
        [if is_negative { "-" } else { positive }, magnitude].concat()
    }

    fn pad(&self, text: String) -> String {
        let width = self.width;
        if self.flags.contains('-') {
            return format!("{text:<width$}");
        }
        if !self.flags.contains('0') {
            return format!("{text:>width$}");
        }
        let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+', ' '])));
        format!("{sign}{digits:0>rest$}", rest = width.saturating_sub(sign.len()))
    }
}
