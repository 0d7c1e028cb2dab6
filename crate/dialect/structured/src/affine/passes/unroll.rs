//! Repeats the bodies of innermost loops.

use irlab_ir::Mapping;
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use super::nest::{constant_trips, divides_trips, loops, promote, shifted, trip_counts};
use super::space::is_ordered;
use super::{Arguments, Refusal};
use crate::affine::{Applied, Apply, For};

pub const PASS: PassDef =
    PassDef::new("affine-loop-unroll", "Repeat the bodies of innermost affine loops.", prepare)
        .titled("AffineLoopUnroll")
        .with_options(OPTIONS);

#[rustfmt::skip]
const OPTIONS: &[OptionDef] = &[
    OptionDef::new("cleanup-unroll", OptionKind::Switch, "false", "Unroll a loop fully if the factor does not divide its trip count."),
    OptionDef::new("unroll-factor", OptionKind::Integer, "4", "How many iterations become one; -1 for all."),
    OptionDef::new("unroll-full-threshold", OptionKind::Integer, "-1", "With a factor of -1, unroll all loops that run at most this often, outer ones too."),
    OptionDef::new("unroll-num-reps", OptionKind::Integer, "1", "How many times to unroll the loops that are then innermost."),
    OptionDef::new("unroll-up-to-factor", OptionKind::Switch, "false", "Also unroll the loops that run fewer times than the factor."),
];

/// Over all functions, the pass makes at most so many ops, and `GROWTH` more for each that there was.
const MAX_NEW_OPS: i64 = 200_000;
const GROWTH: i64 = 32;

const LAW: &str = "for i { f(i) }  =>  for i step n { f(i); f(i + 1); … }, and a loop for the rest";

/// How far to unroll a loop.
#[derive(Clone, Copy)]
pub enum Factor {
    /// All of its iterations.
    Full,
    /// So many iterations become one. A loop that runs fewer times is refused.
    Exactly(i64),
    /// The same, but a loop that runs fewer times is unrolled fully.
    AtMost(i64),
    /// So many if that leaves no iterations over, and otherwise all.
    WithoutRest(i64),
}

/// The loops that remain. One that would run just once is replaced by its body.
pub struct Unrolled {
    pub main: Option<For>,
    /// The loop over the iterations that the factor leaves over.
    pub rest: Option<For>,
}

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let factor = options.integer("unroll-factor");
    let threshold = options.integer("unroll-full-threshold");
    let rounds = options.integer("unroll-num-reps");
    ensure!(factor > 0 || factor == -1, "the option `unroll-factor` should be greater than 0 or equal to -1");
    let by_trips = factor == -1 && threshold >= 0;
    let rounds = if by_trips { 1 } else { rounds };
    let factor = if factor == -1 {
        Factor::Full
    } else if options.switch("unroll-up-to-factor") {
        Factor::AtMost(factor)
    } else if options.switch("cleanup-unroll") {
        Factor::WithoutRest(factor)
    } else {
        Factor::Exactly(factor)
    };
    let spare = std::cell::Cell::new(MAX_NEW_OPS);
    super::runner(Arguments::Separate, move |rw, root, _| {
        let mut budget = spare.get() + GROWTH * root.pre_order(rw).count() as i64;
        for _ in 0..rounds {
            let mut chosen = loops(rw, root);
            let before = rw.revision();
            if by_trips {
                chosen.retain(|&op| constant_trips(rw, op).is_some_and(|trips| trips <= threshold));
            } else {
                chosen.retain(|&op| !op.pre_order(rw).skip(1).any(|inner| inner.is::<For>(rw)));
            }
            for op in chosen {
                rw.lawful_step("unroll-loop", LAW, |rw| {
                    if let Err(reason) = unroll(rw, op, factor, &mut budget) {
                        reason.explain(rw, &[op.op()], "{0} is not unrolled");
                    }
                });
            }
            if rw.revision() == before {
                break;
            }
        }
        spare.set(budget);
    })
}

