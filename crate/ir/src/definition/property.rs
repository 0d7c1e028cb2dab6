//! The attributes that belong to an op's definition.

use std::cell::{Cell, OnceCell};

use crate::{Attr, Context, Text, Type};

/// A set of attributes that can describe itself in an error.
pub struct AttrRule {
    /// Completes "must be …".
    pub summary: &'static str,
    pub accepts: fn(&Context, Attr) -> bool,
    pub spelling: Spelling,
    /// The value that a property has when none is written.
    pub default: Option<fn(&Context) -> Attr>,
}

/// What a property can be declared as: a rule, and how to read the value in Rust.
pub trait PropertyKind {
    type Value<'c>;
    const RULE: AttrRule;
    fn decode(cx: &Context, attr: Attr) -> Option<Self::Value<'_>>;
}

/// How an assembly format writes a property, given what its rule already implies.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Spelling {
    /// As the attribute is written anywhere.
    Full,
    /// Without its type, which is this one.
    Untyped(fn(&Context) -> Type),
    /// Only the parameters of the dialect attribute of this name: `<nsw>`.
    Parameters(&'static str),
    /// A keyword for each value of an integer of this width.
    Keyword(u32, &'static [(&'static str, i64)]),
    /// A string, as `@name`.
    SymbolName,
    /// A dense array of integers of this width, as `[1, 2]`.
    Integers(u32),
    /// Nothing: the presence of an optional group stands for a unit attribute.
    Presence,
}

#[non_exhaustive]
pub struct Property {
    pub name: Text,
    pub rule: &'static AttrRule,
    pub optional: bool,
    default: OnceCell<Option<Attr>>,
    /// The value that its rule last accepted.
    pub(crate) accepted: Cell<Option<Attr>>,
}

impl Property {
    pub(crate) fn new(name: Text, rule: &'static AttrRule, optional: bool) -> Self {
        Self { name, rule, optional, default: OnceCell::new(), accepted: Cell::new(None) }
    }

    pub fn may_be_omitted(&self) -> bool {
        self.optional || self.rule.default.is_some()
    }

    pub fn default(&self, cx: &Context) -> Option<Attr> {
        *self.default.get_or_init(|| self.rule.default.map(|make| make(cx)))
    }
}
