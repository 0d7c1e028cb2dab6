//! Parts of a vector by position, and the vectors that follow from positions alone.

use irlab_base::arith::{CmpI, IndexCast, IntPredicate};
use irlab_kit::prelude::*;
use irlab_structured::vector::*;

use super::require_one_row;
use crate::llvm;
use crate::lowering::emit::Emitter;
use crate::lowering::types::LlvmTypes;

/// LLVM's back ends address a lane in bytes, so lanes of other widths are widened around a dynamic index.
fn addressable(e: &mut Emitter, value: Value, lane: OpFoldResult) -> Value {
    let cx = e.cx();
    let ty = value.ty(e);
    let width = scalar(cx, ty).int_width(cx).filter(|width| !width.is_power_of_two() || *width < 8);
    let Some(width) = width.filter(|_| lane.size() == DYNAMIC) else { return value };
    let wide = cx.int_type(width.next_power_of_two().clamp(8, IntegerType::MAX_WIDTH));
    e.make(llvm::ZExt::of([value]).result(vector_or_scalar(cx, &dims(cx, ty), wide)))
}

fn narrowed(e: &mut Emitter, value: Value, ty: Type) -> Value {
    if value.ty(e) == ty { value } else { e.make(llvm::Trunc::of([value]).result(ty)) }
}

impl Emitter<'_, '_> {
    fn lane_number(&mut self, lane: OpFoldResult) -> Matched<Value> {
        match lane {
            OpFoldResult::Static(lane) => self.constant(self.int_type(64), lane),
            OpFoldResult::Dynamic(lane) => self.operand(lane),
        }
    }

    pub(super) fn lane(&mut self, row: Value, lane: OpFoldResult) -> Matched<Value> {
        let operands = [addressable(self, row, lane), self.lane_number(lane)?];
        let element = self.make(llvm::ExtractElement::of(operands));
        Ok(narrowed(self, element, scalar(self, row.ty(self))))
    }

    fn with_lane(&mut self, row: Value, lane: OpFoldResult, element: Value) -> Matched<Value> {
        let operands =
            [addressable(self, row, lane), addressable(self, element, lane), self.lane_number(lane)?];
        let wide = self.make(llvm::InsertElement::of(operands));
        Ok(narrowed(self, wide, row.ty(self)))
    }
}

/// The way to the row of a vector that a position is in, and the lane there if it names one.
fn path(
    ir: &Ir,
    vector: Value,
    mut position: List<OpFoldResult>,
) -> Matched<(List<i64>, Option<OpFoldResult>)> {
    require(!position.contains(&OpFoldResult::Static(POISON)), "the position is poison")?;
    // A vector of rank 0 has become a row of one lane.
    let lane = (position.len() == sizes(ir, vector).len())
        .then(|| position.pop().unwrap_or(OpFoldResult::Static(0)));
    let (rows, values) = OpFoldResult::split(&position);
    require(values.is_empty(), "the rows of an LLVM array can be picked only by constants")?;
    Ok((rows, lane))
}

patterns!(
    /// extract  =>  extractvalue for the row, and extractelement for the lane
    fn lower_extract(rw: &mut Rewriter, op: Extract) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let (rows, lane) = path(e, op.source(e), op.position(e))?;
        let ty = e.type_of(op.result(e))?;
        let mut part = e.operand(op.source(e))?;
        if !rows.is_empty() {
            part = e.extract(part, &rows);
        }
        if let Some(lane) = lane {
            part = e.lane(part, lane)?;
        }
        if part.ty(e) != ty {
            part = e.splat(ty, part)?;
        }
        rw.replace(op, [part])
    }

    /// insert  =>  insertelement for the lane, and insertvalue for the row
    fn lower_insert(rw: &mut Rewriter, op: Insert) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let (rows, lane) = path(e, op.dest(e), op.position(e))?;
        let mut part = e.operand(op.value(e))?;
        let mut whole = e.operand(op.dest(e))?;
        if let Some(lane) = lane {
            let row = if rows.is_empty() { whole } else { e.extract(whole, &rows) };
            part = e.with_lane(row, lane, part)?;
        }
        if rows.is_empty() {
            return rw.replace(op, [part]);
        }
        e.insert(&mut whole, &rows, part);
        rw.replace(op, [whole])
    }

    /// from_elements  =>  an insertelement for each
    fn lower_from_elements(rw: &mut Rewriter, op: FromElements) -> Matched {
        require_one_row(rw, op.result(rw))?;
        let e = &mut Emitter::new(rw)?;
        let elements = e.operands(&op.elements(e))?;
        let ty = e.type_of(op.result(e))?;
        let mut row = e.poison(ty);
        for (lane, element) in (0..).zip(elements) {
            row = e.with_lane(row, OpFoldResult::Static(lane), element)?;
        }
        rw.replace(op, [row])
    }

    /// to_elements  =>  an extractelement for each that is used
    fn lower_to_elements(rw: &mut Rewriter, op: ToElements) -> Matched {
        require_one_row(rw, op.source(rw))?;
        let e = &mut Emitter::new(rw)?;
        let row = e.operand(op.source(e))?;
        let mut elements = Vec::new();
        for (lane, old) in (0..).zip(op.elements(e)) {
            let is_used = old.is_used(e);
            elements
                .push(List::from_iter(is_used.then(|| e.lane(row, OpFoldResult::Static(lane))).transpose()?));
        }
        rw.replace_each(op.op(), elements)
    }

    /// create_mask of a scalable row  =>  stepvector < broadcast(bound)
    fn lower_scalable_mask(rw: &mut Rewriter, op: CreateMask) -> Matched {
        let dims = dims_of(rw, op.result(rw));
        require(matches!(dims[..], [(_, true)]), "it is not of one scalable row")?;
        let is_narrow = rw.converter::<LlvmTypes>()?.settings.narrow_indices;
        let index = rw.int_type(if is_narrow { 32 } else { 64 });
        let e = &mut Emitter::new(rw)?;
        let ty = vector_of(e, &dims, index);

        let steps = e.named("llvm.intr.stepvector", &[], ty, &[]);
        let bound = e.make(IndexCast::of([op.operand(e, 0)]).result(index));
        let bounds = e.make(Broadcast::of([bound]).result(ty));
        rw.replace_with(op, CmpI::new(IntPredicate::Slt, steps, bounds))
    }

    /// step of a scalable length  =>  stepvector
    fn lower_scalable_step(rw: &mut Rewriter, op: Step) -> Matched {
        require(!is_fixed(rw, result_type(rw, op)), "its length is fixed")?;
        let e = &mut Emitter::new(rw)?;
        let ty = e.type_of(op.result(e))?;
        let steps = e.named("llvm.intr.stepvector", &[], ty, &[]);
        rw.replace(op, [steps])
    }

    /// vscale  =>  the intrinsic
    fn lower_vscale(rw: &mut Rewriter, op: VScale) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let value = e.named("llvm.intr.vscale", &[], e.index, &[]);
        rw.replace(op, [value])
    }
);