/// Unrolls a loop, and takes the ops that this makes from the `budget`. It refuses before any change.
pub fn unroll(rw: &mut Rewriter, op: For, factor: Factor, budget: &mut i64) -> Result<Unrolled, Refusal> {
    let trips = constant_trips(rw, op);
    let body = body_of(rw, op.body(rw))?;
    let step = op.step(rw);
    let is_short = |factor: i64| trips.is_some_and(|trips| trips < factor);
    let partial = match factor {
        Factor::Full => None,
        Factor::AtMost(factor) if is_short(factor) => None,
        Factor::WithoutRest(factor @ 1..) if is_short(factor) || !divides_trips(rw, op, factor) => None,
        Factor::Exactly(factor) | Factor::AtMost(factor) | Factor::WithoutRest(factor) => Some(factor),
    };
    let factor = partial.or(trips).or_miss("its trip count is not a constant")?;
    require(factor > 0 && !is_short(factor), "it runs too few times")?;
    let mut rest = None;
    if factor > 1 {
        require(!body.is_empty(rw), "its body is empty")?;
        let cost = (op.pre_order(rw).count() as i64).saturating_mul(factor);
        require(cost <= *budget, "that would make too many ops")?;
        let wider = step.checked_mul(factor).or_miss("its step would overflow")?;
        if partial.is_some() && !divides_trips(rw, op, factor) {
            let split = split_off_rest(rw, op, factor)?;
            rest = unless_promoted(rw, split);
        }
        *budget -= cost;
        op.set_bounds(rw, op.lower(rw), op.upper(rw), wider);
        repeat_body(rw, op, body, factor, step);
    }
    Ok(Unrolled { main: unless_promoted(rw, op), rest })
}

/// Replaces a loop by its body if it runs once, and otherwise gives it back.
fn unless_promoted(rw: &mut Rewriter, op: For) -> Option<For> {
    match promote(rw, op) {
        Ok(()) => None,
        Err(_) => Some(op),
    }
}

/// Adds copies to the body of a loop until it does `factor` iterations, which are `step` apart.
fn repeat_body(rw: &mut Rewriter, op: For, body: Body, factor: i64, step: i64) {
    let arguments = entry_arguments(rw, op.body(rw));
    let originals: Vec<Op> = body.block.ops(rw).filter(|&inner| inner != body.end).collect();
    let yielded = body.end.operands(rw);
    let needs_index = arguments[0].is_used(rw);
    let mut carried = yielded.clone();
    rw.use_loc(op.loc(rw));
    rw.set_place(Place::Before(body.end));
    for copy in 1..factor {
        let mut mapping = Mapping::default();
        for (&argument, value) in arguments[1..].iter().zip(carried) {
            mapping.insert(argument, value);
        }
        if needs_index {
            mapping.insert(arguments[0], rw.value(Apply::new(shifted(arguments[0], copy * step))));
        }
        for &inner in &originals {
            rw.clone_op(inner, &mut mapping);
        }
        carried = yielded.iter().map(|&value| mapping.get(value)).collect();
    }
    rw.set_operands(body.end, &carried);
}

/// Leaves a loop a multiple of `factor` iterations, and makes another for the rest.
pub(super) fn split_off_rest(rw: &mut Rewriter, op: For, factor: i64) -> Matched<For> {
    let lower = op.lower(rw);
    let upper = op.upper(rw);
    let step = op.step(rw);
    let counts = trip_counts(rw, op)
        .filter(|counts| counts.map.results.len() == 1)
        .or_miss("it has several bounds")?;
    let whole = counts.map.with_each(&|count| (count.clone() - count.clone() % factor) * -step);
    let split = lower.minus(rw, &Applied { map: whole, ..counts });
    // Where the upper bound is below the lower one, the split is further below still.
    let start =
        if is_ordered(rw, op.op(), &lower, 1 - step, &upper) { split.clone() } else { lower.and(rw, &split) };

    rw.set_place(Place::After(op.op()));
    let rest: For = irlab_ir::View::wrap(rw.clone_op(op.op(), &mut Mapping::default()));
    let first = rest.operand_slice(rw).len() - op.initial(rw).len();
    for (at, result) in op.op().results(rw).enumerate() {
        rw.replace_uses(result, rest.result_at(rw, at));
        rw.set_operand(rest, first + at, result);
    }
    rest.set_bounds(rw, start, upper, step);
    op.set_bounds(rw, lower, split, step);
    Ok(rest)
}
