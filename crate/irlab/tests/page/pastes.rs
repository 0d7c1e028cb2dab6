//! Pipelines as they are typed, and as files name them.

use irlab::setup::{Choice, Setup, named_pipelines};
use irlab::{Engine, Severity};

use crate::options;

/// A step that starts with `!` is switched off.
fn setup(steps: &str, flags: &[&str]) -> Setup {
    let choice =
        |step: &str| Choice { text: step.trim_start_matches('!').into(), enabled: !step.starts_with('!') };
    Setup {
        steps: steps.split_whitespace().map(choice).collect(),
        flags: flags.iter().map(|&it| it.into()).collect(),
    }
}

#[test]
fn typing_keeps_what_is_switched_off_and_the_flags() {
    let generic = ["--mlir-print-op-generic"];
    let old = setup("!x a !y b c !z", &generic);
    for (typed, steps) in [
        ("a,b,c,d", "!x a !y b c !z d"),
        ("d,a,b,c", "!x d a !y b c !z"),
        ("a,c", "!x a !y c !z"),
        ("", "!x !y !z"),
        ("--cse", "!x cse !y !z"),
    ] {
        assert_eq!(old.retype(&Engine::default(), typed).setup, setup(steps, &generic), "{typed}");
    }
    assert_eq!(old.retype(&Engine::default(), "--cse --lenient").setup.flags, [generic[0], "--lenient"]);
    assert_eq!(old.retype(&Engine::default(), "mlir-opt --cse --lenient").setup.flags, ["--lenient"]);
}

#[test]
fn each_run_line_is_offered_once() {
    let source = "// RUN: mlir-opt %s -cse | FileCheck %s\n// RUN: diff a b\n// RUN: mlir-opt %s \\\n\
        // RUN:   -cse\n// RUN: x-opt %s -verify-diagnostics -x-tile -convert-scf-to-std\n\
        {-# external_resources: { mlir_reproducer: { pipeline: \"builtin.module(inline{default-pipeline=\\22\\22})\" } } #-}";
    let named = named_pipelines(&Engine::default(), source);
    let found = Vec::from_iter(named.into_iter().map(|it| (it.line, it.setup)));
    let wanted = [(6, "inline{default-pipeline=\"\"}"), (1, "cse"), (5, "!x-tile convert-scf-to-cf")];
    assert_eq!(found, wanted.map(|(line, steps)| (line, setup(steps, &[]))));
}

#[test]
fn a_ruler_does_not_split() {
    let source = "func.func private @g() { return }\n// ------------\nfunc.func @f() {\ncall @g() : () -> ()\nreturn\n}";
    let mut options = options("symbol-dce");
    options.split_as_pasted = true;
    let report = irlab::run(source, &options);
    assert!(report.chunks.is_empty() && report.output.unwrap().contains("private @g"));

    let report = irlab::run(&format!("?\n// -----\n{source}"), &options);
    let places = Vec::from_iter(report.chunks.iter().map(|it| (it.line, it.output_line, it.output_lines)));
    assert_eq!(places, [(1, 1, 0), (3, 2, 10)]);
}

#[test]
fn passes_run_on_a_foreign_op_that_uses_nothing_from_outside() {
    let function = "util.func @f(%x: i8) {\n%dead = arith.addi %x, %x : i8\n%two = arith.constant 2 : i8\n\
        %four = arith.addi %two, %two : i8\nutil.return %four\n}";
    let output = irlab::run(function, &options("util.func(canonicalize,cse)")).output.unwrap();
    assert!(!output.contains("addi") && output.find("util.func") < output.find("constant 4"), "{output}");
    let open = "%x = a.value\na.region {\na.use %x\n}";
    assert!(!irlab::run(open, &options("a.region(cse)")).success);
}

#[test]
fn the_lenient_readers_remarks_are_not_unexpected() {
    let source =
        "a.op\nfunc.func @f() {\n// expected-error @+1 {{undeclared SSA value}}\na.use %nothing\nreturn\n}";
    let mut options =
        irlab::Options::from_flags(&["--lenient".into(), "--verify-diagnostics".into()]).unwrap();
    let report = irlab::run(source, &options);
    assert!(report.success);
    assert_eq!(Vec::from_iter(report.diagnostics.iter().map(|it| it.severity)), [Severity::Remark]);
    options.pipeline = "apply-once{op=99}".into();
    assert!(!irlab::run(source, &options).success);
}
