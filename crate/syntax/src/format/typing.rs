//! Finds the types of all operands and results of an op, from those that its format writes.

use std::cell::Ref;

use irlab_ir::{Arity, Attr, Context, List, OpDef, Result, Role, Rule, Slot, Type, bail, count, ensure};

use super::{ALL, Program};
use crate::Operand;

/// The operands and the types in the text of one op, each with its field.
#[derive(Default)]
pub struct Written<'c> {
    pub operands: List<(usize, Operand<'c>)>,
    pub types: List<(Slot, Type)>,
}

/// The types of one op.
#[derive(Default)]
pub struct Typing {
    pub operands: Vec<Type>,
    pub results: Vec<Type>,
    /// The properties that hold the sizes of fields, and their values.
    pub sizes: Vec<(usize, Attr)>,
    /// `None` after an error.
    premises: Option<Premises>,
}

/// All that a [`Typing`] follows from.
#[derive(Default)]
struct Premises {
    operand_fields: Vec<usize>,
    types: Vec<(Slot, Type)>,
    property_types: Vec<Option<Type>>,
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
    /// Puts what is `written` in the order of its fields, and gives the types. Those of the latest op
    /// are kept, since the next is mostly written just like it.
    #[inline]
    pub(super) fn typing(
        &self,
        cx: &Context,
        def: &OpDef,
        written: &mut Written,
        properties: &[Option<Attr>],
    ) -> Result<Ref<'_, Typing>> {
        let properties = if self.infers_from_properties { properties } else { &[] };
        let latest = self.latest_typing.borrow();
        if latest.premises.as_ref().is_some_and(|premises| premises.hold(cx, written, properties)) {
            return Ok(latest);
        }
        drop(latest);
        self.latest_typing.borrow_mut().work_out(cx, def, self, written, properties)?;
        Ok(self.latest_typing.borrow())
    }
}

impl Premises {
    #[inline]
    fn hold(&self, cx: &Context, written: &Written, properties: &[Option<Attr>]) -> bool {
        let is_of_type = |(&ty, value): (_, &Option<Attr>)| ty == value.and_then(|attr| attr.ty(cx));
        self.operand_fields.len() == written.operands.len()
            && self.operand_fields.iter().zip(&written.operands).all(|(field, (other, _))| field == other)
            && self.types[..] == written.types[..]
            && self.property_types.iter().zip(properties).all(is_of_type)
    }

    fn set(&mut self, cx: &Context, written: &Written, properties: &[Option<Attr>]) {
        self.operand_fields.clear();
        self.operand_fields.extend(written.operands.iter().map(|&(field, _)| field));
        written.types[..].clone_into(&mut self.types);
        self.property_types.clear();
        self.property_types.extend(properties.iter().map(|value| value.and_then(|attr| attr.ty(cx))));
    }
}

impl Typing {
    #[inline(never)]
    fn work_out(
        &mut self,
        cx: &Context,
        def: &OpDef,
        program: &Program,
        written: &mut Written,
        properties: &[Option<Attr>],
    ) -> Result {
        let mut premises = self.premises.take().unwrap_or_default();
        if program.has_all {
            written.share_out(def)?;
        }
        let operand_fields = def.fields(Role::Operand).len();
        let number = |slot: Slot| slot.index + if slot.role == Role::Operand { 0 } else { operand_fields };
        written.operands.sort_by_key(|&(field, _)| field);
        written.types.sort_by_key(|&(slot, _)| number(slot));
        premises.set(cx, written, properties);
        let mut fields =
            List::from_elem(FieldTypes::default(), operand_fields + def.fields(Role::Result).len());
        let fields = &mut fields[..];
        for &(slot, ty) in written.types.iter().rev() {
            fields[number(slot)] =
                FieldTypes { first: Some(ty), written: fields[number(slot)].written + 1, is_implied: false };
        }
        for step in &program.inferences {
            let known = |slot: Slot| match slot.role {
                Role::Property => *premises.property_types.get(slot.index)?,
                _ => fields[number(slot)].first,
            };
            let first = step.copy_of.map_or_else(|| def.implied_type(cx, step.slot, &known), known);
            if first.is_none()
                && (step.slot.role == Role::Result || premises.operand_fields.contains(&step.slot.index))
            {
                return written.cannot_infer(cx, def, step.slot);
            }
            fields[number(step.slot)] = FieldTypes { first, written: 0, is_implied: true };
        }
        self.list(cx, def, written, fields.split_at(operand_fields))?;
        self.premises = Some(premises);
        Ok(())
    }

