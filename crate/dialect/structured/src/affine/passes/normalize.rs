//! Makes loops start at zero, and step by one.

use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef};

use super::nest::{promote, trip_counts};
use super::{Arguments, Refusal};
use crate::affine::{Applied, Apply, For, Parallel};

pub const PASS: PassDef = PassDef::new(
    "affine-loop-normalize",
    "Make affine loops start at zero and step by one.",
    |_, options| {
        let promotes = options.switch("promote-single-iter");
        super::runner(Arguments::Separate, move |rw, root, _| run(rw, root, promotes))
    },
)
.function_local()
.titled("AffineLoopNormalize")
.with_options(&[OptionDef::new(
    "promote-single-iter",
    OptionKind::Switch,
    "false",
    "Replace a loop that runs once by its body.",
)]);

const LAW: &str = "for i = a to b step s  =>  for j = 0 to (b - a) ceildiv s, with i = a + j * s";

fn run(rw: &mut Rewriter, root: Op, promotes: bool) {
    for op in root.post_order(rw).filter(|op| op.is::<For>(rw) || op.is::<Parallel>(rw)).collect::<Vec<_>>() {
        if promotes
            && let Some(op) = op.cast::<For>(rw)
            && rw.transaction("promote-single-iteration", |rw| promote(rw, op)).is_ok()
        {
            continue;
        }
        // A loop that is refused stays as it is.
        if let Some(op) = op.cast::<For>(rw) {
            let _ = rw.lawful_transaction("normalize-loop", LAW, |rw| normalize(rw, op));
        } else if let Some(op) = op.cast::<Parallel>(rw) {
            let _ = rw.lawful_transaction("normalize-loop", LAW, |rw| normalize_parallel(rw, op));
        }
    }
}

/// Makes a loop start at zero and step by one, in place.
pub fn normalize(rw: &mut Rewriter, op: For) -> Result<(), Refusal> {
    let lower = op.lower(rw);
    let step = op.step(rw);
    let variable = op.variable(rw);
    require(lower.as_constant() != Some(0) || step != 1, "it is normal")?;
    let trips = trip_counts(rw, op).or_miss("it has several lower bounds")?;
    let back = Applied::of_dims(&[variable]).with_results(&[AffineExpr::dim(0) * -step]);
    op.set_bounds(rw, Applied::constant(0), trips.canonical(rw), 1);
    rw.use_loc(op.loc(rw));
    rw.set_place(Place::Start(body_of(rw, op.body(rw))?.block));
    redefine(rw, variable, lower.minus(rw, &back).canonical(rw));
    Ok(())
}

/// The same for each dimension of a parallel loop.
pub fn normalize_parallel(rw: &mut Rewriter, op: Parallel) -> Result<(), Refusal> {
    let [lower, upper] = op.sides(rw);
    let steps = op.steps(rw);
    let block = body_of(rw, op.body(rw))?.block;
    require(
        [&lower, &upper].iter().all(|side| side.map.results.len() == steps.len()),
        "it has several bounds",
    )?;
    let starts = || lower.map.results.iter().zip(&steps);
    require(starts().any(|(start, &step)| start.as_constant() != Some(0) || step != 1), "it is normal")?;
    let mut trips = upper.minus(rw, &lower);
    rw.use_loc(op.loc(rw));
    rw.set_place(Place::Start(block));
    for (at, (start, &step)) in starts().enumerate() {
        trips.map.results[at] = trips.map.results[at].clone().ceil_div(step);
        let variable = block.argument(rw, at);
        let dims = lower.map.dims;
        let mut operands = lower.operands.clone();
        operands.insert(dims as usize, variable);
        let results = vec![start.clone() + AffineExpr::dim(dims) * step];
        redefine(rw, variable, Applied { map: AffineMap { dims: dims + 1, results, ..lower.map }, operands });
    }
    let zeros = Applied::constant(0).with_results(&vec![0.into(); steps.len()]);
    op.set_bounds(rw, [zeros, trips], &vec![1; steps.len()]);
    Ok(())
}

/// Gives the users of a variable what it used to be.
fn redefine(rw: &mut Rewriter, variable: Value, old: Applied) {
    let apply = rw.create(Apply::new(old));
    rw.replace_uses_where(variable, apply.result(rw), |_, place| place.op != apply.op());
}
