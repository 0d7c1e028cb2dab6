//! One test for each `.mlir` file under the workspace's `tests/`. It runs the file's `RUN:` lines.
//!
//! A line is a pipe of `irlab-opt`, `FileCheck` and `not`, with `<`, `>` and `2>&1`. `%s` is the file, `%S`
//! its folder and `%t` a scratch file. Each command is also run with `--check-meaning`.

mod self_test;

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join("tests");
    let mut files = Vec::new();
    find_files(&root, &mut files);
    files.sort();
    let trial = |file: PathBuf| {
        let name = file.strip_prefix(&root).unwrap().display().to_string();
        Trial::test(name, move || run_file(&file))
    };
    let own = Trial::test("the runner itself", self_test::run);
    libtest_mimic::run(&Arguments::from_args(), files.into_iter().map(trial).chain([own]).collect())
        .exit_code()
}

fn find_files(folder: &Path, files: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            find_files(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "mlir") {
            files.push(path);
        }
    }
}

fn run_file(file: &Path) -> Result<(), Failed> {
    let text = String::from_utf8_lossy(&fs::read(file)?).into_owned();
    let lines: Vec<_> = text.lines().filter_map(|line| Some(line.split_once("// RUN:")?.1.trim())).collect();
    if lines.is_empty() {
        return Err("the file has no RUN line".into());
    }
    let scratch = tempfile::tempdir()?;
    let places = [("%s", file), ("%S", file.parent().unwrap()), ("%t", &scratch.path().join("t"))];
    let substitute = |word: String| {
        places.iter().fold(word, |word, (name, path)| word.replace(name, &path.to_string_lossy()))
    };
    for line in lines.join("\n").replace("\\\n", " ").lines() {
        let words: Vec<_> =
            shlex::split(line).ok_or("a quote is open")?.into_iter().map(substitute).collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let piped = words.split(|word| *word == "|").try_fold(String::new(), run_command);
        piped.map_err(|failure| format!("RUN: {line}\n{}", failure.message().unwrap_or_default()))?;
    }
    Ok(())
}

/// Runs one command of a pipe, and gives its output.
fn run_command(mut input: String, words: &[&str]) -> Result<String, Failed> {
    let mut command = Vec::new();
    let mut target = None;
    let mut merges_errors = false;
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        match word {
            "2>&1" => merges_errors = true,
            "<" => input = fs::read_to_string(words.next().ok_or("`<` needs a file")?)?,
            ">" => target = words.next(),
            _ => command.push(word),
        }
    }
    let must_fail = command.first() == Some(&"not");
    let (success, mut output, errors) = match &command[usize::from(must_fail)..] {
        ["irlab-opt", arguments @ ..] => {
            if !must_fail {
                check_meaning(arguments, &input)?;
            }
            irlab_opt(arguments, &input)?
        }
        ["FileCheck", arguments @ ..] => {
            let failure = file_check(arguments, input)?;
            (failure.is_none(), String::new(), failure.unwrap_or_default())
        }
        other => return Err(format!("cannot run {other:?}").into()),
    };
    if success == must_fail {
        return Err(if must_fail { format!("it should have failed:\n{output}") } else { errors }.into());
    }
    if merges_errors {
        output.insert_str(0, &errors);
    }
    if let Some(target) = target {
        fs::write(target, std::mem::take(&mut output))?;
    }
    Ok(output)
}

/// The passes of a command must keep the meaning, unless it asks for a change.
fn check_meaning(arguments: &[&str], input: &str) -> Result<(), Failed> {
    let is_exempt = |word: &&str| {
        *word == "-o"
            || [
                "replace-type",
                "parallel-reductions",
                "--patterns",
                "--run",
                "--compare",
                "--reduce",
                "meaning",
            ]
            .iter()
            .any(|part| word.contains(part))
    };
    if arguments.iter().any(is_exempt) {
        return Ok(());
    }
    let (_, _, errors) = irlab_opt(&[&["--check-meaning"], arguments].concat(), input)?;
    if errors.contains("changes the meaning") { Err(errors.into()) } else { Ok(()) }
}

fn irlab_opt(arguments: &[&str], input: &str) -> Result<(bool, String, String), Failed> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let done = Command::new(env!("CARGO_BIN_EXE_irlab-opt")).args(arguments).stdin(stdin).output()?;
    let output = String::from_utf8(done.stdout)?;
    let errors = String::from_utf8(done.stderr)?;
    match done.status.code() {
        Some(code @ (0 | 1)) => Ok((code == 0, output, errors)),
        _ => Err(format!("irlab-opt crashed, {}:\n{errors}", done.status).into()),
    }
}

/// Gives the failure of the checks, if there is one.
fn file_check(arguments: &[&str], mut input: String) -> Result<Option<String>, Failed> {
    let mut file = None;
    let mut prefixes = Vec::new();
    let mut never = Vec::new();
    let mut arguments = arguments.iter().copied();
    while let Some(argument) = arguments.next() {
        if !argument.starts_with('-') {
            file = Some(argument);
            continue;
        }
        let (flag, value) = argument.split_once('=').or_else(|| Some((argument, arguments.next()?))).unzip();
        match (flag.map(|flag| flag.trim_start_matches('-')), value) {
            (Some("check-prefix" | "check-prefixes"), Some(value)) => prefixes.extend(value.split(',')),
            (Some("implicit-check-not"), Some(value)) => never.push(value),
            (Some("input-file"), Some(value)) => input = fs::read_to_string(value)?,
            _ => return Err(format!("FileCheck has no flag {argument} here").into()),
        }
    }
    if prefixes.is_empty() {
        prefixes.push("CHECK");
    }
    let checks = fs::read_to_string(file.ok_or("FileCheck needs a file")?)?;
    let failure =
        irlab_engine::file_check::file_check(&checks, &prefixes, &never, &input).failures.into_iter().next();
    Ok(failure.map(|failure| {
        let line = checks[..failure.range.unwrap_or_default().end].lines().count();
        format!(
            "line {line}: {}\n{}\nThe input was:\n{input}",
            failure.message,
            failure.note.unwrap_or_default()
        )
    }))
}
