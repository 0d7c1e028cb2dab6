//! `affine-super-vectorize`: runs several iterations of parallel loops at once, in the lanes of vectors.

use irlab_ir::Mapping;
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};
use rustc_hash::FxHashMap;

use super::lanes::Lanes;
use super::nest::{band, divides_trips, is_rectangular, loops};
use super::{Aliases, Arguments, Refusal};
use crate::affine::{Applied, For, Min};
use crate::vector;

pub const PASS: PassDef = PassDef::new(
    "affine-super-vectorize",
    "Run several iterations of parallel affine loops at once, on vectors.",
    prepare,
)
.titled("AffineVectorize")
.with_options(&[
    OptionDef::new(
        "test-fastest-varying",
        OptionKind::Text,
        "",
        "For each loop, the one dimension of memrefs that it may run along, counted from the last.",
    ),
    OptionDef::switch(
        "vectorize-reductions",
        "Also take a loop that sums or otherwise reduces values, which changes their order.",
    ),
    OptionDef::new(
        "virtual-vector-size",
        OptionKind::Text,
        "",
        "The number of lanes for each loop of a nest.",
    ),
]);

const LAW: &str = "for i { f(a[i]) }  =>  for i step n { f(a[i], …, a[i + n - 1]) }";

pub struct Plan {
    /// The number of lanes for each loop, from the outermost.
    pub sizes: List<i64>,
    /// For each loop, the only dimension of memrefs that it may run along, counted from the last.
    pub fastest_varying: List<i64>,
    pub takes_reductions: bool,
}

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let numbers = |name| options.list(name).map(|number| number.parse().unwrap_or(-1)).collect::<List<i64>>();
    let plan = Plan {
        sizes: numbers("virtual-vector-size"),
        fastest_varying: numbers("test-fastest-varying"),
        takes_reductions: options.switch("vectorize-reductions"),
    };
    let is_valid = plan.sizes.iter().all(|&size| size > 0) && vector::volume(&plan.sizes) <= 1 << 16;
    ensure!(is_valid, "the sizes in `virtual-vector-size` must be positive, with a product of at most 65536");
    ensure!(
        [0, plan.sizes.len()].contains(&plan.fastest_varying.len()),
        "`test-fastest-varying` needs a dimension for each size"
    );
    ensure!(
        !plan.takes_reductions || plan.sizes.len() == 1,
        "`vectorize-reductions` needs one size in `virtual-vector-size`"
    );
    super::runner(Arguments::Separate, move |rw, root, aliases| {
        for op in loops(rw, root).into_iter().filter(|_| !plan.sizes.is_empty()) {
            if let Err(reason) =
                rw.lawful_transaction("vectorize-loops", LAW, |rw| vectorize(rw, aliases, op, &plan))
            {
                reason.explain(rw, &[op.op()], "{0} is not vectorized");
            }
        }
    })
}

/// Vectorizes the band that starts at a loop. It may refuse halfway, so call it in a transaction.
pub fn vectorize(rw: &mut Rewriter, aliases: &mut Aliases, op: For, plan: &Plan) -> Result<(), Refusal> {
    let band = band(rw, op);
    let band = band
        .get(..plan.sizes.len())
        .filter(|band| !band.is_empty())
        .or_miss("too few loops are perfectly nested in it")?;
    require(
        is_rectangular(rw, band) && band.iter().all(|op| op.step(rw) == 1),
        "its loops depend on each other, or have steps",
    )?;
    require(plan.takes_reductions || band.iter().all(|op| op.initial(rw).is_empty()), "it carries values")?;
    if let Some(obstacle) = band.iter().find_map(|&op| aliases.carried_by(rw, op)) {
        return Err(obstacle.into());
    }
    let innermost = band[band.len() - 1];
    let body = body_of(rw, innermost.body(rw))?;
    let originals: Vec<Op> = body.block.ops(rw).filter(|&inner| inner != body.end).collect();
    let mut lanes = Lanes {
        variables: band.iter().map(|op| op.variable(rw)).collect(),
        dims: plan.sizes.iter().map(|&size| (size, false)).collect(),
        fastest_varying: &plan.fastest_varying,
        remaining: List::new(),
        vectors: FxHashMap::default(),
        scalars: Mapping::default(),
    };
    rw.focus(body.end);
    if band.iter().zip(&plan.sizes).any(|(&op, &size)| !divides_trips(rw, op, size)) {
        for op in band {
            let left = op.upper(rw).minus(rw, &Applied::of_dims(&[op.variable(rw)]));
            lanes.remaining.push(rw.folded(Min::of(left.operands).map(left.map)));
        }
    }
    let reductions = lanes.start_reductions(rw, innermost, body)?;
    for &inner in &originals {
        lanes.widen(rw, inner)?;
    }
    lanes.finish_reductions(rw, innermost, body, reductions)?;
    originals.into_iter().rev().for_each(|inner| rw.erase(inner));
    for (op, &size) in band.iter().zip(&plan.sizes) {
        op.set_bounds(rw, op.lower(rw), op.upper(rw), size);
    }
    Ok(())
}
