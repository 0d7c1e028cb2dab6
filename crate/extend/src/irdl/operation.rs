//! Ops that are defined in IRDL.

use irlab_ir::{Arity, AttrRule, KnownTypes, OpDef, Role, Rule, Slot, Solver, Stage};
use irlab_kit::prelude::*;

use super::constraint::{Assignment, Constraints, Variable};
use super::{calls, extras, full_name, meaning, shapes, traits};
use crate::body::Functions;
use crate::dialects::irdl::{self, Definition, RegionConstraint, SizedList};

/// How many operands, results, attributes and regions an op may declare.
const MAX_FIELDS: usize = 256;

const SOLVED: Rule = Rule::Solved(&Solver { follows, solve });

/// What the hooks of such an op work from.
#[derive(Default)]
struct Schema {
    constraints: Constraints,
    /// The operands, the results and the attributes.
    fields: Vec<(Slot, Variable)>,
    regions: Vec<RegionSchema>,
}

/// Each group of operands, results and attributes that have one type.
#[derive(Clone, Default)]
struct Matches(Vec<List<Slot>>);

struct RegionSchema {
    blocks: Option<i64>,
    arguments: Option<List<Variable>>,
}

pub fn define(ir: &Ir, op: Definition, symbols: &mut Symbols, functions: &Functions) -> Result {
    use extras::{ATTRIBUTES, FORMAT, MEANING, SHAPE, TRAITS};
    extras::check_names(ir, op, &[ATTRIBUTES, FORMAT, MEANING, SHAPE, TRAITS])?;
    let blame = |name: &'static str| move |error: Error| error.at(extras::place(ir, op, name));
    let traits = traits::written(ir, op)?;
    let mut def = OpDef::new(full_name(ir, op.op()), extras::summary(ir, op)?);
    if traits.iter().any(|name| name == traits::FUNCTION) {
        calls::begin_function(&mut def);
    }
    let mut schema = Schema { constraints: Constraints::read(ir, op, symbols)?, ..Schema::default() };
    for list in op.body(ir).ops(ir) {
        schema.add_list(ir, list, &mut def).map_err(|error| error.at(list.span(ir)))?;
    }
    def.interfaces.attach(schema);
    def.add_check(Stage::Op, check);
    def.add_check(Stage::Op, check_matches);
    def.add_trait(Trait::PropertiesInDictionary);
    traits::add_attributes(ir, op, &mut def).map_err(blame(ATTRIBUTES))?;
    shapes::add_maps(ir, op, &mut def).map_err(blame(SHAPE))?;
    meaning::add(ir, op, &def, functions).map_err(blame(MEANING))?;
    traits.iter().try_for_each(|name| traits::add_trait(&mut def, name)).map_err(blame(TRAITS))?;
    let def = def.finish();
    extras::add_format(ir, op, &def)?;
    ir.define_op(def);
    Ok(())
}

pub fn add_attribute(def: &mut OpDef, name: &str, rule: &'static AttrRule, is_optional: bool) -> Result {
    let is_size = [irlab_ir::OPERAND_SIZES, irlab_ir::RESULT_SIZES].contains(&name);
    ensure!(!name.is_empty() && !is_size, "an attribute cannot have the name `{}`", name);
    ensure!(def.properties.len() < MAX_FIELDS, "an op has at most {} fields", MAX_FIELDS);
    def.add_property(name.to_owned().into(), rule, is_optional);
    Ok(())
}

/// The trait `AllTypesMatch`.
pub fn match_types(def: &mut OpDef, names: &str) -> Result {
    let slot = |name: &str| {
        let slot = def.slot(name).filter(|slot| slot.role != Role::Region);
        slot.ok_or_else(|| error!("the op has no operand, result or attribute `{}`", name))
    };
    let mut all: Matches = def.interfaces.get().cloned().unwrap_or_default();
    all.0.push(names.split(',').map(|name| slot(name.trim_matches([' ', '"']))).collect::<Result<_>>()?);
    def.interfaces.attach(all);
    Ok(())
}

/// The other fields that have the type of this one.
fn matched_with(def: &OpDef, slot: Slot) -> impl Iterator<Item = Slot> {
    let groups = def.interfaces.get().into_iter().flat_map(|Matches(groups)| groups);
    groups.filter(move |group| group.contains(&slot)).flatten().copied().filter(move |&other| other != slot)
}

fn check_matches(ir: &Ir, op: Op) -> Result {
    for group in op.interface(ir).into_iter().flat_map(|Matches(groups)| groups) {
        let mut types = Vec::new();
        for &slot in group {
            match slot.role {
                Role::Property => types.extend(op.properties(ir)[slot.index].map(|attr| attr.ty(ir))),
                _ => types.extend(op.field_values(ir, slot).iter().map(|value| Some(value.ty(ir)))),
            }
        }
        let Some(types) = types.into_iter().collect::<Option<Vec<_>>>() else {
            bail!("needs an attribute that has a type")
        };
        if let Some(&other) = types.iter().find(|&&ty| ty != types[0]) {
            bail!("needs types that match, but has {} and {}", types[0], other);
        }
    }
    Ok(())
}

