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

mod dumps;
mod editor;
mod graph;
mod history;
mod layout;
mod naming;
mod timeline;
mod why;

pub use editor::{Completion, Completions, Meaning, complete, look_up};
pub use graph::{Edge, Graph, Node};
pub use layout::{folds, format};
pub use timeline::{Change, Count, Exploration, Stage, StepInfo};
pub use why::{Attempt, Event, Verdict};

pub use crate::command::{Update, update_pipeline};
