//! Shrinks a program and its pipeline while they fail in the same way.
//!
//! Each kind of [`edits`] is tried on many places at once, then on half as many, and so on. An edit is made in a
//! transaction, and what decides is always the printed text, so the result is sure to fail as it stands.

mod edits;
mod failure;
mod signature;

use irlab_engine::pipeline::outline;
use irlab_engine::source::Source;
use irlab_engine::{Host, Options, Progress, Registry, chunk, inputs};
use irlab_ir::{Builder, Ir, Op};
use irlab_syntax::Snapshot;
use rustc_hash::FxHashSet;

use edits::{EDITS, Edit};
use failure::Failure;

/// `command` is one for the host to run, which must go on exiting with 0. Without one, the run must keep its first
/// error, or a difference in meaning.
pub fn reduce(
    registry: &Registry,
    source: &str,
    options: &Options,
    command: Option<&str>,
    host: &dyn Host,
) -> Result<Progress, String> {
    let mut options = inputs::read_files(options, host)?.into_owned();
    let program = Source::new("", source).text.into_owned();
    let failure = Failure::of(registry, &program, &mut options, command, host)?;
    let steps = outline::steps(&options.pipeline).into_iter().map(|step| step.text).collect();
    let best = Progress { program, steps, ..Progress::default() };
    let mut reducer = Reducer { registry, options, host, failure, best, rejected: FxHashSet::default() };
    reducer.keep_one_chunk();
    loop {
        let before = (reducer.best.program.clone(), reducer.best.steps.len());
        reducer.shrink_pipeline();
        if reducer.shrink_ir().is_none() {
            reducer.shrink_lines();
        }
        if (&reducer.best.program, reducer.best.steps.len()) == (&before.0, before.1) {
            return Ok(reducer.best);
        }
    }
}

struct Reducer<'a> {
    registry: &'a Registry,
    options: Options,
    host: &'a dyn Host,
    failure: Failure<'a>,
    best: Progress,
    /// The digests of the programs that do not fail so, with the present passes.
    rejected: FxHashSet<u64>,
}

