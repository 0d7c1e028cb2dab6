//! Whether a whole pipeline keeps the meaning of a program, which is half the verdict on an exercise.

use irlab_engine::source::Source;
use irlab_engine::{Options, Registry, chunk, meaning};
use irlab_run::{Program, Purpose};

use crate::MeaningVerdict;

/// Compares a program with what the passes make of it. `None` if they fail. A difference is blamed on `cause`.
pub fn compare_ends(
    registry: &Registry,
    source: &str,
    options: &Options,
    cause: &str,
) -> Option<MeaningVerdict> {
    let without_passes = Options { pipeline: String::new(), ..options.clone() };
    let mut findings = Vec::new();
    for chunk in Source::new("", source).chunks(options) {
        let compiled = |options: &Options| {
            let mut program = None;
            chunk::inspect(registry, &chunk, options, |ir, root| {
                program = Some(Program::compile(ir, root, Purpose::Compare))
            })
            .ok()?;
            program
        };
        findings.extend(meaning::compare(&compiled(&without_passes)?, &compiled(options)?));
    }
    Some(MeaningVerdict::new(cause, findings))
}
