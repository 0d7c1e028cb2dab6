//! One op: its results, its name and its custom form.

use irlab_ir::{
    Block, Error, List, Loc, OpKind, OpState, Place, Result, Span, bail, count, ensure, error, message,
    namespace,
};

use crate::former::present_name;
use crate::{DefaultDialect, Operand, Parser, Respell, Syntax, Token};

impl<'c> Parser<'c> {
    #[inline]
    pub(super) fn next_operation(&mut self, block: Block) {
        if self.members.is_some() && self.depth <= 1 {
            self.member(block)
        } else {
            self.operation_or_recover(block)
        }
    }

    #[inline(never)]
    pub(super) fn operation_or_recover(&mut self, block: Block) {
        let start = self.cursor;
        let dialect = self.default_dialect;
        if let Err(error) = self.operation(block) {
            self.recover(start, error);
        }
        if let Err(error) = self.builder.check_limits() {
            self.give_up(error.at(self.op_loc.span(&self.builder)));
        }
        self.default_dialect = dialect;
    }

    fn operation(&mut self, block: Block) -> Result {
        let mut names = List::new();
        self.result_names(&mut names)?;
        let span = self.span();
        self.op_loc = self.builder.loc_of(span);
        let loc = self.op_loc;
        if self.cx.is_lenient() {
            let results =
                names.iter().fold(0, |sum: usize, &(_, results)| sum.saturating_add(results as usize));
            let state = self.lenient_op(results).map_err(|error| error.at(span))?;
            return self.finish(&state, &names, block, loc);
        }
        let is_generic = self.token() == Token::String;
        let mut state =
            OpState::new(self.cx, if is_generic { self.generic_name()? } else { self.custom_name()? });
        if is_generic { self.generic_form(&mut state, span) } else { self.custom_form(&mut state, span) }
            .map_err(|error| error.at(span))?;
        self.finish(&state, &names, block, loc)
    }

