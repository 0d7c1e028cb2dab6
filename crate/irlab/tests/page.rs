//! What the page is told of a run and of a text.

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use irlab::Options;
use irlab::page::{self, Exploration};

struct Still;

impl irlab::Host for Still {
    fn read(&self, _: &str) -> Result<Cow<'_, str>, String> {
        Err("no files".into())
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

fn options(pipeline: &str) -> Options {
    let mut options = Options::default();
    (options.pipeline, options.keep_names, options.lenient) = (pipeline.into(), true, true);
    options
}

/// Each chunk of each file test that runs passes, with those passes.
fn cases() -> Vec<(String, String)> {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").read_dir().unwrap();
    let files = folders.flat_map(|folder| folder.unwrap().path().read_dir().into_iter().flatten());
    let mut cases = Vec::new();
    for path in
        files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("mlir".as_ref()))
    {
        let text = std::fs::read_to_string(path).unwrap();
        let lines = text.lines().filter(|line| line.starts_with("// RUN:"));
        for steps in lines.map(|line| irlab::CommandLine::read(line).steps).filter(|steps| !steps.is_empty())
        {
            let pipeline = Vec::from_iter(steps.into_iter().map(|step| step.text)).join(",");
            cases.extend(text.split("// -----").map(|chunk| (chunk.to_owned(), pipeline.clone())));
        }
    }
    cases
}

#[test]
fn each_step_leads_to_the_next_and_the_last_is_the_result() {
    let mut seen = 0;
    for (source, pipeline) in cases() {
        let Some(result) = irlab::run(&source, &options(&pipeline)).output else { continue };
        let mut exploration = Exploration::new(&source, &options(&pipeline), &Still);
        let mut text = exploration.stage(0).before;
        for (stage, steps) in exploration.stages().into_iter().map(|stage| stage.steps).enumerate() {
            // Going back and forth must not matter, and long stages are only sampled.
            for step in (0..steps).rev().step_by(1 + steps / 12) {
                let change = exploration.step_change(stage, step).unwrap();
                assert!(!change.after.contains("<<UNKNOWN"), "{pipeline}:\n{}", change.after);
                assert!(step > 0 || change.before == text, "{pipeline}:\n{source}");
                seen += 1;
            }
            text = exploration.stage(stage).after;
        }
        assert_eq!(text.trim_end(), result.trim_end(), "{pipeline}");
    }
    assert!(seen > 300, "only {seen} steps");
}

const BROKEN: &str = "// é😀
func.func @f(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  %oops = arith.muli %y,
  scf.execute_region {
    %inner = call @f(%y) : (i32) -> i32
    scf.yield
  }
  return %
}
func.func @g(%x: f32) { return }";

fn offset(needle: &str) -> usize {
    BROKEN[..BROKEN.find(needle).unwrap()].encode_utf16().count()
}

#[test]
fn names_are_found_in_broken_text() {
    let x = page::look_up(BROKEN, "", offset("%x, ") + 1).unwrap();
    assert_eq!((&*x.code, x.definition.unwrap()[0], x.mentions.len()), ("%x : i32", offset("%x: i32"), 3));
    assert_eq!(page::look_up(BROKEN, "", offset("%y,")).unwrap().mentions.len(), 3);
    assert_eq!(page::look_up(BROKEN, "", offset("@f(%y")).unwrap().code, "func.func @f(%x: i32) -> i32");
    assert!(page::look_up(BROKEN, "", offset("addi")).unwrap().syntax.unwrap().contains("$lhs"));
}

#[test]
fn completions_fit_their_place() {
    let labels =
        |at| Vec::from_iter(page::complete(BROKEN, "", at).options.into_iter().map(|option| option.label));
    assert_eq!(labels(offset("%\n}") + 1), ["%oops", "%y", "%x"]);
    assert!(labels(offset("addi")).contains(&"arith.addf".into()));
    assert!(labels(offset("f32") + 1).contains(&"f64".into()));
    assert!(labels(offset("é")).is_empty());
}

#[test]
fn formatting_keeps_comments_and_broken_ops() {
    let messy = "\n// a\nfunc.func @f( %x:i32 ,%p: !a.b<1,  2> )->i32 {   // b\n\n\n\t%y=foo  %x,%x\n: i32\n  ^bb1:\nif {\n// c\n} else {\nx\n}\n}";
    let tidy = "// a\nfunc.func @f(%x:i32, %p: !a.b<1,  2>) -> i32 {  // b\n\n  %y = foo %x, %x\n    : i32\n^bb1:\n  if {\n    // c\n  } else {\n    x\n  }\n}\n";
    assert_eq!(page::format(messy), tidy);
    assert_eq!(page::format(tidy), tidy);
}

#[test]
fn formatting_changes_no_meaning() {
    for (source, _) in cases() {
        let output = |text: &str| irlab::run(text, &options("")).output;
        assert_eq!(output(&page::format(&source)), output(&source));
    }
}

#[test]
fn former_names_come_with_a_fix() {
    for (line, mended) in [
        ("func @f() {}", "func.func @f() {}"),
        (
            "func.func @f() { %y = constant 1 : i8\nreturn }",
            "func.func @f() { %y = arith.constant 1 : i8\nreturn }",
        ),
        ("%y = mulf %x, %x : f32", "%y = arith.mulf %x, %x : f32"),
        ("%y = arith.adi %x, %x : i8", "%y = arith.addi %x, %x : i8"),
        ("%y = std.load %m[] : memref<i8>", "%y = memref.load %m[] : memref<i8>"),
        (
            "%y = \"arith.maxf\"(%x, %x) : (f32, f32) -> f32",
            "%y = \"arith.maximumf\"(%x, %x) : (f32, f32) -> f32",
        ),
        ("%y = linalg.init_tensor [4, %n] : tensor<4x?xf32>", "%y = tensor.empty(%n) : tensor<4x?xf32>"),
    ] {
        let fix = irlab::run(line, &options("")).diagnostics.into_iter().find_map(|it| it.fix).expect(line);
        assert_eq!([&line[..fix.from], &fix.text, &line[fix.to..]].concat(), mended);
    }
}
