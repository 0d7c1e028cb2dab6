//! The functions that a pattern can call in place of C++. Each serves as a constraint and in a rewrite.

mod numbers;
mod types;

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

static OF_VALUES: &[Native] = &[
    native("ConstantOf", &[V], &[A], |call| call.value()?.constant(call.ir).map(Entity::Attr)),
    native("TypeOf", &[V], &[T], |call| one_type(call.value()?.ty(call.ir))),
    native("HasOneUse", &[V], &[], |call| holds(call.value()?.has_one_use(call.ir))),
    native("IsUnused", &[V], &[], |call| holds(!call.value()?.is_used(call.ir))),
];

pub fn library() -> impl Iterator<Item = &'static Native> {
    [OF_VALUES, numbers::NATIVES, types::NATIVES].into_iter().flatten()
}

impl Native {
    pub fn named(name: &str) -> Result<&'static Self> {
        library().find(|native| native.name == name).ok_or_else(|| {
            let known = Vec::from_iter(library().map(|native| native.name));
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

    fn ty(&self, index: usize) -> Option<Type> {
        if let Entity::Types(types) = self.arguments[index] { types.first().copied() } else { None }
    }
}

fn holds(condition: bool) -> Option<Entity> {
    condition.then_some(Entity::Nothing)
}

fn one_type(ty: Type) -> Option<Entity> {
    Some(Entity::Types(List::from_slice(&[ty])))
}
