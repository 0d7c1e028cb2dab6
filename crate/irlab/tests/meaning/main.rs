//! Turns the check of meaning on irlab's own passes.

mod coverage;
mod generate;
mod integers;
mod models;
mod programs;
mod schedules;

/// Runs passes with the check of meaning. Gives the trace, and how many functions were compared.
fn check(source: &str, pipeline: &str) -> (String, usize) {
    let mut options = irlab::Options::default();
    options.pipeline = pipeline.into();
    options.check_meaning = true;
    options.trace_rewrites = true;
    let report = irlab::run(source, &options);
    let said = String::from_iter(report.diagnostics.iter().map(|diagnostic| &*diagnostic.rendered));
    assert!(report.success, "{source}\n// --pass-pipeline='builtin.module({pipeline})'\n{said}");
    let (_, counts) = said.split_once("compared ").unwrap();
    (report.log, counts.split(' ').next().unwrap().parse().unwrap())
}

/// The seeds of a test: so many, or the range that `IRLAB_SEEDS` gives, as in `1000..9000`.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("IRLAB_SEEDS") else { return 0..count };
    let (start, end) = range.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}
