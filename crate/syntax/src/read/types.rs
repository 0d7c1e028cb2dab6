//! Builtin types.

use irlab_ir::builtin::*;
use irlab_ir::number::FloatFormat;
use irlab_ir::{Attr, Declared, Error, List, Result, Span, Type, bail, ensure, error, message};

use crate::{Reader, Token};

const KEYWORDS: [&str; 7] = ["index", "none", "complex", "tuple", "vector", "tensor", "memref"];

/// Longer types are read anew each time.
const MAX_KNOWN_TEXT: usize = 128;

/// The signedness and the digits of `i32`, `si32` or `ui32`.
fn integer_type(word: &str) -> Option<(Signedness, &str)> {
    let (signedness, digits) = match word.split_once('i')? {
        ("", digits) => (Signedness::Signless, digits),
        ("s", digits) => (Signedness::Signed, digits),
        ("u", digits) => (Signedness::Unsigned, digits),
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some((signedness, digits))
}

impl<'c> Reader<'c> {
    /// Whether a type starts here.
    pub fn at_type(&self) -> bool {
        let text = self.text();
        match self.token() {
            Token::Word if self.known_types.get(text.as_bytes()).is_some() => true,
            Token::Word => {
                integer_type(text).is_some()
                    || KEYWORDS.contains(&text)
                    || FloatFormat::from_name(text).is_some()
            }
            token => token == Token::Bang || text == "(",
        }
    }

    pub fn ty(&mut self) -> Result<Type> {
        match self.token() {
            Token::Word => self.keyword_type(),
            Token::Bang => self.nested(Self::dialect_type),
            _ if self.at("(") => self.nested(Self::function_type),
            _ => Err(self.expected("a type")),
        }
    }

    /// `(a, b)`, or one type that is not a function's.
    pub fn result_types(&mut self) -> Result<List<Type>> {
        if self.at("(") { self.list("(", ")", Self::ty) } else { Ok(List::from_slice(&[self.ty()?])) }
    }

    /// `(a, b) -> c`, without interning a function type.
    pub fn signature(&mut self) -> Result<(List<Type>, List<Type>)> {
        let inputs = self.list("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok((inputs, self.result_types()?))
    }

    fn function_type(&mut self) -> Result<Type> {
        let start = self.span();
        let (inputs, results) = self.signature()?;
        self.placed(start, FunctionType { inputs, results }.checked(self.cx))
    }

    /// Most types of a program are spelled many times, and are read only the first.
    fn keyword_type(&mut self) -> Result<Type> {
        let start = self.cursor.start;
        let rest = &self.source.as_bytes()[self.cursor.start..];
        let has_brackets = rest.get(self.cursor.end - start) == Some(&b'<');
        let is_next = |(text, _): &(&[u8], Type)| rest.get(..text.len()).is_some_and(|next| next == *text);
        let (text, known) = match self.latest_type.filter(|latest| has_brackets && is_next(latest)) {
            Some((text, ty)) => (text, Some(ty)),
            None => {
                let text = if has_brackets { self.likely_type_text() } else { self.bytes() };
                (text, self.known_types.get(text).copied())
            }
        };
        let Some(ty) = known else { return self.remember_type(text) };
        if text.ends_with(b">") {
            self.latest_type = Some((text, ty));
        }
        self.seek(start + text.len());
        Ok(ty)
    }

    #[inline(never)]
    fn remember_type(&mut self, text: &'c [u8]) -> Result<Type> {
        let end = self.cursor.start + text.len();
        let ty = self.nested(Self::new_keyword_type)?;
        if self.cursor.previous_end == end {
            self.known_types.set(text, ty);
        }
        Ok(ty)
    }

    /// The current word, with the angle brackets after it if they close soon.
    fn likely_type_text(&self) -> &'c [u8] {
        let rest = &self.source.as_bytes()[self.cursor.start..];
        let word = self.cursor.end - self.cursor.start;
        let mut depth = 0;
        let brackets = rest[word..].iter().take(MAX_KNOWN_TEXT).position(|&byte| {
            depth += i32::from(byte == b'<') - i32::from(byte == b'>');
            depth <= 0
        });
        &rest[..word + brackets.filter(|&last| last > 0).map_or(0, |last| last + 1)]
    }

    fn new_keyword_type(&mut self) -> Result<Type> {
        let cx = self.cx;
        let start = self.span();
        let made = match self.text() {
            "tensor" => self.angled(Self::tensor),
            "memref" => self.angled(Self::memref),
            "vector" => self.angled(Self::vector),
            "complex" => self.angled(Self::ty).map(|element| ComplexType { element }.checked(cx)),
            "tuple" => {
                self.bump();
                self.list("<", ">", Self::ty).map(|elements| TupleType { elements }.checked(cx))
            }
            _ => return self.scalar_type(),
        }?;
        self.placed(start, made)
    }

    fn scalar_type(&mut self) -> Result<Type> {
        let cx = self.cx;
        let word = self.text();
        let ty = if let Some((signedness, digits)) = integer_type(word) {
            let width = digits.parse().unwrap_or(u32::MAX);
            IntegerType { width, signedness }.checked(cx).map_err(|error| error.at(self.span()))?
        } else if let Some(format) = FloatFormat::from_name(word) {
            cx.float_type(format)
        } else if word == "index" {
            cx.index_type()
        } else if word == "none" {
            NoneType {}.intern(cx)
        } else {
            return Err(self.unknown_type());
        };
        self.bump();
        Ok(ty)
    }

    fn unknown_type(&self) -> Error {
        let known =
            KEYWORDS.into_iter().chain(FloatFormat::ALL.map(FloatFormat::name)).chain(["i1", "i32", "i64"]);
        self.expected("a type").suggest(self.text(), known)
    }

    // The readers of shaped types give an outer error for bad syntax, and an inner one for an invalid
    // type, which their caller places on the whole of it.

    fn vector(&mut self) -> Result<Result<Type>> {
        let mut shape = List::new();
        let mut scalable = List::new();
        while self.token() == Token::Integer || self.at("[") {
            let is_scalable = self.eat("[");
            let (size, mut end) = self.size()?;
            if is_scalable {
                self.seek(end);
                ensure!(self.at("]"), at self.span(), "missing `]` closing scalable dimension");
                end = self.cursor.end;
            }
            self.cross(end)?;
            shape.push(size);
            scalable.push(is_scalable);
        }
        ensure!(!self.at("?"), at self.span(), "vector types must have positive constant sizes");
        Ok(VectorType { shape, scalable, element: self.ty()? }.checked(self.cx))
    }

    fn tensor(&mut self) -> Result<Result<Type>> {
        let shape = self.shape()?;
        let (element, span) = self.spanned_type()?;
        let encoding = if self.eat(",") && !self.at(">") { Some(self.attr()?) } else { None };
        check_tensor_element(self.cx, element).map_err(|error| error.at(span))?;
        Ok(match shape {
            Some(shape) => TensorType { shape, element, encoding }.checked(self.cx),
            None if encoding.is_some() => Err(error!("cannot apply encoding to unranked tensor")),
            None => UnrankedTensorType { element }.checked(self.cx),
        })
    }

    fn memref(&mut self) -> Result<Result<Type>> {
        let cx = self.cx;
        let shape = self.shape()?;
        let (element, span) = self.spanned_type()?;
        check_memref_element(cx, element).map_err(|error| error.at(span))?;
        let (layout, memory_space) = self.layout_and_memory_space()?;
        Ok(match shape {
            Some(shape) => MemRefType::new(cx, shape, element, layout, memory_space).checked(cx),
            None if layout.is_some() => Err(error!("cannot have a layout for unranked memref type")),
            None => UnrankedMemRefType::new(cx, element, memory_space).checked(cx),
        })
    }

    fn layout_and_memory_space(&mut self) -> Result<(Option<Attr>, Option<Attr>)> {
        let mut layout = None;
        let mut memory_space = None;
        while self.eat(",") {
            let start = self.span();
            let attr = self.attr()?;
            let span = self.span_since(start);
            match (attr.interface::<MemRefLayout>(self.cx), memory_space) {
                (Some(_), None) => layout = Some(attr),
                (None, None) => memory_space = Some(attr),
                (Some(_), Some(_)) => bail!(at span, "expected memory space to be last in memref type"),
                (None, Some(_)) => bail!(at span, "multiple memory spaces specified in memref type"),
            }
        }
        Ok((layout, memory_space))
    }

    fn spanned_type(&mut self) -> Result<(Type, Span)> {
        let start = self.span();
        Ok((self.ty()?, self.span_since(start)))
    }

    /// `4x?x`, or `*x` for an unknown rank.
    fn shape(&mut self) -> Result<Option<List<i64>>> {
        if self.at("*") {
            self.cross(self.cursor.end)?;
            Ok(None)
        } else {
            self.dimensions().map(Some)
        }
    }

    /// Sizes that are each followed by an `x`, as in `4x?x`. There may be none.
    pub fn dimensions(&mut self) -> Result<List<i64>> {
        let mut shape = List::new();
        loop {
            let (size, end) = match self.token() {
                Token::Integer => self.size()?,
                _ if self.at("?") => (DYNAMIC, self.cursor.end),
                _ if self.at("-") => {
                    let help = message!("a size that is not known is written `?`");
                    return Err(error!("a dimension cannot be negative").at(self.span()).help(help));
                }
                _ => return Ok(shape),
            };
            self.cross(end)?;
            shape.push(size);
        }
    }

    /// The size that starts here, and its end. `0xf32` is one token, but the size is only its `0`.
    fn size(&self) -> Result<(i64, usize)> {
        if self.token() != Token::Integer {
            return Err(self.unexpected(message!("a size")));
        }
        let digits = if self.text().starts_with("0x") { "0" } else { self.text() };
        let Ok(size) = digits.parse() else {
            bail!(at self.span(), "invalid dimension: a size is less than 2^63")
        };
        Ok((size, self.cursor.start + digits.len()))
    }

    /// Goes on after the `x` that follows `end`, without taking all the rest of the shape for a word.
    fn cross(&mut self, mut end: usize) -> Result {
        if !self.source[end..].starts_with('x') {
            self.seek(end);
            if !self.text().starts_with('x') {
                return Err(self.expected("`x` in dimension list"));
            }
            end = self.cursor.start;
        }
        self.seek(end + 1);
        Ok(())
    }
}
