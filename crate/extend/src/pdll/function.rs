//! `Constraint` and `Rewrite` functions, and calls of them.

use std::rc::Rc;

use irlab_ir::Span;
use irlab_kit::prelude::*;

use super::expression::Constraints;
use super::lexer::{Kind, Token};
use super::{Compiler, Meaning, Scope, Term};
use crate::dialects::pdl::{Handle, NativeConstraint, NativeRewrite};
use crate::pattern::check_call;
use crate::pattern::native::Native;

pub enum Function<'c> {
    Native(&'static Native),
    Written(Written<'c>),
    /// One in MLIR, under its name among the file's.
    Mlir {
        name: String,
        takes: Vec<Handle>,
        gives: Vec<Handle>,
    },
}

pub struct Written<'c> {
    is_rewrite: bool,
    parameters: Vec<(Token<'c>, Constraints<'c>)>,
    /// `None` where they follow from the body.
    results: Option<Vec<(&'c str, Constraints<'c>)>>,
    /// The first token of its body, and the names that it sees.
    body: usize,
    scope: Scope,
    is_inline: bool,
}

impl<'c> Function<'c> {
    pub(super) fn of_library(name: &str) -> Option<Meaning<'c>> {
        Native::named(name).ok().map(|native| Meaning::Function(Rc::new(Self::Native(native))))
    }

    pub fn only_parameter(&self) -> Option<Handle> {
        match self {
            Self::Native(Native { takes: [only], .. }) => Some(*only),
            Self::Written(written) if let [(_, only)] = &written.parameters[..] => Some(only.sort),
            _ => None,
        }
    }
}

