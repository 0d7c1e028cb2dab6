//! Diagnostics as data, and as the text that a terminal shows.

use std::fmt;
use std::ops::Range;

use irlab_ir::{Code, Context, Span};

use crate::inputs::{Files, Input, Sources};
use crate::source::Source;

/// How many characters of a line are quoted on each side of a place.
const QUOTED: usize = 100;

/// How grave a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
#[cfg_attr(feature = "typescript", serde(rename_all = "lowercase"))]
pub enum Severity {
    /// The run fails.
    Error,
    /// Probably a mistake.
    Warning,
    /// Something to know about what a pass did.
    Remark,
    /// A detail.
    Note,
}

impl Severity {
    pub(crate) const ALL: [Self; 4] = [Self::Error, Self::Warning, Self::Remark, Self::Note];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Remark => "remark",
            Self::Note => "note",
        }
    }
}

/// A diagnostic as the engine gives it, with ranges of bytes.
#[derive(Clone)]
pub(crate) struct Problem {
    pub code: Option<Code>,
    pub severity: Severity,
    pub message: String,
    pub input: Input,
    pub range: Option<Range<usize>>,
    pub notes: Vec<(String, Input, Option<Range<usize>>)>,
    pub help: Option<String>,
    /// Some text that starts in the range, and what should stand for it.
    pub fix: Option<(String, String)>,
    /// Whether the lenient reader gave it, where a strict one gives an error or nothing.
    pub is_excuse: bool,
}

impl Problem {
    pub fn new(cx: &Context, files: Files, diagnostic: &irlab_ir::Diagnostic) -> Self {
        let words = |message| irlab_syntax::render(cx, message);
        let notes = diagnostic.notes.iter();
        Self {
            code: diagnostic.code,
            severity: match diagnostic.severity {
                irlab_ir::Severity::Error => Severity::Error,
                irlab_ir::Severity::Warning => Severity::Warning,
                irlab_ir::Severity::Remark => Severity::Remark,
            },
            message: words(&diagnostic.message),
            input: files.input_of(diagnostic.span),
            range: diagnostic.span.map(Span::range),
            notes: notes
                .map(|(note, span)| (words(note), files.input_of(*span), span.map(Span::range)))
                .collect(),
            fix: diagnostic.fix.clone(),
            is_excuse: false,
            help: diagnostic.help.as_ref().map(words),
        }
    }

    pub fn error(message: String, range: Option<Range<usize>>) -> Self {
        Self {
            code: None,
            severity: Severity::Error,
            message,
            input: Input::Program,
            range,
            notes: Vec::new(),
            help: None,
            fix: None,
            is_excuse: false,
        }
    }

    /// Turns ranges in a chunk that starts at `offset` into ranges in its file.
    pub fn shift(&mut self, offset: usize) {
        let all = self
            .notes
            .iter_mut()
            .map(|(_, input, range)| (*input, range))
            .chain([(self.input, &mut self.range)]);
        let ranges = all.filter(|(input, _)| *input == Input::Program).flat_map(|(_, range)| range);
        for range in ranges {
            *range = range.start + offset..range.end + offset;
        }
    }
}

/// Something to say about the input. It displays as `irlab-opt` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct Diagnostic {
    /// How grave it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The text that its place is in.
    pub input: Input,
    /// The line, from 1. It is 0 for a diagnostic with no place in the input.
    pub line: usize,
    /// The column, in bytes from 1 as MLIR counts.
    pub column: usize,
    /// Where the marked text starts, in UTF-16 code units.
    pub from: usize,
    /// Where the marked text ends, in UTF-16 code units.
    pub to: usize,
    /// Other places that matter.
    pub notes: Vec<Note>,
    /// What would work.
    pub help: Option<String>,
    /// An edit that would mend it.
    pub fix: Option<Fix>,
    /// All of it as `irlab-opt` prints it, with the lines quoted.
    pub rendered: String,
    #[doc(hidden)]
    #[cfg_attr(feature = "typescript", serde(skip))]
    pub code: Option<Code>,
}

/// An edit of the text that a diagnostic is in.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct Fix {
    /// Where the text to replace starts, in UTF-16 code units.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// What stands for it.
    pub text: String,
}

impl Fix {
    fn new(source: &Source, marked: Range<usize>, (old, text): (String, String)) -> Option<Self> {
        let near = source.text.get(marked.start..source.text.ceil_char_boundary(marked.end + old.len()))?;
        let start = marked.start + near.find(&old).filter(|&at| at < marked.len())?;
        Some(Self { from: source.place(start).utf16, to: source.place(start + old.len()).utf16, text })
    }
}

