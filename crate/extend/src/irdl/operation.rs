//! Ops that are defined in IRDL.

use irlab_ir::{Arity, KnownTypes, OpDef, Role, Rule, Slot, Solver, Stage};
use irlab_kit::prelude::*;

use super::constraint::{Assignment, Constraints, Variable};
use super::{extras, full_name};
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

struct RegionSchema {
    blocks: Option<i64>,
    arguments: Option<List<Variable>>,
}

pub fn define(ir: &Ir, op: Definition, symbols: &mut Symbols) -> Result {
    extras::check_names(ir, op, &[extras::FORMAT, extras::TRAITS])?;
    let mut def = OpDef::new(full_name(ir, op.op()), extras::summary(ir, op)?);
    let mut schema = Schema { constraints: Constraints::read(ir, op, symbols)?, ..Schema::default() };
    for list in op.body(ir).ops(ir) {
        schema.add_list(ir, list, &mut def).map_err(|error| error.at(list.span(ir)))?;
    }
    def.interfaces.attach(schema);
    def.add_check(Stage::Op, check);
    def.add_trait(Trait::PropertiesInDictionary);
    extras::add_traits(ir, op, &mut def)?;
    let def = def.finish();
    extras::add_format(ir, op, &def)?;
    ir.define_op(def);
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
                let is_size = [irlab_ir::OPERAND_SIZES, irlab_ir::RESULT_SIZES].contains(&&*name);
                ensure!(!name.is_empty() && !is_size, "an attribute cannot have the name `{}`", name);
                def.add_property(name.clone().into(), &AnyAttr::RULE, false);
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
    // A group may be empty, and then tells nothing.
    let known = known.iter().filter(|&&other| def.field(other).arity == Arity::One);
    let given = known.filter_map(|&other| schema.variable(other));
    schema.variable(slot).is_some_and(|wanted| schema.constraints.follows(wanted, given))
}

fn solve(cx: &Context, def: &OpDef, slot: Slot, known: KnownTypes) -> Option<Type> {
    let schema = def.interfaces.get::<Schema>()?;
    let mut assignment = Assignment::new(cx, &schema.constraints);
    let wanted = schema.variable(slot)?;
    for &(other, variable) in schema.fields.iter().filter(|(other, _)| other.role != Role::Property) {
        match known(other) {
            // Even if that type is wrong: the verifier says why.
            Some(ty) if variable == wanted => return Some(ty),
            Some(ty) => {
                assignment.assign(variable, as_attr(cx, ty));
            }
            None => {}
        }
    }
    Some(assignment.value(wanted)?.get::<TypeAttr>(cx)?.value)
}
