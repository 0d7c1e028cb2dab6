//! Parts of a vector by position, and the vectors that follow from positions alone.

use irlab_kit::prelude::*;
use irlab_structured::vector::*;

use super::rows::{length, positions};
use crate::llvm::{self, ArrayType};
use crate::lowering::emit::Emitter;

/// The rows of an array can be indexed only by constants, so a value chooses among all of them.
fn candidates(e: &mut Emitter, whole: Value, index: Value) -> Matched<Vec<(i64, Value)>> {
    let count = whole.ty(e).get::<ArrayType>(e).map_or(1, |array| array.count);
    let index = e.operand(index)?;
    let candidate = |position: List<i64>| {
        let number = e.number(position[0]);
        (position[0], e.make(llvm::ICmp::new(llvm::IntPredicate::Eq, index, number)))
    };
    Ok(positions(&[count as i64])?.into_iter().map(candidate).collect())
}

/// LLVM's back ends address a lane in bytes, so lanes of other widths are widened around a dynamic index.
fn addressable(e: &mut Emitter, value: Value) -> Value {
    let cx = e.cx();
    let ty = value.ty(e);
    let width = scalar(cx, ty).int_width(cx).filter(|width| !width.is_power_of_two() || *width < 8);
    let wide = width.map(|width| cx.int_type(width.next_power_of_two().max(8)));
    wide.map_or(value, |wide| {
        e.make(llvm::ZExt::of([value]).result(vector_or_scalar(cx, &dims(cx, ty), wide)))
    })
}

fn narrowed(e: &mut Emitter, value: Value, ty: Type) -> Value {
    if value.ty(e) == ty { value } else { e.make(llvm::Trunc::of([value]).result(ty)) }
}

fn part(e: &mut Emitter, whole: Value, index: OpFoldResult) -> Matched<Value> {
    Ok(match (index, is_vector(e, whole)) {
        (OpFoldResult::Static(lane), true) => e.element((whole, lane)),
        (OpFoldResult::Static(row), false) => e.extract(whole, &[row]),
        (OpFoldResult::Dynamic(lane), true) => {
            let operands = [addressable(e, whole), e.operand(lane)?];
            let element = e.make(llvm::ExtractElement::of(operands));
            narrowed(e, element, scalar(e, whole.ty(e)))
        }
        (OpFoldResult::Dynamic(row), false) => {
            let first = e.extract(whole, &[0]);
            candidates(e, whole, row)?.into_iter().skip(1).fold(first, |found, (row, is_it)| {
                let row = e.extract(whole, &[row]);
                e.choose(is_it, row, found)
            })
        }
    })
}

fn with_part(e: &mut Emitter, mut whole: Value, index: OpFoldResult, part: Value) -> Matched<Value> {
    match (index, is_vector(e, whole)) {
        (OpFoldResult::Static(lane), true) => whole = e.with_element(whole, lane, part),
        (OpFoldResult::Static(row), false) => e.insert(&mut whole, &[row], part),
        (OpFoldResult::Dynamic(lane), true) => {
            let operands = [addressable(e, whole), addressable(e, part), e.operand(lane)?];
            let row = e.make(llvm::InsertElement::of(operands));
            whole = narrowed(e, row, whole.ty(e));
        }
        (OpFoldResult::Dynamic(row), false) => {
            let original = whole;
            for (row, is_it) in candidates(e, whole, row)? {
                let old = e.extract(original, &[row]);
                let new = e.choose(is_it, part, old);
                e.insert(&mut whole, &[row], new);
            }
        }
    }
    Ok(whole)
}

/// The way from a vector to a part of it. One of rank 0 has become a row of one lane.
fn path(ir: &Ir, vector: Value, position: List<OpFoldResult>, part: Value) -> Matched<List<OpFoldResult>> {
    require(!position.contains(&OpFoldResult::Static(-1)), "the position is poison")?;
    let is_lone = sizes(ir, vector).is_empty() && !is_vector(ir, part);
    Ok(if is_lone { List::from_slice(&[OpFoldResult::Static(0)]) } else { position })
}

patterns!(
    /// extract  =>  extractvalue for the row, and extractelement for the lane
    fn lower_extract(rw: &mut Rewriter, op: Extract) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let whole = e.operand(op.source(e))?;
        let ty = e.type_of(op.result(e))?;
        let value = match path(e, op.source(e), op.position(e), op.result(e)) {
            Ok(path) => path.into_iter().try_fold(whole, |whole, index| part(e, whole, index))?,
            Err(_) => e.poison(ty),
        };
        let value = if value.ty(e) == ty { value } else { e.splat(ty, value) };
        rw.replace(op, [value])
    }

    /// insert  =>  insertelement for the lane, and insertvalue for the row
    fn lower_insert(rw: &mut Rewriter, op: Insert) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let mut wholes = vec![e.operand(op.dest(e))?];
        let mut value = e.operand(op.value(e))?;
        let Ok(path) = path(e, op.dest(e), op.position(e), op.value(e)) else {
            let poison = e.poison(wholes[0].ty(e));
            return rw.replace(op, [poison]);
        };
        for depth in 1..path.len() {
            wholes.push(part(e, wholes[depth - 1], path[depth - 1])?);
        }
        for (whole, index) in wholes.into_iter().zip(path).rev() {
            value = if is_vector(e, whole) { e.element((value, 0)) } else { value };
            value = with_part(e, whole, index, value)?;
        }
        rw.replace(op, [value])
    }

    /// create_mask  =>  a comparison of each position with the bounds
    fn lower_mask(rw: &mut Rewriter, op: CreateMask) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let bounds = e.operands(&op.bounds(e))?;
        let ty = e.row_type(result_type(e, op))?;
        let set = e.lanes_below(length(e, ty), bounds[bounds.len() - 1])?;
        let clear = e.constant(ty, 0)?;
        let value = e.of_rows(op.result(e), &mut |e, _, position| {
            Ok(position.iter().zip(&bounds).fold(set, |row, (&index, &bound)| {
                let index = e.number(index);
                let is_inside = e.is_less(index, bound);
                e.choose(is_inside, row, clear)
            }))
        })?;
        rw.replace(op, [value])
    }

    /// constant_mask  =>  constant rows
    fn lower_constant_mask(rw: &mut Rewriter, op: ConstantMask) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let bounds = op.mask_dim_sizes(e);
        let ty = e.row_type(result_type(e, op))?;
        let value = e.of_rows(op.result(e), &mut |e, _, position| {
            let is_inside = position.iter().zip(&bounds).all(|(index, bound)| index < bound);
            let bit = |lane| Int::from_bool(is_inside && lane < bounds[bounds.len() - 1]);
            e.constant_row(ty, (0..length(e, ty).0).map(bit).collect())
        })?;
        rw.replace(op, [value])
    }

    /// step  =>  a constant, or stepvector
    fn lower_step(rw: &mut Rewriter, op: Step) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let value = e.of_rows(op.result(e), &mut |e, _, _| e.steps(length(e, result_type(e, op))))?;
        rw.replace(op, [value])
    }

    /// vscale  =>  the intrinsic
    fn lower_vscale(rw: &mut Rewriter, op: VScale) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let value = e.named("llvm.intr.vscale", &[], e.index, &[]);
        rw.replace(op, [value])
    }
);
