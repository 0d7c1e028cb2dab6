//! Has a read of a vector use what was just written, and erases the writes and the buffers that nothing reads.

use irlab_ir::{Effect, EffectKind};
use irlab_kit::prelude::*;
use irlab_kit::views::{view_source, viewed_buffer};

use super::{Alloc, Alloca};
use crate::vector::hoist::{are_disjoint, have_same_lanes};
use crate::vector::{Transfer, TransferRead, TransferWrite};

/// How many ops are searched from a transfer.
const REACH: usize = 256;

fn is_allocation(ir: &Ir, op: Op) -> bool {
    op.is::<Alloc>(ir) || op.is::<Alloca>(ir)
}

/// Whether an op may have an effect of this kind on the elements of a transfer.
fn may_touch(ir: &Ir, op: Op, kind: EffectKind, transfer: Transfer) -> bool {
    let own = viewed_buffer(ir, transfer.base(ir));
    let is_fresh = |buffer: Value| buffer.defining_op(ir).is_some_and(|it| is_allocation(ir, it));
    let is_elsewhere = |op: Op, effect: Effect| {
        let other = effect.on.map(|buffer| viewed_buffer(ir, buffer));
        let is_other_buffer = other.is_some_and(|other| other != own && is_fresh(own) && is_fresh(other));
        let is_other_part = Transfer::of(ir, op)
            .is_some_and(|it| it.base(ir) == transfer.base(ir) && are_disjoint(ir, it, transfer));
        effect.kind != kind || is_other_buffer || is_other_part
    };
    !op.has_only_effects(ir, &is_elsewhere)
}

/// The nearest write of the same lanes in one direction, if no op on the way has an effect of this kind on them.
fn twin(
    ir: &Ir,
    op: Transfer,
    step: fn(Op, &Ir) -> Option<Op>,
    barrier: EffectKind,
) -> Option<TransferWrite> {
    for other in std::iter::successors(step(op.op(), ir), |&other| step(other, ir)).take(REACH) {
        if let Some(write) = other.cast::<TransferWrite>(ir).filter(|write| have_same_lanes(ir, op, **write))
        {
            return Some(write);
        }
        if may_touch(ir, other, barrier, op) {
            break;
        }
    }
    None
}

/// All ops that use a buffer or a view of it, each after its own users, if none of them reads it or passes it on.
fn blind_users(ir: &Ir, buffer: Value) -> Option<Vec<Op>> {
    let mut users = Vec::new();
    let mut pending = vec![buffer];
    while let Some(view) = pending.pop() {
        for user in view.users(ir) {
            let views: List<Value> =
                user.results(ir).filter(|&result| view_source(ir, result) == Some(view)).collect();
            let is_blind = |_, effect: Effect| effect.kind != EffectKind::Read && effect.on == Some(view);
            let is_sink = !user.is_effect_free(ir)
                && user.has_only_effects(ir, &is_blind)
                && user.regions(ir).is_empty();
            let is_once = user.operand_slice(ir).iter().filter(|&&operand| operand == view).count() == 1;
            if views.len() != user.results(ir).len() || views.is_empty() && !is_sink || !is_once {
                return None;
            }
            pending.extend(views);
            users.push(user);
        }
    }
    users.reverse();
    Some(users)
}

pub fn erase_dead_allocations_and_stores(rw: &mut Rewriter, root: Op) {
    let transfers = root.post_order(rw).filter_map(|op| Transfer::of(rw, op));
    let transfers: Vec<Transfer> = transfers.filter(|op| op.base(rw).ty(rw).is::<MemRefType>(rw)).collect();
    for &op in &transfers {
        if op.is::<TransferRead>(rw)
            && !op.in_bounds(rw).contains(&false)
            && let Some(write) = twin(rw, op, Op::previous, EffectKind::Write)
        {
            rw.step("forward-vector", |rw| rw.replace_op(op.op(), &[write.value(rw)]));
        }
    }
    for &op in &transfers {
        if op.is_write(rw) && twin(rw, op, Op::next, EffectKind::Read).is_some() {
            rw.step("erase-overwritten-store", |rw| rw.erase(op));
        }
    }
    for op in root.post_order(rw).filter(|&op| is_allocation(rw, op)).collect::<Vec<_>>() {
        if let Some(users) = blind_users(rw, op.result_at(rw, 0)) {
            rw.step("erase-unread-buffer", |rw| users.into_iter().chain([op]).for_each(|op| rw.erase(op)));
        }
    }
}
