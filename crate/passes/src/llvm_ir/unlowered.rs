//! Says what to do about the ops that are not yet in the `llvm` dialect.

use irlab_dialects::builtin::{Module, UnrealizedCast};
use irlab_dialects::prelude::*;
use irlab_ir::{MAX_ERRORS, namespace};

/// The pass to run next on an op, if there is one.
fn lowering_of(ir: &Ir, op: Op) -> Option<&'static str> {
    let name = op.name(ir);
    if !op.def(ir).is_registered() {
        return None;
    }
    let consumer = |kind: &str| {
        crate::all().filter(|pass| pass.consumes.contains(&kind)).min_by_key(|pass| pass.consumes.len())
    };
    let mut values = op.results(ir).chain(op.operands(ir));
    let has_tensor = values.any(|value| is_tensor(ir, value.ty(ir)));
    let by_name = consumer(name).or_else(|| consumer("tensor").filter(|_| has_tensor));
    let by_dialect = || consumer(namespace(name)).filter(|_| !crate::to_llvm::lacks_pattern(name));
    by_name.or_else(by_dialect).map(|pass| pass.name)
}

/// An error for each pass that is still to be run, and for each kind of op that no pass lowers.
pub fn errors(ir: &Ir, root: Op) -> Vec<Error> {
    if !root.is::<Module>(ir) {
        return vec![error!("only a module can be printed as LLVM IR").at(root.span(ir))];
    }
    let is_left = |op: &Op| op.def(ir).dialect() != "llvm" || !op.def(ir).is_registered();
    let mut left: Vec<Op> = root.pre_order(ir).skip(1).filter(is_left).collect();
    // Casts stay for as long as the ops do that they stand around.
    if left.iter().any(|op| !op.is::<UnrealizedCast>(ir)) {
        left.retain(|op| !op.is::<UnrealizedCast>(ir));
    }
    let mut errors = Vec::new();
    let mut reported = Vec::new();
    for op in left {
        let name = op.name(ir);
        let pass = lowering_of(ir, op);
        let cause = pass.unwrap_or(name);
        if reported.contains(&cause) {
            continue;
        }
        reported.push(cause);
        let error = match pass {
            Some(pass) => error!("`{}` is not in the `llvm` dialect: lower it with `--{}`", name, pass),
            None => error!("`{}` has no form in LLVM IR, and no pass of irlab lowers it", name),
        };
        errors.push(error.at(op.span(ir)));
        if errors.len() == MAX_ERRORS {
            break;
        }
    }
    errors
}
