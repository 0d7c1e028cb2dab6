//! The loop whose iterations are independent, but for the values that they reduce.

use irlab_ir::OPERAND_SIZES;
use irlab_kit::body::parse_results;
use irlab_kit::checks::match_types;
use irlab_kit::loops::LoopLike;
use irlab_kit::prelude::*;

use super::iteration::{Bounds, Trips, parse_induction_variables, parse_per_variable};

ops! {
    /// Runs its body for each point of a grid, in any order, and reduces the values that they give.
    Parallel = "scf.parallel": RecursiveMemoryEffects + AllocationScope {
        operands: { lower: [Index], upper: [Index], step: [Index], initial: [Any] }
        results: { results: [Any] }
        regions: { body: OneBlock }
        terminator: Reduce,
        implements: LoopLike {
            is_parallel: true,
            is_sure_to_run: |ir, op, _| op.cast::<Parallel>(ir).is_some_and(|op| Bounds::have_a_point(ir, &op.bounds(ir))),
        },
        syntax: (parse, print),
        verify: verify,
    }

    /// Ends the body of a parallel loop, with a region for each value that says how two are combined.
    Reduce = "scf.reduce": Terminator + RecursiveMemoryEffects {
        operands: { values: [Any] }
        regions: { reductions: [OneBlock] }
        parents: [Parallel],
        format: "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict",
        verify_regions: verify_reduce,
    }

    /// Gives the combination of two values.
    ReduceReturn = "scf.reduce.return": Pure + Terminator {
        operands: { value: Any }
        parents: [Reduce],
        format: "$value attr-dict `:` type($value)",
        verify: verify_return,
    }
}

impl Parallel {
    pub fn bounds(self, ir: &Ir) -> List<Bounds> {
        Bounds::zip(
            [self.lower(ir), self.upper(ir), self.step(ir)]
                .map(|values| values.into_iter().map(OpFoldResult::Dynamic).collect()),
        )
    }

    pub fn new(bounds: &[Bounds], initial: &[Value]) -> Draft<Self> {
        let [lower, upper, step] = Bounds::unzip(bounds).map(|part| OpFoldResult::split(&part).1);
        Self::draft().lower(&lower).upper(&upper).step(&step).initial(initial)
    }
}

/// `(%i) = (%a) to (%b) step (%c) init (%x) -> f32 {…}`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let variables = parse_header(p, state)?;
    p.terminated_region(state, &variables)?;
    p.attr_dict(state)
}

/// Not inlined, so that the frame that stays on the stack while the body is parsed is small.
#[inline(never)]
fn parse_header<'c>(p: &mut Parser<'c>, state: &mut OpState) -> Result<Vec<Argument<'c>>> {
    let variables = parse_induction_variables(p)?;
    for keyword in ["=", "to", "step"] {
        let start = p.span();
        let (_, values) = OpFoldResult::split(&parse_per_variable(p, keyword, variables.len())?);
        ensure!(values.len() == variables.len(), at p.span_since(start), "expected SSA operands: make the numbers `arith.constant`s");
        state.operands.extend(values);
    }
    let initial = if p.eat("init") { p.operands_in("(", ")")? } else { List::new() };
    parse_results(p, state)?;
    p.resolve_all(&initial, &state.results, &mut state.operands)?;
    let sizes = [variables.len(), variables.len(), variables.len(), initial.len()];
    state.set(p.cx, OPERAND_SIZES, p.cx.int_array(32, sizes.map(|size| size as i64)));
    Ok(variables)
}

fn print(p: &mut Printer, ir: &Ir, op: Parallel) {
    p.put(" (").put(entry_arguments(ir, op.body(ir))).put(") = (").put(op.lower(ir));
    p.put(") to (").put(op.upper(ir)).put(") step (").put(op.step(ir)).put(")");
    if !op.initial(ir).is_empty() {
        p.put(" init (").put(op.initial(ir)).put(") -> ").result_types(&op.result_types(ir));
    }
    p.put(" ").region(op.body(ir), RegionStyle::Terminated).attr_dict(op.op(), &[]);
}

fn verify(ir: &Ir, op: Parallel) -> Result {
    let steps = op.step(ir);
    let variables = entry_arguments(ir, op.body(ir));
    ensure!(!steps.is_empty(), "needs at least one tuple element for lowerBound, upperBound and step");
    ensure!(
        op.lower(ir).len() == steps.len() && op.upper(ir).len() == steps.len(),
        "needs two bounds for each step"
    );
    ensure!(
        steps.iter().all(|step| step.constant_int(ir).is_none_or(|step| step > 0)),
        "constant step operand must be positive"
    );
    match_types("induction variable", &ir.types(&variables), "its steps need", &ir.types(&steps))?;
    let end = Body::of(ir, op.body(ir)).and_then(|body| body.end.cast::<Reduce>(ir));
    let Some(reduce) = end else { bail!("expects body to terminate with `scf.reduce`") };
    let results = op.result_types(ir);
    ensure!(
        results.len() == reduce.reductions(ir).len(),
        "has {}, but {}",
        count(results.len(), "result"),
        count(reduce.reductions(ir).len(), "reduction")
    );
    match_types("initial value", &ir.types(&op.initial(ir)), "its results need", &results)?;
    match_types("operand", &ir.types(&reduce.values(ir)), "the loop's results need", &results).map_err(
        |mut error| {
            error.message = message!("`scf.reduce` {}", error.message.clone());
            error.at(reduce.span(ir))
        },
    )
}

