//! The ops that only move lanes. Each says where a lane of its result comes from.

use irlab_kit::prelude::*;
use irlab_structured::vector::*;

use super::rows::{Lane, length};
use crate::llvm::{self, StructType};
use crate::lowering::elementwise::by_rows;
use crate::lowering::emit::Emitter;

fn rearrange(rw: &mut Rewriter, op: Op, origin: &dyn Fn(&[i64]) -> Option<Lane>) -> Matched {
    let result = op.result_at(rw, 0);
    let value = Emitter::new(rw)?.of_lanes(result, origin)?;
    rw.replace(op, [value])
}

/// `llvm.intr.vector.extract` of one operand, or `llvm.intr.vector.insert` of the second into the first.
fn run_at(e: &mut Emitter, operands: &[Value], ty: Type, start: i64) -> Value {
    let name = if operands.len() == 1 { "llvm.intr.vector.extract" } else { "llvm.intr.vector.insert" };
    e.named(name, operands, ty, &[("pos", e.int_attr(e.int_type(64), start))])
}

/// Cuts the rows of a scalable vector into the longest runs that fit those of the result too.
fn reshape_scalable(e: &mut Emitter, source: Value, result: Value) -> Matched<Value> {
    let rows = e.rows(source)?;
    let ty = e.row_type(result.ty(e))?;
    let from = length(e, source.ty(e)).0;
    let to = length(e, ty).0;
    let run = (1..=from.min(to)).rfind(|run| from % run == 0 && to % run == 0).unwrap_or(1);
    e.of_rows(result, &mut |e, number, _| {
        let mut row = e.poison(ty);
        for start in (0..to).step_by(run as usize) {
            let (whole, lane) = rows.numbered(number as i64 * to + start);
            let part = run_at(e, &[whole], vector_of(e, &[(run, true)], ty), lane);
            row = run_at(e, &[row, part], ty, start);
        }
        Ok(row)
    })
}

