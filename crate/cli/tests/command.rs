//! What `irlab-opt` does with files, streams and its exit status.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const GOOD: &str = "module {\n  func.func private @f()\n}\n";
const BAD: &str = "module {\n  `\n}\n";

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files.iter() {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_irlab-opt"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

fn run(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    let done = command(folder, arguments).output().unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8(done.stdout).unwrap(),
        String::from_utf8(done.stderr).unwrap(),
    )
}

#[test]
fn only_a_good_run_replaces_the_output_file() {
    let folder = folder(&[("good", GOOD.as_bytes()), ("bad", BAD.as_bytes()), ("out", b"old")]);
    let out = || fs::read_to_string(folder.path().join("out")).unwrap();
    let (code, _, errors) = run(&folder, "bad -o out");
    assert!(errors.starts_with("bad:2:3: error: "), "{errors}");
    assert_eq!((code, out().as_str()), (1, "old"));
    assert_eq!(run(&folder, "good -o out"), (0, String::new(), String::new()));
    assert_eq!(out(), format!("{GOOD}\n"));
    assert_eq!(run(&folder, "good -o -").1, out());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn output_goes_through_a_link() {
    let folder = folder(&[("good", GOOD.as_bytes()), ("target", b"old")]);
    std::os::unix::fs::symlink("target", folder.path().join("link")).unwrap();
    assert_eq!(run(&folder, "good -o link").0, 0);
    assert!(folder.path().join("link").is_symlink());
    assert_eq!(fs::read_to_string(folder.path().join("target")).unwrap(), format!("{GOOD}\n"));
}

#[cfg(unix)]
#[test]
fn output_reaches_those_who_share_the_file() {
    use std::io::Read;
    let folder = folder(&[("good", GOOD.as_bytes()), ("linked", b"old"), ("open", b"old")]);
    let path = |name: &str| folder.path().join(name);
    fs::hard_link(path("linked"), path("twin")).unwrap();
    assert_eq!(run(&folder, "good -o linked").0, 0);
    assert_eq!(fs::read_to_string(path("twin")).unwrap(), format!("{GOOD}\n"));

    // Standard output has such a link, and is held open by the shell.
    std::os::unix::fs::symlink("open", path("link")).unwrap();
    let mut held = fs::File::open(path("open")).unwrap();
    assert_eq!(run(&folder, "good -o link").0, 0);
    let mut text = String::new();
    held.read_to_string(&mut text).unwrap();
    assert_eq!(text, format!("{GOOD}\n"));
}

#[test]
fn a_file_from_windows_gives_the_same_result() {
    for text in [GOOD, BAD] {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = |order: fn(u16) -> [u8; 2]| Vec::from_iter(saved.encode_utf16().flat_map(order));
        let result = |bytes: &[u8]| run(&folder(&[("f", bytes)]), "f --mlir-print-debuginfo");
        let latin = [text.as_bytes(), b"\n// caf\xe9"].concat();
        for bytes in [saved.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes), &latin] {
            assert_eq!(result(bytes), result(text.as_bytes()));
        }
    }
}

