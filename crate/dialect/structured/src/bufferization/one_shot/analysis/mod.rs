//! SuccessorForOperands which writes need a copy.
//!
//! It goes through a function once, and keeps the tensors that may share a buffer in one class. A write
//! is in place unless a tensor of its class is still to be read, and otherwise goes to a copy, which starts
//! a new class. So each tensor that is still to be read has its own elements in its buffer.

mod places;
mod summary;
mod writes;

use irlab_base::func::Func;
use irlab_kit::flow::Edge;
use irlab_kit::prelude::*;
use irlab_kit::slice::Insertion;
use rustc_hash::{FxHashMap, FxHashSet};

use super::timeline::{self, Event, Timeline};
use super::{Program, has_tensor_type, tensor_uses};
use crate::bufferization::{Access, Bufferizable, Contents, Part, WRITABLE};
use crate::scf::Forall;
use places::{Class, Place, View};
use writes::{Obstacle, Read};

pub use summary::{Summary, argument_attribute};

/// What the rewrite relies on.
#[derive(Default)]
pub struct Facts {
    /// The insertions whose source is in its place already, each with the position of its destination.
    pub idle: FxHashMap<Op, usize>,
    /// The arguments of loops that get another buffer after the first iteration.
    pub changing: FxHashSet<Value>,
}

struct Analysis<'a> {
    timeline: &'a Timeline,
    program: &'a Program<'a>,
    now: usize,
    /// For each block, the time before which a buffer is not the block's own to write.
    fences: FxHashMap<Block, usize>,
    /// The reads of each tensor, the last first.
    reads: FxHashMap<Value, Vec<Read>>,
    /// The tensors whose elements are not defined.
    blank: FxHashSet<Value>,
    places: FxHashMap<Value, Place>,
    classes: Vec<Class>,
    views: Vec<View>,
    facts: Facts,
}

const FOREIGN: &str = "its buffer belongs to something else";

/// How far the views around a view are searched.
const REACH: usize = 64;

pub fn run(rw: &mut Rewriter, scope: Op, timeline: &Timeline, program: &Program) -> Result<(Summary, Facts)> {
    let mut analysis = Analysis {
        timeline,
        program,
        now: 0,
        fences: Default::default(),
        reads: Default::default(),
        blank: Default::default(),
        places: Default::default(),
        classes: Default::default(),
        views: Default::default(),
        facts: Default::default(),
    };
    analysis.find_reads(rw);
    for (now, &event) in timeline.events.iter().enumerate() {
        analysis.now = now;
        match event {
            Event::Enter(op) => analysis.enter(rw, op)?,
            Event::Start(block) => analysis.start(rw, block),
            Event::Exit(op) => analysis.exit(rw, op),
        }
    }
    Ok((scope.cast(rw).map(|function| analysis.summary(rw, function)).unwrap_or_default(), analysis.facts))
}

