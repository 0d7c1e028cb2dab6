//! `loop-invariant-subset-hoisting`: has a loop carry the one part of a tensor that it updates, beside the tensor.

use irlab_base::arith::{CmpI, IntPredicate};
use irlab_ir::View;
use irlab_kit::flow::{is_outside, rebuild};
use irlab_kit::loops::LoopLike;
use irlab_kit::motion::is_pure;
use irlab_kit::passes::for_each_op;
use irlab_kit::prelude::*;
use irlab_kit::slice::{Slice, Subset, SubsetOp};
use irlab_rewrite::PassDef;

use super::For;
use super::build::either;
use super::facts::Facts;
use crate::assumption::{Unproved, warn_of_assumption};
use crate::tensor::{ExtractSlice, InsertSlice};
use crate::vector::{self, Transfer, TransferRead, TransferWrite};

pub const PASS: PassDef = PassDef::new(
    "loop-invariant-subset-hoisting",
    "Take a part out of a tensor before a loop that only updates it, and put it back afterwards.",
    |_, _| {
        let loops = |ir: &Ir, root: Op| root.post_order(ir).filter(|op| op.is::<For>(ir)).collect();
        for_each_op("hoist-subsets", "Nothing is hoisted from {0}", loops, |rw, op| {
            hoist_subsets(rw, For::wrap(op), Unproved::Guard).map(drop)
        })
    },
)
.titled("LoopInvariantSubsetHoisting");

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<ExtractSlice>(&SubsetOp(|ir, op| Some(of_slice(ir, op, None)))),
    Attachment::to_op::<InsertSlice>(&SubsetOp(|ir, op| Some(of_slice(ir, op, Some(0))))),
    Attachment::to_op::<TransferRead>(&SubsetOp(of_transfer)),
    Attachment::to_op::<TransferWrite>(&SubsetOp(of_transfer)),
];

/// Each pair of ops on one tensor is compared.
const MAX_OPS: usize = 64;

fn of_slice(ir: &Ir, op: Op, source: Option<usize>) -> Subset {
    Subset { container: usize::from(source.is_some()), source, slice: Slice::of(ir, op), arrangement: None }
}

fn of_transfer(ir: &Ir, op: Op) -> Option<Subset> {
    let op = Transfer::wrap(op);
    let is_plain =
        op.mask(ir).is_none() && vector::is_fixed(ir, op.vector(ir).ty(ir)) && !op.axes(ir).contains(&None);
    let sizes = op.extents(ir).into_iter().map(|extent| OpFoldResult::Static(extent.0));
    let slice =
        Slice::dense(op.indices(ir).into_iter().map(OpFoldResult::Dynamic).collect(), sizes.collect());
    let source = op.is_write(ir).then_some(0);
    is_plain.then(|| Subset {
        container: source.map_or(0, |_| 1),
        source,
        slice,
        arrangement: op.attribute(ir, "permutation_map"),
    })
}

fn are_disjoint(ir: &Ir, a: &Slice, b: &Slice) -> bool {
    let is_before = |a: &Slice, b: &Slice, at: usize| {
        a.strides[at].constant(ir) == Some(1)
            && b.strides[at].constant(ir).is_some_and(|stride| stride > 0)
            && Facts::ends_before(ir, a.offsets[at], a.sizes[at], b.offsets[at])
    };
    (0..a.offsets.len()).any(|at| is_before(a, b, at) || is_before(b, a, at))
}

/// The ops that take parts out of a carried tensor and put them in, on its way to the terminator. Nothing else uses it.
fn subset_ops(ir: &Ir, op: For, position: usize, found: &mut Vec<(Op, Subset)>) -> Matched {
    let body = body_of(ir, op.body(ir))?;
    let mut tensor = body.block.argument(ir, position + 1);
    loop {
        let mut next = None;
        for Use { op: user, index } in tensor.uses(ir) {
            let subset = user.interface(ir).and_then(|SubsetOp(describe)| describe(ir, user));
            let is_update = match (subset, user.cast::<For>(ir)) {
                _ if user == body.end && index == position => true,
                (Some(subset), _) if subset.container == index && found.len() < MAX_OPS => {
                    let is_update = subset.source.is_some();
                    found.push((user, subset));
                    is_update
                }
                (_, Some(inner)) => subset_ops(ir, inner, index - 3, found).map(|()| true)?,
                _ => return miss("a tensor that it carries is used as a whole"),
            };
            require(
                !is_update || next.replace(Use { op: user, index }).is_none(),
                "a tensor that it carries is updated twice",
            )?;
        }
        let next = next
            .filter(|next| next.op.block(ir) == Some(body.block))
            .or_miss("a tensor that it carries is not passed on")?;
        if next.op == body.end {
            return Ok(());
        }
        tensor = next.op.result_at(ir, if next.op.is::<For>(ir) { next.index - 3 } else { 0 });
    }
}

