//! Structured control flow: conditionals and loops, as ops with regions.

mod conditional;
mod conditional_patterns;
mod for_loop;
mod forall;
mod iteration;
mod parallel;
mod regions;
mod while_loop;

use irlab_ir::{Role, Slot};

use crate::prelude::*;
use crate::shared::flow::{self, Edge, RegionFlow};
pub use conditional::If;
pub use for_loop::For;
pub use forall::{Forall, InParallel};
pub use iteration::{Bounds, Carried, parse_induction_variables};
pub use parallel::{Parallel, Reduce, ReduceReturn};
pub use regions::{ExecuteRegion, IndexSwitch};
pub use while_loop::{Condition, While};

pub fn dialect() -> Dialect {
    const ALL: &[&[irlab_ir::OpSpec]] =
        &[OPS, conditional::OPS, for_loop::OPS, forall::OPS, parallel::OPS, regions::OPS, while_loop::OPS];
    const CANONICAL: CanonicalPatterns = CanonicalPatterns(&[
        conditional_patterns::PATTERNS,
        for_loop::PATTERNS,
        forall::PATTERNS,
        parallel::PATTERNS,
        regions::PATTERNS,
        while_loop::PATTERNS,
        PATTERNS,
    ]);
    dialect_of("scf", "Structured control flow: conditionals and loops.", ALL, &[], &[&CANONICAL])
}

ops! {
    /// Ends a region, with the values that it gives to the op around it.
    Yield = "scf.yield": ReturnLike { parents: [ExecuteRegion, For, If, IndexSwitch, While] }
}

families! {
    /// Runs one of its regions once, and has the values that it yields as its results.
    Choice: RecursiveMemoryEffects {
        results: { results: [Any] }
        verify: flow::has_no_arguments,
        verify_regions: flow::verify,
        implements: RegionFlow(|ir, op| {
            let ends = op.regions(ir).iter().flat_map(|region| region.blocks(ir)).filter_map(|block| block.last(ir));
            ends.filter(|end| end.is::<Yield>(ir)).map(|end| Edge::new(end, 0, op.results(ir))).collect()
        }),
    }
}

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
pub fn body(ir: &Ir, region: Region) -> Matched<Body> {
    Body::of(ir, region).or_miss("the region is empty")
}

/// The arguments of a region's entry block.
pub fn arguments(ir: &Ir, region: Region) -> List<Value> {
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

/// For a loop that carries its last operands in the arguments after its variable, and has them as its results.
pub const COUNTED_FLOW: RegionFlow = RegionFlow(|ir, op| {
    let region = op.regions(ir)[0];
    let carried = region.entry(ir).and_then(|block| block.argument_slice(ir).get(1..)).unwrap_or_default();
    let results: List<Value> = op.results(ir).collect();
    let last = Slot { role: Role::Operand, index: op.def(ir).fields(Role::Operand).len() - 1 };
    let mut edges = Vec::with_capacity(4);
    for (source, first) in [(op, op.field_range(ir, last).start)]
        .into_iter()
        .chain(Body::of(ir, region).map(|body| (body.end, 0)))
    {
        edges.push(Edge { source, first, inputs: List::from_slice(carried) });
        edges.push(Edge { source, first, inputs: List::from_slice(&results) });
    }
    edges
});

patterns!(
    /// A carried or yielded value that is always the same x from outside  =>  x
    #[roots(ExecuteRegion, For, If, IndexSwitch, While)]
    fn forward_invariant_values(rw: &mut Rewriter, op: Op) -> Matched {
        flow::forward_invariants(rw, op)
    }

    /// Two carried or yielded values that are always the same  =>  the first
    #[roots(ExecuteRegion, For, If, IndexSwitch, While)]
    fn merge_duplicate_values(rw: &mut Rewriter, op: Op) -> Matched {
        flow::merge_duplicates(rw, op)
    }

    /// A carried or yielded value that is not used  =>  nothing
    #[roots(ExecuteRegion, For, If, IndexSwitch, While)]
    fn erase_unused_values(rw: &mut Rewriter, op: Op) -> Matched {
        flow::erase_unused(rw, op)
    }
);
