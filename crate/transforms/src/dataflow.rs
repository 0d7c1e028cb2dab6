//! Finds what holds of each value, by assuming that no block runs and no value varies until that is shown.
//!
//! The solver follows values through branches, regions and calls. An [`Analysis`] says what each other op does.

use irlab_ir::SideTable;
use irlab_kit::calls::Returns;
use irlab_kit::flow::{Edge, RegionBranch};
use irlab_kit::motion::SuccessorForOperands;
use irlab_kit::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::call_graph::{callee, definition, is_hidden, named_by};

/// A value that has changed this often may be anything, so that every analysis ends soon.
const MAX_CHANGES: u8 = 16;

pub trait Analysis {
    /// What is known of a value.
    type State: Copy + PartialEq;

    /// The state of a value that may be anything.
    fn unknown(ir: &Ir, value: Value) -> Self::State;

    /// What holds of a value that is in one of two states.
    fn join(ir: &Ir, value: Value, old: Self::State, new: Self::State) -> Self::State;

    fn constant(ir: &Ir, value: Value, state: Self::State) -> Option<Attr>;

    /// What is known of each result of an op without regions. The folder knows the constants among its operands.
    fn results(folder: &Folder, op: Op, operands: &[Self::State]) -> Option<List<Outcome<Self::State>>>;

    /// The state of an argument of a region to which the op passes no value, such as an induction variable.
    fn argument(ir: &Ir, argument: Value, _op: Op, _operands: &[Self::State]) -> Self::State {
        Self::unknown(ir, argument)
    }
}

pub enum Outcome<State> {
    Is(State),
    SameAs(Value),
}

/// The state of each value that is reached.
pub type States<A> = SideTable<Value, Option<<A as Analysis>::State>>;

struct Solver<'a, A: Analysis> {
    ir: &'a Ir<'a>,
    root: Op,
    states: States<A>,
    changes: SideTable<Value, u8>,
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

impl<A: Analysis> Solver<'_, A> {
    fn enqueue(&mut self, op: Op) {
        if op.block(self.ir).is_some_and(|block| self.is_live.get(block)) && !self.is_pending.set(op, true) {
            self.pending.push(op);
        }
    }

    fn join(&mut self, value: Value, state: A::State) {
        let mut changes = vec![(value, state)];
        while let Some((value, state)) = changes.pop() {
            let old = self.states.get(value);
            let mut new = old.map_or(state, |old| A::join(self.ir, value, old, state));
            if old == Some(new) {
                continue;
            }
            if self.changes.set(value, self.changes.get(value) + 1) >= MAX_CHANGES {
                new = A::unknown(self.ir, value);
            }
            self.states.set(value, Some(new));
            for user in value.users(self.ir) {
                self.enqueue(user);
            }
            changes.extend(self.flows.get(&value).into_iter().flatten().map(|&next| (next, new)));
        }
    }

    fn vary(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.join(value, A::unknown(self.ir, value));
        }
    }

    fn link(&mut self, sources: &[Value], targets: &[Value]) {
        for (&source, &target) in sources.iter().zip(targets) {
            if self.linked.insert((source, target)) {
                self.flows.entry(source).or_default().push(target);
                if let Some(state) = self.states.get(source) {
                    self.join(target, state);
                }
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
        let operands: Option<List<A::State>> =
            op.operand_slice(ir).iter().map(|&operand| states.get(operand)).collect();
        let assumed = |&operand: &Value| A::constant(ir, operand, states.get(operand)?);
        let constants: List<Option<Attr>> = op.operand_slice(ir).iter().map(assumed).collect();
        let folder = Folder::assuming(ir, op.operand_slice(ir), &constants);
        let decides = op.interface::<SuccessorForOperands>(ir);
        if decides.is_some() && op.operand_slice(ir).first().is_some_and(|&first| states.get(first).is_none())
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
            self.enter(op, edges(ir, op), operands.as_deref(), &may_take);
        } else if !op.regions(ir).is_empty() {
            for &region in op.regions(ir).iter().filter(|_| definition(ir, op).is_none()) {
                self.open(region);
            }
            self.vary(op.results(ir));
        } else if let Some(operands) = operands
            && op.results(ir).any(|result| self.states.get(result) != Some(A::unknown(ir, result)))
        {
            self.compute(op, &folder, &operands);
        }
    }

    fn enter(
        &mut self,
        op: Op,
        edges: Vec<Edge>,
        operands: Option<&[A::State]>,
        may_take: &dyn Fn(usize) -> bool,
    ) {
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
            for argument in entry.arguments(ir).into_iter().filter(|argument| !inputs.contains(argument)) {
                if let Some(operands) = operands {
                    self.join(argument, A::argument(ir, argument, op, operands));
                }
            }
            // Any other is reached along its edges.
            if !entry.argument_slice(ir).iter().any(|argument| inputs.contains(argument)) {
                self.reach(entry);
            }
        }
    }

    fn compute(&mut self, op: Op, folder: &Folder, operands: &[A::State]) {
        let Some(outcomes) = A::results(folder, op, operands) else { return self.vary(op.results(self.ir)) };
        for (outcome, result) in outcomes.into_iter().zip(op.results(self.ir)) {
            match outcome {
                Outcome::Is(state) => self.join(result, state),
                Outcome::SameAs(value) => self.link(&[value], &[result]),
            }
        }
    }
}

pub fn solve<A: Analysis>(ir: &Ir, root: Op) -> States<A> {
    let mut solver = Solver::<A> {
        changes: Default::default(),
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
