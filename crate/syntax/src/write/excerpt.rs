//! A part of one output, in a form that a later output can take over, in another context too.

use std::rc::Rc;

use irlab_ir::{Context, Element, Result, Sort};
use rustc_hash::FxHashMap;

use super::Hole;
use crate::{PrintOptions, Reader, Writer};

/// Text whose aliases have no numbers yet, since those depend on all that comes before it.
pub struct Excerpt {
    text: Box<str>,
    /// What it gave a turn in the numbering, and whether that may be defined after the ops.
    met: Vec<(Spelled, bool)>,
    holes: Vec<(usize, Spelled)>,
}

/// A type or an attribute without a context.
#[derive(Clone)]
struct Spelled(Sort, Rc<str>);

/// Where an excerpt starts.
pub(crate) struct Start {
    text: usize,
    holes: usize,
}

#[derive(Default)]
pub(super) struct Excerpts {
    /// What was met since the open excerpt started, if there is one.
    pub met: Option<Vec<(Element, bool)>>,
    spelled: FxHashMap<Element, Option<Spelled>>,
    read: FxHashMap<Rc<str>, [Option<Element>; 2]>,
}

impl Writer<'_> {
    pub(crate) fn start_excerpt(&mut self) -> Start {
        self.excerpts.met = Some(Vec::new());
        Start { text: self.out.len(), holes: self.holes.len() }
    }

    /// `None` if the text has something that only this context knows, such as a resource.
    pub(crate) fn end_excerpt(&mut self, start: Start) -> Option<Excerpt> {
        let mut excerpt = Excerpt { text: self.out[start.text..].into(), met: Vec::new(), holes: Vec::new() };
        for (element, deferrable) in self.excerpts.met.take()? {
            excerpt.met.push((self.excerpts.spell(self.cx, element)?, deferrable));
        }
        for &(offset, hole) in &self.holes[start.holes..] {
            let Hole::Alias(element) = hole else { return None };
            excerpt.holes.push((offset - start.text, self.excerpts.spell(self.cx, element)?));
        }
        Some(excerpt)
    }

    pub(crate) fn excerpt(&mut self, excerpt: &Excerpt) -> Result {
        for (spelled, deferrable) in &excerpt.met {
            let element = self.excerpts.read(self.cx, spelled)?;
            self.meet(element, *deferrable);
        }
        let mut done = 0;
        for (offset, spelled) in &excerpt.holes {
            let element = self.excerpts.read(self.cx, spelled)?;
            self.text(&excerpt.text[done..*offset]).leave_for_alias(element, Hole::Alias(element));
            done = *offset;
        }
        self.text(&excerpt.text[done..]);
        Ok(())
    }
}

impl Excerpts {
    /// The text of an element, if that reads back as the same.
    fn spell(&mut self, cx: &Context, element: Element) -> Option<Spelled> {
        if let Some(known) = self.spelled.get(&element) {
            return known.clone();
        }
        let mut writer = Writer::new(cx, PrintOptions { local_scope: true, ..PrintOptions::default() });
        match element {
            Element::Type(ty) => writer.ty(ty),
            Element::Attr(attr) => writer.attr(attr),
        };
        let spelled = Spelled(element.def(cx).sort, writer.finish().ok()?.0.into());
        let spelled = (self.read(cx, &spelled).ok() == Some(element)).then_some(spelled);
        self.spelled.insert(element, spelled.clone());
        spelled
    }

    fn read(&mut self, cx: &Context, Spelled(sort, text): &Spelled) -> Result<Element> {
        let known = &mut self.read.entry(text.clone()).or_default()[*sort as usize];
        if let Some(element) = *known {
            return Ok(element);
        }
        let mut reader = Reader::new(cx, cx.add_file("", text, (1, 1)), text, true);
        let element = if *sort == Sort::Type { reader.ty()?.into() } else { reader.attr()?.into() };
        Ok(*known.insert(element))
    }
}
