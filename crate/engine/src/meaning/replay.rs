//! Compares the IR at two steps of a trace, and bisects the steps between them.

use std::ops::Range;
use std::rc::Rc;

use irlab_ir::{Builder, Ir, Op};
use irlab_rewrite::{Fate, Trace};
use irlab_run::compare::{Comparison, Finding};
use irlab_run::{Program, Purpose, Replacements};

use super::Change;

/// How many steps in a row are tried in search of one after which the IR can be run.
const MAX_PROBES: usize = 40;

/// The IR of a trace, which can be taken to any step.
pub struct Replay<'a, 'c> {
    builder: &'a mut Builder<'c>,
    root: Op,
    trace: &'a Trace,
    /// How many steps the IR has been through.
    position: &'a mut usize,
    /// The program before all steps, whose signatures the inputs follow.
    first: Rc<Program>,
    /// The one that was compared last, since the next pass starts from it.
    latest: (usize, Rc<Program>),
}

pub struct Check {
    pub findings: Vec<Finding>,
    /// If there is a difference, the steps in which it starts. That is one, unless the IR between them cannot be run.
    pub culprits: Range<usize>,
}

impl<'a, 'c> Replay<'a, 'c> {
    pub fn new(builder: &'a mut Builder<'c>, root: Op, trace: &'a Trace, position: &'a mut usize) -> Self {
        trace.replay(builder, position, 0);
        let first = Program::compile(builder, root, Purpose::Compare);
        Self { builder, root, trace, position, latest: (0, Rc::clone(&first)), first }
    }

    pub fn ir(&self) -> &Ir<'c> {
        self.builder
    }

    pub fn go_to(&mut self, position: usize) {
        self.trace.replay(self.builder, self.position, position);
    }

    /// The program after so many steps, if the IR is valid there.
    fn program_at(&mut self, position: usize) -> Option<Rc<Program>> {
        if self.latest.0 == position {
            return Some(Rc::clone(&self.latest.1));
        }
        self.go_to(position);
        let kept = self.trace.steps[..position].iter().filter(|step| step.fate == Fate::Kept);
        let replaced = kept.flat_map(|step| &step.superseded).filter(|op| op.is_alive(self.builder));
        let replacements: Replacements =
            replaced.map(|&op| Some((op, self.trace.stand_ins.get(&op)?.clone()))).collect::<Option<_>>()?;
        let is_valid = irlab_ir::verify(self.builder, self.root).is_empty();
        is_valid.then(|| Program::compile_replacing(self.builder, self.root, Purpose::Compare, &replacements))
    }

    /// Compares the program before some steps with that after them.
    pub fn check(&mut self, steps: Range<usize>) -> Check {
        let Some((earlier, later)) = self.program_at(steps.start).zip(self.program_at(steps.end)) else {
            return Check { findings: Vec::new(), culprits: steps };
        };
        let mut findings = Comparison { first: &self.first, earlier: &earlier, later: &later }.run();
        let mut kept = self.trace.steps[steps.clone()].iter().filter(|step| step.fate == Fate::Kept);
        if kept.any(|step| step.name == irlab_kit::passes::BY_MEANING) {
            for finding in &mut findings {
                finding.is_by_lowering = true;
            }
        }
        let culprits = match Change::among(&findings) {
            Some(change) => self.bisect(steps.clone(), &earlier, change),
            None => steps.clone(),
        };
        self.latest = (steps.end, later);
        Check { findings, culprits }
    }

    fn bisect(&mut self, steps: Range<usize>, earlier: &Rc<Program>, change: Change) -> Range<usize> {
        // What is undone later is no state that the result comes from.
        let kept = Vec::from_iter(steps.filter(|&step| self.trace.steps[step].fate == Fate::Kept));
        let mut first = 0;
        let mut last = kept.len().saturating_sub(1);
        while first < last {
            let middle = (first + last) / 2;
            let probes = (middle..last).take(MAX_PROBES).chain((first..middle).rev().take(MAX_PROBES));
            let answer = probes.into_iter().find_map(|at| {
                let later = self.program_at(kept[at] + 1)?;
                let comparison = Comparison { first: &self.first, earlier, later: &later };
                Some((at, comparison.differs_on(change.function, &change.difference.input)?))
            });
            match answer {
                Some((at, true)) => last = at,
                Some((at, false)) => first = at + 1,
                None => break,
            }
        }
        kept.get(first).map_or(0..0, |&start| start..kept[last] + 1)
    }
}
