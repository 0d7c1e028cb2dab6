//! Transposes of 4 by 8 and of 8 by 8 floats, by the shuffles that AVX2 has.

use irlab_base::arith::splat_constant;
use irlab_kit::prelude::*;
use irlab_llvm::llvm::InlineAsm;
use irlab_structured::vector::lower::{part_at, transpose::matrix_sizes};
use irlab_structured::vector::{Insert, ShapeCast, Shuffle, Transpose, result_type, scalar, vector_of};

/// Shuffles two rows of 8, in each half alike.
fn shuffle(rw: &mut Rewriter, a: Value, b: Value, half: [i64; 4]) -> Value {
    rw.value(Shuffle::new(rw, a, b, (0..8).map(|lane| lane / 4 * 4 + half[lane as usize % 4]).collect()))
}

/// The lower halves of two rows, or the upper ones.
fn halves(rw: &mut Rewriter, a: Value, b: Value, side: usize) -> Value {
    rw.value(Shuffle::new(rw, a, b, (0..8).map(|lane| lane / 4 * 8 + lane % 4 + side as i64 * 4).collect()))
}

/// As an instruction, since LLVM would join a shuffle with those around it into slower ones.
fn blend(rw: &mut Rewriter, a: Value, b: Value, lanes_of_b: u8) -> Value {
    let text = rw.name(format!("vblendps $0, $1, $2, {lanes_of_b:#x}"));
    let intel = rw.int_attr(rw.int_type(64), 1);
    rw.value(
        InlineAsm::of([a, b])
            .asm_string(text)
            .constraints(rw.name("=x,x,x"))
            .asm_dialect(intel)
            .result(a.ty(rw)),
    )
}

fn transpose_rows(rw: &mut Rewriter, rows: &[Value]) -> Vec<Value> {
    let each = |rw: &mut Rewriter, make: &dyn Fn(&mut Rewriter, usize) -> Value| {
        Vec::from_iter((0..rows.len()).map(|at| make(rw, at)))
    };
    let singles =
        each(rw, &|rw, at| shuffle(rw, rows[at & !1], rows[at | 1], [[0, 8, 1, 9], [2, 10, 3, 11]][at % 2]));
    if rows.len() == 4 {
        let pairs = each(rw, &|rw, at| {
            shuffle(rw, singles[at / 2], singles[at / 2 + 2], [[0, 1, 8, 9], [2, 3, 10, 11]][at % 2])
        });
        return each(rw, &|rw, at| halves(rw, pairs[at % 2 * 2], pairs[at % 2 * 2 + 1], at / 2));
    }
    let firsts = [0, 1, 4, 5];
    let crossed = firsts.map(|first| shuffle(rw, singles[first], singles[first + 2], [2, 3, 8, 9]));
    let pairs = each(rw, &|rw, at| {
        blend(rw, singles[firsts[at / 2] + at % 2 * 2], crossed[at / 2], [0xcc, 0x33][at % 2])
    });
    each(rw, &|rw, at| halves(rw, pairs[at % 4], pairs[at % 4 + 4], at / 4))
}

patterns!(
    /// The transpose of 4 or 8 rows of 8 floats  =>  three rounds of shuffles of its rows
    #[benefit(10)]
    fn transpose_by_avx2(rw: &mut Rewriter, op: Transpose) -> Matched {
        let source = op.source(rw);
        let [rows, columns] = matrix_sizes(rw, op)?;
        let is_single =
            scalar(rw, source.ty(rw)).float_format(rw) == Some(irlab_ir::number::FloatFormat::F32);
        require(
            is_single && matches!(rows, 4 | 8) && columns == 8,
            "it does not transpose 4 or 8 rows of 8 `f32`",
        )?;
        let ty = vector_of(rw, &[(rows, false), (8, false)], source.ty(rw));
        let matrix = rw.value(ShapeCast::of([source]).result(ty));
        let rows: Vec<Value> = (0..rows).map(|row| part_at(rw, matrix, &[row])).collect();
        let rows = transpose_rows(rw, &rows);
        let start = splat_constant(rw, ty, 0)?;
        let result = (0..).zip(rows).fold(start, |whole, (at, row)| rw.value(Insert::at(row, whole, &[at])));
        rw.replace_with(op, ShapeCast::of([result]).result(result_type(rw, op)))
    }
);
