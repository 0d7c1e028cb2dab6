//! Runs two programs on the same inputs, to see whether the later one refines the earlier.
//!
//! `inputs` makes the inputs, of values from a `source`. `observe` runs a function on one and notes all that
//! can be seen of it, while a `world` stands for the functions and ops that have no body. `refine` holds two
//! such notes against each other, and `shrink` makes an input that tells them apart simpler.

mod inputs;
mod observe;
mod refine;
mod shrink;
mod source;
mod world;

use std::rc::Rc;

use irlab_ir::Span;

pub use inputs::Input;
pub use refine::allows;
pub(crate) use source::Pool;
pub(crate) use world::World;

use crate::program::Function;
use crate::{Cause, Program, Stop};
use observe::{Observation, Role, Subject};

/// The most inputs for one function.
const MAX_INPUTS: u64 = 200;

/// The steps that the earlier program may take on one input. If none ends within these, a few get many more.
const STEPS_PER_INPUT: u64 = 200_000;
const PATIENT_STEPS: u64 = 20_000_000;
const PATIENT_INPUTS: u64 = 2;

const MAX_LATER_STEPS: u64 = 200_000_000;
/// The steps for all inputs of one function, and for all functions.
const STEPS_PER_FUNCTION: u64 = 4_000_000;
const STEPS_PER_COMPARISON: u64 = 400_000_000;

/// Two programs, and the one whose signatures their inputs follow.
pub struct Comparison<'a> {
    pub first: &'a Rc<Program>,
    pub earlier: &'a Rc<Program>,
    pub later: &'a Rc<Program>,
}

/// What was found of one function.
pub struct Finding {
    pub function: String,
    pub span: Option<Span>,
    pub verdict: Verdict,
    /// Whether ops were run as what they lower to, so that the verdict cannot check that lowering.
    pub is_by_lowering: bool,
}

pub enum Verdict {
    /// On so many inputs, for each of which the earlier program is defined.
    NoDifference(u64),
    /// It is private, and ran in a function that showed no difference.
    Covered,
    /// Why not.
    NotCompared(String),
    Differs(Box<Difference>),
}

pub struct Difference {
    pub input: Input,
    /// As `--args` takes them.
    pub arguments: Vec<String>,
    /// What differs, such as "result #0".
    pub what: String,
    pub before: String,
    pub after: String,
    /// The op at which the later program stops, if it does.
    pub stop: Option<Box<Stop>>,
}

/// What one input shows.
enum Trial {
    Same,
    /// Why it says nothing.
    Silent(Box<Stop>),
    Differs(Box<Difference>),
}

