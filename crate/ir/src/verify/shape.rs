//! Checks an op against the fields and properties that its definition declares.

use crate::builtin::DenseArrayAttr;
use crate::graph::{Flow, OpData};
use crate::{
    Arity, Attr, Field, Ir, Message, Op, Result, Role, Rule, Slot, Value, bail, count, ensure, message,
};

pub fn check(ir: &Ir, op: Op) -> Result {
    let def = op.def(ir);
    if !def.is_registered() {
        return Ok(());
    }
    for (property, value) in def.properties.iter().zip(op.properties(ir)) {
        let name = &*property.name;
        let rule = property.rule;
        match *value {
            Some(_) if *value == property.accepted.get() => {}
            Some(value) => {
                ensure!(
                    (rule.accepts)(ir, value),
                    "attribute `{}` must be {}, but is {}",
                    name,
                    rule.summary,
                    value
                );
                property.accepted.set(Some(value));
            }
            None => ensure!(property.optional, "requires attribute `{}`, which is {}", name, rule.summary),
        }
    }
    const ROLES: [Role; 4] = [Role::Operand, Role::Result, Role::Region, Role::Successor];
    for role in ROLES {
        let outline = def.outlines[role as usize];
        if op.count(ir, role) != outline.fixed || outline.sizes.is_some() {
            check_count(ir, op, role)?;
        }
    }
    for role in ROLES {
        for (index, field) in def.fields(role).iter().enumerate() {
            if !is_as_before(ir, op, Slot { role, index }, field) {
                check_field(ir, op, Slot { role, index }, field)?;
            }
        }
    }
    Ok(())
}

/// Whether two ops of one kind have the same of all that [`check`] looks at.
#[inline]
pub fn are_alike(ir: &Ir, first: Op, second: Op) -> bool {
    let a = &ir.ops[first];
    let b = &ir.ops[second];
    let has_same_flow =
        |a: Flow, b: Flow| a.regions.len() + b.regions.len() == 0 && a.successors.len() == b.successors.len();
    let have_one_type = |(a, b): (Value, Value)| a == b || a.ty(ir) == b.ty(ir);
    let property = |data: &OpData, index: usize| ir.properties[data.properties as usize + index];
    (a.operands.len(), a.results.len(), a.attributes) == (b.operands.len(), b.results.len(), b.attributes)
        && (a.flow.or(b.flow).is_none() || has_same_flow(ir.flow(first), ir.flow(second)))
        && (0..a.def.properties.len()).all(|index| property(a, index) == property(b, index))
        && a.results.ids().zip(b.results.ids()).all(have_one_type)
        && ir
            .operands
            .targets(a.operands)
            .iter()
            .zip(ir.operands.targets(b.operands))
            .all(|(&a, &b)| have_one_type((a, b)))
}

/// The quick answer for the most common fields: whether one is sure to pass [`check_field`].
#[inline]
fn is_as_before(ir: &Ir, op: Op, slot: Slot, field: &Field) -> bool {
    let outlines = &op.def(ir).outlines;
    let single = |Slot { role, index }| match role {
        Role::Operand if index < outlines[0].first_open => Some(op.operand(ir, index).ty(ir)),
        Role::Result if index < outlines[1].first_open => Some(op.result_at(ir, index).ty(ir)),
        _ => None,
    };
    match field.rule {
        Rule::Any | Rule::Receives(_, None) => true,
        Rule::Type(_) => single(slot).is_some_and(|ty| Some(ty) == field.accepted.get()),
        Rule::SameAs(_) => single(slot).is_some_and(|ty| Some(ty) == field.tie.and_then(single)),
        _ => false,
    }
}

#[inline(never)]
fn check_count(ir: &Ir, op: Op, role: Role) -> Result {
    let def = op.def(ir);
    let fields = def.fields(role);
    let found = op.count(ir, role);
    if let Some(property) = def.sizes_property(role) {
        let sizes = check_sizes(
            ir,
            &def.properties[property].name,
            op.properties(ir)[property],
            fields.len(),
            found,
        )?;
        for (field, size) in fields.iter().zip(sizes.map(|size| size as usize)) {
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
fn check_sizes(
    ir: &Ir,
    name: &str,
    sizes: Option<Attr>,
    segments: usize,
    total: usize,
) -> Result<impl Iterator<Item = i32>> {
    let sizes = sizes
        .and_then(|sizes| sizes.get::<DenseArrayAttr>(ir))
        .map_or(&[][..], |array| array.data.as_chunks().0);
    let sizes = sizes.iter().map(|&size| i32::from_le_bytes(size));
    ensure!(sizes.clone().all(|size| size >= 0), "attribute `{}` cannot have negative elements", name);
    let given = sizes.len();
    let sum = sizes.clone().map(i64::from).sum::<i64>();
    ensure!(
        given == segments,
        "attribute `{}` must have {}, but has {}",
        name,
        count(segments, "element"),
        given
    );
    ensure!(sum == total as i64, "attribute `{}` adds up to {}, but must add up to {}", name, sum, total);
    Ok(sizes)
}

#[inline(never)]
fn check_field(ir: &Ir, op: Op, slot: Slot, field: &Field) -> Result {
    let describe = |index: usize| message!("{} #{} (`{}`)", slot.role.noun(), index, &*field.name);
    let value =
        |index| if slot.role == Role::Operand { op.operand(ir, index) } else { op.result_at(ir, index) };
    let mut range = op.field_range(ir, slot);
    match field.rule {
        Rule::Any | Rule::Solved(_) | Rule::Receives(_, None) => {}
        Rule::Type(rule) => {
            let accepts = |ty| {
                if Some(ty) == field.accepted.get() {
                    return true;
                }
                let is_accepted = (rule.accepts)(ir, ty);
                if is_accepted {
                    field.accepted.set(Some(ty));
                }
                is_accepted
            };
            if let Some(index) = range.find(|&index| !accepts(value(index).ty(ir))) {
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
            let _sizes = check_sizes(
                ir,
                sizes,
                op.attribute(ir, sizes),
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
