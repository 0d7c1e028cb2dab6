//! Reads all that is not an op: tokens, types, attributes, locations and aliases.

mod affine;
mod aliases;
mod attributes;
mod dialect;
mod elements;
mod locations;
mod metadata;
mod numbers;
mod tokens;
mod types;

use irlab_ir::{Attr, Context, File, Result, Span, Type};
use rustc_hash::FxHashMap;

use crate::Token;
use crate::lenient::Spellings;
use aliases::Aliases;
pub(crate) use tokens::Cursor;

/// Reads tokens, types and attributes from one text.
pub struct Reader<'c> {
    pub cx: &'c Context,
    pub(crate) source: &'c str,
    pub(crate) file: File,
    pub(crate) cursor: Cursor,
    pub(crate) depth: usize,
    pub(crate) allow_unregistered: bool,
    pub(crate) spellings: Spellings,
    aliases: Aliases<'c>,
    /// The short types that were read before, by their text.
    known_types: FxHashMap<&'c [u8], Type>,
    /// The attribute that each `distinct[number]` stands for, and where it first stood.
    distinct: FxHashMap<u64, (Attr, Span)>,
}

impl<'c> Reader<'c> {
    pub fn new(cx: &'c Context, file: File, source: &'c str, allow_unregistered: bool) -> Self {
        Self {
            cx,
            source,
            file,
            cursor: Cursor::at(source, 0),
            depth: 0,
            allow_unregistered,
            spellings: Spellings::default(),
            aliases: Aliases::default(),
            known_types: FxHashMap::default(),
            distinct: FxHashMap::default(),
        }
    }

    /// `#a = …`, `!t = …` or `{-# … #-}` at the top of a file, if one is next.
    pub(crate) fn definition(&mut self) -> Result<bool> {
        match self.token() {
            Token::Hash | Token::Bang => self.alias_definition()?,
            _ if self.at("{-#") => self.file_metadata()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Places the error of a checked constructor on what was read since `start`.
    fn placed<T>(&self, start: Span, made: Result<T>) -> Result<T> {
        made.map_err(|error| error.at(self.span_since(start)))
    }

    /// A keyword, and `body` between angle brackets.
    fn angled<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.bump();
        self.expect("<")?;
        let inside = body(self)?;
        self.expect(">")?;
        Ok(inside)
    }
}
