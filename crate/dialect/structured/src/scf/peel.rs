//! `scf-for-loop-peeling`

use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_ir::{Mapping, View};
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use super::For;
use super::facts::Facts;
use crate::affine::{Applied, Apply, Max, Min};

pub const PASS: PassDef = PassDef::new(
    "scf-for-loop-peeling",
    "Give the partial last iteration of each `scf.for` a loop of its own.",
    prepare,
)
.function_local()
.titled("SCFForLoopPeeling")
.with_options(&[
    OptionDef::switch("peel-front", "Peel the first iteration instead."),
    OptionDef::new("skip-partial", OptionKind::Switch, "true", "Leave the loops inside a partial iteration."),
]);

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let peels_front = options.switch("peel-front");
    let skips_partial = options.switch("skip-partial") && !peels_front;
    let fold = greedily(cx, &[], Traversal::BottomUp)?;
    Ok(Box::new(move |rw, root, statistics| {
        fold(rw, root, statistics)?;
        let mut pending = outermost_loops(rw, root);
        while let Some(op) = pending.pop() {
            match rw.transaction("peel-loop", |rw| {
                if peels_front { peel_first(rw, op) } else { peel_last(rw, op) }
            }) {
                Ok(peeled) if !skips_partial => pending.extend(outermost_loops(rw, peeled.op())),
                Ok(_) => {}
                Err(why) => why.explain(rw, &[op.op()], "{0} is not peeled"),
            }
            pending.extend(outermost_loops(rw, op.op()));
            rw.check_limits()?;
        }
        fold(rw, root, statistics)
    }))
}

fn outermost_loops(ir: &Ir, root: Op) -> Vec<For> {
    let mut loops = Vec::new();
    let mut walk = irlab_ir::Walk::new(root);
    while let Some(step) = walk.step(ir) {
        if let irlab_ir::Step::Enter(op) = step
            && op != root
            && let Some(found) = op.cast::<For>(ir)
        {
            loops.push(found);
            walk.skip_regions(op);
        }
    }
    loops
}

fn bounds(ir: &Ir, op: For) -> Matched<[Value; 3]> {
    require(op.lower(ir).ty(ir).is_index(ir) && !op.is_unsigned(ir), "its variable is no signed `index`")?;
    Ok([op.lower(ir), op.upper(ir), op.step(ir)])
}

fn of_symbols(results: Vec<AffineExpr>, operands: &[Value]) -> Applied {
    Applied::new(&AffineMap { dims: 0, symbols: operands.len() as u32, results }, operands)
}

/// The least or the greatest of two indices.
fn extreme<T: TypedOp>(rw: &mut Rewriter, pair: [Value; 2]) -> Value {
    rw.folded(Draft::<T>::new(pair).with("map", AffineMap::identity(2)))
}

/// Ends the loop after its last full step, and gives the loop for the rest.
pub fn peel_last(rw: &mut Rewriter, op: For) -> Matched<For> {
    let [lower, upper, step] = bounds(rw, op)?;
    require(step.constant_int(rw).is_none_or(|step| step > 1), "each of its steps is full")?;
    let [from, to, stride] = [0, 1, 2].map(AffineExpr::symbol);
    let rest = (to.clone() - from) % stride;
    let known = of_symbols(vec![rest.clone()], &[lower, upper, step]).composed(rw).canonical(rw);
    require(known.as_constant() != Some(0), "each of its steps is full")?;

    rw.focus(op.op());
    let mut split = rw.folded(Apply::new(of_symbols(vec![to - rest], &[lower, upper, step])));
    if !op.has_ordered_bounds(rw) {
        // Otherwise the rest of a loop that never runs would.
        split = extreme::<Max>(rw, [split, lower]);
    }
    let partial = op.split_at(rw, split);
    decide_extremes(rw, op, upper, true);
    decide_extremes(rw, partial, upper, false);
    Ok(partial)
}

/// Uses that a whole step is left before `upper` in each iteration, or that less is.
fn decide_extremes(rw: &mut Rewriter, op: For, upper: Value, is_full: bool) {
    let variable = entry_arguments(rw, op.body(rw))[0];
    let is_extreme = |inner: &Op| inner.is::<Min>(rw) || inner.is::<Max>(rw);
    let (constant, sign) = if is_full { (0, 1) } else { (-1, -1) };
    for inner in op.pre_order(rw).filter(is_extreme).collect::<Vec<_>>() {
        let mut facts = Facts::default();
        facts.assume(rw, constant, &[(upper, sign), (variable, -sign), (op.step(rw), -sign)]);
        rw.focus(inner);
        let _undecided = facts.decide(rw, View::wrap(inner));
    }
}

/// Starts the loop at its second iteration, and gives the loop for the first.
pub fn peel_first(rw: &mut Rewriter, op: For) -> Matched<For> {
    let [lower, upper, step] = bounds(rw, op)?;
    let known = [lower, upper, step].map(|bound| bound.constant_int(rw).map(i128::from));
    let has_second =
        if let [Some(lower), Some(upper), Some(step)] = known { Some(upper - lower > step) } else { None };
    require(has_second != Some(false), "it has at most one iteration")?;

    rw.focus(op.op());
    let second = AffineExpr::symbol(0) + AffineExpr::symbol(1);
    let mut split = rw.folded(Apply::new(of_symbols(vec![second], &[lower, step])));
    if has_second.is_none() {
        // The loop may have no first iteration.
        split = extreme::<Min>(rw, [split, upper]);
    }
    let first = rw.clone_op(op.op(), &mut Mapping::default());
    rw.set_operand(first, 1, split);
    let operands: List<Value> = [split, upper, step].into_iter().chain(first.results(rw)).collect();
    rw.set_operands(op.op(), &operands);
    Ok(For::wrap(first))
}
