//! Carries out the ops of a schedule, one after the other.

use irlab_ir::Severity;
use irlab_kit::prelude::*;
use irlab_rewrite::{Directive, Miss, PassDef, Trace};
use rustc_hash::FxHashSet;

use crate::handles::{Handles, Item, Payload};
use crate::types::can_hold;

/// Changes one op, and gives the ops for each result of the transform.
pub type Transformation<'a> = dyn FnMut(&mut Rewriter, Op) -> Matched<Vec<Vec<Op>>> + 'a;

/// How deep sequences may include each other and nest.
const MAX_DEPTH: usize = 64;
/// How many ops one run of a schedule carries out.
const MAX_STEPS: usize = 2_000_000;
/// How many items a handle holds.
pub const MAX_ITEMS: usize = 1 << 22;
/// How many ops of a schedule a trace notes.
const MAX_DIRECTIVES: usize = 10_000;

pub enum Failure {
    /// The payload is valid, so the schedule may go on.
    Silenceable(Error),
    Definite(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Silenceable(error)
    }
}

impl Failure {
    pub fn into_error(self) -> Error {
        let (Self::Silenceable(error) | Self::Definite(error)) = self;
        error
    }
}

pub type Outcome<T = Vec<Payload>> = Result<T, Failure>;

/// Fails in a way that can be silenced, unless a condition holds.
macro_rules! demand {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(error!($($message)*).into());
        }
    };
}
pub(crate) use demand;

/// The interface of an op of a schedule. The function gives the payload of each result.
pub struct Apply(pub fn(&mut Interpreter, &mut Rewriter, Op) -> Outcome);

/// [`Apply`] by a function that takes a typed op.
macro_rules! apply {
    ($function:expr) => {
        $crate::interpreter::Apply(|it, rw, op| $function(it, rw, irlab_ir::View::wrap(op)))
    };
}
pub(crate) use apply;

/// The interface of an op that may erase or replace what an operand holds, after which that handle is stale.
pub struct Consumes(pub fn(&Ir, Op, usize) -> bool);

/// Marks an op that may consume a handle that holds one op several times.
pub struct AllowsRepeats;

/// Marks an op that may stand in a matcher, since it leaves the payload alone.
pub struct Matches;

pub fn consumes(ir: &Ir, Use { op, index }: Use) -> bool {
    op.interface(ir).is_some_and(|Consumes(consumes)| consumes(ir, op, index))
}

pub struct Interpreter<'a> {
    pub handles: Handles,
    pub passes: &'a [PassDef],
    /// The op that holds all of the payload.
    pub root: Op,
    pub symbols: Symbols,
    /// Whether a matcher is running.
    pub is_matching: bool,
    /// What the results of the op that has just failed hold all the same.
    pub partial_results: Vec<Payload>,
    /// The ops that are being carried out, from the outermost.
    running: Vec<Op>,
    steps: usize,
}

impl<'a> Interpreter<'a> {
    pub fn new(passes: &'a [PassDef], root: Op) -> Self {
        let handles = Handles::default();
        Self {
            handles,
            passes,
            root,
            symbols: Symbols::default(),
            is_matching: false,
            partial_results: Vec::new(),
            running: Vec::new(),
            steps: 0,
        }
    }

    pub fn items(&self, rw: &Rewriter, handle: Value) -> Payload {
        self.handles.get(rw, handle)
    }

    pub fn all_items(&self, rw: &Rewriter, handles: &[Value]) -> Vec<Payload> {
        handles.iter().map(|&handle| self.items(rw, handle)).collect()
    }

    pub fn ops(&self, rw: &Rewriter, handle: Value) -> Vec<Op> {
        self.items(rw, handle).into_iter().filter_map(Item::op).collect()
    }

    pub fn parameters(&self, rw: &Rewriter, handle: Value) -> Vec<Attr> {
        self.items(rw, handle).into_iter().filter_map(Item::parameter).collect()
    }

    pub fn only_op(&self, rw: &Rewriter, handle: Value) -> Outcome<Op> {
        match self.ops(rw, handle)[..] {
            [op] => Ok(op),
            ref ops => Err(Failure::Definite(error!(
                "this handle must be mapped to exactly one payload op, but holds {}",
                ops.len()
            ))),
        }
    }

    /// Refuses to rewrite all inside an op that holds the running schedule.
    pub fn check_apart(&self, ir: &Ir, target: Op) -> Outcome<()> {
        if self.running.iter().any(|&op| target.contains(ir, op)) {
            let error = error!("cannot apply a transform to itself, or to one of its ancestors");
            return Err(Failure::Definite(
                error.help(message!("match the functions first, and apply it to those")),
            ));
        }
        Ok(())
    }

