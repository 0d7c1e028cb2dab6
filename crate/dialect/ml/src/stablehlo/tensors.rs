//! Writing ops of StableHLO as a formula: `(x * x + 1.0).map::<Sqrt>()` makes those ops, in the order of evaluation.

use std::ops;

use irlab_base::formula::{self, Term};
use irlab_kit::prelude::*;

use super::*;
use crate::constants::filled_with;
use crate::lower::build::{create, fill_region, one};
use crate::shape::{element_of, others, pick, tensor_of};

/// A tensor in a formula.
#[derive(Clone, Copy)]
pub struct Whole<'a>(Term<'a>);

pub fn formula(
    rw: &mut Rewriter,
    values: &[Value],
    body: &dyn for<'a> Fn(&[Whole<'a>]) -> Whole<'a>,
) -> Matched<Value> {
    formula::compute(rw, values, &|terms| body(&List::from_iter(terms.iter().copied().map(Whole))).0)
}

pub fn constant(rw: &mut Rewriter, ty: Type, number: f64) -> Option<Value> {
    let value = filled_with(rw, ty, number)?;
    Some(materialize(rw, value, ty)?.result_at(rw, 0))
}

impl<'a> Whole<'a> {
    fn make(self, make: &dyn Fn(&mut Rewriter, Value) -> Option<Value>) -> Self {
        Self(self.0.try_make(|rw| make(rw, self.0.value)))
    }

    /// The op of this name, whose result is like its last operand.
    fn apply(name: &str, operands: &[Self]) -> Self {
        let values = List::from_iter(operands.iter().map(|operand| operand.0.value));
        operands[operands.len() - 1]
            .make(&|rw, last| Some(create(rw, name, &values, &[last.ty(rw)]).result_at(rw, 0)))
    }

    /// A constant of the same type.
    pub fn constant(self, number: f64) -> Self {
        self.make(&|rw, x| constant(rw, x.ty(rw), number))
    }

    pub fn map<T: TypedOp>(self) -> Self {
        Self::apply(T::NAME, &[self])
    }

    pub fn zip<T: TypedOp>(self, other: Self) -> Self {
        Self::apply(T::NAME, &[self, other])
    }

    /// `below` where this is less than the limit, and else `otherwise`.
    pub fn if_below(self, limit: f64, below: Self, otherwise: Self) -> Self {
        let limit = self.constant(limit).0.value;
        let is_less = self.make(&|rw, x| {
            Some(rw.value(Compare::of([x, limit]).direction(Direction::Lt).result(bools_like(rw, x.ty(rw)))))
        });
        Self::apply(Select::NAME, &[is_less, below, otherwise])
    }

    pub fn convert(self, element: Type) -> Self {
        self.make(&|rw, x| {
            let ty = x.ty(rw).with_element(rw, element).ok()?;
            Some(if ty == x.ty(rw) { x } else { rw.value(ConvertElements::of([x]).result(ty)) })
        })
    }

    pub fn broadcast(self, shape: &[i64], dimensions: &[i64]) -> Self {
        self.make(&|rw, x| {
            let ty = tensor_of(rw, shape, element_of(rw, x));
            Some(rw.value(BroadcastInDim::of([x]).dimensions(Integers(dimensions.into())).result(ty)))
        })
    }

    pub fn sum(self, dimensions: &[i64]) -> Self {
        self.make(&|rw, x| {
            let shape = shape_of(rw, x);
            let scalar = tensor_of(rw, &[], element_of(rw, x));
            let zero = constant(rw, scalar, 0.0)?;
            let ty = tensor_of(rw, &pick(shape, &others(shape.len(), dimensions)), element_of(rw, x));
            let op = rw.create(Reduce::of([x, zero]).dimensions(Integers(dimensions.into())).result(ty));
            let add = &mut |rw: &mut Rewriter, pair: &[Value]| {
                one(rw.value(Add::of([pair[0], pair[1]]).result(scalar)))
            };
            fill_region::<Return>(rw, op.body(rw), &[scalar, scalar], add).ok()?;
            Some(op.result_at(rw, 0))
        })
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident = $op:ty;)*) => {$(
        impl ops::$operator for Whole<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.zip::<$op>(other)
            }
        }

        impl ops::$operator<f64> for Whole<'_> {
            type Output = Self;

            fn $method(self, number: f64) -> Self {
                self.zip::<$op>(self.constant(number))
            }
        }

        impl<'a> ops::$operator<Whole<'a>> for f64 {
            type Output = Whole<'a>;

            fn $method(self, other: Whole<'a>) -> Whole<'a> {
                other.constant(self).zip::<$op>(other)
            }
        }
    )*};
}

operators! {
    Add add = Add;
    Sub sub = Subtract;
    Mul mul = Multiply;
    Div div = Divide;
}

impl ops::Neg for Whole<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.map::<Negate>()
    }
}
