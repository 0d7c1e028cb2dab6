//! Finds out whether the signless constants of a type are read as signed or as unsigned.
//!
//! Only ops say so, and a constant may reach them through others: in `(x + 200) / 3` on unsigned bytes,
//! the 200 may as well be a -56. So a reading spreads among all values that meet in an op.

use irlab_kit::prelude::*;
use rustc_hash::FxHashSet;

use super::constants::{Change, Sign, written_reading};

pub struct Signs {
    /// The ops that are connected to one which reads integers otherwise than they are written.
    reached: FxHashSet<Op>,
    /// Whether one is connected to memory, a call or a branch, through which any value may come.
    escapes: bool,
}

fn reading_of(ir: &Ir, op: Op) -> Option<Reading> {
    op.interface(ir).and_then(|ReadsIntegers(reading)| reading(ir, op))
}

/// Whether all that an op does with its operands is to compute its results.
fn is_transparent(ir: &Ir, op: Op) -> bool {
    op.regions(ir).is_empty()
        && op.results(ir).len() > 0
        && op.is_effect_free(ir)
        && op
            .results(ir)
            .all(|result| result.ty(ir).is_container(ir) || result.ty(ir).scalar_width(ir).is_some())
}

fn names_symbol(ir: &Ir, op: Op) -> bool {
    op.properties(ir).iter().flatten().any(|attr| attr.is::<SymbolRefAttr>(ir))
}

impl Signs {
    pub fn new(ir: &Ir, root: Op, change: Change) -> Self {
        let is_written_signed = written_reading(ir, change.from) == Reading::Signed;
        let other = if is_written_signed { Reading::Unsigned } else { Reading::Signed };
        let mut signs = Self { reached: FxHashSet::default(), escapes: false };
        let values_of = |op: Op| {
            op.operands(ir)
                .into_iter()
                .chain(op.results(ir))
                .filter(|value| change.concerns(ir, value.ty(ir)))
        };
        let is_seed = |op: &Op| reading_of(ir, *op) == Some(other) && values_of(*op).next().is_some();
        let mut pending: Vec<Op> = root.pre_order(ir).filter(is_seed).collect();
        let has_calls = !pending.is_empty() && root.pre_order(ir).any(|op| names_symbol(ir, op));
        let mut seen = FxHashSet::default();
        while let Some(op) = pending.pop() {
            if !signs.reached.insert(op) {
                continue;
            }
            let mut is_leaving = !is_transparent(ir, op) && (has_calls || !is_function_end(ir, op));
            for value in values_of(op).filter(|&value| seen.insert(value)) {
                match value.defining_op(ir) {
                    Some(constant) if constant.has(ir, Trait::ConstantLike) => continue,
                    Some(producer) => pending.push(producer),
                    None => is_leaving |= has_calls || !is_function_argument(ir, value),
                }
                pending.extend(value.users(ir));
            }
            if is_leaving && !signs.escapes {
                signs.escapes = true;
                pending.extend(root.pre_order(ir).filter(|&op| !is_transparent(ir, op)));
            }
        }
        signs
    }

    /// How the integers in the properties of an op are read.
    pub fn of(&self, ir: &Ir, op: Op) -> Sign {
        if !op.has(ir, Trait::ConstantLike) {
            return if self.reached.contains(&op) { Sign::Unclear } else { Sign::AsWritten };
        }
        let users: Vec<Op> = op.results(ir).flat_map(|result| result.users(ir)).collect();
        if !users.iter().any(|user| self.reached.contains(user)) {
            return Sign::AsWritten;
        }
        match reading_of(ir, users[0]) {
            Some(first) if users.iter().all(|&user| reading_of(ir, user) == Some(first)) => {
                Sign::Known(first)
            }
            _ => Sign::Unclear,
        }
    }
}

fn is_function_end(ir: &Ir, op: Op) -> bool {
    op.has(ir, Trait::Terminator)
        && op.successors(ir).is_empty()
        && op
            .parent(ir)
            .is_some_and(|parent| parent.has(ir, Trait::Symbol) && parent.has(ir, Trait::IsolatedFromAbove))
}

fn is_function_argument(ir: &Ir, argument: Value) -> bool {
    let entry = argument.block(ir).filter(|block| block.is_entry(ir));
    entry.and_then(|block| block.parent(ir)).is_some_and(|parent| parent.has(ir, Trait::Symbol))
}