/// A detail of a diagnostic. Its place is given as a diagnostic's is.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct Note {
    /// What there is to say.
    pub message: String,
    /// The text that its place is in.
    pub input: Input,
    /// The line, from 1, or 0.
    pub line: usize,
    /// The column, in bytes from 1.
    pub column: usize,
    /// Where the marked text starts, in UTF-16 code units.
    pub from: usize,
    /// Where the marked text ends, in UTF-16 code units.
    pub to: usize,
}

impl Diagnostic {
    pub(crate) fn new(problem: Problem, sources: &Sources) -> Self {
        let Problem { code, severity, message, input, range, notes, help, fix, .. } = problem;
        let fix =
            range.clone().zip(fix).and_then(|(range, fix)| Fix::new(&sources[input as usize], range, fix));
        let mut rendered = String::new();
        let mut render =
            |severity, message, input, range| render(sources, severity, message, input, range, &mut rendered);
        let Note { message, input, line, column, from, to } = render(severity, message, input, range);
        let notes = notes
            .into_iter()
            .map(|(message, input, range)| render(Severity::Note, message, input, range))
            .collect();
        if let Some(help) = &help {
            rendered += &format!("help: {help}\n");
        }
        Self { severity, message, input, line, column, from, to, notes, help, fix, rendered, code }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

/// Writes one message with its quoted line, and gives its place.
fn render(
    sources: &Sources,
    severity: Severity,
    message: String,
    input: Input,
    range: Option<Range<usize>>,
    out: &mut String,
) -> Note {
    let source = &sources[input as usize];
    let name = source.name;
    let severity = severity.name();
    let Some(range) = range else {
        *out += &format!("{name}: {severity}: {message}\n");
        return Note { message, input, line: 0, column: 0, from: 0, to: 0 };
    };
    let start = source.place(range.start);
    let end = source.place(range.end.max(range.start));
    let line = start.line;
    let column = start.column;
    *out += &format!("{name}:{line}:{column}: {severity}: {message}\n");
    quote(start.before, start.after, range.len(), out);
    Note { message, input, line, column, from: start.utf16, to: end.utf16 }
}

/// Writes a line, and under it a mark for the first `marked` bytes of `after`.
fn quote(before: &str, after: &str, marked: usize, out: &mut String) {
    let cut_before = before.char_indices().nth_back(QUOTED - 1).map_or(0, |(at, _)| at);
    let room = 2 * QUOTED - before[cut_before..].chars().count();
    let cut_after = after.char_indices().nth(room).map_or(after.len(), |(at, _)| at);
    let dots = |is_cut| if is_cut { "..." } else { "" };
    let before = [dots(cut_before > 0), &before[cut_before..]].concat();
    let shown = &after[..cut_after];

    // A control character could drive the terminal.
    let visible = |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
    out.extend(before.chars().chain(shown.chars()).map(visible));
    *out += dots(cut_after < after.len());
    out.push('\n');
    out.extend(before.chars().map(|c| if c == '\t' { c } else { ' ' }));
    out.push('^');
    out.extend(shown.char_indices().skip(1).take_while(|(at, _)| *at < marked).map(|_| '~'));
    out.push('\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renders_places_notes_and_help() {
        let problem = Problem {
            notes: vec![
                ("here".into(), Input::Dialect, Some(0..9)),
                ("nowhere".into(), Input::Program, None),
            ],
            help: Some("mend it".into()),
            ..Problem::error("wrong".into(), Some(6..9))
        };
        let sources = [("f", "a\n\té %xy z\n"), ("d", "a"), ("p", ""), ("c", "")]
            .map(|(name, text)| Source::new(name, text));
        let rendered = Diagnostic::new(problem, &sources).rendered;
        let lines = ["f:2:5: error: wrong", "\té %xy z", "\t  ^~~", "d:1:1: note: here", "a", "^"];
        assert_eq!(rendered, lines.join("\n") + "\nf: note: nowhere\nhelp: mend it\n");
    }

    #[test]
    fn quotes_little_of_a_long_line() {
        let mut out = String::new();
        quote(&"é".repeat(5000), &"b".repeat(5000), 2, &mut out);
        assert_eq!(out, format!("...{}{}...\n{}^~\n", "é".repeat(100), "b".repeat(100), " ".repeat(103)));
    }
}
