//! Input within the limits works, and input past them is refused.

use irlab::{Options, Report};

fn run(source: &str, flags: &[&str]) -> Report {
    let options = Options::from_flags(&Vec::from_iter(flags.iter().map(|&flag| flag.to_owned()))).unwrap();
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(irlab::STACK_BYTES);
        thread.spawn_scoped(scope, || irlab::run(source, &options)).unwrap().join().unwrap()
    })
}

#[test]
fn every_construct_nests_500_deep_but_not_5000() {
    let (ty, attr, location) =
        ("func.func private @f($)", "module attributes {a.b = $} {}", "module {} loc($)");
    let map = "module attributes {a.b = affine_map<(d)[s] -> ($)>} {}";
    for (around, open, core, close) in [
        ("$", "module {", "", "}"),
        ("$", "\"a.b\"() ({", "", "}) : () -> ()"),
        ("$", "a.b {\n", "a.c\n", "}\n"),
        (ty, "tuple<", "i1", ">"),
        (ty, "(", "i1", ") -> ()"),
        (ty, "tensor<1xi1, ", "i1", ">"),
        (ty, "!llvm.array<1 x ", "i1", ">"),
        (attr, "[", "", "]"),
        (attr, "{a = ", "1", "}"),
        (location, "callsite(unknown at ", "unknown", ")"),
        (map, "(", "d", ")"),
        (map, "", "d", " floordiv s"),
    ] {
        let nest =
            |depth| around.replace('$', &[open.repeat(depth), core.into(), close.repeat(depth)].concat());
        let flags = ["--lenient", "--mlir-print-debuginfo"];
        assert!(run(&nest(500), &flags).success, "{open}{close}");
        assert!(
            run(&nest(5000), &flags).diagnostics.iter().any(|it| it.message.contains("640")),
            "{open}{close}"
        );
    }
}

#[test]
fn chunks_share_one_limit_of_diagnostics() {
    // An error fails the run even if it is not listed.
    for (last, success, more) in [("", true, "200 more diagnostics"), ("?", false, "201 more diagnostics")] {
        let report = run(&("a.op %x\n// -----\n".repeat(600) + last), &["--split-input-file", "--lenient"]);
        assert_eq!(report.success, success);
        assert_eq!(report.diagnostics.len(), 1001);
        assert!(report.diagnostics[1000].message.starts_with(more));
    }
}

#[test]
fn reading_stops_at_the_limit_of_errors_unless_they_are_expected() {
    let source = "? // expected-error {{}}\n// -----\n".repeat(1200);
    let report = run(&source, &["--split-input-file"]);
    assert_eq!(report.diagnostics[0].message, "the rest is not read: the limit is 1000 errors");
    assert!(run(&source, &["--split-input-file", "--verify-diagnostics"]).success);
}

#[test]
fn chunks_share_one_limit_of_output() {
    // The chunks pass the limit together, or each by itself.
    for depth in [23, 60] {
        let doubling = String::from_iter((0..depth).map(|at| format!("#a{} = [#a{at}, #a{at}]\n", at + 1)));
        let chunk = format!("#a0 = unit\n{doubling}module attributes {{a.b = #a{depth}}} {{}}\n// -----\n");
        let report = run(&chunk.repeat(100), &["--split-input-file"]);
        assert_eq!(report.diagnostics.len(), 1);
        assert!(report.diagnostics[0].message.contains("limit of 256 MiB"));
    }
}
