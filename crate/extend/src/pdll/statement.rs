//! Statements, and the bodies that they make up.

use irlab_ir::Span;
use irlab_kit::prelude::*;

use super::lexer::Kind;
use super::{Compiler, Meaning, Term};
use crate::dialects::pdl::{EraseOp, Handle, ReplaceOp, RewriteOp};

impl<'c> Compiler<'c> {
    pub fn pattern_body(&mut self, start: Span, body: Block) -> Result {
        let has_rewrite =
            |this: &Self| body.last(&this.builder).is_some_and(|op| op.is::<RewriteOp>(&this.builder));
        self.scoped(|this| {
            if this.eat("=>") {
                return this.statement();
            }
            this.expect("{")?;
            while !this.eat("}") {
                if has_rewrite(this) {
                    return Err(this.expected("`}`, since a pattern ends with its rewrite"));
                }
                this.statement()?;
            }
            Ok(())
        })?;
        ensure!(has_rewrite(self), at start, "a pattern must end with `replace`, `erase` or `rewrite`");
        Ok(())
    }

    /// The body of a function, and what it returns.
    pub fn function_body(&mut self, is_inline: bool) -> Result<(Span, Term<'c>)> {
        let mut returned = (self.token().span, Term::default());
        if self.eat("=>") {
            if self.is_at_change() {
                self.change()?;
            } else {
                returned = (self.token().span, self.expression()?);
            }
            if !is_inline {
                self.expect(";")?;
            }
            return Ok(returned);
        }
        self.expect("{")?;
        while !self.is_at("}") && !self.is_at("return") {
            self.statement()?;
        }
        if self.eat("return") {
            returned = (self.token().span, self.expression()?);
            self.expect(";")?;
        }
        self.expect("}")?;
        Ok(returned)
    }

    fn statement(&mut self) -> Result {
        let is_named = self.tokens.get(self.at + 1).is_some_and(|next| next.kind == Kind::Word);
        match self.token().text {
            "Constraint" | "Rewrite" if is_named => {
                self.function()?;
                self.eat(";");
                return Ok(());
            }
            "let" => self.definition_of_variable()?,
            "return" => bail!("`return` can only end a `Constraint` or a `Rewrite`"),
            _ if self.is_at_change() => self.change()?,
            _ => {
                self.expression()?;
            }
        }
        self.expect(";")
    }

    /// `let name: constraints = expression`, with either part or both.
    fn definition_of_variable(&mut self) -> Result {
        self.bump();
        let name = self.word("the name of a variable")?;
        let constraints = if self.eat(":") { Some(self.constraints()?) } else { None };
        let given = if self.eat("=") { Some((self.token().span, self.expression()?)) } else { None };
        let term = match (given, constraints) {
            (Some((span, term)), Some(constraints)) => self.constrain(span, &term, &constraints)?,
            (Some((_, term)), None) => term,
            (None, Some(constraints)) => self.variable(name.span, &constraints)?,
            (None, None) => return Err(self.expected("`:` and a constraint, or `=` and a value")),
        };
        self.define(name, Meaning::Term(term))
    }

    fn is_at_change(&self) -> bool {
        matches!(self.token().text, "erase" | "replace" | "rewrite")
    }

    /// `erase`, `replace` or `rewrite`. The first in a pattern names its root, and ends the match.
    fn change(&mut self) -> Result {
        let keyword = self.bump();
        let root = self.expression_of(Handle::Op)?;
        let place = self.builder.place();
        let was_in_rewrite = self.in_rewrite;
        if !was_in_rewrite {
            ensure!(self.depth == 1, at keyword.span, "a `Constraint` cannot change the IR");
            let rewrite = self.emit(keyword.span, RewriteOp::NAME, &[&[root], &[]], &[], &[]);
            let body = self.builder.append_block(rewrite.regions(&self.builder)[0], &[]);
            self.builder.set_place(Place::End(body));
            self.in_rewrite = true;
        }
        match keyword.text {
            "erase" => {
                self.emit(keyword.span, EraseOp::NAME, &[&[root]], &[], &[]);
            }
            "replace" => self.replacement(keyword.span, root)?,
            _ => self.scoped(|this| {
                this.expect("with")?;
                this.expect("{")?;
                while !this.eat("}") {
                    this.statement()?;
                }
                Ok(())
            })?,
        }
        self.builder.set_place(place);
        self.in_rewrite = was_in_rewrite;
        Ok(())
    }

    fn replacement(&mut self, span: Span, root: Value) -> Result {
        self.expect("with")?;
        let at = self.token().span;
        let mut term = self.expression()?;
        if let Term::Tuple(elements) = &term
            && let [(_, only)] = &elements[..]
        {
            term = only.clone();
        }
        let (op, values) = match term {
            Term::One(Handle::Op, op) => (Some(op), None),
            _ => (None, Some(self.convert(at, &term, Handle::Values)?.1)),
        };
        self.emit(span, ReplaceOp::NAME, &[&[root], op.as_slice(), values.as_slice()], &[], &[]);
        Ok(())
    }
}
