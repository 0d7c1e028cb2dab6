//! The flags of `irlab-opt`, and the one place where they are read.

use irlab_engine::SPLIT_MARKER;
use irlab_engine::file_check::DEFAULT_PREFIX;
use irlab_engine::pipeline::outline;

use super::invocation::Invocation;
use crate::VerifyDiagnostics;

pub(super) struct Flag {
    pub name: &'static str,
    pub takes: Takes,
    pub help: &'static str,
}

type Setter = fn(&mut Invocation, &str) -> Result<(), &'static str>;

pub(super) enum Takes {
    /// Nothing, or `=true` or `=false`.
    Switch(fn(&mut Invocation, bool)),
    /// A value after `=` or in the next word. The setter's error says what is wanted.
    Value(&'static str, Setter),
    /// A value after `=`, or else the empty one.
    OptionalValue(&'static str, Setter),
}

macro_rules! switch {
    ($name:literal, $($field:ident).+, $help:literal) => {
        Flag { name: $name, takes: Takes::Switch(|call, on| call.$($field).+ = on), help: $help }
    };
}

macro_rules! valued {
    ($takes:ident $name:literal = $kind:literal, |$call:ident, $value:ident| $set:expr, $help:literal) => {{
        let set: Setter = |$call, $value| {
            $set;
            Ok(())
        };
        Flag { name: $name, takes: Takes::$takes($kind, set), help: $help }
    }};
}

#[rustfmt::skip]
pub(super) const FLAGS: &[Flag] = &[
    valued!(Value "o" = "FILE", |call, file| call.output = (file != "-").then(|| file.into()),
        "Write the result to this file. A failed run leaves it as it was"),
    valued!(Value "pass-pipeline" = "PIPELINE", |call, text| call.options.pipeline = anchored(text)?,
        "Run these passes, as in `builtin.module(func.func(cse),symbol-dce)`. Also `-p`"),
    switch!("dump-pass-pipeline", options.dump_pipeline, "Log the pipeline, with every option of its passes"),
    switch!("run-reproducer", options.run_reproducer, "First run the pipeline that the input carries"),
    valued!(Value "irdl-file" = "FILE", |call, file| call.options.dialect_file = only(&call.options.dialect_file, file)?,
        "Load the dialects that this file defines in IRDL"),
    valued!(Value "patterns" = "FILE", |call, file| call.options.patterns_file = only(&call.options.patterns_file, file)?,
        "Load patterns, in PDLL or as `pdl` ops"),
    switch!("allow-unregistered-dialect", options.allow_unregistered_dialect,
        "Accept ops, types and attributes of unknown dialects"),
    switch!("lenient", options.lenient, "Read the custom syntax of unknown dialects, and fragments"),
    valued!(Value "assume-pure" = "DIALECTS", |call, list| call.options.assume_pure.extend(names(list)),
        "Let passes remove and merge the ops of these unknown dialects. Implies `--lenient`"),
    switch!("no-implicit-module", options.no_implicit_module, "Do not wrap the top-level ops in a module"),
    switch!("keep-names", options.keep_names, "Keep the source's value and block names through passes"),
    switch!("verify-each", options.verify_each, "Verify the IR after each pass (on by default)"),
    switch!("verify-roundtrip", options.verify_roundtrip, "Check that the input reads back from its generic form as the same"),
    valued!(OptionalValue "split-input-file" = "MARKER", |call, text| call.options.split_marker = marker(text),
        "Cut the input at `// -----`, and process each chunk by itself"),
    switch!("split-as-pasted", options.split_as_pasted,
        "Cut the input only at lines that are just `// -----`, or into the dumps of a log"),
    valued!(Value "output-split-marker" = "MARKER", |call, text| call.options.output_split_marker = text.into(),
        "Print this line between the results of two chunks"),
    valued!(OptionalValue "verify-diagnostics" = "only-expected",
        |call, text| call.options.verify_diagnostics = verification(text)?,
        "Check diagnostics against the input's `expected-*` comments"),
    valued!(OptionalValue "run" = "NAME", |call, name| call.options.run = Some(if name.is_empty() { "main" } else { name }.into()),
        "After the passes, run this function, or `main`, in place of printing the IR"),
    valued!(Value "args" = "LIST", |call, list| call.options.args = list.into(),
        "The arguments for `--run`, as attributes with commas"),
    switch!("check-meaning", options.check_meaning,
        "Compare what the program does before and after each pass, or in the stages of a log"),
    valued!(Value "compare" = "FILE", |call, file| call.options.compare_file = only(&call.options.compare_file, file)?,
        "Compare what the input does with what the program in this file does"),
    valued!(OptionalValue "file-check" = "PREFIXES", |call, list| call.options.file_check.extend(prefixes(list)?),
        "Hold the result against the input's `CHECK` lines, or those with these prefixes"),
    valued!(OptionalValue "write-checks" = "PREFIX", |call, prefix| call.write_checks = prefixes(prefix)?.into_iter().next(),
        "Print the input, with `CHECK` lines that are made from the result"),
    valued!(OptionalValue "reduce" = "COMMAND", |call, command| call.reduce = Some(command.into()),
        "Print a small program that fails in the same way, or on which this command, given it as `$1`, exits with 0"),
    switch!("mlir-to-llvmir", options.print_llvm_ir, "Print the result as LLVM IR"),
    switch!("mlir-print-op-generic", options.print_generic, "Print every op in generic form"),
    switch!("mlir-print-debuginfo", options.print_debuginfo, "Print locations"),
    switch!("mlir-print-local-scope", options.print_local_scope, "Print no aliases"),
    valued!(Value "mlir-elide-elementsattrs-if-larger" = "COUNT",
        |call, count| call.options.elide_elements_above = Some(count.parse().or(Err("a whole number"))?),
        "Leave out the data of constants that have more elements"),
    valued!(Value "mlir-print-elementsattrs-with-hex-if-larger" = "COUNT", |call, count| call.options.hex_elements_above = Some(count_or_never(count)?),
        "Print constants that have more elements as hex strings; with -1, none"),
    valued!(Value "mlir-elide-resource-strings-if-larger" = "LENGTH", |call, length| call.options.elide_resources_above = Some(length.parse().or(Err("a whole number"))?),
        "Leave out the resources whose text is longer"),
    switch!("mlir-print-skip-regions", options.print_skip_regions, "Print each region as `{...}`"),
    switch!("mlir-print-value-users", options.print_value_users, "Print comments that say who uses each value"),
    switch!("mlir-print-unique-ssa-ids", options.print_unique_ids, "Use no value's number twice"),
    switch!("mlir-use-nameloc-as-prefix", options.print_location_names, "Name values after the names in their locations"),
    valued!(Value "mlir-print-ir-before" = "PASSES", |call, list| call.options.print_ir_before.extend(names(list)),
        "Log the IR before each of these passes"),
    valued!(Value "mlir-print-ir-after" = "PASSES", |call, list| call.options.print_ir_after.extend(names(list)),
        "Log the IR after each of these passes"),
    switch!("mlir-print-ir-before-all", options.print_ir_before_all, "Log the IR before every pass"),
    switch!("mlir-print-ir-after-all", options.print_ir_after_all, "Log the IR after every pass"),
    switch!("mlir-print-ir-after-change", options.print_ir_after_change,
        "Log the IR after a pass only if the pass changed it"),
    switch!("mlir-print-ir-after-failure", options.print_ir_after_failure,
        "Log the IR after a pass only if the pass failed"),
    switch!("mlir-print-ir-module-scope", options.print_ir_module_scope,
        "Log the top-level op, whichever op a pass runs on"),
    switch!("trace-rewrites", options.trace_rewrites, "Log each fold, pattern and rollback"),
    switch!("mlir-timing", options.timing, "Log the time that each pass takes"),
    switch!("mlir-pass-statistics", options.pass_statistics, "Log what each pass counts"),
    Flag { name: "mlir-disable-threading", takes: Takes::Switch(|_, _| ()), help: "Do nothing: irlab uses one thread" },
    switch!("check-docs", check_docs, "Run the `mlir` blocks of the given documents, as live examples do"),
    switch!("show-dialects", show_dialects, "List the dialects"),
    switch!("list-passes", list_passes, "List the passes and their options"),
    switch!("help", help, "Print this text"),
    switch!("version", version, "Print the version"),
];

fn anchored(text: &str) -> Result<String, &'static str> {
    let is_fine = text.trim().is_empty() || outline::unwrap_anchor(text).is_some();
    is_fine
        .then(|| text.into())
        .ok_or("passes wrapped in the op that they run on, such as `builtin.module(cse)`")
}

fn only(earlier: &Option<String>, file: &str) -> Result<Option<String>, &'static str> {
    if earlier.is_none() { Ok(Some(file.into())) } else { Err("one file") }
}

