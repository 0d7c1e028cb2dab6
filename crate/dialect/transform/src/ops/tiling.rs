//! The ops that tile.

use irlab_base::arith::{MulI, ToValue};
use irlab_ir::Severity;

use irlab_linalg::transforms::reduction::{Accumulation, tile_reduction};
use irlab_linalg::transforms::tile::{Loops, Nest, Options, normalize, tile};
use irlab_linalg::transforms::tiling::Tiling;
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

pub fn verify_loop_count(sizes: &[i64], most: usize, results: usize) -> Result {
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
pub fn results_of(nest: Nest) -> Vec<Vec<Op>> {
    [nest.op].into_iter().chain(nest.loops).map(|op| vec![op]).collect()
}

/// Warns of each reduction that is tiled where that may change the result.
pub fn warn_of_reductions(rw: &mut Rewriter, target: Op, options: &Options) -> Matched {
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
        let sizes = List::from_vec(sizes_in(it, rw, packed)?);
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
