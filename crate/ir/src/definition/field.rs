//! The named operands, results, regions and successors of an op.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;

use crate::{Context, OpDef, Text, Type};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Operand,
    Result,
    Region,
    Successor,
    Property,
}

impl Role {
    pub fn noun(self) -> &'static str {
        ["operand", "result", "region", "successor", "attribute"][self as usize]
    }
}

/// A field or a property, by its place in the definition.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Slot {
    pub role: Role,
    pub index: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arity {
    One,
    Optional,
    Many,
}

/// A set of types that can describe itself in an error.
pub struct TypeRule {
    /// Completes "must be …".
    pub summary: &'static str,
    pub accepts: fn(&Context, Type) -> bool,
    /// Makes the type, if the set has only one.
    pub only: Option<fn(&Context) -> Type>,
}

/// How one type follows from another.
pub struct Derivation {
    /// Completes "must be … `field`".
    pub summary: &'static str,
    pub derive: fn(&Context, Type) -> Option<Type>,
}

/// Finds the type of a field from those of any others, by what its definition holds.
pub struct Solver {
    /// Whether the type follows from those of the listed fields.
    pub follows: fn(&OpDef, Slot, &[Slot]) -> bool,
    pub solve: fn(&Context, &OpDef, Slot, KnownTypes) -> Option<Type>,
}

/// The type of each field, as far as it is known.
pub type KnownTypes<'a> = &'a dyn Fn(Slot) -> Option<Type>;

/// What a field must satisfy. The verifier checks it; parser and builder infer types from it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Rule {
    Any,
    Type(&'static TypeRule),
    /// Has the type of the named field or property.
    SameAs(&'static str),
    Derived(&'static str, &'static Derivation),
    /// May follow from other fields. A check of the op verifies it.
    Solved(&'static Solver),
    /// A region has between so many blocks.
    Blocks(usize, usize),
    /// A successor receives the named operands. If they are shared out among several successors,
    /// the second name is that of the property that says how many each gets.
    Receives(&'static str, Option<&'static str>),
}

#[non_exhaustive]
pub struct Field {
    pub name: Text,
    pub arity: Arity,
    pub rule: Rule,
    /// The field that the rule names.
    pub tie: Option<Slot>,
    /// The type that its rule last accepted. Most ops of a kind have the same.
    pub(crate) accepted: Cell<Option<Type>>,
}

/// What the fields of one role add up to.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    /// How many fields have exactly one item.
    pub fixed: usize,
    /// The first field of unfixed size. Each field before it is at its own index.
    pub first_open: usize,
    /// The property with the size of each field, if the total does not tell.
    pub sizes: Option<usize>,
}

impl Outline {
    pub fn of(fields: &[Field], sizes: Option<usize>) -> Self {
        let is_fixed = |field: &Field| field.arity == Arity::One;
        let first_open = fields.iter().position(|field| !is_fixed(field)).unwrap_or(usize::MAX);
        Self { fixed: fields.iter().filter(|field| is_fixed(field)).count(), first_open, sizes }
    }

    /// The items of field `index`, out of `total`, where the first field of unfixed size has the rest.
    #[inline]
    pub fn share(self, index: usize, total: usize) -> Range<usize> {
        let rest = total.saturating_sub(self.fixed);
        match index.cmp(&self.first_open) {
            Ordering::Less => index..index + 1,
            Ordering::Equal => index..index + rest,
            Ordering::Greater => index + rest - 1..index + rest,
        }
    }
}
