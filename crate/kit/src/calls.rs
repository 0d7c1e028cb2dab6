//! What the passes that work across functions ask of calls and of functions.

use crate::function::FunctionLike;
use crate::prelude::*;

/// The interface of an op that calls a function. If it names one, it gives that name and the arguments.
pub struct CallOp(pub fn(&Ir, Op) -> Option<DirectCall>);

type DirectCall = (Name, List<Value>);

/// Marks an op that leaves a function, with its operands as the results.
pub struct Returns;

/// The ops that leave the function of this body.
pub fn returns(ir: &Ir, body: Region) -> Vec<Op> {
    let ends = body.blocks(ir).filter_map(|block| block.last(ir));
    ends.filter(|end| end.interface::<Returns>(ir).is_some()).collect()
}

/// The interface of a function whose body can take the place of a call.
pub struct Inlinable {
    pub allows: fn(&Ir, Site) -> bool,
    /// Makes the branch that stands for a return.
    pub jump: fn(&mut Rewriter, Block, &[Value]),
    /// Fits the callee, which is a copy or is about to go, to the call. It may change the arguments,
    /// and misses if the callee cannot be made to fit.
    pub adapt: fn(&mut Rewriter, Site, &mut [Value]) -> Matched,
}

/// A call and its callee.
#[derive(Clone, Copy)]
pub struct Site {
    pub call: Op,
    pub callee: FunctionLike,
}

/// The interface of a dialect that has a say in inlining.
pub struct InliningRules {
    /// Whether one of its ops may leave the callee.
    pub may_move: fn(&Ir, Op, Site) -> bool,
    /// Whether the callee's ops may come into one of its ops, which holds the call.
    pub may_receive: fn(&Ir, Site, &[Value]) -> bool,
}

impl Site {
    /// Whether either is marked `no_inline`.
    pub fn is_barred(self, ir: &Ir) -> bool {
        [self.call, self.callee.op()].iter().any(|op| op.attribute(ir, "no_inline").is_some())
    }
}
