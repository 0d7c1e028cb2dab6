//! Numbers the ops of a function in an order in which they can run.

use irlab_base::func::Func;
use irlab_ir::Dominance;
use irlab_kit::flow::{Edge, RegionBranch};
use irlab_kit::prelude::*;
use rustc_hash::FxHashMap;

use super::has_tensors;
use crate::scf::Forall;
use crate::vector::Mask;

#[derive(Clone, Copy)]
pub enum Event {
    Enter(Op),
    Start(Block),
    Exit(Op),
}

pub struct Timeline {
    /// Without the functions inside. A block comes after those that dominate it.
    pub events: Vec<Event>,
    /// The times at which each op is entered and left.
    spans: FxHashMap<Op, (usize, usize)>,
    starts: FxHashMap<Block, usize>,
}

impl Timeline {
    /// The events of `scope`, which may be any op.
    pub fn of(ir: &Ir, scope: Op) -> Self {
        let mut events = Vec::new();
        let mut spans = FxHashMap::<Op, (usize, usize)>::default();
        let mut starts = FxHashMap::default();
        let mut dominance = Dominance::default();
        let mut pending = vec![Event::Enter(scope)];
        while let Some(event) = pending.pop() {
            let first = pending.len();
            match event {
                Event::Enter(op) if op != scope && op.is::<Func>(ir) => continue,
                Event::Enter(op) => {
                    spans.insert(op, (events.len(), 0));
                    for &region in op.regions(ir) {
                        if region.only_block(ir).is_some() || region.is_empty(ir) {
                            pending.extend(region.entry(ir).map(Event::Start));
                            continue;
                        }
                        let tree = dominance.tree(ir, region);
                        pending.extend(
                            tree.pre_order()
                                .chain(region.blocks(ir).filter(|&block| !tree.contains(block)))
                                .map(Event::Start),
                        );
                    }
                    pending.push(Event::Exit(op));
                }
                Event::Start(block) => {
                    starts.insert(block, events.len());
                    pending.extend(block.ops(ir).map(Event::Enter));
                }
                Event::Exit(op) => spans.entry(op).or_default().1 = events.len(),
            }
            pending[first..].reverse();
            events.push(event);
        }
        Self { events, spans, starts }
    }

    /// When an op is entered and left.
    pub fn span(&self, op: Op) -> (usize, usize) {
        self.spans.get(&op).copied().unwrap_or_default()
    }

    /// Whether `inner` lies inside another op.
    pub fn is_inside(&self, inner: Op, outer: Op) -> bool {
        let (start, end) = self.span(outer);
        (start + 1..end).contains(&self.span(inner).0)
    }

    /// The time from which a value is there.
    pub fn birth(&self, ir: &Ir, value: Value) -> usize {
        match value.defining_op(ir) {
            Some(op) => self.span(op).1,
            None => value.block(ir).and_then(|block| self.starts.get(&block)).copied().unwrap_or(0),
        }
    }

    /// The ops with tensors, each after those inside it.
    pub fn post_order(&self, ir: &Ir) -> Vec<Op> {
        let exits =
            self.events.iter().filter_map(|event| if let Event::Exit(op) = *event { Some(op) } else { None });
        exits.filter(|&op| has_tensors(ir, op)).collect()
    }

    /// Whether two ops are in different branches of one op.
    pub fn are_exclusive(&self, ir: &Ir, a: Op, b: Op) -> bool {
        let holds =
            |outer: &Op, inner: Op| (self.span(*outer).0..self.span(*outer).1).contains(&self.span(inner).0);
        let Some(common) =
            a.ancestors(ir).find(|outer| holds(outer, b)).filter(|&common| is_choice(ir, common))
        else {
            return false;
        };
        let [a, b] = [a, b]
            .map(|op| op.ancestors(ir).find(|op| op.parent(ir) == Some(common)).and_then(|op| op.region(ir)));
        a.is_some() && b.is_some() && a != b
    }
}

/// How values flow through the regions of an op, if that is known.
pub fn edges(ir: &Ir, op: Op) -> Option<Vec<Edge>> {
    let of_mask =
        || Some(vec![Edge::new(Body::of(ir, op.cast::<Mask>(ir)?.regions(ir)[0])?.end, 0, op.results(ir))]);
    op.interface(ir).map(|RegionBranch(edges)| edges(ir, op)).or_else(of_mask)
}

/// Whether an op runs one of its regions once. Any other may run them again and again.
pub fn is_choice(ir: &Ir, op: Op) -> bool {
    edges(ir, op).is_some_and(|edges| edges.iter().all(|edge| edge.source != op))
}

/// The arguments in which a loop carries its operands from `first` on.
pub fn carried(ir: &Ir, op: Op) -> Option<Edge> {
    if let Some(forall) = op.cast::<Forall>(ir) {
        let shared = entry_arguments(ir, forall.body(ir)).into_iter().skip(forall.static_step(ir).len());
        return Some(Edge::new(op, op.operand_slice(ir).len() - op.results(ir).len(), shared));
    }
    edges(ir, op)?.into_iter().find(|edge| edge.source == op)
}

/// For each region of a loop, what its terminator passes on, and the arguments in which the region got that.
pub fn rounds(ir: &Ir, op: Op) -> Vec<(Edge, List<Value>)> {
    let mut rounds = Vec::new();
    let all = edges(ir, op).unwrap_or_default();
    for body in op.regions(ir).iter().filter_map(|&region| Body::of(ir, region)) {
        let own = all
            .iter()
            .find(|edge| edge.inputs.first().is_some_and(|input| input.block(ir) == Some(body.block)));
        rounds.extend(
            passed_on(ir, body.end).map(|edge| (edge, own.map(|own| own.inputs.clone()).unwrap_or_default())),
        );
    }
    rounds
}

/// For each result of an op, the operands that may become it.
pub fn sources(ir: &Ir, op: Op) -> Vec<List<Use>> {
    let mut sources = vec![List::new(); op.results(ir).len()];
    for Edge { source, first, inputs } in edges(ir, op).unwrap_or_default() {
        for (index, result) in (first..).zip(inputs).filter(|(_, input)| input.defining_op(ir) == Some(op)) {
            sources[result.position(ir)].push(Use { op: source, index });
        }
    }
    sources
}

/// The block arguments to which a terminator passes its operands from some position on, within its op.
pub fn passed_on(ir: &Ir, end: Op) -> Option<Edge> {
    let is_inner =
        |edge: &Edge| edge.source == end && edge.inputs.iter().all(|input| input.defining_op(ir).is_none());
    edges(ir, end.parent(ir)?)?.into_iter().find(is_inner)
}

/// Whether an op is the terminator of a region of an op whose flow is known.
pub fn is_in_flow(ir: &Ir, op: Op) -> bool {
    op.has(ir, Trait::Terminator)
        && op
            .parent(ir)
            .and_then(|parent| edges(ir, parent))
            .is_some_and(|edges| edges.iter().any(|edge| edge.source == op))
}

/// Whether an op is a `scf.forall` of one point.
pub fn runs_once(ir: &Ir, op: Op) -> bool {
    let is_one =
        |bounds: &crate::scf::Bounds| bounds.trips(ir, Reading::Signed) == Some(crate::scf::Trips::Once);
    op.cast::<Forall>(ir).is_some_and(|forall| forall.bounds(ir).iter().all(is_one))
}
