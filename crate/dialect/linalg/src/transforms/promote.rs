//! Promotion: a structured op works on contiguous copies of the subviews that it was given.

use irlab_base::arith::{MulI, ToValue, index_constant};
use irlab_kit::prelude::*;
use irlab_kit::slice::keep;
use irlab_structured::memref::{self, Alloc, Alloca, Dealloc, SubView};
use irlab_structured::tensor;

use super::bounds::{Side, bound};
use super::slices::{copy, extract, prefix, zero_element};
use crate::linalg::{Fill, Structured};

pub struct Options<'a> {
    /// The operands to promote. If it is empty, all that are subviews.
    pub operands: &'a [i64],
    /// Whether the op gets all of the buffer for an operand, with zeros around the copy.
    pub uses_full_tile: &'a dyn Fn(usize) -> bool,
    /// Whether a buffer has the size of its subview, rather than the greatest that this can have.
    pub keeps_size: bool,
    pub is_on_stack: bool,
    pub memory_space: Option<Attr>,
    pub alignment: Option<Attr>,
}

struct Promoted {
    position: usize,
    original: Value,
    bytes: Value,
    full: Value,
    /// The part of the full buffer that has the size of the original.
    partial: Value,
}

pub fn promote(rw: &mut Rewriter, op: Structured, options: &Options) -> Matched {
    rw.focus(op.op());
    let mut promoted = Vec::new();
    for (position, original) in op.operands(rw).into_iter().enumerate() {
        let is_chosen = options.operands.is_empty() || options.operands.contains(&(position as i64));
        let Some(subview) = original.producer::<SubView>(rw).filter(|_| is_chosen) else { continue };
        let (bytes, full, partial) = allocate(rw, subview, options)?;
        if (options.uses_full_tile)(position) {
            let zero = zero_element(rw, full)?;
            Fill::build(rw, zero, full)?;
        }
        promoted.push(Promoted { position, original, bytes, full, partial });
    }
    require(!promoted.is_empty(), "no chosen operand is a `memref.subview`")?;
    for it in &promoted {
        copy(rw, it.original, it.partial)?;
        rw.set_operand(
            op,
            it.position,
            if (options.uses_full_tile)(it.position) { it.full } else { it.partial },
        );
    }
    rw.set_place(Place::After(op.op()));
    let inputs = op.inputs(rw).len();
    for it in promoted.iter().filter(|it| it.position >= inputs) {
        copy(rw, it.partial, it.original)?;
    }
    for it in promoted.iter().filter(|_| !options.is_on_stack) {
        rw.create(Dealloc::of([it.bytes]));
    }
    Ok(())
}

/// Gives new bytes, a view of them that any such subview fits in, and the part of that for this one.
fn allocate(rw: &mut Rewriter, subview: SubView, options: &Options) -> Matched<(Value, Value, Value)> {
    let original = subview.result(rw);
    let element = original.ty(rw).element_or_self(rw);
    let width = element.scalar_width(rw).or_miss("the elements of an operand are not numbers")?;
    let width = i64::from(width.div_ceil(8).next_power_of_two());
    let slice = subview.slice(rw);
    // MLIR makes a value of each number of the slice.
    let values: Vec<_> =
        (0..slice.sizes.len()).map(|at| slice.parts().map(|part| part[at].value(rw))[1]).collect();
    let is_kept = subview.kept_dimensions(rw).or_miss("it is not clear which dimensions a subview drops")?;
    let mut full_sizes = List::<Value>::new();
    let mut sizes = List::new();
    for (dimension, (size, value)) in
        keep(&slice.sizes, &is_kept).into_iter().zip(keep(&values, &is_kept)).enumerate()
    {
        let most = bound(rw, size, Side::Upper).filter(|_| !options.keeps_size && size.size() == DYNAMIC);
        full_sizes.push(most.map_or(value, |most| index_constant(rw, most)));
        sizes.push(OpFoldResult::Dynamic(tensor::size_value(rw, original, dimension)));
    }
    let origin = index_constant(rw, 0);
    let one = index_constant(rw, 1);
    let count = full_sizes.iter().fold(one, |count, &size| rw.folded(MulI::of([count, size])));
    let length =
        count.constant_int(rw).and_then(|count| count.checked_mul(width)).filter(|&length| length >= 0);
    let dynamic = length.is_none().then(|| {
        let width = index_constant(rw, width);
        rw.folded(MulI::of([width, count]))
    });
    let buffer = |rw: &Rewriter, shape: List<i64>, element| {
        let ty = MemRefType::new(rw, shape, element, None, options.memory_space).checked(rw);
        ty.ok().or_miss("the memory space is not valid")
    };
    let ty = buffer(rw, List::from_slice(&[length.unwrap_or(DYNAMIC)]), rw.int_type(8))?;
    let allocation = if options.is_on_stack {
        rw.create(Alloca::draft().sizes(dynamic.as_slice()).result(ty)).op()
    } else {
        rw.create(Alloc::draft().sizes(dynamic.as_slice()).result(ty)).op()
    };
    rw.set_attribute(allocation, "alignment", options.alignment);
    let bytes = allocation.result_at(rw, 0);
    let ty = buffer(rw, List::from_elem(DYNAMIC, sizes.len()), element)?;
    let full = rw.value(memref::View::of([bytes, origin]).sizes(&full_sizes).result(ty));
    Ok((bytes, full, extract(rw, full, &prefix(sizes))?))
}
