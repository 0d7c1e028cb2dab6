//! Reading and writing elements, and asking for the parts of a descriptor.

use irlab_kit::prelude::*;
use irlab_structured::memref::*;

use crate::llvm::{self, ArrayType, GepIndex, GetElementPtr};
use crate::lowering::descriptor::{ALIGNED, OFFSET, RANK, RANKED, SIZES, STRIDES};
use crate::lowering::emit::Emitter;

fn copy_hints(rw: &mut Rewriter, old: Op, new: Op) {
    rw.set_attribute(new, "alignment", old.property::<AnyAttr>(rw, "alignment"));
    rw.set_attribute(
        new,
        "nontemporal",
        (old.property::<AnyAttr>(rw, "nontemporal") == Some(rw.bool_attr(true)))
            .then(|| UnitAttr {}.intern(rw)),
    );
}

fn address(e: &mut Emitter, op: AtIndices, in_bounds: bool) -> Matched<Value> {
    e.element_address(op.memref(e), &op.indices(e), in_bounds)
}

patterns!(
    /// load  =>  llvm.load at the element's address
    fn lower_load(rw: &mut Rewriter, op: Load) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let address = address(e, *op, true)?;
        let ty = e.type_of(op.result(e))?;
        let load = rw.create(llvm::Load::of([address]).result(ty));
        copy_hints(rw, op.op(), load.op());
        rw.replace(op, load.results(rw))
    }

    /// store  =>  llvm.store at the element's address
    fn lower_store(rw: &mut Rewriter, op: Store) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let operands = [e.operand(op.value(e))?, e.element_address(op.memref(e), &op.indices(e), true)?];
        let store = rw.create(llvm::Store::of(operands));
        copy_hints(rw, op.op(), store.op());
        rw.replace(op, [])
    }

    /// prefetch  =>  the intrinsic, at the element's address
    fn lower_prefetch(rw: &mut Rewriter, op: Prefetch) -> Matched {
        let cx = rw.cx();
        let mut state = OpState::new(cx, cx.op_kind("llvm.intr.prefetch"));
        state.operands.push(address(&mut Emitter::new(rw)?, *op, false)?);
        for (name, value) in
            [("rw", op.is_write(rw).into()), ("hint", op.locality(rw)), ("cache", op.is_data(rw).into())]
        {
            state.set(cx, name, cx.int_attr(cx.int_type(32), value));
        }
        rw.create_op(&state);
        rw.replace(op, [])
    }

    /// dim  =>  a size of the descriptor
    fn lower_dim(rw: &mut Rewriter, op: Dim) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let source = op.source(e);
        let constant = op.index(e).constant_int(e);
        let descriptor = e.operand(source)?;
        let index = e.operand(op.index(e))?;
        let shape = source.ty(e).shape(e.cx());
        let address = match shape {
            Some(shape)
                if let Some(dimension) =
                    constant.filter(|&dimension| (0..shape.len() as i64).contains(&dimension)) =>
            {
                let size = shape[dimension as usize];
                let size =
                    if size == DYNAMIC { e.extract(descriptor, &[SIZES, dimension]) } else { e.number(size) };
                return rw.replace(op, [size]);
            }
            // An array can be indexed by a value only in memory.
            Some(shape) => {
                let one = e.number(1);
                let sizes = e.extract(descriptor, &[SIZES]);
                let array = ArrayType { count: shape.len() as u64, element: e.index }.intern(e);
                let slot = e.alloca(array, one);
                e.store(sizes, slot);
                e.make(GetElementPtr::new(e, array, slot, &[GepIndex::Constant(0), GepIndex::Dynamic(index)]))
            }
            None => {
                let inner = e.extract(descriptor, &[RANKED]);
                let pointer = e.pointer_to(source)?;
                let numbers = e.numbers_address(inner, pointer, OFFSET);
                let one = e.number(1);
                let position = e.add(one, index);
                e.offset(e.index, numbers, position)
            }
        };
        let size = e.load(e.index, address);
        rw.replace(op, [size])
    }

    /// rank  =>  a constant, or the rank in the descriptor
    fn lower_rank(rw: &mut Rewriter, op: Rank) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let descriptor = e.operand(op.memref(e))?;
        let known = op.memref(e).ty(e).shape(e).map(<[i64]>::len);
        let rank =
            if let Some(rank) = known { e.number(rank as i64) } else { e.extract(descriptor, &[RANK]) };
        rw.replace(op, [rank])
    }

    /// extract_aligned_pointer_as_index  =>  ptrtoint
    fn lower_aligned_pointer(rw: &mut Rewriter, op: ExtractAlignedPointer) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let source = op.source(e);
        let descriptor = e.operand(source)?;
        let pointer = e.pointer_to(source)?;
        let is_ranked = source.ty(e).is::<MemRefType>(e);
        let field = e.extract(descriptor, &[if is_ranked { ALIGNED } else { RANKED }]);
        let aligned = if is_ranked { field } else { e.stored_pointer(field, pointer, ALIGNED) };
        let address = e.address(aligned);
        rw.replace(op, [address])
    }

    /// extract_strided_metadata  =>  the fields of the descriptor
    fn lower_metadata(rw: &mut Rewriter, op: ExtractStridedMetadata) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let source = op.source(e);
        let descriptor = e.operand(source)?;
        let ty = e.type_of(op.base(e))?;
        let (pointers, _) = e.pointers(source)?;
        let mut base = e.describe(ty, pointers);
        e.insert_number(&mut base, &[OFFSET], 0);
        let mut results = vec![base, e.extract(descriptor, &[OFFSET])];
        for list in [SIZES, STRIDES] {
            results.extend(
                (0..ranked(e, source).shape.len() as i64)
                    .map(|dimension| e.extract(descriptor, &[list, dimension])),
            );
        }
        rw.replace(op, results)
    }
);
