//! Finds constants by assuming that no block runs and no value varies until that is shown.

use irlab_ir::{OpKind, SideTable};
use irlab_kit::calls::Returns;
use irlab_kit::flow::{Edge, RegionBranch};
use irlab_kit::motion::SuccessorForOperands;
use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, Statistics};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::call_graph::{callee, definition, is_hidden, named_by};

pub const PASS: PassDef = PassDef::new(
    "sccp",
    "Propagate constants through branches, regions and calls, ignoring paths that cannot be taken.",
    |_, _| Ok(Box::new(run)),
)
.titled("SCCP");

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Unreached,
    /// With a kind of op whose dialect can make it.
    Fixed(Attr, OpKind),
    Varying,
}

struct Solver<'a> {
    ir: &'a Ir<'a>,
    root: Op,
    states: SideTable<Value, State>,
    is_live: SideTable<Block, bool>,
    pending: Vec<Op>,
    is_pending: SideTable<Op, bool>,
    /// Each value's state also goes to these, for as long as it changes.
    flows: FxHashMap<Value, List<Value>>,
    linked: FxHashSet<(Value, Value)>,
    /// The first call of each function that is known to run, and the returns that wait for one.
    calls: FxHashMap<Op, (Option<Op>, Vec<Op>)>,
    /// The edges from each terminator of the ops that were entered.
    exits: FxHashMap<Op, Vec<Edge>>,
    symbols: Symbols,
}

