//! Puts one body in the place of one call.

use irlab_ir::{MAX_NESTING, Mapping, View};
use irlab_kit::calls::{Inlinable, InliningRules, Returns, Site, returns};
use irlab_kit::function::FunctionLike;
use irlab_kit::prelude::*;

use super::order::own_ops;
use crate::call_graph::callee;

/// Replaces a call by a copy of its function's body, and gives the ops that came into the caller. If it misses, it
/// has changed nothing.
pub fn inline_call(rw: &mut Rewriter, call: Op, symbols: &mut Symbols) -> Matched<Vec<Op>> {
    let (callee, arguments) = callee(rw, call, symbols).or_miss("it calls no function that has a body")?;
    let site = Site { call, callee };
    let (how, _) = check_site(rw, site, &arguments)?;
    rw.transaction("inline", |rw| splice(rw, site, arguments, how, Take::Copy))
}

/// Whether the body can stand in the place of the call. It gives how to put it there, and its number of ops.
pub fn check_site<'c>(ir: &Ir<'c>, site: Site, arguments: &[Value]) -> Matched<(&'c Inlinable, usize)> {
    let Site { call, callee } = site;
    let body = callee.body(ir);
    require(!callee.contains(ir, call), "it is recursive")?;
    let how = callee
        .interface::<Inlinable>(ir)
        .filter(|how| (how.allows)(ir, site) && !call.has(ir, Trait::Terminator))
        .or_miss("the call or the function does not allow that")?;
    let is_as_many = body.entry(ir).is_some_and(|entry| entry.argument_slice(ir).len() == arguments.len());
    require(is_as_many, "the function takes another number of arguments")?;
    let host =
        call.parent(ir).filter(|host| host.def(ir).is_registered()).or_miss("it is in an unknown op")?;
    require(
        only_return(ir, body).is_some() || call.region(ir).is_some_and(|region| region.may_branch(ir)),
        "the op around it allows only one block",
    )?;
    let rules = |op: Op| ir.cx().dialect(op.def(ir).dialect())?.interfaces.get::<InliningRules>();
    require(
        rules(host).is_none_or(|rules| (rules.may_receive)(ir, site, arguments)),
        "the op around it cannot take the body",
    )?;
    let mut size = 0;
    let room = MAX_NESTING / 2 - call.ancestors(ir).count().min(MAX_NESTING / 2);
    for op in callee.pre_order(ir).skip(1) {
        require(
            op.def(ir).is_registered() || op.has(ir, Trait::NoMemoryEffect),
            "the body holds an unknown op",
        )?;
        require(
            rules(op).is_none_or(|rules| (rules.may_move)(ir, op, site)),
            "the body holds an op that cannot move there",
        )?;
        require(
            op.regions(ir).is_empty() || op.ancestors(ir).count() < room,
            "the regions would nest too deep",
        )?;
        size += 1;
    }
    Ok((how, size))
}

/// The return of a body that is one block and ends in one.
pub fn only_return(ir: &Ir, body: Region) -> Option<Op> {
    body.only_block(ir)?.last(ir).filter(|end| end.interface::<Returns>(ir).is_some())
}

/// What the caller gets of a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Take {
    Copy,
    /// The body itself, at the function's last call. The function is erased.
    Original,
}

/// Gives the ops that came into the caller.
pub fn splice(
    rw: &mut Rewriter,
    Site { call, mut callee }: Site,
    mut arguments: List<Value>,
    how: &Inlinable,
    take: Take,
) -> Matched<Vec<Op>> {
    let region = call.region(rw).or_miss("it is in no region")?;
    rw.focus(call);
    if take == Take::Copy {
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
    require(rw.types(entry.argument_slice(rw)) == rw.types(&arguments), "the arguments have other types")?;
    let brought = own_ops(rw, callee.op()).split_off(1);
    let results = if let Some(end) = only_return(rw, body) {
        rw.inline_block(entry, Place::Before(call), &arguments);
        let results = end.operands(rw);
        rw.erase(end);
        results
    } else {
        let (before, after) = rw.split_block(call);
        for end in returns(rw, body) {
            rw.focus(end);
            (how.jump)(rw, after, &end.operands(rw));
            rw.erase(end);
        }
        rw.move_blocks(body, region, Some(after));
        rw.inline_block(entry, Place::End(before), &arguments);
        call.results(rw).map(|result| rw.add_argument(after, result.ty(rw), call.loc(rw))).collect()
    };
    rw.erase(callee);
    rw.replace(call, results)?;
    Ok(brought)
}
