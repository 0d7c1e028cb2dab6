//! What an expression comes to, and how one sort becomes another.

use std::rc::Rc;

use irlab_ir::{Arity, OpDef, Role, Span};
use irlab_kit::prelude::*;

use super::Compiler;
use super::lexer::{Kind, Token};
use crate::dialects::pdl::{Handle, OperationOp, RangeOp, ResultOp, ResultsOp};

#[derive(Clone)]
pub enum Term<'c> {
    One(Handle, Value),
    /// Each element has a name, or else the empty one. With no elements it is no value at all.
    Tuple(Rc<[(&'c str, Term<'c>)]>),
}

impl Default for Term<'_> {
    fn default() -> Self {
        Self::Tuple(Rc::new([]))
    }
}

/// The name of a sort in PDLL.
pub fn spelling(handle: Handle) -> &'static str {
    match handle {
        Handle::Attr => "Attr",
        Handle::Op => "Op",
        Handle::Type => "Type",
        Handle::Types => "TypeRange",
        Handle::Value => "Value",
        Handle::Values => "ValueRange",
    }
}

impl Term<'_> {
    fn sort(&self) -> &'static str {
        match self {
            Self::One(handle, _) => spelling(*handle),
            Self::Tuple(elements) if elements.is_empty() => "()",
            Self::Tuple(_) => "(…)",
        }
    }
}

impl<'c> Compiler<'c> {
    /// Makes an op that has one result.
    pub fn one(
        &mut self,
        span: Span,
        name: &str,
        fields: &[&[Value]],
        attributes: &[(&str, Attr)],
        gives: Handle,
    ) -> Value {
        self.emit(span, name, fields, attributes, &[gives.ty(self.cx)]).result_at(&self.builder, 0)
    }

    /// The name of the op that a handle stands for, if the pattern gives it.
    pub fn op_name(&self, op: Value) -> Option<Name> {
        op.producer::<OperationOp>(&self.builder)?.op_name(&self.builder)
    }

    pub fn definition(&self, name: Option<Name>) -> Option<&'c OpDef> {
        self.cx.registered_op(&name?.text(self.cx)).map(|kind| kind.def(self.cx))
    }

    /// Gives a value of the sort `wanted`. A single value or type stays one where a range is wanted.
    pub fn convert(&mut self, span: Span, term: &Term<'c>, wanted: Handle) -> Result<(Handle, Value)> {
        let is_range = wanted != wanted.element();
        match term {
            &Term::One(handle, value) if handle == wanted || handle == wanted.element() => {
                Ok((handle, value))
            }
            &Term::One(Handle::Op, op) if wanted.element() == Handle::Value => {
                let results = self.definition(self.op_name(op)).map(|def| def.fields(Role::Result));
                ensure!(is_range || results.is_none_or(|all| !all.is_empty()), at span, "this op has no result");
                Ok(match results {
                    Some([only]) if only.arity == Arity::One => (Handle::Value, self.result(span, op, 0)),
                    _ if is_range => (wanted, self.one(span, ResultsOp::NAME, &[&[op]], &[], wanted)),
                    _ => (wanted, self.result(span, op, 0)),
                })
            }
            Term::Tuple(elements) if is_range && self.in_rewrite => {
                let mut parts = Vec::new();
                for (_, element) in elements.iter() {
                    self.fuel = self.fuel.saturating_sub(1);
                    parts.push(self.nested(|this| this.convert(span, element, wanted))?.1);
                }
                Ok((wanted, self.one(span, RangeOp::NAME, &[&parts], &[], wanted)))
            }
            _ => bail!(at span, "expected a `{}` here, but this is a `{}`", spelling(wanted), term.sort()),
        }
    }

    fn result(&mut self, span: Span, op: Value, index: i64) -> Value {
        let index = self.cx.int_attr(self.cx.int_type(32), index);
        self.one(span, ResultOp::NAME, &[&[op]], &[("index", index)], Handle::Value)
    }

    /// `term.name` or `term.0`
    pub fn member(&mut self, term: &Term<'c>, name: Token) -> Result<Term<'c>> {
        let number = name.text.parse::<u16>().ok().map(usize::from).filter(|_| name.kind == Kind::Integer);
        let found = match term {
            Term::Tuple(elements) => {
                let index = number.or_else(|| elements.iter().position(|&(other, _)| other == name.text));
                index.and_then(|index| elements.get(index)).map(|(_, element)| element.clone())
            }
            &Term::One(Handle::Op, op) => match self.definition(self.op_name(op)) {
                Some(def) => return self.result_group(op, def, name, number),
                None => {
                    number.map(|index| Term::One(Handle::Value, self.result(name.span, op, index as i64)))
                }
            },
            Term::One(..) => None,
        };
        found.ok_or_else(|| error!("this `{}` has no member `{}`", term.sort(), name.text).at(name.span))
    }

    fn result_group(
        &mut self,
        op: Value,
        def: &OpDef,
        name: Token,
        number: Option<usize>,
    ) -> Result<Term<'c>> {
        /// What MLIR's own definitions call an op's only result.
        const USUAL: [&str; 5] = ["result", "results", "res", "out", "output"];
        let fields = def.fields(Role::Result);
        let span = name.span;
        if let (Some(index), [only]) = (number, fields)
            && only.arity != Arity::One
        {
            return Ok(Term::One(Handle::Value, self.result(span, op, index as i64)));
        }
        let usual = (fields.len() == 1 && USUAL.contains(&name.text)).then_some(0);
        let index = number.or_else(|| fields.iter().position(|field| field.name == name.text)).or(usual);
        let Some(index) = index.filter(|&index| index < fields.len()) else {
            let error = error!("`{}` has no result `{}`", &*def.name, name.text).at(span);
            return Err(error.suggest(name.text, fields.iter().map(|field| &*field.name)));
        };
        let handle = if fields[index].arity == Arity::One { Handle::Value } else { Handle::Values };
        let index = self.cx.int_attr(self.cx.int_type(32), index as i64);
        Ok(Term::One(handle, self.one(span, ResultsOp::NAME, &[&[op]], &[("index", index)], handle)))
    }
}