impl Solver<'_> {
    fn enqueue(&mut self, op: Op) {
        if op.block(self.ir).is_some_and(|block| self.is_live.get(block)) && !self.is_pending.set(op, true) {
            self.pending.push(op);
        }
    }

    fn join(&mut self, value: Value, state: State) {
        let mut changes = vec![(value, state)];
        while let Some((value, state)) = changes.pop() {
            let new = match (self.states.get(value), state) {
                (State::Varying, _) | (_, State::Unreached) => continue,
                (State::Fixed(old, _), State::Fixed(new, _)) if old == new => continue,
                (State::Unreached, _) => state,
                _ => State::Varying,
            };
            self.states.set(value, new);
            for user in value.users(self.ir) {
                self.enqueue(user);
            }
            changes.extend(self.flows.get(&value).into_iter().flatten().map(|&next| (next, new)));
        }
    }

    fn vary(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.join(value, State::Varying);
        }
    }

    fn link(&mut self, sources: &[Value], targets: &[Value]) {
        for (&source, &target) in sources.iter().zip(targets) {
            if self.linked.insert((source, target)) {
                self.flows.entry(source).or_default().push(target);
                self.join(target, self.states.get(source));
            }
        }
    }

    fn reach(&mut self, block: Block) {
        if !self.is_live.set(block, true) {
            let start = self.pending.len();
            for op in block.ops(self.ir) {
                self.enqueue(op);
            }
            self.pending[start..].reverse();
        }
    }

    /// Enters a region with arguments of which nothing is known.
    fn open(&mut self, region: Region) {
        if let Some(entry) = region.entry(self.ir) {
            self.vary(entry.arguments(self.ir));
            self.reach(entry);
        }
    }

    fn follow(&mut self, edge: &Edge) {
        self.link(&edge.source.operand_slice(self.ir)[edge.first..], &edge.inputs);
        if let Some(block) = edge.inputs.first().and_then(|input| input.block(self.ir)) {
            self.reach(block);
        }
    }

    /// Notes a call or a return of a function. What is returned goes to the first call, and from there to the others.
    fn meet(&mut self, function: Op, op: Op, is_return: bool) {
        let ir = self.ir;
        let (first, returns) = self.calls.entry(function).or_default();
        let results = |call: Op| List::from_iter(call.results(ir));
        if is_return {
            returns.push(op);
        } else if let Some(first) = *first {
            return self.link(&results(first), &results(op));
        } else {
            *first = Some(op);
        }
        if let Some(first) = *first {
            for end in std::mem::take(returns) {
                self.link(end.operand_slice(ir), &results(first));
            }
        }
    }

    fn visit(&mut self, op: Op, is_first: bool) {
        let ir = self.ir;
        let states = &self.states;
        let is_waiting = op.operand_slice(ir).iter().any(|&operand| states.get(operand) == State::Unreached);
        let assumed = |value: Value| {
            if let State::Fixed(constant, _) = states.get(value) { Some(constant) } else { None }
        };
        let constants: List<Option<Attr>> =
            op.operand_slice(ir).iter().map(|&operand| assumed(operand)).collect();
        let folder = Folder::assuming(ir, op.operand_slice(ir), &constants);
        let decides = op.interface::<SuccessorForOperands>(ir);
        if decides.is_some()
            && op.operand_slice(ir).first().is_some_and(|&first| states.get(first) == State::Unreached)
        {
            return;
        }
        let choice = decides.and_then(|SuccessorForOperands(choose)| choose(&folder, op));
        let may_take = |way: usize| choice.is_none_or(|choice| choice == way);
        for (index, &block) in op.successors(ir).iter().enumerate().filter(|&(index, _)| may_take(index)) {
            match op.forwarded(ir, index) {
                Some(_) => self.link(&op.forwarded_values(ir, index), block.argument_slice(ir)),
                None => self.vary(block.arguments(ir)),
            }
            self.reach(block);
        }
        if op.has(ir, Trait::Terminator)
            && let Some(parent) = op.parent(ir)
        {
            if let Some(own) = self.exits.remove(&op) {
                for (_, edge) in own.iter().enumerate().filter(|&(index, _)| may_take(index)) {
                    self.follow(edge);
                }
                self.exits.insert(op, own);
            } else if is_first && op.interface::<Returns>(ir).is_some() {
                self.meet(parent, op, true);
            }
        }
        if let Some((function, arguments)) =
            callee(ir, op, &mut self.symbols).filter(|found| self.root.contains(ir, found.0.op()))
        {
            if let Some(entry) = function.body(ir).entry(ir).filter(|_| is_first) {
                self.link(&arguments, entry.argument_slice(ir));
                self.reach(entry);
                self.meet(function.op(), op, false);
            }
        } else if let Some(RegionBranch(edges)) = op.interface(ir) {
            self.enter(op, edges(ir, op), &may_take);
        } else if !op.regions(ir).is_empty() {
            for &region in op.regions(ir).iter().filter(|_| definition(ir, op).is_none()) {
                self.open(region);
            }
            self.vary(op.results(ir));
        } else if !is_waiting && op.results(ir).any(|result| self.states.get(result) != State::Varying) {
            self.fold(op, &folder);
        }
    }

    fn enter(&mut self, op: Op, edges: Vec<Edge>, may_take: &dyn Fn(usize) -> bool) {
        let ir = self.ir;
        let inputs: FxHashSet<Value> = edges.iter().flat_map(|edge| &edge.inputs).copied().collect();
        let own = edges.iter().filter(|edge| edge.source == op).enumerate();
        for (_, edge) in own.filter(|&(index, _)| may_take(index)) {
            self.follow(edge);
        }
        if self.exits.insert(op, Vec::new()).is_none() {
            for edge in edges {
                self.exits.entry(edge.source).or_default().push(edge);
            }
        }
        for (index, region) in op.regions(ir).iter().enumerate() {
            let Some(entry) = region.entry(ir).filter(|_| may_take(index)) else { continue };
            self.vary(entry.arguments(ir).into_iter().filter(|argument| !inputs.contains(argument)));
            // Any other is reached along its edges.
            if !entry.argument_slice(ir).iter().any(|argument| inputs.contains(argument)) {
                self.reach(entry);
            }
        }
    }

    fn fold(&mut self, op: Op, folder: &Folder) {
        let Some(Folded::Results(known)) = folder.fold(op) else { return self.vary(op.results(self.ir)) };
        for (known, result) in known.into_iter().zip(op.results(self.ir)) {
            match known {
                Known::Constant(constant) => self.join(result, State::Fixed(constant, op.kind(self.ir))),
                Known::Value(value) => self.link(&[value], &[result]),
            }
        }
    }
}

