//! The loop whose iterations are threads, which each write a part of shared tensors.

use irlab_base::arith::ToValue;
use irlab_ir::OPERAND_SIZES;
use irlab_kit::body::parse_results;
use irlab_kit::checks::match_types;
use irlab_kit::flow;
use irlab_kit::loops::LoopLike;
use irlab_kit::prelude::*;
use irlab_kit::shapes::{ReifyResultShapes, ResultShape};

use super::iteration::{Bounds, Carried, Trips, parse_induction_variables, parse_per_variable};
use crate::tensor::{self, InsertSlice, ParallelInsertSlice};

ops! {
    /// Runs its body for each point of a grid at once. Each run may write a part of the shared outputs.
    Forall = "scf.forall": RecursiveMemoryEffects + AllocationScope {
        operands: { lower: [Index], upper: [Index], step: [Index], outputs: [RankedTensor] }
        results: { results: [Any] }
        properties: {
            static_lower as "staticLowerBound": I64Array,
            static_upper as "staticUpperBound": I64Array,
            static_step as "staticStep": I64Array,
            mapping: Optional(Array),
        }
        regions: { body: OneBlock }
        terminator: InParallel,
        implements: LoopLike {
            is_parallel: true,
            is_sure_to_run: |ir, op, _| op.cast::<Forall>(ir).is_some_and(|op| Bounds::have_a_point(ir, &op.bounds(ir))),
        },
        syntax: (parse, print),
        verify: verify,
        implements: ReifyResultShapes(|ir, op, result| Some(ResultShape::Like(op.cast::<Forall>(ir)?.outputs(ir)[result.position(ir)]))),
    }

    /// Ends the body of `scf.forall`, with the ops that write to the shared outputs.
    InParallel = "scf.forall.in_parallel": Pure + Terminator + GraphRegions + NoTerminator {
        regions: { body: OneBlock }
        parents: [Forall],
        format: "$body attr-dict",
        verify: verify_writes,
    }
}

const STATIC_PARTS: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];

impl Forall {
    fn parts(self, ir: &Ir) -> [(List<i64>, List<Value>); 3] {
        [
            (self.static_lower(ir), self.lower(ir)),
            (self.static_upper(ir), self.upper(ir)),
            (self.static_step(ir), self.step(ir)),
        ]
    }

    pub fn bounds(self, ir: &Ir) -> List<Bounds> {
        Bounds::zip(self.parts(ir).map(|(integers, values)| OpFoldResult::list(&integers, &values)))
    }

    fn set_operands(self, rw: &mut Rewriter, bounds: &[Bounds], outputs: &[Value]) {
        let (operands, properties) = encode(rw, bounds, outputs);
        rw.set_operands(self.op(), &operands);
        for (name, value) in properties {
            rw.set_attribute(self.op(), name, Some(value));
        }
    }

    /// The ops that write to the argument for a shared output.
    pub fn writes(self, ir: &Ir, shared: Value) -> List<ParallelInsertSlice> {
        shared.uses(ir).filter(|found| found.index == 1).filter_map(|found| found.op.cast(ir)).collect()
    }

    fn is_mapped(self, ir: &Ir) -> bool {
        self.mapping(ir).is_some_and(|mapping| !mapping.is_empty())
    }
}

/// The operands and properties of a loop with these bounds and outputs.
fn encode(cx: &Context, bounds: &[Bounds], outputs: &[Value]) -> (List<Value>, List<(&'static str, Attr)>) {
    let mut operands = List::new();
    let mut sizes = List::new();
    let mut properties = List::new();
    for (name, part) in STATIC_PARTS.into_iter().zip(Bounds::unzip(bounds)) {
        let (integers, values) = OpFoldResult::split(&part);
        properties.push((name, cx.int_array(64, integers)));
        sizes.push(values.len() as i64);
        operands.extend(values);
    }
    operands.extend_from_slice(outputs);
    properties.push((OPERAND_SIZES, cx.int_array(32, sizes.into_iter().chain([outputs.len() as i64]))));
    (operands, properties)
}

fn from_zero(upper: OpFoldResult) -> Bounds {
    Bounds { lower: OpFoldResult::Static(0), upper, step: OpFoldResult::Static(1) }
}

/// `(%i) in (%n) shared_outs(%o = %t) -> (tensor<?xf32>) {…}`, or with `= (…) to (…) step (…)`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let arguments = parse_header(p, state)?;
    p.terminated_region(state, &arguments)?;
    p.attr_dict(state)
}

