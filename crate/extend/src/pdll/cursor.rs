//! Goes through the tokens.

use irlab_kit::prelude::*;

use super::Compiler;
use super::lexer::{Kind, Token};

impl<'c> Compiler<'c> {
    pub(super) fn token(&self) -> Token<'c> {
        self.tokens[self.at]
    }

    pub(super) fn after_token(&self) -> &str {
        self.tokens.get(self.at + 1).map_or("", |token| token.text)
    }

    pub(super) fn bump(&mut self) -> Token<'c> {
        let token = self.token();
        self.at += usize::from(token.kind != Kind::End);
        self.fuel = self.fuel.saturating_sub(1);
        token
    }

    pub(super) fn is_at(&self, text: &str) -> bool {
        self.token().text == text
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        if is_there {
            self.bump();
        }
        is_there
    }

    pub(super) fn expect(&mut self, text: &str) -> Result {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&["`", text, "`"].concat())) }
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        let Token { kind, text, span } = self.token();
        match kind {
            Kind::End => error!("expected {}, but the input ends", what),
            _ => error!("expected {}, but found `{}`", what, &text[..text.floor_char_boundary(40)]),
        }
        .at(span)
    }

    pub(super) fn word(&mut self, what: &str) -> Result<Token<'c>> {
        if self.token().kind == Kind::Word { Ok(self.bump()) } else { Err(self.expected(what)) }
    }

    pub(super) fn string(&mut self) -> Result<String> {
        let Token { kind: Kind::String, text, span } = self.token() else {
            return Err(self.expected("a string"));
        };
        let bytes = Reader::new(self.cx, span.file, text, false).string();
        let bytes = bytes.map_err(|cause| error!("{}", cause.message).at(span))?;
        self.bump();
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Items with commas between them, up to `close`.
    pub(super) fn list(&mut self, close: &str, item: &mut dyn FnMut(&mut Self) -> Result) -> Result {
        let mut has_more = !self.is_at(close);
        while has_more {
            item(self)?;
            has_more = self.eat(",");
        }
        self.expect(close)
    }
}
