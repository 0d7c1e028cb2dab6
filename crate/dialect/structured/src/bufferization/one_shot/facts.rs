//! What each op of a function does with each of its tensors, whichever buffers those get.

use irlab_base::func::Func;
use irlab_kit::loops::LoopLike;
use irlab_kit::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::summary::argument_attribute;
use super::timeline::{self, Event, Timeline};
use super::{Program, has_tensor_type, tensor_uses};
use crate::bufferization::{Access, Bufferizable, Contents, Part, WRITABLE};

const FOREIGN: &str = "its buffer belongs to something else";

/// A tensor with more definitions than this is taken to have been defined before the function.
const MAX_DEFINITIONS: usize = 64;

/// How a value lies in the buffer of an operand, if that is in place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// It has the very same buffer.
    Equivalent,
    /// It does if its loop passes that buffer round.
    Carried,
    /// It may have any part of it, or another.
    Unknown,
}

/// A use of a tensor.
#[derive(Default)]
pub struct Operand {
    pub reads: bool,
    pub writes: bool,
    pub must_be_in_place: bool,
    /// Whether other code may read the buffer from then on.
    pub escapes: bool,
    pub aliases: List<(Value, Relation)>,
}

pub struct Facts {
    pub scope: Op,
    pub timeline: Timeline,
    /// The ops with tensors, each after those inside it.
    pub ops: Vec<Op>,
    operands: FxHashMap<Use, Operand>,
    /// For each value, the operands in whose buffer it may be.
    origins: FxHashMap<Value, List<(Use, Relation)>>,
    /// The ops that stay on tensors.
    pub unknown: FxHashSet<Op>,
    /// The values that must not be written, and why.
    pub read_only: Vec<(Value, &'static str)>,
    /// The results of one call that may share a buffer.
    pub twins: Vec<[Value; 2]>,
    /// The values whose elements something needs.
    read: FxHashSet<Value>,
    /// For each value, those from which it gets its elements: where they were last written, or were never written.
    definitions: FxHashMap<Value, Option<List<Value>>>,
    blank: FxHashSet<Value>,
}

impl Facts {
    pub fn gather(ir: &Ir, scope: Op, program: &Program) -> Self {
        let timeline = Timeline::of(ir, scope);
        let mut facts = Self {
            scope,
            ops: timeline.post_order(ir),
            timeline,
            operands: Default::default(),
            origins: Default::default(),
            unknown: Default::default(),
            read_only: Vec::new(),
            twins: Vec::new(),
            read: Default::default(),
            definitions: Default::default(),
            blank: Default::default(),
        };
        let events = facts.timeline.events.clone();
        for &event in events.iter().rev() {
            match event {
                Event::Enter(op) => facts.describe(ir, op, program),
                Event::Start(block) => facts.describe_arguments(ir, block, program),
                Event::Exit(_) => {}
            }
        }
        for origins in facts.origins.values_mut() {
            origins.reverse();
        }
        for op in facts.ops.clone() {
            for result in op.results(ir).filter(|&result| has_tensor_type(ir, result)) {
                facts.trace_back(ir, op, result);
            }
        }
        facts
    }

    pub fn operand(&self, found: Use) -> Option<&Operand> {
        self.operands.get(&found)
    }

    pub fn origins(&self, value: Value) -> &[(Use, Relation)] {
        self.origins.get(&value).map_or(&[], |origins| origins)
    }

    pub fn is_read(&self, value: Value) -> bool {
        self.read.contains(&value)
    }

    /// Whether the op needs the elements, or passes them on unchanged to one that does.
    pub fn needs_elements(&self, operand: &Operand) -> bool {
        operand.reads || !operand.writes && operand.aliases.iter().any(|&(alias, _)| self.is_read(alias))
    }

    /// The last writes of a value's elements, and the values without elements that it comes from. `None` for too many.
    pub fn sources(&self, value: Value) -> Option<List<Value>> {
        self.definitions.get(&value).cloned().unwrap_or_else(|| Some(List::from_slice(&[value])))
    }

