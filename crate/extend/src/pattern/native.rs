//! The functions that a pattern can call in place of C++. Each serves as a constraint and in a rewrite.

use irlab_kit::prelude::*;
use irlab_rewrite::Miss;

use super::Entity;
use crate::dialects::pdl::Handle::{self, Attr as A, Type as T, Value as V};

pub struct Native {
    pub name: &'static str,
    pub takes: &'static [Handle],
    pub gives: &'static [Handle],
    /// `None` if the arguments do not qualify.
    run: fn(&Call) -> Option<Entity>,
}

const fn native(
    name: &'static str,
    takes: &'static [Handle],
    gives: &'static [Handle],
    run: fn(&Call) -> Option<Entity>,
) -> Native {
    Native { name, takes, gives, run }
}

pub static LIBRARY: &[Native] = &[
    native("ConstantOf", &[V], &[A], |call| call.value()?.constant(call.ir).map(Entity::Attr)),
    native("TypeOf", &[V], &[T], |call| Some(Entity::Types(call.ir.types(&[call.value()?])))),
    native("HasOneUse", &[V], &[], |call| holds(call.value()?.has_one_use(call.ir))),
    native("IsUnused", &[V], &[], |call| holds(!call.value()?.is_used(call.ir))),
    native("IsZero", &[A], &[], |call| holds(call.int(0)?.is_zero())),
    native("IsOne", &[A], &[], |call| holds(call.int(0)?.is_one())),
    native("IsPowerOfTwo", &[A], &[], |call| holds(call.int(0)?.count_ones() == 1)),
    native("IsEqual", &[A, A], &[], |call| holds(call.attr(0)? == call.attr(1)?)),
    native("IsLess", &[A, A], &[], Call::is_less),
    native("Log2", &[A], &[A], |call| {
        let number = call.int(0).filter(|number| !number.is_zero())?;
        let log = number.width() - 1 - number.leading_zeros();
        integer(call.ir, Int::new(number.width(), log.into()), call.attr(0)?.ty(call.ir)?)
    }),
    native("Add", &[A, A], &[A], |call| call.compute(|a, b, _| Some(a + b), Float::checked_add)),
    native("Sub", &[A, A], &[A], |call| call.compute(|a, b, _| Some(a - b), Float::checked_sub)),
    native("Mul", &[A, A], &[A], |call| call.compute(|a, b, _| Some(a * b), Float::checked_mul)),
    native("Div", &[A, A], &[A], |call| call.compute(Int::checked_div, Float::checked_div)),
    native("Cast", &[A, T], &[A], |call| {
        let Entity::Types(types) = call.arguments[1] else { return None };
        let from = call.attr(0)?.ty(call.ir)?;
        let to = *types.first()?;
        integer(call.ir, call.int(0)?.resize(to.int_width(call.ir)?, from.reading(call.ir)), to)
    }),
];

impl Native {
    pub fn named(name: &str) -> Result<&'static Self> {
        LIBRARY.iter().find(|native| native.name == name).ok_or_else(|| {
            let known = Vec::from_iter(LIBRARY.iter().map(|native| native.name));
            error!("irlab has no native function `{}`, and C++ cannot run here", name)
                .help(message!("it has `{}`", known.join("`, `")))
                .suggest(name, known)
        })
    }

    /// Checks the types of a call or a declaration.
    pub fn check(&self, takes: &[Option<Handle>], gives: &[Option<Handle>]) -> Result {
        let same = |own: &[Handle], given: &[Option<Handle>]| {
            own.iter().map(|&it| Some(it)).eq(given.iter().copied())
        };
        let list = |handles: &[Handle]| {
            Vec::from_iter(handles.iter().map(|&it| crate::pdll::spelling(it))).join(", ")
        };
        ensure!(
            same(self.takes, takes) && same(self.gives, gives),
            "the native function `{}` takes `({})` and gives `({})`",
            self.name,
            list(self.takes),
            list(self.gives)
        );
        Ok(())
    }

    pub(super) fn call<'a>(
        &self,
        ir: &Ir,
        arguments: impl Iterator<Item = &'a Option<Entity>>,
    ) -> Matched<Entity> {
        let arguments: Option<_> = arguments.map(Option::as_ref).collect();
        let result = arguments.and_then(|arguments| (self.run)(&Call { ir, arguments }));
        result.ok_or_else(|| Miss(["`", self.name, "` does not accept its arguments"].concat().into()))
    }
}

struct Call<'a> {
    ir: &'a Ir<'a>,
    arguments: Vec<&'a Entity>,
}

impl Call<'_> {
    fn value(&self) -> Option<Value> {
        if let Entity::Values(values) = self.arguments[0] { values.first().copied() } else { None }
    }

    fn attr(&self, index: usize) -> Option<Attr> {
        if let &Entity::Attr(attr) = self.arguments[index] { Some(attr) } else { None }
    }

    fn int(&self, index: usize) -> Option<&Int> {
        self.attr(index)?.int(self.ir)
    }

    /// The type of two attributes that have the same.
    fn shared_type(&self) -> Option<Type> {
        let ty = self.attr(0)?.ty(self.ir)?;
        (self.attr(1)?.ty(self.ir)? == ty).then_some(ty)
    }

    fn floats(&self) -> Option<(Float, Float)> {
        self.attr(0)?.float(self.ir).zip(self.attr(1)?.float(self.ir))
    }

    fn is_less(call: &Call) -> Option<Entity> {
        let reading = call.shared_type()?.reading(call.ir);
        holds(match call.floats() {
            Some((a, b)) => a.compare(b)?.is_lt(),
            None => call.int(0)?.compare(call.int(1)?, reading).is_lt(),
        })
    }

    fn compute(
        &self,
        on_ints: fn(&Int, &Int, Reading) -> Option<Int>,
        on_floats: fn(Float, Float) -> Option<Float>,
    ) -> Option<Entity> {
        let ir = self.ir;
        let ty = self.shared_type()?;
        match self.floats() {
            Some((a, b)) => Some(Entity::Attr(ir.float_attr(on_floats(a, b)?))),
            None => integer(ir, on_ints(self.int(0)?, self.int(1)?, ty.reading(ir))?, ty),
        }
    }
}

fn holds(condition: bool) -> Option<Entity> {
    condition.then_some(Entity::Nothing)
}

fn integer(cx: &Context, value: Int, ty: Type) -> Option<Entity> {
    IntegerAttr { value, ty }.checked(cx).ok().map(Entity::Attr)
}
