//! Views with an offset, sizes and strides that are all new.

use irlab_kit::checks::same_element;
use irlab_kit::prelude::*;
use irlab_kit::slice::{Slice, Sliced};

use super::cast::replace_by_cast;
use super::query::with_static_parts;
use super::{AnyMemRef, Cast, ExtractStridedMetadata, Layout, Strided, SubView, ranked, same_memory_space};

ops! {
    /// Views the buffer under a memref with an offset, sizes and strides that are all new.
    ReinterpretCast = "memref.reinterpret_cast": Sliced {
        operands: { source: AnyMemRef }
        results: { result: Strided }
        format: "$source `to` `offset` `` `:` `[` mixed($offsets, $static_offsets) `]` `,` \
            `sizes` `` `:` `[` mixed($sizes, $static_sizes) `]` `,` \
            `strides` `` `:` `[` mixed($strides, $static_strides) `]` attr-dict `:` type($source) `to` type($result)",
        verify: verify,
        fold: fold,
        names: named("reinterpret_cast"),
        implements: irlab_kit::views::VIEW_OF_FIRST_OPERAND,
    }
}

impl ReinterpretCast {
    /// Its offset, sizes and strides, each static if its type or a constant tells.
    fn best_known(self, ir: &Ir) -> Slice {
        with_static_parts(ir, self.slice(ir), ranked(ir, self.result(ir)))
    }
}

fn verify(ir: &Ir, op: ReinterpretCast) -> Result {
    let result = ranked(ir, op.result(ir));
    Slice::verify(ir, op.op(), 1, result.shape.len())?;
    same_memory_space(ir, op.op())?;
    same_element(ir, op.op())?;
    let Some(Layout { strides, offset }) = Layout::of(ir, result) else { return Ok(()) };
    let parts = [
        ("offset", &[offset][..], op.static_offsets(ir)),
        ("size", &result.shape, op.static_sizes(ir)),
        ("stride", &strides, op.static_strides(ir)),
    ];
    for (noun, typed, given) in parts {
        if let Some(index) =
            (0..typed.len()).find(|&index| typed[index] != DYNAMIC && typed[index] != given[index])
        {
            let given =
                if given[index] == DYNAMIC { message!("dynamic") } else { message!("{}", given[index]) };
            bail!(
                "expected result type with {} = {} instead of {} in dim = {}",
                noun,
                given,
                typed[index],
                index
            );
        }
    }
    Ok(())
}

/// Only the buffer of its source counts, not how that was viewed.
fn fold(f: &Folder, op: ReinterpretCast) -> Option<Folded> {
    let source = op.source(f);
    let starts_at_origin =
        |view: SubView| view.slice(f).offsets.iter().all(|offset| offset.constant(f) == Some(0));
    let is_view = |earlier: &Op| {
        earlier.is::<ReinterpretCast>(f)
            || earlier.is::<Cast>(f)
            || earlier.cast(f).is_some_and(starts_at_origin)
    };
    if let Some(earlier) = source.defining_op(f).filter(is_view) {
        return Some(Folded::operands(&[&[earlier.operand(f, 0)], &op.operand_slice(f)[1..]].concat()));
    }
    let result = ranked(f, op.result(f));
    let is_static = !result.shape.contains(&DYNAMIC) && Layout::of(f, result)?.is_static();
    (is_static && source.ty(f) == op.result(f).ty(f) && op.static_offsets(f)[0] == 0).then(|| source.into())
}

patterns!(
    /// reinterpret_cast of the base of m  =>  m if the rest is that of m too, else reinterpret_cast of m
    fn reinterpret_original(rw: &mut Rewriter, op: ReinterpretCast) -> Matched {
        let metadata: ExtractStridedMetadata =
            rw.producer(op.source(rw), "the source is not the base of another memref")?;
        if metadata.slice(rw) == op.best_known(rw)
            && replace_by_cast(rw, op.op(), metadata.source(rw)).is_ok()
        {
            return Ok(());
        }
        rw.set_operand(op, 0, metadata.source(rw));
        Ok(())
    }

    /// reinterpret_cast with constants  =>  cast(reinterpret_cast to a type that has them)
    fn reinterpret_statically(rw: &mut Rewriter, op: ReinterpretCast) -> Matched {
        let slice = op.best_known(rw);
        let [offsets, sizes, strides] = slice.parts().map(|part| OpFoldResult::split(part).0);
        require(
            offsets.iter().chain(&sizes).all(|&number| number >= 0 || number == DYNAMIC),
            "an offset or a size is negative",
        )?;
        require(slice != op.slice(rw), "no operand is a constant")?;
        let ty =
            Layout { strides, offset: offsets[0] }.memref(rw, sizes, ranked(rw, op.result(rw))).intern(rw);
        let view = rw.value(slice.draft::<ReinterpretCast>(op.source(rw), ty));
        replace_by_cast(rw, op.op(), view)
    }
);
