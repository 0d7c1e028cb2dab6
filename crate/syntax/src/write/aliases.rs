//! Which types and attributes get an alias, and in which order.

use std::collections::BTreeMap;
use std::ops::Range;

use irlab_ir::builtin::{
    AffineMapAttr, DistinctAttr, IntegerSetAttr, OpaqueAttr, OpaqueType, SourceAlias, TupleType, UnitAttr,
};
use irlab_ir::{Context, Element, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Hole;
use crate::lenient::KeptAliases;
use crate::{Alias, Writer};

/// A tuple of more types than this gets an alias.
const MAX_PLAIN_TUPLE: usize = 16;

#[derive(Default)]
pub(super) struct Aliases {
    /// By the element's index.
    meetings: Vec<Meeting>,
    /// The elements with an alias, as they were met.
    named: Vec<(Element, &'static str)>,
    is_paused: bool,
    /// The definitions that foreign text needs, which come first.
    pub kept: Vec<SourceAlias>,
    /// The elements that are written by the name that they have there.
    kept_names: FxHashMap<Element, Name>,
}

#[derive(Clone, Copy, Default)]
struct Meeting {
    need: Need,
    /// 0 if no alias is involved. Otherwise more than that of any element inside.
    depth: u32,
}

/// How soon the aliases in an element must be defined.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Need {
    #[default]
    NotMet,
    AfterOps,
    BeforeOps,
}

pub(super) struct Definition {
    pub element: Element,
    /// Where its name is, with sigil and number, among all the names.
    pub name: Range<usize>,
    pub is_after_ops: bool,
}

fn alias_name(cx: &Context, element: Element) -> Option<&'static str> {
    match element {
        Element::Type(ty) if let Some(TupleType { elements }) = ty.get(cx) => {
            (elements.len() > MAX_PLAIN_TUPLE).then_some("tuple")
        }
        Element::Attr(attr) if let Some(DistinctAttr { referenced, .. }) = attr.get(cx) => {
            (!referenced.is::<UnitAttr>(cx)).then_some("distinct")
        }
        Element::Attr(attr) if attr.is::<AffineMapAttr>(cx) => Some("map"),
        Element::Attr(attr) if attr.is::<IntegerSetAttr>(cx) => Some("set"),
        Element::Attr(attr) if attr.is_location(cx) => Some("loc"),
        _ => (element.def(cx).interfaces.get::<Alias>()?.name)(cx, element),
    }
}

impl Aliases {
    /// Gives the element's depth.
    #[inline]
    fn meet(&mut self, cx: &Context, element: Element, need: Need) -> u32 {
        match self.meetings.get(element.index()) {
            Some(meeting) if meeting.need >= need => meeting.depth,
            _ => self.meet_anew(cx, element, need),
        }
    }

    fn meet_anew(&mut self, cx: &Context, element: Element, need: Need) -> u32 {
        let index = element.index();
        self.meetings.resize(self.meetings.len().max(index + 1), Meeting::default());
        let name = alias_name(cx, element).filter(|_| !self.kept_names.contains_key(&element));
        if std::mem::replace(&mut self.meetings[index].need, need) == Need::NotMet {
            self.named.extend(name.map(|name| (element, name)));
        }
        let mut deepest = 0;
        element.each_element(cx, &mut |inner| deepest = deepest.max(self.meet(cx, inner, need)));
        self.meetings[index].depth = if deepest > 0 { deepest + 1 } else { name.is_some().into() };
        self.meetings[index].depth
    }

    /// The definitions in MLIR's order, in which each comes after those that it uses.
    pub fn definitions(&self, cx: &Context, names: &mut String) -> Vec<Definition> {
        let meeting = |element: Element| self.meetings[element.index()];
        let is_attr = |element| matches!(element, Element::Attr(_));
        // Each group is in the order of meeting.
        let mut groups = BTreeMap::<_, Vec<Element>>::new();
        for &(element, stem) in &self.named {
            let key = (meeting(element).depth, is_attr(element), stem);
            groups.entry(key).or_default().push(element);
        }
        let mut counts = FxHashMap::<&str, u64>::default();
        let taken = FxHashSet::from_iter(self.kept.iter().map(|alias| alias.name.bytes(cx)));
        let mut definitions = Vec::with_capacity(self.named.len());
        for ((_, is_attr, stem), elements) in groups {
            let joint = if stem.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
            let prefix = [if is_attr { "#" } else { "!" }, stem, joint].concat();
            let count = counts.entry(stem).or_default();
            for element in elements {
                let start = names.len();
                while names.len() == start || taken.contains(&names.as_bytes()[start..]) {
                    names.truncate(start);
                    names.push_str(&prefix);
                    if *count > 0 {
                        irlab_ir::number::write_u64(*count, names);
                    }
                    *count += 1;
                }
                let is_after_ops = meeting(element).need == Need::AfterOps;
                definitions.push(Definition { element, name: start..names.len(), is_after_ops });
            }
        }
        definitions
    }
}

impl Writer<'_> {
    pub(crate) fn keep_aliases(&mut self, KeptAliases { aliases, resources }: KeptAliases) {
        let cx = self.cx;
        let is_worth_a_name = |element: Element| match element {
            Element::Type(ty) => ty.is::<OpaqueType>(cx),
            Element::Attr(attr) => {
                attr.is::<AffineMapAttr>(cx) || attr.get(cx).is_some_and(|OpaqueAttr { ty, .. }| ty.is_none())
            }
        };
        let named = aliases.iter().rev().filter(|alias| is_worth_a_name(alias.value));
        self.aliases.kept_names = named.map(|alias| (alias.value, alias.name)).collect();
        self.aliases.kept = aliases;
        for key in resources {
            self.leave(Hole::Resource(key));
        }
    }

    /// Gives the aliases in `element` their turn in the numbering now, before it is written.
    /// `deferrable` ones may be defined after the ops. What is never met is written in place.
    #[inline]
    pub(crate) fn meet(&mut self, element: Element, deferrable: bool) {
        if self.options.local_scope {
            return;
        }
        let need = if deferrable { Need::AfterOps } else { Need::BeforeOps };
        if self.aliases.meet(self.cx, element, need) > 0
            && let Some(met) = &mut self.excerpts.met
        {
            met.push((element, deferrable));
        }
    }

    /// While paused, what is written is not met; the caller meets it later. Gives the old setting.
    pub(crate) fn pause_meeting(&mut self, paused: bool) -> bool {
        std::mem::replace(&mut self.aliases.is_paused, paused)
    }

    #[inline]
    pub(super) fn meet_unless_paused(&mut self, element: Element, deferrable: bool) {
        if !self.aliases.is_paused {
            self.meet(element, deferrable);
        }
    }

    /// Leaves `hole` for the alias of `element`, if that can have one.
    pub(super) fn leave_for_alias(&mut self, element: Element, hole: Hole) -> bool {
        if let Some(name) = self.aliases.kept_names.get(&element) {
            self.out.push_str(&name.text(self.cx));
            return true;
        }
        let has_alias = !self.options.local_scope && alias_name(self.cx, element).is_some();
        if has_alias {
            self.leave(hole);
        }
        has_alias
    }
}
