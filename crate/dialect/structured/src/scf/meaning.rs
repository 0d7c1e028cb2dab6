//! What the ops of `scf` do. Parallel loops run in order.

use irlab_kit::prelude::*;
use irlab_run::{Compiler, Fallible, Loop, Slot, meanings, unsupported};

use super::iteration::Bounds;
use super::*;
use crate::sizes::slots_of;

meanings! { |c, op|
    Yield, Condition, ReduceReturn => c.yield_operands(op.op());
    ExecuteRegion => c.enter(op.op());
    If => {
        let condition = c.slot(op.condition(c));
        c.choose(op.op(), &[op.else_region(c), op.then_region(c)], move |m| Ok(m[condition].truth()?.into()))
    };
    IndexSwitch => {
        let index = c.slot(op.index(c));
        let cases = op.cases(c);
        c.choose(op.op(), op.regions(c.ir), move |m| {
            let index = m[index].number()?;
            Ok(cases.iter().position(|&case| case == index).map_or(0, |position| position + 1))
        })
    };
    For => for_loop(c, op);
    While => while_loop(c, op);
    Parallel => parallel(c, op);
    Reduce => reduce(c, op);
    Forall => forall(c, op);
    InParallel => {
        for write in op.body(c).ops(c.ir) {
            c.op(write);
        }
        c.leave(&[])
    };
}

fn for_loop(c: &mut Compiler, op: For) -> Fallible {
    let width = c.lane_width(op.lower(c))?;
    if width > 64 {
        return unsupported("counts in more than 64 bits, which irlab cannot run");
    }
    let reading = if op.is_unsigned(c) { Reading::Unsigned } else { Reading::Signed };
    let bounds = [op.lower(c), op.upper(c), op.step(c)].map(|bound| c.slot(bound));
    c.carrying_loop(op.op(), &op.initial(c), |c, variable| {
        c.begin_typed_loop(variable, bounds, width, reading)
    })
}

fn while_loop(c: &mut Compiler, op: While) -> Fallible {
    let before = c.argument_slots(op.before(c));
    let after = c.argument_slots(op.after(c));
    let condition = c.new_slot();
    let [start, body, end] = [c.new_label(), c.new_label(), c.new_label()];
    c.assign(&before, &op.initial(c));

    let outer = c.begin_stretch();
    c.place(start);
    c.region(op.before(c), &[&[condition], &after[..]].concat());
    c.branch(&[end, body], move |m| Ok(m[condition].truth()?.into()));
    c.place(body);
    c.region(op.after(c), &before);
    c.jump(start);
    c.place(end);
    c.end_stretch(outer);

    c.shift(&c.result_slots(op.op()), &after);
    Ok(())
}

fn begin_loops(c: &mut Compiler, variables: &[Slot], bounds: &[Bounds]) -> Vec<Loop> {
    let bounds =
        Vec::from_iter(bounds.iter().map(|bounds| slots_of(c, &[bounds.lower, bounds.upper, bounds.step])));
    variables
        .iter()
        .zip(bounds)
        .map(|(&variable, slots)| c.begin_loop(variable, [slots[0], slots[1], slots[2]]))
        .collect()
}

/// Its results hold what is reduced so far.
fn parallel(c: &mut Compiler, op: Parallel) -> Fallible {
    c.assign(&c.result_slots(op.op()), &op.initial(c));
    c.leave_room_in_sums(&op.initial(c));
    let loops = begin_loops(c, &c.argument_slots(op.body(c)), &op.bounds(c));
    c.region(op.body(c), &[]);
    c.end_nest(loops);
    Ok(())
}

fn reduce(c: &mut Compiler, op: Reduce) -> Fallible {
    let totals = op.parent(c).map(|parallel| c.result_slots(parallel)).unwrap_or_default();
    for ((&region, value), total) in op.regions(c.ir).iter().zip(op.values(c)).zip(totals) {
        let arguments = c.argument_slots(region);
        c.shift(&arguments[..1], &[total]);
        c.assign(&arguments[1..], &[value]);
        c.region(region, &[total]);
    }
    c.leave(&[])
}

/// Each thread sees the outputs as they were, and writes its slices into the results.
fn forall(c: &mut Compiler, op: Forall) -> Fallible {
    let bounds = op.bounds(c);
    let arguments = c.argument_slots(op.body(c));
    let (variables, shared) = arguments.split_at(bounds.len());
    let outputs = c.slots(&op.outputs(c));
    c.copy(&c.result_slots(op.op()), &outputs);
    let loops = begin_loops(c, variables, &bounds);
    c.copy(shared, &outputs);
    c.region(op.body(c), &[]);
    c.end_nest(loops);
    Ok(())
}
