//! Indents and spaces a text as the printer does. Only space that has no meaning is changed: comments,
//! names and the breaks of lines stay, so `expected-error @+2` still counts rightly.

use std::ops::Range;

use irlab_ir::Ir;
use irlab_syntax::{Index, Token, tokens};

/// A range of bytes between two tokens, and what it becomes.
pub(super) type Respacing = (Range<usize>, String);

const BRACKETS: [(&str, &str); 5] = [("{", "}"), ("(", ")"), ("[", "]"), ("<", ">"), ("{-#", "#-}")];

const SIGNS: [char; 9] = ['=', '<', '>', '+', '*', '|', '!', ':', '?'];

/// The tokens of a text. The body of a dialect's type or attribute is one with its name, since that is raw text.
pub(super) fn words(text: &str) -> Vec<(Token, Range<usize>)> {
    let mut words = Vec::new();
    let mut base = 0;
    'restart: loop {
        for (token, range) in tokens(&text[base..]) {
            let range = base + range.start..base + range.end;
            if matches!(token, Token::Hash | Token::Bang) && text[range.end..].starts_with('<') {
                base = range.end + body_length(&text[range.end..]);
                words.push((token, range.start..base));
                continue 'restart;
            }
            words.push((token, range));
        }
        return words;
    }
}

/// The length of the `<…>` that a text starts with. One that is broken takes the rest of the line where it breaks.
fn body_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut closers = Vec::new();
    let mut is_quoted = false;
    let mut at = 0;
    while at < bytes.len() {
        match bytes[at..] {
            [b'\\', _, ..] if is_quoted => at += 1,
            [b'"', ..] => is_quoted = !is_quoted,
            _ if is_quoted => {}
            [b'-', b'>', ..] => at += 1,
            [b'<', ..] => closers.push(b'>'),
            [b'(', ..] => closers.push(b')'),
            [b'[', ..] => closers.push(b']'),
            [b'{', ..] => closers.push(b'}'),
            [closer @ (b'>' | b')' | b']' | b'}'), ..] if closers.pop() != Some(closer) => {
                return text[at..].find('\n').map_or(text.len(), |length| at + length);
            }
            _ => {}
        }
        at += 1;
        if closers.is_empty() {
            return at;
        }
    }
    text.len()
}

/// Tells which op a place of the text belongs to, for places that come in order.
struct Owners<'a> {
    ir: &'a Ir<'a>,
    /// The ops that have yet to start, the next last.
    ahead: Vec<&'a (irlab_ir::Op, Range<usize>)>,
    open: Vec<&'a (irlab_ir::Op, Range<usize>)>,
}

impl Owners<'_> {
    /// Where the op starts in whose own text a gap that ends at `offset` is, if that op is kept as text.
    fn foreign_op(&mut self, offset: usize) -> Option<usize> {
        while let Some(op) = self.ahead.pop_if(|(_, range)| range.start < offset) {
            self.open.push(op);
        }
        while self.open.pop_if(|(_, range)| range.end <= offset).is_some() {}
        self.open.last().filter(|(op, _)| !op.def(self.ir).is_registered()).map(|(_, range)| range.start)
    }

    /// Whether the word at `offset` is in a region of that op, where it begins an op, a block or the end.
    fn is_in_region(&self, text: &str, offset: usize) -> bool {
        let has_regions = self.open.last().is_some_and(|(op, _)| !op.regions(self.ir).is_empty());
        let line = text[offset..].split('\n').next().unwrap_or_default();
        let is_on_line = self.ahead.last().is_some_and(|(_, range)| range.start < offset + line.len());
        has_regions && (is_on_line || line.starts_with(['^', '}']))
    }

    /// Whether only the rest of an op's results stands between `offset` and that op's name.
    fn is_before_op(&self, text: &str, offset: usize) -> bool {
        self.ahead.last().is_some_and(|(_, range)| {
            text[offset..range.start]
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"%_:,= ".contains(&byte))
        })
    }
}