    /// Lists the type of each operand and result, and the sizes of their fields.
    fn list(
        &mut self,
        cx: &Context,
        def: &OpDef,
        written: &Written,
        (inputs, outputs): (&[FieldTypes], &[FieldTypes]),
    ) -> Result {
        let mut operands = &written.operands[..];
        let mut types = written.types.iter().map(|&(_, ty)| ty);
        let mut add = |list: &mut Vec<Type>, field: &FieldTypes, count: usize| {
            for _ in 0..count {
                list.extend(if field.is_implied { field.first } else { types.next() });
            }
        };
        self.operands.clear();
        for (index, field) in inputs.iter().enumerate() {
            let own;
            (own, operands) =
                operands.split_at(operands.iter().take_while(|(other, _)| *other == index).count());
            if !field.is_implied && own.len() != field.written as usize {
                let given = count(own.len(), "operand");
                let typed = count(field.written as usize, "type");
                bail!(at own.first().map(|(_, first)| first.span), "`{}` has {} here, but {}", &*def.name, given, typed);
            }
            add(&mut self.operands, field, own.len());
        }
        let results = |field: &FieldTypes| field.written as usize + usize::from(field.is_implied);
        self.results.clear();
        for field in outputs.iter() {
            add(&mut self.results, field, results(field));
        }
        self.sizes.clear();
        if let Some(property) = def.sizes_property(Role::Operand) {
            let size = |index| written.operands.iter().filter(|(field, _)| *field == index).count() as i64;
            self.sizes.push((property, cx.int_array(32, (0..inputs.len()).map(size))));
        }
        if let Some(property) = def.sizes_property(Role::Result) {
            self.sizes.push((property, cx.int_array(32, outputs.iter().map(|field| results(field) as i64))));
        }
        Ok(())
    }
}

impl Written<'_> {
    fn types_of(&self, slot: Slot) -> impl Iterator<Item = Type> + Clone {
        self.types.iter().filter(move |(other, _)| *other == slot).map(|&(_, ty)| ty)
    }

    /// Gives what was read for `operands` and `results` to the fields that it belongs to.
    #[cold]
    fn share_out(&mut self, def: &OpDef) -> Result {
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
            for ((field, _), owner) in self.operands.iter_mut().zip(owners) {
                *field = owner;
            }
        }
        for role in [Role::Operand, Role::Result] {
            let all = Slot { role, index: ALL };
            let total = self.types_of(all).count();
            let mut owners = match role {
                _ if total == 0 => continue,
                Role::Operand => self.operands.iter().map(|&(field, _)| field).collect(),
                _ => by_count(role, total)?,
            };
            owners.sort();
            let given = count(owners.len(), "operand");
            let typed = count(total, "type");
            ensure!(owners.len() == total, "`{}` has {} here, but {}", &*def.name, given, typed);
            let slots = self.types.iter_mut().filter(|(slot, _)| *slot == all);
            for ((slot, _), owner) in slots.zip(owners) {
                slot.index = owner;
            }
        }
        Ok(())
    }

    #[cold]
    fn cannot_infer(&self, cx: &Context, def: &OpDef, slot: Slot) -> Result {
        let name = &*def.name;
        let field = def.field(slot);
        match field.tie {
            Some(Slot { role: Role::Property, index }) => {
                let property = &def.properties[index];
                bail!("`{}` attribute `{}` must be {}", name, &*property.name, property.rule.summary)
            }
            Some(tie)
                if let (Some(ty), Rule::Type(rule)) = (self.types_of(tie).next(), def.field(tie).rule)
                    && !(rule.accepts)(cx, ty) =>
            {
                bail!(
                    "`{}` needs its `{}` to be {}, but it is {}",
                    name,
                    &*def.field(tie).name,
                    rule.summary,
                    ty
                )
            }
            _ => bail!("`{}` has no type for its `{}` that fits those given", name, &*field.name),
        }
    }
}
