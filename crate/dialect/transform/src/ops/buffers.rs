//! The ops that take tensors to buffers, and tidy those.

use irlab_linalg::linalg::{self, build_named};
use irlab_rewrite::{Pipeline, Statistics};
use irlab_structured::bufferization::{AllocTensor, eliminate_empty::eliminate_empty_tensors, one_shot};
use irlab_structured::{memref, tensor};
use rustc_hash::FxHashSet;

use super::*;

keywords! {
    /// a layout for the buffers in signatures
    Layout: 32 { Infer: "InferLayoutMap", Identity: "IdentityLayoutMap", FullyDynamic: "FullyDynamicLayoutMap" }
}

property_kinds! {
    /// `"memref.copy"` or `"linalg.copy"`
    CopyOp -> Name = |cx, attr| attr.string(cx).filter(|name| [memref::Copy::NAME, linalg::Copy::NAME].contains(&&*name.text(cx))),
        default: |cx| cx.string_attr(cx.name(memref::Copy::NAME));
}

ops! {
    /// Gives each tensor in a module or a function a buffer.
    Bufferize = "transform.bufferization.one_shot_bufferize": Consuming {
        results: { transformed: OpHandle }
        properties: {
            function_boundary_type_conversion: Optional(Layout),
            allow_return_allocs_from_loops: BoolOrFalse,
            allow_unknown_ops: BoolOrFalse,
            bufferize_function_boundaries: BoolOrFalse,
            dump_alias_sets: BoolOrFalse,
            test_analysis_only: BoolOrFalse,
            print_conflicts: BoolOrFalse,
            check_parallel_regions: BoolOrTrue,
            memcpy_op: CopyOp,
        }
        format: "(`layout` `{` $function_boundary_type_conversion^ `}`)? $target attr-dict `:` functional-type(operands, results)",
        verify: verify_bufferize,
        implements: apply!(bufferize),
    }

    /// Replaces a `tensor.empty` by the part of another tensor into which what is computed from it goes.
    EliminateEmpty = "transform.bufferization.eliminate_empty_tensors": InPlace { implements: Apply(eliminate_empty) }

    /// Turns a `tensor.empty` into a `bufferization.alloc_tensor`.
    AllocateEmpty = "transform.bufferization.empty_tensor_to_alloc_tensor": Functional {
        results: { transformed: OpHandle }
        verify: |ir: &Ir, op: Op| expect_handle_to(ir, op.operand(ir, 0), tensor::Empty::NAME).and(expect_handle_to(ir, op.result_at(ir, 0), AllocTensor::NAME)),
        implements: Apply(allocate_empty),
    }

    /// Moves each allocation out of the loops whose iterations do not pass it on.
    HoistBuffers = "transform.bufferization.buffer_loop_hoisting": InPlace { implements: Apply(hoist_buffers) }

    /// Has reads of vectors use what was just written, and erases the writes and buffers that nothing reads.
    EraseDeadStores = "transform.memref.erase_dead_alloc_and_stores" {
        operands: { target: OpHandle }
        format: "$target attr-dict `:` functional-type(operands, results)",
        implements: Apply(erase_dead_stores),
    }
}

fn verify_bufferize(ir: &Ir, op: Bufferize) -> Result {
    ensure!(
        op.test_analysis_only(ir) || !op.print_conflicts(ir) && !op.dump_alias_sets(ir),
        "requires `test_analysis_only` for `print_conflicts` and `dump_alias_sets`"
    );
    Ok(())
}

fn bufferize(it: &mut Interpreter, rw: &mut Rewriter, op: Bufferize) -> Outcome {
    demand!(!op.dump_alias_sets(rw), "irlab lacks the option `dump_alias_sets`");
    let layout = op.function_boundary_type_conversion(rw).unwrap_or(Layout::Infer);
    let options = one_shot::Options {
        allows_loop_allocations: op.allow_return_allocs_from_loops(rw),
        allows_unknown: op.allow_unknown_ops(rw),
        crosses_functions: op.bufferize_function_boundaries(rw),
        only_annotates: op.test_analysis_only(rw),
        annotates_conflicts: op.print_conflicts(rw),
        checks_parallel_regions: op.check_parallel_regions(rw),
        has_plain_signatures: layout == Layout::Identity,
        infers_results: layout == Layout::Infer,
        ..Default::default()
    };
    let targets = it.ops(rw, op.target(rw));
    for &target in &targets {
        let is_module = target.has(rw, Trait::SymbolTable);
        demand!(
            is_module || !options.crosses_functions,
            "expected a module as the target, to bufferize function boundaries"
        );
        demand!(
            is_module || target.is::<irlab_base::func::Func>(rw),
            "expected a module or a function as the target, not `{}`",
            target.name(rw)
        );
        let copies =
            |ir: &Ir| Vec::from_iter(target.pre_order(ir).filter_map(|inner| inner.cast::<memref::Copy>(ir)));
        let earlier: FxHashSet<Op> = copies(rw).into_iter().map(Op::from).collect();
        one_shot::bufferize(rw, target, &options)?;
        if op.memcpy_op(rw).text(rw) != linalg::Copy::NAME {
            continue;
        }
        for copy in copies(rw).into_iter().filter(|copy| !earlier.contains(&copy.op())) {
            rw.focus(copy.op());
            let operands = [copy.source(rw), copy.target(rw)];
            let is_ranked = operands.iter().all(|buffer| buffer.ty(rw).is::<MemRefType>(rw));
            if is_ranked && build_named(rw, linalg::Copy::NAME, operands, None).is_ok() {
                rw.erase(copy);
            }
        }
    }
    Ok(vec![payload_of(targets)])
}

fn eliminate_empty(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    for target in it.ops(rw, op.operand(rw, 0)) {
        attempt(rw, op, |rw| eliminate_empty_tensors(rw, target))?;
    }
    Ok(Vec::new())
}

fn allocate_empty(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    it.each(rw, op, "allocate", &mut |rw, empty| {
        let allocation =
            rw.create(AllocTensor::draft().sizes(&empty.operands(rw)).results(&empty.result_types(rw)));
        rw.replace(empty, [allocation.result(rw)])?;
        just(allocation)
    })
}

fn hoist_buffers(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    let hoist =
        Pipeline::parse(rw, it.passes, irlab_structured::bufferization::placement::hoist::LOOP_PASS.name)?
            .into_runner();
    for target in it.ops(rw, op.operand(rw, 0)) {
        attempt(rw, op, |rw| hoist(rw, target, &mut Statistics::default()))?;
    }
    Ok(Vec::new())
}

fn erase_dead_stores(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    it.each(rw, op, "tidy", &mut |rw, target| {
        memref::dead_stores::erase_dead_allocations_and_stores(rw, target);
        Ok(Vec::new())
    })
}
