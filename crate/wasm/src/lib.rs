//! The binding of `irlab` to JavaScript.

#![cfg(target_family = "wasm")]

mod command;
mod page;
mod testing;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::time::Duration;

use irlab::{CommandLine, DialectInfo, Lacking, LoweringAdvice, Options, PassInfo, Report, RunOptions};
use irlab_engine::file_check::{DEFAULT_PREFIX, find_checks};
use js_sys::Function;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    // Windows, workers and Node all have it.
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: web_sys::Performance;
}

#[derive(Default)]
struct Script {
    begin_pass: Option<Function>,
    reduced: Option<Function>,
}

impl irlab::Host for Script {
    fn read(&self, _: &str) -> Result<Cow<'_, str>, String> {
        Err("there are no files here".into())
    }

    fn begin_pass(&self, name: &str) {
        self.begin_pass.iter().for_each(|hear| _ = hear.call1(&JsValue::NULL, &name.into()));
    }

    fn reduced(&self, progress: &irlab::Progress) {
        if let (Some(hear), Ok(progress)) = (&self.reduced, progress.into_ts()) {
            let _ = hear.call1(&JsValue::NULL, &progress.into());
        }
    }

    fn now(&self) -> Duration {
        now()
    }
}

fn now() -> Duration {
    Duration::from_nanos((PERFORMANCE.with(web_sys::Performance::now) * 1e6) as u64)
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// Parses, verifies, rewrites and prints a program.
#[wasm_bindgen]
pub fn run(source: &str, options: Ts<RunOptions>) -> Result<Ts<Report>, JsError> {
    report(source, Ok(options.to_rust()?.into()), &Script::default())
}

/// The options with all their defaults. It throws if one has a value of the wrong type.
#[wasm_bindgen(js_name = completeOptions)]
pub fn complete_options(options: Ts<RunOptions>) -> Result<Ts<RunOptions>, JsError> {
    Ok(options.to_rust()?.into_ts()?)
}

/// Like `run`, with the options as the flags of `irlab-opt`. It holds the output against any `CHECK` lines.
#[wasm_bindgen(js_name = runWithFlags)]
pub fn run_with_flags(
    source: &str,
    steps: Vec<String>,
    flags: Vec<String>,
    dialect: String,
    patterns: String,
    #[wasm_bindgen(unchecked_param_type = "(name: string) => void")] begin_pass: Function,
) -> Result<Ts<Report>, JsError> {
    let mut options = options_with_steps(&steps, &flags, dialect, patterns);
    if let Ok(options) = &mut options
        && options.file_check.is_empty()
        && !find_checks(source, DEFAULT_PREFIX).is_empty()
    {
        options.file_check.push(DEFAULT_PREFIX.into());
    }
    report(source, options, &Script { begin_pass: Some(begin_pass), ..Script::default() })
}

/// The report of a run that could not be made.
#[wasm_bindgen]
pub fn refusal(message: String) -> Result<Ts<Report>, JsError> {
    report("", Err(message), &Script::default())
}

fn options_with_steps(
    steps: &[String],
    flags: &[String],
    dialect: String,
    patterns: String,
) -> Result<Options, String> {
    options_of(irlab_engine::pipeline::outline::join(steps, ","), flags, dialect, patterns)
}

/// A blank dialect, or blank patterns, are none.
fn options_of(
    pipeline: String,
    flags: &[String],
    dialect: String,
    patterns: String,
) -> Result<Options, String> {
    let mut options = Options::from_flags(flags)?;
    options.pipeline = pipeline;
    [options.dialect, options.patterns] =
        [dialect, patterns].map(|text| (!text.trim().is_empty()).then_some(text));
    Ok(options)
}

fn report(source: &str, options: Result<Options, String>, host: &Script) -> Result<Ts<Report>, JsError> {
    let report = match options {
        Ok(options) => irlab::run_file(irlab::STDIN_NAME, source, &options, host),
        Err(message) => Report::refusal(irlab::STDIN_NAME, message),
    };
    Ok(report.into_ts()?)
}

/// What these steps leave unlowered, and the passes that would take the program to LLVM.
#[wasm_bindgen(js_name = adviseLowering)]
pub fn advise_lowering(
    source: &str,
    steps: Vec<String>,
    flags: Vec<String>,
    dialect: String,
    patterns: String,
) -> Result<Option<Ts<LoweringAdvice>>, JsError> {
    let advice = options_of(String::new(), &flags, dialect, patterns)
        .ok()
        .and_then(|options| irlab::advise_lowering(source, &steps, &options));
    Ok(advice.as_ref().map(Tsify::into_ts).transpose()?)
}

/// Whether a step of a pipeline lowers something to LLVM.
#[wasm_bindgen(js_name = lowersToLlvm)]
pub fn lowers_to_llvm(step: &str) -> bool {
    irlab::lowers_to_llvm(step)
}

/// Reads a pasted command line or a pipeline.
#[wasm_bindgen(js_name = readCommandLine)]
pub fn read_command_line(text: &str) -> Result<Ts<CommandLine>, JsError> {
    Ok(CommandLine::read(text).into_ts()?)
}

/// The passes that a pipeline can name.
#[wasm_bindgen]
pub fn passes() -> Result<Vec<Ts<PassInfo>>, JsError> {
    Ok(irlab::passes().iter().map(Tsify::into_ts).collect::<Result<_, _>>()?)
}

/// The dialects that are built in, with all their ops.
#[wasm_bindgen]
pub fn reference() -> Result<Vec<Ts<DialectInfo>>, JsError> {
    Ok(irlab::reference().iter().map(Tsify::into_ts).collect::<Result<_, _>>()?)
}

/// What `mlir-opt` has and irlab does not.
#[wasm_bindgen]
pub fn lacking() -> Result<Ts<Lacking>, JsError> {
    Ok(irlab::lacking().into_ts()?)
}
