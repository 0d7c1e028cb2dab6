//! Reads and writes of vectors, row by row.

use irlab_base::dlti::DataLayout;
use irlab_kit::prelude::*;
use irlab_structured::memref::{Layout, ranked};
use irlab_structured::vector::*;

use super::rows::{Rows, length, row_positions};
use crate::llvm::{self, GepIndex, GetElementPtr};
use crate::lowering::descriptor::{ALIGNED, ALLOCATED, SIZES, STRIDES};
use crate::lowering::emit::Emitter;

/// What all accesses say, in one form.
struct Access<'c> {
    op: Op,
    base: Value,
    indices: List<Value>,
    /// What is written, or the result.
    vector: Value,
    /// For each dimension of the vector, that of the memref along which it runs, and whether it may pass the end.
    axes: List<(Option<usize>, bool)>,
    /// The op's own mask and then that of the `vector.mask` around it.
    masks: Vec<Rows<'c>>,
    /// For each dimension of a mask, that of the vector.
    mask_axes: List<usize>,
    /// The rows that are written, or those that stand in for what is not read.
    rows: Vec<Value>,
    offsets: Option<Rows<'c>>,
    alignment: i64,
    /// Whether elements lie as close together in memory as the lanes of a vector do.
    is_packed: bool,
}

impl<'c> Access<'c> {
    fn new(e: &mut Emitter<'_, 'c>, op: Op, around: Option<Mask>) -> Matched<Self> {
        let transfer = Transfer::of(e, op);
        let operands = op.operands(e);
        let start = usize::from(op.is::<Store>(e) || op.is::<TransferWrite>(e));
        let base = operands[start];
        require(base.ty(e).is::<MemRefType>(e), "it works on a tensor: bufferize it first")?;
        let rank = sizes(e, base).len();
        let (indices, rest) = operands[start + 1..].split_at(rank);
        let data =
            if start == 1 { Some(operands[0]) } else { rest.last().copied().filter(|_| transfer.is_none()) };
        let vector = op.results(e).next().or(data).or_miss("it has no vector")?;
        let element = e.element_of(base)?;
        let own_rank = sizes(e, vector).len();
        let is_whole = ranked(e, base).element == vector.ty(e);
        require(
            is_whole || ranked(e, base).element == scalar(e, vector.ty(e)),
            "the memref has another element type than the vector",
        )?;
        let (offsets, mask) = match (transfer, rest) {
            (Some(transfer), _) => (None, transfer.mask(e)),
            (None, &[offsets, mask, _]) => (Some(e.rows(offsets)?), Some(mask)),
            (None, _) => (None, rest.first().copied()),
        };
        let axes: List<_> = match transfer {
            _ if is_whole || transfer.is_none() && (rank, own_rank) == (0, 1) => List::new(),
            Some(transfer) => {
                transfer.axes(e).into_iter().zip(transfer.in_bounds(e).iter().map(|is| !is)).collect()
            }
            None if offsets.is_some() => (0..own_rank).map(|_| (None, false)).collect(),
            None => {
                let first =
                    rank.checked_sub(own_rank).or_miss("the memref has a lower rank than the vector")?;
                (first..rank).map(|axis| (Some(axis), false)).collect()
            }
        };
        let mask_axes = match transfer {
            Some(_) => (0..rank).filter_map(|axis| axes.iter().position(|it| it.0 == Some(axis))).collect(),
            None => (0..own_rank).collect(),
        };
        let masks = mask.into_iter().chain(around.map(|around| around.mask(e)));
        let masks = masks.map(|mask| e.rows(mask)).collect::<Matched<_>>()?;
        let rows = match data {
            Some(data) if is_whole => vec![e.operand(data)?],
            Some(data) => e.rows(data)?.rows,
            None => Vec::new(),
        };
        let row = e.row_type(vector.ty(e))?;
        let footprint = DataLayout::at(e, op).footprint(scalar(e, row));
        let given = op.attribute(e, "alignment").and_then(|bytes| bytes.int(e)?.to_i64());
        let alignment = given.or(footprint.map(|it| it.alignment as i64 / 8)).unwrap_or(1).max(1);
        let is_packed = element.scalar_width(e).is_none_or(|width| width >= 8 && width.is_power_of_two());
        let indices = e.operands(indices)?;
        Ok(Self { op, base, indices, vector, axes, masks, mask_axes, rows, offsets, alignment, is_packed })
    }

