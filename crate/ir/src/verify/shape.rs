//! Checks an op against the fields and properties that its definition declares.

use crate::{Arity, Field, Ir, Message, Op, Result, Role, Rule, Slot, Value, bail, count, ensure, message};

pub fn check(ir: &Ir, op: Op) -> Result {
    let def = op.def(ir);
    if !def.is_registered() {
        return Ok(());
    }
    for (property, value) in def.properties.iter().zip(op.properties(ir)) {
        let (name, rule) = (&*property.name, property.rule);
        match *value {
            Some(value) => {
                ensure!(
                    (rule.accepts)(ir, value),
                    "attribute `{}` must be {}, but is {}",
                    name,
                    rule.summary,
                    value
                )
            }
            None => ensure!(property.optional, "requires attribute `{}`, which is {}", name, rule.summary),
        }
    }
    const ROLES: [Role; 4] = [Role::Operand, Role::Result, Role::Region, Role::Successor];
    ROLES.into_iter().try_for_each(|role| check_count(ir, op, role))?;
    for role in ROLES {
        for (index, field) in def.fields(role).iter().enumerate() {
            check_field(ir, op, Slot { role, index }, field)?;
        }
    }
    Ok(())
}

fn check_count(ir: &Ir, op: Op, role: Role) -> Result {
    let def = op.def(ir);
    let (fields, found) = (def.fields(role), op.count(ir, role));
    if let Some(property) = def.sizes_property(role) {
        check_sizes(ir, op, &def.properties[property].name, fields.len(), found)?;
        for (index, field) in fields.iter().enumerate() {
            let size = op.field_range(ir, Slot { role, index }).len();
            let fits = size == 1 || field.arity == Arity::Many || size == 0 && field.arity == Arity::Optional;
            ensure!(fits, "cannot have {} as its `{}`", count(size, role.noun()), &*field.name);
        }
        return Ok(());
    }
    let least = fields.iter().filter(|field| field.arity == Arity::One).count();
    let (fits, bound, limit) = match fields.iter().find(|field| field.arity != Arity::One) {
        None => (found == least, "", least),
        Some(open) if open.arity == Arity::Optional && found > least => {
            (found == least + 1, "at most ", least + 1)
        }
        Some(_) => (found >= least, "at least ", least),
    };
    ensure!(fits, "requires {}{}, but has {}", bound, count(limit, role.noun()), found);
    Ok(())
}

/// Checks that a property shares out `total` items among so many `segments`.
fn check_sizes(ir: &Ir, op: Op, name: &str, segments: usize, total: usize) -> Result {
    let sizes = op.attribute(ir, name).and_then(|sizes| sizes.int_array(ir, 32));
    let sizes = sizes.into_iter().flatten();
    ensure!(sizes.clone().all(|size| size >= 0), "attribute `{}` cannot have negative elements", name);
    let (given, sum) = (sizes.clone().count(), sizes.sum::<i64>());
    ensure!(
        given == segments,
        "attribute `{}` must have {}, but has {}",
        name,
        count(segments, "element"),
        given
    );
    ensure!(sum == total as i64, "attribute `{}` adds up to {}, but must add up to {}", name, sum, total);
    Ok(())
}

fn check_field(ir: &Ir, op: Op, slot: Slot, field: &Field) -> Result {
    let describe = |index: usize| message!("{} #{} (`{}`)", slot.role.noun(), index, &*field.name);
    let value =
        |index| if slot.role == Role::Operand { op.operand(ir, index) } else { op.result_at(ir, index) };
    let mut range = op.field_range(ir, slot);
    match field.rule {
        Rule::Any | Rule::Solved(_) | Rule::Receives(_, None) => {}
        Rule::Type(rule) => {
            if let Some(index) = range.find(|&index| !(rule.accepts)(ir, value(index).ty(ir))) {
                return mismatch(ir, describe(index), message!("{}", rule.summary), value(index));
            }
        }
        Rule::SameAs(other) | Rule::Derived(other, _) => {
            let wanted = op.def(ir).implied_type(ir, slot, &|slot| op.slot_type(ir, slot));
            if let Some(index) = range.find(|&index| Some(value(index).ty(ir)) != wanted) {
                let relation =
                    if let Rule::Derived(_, how) = field.rule { how.summary } else { "of the same type as" };
                let wanted = match wanted {
                    Some(ty) => message!("{} `{}`, that is {}", relation, other, ty),
                    None => message!("{} `{}`", relation, other),
                };
                return mismatch(ir, describe(index), wanted, value(index));
            }
        }
        Rule::Blocks(least, most) => {
            for index in range {
                let blocks = op.regions(ir)[index].blocks(ir).count();
                ensure!(blocks >= least, "{} must have a block", describe(index));
                ensure!(
                    blocks <= most,
                    "{} may have {}, but has {}",
                    describe(index),
                    count(most, "block"),
                    blocks
                );
            }
        }
        Rule::Receives(_, Some(sizes)) => {
            check_sizes(
                ir,
                op,
                sizes,
                range.len(),
                field.tie.map_or(0, |tie| op.field_range(ir, tie).len()),
            )?;
        }
    }
    Ok(())
}

fn mismatch(ir: &Ir, what: Message, wanted: Message, value: Value) -> Result {
    bail!("{} must be {}, but is {}", what, wanted, value.ty(ir))
}
