//! Puts the bodies of functions in the place of their calls, callees first, and simplifies on the way.

use irlab_dialects::prelude::*;
use irlab_dialects::shared::calls::{Inlinable, InliningRules, Returns, Site};
use irlab_dialects::shared::function::FunctionLike;
use irlab_ir::{MAX_NESTING, Mapping, Step, View, Walk};
use irlab_rewrite::{
    GreedyConfig, OptionDef, OptionKind, PassDef, PassOptions, PatternSet, Runner, apply_greedily,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::call_graph::{callee, definition, is_hidden, named_by};

pub const PASS: PassDef = PassDef::new("inline", "Replace calls by the bodies of their functions.", prepare)
    .titled("Inliner")
    .with_options(&[
        OptionDef {
            name: "default-pipeline",
            summary: "What simplifies each function on the way: `canonicalize`, or nothing.",
            kind: OptionKind::Choice(&["canonicalize", ""]),
            default: "canonicalize",
        },
        OptionDef {
            name: "inlining-threshold",
            summary: "The most ops that a callee may have, as a percentage of those of its caller.",
            kind: OptionKind::Integer,
            default: "4294967295",
        },
        OptionDef {
            name: "max-iterations",
            summary: "How many times to simplify and inline in one function, at most.",
            kind: OptionKind::Integer,
            default: "4",
        },
        OptionDef {
            name: "op-pipelines",
            summary: "Pipelines for particular ops.",
            kind: OptionKind::Lacking,
            default: "",
        },
    ]);

/// Each level of calls can double a program, so no more ops than this are copied.
const MAX_COPIED: usize = 1 << 20;

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let simplifies = !options.text("default-pipeline").is_empty();
    let patterns: Option<PatternSet> = simplifies.then(|| PatternSet::canonical(cx).cloned().collect());
    let (rounds, threshold) = (
        options.integer("max-iterations"),
        u32::try_from(options.integer("inlining-threshold")).unwrap_or(u32::MAX),
    );
    Ok(Box::new(move |rw, root, _| {
        ensure!(
            root.has(rw, Trait::SymbolTable),
            "`inline` runs on a symbol table, which `{}` is not",
            root.name(rw)
        );
        let mut inliner = Inliner::new(rw, root, threshold);
        for mut cycle in inliner.cycles() {
            for _ in 0..rounds.max(1) {
                for &function in &cycle {
                    if let Some(patterns) = patterns
                        .as_ref()
                        .filter(|_| function.pre_order(rw).skip(1).all(|op| definition(rw, op).is_none()))
                    {
                        apply_greedily(rw, function, patterns, &GreedyConfig::default());
                    }
                    inliner.recount(rw, function);
                }
                let has_inlined = inliner.inline_calls(rw, &cycle);
                cycle.retain(|function| !inliner.dead.contains(function));
                if !has_inlined {
                    break;
                }
            }
        }
        for function in inliner.functions.into_iter().filter(|function| inliner.dead.contains(function)) {
            if function.is_alive(rw) {
                rw.step("erase-dead-function", |rw| rw.erase(function));
            }
        }
        Ok(())
    }))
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
    copied: usize,
}

