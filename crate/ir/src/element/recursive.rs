//! Types that may contain themselves.
//!
//! Such a type is interned by a key, usually a name, and is given its body afterwards. The context
//! holds that body, as a type, so that no definition can keep one where a walk would not look.

use crate::{Context, Element, Result, Type, ensure};

/// The interface of a kind of type that has a body outside its key.
pub struct Recursive {
    /// Makes a type like this one, with a key that has no body yet.
    pub fresh: fn(&Context, Type) -> Type,
    /// When something in the body is replaced, keep the key and change the body, rather than make a
    /// fresh type. Every use of the type then sees the change.
    pub in_place: bool,
}

impl Type {
    /// The body of a recursive type, once it has one.
    pub fn body(self, cx: &Context) -> Option<Type> {
        Element::Type(self).node(cx).body.get()
    }

    pub(crate) fn store_body(self, cx: &Context, body: Option<Type>) {
        Element::Type(self).node(cx).body.set(body);
        cx.has_recursive_types.set(true);
    }
}

impl Context {
    /// Whether any type was ever given a body.
    pub fn has_recursive_types(&self) -> bool {
        self.has_recursive_types.get()
    }

    /// Gives a recursive type its body. Only [`Builder::replace_body`](crate::Builder::replace_body)
    /// can change it afterwards.
    pub fn set_body(&self, ty: Type, body: Type) -> Result {
        let def = ty.def(self);
        ensure!(
            def.interfaces.has::<Recursive>(),
            "`{}` cannot have a body, as it does not implement `Recursive`",
            &*def.name
        );
        ensure!(ty.body(self).is_none_or(|old| old == body), "{} already has a different body", ty);
        ty.store_body(self, Some(body));
        Ok(())
    }
}