    /// A stride of the memref, unless that is 1.
    fn stride(&self, e: &mut Emitter, axis: usize) -> Matched<Option<Value>> {
        let layout = Layout::of(e, ranked(e, self.base)).or_miss("the memref is not strided")?;
        let descriptor = e.operand(self.base)?;
        Ok((layout.strides[axis] != 1).then(|| e.extract(descriptor, &[STRIDES, axis as i64])))
    }

    /// The lanes of a row that lie inside the memref and that the masks set: one row for each condition.
    fn active(&self, e: &mut Emitter, ty: Type, position: &[i64], indices: &[Value]) -> Matched<List<Value>> {
        let lanes = length(e, ty);
        let descriptor = e.operand(self.base)?;
        let mut all = List::new();
        for mask in &self.masks {
            all.push(e.row_along(mask, &self.mask_axes, (position.len(), lanes), position)?);
        }
        for (dimension, &(axis, may_pass)) in self.axes.iter().enumerate() {
            let Some(axis) = axis.filter(|_| may_pass) else { continue };
            let size = e.extract(descriptor, &[SIZES, axis as i64]);
            all.push(if dimension == position.len() {
                let room = e.sub(size, indices[axis]);
                e.lanes_below(lanes, room)?
            } else {
                let is_inside = e.is_less(indices[axis], size);
                e.splat(bools_like(e, ty), is_inside)
            });
        }
        Ok(all)
    }

    /// The address of a row whose lanes are neighbours, or else that of each lane.
    fn address(&self, e: &mut Emitter, ty: Type, row: usize, indices: &[Value]) -> Matched<Value> {
        let start = e.address_at(self.base, indices, false)?;
        let lanes = length(e, ty);
        let is_compact = self.op.is::<ExpandLoad>(e) || self.op.is::<CompressStore>(e);
        let axis = if self.offsets.is_some() {
            indices.len().checked_sub(1)
        } else {
            self.axes.last().and_then(|it| it.0)
        };
        let stride = axis.map_or(Ok(None), |axis| self.stride(e, axis))?;
        require(!is_compact || stride.is_none(), "the elements of the memref are not neighbours")?;
        let mut offsets = match &self.offsets {
            Some(offsets) => offsets.rows[row],
            None if is_compact || self.axes.is_empty() && self.is_packed => return Ok(start),
            None if axis.is_none() => e.constant(vector_of(e, &[lanes], e.index), 0)?,
            None if stride.is_none() && self.is_packed => return Ok(start),
            None => e.steps(lanes)?,
        };
        if let Some(stride) = stride {
            let wide = vector_of(e, &[lanes], e.index);
            if lane_width(e, offsets.ty(e)) < lane_width(e, wide) {
                offsets = e.make(llvm::SExt::of([offsets]).result(wide));
            }
            require(offsets.ty(e) == wide, "the offsets are wider than an index")?;
            let strides = e.splat(wide, stride);
            offsets = e.mul(offsets, strides);
        }
        let each = GetElementPtr::new(e, scalar(e, ty), start, &[GepIndex::Dynamic(offsets)]);
        Ok(e.make(each.result(vector_of(e, &[lanes], start.ty(e)))))
    }

