//! The ops that give a new descriptor of the same buffer.

use irlab_base::arith::IntPredicate;
use irlab_kit::prelude::*;
use irlab_structured::memref::*;

use crate::llvm;
use crate::lowering::descriptor::{ALIGNED, ALLOCATED, OFFSET, SIZES, STRIDES};
use crate::lowering::emit::{Emitter, branching_region};

fn insert_mixed(
    e: &mut Emitter,
    descriptor: &mut Value,
    position: &[i64],
    item: OpFoldResult,
) -> Matched<Value> {
    let value = match item {
        OpFoldResult::Static(number) => e.number(number),
        OpFoldResult::Dynamic(value) => e.operand(value)?,
    };
    e.insert(descriptor, position, value);
    Ok(value)
}

/// A descriptor for `result` that has only the pointers of `source` so far.
fn same_buffer(e: &mut Emitter, source: Value, result: Value) -> Matched<Value> {
    let ty = e.type_of(result)?;
    let mut descriptor = e.poison(ty);
    let (pointers, _) = e.pointers(source)?;
    for (position, pointer) in [ALLOCATED, ALIGNED].into_iter().zip(pointers) {
        e.insert(&mut descriptor, &[position], pointer);
    }
    Ok(descriptor)
}

fn copy_field(e: &mut Emitter, from: Value, old: &[i64], to: &mut Value, new: &[i64]) {
    let value = e.extract(from, old);
    e.insert(to, new, value);
}

/// An integer of a shape as an index.
fn as_index(e: &mut Emitter, size: Value) -> Value {
    match size.ty(e).int_width(e).cmp(&e.index.int_width(e)) {
        std::cmp::Ordering::Less => e.make(llvm::SExt::of([size]).result(e.index)),
        std::cmp::Ordering::Greater => e.make(llvm::Trunc::of([size]).result(e.index)),
        std::cmp::Ordering::Equal => size,
    }
}

