//! What is a symbol in a function need not be one where that is called.

use irlab_ir::View as _;
use irlab_kit::calls::{InliningRules, Site};
use irlab_kit::function::IsFunction;
use irlab_kit::prelude::*;

use super::{Access, Evaluation, is_dim, is_symbol};

pub const RULES: InliningRules = InliningRules {
    may_move: |ir, _, site| {
        site.call.parent(ir).is_some_and(|host| {
            host.interface::<IsFunction>(ir).is_some() || host.def(ir).dialect() == "affine"
        })
    },
    may_receive,
};

/// Only plain values and accesses come into a loop, and the accesses must stay affine.
fn may_receive(ir: &Ir, site: Site, arguments: &[Value]) -> bool {
    let stays = |value: Value, is_valid: fn(&Ir, Value) -> bool| match value.defining_op(ir) {
        Some(op) => op.has(ir, Trait::ConstantLike),
        None => is_valid(ir, arguments[value.position(ir)]),
    };
    let fits = |op: Op| match Access::of(ir, op) {
        Some(access) => access.subscripts(ir).operands.into_iter().all(|index| stays(index, is_dim)),
        None if op.is::<super::Apply>(ir) => {
            let dims = Evaluation::wrap(op).map(ir).dims as usize;
            op.operand_slice(ir)
                .iter()
                .enumerate()
                .all(|(at, &input)| stays(input, if at < dims { is_dim } else { is_symbol }))
        }
        None => op.has(ir, Trait::NoMemoryEffect) && op.regions(ir).is_empty(),
    };
    site.callee.body(ir).only_block(ir).is_some_and(|block| block.ops(ir).all(fits))
}
