//! Where buffers come from: the heap, the stack and globals.

use irlab_base::dlti::DataLayout;
use irlab_kit::prelude::*;
use irlab_structured::memref::*;

use crate::llvm::{self, pointer_type};
use crate::lowering::descriptor::{ALLOCATED, OFFSET, RANKED, SIZES, STRIDES};
use crate::lowering::emit::{Emitter, branching_region};
use crate::lowering::types::{LlvmTypes, address_space, nested_arrays};

/// The least alignment that every `aligned_alloc` takes.
const LEAST_ALIGNMENT: u64 = 16;

/// What stands for the allocated pointer of a global, so that freeing one fails at once.
const NEVER_ALLOCATED: i64 = 0xDEAD_BEEF;

/// The extents of a new buffer in row-major order.
struct Extents {
    memref: Value,
    element: Type,
    sizes: List<Value>,
    strides: List<Value>,
    count: Value,
}

impl Extents {
    fn new(e: &mut Emitter, memref: Value, dynamic: &[Value]) -> Matched<Self> {
        let ty = ranked(e, memref);
        let element = e.element_of(memref)?;
        require(is_identity(e, ty), "the memref has a layout")?;
        let mut dynamic = e.operands(dynamic)?.into_iter();
        let sizes: List<Value> = ty
            .shape
            .iter()
            .filter_map(|&size| if size == DYNAMIC { dynamic.next() } else { Some(e.number(size)) })
            .collect();
        let mut strides = List::new();
        let mut count = e.number(1);
        let mut known = 1;
        for (&size, &value) in ty.shape.iter().zip(&sizes).rev() {
            strides.insert(0, count);
            let product = if known == DYNAMIC || size == DYNAMIC { DYNAMIC } else { times(known, size) };
            count = if known == 1 {
                value
            } else if product == DYNAMIC {
                e.mul(count, value)
            } else {
                e.number(product)
            };
            known = product;
        }
        Ok(Self { memref, element, sizes, strides, count })
    }

    fn bytes(&self, e: &mut Emitter) -> Value {
        e.bytes_of(self.element, Some(self.count))
    }

    /// Replaces the op that gives the memref by a descriptor with these pointers.
    fn finish(self, e: &mut Emitter, op: Op, pointers: [Value; 2]) -> Matched {
        let ty = e.type_of(self.memref)?;
        let mut descriptor = e.describe(ty, pointers);
        e.insert_number(&mut descriptor, &[OFFSET], 0);
        for (list, values) in [(SIZES, self.sizes), (STRIDES, self.strides)] {
            for (dimension, value) in (0..).zip(values) {
                e.insert(&mut descriptor, &[list, dimension], value);
            }
        }
        e.rw.replace(op, [descriptor])
    }
}

fn round_up(e: &mut Emitter, value: Value, alignment: Value) -> Value {
    let one = e.number(1);
    let slack = e.sub(alignment, one);
    let beyond = e.add(value, slack);
    let excess = e.make(llvm::URem::of([beyond, alignment]));
    e.sub(beyond, excess)
}

/// A function of the C library, and the one that `use-generic-functions` puts in its place.
type Allocator = (&'static str, &'static str);
const MALLOC: Allocator = ("malloc", "_mlir_memref_to_llvm_alloc");
const ALIGNED_ALLOC: Allocator = ("aligned_alloc", "_mlir_memref_to_llvm_aligned_alloc");
const FREE: Allocator = ("free", "_mlir_memref_to_llvm_free");

fn call_allocator(
    e: &mut Emitter,
    near: Op,
    (plain, generic): Allocator,
    arguments: &[Value],
    result: Option<Type>,
) -> Matched<Op> {
    let name = if e.converter::<LlvmTypes>()?.settings.generic_functions { generic } else { plain };
    e.call_runtime(near, name, arguments, result)
}

fn allocate(e: &mut Emitter, near: Op, allocator: Allocator, arguments: &[Value]) -> Matched<Value> {
    let pointer = pointer_type(e, 0);
    Ok(call_allocator(e, near, allocator, arguments, Some(pointer))?.result_at(e, 0))
}

