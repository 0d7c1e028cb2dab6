//! Assembly formats: one string that says how an op is both parsed and printed.
//!
//! The language is MLIR's. A format is compiled when its op is first met, and then interpreted.

mod clauses;
mod compile;
mod infer;
mod parse;
mod print;
mod property;
mod typing;

use std::cell::RefCell;

use irlab_ir::{Id, OpDef, OpKind, Result, Slot, Text};

use crate::Syntax;

/// The interface of an op whose syntax is an assembly format, such as
/// ``$lhs `,` $rhs attr-dict `:` type($result)``.
pub struct Format(pub Text);

/// The hand-written parts of an op's format, by name. In ``custom<Name>($a, $b)`` one of them reads
/// and writes the properties `a` and `b`. It writes its own leading space, so it may write nothing.
pub struct CustomDirectives(pub &'static [(&'static str, Syntax)]);

/// Says what is wrong with the format of an op, if anything.
pub fn check_format(def: &OpDef) -> Result {
    of(def).map(drop)
}

/// The compiled format of an op that has one.
fn of(def: &OpDef) -> Result<Option<&Program>> {
    if let Some(program) = def.interfaces.get() {
        return Ok(Some(program));
    }
    let Some(Format(text)) = def.interfaces.get() else { return Ok(None) };
    Ok(def.interfaces.attach(compile::compile(def, text)?))
}

/// The formats that a parser or a printer has met. This finds one sooner than [`of`] does.
#[derive(Default)]
pub(crate) struct KnownFormats<'c>(Vec<Option<&'c Program>>);

impl<'c> KnownFormats<'c> {
    #[inline]
    pub fn of(&mut self, kind: OpKind, def: &'c OpDef) -> Result<Option<&'c Program>> {
        match self.0.get(kind.index()) {
            Some(&Some(program)) => Ok(Some(program)),
            _ => self.find(kind, def),
        }
    }

    #[inline(never)]
    fn find(&mut self, kind: OpKind, def: &'c OpDef) -> Result<Option<&'c Program>> {
        let program = of(def)?;
        self.0.resize(self.0.len().max(kind.index() + 1), None);
        self.0[kind.index()] = program;
        Ok(program)
    }
}

/// The index of the slot that `operands` or `results` stands for: all fields of that role.
const ALL: usize = usize::MAX;

pub(crate) struct Program {
    directives: Vec<Spaced>,
    /// The properties that the format leaves to `attr-dict`.
    unwritten: Vec<usize>,
    /// Whether it has `operands` or `results`.
    has_all: bool,
    /// How to find each type that is not written, in an order that works.
    inferences: Vec<infer::Inference>,
    infers_from_properties: bool,
    latest_typing: RefCell<typing::Typing>,
}

/// A part of an `oilist`. It is there if one of its fields is.
struct Clause {
    keyword: Box<str>,
    fields: Vec<Slot>,
    directives: Vec<Spaced>,
}

/// A directive, and how many spaces are printed before it.
type Spaced = (usize, Directive);

#[repr(u8)]
enum Directive {
    /// Carries the spaces at the end of a group.
    Nothing,
    /// Printed only.
    Newline,
    /// A keyword or punctuation.
    Literal(Box<str>),
    /// `$name`: the values, regions or successors of a field, or a property.
    Field(Slot),
    /// `$name`, for an operand that is always at this place.
    Operand(usize),
    /// `qualified($name)`: a property as it is written anywhere.
    Qualified(usize),
    /// `mixed($values, $integers)`: a list of both, where the property has `DYNAMIC` for each value.
    DynamicIndexList(Slot, usize),
    /// `custom<Name>(…)`
    Custom(&'static Syntax),
    /// `type($name)`
    Types(Slot),
    /// `type($name)`, for an operand or a result that is always at this place.
    Type(Slot),
    /// `functional-type($inputs, $results)`
    Signature(Slot, Slot),
    /// `compact-type($inputs, $results)`: one type if they all have it, and else as `functional-type`.
    CompactSignature(Slot, Slot),
    /// `oilist( … | … )`
    Clauses(Vec<Clause>),
    /// `attr-dict` or `attr-dict-with-keyword`
    Dictionary { keyword: bool },
    /// `( … ^ … )?` or `( … ^ … ) : ( … )?`
    Optional { anchor: Slot, present: Vec<Spaced>, absent: Vec<Spaced> },
}
