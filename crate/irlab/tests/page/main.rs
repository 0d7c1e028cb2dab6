//! What the page is told of a run and of a text.

mod discardable;
mod editor;
mod edits;
mod fixes;
mod logs;
mod pastes;
mod views;

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use irlab::{Engine, Options};
use irlab_explore::Exploration;

struct Still;

impl irlab::Host for Still {
    fn read(&self, _: &str) -> Result<Cow<'_, str>, String> {
        Err("no files".into())
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

fn options(pipeline: &str) -> Options {
    let mut options = Options::default();
    options.pipeline = pipeline.into();
    options.keep_names = true;
    options.lenient = true;
    options
}

fn explore(source: &str, steps: &[&str], options: &Options) -> Exploration {
    let steps = Vec::from_iter(steps.iter().map(|&step| step.to_owned()));
    Exploration::new(&Engine::default(), source, &steps, options, &Still)
}

/// Each chunk of each file test that runs passes, with those passes.
fn cases() -> Vec<(String, String)> {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").read_dir().unwrap();
    let files = folders.flat_map(|folder| folder.unwrap().path().read_dir().into_iter().flatten());
    let mut cases = Vec::new();
    for path in
        files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("mlir".as_ref()))
    {
        let text = std::fs::read_to_string(path).unwrap();
        let lines = text.lines().filter(|line| line.starts_with("// RUN:"));
        for steps in lines.map(|line| irlab::CommandLine::read(line).steps).filter(|steps| !steps.is_empty())
        {
            let pipeline = irlab_engine::pipeline::outline::join(
                &Vec::from_iter(steps.into_iter().map(|step| step.text)),
                ",",
            );
            cases.extend(text.split("// -----").map(|chunk| (chunk.to_owned(), pipeline.clone())));
        }
    }
    cases
}

#[test]
fn each_step_leads_to_the_next_and_the_last_is_the_result() {
    let mut seen = 0;
    for (source, pipeline) in cases() {
        let Some(result) = irlab::run(&source, &options(&pipeline)).output else { continue };
        let steps = irlab::CommandLine::read(&pipeline).steps;
        let mut exploration =
            explore(&source, &Vec::from_iter(steps.iter().map(|step| &*step.text)), &options(""));
        let mut text = exploration.stage(0).before;
        for (stage, steps) in exploration.stages().into_iter().map(|stage| stage.steps).enumerate() {
            // Going back and forth must not matter, and long stages are only sampled.
            for step in (0..steps).rev().step_by(1 + steps / 12) {
                let change = exploration.step_change(stage, step).unwrap();
                assert!(!change.after.contains("<<UNKNOWN"), "{pipeline}:\n{}", change.after);
                assert!(step > 0 || change.before == text, "{pipeline}:\n{source}");
                seen += 1;
            }
            text = exploration.stage(stage).after;
        }
        assert_eq!(text.trim_end(), result.trim_end(), "{pipeline}");
    }
    assert!(seen > 300, "only {seen} steps");
}
