//! Making and freeing buffers.

use irlab_ir::{Effect, EffectKind};
use irlab_kit::checks::{one_value_per_dynamic_size, same_element};
use irlab_kit::prelude::*;

use super::cast::{replace_by_cast, skip_casts};
use super::{
    Alignment, AnyMemRef, Linear, Ranked, Store, is_identity, layout_symbols, ranked, same_memory_space,
    with_constant_sizes,
};

families! {
    /// Makes a buffer, with a value for each dynamic size and for each symbol of its layout.
    Allocation {
        operands: { sizes: [Index], symbols: [Index] }
        results: { memref: Ranked }
        properties: { alignment: Optional(Alignment) }
        format: "`(` $sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)",
        verify: verify_allocation,
        effects: allocates,
    }
}

ops! {
    /// Allocates a buffer on the heap.
    Alloc = "memref.alloc": Allocation { names: named("alloc") }

    /// Allocates a buffer on the stack, until the allocation scope around it ends.
    Alloca = "memref.alloca": Allocation {
        verify: is_in_scope,
        names: named("alloca"),
        implements: super::promotion::PROMOTABLE,
        implements: super::promotion::DESTRUCTURABLE,
        implements: irlab_kit::stack::ALWAYS_ON_STACK,
    }

    /// Gives a buffer another size, and keeps its contents.
    Realloc = "memref.realloc" {
        operands: { source: Linear, size: Optional(Index) }
        results: { memref: Linear }
        properties: { alignment: Optional(Alignment) }
        format: "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($memref)",
        verify: verify_realloc,
        effects: |ir, op| effects_on(&[(EffectKind::Free, 0)])(ir, op).into_iter().chain(allocates(ir, op)).collect(),
    }

    /// Frees a buffer on the heap.
    Dealloc = "memref.dealloc" {
        operands: { memref: AnyMemRef }
        format: "$memref attr-dict `:` type($memref)",
        effects: effects_on(&[(EffectKind::Free, 0)]),
        fold: skip_casts(0),
    }
}

fn allocates(ir: &Ir, op: Op) -> List<Effect> {
    List::from_slice(&[Effect { kind: EffectKind::Allocate, on: Some(op.result_at(ir, 0)) }])
}

fn verify_allocation(ir: &Ir, op: Allocation) -> Result {
    one_value_per_dynamic_size(ir, op.sizes(ir).len(), op.memref(ir))?;
    let given = op.symbols(ir).len();
    let wanted = layout_symbols(ir, ranked(ir, op.memref(ir)));
    ensure!(
        given == wanted,
        "symbol operand count does not equal memref symbol count: expected {}, got {}",
        wanted,
        given
    );
    Ok(())
}

fn is_in_scope(ir: &Ir, op: Op) -> Result {
    let has_scope =
        ir.is_lenient() || op.ancestors(ir).any(|around| around.def(ir).might_have(Trait::AllocationScope));
    ensure!(has_scope, "requires an ancestor op that is an automatic allocation scope, such as a function");
    Ok(())
}

fn verify_realloc(ir: &Ir, op: Realloc) -> Result {
    for memref in [op.source(ir), op.memref(ir)] {
        ensure!(is_identity(ir, ranked(ir, memref)), "has the unsupported layout of {}", memref.ty(ir));
    }
    same_memory_space(ir, op.op())?;
    same_element(ir, op.op())?;
    one_value_per_dynamic_size(ir, op.size(ir).iter().count(), op.memref(ir))
}

patterns!(
    /// alloc(c) : memref<?>  =>  cast(alloc() : memref<c>)
    #[roots(Alloc, Alloca)]
    fn allocate_static_size(rw: &mut Rewriter, op: Allocation) -> Matched {
        let (ty, sizes) = with_constant_sizes(rw, ranked(rw, op.memref(rw)), &op.sizes(rw))?;
        let mut state = op.state(rw);
        let symbols = op.symbols(rw);
        state.set(rw, irlab_ir::OPERAND_SIZES, rw.int_array(32, [sizes.len() as i64, symbols.len() as i64]));
        state.operands = sizes.into_iter().chain(symbols).collect();
        state.results[0] = ty;
        let smaller = rw.create_op(&state).result_at(rw, 0);
        replace_by_cast(rw, op.op(), smaller)
    }

    /// A buffer that is only written and freed  =>  nothing
    #[roots(Alloc, Alloca, Realloc)]
    fn erase_unread_buffer(rw: &mut Rewriter, op: Op) -> Matched {
        let buffer = op.result_at(rw, 0);
        let is_blind = |user: Op| {
            user.is::<Dealloc>(rw) || user.cast::<Store>(rw).is_some_and(|store| store.value(rw) != buffer)
        };
        require(buffer.users(rw).all(is_blind), "the buffer may be read")?;
        for user in buffer.users(rw).collect::<List<_>>() {
            rw.erase(user);
        }
        rw.erase(op);
        Ok(())
    }
);
