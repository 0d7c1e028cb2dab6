//! Printing a vector element by element.

use irlab_base::arith::{AddI, CmpI, ExtSI, ExtUI, IntPredicate, MulI, SubI, index_constant};

use super::rows::loop_bounds;
use crate::scf::build::{repeat, when};
use crate::vector::*;

fn print(rw: &mut Rewriter, value: Option<Value>, punctuation: Punctuation) {
    rw.create(Print::of(value).punctuation(punctuation));
}

/// LLVM's back ends address a lane in bytes, so integers of other widths are extended.
fn with_whole_bytes(rw: &mut Rewriter, vector: Value) -> Value {
    let Some(&IntegerType { width, signedness }) = scalar(rw, vector.ty(rw)).get(rw) else { return vector };
    let wide = width.next_power_of_two().max(8);
    if wide == width || wide > IntegerType::MAX_WIDTH {
        return vector;
    }
    let dims = dims_of(rw, vector);
    let signless = rw.folded(BitCast::of([vector]).result(vector_of(rw, &dims, rw.int_type(width))));
    let ty = vector_of(rw, &dims, rw.int_type(wide));
    let extended = match width == 1 || signedness == Signedness::Unsigned {
        true => rw.value(ExtUI::of([signless]).result(ty)),
        false => rw.value(ExtSI::of([signless]).result(ty)),
    };
    let element = IntegerType { width: wide, signedness }.intern(rw);
    rw.folded(BitCast::of([extended]).result(vector_of(rw, &dims, element)))
}

/// Prints the part of a flattened vector at these indices, in brackets and with commas.
fn print_part(rw: &mut Rewriter, flat: Value, dims: &[Dim], indices: &[Value]) {
    let Some(&dim) = dims.get(indices.len()) else {
        let mut stride: i64 = 1;
        let mut position = None;
        for (&index, dim) in indices.iter().zip(dims).rev() {
            let factor = index_constant(rw, stride);
            let term = rw.value(MulI::of([factor, index]));
            position = Some(position.map_or(term, |sum| rw.value(AddI::of([sum, term]))));
            stride = stride.saturating_mul(dim.0);
        }
        let element = rw.value(Extract::new(rw, flat, position.map(OpFoldResult::Dynamic).as_slice()));
        return print(rw, Some(element), Punctuation::None);
    };
    let bounds = loop_bounds(rw, dim);
    let last = rw.value(SubI::of([bounds[1], bounds[2]]));
    print(rw, None, Punctuation::Open);
    repeat(rw, bounds, |rw, index| {
        print_part(rw, flat, dims, &[indices, &[index]].concat());
        let has_more = rw.value(CmpI::new(IntPredicate::Ult, index, last));
        when(rw, has_more, |rw| print(rw, None, Punctuation::Comma));
    });
    print(rw, None, Punctuation::Close);
}

patterns!(
    /// print(vector)  =>  loops that print its elements, in brackets and with commas between them
    fn print_in_loops(rw: &mut Rewriter, op: Print) -> Matched {
        let vector = op.source(rw).filter(|&source| is_vector(rw, source)).or_miss("it prints no vector")?;
        let mut dims = dims_of(rw, vector);
        require(
            dims.len() <= 1 || is_fixed(rw, vector.ty(rw)),
            "it is scalable, and has several dimensions",
        )?;
        require(dims.len() <= 64, "it has more than 64 dimensions")?;
        let mut flat = with_whole_bytes(rw, vector);
        if dims.len() != 1 {
            let ty = vector_of(rw, &[(volume(sizes(rw, vector)), false)], flat.ty(rw));
            flat = rw.value(ShapeCast::of([flat]).result(ty));
        }
        if dims.is_empty() {
            dims.push(UNIT);
        }
        print_part(rw, flat, &dims, &[]);
        print(rw, None, op.punctuation(rw));
        rw.replace(op, [])
    }
);
