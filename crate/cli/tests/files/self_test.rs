//! Each directive must be able to fail. The verdicts are those of FileCheck 22.

use libtest_mimic::Failed;

use crate::check;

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
];

pub fn run() -> Result<(), Failed> {
    let verdict = |checks: &str| {
        let text: String = checks.split(';').map(|check| format!("// CHECK{check}\n")).collect();
        check::verify(&check::read(&text, &["CHECK"]).unwrap(), &[], INPUT)
    };
    for (good, bad) in PAIRS {
        assert_eq!(verdict(good), Ok(()), "{good}");
        assert!(verdict(bad).is_err(), "{bad}");
    }
    assert!(check::read("// CHEK: a", &["CHECK"]).is_err());
    assert!(crate::run_command(String::new(), &["irlab-opt", "--no-such-flag"]).is_err());
    assert!(crate::run_command(String::new(), &["not", "irlab-opt", "--version"]).is_err());
    Ok(())
}
