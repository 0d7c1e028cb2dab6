//! The ops that tile, split and fuse.

use irlab_base::arith::{MulI, ToValue};
use irlab_ir::Severity;
use irlab_linalg::transforms::fuse::{fuse_into, tile_and_fuse};
use irlab_linalg::transforms::interchange::is_permutation;
use irlab_linalg::transforms::reduction::{Accumulation, tile_reduction};
use irlab_linalg::transforms::tile::{Loops, Nest, Options, normalize, tile};
use irlab_linalg::transforms::{split::split, tiling::Tiling};
use irlab_structured::vector::VScale;

use super::sizes::*;
use super::*;

ops! {
    /// Tiles ops into nests of `scf.for`. A size of 0 leaves a loop whole.
    TileUsingFor = "transform.structured.tile_using_for": Consuming {
        operands: { dynamic_sizes: [Held] }
        results: { tiled_linalg_op: OpHandle, loops: [OpHandle] }
        properties: { static_sizes: Optional(Sizes), interchange: Optional(Sizes), scalable_sizes: Optional(Scalable) }
        syntax: (parse_tile, print_tile),
        verify: verify_tile,
        implements: NAMED_GROUPS,
        implements: apply!(tile_using_for),
    }

    /// Tiles ops into an `scf.forall`, by the sizes of the tiles or by their numbers.
    TileUsingForall = "transform.structured.tile_using_forall": Consuming {
        operands: { num_threads: [Held], tile_sizes: [Held], packed_num_threads: Optional(Held), packed_tile_sizes: Optional(Held) }
        results: { tiled_op: OpHandle, forall_op: OpHandle }
        properties: { static_num_threads: Optional(Sizes), static_tile_sizes: Optional(Sizes), mapping: Optional(Array) }
        format: "$target oilist(`num_threads` ` ` (`*` `` `(` $packed_num_threads^ `)`) : (`` `[` mixed($num_threads, $static_num_threads) `]`)? \
            | `tile_sizes` ` ` (`*` `` `(` $packed_tile_sizes^ `)`) : (`` `[` mixed($tile_sizes, $static_tile_sizes) `]`)?) \
            (`(` `mapping` `=` $mapping^ `)`)? attr-dict `:` functional-type(operands, results)",
        verify: verify_forall,
        implements: NAMED_GROUPS,
        implements: apply!(tile_using_forall),
    }

    /// Tiles reductions, with a partial result for each point of a tile, and combines those afterwards.
    TileReduction = "transform.structured.tile_reduction_using_for": Consuming {
        results: { fill_op: [OpHandle], split_op: OpHandle, combining_op: OpHandle, for_op: OpHandle }
        properties: { reduction_dims: NumberList, tile_sizes: NumberList }
        format: "$target (`reduction_dims` `=` $reduction_dims^)? `by` `tile_sizes` `=` $tile_sizes attr-dict `:` functional-type(operands, results)",
        implements: NAMED_GROUPS,
        implements: apply!(tile_reductions),
    }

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

    /// Splits one loop of each op in two, or with `multiway` that of one op into parts of several sizes.
    Split = "transform.structured.split": Consuming {
        operands: { dynamic_chunk_sizes: Optional(Held) }
        results: { split_list: OpHandle }
        properties: { dimension: Int64, static_chunk_sizes: Int64, multiway: Flag }
        syntax: (parse_split, print_split),
        verify: |ir: &Ir, op: Split| verify_sizes(&[op.static_chunk_sizes(ir)], op.dynamic_chunk_sizes(ir).as_slice()),
        implements: apply!(split_ops),
    }
}

/// `%op tile_sizes [4, %n, [8]] interchange = [1, 0] : (a, n) -> (a, …)`
fn parse_tile(p: &mut Parser, state: &mut OpState) -> Result {
    let mut operands = List::from_slice(&[p.operand()?]);
    p.expect("tile_sizes")?;
    parse_scalable(p, state, "static_sizes", &mut operands)?;
    if p.eat("interchange") {
        p.expect("=")?;
        let order = p.list("[", "]", |r| r.integer())?;
        state.set(p.cx, "interchange", p.cx.int_array(64, order));
    }
    p.attr_dict(state)?;
    syntax::parse_signature(p, state, &operands)
}

fn print_tile(p: &mut Printer, ir: &Ir, op: TileUsingFor) {
    p.put(" ").put(op.target(ir)).put(" tile_sizes ");
    print_scalable(
        p,
        &op.static_sizes(ir).unwrap_or_default(),
        &op.dynamic_sizes(ir),
        &op.scalable_sizes(ir).unwrap_or_default(),
    );
    if let Some(order) = op.interchange(ir).filter(|order| !order.is_empty()) {
        p.put(" interchange = [").put(order).put("]");
    }
    syntax::print_signature(
        p.attr_dict(op.op(), &["static_sizes", "interchange", "scalable_sizes"]),
        ir,
        op.op(),
    );
}

