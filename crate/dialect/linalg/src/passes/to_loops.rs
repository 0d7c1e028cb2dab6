//! Spells out structured ops: as `linalg.generic`, or as loops.

use irlab_base::arith::{ToValue, index_constant};
use irlab_ir::Mapping;
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;
use irlab_structured::affine::{self, Applied, Apply};
use irlab_structured::{memref, scf, tensor};

use crate::linalg::{AnyLinalgOp, Generic, LoopIndex, Structured};

pub const GENERALIZE: PassDef = PassDef::new(
    "linalg-generalize-named-ops",
    "Turn each named linalg op into a `linalg.generic`.",
    |cx, _| greedily(cx, &[GENERALIZE_NAMED_OP], Traversal::BottomUp),
)
.function_local()
.titled("LinalgGeneralizeNamedOpsPass");

pub const TO_SCF: PassDef =
    PassDef::new("convert-linalg-to-loops", "Lower linalg ops on buffers to `scf.for` loops.", |cx, _| {
        greedily(cx, &[&[LOWER_TO_LOOPS], TIDY].concat(), Traversal::BottomUp)
    })
    .function_local()
    .titled("ConvertLinalgToLoopsPass")
    .lowering(&["linalg"], &["affine", "arith", "memref.load", "scf"]);

pub const TO_AFFINE: PassDef = PassDef::new(
    "convert-linalg-to-affine-loops",
    "Lower linalg ops on buffers to `affine.for` loops.",
    |cx, _| greedily(cx, &[&[LOWER_TO_AFFINE_LOOPS], TIDY].concat(), Traversal::BottomUp),
)
.function_local()
.titled("ConvertLinalgToAffineLoopsPass");

pub const TO_PARALLEL: PassDef = PassDef::new(
    "convert-linalg-to-parallel-loops",
    "Lower linalg ops on buffers to `scf.parallel`, with `scf.for` for reductions.",
    |cx, _| greedily(cx, &[&[LOWER_TO_PARALLEL_LOOPS], TIDY].concat(), Traversal::BottomUp),
)
.function_local()
.titled("ConvertLinalgToParallelLoopsPass");

/// The canonical patterns that tidy up what the lowering makes.
const TIDY: &[&[irlab_rewrite::Pattern]] = &[
    affine::COMPOSE_MAPS,
    tensor::ASK_ORIGIN_FOR_SIZE,
    tensor::EXTRACT_RESHAPED_SIZE,
    memref::LOAD_RESHAPED_SIZE,
];

patterns!(
    /// A named op  =>  a `linalg.generic` with its maps and its body
    #[roots(AnyLinalgOp)]
    #[export(GENERALIZE_NAMED_OP)]
    fn generalize(rw: &mut Rewriter, op: Op) -> Matched {
        generalize_named(rw, Structured::of(rw, op).or_miss("it is not a named op")?)?;
        Ok(())
    }

    /// A structured op on buffers  =>  `scf.for` loops that load, compute and store
    #[roots(AnyLinalgOp)]
    #[export(LOWER_TO_LOOPS)]
    fn lower_to_loops(rw: &mut Rewriter, op: Op) -> Matched {
        lower(rw, Structured::of(rw, op).or_miss("it is not a structured op")?, LoopKind::Scf)?;
        Ok(())
    }

    /// A structured op on buffers  =>  `scf.parallel` and `scf.for` loops that load, compute and store
    #[roots(AnyLinalgOp)]
    #[export(LOWER_TO_PARALLEL_LOOPS)]
    fn lower_to_parallel_loops(rw: &mut Rewriter, op: Op) -> Matched {
        lower(rw, Structured::of(rw, op).or_miss("it is not a structured op")?, LoopKind::Parallel)?;
        Ok(())
    }

    /// A structured op on buffers  =>  `affine.for` loops that load, compute and store
    #[roots(AnyLinalgOp)]
    #[export(LOWER_TO_AFFINE_LOOPS)]
    fn lower_to_affine_loops(rw: &mut Rewriter, op: Op) -> Matched {
        lower(rw, Structured::of(rw, op).or_miss("it is not a structured op")?, LoopKind::Affine)?;
        Ok(())
    }
);

/// Replaces a named op by a `linalg.generic` with its maps and its body.
pub fn generalize_named(rw: &mut Rewriter, op: Structured) -> Matched<Generic> {
    require(!op.is::<Generic>(rw), "it is not a named op")?;
    rw.focus(op.op());
    let operands = op.operands(rw);
    let inputs = op.inputs(rw).len();
    let generic = Generic::build(rw, &operands[..inputs], &operands[inputs..], &op.indexing(rw));
    rw.move_blocks(op.body(rw), generic.body(rw), None);
    rw.replace(op, generic.results(rw))?;
    Ok(generic)
}

/// The dialect of the loops that an op is lowered to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopKind {
    Scf,
    /// The same, but one `scf.parallel` for each run of loops that are no reductions.
    Parallel,
    Affine,
}

