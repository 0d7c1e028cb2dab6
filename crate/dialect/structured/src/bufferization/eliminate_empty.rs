//! `eliminate-empty-tensors`: computes a tensor in the place into which it is later inserted.

use irlab_ir::Dominance;
use irlab_kit::prelude::*;
use irlab_kit::slice::{CopiesToDestination, Insertion};
use irlab_rewrite::PassDef;
use rustc_hash::FxHashSet;

use super::ToTensor;
use super::one_shot::analysis::Analysis;
use super::one_shot::conflicts::same_buffers_before;
use super::one_shot::{Options, analyze};
use crate::tensor::{self, Empty, ExtractSlice};

pub const PASS: PassDef = PassDef::new(
    "eliminate-empty-tensors",
    "Replace a `tensor.empty` by the part of another tensor into which what is computed from it goes.",
    |_, _| Ok(Box::new(|rw, root, _| eliminate_empty_tensors(rw, root))),
)
.titled("EmptyTensorEliminationPass");

const LAW: &str = "insert_slice(f(empty), t)  =>  insert_slice(f(extract_slice(t)), t)";

pub fn eliminate_empty_tensors(rw: &mut Rewriter, root: Op) -> Result {
    let options = Options { crosses_functions: root.has(rw, Trait::SymbolTable), ..Options::default() };
    let mut dominance = Dominance::default();
    analyze(rw, root, &options, &mut |rw, analysis, _| {
        for &op in &analysis.facts.ops {
            if Insertion::of(rw, op).is_none() && op.interface::<CopiesToDestination>(rw).is_none() {
                continue;
            }
            let source = Insertion::of(rw, op).map_or(Use { op, index: 0 }, |insertion| insertion.source);
            for start in uses_of_empty(rw, analysis, source) {
                let done = rw.lawful_transaction("eliminate-empty-tensor", LAW, |rw| {
                    eliminate(rw, op, start, &mut dominance)
                });
                if let Err(reason) = done {
                    reason.explain(rw, &[start.op, op], "{0} does not write to the destination of {1}");
                }
            }
        }
        Ok(())
    })
}

/// The uses of a `tensor.empty` in whose buffer the source of an insertion may be computed.
fn uses_of_empty(ir: &Ir, analysis: &Analysis, source: Use) -> Vec<Use> {
    let mut uses = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = Vec::from_iter(analysis.is_in_place(source).then_some(source));
    while let Some(found) = pending.pop() {
        let tensor = found.op.operand(ir, found.index);
        if tensor.producer::<Empty>(ir).is_some() {
            uses.push(found);
        } else if seen.insert(tensor) {
            pending.extend(same_buffers_before(ir, &analysis.facts, tensor));
        }
    }
    uses
}

/// Moves the ops that compute some values before `user`, where they come after it in its block.
fn move_definitions(rw: &mut Rewriter, values: &[Value], user: Op, dominance: &mut Dominance) -> Matched {
    const MAX_MOVED: usize = 64;
    let mut moved = Vec::new();
    let mut pending = values.to_vec();
    while let Some(value) = pending.pop() {
        if dominance.is_available(rw, value, user) {
            continue;
        }
        let is_movable = |&op: &Op| op != user && op.block(rw) == user.block(rw) && op.is_effect_free(rw);
        let op = value.defining_op(rw).filter(is_movable).filter(|_| moved.len() < MAX_MOVED);
        let op = op.or_miss("the destination is not there yet")?;
        if !moved.contains(&op) {
            moved.push(op);
            let used = op.pre_order(rw).flat_map(|inner| inner.operands(rw));
            pending.extend(used.filter(|&value| irlab_kit::flow::is_outside(rw, value, op)));
        }
    }
    moved.sort_by(|a, b| {
        if a == b { std::cmp::Ordering::Equal } else { b.is_before(rw, *a).cmp(&a.is_before(rw, *b)) }
    });
    for op in moved {
        rw.move_op(op, Place::Before(user));
    }
    Ok(())
}

fn eliminate(rw: &mut Rewriter, op: Op, start: Use, dominance: &mut Dominance) -> Matched {
    let empty = start.op.operand(rw, start.index);
    let insertion = Insertion::of(rw, op);
    let source_at = insertion.as_ref().map_or(0, |insertion| insertion.source.index);
    let mut needed = op.operands(rw);
    let source = needed.remove(source_at);
    require(source.ty(rw).element(rw) == empty.ty(rw).element(rw), "the elements are of another type")?;

    let after =
        |value: &Value| value.defining_op(rw).map_or_else(|| value.block(rw)?.first(rw), |op| op.next(rw));
    let mut places = empty.defining_op(rw).into_iter().chain(needed.iter().filter_map(after));
    let place = places.find(|&place| {
        let reaches_user = start
            .op
            .ancestors(rw)
            .any(|user| user.block(rw) == place.block(rw) && (user == place || place.is_before(rw, user)));
        let is_own = Some(place) == empty.defining_op(rw);
        (is_own || reaches_user) && needed.iter().all(|&value| dominance.is_available(rw, value, place))
    });
    if place.is_none() {
        move_definitions(rw, &needed, start.op, dominance)?;
    }
    rw.focus(place.unwrap_or(start.op));
    rw.use_loc(empty.loc(rw));

    let mut part = match insertion {
        Some(Insertion { destination, slice, .. }) => {
            rw.value(slice.draft::<ExtractSlice>(op.operand(rw, destination.index), source.ty(rw)))
        }
        None if is_tensor(rw, needed[0].ty(rw)) => needed[0],
        None => {
            require(op.attribute(rw, "restrict").is_some(), "the buffer is not marked `restrict`")?;
            // Only one op may say that nothing else makes a tensor of this buffer.
            rw.set_attribute(op, "restrict", None);
            let shape = needed[0].ty(rw).shape(rw.cx()).or_miss("the buffer has no rank")?;
            let ty = tensor::with_shape(rw, empty.ty(rw), shape);
            rw.value(ToTensor::of([needed[0]]).restrict().writable().result(ty))
        }
    };
    require(part != empty, "it does so already")?;
    part = tensor::cast_to(rw, part, empty.ty(rw));
    rw.set_operand(start.op, start.index, part);
    Ok(())
}