    /// The same, without the latter.
    pub fn definitions(&self, value: Value) -> Option<List<Value>> {
        self.sources(value).map(|all| all.into_iter().filter(|value| !self.blank.contains(value)).collect())
    }

    fn describe(&mut self, ir: &Ir, op: Op, program: &Program) {
        let uses = tensor_uses(ir, op);
        let results: List<Value> = op.results(ir).filter(|&result| has_tensor_type(ir, result)).collect();
        if uses.is_empty() && results.is_empty() {
            return;
        }
        let is_known = program.is_bufferizable(ir, op);
        if !is_known {
            self.unknown.insert(op);
        }
        for &found in uses.iter().rev() {
            let operand = if is_known { self.known_operand(ir, found, program) } else { None };
            let operand = operand.unwrap_or_else(|| {
                let aliases = results.iter().map(|&result| (result, Relation::Unknown)).collect();
                Operand { reads: true, writes: true, aliases, ..Operand::default() }
            });
            if self.needs_elements(&operand) {
                self.read.insert(op.operand(ir, found.index));
            }
            for &(alias, relation) in &operand.aliases {
                self.origins.entry(alias).or_default().push((found, relation));
            }
            self.operands.insert(found, operand);
        }
        let callee = program.callees.get(&op).map(|callee| program.summaries.get(&callee.op()));
        for result in results {
            let position = result.position(ir);
            let contents = match callee {
                _ if !is_known => Contents::ReadOnly(FOREIGN),
                Some(Some(summary)) if summary.is_read_only[position] => Contents::ReadOnly(FOREIGN),
                Some(None) if may_give_foreign(ir, program, op) => {
                    Contents::ReadOnly("its function is not analysed")
                }
                _ => Bufferizable::of(ir, op).map_or(Contents::Writable, |model| (model.contents)(ir, op)),
            };
            match contents {
                Contents::ReadOnly(reason) => self.read_only.push((result, reason)),
                Contents::Undefined => drop(self.blank.insert(result)),
                Contents::Writable => {}
            }
            let twin = callee.flatten().and_then(|summary| summary.twins[position]);
            self.twins.extend(twin.map(|twin| [op.result_at(ir, twin), result]));
        }
    }

    fn known_operand(&self, ir: &Ir, found: Use, program: &Program) -> Option<Operand> {
        let Use { op, index } = found;
        if let Some(callee) = program.callees.get(&op) {
            return Some(program.summaries.get(&callee.op())?.operand(ir, found));
        }
        if let Some(model) = Bufferizable::of(ir, op) {
            let Access { reads, writes, result, must_be_in_place, escapes } = (model.access)(ir, found);
            let relation =
                |part| if let Part::Whole = part { Relation::Equivalent } else { Relation::Unknown };
            let aliases = result
                .map(|(position, part)| (op.result_at(ir, position), relation(part)))
                .into_iter()
                .collect();
            return Some(Operand { reads, writes, must_be_in_place, escapes, aliases });
        }
        if let Some(edge) = timeline::carried(ir, op) {
            let position = index.checked_sub(edge.first)?;
            let runs = |&region: &Region| {
                op.interface(ir).is_some_and(|LoopLike { is_sure_to_run, .. }| is_sure_to_run(ir, op, region))
            };
            let is_overwritten = op.is::<crate::scf::For>(ir)
                && op.regions(ir).iter().all(runs)
                && !self.is_read(edge.inputs[position]);
            // A loop whose results are of other types than its operands may still give one of those.
            let same =
                op.results(ir).nth(position).filter(|result| result.ty(ir) == op.operand(ir, index).ty(ir));
            let aliases = same.map(|result| (result, Relation::Carried)).into_iter().collect();
            return Some(Operand { reads: !is_overwritten, writes: true, aliases, ..Operand::default() });
        }
        let mut operand =
            Operand { reads: true, must_be_in_place: op.successors(ir).is_empty(), ..Operand::default() };
        for (successor, block) in op.successors(ir).iter().enumerate() {
            let passed = op.forwarded(ir, successor).filter(|passed| passed.contains(&index));
            operand.aliases.extend(
                passed.map(|passed| (block.argument(ir, index - passed.start), Relation::Equivalent)),
            );
        }
        if let Some(parent) =
            op.parent(ir).filter(|&parent| timeline::is_in_flow(ir, op) && timeline::is_choice(ir, parent))
        {
            operand
                .aliases
                .extend(parent.results(ir).nth(index).map(|result| (result, Relation::Equivalent)));
        }
        Some(operand)
    }

