//! A command line as it stands in a tutorial, read into passes and flags.

use irlab_engine::pipeline::lacking::is_lacking_flag;
use irlab_engine::pipeline::outline;

use super::flags::{self, Argument};
use super::shell;
use crate::Engine;

/// Flags that say where text comes from and goes to, and so mean nothing away from a terminal.
const OF_THE_TERMINAL: &[&str] = &[
    "o",
    "irdl-file",
    "patterns",
    "help",
    "version",
    "list-passes",
    "show-dialects",
    "check-docs",
    "reduce",
    "write-checks",
];

/// How those flags of `mlir-opt` begin that irlab lacks and that are not passes.
const OTHER_FLAGS: &[&str] = &["mlir-", "debug", "dump-", "emit-", "load-", "log-", "print-ir-", "verify-"];

/// Other names of flags. Most that start with `mlir-` also had their name without it.
const ALIASES: &[(&str, &str)] = &[("passes", "pass-pipeline"), ("pass-timing", "mlir-timing")];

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
    /// Whether it named its tool, and so says all that the tool is to do.
    pub is_whole: bool,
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
    /// Reads the `*-opt` commands of a shell's line, or else a pipeline and any flags after it.
    pub fn read(text: &str) -> Self {
        Self::read_for(&Engine::default(), text)
    }

    /// The same, for an engine with more passes.
    pub fn read_for(engine: &Engine, text: &str) -> Self {
        let text = shell::as_typed(text);
        let mut line = Self::default();
        let (start, flags) = text.split_at(first_flag(&text).unwrap_or(text.len()));
        if is_pipeline(engine, start) {
            line.add_pipeline(engine, start);
            line.add_commands(engine, flags);
            return line;
        }
        line.add_commands(engine, &text);
        if !line.is_command {
            line.add_pipeline(engine, start);
            line.add_commands(engine, flags);
        }
        line
    }

    fn add_commands(&mut self, engine: &Engine, text: &str) {
        let mut takes_flags = true;
        for words in shell::commands(text).iter().filter(|words| !words.is_empty()) {
            let words: Vec<String> = words.iter().map(|word| present_spelling(word)).collect();
            // Flags on a line of their own go on with the command before them.
            if words[0].starts_with('-') {
                if takes_flags {
                    self.add_arguments(engine, &words);
                }
                continue;
            }
            if self.is_whole && words[0].contains("FileCheck") {
                self.add_prefixes(&words);
            }
            let tool = words.iter().position(|word| shell::is_opt_tool(word)).filter(|_| words.len() > 1);
            let tool = tool.or_else(|| names_a_pass(engine, &words).then_some(0));
            takes_flags = tool.is_some();
            if let Some(tool) = tool {
                self.is_whole = true;
                self.add_arguments(engine, after_launcher(&words[tool + 1..]));
            }
        }
    }

    /// The page looks for the default prefix anyway.
    fn add_prefixes(&mut self, words: &[String]) {
        let words = Vec::from_iter(words.iter().flat_map(|word| word.splitn(2, '=')));
        let given =
            words.windows(2).filter(|pair| pair[0].trim_start_matches('-').starts_with("check-prefix"));
        let prefixes = Vec::from_iter(given.map(|pair| pair[1]));
        if !prefixes.is_empty() {
            self.flags.push(format!("--file-check={}", prefixes.join(",")));
        }
    }

    fn add_arguments(&mut self, engine: &Engine, words: &[String]) {
        self.is_command = true;
        for argument in flags::arguments(words) {
            match argument {
                Argument::File(_) => {}
                Argument::Flag(flag, _) if OF_THE_TERMINAL.contains(&flag.name) => {}
                Argument::Flag(flag, value) if flag.name == "pass-pipeline" => {
                    self.add_pipeline(engine, value.unwrap_or_default());
                }
                Argument::Flag(flag, value) => {
                    let word = flag.spelling() + &value.map(|value| format!("={value}")).unwrap_or_default();
                    self.flags.retain(|earlier| *earlier != word);
                    self.flags.push(word);
                }
                Argument::Pass(name, _) if is_other_flag(engine, name) => {
                    self.ignored.push(format!("--{name}"))
                }
                Argument::Pass(name, options) => {
                    self.add_steps(engine, outline::steps_within(&outline::with_options(name, options), &[]))
                }
            }
        }
    }

    fn add_pipeline(&mut self, engine: &Engine, text: &str) {
        self.add_steps(engine, outline::steps(text));
    }

    fn add_steps(&mut self, engine: &Engine, steps: Vec<outline::Step>) {
        for outline::Step { text, name } in steps {
            self.steps.push(Step { known: engine.pass(&name).is_some(), text, name });
        }
    }
}

