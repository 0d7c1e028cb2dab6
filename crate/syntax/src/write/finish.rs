//! Puts the text together: aliases, the ops with their holes filled, later aliases, and resources.

use std::mem::take;

use irlab_ir::builtin::{Blob, Resource};
use irlab_ir::{Attr, Element, Name, Result};
use rustc_hash::FxHashMap;

use super::aliases::Definition;
use super::attributes::TypeSuffix;
use crate::Writer;

/// A place whose text, or whose meaning, depends on all that is written before it in the end.
#[derive(Clone, Copy)]
pub(super) enum Hole {
    Alias(Element),
    /// An alias inside `loc(…)`.
    LocationAlias(Attr),
    /// The number of a distinct attribute.
    DistinctNumber(Attr),
    /// A use of a resource, which writes nothing.
    Resource(Name),
}

/// What fills the holes.
#[derive(Default)]
struct Fillings<'a> {
    /// By the index of the element. It is empty for one that has none.
    aliases: Vec<&'a str>,
    /// Buffers that were used before, and need not be allocated again.
    spare: (String, Vec<(usize, Hole)>),
    distinct: FxHashMap<Attr, usize>,
    resources: Vec<Name>,
}

impl Writer<'_> {
    pub(super) fn leave(&mut self, hole: Hole) {
        self.holes.push((self.out.len(), hole));
        // Each hole counts toward the limit.
        self.limit = self.limit.saturating_sub(size_of::<Hole>());
    }

    /// The text, with the definitions of its aliases and its resources around it, and where in that
    /// the text proper starts.
    pub(crate) fn finish(mut self) -> Result<(String, usize)> {
        let (used, start) = self.fill_holes();
        if self.is_full() {
            return Err(irlab_ir::output_too_long());
        }
        self.file_metadata(used);
        Ok((self.out, start))
    }

    /// Gives the resources that the text uses, in order, and where the text now starts.
    pub(super) fn fill_holes(&mut self) -> (Vec<Name>, usize) {
        let mut names = String::new();
        let definitions = self.aliases.definitions(self.cx, &mut names);
        if definitions.is_empty() && self.aliases.kept.is_empty() && self.holes.is_empty() || self.is_full() {
            return (Vec::new(), 0);
        }
        let mut aliases =
            vec![""; definitions.iter().map(|alias| alias.element.index() + 1).max().unwrap_or(0)];
        for alias in definitions.iter() {
            aliases[alias.element.index()] = &names[alias.name.clone()];
        }
        let mut fillings = Fillings { aliases, ..Fillings::default() };
        let text = take(&mut self.out);
        let holes = take(&mut self.holes);
        self.pause_meeting(true);
        self.out.reserve(text.len() + holes.len() * 8 + definitions.len() * 48);
        for alias in take(&mut self.aliases.kept) {
            self.out.extend([&alias.definition.text(self.cx), "\n"]);
        }
        self.define(&definitions, false, &mut fillings);
        let start = self.out.len();
        self.splice(&text, &holes, &mut fillings);
        self.define(&definitions, true, &mut fillings);
        (fillings.resources, start)
    }

    fn define(&mut self, definitions: &[Definition], after_ops: bool, fillings: &mut Fillings) {
        for alias in definitions.iter().filter(|alias| alias.is_after_ops == after_ops) {
            self.end_line().text(fillings.aliases[alias.element.index()]).text(" = ");
            self.spell_out(Hole::Alias(alias.element), fillings);
            self.text("\n");
        }
    }

    fn end_line(&mut self) -> &mut Self {
        if self.out.is_empty() || self.out.ends_with('\n') { self } else { self.text("\n") }
    }

    /// Writes what an alias stands for, and fills the holes in that.
    fn spell_out(&mut self, alias: Hole, fillings: &mut Fillings) {
        let start = self.out.len();
        match alias {
            Hole::Alias(Element::Type(ty)) => self.spelled_type(ty),
            Hole::Alias(Element::Attr(attr)) => self.spelled_attr(attr, TypeSuffix::Always),
            Hole::LocationAlias(location) => self.spelled_location(location),
            Hole::DistinctNumber(_) | Hole::Resource(_) => {}
        }
        if !self.holes.is_empty() && !self.is_full() {
            let (mut text, mut holes) = take(&mut fillings.spare);
            self.out[start..].clone_into(&mut text);
            self.out.truncate(start);
            holes.clear();
            holes.extend(self.holes.drain(..).map(|(at, hole)| (at - start, hole)));
            self.splice(&text, &holes, fillings);
            fillings.spare = (text, holes);
        }
    }

    fn splice(&mut self, text: &str, holes: &[(usize, Hole)], fillings: &mut Fillings) {
        let mut done = 0;
        for &(at, hole) in holes {
            if self.text(&text[done..at]).is_full() {
                return;
            }
            done = at;
            let element = match hole {
                Hole::Alias(element) => element,
                Hole::LocationAlias(location) => location.into(),
                Hole::DistinctNumber(attr) => {
                    let next = fillings.distinct.len();
                    self.integer(*fillings.distinct.entry(attr).or_insert(next) as i64);
                    continue;
                }
                Hole::Resource(key) => {
                    fillings.resources.push(key);
                    continue;
                }
            };
            match fillings.aliases.get(element.index()).filter(|name| !name.is_empty()) {
                Some(name) => self.out.push_str(name),
                None => self.spell_out(hole, fillings),
            }
        }
        self.text(&text[done..]);
    }

    fn file_metadata(&mut self, mut used: Vec<Name>) {
        let cx = self.cx;
        let mut seen = rustc_hash::FxHashSet::default();
        let resources = cx.resources().borrow();
        used.retain(|key| resources.blobs.contains_key(key) && seen.insert(*key));
        if used.is_empty() && resources.external.iter().all(|(_, entries)| entries.is_empty()) {
            return;
        }
        let limit = self.options.elide_resources_above;
        used.retain(|key| limit.is_none_or(|limit| blob_length(&resources.blobs[key]) <= limit));
        let mut groups = Vec::new();
        for (group, entries) in resources.external.iter() {
            let mut kept = Vec::from_iter(entries);
            kept.retain(|(_, resource)| limit.is_none_or(|limit| self.length_of(resource) <= limit));
            if !kept.is_empty() {
                groups.push((group, kept));
            }
        }
        self.end_line().text("\n{-#");
        if used.is_empty() && groups.is_empty() {
            self.text("\n");
        }
        if !used.is_empty() {
            self.key(1, b"dialect_resources").text("{").key(2, b"builtin").text("{");
            for key in &used {
                self.key(3, key.bytes(cx)).blob(&resources.blobs[key]);
            }
            self.text("\n    }\n  }");
        }
        if !groups.is_empty() {
            self.key(1, b"external_resources").text("{");
            for (group, entries) in groups {
                self.key(2, group.bytes(cx)).text("{");
                for (key, resource) in entries.iter() {
                    self.key(3, key.bytes(cx)).resource(resource);
                }
                self.text("\n    }");
            }
            self.text("\n  }");
        }
        self.text("\n#-}\n");
    }

    /// Starts an entry on a new line, after a comma unless it is the first of its dictionary.
    fn key(&mut self, level: usize, key: &[u8]) -> &mut Self {
        let line_break = if self.out.ends_with(['{', '#']) { "\n" } else { ",\n" };
        self.text(line_break).text(&"  ".repeat(level)).word_or_string(key).text(": ")
    }

    fn length_of(&self, resource: &Resource) -> u64 {
        let mut writer = Writer::new(self.cx, Default::default());
        writer.resource(resource);
        writer.out.len() as u64
    }

    fn resource(&mut self, resource: &Resource) {
        match resource {
            Resource::Bool(value) => self.boolean(*value),
            Resource::String(bytes) => {
                self.string(bytes);
            }
            Resource::Blob(blob) => self.blob(blob),
        }
    }

    fn blob(&mut self, blob: &Blob) {
        self.text("\"0x").hex(&blob.alignment.to_le_bytes()).hex(&blob.data).text("\"");
    }
}

/// The length of a blob's text: its quotes, `0x`, and two digits for each byte of its alignment and its data.
fn blob_length(blob: &Blob) -> u64 {
    4 + 2 * (4 + blob.data.len() as u64)
}