/// The ops of a function or a table, without those of the functions inside it.
fn own_ops(ir: &Ir, root: Op) -> Vec<Op> {
    let (mut ops, mut walk) = (Vec::new(), Walk::new(root));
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
        let mut inliner = Self { uses, threshold, ..Self::default() };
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
            self.uses.get_mut(function).into_iter().for_each(|uses| *uses += factor * times);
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

    /// The groups of functions that call each other, each after those that it calls, by Tarjan's search.
    fn cycles(&self) -> Vec<Vec<Op>> {
        let (mut cycles, mut open, mut lowest) = (Vec::new(), Vec::new(), FxHashMap::<Op, usize>::default());
        let mut path: Vec<(Op, usize, std::slice::Iter<Op>)> = Vec::new();
        let mut roots = self.functions.iter();
        loop {
            let reached = match path.last_mut().map_or(&mut roots, |top| &mut top.2).next() {
                Some(&next) if let Some(&known) = lowest.get(&next) => known,
                Some(&next) => {
                    lowest.insert(next, open.len());
                    path.push((
                        next,
                        open.len(),
                        self.callees.get(&next).map_or(&[][..], Vec::as_slice).iter(),
                    ));
                    open.push(next);
                    continue;
                }
                None => {
                    let Some((function, place, _)) = path.pop() else { return cycles };
                    if lowest[&function] == place {
                        let cycle: Vec<Op> = open.drain(place..).rev().collect();
                        lowest.extend(cycle.iter().map(|&member| (member, usize::MAX)));
                        cycles.push(cycle);
                    }
                    lowest[&function]
                }
            };
            path.last()
                .and_then(|top| lowest.get_mut(&top.0))
                .into_iter()
                .for_each(|own| *own = reached.min(*own));
        }
    }

    /// Says whether it inlined any.
    fn inline_calls(&mut self, rw: &mut Rewriter, cycle: &[Op]) -> bool {
        // Each op with its function, and with the entry of `history` that brought it there.
        let mut ops: Vec<(Op, Op, Option<usize>)> = Vec::new();
        let mut history: Vec<(Op, Option<usize>)> = Vec::new();
        for &function in cycle {
            if self.uses.get(&function) == Some(&0) {
                self.dead.insert(function);
            }
            ops.extend(own_ops(rw, function).into_iter().map(|op| (op, function, None)));
        }
        let mut next = 0;
        while let Some(&(call, caller, origin)) = ops.get(next) {
            next += 1;
            let Some((callee, arguments)) =
                callee(rw, call, &mut self.symbols).filter(|_| !self.dead.contains(&caller))
            else {
                continue;
            };
            let is_repeated = std::iter::successors(origin, |&entry| history[entry].1)
                .any(|entry| history[entry].0 == callee.op());
            let (site, is_last) = (Site { call, callee }, self.uses.get(&callee.op()) == Some(&1));
            let inlined = rw.transaction("inline", |rw| {
                let checked = require(!is_repeated, "it is recursive")
                    .and_then(|()| self.check(rw, site, caller, &arguments, is_last));
                let how = checked.inspect_err(|reason| {
                    rw.explain(&[call], &|| ["{0} is not inlined, since ", &reason.0].concat())
                })?;
                inline(rw, site, arguments, how, is_last)
            });
            let Ok(brought) = inlined else { continue };
            ops.extend(brought.into_iter().map(|op| (op, caller, Some(history.len()))));
            history.push((callee.op(), origin));

            let named =
                if is_last { self.names.remove(&callee.op()) } else { self.names.get(&callee.op()).cloned() }
                    .unwrap_or_default();
            self.count(&named, (!is_last).into());
            self.count(&[(callee.op(), -1)], 1);
            self.names.entry(caller).or_default().extend(named.into_iter().chain([(callee.op(), -1)]));
            self.dead.extend(is_last.then_some(callee.op()));
        }
        !history.is_empty()
    }

    fn check<'c>(
        &mut self,
        ir: &Ir<'c>,
        site: Site,
        caller: Op,
        arguments: &[Value],
        is_last: bool,
    ) -> Matched<&'c Inlinable> {
        let Site { call, callee } = site;
        let (body, calls_back) = (callee.body(ir), |called: &Op| *called == callee.op() || *called == caller);
        require(
            !self.callees.get(&callee.op()).is_some_and(|called| called.iter().any(calls_back))
                && !callee.contains(ir, call),
            "it is recursive",
        )?;
        let how = callee
            .interface::<Inlinable>(ir)
            .filter(|how| (how.allows)(ir, site) && !call.has(ir, Trait::Terminator));
        let how = how.or_miss("the call or the function does not allow that")?;
        let is_same =
            body.entry(ir).is_some_and(|entry| ir.types(entry.argument_slice(ir)) == ir.types(arguments));
        require(is_same, "the arguments have other types")?;
        let (host, region) = call
            .parent(ir)
            .zip(call.region(ir))
            .filter(|(host, _)| host.def(ir).is_registered())
            .or_miss("it is in an unknown op")?;
        require(
            only_return(ir, body).is_some() || region.may_branch(ir),
            "the op around it allows only one block",
        )?;
        let rules = |op: Op| {
            ir.cx()
                .dialect(op.def(ir).dialect())
                .and_then(|dialect| dialect.interfaces.get::<InliningRules>())
        };
        require(
            rules(host).is_none_or(|rules| (rules.may_receive)(ir, site, arguments)),
            "the op around it cannot take the body",
        )?;
        let (mut size, room) = (0, MAX_NESTING / 2 - call.ancestors(ir).count().min(MAX_NESTING / 2));
        for op in callee.pre_order(ir).skip(1) {
            require(op.def(ir).is_registered(), "the body holds an unknown op")?;
            require(
                rules(op).is_none_or(|rules| (rules.may_move)(ir, op, site)),
                "the body holds an op that cannot move there",
            )?;
            require(
                op.regions(ir).is_empty() || op.ancestors(ir).count() < room,
                "the regions would nest too deep",
            )?;
            size += 1;
        }
        let is_small = || size * 100 / (caller.pre_order(ir).count() - 1).max(1) <= self.threshold as usize;
        require(
            self.threshold == u32::MAX || self.threshold > 0 && is_small(),
            "the function is above `inlining-threshold`",
        )?;
        self.copied += if is_last { 0 } else { size };
        require(is_last || self.copied <= MAX_COPIED, "the program has grown by a million ops").map(|()| how)
    }
}