    fn describe_arguments(&mut self, ir: &Ir, block: Block, program: &Program) {
        let Some(parent) = block.parent(ir) else { return };
        for argument in block.arguments(ir).into_iter().filter(|&argument| has_tensor_type(ir, argument)) {
            let is_writable = match parent.cast::<Func>(ir) {
                _ if !block.is_entry(ir) => {
                    super::rewrite::is_branched_to(ir, block) && program.options.allows(ir, parent)
                }
                _ if !program.is_bufferizable(ir, parent) => false,
                Some(function) => {
                    argument_attribute(ir, function, argument.position(ir), WRITABLE)
                        != Some(ir.bool_attr(false))
                }
                None => true,
            };
            if !is_writable {
                self.read_only.push((argument, FOREIGN));
            }
        }
    }

    /// Finds the definitions of a result that only passes on the elements of other values.
    fn trace_back(&mut self, ir: &Ir, op: Op, result: Value) {
        let origins = self.origins(result);
        if origins.is_empty() || origins.iter().any(|(found, _)| self.operands[found].writes) {
            return;
        }
        let mut all = Some(List::new());
        for (found, _) in origins {
            let sources = self.sources(found.op.operand(ir, found.index));
            all = all.zip(sources).map(|(mut all, sources)| {
                all.extend(sources.into_iter().filter(|source| !all.contains(source)).collect::<List<_>>());
                all
            });
        }
        let is_written_inside = |source: &Value| {
            let owner = super::owner(ir, *source);
            !self.blank.contains(source)
                && owner.is_some_and(|owner| owner == op || self.timeline.is_inside(owner, op))
        };
        if !all.iter().flatten().any(is_written_inside) {
            self.definitions.insert(result, all.filter(|all| all.len() <= MAX_DEFINITIONS));
        }
    }
}

/// Whether the function of a call makes any tensor whose buffer must not be written, or calls another that could.
fn may_give_foreign(ir: &Ir, program: &Program, call: Op) -> bool {
    let callee = program.callees[&call];
    let is_foreign = |op: Op| match (program.callees.get(&op), Bufferizable::of(ir, op)) {
        (Some(&other), _) => other != callee,
        (_, Some(model)) => matches!((model.contents)(ir, op), Contents::ReadOnly(_)),
        _ => !program.is_bufferizable(ir, op),
    };
    callee.pre_order(ir).any(|op| op.results(ir).any(|result| has_tensor_type(ir, result)) && is_foreign(op))
}

impl Program<'_> {
    /// Whether an op is to be bufferized, and irlab knows how.
    pub(super) fn is_bufferizable(&self, ir: &Ir, op: Op) -> bool {
        let is_branch = !op.successors(ir).is_empty()
            && op.successors(ir).iter().all(|&block| super::rewrite::is_branched_to(ir, block));
        let has_flow = |op: Op| timeline::edges(ir, op).is_some() || timeline::carried(ir, op).is_some();
        let ends_flow = timeline::is_in_flow(ir, op)
            && op.parent(ir).is_some_and(|parent| self.options.allows(ir, parent));
        let is_boundary =
            op.is::<Func>(ir) || op.is::<irlab_base::func::Return>(ir) || self.callees.contains_key(&op);
        self.options.allows(ir, op)
            && (Bufferizable::of(ir, op).is_some() || is_boundary || is_branch || has_flow(op) || ends_flow)
    }
}
