//! Parses an op by its format.

use irlab_ir::builtin::DYNAMIC;
use irlab_ir::{Arity, Arrange, List, OpDef, OpState, Result, Role, Rule, Slot, Type, bail, count, ensure};

use super::{ALL, Directive, Program, Spaced, property};
use crate::{Operand, Parser, Token};

/// What has been read of one op. Its parts are put in the order of their fields at the end.
struct Reading<'a, 'c> {
    def: &'c OpDef,
    state: &'a mut OpState,
    operands: List<(usize, Operand<'c>)>,
    types: List<(Slot, Type)>,
    /// The field of each of the state's regions and successors.
    region_fields: List<usize>,
    successor_fields: List<usize>,
}

/// What is known of the types of one operand or result field.
#[derive(Clone, Copy, Default)]
struct FieldTypes {
    first: Option<Type>,
    written: u32,
    /// Whether all its values have the `first` type, which the format leaves out.
    is_implied: bool,
}

impl Program {
    pub fn parse(&self, p: &mut Parser, state: &mut OpState) -> Result {
        let (operands, types, region_fields, successor_fields) = Default::default();
        let mut reading =
            Reading { def: state.kind.def(p.cx), state, operands, types, region_fields, successor_fields };
        reading.run(p, &self.directives)?;
        reading.finish(p, self)
    }
}

impl<'c> Reading<'_, 'c> {
    fn run(&mut self, p: &mut Parser<'c>, directives: &[Spaced]) -> Result {
        for (_, directive) in directives {
            match *directive {
                Directive::Nothing | Directive::Newline => {}
                Directive::Literal(ref text) => p.expect(text)?,
                Directive::Field(Slot { role: Role::Property, index }) => {
                    self.state.properties[index] = Some(property::read(p, &self.def.properties[index])?);
                }
                Directive::Qualified(index) => self.state.properties[index] = Some(p.attr()?),
                Directive::Mixed(values, integers) => self.mixed(p, values, integers)?,
                Directive::Custom(syntax) => (syntax.parse)(p, self.state)?,
                Directive::Field(slot) => self.items(p, slot, directive)?,
                Directive::Types(slot) => self.items(p, slot, directive)?,
                Directive::Signature(inputs, results) => self.signature(p, inputs, results)?,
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

    /// Checks the properties in it at once, so that the error stands at the dictionary.
    fn dictionary(&mut self, p: &mut Parser<'c>) -> Result {
        let start = p.span();
        p.attr_dict(self.state)?;
        let mut properties = self.def.properties.iter().zip(&self.state.properties);
        properties.try_for_each(|(property, value)| {
            value.map_or(Ok(()), |value| property::check(p, start, property, value))
        })
    }

    #[inline]
    fn is_next(&self, p: &Parser, directive: &Directive) -> bool {
        match *directive {
            Directive::Literal(ref text) => p.at(text),
            Directive::Field(Slot { role: Role::Operand, .. }) => p.token() == Token::Value,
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
                (Directive::Types(_), _) => self.types.push((slot, p.ty()?)),
                (_, Role::Operand) => self.operands.push((slot.index, p.operand()?)),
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

    fn mixed(&mut self, p: &mut Parser<'c>, values: Slot, property: usize) -> Result {
        let mut integers = List::new();
        if !p.at("]") && !p.at(")") {
            p.each(|p| {
                let (span, is_value) = (p.span(), p.token() == Token::Value);
                let integer = if is_value { DYNAMIC } else { p.integer()? };
                ensure!(is_value || integer != DYNAMIC, at p.span_since(span), "this integer is too small");
                if is_value {
                    self.operands.push((values.index, p.operand()?));
                }
                integers.push(integer);
                Ok(())
            })?;
        }
        self.state.properties[property] = Some(p.cx.int_array(64, integers));
        Ok(())
    }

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

    fn signature(&mut self, p: &mut Parser<'c>, inputs: Slot, results: Slot) -> Result {
        let (input_types, result_types) = p.function_type()?;
        self.types.extend(input_types.into_iter().map(|ty| (inputs, ty)));
        self.types.extend(result_types.into_iter().map(|ty| (results, ty)));
        Ok(())
    }

    fn types_of(&self, slot: Slot) -> impl Iterator<Item = Type> + Clone {
        self.types.iter().filter(move |(other, _)| *other == slot).map(|&(_, ty)| ty)
    }

    #[inline(never)]
    fn finish(&mut self, p: &mut Parser<'c>, program: &Program) -> Result {
        let (cx, def) = (p.cx, self.def);
        if program.has_all {
            self.share_out()?;
        }
        if !self.operands.is_sorted_by_key(|&(field, _)| field) {
            self.operands.arrange_by(|&(field, _)| field);
        }
        let operand_fields = def.fields(Role::Operand).len();
        let number = |slot: Slot| slot.index + if slot.role == Role::Operand { 0 } else { operand_fields };
        if !self.types.is_sorted_by_key(|&(slot, _)| number(slot)) {
            self.types.arrange_by(|&(slot, _)| number(slot));
        }
        let mut fields = List::new();
        (0..operand_fields + def.fields(Role::Result).len()).for_each(|_| fields.push(FieldTypes::default()));
        let fields = &mut fields[..];
        for &(slot, ty) in self.types.iter().rev() {
            fields[number(slot)] =
                FieldTypes { first: Some(ty), written: fields[number(slot)].written + 1, is_implied: false };
        }
        for step in &program.inferences {
            let known = |slot: Slot| match slot.role {
                Role::Property => self.state.properties[slot.index]?.ty(cx),
                _ => fields[number(slot)].first,
            };
            let first = step.copy_of.map_or_else(|| def.implied_type(cx, step.slot, &known), known);
            let is_needed = || {
                step.slot.role == Role::Result
                    || self.operands.iter().any(|&(field, _)| field == step.slot.index)
            };
            if first.is_none() && is_needed() {
                return self.cannot_infer(p, step.slot);
            }
            fields[number(step.slot)] = FieldTypes { first, written: 0, is_implied: true };
        }
        self.fill_state(p, fields.split_at(operand_fields))?;
        for (index, field) in def.fields(Role::Region).iter().enumerate() {
            if field.arity == Arity::One && !self.region_fields.contains(&index) {
                p.absent_region(self.state);
                self.region_fields.push(index);
            }
        }
        sort_by_field(&mut self.state.regions, &self.region_fields);
        sort_by_field(&mut self.state.successors, &self.successor_fields);
        Ok(())
    }

    /// Gives the state its operands and results, and the sizes of their fields.
    fn fill_state(
        &mut self,
        p: &mut Parser<'c>,
        (inputs, outputs): (&[FieldTypes], &[FieldTypes]),
    ) -> Result {
        let (mut operands, mut types) = (&self.operands[..], self.types.iter().map(|&(_, ty)| ty));
        for (index, field) in inputs.iter().enumerate() {
            let own;
            (own, operands) =
                operands.split_at(operands.iter().take_while(|(other, _)| *other == index).count());
            if !field.is_implied && own.len() != field.written as usize {
                let (given, typed) = (count(own.len(), "operand"), count(field.written as usize, "type"));
                bail!(at own.first().map(|(_, first)| first.span), "`{}` has {} here, but {}", &*self.def.name, given, typed);
            }
            for &(_, operand) in own {
                let Some(ty) = (if field.is_implied { field.first } else { types.next() }) else { break };
                self.state.operands.push(p.resolve(operand, ty)?);
            }
        }
        for field in outputs {
            field.first.filter(|_| field.is_implied).into_iter().for_each(|ty| self.state.results.push(ty));
            types.by_ref().take(field.written as usize).for_each(|ty| self.state.results.push(ty));
        }
        if let Some(property) = self.def.sizes_property(Role::Operand) {
            let size = |index| self.operands.iter().filter(|(field, _)| *field == index).count() as i64;
            self.state.properties[property] = Some(p.cx.int_array(32, (0..inputs.len()).map(size)));
        }
        if let Some(property) = self.def.sizes_property(Role::Result) {
            let sizes = outputs.iter().map(|field| i64::from(field.written) + i64::from(field.is_implied));
            self.state.properties[property] = Some(p.cx.int_array(32, sizes));
        }
        Ok(())
    }

    /// Gives what was read for `operands` and `results` to the fields that it belongs to.
    #[cold]
    fn share_out(&mut self) -> Result {
        let def = self.def;
        let by_count = |role: Role, total: usize| {
            let fields = def.fields(role);
            // At most one field has no fixed size.
            let rest = (total + 1).saturating_sub(fields.len());
            let each = |index: usize| {
                std::iter::repeat_n(index, if fields[index].arity == Arity::One { 1 } else { rest })
            };
            let owners = List::from_iter((0..fields.len()).flat_map(each));
            ensure!(owners.len() == total, "`{}` cannot have {}", &*def.name, count(total, role.noun()));
            Ok(owners)
        };
        if self.operands.iter().any(|&(field, _)| field == ALL) {
            let owners = by_count(Role::Operand, self.operands.len())?;
            self.operands.iter_mut().zip(owners).for_each(|((field, _), owner)| *field = owner);
        }
        for role in [Role::Operand, Role::Result] {
            let all = Slot { role, index: ALL };
            let total = self.types_of(all).count();
            let mut owners = match role {
                _ if total == 0 => continue,
                Role::Operand => self.operands.iter().map(|&(field, _)| field).collect(),
                _ => by_count(role, total)?,
            };
            owners.arrange();
            let (given, typed) = (count(owners.len(), "operand"), count(total, "type"));
            ensure!(owners.len() == total, "`{}` has {} here, but {}", &*def.name, given, typed);
            let slots = self.types.iter_mut().filter(|(slot, _)| *slot == all);
            slots.zip(owners).for_each(|((slot, _), owner)| slot.index = owner);
        }
        Ok(())
    }

    #[cold]
    fn cannot_infer(&self, p: &Parser, slot: Slot) -> Result {
        let (name, field) = (&*self.def.name, self.def.field(slot));
        match field.tie {
            Some(Slot { role: Role::Property, index }) => {
                let property = &self.def.properties[index];
                bail!("`{}` attribute `{}` must be {}", name, &*property.name, property.rule.summary)
            }
            Some(tie)
                if let (Some(ty), Rule::Type(rule)) =
                    (self.types_of(tie).next(), self.def.field(tie).rule)
                    && !(rule.accepts)(p.cx, ty) =>
            {
                bail!(
                    "`{}` needs its `{}` to be {}, but it is {}",
                    name,
                    &*self.def.field(tie).name,
                    rule.summary,
                    ty
                )
            }
            _ => bail!("`{}` has no type for its `{}` that fits those given", name, &*field.name),
        }
    }
}

#[inline]
fn sort_by_field<T: Copy>(items: &mut List<T>, fields: &[usize]) {
    if !fields.is_sorted() {
        let mut pairs: Vec<_> = fields.iter().copied().zip(items.drain(..)).collect();
        pairs.arrange_by(|&(field, _)| field);
        items.extend(pairs.into_iter().map(|(_, item)| item));
    }
}
