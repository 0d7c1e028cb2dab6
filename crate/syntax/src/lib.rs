//! MLIR's textual format.
//!
//! A [`Reader`] takes tokens, types and attributes from text, and a [`Writer`] puts them back.
//! [`Parser`] and [`Printer`] build on those for ops, values and regions; [`parse`] and [`print()`]
//! do a whole program.
//!
//! Every op has the generic form. Its definition gives it a custom one by an interface: nearly
//! always a [`Format`], which is one string for both directions, or else hand-written [`Syntax`].

mod format;
mod former;
mod hooks;
mod lenient;
mod lexer;
mod parse;
mod print;
mod read;
mod show;
mod write;

pub use format::{CustomDirectives, Format, check_format};
pub use former::{Evolving, FormerElements, FormerForm, FormerNames, Respell, Sign, UnverifiableForm};
pub use hooks::{
    Alias, ArgumentNames, AttrSyntax, BareNames, DefaultDialect, FitsCustomForm, ResultNames, Syntax,
    TypeSyntax,
};
pub use lenient::{is_kept_as_text, symbols_in_text, without_locations};
pub use lexer::{Token, ZERO_WIDTH, curly_string_end, skip_blanks, tokens, unescape};
pub use parse::{
    Argument, Definition, Extent, Index, Member, Members, Operand, ParseOptions, Parsed, Parser, Skips, parse,
};
pub use print::{
    EarlierText, Printable, Printer, RegionStyle, Snapshot, ValueNames, print, print_members, print_snapshot,
};
pub use read::Reader;
pub use show::Show;
pub use write::{Excerpt, PrintOptions, Writer, render};