    /// Reads or writes the row at a position. `kept` is what the `vector.mask` leaves in the lanes that it clears.
    fn row(
        &self,
        e: &mut Emitter,
        ty: Type,
        row: usize,
        position: &[i64],
        kept: Option<Value>,
    ) -> Matched<Op> {
        let op = self.op;
        let mut indices = self.indices.clone();
        for (&index, axis) in position.iter().zip(&self.axes) {
            let Some(axis) = axis.0.filter(|_| index != 0) else { continue };
            let index = e.number(index);
            indices[axis] = e.add(indices[axis], index);
        }
        let address = self.address(e, ty, row, &indices)?;
        let active = self.active(e, ty, position, &indices)?;
        let is_read = op.results(e).len() == 1;
        let is_scattered = is_vector(e, address);
        let results = &[ty][..is_read.into()];
        let data = self.rows.get(row).copied();
        // An alignment that is given holds for the first element only.
        let step =
            scalar(e, ty).scalar_width(e).map_or(1, |width| i64::from(width.div_ceil(8).next_power_of_two()));
        let is_first = row == 0 && !is_scattered || self.offsets.is_some();
        let alignment = if is_first { self.alignment } else { self.alignment.min(step) };
        let mask = match active.iter().copied().reduce(|all, more| e.make(llvm::And::of([all, more]))) {
            Some(mask) => mask,
            None if is_scattered => e.constant(bools_like(e, ty), 1)?,
            None => {
                let mut properties = vec![("alignment", e.int_attr(e.int_type(64), alignment))];
                if op.attribute(e, "nontemporal") == Some(e.bool_attr(true)) {
                    properties.push(("nontemporal", UnitAttr {}.intern(e)));
                }
                let (name, operands) =
                    if is_read { (llvm::Load::NAME, None) } else { (llvm::Store::NAME, data) };
                return Ok(e.op_named(
                    name,
                    &List::from_iter(operands.into_iter().chain([address])),
                    results,
                    &properties,
                ));
            }
        };
        let padding = op.cast::<TransferRead>(e).map(|read| e.operand(read.padding(e))).transpose()?;
        let mut data =
            data.or_else(|| padding.map(|padding| e.splat(ty, padding))).unwrap_or_else(|| e.poison(ty));
        if let Some(kept) = kept {
            data = e.choose(active[self.masks.len() - 1], data, kept);
        }
        let is_compact = op.is::<ExpandLoad>(e) || op.is::<CompressStore>(e);
        let names = [["store", "load"], ["scatter", "gather"], ["compressstore", "expandload"]];
        let name = names[if is_compact { 2 } else { is_scattered.into() }][usize::from(is_read)];
        let alignment =
            (!is_compact).then(|| ("alignment", e.int_attr(e.int_type(32), alignment.min(1 << 30))));
        let operands = if is_read { [address, mask, data] } else { [data, address, mask] };
        Ok(e.op_named(&["llvm.intr.masked.", name].concat(), &operands, results, alignment.as_slice()))
    }
}

pub fn access(e: &mut Emitter, op: Op, around: Option<Mask>) -> Matched<List<Value>> {
    let access = Access::new(e, op, around)?;
    let kept = around.and_then(|around| around.passthru(e)).map(|kept| e.rows(kept)).transpose()?;
    let vector = access.vector;
    let shape = &sizes(e, access.vector)[..access.axes.len()];
    let ty = if shape.is_empty() { e.type_of(vector)? } else { e.row_type(vector.ty(e))? };
    let mut rows = List::new();
    for (row, position) in row_positions(shape)?.iter().enumerate() {
        rows.extend(access.row(e, ty, row, position, kept.as_ref().map(|kept| kept.rows[row]))?.results(e));
    }
    if rows.is_empty() || shape.is_empty() {
        return Ok(rows);
    }
    e.of_rows(vector, &mut |_, row, _| Ok(rows[row])).map(|value| List::from_slice(&[value]))
}

patterns!(
    /// A read or a write  =>  for each row a load or a store, masked or scattered if need be
    #[roots(
        Load,
        Store,
        MaskedLoad,
        MaskedStore,
        ExpandLoad,
        CompressStore,
        Gather,
        Scatter,
        TransferRead,
        TransferWrite
    )]
    fn lower_access(rw: &mut Rewriter, op: Op) -> Matched {
        super::lower_unmasked(rw, op, access)
    }

    /// type_cast  =>  a descriptor with the same pointers
    fn lower_type_cast(rw: &mut Rewriter, op: TypeCast) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let source = e.operand(op.source(e))?;
        let ty = e.type_of(op.result(e))?;
        let [allocated, aligned] = [ALLOCATED, ALIGNED].map(|position| e.extract(source, &[position]));
        let mut descriptor = e.describe_static(ty, result_type(e, op), aligned)?;
        e.insert(&mut descriptor, &[ALLOCATED], allocated);
        rw.replace(op, [descriptor])
    }
);
