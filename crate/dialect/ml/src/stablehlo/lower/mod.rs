//! `stablehlo-legalize-to-linalg`: from StableHLO and `chlo` to upstream dialects.

mod control;

mod custom_call;
mod elementwise;
mod indexing;
mod normalization;
mod products;
mod reduction;
mod scalar;
mod shaping;
mod slicing;

use irlab_base::builtin::UnrealizedCast;
use irlab_base::func::Func;
use irlab_kit::calls::{CallOp, Returns};
use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, Pattern, PatternSet};

use crate::lower::build::{empty, statics};
use crate::lower::{finish, lower_or_fail, retype_all, signless_type, values_of};
use crate::stablehlo::*;

pub use scalar::FORMS;

pub const PASS: PassDef = PassDef::new(
    "stablehlo-legalize-to-linalg",
    "Lower `stablehlo` and `chlo` to `linalg`, `tensor` and `scf`, with signless integers.",
    |_, _| {
        let patterns = PatternSet::of(&[TABLES, &[custom_call::PATTERNS]].concat());
        Ok(Box::new(move |rw, root, _| run(rw, root, &patterns)))
    },
)
.titled("StablehloLegalizeToLinalgPass")
.lowering(&["stablehlo", "chlo"], &["linalg", "tensor", "scf", "arith", "math"]);

pub const TABLES: &[&[&[Pattern]]] = &[
    PATTERNS,
    control::PATTERNS,
    elementwise::PATTERNS,
    indexing::PATTERNS,
    normalization::PATTERNS,
    products::PATTERNS,
    reduction::PATTERNS,
    shaping::PATTERNS,
    slicing::PATTERNS,
    &[crate::chlo::decompose::ERF_INV, crate::chlo::decompose::TOP_K],
    to_static::PATTERNS,
];

patterns!(
    /// An op whose results have no elements  =>  `tensor.empty`
    #[roots(Reshape, BroadcastInDim, Slice, DynamicSlice, Pad, Gather, Convolution, ReduceWindow)]
    fn lower_without_elements(rw: &mut Rewriter, op: Op) -> Matched {
        let mut results = List::new();
        for ty in op.result_types(rw) {
            let shape = ty
                .static_shape(rw.cx())
                .filter(|shape| shape.contains(&0))
                .or_miss("it may have elements")?;
            results.push(empty(rw, &statics(shape), signless_type(rw, ty.element_or_self(rw))));
        }
        finish(rw, op, &results)
    }
);

fn run(rw: &mut Rewriter, root: Op, patterns: &PatternSet) -> Result {
    lower_or_fail(rw, root, patterns)?;

    let law = "tensor<…xuiN>  =>  tensor<…xiN>, in all functions and calls";
    rw.lawful_step("make-signless", law, |rw| {
        if Symbols::nearest_table(rw, root) == Some(root) && only_calls_have_signs(rw, root) {
            retype_all(rw, root, signless_type);
        }
        erase_casts(rw, root);
    });
    Ok(())
}

/// Whether integers with a sign are only passed between functions, so that no op minds if they lose it.
fn only_calls_have_signs(ir: &Ir, root: Op) -> bool {
    root.pre_order(ir).all(|op| {
        let only_passes = op.interface::<CallOp>(ir).is_some() || op.interface::<Returns>(ir).is_some();
        let mut values = values_of(ir, op).chain(op.operands(ir));
        only_passes
            || op.is::<Func>(ir)
            || op.is::<UnrealizedCast>(ir)
            || values.all(|value| signless_type(ir, value.ty(ir)) == value.ty(ir))
    })
}

/// Erases the casts that change nothing or have no use, and the constants that became scalars.
fn erase_casts(rw: &mut Rewriter, root: Op) {
    for op in Vec::from_iter(root.post_order(rw)).into_iter().rev() {
        let is_cast = op.is::<UnrealizedCast>(rw);
        if is_cast && rw.types(op.operand_slice(rw)) == op.result_types(rw) {
            rw.replace_op(op, &op.operands(rw));
        } else if (is_cast || op.has(rw, Trait::ConstantLike)) && !op.is_used(rw) {
            rw.erase(op);
        }
    }
}
