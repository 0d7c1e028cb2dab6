//! The seam between the shells and the engine. For now it echoes its input.

use std::ops::Range;

use crate::diagnostic::Problem;
use crate::run::Outcome;
use crate::source::Chunk;
use crate::{Host, Options, PassInfo, PassOptionInfo, Severity};

/// Parses, verifies, rewrites and prints one chunk.
///
/// Locations count from `chunk.line` and `chunk.column`, so that they are those of the whole file. The
/// implicit module of the first chunk is at 0:0, and that of a later one at the chunk's start.
pub(crate) fn process(chunk: &Chunk, _options: &Options, _host: &dyn Host) -> Outcome {
    let _ = (chunk.name, chunk.line, chunk.column);
    let problem = |range: Range<usize>| Problem {
        severity: Severity::Error,
        message: "unexpected character".into(),
        range: Some(range),
        notes: Vec::new(),
        help: None,
    };
    let problems: Vec<_> = chunk.text.match_indices('`').map(|(at, _)| problem(at..at + 1)).collect();
    let output = problems.is_empty().then(|| format!("{}\n", chunk.text.trim()));
    Outcome { output, problems, log: String::new() }
}

/// Checks the syntax of a pipeline, the names of its passes and their options.
pub(crate) fn check_pipeline(_pipeline: &str) -> Result<(), String> {
    Ok(())
}

pub(crate) fn passes() -> Vec<PassInfo> {
    let option = PassOptionInfo { name: "top-down".into(), summary: String::new(), default: "true".into() };
    let pass =
        |name: &str| PassInfo { name: name.into(), summary: name.into(), options: vec![option.clone()] };
    ["canonicalize", "cse", "strip-debuginfo", "symbol-dce"].map(pass).into()
}

pub(crate) fn dialects() -> Vec<String> {
    vec!["builtin".into()]
}
