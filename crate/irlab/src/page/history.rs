//! One chunk with all that the passes did to it, and the means to go to any step of that.

use std::ops::Range;
use std::time::Duration;

use irlab_ir::{Builder, Context, Ir, Op, unsound_ops};
use irlab_rewrite::{Fate, Observer, Pass, Trace};
use irlab_syntax::{PrintOptions, Snapshot, print_snapshot, render};

use super::naming::Naming;
use crate::host::NoHost;
use crate::log::Log;
use crate::source::Chunk;
use crate::{Engine, Host, Options, engine};

self_cell::self_cell!(
    /// A history with the context and the text that it borrows.
    pub(super) struct OwnedHistory {
        owner: (Context, String),
        #[not_covariant]
        dependent: History,
    }
);

pub(super) struct History<'c> {
    pub builder: Builder<'c>,
    pub root: Op,
    pub trace: Trace,
    /// How long each stage took.
    pub times: Vec<Duration>,
    /// Whether the last stage failed.
    pub has_failed: bool,
    /// How many steps lead to the last IR that was valid.
    pub end: usize,
    /// How many steps the IR has been through.
    position: usize,
    naming: Naming,
    options: PrintOptions,
}

/// A text, and the lines of each op in it, from 0.
pub(super) type Listing = (String, Vec<(Op, Range<usize>)>);

impl OwnedHistory {
    /// `None` unless the chunk and the pipeline are valid.
    pub fn record(chunk: &Chunk, options: &Options, host: &dyn Host) -> Option<Self> {
        let (engine, silent) = (Engine::default(), Options::default());
        let (cx, pipeline) = engine::prepare(&engine, options);
        let made = Self::try_new((cx, chunk.text.into()), |(cx, text)| {
            let chunk = Chunk { name: crate::STDIN_NAME, text, ..*chunk };
            let (pipeline, log) = (pipeline?, &mut Log::new(&silent, &NoHost));
            let (mut builder, root) = engine::read(cx, &chunk, options, log, &mut Default::default())?;
            let mut clock = Clock { host, started: Duration::ZERO, pass: None, times: Vec::new() };
            let (result, trace) = builder.listening(Trace::default(), |builder| {
                engine::run_passes(&engine, builder, root, pipeline, options, &mut clock)
            });
            let (trace, options) = (trace.unwrap_or_default(), engine::print_options(options));
            let (position, has_failed, naming) = (trace.steps.len(), result.is_err(), Naming::default());
            let mut history = History {
                builder,
                root,
                trace,
                times: clock.times,
                has_failed,
                end: 0,
                position,
                naming,
                options,
            };
            history.end =
                history.steps_of(history.trace.stages.len().saturating_sub(has_failed.into())).start;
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

impl History<'_> {
    pub fn steps_of(&self, stage: usize) -> Range<usize> {
        let steps = &self.trace.steps;
        steps.partition_point(|step| step.stage < stage)..steps.partition_point(|step| step.stage <= stage)
    }

    /// Replays changes until the IR has been through so many steps.
    pub fn go_to(&mut self, position: usize) {
        let Trace { steps, changes, .. } = &self.trace;
        let [from, to] =
            [self.position, position].map(|at| steps[..at].last().map_or(0, |step| step.changes.end));
        changes[from..to.max(from)].iter().for_each(|change| self.builder.replay(change));
        changes[to..from.max(to)].iter().rev().for_each(|change| self.builder.replay(&change.reversed()));
        self.position = position;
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
    pass: Option<(usize, &'static str)>,
    times: Vec<Duration>,
}

impl Observer for Clock<'_> {
    fn before(&mut self, _: &Ir, pass: &Pass, _: Op) {
        let now = (pass.number, pass.def.name);
        if self.pass.replace(now) != Some(now) {
            self.times.push(Duration::ZERO);
        }
        self.started = self.host.now();
    }

    fn after(&mut self, _: &Ir, _: &Pass, _: Op, _: bool, _: bool) {
        self.times
            .last_mut()
            .into_iter()
            .for_each(|time| *time += self.host.now().saturating_sub(self.started));
    }
}
