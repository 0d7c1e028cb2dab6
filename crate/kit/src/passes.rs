//! What the passes of several dialects have in common.

use irlab_rewrite::{
    GreedyConfig, OptionDef, OptionKind, Pattern, PatternSet, Runner, Simplify, apply_greedily,
};

use crate::prelude::*;

/// In what a pass consumes, this stands for all ops on tensors as well as for the dialect.
pub const TENSORS: &str = "tensor";

/// In what a pass consumes, this stands for the ops for which [`is_elementwise_on_tensors`] holds.
pub const ELEMENTWISE_ON_TENSORS: &str = "elementwise";

/// The name of a step that replaces an op by what the op is defined to mean. Comparing the two checks nothing.
pub const BY_MEANING: &str = "lower-by-meaning";

/// An option of most lowerings in `mlir-opt`.
pub const ROLLBACK: OptionDef = OptionDef::new(
    "allow-pattern-rollback",
    OptionKind::Lacking,
    "true",
    "Whether a pattern may be undone, as in irlab it always may.",
);

/// Whether an op works on each element of ranked tensors.
pub fn is_elementwise_on_tensors(ir: &Ir, op: Op) -> bool {
    let is_ranked = |value: Value| value.ty(ir).is::<TensorType>(ir);
    op.has(ir, Trait::Elementwise)
        && op.operands(ir).into_iter().any(is_ranked)
        && op.results(ir).all(is_ranked)
}

/// Where the greedy driver starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Traversal {
    TopDown,
    BottomUp,
}

/// Patterns as a pass of MLIR applies them: with all folds, until nothing changes.
pub struct Greedy {
    patterns: PatternSet,
    config: GreedyConfig,
}

impl Greedy {
    pub fn new(cx: &Context, patterns: impl IntoIterator<Item = Pattern>, traversal: Traversal) -> Self {
        let mut config = GreedyConfig::default();
        config.top_down = traversal == Traversal::TopDown;
        config.simplify = Simplify::Aggressive;
        config.is_sure_to_settle = true;
        Self { patterns: patterns.into_iter().chain(PatternSet::fold_like(cx)).collect(), config }
    }

    pub fn apply(&self, rw: &mut Rewriter, root: Op) {
        apply_greedily(rw, root, &self.patterns, &self.config);
    }

    pub fn into_runner(self) -> Result<Runner> {
        Ok(Box::new(move |rw, root, _| {
            self.apply(rw, root);
            Ok(())
        }))
    }
}

/// A pass that folds and applies these patterns until nothing changes.
pub fn greedily(cx: &Context, patterns: &[&[Pattern]], traversal: Traversal) -> Result<Runner> {
    Greedy::new(cx, patterns.concat(), traversal).into_runner()
}