/// The return of a body that is one block and ends in one.
fn only_return(ir: &Ir, body: Region) -> Option<Op> {
    body.only_block(ir)?.last(ir).filter(|end| end.interface::<Returns>(ir).is_some())
}

/// Gives the ops that came into the caller. The last call of a function takes its body rather than a copy.
fn inline(
    rw: &mut Rewriter,
    Site { call, mut callee }: Site,
    mut arguments: List<Value>,
    how: &Inlinable,
    is_last: bool,
) -> Matched<Vec<Op>> {
    let region = call.region(rw).or_miss("it is in no region")?;
    rw.focus(call);
    if !is_last {
        callee = FunctionLike::wrap(rw.clone_op(callee.op(), &mut Mapping::default()));
    }
    let (body, caller) = (callee.body(rw), call.loc(rw).attribute(rw));
    for op in Vec::from_iter(callee.pre_order(rw).skip(1)) {
        let loc = op.loc(rw);
        if let Ok(both) = (CallSiteLoc { callee: loc.attribute(rw), caller }).checked(rw) {
            rw.set_loc(op, loc.with_attribute(both));
        }
    }
    (how.adapt)(rw, Site { call, callee }, &mut arguments);
    let (entry, brought) =
        (body.entry(rw).or_miss("the function has no body")?, own_ops(rw, callee.op()).split_off(1));
    let results = if let Some(end) = only_return(rw, body) {
        rw.inline_block(entry, Place::Before(call), &arguments);
        let results = end.operands(rw);
        rw.erase(end);
        results
    } else {
        let (before, after) = rw.split_block(call);
        for end in Vec::from_iter(
            body.blocks(rw)
                .filter_map(|block| block.last(rw))
                .filter(|end| end.interface::<Returns>(rw).is_some()),
        ) {
            rw.focus(end);
            (how.jump)(rw, after, &end.operands(rw));
            rw.erase(end);
        }
        rw.move_blocks(body, region, Some(after));
        rw.inline_block(entry, Place::End(before), &arguments);
        call.results(rw).map(|result| rw.add_argument(after, result.ty(rw), call.loc(rw))).collect()
    };
    rw.erase(callee);
    rw.replace(call, results).map(|()| brought)
}
