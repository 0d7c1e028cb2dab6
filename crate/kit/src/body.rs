//! The region of a loop or a conditional: one block that ends in a terminator.

use crate::prelude::*;

/// The one block of a region that is declared to have one, with its terminator.
#[derive(Clone, Copy)]
pub struct Body {
    pub block: Block,
    pub end: Op,
}

impl Body {
    /// `None` for an empty region.
    pub fn of(ir: &Ir, region: Region) -> Option<Body> {
        let block = region.entry(ir)?;
        Some(Body { block, end: block.last(ir)? })
    }

    /// Whether it has no op but its terminator.
    pub fn is_empty(self, ir: &Ir) -> bool {
        self.end.previous(ir).is_none()
    }

    /// Its one op before the terminator, if that is a `T`.
    pub fn only_op<T: TypedOp>(self, ir: &Ir) -> Option<T> {
        self.end.previous(ir).filter(|op| op.previous(ir).is_none())?.cast(ir)
    }

    /// Moves its ops to `place`, with `arguments` for its own, and gives the operands of its terminator.
    pub fn inline(self, rw: &mut Rewriter, place: Place, arguments: &[Value]) -> List<Value> {
        rw.inline_block(self.block, place, arguments);
        let values = self.end.operands(rw);
        rw.erase(self.end);
        values
    }

    /// Copies its ops to the current place, and gives what stands for the operands of its terminator.
    pub fn copy(self, rw: &mut Rewriter, mapping: &mut irlab_ir::Mapping) -> List<Value> {
        for op in self.block.ops(rw).filter(|&op| op != self.end).collect::<Vec<_>>() {
            rw.clone_op(op, mapping);
        }
        self.end.operand_slice(rw).iter().map(|&value| mapping.get(value)).collect()
    }

    /// Replaces `op` by the ops of this body, and by the values that it yields.
    pub fn replace(self, rw: &mut Rewriter, op: impl Into<Op>, arguments: &[Value]) -> Matched {
        let op = op.into();
        let values = self.inline(rw, Place::Before(op), arguments);
        rw.replace(op, values)
    }
}

/// The body of a region in a pattern, where a valid op is sure to have one.
pub fn body_of(ir: &Ir, region: Region) -> Matched<Body> {
    Body::of(ir, region).or_miss("the region is empty")
}

/// The arguments of a region's entry block.
pub fn entry_arguments(ir: &Ir, region: Region) -> List<Value> {
    region.entry(ir).map(|entry| entry.arguments(ir)).unwrap_or_default()
}

/// `-> (a, b)` or `-> a`, if it is next.
pub fn parse_results(p: &mut Parser, state: &mut OpState) -> Result {
    if p.eat("->") {
        state.results = p.result_types()?;
    }
    Ok(())
}

/// `-> (a, b) {…} else {…}`, which ends a conditional.
#[inline(always)]
pub fn parse_branches(p: &mut Parser, state: &mut OpState) -> Result {
    parse_results(p, state)?;
    p.terminated_region(state, &[])?;
    if p.eat("else") {
        p.terminated_region(state, &[])?
    } else {
        p.absent_region(state)
    }
    p.attr_dict(state)
}
