//! The binding of `irlab` to JavaScript.

#![cfg(target_family = "wasm")]

mod command;
mod live;
mod page;
mod testing;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::time::Duration;

use irlab::{
    CommandLine, DialectInfo, Engine, Lacking, LoweringAdvice, Options, PassInfo, Report, RunOptions,
    STDIN_NAME,
};
use irlab_engine::file_check::{DEFAULT_PREFIX, find_checks};
use js_sys::{Array, Function, Uint8Array};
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

thread_local! {
    /// It lives as long as the worker.
    static ENGINE: &'static Engine = Box::leak(Box::default());
}

fn engine() -> &'static Engine {
    ENGINE.with(|engine| *engine)
}

/// Parses, verifies, rewrites and prints a program. The texts cross as UTF-8, which needs no copy between
/// threads, so the output comes beside the report. It takes the place of the source, if that has room behind it.
#[wasm_bindgen(unchecked_return_type = "[Report, Uint8Array | undefined]")]
pub fn run(bytes: &Uint8Array, options: Ts<RunOptions>) -> Result<Array, JsError> {
    let options = options.to_rust()?.into();
    let source = String::from_utf8(bytes.to_vec())?;
    let mut report = engine().run_file(STDIN_NAME, &source, &options, &Script::default());
    let output = report.output.take().map(|output| {
        let room = Uint8Array::new(&bytes.buffer()).subarray(0, output.len() as u32);
        if room.length() as usize != output.len() {
            return Uint8Array::from(output.as_bytes());
        }
        room.copy_from(output.as_bytes());
        room
    });
    Ok(Array::of2(&report.into_ts()?.into(), &output.into()))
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
    let options = options_with_steps(&steps, &flags, dialect, patterns);
    let host = Script { begin_pass: Some(begin_pass), ..Script::default() };
    Ok(checked_run(source, options, |options| engine().run_file(STDIN_NAME, source, options, &host))
        .into_ts()?)
}

/// Has `run` hold the output against the `CHECK` lines of the source, if it has any.
fn checked_run(
    source: &str,
    options: Result<Options, String>,
    run: impl FnOnce(&Options) -> Report,
) -> Report {
    let mut options = match options {
        Ok(options) => options,
        Err(message) => return Report::refusal(STDIN_NAME, message),
    };
    if options.file_check.is_empty() && !find_checks(source, DEFAULT_PREFIX).is_empty() {
        options.file_check.push(DEFAULT_PREFIX.into());
    }
    run(&options)
}

/// The report of a run that could not be made.
#[wasm_bindgen]
pub fn refusal(message: String) -> Result<Ts<Report>, JsError> {
    Ok(Report::refusal(STDIN_NAME, message).into_ts()?)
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
    let mut options = engine().options(flags)?;
    options.pipeline = pipeline;
    [options.dialect, options.patterns] =
        [dialect, patterns].map(|text| (!text.trim().is_empty()).then_some(text));
    Ok(options)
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
        .and_then(|options| engine().advise_lowering(source, &steps, &options));
    Ok(advice.as_ref().map(Tsify::into_ts).transpose()?)
}

/// Whether a step of a pipeline lowers something to LLVM.
#[wasm_bindgen(js_name = lowersToLlvm)]
pub fn lowers_to_llvm(step: &str) -> bool {
    irlab_explore::lowers_to_llvm(engine(), step)
}

/// Reads a pasted command line or a pipeline.
#[wasm_bindgen(js_name = readCommandLine)]
pub fn read_command_line(text: &str) -> Result<Ts<CommandLine>, JsError> {
    Ok(CommandLine::read_for(engine(), text).into_ts()?)
}

/// The passes that a pipeline can name.
#[wasm_bindgen]
pub fn passes() -> Result<Vec<Ts<PassInfo>>, JsError> {
    Ok(engine().passes().iter().map(Tsify::into_ts).collect::<Result<_, _>>()?)
}

/// The dialects that are built in, with all their ops.
#[wasm_bindgen]
pub fn reference() -> Result<Vec<Ts<DialectInfo>>, JsError> {
    Ok(engine().reference().iter().map(Tsify::into_ts).collect::<Result<_, _>>()?)
}

/// What `mlir-opt` has and irlab does not.
#[wasm_bindgen]
pub fn lacking() -> Result<Ts<Lacking>, JsError> {
    Ok(irlab::lacking().into_ts()?)
}
