//! The casts among integers and floats.

use irlab_ir::Op;
use irlab_ir::number::{Float, Int, Reading, Rounding};

use crate::{Compiler, Datum, Fallible, Form, Promises};

impl Compiler<'_, '_, '_> {
    /// Takes integers to the width of the result.
    pub fn resize(&mut self, op: Op, reading: Reading, promises: Promises) -> Fallible {
        let width = self.lane_width(op.result_at(self, 0))?;
        self.ints(op, move |x| {
            let resized = x[0].resize(width, reading);
            let loses_bits = promises.forbid(|reading| resized.resize(x[0].width(), reading) != x[0]);
            (!loses_bits).then_some(resized).into()
        })
    }

    pub fn int_to_float(&mut self, op: Op, reading: Reading) -> Fallible {
        let format = self.lane_format(op.result_at(self, 0))?;
        self.ints(op, move |x| Float::from_int(format, &x[0], reading).value.into())
    }

    pub fn float_to_int(&mut self, op: Op, reading: Reading) -> Fallible {
        let width = self.lane_width(op.result_at(self, 0))?;
        self.floats(op, Promises::default(), move |x| {
            x[0].round_to_integral(Rounding::TowardZero).to_int(width, reading).into()
        })
    }

    pub fn float_to_float(&mut self, op: Op, promises: Promises, rounding: Rounding) -> Fallible {
        let format = self.lane_format(op.result_at(self, 0))?;
        self.floats(op, promises, move |x| x[0].convert(format, rounding).value.into())
    }

    /// Takes the bits of all lanes as lanes of another type, the lowest first.
    pub fn bitcast(&mut self, op: Op) -> Fallible {
        let from = self.lane_width(op.operand(self, 0))?;
        let to = self.lane_width(op.result_at(self, 0))?;
        let form = self.result_form(op);
        let lane = form.lane().clone();
        if from == to && self.form(op.operand(self, 0)).shape() == form.shape()
            || matches!(form, Form::Tensor(..))
        {
            return self.lanewise(op, move |x| {
                Ok(x[0].int(to).map_or_else(|| x[0].clone(), |bits| lane.with_bits(bits)))
            });
        }
        self.apply(op, move |m, x| {
            let lanes = if let Datum::Elements(elements) = &x[0] { &elements.items[..] } else { &x[..1] };
            let mut next = 0;
            m.filled(&form, &mut |lane| {
                next += u64::from(to);
                gather_bits(lanes, from, next - u64::from(to), to).map(|bits| lane.with_bits(bits)).into()
            })
        })
    }
}

/// So many bits from `start` on, of lanes that lie end to end.
fn gather_bits(lanes: &[Datum], lane_width: u32, start: u64, width: u32) -> Option<Int> {
    let mut bits = Int::new(width, 0);
    let mut done = 0;
    while done < width {
        let at = start + u64::from(done);
        let skipped = (at % u64::from(lane_width)) as u32;
        let lane = lanes.get((at / u64::from(lane_width)) as usize)?.int(lane_width)?;
        bits = &bits
            | &lane.shift_right(skipped, Reading::Unsigned).resize(width, Reading::Unsigned).shift_left(done);
        done += lane_width - skipped;
    }
    Some(bits)
}
