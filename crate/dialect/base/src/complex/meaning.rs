//! What the ops of `complex` do. They compute in `f64`, and round at the end.

use irlab_ir::number::FloatFormat;
use irlab_run::{Compiler, Datum, Fallible, Form, Promises, meanings, real, round_to, unsupported};

use super::*;

meanings! { |c, op|
    Constant => c.literal(op.op(), ArrayAttr { elements: op.value(c).into() }.intern(c));
    Create => c.apply(op.op(), |_, x| Ok(Datum::list(x.to_vec())));
    Re => c.view(op.op(), |_, x| x[0].elements()?.at(&[0]).cloned());
    Im => c.view(op.op(), |_, x| x[0].elements()?.at(&[1]).cloned());
    Bitcast => bitcast(c, op);
    Equal => compute(c, op.op(), Promises::default(), |z, w| (z == w).into());
    NotEqual => compute(c, op.op(), Promises::default(), |z, w| (z != w).into());

    Neg => compute(c, op.op(), op.fastmath(c).into(), |Z(x, y), _| Z(-x, -y));
    Conj => compute(c, op.op(), op.fastmath(c).into(), |Z(x, y), _| Z(x, -y));
    Add => compute(c, op.op(), op.fastmath(c).into(), Z::plus);
    Sub => compute(c, op.op(), op.fastmath(c).into(), |z, Z(x, y)| z.plus(Z(-x, -y)));

    Mul => approximate(c, op.op(), Z::times);
    Div => approximate(c, op.op(), Z::over);
    Abs => approximate(c, op.op(), |z, _| Z(z.abs(), 0.0));
    Angle => approximate(c, op.op(), |z, _| Z(z.log().1, 0.0));
    Sign => approximate(c, op.op(), |z, _| if z.abs() == 0.0 { z } else { z.over(Z(z.abs(), 0.0)) });
    Exp => approximate(c, op.op(), |z, _| z.exp());
    Log => approximate(c, op.op(), |z, _| z.log());
    ExpM1 => approximate(c, op.op(), |z, _| z.exp_minus_one());
    Log1p => approximate(c, op.op(), |z, _| z.log_of_one_plus());
    Sqrt => approximate(c, op.op(), |z, _| z.sqrt());
    Rsqrt => approximate(c, op.op(), |z, _| ONE.over(z.sqrt()));
    Sin => approximate(c, op.op(), |z, _| z.sin());
    Cos => approximate(c, op.op(), |z, _| z.cos());
    Tanh => approximate(c, op.op(), |z, _| z.tanh());
    Tan => approximate(c, op.op(), |z, _| z.times(I).tanh().over(I));
    Pow, PowI => approximate(c, op.op(), Z::power);
    Atan2 => approximate(c, op.op(), |y, x| x.plus(y.times(I)).over(x.times(x).plus(y.times(y)).sqrt()).log().over(I));
}

fn approximate(c: &mut Compiler, op: Op, function: fn(Z, Z) -> Z) -> Fallible {
    compute(c, op, Promises { leaves_room: true, ..Promises::default() }, function)
}

/// The function is given the first and the last operand. A result that is not complex takes the real part.
fn compute(c: &mut Compiler, op: Op, promises: Promises, function: fn(Z, Z) -> Z) -> Fallible {
    let Form::Complex(part) = c.form(op.operand(c, 0)) else {
        return unsupported("is given no complex number");
    };
    let Form::Float(format) = *part else { return unsupported("is given no floats") };
    if promises.leaves_room || promises.no_nans || promises.no_infinities {
        c.leave_room();
    }
    let result = c.result_form(op);
    c.apply(op, move |m, x| {
        let Some((z, w)) = Z::of(&x[0], format).zip(Z::of(&x[x.len() - 1], format)) else {
            return m.poison(&result);
        };
        let Z(x, y) = function(z, w);
        Ok(match result {
            Form::Complex(_) => Datum::list(vec![round_to(format, x).into(), round_to(format, y).into()]),
            Form::Float(_) => round_to(format, x).into(),
            _ => (x != 0.0).into(),
        })
    })
}

