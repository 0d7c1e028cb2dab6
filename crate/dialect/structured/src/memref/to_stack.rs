//! Puts a buffer on the stack if it is freed in the block that allocates it.

use irlab_ir::View;
use irlab_kit::prelude::*;
use irlab_rewrite::Pattern;

use super::{Alloc, Alloca, Dealloc};

/// With a limit, only buffers of a static size below so many bytes are moved.
pub fn pattern(limit: Option<i64>) -> Pattern {
    Pattern::new("alloc_to_alloca", Alloc::NAME, "alloc … dealloc  =>  alloca", move |rw, op| {
        let buffer = Alloc::wrap(op).memref(rw);
        let ty = buffer.ty(rw);
        let width = ty.element_or_self(rw).scalar_width(rw).map(|width| i64::from(width.div_ceil(8)));
        let bytes = ty.element_count(rw).zip(width).map(|(count, width)| count.saturating_mul(width));
        require(ty.static_shape(rw).is_some() || limit.is_none(), "its size is dynamic")?;
        require(
            limit.is_none_or(|limit| bytes.is_some_and(|bytes| bytes < limit)),
            "it is not below the size limit",
        )?;
        let frees: List<Op> = buffer.users(rw).filter(|user| user.is::<Dealloc>(rw)).collect();
        let &[free] = &frees[..] else { return miss("it is not freed exactly once") };
        require(free.block(rw) == op.block(rw), "it is freed in another block")?;
        let mut state = op.state(rw);
        state.kind = rw.op_kind(Alloca::NAME);
        let new = rw.create_op(&state);
        rw.erase(free);
        rw.replace(op, new.results(rw))
    })
}
