//! How values flow into, around and out of the regions of an op: a loop's carried values, a
//! conditional's results. From that one description come the check of their types, and the patterns
//! that remove the ones that are not needed.

use irlab_ir::{Role, Slot};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::checks::match_types;
use crate::prelude::*;

/// The interface of an op through whose regions values flow. It may rely on the op's terminators.
pub struct RegionBranch(pub fn(&Ir, Op) -> Vec<Edge>);

/// The operands of `source` from `first` on become the `inputs`: block arguments, or the op's results.
pub struct Edge {
    pub source: Op,
    pub first: usize,
    pub inputs: List<Value>,
}

impl Edge {
    pub fn new(source: impl Into<Op>, first: usize, inputs: impl IntoIterator<Item = Value>) -> Self {
        Self { source: source.into(), first, inputs: inputs.into_iter().collect() }
    }

    fn values<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        &self.source.operand_slice(ir)[self.first..]
    }
}

/// There are none unless the op is a [`RegionBranch`].
pub fn edges(ir: &Ir, op: Op) -> Vec<Edge> {
    op.interface(ir).map(|RegionBranch(edges)| edges(ir, op)).unwrap_or_default()
}

pub fn has_no_arguments(ir: &Ir, op: Op) -> Result {
    let mut entries = op.regions(ir).iter().filter_map(|region| region.entry(ir));
    ensure!(entries.all(|entry| entry.argument_slice(ir).is_empty()), "region cannot have any arguments");
    Ok(())
}

pub fn verify(ir: &Ir, op: Op) -> Result {
    edges(ir, op).iter().try_for_each(|edge| {
        let leaves = edge.inputs.iter().all(|input| input.defining_op(ir) == Some(op));
        let noun = if edge.source == op { "initial value" } else { "yielded value" };
        let other = if leaves { "its results need" } else { "its block takes" };
        let checked = match_types(noun, &ir.types(edge.values(ir)), other, &ir.types(&edge.inputs));
        checked.map_err(|error| {
            if edge.source == op {
                error
            } else {
                error.note(edge.source.span(ir), message!("the values are passed here"))
            }
        })
    })
}

/// What can flow into each input, in the order in which the edges first name them.
struct Sources {
    inputs: Vec<Value>,
    of: FxHashMap<Value, List<Use>>,
}

impl Sources {
    fn new(edges: Vec<Edge>) -> Self {
        let mut sources = Self { inputs: Vec::new(), of: FxHashMap::default() };
        for Edge { source, first, inputs } in edges {
            for (index, input) in (first..).zip(inputs) {
                if !sources.of.contains_key(&input) {
                    sources.inputs.push(input);
                }
                sources.of.entry(input).or_default().push(Use { op: source, index });
            }
        }
        sources
    }

    /// The one value that can reach `input`, by way of any other inputs.
    fn only_origin(&self, ir: &Ir, input: Value) -> Option<Value> {
        let mut origin = None;
        let mut pending = vec![input];
        let mut seen = FxHashSet::default();
        while let Some(value) = pending.pop() {
            match self.of.get(&value) {
                Some(operands) if seen.insert(value) => {
                    pending.extend(operands.iter().map(|from| from.op.operand(ir, from.index)))
                }
                None if *origin.get_or_insert(value) != value => return None,
                _ => {}
            }
        }
        origin
    }
}

/// Whether `value` is defined outside the regions of `op`.
pub fn is_outside(ir: &Ir, value: Value, op: Op) -> bool {
    value.block(ir).and_then(|block| block.parent(ir)).is_none_or(|parent| !op.contains(ir, parent))
}

/// Uses the value itself in place of each input that only one value from outside can reach.
pub fn forward_invariants(rw: &mut Rewriter, op: Op) -> Matched {
    let edges = edges(rw, op);
    let is_computed = |value: &Value| value.defining_op(rw).is_some() && !is_outside(rw, *value, op);
    let yields_only_computed = |edge: &Edge| edge.source == op || edge.values(rw).iter().all(is_computed);
    require(!edges.iter().all(yields_only_computed), "all that it yields is computed inside it")?;
    let sources = Sources::new(edges);
    let before = rw.revision();
    for &input in &sources.inputs {
        if input.is_used(rw)
            && let Some(origin) = sources.only_origin(rw, input).filter(|&origin| is_outside(rw, origin, op))
        {
            rw.replace_uses(input, origin);
        }
    }
    require(rw.revision() != before, "no value that is used is always the same one from outside")
}

