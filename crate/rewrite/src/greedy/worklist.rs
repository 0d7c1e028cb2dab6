//! The ops that the greedy driver has yet to visit.

use irlab_ir::{Change, Ir, Listener, Op, Region, SideTable, Swap, Value};

use crate::Rewriter;

/// Notes the ops that a change may let something new happen to.
#[derive(Default)]
pub struct Touched {
    ops: Vec<Op>,
    /// How many were noted when each open transaction began.
    marks: Vec<usize>,
}

impl Listener for Touched {
    fn changed(&mut self, ir: &Ir, change: &Change) {
        match *change {
            Change::OpPlace(op, Swap { new: Some(_), .. }) => self.ops.push(op),
            Change::Alive(op, Swap { new: false, .. }) => {
                let nearly_unused =
                    op.operand_slice(ir).iter().filter(|&&operand| has_one_user_at_most(ir, operand));
                self.ops.extend(nearly_unused.filter_map(|operand| operand.defining_op(ir)));
            }
            _ => self.ops.extend(change.modified_op()),
        }
    }

    fn opened(&mut self, _: &str, _: &str) {
        self.marks.push(self.ops.len());
    }

    fn closed(&mut self, committed: bool) {
        if let Some(mark) = self.marks.pop().filter(|_| !committed) {
            self.ops.truncate(mark);
        }
    }
}

/// Only the first uses are looked at, since one op may have thousands. A wrong yes costs just a visit.
fn has_one_user_at_most(ir: &Ir, value: Value) -> bool {
    let mut users = value.users(ir).take(32);
    users.next().is_none_or(|first| users.all(|user| user == first))
}

/// A stack in which each op is at most once.
pub struct Worklist {
    scope: Region,
    stack: Vec<Op>,
    is_listed: SideTable<Op, bool>,
}

impl Worklist {
    pub fn new(scope: Region) -> Self {
        Self { scope, stack: Vec::new(), is_listed: SideTable::default() }
    }

    pub fn clear(&mut self, rw: &mut Rewriter) {
        if let Some(touched) = rw.listener::<Touched>() {
            touched.ops.clear();
        }
        for op in self.stack.drain(..) {
            self.is_listed.set(op, false);
        }
    }

    /// Adds an op that is known to be in scope.
    pub fn add_seed(&mut self, op: Op) {
        if !self.is_listed.set(op, true) {
            self.stack.push(op);
        }
    }

    /// Makes an op the next one. Any earlier entry for it is passed over.
    pub fn put_on_top(&mut self, op: Op) {
        self.is_listed.set(op, true);
        self.stack.push(op);
    }

    pub fn contains(&self, op: Op) -> bool {
        self.is_listed.get(op)
    }

    /// Adds each op that was touched since the last call, and the ops around it.
    pub fn add_touched(&mut self, rw: &mut Rewriter) {
        let Some(touched) = rw.listener::<Touched>() else { return };
        let mut ops = std::mem::take(&mut touched.ops);
        for op in ops.drain(..) {
            let depth = op.ancestors(rw).position(|op| op.region(rw) == Some(self.scope));
            for op in op.ancestors(rw).take(depth.map_or(0, |depth| depth + 1)) {
                self.add_seed(op);
            }
        }
        // The buffer goes back, to be filled again without allocating.
        if let Some(touched) = rw.listener::<Touched>() {
            touched.ops = ops;
        }
    }

    pub fn len(&self) -> usize {
        self.stack.len()
    }

    pub fn reverse(&mut self) {
        self.stack.reverse();
    }

    pub fn pop(&mut self, ir: &Ir) -> Option<Op> {
        let mut popped = std::iter::from_fn(|| self.stack.pop());
        popped.find(|&op| self.is_listed.set(op, false) && op.is_alive(ir))
    }
}
