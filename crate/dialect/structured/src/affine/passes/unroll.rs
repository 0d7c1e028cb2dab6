//! Repeats the bodies of innermost loops.

use irlab_ir::Mapping;
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use super::nest::{constant_trips, divides_trips, loops, promote, shifted, trip_counts};
use super::space::is_ordered;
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

#[derive(Clone, Copy)]
struct Unroller {
    factor: i64,
    up_to_factor: bool,
    leaves_no_rest: bool,
    /// How many more ops may be made.
    budget: i64,
}

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let [factor, threshold, rounds] =
        ["unroll-factor", "unroll-full-threshold", "unroll-num-reps"].map(|name| options.integer(name));
    ensure!(factor > 0 || factor == -1, "the option `unroll-factor` should be greater than 0 or equal to -1");
    let up_to_factor = options.switch("unroll-up-to-factor");
    let leaves_no_rest = options.switch("cleanup-unroll");
    let spare = std::cell::Cell::new(MAX_NEW_OPS);
    super::runner(false, move |rw, root, _| {
        let budget = spare.get() + GROWTH * root.pre_order(rw).count() as i64;
        let mut unroller = Unroller { factor, up_to_factor, leaves_no_rest, budget };
        let by_trips = factor == -1 && threshold >= 0;
        for _ in 0..if by_trips { 1 } else { rounds } {
            let mut chosen = loops(rw, root);
            let before = rw.revision();
            chosen.retain(|&op| match by_trips {
                true => constant_trips(rw, op).is_some_and(|trips| trips <= threshold),
                false => !op.pre_order(rw).skip(1).any(|inner| inner.is::<For>(rw)),
            });
            for op in chosen {
                rw.lawful_step("unroll-loop", LAW, |rw| {
                    if let Err(reason) = unroller.unroll(rw, op) {
                        reason.explain(rw, &[op.op()], "{0} is not unrolled");
                    }
                });
            }
            if rw.revision() == before {
                break;
            }
        }
        spare.set(unroller.budget);
    })
}

impl Unroller {
    /// It misses only before its first change.
    fn unroll(&mut self, rw: &mut Rewriter, op: For) -> Matched {
        let trips = constant_trips(rw, op);
        let body = body_of(rw, op.body(rw))?;
        let step = op.step(rw);
        let is_short = trips.is_some_and(|trips| trips < self.factor);
        let is_full = self.factor == -1
            || self.up_to_factor && is_short
            || self.leaves_no_rest && !self.up_to_factor && (is_short || !divides_trips(rw, op, self.factor));
        let factor = if is_full { trips.or_miss("its trip count is not a constant")? } else { self.factor };
        require(factor > 0 && (is_full || !is_short), "it runs too few times")?;
        if factor > 1 {
            require(!body.is_empty(rw), "its body is empty")?;
            let cost = (op.pre_order(rw).count() as i64).saturating_mul(factor);
            require(cost <= self.budget, "that would make too many ops")?;
            let wider = step.checked_mul(factor).or_miss("its step would overflow")?;
            if !is_full && !divides_trips(rw, op, factor) {
                split_off_rest(rw, op, factor)?;
            }
            self.budget -= cost;
            op.set_bounds(rw, op.lower(rw), op.upper(rw), wider);

            let arguments = entry_arguments(rw, op.body(rw));
            let originals = Vec::from_iter(body.block.ops(rw));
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
                for &inner in originals[..originals.len() - 1].iter() {
                    rw.clone_op(inner, &mut mapping);
                }
                carried = yielded.iter().map(|&value| mapping.get(value)).collect();
            }
            rw.set_operands(body.end, &carried);
        }
        promote(rw, op).or(Ok(()))
    }
}

/// Leaves a loop a multiple of `factor` iterations, and makes another for the rest.
fn split_off_rest(rw: &mut Rewriter, op: For, factor: i64) -> Matched {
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
    promote(rw, rest).or(Ok(()))
}
