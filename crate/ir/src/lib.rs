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
pub use context::{Context, Name, namespace};
pub use definition::*;
pub use diagnostic::{Code, Diagnostic, Error, Message, Part, Result, Severity, count, spelling_distance};
pub use dominance::{Dominance, DominatorTree};
pub use edit::*;
pub use effects::{Effect, EffectKind, MemoryEffects};
pub use element::*;
pub use graph::{Block, Ir, Loc, Op, Owner, Region, Results, Step, TypedOp, Use, Value, View, Walk};
pub use limits::{MAX_ERRORS, MAX_MEMORY, MAX_NESTING, MAX_OPS, MAX_OUTPUT, output_too_long};
pub use source::{File, Span};
pub use symbol::{SYMBOL_NAME, SYMBOL_VISIBILITY, Symbols, VerifySymbolUses, Visibility};
pub use verify::{check_alone, fits_its_surroundings, has_shape, unsound_ops, verify, verify_symbols};
