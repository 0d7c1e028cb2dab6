//! What a function must be like for its buffers to be followed.

use irlab_base::func::CallIndirect;
use irlab_ir::EffectKind::{Allocate, Free, Read, Write};
use irlab_ir::MemoryEffects;
use irlab_kit::calls::CallOp;
use irlab_kit::flow::RegionBranch;
use irlab_kit::function::IsFunction;
use irlab_kit::prelude::*;

use super::origin::Origin;
use super::{BranchesOnCondition, MANUAL, buffers_among, is_buffer};
use crate::bufferization::{Dealloc, has_effect};

pub fn is_call(ir: &Ir, op: Op) -> bool {
    op.interface::<CallOp>(ir).is_some() || op.is::<CallIndirect>(ir)
}

pub fn check(ir: &Ir, op: Op) -> Result {
    let name = op.name(ir);
    let successors = op.successors(ir).len();
    ensure!(
        successors <= 1 || op.interface::<BranchesOnCondition>(ir).is_some(),
        "`{}` has multiple successors, which buffer deallocation supports only for a branch on a condition",
        name
    );
    ensure!(
        (0..successors).all(|index| op.forwarded(ir, index).is_some()),
        "`{}` is a branch whose operands buffer deallocation cannot follow",
        name
    );
    ensure!(!op.is::<Dealloc>(ir), "no deallocation operations must be present when running this pass");

    let gives_buffer = op.results(ir).any(|result| is_buffer(ir, result));
    let mut entries = op.regions(ir).iter().filter_map(|region| region.entry(ir));
    let binds_buffer = entries.any(|entry| entry.arguments(ir).iter().any(|&value| is_buffer(ir, value)));
    let takes_buffer = op.operand_slice(ir).iter().any(|&operand| is_buffer(ir, operand));
    if !(gives_buffer || binds_buffer || takes_buffer) || op.interface::<IsFunction>(ir).is_some() {
        return Ok(());
    }
    let has_known_effects = op.interface::<MemoryEffects>(ir).is_some()
        || op.has(ir, Trait::NoMemoryEffect)
        || op.has(ir, Trait::RecursiveMemoryEffects);
    ensure!(
        has_known_effects || is_call(ir, op),
        "`{}` may keep or free a buffer: ops with unknown memory side effects are not supported",
        name
    );
    let passes_buffer = binds_buffer || gives_buffer && !op.regions(ir).is_empty();
    ensure!(
        !passes_buffer || op.interface::<RegionBranch>(ir).is_some(),
        "`{}` does not say how buffers flow through its regions",
        name
    );
    if has_effect(ir, op, Free, None) && op.attribute(ir, MANUAL).is_none() {
        let error = error!("`{}` frees a buffer: a memory free side-effect is not supported here", name);
        return Err(error.help(message!("remove it, or mark it and its allocation with `{}`", MANUAL)));
    }
    if stores_for_later(ir, op) {
        let error =
            error!("`{}` stores a buffer in memory that may be read after that buffer is freed", name);
        return Err(
            error.help(message!("free it yourself, and mark that op and its allocation with `{}`", MANUAL))
        );
    }
    Ok(())
}

/// Whether an op puts a buffer that the function may free into memory that may outlive the op's block.
fn stores_for_later(ir: &Ir, op: Op) -> bool {
    let buffers = buffers_among(ir, op.operands(ir));
    buffers.iter().any(|&holder| {
        let is_stored = |buffer: &&Value| holder.ty(ir).element(ir) == Some(buffer.ty(ir));
        buffers.iter().filter(is_stored).any(|&buffer| Origin::of(ir, buffer).may_be_owned(ir))
            && has_effect(ir, op, Write, Some(holder))
            && !is_local(ir, holder, op)
    })
}

/// Whether a buffer is allocated in the block of `store`, and only accessed there.
fn is_local(ir: &Ir, holder: Value, store: Op) -> bool {
    let is_allocated = holder.defining_op(ir).is_some_and(|op| has_effect(ir, op, Allocate, Some(holder)));
    let is_local_access = |user: Op| {
        let is_access = [Read, Write].into_iter().any(|kind| has_effect(ir, user, kind, Some(holder)));
        // A copy of the holder, or a store of it, passes its contents on.
        let holds_alone = buffers_among(ir, user.operands(ir))
            .iter()
            .all(|&other| other == holder || holder.ty(ir).element(ir) == Some(other.ty(ir)));
        is_access && holds_alone && user.ancestors(ir).any(|op| op.block(ir) == store.block(ir))
    };
    is_allocated && holder.block(ir) == store.block(ir) && holder.users(ir).all(is_local_access)
}
