//! `--check-docs`: runs the examples of a Markdown file.

use irlab_engine::pipeline::outline;

use super::flags::{self, Argument};
use super::invocation::Invocation;
use crate::{CommandLine, Engine, Host, Options};

/// A fenced block of code.
struct Block<'a> {
    /// The line of the opening fence, from 1.
    line: usize,
    /// What follows the opening fence.
    info: &'a str,
    text: String,
    /// Whether only blank lines part it from the block before.
    is_adjacent: bool,
}

/// Checks each `mlir` block, writes what is wrong to `errors`, and counts the examples.
///
/// A block runs with the command's options and its fence's `pipeline="…"`. The word `ignore` leaves a
/// block out, and `invalid` says that it must be refused. An `irdl` or a `pdll` block is loaded for the
/// examples after it.
pub(super) fn check(
    engine: &Engine,
    name: &str,
    markdown: &str,
    call: &Invocation,
    host: &dyn Host,
    errors: &mut String,
) -> usize {
    let mut count = 0;
    let mut shared = call.options.clone();
    let is_read = |block: &Block| matches!(block.words().next(), Some("mlir" | "irdl" | "pdll"));
    let mut blocks = blocks(markdown).into_iter().filter(is_read).peekable();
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
        // The empty lines make diagnostics count lines as the Markdown file does.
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
    let Some(pipeline) = block.setting("pipeline") else { return Ok(own.options) };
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

impl Block<'_> {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.info.split([' ', '\t', ',']).filter(|word| !word.is_empty())
    }

    fn says(&self, word: &str) -> bool {
        self.words().any(|said| said == word)
    }

    fn setting(&self, name: &str) -> Option<&str> {
        let value = self.info.split_once(&format!("{name}="))?.1;
        match value.chars().next() {
            Some(quote @ ('"' | '\'')) => value[1..].split(quote).next(),
            _ => value.split_whitespace().next(),
        }
    }
}

/// The fenced blocks of a file, also those inside lists and quotations.
fn blocks(markdown: &str) -> Vec<Block<'_>> {
    const MARGIN: [char; 3] = [' ', '\t', '>'];
    let mut blocks = Vec::new();
    let mut lines = (1..).zip(markdown.trim_start_matches('\u{feff}').lines());
    let mut is_adjacent = false;
    while let Some((number, line)) = lines.next() {
        let opening = line.trim_start_matches(MARGIN);
        let info = opening.trim_start_matches(['`', '~']);
        let fence = &opening[..opening.len() - info.len()];
        if fence.len() < 3 || info.contains('`') {
            is_adjacent &= opening.is_empty();
            continue;
        }
        let closes = |line: &str| {
            let line = line.trim_matches(MARGIN);
            line.starts_with(fence) && line.trim_matches(['`', '~']).is_empty()
        };
        let margin = line.len() - opening.len();
        let mut text = String::new();
        for (_, line) in lines.by_ref().take_while(|(_, line)| !closes(line)) {
            let indent = line.len() - line.trim_start_matches(MARGIN).len();
            text.extend([&line[indent.min(margin)..], "\n"]);
        }
        blocks.push(Block { line: number, info: info.trim(), text, is_adjacent });
        is_adjacent = true;
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_fences_wherever_they_stand() {
        let text = "````md\n```mlir\n```\n````\n- a\n  ```mlir pipeline=\"a{b=1 c=2},d\"\r\n  x\n   y\n  ```\n\n> ~~~mlir\n> z";
        let blocks = blocks(text);
        let found: Vec<_> =
            blocks.iter().map(|block| (block.line, block.text.as_str(), block.is_adjacent)).collect();
        assert_eq!(found, [(1, "```mlir\n```\n", false), (6, "x\n y\n", false), (11, "z\n", true)]);
        assert_eq!(blocks[1].setting("pipeline"), Some("a{b=1 c=2},d"));
    }
}
