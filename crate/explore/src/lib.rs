//! Questions about a run or a text: the history of the IR, why an op stayed, graphs, what an editor knows, advice on
//! lowering, the reference, checks, and reduction. Each asks the registry that it is given.
//!
//! Lines count from 1, and offsets are in UTF-16 code units.

/// Declares plain data that crosses into JavaScript.
#[macro_export]
macro_rules! records {
    ($($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        #[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify), serde(rename_all = "camelCase"))]
        pub struct $name { $($(#[$field_doc])* pub $field: $ty,)* }
    )*};
}

mod advice;
mod catalog;
mod census;
mod diff;
mod editor;
mod examples;
mod exercise;
mod graph;
mod history;
mod lacking;
mod log;
mod naming;
pub mod reduce;
mod reference;
mod running;
mod schedule;
mod timeline;
mod why;
mod write_checks;

pub use advice::{Addition, Leftover, LoweringAdvice, advise_lowering, lowers_to_llvm};
pub use catalog::{PassInfo, PassOptionInfo, changing_passes, passes};
pub use census::Count;
pub use diff::{Change, Diff, Mark, MarkKind};
pub use editor::{Completion, Completions, Document, Edit, Formatting, Meaning, folds};
pub use exercise::compare_ends;
pub use graph::{Edge, Graph, Node};
pub use lacking::{Lacking, lacking};
pub use log::{LogRow, PassLog};
pub use reference::{DialectInfo, FieldInfo, KindInfo, OpInfo, PatternInfo, reference};
pub use running::{Cost, CostComparison, MeaningVerdict, Mishap, Ran, Runnable, Runs, Shown, Witness};
pub use schedule::{HeldLines, SchedulePoint, Transform};
pub use timeline::{Exploration, Stage, StepInfo};
pub use why::{Attempt, Event, Verdict};
pub use write_checks::write_checks;
