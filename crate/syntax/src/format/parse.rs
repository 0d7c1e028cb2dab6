//! Parses an op by its format.

use irlab_ir::builtin::DYNAMIC;
use irlab_ir::{Arity, List, OpDef, OpState, Result, Role, Rule, Slot, ensure};

use super::typing::Written;
use super::{ALL, Clause, Directive, Program, Spaced, property};
use crate::{Parser, Token};

/// What has been read of one op. Its parts are put in the order of their fields at the end.
struct Reading<'a, 'c> {
    def: &'c OpDef,
    state: &'a mut OpState,
    written: Written<'c>,
    /// The field of each of the state's regions and successors.
    region_fields: List<usize>,
    successor_fields: List<usize>,
}

impl Program {
    pub fn parse(&self, p: &mut Parser, state: &mut OpState) -> Result {
        let mut reading = Reading {
            def: state.kind.def(p.cx),
            state,
            written: Default::default(),
            region_fields: Default::default(),
            successor_fields: Default::default(),
        };
        reading.run(p, &self.directives)?;
        reading.finish(p, self)
    }
}

impl<'c> Reading<'_, 'c> {
    fn run(&mut self, p: &mut Parser<'c>, directives: &[Spaced]) -> Result {
        for (_, directive) in directives {
            match *directive {
                Directive::Nothing | Directive::Newline => {}
                // `eat` is inlined, which `expect` is too common to be.
                Directive::Literal(ref text) if p.eat(text) => {}
                Directive::Literal(ref text) => p.expect(text)?,
                Directive::Operand(index) => self.written.operands.push((index, p.operand()?)),
                Directive::Type(slot) => self.written.types.push((slot, p.ty()?)),
                Directive::Field(Slot { role: Role::Property, index }) => {
                    self.state.properties[index] = Some(property::read(p, &self.def.properties[index])?);
                }
                Directive::Qualified(index) => self.state.properties[index] = Some(p.attr()?),
                Directive::DynamicIndexList(values, integers) => {
                    self.dynamic_index_list(p, values, integers)?
                }
                Directive::Custom(syntax) => (syntax.parse)(p, self.state)?,
                Directive::Field(slot) => self.items(p, slot, directive)?,
                Directive::Types(slot) => self.items(p, slot, directive)?,
                Directive::Signature(inputs, results) => self.signature(p, inputs, results)?,
                Directive::CompactSignature(inputs, results) => self.compact_signature(p, inputs, results)?,
                Directive::Clauses(ref clauses) => self.clauses(p, clauses)?,
                Directive::Dictionary { keyword: false } if p.at("{") => self.dictionary(p)?,
                Directive::Dictionary { keyword: false } => {}
                Directive::Dictionary { keyword: true } => p.keyword_attr_dict(self.state)?,
                Directive::Optional { ref present, ref absent, .. } => {
                    let first = present
                        .iter()
                        .find(|(_, first)| !matches!(first, Directive::Nothing | Directive::Newline));
                    let chosen =
                        if first.is_some_and(|(_, first)| self.is_next(p, first)) { present } else { absent };
                    if !chosen.is_empty() {
                        self.run(p, chosen)?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(never)] // Keeps the frames of the recursion small.
    fn clauses(&mut self, p: &mut Parser<'c>, clauses: &[Clause]) -> Result {
        let mut seen = List::new();
        while let Some(index) = clauses.iter().position(|clause| p.at(&clause.keyword)) {
            ensure!(!seen.contains(&index), at p.span(), "the clause `{}` can appear at most once", p.text());
            seen.push(index);
            self.run(p, &clauses[index].directives)?;
        }
        Ok(())
    }

    #[inline(never)] // Keeps the frames of the recursion small.
    fn compact_signature(&mut self, p: &mut Parser<'c>, inputs: Slot, results: Slot) -> Result {
        if p.at("(") {
            return self.signature(p, inputs, results);
        }
        let ty = p.ty()?;
        let operands =
            self.written.operands.iter().filter(|(field, _)| inputs.index == ALL || inputs.index == *field);
        self.written.types.extend(operands.map(|_| (inputs, ty)));
        let count = if results.index == ALL { self.def.fields(Role::Result).len() } else { 1 };
        self.written.types.extend(std::iter::repeat_n((results, ty), count));
        Ok(())
    }

    /// Checks the properties in it at once, so that the error stands at the dictionary.
    #[inline(never)] // Keeps the frames of the recursion small.
    fn dictionary(&mut self, p: &mut Parser<'c>) -> Result {
        let start = p.span();
        p.attr_dict(self.state)?;
        let properties = self.def.properties.iter().zip(&self.state.properties);
        for (property, &value) in properties {
            if let Some(value) = value {
                property::check(p, start, property, value)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn is_next(&self, p: &Parser, directive: &Directive) -> bool {
        match *directive {
            Directive::Literal(ref text) => p.at(text),
            Directive::Operand(_) | Directive::Field(Slot { role: Role::Operand, .. }) => {
                p.token() == Token::Value
            }
            Directive::Field(Slot { role: Role::Successor, .. }) => p.token() == Token::Label,
            Directive::Field(Slot { role: Role::Property, index }) => {
                property::is_next(p, &self.def.properties[index])
            }
            Directive::Field(_) | Directive::Dictionary { .. } => p.at("{"),
            Directive::Qualified(_) => p.at_attr(),
            _ => p.at_type(),
        }
    }

    /// Reads as many operands, types, regions or successors as the field can have.
    fn items(&mut self, p: &mut Parser<'c>, slot: Slot, directive: &Directive) -> Result {
        let arity = if slot.index == ALL { Arity::Many } else { self.def.field(slot).arity };
        if arity != Arity::One && !self.is_next(p, directive) {
            return Ok(());
        }
        loop {
            match (directive, slot.role) {
                (Directive::Types(_), _) => self.written.types.push((slot, p.ty()?)),
                (_, Role::Operand) => self.written.operands.push((slot.index, p.operand()?)),
                (_, Role::Successor) => {
                    self.state.successors.push(p.successor()?);
                    self.successor_fields.push(slot.index);
                }
                _ => self.region(p, slot)?,
            }
            if arity != Arity::Many || !p.eat(",") {
                return Ok(());
            }
        }
    }

    #[inline(never)] // Keeps the frames of the recursion small.
    fn dynamic_index_list(&mut self, p: &mut Parser<'c>, values: Slot, property: usize) -> Result {
        let mut integers = List::new();
        if !p.at("]") && !p.at(")") {
            p.each(|p| {
                let span = p.span();
                let is_value = p.token() == Token::Value;
                let integer = if is_value { DYNAMIC } else { p.integer()? };
                ensure!(is_value || integer != DYNAMIC, at p.span_since(span), "this integer is too small");
                if is_value {
                    self.written.operands.push((values.index, p.operand()?));
                }
                integers.push(integer);
                Ok(())
            })?;
        }
        self.state.properties[property] = Some(p.cx.int_array(64, integers));
        Ok(())
    }

    #[inline(never)] // Keeps the frames of the recursion small.
    fn region(&mut self, p: &mut Parser<'c>, slot: Slot) -> Result {
        let region = p.region(self.state, &[])?;
        self.region_fields.push(slot.index);
        let needs_block = matches!(self.def.field(slot).rule, Rule::Blocks(1.., _));
        let can_imply = self.def.has(irlab_ir::Trait::NoTerminator)
            || self.def.interfaces.has::<irlab_ir::ImplicitTerminator>();
        if needs_block && can_imply {
            p.builder().ensure_terminator(self.state.kind, region);
        }
        Ok(())
    }

    #[inline(never)] // Keeps the frames of the recursion small.
    fn signature(&mut self, p: &mut Parser<'c>, inputs: Slot, results: Slot) -> Result {
        let (input_types, result_types) = p.function_type()?;
        self.written.types.extend(input_types.into_iter().map(|ty| (inputs, ty)));
        self.written.types.extend(result_types.into_iter().map(|ty| (results, ty)));
        Ok(())
    }

    #[inline(never)] // Keeps the frames of the recursion small.
    fn finish(&mut self, p: &mut Parser<'c>, program: &Program) -> Result {
        let typing = program.typing(p.cx, self.def, &mut self.written, &self.state.properties)?;
        for (&(_, operand), &ty) in self.written.operands.iter().zip(&typing.operands) {
            self.state.operands.push(p.resolve(operand, ty)?);
        }
        for &ty in typing.results.iter() {
            self.state.results.push(ty);
        }
        for &(property, sizes) in typing.sizes.iter() {
            self.state.properties[property] = Some(sizes);
        }
        for (index, field) in self.def.fields(Role::Region).iter().enumerate() {
            if field.arity == Arity::One && !self.region_fields.contains(&index) {
                p.absent_region(self.state);
                self.region_fields.push(index);
            }
        }
        sort_by_field(&mut self.state.regions, &self.region_fields);
        sort_by_field(&mut self.state.successors, &self.successor_fields);
        Ok(())
    }
}

#[inline]
fn sort_by_field<T: Copy>(items: &mut List<T>, fields: &[usize]) {
    if fields.len() > 1 && !fields.is_sorted() {
        let mut pairs: Vec<_> = fields.iter().copied().zip(items.drain(..)).collect();
        pairs.sort_by_cached_key(|&(field, _)| field);
        items.extend(pairs.into_iter().map(|(_, item)| item));
    }
}