/// Where the first word starts that begins with a dash and is no part of a pass's options.
fn first_flag(text: &str) -> Option<usize> {
    let starts_word =
        |at: usize| text[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || c == ',');
    outline::outermost(text).find(|&(at, c)| c == '-' && starts_word(at)).map(|(at, _)| at)
}

/// Whether the text before the first flag is a list of passes, rather than a tool and its files.
fn is_pipeline(engine: &Engine, text: &str) -> bool {
    let Some(first) = outline::items(text).first().copied() else { return true };
    let name = outline::name_of(first);
    let is_anchor = name.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c));
    engine.pass(name).is_some() || is_anchor && outline::unwrap_anchor(first).is_some()
}

/// Whether a command has a pass among its flags, and so is an `*-opt` whatever its name.
fn names_a_pass(engine: &Engine, words: &[String]) -> bool {
    words.iter().filter(|word| word.starts_with('-')).any(|word| {
        let name = word.trim_start_matches('-').split('=').next().unwrap_or_default();
        engine.pass(name).is_some() || name == "pass-pipeline" && word.contains('(')
    })
}

/// `bazel run`, `cargo run` and debuggers hand on what follows `--`.
fn after_launcher(words: &[String]) -> &[String] {
    match words.iter().position(|word| word == "--") {
        Some(at) if words[at + 1..].iter().any(|word| word.starts_with('-')) => &words[at + 1..],
        _ => words,
    }
}

/// A word, with today's name for the flag that it may be.
fn present_spelling(word: &str) -> String {
    let flag = word.trim_start_matches('-').trim_end_matches(',');
    if !word.starts_with('-') || flag.is_empty() {
        return word.into();
    }
    let (name, value) = flag.split_at(flag.find('=').unwrap_or(flag.len()));
    let prefixed = format!("mlir-{name}");
    let name = match ALIASES.iter().find(|(alias, _)| *alias == name) {
        Some((_, present)) => present,
        None if flags::FLAGS.iter().any(|flag| flag.name == prefixed) => &*prefixed,
        None => name,
    };
    format!("--{name}{value}")
}

/// No pass has a capital letter, as `-O3` has, or a name of one letter.
fn is_other_flag(engine: &Engine, name: &str) -> bool {
    let is_odd = name.len() < 2 || name.starts_with(|c: char| c.is_ascii_uppercase());
    engine.pass(name).is_none()
        && (is_odd || is_lacking_flag(name) || OTHER_FLAGS.iter().any(|start| name.starts_with(start)))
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

    #[test]
    fn finds_the_passes_however_the_tool_is_started() {
        for text in [
            "bazel run -c opt //tools:x-opt --config=fast -- --cse --inline $PWD/a.mlir",
            "cargo run --bin irlab-opt -- a.mlir -cse -inline",
            "${MLIR_OPT} -cse -inline",
            "$(MLIR_OPT) a.mlir -cse | \"$OPT\" -inline",
            "%mlir_opt %s -cse -inline # -symbol-dce",
            "toyc a.mlir -O3 -cse -inline",
            "mlir-opt –cse —inline",
            "–cse\n—-inline",
            "mlir-opt a.mlir\n  -cse\n  -inline -- a.mlir",
            "xdsl-opt -p cse,inline %s",
            "mlir-opt -pass-pipeline=builtin.module\\(cse,inline\\)",
            "cse --inline",
            "cse,--inline",
            "cse\ninline",
            "any(cse,inline)",
        ] {
            assert_eq!(steps(text), ["cse", "inline"], "{text}");
        }
    }

    #[test]
    fn former_flags_are_not_passes() {
        let line =
            CommandLine::read("mlir-opt -print-ir-after-all -cse -print-ir-before=cse -print-ir-tree-dir=x");
        assert_eq!(line.steps.len(), 1);
        assert_eq!(line.flags, ["--mlir-print-ir-after-all", "--mlir-print-ir-before=cse"]);
        assert_eq!(line.ignored, ["--print-ir-tree-dir"]);
    }

    #[test]
    fn a_pass_on_nested_modules_stays_there() {
        for text in ["builtin.module(builtin.module(cse))", "builtin.module(any(cse))"] {
            assert_eq!(outline::join(&steps(text), ","), text);
        }
    }
}
