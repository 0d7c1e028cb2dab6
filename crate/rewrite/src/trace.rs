//! Keeps every change that passes make, undone ones too, and cuts them into named steps. The IR of
//! any step is had by replaying changes, forward or back.

use std::ops::Range;

use irlab_ir::{Builder, Change, Ir, List, Listener, Op, Swap, Value};
use rustc_hash::FxHashMap;

use crate::Pass;
use crate::convert::SETTLING;

/// A listener that keeps the changes.
#[derive(Default)]
pub struct Trace {
    pub changes: Vec<Change>,
    pub steps: Vec<TraceStep>,
    /// The passes that ran. One that runs on several ops in a row counts once.
    pub stages: Vec<&'static str>,
    /// Why ops were left alone.
    pub refusals: Vec<Explanation>,
    /// The values that stand for the results of each op that a conversion has replaced.
    pub stand_ins: FxHashMap<Op, List<Value>>,
    /// The ops of the program that passes have carried out, each after those inside it.
    pub directives: Vec<Directive>,
    /// The transactions that are open, inside the pass itself.
    open: Vec<Frame>,
    /// The number in its pipeline of the pass that is running.
    pass: Option<usize>,
    superseded: List<Op>,
}

/// Changes that one transaction made in a row, or the undoing of all that it had made.
#[non_exhaustive]
pub struct TraceStep {
    /// The index of its pass among those that ran.
    pub stage: usize,
    pub name: String,
    pub law: String,
    pub fate: Fate,
    pub changes: Range<usize>,
    /// The ops that a conversion has replaced in this step, and erases only at its end.
    pub superseded: List<Op>,
    /// Why it was taken, or why it was undone.
    pub explanation: Option<Explanation>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Kept,
    /// By the step with this index.
    Undone(usize),
    /// It is itself the undoing of earlier steps.
    Rollback,
}

#[derive(Clone)]
#[non_exhaustive]
pub struct Explanation {
    pub stage: usize,
    /// The name of the transaction that gave it.
    pub by: String,
    /// It names the `ops` as `{0}`, `{1}` and so on.
    pub text: String,
    pub ops: List<Op>,
}

/// One time that a pass did what an op of the program says, such as one of a schedule.
pub struct Directive {
    pub op: Op,
    /// The steps that it took.
    pub steps: Range<usize>,
    pub stage: usize,
    /// The ops that each of its operands stood for before those steps.
    pub given: Vec<(Value, Vec<Op>)>,
    /// The ops that each of its results stood for after them.
    pub made: Vec<(Value, Vec<Op>)>,
}

/// An open transaction.
#[derive(Default)]
struct Frame {
    name: String,
    law: String,
    first_step: usize,
    explanations: Vec<Explanation>,
    /// Whether its changes are being undone.
    has_failed: bool,
    /// How many transactions without a name are open in it.
    parts: usize,
}

impl Explanation {
    /// The text, with the name and the place of each op.
    pub fn words(&self, ir: &Ir) -> String {
        let fill = |text: String, (index, &op): (usize, &Op)| {
            text.replace(&format!("{{{index}}}"), &mention(ir, op))
        };
        self.ops.iter().enumerate().fold(self.text.clone(), fill)
    }
}

/// "`arith.addi` at 3:8"
fn mention(ir: &Ir, op: Op) -> String {
    let place =
        op.span(ir).map(|span| ir.position(span)).map(|(_, line, column)| format!(" at {line}:{column}"));
    format!("`{}`{}", op.name(ir), place.unwrap_or_default())
}

impl TraceStep {
    /// Whether it is the end of a conversion, where values get the names of those that they replace.
    pub fn is_settling(&self) -> bool {
        self.name == SETTLING
    }
}

impl Trace {
    pub(crate) fn enter(&mut self, pass: &Pass) {
        if self.pass.replace(pass.number) != Some(pass.number) || self.stages.last() != Some(&pass.def.name) {
            self.stages.push(pass.def.name);
        }
        self.open =
            vec![Frame { name: pass.def.name.into(), law: pass.def.summary.into(), ..Frame::default() }];
    }

    /// Makes a step of the changes since the last one, if there are any.
    pub(crate) fn end_step(&mut self) {
        let changes = self.steps.last().map_or(0, |step| step.changes.end)..self.changes.len();
        let Some(frame) = self.open.last().filter(|_| !changes.is_empty() || !self.superseded.is_empty())
        else {
            return;
        };

        self.steps.push(TraceStep {
            stage: self.stages.len() - 1,
            name: frame.name.clone(),
            law: frame.law.clone(),
            fate: if frame.has_failed { Fate::Rollback } else { Fate::Kept },
            changes,
            superseded: std::mem::take(&mut self.superseded),
            explanation: None,
        });
    }

    /// How many steps there are, with the changes so far.
    pub fn position(&mut self) -> usize {
        self.end_step();
        self.steps.len()
    }

    pub fn steps_of(&self, stage: usize) -> Range<usize> {
        self.steps.partition_point(|step| step.stage < stage)
            ..self.steps.partition_point(|step| step.stage <= stage)
    }

