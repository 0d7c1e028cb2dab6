//! Taking one dimension off a transfer, and the two lowerings that need no buffer.

use irlab_base::arith::{AndI, CmpI, IntPredicate, MulI, index_constant};
use irlab_ir::affine::{AffineExpr, AffineMap};

use super::Options;
use crate::affine::{Applied, Apply};
use crate::scf::build::{either, repeat_with};
use crate::vector::lower::transfer::{has_unit_stride, is_minor};
use crate::vector::lower::{broadcast_to, part_at, part_type, positions, unrolled};
use crate::vector::*;
use crate::{memref, tensor};

/// A transfer, or what is left of one inside the loops over its first dimensions.
#[derive(Clone)]
pub struct Rows {
    pub op: Transfer,
    pub parts: TransferParts,
    /// The type of what is moved.
    pub ty: Type,
}

impl Rows {
    pub fn of(ir: &Ir, op: Transfer, options: Options) -> Matched<Self> {
        require(Mask::around(ir, op.op()).is_none(), "it stands in a `vector.mask`")?;
        require(options.takes_tensors || !is_tensor(ir, op.base(ir).ty(ir)), "it works on a tensor")?;
        require(op.moves_elements(ir), "its source has another element type")?;
        Ok(Self { op, parts: TransferParts::of(ir, op), ty: op.vector(ir).ty(ir) })
    }

    pub fn padding(&self, ir: &Ir) -> Option<Value> {
        self.op.cast::<TransferRead>(ir).map(|read| read.padding(ir))
    }

    /// The tensor that it writes to.
    pub fn written_tensor(&self, ir: &Ir) -> Option<Value> {
        (self.op.is_write(ir) && is_tensor(ir, self.parts.base.ty(ir))).then_some(self.parts.base)
    }

    /// A mask has its dimensions in the order of memory. Puts those first that the first `depth` of the vector have.
    pub fn order_mask(&mut self, rw: &mut Rewriter, depth: usize) {
        let Some(mask) = self.parts.mask else { return };
        let (outer, inner) = self.parts.axes.split_at(depth);
        let mut inner: List<usize> = inner.iter().flatten().copied().collect();
        inner.sort();
        let place =
            |axis: &usize| self.parts.axes.iter().flatten().filter(|&other| other < axis).count() as i64;
        let order: List<i64> = outer.iter().flatten().chain(&inner).map(place).collect();
        if !order.is_sorted() {
            self.parts.mask = Some(rw.value(Transpose::new(rw, mask, order)));
        }
    }

    /// Whether each step of the first dimension has a part of the mask with several bits.
    pub fn splits_mask(&self, ir: &Ir) -> bool {
        self.parts.axes[0].is_some() && self.parts.mask.is_some_and(|mask| sizes(ir, mask).len() > 1)
    }

    fn index_at(&self, rw: &mut Rewriter, axis: usize, step: Value) -> Value {
        let sum = AffineMap { dims: 2, symbols: 0, results: vec![AffineExpr::dim(0) + AffineExpr::dim(1)] };
        rw.value(Apply::new(Applied::new(&sum, &[self.parts.indices[axis], step]).composed(rw)))
    }

    /// What is left at one step of the first dimension. Where the mask is split, the caller gives it its part.
    pub fn at_step(&self, rw: &mut Rewriter, step: Value) -> Self {
        let mut inner = Self { ty: part_type(rw, self.ty, 1), ..self.clone() };
        inner.parts.in_bounds.remove(0);
        let axis = inner.parts.axes.remove(0);
        if let Some(axis) = axis {
            inner.parts.indices[axis] = self.index_at(rw, axis, step);
        }
        if axis.is_some() || inner.parts.axes.is_empty() {
            inner.parts.mask = None;
        }
        inner
    }

    /// Whether a step of the first dimension is in bounds and not masked off, unless that is sure.
    pub fn is_active(&self, rw: &mut Rewriter, step: Value) -> Option<Value> {
        let axis = self.parts.axes[0];
        let is_inside = axis.filter(|_| !self.parts.in_bounds[0]).map(|axis| {
            let size = tensor::size_value(rw, self.op.base(rw), axis);
            let index = self.index_at(rw, axis, step);
            rw.value(CmpI::new(IntPredicate::Sgt, size, index))
        });
        let bit = match self.parts.mask {
            Some(mask) if axis.is_some() && !self.splits_mask(rw) => {
                Some(rw.value(Extract::new(rw, mask, &[OpFoldResult::Dynamic(step)])))
            }
            Some(mask) if self.parts.axes.len() == 1 => Some(part_at(rw, mask, &[0])),
            _ => None,
        };
        is_inside.into_iter().chain(bit).reduce(|both, bit| rw.value(AndI::of([both, bit])))
    }

    /// Spells out the first `depth` dimensions. Gives what is read, or the tensor that is written.
    pub fn unroll(mut self, rw: &mut Rewriter, depth: usize) -> Matched<Option<Value>> {
        positions(&dims(rw, self.ty)[..depth])?;
        self.order_mask(rw, depth);
        let padded = self.padding(rw).map(|padding| broadcast_to(rw, padding, self.ty));
        self.unroll_from(rw, &[], depth, padded.or(self.written_tensor(rw)))
    }

