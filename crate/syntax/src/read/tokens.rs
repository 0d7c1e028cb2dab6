//! Taking tokens, and saying what was expected in their place.

use std::borrow::Cow;

use irlab_ir::{Error, List, MAX_NESTING, Message, Name, Result, Span, ensure, error, message};

use crate::lexer::{self, Flaw};
use crate::{Reader, Token};

/// The current token, and the end of the one before it.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub token: Token,
    /// The token, if it is one byte long, and else zero.
    single: u8,
    pub start: usize,
    pub end: usize,
    pub previous_end: usize,
}

impl Cursor {
    pub fn at(source: &str, offset: usize) -> Self {
        Self::new(source, lexer::next(source, offset), offset)
    }

    #[inline]
    fn new(source: &str, (token, start, end): (Token, usize, usize), previous_end: usize) -> Self {
        let single = source.as_bytes().get(start).copied().filter(|_| end - start == 1).unwrap_or(0);
        Self { token, single, start, end, previous_end }
    }
}

impl<'c> Reader<'c> {
    #[inline]
    pub fn token(&self) -> Token {
        self.cursor.token
    }

    #[inline]
    pub fn text(&self) -> &'c str {
        &self.source[self.cursor.start..self.cursor.end]
    }

    /// The span of the current token.
    #[inline]
    pub fn span(&self) -> Span {
        Span { file: self.file, start: self.cursor.start as u32, end: self.cursor.end as u32 }
    }

    /// From the start of `first` to the end of the last token that was taken.
    pub fn span_since(&self, first: Span) -> Span {
        Span { end: first.start.max(self.cursor.previous_end as u32), ..first }
    }

    /// Takes the current token, and gives its text.
    pub fn bump(&mut self) -> &'c str {
        let text = self.text();
        self.advance();
        text
    }

    /// Goes on from a byte offset, which may be inside a token: `4x8xf32` is several.
    #[inline(never)]
    pub(crate) fn seek(&mut self, offset: usize) {
        match lexer::next_if_common(self.source.as_bytes(), offset) {
            Ok(token) => self.cursor = Cursor::new(self.source, token, offset),
            Err(start) => self.seek_rare_token(start, offset),
        }
    }

    /// It is apart so that [`Self::seek`] needs no stack frame.
    #[inline(never)]
    fn seek_rare_token(&mut self, start: usize, offset: usize) {
        let token = lexer::rare_token(self.source, start).unwrap_or_else(|end| lexer::next(self.source, end));
        self.cursor = Cursor::new(self.source, token, offset);
    }

    /// Whether the current token is this keyword or punctuation.
    #[inline]
    pub fn at(&self, text: &str) -> bool {
        match *text.as_bytes() {
            [single] => self.cursor.single == single,
            _ => self.cursor.end - self.cursor.start == text.len() && self.is_spelled(text),
        }
    }

    #[inline(never)]
    fn is_spelled(&self, text: &str) -> bool {
        self.bytes().iter().eq(text.as_bytes())
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &'c [u8] {
        &self.source.as_bytes()[self.cursor.start..self.cursor.end]
    }

    #[inline]
    pub(crate) fn advance(&mut self) {
        self.seek(self.cursor.end);
    }

    /// Takes this keyword or punctuation, if it is next.
    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result {
        if self.eat(text) { Ok(()) } else { Err(self.lacks(text)) }
    }

    /// Punctuation is more often left out, and a keyword more often mistyped.
    #[cold]
    fn lacks(&self, text: &str) -> Error {
        let what = message!("`{}`", text);
        if lexer::is_word(text.as_bytes()) { self.unexpected(what) } else { self.expected_message(what) }
    }

    /// Takes a token of this kind, which the error calls `what`.
    #[inline]
    pub fn take(&mut self, token: Token, what: &str) -> Result<&'c str> {
        if self.token() == token { Ok(self.bump()) } else { Err(self.expected(what)) }
    }

    pub fn string(&mut self) -> Result<Cow<'c, [u8]>> {
        let quoted = self.take(Token::String, "a string")?;
        Ok(lexer::unescape(quoted))
    }

    /// A word, or any name in quotes.
    pub fn word_or_string(&mut self, what: &str) -> Result<Cow<'c, [u8]>> {
        if self.token() == Token::String {
            self.string()
        } else {
            Ok(self.take(Token::Word, what)?.as_bytes().into())
        }
    }

    /// `@name`
    pub fn symbol_name(&mut self) -> Result<Name> {
        let name = &self.take(Token::Symbol, "a symbol name such as `@f`")?[1..];
        let is_bare = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        Ok(self.cx.name(if is_bare { name.as_bytes().into() } else { lexer::unescape(name) }))
    }

    /// One item or more, with commas between them.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<List<T>> {
        let mut items = List::new();
        loop {
            items.push(item(self)?);
            if !self.eat(",") {
                return Ok(items);
            }
        }
    }

    /// Any number of items between brackets, with commas between them.
    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<List<T>> {
        self.expect(open)?;
        let items = if self.at(close) { List::new() } else { self.separated(item)? };
        self.close_list(close)?;
        Ok(items)
    }

    pub(crate) fn close_list(&mut self, close: &str) -> Result {
        if self.eat(close) { Ok(()) } else { Err(self.expected(&format!("`,` or `{close}`"))) }
    }

    /// Runs `body` one level deeper. Whatever recurses goes through here.
    #[inline]
    pub fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = body(self);
        self.depth -= 1;
        result
    }

    pub(crate) fn descend(&mut self) -> Result {
        ensure!(self.depth < MAX_NESTING, at self.span(), "this nests deeper than the limit of {}", MAX_NESTING);
        self.depth += 1;
        Ok(())
    }

    /// Whether the current token is the first on its line.
    pub(crate) fn starts_line(&self) -> bool {
        self.is_first_on_line(self.cursor)
    }

    pub(crate) fn is_first_on_line(&self, Cursor { previous_end, start, .. }: Cursor) -> bool {
        previous_end == 0 || self.source.as_bytes()[previous_end..start].contains(&b'\n')
    }

    /// The error for a token that is not `what`. If that token is on a later line, the error stands
    /// where something was left out: after the token before it.
    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        self.expected_message(message!("{}", what))
    }

    #[cold]
    fn expected_message(&self, what: Message) -> Error {
        let mut error = self.unexpected(what);
        let end = self.cursor.previous_end as u32;
        if end > 0
            && (self.starts_line() || self.token() == Token::End)
            && !matches!(self.token(), Token::Invalid(_))
        {
            error.span = Some(Span { file: self.file, start: end, end });
        }
        error
    }

    /// The error for a token that is not `what`, placed at that token.
    #[cold]
    pub fn unexpected(&self, what: Message) -> Error {
        let text = self.text();
        let error = match self.token() {
            Token::End => {
                // The last line break starts no line to point at.
                let end = self.source.strip_suffix('\n').unwrap_or(self.source).len() as u32;
                error!("expected {}, but the input ends", what).at(Span { file: self.file, start: end, end })
            }
            Token::Invalid(Flaw::OpenString) => error!("expected `\"` at the end of this string literal"),
            Token::Invalid(Flaw::Escape) => error!("unknown escape in string literal").help(message!(
                r#"the escapes are `\n`, `\t`, `\"`, `\\`, and two hex digits such as `\0A`"#
            )),
            Token::Invalid(Flaw::MissingName) => error!("expected a name after `{}`", text),
            Token::Invalid(Flaw::Character) => {
                let code = text.chars().next().map_or(0, u32::from);
                error!("unexpected character `{}` ({})", text, format!("U+{code:04X}"))
            }
            _ => error!("expected {}, but found `{}`", what, &text[..text.floor_char_boundary(40)]),
        };
        error.at(self.span())
    }
}
