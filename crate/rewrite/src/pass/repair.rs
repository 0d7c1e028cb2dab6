//! Putting right the ops whose validity depends on where their operands come from.

use irlab_ir::{Error, Op, verify};

use crate::{Matched, Rewriter};

/// The interface of an op that any pass can make invalid just by giving it an equal operand. It states the op
/// anew, and misses if there is no need.
pub struct Repair(pub fn(&mut Rewriter, Op) -> Matched);

pub fn repair(rw: &mut Rewriter, root: Op) {
    let ops: Vec<(Op, &Repair)> = root.pre_order(rw).filter_map(|op| Some((op, op.interface(rw)?))).collect();
    for (op, Repair(restate)) in ops {
        rw.focus(op);
        let law = "An op whose operands were replaced  =>  the same, in the form that those need";
        let _ = rw.lawful_transaction("repair", law, |rw| restate(rw, op));
    }
}

/// A repair is seldom needed, so it is tried only on IR that fails.
pub fn verify_repaired(rw: &mut Rewriter, root: Op) -> Vec<Error> {
    let errors = verify(rw, root);
    if errors.is_empty() {
        return errors;
    }
    repair(rw, root);
    verify(rw, root)
}
