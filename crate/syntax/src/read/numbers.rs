//! Numbers, whose meaning depends on a type that often comes after them.

use irlab_ir::builtin::{FloatAttr, IntegerAttr};
use irlab_ir::number::{Float, FloatFormat, Int, LiteralError, Reading};
use irlab_ir::{Attr, Declared, Error, Result, Span, Type, bail, ensure, error, message};

use crate::{Reader, Token};

/// A number, `true`, `false` or a string, not yet given a type.
#[derive(Clone, Copy)]
pub(super) struct Literal {
    pub token: Token,
    negative: bool,
    /// The range of the token, without the sign.
    start: u32,
    end: u32,
}

/// What it takes to read the literals of an integer, index or float type.
#[derive(Clone, Copy)]
pub(super) enum Scalar {
    Int(IntRange),
    Float(FloatFormat),
}

#[derive(Clone, Copy)]
pub(super) struct IntRange {
    ty: Type,
    width: u32,
    /// How a literal without a sign has to fit. For a signless type, it may use every bit.
    positive: Reading,
    is_unsigned: bool,
}

impl<'c> Reader<'c> {
    /// An integer with an optional minus sign.
    pub fn integer(&mut self) -> Result<i64> {
        let start = self.span();
        let negative = self.eat("-");
        let magnitude = i128::from(self.unsigned::<u64>("an integer")?);
        i64::try_from(if negative { -magnitude } else { magnitude })
            .map_err(|_| error!("integer value too large for 64 bits").at(self.span_since(start)))
    }

    /// An integer without a sign, which errors call `what`.
    pub(super) fn unsigned<T: TryFrom<u64>>(&mut self, what: &str) -> Result<T> {
        let span = self.span();
        let text = self.take(Token::Integer, what)?;
        let value = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u64::from_str_radix(hex, 16));
        let value = value.ok().and_then(|value| T::try_from(value).ok());
        value.ok_or_else(|| error!("this is too large for {}", what).at(span))
    }

    /// A number, and its type unless that is `known`.
    pub(super) fn number_attr(&mut self, known: Option<Type>) -> Result<Attr> {
        let cx = self.cx;
        let literal = self.literal()?;
        let ty = match self.attr_type(known)? {
            Some(ty) => ty,
            None if literal.token == Token::Float => cx.float_type(FloatFormat::F64),
            None => cx.int_type(64),
        };
        match self.scalar(ty) {
            Some(Scalar::Float(format)) => {
                Ok(FloatAttr { value: self.float(literal, format)?, ty }.intern(cx))
            }
            Some(Scalar::Int(range)) => Ok(IntegerAttr { value: self.int(literal, range)?, ty }.intern(cx)),
            None => bail!(at self.span_of(literal), "a number is not valid for the type {}", ty),
        }
    }

    pub(super) fn literal(&mut self) -> Result<Literal> {
        let negative = self.eat("-");
        let token = self.token();
        let Span { start, end, .. } = self.span();
        match token {
            Token::Integer | Token::Float => {}
            _ if negative => return Err(self.expected("an integer or floating point literal")),
            _ if token == Token::String || self.at("true") || self.at("false") => {}
            _ => return Err(self.unexpected(message!("an element literal, such as `1` or `2.5`"))),
        }
        self.advance();
        Ok(Literal { token, negative, start, end })
    }

    pub(super) fn span_of(&self, Literal { start, end, .. }: Literal) -> Span {
        Span { file: self.file, start, end }
    }

    pub(super) fn text_of(&self, literal: Literal) -> &'c str {
        &self.source[self.span_of(literal).range()]
    }

    pub(super) fn scalar(&self, ty: Type) -> Option<Scalar> {
        let Some(width) = ty.int_width(self.cx) else { return ty.float_format(self.cx).map(Scalar::Float) };
        let reading = ty.reading(self.cx);
        let positive = if ty.signless_width(self.cx).is_some() { Reading::Unsigned } else { reading };
        Some(Scalar::Int(IntRange { ty, width, positive, is_unsigned: reading == Reading::Unsigned }))
    }

    /// Appends the bytes of a literal.
    pub(super) fn pack(&self, literal: Literal, scalar: Scalar, data: &mut Vec<u8>) -> Result {
        match scalar {
            Scalar::Float(format) => self.float(literal, format)?.write_le_bytes(data),
            Scalar::Int(range) => self.int(literal, range)?.write_le_bytes(data),
        }
        Ok(())
    }

    fn int(&self, literal: Literal, IntRange { ty, width, positive, is_unsigned }: IntRange) -> Result<Int> {
        let span = self.span_of(literal);
        let text = self.text_of(literal);
        match literal.token {
            Token::Integer => {}
            Token::Word if width == 1 => return Ok(Int::from_bool(text == "true")),
            Token::Word => bail!(at span, "expected i1 type for `true` or `false` values, not {}", ty),
            Token::Float => bail!(at span, "floating point value not valid for the integer type {}", ty),
            _ => bail!(at span, "expected an integer of the type {}, but found a string", ty),
        }
        ensure!(
            !(literal.negative && is_unsigned),
            at span, "negative integer literal not valid for the unsigned integer type {}", ty
        );
        Int::from_literal(width, text, literal.negative, positive)
            .map_err(|why| refusal(why, text, ty).at(span))
    }

    fn float(&self, literal: Literal, format: FloatFormat) -> Result<Float> {
        let span = self.span_of(literal);
        let text = self.text_of(literal);
        match literal.token {
            Token::Float if let Some(value) = Float::from_literal(format, text, literal.negative) => {
                Ok(value)
            }
            Token::Integer if let Some(hex) = text.strip_prefix("0x") => {
                ensure!(!literal.negative, at span, "hexadecimal float literal should not have a leading minus");
                let bits = u128::from_str_radix(hex, 16).ok();
                let value = bits
                    .map(|bits| Float::from_bits(format, bits))
                    .filter(|value| Some(value.bits()) == bits);
                value.ok_or_else(|| {
                    error!("hexadecimal float constant out of range for `{}`", format.name()).at(span)
                })
            }
            Token::Integer => Err(error!("unexpected decimal integer literal for a floating point value")
                .at(span)
                .help(message!("add a trailing dot to make the literal a float"))),
            _ => bail!(at span, "expected floating point literal for `{}`", format.name()),
        }
    }
}

fn refusal(why: LiteralError, text: &str, ty: Type) -> Error {
    match why {
        LiteralError::OutOfRange if text == "0" => error!("an integer has no negative zero; write `0`"),
        LiteralError::OutOfRange => error!("integer constant out of range for {}", ty),
        _ => error!("{}", why.to_string()),
    }
}

/// The bytes of a string such as `"0x1F00"`.
pub(super) fn hex_bytes(string: &[u8]) -> Option<Vec<u8>> {
    let (pairs, []) = string.strip_prefix(b"0x")?.as_chunks() else { return None };
    // A letter has bit 6 set, and its low bits count from 1.
    let digit = |byte: u8| (byte & 0xF) + 9 * (byte >> 6);
    let is_hex = pairs.as_flattened().iter().fold(true, |all, byte| all & byte.is_ascii_hexdigit());
    is_hex.then(|| pairs.iter().map(|&[high, low]| digit(high) << 4 | digit(low)).collect())
}
