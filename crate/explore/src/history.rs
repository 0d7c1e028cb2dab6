//! One chunk with all that the passes did to it, and the means to go to any step of that.

use std::ops::Range;
use std::time::Duration;

use irlab_engine::log::Log;
use irlab_engine::meaning::Replay;
use irlab_engine::source::Chunk;
use irlab_engine::{Host, NoHost, Options, Registry, chunk};
use irlab_ir::{Builder, Context, Ir, Name, Op, Value, unsound_ops};
use irlab_rewrite::{DISABLE_PATTERNS, Fate, Observer, Pass, Trace, TraceStep};
use irlab_syntax::{PrintOptions, Snapshot, print_snapshot, render};

use crate::naming::Naming;

self_cell::self_cell!(
    /// A history with the context and the text that it borrows.
    pub(crate) struct OwnedHistory {
        owner: (Context, String),
        #[not_covariant]
        dependent: History,
    }
);

pub(crate) struct History<'c> {
    pub builder: Builder<'c>,
    pub root: Op,
    pub trace: Trace,
    /// For each stage of the trace, the place of its pass in the pipeline. A pass that finds no op to run on has none.
    pub stages: Vec<Run>,
    /// Whether the last stage failed.
    pub has_failed: bool,
    /// How many steps lead to the last IR that was valid.
    pub end: usize,
    /// How many steps the IR has been through.
    position: usize,
    naming: Naming,
    options: PrintOptions,
}

/// A pass that ran.
pub(crate) struct Run {
    pub number: usize,
    pub time: Duration,
    /// Whether it can do without a pattern.
    pub has_switches: bool,
}

/// A text, and the lines of each op in it, from 0.
pub(crate) type Listing = (String, Vec<(Op, Range<usize>)>);

impl OwnedHistory {
    /// `None` unless the chunk and the pipeline are valid.
    pub fn record(registry: &Registry, chunk: &Chunk, options: &Options, host: &dyn Host) -> Option<Self> {
        let silent = Options::default();
        let chunk::Prepared { cx, pipeline, .. } = chunk::prepare(registry, options);
        let made = Self::try_new((cx, chunk.text.into()), |(cx, text)| {
            let chunk = Chunk { name: irlab_engine::STDIN_NAME, text, ..*chunk };
            let pipeline = pipeline?;
            let log = &mut Log::new(&silent, &NoHost);
            let (mut builder, root) =
                chunk::read(registry, cx, &chunk, options, log, &mut Default::default())?;
            let mut clock = Clock { host, started: Duration::ZERO, runs: Vec::new() };
            let (result, trace) = builder.listening(Trace::default(), |builder| {
                chunk::run_passes(registry, builder, root, pipeline, options, &mut clock)
            });
            let trace = trace.unwrap_or_default();
            let position = trace.steps.len();
            let mut history = History {
                builder,
                root,
                trace,
                stages: clock.runs,
                has_failed: result.is_err(),
                end: 0,
                position,
                naming: Naming::default(),
                options: options.for_printer(),
            };
            history.end = match history.failed_pass() {
                Some(number) => history.steps_of(number).start,
                None => position,
            };
            history.go_to(history.end);
            history.naming = Naming::new(&history.builder, root, &history.trace, &history.options);
            Ok::<_, Vec<irlab_ir::Error>>(history)
        });
        made.ok()
    }

    pub fn with<T>(&mut self, body: impl FnOnce(&mut History) -> T) -> T {
        self.with_dependent_mut(|_, history| body(history))
    }
}

impl<'c> History<'c> {
    /// The steps of the pass with this place in the pipeline.
    pub fn steps_of(&self, pass: usize) -> Range<usize> {
        let steps = &self.trace.steps;
        let number = |step: &TraceStep| self.stages[step.stage].number;
        steps.partition_point(|step| number(step) < pass)..steps.partition_point(|step| number(step) <= pass)
    }

    pub fn failed_pass(&self) -> Option<usize> {
        self.stages.last().filter(|_| self.has_failed).map(|run| run.number)
    }

    /// The name that the listings give a value.
    pub fn name_of(&self, value: Value, user: Op) -> Name {
        let ir = &self.builder;
        let top = user.ancestors(ir).find(|op| op.parent(ir) == Some(self.root)).unwrap_or(self.root);
        self.naming.name(ir, value, top)
    }

    /// Replays changes until the IR has been through so many steps.
    pub fn go_to(&mut self, position: usize) {
        self.trace.replay(&mut self.builder, &mut self.position, position);
    }

    pub fn replay(&mut self) -> Replay<'_, 'c> {
        Replay::new(&mut self.builder, self.root, &self.trace, &mut self.position)
    }

    /// The IR after so many steps.
    pub fn listing(&mut self, position: usize) -> Listing {
        self.go_to(position);
        let ir: &Ir = &self.builder;
        let is_in_force = |fate: Fate| !matches!(fate, Fate::Undone(by) if by < position);
        let steps = self.trace.steps[..position].iter().filter(|step| is_in_force(step.fate));
        let hidden = steps.flat_map(|step| &step.superseded).copied().filter(|op| op.is_alive(ir)).collect();
        let name = |value, top| self.naming.name(ir, value, top);
        let snapshot = Snapshot { hidden, unsound: unsound_ops(ir, self.root), name: Some(&name) };
        print_snapshot(ir, self.root, &self.options, &snapshot)
            .unwrap_or_else(|error| (format!("// {}\n", render(ir, &error.message)), Vec::new()))
    }

    /// The line of the input that an op first came from.
    pub fn line_of(&self, op: Op) -> Option<usize> {
        op.span(&self.builder).map(|span| self.builder.position(span).1 as usize)
    }
}

struct Clock<'a> {
    host: &'a dyn Host,
    started: Duration,
    runs: Vec<Run>,
}

impl Observer for Clock<'_> {
    fn before(&mut self, _: &Ir, pass: &Pass, _: Op) {
        if self.runs.last().is_none_or(|run| run.number != pass.number) {
            let has_switches = pass.def.options.iter().any(|option| option.name == DISABLE_PATTERNS.name);
            self.runs.push(Run { number: pass.number, time: Duration::ZERO, has_switches });
        }
        self.started = self.host.now();
    }

    fn after(&mut self, _: &Ir, _: &Pass, _: Op, _: bool, _: bool) {
        if let Some(run) = self.runs.last_mut() {
            run.time += self.host.now().saturating_sub(self.started);
        }
    }
}
