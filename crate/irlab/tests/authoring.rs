//! What the author of a dialect is told of a mistake, and that written checks hold.

use irlab::Options;
use irlab_engine::file_check::file_check;

fn first_error(dialect: &str, patterns: &str, program: &str) -> String {
    let mut options = Options::default();
    options.dialect = Some(dialect.into());
    options.patterns = Some(patterns.into());
    irlab::run(program, &options).diagnostics.first().map(|error| error.message.clone()).unwrap_or_default()
}

#[test]
fn a_wrong_definition_of_an_op_is_explained() {
    let functions = "func.func @one(%x: i32) -> i32 { return %x : i32 }
        func.func @lost(%x: i32, %y: i32 {irlab.from = \"nothing\"}) -> i32 { return %y : i32 }
        func.func @none() { return }
        func.func @again(%x: i32) -> i32 { %y = call @again(%x) : (i32) -> i32 return %y : i32 }
        func.func @blocks(%x: i32) -> i32 { cf.br ^end ^end: return %x : i32 }";
    for (attributes, wanted) in [
        ("irlab.meaning = @one", ""),
        ("irlab.meaning = @two", "the file has no `func.func @two`"),
        ("irlab.meaning = @none", "the op has 1 operand, but its meaning has 0"),
        ("irlab.meaning = @lost", "the op has nothing for `irlab.from = \"nothing\"`"),
        ("irlab.meaning = @again", "names a symbol that the program would lack"),
        ("irlab.meaning = @blocks", "`@blocks` must be one block"),
        ("irlab.shape = 3", "must be affine maps"),
        ("irlab.attributes = {n = \"Int\"}", "has the unknown kind `Int`"),
        ("irlab.traits = [\"ConstantFold\"]", "needs an `irlab.meaning`"),
        ("irlab.traits = [\"MemRead<z>\"]", "no operand or result `z`"),
        ("irlab.traits = [\"CallOpInterface\"]", "needs the attribute `callee`"),
        ("irlab.traits = [\"FunctionOpInterface\"]", "a function has no operands"),
        ("irlab.format = \"oilist(`a` $x) attr-dict\"", "only such as can be absent"),
        ("irlab.format = \"compact-type(operands, results) $x attr-dict\"", "must come after its operands"),
    ] {
        let dialect = format!(
            "irdl.dialect @my {{ irdl.operation @op attributes {{{attributes}}} {{
                %t = irdl.is i32 irdl.operands(x: %t) irdl.results(y: %t)
            }} }} {functions}"
        );
        let error = first_error(&dialect, "", "");
        assert!(error.contains(wanted) && error.is_empty() == wanted.is_empty(), "{attributes}: {error}");
    }
}

#[test]
fn a_wrong_definition_of_a_type_is_explained() {
    for (attributes, wanted) in [
        ("irlab.format = \"$n\"", "starts with `<` and ends with `>`"),
        ("irlab.format = \"`<` `>`\"", "each of the 1 parameter"),
        ("irlab.meaning = \"i$m\"", "has no parameter `m`"),
        ("irlab.meaning = \"vector<$n x i1>\"", "would stand for `vector<0 x i1>`"),
        ("irlab.meaning = \"!my.row<[$n]>\"", "holds itself"),
    ] {
        let dialect = format!(
            "irdl.dialect @my {{ irdl.type @row attributes {{{attributes}}} {{ %n = irdl.any irdl.parameters(n: %n) }} }}"
        );
        let error = first_error(&dialect, "", "func.func private @f(!my.row<0>)");
        assert!(error.contains(wanted), "{attributes}: {error}");
    }
}

#[test]
fn a_pattern_finds_functions_in_either_file() {
    let twice = "func.func @twice(%x: i32) -> i32 { %y = arith.addi %x, %x : i32 return %y : i32 }";
    let pdll = "Rewrite twice(x: Value) -> Value; Pattern => replace op<math.absi>(x: Value) with twice(x);";
    let pdl = format!(
        "{twice} pdl.pattern : benefit(1) {{
            %x = operand %t = type
            %op = operation \"math.absi\"(%x : !pdl.value) -> (%t : !pdl.type)
            rewrite %op {{
                %y = apply_native_rewrite \"twice\"(%x : !pdl.value) : !pdl.value
                replace %op with (%y : !pdl.value)
            }}
        }}"
    );
    for (dialect, patterns) in [(twice, pdll), ("", &pdl)] {
        let mut options = Options::from_flags(&["--apply-patterns".into()]).unwrap();
        options.dialect = Some(dialect.into());
        options.patterns = Some(patterns.into());
        let report =
            irlab::run("func.func @f(%x: i32) -> i32 { %y = math.absi %x : i32 return %y : i32 }", &options);
        assert!(
            report.output.unwrap_or_default().contains("arith.addi %arg0, %arg0"),
            "{:?}",
            report.diagnostics
        );
    }
    assert!(
        first_error(twice, "Rewrite twice(x: Value, y: Value) -> Value;", "")
            .contains("takes 1 argument, not 2")
    );
}

#[test]
fn written_checks_hold_for_each_example_and_miss_no_line() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../static/examples")).unwrap();
    for path in folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "mlir"))
    {
        let source = std::fs::read_to_string(&path).unwrap();
        let mut options = Options::from_flags(&["--lenient".into(), "--canonicalize".into()]).unwrap();
        options.dialect = std::fs::read_to_string(path.with_extension("irdl")).ok();
        let output = irlab::run(&source, &options).output.unwrap();
        let checks = irlab_explore::write_checks(&source, &output, "CHECK");
        let passes = |output: &str| file_check(&checks, &["CHECK"], &[], output).failures.is_empty();
        assert!(passes(&output), "{path:?}");
        for line in output.lines().filter(|line| line.contains(" = ")) {
            assert!(!passes(&output.replacen(line, "", 1)), "{path:?}: {line}");
        }
    }
}
