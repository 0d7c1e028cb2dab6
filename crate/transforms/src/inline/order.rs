//! Chooses which calls are inlined, and in which order.

use irlab_ir::{Step, Walk};
use irlab_kit::calls::{Inlinable, Site};
use irlab_kit::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::simplifier::Simplifier;
use super::splice::{Take, check_site, only_return, splice};
use crate::call_graph::{callee, cycles, definition, is_hidden, named_by};

/// Each level of calls can double a program, so no more ops than this are copied, beyond four times its own.
const MAX_COPIED: usize = 1 << 18;
/// Going from callees to callers moves a body once for each level above it. After so many ops, a function
/// that is called just once waits for its caller to take it as it is.
const MAX_MOVED: usize = 1 << 15;
/// How many calls may have led to a call, each from the body that the one before brought in.
const MAX_HISTORY: usize = 256;
/// Splitting a block moves all that follows, so calls with more ops after them are taken from the back.
const MAX_TAIL: usize = 256;

/// Inlines the calls under a symbol table, and erases the functions that are then unused.
pub fn inline_all(
    rw: &mut Rewriter,
    root: Op,
    simplifier: &Simplifier,
    threshold: u32,
    rounds: i64,
) -> Result {
    let mut inliner = Inliner::new(rw, root, threshold);
    let mut waiting = Vec::new();
    for cycle in cycles(&inliner.functions, &inliner.callees) {
        inliner.settle(rw, cycle.clone(), simplifier, rounds)?;
        waiting.extend(cycle.into_iter().filter(|&function| inliner.waits(function)));
    }
    inliner.is_final = true;
    for function in waiting.into_iter().rev() {
        inliner.settle(rw, vec![function], simplifier, rounds)?;
    }
    for function in inliner.functions.into_iter().filter(|function| inliner.dead.contains(function)) {
        if function.is_alive(rw) {
            rw.step("erase-dead-function", |rw| rw.erase(function));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Inliner {
    symbols: Symbols,
    functions: Vec<Op>,
    /// What each function called at the start.
    callees: FxHashMap<Op, Vec<Op>>,
    /// What each function has added to the counts of uses, and taken from them.
    names: FxHashMap<Op, Vec<(Op, i64)>>,
    /// How often each is named, for those that nothing outside can name.
    uses: FxHashMap<Op, i64>,
    dead: FxHashSet<Op>,
    threshold: u32,
    /// How many more ops may be copied, and how many were moved.
    allowance: usize,
    moved: usize,
    /// Whether the functions that have waited in vain are having their turn.
    is_final: bool,
}

/// An op that may be a call.
#[derive(Clone, Copy)]
struct Candidate {
    call: Op,
    caller: Op,
    /// The number of the [`Inlined`] body that it came with.
    origin: Option<usize>,
}

/// A call that was inlined.
struct Inlined {
    callee: Op,
    origin: Option<usize>,
}

/// The ops of a function or a table, without those of the functions inside it.
pub fn own_ops(ir: &Ir, root: Op) -> Vec<Op> {
    let mut ops = Vec::new();
    let mut walk = Walk::new(root);
    while let Some(step) = walk.step(ir) {
        match step {
            Step::Enter(op) if op != root && definition(ir, op).is_some() => walk.skip(ir, op),
            Step::Enter(op) => ops.push(op),
            Step::Exit(_) => {}
        }
    }
    ops
}

impl Inliner {
    fn new(ir: &Ir, root: Op, threshold: u32) -> Self {
        let functions: Vec<Op> = root.pre_order(ir).filter(|&op| definition(ir, op).is_some()).collect();
        let uses = functions
            .iter()
            .filter(|&&function| is_hidden(ir, function, root))
            .map(|&function| (function, 0))
            .collect();
        let mut inliner = Self {
            uses,
            threshold,
            allowance: MAX_COPIED + 4 * root.pre_order(ir).count(),
            ..Self::default()
        };
        for &function in functions.iter().chain([&root]) {
            inliner.recount(ir, function);
            let called = own_ops(ir, function)
                .into_iter()
                .filter_map(|op| Some(callee(ir, op, &mut inliner.symbols)?.0.op()));
            let nested = function.pre_order(ir).skip(1).filter(|&op| definition(ir, op).is_some());
            inliner.callees.insert(function, nested.chain(called).collect());
        }
        Self { functions, ..inliner }
    }

    fn count(&mut self, named: &[(Op, i64)], factor: i64) {
        for (function, times) in named {
            if let Some(uses) = self.uses.get_mut(function) {
                *uses += factor * times;
            }
        }
    }

    fn recount(&mut self, ir: &Ir, function: Op) {
        let named: Vec<_> = own_ops(ir, function)
            .into_iter()
            .flat_map(|op| named_by(ir, op, &mut self.symbols))
            .map(|it| (it, 1))
            .collect();
        self.count(&named, 1);
        let before = self.names.insert(function, named).unwrap_or_default();
        self.count(&before, -1);
    }

    fn waits(&self, function: Op) -> bool {
        self.moved > MAX_MOVED && !self.is_final && self.uses.get(&function) == Some(&1)
    }

    /// Simplifies and inlines in some functions, until there is no call left to inline.
    fn settle(
        &mut self,
        rw: &mut Rewriter,
        mut cycle: Vec<Op>,
        simplifier: &Simplifier,
        rounds: i64,
    ) -> Result {
        for _ in 0..rounds.max(1) {
            cycle.retain(|&function| !self.dead.contains(&function) && !self.waits(function));
            for &function in &cycle {
                let is_innermost = function.pre_order(rw).skip(1).all(|op| definition(rw, op).is_none());
                if is_innermost {
                    simplifier.apply(rw, function)?;
                }
                self.recount(rw, function);
            }
            if !self.inline_calls(rw, &cycle) {
                break;
            }
        }
        Ok(())
    }

    /// Says whether it inlined any.
    fn inline_calls(&mut self, rw: &mut Rewriter, cycle: &[Op]) -> bool {
        let mut ops: Vec<Candidate> = Vec::new();
        let mut history: Vec<Inlined> = Vec::new();
        for &function in cycle {
            if self.uses.get(&function) == Some(&0) {
                self.dead.insert(function);
            }
            ops.extend(own_ops(rw, function).into_iter().map(|call| Candidate {
                call,
                caller: function,
                origin: None,
            }));
        }
        let mut next = 0;
        let mut late = Vec::new();
        while let Some(entry @ Candidate { call, caller, origin }) =
            ops.get(next).copied().or_else(|| late.pop())
        {
            let is_late = next == ops.len();
            next += usize::from(!is_late);
            let is_due = !self.dead.contains(&caller) && !self.waits(caller);
            let Some((callee, arguments)) = callee(rw, call, &mut self.symbols).filter(|_| is_due) else {
                continue;
            };
            let has_tail = || std::iter::successors(Some(call), |op| op.next(rw)).nth(MAX_TAIL).is_some();
            if !is_late && only_return(rw, callee.body(rw)).is_none() && has_tail() {
                late.push(entry);
                continue;
            }
            let is_repeated = std::iter::successors(origin, |&entry| history[entry].origin)
                .enumerate()
                .any(|(depth, entry)| depth == MAX_HISTORY || history[entry].callee == callee.op());
            let site = Site { call, callee };
            let is_last = self.uses.get(&callee.op()) == Some(&1);
            let inlined = rw.transaction("inline", |rw| {
                let take = if is_last { Take::Original } else { Take::Copy };
                let checked = if is_repeated {
                    miss("it is recursive")
                } else {
                    self.check(rw, site, caller, &arguments, is_last)
                };
                let brought = checked.and_then(|how| splice(rw, site, arguments, how, take));
                brought.inspect_err(|reason| reason.explain(rw, &[call], "{0} is not inlined"))
            });
            let Ok(brought) = inlined else { continue };
            // A body that was moved cannot come again.
            let is_spent = is_last && self.moved > MAX_MOVED;
            history.push(Inlined { callee: callee.op(), origin });
            let origin = if is_spent { origin } else { Some(history.len() - 1) };
            if is_last {
                self.moved += brought.len();
            }
            ops.extend(brought.into_iter().map(|call| Candidate { call, caller, origin }));

            self.note_inlined(caller, callee.op(), is_last);
        }
        !history.is_empty()
    }

    /// Updates the counts of uses: the caller now names all that the callee does, and the callee once less.
    fn note_inlined(&mut self, caller: Op, callee: Op, is_last: bool) {
        let mut named;
        if is_last {
            named = self.names.remove(&callee).unwrap_or_default();
            self.dead.insert(callee);
        } else {
            named = self.names.get(&callee).cloned().unwrap_or_default();
            self.count(&named, 1);
        }
        self.count(&[(callee, 1)], -1);
        named.push((callee, -1));
        self.names.entry(caller).or_default().append(&mut named);
    }

    fn check<'c>(
        &mut self,
        ir: &Ir<'c>,
        site: Site,
        caller: Op,
        arguments: &[Value],
        is_last: bool,
    ) -> Matched<&'c Inlinable> {
        let callee = site.callee;
        require(is_last || self.allowance > 0, "the program has grown too much")?;
        let calls_back = |called: &Op| *called == callee.op() || *called == caller;
        require(
            !self.callees.get(&callee.op()).is_some_and(|called| called.iter().any(calls_back)),
            "it is recursive",
        )?;
        let (how, size) = check_site(ir, site, arguments)?;
        let is_small = || size * 100 / (caller.pre_order(ir).count() - 1).max(1) <= self.threshold as usize;
        require(
            self.threshold == u32::MAX || self.threshold > 0 && is_small(),
            "the function is above `inlining-threshold`",
        )?;
        if !is_last {
            self.allowance = self.allowance.saturating_sub(size);
        }
        Ok(how)
    }
}
