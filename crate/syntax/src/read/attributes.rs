//! Builtin attributes.

use irlab_ir::builtin::*;
use irlab_ir::{Attr, Declared, Error, List, Name, Result, Type, ensure, error, message};
use rustc_hash::FxHashSet;

use crate::{Reader, Token};

const KEYWORDS: [&str; 12] = [
    "true",
    "false",
    "unit",
    "loc",
    "dense",
    "sparse",
    "dense_resource",
    "array",
    "affine_map",
    "affine_set",
    "strided",
    "distinct",
];

/// Longer dictionaries are read anew each time.
const MAX_KNOWN_TEXT: usize = 256;

/// Up to this many entries, searching them for a name is quicker than keeping a set.
const FEW_ENTRIES: usize = 16;

impl Reader<'_> {
    /// Whether an attribute starts here.
    pub fn at_attr(&self) -> bool {
        match self.token() {
            Token::Integer | Token::Float | Token::String | Token::Symbol | Token::Hash => true,
            _ => matches!(self.text(), "[" | "{" | "-") || KEYWORDS.contains(&self.text()) || self.at_type(),
        }
    }

    pub fn attr(&mut self) -> Result<Attr> {
        self.attribute(None)
    }

    /// An attribute whose type is known, and so is not written.
    pub fn attr_of_type(&mut self, ty: Type) -> Result<Attr> {
        self.attribute(Some(ty))
    }

    fn attribute(&mut self, known: Option<Type>) -> Result<Attr> {
        let start = self.span();
        let attr = match (self.token(), self.text()) {
            (Token::Integer | Token::Float, _) | (_, "-") => self.number_attr(known),
            (Token::String, _) => self.string_attr(known),
            (Token::Symbol, _) => self.symbol_ref(),
            (Token::Hash, _) => self.nested(|reader| reader.dialect_attr(known)),
            (_, "[") => self.nested(Self::array_attr),
            (_, "{") => self.nested(Self::dictionary_attr),
            (_, "true" | "false") => Ok(self.cx.bool_attr(self.bump() == "true")),
            _ if self.eat("unit") => Ok(UnitAttr {}.intern(self.cx)),
            (_, "loc") => self.location_attr(),
            (_, "dense") => self.dense_attr(known),
            (_, "sparse") => self.sparse_attr(known),
            (_, "dense_resource") => self.dense_resource_attr(known),
            (_, "array") => self.angled(Self::dense_array),
            (_, "affine_map") => self.affine_map_attr(),
            (_, "affine_set") => self.integer_set_attr(),
            (_, "strided") => self.angled(Self::strided_layout),
            (_, "distinct") => self.nested(Self::distinct_attr),
            _ if self.at_type() => self.ty().and_then(|value| TypeAttr { value }.checked(self.cx)),
            _ => Err(self.unknown_attr()),
        };
        self.placed(start, attr)
    }

    fn unknown_attr(&self) -> Error {
        self.expected("an attribute value").suggest(self.text(), KEYWORDS)
    }

    /// The `known` type, or else the one after a colon, if a colon is next.
    pub(super) fn attr_type(&mut self, known: Option<Type>) -> Result<Option<Type>> {
        if known.is_none() && self.eat(":") { self.ty().map(Some) } else { Ok(known) }
    }

    /// As [`Self::attr_type`], where `none` is the same as no type.
    pub(super) fn optional_attr_type(&mut self, known: Option<Type>) -> Result<Option<Type>> {
        Ok(self.attr_type(known)?.filter(|ty| !ty.is::<NoneType>(self.cx)))
    }

    fn string_attr(&mut self, known: Option<Type>) -> Result<Attr> {
        let value = self.cx.name(self.string()?);
        StringAttr { value, ty: self.optional_attr_type(known)? }.checked(self.cx)
    }

    /// `@a::@b`
    fn symbol_ref(&mut self) -> Result<Attr> {
        let root = self.symbol_name()?;
        let mut nested = List::new();
        loop {
            let before = self.cursor;
            if !(self.eat(":") && self.eat(":")) {
                self.cursor = before;
                return Ok(SymbolRefAttr { root, nested }.intern(self.cx));
            }
            nested.push(self.symbol_name()?);
        }
    }

    fn array_attr(&mut self) -> Result<Attr> {
        ArrayAttr { elements: self.list("[", "]", Self::attr)? }.checked(self.cx)
    }

    fn dictionary_attr(&mut self) -> Result<Attr> {
        DictionaryAttr::new(self.cx, self.entries()?).checked(self.cx)
    }

    /// `{a = 1, b}`: the entries as written, each name once.
    pub fn entries(&mut self) -> Result<List<(Name, Attr)>> {
        let start = self.cursor.start;
        let rest = &self.source.as_bytes()[self.cursor.start..];
        let likely_length =
            memchr::memchr(b'}', &rest[..rest.len().min(MAX_KNOWN_TEXT)]).map_or(0, |last| last + 1);
        let text = &rest[..likely_length];
        if let Some(entries) = self.known_entries.get(text).cloned() {
            self.seek(start + text.len());
            return Ok(entries);
        }
        let entries = self.new_entries()?;
        if self.cursor.previous_end == start + text.len() {
            self.known_entries.set(text, entries.clone());
        }
        Ok(entries)
    }

    fn new_entries(&mut self) -> Result<List<(Name, Attr)>> {
        let mut entries = List::<(Name, Attr)>::new();
        let mut later_names = FxHashSet::default();
        self.list("{", "}", |reader| {
            let span = reader.span();
            let name = reader.word_or_string("an attribute name")?;
            ensure!(!name.is_empty(), at span, "expected valid attribute name, but this one is empty");
            let name = reader.cx.name(name);
            let is_new = entries.iter().take(FEW_ENTRIES).all(|&(other, _)| other != name)
                && (entries.len() < FEW_ENTRIES || later_names.insert(name));
            ensure!(is_new, at span, "duplicate key `{}` in dictionary attribute", name);
            entries
                .push((name, if reader.eat("=") { reader.attr()? } else { UnitAttr {}.intern(reader.cx) }));
            Ok(())
        })?;
        Ok(entries)
    }

    /// `[4, ?], offset: 2`
    fn strided_layout(&mut self) -> Result<Attr> {
        let strides = self.list("[", "]", Self::stride)?;
        let mut offset = 0;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = self.stride()?;
        }
        Ok(StridedLayoutAttr { strides, offset }.intern(self.cx))
    }

    fn stride(&mut self) -> Result<i64> {
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        let span = self.span();
        let stride = self.integer().ok().filter(|&stride| stride != DYNAMIC);
        stride.ok_or_else(|| error!("expected a 64-bit signed integer or `?`").at(span))
    }

    /// `distinct[0]<attr>`
    fn distinct_attr(&mut self) -> Result<Attr> {
        let cx = self.cx;
        let start = self.span();
        self.bump();
        self.expect("[")?;
        let number = self.unsigned("a distinct ID")?;
        self.expect("]")?;
        self.expect("<")?;
        let referenced = if self.at(">") { UnitAttr {}.intern(cx) } else { self.attr()? };
        self.expect(">")?;
        let Some(&(attr, first)) = self.distinct.get(&number) else {
            let attr = cx.distinct_attr(referenced)?;
            self.distinct.insert(number, (attr, self.span_since(start)));
            return Ok(attr);
        };
        if attr.get::<DistinctAttr>(cx).is_some_and(|distinct| distinct.referenced == referenced) {
            return Ok(attr);
        }
        Err(error!("referenced attribute does not match previous definition of `distinct[{}]`", number)
            .note(first, message!("it is first defined here")))
    }
}
