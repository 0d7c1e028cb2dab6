//! A run as stages and steps. Those of the chunks of a split input follow each other in each stage.

use irlab_ir::{Arrange, Op};
use irlab_rewrite::Fate;
use rustc_hash::FxHashMap;

use super::dumps::{self, Dump};
use super::history::{History, Listing, OwnedHistory};
use crate::source::Source;
use crate::{Host, Options, STDIN_NAME};

/// How many rollbacks of a stage can be jumped to.
const MAX_ROLLBACKS: usize = 1000;

records! {
    /// A pass, or a dump in a pasted log.
    pub struct Stage {
        name: String,
        /// Unless it is from a log.
        milliseconds: Option<f64>,
        has_changed: bool,
        has_failed: bool,
        /// How many ops there are after it.
        ops: usize,
        /// The kinds of op whose number it changed.
        counts: Vec<Count>,
        steps: usize,
        /// The steps that undo others.
        rollbacks: Vec<usize>,
    }

    pub struct Count {
        op: String,
        before: usize,
        after: usize,
    }

    pub struct StepInfo {
        name: String,
        law: String,
        /// The name of the op that it is about.
        op: Option<String>,
        /// Where that op came from in the input.
        line: Option<usize>,
        is_rollback: bool,
        is_undone: bool,
        /// Whether `disable-patterns` knows it.
        is_canonical: bool,
        reason: Option<String>,
    }

    pub struct Change {
        before: String,
        after: String,
    }
}

/// How many ops there are of each name.
pub(super) type Census = FxHashMap<String, usize>;

impl Stage {
    pub(super) fn count(&mut self, before: &Census, after: &Census) {
        self.ops = after.values().sum();
        for op in before.keys().chain(after.keys().filter(|op| !before.contains_key(*op))) {
            let [before, after] = [before, after].map(|census| census.get(op).copied().unwrap_or(0));
            self.counts.extend((before != after).then(|| Count { op: op.clone(), before, after }));
        }
        self.counts.arrange_by(|count| count.op.clone());
    }
}

/// A run that can be looked into. It always keeps the names of values.
pub struct Exploration {
    pub(super) parts: Vec<Part>,
    dumps: Vec<Dump>,
}

/// A chunk, and its place in the input and in the output.
pub(super) struct Part {
    pub history: OwnedHistory,
    pub first_input_line: usize,
    pub first_output_line: usize,
    pub result: Listing,
}

impl Exploration {
    pub fn new(source: &str, options: &Options, host: &dyn Host) -> Self {
        let (source, options) =
            (Source::new(STDIN_NAME, source), Options { keep_names: true, ..options.clone() });
        let (mut parts, mut first_output_line) = (Vec::new(), 1);
        for chunk in source.chunks(options.split_marker.as_deref()) {
            let mut lines = 0;
            if let Some(mut history) = OwnedHistory::record(&chunk, &options, host) {
                let (result, has_failed) =
                    history.with(|history| (history.listing(history.end), history.has_failed));
                // An empty line follows each chunk's output.
                lines = if has_failed {
                    0
                } else {
                    result.0.lines().count() + usize::from(!options.print_local_scope)
                };
                parts.push(Part { history, first_input_line: chunk.line, first_output_line, result });
            }
            first_output_line += lines + 1;
        }
        Self { parts, dumps: dumps::read(&source.text) }
    }

    /// The dumps of a log if the input is one, and else the passes.
    pub fn stages(&mut self) -> Vec<Stage> {
        if !self.dumps.is_empty() {
            return dumps::stages(&self.dumps);
        }
        let (mut stages, mut censuses) = (Vec::<Stage>::new(), Vec::<[Census; 2]>::new());
        for part in &mut self.parts {
            part.history.with(|history| {
                for index in 0..history.trace.stages.len() {
                    if index == stages.len() {
                        stages.push(Stage { name: history.trace.stages[index].into(), ..Stage::default() });
                        censuses.push(Default::default());
                    }
                    history.add_to(&mut stages[index], index, &mut censuses[index]);
                }
            });
        }
        stages.iter_mut().zip(censuses).for_each(|(stage, [before, after])| stage.count(&before, &after));
        stages
    }

    /// What a whole stage did. One that failed did nothing.
    pub fn stage(&mut self, stage: usize) -> Change {
        if let Some(dump) = self.dumps.get(stage) {
            return dump.change(&self.dumps);
        }
        let mut texts = [Vec::new(), Vec::new()];
        for part in &mut self.parts {
            part.history.with(|history| {
                let steps = history.steps_of(stage);
                for (texts, position) in texts.iter_mut().zip([steps.start, steps.end]) {
                    texts.push(history.listing(position.min(history.end)).0);
                }
            });
        }
        let [before, after] = texts.map(|texts| texts.join("// -----\n"));
        Change { before, after }
    }

