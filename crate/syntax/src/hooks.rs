//! The interfaces by which ops, types and attributes say how they are written.

use irlab_ir::{Attr, Context, Element, Ir, Kind, Op, OpState, Result, Type};

use crate::{Parser, Printer, Reader, Writer};

/// Reads and writes what follows an attribute's name: the `<nsw>` of `#arith.overflow<nsw>`.
///
/// The type of a typed attribute follows that, and is not the business of these hooks.
pub struct AttrSyntax {
    pub read: fn(&mut Reader, Kind) -> Result<Attr>,
    pub write: fn(&mut Writer, Attr),
}

/// Reads and writes what follows a type's name: the `<1>` of `!llvm.ptr<1>`.
pub struct TypeSyntax {
    pub read: fn(&mut Reader, Kind) -> Result<Type>,
    pub write: fn(&mut Writer, Type),
}

/// Asks that a type or an attribute be written once, under an alias such as `#map`.
pub struct Alias {
    /// The name of the alias, without sigil or number. `None` to write the element in place.
    pub name: fn(&Context, Element) -> Option<&'static str>,
}

/// The interface of an op with hand-written syntax. Both functions start after the op's name.
pub struct Syntax {
    pub parse: fn(&mut Parser, &mut OpState) -> Result,
    pub print: fn(&mut Printer, &Ir, Op),
}

/// The interface of an op whose custom syntax cannot say everything. If it says that this op has more, the op is
/// printed in generic form.
pub struct FitsCustomForm(pub fn(&Ir, Op) -> bool);

/// The interface of an op in whose regions the ops of one dialect need no prefix.
pub struct DefaultDialect(pub &'static str);

/// The interface of an op that suggests a name for each numbered argument of its entry block.
pub struct ArgumentNames(pub fn(&Ir, Op, usize) -> &'static str);

/// The interface of an op that suggests names for its results. The function writes the name of the
/// numbered result, or nothing.
pub struct ResultNames(pub fn(&Ir, Op, usize, &mut String));

/// The interface of a dialect whose ops the lenient reader knows without their prefix, where another dialect is
/// the default.
pub struct BareNames {
    pub anywhere: &'static [&'static str],
    /// Those that it knows outside any region, as in a fragment of a body.
    pub at_top_level: &'static [&'static str],
}
