//! Passes, and pipelines of them.

mod dump;
mod options;
mod parse;
mod pipeline;
mod repair;

use irlab_ir::{Context, Op, Result};

use crate::Rewriter;
pub use options::{DISABLE_PATTERNS, OptionDef, OptionKind, PassOptions};
pub use pipeline::{Observer, Pass, Pipeline};
pub use repair::Repair;

/// Runs a pass on one op.
pub type Runner = Box<dyn Fn(&mut Rewriter, Op, &mut Statistics) -> Result>;

#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct PassDef {
    /// As in a pipeline: `canonicalize`.
    pub name: &'static str,
    /// As in a log: `Canonicalizer`.
    pub title: &'static str,
    pub summary: &'static str,
    pub options: &'static [OptionDef],
    /// For a lowering, the dialects and ops that it takes away, and the dialects that it brings in.
    pub consumes: &'static [&'static str],
    pub produces: &'static [&'static str],
    /// The options without which it leaves some of what it consumes.
    pub needed_options: &'static str,
    /// The op by which a program says what this pass is to do, if any.
    pub carries_out: Option<&'static str>,
    /// Whether what it makes of a function follows from that function and from the declarations that it names.
    /// After an edit, the others then need not be done again.
    pub is_function_local: bool,
    /// Does the work that all runs of the pass share.
    prepare: fn(&Context, &PassOptions) -> Result<Runner>,
}

impl PassDef {
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        prepare: fn(&Context, &PassOptions) -> Result<Runner>,
    ) -> Self {
        Self {
            name,
            title: name,
            summary,
            options: &[],
            consumes: &[],
            produces: &[],
            needed_options: "",
            carries_out: None,
            is_function_local: false,
            prepare,
        }
    }

    pub const fn titled(self, title: &'static str) -> Self {
        Self { title, ..self }
    }

    pub const fn lowering(
        self,
        consumes: &'static [&'static str],
        produces: &'static [&'static str],
    ) -> Self {
        Self { consumes, produces, ..self }
    }

    pub const fn function_local(self) -> Self {
        Self { is_function_local: true, ..self }
    }

    pub const fn carrying_out(self, op: &'static str) -> Self {
        Self { carries_out: Some(op), ..self }
    }

    pub const fn needing(self, needed_options: &'static str) -> Self {
        Self { needed_options, ..self }
    }

    pub const fn with_options(self, options: &'static [OptionDef]) -> Self {
        Self { options, ..self }
    }
}

/// What a pass counts as it runs.
#[derive(Default, Debug)]
pub struct Statistics(Vec<(&'static str, u64)>);

impl Statistics {
    pub fn add(&mut self, name: &'static str, count: u64) {
        match self.0.iter_mut().find(|(other, _)| *other == name) {
            Some((_, total)) => *total += count,
            None => self.0.push((name, count)),
        }
    }

    pub fn counts(&self) -> &[(&'static str, u64)] {
        &self.0
    }
}
