//! irlab reads MLIR's textual format, verifies it, rewrites it and prints it, as `mlir-opt` does.
//!
//! [`run`] takes a program and [`Options`], and gives a [`Report`]:
//!
//! ```
//! let mut options = irlab::Options::default();
//! options.pipeline = "canonicalize,cse".into();
//! let report = irlab::run("func.func private @f()", &options);
//! assert!(report.success);
//! assert!(report.output.unwrap().contains("func.func private @f()"));
//! ```
//!
//! [`command`] is the whole of `irlab-opt`, from its arguments to the text that it prints. This crate
//! does no input or output and reads no clock: a [`Host`] lends it both.

mod command;
mod diagnostic;
mod engine;
mod expected;
pub mod extend;
mod host;
mod inputs;
mod log;
mod lowering;
mod mend;
mod options;
#[doc(hidden)]
pub mod page;
mod reference;
mod reproducer;
mod run;
mod source;
mod split;

pub use command::{CommandLine, Exit, Step, command};
pub use diagnostic::{Diagnostic, Fix, Note, Severity};
pub use engine::Engine;
pub use host::{Host, MAX_INPUT_BYTES, STACK_BYTES};
pub use inputs::Input;
pub use lowering::{Addition, Leftover, LoweringAdvice, advise_lowering, lowers_to_llvm};
pub use options::{Options, VerifyDiagnostics};
pub use reference::{DialectInfo, FieldInfo, OpInfo, PatternInfo, reference};
pub use run::{ChunkInfo, PassInfo, PassOptionInfo, Report, STDIN_NAME, dialects, passes, run, run_file};
