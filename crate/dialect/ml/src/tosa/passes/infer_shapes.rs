//! `tosa-infer-shapes`: carries what is known of shapes from operands to results.

use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;
use irlab_structured::tensor;

use crate::shape::{compatible, known, tensor_of};
use crate::tosa::rules::{InferShape, ranked};
use crate::tosa::*;

/// Each loop tries its body several times. Loops that are nested deeper than this keep the types that they carry.
const MAX_LOOP_DEPTH: usize = 4;

pub const PASS: PassDef =
    PassDef::new("tosa-infer-shapes", "Give results the shapes that follow from their operands.", |_, _| {
        Ok(Box::new(|rw, root, _| {
            rw.lawful_step(
                "infer-shapes",
                "A result  =>  the same with all sizes that its operands imply",
                |rw| {
                    let mut changed = Vec::new();
                    for region in List::from_slice(root.regions(rw)) {
                        propagate(rw, region, &mut changed, 0);
                    }
                    cast_back(rw, &changed);
                },
            );
            Ok(())
        }))
    })
    .titled("TosaInferShapesPass");

/// A shape, unless even the rank is unknown.
type Knowledge = Option<List<i64>>;

/// Values whose types have changed, each with the one that it had.
type Changed = Vec<(Value, Type)>;

fn knowledge(ir: &Ir, value: Value) -> Knowledge {
    ranked(ir, value).map(List::from_slice)
}

/// What holds for either of two shapes.
fn meet(a: Knowledge, b: Knowledge) -> Knowledge {
    let (a, b) = a.zip(b).filter(|(a, b)| a.len() == b.len())?;
    Some(a.into_iter().zip(b).map(|(a, b)| if a == b { a } else { DYNAMIC }).collect())
}

/// Adds what is known to the type of a value, unless the two contradict each other.
fn refine(rw: &mut Rewriter, value: Value, shape: Knowledge, changed: &mut Changed) {
    let old = value.ty(rw);
    let Some(shape) =
        shape.filter(|shape| is_tensor(rw, old) && shape.iter().all(|&size| size > 0 || size == DYNAMIC))
    else {
        return;
    };
    let own = ranked(rw, value).unwrap_or(&shape);
    let sizes = List::from_iter(own.iter().zip(&shape).map(|(&own, &new)| known(own, new)));
    if compatible(own, &shape) && old.shape(rw) != Some(&sizes) {
        changed.push((value, old));
        rw.set_type(value, tensor_of(rw, &sizes, old.element_or_self(rw)));
    }
}

fn propagate(rw: &mut Rewriter, region: Region, changed: &mut Changed, depth: usize) {
    for op in Vec::from_iter(region.ops(rw)) {
        let shapes = if let Some(op) = op.cast::<If>(rw) {
            through_if(rw, op, changed, depth)
        } else if let Some(op) = op.cast::<While>(rw) {
            through_while(rw, op, changed, depth)
        } else if let Some(InferShape(infer)) = op.interface(rw) {
            vec![infer(rw, op); op.results(rw).len()]
        } else {
            // On a module, the pass runs on each function.
            if op.has(rw, Trait::IsolatedFromAbove) {
                List::from_slice(op.regions(rw))
                    .into_iter()
                    .for_each(|inner| propagate(rw, inner, changed, depth));
            }
            continue;
        };
        for (result, shape) in op.results(rw).zip(shapes) {
            refine(rw, result, shape, changed);
        }
    }
}

/// Runs through a region whose arguments have these shapes, and gives those of what it yields.
fn enter(
    rw: &mut Rewriter,
    region: Region,
    shapes: &[Knowledge],
    changed: &mut Changed,
    depth: usize,
) -> Vec<Knowledge> {
    for (argument, shape) in entry_arguments(rw, region).into_iter().zip(shapes) {
        refine(rw, argument, shape.clone(), changed);
    }
    propagate(rw, region, changed, depth);
    yielded(rw, region).into_iter().map(|value| knowledge(rw, value)).collect()
}

fn through_if(rw: &mut Rewriter, op: If, changed: &mut Changed, depth: usize) -> Vec<Knowledge> {
    let inputs = Vec::from_iter(op.input_list(rw).into_iter().map(|input| knowledge(rw, input)));
    let [then, otherwise] =
        [op.then_graph(rw), op.else_graph(rw)].map(|region| enter(rw, region, &inputs, changed, depth));
    then.into_iter().zip(otherwise).map(|(a, b)| meet(a, b)).collect()
}

fn through_while(rw: &mut Rewriter, op: While, changed: &mut Changed, depth: usize) -> Vec<Knowledge> {
    let known_at_start = |input| knowledge(rw, input).filter(|_| depth < MAX_LOOP_DEPTH);
    let mut carried = Vec::from_iter(op.input_list(rw).into_iter().map(known_at_start));
    // Supposes that the shapes stay as they are, and forgets what the body shows to change.
    while carried.iter().any(Option::is_some) {
        let mut supposed = Changed::new();
        let next = enter(rw, op.body_graph(rw), &carried, &mut supposed, depth + 1);
        for (value, old) in supposed.into_iter().rev() {
            rw.set_type(value, old);
        }
        let common = Vec::from_iter(carried.iter().cloned().zip(next).map(|(a, b)| meet(a, b)));
        if common == carried {
            break;
        }
        carried = common;
    }
    enter(rw, op.cond_graph(rw), &carried, changed, depth + 1);
    // The body may not run at all.
    let after = enter(rw, op.body_graph(rw), &carried, changed, depth + 1);
    op.input_list(rw).into_iter().zip(after).map(|(input, after)| meet(knowledge(rw, input), after)).collect()
}

/// Gives each user of another dialect the type that it had.
fn cast_back(rw: &mut Rewriter, changed: &[(Value, Type)]) {
    let is_foreign = |ir: &Ir, user: Op| user.def(ir).dialect() != irlab_ir::namespace(Const::NAME);
    for &(value, old) in changed {
        let uses = Vec::from_iter(value.uses(rw).filter(|each| is_foreign(rw, each.op)));
        let place = value.defining_op(rw).map(Place::After).or(value.block(rw).map(Place::Start));
        if let Some(place) = place.filter(|_| !uses.is_empty()) {
            rw.use_loc(value.loc(rw));
            rw.set_place(place);
            let cast = rw.value(tensor::Cast::of([value]).result(old));
            for each in uses {
                rw.set_operand(each.op, each.index, cast);
            }
        }
    }
}
