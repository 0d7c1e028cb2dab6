//! What is known of transfers, and of those that follow each other on a tensor.

use irlab_ir::OPERAND_SIZES;

use super::*;
use crate::memref::skip_casts;
use crate::tensor::{self, ExtractSlice, InsertSlice};

impl Transfer {
    /// Whether no mask applies to it, of its own or around it.
    fn is_unmasked(self, ir: &Ir) -> bool {
        self.mask(ir).is_none() && Mask::around(ir, self.op()).is_none()
    }

    fn is_in_bounds(self, ir: &Ir) -> bool {
        !self.in_bounds(ir).contains(&false)
    }

    /// Whether the two have the same lanes at the same places.
    fn matches(self, ir: &Ir, other: Transfer) -> bool {
        self.indices(ir) == other.indices(ir)
            && self.vector(ir).ty(ir) == other.vector(ir).ty(ir)
            && self.permutation_map(ir) == other.permutation_map(ir)
    }

    /// How far it reaches in each dimension of its base.
    pub fn extents(self, ir: &Ir) -> List<Dim> {
        let mut extents: List<Dim> = sizes(ir, self.base(ir)).iter().map(|_| UNIT).collect();
        for (axis, dim) in self.axes(ir).into_iter().zip(dims_of(ir, self.vector(ir))) {
            if let Some(axis) = axis {
                extents[axis] = dim;
            }
        }
        extents
    }

    /// Whether it is sure to reach each element of its base.
    pub fn covers_base(self, ir: &Ir) -> bool {
        let mut extents = self.extents(ir).into_iter().zip(sizes(ir, self.base(ir)));
        let is_at_origin = self.indices(ir).iter().all(|index| index.constant_int(ir) == Some(0));
        self.is_unmasked(ir)
            && is_at_origin
            && extents.all(|(extent, &size)| size != DYNAMIC && extent.0 >= size)
    }

    pub fn is_disjoint(self, ir: &Ir, other: Transfer) -> bool {
        let spans =
            |op: Transfer| op.indices(ir).into_iter().map(|index| index.constant_int(ir)).zip(op.extents(ir));
        let ends_before = |(start, (size, is_scalable)): (Option<i64>, Dim), next: Option<i64>| {
            !is_scalable && start.zip(next).is_some_and(|(start, next)| start.saturating_add(size) <= next)
        };
        self.vector(ir).ty(ir) == other.vector(ir).ty(ir)
            && spans(self).zip(spans(other)).any(|(a, b)| ends_before(a, b.0) || ends_before(b, a.0))
    }

    /// The writes that made its tensor, the last first, up to the first that may overlap it.
    fn earlier_writes(self, ir: &Ir) -> impl Iterator<Item = TransferWrite> {
        let next = move |write: &TransferWrite| {
            if write.is_disjoint(ir, self) { write.base(ir).producer(ir) } else { None }
        };
        std::iter::successors(self.base(ir).producer(ir), next).take(REACH)
    }

    /// Marks what is known to be in bounds, and drops a mask that sets every lane.
    fn simplified(self, f: &Folder) -> Option<Folded> {
        let axes = self.axes(f);
        let indices = self.indices(f);
        let shape = sizes(f, self.base(f));
        let old = self.in_bounds(f);
        let fits = |axis: usize, (size, is_scalable): Dim| {
            !is_scalable
                && indices[axis]
                    .constant_int(f)
                    .is_some_and(|start| start >= 0 && start.saturating_add(size) <= shape[axis])
        };
        let along = axes.iter().zip(dims_of(f, self.vector(f))).zip(&old);
        let mut new: List<bool> =
            along.map(|((axis, dim), &known)| known || axis.is_some_and(|axis| fits(axis, dim))).collect();
        if axes.iter().zip(&new).all(|(axis, &known)| known || axis.is_none()) {
            new.fill(true);
        }
        let mut operands = self.operands(f);
        if new != old {
            return Some(Folded::InPlace(operands, vec![("in_bounds", truths(f, &new))]));
        }
        if self.mask(f).is_some_and(|mask| mask_value(f, mask) == Some(true)) {
            operands.pop();
            return Some(Folded::InPlace(
                operands,
                vec![(OPERAND_SIZES, operand_sizes(f, self.is_write(f), indices.len(), false))],
            ));
        }
        skip_casts(0)(f, self.op())
    }
}

/// A read of what was just written is that vector.
pub(super) fn fold_read(f: &Folder, read: TransferRead) -> Option<Folded> {
    let is_padding = |write: &TransferWrite| {
        let padding = spread(f, f.constant(read.padding(f)), write.value(f).ty(f));
        padding.is_some()
            && padding == f.constant(write.value(f))
            && write.mask(f).is_none_or(|mask| Some(mask) == read.mask(f))
    };
    let is_same = |write: &TransferWrite| {
        let is_unmasked = write.is_unmasked(f) && read.is_unmasked(f);
        write.is_in_bounds(f)
            && write.matches(f, *read)
            && (is_unmasked || read.mask(f).is_some() && is_padding(write))
    };
    let written = read.earlier_writes(f).find(is_same).filter(|_| Mask::around(f, read.op()).is_none());
    written.map(|write| write.value(f).into()).or_else(|| read.simplified(f)).or_else(|| {
        let mut operands = read.operands(f);
        operands[0] = tensor::better_known(f, operands[0])?;
        Some(Folded::operands(&operands))
    })
}

