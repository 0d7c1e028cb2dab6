//! The op that ends the life of stack buffers early.

use irlab_ir::MemoryEffects;
use irlab_kit::flow::{self, Edge, RegionBranch};
use irlab_kit::prelude::*;
use irlab_kit::stack::{self, Repetition};

ops! {
    /// Runs a region, and then frees what that has allocated on the stack.
    AllocaScope = "memref.alloca_scope": RecursiveMemoryEffects + AllocationScope {
        results: { results: [Any] }
        // MLIR allows one block, and so cannot lower a scope that holds a loop.
        regions: { body: SomeBlocks }
        terminator: AllocaScopeReturn,
        syntax: (parse, print),
        verify: flow::has_no_arguments,
        verify_regions: flow::verify,
        implements: RegionBranch(|ir, op| {
            let ends = op.regions(ir)[0].blocks(ir).filter_map(|block| block.last(ir));
            ends.filter(|end| end.is::<AllocaScopeReturn>(ir)).map(|end| Edge::new(end, 0, op.results(ir))).collect()
        }),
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

/// Whether an op allocates on the stack, or has effects that are not known.
fn may_allocate(ir: &Ir, op: Op) -> bool {
    let is_known = op.def(ir).interfaces.has::<MemoryEffects>()
        || op.has(ir, Trait::RecursiveMemoryEffects)
        || op.has(ir, Trait::NoMemoryEffect);
    !is_known || stack::allocates(ir, op)
}

/// Whether only the terminator follows an op in its region.
fn is_last(ir: &Ir, op: Op) -> bool {
    let is_alone = op.region(ir).is_some_and(|region| region.only_block(ir).is_some());
    is_alone && op.next(ir).is_some() && op.next(ir) == op.block(ir).and_then(|block| block.terminator(ir))
}

patterns!(
    /// A scope that allocates nothing, or that ends where the one around it does  =>  its ops
    fn inline_needless_scope(rw: &mut Rewriter, scope: AllocaScope) -> Matched {
        let inside = stack::ops_in_frame(rw, scope.op());
        let outer = scope
            .parent(rw)
            .filter(|parent| is_last(rw, scope.op()) && parent.has(rw, Trait::AllocationScope));
        let is_needless = match outer {
            Some(outer) if stack::is_frame(rw, outer) => true,
            // At the end of a loop's body, only the scope keeps the stack from growing.
            Some(_) => inside.iter().all(|op| op.def(rw).is_registered() && !stack::allocates(rw, *op)),
            None => !inside.iter().any(|&op| may_allocate(rw, op)),
        };
        require(is_needless, "it frees its buffers earlier than the scope around it")?;
        scope.body(rw).only_block(rw).or_miss("it has several blocks")?;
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
        require(
            stack::repetition(rw, scope.op()) != Repetition::Concurrent,
            "it may run several times at once",
        )?;
        require(
            stack::repetition(rw, outermost) == Repetition::AtMostOnce,
            "its buffers would pile up in a loop",
        )?;
        let is_free = |op: &Op| {
            op.is::<super::Alloca>(rw)
                && stack::repetition(rw, *op) == Repetition::AtMostOnce
                && op.operand_slice(rw).iter().all(|&size| flow::is_outside(rw, size, outermost))
        };
        let movable: List<Op> = stack::allocations(rw, scope.op()).into_iter().filter(is_free).collect();
        require(!movable.is_empty(), "no alloca has its sizes from outside")?;
        for alloca in movable {
            rw.move_op(alloca, Place::Before(outermost));
        }
        Ok(())
    }
);
