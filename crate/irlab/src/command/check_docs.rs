//! `--check-docs`: runs the examples of a manual.

use irlab_engine::pipeline::outline;

use super::blocks::{Block, blocks};
use super::flags::{self, Argument};
use super::invocation::Invocation;
use crate::{CommandLine, Engine, Host, Options};

/// Checks each `mlir` block, writes what is wrong to `errors`, and counts the examples.
///
/// A block runs with the command's options and its fence's `pipeline="…"`. The word `ignore` leaves a
/// block out, and `invalid` says that it must be refused. An `irdl` or a `pdll` block is loaded for the
/// examples after it.
pub(super) fn check(
    engine: &Engine,
    name: &str,
    document: &str,
    call: &Invocation,
    host: &dyn Host,
    errors: &mut String,
) -> usize {
    let mut count = 0;
    let mut shared = call.options.clone();
    let is_read = |block: &Block| matches!(block.words().next(), Some("mlir" | "irdl" | "pdll"));
    let mut blocks = blocks(name, document).into_iter().filter(is_read).peekable();
    while let Some(block) = blocks.next() {
        let stated = blocks.next_if(|next| next.is_adjacent && next.says("output") && !block.says("output"));
        let mut fail =
            |line: usize, message: &str| *errors += &format!("{name}:{line}:1: error: {message}\n");
        if block.says("output") {
            fail(block.line, "this output block does not come right after an example");
            continue;
        }
        if block.says("ignore") {
            continue;
        }
        // The empty lines make diagnostics count lines as the document does.
        let text = "\n".repeat(block.line) + &block.text;
        // A definition that several pages share may stand in a file.
        let text = match block.setting("file").map(|file| beside(name, file)) {
            None => text,
            Some(path) => match irlab_engine::inputs::read_text(&path, host) {
                Ok(text) => text.into(),
                Err(message) => {
                    fail(block.line, &message);
                    continue;
                }
            },
        };
        if block.says("irdl") {
            shared.dialect = Some(text);
            shared.dialect_file = Some(name.into());
            continue;
        }
        if block.says("pdll") {
            shared.patterns = Some(text);
            shared.patterns_file = Some(name.into());
            continue;
        }
        count += 1;
        let options = match options_of(engine, &block, &shared) {
            Ok(options) => options,
            Err(message) => {
                fail(block.line, &message);
                continue;
            }
        };
        let report = engine.run_file(name, &text, &options, host);
        match (report.success, block.says("invalid"), stated) {
            (true, true, _) => fail(block.line, "this example is marked `invalid`, but it is accepted"),
            (false, false, _) => {
                fail(block.line, "this example fails");
                errors.extend(report.diagnostics.into_iter().map(|diagnostic| diagnostic.rendered));
            }
            (true, false, Some(stated)) => {
                let output = report.output.unwrap_or_default();
                if let Some(index) = first_difference(&stated.text, &output) {
                    let message =
                        format!("the example no longer gives this output, but:\n{}", output.trim_end());
                    fail(stated.line + 1 + index, &message);
                }
            }
            _ => {}
        }
    }
    count
}

/// The options of the command, with the definitions so far, and with the passes and the flags of the block's fence.
fn options_of(engine: &Engine, block: &Block, shared: &Options) -> Result<Options, String> {
    let mut own = Invocation { options: shared.clone(), ..Invocation::default() };
    let Some(pipeline) = block.pipeline() else { return Ok(own.options) };
    let line = CommandLine::read_for(engine, pipeline);
    own.options.pipeline = if line.is_command {
        outline::join(&Vec::from_iter(line.steps.into_iter().map(|step| step.text)), ",")
    } else {
        pipeline.into()
    };
    for argument in flags::arguments(&line.flags) {
        if let Argument::Flag(flag, value) = argument {
            flag.apply(&mut own, value)?;
        }
    }
    Ok(own.options)
}

/// The path of a file that a document names.
fn beside(document: &str, file: &str) -> String {
    std::path::Path::new(document).with_file_name("").join(file).to_string_lossy().into()
}

/// The index of the first line that differs by more than space at its end.
fn first_difference(stated: &str, actual: &str) -> Option<usize> {
    let [stated, actual] =
        [stated, actual].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
    (0..stated.len().max(actual.len())).find(|&index| stated.get(index) != actual.get(index))
}
