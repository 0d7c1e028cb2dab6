//! What diagnostics offer, and where they point.

use irlab::{Input, Options, Severity};

use crate::options;

#[test]
fn former_names_come_with_a_fix() {
    for (line, mended) in [
        ("func @f() { return }", "func.func @f() { return }"),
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

/// The fix of the first diagnostic that has one, for this line in a loop. `rest` follows the function.
fn fix(line: &str, rest: &str, is_lenient: bool) -> Option<String> {
    let text = format!(
        "func.func @f(%n: index, %x: i32, %real: f32, %v: vector<2xf32>) -> i32 {{
  %sum = scf.for %i = %n to %n step %n iter_args(%acc = %x) -> i32 {{
    %acf = arith.constant 1.0 : f32
    {line}
  }}
  return %sum : i32
}}
{rest}"
    );
    let mut options = Options::default();
    options.lenient = is_lenient;
    irlab::run(&text, &options).diagnostics.into_iter().find_map(|it| it.fix).map(|fix| fix.text)
}

#[test]
fn a_fix_mends() {
    for (line, wanted) in [
        ("%y = arith.add %x, %x : i32\nscf.yield %y : i32", Some("arith.addi")),
        ("%y = arith.add %real, %real : f32\nscf.yield %x : i32", Some("arith.addf")),
        ("%y = \"arith.mul\"(%x, %x) : (i32, i32) -> i32\nscf.yield %y : i32", Some("arith.muli")),
        ("yield %x : i32", Some("scf.yield")),
        ("scf.yeild %x : i32", Some("scf.yield")),
        ("scf.yield %ac : i32", Some("%acc")),
        ("%a = arith.addi %x, %x : i32\nscf.yield %ac : i32", Some("%acc")),
        ("%y = arith.negf %ac : f32\nscf.yield %x : i32", Some("%acf")),
        ("%y = arith.add %v : vector<2xf32>\nscf.yield %x : i32", None),
        ("%y = vector.extractelement %v[%x : i32] : vector<2xf32>\nscf.yield %x : i32", None),
        ("scf.yield %reel : i32", None),
    ] {
        for (rest, is_lenient) in [("", true), ("", false), ("?", true)] {
            assert_eq!(fix(line, rest, is_lenient).as_deref(), wanted, "{line} {rest} {is_lenient}");
        }
    }
    for is_lenient in [true, false] {
        assert_eq!(
            fix("%y = arth.subi %x, %x : i32\nscf.yield %y : i32", "", is_lenient).unwrap(),
            "arith.subi"
        );
    }
    let report = irlab::run("func.func @f() {\n  retrun\n}", &options(""));
    assert_eq!(report.diagnostics[0].fix.as_ref().unwrap().text, "return");
}

#[test]
fn slips_in_patterns_get_a_warning() {
    let program = "%x = tt.id : i8\n%y = arith.addi %x, %x {mine} : i8";
    let warnings = |patterns: &str| {
        let mut options = options("apply-patterns");
        options.patterns = Some(patterns.into());
        let report = irlab::run(program, &options);
        assert!(report.success, "{patterns}");
        let own = report.diagnostics.into_iter().filter(|it| it.input == Input::Patterns);
        Vec::from_iter(
            own.map(|it| (it.severity, patterns[it.from..it.to].to_owned(), it.fix.map(|fix| fix.text))),
        )
    };
    let warning =
        |marked: &str, fix: Option<&str>| [(Severity::Warning, marked.to_owned(), fix.map(String::from))];
    assert_eq!(warnings("Pattern => erase op<arth.addi>;"), warning("arth.addi", Some("arith.addi")));
    assert_eq!(warnings("Pattern => erase op<nowhere.x>;"), warning("nowhere.x", None));
    assert_eq!(
        warnings("Pattern => erase op<arith.constant> {valeu = _: Attr};"),
        warning("valeu", Some("value"))
    );
    let pdl = "pdl.pattern : benefit(1) {\n%op = operation \"arth.muli\"\nrewrite %op { erase %op }\n}";
    assert_eq!(warnings(pdl), warning("arth.muli", Some("arith.muli")));
    assert_eq!(
        warnings("Pattern => erase op<tt.other>;\nPattern => erase op<arith.addi> {mine, \"a.b\"};"),
        []
    );
}

#[test]
fn a_bad_extra_is_marked_where_it_stands() {
    for (first, last, line) in [
        ("irlab.format = \"attr-dict\"", "irlab.format = \"$nothing attr-dict\"", 6),
        ("irlab.format = \"$nothing attr-dict\"", "irlab.format = \"attr-dict\"", 3),
        ("", "irlab.summary = \"\",\nirlab.traits = [\"Pur\"]", 7),
    ] {
        let op = |name, extras| format!("irdl.operation @{name} attributes {{\n{extras}\n}} {{}}\n");
        let mut options = options("");
        options.dialect = Some(format!("irdl.dialect @d {{\n{}{}}}", op("a", first), op("b", last)));
        let report = irlab::run("", &options);
        assert_eq!(report.diagnostics[0].line, line, "{}", report.diagnostics[0]);
    }
}
