//! Fusion: where a loop takes a slice of a result, it computes just that slice instead.

use std::collections::VecDeque;

use irlab_ir::{Mapping, OPERAND_SIZES};
use irlab_kit::destination::{destinations, tied_operand};
use irlab_kit::prelude::*;
use irlab_kit::slice::{Insertion, Slice};
use irlab_structured::memref::fold_aliases::nested_slice;
use irlab_structured::scf::{For, Forall};
use irlab_structured::tensor::{self, ExtractSlice, ParallelInsertSlice};

use super::indices::{are_equal, is_zero};
use super::slices::prefix;
use super::tile::{Nest, Options, destination, tile, with_destinations};
use super::tiling::Tiling;
use crate::linalg::{Generic, Structured};

/// Replaces a slice of a result by the op for just that slice, which writes to `outputs` if there are any.
fn compute_slice(
    rw: &mut Rewriter,
    result: Value,
    slice: ExtractSlice,
    outputs: &[Value],
) -> Matched<(Op, Value)> {
    let producer = result.defining_op(rw).or_miss("it has no producer")?;
    let tiling = Tiling::of(rw, producer)?;
    let part = slice.slice(rw);
    require(part.has_unit_strides(rw), "a slice of it has strides")?;
    let position = result.position(rw);
    rw.set_place(Place::Before(slice.op()));
    rw.use_loc(producer.loc(rw));
    let tiled = with_destinations(rw, producer, outputs, &|rw, copy| {
        let tile = (tiling.tile_for_part)(rw, copy, position, &part)?;
        (tiling.tile)(rw, copy, &tile)
    })?;
    let computed = tiled.parts[position];
    let ty = slice.result(rw).ty(rw);
    let mut value = tensor::cast_to_shape(rw, computed, &OpFoldResult::split(&part.sizes).0);
    if value.ty(rw) != ty {
        let sizes = tensor::sizes(rw, value);
        value = rw.value(prefix(sizes).draft::<ExtractSlice>(value, ty));
    }
    rw.replace(slice, [value])?;
    Ok((tiled.op, computed))
}

/// The use by which a loop gets the first value of a tensor that it carries.
fn initial_use(ir: &Ir, carried: Value) -> Option<Use> {
    let block =
        carried.block(ir).filter(|_| carried.defining_op(ir).is_none() && is_tensor(ir, carried.ty(ir)))?;
    let op = block.parent(ir).filter(|op| op.is::<For>(ir) || op.is::<Forall>(ir))?;
    let from_end = block.argument_slice(ir).len() - carried.position(ir);
    Some(Use { op, index: op.operand_slice(ir).len() - from_end })
}

/// The tensor that a carried one starts as, through all loops that carry it.
fn origin(ir: &Ir, mut value: Value) -> Value {
    while let Some(Use { op, index }) = initial_use(ir, value) {
        value = op.operand(ir, index);
    }
    value
}

/// Whether an iteration replaces just this part of a tensor that its loop carries.
fn writes_part(ir: &Ir, carried: Value, part: &Slice) -> bool {
    let is_same = |other: &Slice| {
        let pairs = part.parts().into_iter().zip(other.parts());
        other.sizes.len() == part.sizes.len()
            && pairs.flat_map(|(a, b)| a.iter().zip(b)).all(|(&a, &b)| are_equal(ir, a, b))
    };
    carried.uses(ir).any(|used| {
        Insertion::of(ir, used.op).is_some_and(|it| it.destination.index == used.index && is_same(&it.slice))
    })
}