fn count_or_never(text: &str) -> Result<u64, &'static str> {
    if text == "-1" { Ok(u64::MAX) } else { text.parse().or(Err("a whole number, or -1")) }
}

fn marker(text: &str) -> Option<String> {
    Some(if text.is_empty() { SPLIT_MARKER } else { text }.into())
}

fn verification(text: &str) -> Result<Option<VerifyDiagnostics>, &'static str> {
    match text {
        "all" => Ok(Some(VerifyDiagnostics::All)),
        "only-expected" => Ok(Some(VerifyDiagnostics::OnlyExpected)),
        _ => Ok(boolean(text).ok_or("`all` or `only-expected`")?.then_some(VerifyDiagnostics::All)),
    }
}

fn names(list: &str) -> impl Iterator<Item = String> {
    list.split(',').map(|name| name.trim().into())
}

fn prefixes(list: &str) -> Result<Vec<String>, &'static str> {
    let all = Vec::from_iter(names(if list.is_empty() { DEFAULT_PREFIX } else { list }));
    let is_valid = |prefix: &String| {
        !prefix.is_empty() && prefix.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    if all.iter().all(is_valid) { Ok(all) } else { Err("prefixes of letters, digits, `-` and `_`") }
}

fn boolean(text: &str) -> Option<bool> {
    match text {
        "" | "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

pub(super) enum Argument<'a> {
    File(&'a str),
    Flag(&'static Flag, Option<&'a str>),
    /// Any other flag, with its options. It may name a pass.
    Pass(&'a str, &'a str),
}

/// Sorts words into files, flags with their values, and passes.
pub(super) fn arguments(words: &[String]) -> Vec<Argument<'_>> {
    let mut arguments = Vec::new();
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match word.strip_prefix("--").or(word.strip_prefix('-')) {
            _ if word == "--" => arguments.extend(words.by_ref().map(Argument::File)),
            None | Some("") => arguments.push(Argument::File(word)),
            Some(flag) => {
                let (name, value) =
                    flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
                let name = match name {
                    "h" => "help",
                    "p" => "pass-pipeline",
                    _ => name,
                };
                arguments.push(match FLAGS.iter().find(|flag| flag.name == name) {
                    Some(flag @ Flag { takes: Takes::Value(..), .. }) => {
                        Argument::Flag(flag, value.or_else(|| words.next()))
                    }
                    Some(flag) => Argument::Flag(flag, value),
                    None => Argument::Pass(name, value.unwrap_or_default()),
                });
            }
        }
    }
    arguments
}

impl Flag {
    pub fn spelling(&self) -> String {
        format!("{}{}", if self.name.len() == 1 { "-" } else { "--" }, self.name)
    }

    pub fn apply(&self, call: &mut Invocation, value: Option<&str>) -> Result<(), String> {
        let text = value.unwrap_or_default();
        let outcome = match self.takes {
            Takes::Switch(set) => boolean(text).map(|on| set(call, on)).ok_or("`true` or `false`"),
            Takes::Value(kind, _) if value.is_none() => {
                return Err(format!("`{0}` needs a value: `{0}={kind}`", self.spelling()));
            }
            Takes::Value(_, set) | Takes::OptionalValue(_, set) => set(call, text),
        };
        outcome.map_err(|wanted| format!("`{}` takes {wanted}, not `{text}`", self.spelling()))
    }
}
