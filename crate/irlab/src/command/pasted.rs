//! A command line as it stands in a tutorial, read into passes and flags.

use super::flags::{self, Argument};
use super::pipeline;

/// How deep the anchors of a pipeline are opened. What lies deeper stays one step.
const MAX_DEPTH: usize = 8;

/// Flags that say where text comes from and goes to, and so mean nothing away from a terminal.
const OF_THE_TERMINAL: &[&str] =
    &["o", "irdl-file", "patterns", "help", "version", "list-passes", "show-dialects", "check-docs"];

/// How those flags of `mlir-opt` begin that irlab lacks and that are not passes.
const OTHER_FLAGS: &[&str] = &["mlir-", "debug", "dump-", "emit-", "load-", "log-", "verify-"];

/// What a pasted command line, or a pipeline, asks for.
///
/// ```
/// let line = irlab::CommandLine::read("$ mlir-opt in.mlir \\\n -cse --mlir-print-op-generic | less");
/// assert_eq!(line.steps[0].text, "cse");
/// assert_eq!(line.flags, ["--mlir-print-op-generic"]);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
#[cfg_attr(feature = "typescript", serde(rename_all = "camelCase"))]
pub struct CommandLine {
    /// Whether the text was a command line. If not, it was read as a pipeline.
    pub is_command: bool,
    /// The passes, in order.
    pub steps: Vec<Step>,
    /// The other flags, each as one word.
    pub flags: Vec<String>,
    /// The flags that irlab does not have.
    pub ignored: Vec<String>,
}

/// One pass of a pipeline.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct Step {
    /// The pass with its options and anchors, such as `func.func(canonicalize{top-down=false})`.
    pub text: String,
    /// The name of the pass.
    pub name: String,
    /// Whether irlab has such a pass.
    pub known: bool,
}

impl CommandLine {
    /// Reads the `*-opt` commands of a shell's line, or flags alone, or else a pipeline.
    pub fn read(text: &str) -> Self {
        let commands = shell_commands(text);
        let mut line = Self::default();
        for (index, words) in commands.iter().enumerate() {
            let is_tool = |word: &String| !word.starts_with('-') && is_opt_tool(word);
            match words.iter().position(is_tool) {
                Some(tool) if words.len() > 1 => line.add_arguments(&words[tool + 1..]),
                None if index == 0 && text.trim_start().starts_with('-') => line.add_arguments(words),
                _ => {}
            }
        }
        if !line.is_command {
            line.add_pipeline(text, &[]);
        }
        line
    }

    fn add_arguments(&mut self, words: &[String]) {
        self.is_command = true;
        for argument in flags::arguments(words) {
            match argument {
                Argument::File(_) => {}
                Argument::Flag(flag, _) if OF_THE_TERMINAL.contains(&flag.name) => {}
                Argument::Flag(flag, value) if flag.name == "pass-pipeline" => {
                    self.add_pipeline(value.unwrap_or_default(), &[]);
                }
                Argument::Flag(flag, value) => {
                    let word = flag.spelling() + &value.map(|value| format!("={value}")).unwrap_or_default();
                    self.flags.retain(|earlier| *earlier != word);
                    self.flags.push(word);
                }
                Argument::Pass(name, _) if OTHER_FLAGS.iter().any(|start| name.starts_with(start)) => {
                    self.ignored.push(format!("--{name}"));
                }
                Argument::Pass(name, options) => {
                    self.add_pipeline(&pipeline::with_options(name, options), &[])
                }
            }
        }
    }

    fn add_pipeline(&mut self, text: &str, anchors: &[&str]) {
        let list = match pipeline::unwrap_anchor(text) {
            Some(("builtin.module", list)) if anchors.is_empty() => list,
            _ => text,
        };
        for item in pipeline::items(list) {
            match pipeline::unwrap_anchor(item).filter(|_| anchors.len() < MAX_DEPTH) {
                Some((anchor, list)) => self.add_pipeline(list, &[anchors, &[anchor]].concat()),
                None => self.steps.push(Step::new(item, anchors)),
            }
        }
    }
}

impl Step {
    fn new(pass: &str, anchors: &[&str]) -> Self {
        let name = pass.split(['{', '(']).next().unwrap_or_default().trim();
        let text = anchors.iter().rfold(pass.to_owned(), |inner, anchor| format!("{anchor}({inner})"));
        Self { text, name: name.into(), known: flags::is_pass(name) }
    }
}

fn is_opt_tool(word: &str) -> bool {
    let name = word.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    name.ends_with("-opt") && !name.contains([',', '(', '{', '='])
}

/// Splits text as a shell does, into commands and their words. Nothing is expanded.
fn shell_commands(text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\r\n", "\n").replace(['“', '”'], "\"").replace(['‘', '’'], "'");
    // A line that ends in `\` goes on, also where a lit test starts the next one with `// RUN:`.
    let mut joined = String::new();
    for line in text.lines().map(|line| line.split_once("RUN:").map_or(line, |(_, rest)| rest).trim_end()) {
        joined.extend(line.strip_suffix('\\').map_or([line, "\n"], |start| [start, " "]));
    }

    let (mut commands, mut words) = (Vec::new(), Vec::new());
    let (mut word, mut quote) = (None::<String>, None);
    for c in joined.chars() {
        match (c, quote) {
            (_, Some(open)) if c == open => quote = None,
            ('"' | '\'', None) => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            ('|' | ';' | '&' | '\n', None) => {
                words.extend(word.take());
                commands.push(std::mem::take(&mut words));
            }
            (_, None) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    commands.push(words);
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(text: &str) -> Vec<String> {
        let mark = |step: Step| if step.known { step.text } else { format!("?{}", step.text) };
        CommandLine::read(text).steps.into_iter().map(mark).collect()
    }

    #[test]
    fn reads_a_tutorial() {
        let text = "$ cat a.mlir | build/bin/mlir-opt-22 -o out.mlir \\  \r\n  --canonicalize=\"top-down=false a=2\" \
            --mlir-print-op-generic -debug-only=x 2>&1 \\\n | toy-opt -tile --cse > b.mlir | mlir-translate --to-x";
        assert_eq!(steps(text), ["canonicalize{top-down=false a=2}", "?tile", "cse"]);
        let line = CommandLine::read(text);
        assert_eq!(line.flags, ["--mlir-print-op-generic"]);
        assert_eq!(line.ignored, ["--debug-only"]);
    }

    #[test]
    fn opens_nested_pipelines() {
        let text =
            "// RUN: mlir-opt %s \\\n// RUN: -pass-pipeline 'builtin.module(func.func(cse, x{a=1,2}), cse)'";
        assert_eq!(steps(text), ["func.func(cse)", "?func.func(x{a=1,2})", "cse"]);
        assert_eq!(steps("cse, func.func(cse"), ["cse", "?func.func(cse"]);
        assert_eq!(steps("--cse -symbol-dce"), ["cse", "symbol-dce"]);
        assert_eq!(steps(&format!("{}cse{}", "a(".repeat(9999), ")".repeat(9999))).len(), 1);
    }
}
