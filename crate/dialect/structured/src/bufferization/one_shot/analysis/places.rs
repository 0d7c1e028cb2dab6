//! Where each tensor is: which others may share its buffer, and which part of that it has.

use irlab_kit::prelude::*;
use irlab_kit::slice::Insertion;

use super::{Analysis, FOREIGN, REACH};
use crate::bufferization::Part;

/// Tensors that may share a buffer.
#[derive(Default)]
pub struct Class {
    /// The class that it has become a part of.
    pub merged: Option<usize>,
    /// Those that may still be read.
    pub members: Vec<Value>,
    /// Why it must not be written.
    pub read_only: Option<&'static str>,
    pub is_written: bool,
}

/// A part of a buffer. Tensors with one view have each element in the same place.
pub struct View {
    /// The view that it lies in, and how.
    pub within: Option<(usize, Part)>,
    /// When its buffer came to be.
    pub born: usize,
    /// The views that are slices of it.
    pub slices: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub class: usize,
    pub view: usize,
}

impl Analysis<'_> {
    pub(super) fn class_of(&self, place: Place) -> usize {
        std::iter::successors(Some(place.class), |&class| self.classes[class].merged)
            .last()
            .unwrap_or(place.class)
    }

    fn new_view(&mut self, within: Option<(usize, Part)>, born: usize) -> usize {
        self.views.push(View { within, born, slices: Vec::new() });
        self.views.len() - 1
    }

    pub(super) fn new_buffer(&mut self, read_only: Option<&'static str>) -> Place {
        self.classes.push(Class { read_only, ..Class::default() });
        Place { class: self.classes.len() - 1, view: self.new_view(None, self.now) }
    }

    /// A tensor that is used before it is defined, as only unreachable code and graphs can, is not written in place.
    pub(super) fn place(&mut self, value: Value) -> Place {
        self.places.get(&value).copied().unwrap_or_else(|| self.new_buffer(Some(FOREIGN)))
    }

    pub(super) fn part_of(&mut self, place: Place, part: Part) -> Place {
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
    pub(super) fn either(&mut self, a: Place, b: Place) -> Place {
        let mut class = self.class_of(a);
        let mut other = self.class_of(b);
        if self.classes[class].members.len() < self.classes[other].members.len() {
            std::mem::swap(&mut class, &mut other);
        }
        if class != other {
            let gone = std::mem::replace(
                &mut self.classes[other],
                Class { merged: Some(class), ..Class::default() },
            );
            let kept = &mut self.classes[class];
            kept.members.extend(gone.members);
            kept.read_only = kept.read_only.or(gone.read_only);
            kept.is_written = kept.is_written || gone.is_written;
        }
        let born = self.views[a.view].born.min(self.views[b.view].born);
        Place { class, view: if a.view == b.view { a.view } else { self.new_view(None, born) } }
    }

    pub(super) fn define(&mut self, value: Value, place: Place) {
        let class = self.class_of(place);
        self.places.insert(value, Place { class, ..place });
        if self.reads.contains_key(&value) && !self.blank.contains(&value) {
            self.classes[class].members.push(value);
        }
    }

    /// Whether a view is the slice that an insertion replaces in its destination.
    pub(super) fn is_slot_of(&self, ir: &Ir, view: usize, insertion: &Insertion) -> bool {
        let Some((parent, Part::Slice(slice))) = &self.views[view].within else { return false };
        let Use { op, index } = insertion.destination;
        self.places.get(&op.operand(ir, index)).is_some_and(|destination| destination.view == *parent)
            && slice.equals(ir, &insertion.slice)
    }
}