    pub fn step_change(&mut self, stage: usize, index: usize) -> Option<Change> {
        self.at_step(stage, index, &|history, at| Change {
            before: history.listing(at).0,
            after: history.listing(at + 1).0,
        })
    }

    pub fn step(&mut self, stage: usize, index: usize) -> Option<StepInfo> {
        self.at_step(stage, index, &|history, at| history.describe(at))
    }

    fn at_step<T>(
        &mut self,
        stage: usize,
        mut index: usize,
        body: &dyn Fn(&mut History, usize) -> T,
    ) -> Option<T> {
        self.parts.iter_mut().find_map(|part| {
            part.history.with(|history| {
                let mut steps = history.steps_of(stage);
                let (count, found) = (steps.len(), steps.nth(index));
                index = index.saturating_sub(count);
                found.map(|at| body(history, at))
            })
        })
    }

    /// The part and the innermost op that a line of the output belongs to.
    pub(super) fn output_op(&self, line: usize) -> Option<(usize, Op)> {
        let at = self.parts.iter().rposition(|part| part.first_output_line <= line)?;
        let Part { first_output_line, result: (_, ops), .. } = &self.parts[at];
        ops.iter().rfind(|(_, lines)| lines.contains(&(line - first_output_line))).map(|&(op, _)| (at, op))
    }

    pub(super) fn input_part(&self, line: usize) -> Option<usize> {
        self.parts.iter().rposition(|part| part.first_input_line <= line)
    }

    /// The lines of the input that the op on a line of the output came from.
    pub fn origins(&mut self, line: usize) -> Vec<usize> {
        let Some((part, op)) = self.output_op(line) else { return Vec::new() };
        self.parts[part].history.with(|history| {
            history.go_to(history.end);
            let ir = &history.builder;
            let spans = op.loc(ir).spans(ir).into_iter().filter(|span| span.end > 0);
            spans.map(|span| ir.position(span).1 as usize).collect()
        })
    }

    /// The lines of the output that came from a line of the input.
    pub fn descendants(&mut self, line: usize) -> Vec<usize> {
        let Some(part) = self.input_part(line) else { return Vec::new() };
        let Part { history, first_output_line, result: (_, ops), .. } = &mut self.parts[part];
        history.with(|history| {
            history.go_to(history.end);
            let ir = &history.builder;
            let descends = ir.descendants_of(&|span| span.end > 0 && ir.position(span).1 as usize == line);
            ops.iter()
                .filter(|(op, _)| descends(op.loc(ir)))
                .map(|(_, lines)| lines.start + *first_output_line)
                .collect()
        })
    }
}

impl History<'_> {
    fn add_to(&mut self, stage: &mut Stage, index: usize, censuses: &mut [Census; 2]) {
        let steps = self.steps_of(index);
        let own = &self.trace.steps[steps.clone()];
        let rollbacks = (stage.steps..).zip(own).filter(|(_, step)| step.fate == Fate::Rollback);
        stage.rollbacks.extend(rollbacks.map(|(at, _)| at).take(MAX_ROLLBACKS));
        stage.steps += own.len();
        stage.has_changed |= own.iter().any(|step| step.fate == Fate::Kept);
        stage.has_failed |= self.has_failed && index + 1 == self.trace.stages.len();
        *stage.milliseconds.get_or_insert(0.0) +=
            self.times.get(index).map_or(0.0, |time| time.as_secs_f64() * 1e3);
        for (census, position) in censuses.iter_mut().zip([steps.start, steps.end]) {
            self.go_to(position.min(self.end));
            add_ops(census, &self.builder, self.root);
        }
    }

    pub(super) fn describe(&self, at: usize) -> StepInfo {
        let (ir, step) = (&self.builder, &self.trace.steps[at]);
        let subject = self.trace.subject(step).filter(|_| step.fate != Fate::Rollback && !step.is_settling());
        StepInfo {
            name: step.name.clone(),
            law: step.law.clone(),
            op: subject.map(|op| op.name(ir).into()),
            line: subject.and_then(|op| self.line_of(op)),
            is_rollback: step.fate == Fate::Rollback,
            is_undone: matches!(step.fate, Fate::Undone(_)),
            is_canonical: irlab_rewrite::PatternSet::canonical(ir).any(|pattern| pattern.name == step.name),
            reason: step.explanation.as_ref().map(|why| why.words(ir)),
        }
    }
}

/// Counts the ops inside `root`.
pub(super) fn add_ops(census: &mut Census, ir: &irlab_ir::Ir, root: Op) {
    for name in root.pre_order(ir).skip(1).map(|op| op.name(ir)).filter(|name| !name.starts_with('\0')) {
        match census.get_mut(name) {
            Some(count) => *count += 1,
            None => _ = census.insert(name.into(), 1),
        }
    }
}
