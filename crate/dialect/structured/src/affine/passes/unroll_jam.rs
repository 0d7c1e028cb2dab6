//! Unrolls an outer loop, and runs the copies of the loops inside it as one.

use irlab_ir::{Mapping, View};
use irlab_kit::flow::{is_outside, rebuild};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use super::nest::{constant_trips, divides_trips, loops, promote, shifted};
use super::unroll::{Factor, split_off_rest, unroll};
use super::{Aliases, Arguments, Refusal};
use crate::affine::{Apply, For};

pub const PASS: PassDef = PassDef::new(
    "affine-loop-unroll-jam",
    "Unroll the affine loop that starts a function, and merge the copies of the loops inside it.",
    prepare,
)
.titled("AffineLoopUnrollAndJam")
.with_options(&[OptionDef::new(
    "unroll-jam-factor",
    OptionKind::Integer,
    "4",
    "How many iterations become one.",
)]);

const MAX_NEW_OPS: i64 = 200_000;
const LAW: &str = "for i { for j { f(i, j) } }  =>  for i step n { for j { f(i, j); f(i + 1, j); … } }";

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let factor = options.integer("unroll-jam-factor");
    ensure!(factor > 0, "the option `unroll-jam-factor` must be positive");
    super::runner(Arguments::Separate, move |rw, root, aliases| {
        let starts_function = |op: &For| {
            op.previous(rw).is_none()
                && op.block(rw).is_some_and(|block| block.is_entry(rw))
                && op.parent(rw).is_some_and(|parent| parent.has(rw, Trait::IsolatedFromAbove))
        };
        for op in Vec::from_iter(loops(rw, root).into_iter().filter(starts_function)) {
            if let Err(reason) =
                rw.lawful_transaction("unroll-and-jam", LAW, |rw| unroll_and_jam(rw, aliases, op, factor))
            {
                reason.explain(rw, &[op.op()], "{0} is not unrolled");
            }
        }
    })
}

/// It may refuse halfway, so call it in a transaction.
pub fn unroll_and_jam(rw: &mut Rewriter, aliases: &mut Aliases, op: For, factor: i64) -> Result<(), Refusal> {
    let trips = constant_trips(rw, op);
    let factor = trips.map_or(factor, |trips| trips.min(factor));
    let body = body_of(rw, op.body(rw))?;
    require(factor > 0 && !body.is_empty(rw), "it does nothing")?;
    require(
        (op.pre_order(rw).count() as i64).saturating_mul(factor) <= MAX_NEW_OPS,
        "that would make too many ops",
    )?;
    let inner = loops(rw, op.op());
    let inner = &inner[..inner.len() - 1];
    let bounds = inner.iter().flat_map(|inner| [inner.lower(rw), inner.upper(rw)]);
    require(
        bounds.flat_map(|bound| bound.operands).all(|bound| is_outside(rw, bound, op.op())),
        "the bounds of an inner loop vary",
    )?;
    // Without a loop inside, the iterations keep their order.
    if !inner.is_empty() && factor > 1 {
        require(op.initial(rw).is_empty(), "it carries values")?;
        if let Some(obstacle) = aliases.carried_by(rw, op) {
            return Err(obstacle.into());
        }
    }
    if inner.is_empty() {
        let mut budget = MAX_NEW_OPS;
        unroll(rw, op, Factor::Exactly(factor), &mut budget)?;
        return Ok(());
    }
    let step = op.step(rw);
    let wider = step.checked_mul(factor).or_miss("its step would overflow")?;
    if !divides_trips(rw, op, factor) {
        let rest = split_off_rest(rw, op, factor)?;
        let _stays = promote(rw, rest);
    }
    op.set_bounds(rw, op.lower(rw), op.upper(rw), wider);
    let mut copies: Vec<(i64, Mapping)> = (1..factor).map(|copy| (copy * step, Mapping::default())).collect();
    jam(rw, body, op.variable(rw), &mut copies)?;
    let _stays = promote(rw, op);
    Ok(())
}

/// Repeats each run of ops between the loops of a body, once for each further iteration.
fn jam(rw: &mut Rewriter, body: Body, variable: Value, copies: &mut [(i64, Mapping)]) -> Matched {
    let mut run = Vec::new();
    for op in Vec::from_iter(body.block.ops(rw)) {
        if op != body.end && !op.is::<For>(rw) {
            run.push(op);
            continue;
        }
        rw.focus(op);
        for (offset, mapping) in copies.iter_mut().filter(|_| !run.is_empty()) {
            if variable.is_used(rw) {
                mapping.insert(variable, rw.value(Apply::new(shifted(variable, *offset))));
            }
            for &original in &run {
                rw.clone_op(original, mapping);
            }
        }
        run.clear();
        if op != body.end {
            jam_loop(rw, For::wrap(op), variable, copies)?;
        }
    }
    Ok(())
}

/// Has an inner loop carry its values once for each iteration of the outer one.
fn jam_loop(rw: &mut Rewriter, op: For, variable: Value, copies: &mut [(i64, Mapping)]) -> Matched {
    let body = body_of(rw, op.body(rw))?;
    let carried = body.block.arguments(rw);
    let mut initial = op.initial(rw);
    let mut yielded = body.end.operands(rw);
    require(
        !initial.contains(&variable) && !yielded.contains(&variable),
        "an inner loop carries its variable",
    )?;
    let count = initial.len();
    for (_, mapping) in copies.iter_mut() {
        for at in 0..count {
            initial.push(mapping.get(initial[at]));
            mapping.insert(carried[at + 1], rw.add_argument(body.block, initial[at].ty(rw), op.loc(rw)));
        }
    }
    jam(rw, body, variable, copies)?;
    if count == 0 {
        return Ok(());
    }
    for (_, mapping) in copies.iter() {
        yielded.extend(List::from_iter(yielded[..count].iter().map(|&value| mapping.get(value))));
    }
    rw.set_operands(body.end, &yielded);
    let parts = [op.lower_operands(rw), op.upper_operands(rw), initial.clone()];
    rw.set_operands(op.op(), &parts.concat());
    rw.set_attribute(
        op.op(),
        irlab_ir::OPERAND_SIZES,
        Some(rw.int_array(32, parts.map(|part| part.len() as i64))),
    );
    let new = rebuild(rw, op.op(), &op.results(rw), &rw.types(&initial[count..]));
    for (copy, (_, mapping)) in copies.iter_mut().enumerate() {
        for at in 0..count {
            mapping.insert(new.result_at(rw, at), new.result_at(rw, (copy + 1) * count + at));
        }
    }
    Ok(())
}
