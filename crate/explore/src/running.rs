//! Runs the functions of a program before and after its passes, and checks what each pass does to their meaning.

use std::rc::Rc;

use irlab_engine::execute;
use irlab_engine::meaning::{Change, Check, Tally};
use irlab_ir::{Context, Error, Span};
use irlab_run::compare::{Finding, allows};
use irlab_run::{Datum, Finished, Form, Grid, Limits, Program, Purpose};
use irlab_syntax::render;

use crate::Exploration;
use crate::history::History;

/// How many elements of one value are given.
const MAX_CELLS: usize = 1024;
/// How many functions are listed.
const MAX_FUNCTIONS: usize = 500;

/// Less than those of `--run`, since these runs follow each keystroke.
pub(crate) fn limits() -> Limits {
    Limits { steps: 200_000_000, memory_bytes: 256 << 20, output_bytes: 1 << 20, ..Limits::default() }
}

records! {
    /// A function with a body.
    pub struct Runnable {
        name: String,
        /// The chunk that it is in.
        part: usize,
        /// Some that fit it, as `--args` takes them.
        arguments: String,
    }

    /// A value that a run has given.
    pub struct Shown {
        /// Such as "Result" or "Argument 1".
        label: String,
        ty: String,
        /// None for a scalar.
        shape: Vec<f64>,
        /// The first of its elements, in row-major order.
        cells: Vec<String>,
        /// The positions of the cells that the same value before the passes does not allow.
        differing: Vec<usize>,
    }

    /// What went wrong in a run, or a note on that.
    pub struct Mishap {
        /// `error`, `warning` or `note`.
        kind: String,
        message: String,
        /// In the input.
        line: Option<usize>,
    }

    pub struct Ran {
        printed: String,
        /// The results, and then what the buffers among the arguments hold.
        values: Vec<Shown>,
        mishaps: Vec<Mishap>,
    }

    /// One call, before and after the passes.
    pub struct Runs {
        input: Ran,
        /// None if a pass failed.
        output: Option<Ran>,
    }

    /// What a call does, in a model. The numbers may be too large for an integer of JavaScript.
    pub struct Cost {
        arithmetic: f64,
        loads: f64,
        stores: f64,
        allocated_bytes: f64,
        cache_misses: f64,
    }

    /// The same before and after the passes, unless the call fails there.
    pub struct CostComparison {
        input: Option<Cost>,
        output: Option<Cost>,
    }

    /// Whether a pass has kept the meaning, as far as some inputs show.
    pub struct MeaningVerdict {
        summary: String,
        /// How many functions were compared.
        compared: usize,
        /// Why the others were not, and what else limits the verdict.
        reasons: Vec<String>,
        witness: Option<Witness>,
    }

    /// What shows that a pass has changed the meaning.
    pub struct Witness {
        function: String,
        part: usize,
        arguments: String,
        /// The step of the pass at which the difference starts.
        step: usize,
    }
}

impl MeaningVerdict {
    /// `cause` is what a difference is blamed on.
    pub(crate) fn new(cause: &str, findings: Vec<Finding>) -> Self {
        if let Some(change) = Change::among(&findings) {
            let witness = Witness {
                function: change.function.into(),
                arguments: change.arguments(),
                ..Witness::default()
            };
            return Self { summary: change.words(cause), witness: Some(witness), ..Self::default() };
        }
        let mut tally = Tally::default();
        tally.add("", findings);
        let reasons = tally.reasons().map(|(reason, _)| reason.into()).collect();
        Self { summary: tally.summary("none has a body"), compared: tally.compared(), reasons, witness: None }
    }
}

impl Exploration {
    pub fn runnables(&mut self) -> Vec<Runnable> {
        let mut all = Vec::new();
        for (part, chunk) in self.parts.iter_mut().enumerate() {
            let program = chunk.history.with(|history| history.program_at(0));
            for name in program.function_names().take(MAX_FUNCTIONS - all.len()) {
                all.push(Runnable {
                    name: name.into(),
                    part,
                    arguments: program.sample_arguments(name).join(", "),
                });
            }
        }
        all
    }

    pub fn call(&mut self, part: usize, function: &str, arguments: &str) -> Option<Runs> {
        self.parts.get_mut(part)?.history.with(|history| {
            let first = history.program_at(0);
            let last = history.program_at(history.end);
            let cx = history.builder.cx();
            let run = |program| execute::call(cx, program, &first, function, arguments, limits());
            let before = run(&first);
            let input = Ran::new(cx, &before, None);
            let output =
                if history.end == 0 { input.clone() } else { Ran::new(cx, &run(&last), Some(&before)) };
            Some(Runs { input, output: (!history.has_failed).then_some(output) })
        })
    }

