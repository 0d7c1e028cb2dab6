//! A dump as a tree of modules and the functions in them, so that one function can be taken out or put in.
//!
//! It goes by the layout of printed IR alone, since a log is mostly in dialects that irlab lacks.

use std::rc::Rc;

use irlab_engine::split::{nesting, op_lines, op_name};
use rustc_hash::FxHashSet;

use crate::diff::{fingerprint, without_aliases};

/// What lies deeper than this is not taken apart.
const MAX_DEPTH: usize = 8;

/// An op. Its lines are indented as if it stood alone.
#[derive(Clone, Default)]
pub(super) struct Item {
    op: String,
    /// With its `@`.
    pub symbol: Option<String>,
    /// The line that opens a module, or all of a function.
    head: Rc<str>,
    children: Vec<Rc<Item>>,
    /// What closes a module. A function has none.
    tail: Rc<str>,
    /// Of the head and the tail.
    own_fingerprint: u64,
}

/// The way to an item: at each level its name, and how many of that name come before it.
pub(super) type Path = Vec<(String, usize)>;

impl Item {
    pub fn read(dump: &str) -> Rc<Self> {
        let lines = without_aliases(dump);
        let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
        Self::of_lines(&Vec::from_iter(lines.iter().filter_map(Option::as_deref).filter(is_code)), 0)
    }

    fn of_lines(lines: &[&str], depth: usize) -> Rc<Self> {
        // The definitions of aliases that were too long to spell out come first.
        let start = lines.iter().position(|line| !line.starts_with(['#', '!'])).unwrap_or(0);
        let Some(first) = lines.get(start) else { return Rc::default() };
        let end = start + op_lines(&lines[start..]) - 1;
        let last = lines[end];
        let symbol = symbol_of(first.trim_start(), last);
        let has_signature = symbol.as_ref().is_some_and(|symbol| first.contains(&format!("{symbol}(")))
            || [first, last].iter().any(|line| line.contains("function_type = "));
        let is_module = nesting(first).1 && nesting(last).0 && !has_signature && depth < MAX_DEPTH;

        let (head, mut inside, tail) = if is_module {
            (&lines[..=start], &lines[start + 1..end], &lines[end..])
        } else {
            (lines, &[][..], &[][..])
        };
        let mut children = Vec::new();
        while !inside.is_empty() {
            // A label is indented less than the ops after it, which are no part of it.
            let length = if inside[0].trim_start().starts_with('^') { 1 } else { op_lines(inside) };
            children.push(Self::of_lines(&inside[..length], depth + 1));
            inside = &inside[length..];
        }
        let indentation = &first[..first.len() - first.trim_start().len()];
        let outdent = |lines: &[&str]| {
            String::from_iter(
                lines.iter().flat_map(|line| [line.strip_prefix(indentation).unwrap_or(line), "\n"]),
            )
        };
        let op = op_name(first);
        Rc::new(Self {
            op: op.strip_prefix("builtin.").unwrap_or(op).into(),
            symbol,
            head: outdent(head).into(),
            children,
            tail: outdent(tail).into(),
            own_fingerprint: fingerprint(&[head, tail].concat()),
        })
    }

    pub fn is_module(&self) -> bool {
        !self.tail.is_empty()
    }

    pub fn is_generic(&self) -> bool {
        self.head.starts_with('"')
    }

    pub fn name(&self) -> &str {
        self.symbol.as_deref().unwrap_or(&self.op)
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        self.write(0, &mut text);
        text
    }

    fn write(&self, depth: usize, text: &mut String) {
        let indentation = "  ".repeat(depth);
        text.extend(self.head.lines().flat_map(|line| [&indentation, line, "\n"]));
        for child in &self.children {
            child.write(depth + 1, text);
        }
        text.extend(self.tail.lines().flat_map(|line| [&indentation, line, "\n"]));
    }

    /// Whether they differ in no more than the names of values.
    pub fn is_like(&self, other: &Self) -> bool {
        self.own_fingerprint == other.own_fingerprint
            && self.children.len() == other.children.len()
            && self.children.iter().zip(&other.children).all(|(own, other)| own.is_like(other))
    }

