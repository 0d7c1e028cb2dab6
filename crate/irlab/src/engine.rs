//! The engine with every built-in bundle.

use std::ops::{Deref, DerefMut};

use irlab_engine::source::Source;
use irlab_engine::{MAX_INPUT_BYTES, Memory, NoHost, Registry};
use irlab_explore::PassLog;
use irlab_ir::Dialect;
use irlab_kit::Bundle;
use irlab_rewrite::PassDef;

use crate::{DialectInfo, Host, LoweringAdvice, PassInfo, Report, RunOptions, STDIN_NAME};

/// The dialects and passes that a run can use: the built-in ones, and any that are added.
///
/// [`extend`](crate::extend) has an example.
pub struct Engine(Registry);

impl Default for Engine {
    fn default() -> Self {
        Self(Registry::default())
            .with_bundle(irlab_transforms::bundle())
            .with_bundle(irlab_base::bundle())
            .with_bundle(irlab_structured::bundle())
            .with_bundle(irlab_linalg::bundle())
            .with_bundle(irlab_ml::bundle())
            .with_bundle(irlab_llvm::bundle())
            .with_bundle(irlab_schedule::bundle())
            .with_bundle(irlab_extend::bundle())
    }
}

impl Deref for Engine {
    type Target = Registry;

    fn deref(&self) -> &Registry {
        &self.0
    }
}

impl Engine {
    /// Adds dialects, passes and interfaces.
    pub fn with_bundle(mut self, bundle: Bundle) -> Self {
        self.0.add(bundle);
        self
    }

    /// Adds a dialect, which is made anew for each run. Its name must not be taken.
    pub fn with_dialect(self, dialect: impl Fn() -> Dialect + 'static) -> Self {
        self.with_bundle(Bundle::default().with_dialect(dialect))
    }

    /// Adds a pass, which hides a built-in one of its name.
    pub fn with_pass(self, pass: PassDef) -> Self {
        self.with_bundle(Bundle::default().with_passes(&[pass]))
    }

    /// Like [`run`](crate::run), with this engine's dialects and passes.
    pub fn run(&self, source: &str, options: &Options) -> Report {
        self.run_file(STDIN_NAME, source, options, &NoHost)
    }

    /// Like [`run_file`](crate::run_file), with this engine's dialects and passes.
    pub fn run_file(&self, name: &str, source: &str, options: &Options, host: &dyn Host) -> Report {
        if options.check_meaning && options.pipeline.is_empty() && source.len() <= MAX_INPUT_BYTES {
            let log = PassLog::read(self, source);
            if !log.rows().is_empty() {
                return log.report_on_meaning(self, Source::new(name, source), options);
            }
        }
        irlab_engine::run(self, name, source, options, host)
    }

    /// Like [`Self::run_file`], for a text that is probably an edit of the last that `memory` has seen.
    #[doc(hidden)]
    pub fn run_again(
        &self,
        memory: &mut Memory,
        name: &str,
        source: &str,
        options: &Options,
        host: &dyn Host,
    ) -> Report {
        if options.check_meaning {
            return self.run_file(name, source, options, host);
        }
        memory.run(self, name, source, options, host)
    }

    /// The passes that a pipeline can name.
    pub fn passes(&self) -> Vec<PassInfo> {
        irlab_explore::passes(self)
    }

    /// The dialects, with all their ops.
    pub fn reference(&self) -> Vec<DialectInfo> {
        irlab_explore::reference(self)
    }

    /// Like [`advise_lowering`](crate::advise_lowering), with this engine's dialects and passes.
    pub fn advise_lowering(
        &self,
        source: &str,
        steps: &[String],
        options: &Options,
    ) -> Option<LoweringAdvice> {
        irlab_explore::advise_lowering(self, source, steps, options)
    }
}

/// What to do with a program. It has the fields of [`RunOptions`], whose defaults are those of `mlir-opt`.
///
/// ```
/// let options = irlab::Options::from_flags(&["-cse".into(), "--mlir-print-op-generic".into()]).unwrap();
/// assert_eq!(options.pipeline, "cse");
/// assert!(options.print_generic);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options(RunOptions);

impl Options {
    /// The options that these flags of `irlab-opt` stand for, or what is wrong with them. For passes that are not
    /// built in, there is [`Engine::options`].
    pub fn from_flags(flags: &[String]) -> Result<Self, String> {
        Engine::default().options(flags)
    }
}

impl From<RunOptions> for Options {
    fn from(options: RunOptions) -> Self {
        Self(options)
    }
}

impl Deref for Options {
    type Target = RunOptions;

    fn deref(&self) -> &RunOptions {
        &self.0
    }
}

impl DerefMut for Options {
    fn deref_mut(&mut self) -> &mut RunOptions {
        &mut self.0
    }
}
