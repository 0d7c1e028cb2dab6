//! Decides which writes need a copy.
//!
//! It goes through a function once, and keeps the tensors that may share a buffer in one class. A write
//! is in place unless a tensor of its class is still to be read, and otherwise goes to a copy, which starts
//! a new class. So each tensor that is still to be read has its own elements in its buffer.

use irlab_dialects::bufferization::{
    ACCESS, Access, AllocTensor, LAYOUT, MaterializeInDestination, Part, ToBuffer, ToTensor, WRITABLE,
};
use irlab_dialects::func::{Func, Return};
use irlab_dialects::linalg::Structured;
use irlab_dialects::prelude::*;
use irlab_dialects::scf::Forall;
use irlab_dialects::shared::flow::Edge;
use irlab_dialects::shared::slice::Slice;
use irlab_dialects::tensor::{self, Empty, InsertSlice, ParallelInsertSlice};
use rustc_hash::{FxHashMap, FxHashSet};

use super::timeline::{self, Event, Timeline};
use super::{Program, anchor, has_tensor_type, models, tensor_uses};

/// What a function does with buffers, for its callers.
#[derive(Default)]
pub struct Summary {
    arguments: Vec<Access>,
    /// For each result, the arguments and then the earlier results, by their number, whose buffer it may have.
    shares: Vec<List<usize>>,
    /// For each result, whether its buffer must not be written.
    is_read_only: Vec<bool>,
}

/// What the rewrite relies on.
#[derive(Default)]
pub struct Facts {
    /// The insertions whose source is in its place already.
    pub idle: FxHashSet<Op>,
    /// The arguments of loops that get another buffer after the first iteration.
    pub changing: FxHashSet<Value>,
}

/// Tensors that may share a buffer.
#[derive(Default)]
struct Class {
    /// The class that it has become a part of.
    merged: Option<usize>,
    /// Those that may still be read.
    members: Vec<Value>,
    /// Why it must not be written.
    read_only: Option<&'static str>,
    is_written: bool,
}

