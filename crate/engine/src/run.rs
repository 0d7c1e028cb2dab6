//! Text and options in, a report out.

use irlab_ir::{Code, Context, Error, File, MAX_OUTPUT, output_too_long};
use irlab_syntax::render;

use crate::chunk::Contexts;
use crate::diagnostic::Problem;
use crate::file_check::{CheckedLine, file_check};
use crate::inputs::{self, Files, Input, Sources, check_size};
use crate::source::{Chunk, Source, refuse_bytecode};
use crate::{Diagnostic, Host, Options, Registry, Severity, chunk, expected};

/// The name of an input that is not a file.
pub const STDIN_NAME: &str = "<stdin>";

/// The most diagnostics of all the chunks of a split input.
const MAX_LISTED: usize = 1000;

/// What came of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
#[cfg_attr(feature = "typescript", serde(rename_all = "camelCase"))]
pub struct Report {
    /// Whether there is no error among the diagnostics.
    pub success: bool,
    /// The printed IR. After an error there is none, except for the good chunks of a split input.
    pub output: Option<String>,
    /// Errors, warnings and remarks.
    pub diagnostics: Vec<Diagnostic>,
    /// The dumps of IR, timing and statistics that the options asked for.
    pub log: String,
    /// The dialects whose ops were kept as text.
    pub foreign_dialects: Vec<String>,
    /// The chunks, if the input was cut.
    pub chunks: Vec<ChunkInfo>,
    /// The `CHECK` lines, if the output was held against them. It is only when there is no other error.
    pub checks: Vec<CheckedLine>,
}

/// Where a chunk of a split input stands. Lines count from 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
#[cfg_attr(feature = "typescript", serde(rename_all = "camelCase"))]
pub struct ChunkInfo {
    /// Its first line in the input.
    pub line: usize,
    /// Its first line in the output.
    pub output_line: usize,
    /// How many lines of the output it has. It has none if it failed.
    pub output_lines: usize,
}

/// What came of one chunk, or of several.
#[derive(Clone, Default)]
pub(crate) struct Outcome {
    /// It ends in one newline.
    pub output: Option<String>,
    pub problems: Vec<Problem>,
    pub foreign_dialects: Vec<String>,
    pub log: String,
    pub chunks: Vec<ChunkInfo>,
    pub checks: Vec<CheckedLine>,
}

/// Parses, verifies, rewrites and prints a program, which has this name in locations and diagnostics.
pub fn run(registry: &Registry, name: &str, source: &str, options: &Options, host: &dyn Host) -> Report {
    run_chunks(registry, name, source, options, host, &mut |contexts, chunk, _| {
        chunk::process(contexts, chunk, host)
    })
}

/// Gives the outcome of a chunk. It is also told whether that is the only one.
type Process<'a> = &'a mut dyn FnMut(&mut Contexts, &Chunk, bool) -> Outcome;

pub(crate) fn run_chunks(
    registry: &Registry,
    name: &str,
    source: &str,
    options: &Options,
    host: &dyn Host,
    process: Process,
) -> Report {
    let accepted = check_size(source.len()).and(refuse_bytecode(source));
    let options = &match accepted.and_then(|()| inputs::read_files(options, host)) {
        Ok(options) => options,
        Err(message) => return Report::refusal(name, message),
    };
    let mut contexts = match Contexts::new(registry, options) {
        Ok(contexts) => contexts,
        Err(message) => return Report::refusal(name, message),
    };
    let source = Source::new(name, source);
    let mut outcome = match source.undecoded() {
        Some(range) => {
            let problem = Problem::error(NOT_UTF8.into(), Some(range));
            Outcome { problems: vec![problem], ..Outcome::default() }
        }
        None => process_chunks(&mut contexts, &source, process),
    };
    if let Some(mode) = options.verify_diagnostics {
        outcome.problems = expected::verify(&source, outcome.problems, mode);
    }
    if let Some(marker) = &options.split_marker {
        outcome.problems.extend(source.near_misses(marker).into_iter().map(|range| Problem {
            severity: Severity::Warning,
            ..Problem::error(format!("near miss with file split marker `{marker}`"), Some(range))
        }));
    }
    outcome.problems.extend(chunk::pattern_warnings(registry, &source.text, options));
    if !options.file_check.is_empty()
        && outcome.problems.iter().all(|problem| problem.severity != Severity::Error)
    {
        check_output(&mut outcome, &source, &options.file_check);
    }
    shorten(&mut outcome.problems);
    Report::new(outcome, &inputs::sources(source, options))
}

