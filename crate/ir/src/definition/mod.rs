//! Definitions of dialects and ops: run-time values, whether Rust declared them or a user typed them.

mod dialect;
mod field;
mod interface;
mod op;
mod property;
mod traits;

pub use dialect::{Dialect, Unfinished, VerifyAttribute};
pub(crate) use field::Outline;
pub use field::{Arity, Derivation, Field, KnownTypes, Role, Rule, Slot, Solver, TypeRule};
pub use interface::{Attachment, Attachments, Interfaces};
pub(crate) use op::identity;
pub use op::{Check, Clause, OPERAND_SIZES, OpDef, OpKind, OpSpec, RESULT_SIZES, Stage};
pub use property::{AttrRule, Property, PropertyKind, Spelling};
pub use traits::{ImplicitTerminator, Parents, Trait};

/// A name or a summary, which is static in a built-in definition and owned in any other.
pub type Text = std::borrow::Cow<'static, str>;
