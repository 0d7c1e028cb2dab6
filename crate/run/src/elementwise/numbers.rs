//! The computations that several dialects have under their own names.

use irlab_ir::Op;
use irlab_ir::number::{Float, FloatFormat, Int, Rounding};

use crate::arithmetic::fused_multiply_add;
use crate::datum::sign_extend;
use crate::{Compiler, Datum, Fallible, Form, Operation, Promises, library, real, round_to, unsupported};

impl Compiler<'_, '_, '_> {
    /// An op that computes from two numbers of one type.
    pub fn binary(&mut self, op: Op, operation: Operation, promises: Promises) -> Fallible {
        let form = self.result_form(op);
        if promises.leaves_room {
            self.leave_room();
        }
        let may_wrap = !promises.no_signed_wrap && !promises.no_unsigned_wrap;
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
            (&Form::Int(width @ ..=64, _), Operation::Add) if may_wrap => {
                return self.host(op, move |a, b| sign_extend(a.wrapping_add(b), width));
            }
            (&Form::Int(width @ ..=64, _), Operation::Sub) if may_wrap => {
                return self.host(op, move |a, b| sign_extend(a.wrapping_sub(b), width));
            }
            (&Form::Int(width @ ..=64, _), Operation::Mul) if may_wrap => {
                return self.host(op, move |a, b| sign_extend(a.wrapping_mul(b), width));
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
