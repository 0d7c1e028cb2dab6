//! Finds the next op after an error.

use irlab_ir::{Error, MAX_ERRORS};

use crate::read::Cursor;
use crate::{Parser, Token};

impl<'c> Parser<'c> {
    /// Reports the error of what began at `start`, and skips the rest of it. The names that it
    /// would have defined become broken ones, and regions that were not reached are still searched
    /// for errors of their own.
    pub(super) fn recover(&mut self, start: Cursor, error: Error) {
        let reached = self.cursor.start;
        self.report(error);
        if self.token() == Token::End {
            return;
        }
        self.cursor = start;
        let is_block_header = start.token == Token::Label;
        let mut mentioned = self.skip_result_names();
        for name in mentioned.drain(..) {
            self.define_broken(name);
        }
        let indent = self.column(start);
        let mut braces = 0usize;
        let mut brackets = 0isize;
        while self.token() != Token::End {
            let is_ahead = braces == 0 && self.cursor.start >= reached && self.cursor.start > start.start;
            let may_be_next = || brackets <= 0 || self.column(self.cursor) <= indent;
            if is_ahead
                && (self.at("}") && self.depth > 0 || self.starts_line() && may_be_next() && self.at_start())
            {
                break;
            }
            if is_ahead && self.at("{") && self.search_region(&mentioned) {
                continue;
            }
            match self.text() {
                "{" | "{-#" => braces += 1,
                "}" | "#-}" => braces = braces.saturating_sub(1),
                "(" | "[" => brackets += 1,
                ")" | "]" => brackets -= 1,
                name if self.token() == Token::Value && braces == 0 => mentioned.push(name),
                _ => {}
            }
            self.bump();
        }
        if is_block_header {
            for name in mentioned {
                self.define_broken(name);
            }
        }
    }

    fn skip_result_names(&mut self) -> Vec<&'c str> {
        let mut names = Vec::new();
        while self.token() == Token::Value {
            names.push(self.bump());
            if self.eat(":") && self.token() == Token::Integer {
                self.bump();
            }
            if !self.eat(",") {
                break;
            }
        }
        names
    }

    /// Whether an op, a block or a definition seems to start here.
    fn at_start(&self) -> bool {
        let second = Cursor::at(self.source, self.cursor.end);
        let third = Cursor::at(self.source, second.end).token;
        let second = &self.source[second.start..second.end];
        match self.token() {
            Token::Value => matches!((second, third), ("=", _) | (":", Token::Integer) | (",", Token::Value)),
            Token::Word => {
                second != "=" && (self.text().contains('.') || self.custom_op(self.text()).is_some())
            }
            Token::String => second == "(",
            Token::Label => self.depth > 0 && (second == ":" || second == "(" && third == Token::Value),
            Token::Hash | Token::Bang => self.depth == 0 && second == "=",
            _ => self.depth == 0 && self.at("{-#"),
        }
    }

    /// Parses what follows as a region if it looks like one. Any of `names` may be its arguments.
    fn search_region(&mut self, names: &[&'c str]) -> bool {
        let open = self.cursor;
        self.bump();
        self.depth += 1;
        let is_region = self.at_start() && self.diagnostics.len() < MAX_ERRORS;
        self.depth -= 1;
        self.cursor = open;
        if !is_region {
            return false;
        }
        let mark = self.values.mark();
        let definitions = self.open_definitions();
        for name in names.iter().rev().take(1000) {
            self.define_broken(name);
        }
        let _ = self.detached_region(&[], false);
        self.close_definitions(definitions, open.start, true);
        self.values.forget_since(mark);
        self.cursor.start > open.start
    }

    fn column(&self, cursor: Cursor) -> usize {
        let before = &self.source.as_bytes()[..cursor.start];
        before.iter().rev().take(1000).take_while(|&&byte| byte != b'\n').count()
    }
}
