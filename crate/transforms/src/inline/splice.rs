//! Puts one body in the place of one call.

use irlab_ir::{Mapping, View};
use irlab_kit::calls::{Inlinable, Returns, Site};
use irlab_kit::function::FunctionLike;
use irlab_kit::prelude::*;

use super::own_ops;

/// The return of a body that is one block and ends in one.
pub fn only_return(ir: &Ir, body: Region) -> Option<Op> {
    body.only_block(ir)?.last(ir).filter(|end| end.interface::<Returns>(ir).is_some())
}

/// Gives the ops that came into the caller. The last call of a function takes its body rather than a copy.
pub fn inline(
    rw: &mut Rewriter,
    Site { call, mut callee }: Site,
    mut arguments: List<Value>,
    how: &Inlinable,
    is_last: bool,
) -> Matched<Vec<Op>> {
    let region = call.region(rw).or_miss("it is in no region")?;
    rw.focus(call);
    if !is_last {
        callee = FunctionLike::wrap(rw.clone_op(callee.op(), &mut Mapping::default()));
    }
    let body = callee.body(rw);
    let caller = call.loc(rw).attribute(rw);
    for op in Vec::from_iter(callee.pre_order(rw).skip(1)) {
        let loc = op.loc(rw);
        if let Ok(both) = (CallSiteLoc { callee: loc.attribute(rw), caller }).checked(rw) {
            rw.set_loc(op, loc.with_attribute(both));
        }
    }
    (how.adapt)(rw, Site { call, callee }, &mut arguments)?;
    let entry = body.entry(rw).or_miss("the function has no body")?;
    let brought = own_ops(rw, callee.op()).split_off(1);
    let results = if let Some(end) = only_return(rw, body) {
        rw.inline_block(entry, Place::Before(call), &arguments);
        let results = end.operands(rw);
        rw.erase(end);
        results
    } else {
        let (before, after) = rw.split_block(call);
        for end in Vec::from_iter(
            body.blocks(rw)
                .filter_map(|block| block.last(rw))
                .filter(|end| end.interface::<Returns>(rw).is_some()),
        ) {
            rw.focus(end);
            (how.jump)(rw, after, &end.operands(rw));
            rw.erase(end);
        }
        rw.move_blocks(body, region, Some(after));
        rw.inline_block(entry, Place::End(before), &arguments);
        call.results(rw).map(|result| rw.add_argument(after, result.ty(rw), call.loc(rw))).collect()
    };
    rw.erase(callee);
    rw.replace(call, results).map(|()| brought)
}