/// The destinations of a producer, with what the loop around a slice carries where it is the same tensor. That
/// saves a buffer.
fn shared_outputs(ir: &Ir, producer: Op, slice: ExtractSlice) -> List<Value> {
    let arguments = slice.block(ir).map(|block| block.arguments(ir)).unwrap_or_default();
    let is_parallel = slice.parent(ir).is_some_and(|parent| parent.is::<Forall>(ir));
    let shared = |position: usize| {
        let own = producer.operand(ir, position);
        // An earlier iteration may have written to the same part.
        let is_unread = Structured::of(ir, producer).is_none_or(|op| !op.reads(ir, position));
        let is_shared = |&&carried: &&Value| {
            carried != own && origin(ir, carried) == own && writes_part(ir, carried, &slice.slice(ir))
        };
        arguments.iter().find(is_shared).filter(|_| is_parallel || is_unread).copied().unwrap_or(own)
    };
    destinations(ir, producer).map(shared).collect()
}

fn is_inside(ir: &Ir, op: Op, around: Op) -> bool {
    op != around && around.contains(ir, op)
}

fn slice_inside(ir: &Ir, value: Value, around: Op) -> Option<ExtractSlice> {
    value.users(ir).filter(|&user| is_inside(ir, user, around)).find_map(|user| user.cast(ir))
}

/// Computes inside `around` what one use there needs of a producer. Gives the new op, and what now stands for
/// `around`.
pub fn fuse_into(rw: &mut Rewriter, producer: Op, around: Op) -> Matched<(Op, Op)> {
    require(!producer.contains(rw, around), "it holds the op that it is to go into")?;
    let tiled = rw.transaction("", |rw| fuse_slice(rw, producer, around));
    tiled
        .or_else(|_| rw.transaction("", |rw| Ok((fuse_shared_output(rw, producer, around)?, around))))
        .or_else(|_: irlab_rewrite::Miss| Ok((fuse_copy(rw, producer, around)?, around)))
}

fn fuse_slice(rw: &mut Rewriter, producer: Op, around: Op) -> Matched<(Op, Op)> {
    let slice = producer
        .results(rw)
        .find_map(|result| slice_inside(rw, result, around))
        .or_miss("no slice is taken of it")?;
    let result = slice.source(rw);
    let part = slice.slice(rw);
    let is_direct = slice.parent(rw) == Some(around);
    let outputs = shared_outputs(rw, producer, slice);
    let (fused, computed) = compute_slice(rw, result, slice, &outputs)?;
    let forall = around.cast::<Forall>(rw).filter(|_| is_direct && producer.is::<Generic>(rw));
    let grown = forall
        .and_then(|forall| rw.transaction("", |rw| yield_result(rw, forall, result, computed, &part)).ok());
    Ok((fused, grown.unwrap_or(around)))
}

/// Has a loop give a result whose parts it computes, to the users that follow it.
fn yield_result(rw: &mut Rewriter, op: Forall, result: Value, computed: Value, part: &Slice) -> Matched<Op> {
    let is_later = |ir: &Ir, used: Use| {
        used.op.ancestors(ir).any(|user| user.block(ir) == op.block(ir) && op.is_before(ir, user))
    };
    require(result.uses(rw).any(|used| is_later(rw, used)), "nothing uses it later")?;
    let body = body_of(rw, op.body(rw))?;
    let is_alike = |&carried: &Value| {
        tensor::may_have_one_shape(rw, carried.ty(rw), result.ty(rw)) && writes_part(rw, carried, part)
    };
    require(body.block.argument_slice(rw).iter().any(is_alike), "the loop may not compute all of it")?;
    require(shape_of(rw, computed) == &OpFoldResult::split(&part.sizes).0[..], "the part has another type")?;
    let output = destination(rw, result)?;
    let mut state = op.state(rw);
    let mut counts = op.property::<I32Array>(rw, OPERAND_SIZES).unwrap_or_default();
    counts[3] += 1;
    state.set(rw, OPERAND_SIZES, rw.int_array(32, counts));
    state.operands.push(output);
    state.results.push(result.ty(rw));
    state.regions.push(rw.create_region());
    rw.focus(op.op());
    let new = rw.create_op(&state);
    rw.move_block(body.block, state.regions[0], None);
    let shared = rw.add_argument(body.block, output.ty(rw), output.loc(rw));
    let fused = computed.defining_op(rw).or_miss("the part has no op")?;
    let own_slice =
        tied_operand(rw, computed).and_then(|position| fused.operand(rw, position).defining_op(rw));
    rw.replace_uses_where(output, shared, |ir, used| {
        Some(used.op) == own_slice || used.op.is::<tensor::Dim>(ir) && is_inside(ir, used.op, new)
    });
    let writes = body.end.regions(rw)[0].entry(rw).or_miss("the loop has no terminator")?;
    rw.set_place(Place::Start(writes));
    rw.create(part.draft_after::<ParallelInsertSlice>(&[computed, shared]));
    let mut results: List<Value> = new.results(rw).collect();
    let whole = results.pop().or_miss("the loop has no result")?;
    rw.replace_uses_where(result, whole, is_later);
    rw.replace(op, results)?;
    Ok(new)
}

