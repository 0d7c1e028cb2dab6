//! Keeps a vector in a value while a loop runs, where each iteration reads it from a buffer and writes it back.

use irlab_ir::{EffectKind, View};
use irlab_kit::flow::rebuild;
use irlab_kit::loops::LoopLike;
use irlab_kit::prelude::*;
use irlab_kit::views::{view_source, viewed_buffer};

use super::{Transfer, TransferRead, TransferWrite};
use crate::assumption::warn_of_assumption;
use crate::scf::facts::Facts;
use crate::{affine, scf};

/// Whether two transfers on one array are sure to touch different elements.
pub fn are_disjoint(ir: &Ir, a: Transfer, b: Transfer) -> bool {
    let ends_before = |a: Transfer, b: Transfer| {
        let ranges = a.indices(ir).into_iter().zip(a.extents(ir)).zip(b.indices(ir));
        Vec::from_iter(ranges).into_iter().any(|((start, (length, is_scalable)), limit)| {
            let [start, limit] = [start, limit].map(OpFoldResult::Dynamic);
            !is_scalable && Facts::ends_before(ir, start, OpFoldResult::Static(length), limit)
        })
    };
    ends_before(a, b) || ends_before(b, a)
}

/// Whether two transfers have the same elements in the same lanes.
pub fn have_same_lanes(ir: &Ir, a: Transfer, b: Transfer) -> bool {
    let is_same_place =
        a.base(ir) == b.base(ir) && a.indices(ir) == b.indices(ir) && a.axes(ir) == b.axes(ir);
    is_same_place
        && a.vector(ir).ty(ir) == b.vector(ir).ty(ir)
        && a.mask(ir).is_none()
        && b.mask(ir).is_none()
}

/// The ops inside `around` that use a buffer or any view of it.
fn users_inside(ir: &Ir, buffer: Value, around: Op) -> Vec<Op> {
    let root = viewed_buffer(ir, buffer);
    let is_alias =
        |&operand: &Value| operand.ty(ir).is::<MemRefType>(ir) && viewed_buffer(ir, operand) == root;
    let is_view = |op: Op| op.results(ir).any(|result| view_source(ir, result).is_some());
    around.pre_order(ir).filter(|&op| op.operand_slice(ir).iter().any(is_alias) && !is_view(op)).collect()
}

/// Moves a read before its loop, and the write of the same lanes after it. `is_allowed` picks the loops.
/// Says whether there was such a write, so that the loop now carries the vector.
fn hoist(rw: &mut Rewriter, read: TransferRead, is_allowed: &dyn Fn(&Ir, Op) -> bool) -> Matched<bool> {
    let around = read
        .parent(rw)
        .filter(|op| op.is::<scf::For>(rw) || op.is::<affine::For>(rw))
        .or_miss("it is not directly in a loop")?;
    require(is_allowed(rw, around), "the loop may not run")?;
    require(
        irlab_kit::motion::is_invariant(rw, read.op(), around),
        "it reads another place in each iteration",
    )?;
    let mut others = users_inside(rw, read.base(rw), around);
    others.retain(|&op| op != read.op());
    let is_pair = |op: &Op| {
        let is_later = op.block(rw) == read.block(rw) && read.is_before(rw, *op);
        is_later && op.cast::<TransferWrite>(rw).is_some_and(|write| have_same_lanes(rw, *read, *write))
    };
    let Some(write) = others.iter().copied().find(is_pair).map(TransferWrite::wrap) else {
        let only_reads =
            others.iter().all(|op| op.has_only_effects(rw, &|_, effect| effect.kind == EffectKind::Read));
        require(only_reads, "the loop may write to its buffer")?;
        rw.move_op(read.op(), Place::Before(around));
        return Ok(false);
    };
    let is_apart = |&op: &Op| {
        Transfer::of(rw, op)
            .is_some_and(|other| other.base(rw) == read.base(rw) && are_disjoint(rw, *read, other))
    };
    require(
        others.iter().filter(|&&op| op != write.op()).all(is_apart),
        "another op in the loop may touch the same elements",
    )?;

    let body = body_of(rw, around.regions(rw)[0])?;
    let first = read.result(rw);
    let carried = rw.add_argument(body.block, first.ty(rw), first.loc(rw));
    rw.replace_uses(first, carried);
    rw.move_op(read.op(), Place::Before(around));
    rw.set_operands(body.end, &[body.end.operand_slice(rw), &[write.value(rw)]].concat());
    rw.set_operands(around, &[around.operand_slice(rw), &[first]].concat());
    if let Some(counts) = around.property::<I32Array>(rw, irlab_ir::OPERAND_SIZES) {
        let counts = counts.into_iter().enumerate().map(|(field, count)| count + i64::from(field == 2));
        rw.set_attribute(around, irlab_ir::OPERAND_SIZES, Some(rw.int_array(32, counts)));
    }
    let results: List<Value> = around.results(rw).collect();
    let around = rebuild(rw, around, &results, &[first.ty(rw)]);
    rw.move_op(write.op(), Place::After(around));
    rw.set_operand(write, 0, around.result_at(rw, results.len()));
    Ok(true)
}

/// Hoists the transfers on buffers out of all loops under `root`, as far as they go. Different buffers are taken not
/// to overlap.
pub fn hoist_transfers(rw: &mut Rewriter, root: Op, is_allowed: &dyn Fn(&Ir, Op) -> bool) {
    let mut has_changed = true;
    while has_changed {
        has_changed = false;
        for around in
            root.post_order(rw).filter(|op| op.interface::<LoopLike>(rw).is_some()).collect::<Vec<_>>()
        {
            irlab_transforms::licm::hoist_invariants(rw, around);
        }
        let reads = root.post_order(rw).filter_map(|op| op.cast::<TransferRead>(rw));
        for read in reads.filter(|read| read.base(rw).ty(rw).is::<MemRefType>(rw)).collect::<Vec<_>>() {
            let mut is_carried = false;
            while let Ok(has_write) = rw.transaction("hoist-transfer", |rw| hoist(rw, read, is_allowed)) {
                has_changed = true;
                is_carried |= has_write;
            }
            // A lane past the end would hold the padding again in each iteration.
            if is_carried && read.in_bounds(rw).contains(&false) {
                warn_of_assumption(
                    rw,
                    read.op(),
                    "hoisting",
                    "this read is in bounds, which it is not marked to be",
                );
            }
        }
    }
}