/// Of two arguments of a block, or two results, that always get the same values, uses only the first.
pub fn merge_duplicates(rw: &mut Rewriter, op: Op) -> Matched {
    let edges = edges(rw, op);
    require(edges.iter().any(|edge| edge.inputs.len() > 1), "it passes at most one value")?;
    let sources = Sources::new(edges);
    let before = rw.revision();
    let mut firsts = FxHashMap::default();
    for &input in &sources.inputs {
        let passed: List<_> =
            sources.of[&input].iter().map(|from| (from.op, from.op.operand(rw, from.index))).collect();
        let first = *firsts.entry((input.block(rw), passed)).or_insert(input);
        rw.replace_uses(input, first);
    }
    require(rw.revision() != before, "no two values that are used are always the same")
}

/// Removes the unused inputs, with the operands that flow into them. An operand may flow into two
/// inputs, which then go only together.
pub fn erase_unused(rw: &mut Rewriter, op: Op) -> Matched {
    let edges = edges(rw, op);
    let mut unused: FxHashSet<Value> =
        edges.iter().flat_map(|edge| &edge.inputs).copied().filter(|input| !input.is_used(rw)).collect();
    keep_twins_of_used(&edges, &mut unused);
    require(!unused.is_empty(), "all its values are used")?;

    let mut trimmed = FxHashSet::default();
    for edge in edges.iter().filter(|edge| trimmed.insert(edge.source)) {
        let kept = edge
            .values(rw)
            .iter()
            .zip(&edge.inputs)
            .filter(|(_, input)| !unused.contains(input))
            .map(|(value, _)| value);
        let operands: List<Value> =
            edge.source.operand_slice(rw)[..edge.first].iter().chain(kept).copied().collect();
        rw.set_operands(edge.source, &operands);
    }
    for block in op.regions(rw).iter().filter_map(|region| region.entry(rw)).collect::<List<_>>() {
        let arguments = block.arguments(rw);
        rw.erase_arguments(block, |index| unused.contains(&arguments[index]));
    }
    let kept: List<Value> = op.results(rw).filter(|result| !unused.contains(result)).collect();
    if kept.len() < op.results(rw).len() {
        rebuild(rw, op, &kept, &[]);
    }
    Ok(())
}

/// Takes from `unused` each input that gets its operand together with one that stays.
fn keep_twins_of_used(edges: &[Edge], unused: &mut FxHashSet<Value>) {
    let mut has_changed = true;
    while has_changed && !unused.is_empty() {
        has_changed = false;
        for edge in edges {
            for twin in edges.iter().filter(|twin| twin.source == edge.source) {
                for (input, other) in edge.inputs.iter().zip(&twin.inputs) {
                    has_changed |= !unused.contains(input) && unused.remove(other);
                }
            }
        }
    }
}

/// Replaces `op` by one that has its operands and regions, but only the results `kept`, in that
/// order, and then new ones of the `added` types. The other results must have no uses.
pub fn rebuild(rw: &mut Rewriter, op: Op, kept: &[Value], added: &[Type]) -> Op {
    let mut state = op.state(rw);
    state.results = rw.types(kept).into_iter().chain(added.iter().copied()).collect();
    rw.focus(op);
    let new = remake(rw, op, state);
    for (&old, result) in kept.iter().zip(new.results(rw)) {
        rw.replace_value(old, result);
    }
    rw.erase(op);
    new
}

/// Makes an op from `state`, and moves the contents of the regions of `op` into it.
pub fn remake(rw: &mut Rewriter, op: Op, mut state: OpState) -> Op {
    state.regions = (0..op.regions(rw).len()).map(|_| rw.create_region()).collect();
    let new = rw.create_op(&state);
    for (index, &region) in state.regions.iter().enumerate() {
        rw.move_blocks(op.regions(rw)[index], region, None);
    }
    new
}

/// For a loop that carries its last operands in the arguments after its variable, and has them as its results.
pub const COUNTED_FLOW: RegionBranch = RegionBranch(|ir, op| {
    let region = op.regions(ir)[0];
    let carried = region.entry(ir).and_then(|block| block.argument_slice(ir).get(1..)).unwrap_or_default();
    let results: List<Value> = op.results(ir).collect();
    let last = Slot { role: Role::Operand, index: op.def(ir).fields(Role::Operand).len() - 1 };
    let mut edges = Vec::with_capacity(4);
    for (source, first) in [(op, op.field_range(ir, last).start)]
        .into_iter()
        .chain(Body::of(ir, region).map(|body| (body.end, 0)))
    {
        edges.push(Edge { source, first, inputs: List::from_slice(carried) });
        edges.push(Edge { source, first, inputs: List::from_slice(&results) });
    }
    edges
});
