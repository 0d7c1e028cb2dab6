//! Memrefs as LLVM values.
//!
//! A ranked one is a struct of the pointer that was allocated, the aligned pointer, the offset, the
//! sizes and the strides. An unranked one is its rank and a pointer to such a struct.

use irlab_kit::prelude::*;
use irlab_structured::memref::{Layout, is_identity, ranked};

use super::emit::Emitter;
use super::types::{data_pointer, static_layout};
use crate::llvm::{self, NoWrap, Overflow, StructType, pointer_type};

pub const ALLOCATED: i64 = 0;
pub const ALIGNED: i64 = 1;
pub const OFFSET: i64 = 2;
pub const SIZES: i64 = 3;
pub const STRIDES: i64 = 4;

pub const RANK: i64 = 0;
pub const RANKED: i64 = 1;

/// The size of a pointer.
pub const POINTER_BYTES: i64 = 8;

impl Emitter<'_, '_> {
    /// The descriptor of these scalars, in the order of [`LlvmTypes::parts`](super::types::LlvmTypes::parts).
    pub fn pack(&mut self, ty: Type, parts: &[Value]) -> Value {
        let mut descriptor = self.poison(ty);
        let (head, lists) = parts.split_at(parts.len().min(3));
        for (position, &part) in (0..).zip(head) {
            self.insert(&mut descriptor, &[position], part);
        }
        let (sizes, strides) = lists.split_at(lists.len() / 2);
        for (dimension, (&size, &stride)) in (0..).zip(sizes.iter().zip(strides)) {
            self.insert(&mut descriptor, &[SIZES, dimension], size);
            self.insert(&mut descriptor, &[STRIDES, dimension], stride);
        }
        descriptor
    }

    /// The scalars of the descriptor of a memref of type `memref`.
    pub fn unpack(&mut self, descriptor: Value, memref: Type) -> List<Value> {
        let rank = memref.shape(self).map(|shape| shape.len() as i64);
        let mut parts: List<Value> = (0..if rank.is_some() { SIZES } else { 2 })
            .map(|position| self.extract(descriptor, &[position]))
            .collect();
        for list in [SIZES, STRIDES] {
            parts
                .extend((0..rank.unwrap_or(0)).map(|dimension| self.extract(descriptor, &[list, dimension])));
        }
        parts
    }

    /// A descriptor that has only its pointers so far.
    pub fn describe(&mut self, ty: Type, [allocated, aligned]: [Value; 2]) -> Value {
        self.pack(ty, &[allocated, aligned])
    }

    pub fn insert_number(&mut self, descriptor: &mut Value, position: &[i64], number: i64) {
        let number = self.number(number);
        self.insert(descriptor, position, number);
    }

    /// The descriptor of a memref whose type tells all but its pointer.
    pub fn describe_static(&mut self, ty: Type, memref: Type, pointer: Value) -> Matched<Value> {
        let cx = self.cx();
        let (layout, shape) = static_layout(cx, memref)
            .zip(memref.shape(cx))
            .or_miss("a bare pointer needs a static shape and layout")?;
        let mut descriptor = self.describe(ty, [pointer; 2]);
        self.insert_number(&mut descriptor, &[OFFSET], layout.offset);
        for (dimension, (&size, stride)) in (0..).zip(shape.iter().zip(layout.strides)) {
            self.insert_number(&mut descriptor, &[SIZES, dimension], size);
            self.insert_number(&mut descriptor, &[STRIDES, dimension], stride);
        }
        Ok(descriptor)
    }

    /// The address of the element of a ranked memref at these indices, which are not yet converted.
    /// Where the access is known to be `in_bounds`, LLVM is told that nothing overflows.
    pub fn element_address(&mut self, memref: Value, indices: &[Value], in_bounds: bool) -> Matched<Value> {
        let indices = self.operands(indices)?;
        self.address_at(memref, &indices, in_bounds)
    }