/// Fuses the producer of a tensor that the iterations of an `scf.forall` share.
fn fuse_shared_output(rw: &mut Rewriter, producer: Op, around: Op) -> Matched<Op> {
    let forall: Forall = around.cast(rw).or_miss("the loop is not an `scf.forall`")?;
    let is_produced =
        |&(_, Use { index, .. }): &(Value, Use)| around.operand(rw, index).defining_op(rw) == Some(producer);
    let shared = entry_arguments(rw, forall.body(rw))
        .into_iter()
        .filter_map(|it| Some((it, initial_use(rw, it)?)))
        .find(is_produced);
    let (shared, Use { index, .. }) = shared.or_miss("the loop does not share its result")?;
    let slice = slice_inside(rw, shared, around).or_miss("no slice is taken of it")?;
    let readers =
        shared.users(rw).filter(|user| !user.is::<ParallelInsertSlice>(rw) && !user.is::<tensor::Dim>(rw));
    require(
        readers.count() == 1 && writes_part(rw, shared, &slice.slice(rw)),
        "the loop reads other parts than it writes",
    )?;
    let result = around.operand(rw, index);
    rw.focus(producer);
    let initial = destination(rw, result)?;
    let mut outputs = List::<Value>::from_slice(&producer.operand_slice(rw)[destinations(rw, producer)]);
    if let Some(output) = outputs.get_mut(result.position(rw)) {
        *output = shared;
    }
    let (fused, _) = compute_slice(rw, result, slice, &outputs)?;
    rw.set_operand(around, index, initial);
    Ok(fused)
}

/// Gives one use its own copy of the whole producer.
fn fuse_copy(rw: &mut Rewriter, producer: Op, around: Op) -> Matched<Op> {
    let uses = producer.results(rw).flat_map(|result| result.uses(rw));
    let Use { op: user, index } = Vec::from_iter(uses)
        .into_iter()
        .find(|used| is_inside(rw, used.op, around))
        .or_miss("the loop uses it only as an operand")?;
    let position = user.operand(rw, index).position(rw);
    let anchor = if user.is::<ParallelInsertSlice>(rw) { user.parent(rw).unwrap_or(user) } else { user };
    rw.set_place(Place::Before(anchor));
    let copy = rw.clone_op(producer, &mut Mapping::default());
    rw.set_operand(user, index, copy.result_at(rw, position));
    Ok(copy)
}

