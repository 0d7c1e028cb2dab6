//! Plans how the types that a format leaves out follow from those that it has.

use irlab_ir::{Arity, OpDef, Result, Role, Rule, Slot, ensure};

pub struct Inference {
    pub slot: Slot,
    /// A field that is declared to have the same type. Without one, the field's own rule tells.
    pub copy_of: Option<Slot>,
}

impl Inference {
    pub fn may_ask_properties(&self, def: &OpDef) -> bool {
        let field = def.field(self.slot);
        matches!(field.rule, Rule::Solved(_)) || field.tie.is_some_and(|tie| tie.role == Role::Property)
    }
}

pub fn plan(def: &OpDef, written: &[Slot]) -> Result<Vec<Inference>> {
    let slots = |role| (0..def.fields(role).len()).map(move |index| Slot { role, index });
    let (mut known, mut unknown): (Vec<_>, Vec<_>) =
        slots(Role::Operand).chain(slots(Role::Result)).partition(|slot| written.contains(slot));
    let mut plan = Vec::new();
    while let Some(step) = unknown.iter().find_map(|&slot| infer(def, slot, &known)) {
        unknown.retain(|&slot| slot != step.slot);
        known.push(step.slot);
        plan.push(step);
    }
    let name = unknown.first().map_or("", |&slot| &def.field(slot).name);
    ensure!(unknown.is_empty(), "the type of `${}` follows from no other: add `type(${})`", name, name);
    Ok(plan)
}

fn infer(def: &OpDef, slot: Slot, known: &[Slot]) -> Option<Inference> {
    let field = def.field(slot);
    if slot.role == Role::Result && field.arity != Arity::One {
        return None;
    }
    let is_implied = match field.rule {
        Rule::Solved(solver) => (solver.follows)(def, slot, known),
        Rule::Type(rule) => rule.only.is_some(),
        Rule::SameAs(_) | Rule::Derived(..) => {
            field.tie.is_some_and(|tie| tie.role == Role::Property || known.contains(&tie))
        }
        _ => false,
    };
    let is_alike = |other: &Slot| {
        matches!(def.field(*other).rule, Rule::SameAs(_)) && def.field(*other).tie == Some(slot)
    };
    let copy_of = known.iter().copied().find(is_alike).filter(|_| !is_implied);
    let is_copy =
        |tie: &Slot| is_implied && matches!(field.rule, Rule::SameAs(_)) && tie.role != Role::Property;
    let copy_of = field.tie.filter(is_copy).or(copy_of);
    (is_implied || copy_of.is_some()).then_some(Inference { slot, copy_of })
}
