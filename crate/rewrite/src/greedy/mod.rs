//! The greedy driver: erases dead ops, folds, and applies patterns, until nothing changes.
//!
//! It visits ops in the order that MLIR's driver does, because the result depends on that: most
//! plainly in the order of constants.

mod constants;
mod worklist;

use irlab_ir::{Op, OpKind, Region, SideTable, Step, Trait, Walk};

use crate::{Folded, Interplay, Known, Pattern, PatternSet, Rewrite, Rewriter, fold, simplify};
use constants::Constants;
use worklist::{Touched, Worklist};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Simplify {
    Disabled,
    /// Erase unreachable blocks, and ops and block arguments that only feed each other.
    Normal,
    /// Also merge blocks that do the same.
    Aggressive,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GreedyConfig {
    pub top_down: bool,
    pub simplify: Simplify,
    /// How many times all ops are visited, at most.
    pub max_iterations: Option<u64>,
    /// How many patterns are applied in one iteration, at most.
    pub max_rewrites: Option<u64>,
    /// Whether the patterns are known to settle, however many rewrites that takes, as those of a lowering are.
    pub is_sure_to_settle: bool,
}

impl Default for GreedyConfig {
    fn default() -> Self {
        Self {
            top_down: true,
            simplify: Simplify::Normal,
            max_iterations: Some(10),
            max_rewrites: None,
            is_sure_to_settle: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Outcome {
    Settled,
    /// A limit was reached while things still changed. The IR is valid all the same.
    Unsettled,
}

/// Rewrites that never settle are cut off after this many for each op, with a thousand ops added to the count.
const REWRITES_PER_OP: u64 = 100;

/// Rewrites all ops inside `root`.
pub fn apply_greedily(rw: &mut Rewriter, root: Op, patterns: &PatternSet, config: &GreedyConfig) -> Outcome {
    let mut outcome = Outcome::Settled;
    for region in irlab_ir::List::from_slice(root.regions(rw)) {
        let worklist = Worklist::new(region);
        let mut driver =
            Driver { region, patterns, by_kind: SideTable::default(), config, worklist, fuel: 0 };
        if rw.listening(Touched::default(), |rw| driver.run(rw)).0 == Outcome::Unsettled {
            outcome = Outcome::Unsettled;
        }
        if driver.fuel == 0 || config.max_rewrites.is_some() {
            Interplay::note(rw, region);
        }
    }
    outcome
}

struct Driver<'a> {
    region: Region,
    patterns: &'a PatternSet,
    by_kind: SideTable<OpKind, Option<&'a [Pattern]>>,
    config: &'a GreedyConfig,
    worklist: Worklist,
    fuel: u64,
}

impl<'a> Driver<'a> {
    fn run(&mut self, rw: &mut Rewriter) -> Outcome {
        // The revision that simplifying last left as it was.
        let mut simplified = None;
        for iteration in 0..self.config.max_iterations.unwrap_or(u64::MAX) {
            let branching = self.seed(rw);
            if iteration == 0 {
                let allowance = (self.worklist.len() as u64 + 1000) * REWRITES_PER_OP;
                self.fuel = if self.config.is_sure_to_settle {
                    allowance.max(irlab_ir::MAX_OPS as u64)
                } else {
                    allowance
                };
            }
            let before = rw.revision();
            simplify::erase_unreachable_blocks(rw, &branching);
            self.drain(rw);
            let mut changed = rw.revision() != before;
            if self.config.simplify != Simplify::Disabled && simplified != Some(rw.revision()) {
                simplified = Some(rw.revision());
                changed |= simplify::simplify(rw, self.region, self.config.simplify == Simplify::Aggressive);
            }
            if self.fuel == 0 {
                break;
            }
            if !changed {
                return Outcome::Settled;
            }
        }
        Outcome::Unsettled
    }

    /// Lists all ops, and on the way gathers the constants. Gives the regions with several blocks.
    fn seed(&mut self, rw: &mut Rewriter) -> Vec<Region> {
        self.worklist.clear(rw);
        let mut constants = Constants::default();
        let mut branching = Vec::new();
        simplify::note_branching(rw, &[self.region], &mut branching);
        for top in self.region.ops(rw).collect::<Vec<_>>() {
            let mut walk = Walk::new(top);
            while let Some(step) = walk.step(rw) {
                let op = match step {
                    // The walk finds what follows a constant before that is moved.
                    Step::Enter(op) if op.regions(rw).is_empty() => {
                        walk.skip(rw, op);
                        op
                    }
                    Step::Enter(op) => {
                        simplify::note_branching(rw, op.regions(rw), &mut branching);
                        if self.config.top_down { op } else { continue }
                    }
                    Step::Exit(op) if !self.config.top_down => op,
                    Step::Exit(_) => continue,
                };
                if op.has(rw, Trait::ConstantLike) && constants.gather(rw, op) {
                    self.worklist.add_touched(rw);
                }
                if op.is_alive(rw) {
                    self.worklist.add_seed(op);
                }
            }
        }
        if self.config.top_down {
            self.worklist.reverse();
        }
        branching
    }

    fn drain(&mut self, rw: &mut Rewriter) {
        let mut rewrites = 0;
        self.worklist.add_touched(rw);
        while self.fuel > 0
            && self.config.max_rewrites.is_none_or(|limit| rewrites < limit)
            && let Some(op) = self.worklist.pop(rw)
        {
            rewrites += u64::from(self.visit(rw, op));
        }
    }

    /// Says whether a pattern applied. It is apart from its loop, which a browser would not optimise.
    #[inline(never)]
    fn visit(&mut self, rw: &mut Rewriter, op: Op) -> bool {
        let mut is_by_pattern = false;
        if op.is_dead(rw) {
            rw.erase_dead_op(op);
        } else if op.operand_slice(rw).iter().any(|operand| operand.defining_op(rw) == Some(op)) {
            // In a graph region or a dead loop an op may use itself, and could be unrolled for ever.
            return false;
        } else if let Some(heir) = self.pending_heir(rw, op) {
            self.worklist.put_on_top(op);
            self.worklist.put_on_top(heir);
        } else if op.has(rw, Trait::ConstantLike) || rw.fold_op(op).is_err() {
            is_by_pattern = self.patterns_for(rw, op).iter().any(|pattern| pattern.apply(rw, op).is_ok());
            if !is_by_pattern {
                return false;
            }
        }
        self.fuel = if rw.check_limits().is_ok() { self.fuel - 1 } else { 0 };
        self.worklist.add_touched(rw);
        is_by_pattern
    }

    /// For an op with many uses, the op that would get them by a fold, if that is still to be visited. Otherwise the
    /// uses along a chain of such folds would pile up, and move again at each link.
    fn pending_heir(&self, rw: &Rewriter, op: Op) -> Option<Op> {
        const MANY_USES: usize = 64;
        if op.has(rw, Trait::ConstantLike) || op.results(rw).next()?.users(rw).nth(MANY_USES).is_none() {
            return None;
        }
        let Folded::Results(known) = fold(rw, op)? else { return None };
        let Known::Value(value) = *known.first()? else { return None };
        value.defining_op(rw).filter(|&heir| self.worklist.contains(heir))
    }

    fn patterns_for(&mut self, rw: &Rewriter, op: Op) -> &'a [Pattern] {
        self.by_kind.get(op.kind(rw)).unwrap_or_else(|| {
            let patterns = self.patterns.rooted_at(op.name(rw));
            self.by_kind.set(op.kind(rw), Some(patterns));
            patterns
        })
    }
}
