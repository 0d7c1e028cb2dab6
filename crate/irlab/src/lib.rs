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
//!
//! The functions here use the built-in dialects and passes. An [`Engine`] can be given more.

mod command;
mod engine;
pub mod extend;

#[doc(hidden)]
pub use command::setup;
pub use command::{CommandLine, Exit, Step};
pub use engine::{Engine, Options};
pub use irlab_engine::{
    CheckState, CheckedLine, ChunkInfo, Diagnostic, Fix, Host, Input, MAX_INPUT_BYTES, Note,
    Options as RunOptions, Progress, Report, STACK_BYTES, STDIN_NAME, Severity, VerifyDiagnostics,
};
pub use irlab_explore::{
    Addition, DialectInfo, FieldInfo, KindInfo, Lacking, Leftover, LoweringAdvice, OpInfo, PassInfo,
    PassOptionInfo, PatternInfo,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/writing-rust.md")]
struct ExamplesOfTheManual;

/// Parses, verifies, rewrites and prints a program. Bad input gives diagnostics.
///
/// Deeply nested input needs a thread with [`STACK_BYTES`] of stack.
pub fn run(source: &str, options: &Options) -> Report {
    Engine::default().run(source, options)
}

/// Like [`run`], with a name for locations and diagnostics, and with a host's files and clock.
pub fn run_file(name: &str, source: &str, options: &Options, host: &dyn Host) -> Report {
    Engine::default().run_file(name, source, options, host)
}

/// Does what `irlab-opt` does with these arguments.
pub fn command(arguments: &[String], host: &dyn Host) -> Exit {
    Engine::default().command(arguments, host)
}

/// The passes that a pipeline can name.
///
/// ```
/// assert!(irlab::passes().iter().any(|pass| pass.name == "cse"));
/// ```
pub fn passes() -> Vec<PassInfo> {
    Engine::default().passes()
}

/// The names of the dialects that are built in.
pub fn dialects() -> Vec<String> {
    Engine::default().dialect_names()
}

/// The dialects that are built in, with all their ops.
///
/// ```
/// let func = irlab::reference().into_iter().find(|dialect| dialect.name == "func").unwrap();
/// let op = func.ops.iter().find(|op| op.name == "func.return").unwrap();
/// assert!(op.traits.contains(&"Terminator".into()));
/// assert_eq!(op.fields[0].kind, "variadic operand");
/// ```
pub fn reference() -> Vec<DialectInfo> {
    Engine::default().reference()
}

/// The dialects, the passes and the flags of `mlir-opt` that irlab does not have.
///
/// ```
/// let lacking = irlab::lacking();
/// assert!(lacking.dialects.contains(&"gpu".into()));
/// assert!(!lacking.passes.contains(&"cse".into()));
/// ```
pub fn lacking() -> Lacking {
    irlab_explore::lacking(&Engine::default(), &command::is_flag)
}

/// Whether a step of a pipeline lowers something to the `llvm` dialect.
pub fn lowers_to_llvm(step: &str) -> bool {
    irlab_explore::lowers_to_llvm(&Engine::default(), step)
}

/// Runs the `steps`, in place of the pipeline of `options`, and advises on what they leave. `None` if
/// the run fails.
///
/// ```
/// let source = "func.func @f(%x: i32) -> i32 { %y = arith.addi %x, %x : i32 return %y : i32 }";
/// let steps = ["convert-func-to-llvm".into(), "reconcile-unrealized-casts".into()];
/// let advice = irlab::advise_lowering(source, &steps, &Default::default()).unwrap();
/// assert_eq!(advice.left[0].op, "arith.addi");
/// assert_eq!((&*advice.additions[0].pass, advice.additions[0].position), ("convert-arith-to-llvm", 1));
/// ```
pub fn advise_lowering(source: &str, steps: &[String], options: &Options) -> Option<LoweringAdvice> {
    Engine::default().advise_lowering(source, steps, options)
}