/// An extraction and an insertion of one part, which does not move, and which no other op touches.
fn invariant_pair(ir: &Ir, op: For, position: usize) -> Matched<[(Op, Subset); 2]> {
    let mut all = Vec::new();
    subset_ops(ir, op, position, &mut all)?;
    let is_invariant = |(user, subset): &(Op, Subset)| {
        let mut others = user
            .operand_slice(ir)
            .iter()
            .enumerate()
            .filter(|&(at, _)| at != subset.container && Some(at) != subset.source);
        user.parent(ir) == Some(op.op()) && others.all(|(_, &operand)| is_outside(ir, operand, op.op()))
    };
    for (first, extraction) in
        all.iter().enumerate().filter(|(_, it)| it.1.source.is_none() && is_invariant(it))
    {
        let mut touching = (0..all.len())
            .filter(|&other| other != first && !are_disjoint(ir, &extraction.1.slice, &all[other].1.slice));
        let (Some(second), None) = (touching.next(), touching.next()) else { continue };
        let insertion = &all[second];
        let is_same = insertion.1.slice.equals(ir, &extraction.1.slice)
            && insertion.1.arrangement == extraction.1.arrangement;
        let fits = insertion
            .1
            .source
            .is_some_and(|at| insertion.0.operand(ir, at).ty(ir) == extraction.0.result_at(ir, 0).ty(ir));
        // The lanes past the end would hold the padding again in each iteration.
        let is_inside =
            Transfer::of(ir, extraction.0).is_none_or(|read| !read.in_bounds(ir).contains(&false));
        if is_same && fits && is_inside && is_invariant(insertion) && extraction.0.is_before(ir, insertion.0)
        {
            let later = all.remove(first.max(second));
            let earlier = all.remove(first.min(second));
            return Ok(if first < second { [earlier, later] } else { [later, earlier] });
        }
    }
    miss("no part is taken out and put back at a place of its own that stays the same")
}

/// Puts a loop under the condition that it runs at all.
fn guard(rw: &mut Rewriter, op: For) -> Matched {
    rw.focus(op.op());
    let predicate = if op.is_unsigned(rw) { IntPredicate::Ult } else { IntPredicate::Slt };
    let runs = rw.value(CmpI::new(predicate, op.lower(rw), op.upper(rw)));
    let uses: Vec<Vec<Use>> = op.results(rw).iter().map(|result| result.uses(rw).collect()).collect();
    let initial = op.initial(rw);
    let results = either(rw, Some(runs), &initial, &mut |rw, holds| {
        if holds {
            rw.move_op(op.op(), rw.place());
        }
        Ok(if holds { op.results(rw) } else { initial.clone() })
    })?;
    for (uses, result) in uses.into_iter().zip(results) {
        uses.into_iter().for_each(|Use { op, index }| rw.set_operand(op, index, result));
    }
    Ok(())
}

/// Gives the loop that replaces `op`. It misses if there is nothing to hoist.
pub fn hoist_subsets(rw: &mut Rewriter, mut op: For, unproved: Unproved) -> Matched<For> {
    let mut is_sure_to_run =
        op.interface(rw).is_some_and(|it: &LoopLike| (it.is_sure_to_run)(rw, op.op(), op.body(rw)));
    let mut outcome = miss("it carries no tensor");
    let mut position = 0;
    while let Some(&initial) = op.initial(rw).get(position) {
        let pair = if is_tensor(rw, initial.ty(rw)) {
            invariant_pair(rw, op, position)
        } else {
            miss("it carries no tensor")
        };
        let Ok([(extraction, taken), (insertion, put)]) = pair else {
            outcome = outcome.or(pair.map(|_| op));
            position += 1;
            continue;
        };
        let is_harmless = is_pure(rw, extraction) && is_pure(rw, insertion);
        if !is_sure_to_run && !is_harmless {
            // The part may lie outside the tensor where the loop does not run.
            match unproved {
                Unproved::Guard => guard(rw, op)?,
                Unproved::Assume => warn_of_assumption(
                    rw,
                    op.op(),
                    "hoisting",
                    "this loop runs, or that the part which it updates is in bounds all the same",
                ),
            }
            is_sure_to_run = true;
        }
        let body = body_of(rw, op.body(rw))?;
        let part = extraction.result_at(rw, 0);
        let carried = rw.add_argument(body.block, part.ty(rw), part.loc(rw));
        rw.replace_uses(part, carried);
        rw.move_op(extraction, Place::Before(op.op()));
        rw.set_operand(extraction, taken.container, initial);
        let source = put.source.or_miss("it inserts nothing")?;
        rw.set_operands(body.end, &[body.end.operand_slice(rw), &[insertion.operand(rw, source)]].concat());
        rw.set_operands(op.op(), &[op.operand_slice(rw), &[part]].concat());
        op = For::wrap(rebuild(rw, op.op(), &op.results(rw), &[part.ty(rw)]));
        let results = op.results(rw);
        let whole = insertion.result_at(rw, 0);
        rw.replace_uses(whole, insertion.operand(rw, put.container));
        rw.replace_uses(results[position], whole);
        rw.move_op(insertion, Place::After(op.op()));
        rw.set_operand(insertion, source, results[results.len() - 1]);
        rw.set_operand(insertion, put.container, results[position]);
        outcome = Ok(op);
    }
    outcome
}
