//! Reads a pipeline: `builtin.module(func.func(canonicalize{top-down=false}, cse), symbol-dce)`.

use irlab_ir::{Context, MAX_NESTING, Result, bail, ensure, error};

use super::pipeline::{Pass, Step};
use crate::{PassDef, PassOptions, Statistics};

pub fn parse(cx: &Context, passes: &[PassDef], text: &str) -> Result<Vec<Step>> {
    let mut parser = Parser { cx, passes, rest: text, count: 0 };
    let steps = parser.steps(0)?;
    ensure!(parser.rest.is_empty(), "expected `,` in the pipeline before `{}`", parser.excerpt());
    Ok(steps)
}

struct Parser<'a> {
    cx: &'a Context,
    passes: &'a [PassDef],
    rest: &'a str,
    count: usize,
}

impl<'a> Parser<'a> {
    fn steps(&mut self, depth: usize) -> Result<Vec<Step>> {
        ensure!(depth <= MAX_NESTING, "a pipeline nests at most {} deep", MAX_NESTING);
        let mut steps = Vec::new();
        loop {
            let name = self.word(",(){}");
            if self.eat('(') {
                ensure!(!name.is_empty(), "expected an op name before `(` in the pipeline");
                steps.push(Step::Nested(name.to_owned(), self.steps(depth + 1)?));
                ensure!(self.eat(')'), "the pipeline lacks the `)` that closes `{}(`", name);
            } else if !name.is_empty() {
                steps.push(Step::Pass(self.pass(name)?));
            }
            if !self.eat(',') {
                return Ok(steps);
            }
        }
    }

    fn pass(&mut self, name: &str) -> Result<Pass> {
        let Some(&def) = self.passes.iter().find(|def| def.name == name) else {
            let error = error!("`{}` does not refer to a registered pass", name);
            return Err(error.suggest(name.trim_start_matches('-'), self.passes.iter().map(|def| def.name)));
        };
        let mut options = PassOptions::new(&def, self.passes);
        if self.eat('{') {
            while !self.eat('}') {
                let option = self.word("={}");
                ensure!(
                    !option.is_empty(),
                    "expected an option of `{}` or `}` before `{}`",
                    name,
                    self.excerpt()
                );
                let value = if self.eat('=') { Some(self.value()?) } else { None };
                options.set(name, option, value)?;
            }
        }
        self.count += 1;
        let runner = (def.prepare)(self.cx, &options)?;
        let text = super::dump::with_every_option(&def, &options);
        Ok(Pass { def, text, number: self.count - 1, statistics: Statistics::default(), runner })
    }

    /// An option's value: up to a space, or all that is in quotes or braces.
    fn value(&mut self) -> Result<&'a str> {
        let mut depth = 0usize;
        let mut quote = None;
        let end = self.rest.find(|c: char| {
            match (quote, c) {
                (Some(open), _) => quote = quote.filter(|_| c != open),
                (None, '"' | '\'') => quote = Some(c),
                (None, '{') => depth += 1,
                (None, '}') if depth > 0 => depth -= 1,
                (None, _) => return depth == 0 && (c == '}' || c.is_whitespace()),
            }
            false
        });
        let Some(end) = end else {
            bail!("the pipeline lacks a closing `}` or quote after `{}`", self.excerpt())
        };
        let value;
        (value, self.rest) = self.rest.split_at(end);
        let inside = |(open, close)| value.strip_prefix(open)?.strip_suffix(close);
        Ok([('"', '"'), ('\'', '\''), ('{', '}')].into_iter().find_map(inside).unwrap_or(value))
    }

    fn word(&mut self, stops: &str) -> &'a str {
        let rest = self.rest.trim_start();
        let word;
        (word, self.rest) =
            rest.split_at(rest.find(|c: char| c.is_whitespace() || stops.contains(c)).unwrap_or(rest.len()));
        word
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(wanted) else { return false };
        self.rest = rest;
        true
    }

    fn excerpt(&self) -> &'a str {
        &self.rest[..self.rest.floor_char_boundary(40)]
    }
}
