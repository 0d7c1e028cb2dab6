//! A run by the ops of its schedule: what each did, whether it kept the meaning, and what its handles held.

use irlab_ir::Op;
use irlab_rewrite::Directive;

use crate::history::History;
use crate::{Change, Exploration, MeaningVerdict};

/// How many ops of a schedule are listed for one pass.
const MAX_LISTED: usize = 1000;

records! {
    /// One time that an op of a schedule was carried out and changed the program.
    pub struct Transform {
        name: String,
        line: Option<usize>,
        /// Its steps among those of its pass.
        from: usize,
        to: usize,
    }

    /// The program just after an op of a schedule.
    pub struct SchedulePoint {
        name: String,
        stage: usize,
        /// How many steps of the pass lead there.
        to: usize,
        text: String,
    }

    /// The lines of the ops that a handle holds.
    pub struct HeldLines {
        input: Vec<usize>,
        output: Vec<usize>,
    }
}

impl History<'_> {
    /// The last time that the op on a line was carried out.
    fn directive_at(&self, line: usize) -> Option<&Directive> {
        self.trace.directives.iter().rfind(|directive| self.line_of(directive.op) == Some(line))
    }
}

impl Exploration {
    /// In order. One that only runs others is left out.
    pub fn transforms(&mut self, stage: usize) -> Vec<Transform> {
        let mut all = Vec::new();
        let mut earlier = 0;
        for part in &mut self.parts {
            part.history.with(|history| {
                let steps = history.steps_of(stage);
                let mut listed = steps.start;
                for Directive { op, steps: own, .. } in &history.trace.directives {
                    if !own.is_empty()
                        && own.start >= listed
                        && own.end <= steps.end
                        && all.len() < MAX_LISTED
                    {
                        listed = own.end;
                        let [from, to] = [own.start, own.end].map(|step| earlier + step - steps.start);
                        all.push(Transform {
                            name: op.name(&history.builder).into(),
                            line: history.line_of(*op),
                            from,
                            to,
                        });
                    }
                }
                earlier += steps.len();
            });
        }
        all
    }

    /// What some steps of a stage did together.
    pub fn range_change(&mut self, stage: usize, from: usize, to: usize) -> Option<Change> {
        self.at_step(stage, from, &|history, at| {
            let end = (at + to.saturating_sub(from)).min(history.trace.steps.len());
            Change { before: history.listing(at).0, after: history.listing(end).0, keeps_names: true }
        })
    }

    /// Compares the program before some steps of a stage with that after them.
    pub fn check_range(&mut self, stage: usize, from: usize, to: usize) -> Option<MeaningVerdict> {
        self.at_step(stage, from, &|history, at| {
            let end = (at + to.saturating_sub(from)).min(history.trace.steps.len());
            MeaningVerdict::new("This transform", history.replay().check(at..end).findings)
        })
    }

    pub fn schedule_point(&mut self, line: usize) -> Option<SchedulePoint> {
        let part = self.input_part(line)?;
        let (name, stage, to, text) = self.parts[part].history.with(|history| {
            let Directive { op, steps, stage, .. } = history.directive_at(line)?;
            let name = op.name(&history.builder).into();
            let stage = history.stages[*stage].number;
            let end = steps.end;
            Some((name, stage, end - history.steps_of(stage).start, history.listing(end).0))
        })?;
        let earlier: usize = self.parts[..part]
            .iter_mut()
            .map(|part| part.history.with(|history| history.steps_of(stage).len()))
            .sum();
        Some(SchedulePoint { name, stage, to: earlier + to, text })
    }

    /// What the handle of this name holds at the op on a line. The output is the last one, or that after the op on
    /// the line `shown`.
    pub fn held_lines(&mut self, line: usize, handle: &str, shown: Option<usize>) -> Option<HeldLines> {
        let part = self.input_part(line)?;
        let part = &mut self.parts[part];
        let first_output_line = if shown.is_some() { 1 } else { part.first_output_line };
        part.history.with(|history| {
            let directive = history.directive_at(line)?;
            let ir = &history.builder;
            let is_named = |(value, _): &&(irlab_ir::Value, _)| {
                value.name(ir).is_some_and(|name| name.text(ir) == handle)
            };
            let unnamed = directive.made.iter().filter(|(value, _)| value.name(ir).is_none());
            let named = Vec::from_iter(directive.made.iter().chain(&directive.given).filter(is_named));
            let handles = if named.is_empty() { unnamed.collect() } else { named };
            let held: Vec<Op> = handles.into_iter().flat_map(|(_, ops)| ops).copied().collect();
            let input = held.iter().filter_map(|&op| history.line_of(op)).collect();
            let position =
                shown.and_then(|line| history.directive_at(line)).map_or(history.end, |it| it.steps.end);
            let ops = history.listing(position).1.into_iter().filter(|(op, _)| held.contains(op));
            Some(HeldLines { input, output: ops.map(|(_, lines)| lines.start + first_output_line).collect() })
        })
    }
}
