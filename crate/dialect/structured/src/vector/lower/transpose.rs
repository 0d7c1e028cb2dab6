//! Transposes, to moves of single parts or to shuffles.

use irlab_rewrite::Pattern;

use super::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// An extract and an insert for each element.
    Elementwise,
    /// One shuffle of all elements, for a matrix.
    Shuffle1D,
    /// The same, but the shuffles that AVX-512 has for a matrix of 16 by 16.
    Shuffle16x16,
}

pub fn patterns(strategy: Strategy) -> Vec<Pattern> {
    match strategy {
        Strategy::Elementwise => [AS_SHAPE_CAST, BY_PARTS].concat(),
        Strategy::Shuffle1D => [AS_SHAPE_CAST, AS_SHUFFLE, BY_PARTS].concat(),
        Strategy::Shuffle16x16 => [AS_SHAPE_CAST, BY_ROW_SHUFFLES, AS_SHUFFLE, BY_PARTS].concat(),
    }
}

/// The rows and the columns of the matrix that an op transposes, if all other dimensions have size 1.
pub fn matrix_sizes(ir: &Ir, op: Transpose) -> Matched<[i64; 2]> {
    require(is_fixed(ir, result_type(ir, op)), "the vector is scalable")?;
    let long: List<i64> = sizes(ir, op.source(ir)).iter().copied().filter(|&size| size > 1).collect();
    long[..].try_into().ok().filter(|_| !op.keeps_order(ir)).or_miss("it does not transpose one matrix")
}

/// Shuffles two rows of 16, in each group of four lanes alike.
fn unpack(rw: &mut Rewriter, a: Value, b: Value, group: [i64; 4]) -> Value {
    let mask = (0..16).map(|lane| lane / 4 * 4 + group[lane as usize % 4]);
    rw.value(Shuffle::new(rw, a, b, mask.collect()))
}

/// The even or the odd groups of four lanes of two rows of 16.
fn alternate_groups(rw: &mut Rewriter, a: Value, b: Value, parity: usize) -> Value {
    let mask = (0..16).map(|lane| (lane / 4 * 2 + parity as i64) * 4 + lane % 4);
    rw.value(Shuffle::new(rw, a, b, mask.collect()))
}

patterns!(
    /// The transpose of a matrix of one row or one column  =>  shape_cast
    #[export(AS_SHAPE_CAST)]
    fn transpose_by_shape_cast(rw: &mut Rewriter, op: Transpose) -> Matched {
        let is_thin = op.permutation(rw)[..] == [1, 0] && dims_of(rw, op.source(rw)).contains(&UNIT);
        require(is_thin, "it is not of one row or one column")?;
        rw.replace_with(op, ShapeCast::of([op.source(rw)]).result(result_type(rw, op)))
    }

    /// transpose  =>  an extract and an insert of each part that stays whole
    #[export(BY_PARTS)]
    fn transpose_by_parts(rw: &mut Rewriter, op: Transpose) -> Matched {
        let source = op.source(rw);
        require(is_fixed(rw, source.ty(rw)), "the vector is scalable")?;
        let mut order = op.permutation(rw);
        while order.last() == Some(&(order.len() as i64 - 1)) {
            order.pop();
        }
        let mut result = poison(rw, result_type(rw, op));
        for position in positions(&dims_of(rw, source)[..order.len()])? {
            let part = rw.folded(Extract::at(rw, source, &position));
            result = rw.folded(Insert::at(part, result, &permuted(&position, &order)));
        }
        rw.replace(op, [result])
    }

    /// The transpose of a matrix  =>  shape_cast(shuffle(shape_cast(v)))
    #[export(AS_SHUFFLE)]
    fn transpose_by_shuffle(rw: &mut Rewriter, op: Transpose) -> Matched {
        let [rows, columns] = matrix_sizes(rw, op)?;
        let lanes = unrolled((rows.saturating_mul(columns), false))?;
        let flat = reshape_to(rw, op.source(rw), &[(lanes.end, false)]);
        let mask = lanes.map(|lane| lane % rows * columns + lane / rows);
        let shuffled = rw.value(Shuffle::new(rw, flat, flat, mask.collect()));
        rw.replace_with(op, ShapeCast::of([shuffled]).result(result_type(rw, op)))
    }

    /// The transpose of a matrix of 16 by 16  =>  four rounds of shuffles of its rows
    #[export(BY_ROW_SHUFFLES)]
    fn transpose_by_row_shuffles(rw: &mut Rewriter, op: Transpose) -> Matched {
        require(matrix_sizes(rw, op)? == [16, 16], "the matrix is not of 16 by 16")?;
        let matrix = reshape_to(rw, op.source(rw), &[(16, false); 2]);
        let rows: [Value; 16] = std::array::from_fn(|row| rw.folded(Extract::at(rw, matrix, &[row as i64])));
        let singles: [Value; 16] = std::array::from_fn(|row| {
            unpack(rw, rows[row & !1], rows[row | 1], [[0, 16, 1, 17], [2, 18, 3, 19]][row % 2])
        });
        let pairs: [Value; 16] = std::array::from_fn(|row| {
            let first = row / 4 * 4 + row / 2 % 2;
            unpack(rw, singles[first], singles[first + 2], [[0, 1, 16, 17], [2, 3, 18, 19]][row % 2])
        });
        let groups: [Value; 16] =
            std::array::from_fn(|row| alternate_groups(rw, pairs[row & !4], pairs[row | 4], row / 4 % 2));
        let columns: [Value; 16] =
            std::array::from_fn(|row| alternate_groups(rw, groups[row & !8], groups[row | 8], row / 8));
        let start = poison(rw, matrix.ty(rw));
        let result = assemble(rw, start, 1, &mut |_, position| Ok(columns[position[0] as usize]))?;
        rw.replace_with(op, ShapeCast::of([result]).result(result_type(rw, op)))
    }
);