patterns!(
    /// broadcast  =>  a splat, or the same rows several times
    fn lower_broadcast(rw: &mut Rewriter, op: Broadcast) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let source = e.rows(op.source(e))?;
        let ty = e.row_type(result_type(e, op))?;
        let stretch = |&row: &Value| {
            let is_whole = row.ty(e) == ty;
            e.pick(ty, &|lane| Some((row, lane * i64::from(is_whole))))
        };
        let rows: Vec<Value> = source.rows.iter().map(stretch).collect::<Matched<_>>()?;
        let outer = &source.shape[..source.shape.len().saturating_sub(1)];
        let value = e.of_rows(op.result(e), &mut |_, _, position| {
            let own = position[position.len() - outer.len()..].iter().zip(outer);
            let own: List<i64> = own.map(|(index, size)| index % size).collect();
            Ok(rows[linear(&own, outer) as usize])
        })?;
        rw.replace(op, [value])
    }

    /// shape_cast  =>  shuffles of the rows
    fn lower_shape_cast(rw: &mut Rewriter, op: ShapeCast) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let source = op.source(e);
        let result = op.result(e);
        if !is_fixed(e, source.ty(e)) && length(e, source.ty(e)) != length(e, result.ty(e)) {
            let value = reshape_scalable(e, source, result)?;
            return rw.replace(op, [value]);
        }
        let source = e.rows(source)?;
        let shape = sizes(e, result);
        rearrange(rw, op.op(), &|position| Some(source.numbered(linear(position, shape))))
    }

    /// transpose  =>  shuffles of the rows
    fn lower_transpose(rw: &mut Rewriter, op: Transpose) -> Matched {
        let source = op.source(rw);
        let order = op.permutation(rw);
        let source = Emitter::new(rw)?.rows(source)?;
        rearrange(rw, op.op(), &|position| {
            let mut own = List::from_slice(position);
            for (&axis, &index) in order.iter().zip(position) {
                own[axis as usize] = index;
            }
            Some(source.at(&own))
        })
    }

    /// extract_strided_slice  =>  shuffles of the rows
    fn lower_slice(rw: &mut Rewriter, op: ExtractStridedSlice) -> Matched {
        let source = op.source(rw);
        let corner = op.corner(rw);
        let source = Emitter::new(rw)?.rows(source)?;
        rearrange(rw, op.op(), &|position| {
            Some(source.at(&position.iter().zip(&corner).map(|(a, b)| a + b).collect::<List<_>>()))
        })
    }

    /// insert_strided_slice  =>  shuffles of the rows
    fn lower_slice_insertion(rw: &mut Rewriter, op: InsertStridedSlice) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let part = e.rows(op.value(e))?;
        let dest = e.rows(op.dest(e))?;
        let corner = op.offsets(e);
        let lengths = op.lengths(e);
        rearrange(rw, op.op(), &|position| {
            let own: List<i64> = position.iter().zip(&corner).map(|(a, b)| a - b).collect();
            let is_inside = own.iter().zip(&lengths).all(|(index, &length)| (0..length).contains(index));
            Some(if is_inside { part.numbered(linear(&own, &lengths)) } else { dest.at(position) })
        })
    }

    /// shuffle  =>  shufflevector, or a choice of rows
    fn lower_shuffle(rw: &mut Rewriter, op: Shuffle) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let first = e.rows(op.v1(e))?;
        let second = e.rows(op.v2(e))?;
        let mask = op.mask(e);
        if first.shape.len() < 2 && first.shape == second.shape {
            let shuffle = llvm::ShuffleVector::new(e, first.rows[0], second.rows[0], &mask);
            return rw.replace_with(op, shuffle);
        }
        let length = first.shape[0];
        rearrange(rw, op.op(), &|position| {
            let chosen = mask[position[0] as usize];
            let (source, index) = if chosen < length { (&first, chosen) } else { (&second, chosen - length) };
            (index >= 0).then(|| source.at(&[&[index], &position[1..]].concat()))
        })
    }

    /// interleave  =>  vector.interleave2 of each pair of rows
    fn lower_interleave(rw: &mut Rewriter, op: Interleave) -> Matched {
        by_rows(&mut Emitter::new(rw)?, op.op(), &mut |e, rows, ty| {
            Ok(e.named("llvm.intr.vector.interleave2", &rows, ty, &[]))
        })
    }

    /// deinterleave  =>  vector.deinterleave2 of each row
    fn lower_deinterleave(rw: &mut Rewriter, op: Deinterleave) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let source = e.rows(op.source(e))?;
        let half = op.res1(e);
        let pair = StructType::literal([e.row_type(half.ty(e))?; 2]).intern(e);
        let split = |row| e.named("llvm.intr.vector.deinterleave2", &[row], pair, &[]);
        let pairs: Vec<Value> = source.rows.into_iter().map(split).collect();
        let [even, odd] =
            [0, 1].map(|side| e.of_rows(half, &mut |e, row, _| Ok(e.extract(pairs[row], &[side]))));
        rw.replace(op, [even?, odd?])
    }

    /// from_elements  =>  an insertelement for each
    fn lower_from_elements(rw: &mut Rewriter, op: FromElements) -> Matched {
        let elements = op.elements(rw);
        let shape = sizes(rw, op.result(rw));
        let elements = Emitter::new(rw)?.operands(&elements)?;
        rearrange(rw, op.op(), &|position| Some((elements[linear(position, shape) as usize], 0)))
    }

    /// to_elements  =>  an extractelement for each
    fn lower_to_elements(rw: &mut Rewriter, op: ToElements) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let source = e.rows(op.source(e))?;
        let elements: Vec<Value> =
            (0..volume(source.shape)).map(|lane| e.element(source.numbered(lane))).collect();
        rw.replace(op, elements)
    }

    /// bitcast  =>  llvm.bitcast of each row
    fn lower_bitcast(rw: &mut Rewriter, op: BitCast) -> Matched {
        by_rows(&mut Emitter::new(rw)?, op.op(), &mut |e, row, ty| {
            Ok(e.make(llvm::Bitcast::of(row).result(ty)))
        })
    }

    /// scalable.extract or scalable.insert  =>  the intrinsic of that name
    #[roots(ScalableExtract, ScalableInsert)]
    fn lower_run(rw: &mut Rewriter, op: Op) -> Matched {
        let start = op.attribute(rw, "pos").and_then(|start| start.int(rw)?.to_i64()).unwrap_or(0);
        by_rows(&mut Emitter::new(rw)?, op, &mut |e, mut operands, ty| {
            operands.reverse();
            Ok(run_at(e, &operands, ty, start))
        })
    }
);
