//! The ops that compute producers inside the loops that use their results.

use irlab_linalg::transforms::fuse::{fuse_into, tile_and_fuse};
use irlab_linalg::transforms::interchange::is_permutation;
use irlab_linalg::transforms::tile::{Loops, Options};

use super::sizes::*;
use super::tiling::{results_of, verify_loop_count, warn_of_reductions};
use super::*;

ops! {
    /// Tiles ops, and fuses into their loops the ops that they get their operands from.
    Fuse = "transform.structured.fuse": Consuming {
        operands: { tile_sizes: [Held], tile_interchange: [Held] }
        results: { transformed: OpHandle, loops: [OpHandle] }
        properties: { static_tile_sizes: Optional(Sizes), static_tile_interchange: Optional(Sizes), apply_cleanup: Flag, use_forall: Flag }
        format: "$target oilist(`tile_sizes` ` ` `[` mixed($tile_sizes, $static_tile_sizes) `]` \
            | `interchange` ` ` `[` mixed($tile_interchange, $static_tile_interchange) `]`) attr-dict `:` functional-type(operands, results)",
        verify: verify_fuse,
        implements: NAMED_GROUPS,
        implements: apply!(fuse),
    }

    /// Computes inside a loop the slices that it takes of the results of some ops.
    FuseInto = "transform.structured.fuse_into_containing_op": Consuming {
        operands: { containing_op: OpHandle }
        results: { fused_op: OpHandle, new_containing_op: OpHandle }
        format: "$target `into` $containing_op attr-dict `:` functional-type(operands, results)",
        implements: NAMED_GROUPS,
        implements: AllowsRepeats,
        implements: apply!(fuse_producers),
    }
}

fn verify_fuse(ir: &Ir, op: Fuse) -> Result {
    let [sizes, order] =
        [op.static_tile_sizes(ir), op.static_tile_interchange(ir)].map(Option::unwrap_or_default);
    verify_sizes(&sizes, &op.tile_sizes(ir))?;
    verify_sizes(&order, &op.tile_interchange(ir))?;
    ensure!(order.contains(&DYNAMIC) || is_permutation(&order), "expects interchange to be a permutation");
    verify_loop_count(&sizes, if op.use_forall(ir) { 1 } else { usize::MAX }, op.loops(ir).len())
}

fn fuse(it: &mut Interpreter, rw: &mut Rewriter, op: Fuse) -> Outcome {
    let sizes =
        sizes_by_target(it, rw, op.op(), &op.static_tile_sizes(rw).unwrap_or_default(), &op.tile_sizes(rw))?;
    let orders = sizes_by_target(
        it,
        rw,
        op.op(),
        &op.static_tile_interchange(rw).unwrap_or_default(),
        &op.tile_interchange(rw),
    )?;
    let loops = if op.use_forall(rw) { Loops::Forall } else { Loops::For };
    it.each(rw, op.op(), "tile and fuse", &mut |rw, target| {
        let options =
            Options { loops, sizes: &sizes.of(rw, target)?, interchange: &orders.constants(rw, target)? };
        warn_of_reductions(rw, target, &options)?;
        tile_and_fuse(rw, target, &options, op.apply_cleanup(rw)).map(results_of)
    })
}

fn fuse_producers(it: &mut Interpreter, rw: &mut Rewriter, op: FuseInto) -> Outcome {
    let mut around = it.only_op(rw, op.containing_op(rw))?;
    let mut producers = it.ops(rw, op.target(rw));
    let mut seen = rustc_hash::FxHashSet::default();
    producers.retain(|&producer| seen.insert(producer));
    attempt(rw, op.op(), |rw| {
        let mut fused = Vec::new();
        while !producers.is_empty() {
            let uses = |producer: Op| {
                producer
                    .results(rw)
                    .flat_map(|result| result.users(rw))
                    .filter(|&user| around.contains(rw, user))
                    .count()
            };
            let Some(at) = producers.iter().position(|&producer| uses(producer) > 0) else {
                let error = error!(
                    "could not find next producer to fuse into container: it does not use `{}`",
                    producers[0].name(rw)
                );
                return Err(error.note(producers[0].span(rw), message!("this is the op")).into());
            };
            let producer = if uses(producers[at]) == 1 { producers.remove(at) } else { producers[at] };
            let (new, container) =
                fuse_into(rw, producer, around).map_err(|reason| refusal(rw, "fuse", producer, &reason))?;
            fused.push(new);
            around = container;
            rw.check_limits()?;
        }
        Ok(vec![payload_of(fused), payload_of([around])])
    })
}