fn verify_loop_count(sizes: &[i64], most: usize, results: usize) -> Result {
    let loops = sizes.iter().filter(|&&size| size != 0).count().min(most);
    ensure!(
        loops == results,
        "expected number of loops to tile ({}) to match number of `loops` results ({})",
        loops,
        results
    );
    Ok(())
}

fn verify_tile(ir: &Ir, op: TileUsingFor) -> Result {
    let sizes = op.static_sizes(ir).unwrap_or_default();
    verify_sizes(&sizes, &op.dynamic_sizes(ir))?;
    ensure!(
        op.scalable_sizes(ir).unwrap_or_default().len() == sizes.len(),
        "expected the same number of sizes and scalable sizes"
    );
    verify_loop_count(&sizes, usize::MAX, op.loops(ir).len())
}

/// The tiled op, and then each loop by itself.
fn results_of(nest: Nest) -> Vec<Vec<Op>> {
    [nest.op].into_iter().chain(nest.loops).map(|op| vec![op]).collect()
}

/// Warns of each reduction that is tiled where that may change the result.
fn warn_of_reductions(rw: &mut Rewriter, target: Op, options: &Options) -> Matched {
    let reduces = (Tiling::of(rw, target)?.reduces)(rw, target);
    let is_safe = options.loops == Loops::For && Structured::of(rw, target).is_some();
    for (at, size) in
        options.sizes.iter().enumerate().filter(|&(at, _)| reduces.get(at) == Some(&true) && !is_safe)
    {
        if size.constant(rw).is_none_or(|size| size > i64::from(options.loops == Loops::Threads)) {
            let warning = match options.loops {
                Loops::For => error!(
                    "tiling changes the result at axis #{}, since each element depends on all of that axis",
                    at
                ),
                _ => error!("tiling is not thread safe at axis #{}", at),
            };
            tell(rw, Severity::Warning, target, warning);
        }
    }
    Ok(())
}

fn tile_using_for(it: &mut Interpreter, rw: &mut Rewriter, op: TileUsingFor) -> Outcome {
    let given =
        sizes_by_target(it, rw, op.op(), &op.static_sizes(rw).unwrap_or_default(), &op.dynamic_sizes(rw))?;
    let interchange = op.interchange(rw).unwrap_or_default();
    it.each(rw, op.op(), "tile", &mut |rw, target| {
        let mut sizes = given.of(rw, target)?;
        for (size, _) in sizes
            .iter_mut()
            .zip(op.scalable_sizes(rw).unwrap_or_default())
            .filter(|&(_, is_scalable)| is_scalable)
        {
            let factors = [size.value(rw), rw.value(VScale::draft())];
            *size = OpFoldResult::Dynamic(rw.value(MulI::of(factors)));
        }
        let options = Options { loops: Loops::For, sizes: &sizes, interchange: &interchange };
        warn_of_reductions(rw, target, &options)?;
        tile(rw, target, &options).map(results_of)
    })
}

fn verify_forall(ir: &Ir, op: TileUsingForall) -> Result {
    let [threads, sizes] =
        [op.static_num_threads(ir), op.static_tile_sizes(ir)].map(Option::unwrap_or_default);
    verify_sizes(&threads, &op.num_threads(ir))?;
    verify_sizes(&sizes, &op.tile_sizes(ir))?;
    let given = [
        !threads.is_empty(),
        !sizes.is_empty(),
        op.packed_num_threads(ir).is_some(),
        op.packed_tile_sizes(ir).is_some(),
    ];
    ensure!(
        given.into_iter().filter(|&it| it).count() == 1,
        "must have either `num_threads` or `tile_sizes`"
    );
    Ok(())
}

fn tile_using_forall(it: &mut Interpreter, rw: &mut Rewriter, op: TileUsingForall) -> Outcome {
    let threads = op.static_num_threads(rw).unwrap_or_default();
    let counts_tiles = !threads.is_empty() || op.packed_num_threads(rw).is_some();
    let integers = if counts_tiles { threads } else { op.static_tile_sizes(rw).unwrap_or_default() };
    let mut given = sizes_by_target(it, rw, op.op(), &integers, &op.operand_slice(rw)[1..])?;
    if let Some(packed) = op.packed_num_threads(rw).or(op.packed_tile_sizes(rw)) {
        let sizes =
            it.items(rw, packed).into_iter().map(|item| size_of(rw, item)).collect::<Outcome<List<_>>>()?;
        given.0.values_mut().for_each(|own| own.clone_from(&sizes));
    }
    it.each(rw, op.op(), "tile", &mut |rw, target| {
        let mut sizes = given.of(rw, target)?;
        sizes.truncate((Tiling::of(rw, target)?.reduces)(rw, target).len());
        let options = Options {
            loops: if counts_tiles { Loops::Threads } else { Loops::Forall },
            sizes: &sizes,
            interchange: &[],
        };
        warn_of_reductions(rw, target, &options)?;
        let nest = tile(rw, target, &options)?;
        if let Some(forall) = nest.loops.first().and_then(|it| it.cast::<irlab_structured::scf::Forall>(rw)) {
            require(
                op.mapping(rw).is_none_or(|mapping| mapping.len() == forall.bounds(rw).len()),
                "`mapping` does not have one entry for each tiled loop",
            )?;
            rw.set_attribute(forall.op(), "mapping", op.attribute(rw, "mapping"));
            normalize(rw, forall)?;
        }
        Ok(results_of(nest))
    })
}

