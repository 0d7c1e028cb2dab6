//! `eliminate-empty-tensors`: computes a tensor in the place into which it is later inserted.

use irlab_ir::Dominance;
use irlab_kit::prelude::*;
use irlab_kit::slice::Insertion;
use irlab_rewrite::PassDef;

use super::one_shot::analysis::Analysis;
use super::one_shot::conflicts::same_buffer_before;
use super::one_shot::{Options, analyze};
use super::{MaterializeInDestination, ToTensor};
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
            if Insertion::of(rw, op).is_none() && !op.is::<MaterializeInDestination>(rw) {
                continue;
            }
            let source = Insertion::of(rw, op).map_or(Use { op, index: 0 }, |insertion| insertion.source);
            let Some(start) = use_of_empty(rw, analysis, source) else { continue };
            if let Err(reason) = rw.lawful_transaction("eliminate-empty-tensor", LAW, |rw| {
                eliminate(rw, op, start, &mut dominance)
            }) {
                reason.explain(rw, &[start.op, op], "{0} does not write to the destination of {1}");
            }
        }
        Ok(())
    })
}

/// The use of a `tensor.empty` in whose buffer the source of an insertion is computed.
fn use_of_empty(ir: &Ir, analysis: &Analysis, source: Use) -> Option<Use> {
    let tensor = |found: &Use| found.op.operand(ir, found.index);
    let chain =
        std::iter::successors(Some(source), |found| same_buffer_before(ir, &analysis.facts, tensor(found)));
    let last = chain.take(analysis.facts.ops.len() + 1).last()?;
    (analysis.is_in_place(source) && tensor(&last).producer::<Empty>(ir).is_some()).then_some(last)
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
    rw.focus(place.or_miss("the destination is not there yet")?);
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
