//! Reads all that is not an op: tokens, types, attributes, locations and aliases.

mod tokens;

use irlab_ir::{Attr, Context, File, List, Name, Result, Type};

pub(crate) use tokens::Cursor;

/// Reads tokens, types and attributes from one text.
pub struct Reader<'c> {
    pub cx: &'c Context,
    pub(crate) source: &'c str,
    pub(crate) file: File,
    pub(crate) cursor: Cursor,
    pub(crate) depth: usize,
    pub(crate) allow_unregistered: bool,
}

#[allow(unused_variables)]
impl<'c> Reader<'c> {
    pub fn new(cx: &'c Context, file: File, source: &'c str, allow_unregistered: bool) -> Self {
        Self { cx, source, file, cursor: Cursor::at(source, 0), depth: 0, allow_unregistered }
    }
    pub fn at_type(&self) -> bool {
        todo!()
    }
    pub fn ty(&mut self) -> Result<Type> {
        todo!()
    }
    /// `(a, b)`, or one type that is not a function's.
    pub fn result_types(&mut self) -> Result<List<Type>> {
        todo!()
    }
    /// `(a, b) -> c`, without interning a function type.
    pub fn signature(&mut self) -> Result<(List<Type>, List<Type>)> {
        todo!()
    }
    pub fn at_attr(&self) -> bool {
        todo!()
    }
    pub fn attr(&mut self) -> Result<Attr> {
        todo!()
    }
    /// An attribute whose type is known, and so is not written.
    pub fn attr_of_type(&mut self, ty: Type) -> Result<Attr> {
        todo!()
    }
    /// `{a = 1, b}`: the entries as written, each name once.
    pub fn entries(&mut self) -> Result<List<(Name, Attr)>> {
        todo!()
    }
    /// An integer with an optional minus sign.
    pub fn integer(&mut self) -> Result<i64> {
        todo!()
    }
    /// `loc(…)`, if it is next.
    pub fn trailing_location(&mut self) -> Result<Option<Attr>> {
        todo!()
    }
    /// `#a = …`, `!t = …` or `{-# … #-}` at the top of a file, if one is next.
    pub(crate) fn definition(&mut self) -> Result<bool> {
        todo!()
    }
}