impl<'c> Compiler<'c> {
    /// Reads a definition, and gives it its name if it has one.
    pub fn function(&mut self) -> Result<Rc<Function<'c>>> {
        let is_rewrite = self.bump().text == "Rewrite";
        let name = (self.token().kind == Kind::Word).then(|| self.bump());
        // The ops of its signature, and of the trial of its body, go nowhere.
        let place = self.builder.place();
        self.builder.set_place(Place::Nowhere);
        let function = Rc::new(self.scoped(|this| this.signature_and_body(is_rewrite, name))?);
        self.builder.set_place(place);
        if let Some(name) = name {
            self.define(name, Meaning::Function(Rc::clone(&function)))?;
        }
        Ok(function)
    }

    fn signature_and_body(&mut self, is_rewrite: bool, name: Option<Token<'c>>) -> Result<Function<'c>> {
        let scope = self.scope;
        let mut parameters = Vec::new();
        self.expect("(")?;
        self.list(")", &mut |this| {
            let name = this.word("the name of an argument")?;
            this.expect(":")?;
            let constraints = this.constraints()?;
            constraints.forbid_type()?;
            parameters.push((name, constraints));
            Ok(())
        })?;
        let results = if self.eat("->") { Some(self.results()?) } else { None };
        let takes = Vec::from_iter(parameters.iter().map(|(_, it)| it.sort));
        let gives = Vec::from_iter(results.iter().flatten().map(|(_, it)| it.sort));
        let span = name.unwrap_or(self.token()).span;
        let written = name.map_or("", |name| name.text);
        let in_mlir = if is_rewrite && self.is_at_mlir() {
            Some(self.mlir_function()?)
        } else if is_rewrite && self.is_at(";") && Native::named(written).is_err() {
            self.functions.get(written)?
        } else {
            None
        };
        if let Some(function) = in_mlir {
            if name.is_some() {
                self.expect(";")?;
            }
            check_call(&function, &takes, &gives).map_err(|error| error.at(span))?;
            return Ok(Function::Mlir { name: self.functions.add(written, function), takes, gives });
        }
        if matches!(self.token().kind, Kind::Code | Kind::String) {
            let help = message!(
                "write its body in PDLL, where it can call the native functions of irlab, or as a `func.func`"
            );
            return Err(
                error!("this is C++, which cannot run here: it needs a compiler and a build").help(help)
            );
        }
        if let Some(name) = name.filter(|_| self.eat(";")) {
            let [takes, gives] = [takes, gives].map(|handles| Vec::from_iter(handles.into_iter().map(Some)));
            let native =
                Native::named(name.text).and_then(|native| native.check(&takes, &gives).map(|()| native));
            return native.map(Function::Native).map_err(|error| error.at(name.span));
        }

        // One trial finds the end of the body, and its errors even if nothing calls it.
        let written =
            Written { is_rewrite, parameters, results, body: self.at, scope, is_inline: name.is_none() };
        let was_in_rewrite = std::mem::replace(&mut self.in_rewrite, false);
        let mut arguments = Vec::new();
        for (name, constraints) in &written.parameters {
            arguments.push((name.span, self.variable(name.span, constraints)?));
        }
        self.in_rewrite = is_rewrite;
        self.expand(&written, &arguments)?;
        self.in_rewrite = was_in_rewrite;
        Ok(Function::Written(written))
    }

    /// `Value`, or `(first: Value, Type)`
    fn results(&mut self) -> Result<Vec<(&'c str, Constraints<'c>)>> {
        let mut results = Vec::new();
        let mut result = |this: &mut Self| {
            let name = if this.after_token() == ":" { this.bump().text } else { "" };
            this.eat(":");
            let constraints = this.constraints()?;
            results.push((name, constraints));
            Ok(())
        };
        if self.eat("(") {
            self.list(")", &mut result)?
        } else {
            result(self)?
        }
        Ok(results)
    }

    /// Reads the arguments of a call, and makes it.
    pub fn call(&mut self, span: Span, function: &Function<'c>, is_negated: bool) -> Result<Term<'c>> {
        let mut arguments = Vec::new();
        self.expect("(")?;
        self.list(")", &mut |this| {
            let span = this.token().span;
            let term = this.expression()?;
            arguments.push((span, term));
            Ok(())
        })?;
        self.invoke(span, function, &arguments, is_negated)
    }

    pub fn invoke(
        &mut self,
        span: Span,
        function: &Function<'c>,
        arguments: &[(Span, Term<'c>)],
        is_negated: bool,
    ) -> Result<Term<'c>> {
        let wanted = match function {
            Function::Native(native) => native.takes.len(),
            Function::Written(written) => written.parameters.len(),
            Function::Mlir { takes, .. } => takes.len(),
        };
        ensure!(arguments.len() == wanted, at span, "this takes {}, not {}", count(wanted, "argument"), arguments.len());
        let can_negate = matches!(function, Function::Native(_)) && !self.in_rewrite;
        ensure!(can_negate || !is_negated, at span, "`not` goes before a native constraint, in a match");
        match function {
            Function::Native(native) => {
                self.call_native(span, (native.name, native.takes, native.gives), arguments, is_negated)
            }
            Function::Mlir { name, takes, gives } => {
                ensure!(self.in_rewrite, at span, "a match cannot call a `Rewrite`");
                self.call_native(span, (name, takes, gives), arguments, false)
            }
            Function::Written(written) => {
                ensure!(written.is_rewrite || !self.in_rewrite, at span, "a rewrite cannot call a `Constraint`");
                ensure!(!written.is_rewrite || self.in_rewrite, at span, "a match cannot call a `Rewrite`");
                let after = self.at;
                let result = self.expand(written, arguments)?;
                self.at = after;
                Ok(result)
            }
        }
    }

    fn call_native(
        &mut self,
        span: Span,
        (callee, takes, gives): (&str, &[Handle], &[Handle]),
        arguments: &[(Span, Term<'c>)],
        is_negated: bool,
    ) -> Result<Term<'c>> {
        let cx = self.cx;
        let mut values = Vec::new();
        for ((span, term), &wanted) in arguments.iter().zip(takes) {
            values.push(self.convert(*span, term, wanted)?.1);
        }
        let mut properties = vec![("name", cx.string_attr(cx.name(callee)))];
        if is_negated {
            properties.push(("isNegated", cx.bool_attr(true)));
        }
        let name = if self.in_rewrite { NativeRewrite::NAME } else { NativeConstraint::NAME };
        let results = Vec::from_iter(gives.iter().map(|handle| handle.ty(cx)));
        let call = self.emit(span, name, &[&values], &properties, &results);
        Ok(match gives {
            &[handle] if !is_negated => Term::One(handle, call.result_at(&self.builder, 0)),
            _ => Term::default(),
        })
    }

    /// Reads the body with these arguments, and stops at its end.
    fn expand(&mut self, function: &Written<'c>, arguments: &[(Span, Term<'c>)]) -> Result<Term<'c>> {
        self.scoped(|this| {
            this.scope = function.scope;
            for ((name, constraints), (span, term)) in function.parameters.iter().zip(arguments) {
                let term = this.constrain(*span, term, constraints)?;
                this.define(*name, Meaning::Term(term))?;
            }
            this.at = function.body;
            let (span, returned) = this.function_body(function.is_inline)?;
            match (function.results.as_deref(), &returned) {
                (None, _) => Ok(returned),
                (Some([(_, only)]), _) => this.constrain(span, &returned, only),
                (Some(results), Term::Tuple(elements)) if results.len() == elements.len() => {
                    let fit = |((name, wanted), (_, given)): (&(&'c str, _), &(_, _))| {
                        Ok((*name, this.constrain(span, given, wanted)?))
                    };
                    results.iter().zip(elements.iter()).map(fit).collect::<Result<_>>().map(Term::Tuple)
                }
                (Some(results), _) => bail!(at span, "this must return {}", count(results.len(), "value")),
            }
        })
    }
}
