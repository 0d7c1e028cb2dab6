//! Lowers the ops that read elements from other places.

use irlab_base::arith;
use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;
use irlab_structured::tensor;

use super::{array, dim, finish, output_type, sizes_with};
use crate::lower::build::*;
use crate::lower::scalar::compute;
use crate::shape::element_of;
use crate::tosa::rules::listed;
use crate::tosa::*;

fn to_index(rw: &mut Rewriter, integer: Value) -> Value {
    rw.value(arith::IndexCast::of([integer]).result(rw.index_type()))
}

patterns!(
    /// gather(values, indices)  =>  a `linalg.generic` over the indices
    fn lower_gather(rw: &mut Rewriter, op: Gather) -> Matched {
        output_type(rw, op)?;
        let values = array(rw, op.values(rw))?;
        let indices = array(rw, op.indices(rw))?;
        let sizes = [(values, 0), (indices, 1), (values, 2)].map(|(tensor, at)| tensor::size(rw, tensor, at));
        let output = empty(rw, &sizes, element_of(rw, values));
        let results = generic(
            rw,
            &[indices],
            &[output],
            vec![picking(3, &[0, 1]), AffineMap::identity(3)],
            &mut |rw, x| {
                let point = [loop_index(rw, 0), to_index(rw, x[0]), loop_index(rw, 2)];
                one(extract(rw, values, &point))
            },
        )?;
        finish(rw, op, &results)
    }

    /// reverse(x)  =>  a `linalg.generic` that reads from the other end
    fn lower_reverse(rw: &mut Rewriter, op: Reverse) -> Matched {
        let input = array(rw, op.input1(rw))?;
        let axis = op.axis(rw) as usize;
        let sizes = sizes_with(rw, shape_of(rw, input), &mut |rw, at| dim(rw, input, at));
        let length = dim(rw, input, axis);
        let output = empty(rw, &sizes, element_of(rw, input));
        let result = map_into(rw, &[], output, &mut |rw, _| {
            let mut point = List::new();
            for at in 0..sizes.len() {
                let index = loop_index(rw, at);
                point.push(if at == axis {
                    compute(rw, [length, index], |[length, index]| length.subi(length.int(1)).subi(index))?
                } else {
                    index
                });
            }
            one(extract(rw, input, &point))
        })?;
        finish(rw, op, &[result])
    }

    /// tile(x)  =>  x, broadcast along a new dimension before each of its own, and reshaped
    fn lower_tile(rw: &mut Rewriter, op: Tile) -> Matched {
        let ty = output_type(rw, op)?;
        let input = array(rw, op.input1(rw))?;
        let multiples = listed(rw, op.multiples(rw))
            .filter(|multiples| !multiples.contains(&-1))
            .or_miss("a multiple is not constant")?;
        let own = sizes_with(rw, shape_of(rw, input), &mut |rw, at| dim(rw, input, at));
        let sizes =
            List::from_iter(statics(&multiples).into_iter().zip(own).flat_map(<[OpFoldResult; 2]>::from));
        let output = empty(rw, &sizes, element_of(rw, input));
        let loops = sizes.len();
        let maps = vec![AffineMap::picking(loops, (1..loops).step_by(2)), AffineMap::identity(loops as u32)];
        let repeated = generic(rw, &[input], &[output], maps, &mut |_, x| one(x[0]))?[0];
        let shape = shape_of(rw, op.output(rw));
        let result = if shape.iter().filter(|&&size| size == DYNAMIC).count() > 1 {
            collapse(rw, repeated, irlab_kit::reassociation::Reassociation::of_sizes(vec![2; shape.len()]))
        } else {
            let shape = const_shape(rw, shape);
            rw.value(Reshape::of([repeated, shape]).result(ty))
        };
        finish(rw, op, &[result])
    }

    /// table(x, table)  =>  a `linalg.generic` that looks up each element
    fn lower_table(rw: &mut Rewriter, op: Table) -> Matched {
        let element = output_type(rw, op)?.element_or_self(rw);
        let input = array(rw, op.input1(rw))?;
        let table = array(rw, op.table(rw))?;
        let sizes = sizes_with(rw, shape_of(rw, input), &mut |rw, at| dim(rw, input, at));
        let output = empty(rw, &sizes, element);
        let widths = [element_of(rw, input), element_of(rw, table), element].map(|ty| ty.int_width(rw));
        let result = map_into(rw, &[input], output, &mut |rw, x| match widths {
            [Some(8), Some(8), Some(8)] => {
                let index = to_index(rw, x[0]);
                let index = compute(rw, [index], |[index]| index.addi(index.int(128)))?;
                one(extract(rw, table, &[index]))
            }
            [Some(16), Some(16), Some(32)] => one(interpolate(rw, table, x[0])?),
            _ => miss("it maps neither `i8` to `i8` nor `i16` to `i32`"),
        })?;
        finish(rw, op, &[result])
    }
);

/// The upper 9 bits choose two neighbouring entries, and the lower 7 a point between them.
fn interpolate(rw: &mut Rewriter, table: Value, element: Value) -> Matched<Value> {
    compute(rw, [element], |[x]| {
        let x = x.cast_to_int::<arith::ExtSI>(32);
        let [offset, seven, one, low_bits] = [32768, 7, 1, 127].map(|number| x.int(number));
        let unsigned = x.addi(offset);
        let position = unsigned >> seven;
        let fraction = unsigned & low_bits;
        let indices = [position, position.addi(one)]
            .map(|position| position.try_make(|rw| Some(to_index(rw, position.value))));
        let entries = indices.map(|index| index.try_make(|rw| Some(extract(rw, table, &[index.value]))));
        let [base, next] = entries.map(|entry| entry.cast_to_int::<arith::ExtSI>(32));
        (base << seven).addi(next.subi(base).muli(fraction))
    })
}
