//! Says what to do about the ops that are not yet in the `llvm` dialect.

use irlab_base::builtin::{Module, UnrealizedCast};
use irlab_base::func::Func;
use irlab_ir::{MAX_ERRORS, namespace};
use irlab_kit::passes::TENSORS;
use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, Pipeline};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lowering::{ALL, has_pattern};

fn has_tensor(ir: &Ir, op: Op) -> bool {
    let mut types = op.result_types(ir);
    types.extend(ir.types(op.operand_slice(ir)));
    if let Some(signature) = op.cast::<Func>(ir).map(|function| function.function_type(ir)) {
        types.extend(signature.inputs.iter().chain(&signature.results).copied());
    }
    types.into_iter().any(|ty| is_tensor(ir, ty))
}

/// The pass to run next on an op, if there is one.
fn lowering_of<'a>(ir: &Ir, op: Op, passes: &'a [PassDef]) -> Option<&'a PassDef> {
    let name = op.name(ir);
    if !op.def(ir).is_registered() {
        return None;
    }
    let consumer = |kind: &str| {
        passes.iter().filter(|pass| pass.consumes.contains(&kind)).min_by_key(|pass| pass.consumes.len())
    };
    let by_name = consumer(name).or_else(|| consumer(TENSORS).filter(|_| has_tensor(ir, op)));
    let by_dialect = || match has_pattern(ir, name) {
        // A pass that leads to other dialects first may still know the op.
        Some(false) => consumer(namespace(name)).filter(|pass| !pass.produces.contains(&"llvm")),
        Some(true) => consumer(namespace(name)).or(Some(&ALL)),
        None => consumer(namespace(name)),
    };
    by_name.or_else(by_dialect)
}

/// The ops that a pass leaves as they are. It is run, and rolled back.
fn left_by(rw: &mut Rewriter, root: Op, pass: &PassDef, passes: &[PassDef]) -> FxHashSet<Op> {
    let mut left = FxHashSet::default();
    let _rolled_back = rw.transaction(pass.name, |rw| {
        let text = format!("{}{{{}}}", pass.name, pass.needed_options);
        let pipeline = Pipeline::parse(rw.cx(), passes, &text);
        // A pass that fails says why itself.
        if pipeline.is_ok_and(|mut pipeline| pipeline.run(rw, root, &mut ()).is_ok()) {
            let is_for_it = |op: &Op| lowering_of(rw, *op, passes).is_some_and(|next| next.name == pass.name);
            left.extend(root.pre_order(rw).filter(is_for_it));
        }
        Err::<(), ()>(())
    });
    left
}

/// An error for each pass that is still to be run, and for each kind of op that no pass lowers.
pub fn errors(rw: &mut Rewriter, root: Op, passes: &[PassDef]) -> Vec<Error> {
    if !root.is::<Module>(rw) {
        return vec![error!("only a module can be printed as LLVM IR").at(root.span(rw))];
    }
    let is_foreign = |op: &Op| op.def(rw).dialect() != "llvm" || !op.def(rw).is_registered();
    let mut foreign: Vec<Op> = root.pre_order(rw).skip(1).filter(is_foreign).collect();
    // Erasing a schedule leaves its module behind, which holds nothing to export.
    foreign.retain(|op| !op.pre_order(rw).all(|inner| inner.is::<Module>(rw)));
    // Casts stay for as long as the ops do that they stand around.
    if foreign.iter().any(|op| !op.is::<UnrealizedCast>(rw)) {
        foreign.retain(|op| !op.is::<UnrealizedCast>(rw));
    }
    let mut errors = Vec::new();
    let mut reported = FxHashSet::default();
    let mut trials = FxHashMap::default();
    for op in foreign {
        let name = op.name(rw);
        let pass = lowering_of(rw, op, passes);
        let is_stuck = pass.is_some_and(|pass| {
            trials.entry(pass.name).or_insert_with(|| left_by(rw, root, pass, passes)).contains(&op)
        });
        let cause = pass.filter(|_| !is_stuck).map_or(name, |pass| pass.name);
        if reported.insert(cause) && errors.len() < MAX_ERRORS {
            errors.push(advice(name, pass, is_stuck).at(op.span(rw)));
        }
    }
    errors
}

fn advice(op: &str, pass: Option<&PassDef>, is_stuck: bool) -> Error {
    match pass {
        None => error!("`{}` has no form in LLVM IR, and no pass of irlab lowers it", op),
        Some(_) if is_stuck => error!("this `{}` has no form in LLVM IR, and no pass lowers it as it is", op),
        Some(pass) => {
            let flag = match pass.needed_options {
                "" => pass.name.into(),
                options => format!("{}='{options}'", pass.name),
            };

            error!("`{}` is not in the `llvm` dialect: lower it with `--{}`", op, flag)
        }
    }
}