/// Offers `remove` all of the items, then each half, and so on down to single ones. It says whether they are gone.
fn in_ever_smaller_parts<T: Clone>(mut items: Vec<T>, mut remove: impl FnMut(&[T]) -> bool) {
    let mut size = items.len();
    while size > 0 {
        // From the end, so that users go before what they use.
        let kept = Vec::from_iter(items.rchunks(size).filter(|part| !remove(part)));
        items = kept.into_iter().rev().flatten().cloned().collect();
        size = if size == 1 { 0 } else { size.div_ceil(2).min(items.len()) };
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Reducer<'_> {
    /// Keeps a program if it still fails.
    fn accepts(&mut self, program: String, size: String) -> bool {
        let digest = irlab_ir::digest("", &program);
        if self.rejected.contains(&digest) {
            return false;
        }
        self.best.tries += 1;
        if !self.failure.is_shown_by(self.registry, &program, &self.options, self.host) {
            self.rejected.insert(digest);
            return false;
        }
        self.best.program = program;
        self.best.size = size;
        self.host.reduced(&self.best);
        true
    }

    fn accepts_text(&mut self, program: String) -> bool {
        let size = counted(program.lines().count(), "line");
        self.accepts(program, size)
    }

    fn keep_one_chunk(&mut self) {
        let whole = self.best.program.clone();
        let source = Source::new("", &whole);
        let chunks = source.chunks(&self.options);
        self.best.size = counted(whole.lines().count(), "line");
        if chunks.len() > 1 {
            for chunk in &chunks {
                if self.accepts_text(chunk.text.into()) {
                    break;
                }
            }
        }
    }

    fn shrink_pipeline(&mut self) {
        if matches!(self.failure, Failure::Command(_)) {
            return;
        }
        let all = self.best.steps.clone();
        let mut kept = Vec::from_iter(0..all.len());
        in_ever_smaller_parts(kept.clone(), |part| {
            let others = Vec::from_iter(kept.iter().copied().filter(|index| !part.contains(index)));
            let steps = Vec::from_iter(others.iter().map(|&index| all[index].clone()));
            let options = Options { pipeline: outline::join(&steps, ","), ..self.options.clone() };
            self.best.tries += 1;
            if !self.failure.is_shown_by(self.registry, &self.best.program, &options, self.host) {
                return false;
            }
            kept = others;
            self.options = options;
            self.best.steps = steps;
            self.rejected.clear();
            self.host.reduced(&self.best);
            true
        });
    }

    /// For a text that cannot be read, or that fails only as it is written.
    fn shrink_lines(&mut self) {
        let whole = self.best.program.clone();
        let lines = Vec::from_iter(whole.split_inclusive('\n'));
        let mut is_kept = vec![true; lines.len()];
        in_ever_smaller_parts(Vec::from_iter(0..lines.len()), |part| {
            let mut mask = is_kept.clone();
            for &index in part {
                mask[index] = false;
            }
            let text =
                lines.iter().zip(&mask).filter(|(_, is_kept)| **is_kept).map(|(line, _)| *line).collect();
            let still_fails = self.accepts_text(text);
            if still_fails {
                is_kept = mask;
            }
            still_fails
        });
    }

    /// `None` if the failure is lost when the program is read and printed.
    fn shrink_ir(&mut self) -> Option<()> {
        let text = self.best.program.clone();
        let cx = chunk::prepare(self.registry, &self.options).cx;
        let parsing = self.registry.parse_options(&cx, &self.options);
        let parsed = irlab_syntax::parse(&cx, cx.add_file("", &text, (1, 1)), &text, &parsing);
        let root = parsed.root?;
        let mut builder = parsed.builder;
        let must_verify = irlab_ir::verify(&builder, root).is_empty();
        if !self.accepts_ir(&builder, root, must_verify) {
            return None;
        }
        for edit in EDITS {
            self.try_edit(edit, &mut builder, root, must_verify);
        }
        Some(())
    }

    fn try_edit(&mut self, edit: &Edit, builder: &mut Builder, root: Op, must_verify: bool) {
        in_ever_smaller_parts((edit.places)(builder, root), |places| {
            let places = Vec::from_iter(places.iter().copied().filter(|(op, _)| op.is_alive(builder)));
            let before = weight(builder, root);
            let tried = builder.transaction("reduce", |rw| {
                let is_better = (edit.make)(rw, &places).is_some() && weight(rw, root) < before;
                if is_better && self.accepts_ir(rw, root, must_verify) { Ok(()) } else { Err(()) }
            });
            places.is_empty() || tried.is_ok()
        });
    }

    fn accepts_ir(&mut self, ir: &Ir, root: Op, must_verify: bool) -> bool {
        if must_verify && !irlab_ir::verify(ir, root).is_empty() {
            return false;
        }
        let mut printing = irlab_syntax::PrintOptions::default();
        printing.generic = self.options.print_generic;
        printing.locations = self.options.print_debuginfo;
        let snapshot = Snapshot { unsound: irlab_ir::unsound_ops(ir, root), ..Snapshot::default() };
        let size = counted(root.pre_order(ir).count() - 1, "op");
        irlab_syntax::print_snapshot(ir, root, &printing, &snapshot)
            .is_ok_and(|(text, _)| self.accepts(text, size))
    }
}

/// Each edit must lower this, so that the search ends: the ops that compute, all ops, and what those hold.
fn weight(ir: &Ir, root: Op) -> [usize; 3] {
    let mut weight = [0; 3];
    for op in root.pre_order(ir) {
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        let arguments: usize = blocks.map(|block| 1 + block.argument_slice(ir).len()).sum();
        let attributes = op.attributes(ir).len() + op.properties(ir).iter().flatten().count();
        weight[0] += usize::from(!op.has(ir, irlab_ir::Trait::ConstantLike));
        weight[1] += 1;
        weight[2] += op.operand_slice(ir).len() + arguments + attributes;
    }
    weight
}
