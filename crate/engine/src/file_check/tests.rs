//! Each directive must be able to fail. The verdicts are those of FileCheck 22.

use super::{CheckState, Checked, file_check};

const INPUT: &str = "func @a\n  %0 = add  %x, %x\n  ret %0\n\nfunc @b\n  %1 = mul %x, %y\n";

/// Checks that pass, and a near twin that fails. `;` stands for a new line.
const PAIRS: &[(&str, &str)] = &[
    (": add %x;: mul", ": mul;: add"),
    (": add;-NEXT: ret", ": @a;-NEXT: ret"),
    (": add;-SAME: %x", ": add;-SAME: ret"),
    (": ret;-EMPTY:;-NEXT: @b", ": add;-EMPTY:"),
    (": @a;-NOT: mul;: @b", ": @a;-NOT: add;: @b"),
    (": @b;-NOT: add", ": @b;-NOT: mul"),
    ("-LABEL: @a;: add;-LABEL: @b", "-LABEL: @a;: mul;-LABEL: @b"),
    ("-DAG: mul;-DAG: add", "-DAG: add;-DAG: add"),
    ("-COUNT-2: func", "-COUNT-3: func"),
    (": %[[V:[0-9]+]] = add;: ret %[[V]]", ": %[[V:[0-9]+]] = add;: %[[V]] = mul"),
    (": add [[X:%.]], [[X]]", ": mul [[X:%.]], [[X]]"),
    (": add{{[^r]*}}x", ": add{{[^r]*}}ret"),
    (": {{%0|%0 = add}};-NOT: add", ": {{%0|%0 = sub}};-NOT: add"),
    (": %[[#N:]] = add;: %[[#N + 1]] = mul", ": %[[#N:]] = add;: %[[#mul(N, 2)]] = mul"),
    ("{LITERAL}: ret %0", "{LITERAL}: ret {{.}}0"),
    (": ret %0{{[[:space:]]+}}func", ": ret %0{{.+}}func"),
    (": %[[@LINE]] = mul", ": %[[@LINE+1]] = mul"),
    (": @a;-OTHER: nothing", ": @a;-NOT-NEXT: nothing"),
    (": @a;-SAME: {{$}}", "-SAME: @a"),
    ("-LABEL: @{{a}}", "-LABEL: @[[A:a]]"),
    (": @a;-NOT: sub", ": @a;-NOT: [[UNDEFINED]]"),
];

fn check(checks: &str, input: &str) -> Checked {
    let text: String = checks.split(';').map(|check| format!("// CHECK{check}\n")).collect();
    file_check(&text, &["CHECK"], &[], input)
}

#[test]
fn each_directive_can_pass_and_fail() {
    for (good, bad) in PAIRS {
        assert!(check(good, INPUT).failures.is_empty(), "{good}");
        assert!(!check(bad, INPUT).failures.is_empty(), "{bad}");
    }
    assert!(!file_check("// CHEK: func\n// COM: CHECK: func", &["CHECK"], &[], INPUT).failures.is_empty());
    assert!(!file_check("// CHECK: @b", &["CHECK"], &["add"], INPUT).failures.is_empty());
}

#[test]
fn each_line_gets_its_own_verdict() {
    use CheckState::{Failed, Passed, Skipped};
    let checked = check(": @a;: %[[V:.*]] = add %x, %y;-NEXT: ret %[[V]];-NEXT: func @b;-NOT: mul", INPUT);
    assert_eq!(
        Vec::from_iter(checked.lines.iter().map(|line| line.state)),
        [Passed, Failed, Skipped, Passed, Failed]
    );
    let nearest = "the nearest match is line 2 of the output: `%0 = add %x, %x`";
    assert_eq!(checked.failures[0].note.as_deref(), Some(nearest));
}

#[test]
fn a_search_without_end_is_given_up() {
    let checked = check(": [[A:.*]][[B:.*]][[C:.*]][[D:.*]][[D]][[C]][[B]][[A]]{{b}}", &"a".repeat(400));
    assert!(checked.failures[0].message.ends_with("takes too long to match"));
}
