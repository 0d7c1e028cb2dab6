//! Reads all that is not an op: tokens, types, attributes, locations and aliases.

mod affine;
mod aliases;
mod attributes;
mod dialect;
mod elements;
mod locations;
pub(crate) mod memo;
mod metadata;
mod numbers;
mod tokens;
mod types;

use irlab_ir::{Attr, Context, File, List, Name, Result, Span, Type};
use rustc_hash::FxHashMap;

use crate::Token;
use crate::lenient::Spellings;
use aliases::Aliases;
use memo::Memo;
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
    known_types: Memo<'c, Type>,
    /// The latest type with angle brackets. The next is often the same.
    latest_type: Option<(&'c [u8], Type)>,
    known_entries: Memo<'c, List<(Name, Attr)>>,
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
            known_types: Memo::default(),
            latest_type: None,
            known_entries: Memo::default(),
            distinct: FxHashMap::default(),
        }
    }

    /// Whether ops, types and attributes may be of dialects that are not registered.
    pub fn allows_unregistered(&self) -> bool {
        self.allow_unregistered
    }

    /// Whether anything was read whose meaning depends on where else the text has it.
    pub(crate) fn shares_state(&self) -> bool {
        !self.distinct.is_empty() || !self.spellings.is_empty() || self.cx.has_recursive_types()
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
        self.advance();
        self.expect("<")?;
        let inside = body(self)?;
        self.expect(">")?;
        Ok(inside)
    }
}

/// The error for using what already gave an error. The parser does not report it.
pub(crate) fn follow_on() -> irlab_ir::Error {
    irlab_ir::error!("this depends on something that has an error").code(irlab_ir::Code::FollowOn)
}
