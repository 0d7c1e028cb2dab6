use crate::arena::ids;
use crate::builtin::{FileLoc, UnknownLoc};
use crate::{Attr, Declared, Id, Ir, Span};

ids! {
    pub(crate) struct Origin;
}

#[derive(Clone, Copy)]
pub(crate) enum OriginData {
    Span(Span),
    /// Has the first span of the first origin at hand, so that finding it takes no search.
    Both(Span, Origin, Origin),
}

/// Where an op or a value comes from: the location that is printed, and the spans of source text
/// that are not. The default is an unknown location.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Loc {
    /// `None` stands for the position of the first span, which is made only when asked for.
    pub(crate) attribute: Option<Attr>,
    pub(crate) origin: Option<Origin>,
}

impl Ir<'_> {
    /// Tells of any location whether it comes from a span that is `chosen`, through any rewrites.
    pub fn descendants_of(&self, chosen: &dyn Fn(Span) -> bool) -> impl Fn(Loc) -> bool + use<> {
        let mut marks: Vec<bool> = Vec::with_capacity(self.origins.len());
        for index in 0..self.origins.len() {
            marks.push(match self.origins[Origin::from_index(index)] {
                OriginData::Span(span) => chosen(span),
                OriginData::Both(_, first, second) => marks[first.index()] || marks[second.index()],
            });
        }
        move |loc| loc.origin.is_some_and(|origin| marks.get(origin.index()) == Some(&true))
    }
}

impl Loc {
    /// The same origin under another location attribute.
    pub fn with_attribute(self, attribute: Attr) -> Loc {
        Loc { attribute: Some(attribute), ..self }
    }

    pub fn attribute(self, ir: &Ir) -> Attr {
        self.attribute.unwrap_or_else(|| match self.span(ir).map(|span| ir.position(span)) {
            Some((file, line, column)) => FileLoc::point(file, line, column).intern(ir),
            None => UnknownLoc {}.intern(ir),
        })
    }

    pub fn is_unknown(self, ir: &Ir) -> bool {
        self.attribute.map_or(self.origin.is_none(), |attribute| attribute.is::<UnknownLoc>(ir))
    }

    /// The text that diagnostics point at.
    pub fn span(self, ir: &Ir) -> Option<Span> {
        let (OriginData::Span(span) | OriginData::Both(span, ..)) = ir.origins[self.origin?];
        Some(span)
    }

    /// All the text that this came from, through any rewrites.
    pub fn spans(self, ir: &Ir) -> Vec<Span> {
        let mut spans = Vec::new();
        let mut pending = Vec::from_iter(self.origin);
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(origin) = pending.pop() {
            match ir.origins[origin] {
                _ if !seen.insert(origin) => {}
                OriginData::Span(span) => spans.push(span),
                OriginData::Both(_, first, second) => pending.extend([second, first]),
            }
        }
        spans
    }
}