fn solve(ir: &Ir, root: Op) -> SideTable<Value, State> {
    let mut solver = Solver {
        ir,
        root,
        states: Default::default(),
        is_live: Default::default(),
        pending: Vec::new(),
        is_pending: Default::default(),
        flows: Default::default(),
        linked: Default::default(),
        calls: Default::default(),
        exits: Default::default(),
        symbols: Default::default(),
    };
    for &region in root.regions(ir).iter() {
        solver.open(region);
    }
    let has_unknown_uses = root.pre_order(ir).any(|op| op.might_hide_symbols(ir));
    for op in root.pre_order(ir) {
        let called = callee(ir, op, &mut solver.symbols).map(|(function, _)| function.op());
        let escaping = named_by(ir, op, &mut solver.symbols)
            .into_iter()
            .filter(|&named| Some(named) != called && root.contains(ir, named));
        let visible = definition(ir, op).filter(|_| has_unknown_uses || !is_hidden(ir, op, root)).map(|_| op);
        for function in escaping.chain(visible) {
            solver.open(function.regions(ir)[0]);
        }
    }
    let mut is_seen = SideTable::<Op, bool>::default();
    while let Some(op) = solver.pending.pop() {
        solver.is_pending.set(op, false);
        solver.visit(op, !is_seen.set(op, true));
    }
    solver.states
}

fn run(rw: &mut Rewriter, root: Op, _: &mut Statistics) -> Result {
    let states = solve(rw, root);
    let mut made = FxHashMap::default();
    let mut replace = |rw: &mut Rewriter<'_>, value: Value, home: Block| {
        let State::Fixed(constant, kind) = states.get(value) else { return false };
        let found = rw
            .transaction("propagate-constant", |rw| constant_in(rw, &mut made, home, kind, constant, value));
        found.is_ok()
    };
    let mut blocks: Vec<(Block, Block)> = Vec::new();
    add_blocks(rw, root, None, &mut blocks);
    while let Some((block, home)) = blocks.pop() {
        for op in Vec::from_iter(block.ops(rw).filter(|&op| !is_written_in_other_type(rw, op))) {
            let replaced = op.results(rw).filter(|&result| replace(rw, result, home)).count();
            if replaced > 0 && replaced == op.results(rw).len() && op.is_removable(rw) {
                rw.step("erase-dead-op", |rw| rw.erase(op));
            } else {
                add_blocks(rw, op, Some(home), &mut blocks);
            }
        }
        for argument in block.arguments(rw) {
            replace(rw, argument, home);
        }
    }
    Ok(())
}

/// Whether an op is a constant whose attribute has another type than its result. It keeps its text.
fn is_written_in_other_type(ir: &Ir, op: Op) -> bool {
    let written = || op.properties(ir).first().copied().flatten()?.ty(ir);
    op.has(ir, Trait::ConstantLike) && written().is_some_and(|ty| ty != op.result_at(ir, 0).ty(ir))
}

/// Adds each block of an op, with the block in which its constants go.
fn add_blocks(ir: &Ir, op: Op, home: Option<Block>, blocks: &mut Vec<(Block, Block)>) {
    let home = home.filter(|_| !op.def(ir).might_have(Trait::IsolatedFromAbove));
    for region in op.regions(ir) {
        let start = blocks.len();
        blocks.extend(region.blocks(ir).filter_map(|block| Some((block, home.or(region.entry(ir))?))));
        blocks[start..].reverse();
    }
}

/// Gives the uses of a value to the one op for its constant.
fn constant_in(
    rw: &mut Rewriter,
    made: &mut FxHashMap<(Block, Name, Attr, Type), Value>,
    home: Block,
    kind: OpKind,
    constant: Attr,
    value: Value,
) -> Matched {
    let cx = rw.cx();
    let ty = value.ty(rw);
    let key = |kind: OpKind| (home, cx.name(kind.def(cx).dialect()), constant, ty);
    if !made.contains_key(&key(kind)) {
        rw.use_loc(value.loc(rw).with_attribute(UnknownLoc {}.intern(cx)));
        rw.set_place(Place::Start(home));
        let hook = cx.dialect(kind.def(cx).dialect()).and_then(|dialect| dialect.interfaces.get());
        let op = hook
            .and_then(|Materialize(make)| make(rw, constant, ty))
            .or_miss("no op can hold the constant")?;
        let kept = *made.entry(key(op.kind(rw))).or_insert(op.result_at(rw, 0));
        made.insert(key(kind), kept);
        if kept != op.result_at(rw, 0) {
            rw.erase(op);
        }
    }
    rw.replace_value(value, made[&key(kind)]);
    Ok(())
}
