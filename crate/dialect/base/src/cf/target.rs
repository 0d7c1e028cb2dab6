//! The edges between blocks.

use irlab_kit::prelude::*;
use rustc_hash::FxHashSet;

use super::Br;

/// Where a branch goes, and what it passes.
#[derive(Clone, PartialEq, Eq)]
pub struct Target {
    pub block: Block,
    pub values: List<Value>,
}

impl Target {
    pub fn of(ir: &Ir, branch: Op, successor: usize) -> Self {
        Self { block: branch.successors(ir)[successor], values: branch.forwarded_values(ir, successor) }
    }

    /// A branch that always goes here.
    pub fn jump(&self) -> Draft<Br> {
        Br::of(self.values.iter().copied()).successors(&[self.block])
    }

    /// Where this leads through blocks that do nothing but jump on, unless they go round in a circle.
    pub(super) fn beyond_jumps(&self, ir: &Ir) -> Option<Target> {
        let mut end = self.through_jump(ir)?;
        let mut seen = FxHashSet::default();
        while let Some(next) = end.through_jump(ir) {
            if !seen.insert(end.block) {
                return None;
            }
            end = next;
        }
        Some(end)
    }

    fn through_jump(&self, ir: &Ir) -> Option<Target> {
        let jump: Br = self.block.first(ir)?.cast(ir)?;
        let arguments = self.block.argument_slice(ir);
        if !arguments.iter().flat_map(|argument| argument.users(ir)).all(|user| user == jump.op()) {
            return None;
        }
        let passed = |&value: &Value| {
            if value.block(ir) == Some(self.block) { self.values[value.position(ir)] } else { value }
        };
        Some(Target { block: jump.dest(ir), values: jump.operand_slice(ir).iter().map(passed).collect() })
    }
}
