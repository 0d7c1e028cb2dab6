//! The ops that transform loops.

use irlab_structured::affine::{self, passes::unroll};
use irlab_structured::assumption::Unproved;
use irlab_structured::scf::{self, For, Forall, peel, restate};

use super::*;

ops! {
    /// Repeats the body of a loop so many times.
    Unroll = "transform.loop.unroll": InPlace {
        properties: { factor: Factor }
        implements: Consumes(|_, _, _| true),
        implements: apply!(unroll_loop),
    }

    /// Gives the partial last iteration of an `scf.for`, or its first, a loop of its own.
    Peel = "transform.loop.peel": Functional {
        results: { peeled_loop: OpHandle, remainder_loop: OpHandle }
        properties: { peel_front: BoolOrFalse, fail_if_already_divisible: BoolOrFalse }
        verify: |ir: &Ir, op: Op| expect_handle_to(ir, op.operand(ir, 0), For::NAME),
        implements: NAMED_GROUPS,
        implements: apply!(peel_loop),
    }

    /// Turns perfectly nested loops into one.
    Coalesce = "transform.loop.coalesce": Functional {
        results: { transformed: OpHandle }
        implements: Apply(coalesce),
    }

    /// Moves a loop into a function of its own.
    Outline = "transform.loop.outline": Functional {
        results: { function: OpHandle, call: OpHandle }
        properties: { func_name: Str }
        implements: NAMED_GROUPS,
        implements: apply!(outline),
    }

    /// Turns an `scf.forall` into a nest of `scf.for`.
    ForallToFor = "transform.loop.forall_to_for": Functional {
        results: { transformed: [OpHandle] }
        implements: Apply(|it, rw, op| restate_forall(it, rw, op, restate::forall_to_for, |rank| rank)),
    }

    /// Turns an `scf.forall` into an `scf.parallel`.
    ForallToParallel = "transform.loop.forall_to_parallel": Functional {
        results: { transformed: [OpHandle] }
        implements: Apply(|it, rw, op| restate_forall(it, rw, op, restate::forall_to_parallel, |_| 1)),
    }

    /// Has the loops in some ops carry just the part of a tensor that they update.
    HoistSubsets = "transform.loop.hoist_loop_invariant_subsets": InPlace { implements: Apply(hoist_subsets) }
}

property_kinds! {
    /// a positive 64-bit integer
    Factor -> i64 = OneOrMore::decode;
}

fn unroll_loop(it: &mut Interpreter, rw: &mut Rewriter, op: Unroll) -> Outcome {
    let factor = op.factor(rw);
    it.each(rw, op.op(), "unroll", &mut |rw, target| {
        if let Some(target) = target.cast::<affine::For>(rw) {
            let unrolled = unroll::unroll(
                rw,
                target,
                unroll::Factor::Exactly(factor),
                &mut (irlab_ir::MAX_OPS as i64 / 4),
            );
            unrolled.ok().or_miss("it has fewer iterations than the factor, or they cannot be counted")?;
        } else {
            scf::unroll::unroll(
                rw,
                target.cast(rw).or_miss("it is neither an `scf.for` nor an `affine.for`")?,
                factor,
            )?;
        }
        Ok(Vec::new())
    })
}

fn peel_loop(it: &mut Interpreter, rw: &mut Rewriter, op: Peel) -> Outcome {
    let peel = if op.peel_front(rw) { peel::peel_first } else { peel::peel_last };
    it.each(rw, op.op(), "peel", &mut |rw, target| {
        let rest = peel(rw, target.cast(rw).or_miss("it is not an `scf.for`")?)?;
        Ok(vec![vec![target], vec![rest.op()]])
    })
}

fn coalesce(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    it.each(rw, op, "coalesce", &mut |rw, target| {
        require(
            target.is::<For>(rw) || target.is::<affine::For>(rw),
            "it is neither an `scf.for` nor an `affine.for`",
        )?;
        let coalesce_from = |rw: &mut Rewriter, outer: Op| {
            rw.focus(outer);
            rw.transaction("", |rw| scf::coalesce::coalesce(rw, outer, Unproved::Assume))
        };
        let mut outcome = coalesce_from(rw, target);
        let mut outer = target;
        while let Some(inner) = only_inner_loop(rw, outer) {
            outcome = coalesce_from(rw, inner).or(outcome);
            outer = inner;
        }
        outcome?;
        just(target)
    })
}

/// The loop of the same kind that is all of the body of a loop.
fn only_inner_loop(ir: &Ir, outer: Op) -> Option<Op> {
    let last = Body::of(ir, outer.regions(ir)[0])?.end.previous(ir)?;
    (last.kind(ir) == outer.kind(ir) && last.previous(ir).is_none()).then_some(last)
}

fn outline(it: &mut Interpreter, rw: &mut Rewriter, op: Outline) -> Outcome {
    let name = op.func_name(rw).text(rw.cx());
    it.each(rw, op.op(), "outline", &mut |rw, target| {
        let (function, call) = scf::outline::outline(rw, target, &name)?;
        Ok(vec![vec![function.op()], vec![call.op()]])
    })
}

/// `loops` says how many loops come of one with so many variables.
fn restate_forall(
    it: &mut Interpreter,
    rw: &mut Rewriter,
    op: Op,
    restate: fn(&mut Rewriter, Forall) -> Matched,
    loops: fn(usize) -> usize,
) -> Outcome {
    demand!(it.ops(rw, op.operand(rw, 0)).len() == 1, "expected a single payload op");
    it.each(rw, op, "convert", &mut |rw, target| {
        let forall: Forall = target.cast(rw).or_miss("it is not an `scf.forall`")?;
        let count = loops(forall.bounds(rw).len());
        require(op.results(rw).len() == count, "the transform does not have one result for each new loop")?;
        require(forall.outputs(rw).is_empty(), "it has shared outputs, so it must be bufferized first")?;
        let next = target.next(rw).or_miss("it ends its block")?;
        restate(rw, forall)?;
        let nest =
            std::iter::successors(next.previous(rw), |outer| outer.regions(rw).first()?.ops(rw).next());
        Ok(nest.take(count).map(|new| vec![new]).collect())
    })
}

fn hoist_subsets(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    it.each(rw, op, "hoist from", &mut |rw, target| {
        for old in target.post_order(rw).filter_map(|inner| inner.cast::<For>(rw)).collect::<Vec<_>>() {
            rw.focus(old.op());
            if let Ok(new) = rw.transaction("hoist-subsets", |rw| {
                scf::hoist_subsets::hoist_subsets(rw, old, Unproved::Assume)
            }) {
                rw.tell_replaced(old.op(), &new.results(rw), false);
            }
        }
        Ok(Vec::new())
    })
}
