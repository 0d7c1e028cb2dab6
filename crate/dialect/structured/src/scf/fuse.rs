//! `scf-parallel-loop-fusion`

use irlab_ir::{EffectKind, MemoryEffects};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::{Parallel, Reduce};
use crate::affine::passes::{Aliases, Arguments};
use crate::memref::IndexedAccess;

pub const PASS: PassDef = PassDef::new(
    "scf-parallel-loop-fusion",
    "Merge neighbouring `scf.parallel` loops over one grid, where each point needs only the same point of the other.",
    |_, _| Ok(Box::new(|rw, root, _| run(rw, root))),
)
.titled("SCFParallelLoopFusion");

/// The most ops in a loop that is fused, since each pair of accesses is compared.
const MAX_OPS: usize = 500;

fn run(rw: &mut Rewriter, root: Op) -> Result {
    let mut aliases = Aliases::new(Arguments::MayOverlap);
    aliases.start(rw, root);
    let loops: Vec<Parallel> = root.post_order(rw).filter_map(|op| op.cast(rw)).collect();
    for second in loops {
        let mut earlier = std::iter::successors(second.previous(rw), |op| op.previous(rw));
        let neighbour = earlier.find(|op| !op.regions(rw).is_empty() || !op.is_effect_free(rw));
        let Some(first) = neighbour.and_then(|op| op.cast::<Parallel>(rw)) else { continue };
        let fused = check(rw, &mut aliases, first, second)
            .and_then(|()| rw.transaction("fuse-parallel-loops", |rw| fuse(rw, first, second)));
        if let Err(why) = fused {
            why.explain(rw, &[first.op(), second.op()], "{0} is not fused with {1}");
        }
    }
    Ok(())
}

fn grid(ir: &Ir, op: Parallel) -> [List<Value>; 3] {
    [op.lower(ir), op.upper(ir), op.step(ir)]
}

fn check(ir: &Ir, aliases: &mut Aliases, first: Parallel, second: Parallel) -> Matched {
    require(grid(ir, first) == grid(ir, second), "their bounds differ")?;
    let is_later = |user: Op| {
        let sibling = user.ancestors(ir).find(|op| op.block(ir) == second.block(ir));
        sibling.is_none_or(|op| second.is_before(ir, op))
    };
    let mut users = first.op().results(ir).flat_map(|result| result.users(ir));
    require(users.all(is_later), "a result of the first is needed before the second ends")?;
    let later = accesses(ir, second)?;
    for a in accesses(ir, first)? {
        for b in later.iter().filter(|b| a.writes || b.writes) {
            let is_same_point = a.buffer == b.buffer && a.point.is_some() && a.point == b.point;
            require(
                is_same_point || !aliases.may_overlap(ir, a.buffer, b.buffer),
                "one may write an element that the other uses at another point",
            )?;
        }
    }
    Ok(())
}

#[derive(PartialEq, Clone, Copy)]
enum Index {
    Variable(usize),
    Other(Value),
}

struct Access {
    buffer: Value,
    writes: bool,
    /// The indices, if it is of one element, which no other point of the grid has.
    point: Option<List<Index>>,
}

fn accesses(ir: &Ir, outer: Parallel) -> Matched<Vec<Access>> {
    let body = body_of(ir, outer.body(ir))?;
    let mut accesses = Vec::new();
    for (count, op) in outer.pre_order(ir).skip(1).enumerate() {
        require(count < MAX_OPS, "one is too long")?;
        require(!op.is::<Parallel>(ir), "one has a parallel loop inside")?;
        let Some(MemoryEffects(effects)) = op.interface(ir) else {
            let is_known = op.has(ir, Trait::NoMemoryEffect) || op.has(ir, Trait::RecursiveMemoryEffects);
            require(is_known, "an op has unknown effects")?;
            continue;
        };
        for effect in effects(ir, op) {
            let buffer = effect.on.or_miss("an op has an effect on unknown memory")?;
            let writes = effect.kind != EffectKind::Read;
            accesses.push(Access { buffer, writes, point: point_of(ir, op, body.block) });
        }
    }
    require(body.end.is_effect_free(ir), "a reduction has effects")?;
    Ok(accesses)
}

fn point_of(ir: &Ir, op: Op, body: Block) -> Option<List<Index>> {
    let IndexedAccess(indices) = op.interface(ir)?;
    let variables = body.argument_slice(ir);
    let indices = indices(ir, op);
    let is_wide =
        op.operands(ir).into_iter().chain(op.results(ir)).any(|value| value.ty(ir).is::<VectorType>(ir));
    if is_wide || !variables.iter().all(|variable| indices.contains(variable)) {
        return None;
    }
    let index = |value| {
        variables.iter().position(|&other| other == value).map_or(Index::Other(value), Index::Variable)
    };
    Some(indices.into_iter().map(index).collect())
}

/// Makes one loop, in the place of the second, with both bodies and the reductions of both.
fn fuse(rw: &mut Rewriter, first: Parallel, second: Parallel) -> Matched {
    let [lower, upper, step] = grid(rw, second);
    let initial = [first.initial(rw), second.initial(rw)].concat();
    rw.focus(second.op());
    let draft = Parallel::draft().lower(&lower).upper(&upper).step(&step).initial(&initial);
    let fused = rw.create(draft.results(&rw.types(&initial)));
    let block = rw.append_block(fused.body(rw), &rw.types(&lower));
    let variables = block.arguments(rw);
    let mut ends = Vec::new();
    for op in [first, second] {
        let body = body_of(rw, op.body(rw))?;
        rw.inline_block(body.block, Place::End(block), &variables);
        ends.push(body.end);
    }
    let values: List<Value> = ends.iter().flat_map(|end| end.operands(rw)).collect();
    let reductions: Vec<Region> = ends.iter().flat_map(|end| end.regions(rw)).copied().collect();
    rw.set_place(Place::End(block));
    let reduce = rw.create(Reduce::draft().values(&values).regions(reductions.len())).op();
    for (position, region) in reductions.into_iter().enumerate() {
        rw.move_blocks(region, reduce.regions(rw)[position], None);
    }
    for end in ends {
        rw.erase(end);
    }
    let results: List<Value> = fused.op().results(rw).collect();
    let (of_first, of_second) = results.split_at(first.initial(rw).len());
    rw.replace(first, of_first.iter().copied())?;
    rw.replace(second, of_second.iter().copied())
}
