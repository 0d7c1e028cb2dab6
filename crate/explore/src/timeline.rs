//! A run as stages and steps. Those of the chunks of a split input follow each other in each stage.

use irlab_engine::pipeline::outline::{self, join};
use irlab_engine::reproducer::carried_pipeline;
use irlab_engine::source::Source;
use irlab_engine::{Host, Options, Registry, STDIN_NAME};
use irlab_ir::Op;
use irlab_rewrite::{Fate, PatternSet};

use crate::census::{self, Census, Count};
use crate::diff::Change;
use crate::history::{History, Listing, OwnedHistory};

/// How many rollbacks of a stage can be jumped to.
const MAX_ROLLBACKS: usize = 1000;

records! {
    /// A pass of the pipeline.
    pub struct Stage {
        name: String,
        /// Which of the given steps it is from. One that the input carries is from none.
        step: Option<usize>,
        /// Not if it found no op to run on, or if a pass before it failed.
        has_run: bool,
        milliseconds: f64,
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

    pub struct StepInfo {
        name: String,
        law: String,
        /// The name of the op that it is about.
        op: Option<String>,
        /// Where that op came from in the input.
        line: Option<usize>,
        is_rollback: bool,
        is_undone: bool,
        /// Whether it is a pattern that its pass can do without.
        can_switch_off: bool,
        reason: Option<String>,
    }
}

/// A run that can be looked into.
pub struct Exploration {
    pub(crate) parts: Vec<Part>,
    /// The name of each pass, and the step that it is from.
    pub(crate) passes: Vec<(String, Option<usize>)>,
    pub(crate) is_split: bool,
}

/// A chunk, and its place in the input and in the output.
pub(crate) struct Part {
    pub history: OwnedHistory,
    pub input_lines: std::ops::Range<usize>,
    pub first_output_line: usize,
    pub result: Listing,
}

impl Exploration {
    /// The `steps` stand for the pipeline of the options.
    pub fn new(
        registry: &Registry,
        source: &str,
        steps: &[String],
        options: &Options,
        host: &dyn Host,
    ) -> Self {
        let source = Source::new(STDIN_NAME, source);
        // Each pass gets anchors of its own, so that it is done before the next starts.
        let carried = options.run_reproducer.then(|| carried_pipeline(&source.text)).flatten();
        let given =
            steps.iter().enumerate().map(|(at, step)| (Some(at), join(std::slice::from_ref(step), "")));
        let mut passes = Vec::new();
        let mut texts = Vec::new();
        for (step, text) in carried.map(|(_, text)| (None, text)).into_iter().chain(given) {
            for pass in outline::steps(&text) {
                passes.push((pass.name, step));
                texts.push(pass.text);
            }
        }
        let options = Options { pipeline: join(&texts, ","), run_reproducer: false, ..options.clone() };

        let chunks = source.chunks(&options);
        let mut parts = Vec::new();
        let mut first_output_line = 1;
        for chunk in &chunks {
            let mut lines = 0;
            if let Some(mut history) = OwnedHistory::record(registry, chunk, &options, host) {
                // A chunk that failed has no place in the output.
                let result =
                    history.with(|it| if it.has_failed { Listing::default() } else { it.listing(it.end) });
                if !result.0.is_empty() {
                    // An empty line follows each chunk's output.
                    lines = result.0.lines().count() + usize::from(!options.print_local_scope);
                }
                let input_lines = chunk.line..chunk.line + chunk.text.matches('\n').count() + 1;
                parts.push(Part { history, input_lines, first_output_line, result });
            }
            first_output_line += lines + 1;
        }
        Self { parts, passes, is_split: chunks.len() > 1 }
    }

    /// One for each pass, or none if no chunk could be read.
    pub fn stages(&mut self) -> Vec<Stage> {
        let mut stages = Vec::new();
        if self.parts.is_empty() {
            return stages;
        }
        for (index, (name, step)) in self.passes.iter().enumerate() {
            let mut stage = Stage { name: name.clone(), step: *step, ..Stage::default() };
            let mut censuses = [Census::default(), Census::default()];
            for part in &mut self.parts {
                part.history.with(|history| history.add_to(&mut stage, index, &mut censuses));
            }
            let [before, after] = censuses;
            stages.push(Stage {
                ops: after.values().sum(),
                counts: census::differences(&before, &after),
                ..stage
            });
        }
        stages
    }

    /// What a whole stage did. One that failed did nothing.
    pub fn stage(&mut self, stage: usize) -> Change {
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
        Change { before, after, keeps_names: true }
    }

    pub fn step_change(&mut self, stage: usize, index: usize) -> Option<Change> {
        self.at_step(stage, index, &|history, at| Change {
            before: history.listing(at).0,
            after: history.listing(at + 1).0,
            keeps_names: true,
        })
    }

    pub fn step(&mut self, stage: usize, index: usize) -> Option<StepInfo> {
        self.at_step(stage, index, &|history, at| history.describe(at))
    }

    pub(crate) fn at_step<T>(
        &mut self,
        stage: usize,
        mut index: usize,
        body: &dyn Fn(&mut History, usize) -> T,
    ) -> Option<T> {
        self.parts.iter_mut().find_map(|part| {
            part.history.with(|history| {
                let mut steps = history.steps_of(stage);
                let count = steps.len();
                let found = steps.nth(index);
                index = index.saturating_sub(count);
                found.map(|at| body(history, at))
            })
        })
    }

    /// The part and the innermost op that a line of the output belongs to.
    pub(crate) fn output_op(&self, line: usize) -> Option<(usize, Op)> {
        let at = self.parts.iter().rposition(|part| part.first_output_line <= line)?;
        let Part { first_output_line, result: (_, ops), .. } = &self.parts[at];
        ops.iter().rfind(|(_, lines)| lines.contains(&(line - first_output_line))).map(|&(op, _)| (at, op))
    }

    pub(crate) fn input_part(&self, line: usize) -> Option<usize> {
        self.parts.iter().rposition(|part| part.input_lines.contains(&line))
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
        stage.has_failed |= self.failed_pass() == Some(index);
        if let Some(run) = self.stages.iter().find(|run| run.number == index) {
            stage.has_run = true;
            stage.milliseconds += run.time.as_secs_f64() * 1e3;
        }
        for (census, position) in censuses.iter_mut().zip([steps.start, steps.end]) {
            self.go_to(position.min(self.end));
            for op in self.root.pre_order(&self.builder).skip(1) {
                census::add(census, op.name(&self.builder));
            }
        }
    }

    pub(crate) fn describe(&self, at: usize) -> StepInfo {
        let ir = &self.builder;
        let step = &self.trace.steps[at];
        let subject = self.trace.subject(step).filter(|_| step.fate != Fate::Rollback && !step.is_settling());
        let is_canonical = PatternSet::canonical(ir).any(|pattern| pattern.name == step.name);
        StepInfo {
            name: step.name.clone(),
            law: step.law.clone(),
            op: subject.map(|op| op.name(ir).into()),
            line: subject.and_then(|op| self.line_of(op)),
            is_rollback: step.fate == Fate::Rollback,
            is_undone: matches!(step.fate, Fate::Undone(_)),
            can_switch_off: self.stages[step.stage].has_switches
                && (is_canonical || irlab_extend::is_loaded(ir, &step.name)),
            reason: step.explanation.as_ref().map(|why| why.words(ir)),
        }
    }
}