    pub fn bind(&mut self, ir: &Ir, handle: Value, payload: Payload) -> Outcome<()> {
        let ty = handle.ty(ir);
        if let Some(&item) = payload.iter().find(|&&item| !can_hold(ir, ty, item)) {
            self.handles.set(handle, Vec::new());
            return Err(match item {
                Item::Op(op) => {
                    error!("incompatible payload operation: {} cannot hold `{}`", ty, op.name(ir))
                        .note(op.span(ir), message!("this is the op"))
                }
                Item::Value(_) => error!("wrong kind of value: {} cannot hold values", ty),
                Item::Parameter(attr) => error!("wrong kind of value: {} cannot hold {}", ty, attr),
            }
            .into());
        }
        self.handles.set(handle, payload);
        Ok(())
    }

    /// Carries out a block with these arguments, and gives what it yields.
    pub fn run_block(
        &mut self,
        rw: &mut Rewriter,
        block: Block,
        arguments: Vec<Payload>,
        suppresses: bool,
    ) -> Outcome {
        let outcome = self.run_ops(rw, block, arguments, suppresses);
        let end = block.last(rw).filter(|end| end.has(rw, Trait::Terminator));
        let yielded = self.all_items(rw, end.map_or(&[], |end| end.operand_slice(rw)));
        for handle in block.ops(rw).flat_map(|op| op.results(rw)).chain(block.arguments(rw)) {
            self.handles.forget(handle);
        }
        if outcome.is_err() {
            self.partial_results.clone_from(&yielded);
        }
        outcome.map(|()| yielded)
    }

