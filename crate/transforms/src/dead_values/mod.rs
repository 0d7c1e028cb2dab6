//! `remove-dead-values`: erases what nothing with an effect needs, also from signatures, branches and loops.

mod liveness;

use irlab_kit::calls::returns;
use irlab_kit::flow::{RegionBranch, rebuild};
use irlab_kit::function::signature;
use irlab_kit::passes::apply_to_ops;
use irlab_kit::prelude::*;
use irlab_kit::slice::keep;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, PatternSet, Runner};

use rustc_hash::FxHashSet;

use liveness::{Liveness, can_change};

pub const PASS: PassDef = PassDef::new(
    "remove-dead-values",
    "Erase the values that nothing needs, with the arguments and results that carry them.",
    prepare,
)
.titled("RemoveDeadValues")
.with_options(&[OptionDef::new(
    "canonicalize",
    OptionKind::Switch,
    "true",
    "Also take them out of loops and conditionals, which otherwise get poison for them.",
)]);

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let patterns: Option<PatternSet> =
        options.switch("canonicalize").then(|| PatternSet::canonical(cx).cloned().collect());
    let poison = cx.dialects().find_map(|dialect| dialect.interfaces.get()).map(|&MakePoison(make)| make);
    let poison = poison.ok_or_else(|| error!("`remove-dead-values` needs a dialect that can make poison"))?;
    Ok(Box::new(move |rw, root, _| {
        let liveness = Liveness::of(rw, root);
        rw.step("remove-dead-values", |rw| remove(rw, root, &liveness, poison));
        if let Some(patterns) = &patterns {
            apply_to_ops(rw, root, patterns, &|ir, op| op.interface::<RegionBranch>(ir).is_some());
        }
        Ok(())
    }))
}

fn remove(rw: &mut Rewriter, root: Op, liveness: &Liveness, poison: fn(&mut Rewriter, Type) -> Value) {
    let is_dead = |op: &Op| {
        let has_dead_operand = op.operand_slice(rw).iter().any(|&operand| !liveness.is_live(operand));
        let is_idle =
            op.is_removable(rw) && (has_dead_operand || op.is_effect_free(rw) || !op.regions(rw).is_empty());
        *op != root && is_idle && !op.results(rw).any(|result| liveness.is_live(result))
    };
    let ops: Vec<Op> = root.post_order(rw).collect();
    let dead: Vec<Op> = ops.iter().copied().filter(is_dead).collect();
    let is_doomed: FxHashSet<Op> = dead.iter().copied().collect();
    for &op in ops.iter().filter(|op| !is_doomed.contains(op)) {
        pass_poison(rw, op, liveness, poison);
    }
    let blocks = ops.iter().flat_map(|op| op.regions(rw)).flat_map(|region| region.blocks(rw));
    for block in Vec::from_iter(blocks.filter(|&block| can_change(rw, block))) {
        trim_block(rw, block, liveness);
    }
    let functions = ops.iter().filter_map(|op| Some((*op, liveness.calls.get(op)?)));
    let signatures: Vec<_> = functions
        .map(|(function, calls)| (function, calls, kept_parts(rw, function, calls, liveness)))
        .collect();
    for (function, calls, [inputs, results]) in &signatures {
        for &call in calls.iter() {
            rw.set_operands(call, &keep(call.operand_slice(rw), inputs));
            trim_attributes(rw, call, [inputs, results]);
        }
        trim_function(rw, *function, [inputs, results]);
    }
    for op in dead.into_iter().rev() {
        if op.is_alive(rw) {
            rw.erase(op);
        }
    }
    for (_, calls, [_, results]) in signatures.iter().filter(|(_, _, [_, results])| results.contains(&false))
    {
        for &call in calls.iter() {
            if call.is_alive(rw) {
                rebuild(rw, call, &keep(&List::from_iter(call.results(rw)), results), &[]);
            }
        }
    }
}

/// Has a loop, a conditional or the end of one of their regions pass on poison where nothing needs the value.
fn pass_poison(rw: &mut Rewriter, op: Op, liveness: &Liveness, poison: fn(&mut Rewriter, Type) -> Value) {
    let has_flow = |op: Op| op.interface::<RegionBranch>(rw).is_some();
    let ends_region = op.has(rw, Trait::Terminator) && op.successors(rw).is_empty();
    let passes_values = has_flow(op) || ends_region && op.parent(rw).is_some_and(has_flow);
    if !passes_values {
        return;
    }
    for index in 0..op.operand_slice(rw).len() {
        if liveness.is_passed_in_vain(Use { op, index }) {
            rw.focus(op);
            let ty = op.operand(rw, index).ty(rw);
            let nothing = poison(rw, ty);
            rw.set_operand(op, index, nothing);
        }
    }
}

/// Removes the dead arguments of a block, and what the branches to it pass for them.
fn trim_block(rw: &mut Rewriter, block: Block, liveness: &Liveness) {
    let is_kept: List<bool> =
        block.argument_slice(rw).iter().map(|&argument| liveness.is_live(argument)).collect();
    let shorter = |branch: Use| (branch, keep(&branch.op.forwarded_values(rw, branch.index), &is_kept));
    let branches: Vec<_> = block.uses(rw).map(shorter).collect();
    rw.set_forwarded(branches);
    rw.erase_arguments(block, |index| !is_kept[index]);
}

/// Which arguments and which results of a function are needed.
fn kept_parts(ir: &Ir, function: Op, calls: &[Op], liveness: &Liveness) -> [List<bool>; 2] {
    let inputs =
        entry_arguments(ir, function.regions(ir)[0]).into_iter().map(|argument| liveness.is_live(argument));
    let count = signature(ir, function).map_or(0, |signature| signature.results.len());
    let results =
        (0..count).map(|index| calls.iter().any(|call| liveness.is_live(call.result_at(ir, index))));
    [inputs.collect(), results.collect()]
}

fn trim_function(rw: &mut Rewriter, function: Op, [inputs, results]: [&[bool]; 2]) {
    let (Some(old), Some(entry)) = (signature(rw, function), function.regions(rw)[0].entry(rw)) else {
        return;
    };
    let new = FunctionType { inputs: keep(&old.inputs, inputs), results: keep(&old.results, results) };
    rw.set_attribute(function, "function_type", Some(new.intern(rw).into_attr(rw)));
    trim_attributes(rw, function, [inputs, results]);
    rw.erase_arguments(entry, |index| !inputs[index]);
    for end in returns(rw, function.regions(rw)[0]) {
        rw.set_operands(end, &keep(end.operand_slice(rw), results));
    }
}

fn trim_attributes(rw: &mut Rewriter, op: Op, is_kept: [&[bool]; 2]) {
    for (name, is_kept) in ["arg_attrs", "res_attrs"].into_iter().zip(is_kept) {
        if let Some(all) = op.attribute(rw, name).and_then(|all| Array::decode(rw.cx(), all)) {
            let elements = keep(all, is_kept);
            let is_needed = elements.iter().any(|&entries| entries != rw.dictionary(List::new()));
            rw.set_attribute(op, name, is_needed.then(|| ArrayAttr { elements }.intern(rw)));
        }
    }
}
