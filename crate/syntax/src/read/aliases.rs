//! Aliases: `#name = attribute` and `!name = type`.
//!
//! A location may name an alias that is defined further on. The reader then finds that definition and
//! reads it out of turn, so nothing has to be patched later. Each alias on the way counts as a level
//! of nesting, since it takes as much stack as one.

use irlab_ir::{Attr, Element, Error, Result, Span, Type, bail, ensure, error, message};
use rustc_hash::FxHashMap;

use super::Cursor;
use crate::{Reader, Token, lexer};

#[derive(Default)]
pub(super) struct Aliases<'c> {
    /// By name, with the sigil.
    definitions: FxHashMap<&'c str, Definition>,
    /// Whether `definitions` also holds those that the reader has not reached.
    is_complete: bool,
}

#[derive(Clone, Copy)]
struct Definition {
    /// Where the name starts.
    start: usize,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Unread,
    Reading,
    Read { value: Element, end: usize },
    Failed,
}

impl<'c> Reader<'c> {
    /// Whether the current `#name` or `!name` is an alias, rather than of a dialect.
    pub(super) fn at_alias(&self) -> bool {
        !self.text().contains('.') && !self.source[self.cursor.end..].starts_with('<')
    }

    pub(super) fn attr_alias(&mut self, may_be_ahead: bool) -> Result<Attr> {
        let Element::Attr(attr) = self.alias(may_be_ahead)? else { bail!("expected an attribute") };
        Ok(attr)
    }

    pub(super) fn type_alias(&mut self) -> Result<Type> {
        let Element::Type(ty) = self.alias(false)? else { bail!("expected a type") };
        Ok(ty)
    }

    fn alias(&mut self, may_be_ahead: bool) -> Result<Element> {
        let span = self.span();
        let name = self.bump();
        let found = self.aliases.definitions.get(name).copied().or_else(|| {
            self.find_all_definitions();
            self.aliases.definitions.get(name).copied()
        });
        let Some(Definition { start, state }) = found else {
            return Err(self.undefined_alias(name).at(span));
        };
        if start > span.start as usize && !may_be_ahead {
            let note = message!("it is defined here, and only a location may use it sooner");
            return Err(error!("undefined symbol alias id `{}`", name)
                .at(span)
                .note(self.name_span(start, name), note));
        }
        match state {
            State::Read { value, .. } => Ok(value),
            State::Failed => Err(super::follow_on()),
            State::Reading => bail!(at span, "the alias `{}` is defined in terms of itself", name),
            State::Unread => {
                let resume = std::mem::replace(&mut self.cursor, Cursor::at(self.source, start));
                let value = self.read_definition();
                self.cursor = resume;
                value
            }
        }
    }

    /// The name, the whole text and the value of each definition that was read.
    pub(crate) fn read_aliases(&self) -> impl Iterator<Item = (&'c str, std::ops::Range<usize>, Element)> {
        self.aliases.definitions.iter().filter_map(|(&name, definition)| match definition.state {
            State::Read { value, end } => Some((name, definition.start..end, value)),
            _ => None,
        })
    }

    /// Whether the current token is an alias that the file defines nowhere.
    pub(super) fn at_undefined_alias(&mut self) -> bool {
        self.find_all_definitions();
        self.at_alias() && !self.aliases.definitions.contains_key(self.text())
    }

    /// What follows the `=` of a definition that was read.
    pub(crate) fn alias_text(&self, name: &str) -> Option<&'c str> {
        let &Definition { start, state: State::Read { end, .. } } = self.aliases.definitions.get(name)?
        else {
            return None;
        };
        Some(self.source[start..end].split_once('=')?.1)
    }

    fn undefined_alias(&self, name: &str) -> Error {
        error!("undefined symbol alias id `{}`", name)
            .code(irlab_ir::Code::UndefinedAlias)
            .suggest(name, self.aliases.definitions.keys().copied())
    }

    fn name_span(&self, start: usize, name: &str) -> Span {
        Span { file: self.file, start: start as u32, end: (start + name.len()) as u32 }
    }

    /// The definition that is next in the file, unless it was read out of turn.
    pub(super) fn alias_definition(&mut self) -> Result {
        let span = self.span();
        let name = self.text();
        match self.aliases.definitions.get(name).copied() {
            Some(Definition { start, .. }) if start < self.cursor.start => {
                let note = message!("it is first defined here");
                Err(error!("redefinition of alias id `{}`", name)
                    .at(span)
                    .note(self.name_span(start, name), note))
            }
            Some(Definition { state: State::Read { end, .. }, .. }) => {
                self.seek(end);
                Ok(())
            }
            // A lenient parser only tries what may be a location, and so may not have told the error.
            Some(Definition { state: State::Failed, .. }) if !self.cx.is_lenient() => Err(super::follow_on()),
            _ => self.read_definition().map(drop),
        }
    }

    fn read_definition(&mut self) -> Result<Element> {
        let start = self.cursor.start;
        let name = self.text();
        self.aliases.definitions.insert(name, Definition { start, state: State::Reading });
        let value = self.name_and_value();
        let state = value
            .as_ref()
            .map_or(State::Failed, |&value| State::Read { value, end: self.cursor.previous_end });
        self.aliases.definitions.insert(name, Definition { start, state });
        value
    }

    fn name_and_value(&mut self) -> Result<Element> {
        let span = self.span();
        let name = self.bump();
        ensure!(!name.contains('.'), at span, "an alias cannot have a `.` in its name; such names belong to dialects");
        self.expect("=")?;
        if name.starts_with('#') { self.attr().map(Element::Attr) } else { self.ty().map(Element::Type) }
    }

    /// Notes where each `#name =` and `!name =` stands.
    fn find_all_definitions(&mut self) {
        if std::mem::replace(&mut self.aliases.is_complete, true) {
            return;
        }
        let source = self.source;
        let bytes = self.source.as_bytes();
        let mut lexed = 0;
        for start in memchr::memchr2_iter(b'#', b'!', bytes) {
            if start < lexed {
                continue;
            }
            let (token, _, end) = lexer::next(source, start);
            if !matches!(token, Token::Hash | Token::Bang)
                || !source[end..].trim_ascii_start().starts_with('=')
            {
                continue;
            }
            // No string or comment spans lines, so lexing this line shows whether the name is inside one.
            lexed += memchr::memrchr(b'\n', &bytes[lexed..start]).unwrap_or(0);
            while lexed <= start {
                let (_, token_start, token_end) = lexer::next(source, lexed);
                if token_start == start {
                    let unread = Definition { start, state: State::Unread };
                    self.aliases.definitions.entry(&source[start..end]).or_insert(unread);
                }
                lexed = if token_start > start { token_start } else { token_end };
            }
        }
    }
}