impl Schema {
    fn add_list(&mut self, ir: &Ir, list: Op, def: &mut OpDef) -> Result {
        let text = |name: Name| name.text(ir).into_owned();
        let total = self.fields.len() + self.regions.len() + list.operand_slice(ir).len();
        ensure!(
            total <= MAX_FIELDS || list.count(ir, Role::Result) > 0,
            "an op has at most {} fields",
            MAX_FIELDS
        );
        if list.is::<irdl::Operands>(ir) || list.is::<irdl::Results>(ir) {
            let role = if list.is::<irdl::Operands>(ir) { Role::Operand } else { Role::Result };
            let list: SizedList = irlab_ir::View::wrap(list);
            let variables = self.constraints.variables(&list.args(ir))?;
            for (index, (name, arity)) in list.names(ir).into_iter().zip(list.variadicity(ir)).enumerate() {
                def.add_field(role, text(name).into(), arity, SOLVED);
                self.fields.push((Slot { role, index }, variables[index]));
            }
        } else if let Some(list) = list.cast::<irdl::Attributes>(ir) {
            for (name, variable) in
                list.names(ir).into_iter().zip(self.constraints.variables(&list.args(ir))?)
            {
                let name = text(name);
                add_attribute(def, &name, &AnyAttr::RULE, false)?;
                let index = def.property_index(name.as_bytes());
                self.fields.extend(index.map(|index| (Slot { role: Role::Property, index }, variable)));
            }
        } else if let Some(list) = list.cast::<irdl::Regions>(ir) {
            for (name, region) in list.names(ir).into_iter().zip(list.args(ir)) {
                let Some(region) = region.producer::<RegionConstraint>(ir) else {
                    bail!("the region `{}` must be described by an `irdl.region`", name)
                };
                let arguments = self.constraints.variables(&region.arguments(ir))?;
                let arguments = region.has_arguments(ir).then_some(arguments);
                self.regions.push(RegionSchema { blocks: region.blocks(ir), arguments });
                def.add_field(Role::Region, text(name).into(), Arity::One, Rule::Any);
            }
        }
        Ok(())
    }

    fn variable(&self, wanted: Slot) -> Option<Variable> {
        self.fields.iter().find(|&&(slot, _)| slot == wanted).map(|&(_, variable)| variable)
    }
}

fn as_attr(cx: &Context, value: Type) -> Attr {
    TypeAttr { value }.intern(cx)
}

fn check(ir: &Ir, op: Op) -> Result {
    let def = op.def(ir);
    let Some(schema) = def.interfaces.get::<Schema>() else { return Ok(()) };
    let mut assignment = Assignment::new(ir, &schema.constraints);
    for &(slot, variable) in &schema.fields {
        let (name, given) = match slot.role {
            Role::Property => {
                (&def.properties[slot.index].name, List::from_iter(op.properties(ir)[slot.index]))
            }
            _ => (
                &def.field(slot).name,
                op.field_values(ir, slot).iter().map(|it| as_attr(ir, it.ty(ir))).collect(),
            ),
        };
        for attr in given {
            assignment.require(|| message!("{} `{}`", slot.role.noun(), &**name), variable, attr)?;
        }
    }
    for ((wanted, region), field) in schema.regions.iter().zip(op.regions(ir)).zip(def.fields(Role::Region)) {
        let name = &*field.name;
        let blocks = region.blocks(ir).count();
        if let Some(wanted) = wanted.blocks.map(|wanted| wanted as usize) {
            ensure!(
                blocks == wanted,
                "region `{}` must have {}, but has {}",
                name,
                count(wanted, "block"),
                blocks
            );
        }
        let Some(variables) = &wanted.arguments else { continue };
        let given = region.entry(ir).map_or(&[][..], |entry| entry.argument_slice(ir));
        let wanted = count(variables.len(), "argument");
        ensure!(
            given.len() == variables.len(),
            "region `{}` must have {}, but has {}",
            name,
            wanted,
            given.len()
        );
        for (index, (&variable, argument)) in variables.iter().zip(given).enumerate() {
            let what = || message!("argument #{} of region `{}`", index, name);
            assignment.require(what, variable, as_attr(ir, argument.ty(ir)))?;
        }
    }
    Ok(())
}

fn follows(def: &OpDef, slot: Slot, known: &[Slot]) -> bool {
    let Some(schema) = def.interfaces.get::<Schema>() else { return false };
    let is_given = |other: Slot| match other.role {
        Role::Property => !def.properties[other.index].may_be_omitted(),
        _ => known.contains(&other) && def.field(other).arity == Arity::One,
    };
    if matched_with(def, slot).any(is_given) {
        return true;
    }
    // A group may be empty, and then tells nothing.
    let known = known.iter().filter(|&&other| def.field(other).arity == Arity::One);
    let given = known.filter_map(|&other| schema.variable(other));
    schema.variable(slot).is_some_and(|wanted| schema.constraints.follows(wanted, given))
}

fn solve(cx: &Context, def: &OpDef, slot: Slot, known: KnownTypes) -> Option<Type> {
    let schema = def.interfaces.get::<Schema>()?;
    if let Some(ty) = matched_with(def, slot).find_map(known) {
        return Some(ty);
    }
    let mut assignment = Assignment::new(cx, &schema.constraints);
    let wanted = schema.variable(slot)?;
    for &(other, variable) in schema.fields.iter().filter(|(other, _)| other.role != Role::Property) {
        match known(other) {
            // Even if that type is wrong: the verifier says why.
            Some(ty) if variable == wanted && !schema.constraints.is_independent(wanted) => return Some(ty),
            Some(ty) => {
                assignment.assign(variable, as_attr(cx, ty));
            }
            None => {}
        }
    }
    Some(assignment.value(wanted)?.get::<TypeAttr>(cx)?.value)
}
