//! Keeps one op for each constant, at the start of the function or other scope that uses it.

use irlab_ir::builtin::UnknownLoc;
use irlab_ir::{Attr, Block, Declared, Ir, Op, OpKind, Place, SideTable, Trait, Type};
use rustc_hash::FxHashMap;

use crate::{Constant, Rewriter};

#[derive(Default)]
pub struct Constants {
    kept: FxHashMap<(Block, OpKind, Attr, Type), Op>,
    is_kept: SideTable<Op, bool>,
}

impl Constants {
    /// Merges a constant op into an earlier one, or moves it up. Says whether it did.
    pub fn gather(&mut self, rw: &mut Rewriter, op: Op) -> bool {
        let result = op.result_at(rw, 0);
        let (Some(value), Some(home)) = (result.constant(rw), home(rw, op)) else { return false };
        // Two ways to write one value stay apart, as they do in MLIR.
        let value = if let [Some(written)] = *op.properties(rw) { written } else { value };
        let kept = *self.kept.entry((home, op.kind(rw), value, result.ty(rw))).or_insert(op);
        self.is_kept.set(kept, true);
        let is_at_start =
            op.block(rw) == Some(home) && op.previous(rw).is_none_or(|other| self.is_kept.get(other));
        if kept == op && is_at_start {
            return false;
        }
        rw.lawful_step("gather-constant", "Equal constants  =>  one, at the start of the function", |rw| {
            let leaves_block = op.block(rw) != Some(home);
            if kept == op {
                rw.move_op(op, Place::Start(home));
            } else {
                rw.replace_op(op, &[kept.result_at(rw, 0)]);
            }
            // It no longer stands where any one line of the source put it.
            if kept != op || leaves_block {
                rw.set_loc(kept, kept.loc(rw).with_attribute(UnknownLoc {}.intern(rw)));
            }
        });
        true
    }
}

/// The entry block of the nearest region that values from outside may not enter.
fn home(ir: &Ir, op: Op) -> Option<Block> {
    let is_boundary =
        |parent: Op| parent.def(ir).might_have(Trait::IsolatedFromAbove) || parent.block(ir).is_none();
    op.ancestors(ir).find(|op| op.parent(ir).is_none_or(is_boundary))?.region(ir)?.entry(ir)
}
