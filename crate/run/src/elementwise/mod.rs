//! One definition for every element-wise op, on scalars, vectors and tensors alike.
//!
//! The generic methods only box their closures. The work on each lane is then compiled once, and in this crate,
//! which is built for speed where the dialects are built for size.

mod casts;
mod numbers;

use irlab_ir::number::{Float, FloatFormat, Int};
use irlab_ir::{List, Op, Value};

use crate::{Compiler, Datum, Fallible, Form, Promises, undefined, unsupported};

type Lanewise = Box<dyn Fn(&[&Datum]) -> Fallible<Datum>>;
type OnLanes<T> = Box<dyn Fn(&[T]) -> Datum>;

impl Compiler<'_, '_, '_> {
    /// Computes each lane of the result of an op from that lane of its operands. A scalar stands for all lanes.
    pub fn lanewise(&mut self, op: Op, compute: impl Fn(&[&Datum]) -> Fallible<Datum> + 'static) -> Fallible {
        self.lanewise_boxed(op, op.result_at(self, 0), Box::new(compute));
        Ok(())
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

    /// Computes a result from the bits of all operands. It is poison if one of them is.
    pub fn ints_to(
        &mut self,
        op: Op,
        result: Value,
        compute: impl Fn(&[Int]) -> Datum + 'static,
    ) -> Fallible {
        self.ints_boxed(op, result, Box::new(compute))
    }

    fn ints_boxed(&mut self, op: Op, result: Value, compute: OnLanes<Int>) -> Fallible {
        let widths: List<u32> = op
            .operand_slice(self)
            .iter()
            .map(|&operand| self.lane_width(operand))
            .collect::<Fallible<_>>()?;
        let on_lanes = move |lanes: &[&Datum]| {
            let ints: Option<List<Int>> =
                lanes.iter().zip(&widths).map(|(lane, &width)| lane.int(width)).collect();
            Ok(ints.map_or(Datum::Poison, |ints| compute(&ints)))
        };
        self.lanewise_boxed(op, result, Box::new(on_lanes));
        Ok(())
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
        self.floats_boxed(op, result, promises, Box::new(compute))
    }

    fn floats_boxed(
        &mut self,
        op: Op,
        result: Value,
        promises: Promises,
        compute: OnLanes<Float>,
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
        let on_lanes = move |lanes: &[&Datum]| {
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
        };
        self.lanewise_boxed(op, result, Box::new(on_lanes));
        Ok(())
    }

    pub fn floats(
        &mut self,
        op: Op,
        promises: Promises,
        compute: impl Fn(&[Float]) -> Datum + 'static,
    ) -> Fallible {
        self.floats_to(op, op.result_at(self, 0), promises, compute)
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
