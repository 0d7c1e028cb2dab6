//! Reads and writes a property in a format, leaving out what its rule implies.

use irlab_ir::builtin::UnitAttr;
use irlab_ir::{Attr, Declared, Property, Result, Sort, Span, Spelling, ensure, message};

use crate::{Alias, AttrSyntax, Reader, Token, Writer};

pub fn is_next(r: &Reader, property: &Property) -> bool {
    match property.rule.spelling {
        Spelling::Parameters(_) => r.at("<") || r.token() == Token::Hash,
        Spelling::Keyword(_, cases) => {
            cases.iter().any(|(keyword, _)| r.text().trim_matches('"') == *keyword)
        }
        Spelling::SymbolName => r.token() == Token::Symbol,
        Spelling::Integers(_) => r.at("["),
        _ => r.at_attr(),
    }
}

pub fn read(r: &mut Reader, property: &Property) -> Result<Attr> {
    let cx = r.cx;
    let start = r.span();
    let attr = match property.rule.spelling {
        Spelling::Untyped(ty) => r.attr_of_type(ty(cx))?,
        Spelling::Parameters(name) => r.stripped_attr(name)?,
        Spelling::Keyword(width, cases) if r.token() != Token::Integer => {
            cx.int_attr(cx.int_type(width), r.keyword_of(cases)?)
        }
        Spelling::SymbolName => cx.string_attr(r.symbol_name()?),
        Spelling::Integers(width) if r.at("[") => {
            let values = r.list("[", "]", |r| r.integer())?;
            let fits = |value: &i64| width == 64 || (-1 << (width - 1)..1 << width).contains(value);
            ensure!(values.iter().all(fits), at r.span_since(start), "these integers must fit in {} bits", width);
            cx.int_array(width, values)
        }
        Spelling::Presence => UnitAttr {}.intern(cx),
        _ => r.attr()?,
    };
    check(r, start, property, attr)?;
    Ok(attr)
}

/// Checks a value that was read since `start`.
pub fn check(r: &Reader, start: Span, property: &Property, attr: Attr) -> Result {
    let name = &*property.name;
    let rule = property.rule;
    ensure!((rule.accepts)(r.cx, attr), at r.span_since(start), "invalid kind of attribute: `{}` must be {}", name, rule.summary);
    Ok(())
}

pub fn write(w: &mut Writer, property: &Property, attr: Attr) {
    let cx = w.cx;
    match property.rule.spelling {
        Spelling::Untyped(_) => {
            w.attr_without_type(attr);
        }
        Spelling::Parameters(_) => w.stripped_attr(attr),
        Spelling::Keyword(_, cases) => {
            let value = attr.int(cx).and_then(|value| value.to_i64());
            if let Some((keyword, _)) = cases.iter().find(|case| Some(case.1) == value) {
                w.text(keyword);
            }
        }
        Spelling::SymbolName => {
            if let Some(name) = attr.string(cx) {
                w.symbol_name(name);
            }
        }
        Spelling::Integers(width) => {
            w.text("[");
            for (index, value) in attr.int_array(cx, width).into_iter().flatten().enumerate() {
                w.text(if index == 0 { "" } else { ", " }).integer(value);
            }
            w.text("]");
        }
        Spelling::Presence => {}
        _ => {
            w.attr(attr);
        }
    }
}

impl Writer<'_> {
    /// A dialect attribute whose kind goes without saying: its alias, or else only its parameters.
    pub fn stripped_attr(&mut self, attr: Attr) {
        let has_alias = !self.options.local_scope && attr.has::<Alias>(self.cx);
        match attr.interface(self.cx) {
            Some(AttrSyntax { write, .. }) if !has_alias => write(self, attr),
            _ => {
                self.attr(attr);
            }
        }
    }
}

impl Reader<'_> {
    /// The parameters of the dialect attribute of this name, or else any attribute in full.
    pub fn stripped_attr(&mut self, name: &str) -> Result<Attr> {
        let cx = self.cx;
        match cx.kind(Sort::Attr, name).and_then(|kind| Some((kind, kind.def(cx).interfaces.get()?))) {
            Some((kind, AttrSyntax { read, .. })) if self.token() != Token::Hash => {
                self.nested(|r| read(r, kind))
            }
            _ => self.attr(),
        }
    }

    /// The value of one of these keywords, which may stand in quotes.
    pub fn keyword_of(&mut self, cases: &[(&str, i64)]) -> Result<i64> {
        let word = self.text().trim_matches('"');
        if let Some(&(_, value)) = cases.iter().find(|(keyword, _)| *keyword == word) {
            self.bump();
            return Ok(value);
        }
        let keywords = || cases.iter().map(|&(keyword, _)| keyword);
        let all = message!("one of `{}`", keywords().collect::<Vec<_>>().join("`, `"));
        Err(self.unexpected(all).suggest(word, keywords()))
    }
}