    /// Takes IR that has been through `position` steps forward or back, until it has been through `target` steps.
    pub fn replay(&self, builder: &mut Builder, position: &mut usize, target: usize) {
        let [from, to] =
            [*position, target].map(|at| self.steps[..at].last().map_or(0, |step| step.changes.end));
        for change in &self.changes[from..to.max(from)] {
            builder.replay(change);
        }
        for change in self.changes[to..from.max(to)].iter().rev() {
            builder.replay(&change.reversed());
        }
        *position = target;
    }

    /// A line for each step, and for each op that a pass said why it left alone.
    pub fn listing(&self, ir: &Ir) -> String {
        let mut lines = String::new();
        let mut refusals = self.refusals.iter().peekable();
        let mut steps = self.steps.iter().peekable();
        for (stage, pass) in self.stages.iter().enumerate() {
            while let Some(step) = steps.next_if(|step| step.stage == stage) {
                let verb = if step.fate == Fate::Rollback { "undo " } else { "" };
                let subject = self
                    .subject(step)
                    .filter(|_| verb.is_empty())
                    .map(|op| format!(" on {}", mention(ir, op)));
                let why = step.explanation.as_ref().filter(|_| !matches!(step.fate, Fate::Undone(_)));
                let why = why.map(|why| format!(": {}", why.words(ir))).unwrap_or_default();
                lines += &format!("{pass}: {verb}{}{}{why}\n", step.name, subject.unwrap_or_default());
            }
            while let Some(why) = refusals.next_if(|why| why.stage == stage) {
                let subject =
                    why.ops.first().map(|&op| format!(" on {}", mention(ir, op))).unwrap_or_default();
                lines += &format!("{pass}: no {}{subject}: {}\n", why.by, why.words(ir));
            }
        }
        lines
    }

    /// The op that a step is most about: the one that it replaces or erases, or else changes or makes.
    pub fn subject(&self, step: &TraceStep) -> Option<Op> {
        let changes = || self.changes[step.changes.clone()].iter();
        let placed = |is_erased: bool| {
            changes().rev().find_map(|change| match *change {
                Change::OpPlace(op, Swap { new, .. }) if new.is_none() == is_erased => Some(op),
                _ => None,
            })
        };
        (step.superseded.first().copied()).or_else(|| placed(true)).or_else(|| placed(false)).or_else(|| {
            changes().rev().find_map(|change| match *change {
                Change::OpLoc(op, _) => Some(op),
                _ => change.modified_op(),
            })
        })
    }
}

impl Listener for Trace {
    fn changed(&mut self, _: &Ir, change: &Change) {
        self.changes.push(*change);
    }

    fn opened(&mut self, name: &str, law: &str) {
        if name.is_empty() {
            if let Some(frame) = self.open.last_mut() {
                frame.parts += 1;
            }
            return;
        }
        self.end_step();
        self.open.push(Frame {
            name: name.into(),
            law: law.into(),
            first_step: self.steps.len(),
            ..Frame::default()
        });
    }

    fn failed(&mut self) {
        if self.open.last().is_some_and(|frame| frame.parts == 0) {
            self.end_step();
            if let Some(frame) = self.open.last_mut() {
                frame.has_failed = true;
            }
        }
    }

    fn closed(&mut self, committed: bool) {
        if let Some(frame) = self.open.last_mut().filter(|frame| frame.parts > 0) {
            frame.parts -= 1;
            return;
        }
        if !committed {
            self.superseded.clear();
        }
        self.end_step();
        let Some(Frame { first_step, mut explanations, has_failed, .. }) = self.open.pop() else { return };
        let last = self.steps.len().saturating_sub(1);
        let own = &mut self.steps[first_step..];
        if own.is_empty() || !committed && !has_failed {
            return self.refusals.append(&mut explanations);
        }
        let explanation = explanations.pop();
        if committed {
            own[0].explanation = own[0].explanation.take().or(explanation);
            return;
        }
        for step in own.iter_mut().filter(|step| step.fate == Fate::Kept) {
            step.fate = Fate::Undone(last);
            step.explanation = explanation.clone();
        }
        self.steps[last].explanation = explanation;
    }

    fn kept_changes(&self) -> usize {
        // A step, with its name and its law, takes as much room as several changes.
        self.changes.len() + 8 * self.steps.len()
    }

    fn replaced(&mut self, op: Op, values: &[Value], is_deferred: bool) {
        if is_deferred {
            self.stand_ins.insert(op, values.into());
            self.superseded.push(op);
        }
    }

    fn explained(&mut self, _: &Ir, ops: &[Op], reason: &dyn Fn() -> String) {
        let is_outermost = self.open.len() == 1;
        let Some(frame) = self.open.last_mut() else { return };
        let explanation = Explanation {
            stage: self.stages.len() - 1,
            by: frame.name.clone(),
            text: reason(),
            ops: List::from_slice(ops),
        };
        if is_outermost { &mut self.refusals } else { &mut frame.explanations }.push(explanation);
    }
}
