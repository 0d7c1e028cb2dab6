//! What happened to one op, and why nothing more did.

use irlab_engine::pipeline::outline::add_option;
use irlab_ir::{Change, Op};
use irlab_rewrite::{Fate, Miss, TraceStep};

use crate::history::History;
use crate::timeline::{Exploration, StepInfo};

/// How many of the steps that concern an op are listed: the last ones.
const MAX_EVENTS: usize = 8;

records! {
    pub struct Verdict {
        /// The name of the op.
        op: String,
        /// The pass that failed, if one did. The result is then what that pass was given.
        failed_pass: Option<String>,
        is_gone: bool,
        events: Vec<Event>,
        /// What passes said as they left it alone.
        refusals: Vec<Attempt>,
        /// Each rewrite that could apply to its kind, tried on the result.
        attempts: Vec<Attempt>,
    }

    /// A step that made, changed or removed the op, or took its uses.
    pub struct Event {
        pass: String,
        stage: usize,
        index: usize,
        step: StepInfo,
    }

    pub struct Attempt {
        name: String,
        /// The law of a pattern, or the pass that refused.
        law: String,
        /// `None` if it would apply.
        reason: Option<String>,
        /// The step of a pipeline that would apply it, if one can be added.
        step: Option<String>,
    }
}

impl Exploration {
    /// Of the op on a line of the output, or else of the input.
    pub fn verdict(&mut self, line: usize, is_output: bool) -> Option<Verdict> {
        let (part, op) = if is_output { self.output_op(line)? } else { self.input_op(line)? };
        let mut verdict = self.parts[part].history.with(|history| history.verdict(op))?;
        if self.is_split || verdict.failed_pass.is_some() {
            verdict.attempts.iter_mut().for_each(|attempt| attempt.step = None);
        }
        for earlier in &mut self.parts[..part] {
            for event in &mut verdict.events {
                event.index += earlier.history.with(|history| history.steps_of(event.stage).len());
            }
        }
        Some(verdict)
    }

    fn input_op(&mut self, line: usize) -> Option<(usize, Op)> {
        let part = self.input_part(line)?;
        let op = self.parts[part].history.with(|history| {
            history.go_to(0);
            history.root.pre_order(&history.builder).skip(1).find(|&op| history.line_of(op) == Some(line))
        });
        Some((part, op?))
    }
}

impl History<'_> {
    fn verdict(&mut self, op: Op) -> Option<Verdict> {
        self.go_to(self.end);
        let number = self.root.pre_order(&self.builder).position(|other| other == op);
        if number == Some(0) {
            return None;
        }
        let attempts = number.map(|number| self.attempts(op, number)).unwrap_or_default();
        let ir = &self.builder;
        let trace = &self.trace;
        let concerned = (0..trace.steps.len()).rev().filter(|&at| self.concerns(&trace.steps[at], op));
        let event = |at: usize| {
            let stage = self.stages[trace.steps[at].stage].number;
            Event {
                pass: trace.stages[trace.steps[at].stage].into(),
                stage,
                index: at - self.steps_of(stage).start,
                step: self.describe(at),
            }
        };
        let mut events: Vec<Event> = concerned.take(MAX_EVENTS).map(event).collect();
        events.reverse();
        let mut refusals: Vec<Attempt> = Vec::new();
        for why in trace.refusals.iter().filter(|why| why.ops.contains(&op)) {
            let reason = Some(why.words(ir));
            if refusals.iter().all(|other| other.reason != reason) {
                refusals.push(Attempt {
                    name: why.by.clone(),
                    law: trace.stages[why.stage].into(),
                    reason,
                    step: None,
                });
            }
        }
        Some(Verdict {
            op: op.name(ir).into(),
            failed_pass: trace.stages.last().filter(|_| self.has_failed).map(|&name| name.into()),
            is_gone: number.is_none(),
            events,
            refusals,
            attempts,
        })
    }

    fn concerns(&self, step: &TraceStep, op: Op) -> bool {
        let is_about = |change: &Change| match *change {
            Change::Alive(other, _) | Change::Property(other, ..) => other == op,
            Change::Operand(_, _, swap) => swap.old.0.defining_op(&self.builder) == Some(op),
            _ => false,
        };
        step.superseded.contains(&op)
            || step.fate != Fate::Rollback
                && !step.is_settling()
                && self.trace.changes[step.changes.clone()].iter().any(is_about)
    }

    /// `number` is the place of the op in the result.
    fn attempts(&mut self, op: Op, number: usize) -> Vec<Attempt> {
        let rewrites = irlab_extend::rewrites_for(&self.builder, op).into_iter();
        let attempts = rewrites.map(|pattern| {
            let Err(outcome) =
                self.builder.transaction("", |rw| Err::<std::convert::Infallible, _>(pattern.apply(rw, op)));
            let step = add_option(
                &format!("{}{{op={number}}}", irlab_extend::APPLY_ONCE.name),
                "pattern",
                &pattern.name,
            );
            Attempt {
                step: outcome.is_ok().then_some(step),
                name: pattern.name.into(),
                law: pattern.law.into(),
                reason: outcome.err().map(|Miss(why)| why.into()),
            }
        });
        attempts.collect()
    }
}
