//! Whether a write would spoil a later read, and the copy that it then gets.

use irlab_kit::prelude::*;
use irlab_kit::slice::Insertion;

use super::places::Place;
use super::{Analysis, REACH, shared_outputs};
use crate::bufferization::one_shot::timeline::Event;
use crate::bufferization::one_shot::{anchor, tensor_uses};
use crate::bufferization::{Access, AllocTensor, Bufferizable, Part};
use crate::scf::Forall;
use crate::tensor;

/// How many later reads are looked at for one write.
const MAX_READS: usize = 200;

/// A use that needs the elements of a tensor, over some time.
#[derive(Clone, Copy)]
pub struct Read {
    by: Use,
    from: usize,
    until: usize,
}

/// Why a write cannot be in place.
pub enum Obstacle {
    Read(Op),
    Other(&'static str),
}

impl Analysis<'_> {
    pub(super) fn find_reads(&mut self, ir: &Ir) {
        for &event in self.timeline.events.iter().rev() {
            let Event::Enter(op) = event else { continue };
            for by in tensor_uses(ir, op) {
                let access = self.access(ir, by);
                let value = op.operand(ir, by.index);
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
        let (from, until) = self.timeline.need(ir, value, by.op);
        let reads = self.reads.entry(value).or_default();
        reads.push(Read { by, from, until });
    }

    /// Whether a write, now, would spoil what a read of `value` needs.
    fn spoils(&self, ir: &Ir, write: Use, view: usize, value: Value, Read { by, from, until }: Read) -> bool {
        if from < self.now {
            // It is read again in the next iteration of a loop around the write.
            return until > self.now;
        }
        if by.op == write.op {
            let is_elementwise =
                |model: &Bufferizable| (model.is_elementwise_on)(ir, by.op, [by.index, write.index]);
            let is_aligned = || {
                self.places[&value].view == view && Bufferizable::of(ir, by.op).is_some_and(is_elementwise)
            };
            return by != write && by.op.operand(ir, by.index) == value && !is_aligned();
        }
        let around = std::iter::successors(Some(view), |&view| Some(self.views[view].within.as_ref()?.0));
        let is_replaced = from == until
            && Insertion::of(ir, by.op).is_some_and(|insertion| {
                insertion.destination == by
                    && around.take(REACH).any(|view| self.is_slot_of(ir, view, &insertion))
            });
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
        let mut seen = 0;
        while let Some(&member) = self.classes[class].members.get(index) {
            let Some(reads) = self.reads.get_mut(&member) else { break };
            while reads.pop_if(|read| read.until < self.now).is_some() {}
            if reads.is_empty() {
                self.classes[class].members.swap_remove(index);
                continue;
            }
            for &read in &self.reads[&member] {
                seen += 1;
                if self.spoils(ir, write, place.view, member, read) {
                    return Some(Obstacle::Read(read.by.op));
                } else if seen > MAX_READS {
                    return Some(Obstacle::Other("too many later reads would have to be shown harmless"));
                }
            }
            index += 1;
        }
        self.program.options.always_copies.then_some(Obstacle::Other("`copy-before-write` is set"))
    }

    /// Gives a use a new tensor, with the old one's elements if it needs them.
    pub(super) fn copy(
        &mut self,
        rw: &mut Rewriter,
        found: Use,
        needs_elements: bool,
        obstacle: Obstacle,
    ) -> Result<Place> {
        let given = found.op.operand(rw, found.index);
        let op = found.op;
        let ranked = given.producer::<tensor::Cast>(rw).filter(|_| given.ty(rw).is::<UnrankedTensorType>(rw));
        let old = ranked.map_or(given, |cast| cast.source(rw));
        ensure!(old.ty(rw).is::<TensorType>(rw), at op.span(rw), "`{}` needs a copy of an unranked tensor, for which no buffer can be made", op.name(rw));
        rw.focus(anchor(rw, op));
        rw.step("copy-before-write", |rw| {
            let draft = if needs_elements && !self.blank.contains(&old) {
                AllocTensor::draft().copy(Some(old))
            } else {
                AllocTensor::draft().sizes(&OpFoldResult::split(&tensor::sizes(rw, old)).1)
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
    pub(super) fn write(
        &mut self,
        rw: &mut Rewriter,
        found: Use,
        access: &Access,
        taken: &mut List<usize>,
    ) -> Result<Place> {
        let mut place = self.place(found.op.operand(rw, found.index));
        let is_taken = taken
            .contains(&self.class_of(place))
            .then_some(Obstacle::Other("it writes that buffer by another operand too"));
        let mut obstacle = is_taken.or_else(|| self.obstacle(rw, found, place));
        // This op's destination must stay, so a source that overlaps it is copied instead.
        let is_own = |obstacle: &mut _| matches!(*obstacle, Obstacle::Read(read) if read == found.op);
        if access.must_be_in_place
            && let Some(source) = tensor_uses(rw, found.op).into_iter().find(|&other| other != found)
            && let Some(own) = obstacle.take_if(is_own)
        {
            self.copy(rw, source, true, own)?;
            obstacle = self.obstacle(rw, found, place);
        }
        if let Some(obstacle) = obstacle {
            if access.must_be_in_place {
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
            place = self.copy(rw, found, access.reads, obstacle)?;
        }
        let class = self.class_of(place);
        self.classes[class].is_written = true;
        taken.push(class);
        Ok(place)
    }
}