fn tile_reductions(it: &mut Interpreter, rw: &mut Rewriter, op: TileReduction) -> Outcome {
    for target in it.ops(rw, op.target(rw)).into_iter().filter_map(|target| Structured::of(rw, target)) {
        if (0..target.outputs(rw).len()).any(|output| Accumulation::of(rw, target, output).is_none()) {
            let error = error!(
                "failed to get an identity value for this reduction: its body must end in one op such as a sum or a maximum"
            );
            return Err(error
                .at(target.span(rw))
                .note(op.span(rw), message!("it is to be tiled here"))
                .into());
        }
    }
    let sizes: List<_> = op.tile_sizes(rw).into_iter().map(OpFoldResult::Static).collect();
    it.each(rw, op.op(), "tile", &mut |rw, target| {
        require(
            op.results(rw).len() == 2 * target.results(rw).len() + 2,
            "the transform does not have a result for the fill and the merge of each output",
        )?;
        let tiled = tile_reduction(rw, structured(rw, target)?, &sizes, &op.reduction_dims(rw))?;
        let made = [&tiled.fills[..], &[tiled.partial], &tiled.merges, &tiled.loops[..1]].concat();
        Ok(made.into_iter().map(|op| vec![op]).collect())
    })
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
            let new;
            (new, around) =
                fuse_into(rw, producer, around).map_err(|reason| refusal(rw, "fuse", producer, &reason))?;
            fused.push(new);
            rw.check_limits()?;
        }
        Ok(vec![payload_of(fused), payload_of([around])])
    })
}

/// `%op after 4 {dimension = 0} : a`, or with a handle for the 4.
fn parse_split(p: &mut Parser, state: &mut OpState) -> Result {
    let mut operands = List::from_slice(&[p.operand()?]);
    p.expect("after")?;
    let size = if p.token() == Token::Value {
        p.operand().map(|handle| operands.push(handle)).and(Ok(DYNAMIC))?
    } else {
        p.integer()?
    };
    state.set(p.cx, "static_chunk_sizes", p.cx.int_attr(p.cx.int_type(64), size));
    p.attr_dict(state)?;
    syntax::parse_types(p, state, &operands)?;
    state.results = p.builder().types(&state.operands[..1]);
    Ok(())
}

fn print_split(p: &mut Printer, ir: &Ir, op: Split) {
    p.put(" ")
        .put(op.target(ir))
        .put(" after ")
        .put(OpFoldResult::list(&[op.static_chunk_sizes(ir)], op.dynamic_chunk_sizes(ir).as_slice()));
    p.put(" ").attr_dict(op.op(), &["static_chunk_sizes"]).put(" : ").put(ir.types(op.operand_slice(ir)));
}

fn split_ops(it: &mut Interpreter, rw: &mut Rewriter, op: Split) -> Outcome {
    let targets = it.ops(rw, op.target(rw));
    let sizes = match op.dynamic_chunk_sizes(rw) {
        Some(handle) => {
            it.items(rw, handle).into_iter().map(|item| size_of(rw, item)).collect::<Outcome<_>>()?
        }
        None => vec![OpFoldResult::Static(op.static_chunk_sizes(rw)); targets.len()],
    };
    let wanted = if op.multiway(rw) { 1 } else { sizes.len() };
    demand!(
        targets.len() == wanted,
        "expected {} for these split points, but the handle holds {}",
        count(wanted, "target"),
        targets.len()
    );
    attempt(rw, op.op(), |rw| {
        let mut firsts = Vec::new();
        let mut seconds = Vec::new();
        for (at, &size) in sizes.iter().enumerate() {
            let Some(target) = targets.get(at).copied().or_else(|| seconds.pop()) else { break };
            let parts = structured(rw, target).and_then(|_| split(rw, target, op.dimension(rw), size));
            let (first, second) = parts.map_err(|reason| refusal(rw, "split", target, &reason))?;
            firsts.push(first);
            seconds.extend(second);
        }
        demand!(
            op.multiway(rw) || seconds.is_empty() || seconds.len() == firsts.len(),
            "splitting does not produce the second part for a subset of targets"
        );
        Ok(vec![payload_of(firsts.into_iter().chain(seconds))])
    })
}
