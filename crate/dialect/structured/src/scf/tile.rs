//! `scf-parallel-loop-tiling`

use irlab_base::arith::{AddI, AndI, CmpI, IntPredicate, MulI, index_constant};
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};
use rustc_hash::FxHashSet;

use super::build::when;
use super::{Parallel, Reduce};
use crate::affine::Min;

const SIZES: &str = "parallel-loop-tile-sizes";

pub const PASS: PassDef =
    PassDef::new("scf-parallel-loop-tiling", "Run each innermost `scf.parallel` tile by tile.", prepare)
        .titled("SCFParallelLoopTiling")
        .with_options(&[
            OptionDef::new(
                SIZES,
                OptionKind::Text,
                "",
                "The size of a tile in each dimension; 1 in any further ones.",
            ),
            OptionDef::switch(
                "no-min-max-bounds",
                "Give all tiles one size, and skip the points that are out of bounds.",
            ),
        ]);

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let mut sizes = Vec::new();
    for text in options.list(SIZES) {
        let Some(size) = text.parse::<i64>().ok().filter(|&size| size > 0) else {
            bail!("a tile size must be a positive integer, not `{}`", text)
        };
        sizes.push(size);
    }
    let is_uniform = options.switch("no-min-max-bounds");
    Ok(Box::new(move |rw, root, _| {
        for op in innermost_loops(rw, root) {
            if let Err(why) = rw.transaction("tile-parallel-loop", |rw| tile(rw, op, &sizes, is_uniform)) {
                why.explain(rw, &[op.op()], "{0} is not tiled");
            }
        }
        Ok(())
    }))
}

fn innermost_loops(ir: &Ir, root: Op) -> Vec<Parallel> {
    let mut around_loop = FxHashSet::default();
    let mut loops = Vec::new();
    for op in root.post_order(ir) {
        let has_loop = around_loop.contains(&op);
        if has_loop || op.is::<Parallel>(ir) {
            around_loop.extend(op.parent(ir));
        }
        loops.extend(op.cast::<Parallel>(ir).filter(|_| !has_loop));
    }
    loops
}

/// Makes a loop over tiles and one over the points of a tile, and gives those two.
pub fn tile(rw: &mut Rewriter, op: Parallel, sizes: &[i64], is_uniform: bool) -> Matched<[Parallel; 2]> {
    require(op.initial(rw).is_empty(), "it has reductions")?;
    let body = body_of(rw, op.body(rw))?;
    let [lower, upper, step] = [op.lower(rw), op.upper(rw), op.step(rw)];
    let rank = lower.len();
    let sizes: List<i64> = sizes.iter().copied().chain(std::iter::repeat(1)).take(rank).collect();
    let fits = |(step, &size): (&Value, &i64)| {
        step.constant_int(rw).is_none_or(|step| step.checked_mul(size).is_some())
    };
    require(step.iter().zip(&sizes).all(fits), "the step of a tile would overflow")?;

    rw.focus(op.op());
    let zero = index_constant(rw, 0);
    let factors: List<Value> = sizes.iter().map(|&size| index_constant(rw, size)).collect();
    let spans: List<Value> =
        step.iter().zip(factors).map(|(&step, factor)| rw.value(MulI::of([step, factor]))).collect();
    let (tiles, corners) = open_loop(rw, [&lower, &upper, &spans]);

    let mut extents = spans.clone();
    let mut guarded = List::<usize>::new();
    for at in 0..rank {
        if has_whole_tiles(rw, [lower[at], upper[at], step[at]], sizes[at]) {
            continue;
        }
        if is_uniform {
            guarded.push(at);
        } else {
            extents[at] = rw.value(extent(spans[at], upper[at], corners[at]));
        }
    }
    let (points, offsets) = open_loop(rw, [&vec![zero; rank], &extents, &step]);
    let variables: List<Value> = (0..rank).map(|at| rw.value(AddI::of([offsets[at], corners[at]]))).collect();

    let mut is_inside = None;
    for at in guarded {
        let is_below = rw.value(CmpI::new(IntPredicate::Slt, variables[at], upper[at]));
        is_inside = Some(is_inside.map_or(is_below, |so_far| rw.value(AndI::of([so_far, is_below]))));
    }
    let move_body = |rw: &mut Rewriter| {
        body.inline(rw, rw.place(), &variables);
    };
    match is_inside {
        Some(condition) => when(rw, condition, move_body),
        None => move_body(rw),
    }
    rw.erase(op);
    Ok([tiles, points])
}

/// Makes an empty loop, goes on inside it, and gives it with its variables.
fn open_loop(rw: &mut Rewriter, [lower, upper, step]: [&[Value]; 3]) -> (Parallel, List<Value>) {
    let op = rw.create(Parallel::draft().lower(lower).upper(upper).step(step).results(&[]));
    let block = rw.append_block(op.body(rw), &rw.types(lower));
    rw.set_place(Place::End(block));
    let end = rw.create(Reduce::draft());
    rw.set_place(Place::Before(end.op()));
    (op, block.arguments(rw))
}

fn has_whole_tiles(ir: &Ir, bounds: [Value; 3], size: i64) -> bool {
    let [Some(lower), Some(upper), Some(step)] = bounds.map(|bound| bound.constant_int(ir).map(i128::from))
    else {
        return false;
    };
    step > 0 && (upper - lower + step - 1).div_euclid(step) % i128::from(size) == 0
}

/// min(span, upper - corner)
fn extent(span: Value, upper: Value, corner: Value) -> Draft<Min> {
    let results = [AffineExpr::dim(0), AffineExpr::dim(1) - AffineExpr::dim(2)].into_iter().collect();
    Min::of([span, upper, corner]).map(AffineMap { dims: 3, symbols: 0, results })
}
