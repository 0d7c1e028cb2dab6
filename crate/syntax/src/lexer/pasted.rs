//! What comes along when text is copied from a web page, a chat or a terminal. `mlir-opt` refuses all
//! of it, so reading it changes the meaning of no valid file.

use super::{Token, line_end};

const CURLY_QUOTES: [char; 2] = ['“', '”'];

/// Web pages put these into long words, as places to break the line. The last is the byte-order mark.
pub const ZERO_WIDTH: [char; 5] = ['\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}', '\u{feff}'];

/// The end of the odd space, the colour code, the Markdown fence or the shell command at `at`, if there is one.
#[cold]
pub fn skip(source: &str, at: usize) -> Option<usize> {
    let (before, rest) = source.split_at_checked(at)?;
    let is_space = |c: char| c.is_whitespace() || ZERO_WIDTH.contains(&c);
    let first = rest.chars().next()?;
    if is_space(first) {
        return Some(at + first.len_utf8());
    }
    if let Some(code) = rest.strip_prefix("\x1b[") {
        let after = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m')?;
        return Some(source.len() - after.len());
    }
    let starts_line = before.chars().rev().find(|&c| c == '\n' || !is_space(c)).is_none_or(|c| c == '\n');
    if !(starts_line && (rest.starts_with("```") || rest.starts_with("$ "))) {
        return None;
    }
    let mut end = line_end(source.as_bytes(), at);
    while end < source.len() && source[..end].trim_end_matches(' ').ends_with('\\') {
        end = line_end(source.as_bytes(), end + 1);
    }
    Some(end)
}

/// The end of the string in curly quotes that starts at `at`, if one does.
#[cold]
pub fn string_end(source: &str, at: usize) -> Option<usize> {
    let rest = source.get(at..)?.strip_prefix(CURLY_QUOTES)?;
    let (inside, after) = rest.split_at(rest.find(['“', '”', '\n'])?);
    let after = after.strip_prefix(CURLY_QUOTES)?;
    let straight = format!("{inside}\"");
    let is_valid = super::string(straight.as_bytes(), 0, Token::String) == (Token::String, straight.len());
    is_valid.then_some(source.len() - after.len())
}
