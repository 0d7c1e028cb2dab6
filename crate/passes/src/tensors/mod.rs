//! The passes that take tensors and `linalg` to buffers and loops.

mod bufferize;
mod expand_indices;
mod fuse_elementwise;
mod fuse_operands;
mod fuse_reshapes;
mod linalg_to_loops;
mod lower_affine;
mod strided_metadata;
mod to_linalg;

use irlab_dialects::prelude::*;
use irlab_rewrite::{GreedyConfig, PassDef, Pattern, PatternSet, Runner, Simplify, apply_greedily};

pub use to_linalg::{ELEMENTWISE_ON_TENSORS, is_elementwise};

pub const PASSES: &[PassDef] = &[
    bufferize::PASS,
    fuse_elementwise::PASS,
    linalg_to_loops::GENERALIZE,
    linalg_to_loops::TO_AFFINE,
    linalg_to_loops::TO_SCF,
    lower_affine::PASS,
    strided_metadata::PASS,
    to_linalg::ELEMENTWISE,
    to_linalg::EMPTY,
    to_linalg::TENSOR,
];

/// Applies patterns, and the canonical ones of these names, until nothing changes.
fn greedily(
    cx: &Context,
    canonical: &[&'static str],
    own: &[&'static [Pattern]],
    top_down: bool,
) -> Result<Runner> {
    let named = |&name: &&'static str| PatternSet::canonical(cx).filter(move |pattern| pattern.name == name);
    let borrowed = canonical.iter().chain(crate::FOLD_LIKE).flat_map(named);
    let patterns: PatternSet = own.iter().copied().flatten().chain(borrowed).cloned().collect();
    let mut config = GreedyConfig::default();
    (config.top_down, config.simplify) = (top_down, Simplify::Aggressive);
    Ok(Box::new(move |rw, root, _| {
        apply_greedily(rw, root, &patterns, &config);
        Ok(())
    }))
}

/// Makes the op of this name, whose result has the type of its last operand.
fn make(rw: &mut Rewriter, name: &str, operands: &[Value]) -> Value {
    let mut state = OpState::new(rw, rw.op_kind(name));
    (state.operands, state.results) = (operands.into(), rw.types(&operands[operands.len() - 1..]));
    rw.create_op(&state).result_at(rw, 0)
}

fn index(rw: &mut Rewriter, value: i64) -> Value {
    irlab_dialects::shared::mixed::Mixed::Static(value).value(rw)
}
