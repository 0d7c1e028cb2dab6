//! One definition for every element-wise op, on scalars, vectors and tensors alike.

use irlab_ir::number::{Float, FloatFormat, Int, Reading, Rounding};
use irlab_ir::{List, Op, Value};

use crate::arithmetic::fused_multiply_add;
use crate::{
    Compiler, Datum, Fallible, Form, Operation, Promises, library, real, round_to, undefined, unsupported,
};

type Lanewise = Box<dyn Fn(&[&Datum]) -> Fallible<Datum>>;

impl Compiler<'_, '_, '_> {
    /// Computes each lane of `result` from that lane of the operands of an op. A scalar stands for all lanes.
    pub fn lanewise_to(
        &mut self,
        op: Op,
        result: Value,
        compute: impl Fn(&[&Datum]) -> Fallible<Datum> + 'static,
    ) -> Fallible {
        self.lanewise_boxed(op, result, Box::new(compute));
        Ok(())
    }

    /// The same, for the first result.
    pub fn lanewise(&mut self, op: Op, compute: impl Fn(&[&Datum]) -> Fallible<Datum> + 'static) -> Fallible {
        self.lanewise_to(op, op.result_at(self, 0), compute)
    }

    fn lanewise_boxed(&mut self, op: Op, result: Value, compute: Lanewise) {
        let slots = self.slots(op.operand_slice(self));
        let has_lanes: List<bool> =
            op.operand_slice(self).iter().map(|&operand| self.form(operand).has_lanes()).collect();
        let Some(first) = has_lanes.iter().position(|&has_lanes| has_lanes) else {
            return self.define(self.slot(result), move |m| match *slots {
                [a] => compute(&[&m[a]]),
                [a, b] => compute(&[&m[a], &m[b]]),
                _ => compute(&List::from_iter(slots.iter().map(|&slot| &m[slot]))),
            });
        };
        self.define(self.slot(result), move |m| {
            let operands: List<Datum> = slots.iter().map(|&slot| m[slot].clone()).collect();
            let arrays = || {
                operands.iter().zip(&has_lanes).filter(|(_, has_lanes)| **has_lanes).map(|(array, _)| array)
            };
            if arrays().any(Datum::is_poison) {
                return Ok(Datum::Poison);
            }
            let shape = operands[first].shape()?;
            for array in arrays() {
                if array.shape()? != shape {
                    return undefined(format!("is given the sizes {shape:?} and {:?}", array.shape()?));
                }
            }
            m.sequence(shape, &mut |_, position| {
                let mut lanes = List::new();
                for (operand, &has_lanes) in operands.iter().zip(&has_lanes) {
                    lanes.push(if has_lanes { &operand.items()?[position] } else { operand });
                }
                compute(&lanes)
            })
        });
    }

    /// The form of a lane of a value.
    pub fn lane(&self, value: Value) -> Form {
        self.form(value).lane().clone()
    }

    pub fn lane_width(&self, value: Value) -> Fallible<u32> {
        match self.lane(value) {
            Form::Opaque => unsupported("computes with a type that irlab cannot run"),
            lane => lane.width().map_or_else(|| unsupported("computes with what is no number"), Ok),
        }
    }

    pub fn lane_format(&self, value: Value) -> Fallible<FloatFormat> {
        self.lane(value)
            .float_format()
            .map_or_else(|| unsupported("computes with a float that irlab cannot run"), Ok)
    }

    /// An op that computes from two numbers of one type.
    pub fn binary(&mut self, op: Op, operation: Operation, promises: Promises) -> Fallible {
        let form = self.result_form(op);
        if promises.leaves_room {
            self.leave_room();
        }
        match (&form, operation) {
            _ if promises.no_nans || promises.no_infinities => {}
            (Form::Float(FloatFormat::F32), Operation::Add) => {
                return self.host(op, |a, b| single(a, b, |a, b| a + b));
            }
            (Form::Float(FloatFormat::F32), Operation::Mul) => {
                return self.host(op, |a, b| single(a, b, |a, b| a * b));
            }
            (Form::Float(FloatFormat::F64), Operation::Add) => {
                return self.host(op, |a, b| double(a, b, |a, b| a + b));
            }
            (Form::Float(FloatFormat::F64), Operation::Mul) => {
                return self.host(op, |a, b| double(a, b, |a, b| a * b));
            }
            _ => {}
        }
        let lane = form.lane().clone();
        self.lanewise(op, move |x| operation.apply(&lane, promises, x[0], x[1]))
    }

    /// The same with no promises.
    pub fn plain(&mut self, op: Op, operation: Operation) -> Fallible {
        self.binary(op, operation, Promises::default())
    }

    /// The commonest scalar ops go straight to the host's.
    fn host(&mut self, op: Op, compute: impl Fn(u64, u64) -> u64 + 'static) -> Fallible {
        let [a, b] = [0, 1].map(|index| self.slot(op.operand(self, index)));
        self.define(self.slot(op.result_at(self, 0)), move |m| {
            Ok(if let (&Datum::Bits(a), &Datum::Bits(b)) = (&m[a], &m[b]) {
                Datum::Bits(compute(a, b))
            } else {
                Datum::Poison
            })
        });
        Ok(())
    }

    /// Computes a result from the bits of all operands. It is poison if one of them is.
    pub fn ints_to(
        &mut self,
        op: Op,
        result: Value,
        compute: impl Fn(&[Int]) -> Datum + 'static,
    ) -> Fallible {
        let widths: List<u32> = op
            .operand_slice(self)
            .iter()
            .map(|&operand| self.lane_width(operand))
            .collect::<Fallible<_>>()?;
        self.lanewise_to(op, result, move |lanes| {
            let ints: Option<List<Int>> =
                lanes.iter().zip(&widths).map(|(lane, &width)| lane.int(width)).collect();
            Ok(ints.map_or(Datum::Poison, |ints| compute(&ints)))
        })
    }

    pub fn ints(&mut self, op: Op, compute: impl Fn(&[Int]) -> Datum + 'static) -> Fallible {
        self.ints_to(op, op.result_at(self, 0), compute)
    }

    /// Computes a result from operands that are all floats.
    pub fn floats_to(
        &mut self,
        op: Op,
        result: Value,
        promises: Promises,
        compute: impl Fn(&[Float]) -> Datum + 'static,
    ) -> Fallible {
        let formats: List<FloatFormat> = op
            .operand_slice(self)
            .iter()
            .map(|&operand| self.lane_format(operand))
            .collect::<Fallible<_>>()?;
        let result_format = self.lane(result).float_format();
        if promises.leaves_room {
            self.leave_room();
        }
        self.lanewise_to(op, result, move |lanes| {
            let allowed =
                |(lane, &format): (&&Datum, _)| lane.float(format).filter(|&float| promises.allow(float));
            let Some(floats) = lanes.iter().zip(&formats).map(allowed).collect::<Option<List<Float>>>()
            else {
                return Ok(Datum::Poison);
            };
            let result = compute(&floats);
            let is_allowed = result_format
                .and_then(|format| result.float(format))
                .is_none_or(|float| promises.allow(float));
            Ok(if is_allowed { result } else { Datum::Poison })
        })
    }

    pub fn floats(
        &mut self,
        op: Op,
        promises: Promises,
        compute: impl Fn(&[Float]) -> Datum + 'static,
    ) -> Fallible {
        self.floats_to(op, op.result_at(self, 0), promises, compute)
    }

    /// The function of libm that has this name, of the first and the last operand. Libraries only approximate it.
    pub fn approximate(&mut self, op: Op, promises: Promises, name: &str) -> Fallible {
        let Some(function) = library::function_of_floats(name) else {
            return unsupported("is no function that irlab knows");
        };
        self.floats(op, Promises { leaves_room: true, ..promises }, move |x| {
            round_to(x[0].format(), function(real(x[0]), real(x[x.len() - 1]))).into()
        })
    }

    pub fn multiply_add(&mut self, op: Op, promises: Promises) -> Fallible {
        self.floats(op, promises, |x| fused_multiply_add(x[0], x[1], x[2]).into())
    }

    pub fn copy_sign(&mut self, op: Op, promises: Promises) -> Fallible {
        self.floats(op, promises, |x| x[0].with_sign(x[1].is_negative()).into())
    }

    pub fn count_bits(&mut self, op: Op, count: fn(&Int) -> u32, is_zero_poison: bool) -> Fallible {
        self.ints(op, move |x| {
            (!is_zero_poison || !x[0].is_zero())
                .then(|| Int::from_u64(x[0].width(), count(&x[0]).into()))
                .into()
        })
    }

    pub fn square_root(&mut self, op: Op, promises: Promises) -> Fallible {
        self.floats(op, promises, |x| round_to(x[0].format(), libm::sqrt(real(x[0]))).into())
    }

    pub fn round(&mut self, op: Op, promises: Promises, rounding: Rounding) -> Fallible {
        self.floats(op, promises, move |x| x[0].round_to_integral(rounding).into())
    }

    /// A float to the power of a signed integer.
    pub fn integer_power(&mut self, op: Op) -> Fallible {
        let format = self.lane_format(op.operand(self, 0))?;
        self.leave_room();
        self.ints(op, move |x| {
            let base = real(Float::from_int_bits(format, &x[0]));
            let power = x[1].to_i64().unwrap_or(if x[1].is_negative() { i64::MIN } else { i64::MAX });
            let magnitude = libm::pow(base.abs(), power as f64);
            round_to(format, if x[1].trailing_zeros() == 0 { magnitude.copysign(base) } else { magnitude })
                .into()
        })
    }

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

    /// The second operand where the first is true, and else the third.
    pub fn select(&mut self, op: Op) -> Fallible {
        if self.form(op.operand(self, 0)).has_lanes() {
            return self.lanewise(op, |x| {
                Ok(x[0].truth().map_or(Datum::Poison, |holds| x[if holds { 1 } else { 2 }].clone()))
            });
        }
        let form = self.result_form(op);
        self.apply(op, move |m, x| match x[0].truth() {
            Ok(holds) => Ok(std::mem::take(&mut x[if holds { 1 } else { 2 }])),
            Err(_) => m.poison(&form),
        })
    }
}

impl Form {
    /// The scalar of this form that has these bits.
    pub fn with_bits(&self, bits: Int) -> Datum {
        match *self {
            Form::Float(format) => Float::from_int_bits(format, &bits).into(),
            _ => bits.into(),
        }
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

#[inline]
fn single(a: u64, b: u64, compute: impl Fn(f32, f32) -> f32) -> u64 {
    let result = compute(f32::from_bits(a as u32), f32::from_bits(b as u32));
    if result.is_nan() { 0x7FC0_0000 } else { result.to_bits().into() }
}

#[inline]
fn double(a: u64, b: u64, compute: impl Fn(f64, f64) -> f64) -> u64 {
    let result = compute(f64::from_bits(a), f64::from_bits(b));
    if result.is_nan() { 0x7FF8 << 48 } else { result.to_bits() }
}
