//! Reads and writes of one row.

use irlab_base::dlti::DataLayout;
use irlab_kit::prelude::*;
use irlab_structured::memref::{Layout, ranked};
use irlab_structured::vector::lower::unrolled;
use irlab_structured::vector::*;

use super::{require_one_row, require_unmasked};
use crate::llvm::{self, GepIndex, GetElementPtr};
use crate::lowering::descriptor::{ALIGNED, ALLOCATED, OFFSET, SIZES, STRIDES};
use crate::lowering::emit::Emitter;
use crate::lowering::types::{LlvmTypes, static_layout};

/// What all accesses say, in one form. The values are converted, but for the memref.
struct Access {
    op: Op,
    base: Value,
    /// The type of the row.
    ty: Type,
    /// The address of the first element.
    start: Value,
    offsets: Option<Value>,
    mask: Option<Value>,
    /// What is written, or what stands in for the lanes that are not read.
    data: Option<Value>,
}

impl Access {
    fn new(e: &mut Emitter, op: Op) -> Matched<Self> {
        require_unmasked(e, op)?;
        let operands = op.operands(e);
        let base_at = usize::from(op.is::<Store>(e));
        let base = operands[base_at];
        require(base.ty(e).is::<MemRefType>(e), "it works on a tensor: bufferize it first")?;
        let vector =
            op.results(e).next().unwrap_or(operands[if base_at == 1 { 0 } else { operands.len() - 1 }]);
        if ranked(e, base).element != vector.ty(e) {
            require_one_row(e, vector)?;
        }
        let ty = e.type_of(vector)?;
        let converted = e.operands(&operands)?;
        let (indices, rest) = converted[base_at + 1..].split_at(sizes(e, base).len());
        let start = e.address_at(base, indices, false)?;
        let (offsets, mask, data) = match *rest {
            [offsets, mask, data] => (Some(offsets), Some(mask), Some(data)),
            [mask, data] => (None, Some(mask), Some(data)),
            _ => (None, None, (base_at == 1).then(|| converted[0])),
        };
        Ok(Self { op, base, ty, start, offsets, mask, data })
    }

    fn given_alignment(&self, ir: &Ir) -> Option<i64> {
        self.op.property::<AnyAttr>(ir, "alignment").and_then(|bytes| bytes.int(ir)?.to_i64())
    }

    fn alignment(&self, e: &mut Emitter, width: u32) -> Matched<(&'static str, Attr)> {
        let is_whole = e.rw.converter::<LlvmTypes>()?.settings.vector_alignment;
        let unit = if is_whole { self.ty } else { e.element_of(self.base)? };
        // LLVM prefers to align a value to its size.
        let natural =
            DataLayout::at(e, self.op).footprint(unit).and_then(|it| it.bytes().checked_next_power_of_two());
        let natural = natural.map(|bytes| bytes.min(1 << 30) as i64);
        let bytes = self.given_alignment(e).or(natural).unwrap_or(1).clamp(1, 1 << 30);
        Ok(("alignment", e.int_attr(e.int_type(width), bytes)))
    }

    /// The last stride of the memref, unless that is 1.
    fn stride(&self, e: &mut Emitter) -> Matched<Option<Value>> {
        let strides = Layout::of(e, ranked(e, self.base)).or_miss("the memref is not strided")?.strides;
        let descriptor = e.operand(self.base)?;
        let is_needed = strides.last().is_some_and(|&stride| stride != 1);
        Ok(is_needed.then(|| e.extract(descriptor, &[STRIDES, strides.len() as i64 - 1])))
    }

    /// The address of each lane, unless the lanes lie in memory as they do in a vector.
    fn addresses(&self, e: &mut Emitter) -> Matched<Option<Value>> {
        let element = e.element_of(self.base)?;
        if element == self.ty {
            return Ok(None);
        }
        let lanes = dims(e, self.ty);
        let is_packed = element.scalar_width(e).is_none_or(|width| width >= 8 && width.is_power_of_two());
        let stride = if lanes[0] == UNIT && self.offsets.is_none() { None } else { self.stride(e)? };
        let wide = vector_of(e, &lanes, e.index);
        let mut offsets = match self.offsets {
            Some(offsets) => offsets,
            None if is_packed && stride.is_none() => return Ok(None),
            None if lanes[0].1 => e.named("llvm.intr.stepvector", &[], wide, &[]),
            None => {
                let width = lane_width(e, wide).unwrap_or(64);
                let steps = DenseElementsAttr::from_ints(
                    e,
                    wide,
                    unrolled(lanes[0])?.map(|step| Int::new(width, step)),
                );
                e.make(llvm::Constant::new(wide, steps.intern(e)))
            }
        };
        if let Some(stride) = stride {
            if lane_width(e, offsets.ty(e)) < lane_width(e, wide) {
                offsets = e.make(llvm::SExt::of([offsets]).result(wide));
            }
            require(offsets.ty(e) == wide, "the offsets are wider than an index")?;
            let strides = e.splat(wide, stride)?;
            offsets = e.mul(offsets, strides);
        }
        let each = GetElementPtr::new(e, element, self.start, &[GepIndex::Dynamic(offsets)]);
        Ok(Some(e.make(each.result(vector_of(e, &lanes, self.start.ty(e))))))
    }

