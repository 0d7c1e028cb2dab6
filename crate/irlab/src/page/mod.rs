//! What the page asks beyond a run: the history of the IR, and what an editor knows of a text.
//!
//! None of it is part of the API. Lines count from 1, and offsets are in UTF-16 code units.

/// Declares plain data that crosses into JavaScript.
macro_rules! records {
    ($($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        #[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify), serde(rename_all = "camelCase"))]
        pub struct $name { $($(#[$field_doc])* pub $field: $ty,)* }
    )*};
}

mod census;
mod diff;
mod editor;
mod graph;
mod history;
mod log;
mod naming;
mod steps;
mod timeline;
mod why;

pub use census::Count;
pub use diff::{Change, Diff, Mark, MarkKind};
pub use editor::{Completion, Completions, Document, Edit, Formatting, Meaning, folds};
pub use graph::{Edge, Graph, Node};
pub use log::{LogRow, PassLog};
pub use steps::{Choice, Named, Retyped, Setup, join, named_pipelines, uses_patterns};
pub use timeline::{Exploration, Stage, StepInfo};
pub use why::{Attempt, Event, Verdict};

pub use crate::command::{Update, update_pipeline};