/// Replaces an op on buffers by loops, and gives them from the outermost. It may miss halfway, so call it in a
/// transaction.
pub fn lower(rw: &mut Rewriter, op: Structured, kind: LoopKind) -> Matched<Vec<Op>> {
    rw.focus(op.op());
    let is_buffer = |ir: &Ir, operand: Value| operand.ty(ir).is::<MemRefType>(ir);
    require(
        !op.is_on_tensors(rw) && op.outputs(rw).iter().all(|&output| is_buffer(rw, output)),
        "it works on tensors: bufferize it first",
    )?;
    let indexing = op.indexing(rw);
    let body = body_of(rw, op.body(rw))?;
    let extents = op.extents(rw, &indexing)?;
    let nest = match kind {
        LoopKind::Scf => scf_nest(rw, &extents, &vec![true; extents.len()])?,
        LoopKind::Parallel => scf_nest(rw, &extents, &indexing.reduces)?,
        LoopKind::Affine => affine_nest(rw, &extents)?,
    };
    let (mut loops, variables): (Vec<Op>, List<Value>) = nest.into_iter().unzip();
    loops.dedup();
    let subscripts = |rw: &mut Rewriter, operand: usize| -> List<Value> {
        let all = Applied::new(&indexing.maps[operand], &variables);
        all.map
            .results
            .chunks(1)
            .map(|result| rw.value(Apply::new(all.with_results(result).canonical(rw))))
            .collect()
    };
    let operands = op.operands(rw);
    let mut mapping = Mapping::default();
    for (position, (&operand, argument)) in operands.iter().zip(body.block.arguments(rw)).enumerate() {
        let indices = subscripts(rw, position);
        let element = match kind {
            _ if !is_buffer(rw, operand) => operand,
            LoopKind::Scf | LoopKind::Parallel => rw.value(memref::Load::of([operand]).indices(&indices)),
            LoopKind::Affine => rw.value(affine::Load::new(operand, Applied::of_dims(&indices))),
        };
        mapping.insert(argument, element);
    }
    let outputs = op.inputs(rw).len()..operands.len();
    let targets: Vec<_> = outputs.map(|position| (operands[position], subscripts(rw, position))).collect();
    for inner in body.block.ops(rw).filter(|&inner| inner != body.end).collect::<Vec<_>>() {
        match inner.cast::<LoopIndex>(rw) {
            Some(asked) => mapping.insert(asked.result(rw), variables[asked.dim(rw) as usize]),
            None => {
                rw.clone_op(inner, &mut mapping);
            }
        }
    }
    for (value, (buffer, indices)) in body.end.operands(rw).into_iter().zip(targets) {
        if kind == LoopKind::Affine {
            rw.create(affine::Store::new(mapping.get(value), buffer, Applied::of_dims(&indices)));
        } else {
            rw.create(memref::Store::of([mapping.get(value), buffer]).indices(&indices));
        }
    }
    rw.replace(op, [])?;
    Ok(loops)
}

/// Makes loops from zero to these extents, and gives each with its variable. New ops go into the innermost.
fn scf_nest(
    rw: &mut Rewriter,
    extents: &[OpFoldResult],
    is_sequential: &[bool],
) -> Matched<Vec<(Op, Value)>> {
    let bounds =
        extents.iter().map(|extent| [index_constant(rw, 0), extent.value(rw), index_constant(rw, 1)]);
    let loops: Vec<([Value; 3], bool)> = bounds.zip(is_sequential.iter().copied()).collect();
    let mut nest = Vec::new();
    for run in loops.chunk_by(|a, b| !a.1 && !b.1) {
        let op = match *run {
            [(bounds, true)] => rw.create(scf::For::of(bounds).results(&[])).op(),
            _ => {
                let bounds: Vec<scf::Bounds> =
                    run.iter().map(|&(bounds, _)| scf::Bounds::of_values(bounds)).collect();
                rw.create(scf::Parallel::new(&bounds, &[]).results(&[])).op()
            }
        };
        let region = op.regions(rw)[0];
        let block = rw.append_block(region, &vec![rw.index_type(); run.len()]);
        rw.ensure_terminator(op.kind(rw), region);
        rw.set_place(Place::Before(body_of(rw, region)?.end));
        nest.extend(block.arguments(rw).into_iter().map(|variable| (op, variable)));
    }
    Ok(nest)
}

fn affine_nest(rw: &mut Rewriter, extents: &[OpFoldResult]) -> Matched<Vec<(Op, Value)>> {
    let enter = |extent: &OpFoldResult| {
        let upper = match extent.folded(rw) {
            OpFoldResult::Static(size) => Applied::constant(size),
            OpFoldResult::Dynamic(size) => Applied::of_dims(&[size]),
        };
        require(
            upper.operands.iter().all(|&size| affine::is_dim(rw, size)),
            "a size cannot be the bound of an affine loop",
        )?;
        let op = affine::For::build(rw, Applied::constant(0), upper, 1);
        rw.set_place(Place::Before(body_of(rw, op.body(rw))?.end));
        Ok((op.op(), op.variable(rw)))
    };
    extents.iter().map(enter).collect()
}