    fn position(&self, (name, number): &(String, usize)) -> Option<usize> {
        (0..self.children.len()).filter(|&at| self.children[at].name() == name).nth(*number)
    }

    pub fn get(self: &Rc<Self>, path: &[(String, usize)]) -> Option<Rc<Self>> {
        path.iter().try_fold(self, |item, step| Some(&item.children[item.position(step)?])).cloned()
    }

    /// A copy with `new` at the end of the path. That is added if the module there lacks it.
    pub fn with(self: &Rc<Self>, path: &[(String, usize)], new: Rc<Self>) -> Rc<Self> {
        let Some((step, rest)) = path.split_first() else { return new };
        let mut copy = Self::clone(self);
        match self.position(step) {
            Some(at) => copy.children[at] = self.children[at].with(rest, new),
            None if rest.is_empty() && self.is_module() => copy.children.push(new),
            None => {}
        }
        Rc::new(copy)
    }

    /// The items, this one too, that `dump` could be a later form of.
    pub fn namesakes(self: &Rc<Self>, dump: &Self) -> Vec<(Path, Rc<Self>)> {
        let mut found = Vec::new();
        // A lowering gives a function another op, but a call only mentions its name.
        let has_body = |item: &Self| item.head.lines().nth(1).is_some() || item.is_module();
        let is_same_kind = || self.op == dump.op || has_body(self) && has_body(dump);
        if self.name() == dump.name() && is_same_kind() && self.shares_symbols(dump) {
            found.push((Path::new(), Rc::clone(self)));
        }
        for (at, child) in self.children.iter().enumerate() {
            if !child.is_module() && child.name() != dump.name() {
                continue;
            }
            for (mut path, item) in child.namesakes(dump) {
                let number = self.children[..at].iter().filter(|other| other.name() == child.name()).count();
                path.insert(0, (child.name().into(), number));
                found.push((path, item));
            }
        }
        found
    }

    fn child_names(&self) -> FxHashSet<&str> {
        let named = self.children.iter().filter(|child| child.symbol.is_some() || child.is_module());
        named.map(|child| child.name()).collect()
    }

    /// Modules without a name are known by what they hold.
    fn shares_symbols(&self, other: &Self) -> bool {
        if self.symbol.is_some() {
            return true;
        }
        let own = self.child_names();
        let others = other.child_names();
        own.is_empty() || others.is_empty() || !own.is_disjoint(&others)
    }

    /// How alike two items are, by their lines and the symbols in them.
    pub fn likeness(&self, other: &Self) -> usize {
        let share = |own: FxHashSet<&str>, others: FxHashSet<&str>| {
            1000 * own.intersection(&others).count() / own.union(&others).count().max(1)
        };
        let own = self.text();
        let others = other.text();
        let lines = share(own.lines().map(str::trim).collect(), others.lines().map(str::trim).collect());
        2 * lines + share(self.child_names(), other.child_names())
    }

    /// The symbols at any depth that are no modules, in order.
    pub fn functions(&self) -> Vec<&Self> {
        if self.is_module() {
            self.children.iter().flat_map(|child| child.functions()).collect()
        } else {
            Vec::from_iter(self.symbol.is_some().then_some(self))
        }
    }
}

/// The symbol that an op defines. In generic form it is a property, or an attribute on the last line.
fn symbol_of(first: &str, last: &str) -> Option<String> {
    if first.starts_with('"') {
        let (_, name) = [first, last].into_iter().find_map(|line| line.split_once("sym_name = \""))?;
        let name = name.split('"').next()?;
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.$".contains(c));
        return Some(if is_plain { format!("@{name}") } else { format!("@\"{name}\"") });
    }
    let at = first.find(['@', '{', '%']).filter(|&at| first[at..].starts_with('@'))?;
    let (_, range) = irlab_syntax::tokens(&first[at..]).next()?;
    Some(first[at..][range].into())
}
