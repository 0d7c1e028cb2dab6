//! What the dialects and the passes of irlab are written with. It knows no dialect.
//!
//! A dialect declares its ops with [`ops!`], from the [`families`](mod@families), [`type_rules`](mod@type_rules)
//! and kinds of [`properties`] that are here, and its canonical patterns with
//! [`patterns!`](irlab_rewrite::patterns). Its ops implement the interfaces that the general passes ask, such as
//! those of [`calls`], [`flow`] and [`loops`]. A [`Bundle`] takes dialects and passes to an engine.

pub mod body;
mod bundle;
pub mod calls;
pub mod checks;
pub mod declare;
pub mod destination;
pub mod families;
pub mod flow;
pub mod function;
pub mod loops;
pub mod motion;
pub mod numbers;
pub mod op_fold_result;
pub mod passes;
pub mod properties;
pub mod ranges;
pub mod reassociation;
pub mod shapes;
pub mod slice;
pub mod slots;
pub mod stack;
pub mod type_rules;
pub mod views;

pub use bundle::{Bundle, Exported, Exporter, Loader};

/// All that it takes to write a dialect.
pub mod prelude {
    pub use irlab_ir::builtin::*;
    pub use irlab_ir::number::{Float, Int, Reading};
    pub use irlab_ir::{
        Attachment, Attr, Block, Context, Declared, Dialect, Draft, Error, IntoAttr, Ir, List, Name, Op,
        OpState, Place, Region, Result, Symbols, Trait, Type, TypedOp, Use, Value, attributes, bail, count,
        ensure, error, message, types,
    };
    pub use irlab_rewrite::{
        CanonicalPatterns, Constant as _, Convert, Folded, Folder, Known, Matched, Materialize, OrMiss,
        Rewrite, Rewriter, miss, patterns, require,
    };
    pub use irlab_syntax::{
        Argument, AttrSyntax, Operand, Parser, Printer, Reader, RegionStyle, Token, TypeSyntax, Writer,
    };

    pub use crate::body::{Body, body_of, entry_arguments};
    pub use crate::declare::{PropertyKind, dialect_of};
    pub use crate::op_fold_result::OpFoldResult;
    pub use crate::{Bundle, choices, families, flags, keywords, ops, property_kinds, type_rules};
    pub use crate::{families::*, numbers::*, properties::*, type_rules::*};
}