/// Not inlined, so that the frame that stays on the stack while the body is parsed is small.
#[inline(never)]
fn parse_header<'c>(p: &mut Parser<'c>, state: &mut OpState) -> Result<Vec<Argument<'c>>> {
    let mut arguments = parse_induction_variables(p)?;
    let rank = arguments.len();
    let is_short = p.at("in");
    let mut part = |keyword| parse_per_variable(p, keyword, rank);
    let bounds = if is_short {
        part("in")?.into_iter().map(from_zero).collect()
    } else {
        Bounds::zip([part("=")?, part("to")?, part("step")?])
    };
    let mut outputs = List::new();
    if p.eat("shared_outs") {
        let carried = Carried::parse(p)?;
        parse_results(p, state)?;
        carried.resolve(p, &state.results, &mut outputs, &mut arguments)?;
    }
    let properties;
    (state.operands, properties) = encode(p.cx, &bounds, &outputs);
    for (name, value) in properties {
        state.set(p.cx, name, value);
    }
    Ok(arguments)
}

fn print(p: &mut Printer, ir: &Ir, op: Forall) {
    let bounds = op.bounds(ir);
    let arguments = entry_arguments(ir, op.body(ir));
    let (variables, shared) = arguments.split_at(bounds.len());
    let [lower, upper, step] = Bounds::unzip(&bounds);
    p.put(" (").put(variables);
    if bounds.iter().all(|bounds| (bounds.lower.constant(ir), bounds.step.constant(ir)) == (Some(0), Some(1)))
    {
        p.put(") in (").put(upper).put(")");
    } else {
        p.put(") = (").put(lower).put(") to (").put(upper).put(") step (").put(step).put(")");
    }
    Carried::print(p, " shared_outs", shared, &op.outputs(ir));
    if !shared.is_empty() {
        p.put(" -> (").put(op.result_types(ir)).put(")");
    }
    let style = if shared.is_empty() { RegionStyle::Declared } else { RegionStyle::Terminated };
    p.put(" ").region(op.body(ir), style).attr_dict(op.op(), &STATIC_PARTS);
}

fn verify(ir: &Ir, op: Forall) -> Result {
    let rank = op.static_lower(ir).len();
    let outputs = ir.types(&op.outputs(ir));
    match_types("result", &op.result_types(ir), "its outputs need", &outputs)?;
    let wanted: List<Type> = std::iter::repeat_n(ir.index_type(), rank).chain(outputs).collect();
    match_types(
        "block argument",
        &ir.types(&entry_arguments(ir, op.body(ir))),
        "its bounds and outputs need",
        &wanted,
    )?;
    let mapping = op.mapping(ir).unwrap_or_default();
    ensure!(mapping.is_empty() || mapping.len() == rank, "mapping attribute size must match op rank");
    ensure!(
        mapping.iter().all(|attr| attr.is::<OpaqueAttr>(ir)),
        "attribute `mapping` must list device mappings, such as `#gpu.thread<x>`"
    );
    let parts = ["lower bound", "upper bound", "step"].into_iter().zip(op.parts(ir));
    parts
        .into_iter()
        .try_for_each(|(noun, (integers, values))| OpFoldResult::verify_list(noun, rank, &integers, &values))
}

fn verify_writes(ir: &Ir, end: InParallel) -> Result {
    for op in end.body(ir).ops(ir).filter(|op| op.def(ir).is_registered()) {
        let Some(write) = op.cast::<ParallelInsertSlice>(ir) else {
            bail!("expected only ops that write to the shared outputs, not `{}`", op.name(ir))
        };
        let is_shared = write.dest(ir).defining_op(ir).is_none() && write.dest(ir).block(ir) == end.block(ir);
        ensure!(is_shared, at op.span(ir), "`{}` may only insert into an output block argument", op.name(ir));
    }
    Ok(())
}

