//! Keeping a buffer of one element in values, and splitting a small one into such.

use irlab_base::ub::Poison;
use irlab_kit::prelude::*;
use irlab_kit::slots::{Destructurable, PromotableAllocation, SlotAccess};

use super::{Alloca, Load, Store, ranked};

pub const PROMOTABLE: PromotableAllocation = PromotableAllocation {
    holds: |ir, alloca| {
        let MemRefType { shape, element, .. } = ranked(ir, alloca.result_at(ir, 0));
        let is_supported = lane_width(ir, *element).is_some() || element.is::<MemRefType>(ir);
        (shape.iter().all(|&size| size == 1) && is_supported).then_some(*element)
    },
    initial: |rw, ty| rw.value(Poison::draft().result(ty)),
    access: |ir, slot, user| match user.cast::<Store>(ir) {
        Some(store) => (store.value(ir) != slot.pointer).then_some(SlotAccess::Writes),
        None => user.is::<Load>(ir).then_some(SlotAccess::Reads),
    },
    apply: |rw, _, user, held| Ok(Some(user.cast::<Store>(rw).map_or(held, |store| store.value(rw)))),
};

/// A buffer of more elements is not split.
const MAX_ELEMENTS: i64 = 16;

pub const DESTRUCTURABLE: Destructurable = Destructurable(|rw, alloca| {
    let buffer = alloca.result_at(rw, 0);
    let memref = ranked(rw, buffer);
    let is_small = buffer.ty(rw).element_count(rw).is_some_and(|count| (2..=MAX_ELEMENTS).contains(&count));
    require(
        is_small && memref.layout.is_none() && buffer.is_used(rw),
        "it is no plain buffer of a few elements",
    )?;
    let element = MemRefType { shape: List::new(), ..memref.clone() }.intern(rw);
    let mut parts = Vec::<(List<i64>, Value)>::new();
    rw.set_place(Place::After(alloca));
    for Use { op, index } in Vec::from_iter(buffer.uses(rw)) {
        let is_access = op.is::<Load>(rw) || op.is::<Store>(rw) && index == 1;
        require(is_access, "it is used by other ops than loads and stores")?;
        let operands = op.operands(rw);
        let within =
            |(index, &size): (&Value, &i64)| index.constant_int(rw).filter(|index| (0..size).contains(index));
        let position: Option<List<i64>> =
            operands[index + 1..].iter().zip(&memref.shape).map(within).collect();
        let position = position.or_miss("an index is no constant within its bounds")?;
        let part = match parts.iter().find(|(other, _)| *other == position) {
            Some(&(_, part)) => part,
            None => {
                let part = rw.value(Alloca::draft().result(element));
                parts.push((position, part));
                part
            }
        };
        rw.set_operands(op, &[&operands[..index], &[part]].concat());
    }
    rw.erase(alloca);
    Ok(Vec::new())
});
