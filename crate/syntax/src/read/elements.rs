//! `dense`, `sparse`, `dense_resource` and `array`.

use irlab_ir::builtin::*;
use irlab_ir::{Attr, Declared, List, Result, Span, Type, bail, count, ensure, error, message};

use super::numbers::{Literal, hex_bytes};
use crate::{Reader, Token, lexer};

/// The most bytes that the elements of one literal may take, since a digit can stand for a huge integer.
const MAX_DATA: u64 = 1 << 28;

/// The text of elements, which is read before their type.
struct Elements {
    span: Span,
    /// Empty for a single element without brackets, and for no text at all.
    shape: List<i64>,
    /// Two for each complex element.
    literals: Vec<Literal>,
    /// How many elements are in parentheses.
    pairs: usize,
}

impl Reader<'_> {
    pub(super) fn dense_attr(&mut self, known: Option<Type>) -> Result<Attr> {
        let elements = self.angled(Self::optional_elements)?;
        let ty = self.elements_type(known)?;
        self.dense(&elements, ty)
    }

    /// `sparse<indices, values> : type`
    pub(super) fn sparse_attr(&mut self, known: Option<Type>) -> Result<Attr> {
        let (indices, values) = self.angled(|reader| {
            let indices = reader.optional_elements()?;
            if indices.shape.is_empty() && indices.literals.is_empty() {
                return Ok((indices, reader.optional_elements()?));
            }
            reader.expect(",")?;
            Ok((indices, reader.elements()?))
        })?;
        let cx = self.cx;
        let ty = self.elements_type(known)?;
        let rank = elements_shape(cx, ty)?.len() as i64;
        let tensor = |elements: &Elements, default: &[i64], element| {
            let shape = List::from_slice(if elements.shape.is_empty() { default } else { &elements.shape });
            TensorType { shape, element, encoding: None }.checked(cx)
        };
        let rows = indices.shape.first().copied().unwrap_or(indices.literals.len() as i64);
        let indices = self.dense(&indices, tensor(&indices, &[rows, rank], cx.int_type(64))?)?;
        let values = self.dense(&values, tensor(&values, &[rows], ty.element_or_self(cx))?)?;
        SparseElementsAttr { indices, values, ty }.checked(cx)
    }

    pub(super) fn dense_resource_attr(&mut self, known: Option<Type>) -> Result<Attr> {
        let key = self.cx.name(self.angled(|reader| reader.word_or_string("the key of a resource"))?);
        DenseResourceAttr { key, ty: self.elements_type(known)? }.checked(self.cx)
    }

    /// The `i32: 1, 2` of an `array`.
    pub(super) fn dense_array(&mut self) -> Result<Attr> {
        let start = self.span();
        let element = self.ty()?;
        let empty = self.placed(start, DenseArrayAttr { element, data: Box::default() }.checked(self.cx))?;
        if self.at(">") {
            return Ok(empty);
        }
        self.expect(":")?;
        let literals = self.separated(Self::literal)?;
        DenseArrayAttr { element, data: self.pack_all(&literals, element)?.into() }.checked(self.cx)
    }

    fn elements_type(&mut self, known: Option<Type>) -> Result<Type> {
        self.attr_type(known)?.ok_or_else(|| self.expected("`:` and the type of the elements"))
    }

    fn optional_elements(&mut self) -> Result<Elements> {
        if !self.at(">") {
            return self.elements();
        }
        Ok(Elements { span: self.span(), shape: List::new(), literals: Vec::new(), pairs: 0 })
    }

    /// One element, or lists of equal shape nested to any depth.
    fn elements(&mut self) -> Result<Elements> {
        const UNKNOWN: i64 = -1;
        let mut all = Elements { span: self.span(), shape: List::new(), literals: Vec::new(), pairs: 0 };
        // How many items each open list has so far.
        let mut open: Vec<i64> = Vec::new();
        let mut rank = None;
        loop {
            while self.eat("[") {
                open.push(0);
            }
            let span = self.span();
            let is_empty_list = open.last() == Some(&0) && self.at("]");
            if !is_empty_list {
                self.element(&mut all)?;
            }
            ensure!(
                *rank.get_or_insert(open.len()) == open.len(),
                at span, "tensor literal is invalid; ranks are not consistent between elements"
            );
            all.shape.resize(open.len(), UNKNOWN);
            let mut finished_items = i64::from(!is_empty_list);
            loop {
                let Some(length) = open.last_mut() else {
                    return Ok(Elements { span: self.span_since(all.span), ..all });
                };
                *length += finished_items;
                if self.eat(",") {
                    break;
                }
                let length = *length;
                let span = self.span();
                self.close_list("]")?;
                open.pop();
                let size = std::mem::replace(&mut all.shape[open.len()], length);
                ensure!(
                    size == UNKNOWN || size == length,
                    at span, "tensor literal is invalid; this list has {}, but those before it have {}",
                    count(length as usize, "item"), size
                );
                finished_items = 1;
            }
        }
    }

    fn element(&mut self, all: &mut Elements) -> Result {
        let is_pair = self.eat("(");
        all.literals.push(self.literal()?);
        if is_pair {
            self.expect(",")?;
            all.literals.push(self.literal()?);
            self.expect(")")?;
            all.pairs += 1;
        }
        Ok(())
    }

    fn dense(&self, elements: &Elements, ty: Type) -> Result<Attr> {
        let cx = self.cx;
        let Elements { span, shape, literals, pairs } = elements;
        let wanted = elements_shape(cx, ty)?;
        ensure!(
            shape.is_empty() || shape[..] == *wanted,
            "inferred shape of elements literal ({}) does not match type {}",
            shape.iter().map(i64::to_string).collect::<Vec<_>>().join("x"),
            ty
        );
        ensure!(
            !literals.is_empty() || ty.element_count(cx) == Some(0),
            "parsed zero elements, but {} has at least one",
            ty
        );
        let (scalar, scalars) = scalars_of(cx, ty.element_or_self(cx));
        let Some(width) = scalar.scalar_width(cx) else { return self.dense_strings(literals, ty) };
        let data = match literals[..] {
            [only] if only.token == Token::String && shape.is_empty() => {
                self.hex_data(only, ty, width, scalars)?
            }
            _ if scalars == 2 && pairs * 2 != literals.len() => {
                bail!(at * span, "each element of {} is a pair, such as `(1, 2)`", ty)
            }
            _ if scalars == 1 && *pairs != 0 => bail!(at * span, "the elements of {} are not complex", ty),
            _ => self.pack_all(literals, scalar)?,
        };
        DenseElementsAttr::new(cx, ty, data).checked(cx)
    }

    fn pack_all(&self, literals: &[Literal], ty: Type) -> Result<Vec<u8>> {
        let (Some(scalar), Some(width)) = (self.scalar(ty), ty.scalar_width(self.cx)) else {
            bail!("{} is not a type of numbers", ty)
        };
        let size = literals.len() as u64 * u64::from(width.div_ceil(8));
        ensure!(size <= MAX_DATA, "these elements take {} bytes, but the limit is {}", size, MAX_DATA);
        let mut data = Vec::with_capacity(size as usize);
        literals.iter().try_for_each(|&literal| self.pack(literal, scalar, &mut data))?;
        Ok(data)
    }

    fn string_of(&self, literal: Literal) -> std::borrow::Cow<'_, [u8]> {
        let quoted = self.text_of(literal);
        lexer::unescape(quoted)
    }

    fn dense_strings(&self, literals: &[Literal], ty: Type) -> Result<Attr> {
        if let Some(&other) = literals.iter().find(|literal| literal.token != Token::String) {
            let error = irlab_ir::error!("expected a string, since the elements of {} are not numbers", ty);
            return Err(error.code(irlab_ir::Code::ElementsAreNotNumbers(ty)).at(self.span_of(other)));
        }
        let strings = literals.iter().map(|&literal| self.cx.name(self.string_of(literal))).collect();
        DenseStringsAttr::new(self.cx, ty, strings).checked(self.cx)
    }

    fn hex_data(&self, literal: Literal, ty: Type, width: u32, scalars: usize) -> Result<Vec<u8>> {
        let Some(mut data) = hex_bytes(&self.string_of(literal)) else {
            let error = error!("expected string containing hex digits starting with `0x`");
            return Err(error.at(self.span_of(literal)).help(message!("each byte takes two digits")));
        };
        if width == 1 && scalars == 1 {
            return unpack_bits(&data, ty.element_count(self.cx).unwrap_or(i64::MAX)).ok_or_else(|| {
                error!("elements hex data size is invalid: {} takes a bit for each element", ty)
            });
        }
        if !width.is_multiple_of(8) {
            let size = width.div_ceil(8) as usize;
            for last in data.iter_mut().skip(size - 1).step_by(size) {
                *last &= (1 << (width % 8)) - 1;
            }
        }
        Ok(data)
    }
}

/// Booleans are written eight to a byte, or as one byte of equal bits for a splat.
fn unpack_bits(packed: &[u8], count: i64) -> Option<Vec<u8>> {
    match packed {
        [byte @ (0 | 0xFF)] => Some(vec![byte & 1]),
        _ if packed.len() as u64 != (count as u64).div_ceil(8) => None,
        _ => Some((0..count as usize).map(|bit| packed[bit / 8] >> (bit % 8) & 1).collect()),
    }
}
