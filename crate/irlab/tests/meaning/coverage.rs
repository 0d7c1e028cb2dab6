//! Holds the manual's list of the ops that cannot be run against the ops that have no meaning.

use irlab::extend::run::{Defines, Meaning, MeaningByLowering};

const DIALECTS: &str = "affine arith bufferization cf chlo complex func index linalg llvm math memref quant scf stablehlo tensor tosa ub vector";

#[test]
fn every_op_has_a_meaning_or_is_listed() {
    let manual = include_str!("../../../../docs/running.md");
    let (_, section) = manual.split_once("## Ops that cannot be run").unwrap();
    let rows = section.split("\n## ").next().unwrap().lines().filter(|line| line.starts_with("| "));
    let mut listed = Vec::new();
    let mut excepted = Vec::new();
    for row in rows {
        let (ops, exceptions) = row.split_once("except").unwrap_or((row, ""));
        listed.extend(ops.split('`').skip(1).step_by(2));
        excepted.extend(exceptions.split('`').skip(1).step_by(2));
    }
    let matches = |pattern: &str, op: &str| {
        pattern.strip_suffix('*').map_or(pattern == op, |start| op.starts_with(start))
    };

    let engine = irlab::Engine::default();
    let cx = engine.context().unwrap();
    let dialects =
        engine.reference().into_iter().filter(|dialect| DIALECTS.split(' ').any(|name| name == dialect.name));
    let mut wrong = Vec::new();
    let mut names = Vec::new();
    for op in dialects.flat_map(|dialect| dialect.ops) {
        let interfaces = &cx.registered_op(&op.name).unwrap().def(&cx).interfaces;
        let can_run = interfaces.has::<Meaning>()
            || interfaces.has::<Defines>()
            || interfaces.has::<MeaningByLowering>();
        let is_in = |patterns: &[&str]| patterns.iter().any(|pattern| matches(pattern, &op.name));
        if can_run == (is_in(&listed) && !is_in(&excepted)) {
            wrong.push(op.name.clone());
        }
        names.push(op.name);
    }
    assert!(wrong.is_empty(), "these are listed and have a meaning, or neither: {wrong:?}");
    for pattern in listed {
        assert!(names.iter().any(|op| matches(pattern, op)), "`{pattern}` is no op");
    }
}
