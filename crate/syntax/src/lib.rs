//! MLIR's textual format.

mod hooks;
mod lexer;
mod read;
mod write;

pub use hooks::{Alias, AttrSyntax, TypeSyntax};
pub use lexer::Token;
pub use read::Reader;
pub use write::{PrintOptions, Writer, render};
