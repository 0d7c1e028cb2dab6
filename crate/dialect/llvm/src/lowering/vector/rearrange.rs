//! The ops that only move lanes.

use irlab_kit::prelude::*;
use irlab_structured::vector::lower::{positions, unrolled};
use irlab_structured::vector::*;

use super::require_one_row;
use crate::llvm::{self, ShuffleVector, StructType};
use crate::lowering::emit::Emitter;

impl Emitter<'_, '_> {
    /// A row of this type with `element` in its first lane, and the poison that its other lanes come from.
    fn in_first_lane(&mut self, ty: Type, element: Value) -> Matched<[Value; 2]> {
        let blank = self.poison(ty);
        let zero = self.constant(self.int_type(32), 0)?;
        Ok([self.make(llvm::InsertElement::of([blank, element, zero])), blank])
    }

    fn repeat_first_lane(&mut self, [first, other]: [Value; 2]) -> Matched<Value> {
        let lanes = unrolled((sizes(self, first)[0], false))?;
        Ok(self.make(ShuffleVector::new(self, first, other, &vec![0; lanes.end as usize])))
    }

    pub(super) fn splat(&mut self, ty: Type, element: Value) -> Matched<Value> {
        let rows = self.in_first_lane(ty, element)?;
        self.repeat_first_lane(rows)
    }
}

/// `llvm.intr.vector.extract` of one operand, or `llvm.intr.vector.insert` of the second into the first.
fn lower_run(rw: &mut Rewriter, op: Op, name: &str, start: i64) -> Matched {
    let e = &mut Emitter::new(rw)?;
    let mut operands = e.operands(&op.operands(e))?;
    operands.reverse();
    let ty = e.type_of(op.result_at(e, 0))?;
    let value = e.named(name, &operands, ty, &[("pos", e.int_attr(e.int_type(64), start))]);
    rw.replace(op, [value])
}

patterns!(
    /// broadcast of a scalar  =>  a splat, in each row
    fn lower_splat(rw: &mut Rewriter, op: Broadcast) -> Matched {
        require(!is_vector(rw, op.source(rw)), "it broadcasts a vector")?;
        let e = &mut Emitter::new(rw)?;
        let ty = e.type_of(op.result(e))?;
        let element = e.operand(op.source(e))?;
        let dims = dims_of(e, op.result(e));
        let value = match dims.split_last() {
            None => e.in_first_lane(ty, element)?[0],
            Some((_, [])) => e.splat(ty, element)?,
            Some((&last, outer)) => {
                let mut whole = e.poison(ty);
                let [first, _] = e.in_first_lane(vector_of(e, &[last], element.ty(e)), element)?;
                let row = e.repeat_first_lane([first, first])?;
                for position in positions(outer)? {
                    e.insert(&mut whole, &position, row);
                }
                whole
            }
        };
        rw.replace(op, [value])
    }

    /// shuffle  =>  shufflevector, or a move of each part
    fn lower_shuffle(rw: &mut Rewriter, op: Shuffle) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let sources = e.operands(&op.operands(e))?;
        let mask = op.mask(e);
        let ty = e.type_of(op.result(e))?;
        let is_row = ty.is::<VectorType>(e);
        if is_row && op.v1(e).ty(e) == op.v2(e).ty(e) {
            let shuffle = ShuffleVector::new(e, sources[0], sources[1], &mask);
            return rw.replace_with(op, shuffle);
        }
        let length = sizes(e, op.v1(e))[0];
        let mut whole = e.poison(ty);
        for (place, chosen) in (0..).zip(mask).filter(|&(_, chosen)| chosen != POISON) {
            let (source, index) =
                if chosen < length { (sources[0], chosen) } else { (sources[1], chosen - length) };
            if is_row {
                let index = e.number(index);
                let element = e.make(llvm::ExtractElement::of([source, index]));
                let place = e.number(place);
                whole = e.make(llvm::InsertElement::of([whole, element, place]));
            } else {
                let part = e.extract(source, &[index]);
                e.insert(&mut whole, &[place], part);
            }
        }
        rw.replace(op, [whole])
    }

    /// interleave  =>  shufflevector, or vector.interleave2 for scalable rows
    fn lower_interleave(rw: &mut Rewriter, op: Interleave) -> Matched {
        require_one_row(rw, op.result(rw))?;
        let e = &mut Emitter::new(rw)?;
        let rows = e.operands(&op.operands(e))?;
        let ty = e.type_of(op.result(e))?;
        let value = if is_fixed(e, ty) {
            let lanes = unrolled(dims(e, ty)[0])?;
            let mask: Vec<i64> = lanes.clone().map(|lane| lane / 2 + lane % 2 * lanes.end / 2).collect();
            e.make(ShuffleVector::new(e, rows[0], rows[1], &mask))
        } else {
            e.named("llvm.intr.vector.interleave2", &rows, ty, &[])
        };
        rw.replace(op, [value])
    }

    /// deinterleave  =>  two shufflevectors, or vector.deinterleave2 for a scalable row
    fn lower_deinterleave(rw: &mut Rewriter, op: Deinterleave) -> Matched {
        require_one_row(rw, op.source(rw))?;
        let e = &mut Emitter::new(rw)?;
        let row = e.operand(op.source(e))?;
        let half = e.type_of(op.res1(e))?;
        let halves = if is_fixed(e, half) {
            let lanes = unrolled(dims(e, half)[0])?;
            let blank = e.poison(row.ty(e));
            [0, 1].map(|parity| {
                let mask: Vec<i64> = lanes.clone().map(|lane| 2 * lane + parity).collect();
                e.make(ShuffleVector::new(e, row, blank, &mask))
            })
        } else {
            let pair = e.named(
                "llvm.intr.vector.deinterleave2",
                &[row],
                StructType::literal([half; 2]).intern(e),
                &[],
            );
            [0, 1].map(|side| e.extract(pair, &[side]))
        };
        rw.replace(op, halves)
    }

    /// bitcast  =>  llvm.bitcast
    fn lower_bitcast(rw: &mut Rewriter, op: BitCast) -> Matched {
        require_one_row(rw, op.result(rw))?;
        let e = &mut Emitter::new(rw)?;
        let row = e.operand(op.source(e))?;
        let ty = e.type_of(op.result(e))?;
        rw.replace_with(op, llvm::Bitcast::of([row]).result(ty))
    }

    /// scalable.extract  =>  the intrinsic
    fn lower_run_extraction(rw: &mut Rewriter, op: ScalableExtract) -> Matched {
        lower_run(rw, op.op(), "llvm.intr.vector.extract", op.pos(rw))
    }

    /// scalable.insert  =>  the intrinsic
    fn lower_run_insertion(rw: &mut Rewriter, op: ScalableInsert) -> Matched {
        lower_run(rw, op.op(), "llvm.intr.vector.insert", op.pos(rw))
    }
);
