//! Whether passes keep the meaning of a program, and whether two programs have the same.

mod replay;
mod words;

use std::ops::Range;
use std::rc::Rc;

use irlab_ir::{Builder, Context, Error, File, Ir, Op, message};
use irlab_rewrite::{Fate, Trace};
use irlab_run::compare::{Comparison, Finding};
use irlab_run::{Program, Purpose};
use irlab_syntax::Parsed;

use crate::{Options, Registry};
pub use replay::{Check, Replay};
pub use words::{Change, Tally};

/// Compares the IR around each pass of a trace. Gives a remark on what was compared, or the first difference.
pub(crate) fn check_passes(builder: &mut Builder, root: Op, trace: &Trace) -> Result<Error, Error> {
    let mut position = trace.steps.len();
    let mut replay = Replay::new(builder, root, trace, &mut position);
    let mut tally = Tally::default();
    for (stage, pass) in trace.stages.iter().enumerate() {
        let steps = trace.steps_of(stage);
        if trace.steps[steps.clone()].iter().all(|step| step.fate != Fate::Kept) {
            continue;
        }
        let Check { findings, culprits } = replay.check(steps);
        if let Some(change) = Change::among(&findings) {
            return Err(blame(change.error(&format!("`{pass}`")), replay.ir(), trace, culprits));
        }
        tally.add(&format!(" across `{pass}`"), findings);
    }
    replay.go_to(trace.steps.len());
    Ok(tally.remark("no pass changes a function that has a body"))
}

/// Adds the step at which a difference starts, or the first of the steps that cannot be told apart.
fn blame(error: Error, ir: &Ir, trace: &Trace, culprits: Range<usize>) -> Error {
    let Some(step) = trace.steps.get(culprits.start) else { return error };
    let subject = trace.subject(step);
    let on = subject.map(|op| format!(" on `{}`", op.name(ir))).unwrap_or_default();
    let note = match culprits.len() {
        0 | 1 => message!("the first step that does is `{}`{}", step.name.as_str(), on),
        count => message!(
            "it happens in the {} steps from `{}`{}, between which the IR cannot be run",
            count,
            step.name.as_str(),
            on
        ),
    };
    error.note(subject.and_then(|op| op.span(ir)), note)
}

/// The program of a text, ready to be compared.
pub fn read_program(
    registry: &Registry,
    cx: &Context,
    file: File,
    text: &str,
    options: &Options,
) -> Result<Rc<Program>, Vec<Error>> {
    let Parsed { builder, root, diagnostics, .. } =
        irlab_syntax::parse(cx, file, text, &registry.parse_options(cx, options));
    let root = root.ok_or(diagnostics)?;
    crate::chunk::verify(&builder, root)?;
    Ok(Program::compile(&builder, root, Purpose::Compare))
}

pub fn compare(earlier: &Rc<Program>, later: &Rc<Program>) -> Vec<Finding> {
    Comparison { first: earlier, earlier, later }.run()
}

/// A remark on what was compared of two programs, or their first difference. `name` is that of the later one.
pub(crate) fn check_pair(ir: &Ir, root: Op, later: &Rc<Program>, name: &str) -> Result<Error, Error> {
    let findings = compare(&Program::compile(ir, root, Purpose::Compare), later);
    if let Some(change) = Change::among(&findings) {
        return Err(change.error(&format!("`{name}`")));
    }
    let mut tally = Tally::default();
    tally.add("", findings);
    Ok(tally.remark("the input has no function with a body"))
}
