//! Printed IR as lines whose values and blocks are known by their definitions, not by their names.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};

use irlab_engine::split::{alias_definition, nesting};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// An alias with a longer value than this is not spelled out.
const MAX_ALIAS_BYTES: usize = 10_000;
/// Spelling out aliases may add so many times the text's size, and a megabyte more.
const MAX_GROWTH: usize = 8;

/// A line, and the place of a name among its mentions.
pub(super) type Definition = (usize, usize);

pub(super) struct Mention<'a> {
    pub name: &'a str,
    /// `None` if the text does not define it.
    pub definition: Option<Definition>,
}

pub(super) struct Line<'a> {
    /// A hash of the line without its indentation and its names.
    pub shape: u64,
    pub mentions: Vec<Mention<'a>>,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// Each line with its aliases spelled out, or `None` for one that only defines such an alias. A function
/// that is printed by itself has no aliases, and those of a module are numbered anew each time.
pub(crate) fn without_aliases(text: &str) -> Vec<Option<Cow<'_, str>>> {
    let mut aliases = Aliases { values: FxHashMap::default(), room: text.len() * MAX_GROWTH + (1 << 20) };
    for (name, value) in text.lines().filter_map(alias_definition) {
        let value = value.strip_prefix("loc(").and_then(|inside| inside.strip_suffix(')')).unwrap_or(value);
        let value = aliases.spell_out(value);
        if value.len() <= MAX_ALIAS_BYTES {
            aliases.values.insert(name, value);
        }
    }
    let mut lines = Vec::new();
    for line in text.lines() {
        let is_spelled_out =
            alias_definition(line).is_some_and(|(name, _)| aliases.values.contains_key(name));
        lines.push((!is_spelled_out).then(|| aliases.spell_out(line)));
    }
    lines
}

struct Aliases<'a> {
    values: FxHashMap<&'a str, Cow<'a, str>>,
    /// How many more bytes may be added.
    room: usize,
}

impl<'a> Aliases<'a> {
    fn spell_out(&mut self, line: &'a str) -> Cow<'a, str> {
        if self.values.is_empty() {
            return line.into();
        }
        let mut spelled = String::new();
        let mut end = 0;
        for (start, name) in names(line, b"#!") {
            let is_whole = !line[start + name.len()..].starts_with('<');
            if let Some(value) = self.values.get(name).filter(|value| is_whole && value.len() <= self.room) {
                self.room -= value.len();
                spelled.extend([&line[end..start], value]);
                end = start + name.len();
            }
        }
        if end == 0 { line.into() } else { (spelled + &line[end..]).into() }
    }
}

/// The names that start with one of the sigils and stand outside strings, each with its offset.
fn names<'a>(line: &'a str, sigils: &[u8]) -> Vec<(usize, &'a str)> {
    let mut names = Vec::new();
    let mut is_quoted = false;
    let mut is_escaped = false;
    for (at, byte) in line.bytes().enumerate() {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        if !is_quoted && sigils.contains(&byte) {
            let rest = line.as_bytes()[at + 1..].iter();
            let length =
                rest.take_while(|byte| byte.is_ascii_alphanumeric() || b"_.$-".contains(byte)).count();
            names.extend((length > 0).then(|| (at, &line[at..=at + length])));
        }
    }
    names
}

/// The names of one region: those that it has defined, and those that it has used before that.
#[derive(Default)]
struct Scope<'a> {
    defined: FxHashMap<&'a str, Definition>,
    awaited: FxHashMap<&'a str, Vec<Definition>>,
}

pub(super) fn read<'a>(texts: &[&'a str]) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut scopes = vec![Scope::default()];
    for (index, text) in texts.iter().enumerate() {
        let text = text.trim();
        let is_label = text.starts_with('^');
        // The comment after a label only repeats the branches to it.
        let text = if is_label { text.split("  //").next().unwrap_or(text) } else { text };
        let found = names(text, b"%^");
        let mentions = found.iter().map(|&(_, name)| Mention { name, definition: None }).collect();
        lines.push(Line { shape: shape(text, &found), mentions });

        let (closes, opens) = nesting(text);
        if closes && scopes.len() > 1 {
            close_scope(&mut scopes);
        }
        let results_end = if text.starts_with('%') { text.find(" = ").unwrap_or(0) } else { 0 };
        let mut inner = Scope::default();
        for (position, &(at, name)) in found.iter().enumerate() {
            let here = (index, position);
            let reach = if name.starts_with('^') { 1 } else { irlab_ir::MAX_NESTING };
            let known = scopes.iter().rev().take(reach).find_map(|scope| scope.defined.get(name)).copied();
            let Some(scope) = scopes.last_mut() else { break };
            if is_label || at < results_end {
                scope.defined.insert(name, here);
                for (line, position) in scope.awaited.remove(name).into_iter().flatten().chain([here]) {
                    lines[line].mentions[position].definition = Some(here);
                }
            } else if known.is_some() {
                lines[index].mentions[position].definition = known;
            } else if opens {
                // An op names the arguments of its region before the brace.
                lines[index].mentions[position].definition = Some(*inner.defined.entry(name).or_insert(here));
            } else {
                scope.awaited.entry(name).or_default().push(here);
            }
        }
        if opens {
            scopes.push(inner);
        }
    }
    lines
}

/// What a region has waited for in vain may be defined further on in the one around it.
fn close_scope(scopes: &mut Vec<Scope>) {
    if let Some(closed) = scopes.pop()
        && let Some(outer) = scopes.last_mut()
    {
        for (name, uses) in closed.awaited {
            outer.awaited.entry(name).or_default().extend(uses);
        }
    }
}

fn shape(text: &str, names: &[(usize, &str)]) -> u64 {
    let mut pieces = Vec::new();
    // A module is printed with or without its dialect, depending on what is around it.
    let mut end = if text.starts_with("builtin.") { "builtin.".len() } else { 0 };
    for &(at, name) in names {
        pieces.push(&text[end..=at]);
        end = at + name.len();
    }
    pieces.push(&text[end..]);
    hash(pieces)
}

/// The same for two texts that differ only in their names and indentation.
pub(crate) fn fingerprint(texts: &[&str]) -> u64 {
    let target = |mention: &Mention| mention.definition.map_or(hash(mention.name), hash);
    let line = |line: &Line| (line.shape, Vec::from_iter(line.mentions.iter().map(target)));
    hash(Vec::from_iter(read(texts).iter().map(line)))
}