/// Has a slice take its elements from before the casts and the slices that its source comes through.
fn clean_up(rw: &mut Rewriter, mut slice: ExtractSlice) -> Matched<ExtractSlice> {
    // In a graph region, they may form a cycle.
    const MAX_STEPS: usize = 64;
    for _ in 0..MAX_STEPS {
        rw.focus(slice.op());
        let source = slice.source(rw);
        let (whole, part) = if let Some(known) = tensor::better_known(rw, source) {
            (known, slice.slice(rw))
        } else if let Some(outer) = source.producer::<ExtractSlice>(rw) {
            let is_kept = tensor::kept(rw, outer.op(), source)?;
            let Ok(part) = nested_slice(rw, &outer.slice(rw), &is_kept, &slice.slice(rw)) else { break };
            (outer.source(rw), part)
        } else {
            break;
        };
        if part.check_bounds(shape_of(rw, whole)).is_err() {
            break;
        }
        let direct = rw.create(part.draft::<ExtractSlice>(whole, slice.result(rw).ty(rw)));
        rw.replace(slice, [direct.result(rw)])?;
        slice = direct;
    }
    let reshape = slice
        .source(rw)
        .defining_op(rw)
        .filter(|op| op.is::<tensor::ExpandShape>(rw) || op.is::<tensor::CollapseShape>(rw));
    let hidden = reshape.and_then(|reshape| reshape.operand(rw, 0).defining_op(rw));
    require(
        hidden.is_none_or(|producer| Tiling::of(rw, producer).is_err()),
        "a reshape lies before a producer, and irlab's `apply_cleanup` moves slices only through casts and slices",
    )?;
    Ok(slice)
}

/// Tiles an op, and fuses into its loops all that can give it tiles, and theirs in turn. With `cleans_up`, that
/// includes the producers behind casts and slices.
pub fn tile_and_fuse(rw: &mut Rewriter, op: Op, options: &Options, cleans_up: bool) -> Matched<Nest> {
    let reduces = (Tiling::of(rw, op)?.reduces)(rw, op);
    // Then several iterations add to one part of the output, which only the first may start.
    let tiles_reduction =
        options.sizes.iter().zip(reduces).any(|(&size, reduces)| reduces && !is_zero(rw, size));
    let nest = tile(rw, op, options)?;
    let Some(&outermost) = nest.loops.first() else { return Ok(nest) };
    let slices_of = |ir: &Ir, op: Op| {
        let slices = op.operands(ir).into_iter().filter_map(|operand| operand.producer::<ExtractSlice>(ir));
        Vec::from_iter(slices.filter(|slice| is_inside(ir, slice.op(), outermost)))
    };
    let mut pending = VecDeque::from(slices_of(rw, nest.op));
    let mut producers = Vec::new();
    while let Some(mut slice) = pending.pop_front() {
        if !slice.is_alive(rw) {
            continue;
        }
        if cleans_up {
            slice = clean_up(rw, slice)?;
        }
        let source = slice.source(rw);
        let result = origin_within(rw, source, outermost);
        let is_carried = result != source;
        let Some(producer) = result.defining_op(rw).filter(|_| !(is_carried && tiles_reduction)) else {
            continue;
        };
        let fused = rw.transaction("", |rw| {
            let mut outputs =
                List::<Value>::from_slice(&producer.operand_slice(rw)[destinations(rw, producer)]);
            if is_carried {
                let output = outputs.get_mut(result.position(rw)).or_miss("it has no destination")?;
                let index = outermost.operand_slice(rw).len() - carried_from_end(rw, source);
                rw.set_operand(outermost, index, std::mem::replace(output, source));
            }
            compute_slice(rw, result, slice, &outputs)
        });
        if let Ok((fused, _)) = fused {
            pending.extend(slices_of(rw, fused));
            producers.push(producer);
        }
        rw.check_limits().ok().or_miss("it would grow to too many ops")?;
    }
    for producer in producers {
        if producer.is_alive(rw) && producer.is_dead(rw) {
            rw.erase(producer);
        }
    }
    Ok(nest)
}

/// The same as [`origin`], but only through the loops from `outermost` inward.
fn origin_within(ir: &Ir, mut value: Value, outermost: Op) -> Value {
    while let Some(Use { op, index }) = initial_use(ir, value).filter(|used| outermost.contains(ir, used.op))
    {
        value = op.operand(ir, index);
    }
    value
}

/// Counts the arguments of a block from this one on. All loops of a nest carry their tensors in one order.
fn carried_from_end(ir: &Ir, carried: Value) -> usize {
    carried.block(ir).map_or(0, |block| block.argument_slice(ir).len()) - carried.position(ir)
}
