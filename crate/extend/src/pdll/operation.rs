//! `op<name>(operands) {attributes} -> (types)`

use irlab_ir::{Arity, Role, Span};
use irlab_kit::prelude::*;

use super::lexer::Kind;
use super::{Compiler, Term};
use crate::dialects::meta::names_attr;
use crate::dialects::pdl::{Handle, OperandsOp, OperationOp, TypesOp};
use crate::pattern::check_op_name;

impl<'c> Compiler<'c> {
    pub fn operation(&mut self) -> Result<Term<'c>> {
        let span = self.bump().span;
        self.expect("<")?;
        let name = self.dotted_name()?;
        self.expect(">")?;
        let operands = if self.is_at("(") { Some(self.groups(name, Role::Operand)?) } else { None };
        let mut attributes = Vec::new();
        if self.eat("{") {
            self.list("}", &mut |this| {
                attributes.push(this.attribute()?);
                Ok(())
            })?;
        }
        let types = if self.eat("->") { Some(self.groups(name, Role::Result)?) } else { None };
        Ok(Term::One(Handle::Op, self.emit_operation(span, name, operands, &attributes, types)))
    }

    /// `dialect.op`, or nothing before a `>`.
    pub fn dotted_name(&mut self) -> Result<Option<Name>> {
        if self.is_at(">") {
            return Ok(None);
        }
        let first = self.word("the name of an op, such as `arith.addi`")?;
        let mut name = first.text.to_owned();
        let mut span = first.span;
        ensure!(self.is_at("."), at span, "the name of an op starts with its dialect, as in `arith.addi`");
        while self.eat(".") {
            let part = self.word("the rest of the op's name")?;
            name.extend([".", part.text]);
            span = span.to(part.span);
        }
        Ok(Some(self.cx.name(check_op_name(self.cx, &name).map_err(|error| error.at(span))?)))
    }

    /// The operands or the result types, in parentheses.
    fn groups(&mut self, name: Option<Name>, role: Role) -> Result<Vec<Value>> {
        let span = self.token().span;
        let mut terms = Vec::new();
        self.expect("(")?;
        self.list(")", &mut |this| {
            let span = this.token().span;
            let term = this.expression()?;
            terms.push((span, term));
            Ok(())
        })?;
        let range = if role == Role::Operand { Handle::Values } else { Handle::Types };
        let def = self.definition(name);
        let fields =
            def.map(|def| def.fields(role)).filter(|fields| fields.len() == terms.len() && terms.len() > 1);
        let mut groups = Vec::new();
        for (index, (span, term)) in terms.iter().enumerate() {
            let is_single = fields.is_some_and(|fields| fields[index].arity == Arity::One);
            groups.push(self.convert(*span, term, if is_single { range.element() } else { range })?);
        }
        if let Some(def) = def.filter(|def| def.fields(role).iter().all(|field| field.arity == Arity::One)) {
            let wanted = def.fields(role).len();
            let fits = groups.len() == wanted || groups.iter().any(|&(handle, _)| handle == range);
            ensure!(fits, at span, "`{}` has {}, not {}", &*def.name, count(wanted, role.noun()), groups.len());
        }
        Ok(groups.into_iter().map(|(_, value)| value).collect())
    }

    /// `name = attr`, or only the name for a unit attribute.
    fn attribute(&mut self) -> Result<(Name, Value)> {
        let cx = self.cx;
        let first = self.token();
        let name = match first.kind {
            Kind::String => cx.name(self.string()?),
            _ => cx.name(self.word("the name of an attribute")?.text),
        };
        if self.eat("=") {
            return Ok((name, self.expression_of(Handle::Attr)?));
        }
        let unit = [("value", UnitAttr {}.intern(cx))];
        Ok((name, self.one(first.span, crate::dialects::pdl::AttributeOp::NAME, &[], &unit, Handle::Attr)))
    }

    /// In a match, a list that is left out allows anything.
    pub fn emit_operation(
        &mut self,
        span: Span,
        name: Option<Name>,
        operands: Option<Vec<Value>>,
        attributes: &[(Name, Value)],
        types: Option<Vec<Value>>,
    ) -> Value {
        let cx = self.cx;
        let mut or_any = |given: Option<Vec<Value>>, any, handle| {
            given.unwrap_or_else(|| {
                Vec::from_iter((!self.in_rewrite).then(|| self.one(span, any, &[], &[], handle)))
            })
        };
        let operands = or_any(operands, OperandsOp::NAME, Handle::Values);
        let types = or_any(types, TypesOp::NAME, Handle::Types);
        let (names, values): (Vec<_>, Vec<_>) = attributes.iter().copied().unzip();
        let mut properties = vec![("attributeValueNames", names_attr(cx, &names))];
        properties.extend(name.map(|name| ("opName", cx.string_attr(name))));
        self.one(span, OperationOp::NAME, &[&operands, &values, &types], &properties, Handle::Op)
    }
}