/// A part of a buffer. Tensors with one view have each element in the same place.
struct View {
    /// The view that it lies in, and how.
    within: Option<(usize, Part)>,
    /// When its buffer came to be.
    born: usize,
    /// The views that are slices of it.
    slices: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Place {
    class: usize,
    view: usize,
}

/// A use that needs the elements of a tensor, over some time.
#[derive(Clone, Copy)]
struct Read {
    by: Use,
    from: usize,
    until: usize,
}

/// Why a write cannot be in place.
enum Obstacle {
    Read(Op),
    Other(&'static str),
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
    let (fences, reads, blank, places, classes, views, facts) = Default::default();
    let mut analysis =
        Analysis { timeline, program, now: 0, fences, reads, blank, places, classes, views, facts };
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

pub fn argument_attribute(ir: &Ir, function: Func, index: usize, name: &str) -> Option<Attr> {
    function.arg_attrs(ir)?[index].get::<DictionaryAttr>(ir)?.get(ir, name)
}

impl Analysis<'_> {
    fn access(&self, ir: &Ir, found: Use) -> Access {
        let Use { op, index } = found;
        if let Some(summary) =
            self.program.callees.get(&op).and_then(|callee| self.program.summaries.get(&callee.op()))
        {
            return summary.arguments[index].clone();
        }
        match models::of(ir, op) {
            Some(model) => (model.access)(ir, found),
            None if op.has(ir, Trait::Terminator) => Access::READ,
            None => Access::new(true, true, None),
        }
    }

    fn find_reads(&mut self, ir: &Ir) {
        for &event in self.timeline.events.iter().rev() {
            let Event::Enter(op) = event else { continue };
            for by in tensor_uses(ir, op) {
                let (access, value) = (self.access(ir, by), op.operand(ir, by.index));
                let is_seen = |(result, _): &(usize, Part)| {
                    !access.writes && self.reads.contains_key(&op.result_at(ir, *result))
                };
                if access.reads || access.result.as_ref().is_some_and(is_seen) {
                    self.note_read(ir, value, by);
                }
            }
            // A shared output that no thread writes keeps its elements.
            if let Some(forall) =
                op.parent(ir).filter(|_| op.next(ir).is_none()).and_then(|parent| parent.cast::<Forall>(ir))
            {
                for shared in shared_outputs(ir, forall)
                    .into_iter()
                    .filter(|&shared| forall.writes(ir, shared).is_empty())
                {
                    self.note_read(ir, shared, Use { op, index: usize::MAX });
                }
            }
        }
    }

    fn note_read(&mut self, ir: &Ir, value: Value, by: Use) {
        let ((from, until), reads) =
            (self.timeline.need(ir, value, by.op), self.reads.entry(value).or_default());
        reads.push(Read { by, from, until });
    }

    fn class_of(&self, place: Place) -> usize {
        std::iter::successors(Some(place.class), |&class| self.classes[class].merged)
            .last()
            .unwrap_or(place.class)
    }

    fn new_view(&mut self, within: Option<(usize, Part)>, born: usize) -> usize {
        self.views.push(View { within, born, slices: Vec::new() });
        self.views.len() - 1
    }

    fn new_buffer(&mut self, read_only: Option<&'static str>) -> Place {
        self.classes.push(Class { read_only, ..Class::default() });
        Place { class: self.classes.len() - 1, view: self.new_view(None, self.now) }
    }

    /// A tensor that is used before it is defined, as only unreachable code and graphs can, is not written in place.
    fn place(&mut self, value: Value) -> Place {
        self.places.get(&value).copied().unwrap_or_else(|| self.new_buffer(Some(FOREIGN)))
    }

    fn part_of(&mut self, place: Place, part: Part) -> Place {
        let is_same = |&&view: &&usize| matches!((&self.views[view].within, &part), (Some((_, Part::Slice(a))), Part::Slice(b)) if a == b);
        let known = self.views[place.view].slices.iter().rev().take(REACH).find(is_same).copied();
        let view = known.or(matches!(part, Part::Whole).then_some(place.view)).unwrap_or_else(|| {
            let view = self.new_view(Some((place.view, part)), self.views[place.view].born);
            self.views[place.view].slices.push(view);
            view
        });
        Place { view, ..place }
    }

    /// The place of a tensor that is in one of two.
    fn either(&mut self, a: Place, b: Place) -> Place {
        let (mut class, mut other) = (self.class_of(a), self.class_of(b));
        if self.classes[class].members.len() < self.classes[other].members.len() {
            (class, other) = (other, class);
        }
        if class != other {
            let gone = std::mem::replace(
                &mut self.classes[other],
                Class { merged: Some(class), ..Class::default() },
            );
            let kept = &mut self.classes[class];
            kept.members.extend(gone.members);
            (kept.read_only, kept.is_written) =
                (kept.read_only.or(gone.read_only), kept.is_written || gone.is_written);
        }
        let born = self.views[a.view].born.min(self.views[b.view].born);
        Place { class, view: if a.view == b.view { a.view } else { self.new_view(None, born) } }
    }

    fn define(&mut self, value: Value, place: Place) {
        let class = self.class_of(place);
        self.places.insert(value, Place { class, ..place });
        self.classes[class]
            .members
            .extend((self.reads.contains_key(&value) && !self.blank.contains(&value)).then_some(value));
    }

    /// Whether a view is the slice that an insertion replaces in its destination.
    fn is_slot_of(&self, ir: &Ir, view: usize, insertion: Op) -> bool {
        let is_insertion = insertion.is::<InsertSlice>(ir) || insertion.is::<ParallelInsertSlice>(ir);
        let Some((parent, Part::Slice(slice))) = self.views[view].within.as_ref().filter(|_| is_insertion)
        else {
            return false;
        };
        self.places.get(&insertion.operand(ir, 1)).is_some_and(|dest| dest.view == *parent)
            && slice.equals(ir, &Slice::of(ir, insertion))
    }

    /// Whether a write, now, would spoil what a read of `value` needs.
    fn spoils(&self, ir: &Ir, write: Use, view: usize, value: Value, Read { by, from, until }: Read) -> bool {
        if from < self.now {
            // It is read again in the next iteration of a loop around the write.
            return until > self.now;
        }
        if by.op == write.op {
            let is_elementwise = |op: Structured| op.is_elementwise_on(ir, [by.index, write.index]);
            let is_aligned = || {
                self.places[&value].view == view
                    && (by.op.is::<MaterializeInDestination>(ir)
                        || Structured::of(ir, by.op).is_some_and(is_elementwise))
            };
            return by != write && by.op.operand(ir, by.index) == value && !is_aligned();
        }
        let around = std::iter::successors(Some(view), |&view| Some(self.views[view].within.as_ref()?.0));
        let is_replaced =
            by.index == 1 && from == until && around.take(REACH).any(|view| self.is_slot_of(ir, view, by.op));
        !is_replaced && !self.timeline.are_exclusive(ir, write.op, by.op)
    }

    fn obstacle(&mut self, ir: &Ir, write: Use, place: Place) -> Option<Obstacle> {
        let class = self.class_of(place);
        if let Some(reason) = self.classes[class].read_only {
            return Some(Obstacle::Other(reason));
        }
        if write
            .op
            .block(ir)
            .and_then(|block| self.fences.get(&block))
            .is_some_and(|&fence| self.views[place.view].born < fence)
        {
            return Some(Obstacle::Other("other threads or blocks may use its buffer"));
        }
        let mut index = 0;
        while let Some(&member) = self.classes[class].members.get(index) {
            let Some(reads) = self.reads.get_mut(&member) else { break };
            while reads.pop_if(|read| read.until < self.now).is_some() {}
            if reads.is_empty() {
                self.classes[class].members.swap_remove(index);
            } else if let Some(read) =
                self.reads[&member].iter().find(|&&read| self.spoils(ir, write, place.view, member, read))
            {
                return Some(Obstacle::Read(read.by.op));
            } else {
                index += 1;
            }
        }
        self.program.options.always_copies.then_some(Obstacle::Other("`copy-before-write` is set"))
    }

    /// Gives a use a new tensor, with the old one's elements if it needs them.
    fn copy(
        &mut self,
        rw: &mut Rewriter,
        found: Use,
        needs_elements: bool,
        obstacle: Obstacle,
    ) -> Result<Place> {
        let (given, op) = (found.op.operand(rw, found.index), found.op);
        let ranked = given.producer::<tensor::Cast>(rw).filter(|_| given.ty(rw).is::<UnrankedTensorType>(rw));
        let old = ranked.map_or(given, |cast| cast.source(rw));
        ensure!(old.ty(rw).is::<TensorType>(rw), at op.span(rw), "`{}` needs a copy of an unranked tensor, for which no buffer can be made", op.name(rw));
        rw.focus(anchor(rw, op));
        rw.step("copy-before-write", |rw| {
            let draft = if needs_elements && !self.blank.contains(&old) {
                AllocTensor::of([]).field(&[]).field(&[old])
            } else {
                AllocTensor::of([])
                    .field(&irlab_dialects::shared::mixed::Mixed::split(&tensor::sizes(rw, old)).1)
            };
            let copy = rw.value(draft.result(old.ty(rw)));
            let copy = tensor::cast_to(rw, copy, given.ty(rw));
            rw.set_operand(op, found.index, copy);
            match obstacle {
                Obstacle::Read(read) if read == op => rw.explain(&[op], &|| {
                    "{0} would overwrite a tensor that it still reads, so it gets a new buffer".into()
                }),
                Obstacle::Read(read) => rw.explain(&[op, read], &|| {
                    "{0} would overwrite a tensor that {1} reads later, so it gets a new buffer".into()
                }),
                Obstacle::Other(reason) => {
                    rw.explain(&[op], &|| ["{0} gets a new buffer for a tensor, since ", reason].concat())
                }
            }
        });
        let place = self.new_buffer(None);
        self.define(op.operand(rw, found.index), place);
        Ok(place)
    }

    /// The place that a write goes to. `taken` has the classes that its op writes already.
    fn write(
        &mut self,
        rw: &mut Rewriter,
        found: Use,
        reads: bool,
        taken: &mut List<usize>,
    ) -> Result<Place> {
        let mut place = self.place(found.op.operand(rw, found.index));
        let is_taken = taken
            .contains(&self.class_of(place))
            .then_some(Obstacle::Other("it writes that buffer by another operand too"));
        if let Some(obstacle) = is_taken.or_else(|| self.obstacle(rw, found, place)) {
            if found.op.is::<MaterializeInDestination>(rw) {
                let error = error!(
                    "`{}` is not bufferizable: its destination cannot be written in place",
                    found.op.name(rw)
                );
                return Err(match obstacle {
                    Obstacle::Read(read) => {
                        error.note(read.span(rw), message!("its old elements are read here"))
                    }
                    Obstacle::Other(reason) => error.note(None, message!("{}", reason)),
                }
                .at(found.op.span(rw)));
            }
            place = self.copy(rw, found, reads, obstacle)?;
        }
        let class = self.class_of(place);
        self.classes[class].is_written = true;
        taken.push(class);
        Ok(place)
    }

    fn enter(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let (uses, mut taken) = (tensor_uses(rw, op), List::new());
        if op.is::<InsertSlice>(rw) || op.is::<ParallelInsertSlice>(rw) {
            let source = self.place(op.operand(rw, 0));
            if self.is_slot_of(rw, source.view, op) {
                self.facts.idle.insert(op);
                let dest = self.place(op.operand(rw, 1));
                op.results(rw).for_each(|result| self.define(result, dest));
                return Ok(());
            }
            let dest = self.place(op.operand(rw, 1));
            if op.is::<ParallelInsertSlice>(rw) && self.class_of(source) == self.class_of(dest) {
                self.copy(rw, uses[0], true, Obstacle::Read(op))?;
            }
        }
        if let Some(edge) =
            timeline::passed_on(rw, op).filter(|_| op.has(rw, Trait::Terminator) && !uses.is_empty())
        {
            return self.pass_on(rw, edge);
        }
        let mut results = vec![None; op.results(rw).len()];
        for &found in &uses {
            let (access, operand) = (self.access(rw, found), op.operand(rw, found.index));
            let place = if access.writes {
                self.write(rw, found, access.reads, &mut taken)?
            } else {
                self.place(operand)
            };
            if let Some((result, part)) = access.result {
                let is_blank = !access.writes && results[result].is_none() && self.blank.contains(&operand);
                _ = if is_blank {
                    self.blank.insert(op.result_at(rw, result))
                } else {
                    self.blank.remove(&op.result_at(rw, result))
                };
                let own = self.part_of(place, part);
                results[result] = Some(results[result].map_or(own, |other| self.either(own, other)));
            }
            if op.is::<ToBuffer>(rw) {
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

    fn define_results(&mut self, ir: &Ir, op: Op, known: Vec<Option<Place>>) {
        let summary =
            self.program.callees.get(&op).and_then(|callee| self.program.summaries.get(&callee.op()));
        let is_known = op.has(ir, Trait::ConstantLike) || summary.is_some() || models::of(ir, op).is_some();
        let neighbours: List<Value> = op.operands(ir).into_iter().chain(op.results(ir)).collect();
        for (position, result) in
            op.results(ir).enumerate().filter(|&(_, result)| has_tensor_type(ir, result))
        {
            let read_only = match op.cast::<ToTensor>(ir) {
                _ if op.has(ir, Trait::ConstantLike) => Some("it is a constant"),
                Some(op) => (!op.writable(ir) && op.restrict(ir)).then_some("it is not marked `writable`"),
                None => (!is_known || summary.is_some_and(|summary| summary.is_read_only[position]))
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
            if op.is::<Empty>(ir) || op.cast::<AllocTensor>(ir).is_some_and(|op| op.copy(ir).is_none()) {
                self.blank.insert(result);
            }
            self.define(result, place);
        }
    }

    /// A terminator passes tensors to a block of its op. One that goes round a loop must be in the
    /// buffer that it came in, or in one that nothing outside the iteration knows.
    fn pass_on(&mut self, rw: &mut Rewriter, Edge { source, first, inputs }: Edge) -> Result {
        let (start, mut taken) =
            (source.parent(rw).map_or(0, |parent| self.timeline.span(parent).0), List::new());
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

    fn summary(&mut self, ir: &Ir, function: Func) -> Summary {
        let FunctionType { inputs, results } = function.function_type(ir);
        let returns: Vec<Return> =
            function.body(ir).blocks(ir).filter_map(|block| block.last(ir)?.cast(ir)).collect();
        let Some(entry) = function.body(ir).entry(ir) else {
            let access = |index| {
                let given = argument_attribute(ir, function, index, ACCESS)
                    .and_then(|access| access.string(ir))
                    .map(|access| access.text(ir));
                let does = |what| given.as_ref().is_none_or(|given| given.contains(what));
                Access::new(does("read") || !results.is_empty(), does("write"), None)
            };
            let shares = (0..results.len()).map(|result| (0..inputs.len() + result).collect()).collect();
            return Summary {
                arguments: (0..inputs.len()).map(access).collect(),
                shares,
                is_read_only: vec![true; results.len()],
            };
        };
        // The places of the arguments, and then of the results.
        let mut places: Vec<Place> =
            entry.arguments(ir).into_iter().map(|argument| self.place(argument)).collect();
        for position in 0..results.len() {
            let each: List<Place> = returns.iter().map(|end| self.place(end.operand(ir, position))).collect();
            let place =
                each.into_iter().reduce(|a, b| self.either(a, b)).unwrap_or_else(|| self.new_buffer(None));
            places.push(place);
        }
        let classes: Vec<usize> = places.iter().map(|&place| self.class_of(place)).collect();
        let has_blocks = entry.next(ir).is_some();
        let access = |index: usize| {
            let returned = places[inputs.len()..].iter().position(|result| result.view == places[index].view);
            let reads = self.reads.contains_key(&entry.argument(ir, index));
            // A buffer that must have a certain layout may be copied on its way in or out.
            let is_copied = self.program.options.has_plain_signatures
                || argument_attribute(ir, function, index, LAYOUT).is_some();
            let part = if is_copied { Part::Unknown } else { Part::Whole };
            Access::new(reads, self.classes[classes[index]].is_written, returned.map(|result| (result, part)))
        };
        let shares = |own: usize| {
            (0..own)
                .filter(|&other| {
                    classes[other] == classes[own]
                        || has_blocks && self.classes[classes[own]].read_only.is_some()
                })
                .collect()
        };
        Summary {
            arguments: (0..inputs.len()).map(access).collect(),
            shares: (inputs.len()..places.len()).map(shares).collect(),
            is_read_only: classes[inputs.len()..]
                .iter()
                .map(|&class| self.classes[class].read_only.is_some())
                .collect(),
        }
    }
}

fn shared_outputs(ir: &Ir, forall: Forall) -> List<Value> {
    irlab_dialects::scf::arguments(ir, forall.body(ir))[forall.static_step(ir).len()..].into()
}

fn shared_edge(ir: &Ir, forall: Forall) -> Edge {
    Edge::new(forall, forall.operand_slice(ir).len() - forall.results(ir).len(), shared_outputs(ir, forall))
}
