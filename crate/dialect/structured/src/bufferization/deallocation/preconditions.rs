//! What a function must be like for its buffers to be followed.

use irlab_base::func::CallIndirect;
use irlab_ir::EffectKind::Free;
use irlab_ir::MemoryEffects;
use irlab_kit::calls::CallOp;
use irlab_kit::flow::RegionBranch;
use irlab_kit::function::IsFunction;
use irlab_kit::prelude::*;

use super::{BranchesOnCondition, MANUAL, is_buffer};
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
    Ok(())
}
