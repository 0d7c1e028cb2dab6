//! The ops that leave a memref as it is.

use irlab_kit::prelude::*;
use irlab_structured::memref::*;

use crate::llvm;
use crate::lowering::descriptor::{ALIGNED, ALLOCATED, OFFSET, POINTER_BYTES, RANK, RANKED};
use crate::lowering::emit::Emitter;

patterns!(
    /// cast  =>  the same descriptor, put behind a pointer or taken from there if the rank is forgotten or asserted
    fn lower_cast(rw: &mut Rewriter, op: Cast) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let descriptor = e.operand(op.source(e))?;
        let ty = e.type_of(op.dest(e))?;
        let result = match op.source(e).ty(e).shape(e.cx()) {
            _ if descriptor.ty(e) == ty => descriptor,
            Some(shape) => {
                let inner = e.spill(descriptor);
                let rank = e.number(shape.len() as i64);
                e.pack(ty, &[rank, inner])
            }
            None => {
                let inner = e.extract(descriptor, &[RANKED]);
                e.load(ty, inner)
            }
        };
        rw.replace(op, [result])
    }

    /// memory_space_cast  =>  a descriptor with both pointers cast
    fn lower_space_cast(rw: &mut Rewriter, op: MemorySpaceCast) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let source = op.source(e);
        let dest = op.dest(e);
        let descriptor = e.operand(source)?;
        let ty = e.type_of(dest)?;
        let from = e.pointer_to(source)?;
        let to = e.pointer_to(dest)?;
        let mut parts = e.unpack(descriptor, source.ty(e));
        if source.ty(e).is::<MemRefType>(e) {
            for pointer in parts[..2].iter_mut() {
                *pointer = e.in_space(*pointer, to);
            }
            let result = e.pack(ty, &parts);
            return rw.replace(op, [result]);
        }
        let old = parts[RANKED as usize];
        let [result, new, bytes] = e.allocate_unranked(ty, parts[RANK as usize]);
        let pointers = [ALLOCATED, ALIGNED].map(|position| e.stored_pointer(old, from, position));
        for (position, pointer) in
            [ALLOCATED, ALIGNED].into_iter().zip(pointers.map(|pointer| e.in_space(pointer, to)))
        {
            let address = e.field_address(new, to, position);
            e.store(pointer, address);
        }
        let old_numbers = e.field_address(old, from, OFFSET);
        let new_numbers = e.field_address(new, to, OFFSET);
        let skipped = e.number(2 * POINTER_BYTES);
        let rest = e.sub(bytes, skipped);
        rw.create(llvm::Memcpy::new(new_numbers, old_numbers, rest));
        rw.replace(op, [result])
    }

    /// assume_alignment  =>  an assumption about the address of the first element
    fn lower_alignment(rw: &mut Rewriter, op: AssumeAlignment) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let descriptor = e.operand(op.memref(e))?;
        let first = e.address_at(op.memref(e), &[], false)?;
        let holds = e.constant(e.bool_type(), 1)?;
        let alignment = e.number(op.alignment(e));
        rw.create(llvm::Assume::with_bundle(holds, "align", &[first, alignment]));
        rw.replace(op, [descriptor])
    }

    /// distinct_objects  =>  an assumption of separate storage for each two
    fn lower_distinct(rw: &mut Rewriter, op: DistinctObjects) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let memrefs = op.memrefs(e);
        let descriptors = e.operands(&op.memrefs(e))?;
        if memrefs.len() > 1 {
            let firsts: List<Value> =
                memrefs.iter().map(|&memref| e.address_at(memref, &[], false)).collect::<Matched<_>>()?;
            let holds = e.constant(e.bool_type(), 1)?;
            for (index, &first) in firsts.iter().enumerate() {
                for &other in firsts[index + 1..].iter() {
                    e.create(llvm::Assume::with_bundle(holds, "separate_storage", &[first, other]));
                }
            }
        }
        rw.replace(op, descriptors)
    }
);