impl Comparison<'_> {
    /// A finding for each function of the earlier program. It ends with the first that differs.
    pub fn run(&self) -> Vec<Finding> {
        let functions = Vec::from_iter(self.earlier.functions());
        let budget = (STEPS_PER_COMPARISON / functions.len().max(1) as u64).min(STEPS_PER_FUNCTION);
        let mut entered = vec![false; self.earlier.symbols.len()];
        let is_by_lowering = self.earlier.is_lowered || self.later.is_lowered;
        let finding = |function: &Function, verdict| Finding {
            function: function.name.clone(),
            span: function.span,
            verdict,
            is_by_lowering,
        };
        let mut findings = Vec::new();
        let mut inner = Vec::new();
        for (symbol, function) in functions {
            // A pass may fit a private function to its callers, or erase it.
            let was_used = self
                .first
                .find(&function.name)
                .and_then(|symbol| self.first.function(symbol))
                .is_some_and(|it| it.is_used);
            let is_kept = self.later.find(&function.name).is_some();
            if !function.is_public && (function.is_used || was_used || !is_kept) {
                if is_kept || function.is_used {
                    inner.push((symbol, function));
                }
                continue;
            }
            let verdict = self.function(function, budget, &mut entered);
            let differs = matches!(verdict, Verdict::Differs(_));
            findings.push(finding(function, verdict));
            if differs {
                return findings;
            }
        }
        for (symbol, function) in inner {
            let reason = "it is private, and no function that was compared calls it";
            let verdict =
                if entered[symbol] { Verdict::Covered } else { Verdict::NotCompared(reason.into()) };
            findings.push(finding(function, verdict));
        }
        findings
    }

    /// Whether the two differ on one input of a function. `None` if that cannot be told.
    pub fn differs_on(&self, function: &str, input: &Input) -> Option<bool> {
        match self.trial(&self.subjects(function)?, input, PATIENT_STEPS, &mut Spent::default()) {
            Trial::Same => Some(false),
            Trial::Silent(_) => None,
            Trial::Differs(_) => Some(true),
        }
    }

    fn subjects(&self, name: &str) -> Option<[Subject<'_>; 2]> {
        let first = if self.first.find(name).is_some() { self.first } else { self.earlier };
        Some([
            Subject::new(self.earlier, first, name, Role::Earlier)?,
            Subject::new(self.later, first, name, Role::Later)?,
        ])
    }

    fn function(&self, function: &Function, budget: u64, entered: &mut [bool]) -> Verdict {
        let Some(subjects) = self.subjects(&function.name) else {
            return Verdict::NotCompared("the later program does not have it".into());
        };
        let pool = Rc::new(Pool::joined(subjects.iter().map(|subject| &subject.function().pool)));
        let signature = &subjects[0].declared.inputs;
        let exhaustive = inputs::count_all(signature);
        let mut compared = 0;
        let mut reason: Option<Box<Stop>> = None;
        let patient_steps = PATIENT_STEPS / (STEPS_PER_FUNCTION / budget.max(1));
        for (steps, most) in
            [(STEPS_PER_INPUT, exhaustive.unwrap_or(0).max(MAX_INPUTS)), (patient_steps, PATIENT_INPUTS)]
        {
            let mut spent = Spent::default();
            for number in 0..most {
                let trial = match inputs::make(self.earlier, signature, &pool, number, steps) {
                    Ok(input) => self.trial(&subjects, &input, steps, &mut spent),
                    Err(stop) => {
                        spent.steps += steps / 100;
                        Trial::Silent(stop)
                    }
                };
                match trial {
                    Trial::Same => compared += 1,
                    // A limit is the last thing to blame, since more steps may get past it.
                    Trial::Silent(stop) if reason.is_none() || stop.cause == Cause::Limit => {
                        reason = Some(stop)
                    }
                    Trial::Silent(_) => {}
                    Trial::Differs(difference) => {
                        return Verdict::Differs(self.shrink(&subjects, difference, steps));
                    }
                }
                let has_seen_all = !spent.has_met_world && exhaustive.is_some_and(|all| number + 1 >= all);
                if has_seen_all || spent.steps >= budget.max(steps) {
                    break;
                }
            }
            for symbol in spent.entered {
                entered[symbol] = true;
            }
            if compared > 0 || reason.as_ref().is_none_or(|stop| stop.cause != Cause::Limit) {
                break;
            }
        }
        match reason {
            _ if compared > 0 => Verdict::NoDifference(compared),
            Some(stop) if stop.cause == Cause::Undefined => Verdict::NotCompared(format!(
                "it is undefined on every input that was tried: {}",
                stop.words()
            )),
            reason => Verdict::NotCompared(reason.map(|stop| stop.words()).unwrap_or_default()),
        }
    }

    fn trial(&self, [earlier, later]: &[Subject; 2], input: &Input, steps: u64, spent: &mut Spent) -> Trial {
        let before = earlier.observe(input, steps, 0);
        spent.add(&before);
        if let Err(stop) = &before.values
            && stop.cause != Cause::Aborted
        {
            return Trial::Silent(stop.clone());
        }
        // A lowering takes many more steps for the same.
        let after = later.observe(input, (100 * before.steps).min(MAX_LATER_STEPS) + STEPS_PER_INPUT, 0);
        spent.add(&after);
        if let Err(stop) = &after.values
            && matches!(stop.cause, Cause::Unsupported | Cause::Limit)
        {
            return Trial::Silent(stop.clone());
        }
        if let Some(mismatch) = refine::mismatch(&before, &after) {
            let silent = |reason| Trial::Silent(Stop::new(Cause::Unsupported, reason));
            if before.is_loose && !input.is_tame && !mismatch.is_poison {
                return silent("gives floats in which MLIR leaves room");
            }
            // What depends on an address, or on a frozen poison, is not the program's to keep.
            let again = earlier.observe(input, steps, 1);
            if refine::mismatch(&before, &again).is_some() {
                return silent("depends on where buffers are, or on what poison is frozen to");
            }
            let arguments = input.show(&earlier.declared.inputs);
            let refine::Mismatch { what, before, after: now, .. } = mismatch;
            return Trial::Differs(Box::new(Difference {
                input: input.clone(),
                arguments,
                what,
                before,
                after: now,
                stop: after.values.err(),
            }));
        }
        spent.entered.extend(before.entered);
        Trial::Same
    }
}

/// What the trials of a function have taken so far.
#[derive(Default)]
struct Spent {
    steps: u64,
    /// Whether anything without a body has given a value, so that equal arguments need not give equal runs.
    has_met_world: bool,
    /// The functions that ran without a difference.
    entered: rustc_hash::FxHashSet<usize>,
}

impl Spent {
    fn add(&mut self, observation: &Observation) {
        self.steps += observation.steps;
        self.has_met_world |= observation.has_met_world;
    }
}
