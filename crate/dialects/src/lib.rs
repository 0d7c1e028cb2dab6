//! The dialects that irlab knows.
//!
//! Each declares its ops with [`ops!`], from the families, type rules and kinds of property in
//! [`shared`], and its canonical patterns with [`patterns!`](irlab_rewrite::patterns). It gets no
//! help from the core that a dialect of another crate could not have.

pub mod affine;
pub mod arith;
pub mod bufferization;
pub mod builtin;
pub mod cf;
pub mod complex;
pub mod declare;
pub mod dlti;
pub mod func;
pub mod index;
pub mod irdl;
pub mod linalg;
pub mod llvm;
pub mod math;
pub mod memref;
pub mod pdl;
pub mod scf;
pub mod shared;
pub mod tensor;
pub mod ub;
pub mod vector;

use irlab_ir::Dialect;

/// Every dialect, for [`Context::register`](irlab_ir::Context::register).
pub fn all() -> Vec<Dialect> {
    vec![
        builtin::dialect(),
        affine::dialect(),
        arith::dialect(),
        bufferization::dialect(),
        cf::dialect(),
        complex::dialect(),
        dlti::dialect(),
        func::dialect(),
        index::dialect(),
        irdl::dialect(),
        linalg::dialect(),
        llvm::dialect(),
        math::dialect(),
        memref::dialect(),
        pdl::dialect(),
        scf::dialect(),
        tensor::dialect(),
        ub::dialect(),
        vector::dialect(),
    ]
}

/// All that it takes to write a dialect.
pub mod prelude {
    pub use irlab_ir::builtin::*;
    pub use irlab_ir::number::{Float, Int, Reading};
    pub use irlab_ir::{
        Attr, Block, Context, Declared, Dialect, Draft, Error, IntoAttr, Ir, List, Name, Op, OpState, Place,
        Region, Result, Symbols, Trait, Type, TypedOp, Use, Value, attributes, bail, count, ensure, error,
        message, types,
    };
    pub use irlab_rewrite::{
        CanonicalPatterns, Constant as _, Convert, Folded, Folder, Known, Matched, Materialize, OrMiss,
        Rewrite, Rewriter, miss, patterns, require,
    };
    pub use irlab_syntax::{
        Argument, AttrSyntax, Operand, Parser, Printer, Reader, RegionStyle, Token, TypeSyntax, Writer,
    };

    pub use crate::declare::{PropertyKind, dialect_of};
    pub use crate::shared::{families::*, numbers::*, properties::*, type_rules::*};
    pub use crate::{choices, families, flags, keywords, ops, property_kinds, type_rules};
}
