//! Keeping a buffer of one element in values.

use irlab_base::ub::Poison;
use irlab_kit::prelude::*;
use irlab_kit::slots::{PromotableAllocation, SlotAccess};

use super::{Load, Store, ranked};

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