    fn unroll_from(
        &self,
        rw: &mut Rewriter,
        position: &[i64],
        depth: usize,
        mut carried: Option<Value>,
    ) -> Matched<Option<Value>> {
        if position.len() == depth {
            return Ok(self.move_row(rw, position, carried));
        }
        for step in unrolled(dims(rw, self.ty)[0])? {
            let index = index_constant(rw, step);
            let is_active = self.is_active(rw, index);
            carried = either(rw, is_active, carried.as_slice(), &mut |rw, holds| {
                if !holds {
                    return Ok(List::from_iter(carried));
                }
                let mut inner = self.at_step(rw, index);
                let position = [position, &[step]].concat();
                if position.len() == depth && self.op.is_write(rw) {
                    return Ok(List::from_iter(inner.write_row(rw, self, &position, carried)));
                }
                inner.take_mask_part(rw, self, step);
                Ok(List::from_iter(inner.unroll_from(rw, &position, depth, carried)?))
            })?
            .pop();
        }
        Ok(carried)
    }

    fn take_mask_part(&mut self, rw: &mut Rewriter, outer: &Self, step: i64) {
        if outer.splits_mask(rw) {
            self.parts.mask = outer.parts.mask.map(|mask| part_at(rw, mask, &[step]));
        }
    }

    fn write_row(
        &mut self,
        rw: &mut Rewriter,
        outer: &Self,
        position: &[i64],
        tensor: Option<Value>,
    ) -> Option<Value> {
        let part = part_at(rw, self.op.vector(rw), position);
        let row = rw.folded(Broadcast::of([part]).result(self.ty));
        self.take_mask_part(rw, outer, position[position.len() - 1]);
        self.parts.base = tensor.unwrap_or(self.parts.base);
        self.parts.write(rw, row)
    }

    fn move_row(&self, rw: &mut Rewriter, position: &[i64], whole: Option<Value>) -> Option<Value> {
        let row = self.parts.read(rw, self.ty, self.padding(rw)?);
        let part = if self.parts.axes.is_empty() { part_at(rw, row, &[]) } else { row };
        Some(rw.value(Insert::at(part, whole?, position)))
    }
}

/// The bounds and the step of a loop over a dimension.
pub fn loop_bounds(rw: &mut Rewriter, (size, is_scalable): Dim) -> [Value; 3] {
    let [lower, mut upper, step] = [0, size, 1].map(|number| index_constant(rw, number));
    if is_scalable {
        let factor = rw.value(VScale::draft().result(rw.index_type()));
        upper = rw.value(MulI::of([upper, factor]));
    }
    [lower, upper, step]
}

patterns!(
    /// A transfer of several elements that are vectors  =>  one for each that is in bounds
    #[roots(TransferRead, TransferWrite)]
    fn transfer_by_vectors(rw: &mut Rewriter, op: Transfer) -> Matched {
        let rows = Rows { op, parts: TransferParts::of(rw, op), ty: op.vector(rw).ty(rw) };
        let depth = rows.parts.axes.len();
        require(!op.moves_elements(rw) && depth > 0, "it moves scalars, or one vector")?;
        let buffer = op.base(rw).ty(rw).get::<MemRefType>(rw).or_miss("it works on a tensor")?;
        require(buffer.element == part_type(rw, rows.ty, depth), "its memref has another element type")?;
        require(Mask::around(rw, op.op()).is_none(), "it stands in a `vector.mask`")?;
        let result = rows.unroll(rw, depth)?;
        rw.replace(op, result)
    }

    /// A transfer of a row whose elements are no neighbours  =>  a loop of loads or stores
    #[roots(TransferRead, TransferWrite)]
    fn transfer_by_elements(rw: &mut Rewriter, op: Transfer) -> Matched {
        let rows = Rows::of(
            rw,
            op,
            Options {
                unrolls: false,
                takes_scalable: false,
                takes_tensors: false,
                allocates_in_parallel: false,
                rank: 1,
            },
        )?;
        let TransferParts { base, ref axes, ref indices, .. } = rows.parts;
        require(axes.len() == 1, "it does not move one row")?;
        let is_contiguous = axes[0].is_some() && is_minor(axes, indices.len()) && has_unit_stride(rw, base);
        require(!is_contiguous, "its elements are neighbours")?;
        let bounds = loop_bounds(rw, dims(rw, rows.ty)[0]);
        let padded = rows.padding(rw).map(|padding| broadcast_to(rw, padding, rows.ty));
        let results = repeat_with(rw, bounds, padded.as_slice(), &mut |rw, step, carried| {
            let indices = rows.at_step(rw, step).parts.indices;
            let position = [OpFoldResult::Dynamic(step)];
            let is_active = rows.is_active(rw, step);
            either(rw, is_active, carried, &mut |rw, holds| {
                let mut carried = List::from_slice(carried);
                match carried.first_mut() {
                    _ if !holds => {}
                    Some(vector) => {
                        let element = rw.value(memref::Load::of([base]).indices(&indices));
                        *vector = rw.value(Insert::new(element, *vector, &position));
                    }
                    None => {
                        let element = rw.value(Extract::new(rw, op.vector(rw), &position));
                        rw.create(memref::Store::of([element, base]).indices(&indices));
                    }
                }
                Ok(carried)
            })
        })?;
        rw.replace(op, results)
    }
);