/// The bytes of an element, where a memref counts as its descriptor.
fn element_bytes(e: &Emitter, op: Op, ty: Type) -> Matched<u64> {
    let index = u64::from(e.index.int_width(e).unwrap_or(64).div_ceil(8));
    Ok(match ty.get::<MemRefType>(e) {
        Some(memref) => 16 + (1 + 2 * memref.shape.len() as u64) * index,
        None if ty.is::<UnrankedMemRefType>(e) => 8 + index,
        None => {
            DataLayout::at(e, op).footprint(ty).or_miss("the element has no size in the data layout")?.bytes()
        }
    })
}

patterns!(
    /// alloc  =>  aligned_alloc, if the options ask for that
    fn lower_aligned_alloc(rw: &mut Rewriter, op: Alloc) -> Matched {
        require(rw.converter::<LlvmTypes>()?.settings.aligned_alloc, "`use-aligned-alloc` is off")?;
        let e = &mut Emitter::new(rw)?;
        let memref = op.memref(e);
        let sizes = op.sizes(e);
        let extents = Extents::new(e, memref, &sizes)?;
        let pointer = e.pointer_to(memref)?;
        let ty = ranked(e, memref);
        let mut bytes = extents.bytes(e);
        let each = element_bytes(e, op.op(), ty.element)?;
        let natural = || each.checked_next_power_of_two().unwrap_or(0).max(LEAST_ALIGNMENT) as i64;
        let alignment = op.alignment(e).unwrap_or_else(natural);
        let known = ty
            .shape
            .iter()
            .filter(|&&size| size != DYNAMIC)
            .fold(each as i64, |bytes, &size| bytes.wrapping_mul(size));
        let boundary = e.number(alignment);
        if known.wrapping_rem(alignment) != 0 {
            bytes = round_up(e, bytes, boundary);
        }
        let buffer = allocate(e, op.op(), ALIGNED_ALLOC, &[boundary, bytes])?;
        let buffer = e.in_space(buffer, pointer);
        extents.finish(e, op.op(), [buffer; 2])
    }

    /// alloc  =>  malloc, of enough more to align the data
    fn lower_alloc(rw: &mut Rewriter, op: Alloc) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let memref = op.memref(e);
        let sizes = op.sizes(e);
        let extents = Extents::new(e, memref, &sizes)?;
        let pointer = e.pointer_to(memref)?;
        let element = ranked(e, memref).element;
        let bytes = extents.bytes(e);
        let is_scalar =
            element.signless_width(e).is_some() || element.is_index(e) || element.is::<FloatType>(e);
        let alignment = op
            .alignment(e)
            .map(|alignment| e.number(alignment))
            .or_else(|| (!is_scalar).then(|| e.bytes_of(extents.element, None)));
        let bytes = alignment.map_or(bytes, |alignment| e.add(bytes, alignment));
        let buffer = allocate(e, op.op(), MALLOC, &[bytes])?;
        let buffer = e.in_space(buffer, pointer);
        let aligned = alignment.map_or(buffer, |alignment| {
            let address = e.address(buffer);
            let address = round_up(e, address, alignment);
            e.make(llvm::IntToPtr::of([address]).result(pointer))
        });
        extents.finish(e, op.op(), [buffer, aligned])
    }

    /// dealloc  =>  free
    fn lower_dealloc(rw: &mut Rewriter, op: Dealloc) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let memref = op.memref(e);
        let descriptor = e.operand(memref)?;
        let pointer = e.pointer_to(memref)?;
        let is_ranked = memref.ty(e).is::<MemRefType>(e);
        let field = e.extract(descriptor, &[if is_ranked { ALLOCATED } else { RANKED }]);
        let buffer = if is_ranked { field } else { e.stored_pointer(field, pointer, ALLOCATED) };
        let buffer = e.in_space(buffer, pointer_type(e, 0));
        call_allocator(e, op.op(), FREE, &[buffer], None)?;
        rw.replace(op, [])
    }

    /// alloca  =>  llvm.alloca
    fn lower_alloca(rw: &mut Rewriter, op: Alloca) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let memref = op.memref(e);
        let sizes = op.sizes(e);
        let extents = Extents::new(e, memref, &sizes)?;
        let pointer = e.pointer_to(memref)?;
        let slot = e.rw.create(llvm::Alloca::new(pointer, extents.element, extents.count));
        e.rw.set_attribute(slot.op(), "alignment", op.attribute(e.rw, "alignment"));
        let buffer = slot.res(e);
        extents.finish(e, op.op(), [buffer; 2])
    }

    /// alloca_scope  =>  its ops, between a stacksave and a stackrestore
    fn lower_alloca_scope(rw: &mut Rewriter, op: AllocaScope) -> Matched {
        let region = branching_region(rw, op.op())?;
        require(op.next(rw).is_some(), "no terminator follows it")?;
        let entry = body_of(rw, op.body(rw))?.block;
        let ends: Vec<AllocaScopeReturn> =
            op.body(rw).blocks(rw).filter_map(|block| block.last(rw)?.cast(rw)).collect();
        let (before, mut after) = rw.split_block(op.op());
        let mut types = List::new();
        for ty in op.result_types(rw) {
            types.extend(rw.converted_types(ty)?);
        }
        if !types.is_empty() {
            let join = rw.append_block(region, &types);
            rw.move_block(join, region, Some(after));
            rw.set_place(Place::End(join));
            rw.create(llvm::Br::draft().successors(&[after]));
            after = join;
        }
        rw.move_blocks(op.body(rw), region, Some(after));
        rw.set_place(Place::End(before));
        let saved = rw.value(llvm::StackSave::draft().result(pointer_type(rw, 0)));
        rw.create(llvm::Br::draft().successors(&[entry]));
        for end in ends {
            let values =
                end.values(rw).into_iter().map(|value| rw.converted(value)).collect::<Matched<List<_>>>()?;
            rw.set_place(Place::Before(end.op()));
            rw.create(llvm::StackRestore::of([saved]));
            rw.replace_with(end, llvm::Br::of(values).successors(&[after]))?;
        }
        rw.replace(op, after.arguments(rw).into_iter().take(types.len()))
    }

    /// memref.global  =>  llvm.mlir.global of nested arrays
    fn lower_global(rw: &mut Rewriter, op: Global) -> Matched {
        let cx = rw.cx();
        let memref = op.memref_type(rw);
        let ty = array_of(&mut Emitter::new(rw)?, memref)?;
        let space = address_space(cx, memref).or_miss("the memory space is not an integer")?;
        let initial = op.initial_value(rw);
        let is_visible = op.visibility(rw) == irlab_ir::Visibility::Public;
        let mut draft = llvm::Global::new(op.sym_name(rw), ty)
            .linkage(llvm::linkage(cx, if is_visible { "external" } else { "private" }));
        let global = rw.create(draft.addr_space(cx.int_attr(cx.int_type(32), space.into())));
        let scalar = |value: Attr| {
            value.get::<DenseElementsAttr>(cx).filter(|_| memref.shape(cx) == Some(&[]))?.splat_value(cx)
        };
        rw.set_attribute(
            global.op(),
            "value",
            initial.filter(|value| !value.is::<UnitAttr>(cx)).map(|value| scalar(value).unwrap_or(value)),
        );
        for name in ["constant", "alignment"] {
            rw.set_attribute(global.op(), name, op.attribute(rw, name));
        }
        if initial.is_some_and(|value| value.is::<UnitAttr>(cx)) {
            let block = rw.append_block(global.initializer(rw), &[]);
            rw.set_place(Place::End(block));
            let anything = rw.value(llvm::Undef::draft().result(ty));
            rw.create(llvm::Return::of([anything]));
        }
        rw.replace(op, [])
    }

    /// get_global  =>  a descriptor of the global's address
    fn lower_get_global(rw: &mut Rewriter, op: GetGlobal) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let memref = op.result(e);
        let ty = op.result_types(e)[0];
        let extents = Extents::new(e, memref, &[])?;
        let pointer = e.pointer_to(memref)?;
        let array = array_of(e, ty)?;
        // Nothing uses this size, but `mlir-opt` computes it too.
        extents.bytes(e);
        let global = e.make(llvm::AddressOf::new(pointer, op.global(e).root));
        let first = e.member(array, global, &vec![0; extents.sizes.len() + 1]);
        let mark = e.number(NEVER_ALLOCATED);
        let never = e.make(llvm::IntToPtr::of([mark]).result(pointer));
        extents.finish(e, op.op(), [never, first])
    }
);

fn array_of(e: &mut Emitter, memref: Type) -> Matched<Type> {
    require(memref.get(e).is_some_and(|memref| is_identity(e, memref)), "the memref has a layout")?;
    let element = e.ty(memref.element_or_self(e))?;
    nested_arrays(e, memref.shape(e).unwrap_or_default(), element).or_miss("it has too many dimensions")
}
