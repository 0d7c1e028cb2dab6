//! Transfers in loops. A loop cannot pick a row of a vector, so the vector is kept in a buffer on the stack.

use irlab_kit::loops::LoopLike;
use irlab_kit::stack::is_frame;

use super::rows::{Rows, loop_bounds};
use crate::memref::{self, Alloca};
use crate::scf::build::{either, repeat_with};
use crate::vector::lower::{broadcast_to, part_type};
use crate::vector::*;

/// An element of a buffer of vectors.
#[derive(Clone)]
struct Cell {
    buffer: Value,
    indices: List<Value>,
}

impl Cell {
    fn new(rw: &mut Rewriter, ty: Type) -> Self {
        let memref = MemRefType::new(rw, List::new(), ty, None, None).intern(rw);
        Self { buffer: rw.value(Alloca::draft().result(memref)), indices: List::new() }
    }

    /// The same buffer, with the first dimension of its vectors as one of its own.
    fn unpacked(&self, rw: &mut Rewriter) -> Self {
        let mut memref = memref::ranked(rw, self.buffer).clone();
        memref.shape.push(dims(rw, memref.element)[0].0);
        memref.element = part_type(rw, memref.element, 1);
        Self { buffer: rw.value(TypeCast::of([self.buffer]).result(memref.intern(rw))), ..self.clone() }
    }

    fn at(&self, index: Value) -> Self {
        Self { buffer: self.buffer, indices: self.indices.iter().copied().chain([index]).collect() }
    }

    fn load(&self, rw: &mut Rewriter) -> Value {
        rw.value(memref::Load::of([self.buffer]).indices(&self.indices))
    }

    fn store(&self, rw: &mut Rewriter, value: Value) {
        rw.create(memref::Store::of([value, self.buffer]).indices(&self.indices));
    }
}

pub fn is_parallel_scope(ir: &Ir, op: Op) -> bool {
    op.has(ir, Trait::AllocationScope) && op.interface::<LoopLike>(ir).is_some_and(|it| it.is_parallel)
}

/// Makes loops over the first `depth` dimensions. Gives what is read, or the tensor that is written.
pub fn transfer(rw: &mut Rewriter, mut rows: Rows, depth: usize) -> Matched<Option<Value>> {
    let op = rows.op;
    rows.order_mask(rw, depth);
    let scope = op.ancestors(rw).find(|inner| {
        inner.parent(rw).is_some_and(|parent| is_frame(rw, parent) || is_parallel_scope(rw, parent))
    });
    let entry = scope
        .and_then(|inner| inner.region(rw)?.entry(rw))
        .or_miss("no function has a stack for its buffer")?;
    rw.set_place(entry.first(rw).map_or(Place::End(entry), Place::Before));
    let data = Cell::new(rw, rows.ty);
    let mask = rows.parts.mask.map(|mask| (mask, Cell::new(rw, mask.ty(rw))));
    rw.set_place(Place::Before(op.op()));
    if let Some((mask, cell)) = &mask {
        cell.store(rw, *mask);
        rows.parts.mask = Some(cell.load(rw));
    }
    if op.is_write(rw) {
        data.store(rw, op.vector(rw));
    }
    let tensor = in_loop(rw, &rows, depth, &data, mask.map(|(_, cell)| cell))?;
    Ok(if op.is_write(rw) { tensor } else { Some(data.load(rw)) })
}

fn in_loop(
    rw: &mut Rewriter,
    rows: &Rows,
    depth: usize,
    data: &Cell,
    mask: Option<Cell>,
) -> Matched<Option<Value>> {
    let data = data.unpacked(rw);
    let splits_mask = rows.splits_mask(rw);
    let mask = mask.map(|mask| if splits_mask { mask.unpacked(rw) } else { mask });
    let bounds = loop_bounds(rw, dims(rw, rows.ty)[0]);
    let padding = rows.padding(rw);
    let mut tensor = repeat_with(rw, bounds, rows.written_tensor(rw).as_slice(), &mut |rw, step, tensor| {
        let data = data.at(step);
        let is_active = rows.is_active(rw, step);
        either(rw, is_active, tensor, &mut |rw, holds| {
            if !holds {
                if let Some(padding) = padding {
                    let padded = broadcast_to(rw, padding, part_type(rw, rows.ty, 1));
                    data.store(rw, padded);
                }
                return Ok(tensor.into());
            }
            let mut inner = rows.at_step(rw, step);
            inner.parts.base = tensor.first().copied().unwrap_or(inner.parts.base);
            let row = (depth == 1 && padding.is_none()).then(|| data.load(rw));
            let mask = mask.as_ref().filter(|_| splits_mask || inner.parts.mask.is_some());
            let mask = mask.map(|mask| if splits_mask { mask.at(step) } else { mask.clone() });
            inner.parts.mask = mask.as_ref().map(|mask| mask.load(rw));
            let tensor = match (row, padding) {
                (Some(row), _) => inner.parts.write(rw, row),
                (_, Some(padding)) if depth == 1 => {
                    let row = inner.parts.read(rw, inner.ty, padding);
                    data.store(rw, row);
                    None
                }
                _ => in_loop(rw, &inner, depth - 1, &data, mask)?,
            };
            Ok(List::from_iter(tensor))
        })
    })?;
    Ok(tensor.pop())
}
