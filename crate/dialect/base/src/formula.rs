//! Writing an expansion as a formula: `(x.exp() - (-x).exp()) * half` makes those ops, in the order of evaluation.

use std::cell::{Cell, RefCell};
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Shl, Shr, Sub};

use irlab_kit::prelude::*;

use crate::arith::{self, FastMath, FloatPredicate, IntPredicate};
use crate::math;

/// A value in a formula.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    formula: &'a dyn Emit,
    pub value: Value,
    /// The flags of the next op that has this as its first operand.
    flags: FastMath,
}

/// Lets terms share the rewriter, and hides its lifetimes from them.
trait Emit {
    fn emit(&self, make: &mut dyn FnMut(&mut Rewriter) -> Option<Value>) -> Option<Value>;
    fn flags(&self) -> FastMath;
}

struct Formula<'a, 'c> {
    rw: RefCell<&'a mut Rewriter<'c>>,
    flags: FastMath,
    has_failed: Cell<bool>,
}

impl Emit for Formula<'_, '_> {
    fn emit(&self, make: &mut dyn FnMut(&mut Rewriter) -> Option<Value>) -> Option<Value> {
        let value = if self.has_failed.get() { None } else { make(&mut self.rw.borrow_mut()) };
        self.has_failed.set(value.is_none());
        value
    }

    fn flags(&self) -> FastMath {
        self.flags
    }
}

/// Replaces `op` by a formula of its `N` operands. The ops on floats get these flags.
pub fn replace<const N: usize>(
    rw: &mut Rewriter,
    op: impl Into<Op>,
    flags: FastMath,
    body: impl for<'a> FnOnce([Term<'a>; N]) -> Term<'a>,
) -> Matched {
    let op = op.into();
    let operands: [Value; N] = std::array::from_fn(|index| op.operand(rw, index));
    let mut body = Some(body);
    let result = compute_with(rw, &operands, flags, &mut |terms| {
        body.take().map_or(terms[0], |body| body(std::array::from_fn(|index| terms[index])))
    })?;
    rw.replace(op, [result])
}

/// Makes a formula of some values, without flags.
pub fn compute(
    rw: &mut Rewriter,
    values: &[Value],
    body: &dyn for<'a> Fn(&[Term<'a>]) -> Term<'a>,
) -> Matched<Value> {
    compute_with(rw, values, FastMath::NONE, &mut |terms| body(terms))
}

fn compute_with(
    rw: &mut Rewriter,
    values: &[Value],
    flags: FastMath,
    body: &mut dyn for<'a> FnMut(&[Term<'a>]) -> Term<'a>,
) -> Matched<Value> {
    let formula = Formula { rw: RefCell::new(rw), flags, has_failed: Cell::new(false) };
    let result =
        body(&List::from_iter(values.iter().map(|&value| Term { formula: &formula, value, flags }))).value;
    require(!formula.has_failed.get(), "its formula needs a constant, and its shape is not static")?;
    Ok(result)
}

impl<'a> Term<'a> {
    /// What `make` gives. If that is nothing, the formula makes no more ops, and misses in the end.
    pub fn try_make(self, make: impl FnOnce(&mut Rewriter) -> Option<Value>) -> Self {
        let mut make = Some(make);
        let value = self.formula.emit(&mut |rw| make.take()?(rw));
        Self { value: value.unwrap_or(self.value), flags: self.formula.flags(), ..self }
    }

    pub fn flags(self) -> FastMath {
        self.flags
    }

    /// An op without flags.
    pub fn op<T: TypedOp>(self, draft: Draft<T>) -> Self {
        self.try_make(|rw| Some(rw.value(draft)))
    }

    /// An op with the flags of this term.
    pub fn fast<T: TypedOp>(self, draft: Draft<T>) -> Self {
        self.op(draft.with("fastmath", self.flags))
    }

    /// The same value, for one op that gets no flags.
    pub fn strict(self) -> Self {
        Self { flags: FastMath::NONE, ..self }
    }

    /// The same value, for one op that must cope with infinities and NaN.
    pub fn careful(self) -> Self {
        Self { flags: self.flags.without(FastMath::NNAN).without(FastMath::NINF), ..self }
    }

    /// Whether the flags rule out both infinities and NaN.
    pub fn is_finite(self) -> bool {
        self.flags.contains(FastMath::NNAN) && self.flags.contains(FastMath::NINF)
    }

    /// A constant of the type of this term.
    pub fn float(self, number: f64) -> Self {
        self.try_make(|rw| {
            let format = self.value.ty(rw).element_or_self(rw).float_format(rw)?;
            let ty = self.value.ty(rw);
            constant(rw, ty, Float::from_f64(format, number).to_int_bits())
        })
    }

    /// A scalar constant of another type.
    pub fn float_of(self, ty: Type, number: f64) -> Self {
        self.try_make(|rw| constant(rw, ty, Float::from_f64(ty.float_format(rw)?, number).to_int_bits()))
    }

    /// A constant of the type of this term.
    pub fn int(self, number: i64) -> Self {
        self.try_make(|rw| {
            let ty = self.value.ty(rw);
            constant(rw, ty, Int::new(lane_width(rw, ty)?, number))
        })
    }

