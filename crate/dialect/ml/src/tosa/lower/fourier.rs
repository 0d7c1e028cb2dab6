//! Lowers the Fourier transforms, as the sums that define them.

use std::f64::consts::TAU;

use irlab_base::arith::{self, ToValue};
use irlab_base::formula::Term;
use irlab_base::index;
use irlab_kit::prelude::*;
use irlab_structured::tensor;

use super::reduction::Start;
use super::{array, finish, output_type};
use crate::lower::build::*;
use crate::lower::scalar::{Element, compute};
use crate::tosa::*;

patterns!(
    /// fft2d(x), rfft2d(x)  =>  a `linalg.generic` that sums over all of x for each frequency
    #[roots(Fft2d, Rfft2d)]
    fn lower_fourier(rw: &mut Rewriter, op: Fourier) -> Matched {
        output_type(rw, op)?;
        let inputs: List<Value> =
            op.operands(rw).into_iter().map(|input| array(rw, input)).collect::<Matched<_>>()?;
        let elements = Element::in_tensor(rw, inputs[0])?;
        let mut sizes = tensor::sizes(rw, inputs[0]);
        if inputs.len() == 1 {
            let [one, two] = [1, 2].map(|number| arith::index_constant(rw, number));
            let width = sizes[2].value(rw);
            let half = rw.folded(arith::DivUI::of([width, two]));
            sizes[2] = OpFoldResult::Dynamic(rw.folded(arith::AddI::of([half, one]))).folded(rw);
        }
        let outputs =
            [Start::Number(0.0).fill(rw, &sizes, elements)?, Start::Number(0.0).fill(rw, &sizes, elements)?];
        let lengths = [1, 2].map(|at| tensor::size_value(rw, inputs[0], at));
        let turn = number(rw, elements.ty, TAU)?;
        let height = compute(rw, [lengths[0]], |[length]| to_float(length, elements))?;
        let width = compute(rw, [lengths[1]], |[length]| to_float(length, elements))?;
        let is_inverse = op.cast::<Fft2d>(rw).is_some_and(|op| op.inverse(rw));

        let mut maps = vec![picking(5, &[0, 3, 4]); inputs.len()];
        maps.extend(outputs.map(|_| picking(5, &[0, 1, 2])));
        let results = generic(rw, &inputs, &outputs, maps, &mut |rw, x| {
            let [frequency_y, frequency_x, y, x_index] =
                [1, 2, 3, 4].map(|position| loop_index(rw, position));
            let products =
                [[y, frequency_y], [x_index, frequency_x]].map(|factors| rw.value(index::Mul::of(factors)));
            let phases = [0, 1].map(|at| rw.value(index::RemU::of([products[at], lengths[at]])));
            let angle = compute(
                rw,
                [phases[0], phases[1], height, width, turn],
                |[down, across, height, width, turn]| {
                    let [down, across] = [down, across].map(|phase| to_float(phase, elements));
                    let angle = turn * (down / height + across / width);
                    if is_inverse { angle * angle.float(-1.0) } else { angle }
                },
            )?;
            add_rotated(rw, x, angle)
        })?;
        finish(rw, op, &results)
    }
);

fn to_float(index: Term<'_>, elements: Element) -> Term<'_> {
    index
        .cast_to_int::<arith::IndexCastUI>(if elements.width > 32 { 64 } else { 32 })
        .cast::<arith::UIToFP>(elements.ty)
}

/// Turns a real or a complex number back by an angle, and adds it to the sums, which are the last two of `x`.
fn add_rotated(rw: &mut Rewriter, x: &[Value], angle: Value) -> Matched<List<Value>> {
    let cos = compute(rw, [angle], |[angle]| angle.cos())?;
    let sin = compute(rw, [angle], |[angle]| angle.sin())?;
    if let &[real, sum_real, sum_imaginary] = x {
        let parts = [cos, sin].map(|factor| rw.value(arith::MulF::of([real, factor])));
        return Ok(List::from_slice(&[
            rw.value(arith::AddF::of([sum_real, parts[0]])),
            rw.value(arith::SubF::of([sum_imaginary, parts[1]])),
        ]));
    }
    let real =
        compute(rw, [x[0], x[1], cos, sin], |[real, imaginary, cos, sin]| real * cos + imaginary * sin)?;
    let imaginary =
        compute(rw, [x[0], x[1], cos, sin], |[real, imaginary, cos, sin]| imaginary * cos - real * sin)?;
    Ok([[x[2], real], [x[3], imaginary]].into_iter().map(|terms| rw.value(arith::AddF::of(terms))).collect())
}
