//! Types and attributes that start with `!` or `#`: those of dialects, known or not.

use irlab_ir::builtin::{OpaqueAttr, OpaqueType};
use irlab_ir::{
    Attr, Declared, Kind, List, Name, Result, Sort, Span, Type, bail, ensure, error, message, namespace,
};

use crate::{AttrSyntax, Reader, Token, TypeSyntax, lexer};

type ReadHook<T> = fn(&mut Reader, Kind) -> Result<T>;

impl Reader<'_> {
    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        if self.at_alias() {
            return self.type_alias();
        }
        let start = self.span();
        let ty = if self.at_registered_dialect(Sort::Type) {
            let cursor = self.cursor;
            let may_be_of_another_version = self.cx.is_lenient()
                && crate::former::evolving(self.cx, namespace(&self.text()[1..])).is_some();
            match self.registered(Sort::Type, |syntax: &TypeSyntax| syntax.read) {
                Err(_) if may_be_of_another_version => {
                    self.cursor = cursor;
                    self.opaque_type()
                }
                ty => ty,
            }
        } else {
            self.opaque_type()
        };
        self.placed(start, ty)
    }

    fn opaque_type(&mut self) -> Result<Type> {
        let (dialect, data) = self.opaque()?;
        OpaqueType { dialect, data }.checked(self.cx)
    }

    pub(super) fn dialect_attr(&mut self, known: Option<Type>) -> Result<Attr> {
        if self.at_alias() {
            return self.attr_alias(false);
        }
        if !self.at_registered_dialect(Sort::Attr) {
            let (dialect, data) = self.opaque()?;
            return OpaqueAttr { dialect, data, ty: self.optional_attr_type(known)? }.checked(self.cx);
        }
        let attr = self.registered(Sort::Attr, |syntax: &AttrSyntax| syntax.read)?;
        if let Some(own) = attr.ty(self.cx)
            && let Some(given) = self.attr_type(known)?
        {
            ensure!(own == given, "this attribute has the type {}, not {}", own, given);
        }
        Ok(attr)
    }

    fn at_registered_dialect(&self, sort: Sort) -> bool {
        let name = &self.text()[1..];
        let dialect = namespace(name);
        let is_known = || {
            if name != dialect {
                return self.cx.kind(sort, name).is_some();
            }
            // In `#dialect<name …>`, the name follows the bracket.
            let (_, _, after_bracket) = lexer::next(self.source, self.cursor.end);
            let (_, start, end) = lexer::next(self.source, after_bracket);
            self.cx.kind(sort, &[dialect, &self.source[start..end]].join(".")).is_some()
        };
        self.cx.dialect(dialect).is_some() && (!self.cx.is_open(dialect) || is_known())
    }

    /// `#dialect.name…` or `#dialect<name…>`, where the kind's syntax `S` reads the rest.
    fn registered<S: 'static, T>(&mut self, sort: Sort, hook: fn(&S) -> ReadHook<T>) -> Result<T> {
        let cx = self.cx;
        let start = self.span();
        let written = &self.bump()[1..];
        let is_bracketed = !written.contains('.') && self.eat("<");
        let mut name = std::borrow::Cow::from(written);
        if is_bracketed {
            name = [written, self.take(Token::Word, "the name of a type or attribute")?].join(".").into();
        }
        let syntax = cx.kind(sort, &name).and_then(|kind| Some((kind, kind.def(cx).interfaces.get::<S>()?)));
        let Some((kind, syntax)) = syntax else {
            let what = if sort == Sort::Type { "type" } else { "attribute" };
            bail!(at self.span_since(start), "unknown {} `{}` in dialect `{}`", what, name.as_ref(), namespace(written))
        };
        let element = hook(syntax)(self, kind)?;
        if is_bracketed {
            self.expect(">")?;
        }
        Ok(element)
    }

    /// The dialect and the text of `#dialect.text<more>` or `#dialect<text>`.
    fn opaque(&mut self) -> Result<(Name, Name)> {
        let span = self.span();
        let name = &self.text()[1..];
        let dialect = namespace(name);
        let has_body = self.source[self.cursor.end..].starts_with('<');
        let end = if has_body { self.end_of_body(self.cursor.end)? } else { self.cursor.end };
        let start = self.cursor.start + dialect.len() + 2;
        let data = &self.source[start..end - usize::from(dialect == name)];
        self.seek(end);
        if !self.allow_unregistered {
            let help =
                message!("pass `--allow-unregistered-dialect` to keep its types and attributes as text");
            return Err(error!("`{}` is an unregistered dialect", dialect).at(span).help(help));
        }
        let data =
            if data.contains('\r') { self.cx.name(data.replace("\r\n", "\n")) } else { self.cx.name(data) };
        let data = if self.cx.is_lenient() { self.usual_spelling(data) } else { data };
        Ok((self.cx.name(dialect), data))
    }

    /// The offset after the bracket that closes the one at `at`. Only brackets and strings matter inside.
    pub(crate) fn end_of_body(&self, mut at: usize) -> Result<usize> {
        let bytes = self.source.as_bytes();
        let span = |start: usize| Span { file: self.file, start: start as u32, end: start as u32 + 1 };
        let mut open = List::<usize>::new();
        loop {
            let closes = match bytes[at..] {
                [b'<' | b'(' | b'[' | b'{', ..] => {
                    open.push(at);
                    None
                }
                [b'-', b'>', ..] => {
                    at += 1;
                    None
                }
                [b'"', ..] => {
                    let (token, _, end) = lexer::next(self.source, at);
                    ensure!(token == Token::String, at span(at), "this string is not closed, or has an unknown escape");
                    at = end - 1;
                    None
                }
                [b'>', ..] => Some(b'<'),
                [b')', ..] => Some(b'('),
                [b']', ..] => Some(b'['),
                [b'}', ..] => Some(b'{'),
                [_, ..] => None,
                [] => Some(0),
            };
            at += 1;
            if let Some(wanted) = closes
                && let Some(start) = open.pop()
            {
                let bracket = char::from(bytes[start]);
                ensure!(bytes[start] == wanted, at span(start), "unbalanced `{}` in a dialect's type or attribute", bracket);
            }
            if open.is_empty() {
                return Ok(at);
            }
        }
    }
}
