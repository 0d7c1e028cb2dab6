//! Repeats the body of an `scf.for`, with a second loop for the iterations that are left.

use irlab_base::arith::{AddI, DivUI, MaxSI, MulI, RemSI, SubI};
use irlab_ir::{MAX_OPS, Mapping};
use irlab_kit::prelude::*;

use super::For;

/// Where the whole groups of iterations end, unless that is sure to be the end, and the step over one group.
fn grouped_bounds(rw: &mut Rewriter, op: For, factor: i64) -> Matched<(Option<Value>, Value)> {
    let [lower, upper, step] = [op.lower(rw), op.upper(rw), op.step(rw)];
    let fitting = |ir: &Ir, value: i128| {
        i64::try_from(value).ok().filter(|_| op.can_count_to(ir, value)).or_miss("its bounds would overflow")
    };
    if let (Some(trips), Some(start), Some(stride)) =
        (op.trip_count(rw), lower.constant_int(rw), step.constant_int(rw))
    {
        let rest = trips % i128::from(factor);
        let end = match rest {
            0 => None,
            _ => Some(op.number(rw, fitting(rw, i128::from(start) + (trips - rest) * i128::from(stride))?)),
        };
        return Ok((end, op.number(rw, fitting(rw, i128::from(stride) * i128::from(factor))?)));
    }
    let end = if op.has_ordered_bounds(rw) { upper } else { rw.value(MaxSI::of([upper, lower])) };
    let length = rw.value(SubI::of([end, lower]));
    let one = op.number(rw, 1);
    let almost_step = rw.value(SubI::of([step, one]));
    let rounded_up = rw.value(AddI::of([length, almost_step]));
    let trips = rw.value(DivUI::of([rounded_up, step]));
    let factor = op.number(rw, fitting(rw, factor.into())?);
    let rest = rw.value(RemSI::of([trips, factor]));
    let grouped = rw.value(SubI::of([trips, rest]));
    let length = rw.value(MulI::of([grouped, step]));
    let end = rw.value(AddI::of([lower, length]));
    Ok((Some(end), rw.value(MulI::of([step, factor]))))
}

fn inline_if_once(rw: &mut Rewriter, op: For) -> Matched {
    if op.trip_count(rw) == Some(1) { op.inline_once(rw) } else { Ok(()) }
}

pub fn unroll(rw: &mut Rewriter, op: For, factor: i64) -> Matched {
    require(!op.is_unsigned(rw), "it compares without sign")?;
    let body = body_of(rw, op.body(rw))?;
    if body.is_empty(rw) || factor == 1 {
        return inline_if_once(rw, op);
    }
    require(
        (op.pre_order(rw).count() as i64).saturating_mul(factor) < MAX_OPS as i64 / 4,
        "it would grow to too many ops",
    )?;
    rw.focus(op.op());
    let step = op.step(rw);
    let (end, long_step) = grouped_bounds(rw, op, factor)?;
    if let Some(end) = end {
        let rest = op.split_at(rw, end);
        inline_if_once(rw, rest)?;
    }
    rw.set_operand(op, 2, long_step);

    let originals: Vec<Op> = body.block.ops(rw).filter(|&inner| inner != body.end).collect();
    let arguments = body.block.arguments(rw);
    let mut carried = body.end.operands(rw);
    rw.set_place(Place::Before(body.end));
    for copy in 1..factor {
        let mut mapping = Mapping::default();
        if arguments[0].is_used(rw) {
            let count = op.number(rw, copy);
            let distance = rw.value(MulI::of([step, count]));
            mapping.insert(arguments[0], rw.value(AddI::of([arguments[0], distance])));
        }
        for (&argument, &value) in arguments[1..].iter().zip(&carried) {
            mapping.insert(argument, value);
        }
        for &inner in &originals {
            rw.clone_op(inner, &mut mapping);
        }
        carried = body.end.operand_slice(rw).iter().map(|&value| mapping.get(value)).collect();
    }
    rw.set_operands(body.end, &carried);
    inline_if_once(rw, op)
}
