//! MLIR's textual format.

mod lexer;
mod read;
mod write;

pub use lexer::Token;
pub use read::Reader;
pub use write::{PrintOptions, Writer, render};