fn verify_reduce(ir: &Ir, reduce: Reduce) -> Result {
    for (value, region) in reduce.values(ir).into_iter().zip(reduce.reductions(ir)) {
        match_types(
            "block argument",
            &ir.types(&entry_arguments(ir, region)),
            "a reduction takes",
            &[value.ty(ir); 2],
        )?;
        let is_ended = Body::of(ir, region).is_some_and(|body| body.end.is::<ReduceReturn>(ir));
        ensure!(is_ended, "reduction bodies must be terminated with an `scf.reduce.return` op");
    }
    Ok(())
}

fn verify_return(ir: &Ir, end: ReduceReturn) -> Result {
    let wanted =
        end.block(ir).and_then(|block| block.argument_slice(ir).first()).map(|argument| argument.ty(ir));
    let Some(wanted) = wanted else { return Ok(()) };
    match_types("operand", &[end.value(ir).ty(ir)], "the reduction's inputs are", &[wanted])
}

patterns!(
    /// A parallel loop with a dimension that is empty  =>  its initial values
    fn erase_empty_grid(rw: &mut Rewriter, op: Parallel) -> Matched {
        let is_empty =
            op.bounds(rw).iter().any(|bounds| bounds.trips(rw, Reading::Signed) == Some(Trips::Never));
        require(is_empty, "no dimension is known to be empty")?;
        rw.replace(op, op.initial(rw))
    }

    /// A dimension of a parallel loop that has one point  =>  its lower bound
    fn drop_single_point_dimensions(rw: &mut Rewriter, op: Parallel) -> Matched {
        let bounds = op.bounds(rw);
        let inner = body_of(rw, op.body(rw))?;
        let is_single: List<bool> =
            bounds.iter().map(|bounds| bounds.trips(rw, Reading::Signed) == Some(Trips::Once)).collect();
        require(is_single.contains(&true), "no dimension is known to have just one point")?;
        let kept: List<Bounds> = bounds
            .iter()
            .zip(&is_single)
            .filter(|(_, is_single)| !**is_single)
            .map(|(&kept, _)| kept)
            .collect();
        if kept.is_empty() {
            rw.inline_block(inner.block, Place::Before(op.op()), &op.lower(rw));
            let mut results = List::new();
            for (index, initial) in op.initial(rw).into_iter().enumerate() {
                let pair = [initial, inner.end.operand(rw, index)];
                results.extend(body_of(rw, inner.end.regions(rw)[index])?.inline(
                    rw,
                    Place::Before(op.op()),
                    &pair,
                ));
            }
            rw.erase(inner.end);
            return rw.replace(op, results);
        }
        for (index, lower) in op.lower(rw).into_iter().enumerate().filter(|&(index, _)| is_single[index]) {
            rw.replace_uses(inner.block.argument(rw, index), lower);
        }
        rw.erase_arguments(inner.block, |index| is_single[index]);
        let smaller = rw.create(Parallel::new(&kept, &op.initial(rw)).results(&op.result_types(rw)));
        rw.move_block(inner.block, smaller.body(rw), None);
        rw.replace(op, smaller.results(rw))
    }

    /// parallel (i) { parallel (j) {x} }  =>  parallel (i, j) {x}
    fn merge_nested_grids(rw: &mut Rewriter, outer: Parallel) -> Matched {
        let around = body_of(rw, outer.body(rw))?;
        let inner: Parallel = around.only_op(rw).or_miss("its body is not just a parallel loop")?;
        require(
            inner.operand_slice(rw).iter().all(|bound| bound.block(rw) != Some(around.block)),
            "the inner bounds vary",
        )?;
        require(outer.initial(rw).is_empty() && inner.initial(rw).is_empty(), "a loop reduces values")?;
        let bounds = [outer.bounds(rw), inner.bounds(rw)].concat();
        let merged = rw.create(Parallel::new(&bounds, &[]).results(&[]));
        let block = rw.append_block(merged.body(rw), &vec![rw.index_type(); bounds.len()]);
        let inside = body_of(rw, inner.body(rw))?.block;
        for (old, new) in
            [around.block.arguments(rw), inside.arguments(rw)].concat().into_iter().zip(block.arguments(rw))
        {
            rw.replace_value(old, new);
        }
        rw.inline_block(inside, Place::End(block), &[]);
        rw.replace(outer, [])
    }
);
