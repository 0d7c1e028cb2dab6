//! What goes by tokens alone, and so works on any text: tidying it, and finding what can be folded.

use irlab_syntax::{Token, tokens};

use crate::source::utf16_len;

/// A constant with more characters than this can be folded.
const LONG_CONSTANT: usize = 80;

/// Turns offsets in bytes into UTF-16. It is quick for those that are near the last.
pub(super) struct Offsets<'a> {
    text: &'a str,
    last: (usize, usize),
}

impl<'a> Offsets<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, last: (0, 0) }
    }

    pub fn utf16(&mut self, offset: usize) -> usize {
        let (byte, utf16) = self.last;
        let distance = utf16_len(&self.text[byte.min(offset)..byte.max(offset)]);
        self.last = (offset, if offset < byte { utf16 - distance } else { utf16 + distance });
        self.last.1
    }
}

pub(super) fn byte_offset(text: &str, utf16: usize) -> usize {
    let mut ends = text
        .char_indices()
        .scan(0, |passed, (at, c)| Some((at, std::mem::replace(passed, *passed + c.len_utf16()))));
    ends.find(|&(_, passed)| passed >= utf16).map_or(text.len(), |(at, _)| at)
}

/// The start and the end of the inside of each region of several lines, and of each long constant.
pub fn folds(text: &str) -> Vec<u32> {
    let (mut folds, mut offsets) = (Vec::new(), Offsets::new(text));
    let (mut regions, mut constant) = (Vec::new(), None);
    for (_, range) in tokens(text) {
        let start = match &text[range.clone()] {
            "{" | "{-#" => {
                regions.push((range.end, offsets.utf16(range.end)));
                None
            }
            "dense" | "sparse" | "array" if text[range.end..].starts_with('<') => {
                constant = Some((range.end + 1, offsets.utf16(range.end + 1)));
                None
            }
            "}" | "#-}" => regions.pop().filter(|&(start, _)| text[start..range.start].contains('\n')),
            ">" => constant.take().filter(|&(start, _)| range.start - start > LONG_CONSTANT),
            _ => None,
        };
        folds.extend(
            start.into_iter().flat_map(|(_, start)| [start as u32, offsets.utf16(range.start) as u32]),
        );
    }
    folds
}

/// Indents and spaces a text as the printer does. Comments, names and the breaks of lines stay.
pub fn format(text: &str) -> String {
    let (mut out, mut open, mut end) = (String::new(), Vec::<(&str, usize)>::new(), 0);
    let (mut previous, mut indent) = ("", 0);
    for (token, range) in tokens(text).chain([(Token::End, text.len()..text.len())]) {
        let (gap, word) = (&text[end..range.start], &text[range.clone()]);
        let inside = open.last().copied();
        let is_closing = [("{", "}"), ("(", ")"), ("[", "]"), ("<", ">"), ("{-#", "#-}")]
            .iter()
            .any(|&(opener, closer)| word == closer && inside.is_some_and(|(bracket, _)| bracket == opener));
        if gap.contains('\n') || end == 0 {
            let depth = inside.map_or(0, |(_, outer)| outer + 1);
            write_comments(gap, depth, &mut out);
            let is_label =
                token == Token::Label && inside.is_some_and(|(bracket, _)| bracket == "{") && previous != ",";
            let goes_on =
                previous == "," && inside.is_none_or(|(bracket, _)| bracket == "{") && token == Token::Value
                    || [":", "->", "=", "ins", "outs"].contains(&word);
            indent = depth + usize::from(goes_on) - usize::from(is_closing || is_label);
            out += &"  ".repeat(indent);
            indent -= usize::from(goes_on);
        } else if gap.trim().is_empty() && open.iter().rev().take(8).all(|&(bracket, _)| bracket != "<") {
            let is_tight = matches!(word, "," | ")" | "]" | "") || matches!(previous, "(" | "[");
            let is_loose = previous == "," || [previous, word].iter().any(|word| matches!(*word, "=" | "->"));
            out += if !is_tight && (is_loose || !gap.is_empty()) { " " } else { "" };
        } else {
            // The spaces in a foreign type are part of it.
            out += gap;
        }
        out += word;
        if is_closing {
            indent = open.pop().map_or(indent, |(_, outer)| outer);
        } else if matches!(word, "{" | "(" | "[" | "{-#") || word == "<" && gap.is_empty() {
            open.push((word, indent.min(irlab_ir::MAX_NESTING)));
        }
        (previous, end) = (word, range.end);
    }
    format!("{}\n", out.trim_end())
}

/// Writes what stands between two tokens on different lines, with no two empty lines in a row.
fn write_comments(gap: &str, depth: usize, out: &mut String) {
    let lines: Vec<&str> = gap.split('\n').map(str::trim).collect();
    for (index, line) in lines.iter().enumerate() {
        let is_last = index + 1 == lines.len();
        if !line.is_empty() {
            *out += &if index == 0 && !out.is_empty() { "  ".into() } else { "  ".repeat(depth) };
            *out += line;
        }
        if (!is_last || !line.is_empty()) && !out.is_empty() && !out.ends_with("\n\n") {
            out.push('\n');
        }
    }
}
