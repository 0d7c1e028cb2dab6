//! Fuses loop nests that share a buffer.
//!
//! Two loops over the same range are merged into one, and then the loops in the merged body, so each iteration
//! still runs once. A producer that only fills a temporary for its consumer is `recompute`d there instead.

use std::cmp::Ordering;

use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use super::dependence::{MemoryAccess, Obstacle, crossing};
use super::nest::{band, loops};
use super::recompute::Recipe;
use super::{Aliases, Arguments, Refusal};
use crate::affine::{Applied, For};

pub const PASS: PassDef =
    PassDef::new("affine-loop-fusion", "Fuse nests of affine loops that share a buffer.", prepare)
        .titled("AffineLoopFusion")
        .with_options(OPTIONS);

#[rustfmt::skip]
const OPTIONS: &[OptionDef] = &[
    OptionDef::new("compute-tolerance", OptionKind::Text, "0.3", "How much more work a fusion may cause, as a fraction."),
    OptionDef::new("fast-mem-space", OptionKind::Lacking, "0", "The memory space of small private buffers."),
    OptionDef::new("local-buf-threshold", OptionKind::Lacking, "0", "The size up to which a private buffer is small."),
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

/// How two nests are related by the buffers that they share.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    /// One of them writes such a buffer.
    Producer,
    /// Both only read them.
    Sibling,
}

struct Fuser<'a> {
    aliases: &'a mut Aliases,

    tolerance: f64,
}

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let Ok(tolerance) = options.text("compute-tolerance").parse() else {
        bail!("the option `compute-tolerance` of `affine-loop-fusion` must be a number")
    };
    let tolerance = if options.switch("maximal") { f64::INFINITY } else { tolerance };
    let rounds: &[Relation] = match options.text("mode") {
        "producer" => &[Relation::Producer],
        "sibling" => &[Relation::Sibling],
        _ => &[Relation::Producer, Relation::Sibling],
    };
    super::runner(Arguments::Separate, move |rw, root, aliases| {
        let mut fuser = Fuser { aliases, tolerance };
        let mut seen = rustc_hash::FxHashSet::default();
        let blocks: Vec<Block> = loops(rw, root)
            .iter()
            .filter_map(|op| op.block(rw))
            .filter(|&block| seen.insert(block))
            .collect();
        // A merged body is visited at once, so inner blocks come first and none is visited needlessly.
        for block in blocks {
            fuser.block(rw, block, rounds);
        }
    })
}

/// Fuses a loop into a later one of its block, and gives the fused loop. It refuses before any change.
///
/// The `tolerance` is how much more work it may cause to compute a temporary again, as a fraction.
pub fn fuse(
    rw: &mut Rewriter,
    aliases: &mut Aliases,
    first: For,
    second: For,
    tolerance: f64,
) -> Result<For, Refusal> {
    let is_in_order =
        first.block(rw).is_some() && first.block(rw) == second.block(rw) && first.is_before(rw, second.op());
    require(is_in_order, "the second does not follow the first in its block")?;
    let earlier = aliases.accesses(rw, first.op());
    let later = aliases.accesses(rw, second.op());
    Fuser { aliases, tolerance }.fuse(rw, [first, second], [&earlier, &later])
}

impl Fuser<'_> {
    fn block(&mut self, rw: &mut Rewriter, block: Block, rounds: &[Relation]) {
        if !block.region(rw).is_some_and(|region| region.is_ordered(rw))
            || !block.parent(rw).is_some_and(|op| op.is_alive(rw))
        {
            return;
        }
        for &relation in rounds {
            for second in block.ops(rw).filter_map(|op| op.cast::<For>(rw)).collect::<Vec<_>>() {
                while second.is_alive(rw) && self.fuse_into(rw, second, relation) {
                    if let Some(merged) = second.body(rw).entry(rw) {
                        self.block(rw, merged, rounds);
                    }
                }
            }
        }
    }

    /// Fuses the nearest loop before `second` that can be fused with it.
    #[inline(never)] // Keeps the frames of the recursion small.
    fn fuse_into(&mut self, rw: &mut Rewriter, second: For, relation: Relation) -> bool {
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
            if shared.max() != Some(relation == Relation::Producer) {
                continue;
            }
            // Only a nest that reads what the other has touched may count on separate arguments, as in MLIR.
            let reads_shared =
                theirs.iter().any(|&(read, writes)| !writes && ours.iter().any(|it| it.0 == read));
            self.aliases.arguments = if reads_shared { Arguments::Separate } else { Arguments::MayOverlap };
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

    fn fuse(
        &mut self,
        rw: &mut Rewriter,
        [first, second]: [For; 2],
        accesses: [&[MemoryAccess]; 2],
    ) -> Result<For, Refusal> {
        require(first.initial(rw).is_empty(), "the first has results")?;
        require(
            accesses[0].len() + accesses[1].len() <= MAX_ACCESSES,
            "together they have too many accesses",
        )?;
        let recipe = Recipe::of(rw, self.aliases, [first, second], accesses);
        let has_recipe = recipe.is_some();
        if let Some(recipe) = recipe
            && recipe.extra_work(rw) <= self.tolerance
        {
            self.clear_way(rw, [first, second], accesses)?;
            recipe.apply(rw)?;
            return Ok(second);
        }
        let merged = match self.partner(rw, [first, second], accesses) {
            Some(Ok(merged)) => merged,
            _ if has_recipe => miss("that would cause more work than `compute-tolerance` allows")?,
            None => miss("they run over different ranges")?,
            Some(Err(obstacle)) => return Err(obstacle.into()),
        };
        self.clear_way(rw, [first, second], accesses)?;
        rw.move_op(first.op(), Place::Start(body_of(rw, second.body(rw))?.block));
        let loc = rw.with_origins(second.loc(rw), merged.loc(rw));
        rw.set_loc(second.op(), loc);
        body_of(rw, merged.body(rw))?.replace(rw, merged, &[second.variable(rw)])?;
        Ok(second)
    }

    /// The loop of the first band that can run in step with the second loop, if any has its range.
    fn partner(
        &mut self,
        ir: &Ir,
        [first, second]: [For; 2],
        accesses: [&[MemoryAccess]; 2],
    ) -> Option<Result<For, Obstacle>> {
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
    ) -> Result<(), Refusal> {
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
                    return Err(Refusal::StaysBetween(op, obstacle));
                }
                dragged.push(op);
                ahead.extend(own);
            }
            next = op.next(rw);
        }
        if let Some(op) = needs(rw, second.op(), &dragged) {
            return Err(Refusal::NeededBetween(op));
        }
        for op in dragged.into_iter().rev() {
            rw.move_op(op, Place::After(second.op()));
        }
        Ok(())
    }
}
