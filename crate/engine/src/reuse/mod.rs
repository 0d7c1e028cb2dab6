//! Runs one text after another, as an editor does, and does again only what an edit may have changed.
//!
//! The report is always that of [`run`](crate::run). A split input keeps the outcome of each chunk. Any other keeps
//! the printed text of each function, and the parser passes over the functions that the edit cannot have touched.

mod members;
mod partial;
mod plan;

use rustc_hash::FxHashMap;

use crate::chunk::{self, Contexts};
use crate::run::{Outcome, run_chunks};
use crate::source::Chunk;
use crate::{Host, Options, Registry, Report};
use members::Program;
use plan::Plan;

/// What is kept of earlier runs with one registry. It is plain text, and about twice the size of their input.
#[derive(Default)]
pub struct Memory {
    options: Options,
    /// By their text.
    chunks: FxHashMap<String, Outcome>,
    /// The last program that gave no diagnostic, and whose functions can be dealt with one by one.
    program: Option<Program>,
    reused_bytes: usize,
}

impl Memory {
    /// Like [`run`](crate::run).
    pub fn run(
        &mut self,
        registry: &Registry,
        name: &str,
        source: &str,
        options: &Options,
        host: &dyn Host,
    ) -> Report {
        if self.options != *options {
            *self = Self { options: options.clone(), ..Self::default() };
        }
        self.reused_bytes = 0;
        if !are_plain(options) {
            return crate::run(registry, name, source, options, host);
        }
        let mut earlier = std::mem::take(&mut self.chunks);
        run_chunks(registry, name, source, options, host, &mut |contexts, chunk, is_alone| {
            if is_alone {
                return self.process_program(contexts, chunk, host);
            }

            let known = earlier.remove(chunk.text).inspect(|_| self.reused_bytes += chunk.text.len());
            let outcome = known.unwrap_or_else(|| chunk::process(contexts, chunk, host));
            self.chunks.insert(chunk.text.into(), outcome.clone());
            outcome
        })
    }

    /// How much of its input the last run did not have to process.
    pub fn reused_bytes(&self) -> usize {
        self.reused_bytes
    }

    fn process_program(&mut self, contexts: &mut Contexts, chunk: &Chunk, host: &dyn Host) -> Outcome {
        let plan = self.program.as_ref().and_then(|earlier| Plan::after_edit(earlier, chunk.text));
        let mut run = |plan: &Plan| partial::process(contexts, chunk, plan, host);
        let Some(done) = plan.and_then(|plan| run(&plan)).or_else(|| run(&Plan::default())) else {
            return chunk::process(contexts, chunk, host);
        };
        self.reused_bytes = done.skipped_bytes;
        if done.program.is_some() {
            self.program = done.program;
        }
        done.outcome
    }
}

/// Whether the options ask for nothing that numbers, places or logs things across a whole program.
fn are_plain(options: &Options) -> bool {
    let plain = Options {
        pipeline: options.pipeline.clone(),
        dialect: options.dialect.clone(),
        patterns: options.patterns.clone(),
        allow_unregistered_dialect: options.allow_unregistered_dialect,
        lenient: options.lenient,
        keep_names: options.keep_names,
        split_marker: options.split_marker.clone(),
        split_as_pasted: options.split_as_pasted,
        verify_diagnostics: options.verify_diagnostics,
        file_check: options.file_check.clone(),
        ..Options::default()
    };
    *options == plain
}