fn check_output(outcome: &mut Outcome, source: &Source, prefixes: &[String]) {
    let prefixes = Vec::from_iter(prefixes.iter().map(String::as_str));
    let checked = file_check(&source.text, &prefixes, &[], outcome.output.as_deref().unwrap_or_default());
    outcome.checks = checked.lines;
    outcome.problems.extend(checked.failures.into_iter().map(|failure| Problem {
        notes: Vec::from_iter(failure.note.map(|note| (note, Input::Program, None))),
        ..Problem::error(failure.message, failure.range)
    }));
}

pub(crate) const NOT_UTF8: &str = "these bytes are not UTF-8 text; save the file as UTF-8";

/// Puts one line in the place of the problems past the limit. It is an error if one of them is.
fn shorten(problems: &mut Vec<Problem>) {
    let Some(rest) = problems.get(MAX_LISTED..).filter(|rest| !rest.is_empty()) else { return };
    let has_error = rest.iter().any(|problem| problem.severity == Severity::Error);
    let message = format!("{} more diagnostics are not listed: the limit is {MAX_LISTED}", rest.len());
    problems.truncate(MAX_LISTED);
    let severity = if has_error { Severity::Error } else { Severity::Warning };
    problems.push(Problem { severity, ..Problem::error(message, None) });
}

fn process_chunks(contexts: &mut Contexts, source: &Source, process: Process) -> Outcome {
    let options = contexts.options;
    let mut whole = Outcome::default();
    let mut errors = 0;
    let chunks = source.chunks(options);
    let mut output_line = 1;
    for (index, chunk) in chunks.iter().enumerate() {
        // A test may expect any number of errors.
        if errors >= MAX_LISTED && options.verify_diagnostics.is_none() {
            let message = format!("the rest is not read: the limit is {MAX_LISTED} errors");
            // It goes first, so that it is listed.
            whole.problems.insert(0, Problem::error(message, Some(chunk.offset..chunk.offset)));
            break;
        }
        let Outcome { mut output, mut problems, log, mut foreign_dialects, .. } =
            process(contexts, chunk, chunks.len() == 1);
        if whole.output.iter().chain(&output).map(String::len).sum::<usize>() > MAX_OUTPUT && index > 0 {
            whole
                .problems
                .push(Problem::error(render(&Context::default(), &output_too_long().message), None));
            break;
        }
        // mlir-opt ends with an empty line, unless it prints in local scope.
        if let Some(output) = output.as_mut().filter(|_| !options.print_local_scope && options.run.is_none())
        {
            output.push('\n');
        }
        if chunk.text.len() < source.text.len() {
            let output_lines = output.as_ref().map_or(0, |output| output.lines().count());
            whole.chunks.push(ChunkInfo { line: chunk.line, output_line, output_lines });
            output_line += output_lines + 1;
        }
        if index == 0 {
            whole.output = output;
        } else {
            let parts = [&options.output_split_marker, "\n", output.as_deref().unwrap_or_default()];
            whole.output.get_or_insert_default().extend(parts);
        }
        for problem in problems.iter_mut() {
            problem.shift(chunk.offset);
        }
        errors += problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        whole.problems.append(&mut problems);
        whole.log += &log;
        foreign_dialects.retain(|dialect| !whole.foreign_dialects.contains(dialect));
        whole.foreign_dialects.append(&mut foreign_dialects);
        // Every other chunk would only say the same of the dialect, the patterns or the output.
        let is_final =
            |problem: &Problem| problem.input != Input::Program || problem.code == Some(Code::OutputTooLong);
        if whole.problems.last().is_some_and(is_final) {
            break;
        }
    }
    whole
}

impl Report {
    /// The report of a run that could not start.
    pub fn refusal(name: &str, message: String) -> Self {
        let outcome = Outcome { problems: vec![Problem::error(message, None)], ..Outcome::default() };
        Self::new(outcome, &[name; 4].map(|name| Source::new(name, "")))
    }

    /// The report of one diagnostic about a text that is not run. `say` is given the file of that text.
    #[doc(hidden)]
    pub fn about(source: Source, say: impl FnOnce(File) -> Error) -> Self {
        let cx = Context::default();
        let options = Options::default();
        let files = Files::add(&cx, &options);
        let problems = vec![Problem::new(&cx, files, &say(cx.add_file(source.name, &source.text, (1, 1))))];
        Self::new(Outcome { problems, ..Outcome::default() }, &inputs::sources(source, &options))
    }

    fn new(
        Outcome { output, problems, log, foreign_dialects, chunks, checks }: Outcome,
        sources: &Sources,
    ) -> Self {
        let success = problems.iter().all(|problem| problem.severity != Severity::Error);
        let diagnostics = problems.into_iter().map(|problem| Diagnostic::new(problem, sources)).collect();
        Self { success, output, diagnostics, log, foreign_dialects, chunks, checks }
    }
}
