//! The op that ends the life of stack buffers early.

use irlab_ir::{MemoryEffects, Step, Walk};

use crate::prelude::*;
use crate::scf::Body;
use crate::shared::flow::{self, Edge, RegionFlow};

ops! {
    /// Runs a region, and then frees what that has allocated on the stack.
    AllocaScope = "memref.alloca_scope": RecursiveMemoryEffects + AllocationScope {
        results: { results: [Any] }
        regions: { body: OneBlock }
        terminator: AllocaScopeReturn,
        syntax: (parse, print),
        verify: flow::has_no_arguments,
        verify_regions: flow::verify,
        implements: RegionFlow(|ir, op| Vec::from_iter(Body::of(ir, op.regions(ir)[0]).map(|body| Edge::new(body.end, 0, op.results(ir))))),
    }

    /// Ends an allocation scope, with its results.
    AllocaScopeReturn = "memref.alloca_scope.return": ReturnLike { parents: [AllocaScope] }
}

fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    if p.eat("->") {
        state.results = p.result_types()?;
    }
    p.terminated_region(state, &[])?;
    p.attr_dict(state)
}

fn print(p: &mut Printer, ir: &Ir, op: AllocaScope) {
    p.put(" ");
    if !op.results(ir).is_empty() {
        p.put(" -> (").put(op.result_types(ir)).put(")");
    }
    p.put(" ").region(op.body(ir), RegionStyle::Custom).attr_dict(op.op(), &[]);
}

/// The ops in a scope that allocate on its stack or could, without those in scopes further in.
fn stack_users(ir: &Ir, scope: Op) -> Vec<Op> {
    let (mut walk, mut users) = (Walk::new(scope), Vec::new());
    while let Some(step) = walk.step(ir) {
        let Step::Enter(op) = step else { continue };
        let is_known = op.def(ir).interfaces.has::<MemoryEffects>()
            || op.has(ir, Trait::RecursiveMemoryEffects)
            || op.has(ir, Trait::NoMemoryEffect);
        users.extend((!is_known || op.is::<super::Alloca>(ir)).then_some(op));
        if op != scope && op.has(ir, Trait::AllocationScope) {
            walk.skip_regions(op);
        }
    }
    users
}

/// Whether only the terminator follows an op in its region.
fn is_last(ir: &Ir, op: Op) -> bool {
    let is_alone = op.region(ir).is_some_and(|region| region.only_block(ir).is_some());
    is_alone && op.next(ir).is_some() && op.next(ir) == op.block(ir).and_then(|block| block.terminator(ir))
}

patterns!(
    /// A scope that allocates nothing, or that ends where the one around it does  =>  its ops
    fn inline_needless_scope(rw: &mut Rewriter, scope: AllocaScope) -> Matched {
        let ends_with_outer = is_last(rw, scope.op())
            && scope.parent(rw).is_some_and(|parent| parent.has(rw, Trait::AllocationScope));
        require(
            ends_with_outer || stack_users(rw, scope.op()).is_empty(),
            "it frees its buffers earlier than the scope around it",
        )?;
        Body::of(rw, scope.body(rw)).or_miss("it has no body")?.replace(rw, scope, &[])
    }

    /// An alloca in a scope at the end of other ops  =>  an alloca before those
    fn hoist_stack_buffers(rw: &mut Rewriter, scope: AllocaScope) -> Matched {
        let inside_outer = scope.ancestors(rw).skip(1).take_while(|op| !op.has(rw, Trait::AllocationScope));
        let outermost = inside_outer
            .last()
            .filter(|op| op.parent(rw).is_some())
            .or_miss("it is directly in the scope around it")?;
        let ends_together =
            scope.ancestors(rw).take_while(|&op| Some(op) != outermost.parent(rw)).all(|op| is_last(rw, op));
        require(ends_together, "ops follow it")?;
        let is_free = |op: &Op| {
            op.is::<super::Alloca>(rw)
                && op.operand_slice(rw).iter().all(|&size| flow::is_outside(rw, size, outermost))
        };
        let movable: List<Op> = stack_users(rw, scope.op()).into_iter().filter(is_free).collect();
        require(!movable.is_empty(), "no alloca has its sizes from outside")?;
        movable.into_iter().for_each(|alloca| rw.move_op(alloca, Place::Before(outermost)));
        Ok(())
    }
);
