//! The IR of irlab.
//!
//! A [`Context`] holds what is shared and never changes: the definitions of ops ([`OpDef`]), and
//! interned [`Type`]s and [`Attr`]ibutes. An [`Ir`] holds a program: [`Op`]s in [`Block`]s in
//! [`Region`]s, joined by [`Value`]s. All of these are 32-bit ids, and are read by passing the IR:
//! `op.operands(ir)`.
//!
//! The [`Builder`] is the only way to change the IR, and can undo any change. [`verify`] says whether
//! the result is valid, in [`Diagnostic`]s. Nothing here knows an op by name: it asks for
//! [`Trait`]s and [`Interfaces`].

pub mod affine;
mod arena;
mod arrange;
pub mod builtin;
mod context;
mod definition;
mod diagnostic;
mod dominance;
mod edit;
mod effects;
mod element;
mod graph;
mod limits;
pub mod number;
mod source;
mod symbol;
mod verify;

pub use arena::{Id, List, SideTable};
pub use arrange::Arrange;
pub use context::{Context, Name, namespace};
pub use definition::*;
pub use diagnostic::{Diagnostic, Error, Message, Part, Result, Severity, count};
pub use dominance::{Dominance, DominatorTree};
pub use edit::*;
pub use effects::{Effect, EffectKind, MemoryEffects};
pub use element::*;
pub use graph::{Block, Ir, Loc, Op, Owner, Region, Results, Step, TypedOp, Use, Value, View, Walk};
pub use limits::{MAX_MEMORY, MAX_OPS};
pub use source::{File, Span};
pub use symbol::{SYMBOL_NAME, SYMBOL_VISIBILITY, Symbols, VerifySymbolUses, Visibility};
pub use verify::{fits_its_surroundings, has_shape, unsound_ops, verify, verify_symbols};

/// How deep regions, types, attributes and expressions may nest. It bounds all recursion, and
/// keeps that within the stack of a browser's worker.
pub const MAX_NESTING: usize = 640;

/// How many errors the parser or the verifier reports before it stops.
pub const MAX_ERRORS: usize = 100;

/// The most bytes of output, not counting resources. Without aliases, a short input can print as a
/// text that doubles with each line.
pub const MAX_OUTPUT: usize = 1 << 28;

/// What is said past [`MAX_OUTPUT`].
pub const OUTPUT_TOO_LONG: &str = "the output is longer than the limit of 256 MiB";
