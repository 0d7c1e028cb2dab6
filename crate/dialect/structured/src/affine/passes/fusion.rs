//! Fuses loop nests that share a buffer.
//!
//! Two loops over the same range are merged into one, and then the loops in the merged body, so each iteration
//! still runs once. A producer that only fills a temporary for its consumer is `recompute`d there instead.

use std::cmp::Ordering;

use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use super::alias::Aliases;
use super::dependence::{MemoryAccess, Obstacle, crossing};
use super::nest::{band, loops};
use super::recompute::Recipe;
use crate::affine::{Applied, For};

pub const PASS: PassDef =
    PassDef::new("affine-loop-fusion", "Fuse nests of affine loops that share a buffer.", prepare)
        .titled("AffineLoopFusion")
        .with_options(OPTIONS);

#[rustfmt::skip]
const OPTIONS: &[OptionDef] = &[
    OptionDef::new("compute-tolerance", OptionKind::Text, "0.3", "How much more work a fusion may cause, as a fraction."),
    OptionDef::new("fast-mem-space", OptionKind::Integer, "0", "Has no effect: irlab's fusion makes no buffers."),
    OptionDef::new("local-buf-threshold", OptionKind::Integer, "0", "Has no effect: irlab's fusion makes no buffers."),
    OptionDef::new("maximal", OptionKind::Switch, "false", "Fuse however much more work that causes."),
    OptionDef::new("mode", OptionKind::Choice(&["greedy", "producer", "sibling"]), "greedy", "Fuse a nest with one that writes its buffers, one that reads them too, or either."),
];

/// The most ops in two nests that are fused, and in all that lies between them.
const MAX_OPS: usize = 2000;
/// The most accesses of a fused nest, since each is compared with each.
const MAX_ACCESSES: usize = 100;
/// How many ops before a loop are searched for its partners, and how many of those are tried.
const MAX_DISTANCE: usize = 100;
const MAX_PARTNERS: usize = 8;

const REFUSAL: &str = "{2} is not fused with {3}";

struct Fuser<'a> {
    aliases: &'a mut Aliases,
    /// For each round, whether it takes pairs of which one writes the shared buffer.
    rounds: &'static [bool],
    tolerance: f64,
}

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let Ok(tolerance) = options.text("compute-tolerance").parse() else {
        bail!("the option `compute-tolerance` of `affine-loop-fusion` must be a number")
    };
    let tolerance = if options.switch("maximal") { f64::INFINITY } else { tolerance };
    let rounds: &[bool] = match options.text("mode") {
        "producer" => &[true],
        "sibling" => &[false],
        _ => &[true, false],
    };
    super::runner(false, move |rw, root, aliases| {
        let mut fuser = Fuser { aliases, rounds, tolerance };
        let mut seen = rustc_hash::FxHashSet::default();
        let blocks: Vec<Block> = loops(rw, root)
            .iter()
            .filter_map(|op| op.block(rw))
            .filter(|&block| seen.insert(block))
            .collect();
        // A merged body is visited at once, so inner blocks come first and none is visited needlessly.
        for block in blocks {
            fuser.block(rw, block);
        }
    })
}

