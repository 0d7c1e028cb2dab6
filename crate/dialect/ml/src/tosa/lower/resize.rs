//! Lowers `tosa.resize`.

use irlab_base::arith::{self, IntPredicate};
use irlab_base::formula::Term;
use irlab_kit::prelude::*;

use super::scaling::clamp_integer;
use super::{array, dim, finish, output_type, sizes_with};
use crate::lower::build::*;
use crate::lower::scalar::{Element, Kind, compute, resize};
use crate::tosa::*;

/// Where a sample lies along one dimension: between two pixels, and so many parts of `numerator` past the first.
struct Position<'a> {
    pixels: [Term<'a>; 2],
    past: Term<'a>,
    numerator: i64,
}

impl<'a> Position<'a> {
    fn of(index: Term<'a>, sampling: Sampling, size: i64) -> Self {
        let place = index.muli(index.int(sampling.denominator)).addi(index.int(sampling.offset));
        let numerator = index.int(sampling.numerator);
        let first = place.op(arith::FloorDivSI::of([place.value, numerator.value]));
        let pixels = [first, first.addi(first.int(1))].map(|pixel| clamp_integer(pixel, 0, size - 1));
        Self { pixels, past: place.subi(first.muli(numerator)), numerator: sampling.numerator }
    }

    fn nearest(&self) -> Term<'a> {
        self.past
            .addi(self.past)
            .cmpi(IntPredicate::Sge, self.past.int(self.numerator))
            .select(self.pixels[1], self.pixels[0])
    }

    /// Weighs the values at the two pixels. Integers are not divided, and so grow by the factor `numerator`.
    fn blend(&self, [first, second]: [Term<'a>; 2], elements: Element) -> Term<'a> {
        if elements.kind == Kind::Float {
            let past = self.past.cast_to_int::<arith::IndexCast>(32).cast::<arith::SIToFP>(elements.ty);
            let share = past / past.float(self.numerator as f64);
            return first * (share.float(1.0) - share) + second * share;
        }
        let share = self.past.cast::<arith::IndexCast>(elements.ty);
        first.muli(share.int(self.numerator).subi(share)).addi(second.muli(share))
    }
}

patterns!(
    /// resize(x)  =>  a `linalg.generic` that reads the nearest pixel, or blends the four around each sample
    fn lower_resize(rw: &mut Rewriter, op: Resize) -> Matched {
        output_type(rw, op)?;
        let input = array(rw, op.input(rw))?;
        let [down, across] = op.sampling(rw).or_miss("its scale, offset or border is not constant")?;
        let shape = shape_of(rw, op.output(rw));
        let height = shape_of(rw, input)[1];
        let width = shape_of(rw, input)[2];
        require(
            ![height, width, shape[1], shape[2]].contains(&DYNAMIC),
            "its height or its width is dynamic",
        )?;
        let from = Element::in_tensor(rw, op.input(rw))?;
        let to = Element::in_tensor(rw, op.output(rw))?;
        require(from.ty == to.ty || from.is_integer() && to.is_integer(), "it changes the type of floats")?;
        let mode = op.mode(rw);
        let sizes = sizes_with(rw, shape, &mut |rw, at| dim(rw, input, at));
        let result = tabulate(rw, &sizes, to.ty, &mut |rw, point| {
            one(compute(rw, [point[1], point[2]], |[y, x]| {
                let read = |y: Term, x| {
                    let pixel = Term::try_make(x, |rw| {
                        Some(extract(rw, input, &[point[0], y.value, x.value, point[3]]))
                    });
                    resize(pixel, from.width, to.width, from.reading())
                };
                let row = Position::of(y, down, height);
                let column = Position::of(x, across, width);
                match mode {
                    ResizeMode::Nearest => read(row.nearest(), column.nearest()),
                    ResizeMode::Bilinear => {
                        row.blend(row.pixels.map(|y| column.blend(column.pixels.map(|x| read(y, x)), to)), to)
                    }
                }
            })?)
        })?;
        finish(rw, op, &[result])
    }
);
