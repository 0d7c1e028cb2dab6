//! `apply-patterns`, which blames a pattern that breaks the IR or never settles.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use irlab_ir::{Message, Span, verify};
use irlab_kit::prelude::*;
use irlab_rewrite::{GreedyConfig, Outcome, PassDef, PatternSet, Simplify, apply_greedily};
use rustc_hash::FxHashMap;

use super::{enabled_programs, pattern};
use crate::pattern::{Program, Stop, find, rewrite};

pub const PASS: PassDef = PassDef::new(
    "apply-patterns",
    "Apply the loaded patterns, and fold, until nothing changes.",
    |cx, options| {
        let programs = enabled_programs(cx, options)?;
        Ok(Box::new(move |rw, root, _| run(rw, root, programs.as_deref())))
    },
)
.titled("ApplyPatterns")
.with_options(&[irlab_rewrite::DISABLE_PATTERNS]);

/// The patterns may do this much work for each op, and for a thousand ops more. A rewrite counts
/// one, and one for each op and operand that it touches.
const WORK_PER_OP: usize = 100;
/// How many of the last rewrites are blamed when there is no end to them.
const RECENT: usize = 64;

#[derive(Default)]
struct Record {
    fault: Option<Error>,
    work_left: usize,
    rewrites: usize,
    recent: VecDeque<(Rc<Program>, Option<Span>)>,
    /// The last pattern that touched an op with this span.
    touched: FxHashMap<Option<Span>, Rc<Program>>,
}

fn run(rw: &mut Rewriter, root: Op, programs: Option<&[Rc<Program>]>) -> Result {
    let Some(programs) = programs else {
        let help = message!("load some with `--patterns=FILE`, or type them into the Patterns editor");
        return Err(error!("`apply-patterns` has no patterns to apply").help(help));
    };
    let work_left = (root.pre_order(rw).count() + 1000).saturating_mul(WORK_PER_OP);
    let record = Rc::new(RefCell::new(Record { work_left, ..Record::default() }));
    let patterns = PatternSet::from_iter(programs.iter().map(|program| {
        let record = Rc::clone(&record);
        pattern(program, move |rw, op, program| record.borrow_mut().apply(rw, op, program))
    }));
    // As MLIR's driver has it when a pass does not say otherwise.
    let mut config = GreedyConfig::default();
    config.top_down = false;
    config.simplify = Simplify::Aggressive;
    let outcome = apply_greedily(rw, root, &patterns, &config);

    let mut record = record.take();
    if let Some(fault) = record.fault.take() {
        return Err(fault);
    }
    if record.work_left == 0 || outcome == Outcome::Unsettled && record.rewrites > 0 {
        return Err(record.unsettled());
    }
    // What no single op shows, such as a use before its definition.
    let errors = if record.rewrites > 0 { verify(rw, root) } else { Vec::new() };
    let Some(error) = errors.into_iter().next() else {
        return Ok(());
    };
    Err(match record.touched.get(&error.span).or(record.recent.back().map(|(last, _)| last)) {
        Some(program) => blame(program, error),
        None => error,
    })
}

impl Record {
    fn apply(&mut self, rw: &mut Rewriter, op: Op, program: &Rc<Program>) -> Matched {
        require(self.fault.is_none() && self.work_left > 0, "the pass has stopped")?;
        let bound = find(rw, program, op)?;
        let span = op.span(rw);
        let touched = match rewrite(rw, program, bound, None) {
            Ok(touched) => touched,
            Err(Stop::Miss(why)) => return Err(why),
            Err(Stop::Fault(error)) => {
                self.fault = Some(blame(program, error.at(span)));
                return miss("it makes invalid IR");
            }
        };
        let work: usize = touched.iter().map(|op| 1 + op.operand_slice(rw).len()).sum();
        self.work_left = self.work_left.saturating_sub(1 + work);
        self.touched.extend(touched.iter().map(|op| (op.span(rw), Rc::clone(program))));
        self.rewrites += 1;
        self.recent.push_back((Rc::clone(program), span));
        if self.recent.len() > RECENT {
            self.recent.pop_front();
        }
        Ok(())
    }

    fn unsettled(&self) -> Error {
        let mut guilty: Vec<&Program> = self.recent.iter().map(|(program, _)| &**program).collect();
        guilty.sort_by_cached_key(|program| program.span.map(|span| span.start));
        guilty.dedup_by_key(|program| program.span);
        let names = Vec::from_iter(guilty.iter().map(|program| &*program.name)).join("`, `");
        let error = error!(
            "the patterns never settle: after {}, `{}` would go on",
            count(self.rewrites, "rewrite"),
            names
        );
        let error = error.at(self.recent.back().and_then(|&(_, span)| span));
        let error =
            guilty.into_iter().fold(error, |error, program| error.note(program.span, defined_here(program)));
        error.help(message!("a pattern must not match what it makes, or undo what another does"))
    }
}

fn defined_here(program: &Program) -> Message {
    message!("`{}` is defined here", &program.name)
}

fn blame(program: &Program, mut error: Error) -> Error {
    error.message = message!("`{}` makes invalid IR: {}", &program.name, error.message.clone());
    error.note(program.span, defined_here(program))
}
