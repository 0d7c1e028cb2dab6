//! The native functions on numbers, on dense constants, which they take element by element, and on lists.

use irlab_kit::prelude::*;

use super::{A, Call, Entity, Native, T, holds, native};
use crate::body::numbers::{MAX_ELEMENTS, as_number, dense, items};

pub static NATIVES: &[Native] = &[
    native("IsZero", &[A], &[], |call| call.all(Int::is_zero, 0)),
    native("IsOne", &[A], &[], |call| call.all(Int::is_one, 1)),
    native("IsPowerOfTwo", &[A], &[], |call| {
        holds(
            call.numbers(0)?
                .iter()
                .all(|number| number.int(call.ir).is_some_and(|int| int.count_ones() == 1)),
        )
    }),
    native("IsEqual", &[A, A], &[], |call| holds(call.attr(0)? == call.attr(1)?)),
    native("IsLess", &[A, A], &[], |call| {
        holds(call.pairs()?.all(|(a, b)| is_less(call.ir, a, b) == Some(true)))
    }),
    native("Log2", &[A], &[A], |call| {
        call.like_first(call.numbers(0)?.into_iter().map(|number| log2(call.ir, number)))
    }),
    native("Add", &[A, A], &[A], |call| call.compute(|a, b, _| Some(a + b), Float::checked_add)),
    native("Sub", &[A, A], &[A], |call| call.compute(|a, b, _| Some(a - b), Float::checked_sub)),
    native("Mul", &[A, A], &[A], |call| call.compute(|a, b, _| Some(a * b), Float::checked_mul)),
    native("Div", &[A, A], &[A], |call| call.compute(Int::checked_div, Float::checked_div)),
    native("Cast", &[A, T], &[A], |call| {
        let (from, to) = (call.attr(0)?.ty(call.ir)?, call.ty(1)?);
        match to.element(call.ir) {
            Some(_) if from.shape(call.ir) == to.shape(call.ir) => dense(call.ir, to, &call.numbers(0)?),
            Some(_) => None,
            None => as_number(call.ir, call.attr(0)?, to).filter(|number| number.int(call.ir).is_some()),
        }
        .map(Entity::Attr)
    }),
    native("Splat", &[A, T], &[A], |call| dense(call.ir, call.ty(1)?, &[call.attr(0)?]).map(Entity::Attr)),
    native("Reshape", &[A, T], &[A], |call| {
        let (cx, to) = (call.ir, call.ty(1)?);
        let old = call.attr(0)?.get::<DenseElementsAttr>(cx)?;
        holds(old.ty.element(cx) == to.element(cx) && old.ty.element_count(cx) == to.element_count(cx))?;
        DenseElementsAttr::new(cx, to, old.data.to_vec()).checked(cx).ok().map(Entity::Attr)
    }),
    native("Length", &[A], &[A], |call| {
        Some(Entity::Attr(
            call.ir.int_attr(call.ir.int_type(64), items(call.ir, call.attr(0)?)?.len() as i64),
        ))
    }),
    native("At", &[A, A], &[A], |call| {
        let position = usize::try_from(call.attr(1)?.int(call.ir)?.to_i64()?).ok()?;
        items(call.ir, call.attr(0)?)?.get(position).copied().map(Entity::Attr)
    }),
    native("Reverse", &[A], &[A], |call| {
        list(call.ir, items(call.ir, call.attr(0)?)?.into_iter().rev().collect())
    }),
    native("Append", &[A, A], &[A], |call| {
        list(call.ir, [items(call.ir, call.attr(0)?)?, vec![call.attr(1)?]].concat())
    }),
];

impl Call<'_> {
    /// The numbers that an argument stores: one for a number, and for a splat.
    fn numbers(&self, index: usize) -> Option<Vec<Attr>> {
        let attr = self.attr(index)?;
        match attr.get::<DenseElementsAttr>(self.ir) {
            Some(dense) if dense.is_splat(self.ir) => Some(vec![dense.splat_value(self.ir)?]),
            Some(_) => items(self.ir, attr),
            None => Some(vec![attr]),
        }
    }

    /// The numbers of two arguments of one type, side by side.
    fn pairs(&self) -> Option<impl Iterator<Item = (Attr, Attr)>> {
        holds(self.attr(0)?.ty(self.ir)? == self.attr(1)?.ty(self.ir)?)?;
        let (a, b) = (self.numbers(0)?, self.numbers(1)?);
        let length = a.len().max(b.len());
        Some(a.into_iter().cycle().zip(b.into_iter().cycle()).take(length))
    }

    /// Whether each number is an integer that passes the test, or the float of this value with a plus sign.
    fn all(&self, test: fn(&Int) -> bool, value: i64) -> Option<Entity> {
        let is_it = |float: Float| {
            Float::from_int(float.format(), &Int::new(8, value), Reading::Signed).value.bits() == float.bits()
        };
        let passes =
            |number: &Attr| number.int(self.ir).is_some_and(test) || number.float(self.ir).is_some_and(is_it);
        holds(self.numbers(0)?.iter().all(passes))
    }

    /// These numbers, under the type of the first argument.
    fn like_first(&self, numbers: impl Iterator<Item = Option<Attr>>) -> Option<Entity> {
        let numbers = numbers.collect::<Option<Vec<_>>>()?;
        match self.attr(0)?.get::<DenseElementsAttr>(self.ir) {
            Some(first) => dense(self.ir, first.ty, &numbers),
            None => numbers.first().copied(),
        }
        .map(Entity::Attr)
    }

    fn compute(
        &self,
        on_ints: fn(&Int, &Int, Reading) -> Option<Int>,
        on_floats: fn(Float, Float) -> Option<Float>,
    ) -> Option<Entity> {
        let cx = self.ir;
        self.like_first(self.pairs()?.map(|(a, b)| {
            let ty = a.ty(cx)?;
            match a.float(cx).zip(b.float(cx)) {
                Some((a, b)) => Some(cx.float_attr(on_floats(a, b)?)),
                None => IntegerAttr { value: on_ints(a.int(cx)?, b.int(cx)?, ty.reading(cx))?, ty }
                    .checked(cx)
                    .ok(),
            }
        }))
    }
}

fn is_less(cx: &Context, a: Attr, b: Attr) -> Option<bool> {
    Some(match a.float(cx).zip(b.float(cx)) {
        Some((a, b)) => a.compare(b)?.is_lt(),
        None => a.int(cx)?.compare(b.int(cx)?, a.ty(cx)?.reading(cx)).is_lt(),
    })
}

fn log2(cx: &Context, number: Attr) -> Option<Attr> {
    let int = number.int(cx).filter(|int| !int.is_zero())?;
    let log = int.width() - 1 - int.leading_zeros();
    Some(cx.int_attr(number.ty(cx)?, log.into()))
}

fn list(cx: &Context, elements: Vec<Attr>) -> Option<Entity> {
    holds(elements.len() as i64 <= MAX_ELEMENTS)?;
    ArrayAttr { elements: elements.into() }.checked(cx).ok().map(Entity::Attr)
}
