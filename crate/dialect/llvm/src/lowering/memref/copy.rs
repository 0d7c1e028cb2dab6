//! Copies from one buffer to another.

use irlab_kit::prelude::*;
use irlab_structured::memref::{Copy, Layout, is_identity};

use crate::llvm::{self, pointer_type};
use crate::lowering::descriptor::{ALIGNED, OFFSET, SIZES};
use crate::lowering::emit::Emitter;

/// Whether the elements are known to lie in row-major order with no gaps.
fn is_contiguous(cx: &Context, ty: Type) -> bool {
    let Some(memref) = ty.get::<MemRefType>(cx) else { return false };
    let has_no_gaps = |layout: Layout| {
        let dense = Layout::contiguous(&memref.shape).strides;
        // The strides of leading dimensions of size 1 mean nothing.
        let mut dimensions =
            memref.shape.iter().zip(layout.strides.iter().zip(dense)).skip_while(|(size, _)| **size == 1);
        dimensions.all(|(_, (&stride, dense))| stride == dense)
    };
    is_identity(cx, memref)
        || ty.element_count(cx) > Some(0) && Layout::of(cx, memref).is_some_and(has_no_gaps)
}

patterns!(
    /// copy between contiguous buffers  =>  memcpy
    fn lower_contiguous_copy(rw: &mut Rewriter, op: Copy) -> Matched {
        require(
            op.operand_slice(rw).iter().all(|memref| is_contiguous(rw, memref.ty(rw))),
            "a buffer may have gaps",
        )?;
        let e = &mut Emitter::new(rw)?;
        let descriptors = e.operands(&op.operands(e))?;
        let element = e.element_of(op.source(e))?;
        let mut count = e.number(1);
        for dimension in 0..op.source(e).ty(e).shape(e).map_or(0, <[i64]>::len) as i64 {
            let size = e.extract(descriptors[0], &[SIZES, dimension]);
            count = e.mul(count, size);
        }
        let each = e.bytes_of(element, None);
        let bytes = e.mul(count, each);
        let [from, to] = [descriptors[0], descriptors[1]].map(|descriptor| {
            let [base, offset] = [ALIGNED, OFFSET].map(|position| e.extract(descriptor, &[position]));
            e.offset(element, base, offset)
        });
        rw.replace_with(op, llvm::Memcpy::new(to, from, bytes))
    }

    /// copy  =>  a call of `memrefCopy`, of MLIR's runtime
    fn lower_copy(rw: &mut Rewriter, op: Copy) -> Matched {
        let cx = rw.cx();
        let e = &mut Emitter::new(rw)?;
        require(e.index == cx.int_type(64), "`memrefCopy` takes only descriptors with 64-bit indices")?;
        let mut descriptors = e.operands(&op.operands(e))?;
        let element = e.element_of(op.source(e))?;
        let saved = e.make(llvm::StackSave::draft().result(pointer_type(cx, 0)));
        for (descriptor, ty) in descriptors.iter_mut().zip(e.types(op.operand_slice(e))) {
            let Some(memref) = ty.get::<MemRefType>(cx) else { continue };
            let rank = e.constant(e.index, memref.shape.len() as i64)?;
            let inner = e.spill(*descriptor);
            let unranked =
                e.ty(UnrankedMemRefType { element: memref.element, memory_space: memref.memory_space }
                    .intern(cx))?;
            *descriptor = e.pack(unranked, &[rank, inner]);
        }
        let one = e.number(1);
        let [from, to] = [descriptors[0], descriptors[1]].map(|descriptor| {
            let slot = e.alloca(descriptor.ty(e), one);
            e.store(descriptor, slot);
            slot
        });
        let each = e.bytes_of(element, None);
        e.call_runtime(op.op(), "memrefCopy", &[each, from, to], None)?;
        rw.replace_with(op, llvm::StackRestore::of([saved]))
    }
);