    /// Counts what a call does, with a cache of so many bytes.
    pub fn costs(
        &mut self,
        part: usize,
        function: &str,
        arguments: &str,
        cache_bytes: u64,
    ) -> Option<CostComparison> {
        self.parts.get_mut(part)?.history.with(|history| {
            let [first, last] = [0, history.end].map(|position| {
                history.go_to(position);
                Program::compile(&history.builder, history.root, Purpose::Count)
            });
            let cx = history.builder.cx();
            let arguments = execute::read_arguments(cx, arguments).ok()?;
            let count = |program| {
                let costs = irlab_run::costs_of_call(
                    cx,
                    program,
                    &first,
                    function,
                    &arguments,
                    limits(),
                    cache_bytes,
                )?;
                Some(Cost {
                    arithmetic: costs.arithmetic as f64,
                    loads: costs.loads as f64,
                    stores: costs.stores as f64,
                    allocated_bytes: costs.allocated_bytes as f64,
                    cache_misses: costs.cache_misses as f64,
                })
            };
            Some(CostComparison {
                input: count(&first),
                output: count(&last).filter(|_| !history.has_failed),
            })
        })
    }

    /// Compares the program before a stage with that after it. `None` if the stage failed or did not run.
    pub fn check_meaning(&mut self, stage: usize) -> Option<MeaningVerdict> {
        let cause = format!("`{}`", self.passes.get(stage)?.0);
        let mut all = Vec::new();
        let mut earlier_steps = 0;
        let is_split = self.is_split;
        for (part, chunk) in self.parts.iter_mut().enumerate() {
            let (steps, Check { mut findings, culprits }) = chunk.history.with(|history| {
                let steps = history.steps_of(stage);
                let has_result = history.failed_pass().is_none_or(|failed| stage < failed);
                has_result.then(|| (steps.clone(), history.replay().check(steps)))
            })?;
            if Change::among(&findings).is_some() {
                let mut verdict = MeaningVerdict::new(&cause, findings);
                let step = earlier_steps + culprits.start.saturating_sub(steps.start);
                verdict.witness = verdict.witness.map(|witness| Witness { part, step, ..witness });
                return Some(verdict);
            }
            for finding in findings.iter_mut().filter(|_| is_split) {
                finding.function += &format!("` in part `{}", part + 1);
            }
            all.append(&mut findings);
            earlier_steps += steps.len();
        }
        Some(MeaningVerdict::new(&cause, all))
    }
}

impl History<'_> {
    fn program_at(&mut self, position: usize) -> Rc<Program> {
        self.go_to(position);
        Program::compile(&self.builder, self.root, Purpose::Run { watched: None })
    }
}

/// Each value of a run, with its label.
fn values(finished: &Finished) -> impl Iterator<Item = (String, &Datum, &Form)> {
    let is_alone = finished.results.len() == 1;
    let label = move |position: usize| if is_alone { "Result".into() } else { format!("Result {position}") };
    let results = finished
        .results
        .iter()
        .enumerate()
        .map(move |(position, (value, form))| (label(position), value, form));
    results.chain(
        finished.buffers.iter().map(|(position, value, form)| (format!("Argument {position}"), value, form)),
    )
}

impl Ran {
    fn new(cx: &Context, finished: &Finished, earlier: Option<&Finished>) -> Self {
        let shown = |(label, value, form): (String, &Datum, &Form)| {
            let Grid { ty, shape, cells } = Grid::new(value, form, MAX_CELLS);
            let before = earlier.into_iter().flat_map(values).find(|(other, ..)| *other == label);
            let differs = |&cell: &usize| match before
                .as_ref()
                .map(|(_, before, _)| (before.items(), value.items(), *before))
            {
                Some((Ok(old), Ok(new), _)) if !shape.is_empty() => {
                    old.get(cell).is_none_or(|old| !allows(old, &new[cell], form.element()))
                }
                Some((.., old)) => !allows(old, value, form),
                None => false,
            };
            let differing = (0..cells.len()).filter(differs).collect();
            Shown { label, ty, shape: shape.iter().map(|&size| size as f64).collect(), cells, differing }
        };
        let errors = finished.error.iter().map(|error| ("error", error));
        let all = errors.chain(finished.warnings.iter().map(|warning| ("warning", warning)));
        let mishaps = all.flat_map(|(kind, error)| mishaps(cx, kind, error)).collect();
        Self { printed: finished.printed.clone(), values: values(finished).map(shown).collect(), mishaps }
    }
}

fn mishaps(cx: &Context, kind: &str, error: &Error) -> Vec<Mishap> {
    let mishap = |kind: &str, message, span: Option<Span>| Mishap {
        kind: kind.into(),
        message: render(cx, message),
        line: span.map(|span| cx.position(span).1 as usize),
    };
    let notes = error.notes.iter().map(|(note, span)| mishap("note", note, *span));
    let help = error.help.iter().map(|help| mishap("note", help, None));
    [mishap(kind, &error.message, error.span)].into_iter().chain(notes).chain(help).collect()
}