    /// `%a, %b:2 =`
    fn result_names(&mut self, names: &mut List<(Operand<'c>, u32)>) -> Result {
        if self.token() == Token::Value {
            self.each(|p| {
                let name = p.value_name()?;
                let mut results = 1;
                if p.eat(":") {
                    let span = p.span();
                    results = p.take(Token::Integer, "a number of results")?.parse().unwrap_or(0);
                    ensure!(results > 0, at span, "a name must stand for at least 1 result, and for no more than the op has");
                }
                names.push((name, results));
                Ok(())
            })?;
            self.expect("=")?;
        }
        Ok(())
    }

    fn finish(&mut self, state: &OpState, names: &[(Operand<'c>, u32)], block: Block, loc: Loc) -> Result {
        let loc = self.trailing_location()?.map_or(loc, |location| loc.with_attribute(location));
        self.builder.use_loc(loc);
        self.builder.set_place(Place::End(block));
        let op = self.builder.create_op(state);
        if !state.regions.is_empty() {
            self.catch_up(op);
        }
        let end = self.cursor.previous_end;
        if let Some(index) = &mut self.index {
            index.ops.extend(loc.span(&self.builder).map(|name| (op, name.start as usize..end)));
        }
        let Some((first, _)) = names.first() else { return Ok(()) };
        let named: u64 = names.iter().map(|&(_, results)| u64::from(results)).sum();
        let name = op.name(&self.builder);
        let results = state.results.len();
        ensure!(results > 0, at first.span, "cannot name an operation with no results, such as this `{}`", name);
        ensure!(named == results as u64, at first.span, "this `{}` defines {} but was provided {} to bind", name, count(results, "result"), named);
        let mut next = 0;
        for &(name, results) in names {
            if let Err(error) = self.define(name, op.result_at(&self.builder, next), results) {
                self.report(error);
            }
            next += results as usize;
        }
        Ok(())
    }

    pub(crate) fn custom_name(&mut self) -> Result<OpKind> {
        self.known_name().ok_or_else(|| match self.token() {
            Token::Word => self.unknown_op(self.text()).at(self.span()),
            _ => self.expected("an operation name"),
        })
    }

    /// Takes the name of a registered op, if one is next.
    pub(crate) fn known_name(&mut self) -> Option<OpKind> {
        let kind = match self.known_ops.get(self.bytes()) {
            _ if self.token() != Token::Word => return None,
            Some(&(kind, needed)) if needed.is_none_or(|dialect| dialect == self.default_dialect) => kind,
            _ => {
                let word = self.text();
                let kind = self.custom_op(self.text())?;
                self.known_ops
                    .set(word.as_bytes(), (kind, (!word.contains('.')).then_some(self.default_dialect)));
                kind
            }
        };
        self.advance();
        Some(kind)
    }

    pub(crate) fn custom_op(&self, word: &str) -> Option<OpKind> {
        let prefixed = || self.cx.registered_op(&[self.default_dialect, ".", word].concat());
        if word.contains('.') { self.cx.registered_op(word) } else { prefixed() }
    }

    fn unknown_op(&self, name: &str) -> Error {
        let error = error!("custom op `{}` is unknown", name);
        if self.diagnostics.len() >= irlab_ir::MAX_ERRORS {
            return error;
        }
        if present_name(self.cx, name).is_some() {
            return self.with_present_name(error, name, self.cursor.start);
        }
        let cx = self.cx;
        let is_foreign = name.contains('.') && cx.dialect(namespace(name)).is_none();
        cx.load_dialects();
        let known = || cx.op_defs().map(|def| &*def.name);
        match known().filter(|full| full.split_once('.').is_some_and(|(_, short)| short == name)).min() {
            Some(full) => error.help(message!("did you mean `{}`?", full)).fix(name, full),
            None if is_foreign => {
                let help = message!(
                    "irlab has no `{}` dialect, and reads its ops only in generic form or with `--lenient`",
                    namespace(name)
                );
                error
                    .help(help)
                    .suggest(name, known().filter(|full| full.ends_with(&name[namespace(name).len()..])))
            }
            None => error.suggest(name, known()),
        }
    }

    /// Adds the present name of the op that starts at `offset`, if `name` is a former one.
    pub(crate) fn with_present_name(&self, error: Error, name: &str, offset: usize) -> Error {
        let Some(present) = present_name(self.cx, name) else { return error };
        let error = error.help(message!("it is now `{}`", &present));
        let respell = self.cx.registered_op(&present).and_then(|kind| kind.def(self.cx).interfaces.get());
        let respelled = respell.and_then(|Respell(respell)| respell(&self.source[offset..]));
        let (old, new) = respelled.unwrap_or((name, present));
        error.fix(old, &new)
    }

    pub(crate) fn custom_form(&mut self, state: &mut OpState, name: Span) -> Result {
        let first = self.token();
        let Err(error) = self.own_syntax(state) else { return Ok(()) };
        // An op of the default dialect may have taken the name that another had, as `constant @f` has.
        let word = self.source.get(name.range()).unwrap_or_default();
        let is_namesake = first != Token::Symbol
            && present_name(self.cx, word).is_some_and(|present| present != state.kind.def(self.cx).name);
        if !is_namesake {
            return Err(error);
        }
        let error = error!("`{}` no longer means this op", word).at(name);
        Err(self.with_present_name(error, word, name.start as usize))
    }

    fn own_syntax(&mut self, state: &mut OpState) -> Result {
        let def = state.kind.def(self.cx);
        if !def.fields(irlab_ir::Role::Region).is_empty() {
            self.default_dialect = def.interfaces.get().map_or("", |DefaultDialect(name)| name);
        }
        if let Some(format) = self.formats.of(state.kind, def)? {
            return format.parse(self, state);
        }
        let Some(Syntax { parse, .. }) = def.interfaces.get() else {
            bail!("`{}` has no custom form: write it in generic form", &*def.name);
        };
        parse(self, state)
    }

    /// `{a = 1}`, if it is next. Its entries may be properties.
    pub fn attr_dict(&mut self, state: &mut OpState) -> Result {
        if !self.at("{") {
            return Ok(());
        }
        let cx = self.cx;
        let span = self.span();
        for (name, value) in self.entries()? {
            let property = state.kind.def(cx).property_index(name.bytes(cx));
            let is_new = property.is_none_or(|index| state.properties[index].is_none());
            ensure!(is_new, at self.span_since(span), "attribute `{}` occurs more than once: the op's syntax gives it too", name);
            state.set(cx, name.bytes(cx), value);
        }
        Ok(())
    }

    /// `attributes {a = 1}`, if it is next.
    pub fn keyword_attr_dict(&mut self, state: &mut OpState) -> Result {
        if !self.eat("attributes") {
            return Ok(());
        }
        if self.at("{") { self.attr_dict(state) } else { self.expect("{") }
    }
}
