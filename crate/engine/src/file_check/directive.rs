//! Finds the directives among the comments of a file.

use std::ops::Range;

use crate::source::lines_with_offsets;

/// A line in which one of these comes first has no directive.
const COMMENTS: [&str; 2] = ["COM", "RUN"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
    Count(usize),
    /// Such as `-NOT-NEXT`, or `-COUNT-0`.
    Invalid,
}

const SUFFIXES: [(&str, Kind); 7] = [
    ("", Kind::Plain),
    ("-NEXT", Kind::Next),
    ("-SAME", Kind::Same),
    ("-EMPTY", Kind::Empty),
    ("-NOT", Kind::Not),
    ("-DAG", Kind::Dag),
    ("-LABEL", Kind::Label),
];

pub struct Directive<'a> {
    pub prefix: &'a str,
    /// With its suffix: `CHECK-NEXT`.
    pub name: &'a str,
    pub kind: Kind,
    pub pattern: String,
    pub is_literal: bool,
    /// From 1.
    pub line: usize,
    /// From its prefix to the end of its line.
    pub range: Range<usize>,
}

pub fn directives<'a>(text: &'a str, prefixes: &[&'a str]) -> Vec<Directive<'a>> {
    let mut all = Vec::new();
    if !prefixes.iter().any(|prefix| memchr::memmem::find(text.as_bytes(), prefix.as_bytes()).is_some()) {
        return all;
    }
    for (line, (offset, text)) in (1..).zip(lines_with_offsets(text)) {
        let text = text.trim_end();
        let starts = prefixes.iter().chain(&COMMENTS).flat_map(|&prefix| text.match_indices(prefix));
        let found =
            starts.filter_map(|(at, prefix)| read(text, at, prefix)).min_by_key(|found| found.range.start);
        if let Some(found) = found.filter(|found| prefixes.contains(&found.prefix)) {
            all.push(Directive { line, range: offset + found.range.start..offset + text.len(), ..found });
        }
    }
    all
}

fn read<'a>(line: &'a str, at: usize, prefix: &'a str) -> Option<Directive<'a>> {
    if line[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c)) {
        return None;
    }
    let (head, pattern) = line[at..].split_once(':')?;
    let name = head.strip_suffix("{LITERAL}").unwrap_or(head);
    let suffix =
        name.get(prefix.len()..).filter(|suffix| suffix.is_empty() || !COMMENTS.contains(&prefix))?;
    let known = |suffix: &str| SUFFIXES.iter().find(|(known, _)| *known == suffix).map(|&(_, kind)| kind);
    let with_not = suffix.strip_prefix("-NOT").or(suffix.strip_suffix("-NOT")).and_then(known);
    let kind = match suffix.strip_prefix("-COUNT-") {
        Some(count) => count.parse().ok().filter(|&count| count > 0).map_or(Kind::Invalid, Kind::Count),
        None => known(suffix).or(with_not.filter(|&other| other != Kind::Label).map(|_| Kind::Invalid))?,
    };
    let pattern = squeeze(pattern.trim_matches([' ', '\t']));
    Some(Directive { prefix, name, kind, pattern, is_literal: name != head, line: 0, range: at..line.len() })
}

/// Any run of blanks matches any other.
pub fn squeeze(text: &str) -> String {
    let mut squeezed = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars().map(|c| if c == '\t' { ' ' } else { c }) {
        if c != ' ' || !squeezed.ends_with(' ') {
            squeezed.push(c);
        }
    }
    squeezed
}
