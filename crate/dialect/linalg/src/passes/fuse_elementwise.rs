//! Computes the elements of a tensor inside the `linalg.generic` that uses them.

use irlab_ir::affine::AffineMap;
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_kit::slice::keep;
use irlab_rewrite::PassDef;
use irlab_structured::affine::{self, Applied, Apply};
use irlab_structured::{reshapes, tensor};

use super::fuse_operands::{try_drop, without};
use crate::linalg::{self, Generic, Indexing, LoopIndex};

pub const PASS: PassDef = PassDef::new(
    "linalg-fuse-elementwise-ops",
    "Fuse each element-wise `linalg.generic` on tensors into the one that uses its result.",
    |cx, _| {
        let own = [PATTERNS, super::fuse_operands::PATTERNS, super::fuse_reshapes::PATTERNS].concat();
        greedily(cx, &[&own, TIDY].concat(), Traversal::TopDown)
    },
)
.function_local()
.titled("LinalgElementwiseOpFusionPass");

/// The canonical patterns that clear the way for more fusions.
const TIDY: &[&[irlab_rewrite::Pattern]] = &[
    affine::COMPOSE_MAPS,
    linalg::SKIP_IDENTITY,
    linalg::ERASE_EMPTY_NEST,
    linalg::CAST_DESTINATION,
    linalg::SHARE_STATIC_SIZES,
    reshapes::MERGE_EXPANSIONS,
    reshapes::MERGE_COLLAPSES,
    reshapes::COLLAPSE_EXPANSION,
    reshapes::EXPAND_COLLAPSE,
    tensor::EXPAND_STATICALLY,
    tensor::MAKE_IN_NEW_SHAPE,
    linalg::RELAYOUT_BEFORE_CAST,
    tensor::COLLAPSE_TENSOR_BEFORE_CAST,
];

/// A larger producer is not fused, since each fusion looks at all of it.
const MAX_OPS: usize = 500;

/// Fuses the op that computes the input at `position` of `consumer`, and gives the op that replaces both.
pub fn fuse(rw: &mut Rewriter, consumer: Generic, position: usize) -> Matched<Generic> {
    require(position < consumer.inputs(rw).len(), "it has no such input")?;
    rw.focus(consumer.op());
    let fused = consumer.operand(rw, position);
    let producer: Generic = rw.producer(fused, "no input comes from a `linalg.generic`")?;
    let theirs = producer.indexing(rw);
    let ours = consumer.indexing(rw);
    let made = producer.inputs(rw).len();
    require(
        producer.results(rw).iter().flat_map(|result| result.uses(rw)).take(2).count() == 1,
        "the producer has other uses",
    )?;
    require(!theirs.reduces.contains(&true), "the producer reduces")?;
    require(producer.pre_order(rw).nth(MAX_OPS).is_none(), "the producer has too many ops")?;
    require(producer.is_effect_free(rw), "the producer touches memory")?;
    let order =
        theirs.maps[made + fused.position(rw)].picked().filter(|order| order.len() == theirs.reduces.len());
    let order = order.or_miss("the producer does not write each element once")?;
    let inverse = AffineMap::picking(
        order.len(),
        (0..order.len()).filter_map(|at| order.iter().position(|&other| other == at)),
    );
    let loops = inverse.after(&ours.maps[position]);

    // An output of the producer stays if its body reads it, or if it alone gives a loop its size.
    let mut is_kept: List<bool> = List::from_elem(true, theirs.maps.len());
    for index in (made..is_kept.len()).filter(|&index| !producer.reads(rw, index)) {
        try_drop(&theirs, &mut is_kept, index);
    }
    let mut taken = keep(producer.operand_slice(rw), &is_kept).into_vec();
    let mut taken_maps: Vec<_> =
        without(&theirs, &is_kept).maps.iter().map(|map| map.after(&loops)).collect();
    // Where the consumer comes back to an element, that output must be an input, to be read as it was.
    let is_once = loops.picked().is_some_and(|picked| picked.len() == ours.reduces.len());
    let is_read = (made..is_kept.len()).any(|index| producer.reads(rw, index));
    let split = if is_read && !is_once { taken.len() } else { made };
    let mut operands = consumer.operands(rw).into_vec();
    let mut maps = ours.maps.clone();
    let inputs = consumer.inputs(rw).len();
    let extra = taken.len() - split;
    operands.splice(inputs..inputs, taken.split_off(split));
    operands.splice(position..=position, taken);
    maps.splice(inputs..inputs, taken_maps.split_off(split));
    maps.splice(position..=position, taken_maps);
    let indexing = Indexing { maps, ..ours };
    let inputs = inputs - 1 + split;
    let mut gives_size = List::from_elem(true, operands.len());
    gives_size[inputs..inputs + extra].fill(!indexing.reduces.contains(&true));
    require(without(&indexing, &gives_size).extents().is_some(), "some loop would lose its size")?;
    require(
        indexing.maps.iter().flat_map(|map| &map.results).all(|index| index.is_small()),
        "an index would grow too large",
    )?;

    // The producer's block becomes the new body, so that a long chain is not copied again and again.
    let new = Generic::build(rw, &operands[..inputs], &operands[inputs..], &indexing);
    let first = body_of(rw, producer.body(rw))?;
    let second = body_of(rw, consumer.body(rw))?;
    let old = first.block.arguments(rw);
    rw.move_block(first.block, new.body(rw), None);
    let loc = new.loc(rw);
    let add = |&operand: &Value| rw.add_argument(first.block, linalg::element(rw, operand), loc);
    let mut arguments: Vec<Value> = operands.iter().map(add).collect();
    let later: Vec<Value> = arguments.drain(inputs..inputs + extra).collect();
    for (old, new) in
        keep(&old, &is_kept).into_iter().zip(arguments.drain(position..position + split).chain(later))
    {
        rw.replace_value(old, new);
    }
    rw.erase_arguments(first.block, |index| index < old.len());
    let asked = new.loop_indices(rw);
    let wanted = if asked.is_empty() { 0 } else { loops.dims as usize };
    rw.set_place(Place::Start(first.block));
    let indices: List<Value> = (0..wanted).map(|at| rw.value(LoopIndex::new(rw, at))).collect();
    for index in asked {
        let own = Applied::new(&loops, &indices).with_results(&loops.results[index.dim(rw) as usize..][..1]);
        rw.replace_with(index, Apply::new(own))?;
    }
    arguments.insert(position, first.end.operand(rw, fused.position(rw)));
    let mut elements = keep(first.end.operand_slice(rw), &is_kept[made..]);
    elements.truncate(extra);
    elements.extend(second.inline(rw, Place::Before(first.end), &arguments));
    rw.set_operands(first.end, &elements);
    rw.replace(consumer, new.results(rw).into_iter().skip(extra))?;
    rw.erase(producer);
    Ok(new)
}

patterns!(
    /// generic(g, generic(f, t))  =>  generic(g ∘ f, t)
    fn fuse_producer(rw: &mut Rewriter, op: Generic) -> Matched {
        let mut outcome = miss("no input comes from a `linalg.generic`");
        for position in 0..op.inputs(rw).len() {
            if outcome.is_err() && op.operand(rw, position).producer::<Generic>(rw).is_some() {
                outcome = fuse(rw, op, position).map(drop);
            }
        }
        outcome
    }
);
