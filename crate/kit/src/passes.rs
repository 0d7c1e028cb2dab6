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

/// What a pass produces that allocates buffers and does not free them.
pub const UNFREED_BUFFERS: &str = "unfreed buffers";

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

/// Folds and applies patterns to just the ops under `root` that `is_chosen` picks, and to what they become.
///
/// This is MLIR's `applyOpPatternsGreedily`. The greedy driver cannot serve for it: that takes whole regions, so it
/// would also fold the other ops, hoist their constants and simplify their blocks.
pub fn apply_to_ops(rw: &mut Rewriter, root: Op, patterns: &PatternSet, is_chosen: &dyn Fn(&Ir, Op) -> bool) {
    const MAX_VISITS: usize = 64;
    let mut pending: Vec<Op> = root.post_order(rw).filter(|&op| op != root && is_chosen(rw, op)).collect();
    let mut budget = pending.len() * MAX_VISITS;
    while budget > 0
        && let Some(op) = pending.pop()
    {
        if !op.is_alive(rw) {
            continue;
        }
        let Some(block) = op.block(rw) else { continue };
        let previous = op.previous(rw);
        let next = op.next(rw);
        let definers = op.operand_slice(rw).iter().filter_map(|operand| operand.defining_op(rw));
        let users = op.results(rw).flat_map(|result| result.users(rw));
        let neighbours: Vec<Op> = definers.chain(users).filter(|&other| is_chosen(rw, other)).collect();
        if op.is_dead(rw) {
            rw.erase_dead_op(op);
        } else if rw.fold_op(op).is_err()
            && !patterns.rooted_at(op.name(rw)).iter().any(|pattern| pattern.apply(rw, op).is_ok())
        {
            continue;
        }
        budget -= 1;
        pending.extend(neighbours);
        // What the op has become stands between its former neighbours.
        let is_in_place = |op: &Op| op.is_alive(rw) && op.block(rw) == Some(block);
        if previous.iter().chain(&next).all(is_in_place) {
            let first = previous.map_or_else(|| block.first(rw), |previous| previous.next(rw));
            pending.extend(std::iter::successors(first, |op| op.next(rw)).take_while(|&op| Some(op) != next));
        }
    }
}

/// A pass that tries a transformation on each op that `chosen` lists, as a step of this name, and explains each miss.
pub fn for_each_op(
    step: &'static str,
    refusal: &'static str,
    chosen: fn(&Ir, Op) -> Vec<Op>,
    transform: impl Fn(&mut Rewriter, Op) -> Matched + 'static,
) -> Result<Runner> {
    Ok(Box::new(move |rw, root, _| {
        for op in chosen(rw, root) {
            if op.is_alive(rw) {
                rw.focus(op);
                if let Err(reason) = rw.transaction(step, |rw| transform(rw, op)) {
                    reason.explain(rw, &[op], refusal);
                }
                rw.check_limits()?;
            }
        }
        Ok(())
    }))
}