#[test]
fn an_unreadable_input_is_named_with_its_cause() {
    let folder = folder(&[("latin", b"\nmodule @\"caf\xe9\" {}\n")]);
    let huge = fs::File::create(folder.path().join("huge")).unwrap();
    huge.set_len(irlab::MAX_INPUT_BYTES as u64 + 1).unwrap();
    for (file, cause) in [
        ("latin", "latin:2:13: error: these bytes are not UTF-8"),
        ("huge", "limit of 256 MiB"),
        ("absent", "`absent`"),
    ] {
        let (code, _, errors) = run(&folder, file);
        assert!(code == 1 && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_file_of_arguments_cannot_name_itself() {
    let (code, _, errors) = run(&folder(&[("flags", b"--cse @flags")]), "@flags");
    assert!(code == 1 && errors.contains("does `flags` name itself?"), "{errors}");
}

#[cfg(unix)]
#[test]
fn a_reduction_keeps_what_a_command_needs() {
    let program =
        "func.func @a() { return }\nfunc.func @b(%x: i1) { \"x.wanted\"(%x) {gone} : (i1) -> () return }";
    let folder = folder(&[("f", program.as_bytes())]);
    let reduce =
        |test: &str| command(&folder, "f --lenient").arg(format!("--reduce={test}")).output().unwrap();
    for test in ["grep -q x.wanted", "grep -q x.wanted \"$1\" </dev/null"] {
        let output = String::from_utf8(reduce(test).stdout).unwrap();
        assert_eq!(
            output,
            "module {\n  func.func @b() {\n    \"x.wanted\"() : () -> ()\n    return\n  }\n}\n"
        );
    }
    assert!(!reduce("grep -q absent").status.success());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = folder(&[]);
    let mut command = command(&folder, "-");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let done = child.wait_with_output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty());
}

#[test]
fn chunks_are_independent_and_lines_are_the_files() {
    let folder = folder(&[("f", [GOOD, BAD, GOOD].join("// -----\n").as_bytes())]);
    let (code, output, errors) = run(&folder, "f --split-input-file");
    assert_eq!((code, output), (1, format!("{GOOD}\n// -----\n// -----\n{GOOD}\n")));
    assert!(errors.starts_with("f:6:3: error: "), "{errors}");
}

#[test]
fn stale_examples_of_a_manual_are_found() {
    let example = |info: &str, text: &str| format!("```mlir{info}\n{text}```\n\n");
    let fresh = example(" pipeline=\"cse\"", GOOD) + &example(" output", GOOD) + &example(" invalid", BAD);
    let stale = example("", GOOD) + &example(" output", &GOOD.replace("@f", "@g")) + &example("", BAD);
    let folder = folder(&[
        ("fresh.md", (fresh + &example(" ignore", BAD)).as_bytes()),
        ("stale.md", stale.as_bytes()),
    ]);
    assert_eq!(run(&folder, "--check-docs fresh.md"), (0, "Examples checked: 2\n".into(), String::new()));
    let (code, _, errors) = run(&folder, "--check-docs fresh.md stale.md");
    assert!(code == 1 && errors.starts_with("stale.md:9:1: error: the example no longer gives"), "{errors}");
    assert!(errors.contains("stale.md:15:3: error: "), "{errors}");
}

#[test]
fn a_manual_is_checked_in_each_spelling_as_its_live_examples_run() {
    let sum = "%sum = arith.addi %a, %b : i32";
    let twice = "func.func private @f()";
    let mkdocs = format!(
        "```{{ .mlir pipeline=\"symbol-dce\" }}\n{twice}\n```\n\n```{{ .mlir .output }}\nmodule {{\n}}\n```\n\n\
         ```mlir\n{sum}\n```\n\n```{{ .mlir .ignore }}\noops\n```\n"
    );
    let sphinx = format!(
        ".. code-block:: mlir\n\n   // pipeline: symbol-dce\n   {twice}\n\n\
         .. code-block:: mlir\n   :class: output\n\n   module {{\n   }}\n\nText.\n\n.. code-block:: mlir\n\n   oops (\n"
    );
    let folder = folder(&[("a.md", mkdocs.as_bytes()), ("b.rst", sphinx.as_bytes()), ("c.md", b"Text.")]);
    assert_eq!(run(&folder, "--check-docs a.md"), (0, "Examples checked: 2\n".into(), String::new()));
    assert_eq!(run(&folder, "--check-docs a.md --lenient=false").0, 1);
    let (_, output, errors) = run(&folder, "--check-docs b.rst");
    assert!(
        output.ends_with("2\n") && errors.starts_with("b.rst:15:1: error: this example fails"),
        "{errors}"
    );
    let (code, _, errors) = run(&folder, "--check-docs c.md");
    assert!(code == 1 && errors.contains("no `mlir` block to check"), "{errors}");
}
