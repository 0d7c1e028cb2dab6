//! Parses an op by its format.

use irlab_ir::builtin::DYNAMIC;
use irlab_ir::{Arity, List, OpDef, OpState, Result, Role, Rule, Slot, Type, bail, count, ensure};

use super::{ALL, Directive, Program, property};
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
    fn run(&mut self, p: &mut Parser<'c>, directives: &[Directive]) -> Result {
        for directive in directives {
            match *directive {
                Directive::Space | Directive::Newline => {}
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
                    let first =
                        present.iter().find(|first| !matches!(first, Directive::Space | Directive::Newline));
                    self.run(
                        p,
                        if first.is_some_and(|first| self.is_next(p, first)) { present } else { absent },
                    )?;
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
        if self.operands.iter().any(|&(field, _)| field == ALL)
            || self.types.iter().any(|(slot, _)| slot.index == ALL)
        {
            self.share_out()?;
        }
        for step in &program.inferences {
            let known = |slot: Slot| match slot.role {
                Role::Property => self.state.properties[slot.index]?.ty(cx),
                _ => self.types_of(slot).next(),
            };
            let needed = match step.slot.role {
                Role::Operand => self.operands.iter().filter(|&&(field, _)| field == step.slot.index).count(),
                _ => 1,
            };
            match step.copy_of.map_or_else(|| def.implied_type(cx, step.slot, &known), known) {
                Some(ty) => self.types.extend(std::iter::repeat_n((step.slot, ty), needed)),
                None if needed == 0 => {}
                None => return self.cannot_infer(p, step.slot),
            }
        }
        let sizes = (0..def.fields(Role::Operand).len()).map(|index| self.resolve(p, index));
        let sizes = sizes.collect::<Result<List<_>>>()?;
        self.set_sizes(p, Role::Operand, sizes);
        let mut sizes = List::new();
        for index in 0..def.fields(Role::Result).len() {
            let types: List<_> = self.types_of(Slot { role: Role::Result, index }).collect();
            self.state.results.extend_from_slice(&types);
            sizes.push(types.len() as i64);
        }
        self.set_sizes(p, Role::Result, sizes);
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
            owners.sort_unstable();
            let (given, typed) = (count(owners.len(), "operand"), count(total, "type"));
            ensure!(owners.len() == total, "`{}` has {} here, but {}", &*def.name, given, typed);
            let slots = self.types.iter_mut().filter(|(slot, _)| *slot == all);
            slots.zip(owners).for_each(|((slot, _), owner)| slot.index = owner);
        }
        Ok(())
    }

    /// Finds the values of an operand field, and gives their number.
    fn resolve(&mut self, p: &mut Parser<'c>, index: usize) -> Result<i64> {
        let slot = Slot { role: Role::Operand, index };
        let operands =
            self.operands.iter().filter(|&&(field, _)| field == index).map(|&(_, operand)| operand);
        let types = self.types.iter().filter(|(other, _)| *other == slot).map(|&(_, ty)| ty);
        let (given, typed) = (operands.clone().count(), types.clone().count());
        let span = || operands.clone().next().map(|operand| operand.span);
        ensure!(given == typed, at span(), "`{}` has {} here, but {}", &*self.def.name, count(given, "operand"), count(typed, "type"));
        for (operand, ty) in operands.zip(types) {
            self.state.operands.push(p.resolve(operand, ty)?);
        }
        Ok(given as i64)
    }

    fn set_sizes(&mut self, p: &Parser, role: Role, sizes: List<i64>) {
        if let Some(property) = self.def.sizes_property(role) {
            self.state.properties[property] = Some(p.cx.int_array(32, sizes));
        }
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

fn sort_by_field<T: Copy>(items: &mut List<T>, fields: &[usize]) {
    if !fields.is_sorted() {
        let of_field = |wanted| {
            items.iter().zip(fields).filter(move |&(_, &field)| field == wanted).map(|(&item, _)| item)
        };
        *items = (0..=fields.iter().copied().max().unwrap_or(0)).flat_map(of_field).collect();
    }
}
