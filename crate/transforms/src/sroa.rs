//! `sroa`: gives each member of a local aggregate an allocation of its own, which `mem2reg` can then promote.

use irlab_kit::prelude::*;
use irlab_kit::slots::Destructurable;
use irlab_rewrite::{PassDef, Statistics};

pub const PASS: PassDef = PassDef::new(
    "sroa",
    "Split a local aggregate into one allocation for each member that is used.",
    |_, _| Ok(Box::new(run)),
)
.function_local()
.titled("SROA");

/// Splitting one allocation may free another of a copy between the two, so those that stay are tried again.
const MAX_ROUNDS: usize = 32;

fn run(rw: &mut Rewriter, root: Op, statistics: &mut Statistics) -> Result {
    let mut pending: Vec<Op> =
        root.post_order(rw).filter(|op| op.interface::<Destructurable>(rw).is_some()).collect();
    let mut refused = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let before = rw.revision();
        refused.clear();
        for op in std::mem::take(&mut pending) {
            let Some(Destructurable(split)) = op.interface(rw) else { continue };
            rw.focus(op);
            match rw.transaction("split-allocation", |rw| split(rw, op)) {
                Ok(parts) => {
                    statistics.add("destructured slots", 1);
                    pending.extend(parts);
                }
                Err(reason) => {
                    pending.push(op);
                    refused.push((op, reason));
                }
            }
            rw.check_limits()?;
        }
        if rw.revision() == before {
            break;
        }
    }
    for (op, reason) in refused {
        reason.explain(rw, &[op], "{0} is not split");
    }
    Ok(())
}
