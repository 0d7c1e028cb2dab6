//! The comments that say who uses each value.

use irlab_ir::{Block, Ir, Op, Value};
use rustc_hash::FxHashSet;

use crate::Printer;

impl Printer<'_> {
    /// A line for each argument: `// %arg0 is used by %1`.
    #[inline(never)]
    pub(super) fn users_of_arguments(&mut self, block: Block) {
        for &argument in block.argument_slice(self.ir) {
            let verb = if argument.is_used(self.ir) { " is used by " } else { " is " };
            self.newline().put("// ").put(argument).put(verb).users_of(argument);
        }
    }

    /// What follows an op: its users, or the number by which other comments name it.
    #[inline(never)]
    pub(super) fn users_of_results(&mut self, op: Op) {
        let ir = self.ir;
        match Vec::from_iter(op.results(ir))[..] {
            [] if op.operand_slice(ir).is_empty() => self,
            [] => self.put(" // id: ").user(op),
            _ if !op.is_used(ir) => self.put(" // unused"),
            [only] => {
                let is_one = matches!(distinct_users(ir, only)[..], [user] if user.results(ir).len() <= 1);
                self.put(if is_one { " // user: " } else { " // users: " }).users_of(only)
            }
            _ => self.put(" // users: ").each(op.results(ir), |p, result| {
                p.put("(").users_of(result).put(")");
            }),
        };
    }

    fn users_of(&mut self, value: Value) -> &mut Self {
        if !value.is_used(self.ir) {
            return self.put("unused");
        }
        self.each(distinct_users(self.ir, value), |p, user| {
            p.user(user);
        })
    }

    fn user(&mut self, op: Op) -> &mut Self {
        match Vec::from_iter(op.results(self.ir))[..] {
            [] => {
                let id = self.names.ids.get(op);
                self.put("%").put(i64::from(id))
            }
            ref results => self.put(results),
        }
    }
}

fn distinct_users(ir: &Ir, value: Value) -> Vec<Op> {
    let mut seen = FxHashSet::default();
    value.users(ir).filter(|&user| seen.insert(user)).collect()
}