pub(super) fn respace(text: &str, ir: &Ir, index: &Index) -> Vec<Respacing> {
    let mut ahead = Vec::from_iter(&index.ops);
    ahead.sort_by_cached_key(|(_, range)| std::cmp::Reverse(range.start));
    let mut owners = Owners { ir, ahead, open: Vec::new() };
    let mut changes = Vec::new();
    // The brackets that are open, each with the level of its line.
    let mut open: Vec<(&str, usize)> = Vec::new();
    // Where the first word of each line stands, and how it was and is indented.
    let mut starts: Vec<(usize, usize, usize)> = Vec::new();
    let mut previous = "";
    let mut level = 0;
    let mut end = 0;
    for (token, range) in words(text).into_iter().chain([(Token::End, text.len()..text.len())]) {
        let gap = &text[end..range.start];
        let word = &text[range.clone()];
        // A `<` that is still open here has compared two things.
        while matches!(word, "}" | ")" | "]") && open.pop_if(|(bracket, _)| *bracket == "<").is_some() {}
        let inside = open.last().copied();
        let is_in = |wanted: &str| inside.is_some_and(|(bracket, _)| bracket == wanted);
        let is_closing = BRACKETS.iter().any(|&(opener, closer)| word == closer && is_in(opener));
        let foreign_op = owners.foreign_op(range.start);

        let spaced = if gap.contains('\n') || end == 0 {
            let depth = inside.map_or(0, |(_, outer)| outer + 1);
            let is_label = token == Token::Label && is_in("{") && previous != ",";
            let goes_on = previous == "," && (inside.is_none() || is_in("{")) && token == Token::Value
                || [":", "->", "=", "ins", "outs"].contains(&word);
            level = depth - usize::from(is_closing || is_label);
            let old_width = gap.len() - gap.rfind('\n').map_or(0, |at| at + 1);
            let mut width = 2 * (level + usize::from(goes_on));
            // The further lines of a foreign op keep their distance from its first, as the printer does.
            if let Some(start) = foreign_op.filter(|_| !owners.is_in_region(text, range.start))
                && let Some(&(_, was, is)) = starts[..starts.partition_point(|line| line.0 <= start)].last()
            {
                width = is + old_width.saturating_sub(was);
            }
            starts.push((range.start, old_width, width));
            respace_lines(gap, end == 0, depth, if token == Token::End { 0 } else { width })
        } else if !gap.trim().is_empty() || open.iter().rev().take(8).any(|&(bracket, _)| bracket == "<") {
            gap.into()
        } else {
            let is_foreign = foreign_op.is_some() && !owners.is_before_op(text, range.start);
            if has_space(text, end - previous.len()..end, range.clone(), is_foreign) { " " } else { "" }
                .into()
        };
        if spaced != gap {
            changes.push((end..range.start, spaced));
        }

        if is_closing {
            level = open.pop().map_or(level, |(_, outer)| outer);
        } else if matches!(word, "{" | "(" | "[" | "{-#") || word == "<" && gap.is_empty() {
            open.push((word, level.min(irlab_ir::MAX_NESTING)));
        }
        previous = word;
        end = range.end;
    }
    changes
}

/// Whether a space belongs between two words of one line.
fn has_space(text: &str, first: Range<usize>, second: Range<usize>, is_foreign: bool) -> bool {
    let previous = &text[first.clone()];
    let gap = &text[first.end..second.start];
    let word = &text[second.clone()];
    // The text of a foreign op is kept with a space just where it has one.
    if is_foreign {
        return !gap.is_empty();
    }
    if matches!(word, "," | ")" | "]" | "") || matches!(previous, "(" | "[") {
        return false;
    }
    // In `=>`, `==` or `+=`, each character is a token.
    let stands_apart = |range: Range<usize>| match &text[range.clone()] {
        "->" => true,
        "=" => !text[..range.start].ends_with(SIGNS) && !text[range.end..].starts_with(SIGNS),
        _ => false,
    };
    !gap.is_empty() || previous == "," || stands_apart(first) || stands_apart(second)
}

/// What stands between two words on different lines, with its comments at `depth` and the next word at `width`.
fn respace_lines(gap: &str, is_first: bool, depth: usize, width: usize) -> String {
    let mut lines = Vec::new();
    let last = gap.matches('\n').count();
    for (index, line) in gap.split('\n').enumerate() {
        let comment = line.trim();
        let follows_code = index == 0 && !is_first;
        lines.push(match comment {
            "" if index == last => " ".repeat(width),
            "" => String::new(),
            // One that touches the code may be none, as in a foreign op's `http://`.
            _ if follows_code && line.starts_with("//") => line.into(),
            _ if follows_code => format!("  {comment}"),
            _ => "  ".repeat(depth) + comment,
        });
    }
    lines.join("\n")
}
