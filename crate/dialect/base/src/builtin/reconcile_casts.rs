//! `reconcile-unrealized-casts`, which ends a series of lowerings.

use irlab_ir::{Op, Result, TypedOp};
use irlab_rewrite::{PassDef, Rewrite, Rewriter, Statistics, reconcile_casts};

use crate::builtin::UnrealizedCast;

pub const PASS: PassDef = PassDef::new(
    "reconcile-unrealized-casts",
    "Erase the casts that lowerings leave, where they cancel out.",
    |_, _| Ok(Box::new(run)),
)
.function_local()
.titled("ReconcileUnrealizedCastsPass")
.lowering(&[UnrealizedCast::NAME], &[]);

fn run(rw: &mut Rewriter, root: Op, _: &mut Statistics) -> Result {
    let casts: Vec<Op> = root.pre_order(rw).filter(|op| op.is::<UnrealizedCast>(rw)).collect();
    rw.step("reconcile-casts", |rw| reconcile_casts(rw, &casts));
    Ok(())
}