    /// A constant of the shape of this term, with integers of this width.
    pub fn int_of(self, width: u32, number: i64) -> Self {
        self.try_make(|rw| {
            let ty = alike(rw, self.value, rw.int_type(width))?;
            constant(rw, ty, Int::new(width, number))
        })
    }

    /// The cast `T` to other elements.
    pub fn cast<T: TypedOp>(self, element: Type) -> Self {
        self.try_make(|rw| {
            Some(rw.value(Draft::<T>::new([self.value]).result(alike(rw, self.value, element)?)))
        })
    }

    /// The cast `T` to integers of this width.
    pub fn cast_to_int<T: TypedOp>(self, width: u32) -> Self {
        self.try_make(|rw| {
            let ty = alike(rw, self.value, rw.int_type(width))?;
            Some(rw.value(Draft::<T>::new([self.value]).result(ty)))
        })
    }

    /// The cast `T` to the type of another term.
    pub fn cast_like<T: TypedOp>(self, other: Self) -> Self {
        self.try_make(|rw| Some(rw.value(Draft::<T>::new([self.value]).result(other.value.ty(rw)))))
    }

    pub fn cmpf(self, predicate: FloatPredicate, other: Self) -> Self {
        self.fast(arith::CmpF::of([self.value, other.value]).predicate(predicate))
    }

    pub fn equals(self, other: Self) -> Self {
        self.cmpf(FloatPredicate::Oeq, other)
    }

    pub fn is_plus_infinity(self) -> Self {
        self.equals(self.float(f64::INFINITY))
    }

    pub fn is_nan(self) -> Self {
        self.cmpf(FloatPredicate::Uno, self)
    }

    pub fn cmpi(self, predicate: IntPredicate, other: Self) -> Self {
        self.op(arith::CmpI::new(predicate, self.value, other.value))
    }

    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        self.op(arith::Select::of([self.value, if_true.value, if_false.value]))
    }

    pub fn fma(self, factor: Self, addend: Self) -> Self {
        self.fast(math::Fma::of([self.value, factor.value, addend.value]))
    }
}

fn alike(ir: &Ir, value: Value, element: Type) -> Option<Type> {
    let ty = value.ty(ir);
    if ty.element_or_self(ir) == ty { Some(element) } else { ty.with_element(ir, element).ok() }
}

fn constant(rw: &mut Rewriter, ty: Type, bits: Int) -> Option<Value> {
    if ty.element_or_self(rw) != ty {
        ty.static_shape(rw)?;
    }
    let attr = from_lanes(rw, ty, List::from_iter([bits]))?;
    Some(rw.value(arith::Constant::new(attr)))
}

macro_rules! methods {
    ($($name:ident($($other:ident)?) = $make:ident $op:ty;)*) => {
        impl Term<'_> {$(
            pub fn $name(self $(, $other: Self)?) -> Self {
                self.$make(<$op>::of([self.value $(, $other.value)?]))
            }
        )*}
    };
}

methods! {
    abs() = fast math::AbsF;
    cos() = fast math::Cos;
    cosh() = fast math::Cosh;
    exp() = fast math::Exp;
    expm1() = fast math::ExpM1;
    floor() = fast math::Floor;
    log() = fast math::Log;
    log1p() = fast math::Log1p;
    round() = fast math::Round;
    rsqrt() = fast math::Rsqrt;
    sin() = fast math::Sin;
    sinh() = fast math::Sinh;
    sqrt() = fast math::Sqrt;
    atan2(other) = fast math::Atan2;
    copysign(other) = fast math::CopySign;
    powf(other) = fast math::PowF;
    maximum(other) = fast arith::MaximumF;
    minimum(other) = fast arith::MinimumF;
    addi(other) = op arith::AddI;
    subi(other) = op arith::SubI;
    muli(other) = op arith::MulI;
    divsi(other) = op arith::DivSI;
    divui(other) = op arith::DivUI;
    maxsi(other) = op arith::MaxSI;
    minsi(other) = op arith::MinSI;
    xori(other) = op arith::XOrI;
}

macro_rules! operators {
    ($($operator:ident $name:ident = $make:ident $op:ty;)*) => {$(
        impl $operator for Term<'_> {
            type Output = Self;

            fn $name(self, other: Self) -> Self {
                self.$make(<$op>::of([self.value, other.value]))
            }
        }
    )*};
}

// Arithmetic is on floats, and the rest on unsigned integers.
operators! {
    Add add = fast arith::AddF;
    Sub sub = fast arith::SubF;
    Mul mul = fast arith::MulF;
    Div div = fast arith::DivF;
    BitAnd bitand = op arith::AndI;
    BitOr bitor = op arith::OrI;
    Shl shl = op arith::ShLI;
    Shr shr = op arith::ShRUI;
}

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.fast(arith::NegF::of([self.value]))
    }
}

/// The flags of an op, which are none if it has no such property.
pub fn flags_of(ir: &Ir, op: impl Into<Op>) -> FastMath {
    op.into().property::<FastMath>(ir, "fastmath").unwrap_or(FastMath::NONE)
}

/// Whether an op's `fastmath` flags allow an approximation of its function.
pub fn allows_approximation(ir: &Ir, op: impl Into<Op>) -> bool {
    flags_of(ir, op).contains(FastMath::AFN)
}
