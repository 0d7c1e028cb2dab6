//! Rewriting the IR.
//!
//! An op may have a [`Fold`], which finds a value that it equals without making ops. A [`Pattern`]
//! may make any change, through the [`Rewriter`], in a transaction that is rolled back if it misses.
//! [`apply_greedily`] runs both until nothing changes. A [`Conversion`] runs them until no
//! illegal op is left. A [`Pipeline`] runs passes, and a [`Trace`] keeps all that they do.

mod convert;
mod fold;
mod greedy;
mod interplay;
mod pass;
mod pattern;
mod rewriter;
mod simplify;
mod trace;

pub use convert::{Conversion, Convert, Legality, Target, TypeConverter, reconcile_casts};
pub use fold::{Constant, Fold, Folded, Folder, Known, Materialize, fold};
pub use greedy::{GreedyConfig, Outcome, Simplify, apply_greedily};
pub use interplay::Interplay;
pub use pass::{
    DISABLE_PATTERNS, Observer, OptionDef, OptionKind, Pass, PassDef, PassOptions, Pipeline, Repair, Runner,
    Statistics,
};
pub use pattern::{
    CanonicalPatterns, LoadedPatterns, Matched, Miss, OrMiss, Pattern, PatternSet, miss, require,
};
pub use rewriter::{Rewrite, Rewriter};
pub use trace::{Directive, Explanation, Fate, Trace, TraceStep};

#[doc(hidden)]
pub use irlab_ir as __ir;