impl Analysis<'_> {
    fn access(&self, ir: &Ir, found: Use) -> Access {
        let Use { op, index } = found;
        if let Some(summary) =
            self.program.callees.get(&op).and_then(|callee| self.program.summaries.get(&callee.op()))
        {
            return summary.arguments[index].clone();
        }
        match Bufferizable::of(ir, op) {
            Some(model) => (model.access)(ir, found),
            None if op.has(ir, Trait::Terminator) => Access::READ,
            None => Access::new(true, true, None),
        }
    }

    fn enter(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let uses = tensor_uses(rw, op);
        let mut taken = List::new();
        if let Some(insertion) = Insertion::of(rw, op) {
            let source = self.place(op.operand(rw, insertion.source.index));
            let destination = self.place(op.operand(rw, insertion.destination.index));
            if self.is_slot_of(rw, source.view, &insertion) {
                self.facts.idle.insert(op, insertion.destination.index);
                for result in op.results(rw) {
                    self.define(result, destination);
                }
                return Ok(());
            }
            // Without a result, it is one of several threads that write to the destination at once.
            if op.results(rw).len() == 0 && self.class_of(source) == self.class_of(destination) {
                self.copy(rw, insertion.source, true, Obstacle::Read(op))?;
            }
        }
        if let Some(edge) =
            timeline::passed_on(rw, op).filter(|_| op.has(rw, Trait::Terminator) && !uses.is_empty())
        {
            return self.pass_on(rw, edge);
        }
        self.branch(rw, op);
        let mut results = vec![None; op.results(rw).len()];
        for &found in &uses {
            let access = self.access(rw, found);
            let operand = op.operand(rw, found.index);
            let place =
                if access.writes { self.write(rw, found, &access, &mut taken)? } else { self.place(operand) };
            if let Some((result, part)) = access.result {
                let is_blank = !access.writes && results[result].is_none() && self.blank.contains(&operand);
                if is_blank {
                    self.blank.insert(op.result_at(rw, result));
                } else {
                    self.blank.remove(&op.result_at(rw, result));
                }
                let own = self.part_of(place, part);
                results[result] = Some(results[result].map_or(own, |other| self.either(own, other)));
            }
            if access.escapes {
                let class = self.class_of(place);
                self.classes[class].read_only = Some("its buffer has been handed out");
            }
        }
        if let Some(edge) =
            timeline::carried(rw, op).or_else(|| op.cast(rw).map(|forall| shared_edge(rw, forall)))
        {
            for (index, argument) in
                (edge.first..).zip(edge.inputs).filter(|&(_, argument)| has_tensor_type(rw, argument))
            {
                let initial = self.place(op.operand(rw, index));
                let place = self.part_of(initial, Part::Unknown);
                if op.is::<Forall>(rw) {
                    self.views[place.view].born = self.now + 1;
                }
                self.define(argument, place);
            }
        } else if timeline::edges(rw, op).is_none() {
            self.define_results(rw, op, results);
        }
        Ok(())
    }

    /// A block argument may share the buffer of whatever a branch passes for it. Neither is written afterwards.
    fn branch(&mut self, ir: &Ir, op: Op) {
        for (index, successor) in op.successors(ir).iter().enumerate() {
            for (value, &argument) in
                op.forwarded_values(ir, index).into_iter().zip(successor.argument_slice(ir))
            {
                if has_tensor_type(ir, value) {
                    let passed = self.place(value);
                    let own = self.place(argument);
                    self.either(passed, own);
                    if !self.places.contains_key(&argument) {
                        self.define(argument, own);
                    }
                }
            }
        }
    }

    fn define_results(&mut self, ir: &Ir, op: Op, known: Vec<Option<Place>>) {
        let summary =
            self.program.callees.get(&op).and_then(|callee| self.program.summaries.get(&callee.op()));
        let contents = Bufferizable::of(ir, op).map(|model| (model.contents)(ir, op));
        let is_known = op.has(ir, Trait::ConstantLike) || summary.is_some() || contents.is_some();
        let neighbours: List<Value> = op.operands(ir).into_iter().chain(op.results(ir)).collect();
        for (position, result) in
            op.results(ir).enumerate().filter(|&(_, result)| has_tensor_type(ir, result))
        {
            let read_only = match contents {
                _ if op.has(ir, Trait::ConstantLike) => Some("it is a constant"),
                Some(Contents::ReadOnly(reason)) => Some(reason),
                _ => (!is_known || summary.is_some_and(|summary| summary.is_read_only[position]))
                    .then_some(FOREIGN),
            };
            let mut place = known[position].unwrap_or_else(|| self.new_buffer(read_only));
            let all = (0..op.operand_slice(ir).len()).filter(|_| !is_known);
            for other in all
                .chain(summary.iter().flat_map(|summary| summary.shares[position].clone()))
                .map(|other| neighbours[other])
            {
                if has_tensor_type(ir, other) {
                    let other = self.place(other);
                    place = self.either(place, other);
                }
            }
            if contents == Some(Contents::Undefined) {
                self.blank.insert(result);
            }
            self.define(result, place);
        }
    }

    /// A terminator passes tensors to a block of its op. One that goes round a loop must be in the
    /// buffer that it came in, or in one that nothing outside the iteration knows.
    fn pass_on(&mut self, rw: &mut Rewriter, Edge { source, first, inputs }: Edge) -> Result {
        let start = source.parent(rw).map_or(0, |parent| self.timeline.span(parent).0);
        let mut taken = List::new();
        for (index, argument) in (first..).zip(inputs) {
            if !has_tensor_type(rw, argument) {
                continue;
            }
            let place = self.place(source.operand(rw, index));
            let Some(&carried) = self.places.get(&argument) else {
                self.define(argument, place);
                continue;
            };
            let class = self.class_of(place);
            if place.view != carried.view {
                self.facts.changing.insert(argument);
                if self.views[place.view].born <= start
                    || self.classes[class].read_only.is_some()
                    || taken.contains(&class)
                {
                    self.copy(
                        rw,
                        Use { op: source, index },
                        true,
                        Obstacle::Other("the next iteration needs one of its own"),
                    )?;
                }
            }
            taken.push(class);
        }
        Ok(())
    }

    fn start(&mut self, ir: &Ir, block: Block) {
        let Some(parent) = block.parent(ir) else { return };
        let is_ordered = block.is_entry(ir) && timeline::edges(ir, parent).is_some();
        let outer = parent.block(ir).and_then(|outer| self.fences.get(&outer)).filter(|_| is_ordered);
        self.fences.insert(block, outer.copied().unwrap_or(self.now));
        let function =
            parent.cast::<Func>(ir).filter(|_| self.program.options.crosses_functions && block.is_entry(ir));
        for argument in block.arguments(ir) {
            if has_tensor_type(ir, argument) && !self.places.contains_key(&argument) {
                let is_writable = |function| {
                    argument_attribute(ir, function, argument.position(ir), WRITABLE)
                        != Some(ir.bool_attr(false))
                };
                let place = self.new_buffer((!function.is_some_and(is_writable)).then_some(FOREIGN));
                self.define(argument, place);
            }
        }
    }

    fn exit(&mut self, ir: &Ir, op: Op) {
        if let Some(forall) = op.cast::<Forall>(ir) {
            for (result, output) in forall.results(ir).into_iter().zip(forall.outputs(ir)) {
                let place = self.place(output);
                self.define(result, place);
            }
        }
        if !op.results(ir).any(|result| has_tensor_type(ir, result)) || timeline::edges(ir, op).is_none() {
            return;
        }
        let carried = timeline::carried(ir, op);
        for (result, sources) in
            op.results(ir).zip(timeline::sources(ir, op)).filter(|&(result, _)| has_tensor_type(ir, result))
        {
            let places: List<Place> =
                sources.iter().map(|found| self.place(found.op.operand(ir, found.index))).collect();
            let place = match carried.as_ref().filter(|_| sources.first().is_some_and(|first| first.op == op))
            {
                Some(edge) if self.facts.changing.contains(&edge.inputs[result.position(ir)]) => {
                    self.part_of(places[0], Part::Unknown)
                }
                Some(_) => places[0],
                None => places
                    .into_iter()
                    .reduce(|a, b| self.either(a, b))
                    .unwrap_or_else(|| self.new_buffer(Some(FOREIGN))),
            };
            self.define(result, place);
        }
    }
}

fn shared_outputs(ir: &Ir, forall: Forall) -> List<Value> {
    entry_arguments(ir, forall.body(ir))[forall.static_step(ir).len()..].into()
}

fn shared_edge(ir: &Ir, forall: Forall) -> Edge {
    Edge::new(forall, forall.operand_slice(ir).len() - forall.results(ir).len(), shared_outputs(ir, forall))
}
