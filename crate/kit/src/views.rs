//! Ops that give another way to look at a buffer.

use crate::prelude::*;

/// The interface of an op whose memref results are views. It gives the operand that a result is a view of.
pub struct ViewLike(pub fn(&Ir, Op, Value) -> Value);

pub const VIEW_OF_FIRST_OPERAND: ViewLike = ViewLike(|ir, op, _| op.operand(ir, 0));

/// How many views are followed. Their chain may be long, and in a graph region a cycle.
const MAX_VIEWS: usize = 64;

/// The memref that this one is directly a view of.
pub fn view_source(ir: &Ir, memref: Value) -> Option<Value> {
    let view = memref.defining_op(ir)?;
    let ViewLike(source) = view.interface(ir)?;
    Some(source(ir, view, memref))
}

/// The memref at the start of a chain of views. Past [`MAX_VIEWS`], that is a view itself.
pub fn viewed_buffer(ir: &Ir, mut memref: Value) -> Value {
    for _ in 0..MAX_VIEWS {
        let Some(source) = view_source(ir, memref) else { break };
        memref = source;
    }
    memref
}