    /// Replaces the op by the masked intrinsic that has the first of these names if it reads, and else the second.
    fn finish(
        &self,
        e: &mut Emitter,
        names: [&str; 2],
        address: Value,
        property: Option<(&str, Attr)>,
    ) -> Matched {
        let mask = self.mask.map_or_else(|| e.constant(bools_like(e, self.ty), 1), Ok)?;
        let data = self.data.unwrap_or_else(|| e.poison(self.ty));
        let is_read = self.op.results(e).len() == 1;
        let (name, operands) =
            if is_read { (names[0], [address, mask, data]) } else { (names[1], [data, address, mask]) };
        let results = is_read.then_some(self.ty);
        let new = e.op_named(
            &["llvm.intr.masked.", name].concat(),
            &operands,
            results.as_slice(),
            property.as_slice(),
        );
        e.rw.replace(self.op, new.results(e))
    }
}

patterns!(
    /// A read or a write of a row  =>  a load or a store, masked or scattered if need be
    #[roots(Load, Store, MaskedLoad, MaskedStore, Gather, Scatter)]
    fn lower_access(rw: &mut Rewriter, op: Op) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let access = Access::new(e, op)?;
        if let Some(addresses) = access.addresses(e)? {
            let mut alignment = access.alignment(e, 32)?;
            if access.offsets.is_none() {
                // What is known of the first element does not hold for the others.
                alignment.1 = e.int_attr(e.int_type(32), 1);
            }
            return access.finish(e, ["gather", "scatter"], addresses, Some(alignment));
        }
        if access.mask.is_some() {
            let alignment = access.alignment(e, 32)?;
            return access.finish(e, ["load", "store"], access.start, Some(alignment));
        }
        let mut properties = vec![access.alignment(e, 64)?];
        if op.property::<AnyAttr>(e, "nontemporal") == Some(e.bool_attr(true)) {
            properties.push(("nontemporal", UnitAttr {}.intern(e)));
        }
        let new = match access.data {
            Some(data) => e.op_named(llvm::Store::NAME, &[data, access.start], &[], &properties),
            None => e.op_named(llvm::Load::NAME, &[access.start], &[access.ty], &properties),
        };
        rw.replace(op, new.results(rw))
    }

    /// expandload or compressstore  =>  the intrinsic
    #[roots(ExpandLoad, CompressStore)]
    fn lower_packed_access(rw: &mut Rewriter, op: Op) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let access = Access::new(e, op)?;
        require(access.stride(e)?.is_none(), "the elements of the memref are not neighbours")?;
        let attributes = access.given_alignment(e).map(|bytes| {
            let aligned = List::from_slice(&[(e.name("llvm.align"), e.int_attr(e.int_type(64), bytes))]);
            let mut elements = List::from_elem(e.dictionary(List::new()), 3);
            elements[usize::from(op.is::<CompressStore>(e))] = e.dictionary(aligned);
            ("arg_attrs", ArrayAttr { elements }.intern(e))
        });
        access.finish(e, ["expandload", "compressstore"], access.start, attributes)
    }

    /// type_cast  =>  a descriptor with the same pointers
    fn lower_type_cast(rw: &mut Rewriter, op: TypeCast) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let source = e.operand(op.source(e))?;
        let layout = static_layout(e, result_type(e, op)).or_miss("its result is not static")?;
        let ty = e.type_of(op.result(e))?;
        let mut descriptor = e.poison(ty);
        for position in [ALLOCATED, ALIGNED] {
            let pointer = e.extract(source, &[position]);
            e.insert(&mut descriptor, &[position], pointer);
        }
        e.insert_number(&mut descriptor, &[OFFSET], 0);
        for (dimension, (&size, stride)) in (0..).zip(sizes(e, op.result(e)).iter().zip(layout.strides)) {
            e.insert_number(&mut descriptor, &[SIZES, dimension], size);
            e.insert_number(&mut descriptor, &[STRIDES, dimension], stride);
        }
        rw.replace(op, [descriptor])
    }
);
