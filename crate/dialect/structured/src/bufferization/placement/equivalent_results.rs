//! `drop-equivalent-buffer-results`

use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::signature::{Callee, call_again, changeable_functions};
use crate::bufferization::buffers::cast;
use crate::memref::Cast;

pub const PASS: PassDef = PassDef::new(
    "drop-equivalent-buffer-results",
    "Remove each result of a private function that is always one of its arguments.",
    |_, _| Ok(Box::new(|rw, root, _| run(rw, root))),
)
.titled("DropEquivalentBufferResultsPass");

/// How many casts are looked through.
const MAX_CASTS: usize = 64;

fn run(rw: &mut Rewriter, root: Op) -> Result {
    for callee in changeable_functions(rw, root, false) {
        if let Err(why) = rw.transaction("drop-equivalent-results", |rw| drop_results(rw, &callee)) {
            why.explain(rw, &[callee.function.op()], "{0} keeps its results");
        }
    }
    Ok(())
}

fn drop_results(rw: &mut Rewriter, callee: &Callee) -> Matched {
    let count = callee.function.function_type(rw).results.len();
    let arguments: List<Option<usize>> =
        (0..count).map(|index| returned_argument(rw, callee, index)).collect();
    let is_kept: List<bool> = arguments.iter().map(Option::is_none).collect();
    require(is_kept.contains(&false), "none is always the same argument")?;
    callee.keep_results(rw, &is_kept);
    for &call in &callee.calls {
        rw.focus(call);
        let mut kept = call_again(rw, call, &[], &is_kept).results(rw);
        let mut values = List::new();
        for (result, argument) in call.results(rw).zip(&arguments) {
            match *argument {
                Some(position) => values.push(cast(rw, call.operand(rw, position), result.ty(rw))?),
                None => values.extend(kept.next()),
            }
        }
        rw.replace(call, values)?;
    }
    Ok(())
}

/// The position of the argument that each return gives at this index, perhaps under another type.
fn returned_argument(ir: &Ir, callee: &Callee, index: usize) -> Option<usize> {
    let mut returned = callee.returns.iter().map(|end| {
        let uncast = |value: &Value| Some(value.producer::<Cast>(ir)?.operand(ir, 0));
        std::iter::successors(Some(end.operand(ir, index)), uncast).take(MAX_CASTS).last()
    });
    let first = returned.next()??;
    let is_argument =
        first.defining_op(ir).is_none() && first.block(ir) == callee.function.body(ir).entry(ir);
    (is_argument && returned.all(|other| other == Some(first))).then(|| first.position(ir))
}