/// A write of what was just read there changes nothing, and one of all of a tensor gives that tensor.
pub(super) fn fold_write(f: &Folder, write: TransferWrite) -> Option<Folded> {
    let base = write.base(f);
    let is_copy = |read: &TransferRead| {
        let is_whole = || {
            let is_at_origin =
                |op: Transfer| op.indices(f).iter().all(|index| index.constant_int(f) == Some(0));
            let is_plain =
                |op: Transfer| op.is_in_bounds(f) && op.permutation_map(f).is_identity() && is_at_origin(op);
            sizes(f, base) == sizes(f, write.value(f))
                && !sizes(f, base).is_empty()
                && is_plain(**read)
                && is_plain(*write)
        };
        let is_back = read.base(f) == base && read.matches(f, *write);
        read.base(f).ty(f) == base.ty(f)
            && read.is_unmasked(f)
            && write.is_unmasked(f)
            && (is_back || is_whole())
    };
    let read = write.result(f).and_then(|_| write.value(f).producer::<TransferRead>(f)).filter(is_copy);
    read.map(|read| read.base(f).into()).or_else(|| write.simplified(f))
}

patterns!(
    /// A read of just what was written, in another layout  =>  transpose(broadcast(that vector))
    fn read_written_vector(rw: &mut Rewriter, read: TransferRead) -> Matched {
        let write: TransferWrite = rw.producer(read.base(rw), "the tensor does not come from a write")?;
        require(
            [*read, *write].iter().all(|op| op.is_unmasked(rw) && op.is_in_bounds(rw)),
            "some lanes may be masked off or out of bounds",
        )?;
        require(
            read.indices(rw) == write.indices(rw) && read.extents(rw) == write.extents(rw),
            "other elements were written",
        )?;
        let wanted = read.axes(rw);
        let written = write.axes(rw);
        let dims = dims_of(rw, read.result(rw));
        let is_same = wanted.iter().flatten().count() == written.len()
            && written.iter().all(|axis| wanted.contains(axis));
        let is_alike = scalar(rw, write.value(rw).ty(rw)) == scalar(rw, result_type(rw, read))
            && wanted.len() == dims.len();
        require(is_same && is_alike && !wanted.is_empty(), "the two run along different dimensions")?;
        let added = wanted.len() - written.len();
        let mut next_added = 0..;
        let mut place = |axis: &Option<usize>| {
            written.iter().position(|other| other == axis).map(|at| added + at).or_else(|| next_added.next())
        };
        let order: List<i64> = wanted.iter().filter_map(|axis| Some(place(axis)? as i64)).collect();
        let mut wide = dims.clone();
        for (&at, dim) in order.iter().zip(dims) {
            wide[at as usize] = dim;
        }
        let broadcast =
            rw.value(Broadcast::of([write.value(rw)]).result(vector_of(rw, &wide, result_type(rw, read))));
        rw.replace_with(read, Transpose::new(rw, broadcast, order))
    }

    /// A write over what an earlier one wrote  =>  the same, on the tensor before that
    fn skip_overwritten_write(rw: &mut Rewriter, write: TransferWrite) -> Matched {
        require(Mask::around(rw, write.op()).is_none(), "it is masked")?;
        let mut later = write;
        for earlier in List::from_iter(write.earlier_writes(rw)) {
            if earlier.matches(rw, *write) && earlier.mask(rw) == write.mask(rw) {
                rw.set_operand(later, 1, earlier.base(rw));
                return Ok(());
            }
            require(later.base(rw).has_one_use(rw), "a tensor on the way has other uses")?;
            later = earlier;
        }
        miss("no earlier write has the same elements")
    }

    /// insert_slice(extract_slice(a write of all of a tensor), t)  =>  insert_slice(a write into extract_slice(t), t)
    fn write_into_slice(rw: &mut Rewriter, insert: InsertSlice) -> Matched {
        let extract: ExtractSlice = rw.producer(insert.source(rw), "the source is not a slice")?;
        let write: TransferWrite =
            rw.producer(extract.source(rw), "that is not a slice of a written tensor")?;
        require(
            insert.source(rw).has_one_use(rw) && extract.source(rw).has_one_use(rw),
            "a tensor on the way has other uses",
        )?;
        let from = extract.slice(rw);
        let to = insert.slice(rw);
        let shape = sizes(rw, write.base(rw));
        let moved = irlab_kit::slice::Slice { offsets: to.offsets.clone(), ..from.clone() };
        require(
            from.is_prefix(rw) && moved.equals(rw, &to),
            "the two slices differ in more than their offsets",
        )?;
        let ranks = [sizes(rw, insert.source(rw)).len(), write.axes(rw).len()];
        let is_whole = write.extents(rw).into_iter().eq(shape.iter().map(|&size| (size, false)))
            && ranks == [shape.len(); 2];
        let is_at_origin = write.indices(rw).iter().all(|index| index.constant_int(rw) == Some(0));
        require(is_whole && is_at_origin && write.mask(rw).is_none(), "the write does not cover its tensor")?;
        let part = rw.value(to.draft::<ExtractSlice>(insert.dest(rw), insert.source(rw).ty(rw)));
        let mut state = write.state(rw);
        state.operands[1] = part;
        state.results[0] = part.ty(rw);
        state.set(rw, "in_bounds", truths(rw, &vec![false; shape.len()]));
        let written = rw.create_op(&state).result_at(rw, 0);
        rw.set_operand(insert, 0, written);
        Ok(())
    }
);