impl Fuser<'_> {
    fn block(&mut self, rw: &mut Rewriter, block: Block) {
        if !block.region(rw).is_some_and(|region| region.is_ordered(rw))
            || !block.parent(rw).is_some_and(|op| op.is_alive(rw))
        {
            return;
        }
        for &writes in self.rounds {
            for second in block.ops(rw).filter_map(|op| op.cast::<For>(rw)).collect::<Vec<_>>() {
                while second.is_alive(rw) && self.fuse_into(rw, second, writes) {
                    if let Some(merged) = second.body(rw).entry(rw) {
                        self.block(rw, merged);
                    }
                }
            }
        }
    }

    /// Fuses the nearest loop before `second` that can be fused with it.
    #[inline(never)]
    fn fuse_into(&mut self, rw: &mut Rewriter, second: For, writes: bool) -> bool {
        let mut room = MAX_OPS;
        let has_room = |op: &Op| {
            room = room.saturating_sub(op.pre_order(rw).take(room).count());
            room > 0
        };
        let earlier = std::iter::successors(Some(second.op()), |op| op.previous(rw))
            .take(MAX_DISTANCE)
            .take_while(has_room);
        let earlier: Vec<For> = earlier.skip(1).filter_map(|op| op.cast(rw)).collect();
        if earlier.is_empty() {
            return false;
        }
        let later = self.aliases.accesses(rw, second.op());
        let before = rw.revision();
        let mut tries = 0;
        let buffers = |ir: &Ir, aliases: &mut Aliases, accesses: &[MemoryAccess]| -> Vec<(Value, bool)> {
            accesses
                .iter()
                .filter_map(|access| Some((aliases.buffer(ir, access.memref?), access.writes)))
                .collect()
        };
        let theirs = buffers(rw, self.aliases, &later);
        for first in earlier {
            let accesses = self.aliases.accesses(rw, first.op());
            let ours = buffers(rw, self.aliases, &accesses);
            let shared =
                ours.iter().flat_map(|a| theirs.iter().filter(move |b| a.0 == b.0).map(move |b| a.1 || b.1));
            if shared.max() != Some(writes) {
                continue;
            }
            // Only a nest that reads what the other has touched may count on separate arguments, as in MLIR.
            let reads_shared =
                theirs.iter().any(|&(read, writes)| !writes && ours.iter().any(|it| it.0 == read));
            self.aliases.is_wary = !reads_shared;
            rw.lawful_step("fuse-loops", "for i { f(i) }; for i { g(i) }  =>  for i { f(i); g(i) }", |rw| {
                if let Err(reason) = self.fuse(rw, [first, second], [&accesses, &later]) {
                    reason.explain(rw, &[first.op(), second.op()], "{0} is not fused with {1}");
                }
            });
            tries += 1;
            if rw.revision() != before || tries == MAX_PARTNERS {
                break;
            }
        }
        rw.revision() != before
    }

    /// It misses only before its first change.
    fn fuse(
        &mut self,
        rw: &mut Rewriter,
        [first, second]: [For; 2],
        accesses: [&[MemoryAccess]; 2],
    ) -> Matched {
        require(first.initial(rw).is_empty(), "the first has results")?;
        require(
            accesses[0].len() + accesses[1].len() <= MAX_ACCESSES,
            "together they have too many accesses",
        )?;
        let recipe = Recipe::of(rw, self.aliases, [first, second], accesses);
        let is_cheap = recipe.as_ref().is_some_and(|recipe| recipe.extra_work(rw) <= self.tolerance);
        let merged = match if is_cheap { None } else { self.partner(rw, [first, second], accesses) } {
            Some(Ok(merged)) => Some(merged),
            None if is_cheap => None,
            _ if recipe.is_some() => {
                return miss("that would cause more work than `compute-tolerance` allows");
            }
            None => return miss("they run over different ranges"),
            Some(Err(obstacle)) => {
                obstacle.explain(rw, &[first.op(), second.op()], REFUSAL);
                return Ok(());
            }
        };
        if !self.clear_way(rw, [first, second], accesses) {
            return Ok(());
        }
        let Some(merged) = merged else { return recipe.or_miss("it has no recipe")?.apply(rw) };
        rw.move_op(first.op(), Place::Start(body_of(rw, second.body(rw))?.block));
        let loc = rw.with_origins(second.loc(rw), merged.loc(rw));
        rw.set_loc(second.op(), loc);
        body_of(rw, merged.body(rw))?.replace(rw, merged, &[second.variable(rw)])
    }

    /// The loop of the first band that can run in step with the second loop, if any has its range.
    fn partner(
        &mut self,
        ir: &Ir,
        [first, second]: [For; 2],
        accesses: [&[MemoryAccess]; 2],
    ) -> Option<std::result::Result<For, Obstacle>> {
        let is_same = |a: Applied, b: Applied| {
            a.map.results.len() == b.map.results.len()
                && a.minus(ir, &b).map.results.iter().all(|gap| gap.as_constant() == Some(0))
        };
        let band = band(ir, first);
        let mut refusal = None;
        for (at, &op) in band.iter().enumerate().take_while(|(_, op)| op.initial(ir).is_empty()) {
            if op.step(ir) == second.step(ir)
                && is_same(op.lower(ir), second.lower(ir))
                && is_same(op.upper(ir), second.upper(ir))
            {
                let overtaken = [vec![(op.variable(ir), Ordering::Greater, second.variable(ir))]];
                let swapped: Vec<_> = (0..at).map(|outer| crossing(ir, &band, outer, at)).collect();
                let obstacle = (self.aliases.obstacle(ir, accesses, Some(first.op()), &overtaken))
                    .or_else(|| self.aliases.obstacle(ir, [accesses[0]; 2], Some(first.op()), &swapped));
                let Some(obstacle) = obstacle else { return Some(Ok(op)) };
                refusal = refusal.or(Some(Err(obstacle)));
            }
        }
        refusal
    }

    /// Moves the ops between the loops that must follow the first one to after the second, if they can go there.
    fn clear_way(
        &mut self,
        rw: &mut Rewriter,
        [first, second]: [For; 2],
        accesses: [&[MemoryAccess]; 2],
    ) -> bool {
        let mut dragged = Vec::new();
        let mut ahead = accesses[0].to_vec();
        let needs = |ir: &Ir, op: Op, dragged: &[Op]| {
            let operands = op.pre_order(ir).flat_map(|inner| inner.operand_slice(ir));
            operands.filter_map(|operand| operand.defining_op(ir)).find(|source| dragged.contains(source))
        };
        let mut next = first.next(rw);
        while let Some(op) = next.filter(|&op| op != second.op()) {
            let own = self.aliases.accesses(rw, op);
            if needs(rw, op, &dragged).is_some()
                || self.aliases.obstacle(rw, [&ahead, &own], None, &[]).is_some()
            {
                if let Some(obstacle) = self.aliases.obstacle(rw, [&own, accesses[1]], None, &[]) {
                    obstacle.explain(rw, &[first.op(), second.op(), op], "{4} must stay between {2} and {3}");
                    return false;
                }
                dragged.push(op);
                ahead.extend(own);
            }
            next = op.next(rw);
        }
        if let Some(op) = needs(rw, second.op(), &dragged) {
            rw.explain(&[first.op(), second.op(), op], &|| {
                "{0} is not fused with {1}, which needs the result of {2} between them".into()
            });
            return false;
        }
        for op in dragged.into_iter().rev() {
            rw.move_op(op, Place::After(second.op()));
        }
        true
    }
}