    fn run_ops(
        &mut self,
        rw: &mut Rewriter,
        block: Block,
        arguments: Vec<Payload>,
        suppresses: bool,
    ) -> Outcome<()> {
        for (argument, payload) in block.arguments(rw).into_iter().zip(arguments) {
            self.bind(rw, argument, payload).map_err(|failure| {
                Failure::Definite(failure.into_error().at(block.parent(rw).and_then(|op| op.span(rw))))
            })?;
        }
        for op in block.ops(rw).collect::<Vec<_>>() {
            match self.run(rw, op) {
                Err(Failure::Silenceable(_)) if suppresses => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn run(&mut self, rw: &mut Rewriter, op: Op) -> Outcome<()> {
        let span = op.span(rw);
        let stale = self.check(rw, op).map_err(|error| Failure::Definite(error.at(span)))?;
        let Some(Apply(apply)) = op.interface(rw) else { return Ok(()) };
        let is_noted = !self.is_matching
            && rw.listener::<Trace>().is_some_and(|trace| trace.directives.len() < MAX_DIRECTIVES);
        let start = rw.listener::<Trace>().filter(|_| is_noted).map(Trace::position);
        let given = if is_noted { self.held(rw, &op.operands(rw)) } else { Vec::new() };

        self.steps += 1;
        self.running.push(op);
        self.partial_results.clear();
        let mut outcome = Ok(Vec::new());
        let def = op.def(rw);
        rw.lawful_step(&def.name, def.summary.trim(), |rw| outcome = apply(self, rw, op));
        self.running.pop();
        for handle in stale {
            self.handles.invalidate(handle, op);
        }
        let (results, mut outcome) = match outcome {
            Ok(results) => (results, Ok(())),
            Err(failure) => (std::mem::take(&mut self.partial_results), Err(failure)),
        };
        for (result, payload) in op.results(rw).zip(results.into_iter().chain(std::iter::repeat(Vec::new())))
        {
            let bound = self.bind(rw, result, payload);
            outcome = outcome.and(bound);
        }

        if let Some(start) = start {
            let made = self.held(rw, &List::from_iter(op.results(rw)));
            if let Some(trace) = rw.listener::<Trace>() {
                let steps = start..trace.position();
                trace.directives.push(Directive { op, steps, stage: trace.stages.len() - 1, given, made });
            }
        }
        rw.check_limits().map_err(|error| Failure::Definite(error.at(span)))?;
        outcome.map_err(|failure| match failure {
            Failure::Silenceable(error) => Failure::Silenceable(error.at(span)),
            Failure::Definite(error) => Failure::Definite(error.at(span)),
        })
    }

    fn held(&self, rw: &Rewriter, handles: &[Value]) -> Vec<(Value, Vec<Op>)> {
        let owners = |handle| {
            self.items(rw, handle)
                .into_iter()
                .filter_map(|item| item.owner(rw))
                .take(MAX_DIRECTIVES)
                .collect()
        };
        handles.iter().map(|&handle| (handle, owners(handle))).collect()
    }

    /// Checks that an op can be carried out, and gives the handles that this makes stale.
    fn check(&self, rw: &Rewriter, op: Op) -> Result<Vec<Value>> {
        let name = op.name(rw);
        ensure!(self.running.len() < MAX_DEPTH, "a schedule may nest and include at most {} deep", MAX_DEPTH);
        ensure!(self.steps < MAX_STEPS, "a schedule may carry out at most {} ops", MAX_STEPS);
        ensure!(op.is_alive(rw), "the schedule has erased this op of its own");
        if op.interface::<Apply>(rw).is_none() && !op.has(rw, Trait::Terminator) {
            ensure!(irlab_ir::namespace(name) == "transform", "`{}` is not a transform op", name);
            bail!("irlab lacks `{}`, so it cannot run this schedule", name);
        }
        let may_match = op.interface::<Matches>(rw).is_some() || op.has(rw, Trait::Terminator);
        ensure!(
            may_match || !self.is_matching,
            "expected the operations in a matcher to implement MatchOpInterface, which `{}` does not",
            name
        );
        let mut stale = Vec::new();
        for (index, handle) in op.operands(rw).into_iter().enumerate() {
            if let Some(consumer) = self.handles.consumer_of(handle) {
                let note =
                    message!("`{}` consumed it, or a handle to an op around what it held", consumer.name(rw));
                let error =
                    error!("`{}` uses a handle invalidated by a previously executed transform op", name);
                return Err(error
                    .note(consumer.span(rw), note)
                    .help(message!("use a result of that op, or match again")));
            }
            if consumes(rw, Use { op, index }) {
                let items = self.items(rw, handle);
                let is_distinct = FxHashSet::from_iter(&items).len() == items.len()
                    || items.iter().all(|item| item.parameter().is_some());
                ensure!(
                    is_distinct || op.interface::<AllowsRepeats>(rw).is_some(),
                    "operand #{} is consumed, but points to a payload entity more than once",
                    index
                );
                stale.extend(self.handles.aliases(rw, handle));
            }
        }
        Ok(stale)
    }

    /// Tries a transformation on each op that the first operand holds. It gives the ops for each result. An op on
    /// which it misses stays as it was, and the error says that irlab cannot `verb` it.
    pub fn each(&mut self, rw: &mut Rewriter, op: Op, verb: &str, transform: &mut Transformation) -> Outcome {
        let mut results = vec![Payload::new(); op.results(rw).len()];
        let mut failure = None;
        for target in self.ops(rw, op.operand(rw, 0)) {
            let made = attempt(rw, op, |rw| {
                require(target.is_alive(rw), "transforming an earlier op of the handle has erased it")?;
                rw.focus(target);
                transform(rw, target)
            });
            match made {
                Ok(made) => {
                    for (all, ops) in results.iter_mut().zip(made) {
                        all.extend(payload_of(ops));
                    }
                }
                Err(reason) => failure = failure.or_else(|| Some(refusal(rw, verb, target, &reason))),
            }
            rw.check_limits().map_err(Failure::Definite)?;
        }
        let Some(error) = failure else { return Ok(results) };
        self.partial_results = results;
        Err(error.into())
    }
}

/// A transaction under the name of an op of the schedule.
pub fn attempt<T, E>(
    rw: &mut Rewriter,
    op: Op,
    body: impl FnOnce(&mut Rewriter) -> Result<T, E>,
) -> Result<T, E> {
    let def = op.def(rw);
    rw.lawful_transaction(&def.name, def.summary.trim(), body)
}

pub fn refusal(ir: &Ir, verb: &str, target: Op, reason: &Miss) -> Error {
    error!("failed to {} `{}`, since {}", verb, target.name(ir), &*reason.0)
        .note(target.span(ir), message!("this is the op"))
}

/// Tells the user something without failing.
pub fn tell(rw: &mut Rewriter, severity: Severity, at: Op, mut diagnostic: Error) {
    diagnostic.severity = severity;
    rw.remark(diagnostic.at(at.span(rw)));
}

pub fn payload_of(ops: impl IntoIterator<Item = Op>) -> Payload {
    ops.into_iter().map(Item::Op).collect()
}
