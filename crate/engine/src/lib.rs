//! The [`Registry`], and one run from text to [`Report`]. It has no dialect or pass of its own.
//!
//! A run cleans its [`source`], cuts it into chunks, and takes each [`chunk`] the whole way: parse, verify, run
//! passes, print. It does no input or output and reads no clock: a [`Host`] lends it both.

pub mod chunk;
mod diagnostic;
pub mod execute;
mod expected;
pub mod file_check;
mod host;
pub mod inputs;
pub mod log;
pub mod meaning;
mod mend;
mod options;
pub mod pipeline;
mod registry;
pub mod reproducer;
mod reuse;
mod roundtrip;
mod run;
pub mod source;
pub mod split;

pub use diagnostic::{Diagnostic, Fix, Note, Severity};
pub use file_check::{CheckState, CheckedLine};
pub use host::{Host, MAX_INPUT_BYTES, NoHost, Progress, STACK_BYTES};
pub use inputs::Input;
pub use options::{Options, SPLIT_MARKER, VerifyDiagnostics};
pub use registry::Registry;
pub use reuse::Memory;
pub use run::{ChunkInfo, Report, STDIN_NAME, run};
