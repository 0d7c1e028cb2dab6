//! What is added to an engine.

use irlab_ir::{Attachment, Context, Dialect, Error, File, Op, TypedOp};
use irlab_rewrite::{PassDef, Rewriter};

/// Dialects and passes that belong together. The built-in ones come in bundles too.
#[derive(Default)]
#[non_exhaustive]
pub struct Bundle {
    /// Each is made anew for each run.
    pub dialects: Vec<Box<dyn Fn() -> Dialect>>,
    pub passes: Vec<PassDef>,
    /// The interfaces that it gives to ops and dialects, which may be those of other bundles.
    pub attachments: Vec<Attachment>,
    /// The name of the op that top-level ops are wrapped in.
    pub root_op: Option<&'static str>,
    /// Reads the file of `--irdl-file`.
    pub dialect_loader: Option<Loader>,
    /// Reads the file of `--patterns`.
    pub pattern_loader: Option<Loader>,
    /// Prints for `--mlir-to-llvmir`.
    pub exporter: Option<Exporter>,
}

/// Gives a context the definitions in a text.
#[derive(Clone, Copy)]
pub struct Loader {
    pub load: fn(&Context, File, &str) -> Result<(), Vec<Error>>,
    /// What looks like a slip in a text that was loaded, given that text and the program.
    pub warnings: fn(&Context, &str, &str) -> Vec<Error>,
}

/// Writes valid IR in another language, and leaves it as it was. It is given the engine's passes, to say which of
/// them are still to be run.
pub type Exporter = fn(&mut Rewriter, Op, &[PassDef]) -> Result<Exported, Vec<Error>>;

/// The text of a module, and a remark on what that lacks.
pub struct Exported {
    pub text: String,
    pub remark: Option<Error>,
}

impl Bundle {
    /// Adds a dialect. Its name must not be taken.
    pub fn with_dialect(mut self, dialect: impl Fn() -> Dialect + 'static) -> Self {
        self.dialects.push(Box::new(dialect));
        self
    }

    /// Adds passes. Each hides an earlier one of its name.
    pub fn with_passes(mut self, passes: &[PassDef]) -> Self {
        self.passes.extend_from_slice(passes);
        self
    }

    pub fn with_attachments(mut self, attachments: &[Attachment]) -> Self {
        self.attachments.extend_from_slice(attachments);
        self
    }

    pub fn with_root_op<T: TypedOp>(self) -> Self {
        Self { root_op: Some(T::NAME), ..self }
    }

    pub fn with_loaders(self, dialects: Loader, patterns: Loader) -> Self {
        Self { dialect_loader: Some(dialects), pattern_loader: Some(patterns), ..self }
    }

    pub fn with_exporter(self, exporter: Exporter) -> Self {
        Self { exporter: Some(exporter), ..self }
    }
}
