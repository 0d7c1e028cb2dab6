//! The named operands, results, regions and successors of an op.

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
}

/// The items of field `index`, out of `total`, where fields of unfixed size share the rest equally.
pub(crate) fn share(fields: &[Field], index: usize, total: usize) -> Range<usize> {
    let is_open = |field: &&Field| field.arity != Arity::One;
    let open = fields.iter().filter(is_open).count();
    let each = total.saturating_sub(fields.len() - open).checked_div(open).unwrap_or(0);
    let open_before = fields[..index].iter().filter(is_open).count();
    let start = index - open_before + open_before * each;
    start..start + if fields[index].arity == Arity::One { 1 } else { each }
}
