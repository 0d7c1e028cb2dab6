//! `scf-for-to-while`, `scf-forall-to-for` and `scf-forall-to-parallel`: one kind of loop as another.

use irlab_base::arith::{AddI, CmpI, IntPredicate, ToValue};
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::{Bounds, Condition, For, Forall, Parallel, Reduce, While, Yield};

pub const PASSES: &[PassDef] = &[
    PassDef::new("scf-for-to-while", "Turn each `scf.for` into an `scf.while`.", |cx, _| {
        greedily(cx, PATTERNS, Traversal::BottomUp)
    })
    .function_local()
    .titled("SCFForToWhileLoop"),
    PassDef::new("scf-forall-to-for", "Turn each `scf.forall` into a nest of `scf.for`.", |_, _| {
        Ok(Box::new(|rw, root, _| restate_each(rw, root, "forall-to-for", forall_to_for)))
    })
    .function_local()
    .titled("SCFForallToForLoop"),
    PassDef::new("scf-forall-to-parallel", "Turn each `scf.forall` into an `scf.parallel`.", |_, _| {
        Ok(Box::new(|rw, root, _| restate_each(rw, root, "forall-to-parallel", forall_to_parallel)))
    })
    .titled("SCFForallToParallelLoop"),
];

patterns!(
    /// for i = a to b step s  =>  i = a; while i < b: i += s
    fn for_to_while(rw: &mut Rewriter, op: For) -> Matched {
        let body = body_of(rw, op.body(rw))?;
        let initial: List<Value> = [op.lower(rw)].into_iter().chain(op.initial(rw)).collect();
        let types = rw.types(&initial);
        let new = rw.create(While::of(initial).results(&types));
        rw.set_dictionary(new.op(), op.dictionary(rw));

        let test = rw.append_block(new.before(rw), &types);
        let carried = test.arguments(rw);
        let predicate = if op.is_unsigned(rw) { IntPredicate::Ult } else { IntPredicate::Slt };
        rw.set_place(Place::End(test));
        let goes_on = rw.value(CmpI::new(predicate, carried[0], op.upper(rw)));
        rw.create(Condition::of([goes_on]).values(&carried));

        rw.move_block(body.block, new.after(rw), None);
        rw.set_place(Place::Start(body.block));
        let next = rw.value(AddI::of([body.block.argument(rw, 0), op.step(rw)]));
        let yielded: List<Value> = [next].into_iter().chain(body.end.operands(rw)).collect();
        rw.set_operands(body.end, &yielded);
        rw.replace(op, new.op().results(rw).skip(1))
    }
);

fn restate_each(
    rw: &mut Rewriter,
    root: Op,
    name: &str,
    restate: fn(&mut Rewriter, Forall) -> Matched,
) -> Result {
    let loops: Vec<Forall> = root.post_order(rw).filter_map(|op| op.cast(rw)).collect();
    for op in loops {
        rw.focus(op.op());
        rw.transaction(name, |rw| restate(rw, op)).map_err(|why| {
            error!("this `scf.forall` cannot be converted, since {}", &*why.0).at(op.span(rw))
        })?;
    }
    Ok(())
}

/// The lower bounds, the upper bounds and the steps.
fn bounds_as_values(rw: &mut Rewriter, op: Forall) -> Matched<[List<Value>; 3]> {
    let is_used = op.op().results(rw).any(|result| result.is_used(rw));
    require(!is_used, "it has shared outputs, so it must be bufferized first")?;

    Ok(Bounds::unzip(&op.bounds(rw)).map(|part| part.into_iter().map(|bound| bound.value(rw)).collect()))
}

pub fn forall_to_for(rw: &mut Rewriter, op: Forall) -> Matched {
    let [lower, upper, step] = bounds_as_values(rw, op)?;
    let mut variables = List::new();
    for dimension in 0..lower.len() {
        let new = rw.create(For::of([lower[dimension], upper[dimension], step[dimension]]).results(&[]));
        let block = rw.append_block(new.body(rw), &[rw.index_type()]);
        variables.push(block.argument(rw, 0));
        rw.set_place(Place::End(block));
        let end = rw.create(Yield::of([]));
        rw.set_place(Place::Before(end.op()));
    }
    let outputs = op.outputs(rw);
    body_of(rw, op.body(rw))?.inline(rw, rw.place(), &[&variables[..], &outputs].concat());
    rw.replace(op, outputs)
}

pub fn forall_to_parallel(rw: &mut Rewriter, op: Forall) -> Matched {
    let [lower, upper, step] = bounds_as_values(rw, op)?;
    require(!lower.is_empty(), "it has no dimension")?;
    require(op.outputs(rw).is_empty(), "it has shared outputs, so it must be bufferized first")?;

    let body = body_of(rw, op.body(rw))?;
    let new = rw.create(Parallel::draft().lower(&lower).upper(&upper).step(&step).results(&[]));
    rw.set_attribute(new.op(), "mapping", op.attribute(rw, "mapping"));
    rw.move_block(body.block, new.body(rw), None);
    rw.set_place(Place::Before(body.end));
    rw.create(Reduce::draft());
    rw.erase(body.end);
    rw.replace(op, [])
}
