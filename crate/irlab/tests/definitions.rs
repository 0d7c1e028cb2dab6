//! Dialects and patterns that are wrong, or known only at run time.

use irlab::extend::*;
use irlab::{Diagnostic, Engine, Input, Options};

const PROGRAM: &str = r#"func.func @f(%x: i32) -> i32 {
  %a = "t.a"(%x) : (i32) -> i32
  %b = "t.b"(%a) : (i32) -> i32
  return %b : i32
}"#;

fn first_error(dialect: &str, patterns: &str) -> Diagnostic {
    let mut options = Options::default();
    options.dialect = Some(dialect.into());
    options.patterns = Some(patterns.into());
    options.pipeline = "apply-patterns".into();
    options.allow_unregistered_dialect = true;
    let report = irlab::run(PROGRAM, &options);
    assert!(!report.success, "{dialect}{patterns}");
    report.diagnostics[0].clone()
}

#[test]
fn a_wrong_dialect_gets_an_error_in_its_own_text() {
    let op = |attributes: &str, body: &str| {
        format!("irdl.dialect @d {{\nirdl.operation @o attributes {{{attributes}}} {{ {body} }} }}")
    };
    let doubling: String = (0..20).map(|n| format!("%{} = irdl.any_of(%{n}, %{n}) ", n + 1)).collect();
    for (dialect, wanted) in [
        (op(r#"irlab.format = "$x attr-dict""#, ""), "has no `$x`"),
        (op(r#"irlab.format = "$x attr-dict""#, "%0 = irdl.any irdl.operands(x: %0)"), "add `type($x)`"),
        (op("irlab.format = 1", ""), "must be a string"),
        (op(r#"irlab.trait = ["Pure"]"#, ""), "did you mean `irlab.traits`"),
        (op(r#"irlab.traits = ["Pur"]"#, ""), "did you mean `Pure`"),
        (op(r#"irlab.traits = ["ConstantLike"]"#, ""), "needs one attribute"),
        (
            op(
                r#"irlab.traits = ["SingleBlockImplicitTerminator<d.o>"]"#,
                "%0 = irdl.region irdl.regions(r: %0)",
            ),
            "must have the trait `Terminator`",
        ),
        (op("", "%0 = irdl.all_of(%1) %1 = irdl.any_of(%0)"), "dominate"),
        (op("", &format!("%0 = irdl.any {doubling}")), "at most 10000 parts"),
        (op("", r#"%0 = irdl.c_pred "true""#), "holds C++"),
        (op("", r#"%0 = irdl.base "!builtin.nothing""#), "no kind of type"),
        ("\u{feff}\r\nirdl.dialect @arith".into(), "`arith` is taken"),
        ("irdl.dialect @d\nirdl.dialect @d".into(), "redefinition"),
        ("irdl.dialect @d {\nirdl.type @t attributes {irlab.layout = {size = 8}} }".into(), "must give bits"),
    ] {
        let error = first_error(&dialect, "");
        assert!(error.rendered.starts_with("<dialect>:2:") && error.rendered.contains(wanted), "{error}");
        assert_eq!(error.input, Input::Dialect);
    }
}

#[test]
fn wrong_patterns_get_an_error_in_their_own_text() {
    let doubling: String =
        (0..40).map(|n| format!("Constraint C{}() {{ C{n}(); C{n}(); }}", n + 1)).collect();
    for (patterns, wanted) in [
        (r#"#include "mine.pdll""#, "reads no other files"),
        ("Constraint C(v: Value) [{ return success(); }];", "this is C++"),
        ("Constraint IsZeroo(a: Attr);", "did you mean `IsZero`"),
        ("Constraint IsZero(a: Value);", "takes `(Attr)`"),
        ("Constraint C(v: Value) { C(v); }", "undefined reference to `C`"),
        ("Constraint C(o: Op) { erase o; }", "cannot change the IR"),
        ("Pattern { op<t.a>; }", "must end with"),
        ("Pattern => erase op<arith.adi>;", "did you mean `arith.addi`"),
        ("Pattern => erase op<arith.addi>(x: Value);", "has 2 operands, not 1"),
        ("Pattern => erase op<t.a>(x: Value, x: Value);", "already been defined"),
        ("Pattern => replace op<t.a>(x: Attr) with x;", "this is a `Attr`"),
        (r#"Pattern => erase op<t.a> {a = attr<"1 :">};"#, "invalid `attr` literal"),
        ("Pattern { let t: Type; erase op<t.a>; }", "bindable user"),
        (r#"pdl.pattern : benefit(1) { %0 = operation rewrite %0 with "f" }"#, "C++ cannot run here"),
        (
            "pdl.pattern : benefit(1) { ^a(%a: !pdl.operation): %0 = operation rewrite %a { erase %0 } }",
            "the root must be",
        ),
        (&format!("Pattern => erase {}", "(".repeat(9999)), "nests deeper"),
        (&format!("Constraint C0() {{}} {doubling}"), "expand to more than"),
    ] {
        let error = first_error("", patterns);
        assert!(error.rendered.starts_with("<patterns>:1:") && error.rendered.contains(wanted), "{error}");
    }
}

#[test]
fn a_pattern_that_breaks_the_ir_or_never_settles_is_named() {
    for (body, wanted) in [
        ("=> erase op<t.a>;", "still used"),
        ("=> replace op<t.a>(x: Value) with (x, x);", "has 1 result, by 2 values"),
        ("=> replace op<t.a>(x: Value) with op<arith.addf>(x, x);", "floating-point"),
        ("=> replace op<t.a> with op<arith.constant>;", "requires attribute `value`"),
        (r#"=> replace op<t.b> with op<t.c> -> (type<"f32">);"#, "type mismatch"),
        ("{ let a = op<t.a>; replace a with a; }", "a value of its own"),
        ("{ let a = op<t.a>; let b = op<t.b>(a); replace a with op<t.c>(b); }", "dominate"),
        ("=> replace op<t.a>(x: Value) with op<t.a>(x);", "never settle"),
        ("=> replace op<t.a>(x: ValueRange) with op<t.a>(x, x);", "`Guilty`"),
    ] {
        let error = first_error("", &format!("Pattern Innocent => erase op<t.z>;\nPattern Guilty {body}"));
        assert!(error.message.contains("`Guilty`") && error.message.contains(wanted), "{error}");
        assert!(!error.rendered.contains("Innocent"), "{error}");
        let note = error.notes.last().unwrap();
        assert_eq!((error.input, note.input, note.line), (Input::Program, Input::Patterns, 2));
    }
}

#[test]
fn a_conversion_says_why_a_pattern_was_rolled_back() {
    let mut options = Options::from_flags(&["--apply-conversion=illegal=func.return".into()]).unwrap();
    options.patterns = Some("Pattern Guilty => erase op<func.return>;".into());
    let error = irlab::run("func.func @f() { return }", &options).diagnostics.remove(0);
    assert!(
        error.rendered.contains("`Guilty` missed: it makes invalid IR: it leaves a block without"),
        "{error}"
    );
}

#[test]
fn a_conversion_that_ends_invalid_names_its_patterns() {
    let mut options = Options::from_flags(&["--apply-conversion=illegal=scf.yield".into()]).unwrap();
    options.patterns = Some("Pattern Guilty => replace op<scf.yield> with op<ub.unreachable>;".into());
    let error = irlab::run("func.func @f(%c: i1) { scf.if %c {} return }", &options).diagnostics.remove(0);
    assert!(error.rendered.contains("<patterns>:1:1: note: `Guilty` was applied"), "{error}");
}

#[test]
fn no_half_typed_text_crashes() {
    let [dialect, patterns] =
        [include_str!("../../../tests/extend/toy.irdl"), include_str!("../../../tests/extend/language.pdll")];
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for round in 0..600 {
        let mut options = Options::from_flags(&["--apply-patterns".into(), "--cse".into()]).unwrap();
        let mut words: Vec<_> =
            [dialect, patterns][round % 2].split_inclusive([' ', '(', ')', '\n']).collect();
        let at = random.usize(..words.len());
        words[at] = if random.bool() { "" } else { words[random.usize(..words.len())] };
        let (text, program) = match round % 2 {
            0 => (&mut options.dialect, include_str!("../../../tests/extend/traits.mlir")),
            _ => (&mut options.patterns, include_str!("../../../tests/extend/language.mlir")),
        };
        *text = Some(words.concat());
        options.patterns.get_or_insert_default();
        options.allow_unregistered_dialect = true;
        let report = irlab::run(program, &options);
        assert_eq!(report.success, report.output.is_some());
        refused += usize::from(!report.success);
    }
    assert!((200..590).contains(&refused), "{refused}");
}

#[test]
fn names_need_not_be_known_before_a_run() {
    let name = format!("d{}", std::process::id());
    let engine = Engine::default().with_dialect({
        let name = name.clone();
        move || {
            Dialect::new(name.clone(), "", |cx, dialect| {
                let mut def = OpDef::new(format!("{}.op", dialect.name), "");
                def.add_field(Role::Result, "result".into(), Arity::One, Rule::Any);
                def.add_property("tag".into(), &AnyAttr::RULE, false);
                def.interfaces.attach(Format("$tag attr-dict `:` type($result)".into()));
                def.interfaces.attach_named(format!("{}.cost", dialect.name), 7_i64);
                def.interfaces.attach_named(format!("{}.size", dialect.name), 8_i64);
                def.add_check(Stage::Op, |ir, op| {
                    let asked = op.attribute(ir, "ask").and_then(|name| name.string(ir));
                    match asked.and_then(|name| op.def(ir).interfaces.named::<i64>(&name.text(ir))) {
                        Some(&answer) => bail!("answers {}", answer),
                        None => Ok(()),
                    }
                });
                cx.define_op(def);
            })
        }
    });
    let mut options = Options::default();
    options.dialect = Some(format!("irdl.dialect @{name}x {{ irdl.type @t irdl.attribute @a }}"));
    let line = format!("%0 = {name}.op #{name}x.a : !{name}x.t");
    assert!(engine.run(&line, &options).output.unwrap().contains(&line));
    let ask = |interface: &str| {
        let report =
            engine.run(&line.replace(" :", &format!(" {{ask = \"{name}.{interface}\"}} :")), &options);
        report.diagnostics.first().map(|error| error.message.replace(&name, "d"))
    };
    assert_eq!(ask("cost").unwrap(), "`d.op` answers 7");
    assert_eq!(ask("size").unwrap(), "`d.op` answers 8");
    assert_eq!(ask("other"), None);
}
