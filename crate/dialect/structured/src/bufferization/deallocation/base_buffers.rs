//! The copy of a buffer that a function returns and does not own.
//!
//! The base buffer of a memref has the type of one element, but stands for all that the memref's offset and strides
//! lead to. That may be more than one element, or none.

use irlab_base::arith::{AddI, CmpI, IntPredicate, MaxSI, MulI, Select, SubI, ToValue, index_constant};
use irlab_kit::op_fold_result::OpFoldResult::{Dynamic, Static};
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use rustc_hash::FxHashSet;

use super::origin::flows_into;
use crate::bufferization::Duplicate;
use crate::memref::{self, Alloc, ExtractStridedMetadata, Layout, ReinterpretCast};

/// Fails if the buffer is only perhaps a base buffer, since the size of its copy is then not known.
pub fn check_can_copy(ir: &Ir, buffer: Value) -> Result {
    let mut seen = FxHashSet::default();
    let mut pending = vec![buffer];
    while let Some(value) = pending.pop() {
        let has_dimensions = value.ty(ir).shape(ir).is_some_and(|shape| !shape.is_empty());
        if has_dimensions || !seen.insert(value) {
            continue;
        }
        match metadata_of_base(ir, value) {
            Some(_) if value == buffer => {}
            Some(metadata) => {
                let error = error!("cannot copy a returned buffer that may be the base of another memref");
                let error = error.note(metadata.span(ir), message!("the base is taken here"));
                return Err(error.help(message!("return the memref itself, or its base directly")));
            }
            // It states anew what it holds.
            None if value.producer::<ReinterpretCast>(ir).is_some() => {}
            None => pending.extend(flows_into(ir, value).unwrap_or_default()),
        }
    }
    Ok(())
}

pub fn copy(rw: &mut Rewriter, buffer: Value) -> Value {
    let ty = buffer.ty(rw);
    let Some(metadata) = metadata_of_base(rw, buffer) else {
        return rw.value(Duplicate::of([buffer]).result(ty));
    };
    let count = extent(rw, &metadata.slice(rw));
    let start = List::from_slice(&[Static(0)]);
    let flat =
        MemRefType { shape: List::from_slice(&[DYNAMIC]), layout: None, ..*memref::ranked(rw, buffer) };
    let flat = flat.intern(rw);
    let all = Slice::dense(start.clone(), List::from_slice(&[Dynamic(count)]));
    let source = rw.value(all.draft::<ReinterpretCast>(buffer, flat));
    let target = rw.value(Alloc::draft().sizes(&[count]).result(flat));
    rw.create(memref::Copy::of([source, target]));
    rw.value(Slice::dense(start, List::new()).draft::<ReinterpretCast>(target, ty))
}

/// The op that gives this base buffer, unless that is known to be just one element.
fn metadata_of_base(ir: &Ir, buffer: Value) -> Option<ExtractStridedMetadata> {
    let metadata: ExtractStridedMetadata = buffer.producer(ir)?;
    let source = metadata.source(ir);
    let offset = Layout::of(ir, memref::ranked(ir, source))?.offset;
    let is_one_element = source.ty(ir).element_count(ir) == Some(1) && offset == 0;
    (!is_one_element).then_some(metadata)
}

/// How many elements lie from the base up to the farthest one of the memref, or 0 if that has none.
fn extent(rw: &mut Rewriter, layout: &Slice) -> Value {
    let zero = index_constant(rw, 0);
    let one = index_constant(rw, 1);
    let offset = layout.offsets[0].value(rw);
    let mut count = rw.value(AddI::of([offset, one]));
    let mut elements = one;
    for (size, stride) in layout.sizes.iter().zip(&layout.strides) {
        let size = size.value(rw);
        let stride = stride.value(rw);
        let last = rw.value(SubI::of([size, one]));
        let distance = rw.value(MulI::of([last, stride]));
        let forward = rw.value(MaxSI::of([distance, zero]));
        count = rw.value(AddI::of([count, forward]));
        elements = rw.value(MulI::of([elements, size]));
    }
    let is_empty = rw.value(CmpI::new(IntPredicate::Eq, elements, zero));
    rw.value(Select::of([is_empty, zero, count]))
}