/// The bits lie as they do in memory.
fn bitcast(c: &mut Compiler, op: Bitcast) -> Fallible {
    let from = c.form(op.input(c));
    let to = c.form(op.output(c));
    c.apply(op.op(), move |m, x| m.through_memory(&x[0], &from, &to))
}

/// The real part and the imaginary part.
#[derive(Clone, Copy, PartialEq)]
struct Z(f64, f64);

const ONE: Z = Z(1.0, 0.0);
const I: Z = Z(0.0, 1.0);

impl From<bool> for Z {
    fn from(truth: bool) -> Self {
        Z(truth.into(), 0.0)
    }
}

impl Z {
    /// From a complex number or an integer. `None` for poison.
    fn of(value: &Datum, format: FloatFormat) -> Option<Self> {
        match value.items() {
            Ok([x, y]) => Some(Z(real(x.float(format)?), real(y.float(format)?))),
            _ => Some(Z(value.number().ok()? as f64, 0.0)),
        }
    }

    fn plus(self, Z(x, y): Z) -> Z {
        Z(self.0 + x, self.1 + y)
    }

    fn times(self, Z(x, y): Z) -> Z {
        Z(self.0 * x - self.1 * y, self.0 * y + self.1 * x)
    }

    /// The divisor is scaled first, so that its square does not overflow.
    fn over(self, Z(x, y): Z) -> Z {
        let scale = x.abs().max(y.abs());
        if scale == 0.0 {
            return Z(self.0 / x, self.1 / x);
        }
        let conjugate = Z(x / scale, -y / scale);
        let norm = x * conjugate.0 - y * conjugate.1;
        let product = self.times(conjugate);
        Z(product.0 / norm, product.1 / norm)
    }

    fn abs(self) -> f64 {
        libm::hypot(self.0, self.1)
    }

    fn exp(self) -> Z {
        let length = libm::exp(self.0);
        Z(length * libm::cos(self.1), if self.1 == 0.0 { self.1 } else { length * libm::sin(self.1) })
    }

    fn exp_minus_one(self) -> Z {
        let half_sine = libm::sin(self.1 / 2.0);
        Z(libm::expm1(self.0) * libm::cos(self.1) - 2.0 * half_sine * half_sine, self.exp().1)
    }

    fn log(self) -> Z {
        Z(libm::log(self.abs()), libm::atan2(self.1, self.0))
    }

    fn log_of_one_plus(self) -> Z {
        let Z(x, y) = self;
        let plain = ONE.plus(self).log();
        if self.abs() < 0.5 { Z(libm::log1p(x * (2.0 + x) + y * y) / 2.0, plain.1) } else { plain }
    }

    fn sqrt(self) -> Z {
        let Z(x, y) = self;
        let larger = libm::sqrt((x.abs() + self.abs()) / 2.0);
        let smaller = if larger == 0.0 { 0.0 } else { y.abs() / (2.0 * larger) };
        if x >= 0.0 { Z(larger, smaller.copysign(y)) } else { Z(smaller, larger.copysign(y)) }
    }

    fn sin(self) -> Z {
        Z(libm::sin(self.0) * libm::cosh(self.1), libm::cos(self.0) * libm::sinh(self.1))
    }

    fn cos(self) -> Z {
        Z(libm::cos(self.0) * libm::cosh(self.1), -libm::sin(self.0) * libm::sinh(self.1))
    }

    fn tanh(self) -> Z {
        let parts = Z(libm::tanh(self.0), libm::tan(self.1));
        parts.over(Z(1.0, parts.0 * parts.1))
    }

    fn power(self, exponent: Z) -> Z {
        if exponent.abs() == 0.0 {
            ONE
        } else if self.abs() == 0.0 && exponent.0 > 0.0 {
            Z(0.0, 0.0)
        } else {
            self.log().times(exponent).exp()
        }
    }
}
