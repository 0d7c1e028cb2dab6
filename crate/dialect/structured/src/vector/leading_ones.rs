//! Has ops work on vectors without their leading dimensions of size 1, between an extract and a broadcast.

use irlab_kit::prelude::*;
use irlab_rewrite::Pattern;

use super::lower::{part_at, part_type};
use super::sink::remake;
use super::to_contract::Parts;
use super::*;

pub fn patterns() -> Vec<Pattern> {
    let law = "f(a, b)  =>  broadcast(f(a[0], b[0])), where the first dimension has size 1";
    [&PATTERNS.concat()[..], &[Pattern::new("compute_without_ones", "", law, compute_without_ones)]].concat()
}

/// How many leading dimensions can go. The last always stays.
fn leading_ones(ir: &Ir, vector: Value) -> usize {
    let dims = dims_of(ir, vector);
    dims.iter().take(dims.len().saturating_sub(1)).take_while(|&&dim| dim == UNIT).count()
}

fn some_leading_ones(ir: &Ir, vector: Value) -> Matched<usize> {
    let count = leading_ones(ir, vector);
    require(count > 0, "it has no leading dimension of size 1")?;
    Ok(count)
}

fn without(rw: &mut Rewriter, vector: Value, count: usize) -> Value {
    if count == 0 || !is_vector(rw, vector) { vector } else { part_at(rw, vector, &vec![0; count]) }
}

fn compute_without_ones(rw: &mut Rewriter, op: Op) -> Matched {
    require(op.has(rw, Trait::Elementwise) && op.results(rw).len() == 1, "it is not element-wise")?;
    let count = some_leading_ones(rw, op.result_at(rw, 0))?;
    let operands = op.operands(rw).into_iter().map(|operand| without(rw, operand, count)).collect();
    let result = remake(rw, op, operands, Some(&dims_of(rw, op.result_at(rw, 0))[count..]));
    replace_by_broadcast(rw, op, result)
}

/// A transfer without its leading dimensions, and their number.
fn shorter(rw: &mut Rewriter, op: Transfer) -> Matched<(TransferParts, usize)> {
    require(
        Mask::around(rw, op.op()).is_none() && op.moves_elements(rw),
        "it is masked, or moves whole vectors",
    )?;
    let count = some_leading_ones(rw, op.vector(rw))?;
    let mut parts = TransferParts::of(rw, op);
    require(!parts.in_bounds[..count].contains(&false), "a dimension of size 1 may be out of bounds")?;
    require(
        parts.mask.is_none() || parts.axes.is_sorted() && !parts.axes.contains(&None),
        "its mask has another layout",
    )?;
    parts.axes.drain(..count);
    parts.in_bounds.drain(..count);
    parts.mask = parts.mask.map(|mask| without(rw, mask, count));
    Ok((parts, count))
}

patterns!(
    /// A read of 1 x n  =>  broadcast(a read of n)
    fn read_without_ones(rw: &mut Rewriter, op: TransferRead) -> Matched {
        let (parts, count) = shorter(rw, *op)?;
        let read = parts.read(rw, part_type(rw, result_type(rw, op), count), op.padding(rw));
        replace_by_broadcast(rw, op.op(), read)
    }

    /// A write of v, of 1 x n  =>  a write of v[0]
    fn write_without_ones(rw: &mut Rewriter, op: TransferWrite) -> Matched {
        let (parts, count) = shorter(rw, *op)?;
        let vector = without(rw, op.value(rw), count);
        let result = parts.write(rw, vector);
        rw.replace(op, result)
    }

    /// A slice of v, of 1 x n  =>  broadcast(a slice of v[0])
    fn slice_without_ones(rw: &mut Rewriter, op: ExtractStridedSlice) -> Matched {
        let count = some_leading_ones(rw, op.source(rw))?;
        let source = without(rw, op.source(rw), count);
        let lengths = &sizes(rw, op.result(rw))[count..];
        let slice = rw.value(ExtractStridedSlice::new(rw, source, &op.corner(rw)[count..], lengths));
        replace_by_broadcast(rw, op.op(), slice)
    }

    /// A slice put into v, of 1 x n  =>  broadcast(it put into v[0])
    fn insert_slice_without_ones(rw: &mut Rewriter, op: InsertStridedSlice) -> Matched {
        let counts = [op.value(rw), op.dest(rw)].map(|vector| leading_ones(rw, vector));
        require(counts != [0, 0], "it has no leading dimension of size 1")?;
        let value = without(rw, op.value(rw), counts[0]);
        let dest = without(rw, op.dest(rw), counts[1]);
        let inserted = rw.value(InsertStridedSlice::new(rw, value, dest, &op.offsets(rw)[counts[1]..]));
        replace_by_broadcast(rw, op.op(), inserted)
    }

    /// A part put into v, of 1 x n  =>  broadcast(it put into v[0])
    fn insert_without_ones(rw: &mut Rewriter, op: Insert) -> Matched {
        let counts = [op.value(rw), op.dest(rw)].map(|vector| leading_ones(rw, vector));
        require(counts != [0, 0], "it has no leading dimension of size 1")?;
        let mut position = op.position(rw);
        position.extend(std::iter::repeat_n(OpFoldResult::Static(0), counts[0]));
        let value = without(rw, op.value(rw), counts[0]);
        let dest = without(rw, op.dest(rw), counts[1]);
        let inserted = rw.value(Insert::new(
            value,
            dest,
            position.get(counts[1]..).or_miss("it replaces all of its vector")?,
        ));
        replace_by_broadcast(rw, op.op(), inserted)
    }

    /// A contraction into 1 x n  =>  broadcast(one into n)
    fn contract_without_ones(rw: &mut Rewriter, op: Contract) -> Matched {
        some_leading_ones(rw, op.acc(rw))?;
        let mut parts = Parts::of(rw, op)?;
        let dropped = parts.picked[2][0];
        for (operand, picked) in parts.operands.iter_mut().zip(&mut parts.picked) {
            let Some(dimension) = picked.iter().position(|&at| at == dropped) else { continue };
            if dimension > 0 {
                let order =
                    std::iter::once(dimension).chain((0..picked.len()).filter(|&other| other != dimension));
                *operand = rw.value(Transpose::new(rw, *operand, order.map(|it| it as i64).collect()));
            }
            *operand = without(rw, *operand, 1);
            picked.remove(dimension);
        }
        parts.remove_loop(dropped);
        let contracted = parts.build(rw)?;
        replace_by_broadcast(rw, op.op(), contracted)
    }
);