patterns!(
    /// forall shared_outs(cast(t))  =>  cast(forall shared_outs(t)), where the cast only forgets
    fn share_before_cast(rw: &mut Rewriter, op: Forall) -> Matched {
        let outputs = op.outputs(rw);
        let better: List<Value> =
            outputs.iter().map(|&output| tensor::better_known(rw, output).unwrap_or(output)).collect();
        require(better != outputs, "no output is a cast that only forgets")?;
        let inner = body_of(rw, op.body(rw))?;
        let bounds = op.bounds(rw);
        op.set_operands(rw, &bounds, &better);
        for index in (0..outputs.len()).filter(|&index| better[index] != outputs[index]) {
            let shared = inner.block.argument(rw, bounds.len() + index);
            let ty = better[index].ty(rw);
            let writes = op.writes(rw, shared);
            tensor::retype(rw, shared, ty, Place::Start(inner.block));
            for write in writes {
                rw.set_operand(write, 1, shared);
            }
            tensor::retype(rw, op.result_at(rw, index), ty, Place::After(op.op()));
        }
        Ok(())
    }

    /// A bound that is a constant  =>  a static bound
    fn make_bounds_static(rw: &mut Rewriter, op: Forall) -> Matched {
        require(op.operand_slice(rw).len() > op.op().results(rw).len(), "all bounds are static")?;
        let bounds = op.bounds(rw);
        let folded = Bounds::zip(
            Bounds::unzip(&bounds).map(|part| part.iter().map(|bound| bound.folded(rw)).collect()),
        );
        require(folded != bounds, "no bound is a constant")?;
        op.set_operands(rw, &folded, &op.outputs(rw));
        Ok(())
    }

    /// A shared output that is never written, or whose result is not used  =>  its initial tensor
    fn drop_unwritten_outputs(rw: &mut Rewriter, op: Forall) -> Matched {
        require(op.op().results(rw).len() > 0, "it has no outputs")?;
        let inner = body_of(rw, op.body(rw))?;
        let bounds = op.bounds(rw);
        let outputs = op.outputs(rw);
        let shared = |rw: &Rewriter, index| inner.block.argument(rw, bounds.len() + index);
        let is_written: List<bool> = (0..outputs.len())
            .map(|index| op.result_at(rw, index).is_used(rw) && !op.writes(rw, shared(rw, index)).is_empty())
            .collect();
        require(is_written.contains(&false), "each output is written")?;
        for (index, &output) in outputs.iter().enumerate().filter(|&(index, _)| !is_written[index]) {
            for write in op.writes(rw, shared(rw, index)) {
                rw.erase(write);
            }
            rw.replace_uses(shared(rw, index), output);
            rw.replace_uses(op.result_at(rw, index), output);
        }
        rw.erase_arguments(inner.block, |index| index >= bounds.len() && !is_written[index - bounds.len()]);
        let written = |values: List<Value>| -> List<Value> {
            values.into_iter().zip(&is_written).filter(|pair| *pair.1).map(|pair| pair.0).collect()
        };
        op.set_operands(rw, &bounds, &written(outputs.clone()));
        flow::rebuild(rw, op.op(), &written(op.results(rw)), &[]);
        Ok(())
    }

    /// An unmapped forall with a dimension that is empty  =>  its outputs
    fn erase_empty_forall(rw: &mut Rewriter, op: Forall) -> Matched {
        require(!op.is_mapped(rw), "its dimensions are mapped to a device")?;
        let is_empty =
            op.bounds(rw).iter().any(|bounds| bounds.trips(rw, Reading::Signed) == Some(Trips::Never));
        require(is_empty, "no dimension is known to be empty")?;
        rw.replace(op, op.outputs(rw))
    }

    /// The variable of a dimension that has one point  =>  its lower bound; unless mapped, the dimension goes
    fn fix_single_point_variables(rw: &mut Rewriter, op: Forall) -> Matched {
        let inner = body_of(rw, op.body(rw))?;
        let mut bounds = op.bounds(rw);
        let before = rw.revision();
        let is_single: List<bool> =
            bounds.iter().map(|bounds| bounds.trips(rw, Reading::Signed) == Some(Trips::Once)).collect();
        require(
            is_single.is_empty() || is_single.contains(&true),
            "no dimension is known to have just one point",
        )?;
        for (index, variable) in inner.block.arguments(rw).into_iter().enumerate().take(bounds.len()) {
            if is_single[index] && variable.is_used(rw) {
                let lower = bounds[index].lower.value(rw);
                rw.replace_uses(variable, lower);
            }
        }
        let writes: Option<List<ParallelInsertSlice>> =
            inner.end.pre_order(rw).skip(1).map(|write| write.cast(rw)).collect();
        if let Some(writes) = writes.filter(|_| !op.is_mapped(rw) && !is_single.contains(&false)) {
            rw.erase_arguments(inner.block, |index| index < bounds.len());
            let mut results = inner.block.arguments(rw);
            rw.set_place(Place::Before(inner.end));
            for write in writes {
                let result = &mut results[write.dest(rw).position(rw)];
                *result = rw.value(write.slice(rw).draft_after::<InsertSlice>(&[write.source(rw), *result]));
            }
            rw.set_operands(inner.end, &results);
            return inner.replace(rw, op, &op.outputs(rw));
        }
        if !op.is_mapped(rw) && is_single.contains(&false) {
            rw.erase_arguments(inner.block, |index| is_single.get(index) == Some(&true));
            let mut is_single = is_single.iter();
            bounds.retain(|_| is_single.next() == Some(&false));
            op.set_operands(rw, &bounds, &op.outputs(rw));
        }
        require(rw.revision() != before, "no variable of a dimension with one point is used")
    }
);