patterns!(
    /// reinterpret_cast  =>  a descriptor with the new offset, sizes and strides
    fn lower_reinterpretation(rw: &mut Rewriter, op: ReinterpretCast) -> Matched {
        let slice = op.slice(rw);
        let source = op.source(rw);
        let result = op.result(rw);
        let e = &mut Emitter::new(rw)?;
        let mut descriptor = same_buffer(e, source, result)?;
        insert_mixed(e, &mut descriptor, &[OFFSET], slice.offsets[0])?;
        for (dimension, (size, stride)) in (0..).zip(slice.sizes.into_iter().zip(slice.strides)) {
            insert_mixed(e, &mut descriptor, &[SIZES, dimension], size)?;
            insert_mixed(e, &mut descriptor, &[STRIDES, dimension], stride)?;
        }
        rw.replace(op, [descriptor])
    }

    /// transpose  =>  a descriptor with the sizes and strides in the new order
    fn lower_transpose(rw: &mut Rewriter, op: Transpose) -> Matched {
        let order = op.permutation(rw);
        let e = &mut Emitter::new(rw)?;
        let source = e.operand(op.source(e))?;
        let ty = e.type_of(op.result(e))?;
        if order.is_sorted() {
            return rw.replace(op, [source]);
        }
        let mut descriptor = e.poison(ty);
        for field in [ALLOCATED, ALIGNED, OFFSET] {
            copy_field(e, source, &[field], &mut descriptor, &[field]);
        }
        for (new, old) in (0..).zip(order) {
            for list in [SIZES, STRIDES] {
                copy_field(e, source, &[list, old as i64], &mut descriptor, &[list, new]);
            }
        }
        rw.replace(op, [descriptor])
    }

    /// view  =>  a contiguous descriptor whose aligned pointer is shifted
    fn lower_view(rw: &mut Rewriter, op: View) -> Matched {
        let memref = ranked(rw, op.result(rw));
        let e = &mut Emitter::new(rw)?;
        let source = e.operand(op.source(e))?;
        let shift = e.operand(op.shift(e))?;
        let ty = e.type_of(op.result(e))?;
        let mut descriptor = e.poison(ty);
        copy_field(e, source, &[ALLOCATED], &mut descriptor, &[ALLOCATED]);
        let bytes = e.extract(source, &[ALIGNED]);
        let start = e.offset(e.int_type(8), bytes, shift);
        e.insert(&mut descriptor, &[ALIGNED], start);
        e.insert_number(&mut descriptor, &[OFFSET], 0);
        let sizes = OpFoldResult::list(&memref.shape, &op.sizes(e));
        let mut inner = None;
        for (dimension, known) in Layout::contiguous(&memref.shape).strides.into_iter().enumerate().rev() {
            let size = insert_mixed(e, &mut descriptor, &[SIZES, dimension as i64], sizes[dimension])?;
            let stride = inner
                .filter(|_| known == DYNAMIC)
                .map(|(stride, size)| e.mul(stride, size))
                .unwrap_or_else(|| e.number(known));
            e.insert(&mut descriptor, &[STRIDES, dimension as i64], stride);
            inner = Some((stride, size));
        }
        rw.replace(op, [descriptor])
    }

    /// reshape to a known rank  =>  a contiguous descriptor with the sizes that the shape holds
    fn lower_ranked_reshape(rw: &mut Rewriter, op: Reshape) -> Matched {
        let source = op.source(rw);
        let shape = op.shape(rw);
        let result = op.result(rw);
        let e = &mut Emitter::new(rw)?;
        let sizes = result.ty(e).shape(e.cx()).or_miss("the result is unranked")?;
        let mut descriptor = same_buffer(e, source, result)?;
        let mut elements = None;
        e.insert_number(&mut descriptor, &[OFFSET], 0);
        for (dimension, known) in Layout::contiguous(sizes).strides.into_iter().enumerate().rev() {
            let stride = elements.filter(|_| known == DYNAMIC).unwrap_or_else(|| e.number(known));
            let mut size =
                e.number(if sizes[dimension] == DYNAMIC { dimension as i64 } else { sizes[dimension] });
            if sizes[dimension] == DYNAMIC {
                let address = e.address_at(shape, &[size], true)?;
                let element = e.element_of(shape)?;
                let loaded = e.load(element, address);
                size = as_index(e, loaded);
            }
            e.insert(&mut descriptor, &[SIZES, dimension as i64], size);
            e.insert(&mut descriptor, &[STRIDES, dimension as i64], stride);
            elements = Some(e.mul(stride, size));
        }
        rw.replace(op, [descriptor])
    }

    /// reshape to an unknown rank  =>  a descriptor on the stack, and a loop that fills in its sizes and strides
    fn lower_unranked_reshape(rw: &mut Rewriter, op: Reshape) -> Matched {
        let source = op.source(rw);
        let result = op.result(rw);
        let e = &mut Emitter::new(rw)?;
        let shape = e.operand(op.shape(e))?;
        let element = e.element_of(op.shape(e))?;
        let ty = e.type_of(result)?;
        let pointer = e.pointer_to(result)?;
        let rank = e.extract(shape, &[SIZES, 0]);
        let index = e.index;
        let [descriptor, inner, _] = e.allocate_unranked(ty, rank);
        let ([allocated, aligned], kept) = e.pointers(source)?;
        let ranked_source = e.operand(source)?;
        let offset = match kept.map(|kept| e.field_address(kept, pointer, OFFSET)) {
            Some(address) => e.load(index, address),
            None => e.extract(ranked_source, &[OFFSET]),
        };
        for (position, value) in (0..).zip([allocated, aligned, offset]) {
            let address = e.field_address(inner, pointer, position);
            e.store(value, address);
        }
        let sizes = e.numbers_address(inner, pointer, SIZES);
        let strides = e.offset(index, sizes, rank);
        let given = e.extract(shape, &[ALIGNED]);
        let one = e.number(1);
        let last = e.sub(rank, one);
        let region = branching_region(e, op.op())?;

        let (before, after) = e.split_block(op.op());
        let test = e.append_block(region, &[index; 2]);
        let step = e.append_block(region, &[]);
        for block in [test, step] {
            e.move_block(block, region, Some(after));
        }
        e.set_place(Place::End(before));
        e.create(llvm::Br::of([last, one]).successors(&[test]));
        e.set_place(Place::End(test));
        let dimension = test.argument(e, 0);
        let stride = test.argument(e, 1);
        let zero = e.number(0);
        let goes_on = e.make(llvm::ICmp::new(IntPredicate::Sge, dimension, zero));
        e.create(llvm::CondBr::of([goes_on]).successors(&[step, after]));
        e.set_place(Place::End(step));
        let address = e.offset(element, given, dimension);
        let loaded = e.load(element, address);
        let size = as_index(e, loaded);
        for (list, value) in [(sizes, size), (strides, stride)] {
            let address = e.offset(index, list, dimension);
            e.store(value, address);
        }
        let next_stride = e.mul(stride, size);
        let next = e.sub(dimension, one);
        rw.create(llvm::Br::of([next, next_stride]).successors(&[test]));
        rw.replace(op, [descriptor])
    }
);
