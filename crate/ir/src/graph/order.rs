//! Numbers the ops of a block, so that "is A before B" is one comparison.

use crate::{Ir, Op};

/// The gap after the last op of a block, and before the first.
const STRIDE: u64 = 1 << 32;
const FIRST: u64 = 1 << 62;

impl Ir<'_> {
    /// Gives a number to an op that was just linked.
    #[inline]
    pub(crate) fn assign_order(&mut self, op: Op) {
        let links = self.ops[op].links;
        let order = |op: Op| self.ops[op].order;
        self.ops[op].order = match (links.previous.map(order), links.next.map(order)) {
            (None, None) => FIRST,
            (Some(low), None) => low + STRIDE,
            (None, Some(high)) if high > STRIDE => high - STRIDE,
            (low, _) => return self.spread_from(op, low.unwrap_or(0)),
        };
    }

    /// Spreads out the fewest ops from `first` on whose range is wider than their count squared.
    /// That rule, Dietz and Sleator's, keeps repeated insertion at one place cheap.
    fn spread_from(&mut self, first: Op, low: u64) {
        let mut count = 1;
        let mut after = first.next(self);
        let gap = loop {
            let Some(op) = after else { break STRIDE };
            let room = self.ops[op].order - low;
            if room > count * count {
                break room / (count + 1);
            }
            count += 1;
            after = op.next(self);
        };
        let mut op = first;
        for step in 1..=count {
            self.ops[op].order = low + gap * step;
            op = op.next(self).unwrap_or(op);
        }
    }
}

impl Op {
    /// Whether this op comes before `other`, which is in the same block.
    #[inline]
    pub fn is_before(self, ir: &Ir, other: Op) -> bool {
        ir.ops[self].order < ir.ops[other].order
    }
}
