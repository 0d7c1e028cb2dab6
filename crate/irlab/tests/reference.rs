//! What the reference says of each op.

use irlab::Options;

#[test]
fn every_op_has_an_example_that_reads_and_verifies() {
    let mut options = Options::default();
    options.lenient = true;
    options.print_generic = true;
    let mut faults = Vec::new();
    for op in irlab::reference().into_iter().flat_map(|dialect| dialect.ops) {
        let report = irlab::run(&op.example.unwrap_or_default(), &options);
        let is_about_a_fragment =
            |message: &str| message.starts_with("use of undeclared") || message.ends_with("is not defined");
        let said = report.diagnostics.iter().filter(|diagnostic| !is_about_a_fragment(&diagnostic.message));
        faults.extend(said.map(|diagnostic| diagnostic.rendered.clone()));
        if !report.output.unwrap_or_default().contains(&format!("\"{}\"(", op.name)) {
            faults.push(format!("no example has `{}`\n", op.name));
        }
    }
    assert!(faults.is_empty(), "{}", faults.concat());
}

#[test]
fn allowed_values_types_and_attributes_are_listed() {
    let arith = irlab::reference().into_iter().find(|dialect| dialect.name == "arith").unwrap();
    let rule = |op: &str| arith.ops.iter().find(|it| it.name == op).unwrap().fields[0].rule.clone();
    assert!(rule("arith.cmpi").contains("`slt`"));
    assert!(rule("arith.addi").contains("`nsw`"));
    assert!(arith.kinds.iter().any(|kind| kind.name == "#arith.fastmath"));
}