    pub fn address_at(&mut self, memref: Value, indices: &[Value], in_bounds: bool) -> Matched<Value> {
        let descriptor = self.operand(memref)?;
        let element = self.element_of(memref)?;
        let layout = Layout::of(self, ranked(self, memref)).or_miss("the memref is not strided")?;
        let known = |e: &mut Self, number, position: &[i64]| {
            if number == DYNAMIC { e.extract(descriptor, position) } else { e.number(number) }
        };
        let mut base = self.extract(descriptor, &[ALIGNED]);
        if layout.offset != 0 {
            let offset = known(self, layout.offset, &[OFFSET]);
            base = self.offset(element, base, offset);
        }
        // A negative stride wraps as an unsigned number, and a layout may give one at run time.
        let may_go_back = !is_identity(self, ranked(self, memref))
            && layout.strides.iter().any(|&stride| stride == DYNAMIC || stride < 0);
        let (flags, no_wrap) = match (in_bounds, may_go_back) {
            (false, _) => (Overflow::NONE, NoWrap::NONE),
            (true, true) => (Overflow::NSW, NoWrap::INBOUNDS),
            (true, false) => {
                (Overflow { bits: Overflow::NSW.bits | Overflow::NUW.bits }, NoWrap::INBOUNDS_NUW)
            }
        };
        let mut sum = None;
        for (dimension, (mut term, stride)) in (0..).zip(indices.iter().copied().zip(layout.strides)) {
            if stride != 1 {
                let stride = known(self, stride, &[STRIDES, dimension]);
                term = self.make(llvm::Mul::of([term, stride]).overflow(llvm::OverflowFlags(flags)));
            }
            sum = Some(sum.map_or(term, |sum| {
                self.make(llvm::Add::of([sum, term]).overflow(llvm::OverflowFlags(flags)))
            }));
        }
        let Some(sum) = sum else { return Ok(base) };
        let mut address = llvm::GetElementPtr::new(self, element, base, &[llvm::GepIndex::Dynamic(sum)]);
        Ok(self.make(address.no_wrap(no_wrap)))
    }

    /// The allocated and the aligned pointer of any memref, and for an unranked one where they are kept.
    pub fn pointers(&mut self, memref: Value) -> Matched<([Value; 2], Option<Value>)> {
        let descriptor = self.operand(memref)?;
        if memref.ty(self).is::<MemRefType>(self) {
            return Ok(([ALLOCATED, ALIGNED].map(|position| self.extract(descriptor, &[position])), None));
        }
        let pointer = self.pointer_to(memref)?;
        let inner = self.extract(descriptor, &[RANKED]);
        Ok(([ALLOCATED, ALIGNED].map(|position| self.stored_pointer(inner, pointer, position)), Some(inner)))
    }

    pub fn pointer_to(&self, memref: Value) -> Matched<Type> {
        data_pointer(self, memref.ty(self)).or_miss("the memory space is not an integer")
    }

    /// The address of one of the first three fields of a ranked descriptor in memory.
    pub fn field_address(&mut self, inner: Value, pointer: Type, position: i64) -> Value {
        if position == 0 { inner } else { self.member(pointer, inner, &[position as i32]) }
    }

    pub fn stored_pointer(&mut self, inner: Value, pointer: Type, position: i64) -> Value {
        let address = self.field_address(inner, pointer, position);
        self.load(pointer, address)
    }

    /// The address of the offset or of the first size of a ranked descriptor in memory.
    pub fn numbers_address(&mut self, inner: Value, pointer: Type, position: i64) -> Value {
        let numbers = std::iter::repeat_n(self.index, position as usize - 1);
        let start = StructType::literal([pointer; 2].into_iter().chain(numbers)).intern(self);
        self.member(start, inner, &[0, position as i32])
    }

    /// The bytes of the ranked descriptor that an unranked one points to.
    fn ranked_bytes(&mut self, unranked: Value) -> Value {
        let index_bytes = self.index.int_width(self).unwrap_or(64).div_ceil(8);
        let [one, two, index_bytes, pointer_bytes] =
            [1, 2, index_bytes.into(), POINTER_BYTES].map(|number| self.number(number));
        let pointers = self.mul(two, pointer_bytes);
        let rank = self.extract(unranked, &[RANK]);
        let lists = self.mul(two, rank);
        let numbers = self.add(lists, one);
        let numbers = self.mul(numbers, index_bytes);
        self.add(pointers, numbers)
    }

    /// An unranked descriptor of this rank, the stack space that it points to, and the size of that.
    pub fn allocate_unranked(&mut self, ty: Type, rank: Value) -> [Value; 3] {
        let mut descriptor = self.pack(ty, &[rank]);
        let bytes = self.ranked_bytes(descriptor);
        let inner = self.alloca(self.int_type(8), bytes);
        self.insert(&mut descriptor, &[RANKED], inner);
        [descriptor, inner, bytes]
    }

    /// Moves what an unranked descriptor points to onto the heap, so that it can be returned, or back
    /// from there onto the stack.
    pub fn relocate(&mut self, near: Op, unranked: Value, to_heap: bool) -> Matched<Value> {
        let bytes = self.ranked_bytes(unranked);
        let copy = if to_heap {
            self.call_runtime(near, "malloc", &[bytes], Some(pointer_type(self, 0)))?.result_at(self, 0)
        } else {
            self.alloca(self.int_type(8), bytes)
        };
        let original = self.extract(unranked, &[RANKED]);
        self.rw.create(llvm::Memcpy::new(copy, original, bytes));
        if !to_heap {
            self.call_runtime(near, "free", &[original], None)?;
        }
        let mut moved = self.poison(unranked.ty(self));
        let rank = self.extract(unranked, &[RANK]);
        self.insert(&mut moved, &[RANK], rank);
        self.insert(&mut moved, &[RANKED], copy);
        Ok(moved)
    }
}
