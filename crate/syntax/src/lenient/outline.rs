//! Tells from the tokens alone where a foreign op ends, and which of its braces are regions.

use crate::read::Cursor;
use crate::{Parser, Token};

/// Ops that are often written without their dialect. Any other bare word goes on with the op before it.
const BARE_OPS: [&str; 4] = ["return", "yield", "call", "module"];

impl<'c> Parser<'c> {
    pub(super) fn after(&self, cursor: Cursor) -> Cursor {
        Cursor::at(self.source, cursor.end)
    }

    pub(super) fn text_of(&self, cursor: Cursor) -> &'c str {
        &self.source[cursor.start..cursor.end]
    }

    pub(super) fn is_ellipsis(&self, cursor: Cursor) -> bool {
        matches!(self.text_of(cursor), "..." | "…")
    }

    pub(super) fn at_ellipsis(&self) -> bool {
        self.is_ellipsis(self.cursor)
    }

    /// The name of the op, if `%a, %b:2 = name` starts here.
    pub(super) fn name_after_results(&self, mut cursor: Cursor) -> Option<Cursor> {
        while cursor.token == Token::Value {
            cursor = self.after(cursor);
            if self.text_of(cursor) == ":" && self.after(cursor).token == Token::Integer {
                cursor = self.after(self.after(cursor));
            }
            let next = self.after(cursor);
            match self.text_of(cursor) {
                "," => cursor = next,
                "=" if next.token == Token::Word || self.is_full_name(next) => return Some(next),
                _ => break,
            }
        }
        None
    }

    /// `dialect.op`, `"dialect.op"(` or `...`, and not the key of an attribute.
    fn is_full_name(&self, cursor: Cursor) -> bool {
        let next = || self.text_of(self.after(cursor));
        match cursor.token {
            Token::Word => self.text_of(cursor).contains('.') && !matches!(next(), "=" | ","),
            Token::String => next() == "(",
            _ => self.is_ellipsis(cursor),
        }
    }

    /// Whether an op or a block starts here, given that one may.
    fn starts_op(&self, cursor: Cursor) -> bool {
        let word = self.text_of(cursor);
        let next = self.after(cursor);
        match cursor.token {
            Token::Value => self.name_after_results(cursor).is_some(),
            Token::Label => matches!(self.text_of(next), ":" | "("),
            Token::Word if !word.contains('.') => {
                (BARE_OPS.contains(&word) || self.custom_op(word).is_some()) && self.text_of(next) != "="
            }
            _ => self.is_full_name(cursor),
        }
    }

    /// Whether the op ends before this token, which is in none of its brackets and follows `previous`.
    pub(super) fn ends_op(&self, cursor: Cursor, previous: &str) -> bool {
        let text = self.text_of(cursor);
        if cursor.token == Token::End || matches!(text, "}" | "{-#") {
            return true;
        }
        if matches!(previous, "," | "=" | "->" | "<") {
            return false;
        }
        if !self.is_first_on_line(cursor) {
            return text == "return"
                || self.name_after_results(cursor).is_some_and(|name| self.is_op_name(name));
        }
        let is_alias = matches!(cursor.token, Token::Hash | Token::Bang) && self.depth == 0;
        if is_alias { self.text_of(self.after(cursor)) == "=" } else { self.starts_op(cursor) }
    }

    /// In the middle of a line, `%i = ...` and `%i = max` define no result.
    fn is_op_name(&self, name: Cursor) -> bool {
        !self.is_ellipsis(name) && self.is_full_name(name)
    }

    /// Whether the `{` here, which follows `previous`, opens a region. Braces around one word or
    /// none could be anything: they do if they span lines, or if the op `binds` names.
    pub(super) fn opens_region(&self, previous: &str, binds: bool) -> bool {
        let first = self.after(self.cursor);
        if first.token == Token::Label || self.name_after_results(first).is_some() {
            return true;
        }
        if matches!(previous, "=" | "<" | "attributes") {
            return false;
        }
        let second = self.after(first);
        if self.text_of(first) == "}" || self.text_of(second) == "}" && self.starts_op(first) {
            return binds || self.is_first_on_line(first);
        }
        let is_bare_op = first.token == Token::Word
            && self.is_first_on_line(first)
            && matches!(second.token, Token::Value | Token::Symbol | Token::String);
        is_bare_op || self.starts_op(first) && self.text_of(second) != ","
    }

    /// How far the line of `offset` is indented.
    pub(super) fn indentation(&self, offset: usize) -> usize {
        const LONGEST: usize = 400;
        let before = &self.source.as_bytes()[offset.saturating_sub(LONGEST)..offset];
        let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or(before);
        line.iter().take_while(|byte| byte.is_ascii_whitespace()).count()
    }
}
