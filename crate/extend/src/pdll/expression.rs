//! Expressions, and the constraints that define variables.

use std::rc::Rc;

use irlab_ir::Span;
use irlab_kit::prelude::*;

use super::lexer::Kind;
use super::{Compiler, Function, Meaning, Term, spelling};
use crate::dialects::pdl::{self, Handle};

/// What follows the colon of a variable.
#[derive(Clone)]
pub struct Constraints<'c> {
    pub sort: Handle,
    span: Span,
    /// The `t` of `Value<t>`.
    ty: Option<Value>,
    /// The name of `Op<name>`.
    op_name: Option<Name>,
    calls: Vec<Rc<Function<'c>>>,
}

impl<'c> Compiler<'c> {
    pub fn expression(&mut self) -> Result<Term<'c>> {
        self.nested(|this| {
            let mut term = this.primary()?;
            while this.eat(".") {
                let name = this.bump();
                term = this.member(&term, name)?;
            }
            Ok(term)
        })
    }

    pub fn expression_of(&mut self, wanted: Handle) -> Result<Value> {
        let span = self.token().span;
        let term = self.expression()?;
        self.convert(span, &term, wanted).map(|(_, value)| value)
    }

    fn primary(&mut self) -> Result<Term<'c>> {
        let first = self.token();
        match (first.text, self.after_token()) {
            ("op", "<") => self.operation(),
            ("attr" | "type", "<") => self.literal(),
            ("(", _) => self.tuple(),
            ("Constraint" | "Rewrite", _) => {
                let function = self.function()?;
                self.call(first.span, &function, false)
            }
            ("not", _) => {
                self.bump();
                let name = self.word("a native constraint")?;
                let Meaning::Function(function) = self.lookup(name)? else {
                    bail!(at name.span, "`not` goes before the call of a native constraint")
                };
                self.call(name.span, &function, true)
            }
            (_, ":") if first.kind == Kind::Word => {
                self.bump();
                self.bump();
                let constraints = self.constraints()?;
                // A new op gives its meaning to a variable among its result types.
                ensure!(
                    !self.in_rewrite || constraints.sort.element() == Handle::Type,
                    at first.span,
                    "a rewrite matches nothing, so it cannot define `{}` here",
                    first.text
                );
                let term = self.variable(first.span, &constraints)?;
                self.define(first, Meaning::Term(term.clone()))?;
                Ok(term)
            }
            _ => {
                let name = self.word("an expression")?;
                match self.lookup(name)? {
                    Meaning::Term(term) => Ok(term),
                    Meaning::Function(function) => self.call(name.span, &function, false),
                }
            }
        }
    }

    /// `attr<"1 : i32">`, `type<"i32">`
    fn literal(&mut self) -> Result<Term<'c>> {
        let cx = self.cx;
        let keyword = self.bump();
        self.bump();
        let span = self.token().span;
        let text = self.string()?;
        self.expect(">")?;
        let mut r = Reader::new(cx, span.file, &text, true);
        let (handle, name, property, read) = match keyword.text {
            "attr" => (Handle::Attr, pdl::AttributeOp::NAME, "value", r.attr()),
            _ => (
                Handle::Type,
                pdl::TypeOp::NAME,
                "constantType",
                r.ty().map(|value| TypeAttr { value }.intern(cx)),
            ),
        };
        let whole =
            read.and_then(|attr| if r.token() == Token::End { Ok(attr) } else { Err(r.expected("its end")) });
        let attr = whole
            .map_err(|cause| error!("invalid `{}` literal: {}", keyword.text, cause.message).at(span))?;
        Ok(Term::One(handle, self.one(keyword.span, name, &[], &[(property, attr)], handle)))
    }

    /// `(a, name = b)`
    fn tuple(&mut self) -> Result<Term<'c>> {
        let mut elements = Vec::new();
        self.bump();
        self.list(")", &mut |this| {
            let name = if this.after_token() == "=" { this.word("a name")?.text } else { "" };
            this.eat("=");
            let element = this.expression()?;
            elements.push((name, element));
            Ok(())
        })?;
        Ok(Term::Tuple(elements.into()))
    }

    /// `Value<t>`, or `[Value, HasOneUse]`
    pub fn constraints(&mut self) -> Result<Constraints<'c>> {
        let mut all = None;
        if self.eat("[") {
            self.list("]", &mut |this| this.constraint(&mut all))?;
        } else {
            self.constraint(&mut all)?;
        }
        all.ok_or_else(|| error!("a variable needs a constraint, such as `Value`"))
    }

    fn constraint(&mut self, all: &mut Option<Constraints<'c>>) -> Result {
        let first = self.token();
        let core = Handle::ALL.into_iter().find(|&handle| spelling(handle) == first.text);
        let function = match core {
            Some(_) => None,
            None if first.text == "Constraint" => Some(self.function()?),
            None => match self.word("a constraint, such as `Value`").and_then(|name| self.lookup(name))? {
                Meaning::Function(function) => Some(function),
                Meaning::Term(_) => bail!(at first.span, "`{}` is a variable, not a constraint", first.text),
            },
        };
        let Some(sort) = core.or_else(|| function.as_ref()?.only_parameter()) else {
            bail!(at first.span, "a constraint on a variable must take exactly one argument")
        };
        let span = first.span;
        let all = all.get_or_insert(Constraints { sort, span, ty: None, op_name: None, calls: Vec::new() });
        ensure!(all.sort == sort, at span, "a variable cannot be both a `{}` and a `{}`", spelling(all.sort), spelling(sort));
        if let Some(function) = function {
            all.calls.push(function);
            return Ok(());
        }
        self.bump();
        if !matches!(sort, Handle::Type | Handle::Types) && self.eat("<") {
            match sort {
                Handle::Op => all.op_name = self.dotted_name()?,
                Handle::Values => all.ty = Some(self.expression_of(Handle::Types)?),
                _ => all.ty = Some(self.expression_of(Handle::Type)?),
            }
            self.expect(">")?;
        }
        Ok(())
    }

    /// A variable that the match will give its meaning.
    pub fn variable(&mut self, span: Span, constraints: &Constraints<'c>) -> Result<Term<'c>> {
        let Constraints { sort, ty, op_name, .. } = *constraints;
        let name = match sort {
            Handle::Attr => pdl::AttributeOp::NAME,
            Handle::Op => pdl::OperationOp::NAME,
            Handle::Type => pdl::TypeOp::NAME,
            Handle::Types => pdl::TypesOp::NAME,
            Handle::Value => pdl::OperandOp::NAME,
            Handle::Values => pdl::OperandsOp::NAME,
        };
        let value = match sort {
            Handle::Op => self.emit_operation(span, op_name, None, &[], None),
            _ => self.one(span, name, &[ty.as_slice()], &[], sort),
        };
        self.apply(constraints, Term::One(sort, value))
    }

    /// Makes a term fit constraints that were not there when it was made.
    pub fn constrain(
        &mut self,
        span: Span,
        term: &Term<'c>,
        constraints: &Constraints<'c>,
    ) -> Result<Term<'c>> {
        constraints.forbid_type()?;
        let (handle, value) = self.convert(span, term, constraints.sort)?;
        if let Some(wanted) = constraints.op_name {
            ensure!(self.op_name(value) == Some(wanted), at span, "expected an `Op<{}>` here", wanted);
        }
        self.apply(constraints, Term::One(handle, value))
    }

    fn apply(&mut self, constraints: &Constraints<'c>, term: Term<'c>) -> Result<Term<'c>> {
        for function in &constraints.calls {
            self.invoke(constraints.span, function, &[(constraints.span, term.clone())], false)?;
        }
        Ok(term)
    }
}

impl Constraints<'_> {
    pub fn forbid_type(&self) -> Result {
        ensure!(self.ty.is_none(), at self.span, "only a variable that is matched can have its type constrained");
        Ok(())
    }
}
