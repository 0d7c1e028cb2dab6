//! Where a text is cut into chunks that are processed by themselves.

use std::ops::Range;

use memchr::memmem;

use crate::Options;
use crate::options::SPLIT_MARKER;
use crate::source::{lines_with, lines_with_offsets};

/// What stands before and after the title of a dump, in today's MLIR and before LLVM 13.
const HEADERS: [(&str, &str); 2] = [("// -----// IR Dump ", " //----- //"), ("// *** IR Dump ", " ***")];

/// One dump of a log that `--mlir-print-ir-after-all` or its kin wrote.
pub struct Dump<'a> {
    /// Such as `After Canonicalizer (canonicalize)`.
    pub title: &'a str,
    /// Its IR, without the errors or the output that may follow it.
    pub range: Range<usize>,
}

/// The chunks of a text. There is always at least one.
pub fn chunks(text: &str, options: &Options) -> Vec<Range<usize>> {
    match options.split_marker.as_deref() {
        Some(marker) if !marker.is_empty() => at_each_marker(text, marker),
        _ if options.split_as_pasted => as_pasted(text),
        _ => Vec::from_iter(Some(0..text.len())),
    }
}

fn at_each_marker(text: &str, marker: &str) -> Vec<Range<usize>> {
    let finder = memmem::Finder::new(marker);
    let mut chunks = Vec::new();
    let mut start = 0;
    while let Some(length) = finder.find(&text.as_bytes()[start..]) {
        chunks.push(start..start + length);
        // A rule that is longer than the marker is still one marker.
        start = text.len() - text[start + length + marker.len()..].trim_start_matches('-').len();
    }
    chunks.push(start..text.len());
    chunks
}

/// The dumps of a log, or else what stands between lines that hold the marker and nothing else.
fn as_pasted(text: &str) -> Vec<Range<usize>> {
    let dumps = dumps(text);
    if !dumps.is_empty() {
        return dumps.into_iter().map(|dump| dump.range).collect();
    }
    let mut chunks = Vec::new();
    let mut start = 0;
    for (offset, line) in lines_with(text, SPLIT_MARKER).filter(|(_, line)| line.trim() == SPLIT_MARKER) {
        chunks.push(start..offset);
        start = offset + line.len();
    }
    chunks.push(start..text.len());
    chunks
}

pub fn dumps(text: &str) -> Vec<Dump<'_>> {
    if memmem::find(text.as_bytes(), b" IR Dump ").is_none() {
        return Vec::new();
    }
    let mut dumps: Vec<Dump> = Vec::new();
    for (offset, line) in lines_with_offsets(text) {
        let Some(title) = title(line) else { continue };
        if let Some(last) = dumps.last_mut() {
            last.range.end = offset;
        }
        dumps.push(Dump { title, range: offset + line.len()..text.len() });
    }
    for dump in &mut dumps {
        dump.range.end = dump.range.start + ir_length(&text[dump.range.clone()]);
    }
    dumps
}

fn title(line: &str) -> Option<&str> {
    HEADERS.iter().find_map(|(opening, closing)| {
        let (before, title) = line.trim_end().strip_suffix(closing)?.split_once(opening)?;
        // Standard output may have left half a line before it. In a comment, it is only quoted.
        let is_real = !before.contains("//") && (title.starts_with("After ") || title.starts_with("Before "));
        is_real.then_some(title)
    })
}

/// How much of the text after a header is its IR: aliases, an op, and that op's locations and resources.
fn ir_length(section: &str) -> usize {
    let lines: Vec<&str> = section.split_inclusive('\n').collect();
    let next = |from: usize, is_skipped: fn(&str) -> bool| {
        (from..lines.len()).find(|&at| !is_skipped(lines[at])).unwrap_or(lines.len())
    };
    let first = next(0, |line| is_blank(line) || is_alias(line));
    let Some(op) = lines.get(first).map(|line| op_name(line)) else { return section.len() };
    let mut end = first + op_lines(&lines[first..]);
    // A program's final output is a module. Any other op that follows was put there by hand.
    while !is_module(op) && lines.get(next(end, is_blank)).is_some_and(|line| op_name(line) == op) {
        end = next(end, is_blank);
        end += op_lines(&lines[end..]);
    }
    end = next(end, is_alias);
    let after = next(end, is_blank);
    if lines.get(after).is_some_and(|line| line.trim_start().starts_with("{-#")) {
        end = lines.len().min(next(after, |line| !line.trim_end().ends_with("#-}")) + 1);
    }
    lines[..end].iter().map(|line| line.len()).sum()
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with("//")
}

fn is_alias(line: &str) -> bool {
    alias_definition(line).is_some()
}

fn is_module(op: &str) -> bool {
    op.strip_prefix("builtin.").unwrap_or(op) == "module"
}

/// The name and the value of the alias that a printed line defines.
pub fn alias_definition(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    if !line.starts_with(['#', '!']) {
        return None;
    }
    line.split_once(" = ").filter(|(name, _)| !name.contains([' ', '<']))
}

/// Whether a printed line closes a region, and whether it opens one. Going by the ends of lines, rather
/// than by tokens, holds for any dialect's syntax.
pub fn nesting(line: &str) -> (bool, bool) {
    let line = line.trim();
    let code = line.rsplit_once(" //").map_or(line, |(code, _)| code.trim_end());
    (line.starts_with('}'), !line.starts_with("//") && (line.ends_with('{') || code.ends_with('{')))
}

/// How many of these printed lines belong to the op that starts on the first.
pub fn op_lines(lines: &[&str]) -> usize {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut depth = 0_usize;
    for (index, line) in lines.iter().enumerate() {
        let (closes, opens) = nesting(line);
        depth = depth.saturating_sub(closes.into()) + usize::from(opens);
        let goes_on = lines.get(index + 1).is_some_and(|next| {
            !is_blank(next)
                && (indentation(next) > indentation(lines[0]) || next.trim_start().starts_with(')'))
        });
        if depth == 0 && (closes || !goes_on) {
            return index + 1;
        }
    }
    lines.len()
}

/// The name of the op that starts on a printed line, as it is written there. Empty if none does.
pub fn op_name(line: &str) -> &str {
    let mut line = line.trim_start();
    if line.starts_with('%') {
        line = line.split_once(" = ").map_or("", |(_, op)| op);
    }
    let line = line.strip_prefix('"').unwrap_or(line);
    let end = line.find(|c: char| !c.is_ascii_alphanumeric() && !"_.$".contains(c));
    &line[..end.unwrap_or(line.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pasted(text: &str) -> Vec<&str> {
        as_pasted(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn a_paste_is_cut_only_at_the_exact_marker() {
        let text = "a\n// ------------\nb // -----\n// ----- c\n  // ----- \nd\n// CHECK: // -----// IR Dump After X //----- //";
        assert_eq!(pasted(text), text.split("  // ----- \n").collect::<Vec<_>>());
    }

    #[test]
    fn a_dump_ends_with_its_op() {
        let first = "#a = 1\nmodule {\n  x.y #u<http://a> {\n  }\n} loc(#l)\n#l = loc(unknown)\n\n{-#\n  a: {\n  }\n#-}\n";
        let second = "func.func @f() {\n^bb0:\n}\n\nfunc.func private @g()\n";
        let text = format!(
            "$ opt\n// -----// IR Dump After A //----- //\n{first}\nx:1:1: error: no\n  a.b {{\n\
             half// *** IR Dump Before B ***\n{second}\n#a = 1\nmodule {{\n}}\n"
        );
        assert_eq!(pasted(&text), [first, second]);
    }
}
