//! Cuts text into tokens, one at a time. It has no state, so the parser can restart it anywhere.

mod pasted;

pub use pasted::{ZERO_WIDTH, string_end as curly_string_end};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Token {
    /// `func.func`, `i32`
    Word,
    /// `@name`, `@"any name"`
    Symbol,
    /// `%name`
    Value,
    /// `^name`
    Label,
    /// `#name`
    Hash,
    /// `!name`
    Bang,
    /// `12`, `0xFF`
    Integer,
    Float,
    String,
    Punctuation,
    /// Text that is no token, and why.
    Invalid(Flaw),
    End,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Flaw {
    Character,
    OpenString,
    Escape,
    MissingName,
}

const WORD_START: u8 = 1;
const WORD: u8 = 2;
/// May stand in a name after `%`, `^`, `#` or `!`.
const SUFFIX: u8 = 4;
const DIGIT: u8 = 8;
const HEX: u8 = 16;
const SPACE: u8 = 32;
/// Punctuation that starts no longer token.
const SINGLE: u8 = 64;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'f' | b'A'..=b'F' => WORD_START | WORD | SUFFIX | HEX,
            b'g'..=b'z' | b'G'..=b'Z' | b'_' => WORD_START | WORD | SUFFIX,
            b'0'..=b'9' => WORD | SUFFIX | DIGIT | HEX,
            b'$' | b'.' => WORD | SUFFIX,
            b'-' => SUFFIX,
            b':' | b',' | b'(' | b')' | b'}' | b'[' | b']' | b'<' | b'>' | b'=' | b'+' | b'*' | b'?'
            | b'|' => SINGLE,
            b' ' | b'\t' | b'\n' | b'\r' | 0 => SPACE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn is(text: &[u8], at: usize, class: u8) -> bool {
    text.get(at).is_some_and(|&byte| CLASSES[byte as usize] & class != 0)
}

#[inline]
fn skip(text: &[u8], mut at: usize, class: u8) -> usize {
    while is(text, at, class) {
        at += 1;
    }
    at
}

/// Whether `name` can be written without quotes.
pub fn is_word(name: &[u8]) -> bool {
    is(name, 0, WORD_START) && skip(name, 0, WORD) == name.len()
}

/// The first token at or after `at`, with its start and its end.
#[inline(never)]
pub fn next(source: &str, mut at: usize) -> (Token, usize, usize) {
    loop {
        match next_if_common(source.as_bytes(), at).or_else(|start| rare_token(source, start)) {
            Ok(token) => return token,
            Err(after_skipped) => at = after_skipped,
        }
    }
}

/// The token that starts at `at` and is not a common one, or else the end of the text to skip there.
pub fn rare_token(source: &str, at: usize) -> Result<(Token, usize, usize), usize> {
    let text = source.as_bytes();
    let (token, end) = match text.get(at..).unwrap_or_default() {
        [] => return Ok((Token::End, text.len(), text.len())),
        [b'/', b'/', ..] => return Err(line_end(text, at)),
        [b'`' | b'$' | b'\x1b' | 128.., ..] if let Some(end) = pasted::skip(source, at) => return Err(end),
        [b'0'..=b'9', ..] => number(text, at),
        [b'{', b'-', b'#', ..] | [b'#', b'-', b'}', ..] | [b'.', b'.', b'.', ..] => {
            (Token::Punctuation, at + 3)
        }
        [b'-', b'>', ..] => (Token::Punctuation, at + 2),
        [b'{' | b'-' | b'/', ..] => (Token::Punctuation, at + 1),
        [b'#', ..] => suffixed(text, at + 1, Token::Hash),
        [b'!', ..] => suffixed(text, at + 1, Token::Bang),
        [b'"', ..] => string(text, at + 1, Token::String),
        [b'@', b'"', ..] => string(text, at + 2, Token::Symbol),
        [b'@', ..] if is(text, at + 1, WORD_START) => (Token::Symbol, skip(text, at + 1, WORD)),
        [b'@', ..] => pasted::string_end(source, at + 1)
            .map_or((Token::Invalid(Flaw::MissingName), at + 1), |end| (Token::Symbol, end)),
        _ => match pasted::string_end(source, at) {
            Some(end) => (Token::String, end),
            None => (Token::Invalid(Flaw::Character), source.ceil_char_boundary(at + 1)),
        },
    };
    Ok((token, at, end))
}

/// What [`next`] gives if that is one of the most common tokens, and else where to look on from.
#[inline(always)]
pub fn next_if_common(text: &[u8], at: usize) -> Result<(Token, usize, usize), usize> {
    let at = skip(text, at, SPACE);
    let (token, end) = match text.get(at) {
        _ if is(text, at, SINGLE) => (Token::Punctuation, at + 1),
        _ if is(text, at, WORD_START) => (Token::Word, skip(text, at + 1, WORD)),
        Some(b'%') => suffixed(text, at + 1, Token::Value),
        Some(b'^') => suffixed(text, at + 1, Token::Label),
        _ => return Err(at),
    };
    Ok((token, at, end))
}

/// All tokens of a text, each with its range.
pub fn tokens(source: &str) -> impl Iterator<Item = (Token, std::ops::Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let cursor = crate::read::Cursor::at(source, end);
        end = cursor.end;
        (cursor.token != Token::End).then_some((cursor.token, cursor.start..cursor.end))
    })
}

/// Where the first token from `at` on starts: after any space, comments and what comes along with
/// copied text. Other languages that users paste use it too.
pub fn skip_blanks(source: &str, at: usize) -> usize {
    next(source, at).1
}

fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length)
}

#[inline]
fn suffixed(text: &[u8], at: usize, token: Token) -> (Token, usize) {
    let end = skip(text, at, if is(text, at, DIGIT) { DIGIT } else { SUFFIX });
    (if end == at { Token::Invalid(Flaw::MissingName) } else { token }, end)
}

fn number(text: &[u8], start: usize) -> (Token, usize) {
    if text[start..].starts_with(b"0x") && is(text, start + 2, HEX) {
        return (Token::Integer, skip(text, start + 2, HEX));
    }
    let point = skip(text, start, DIGIT);
    if text.get(point) != Some(&b'.') {
        return (Token::Integer, point);
    }
    let end = skip(text, point + 1, DIGIT);
    let exponent = match text[end..] {
        [b'e' | b'E', b'+' | b'-', ..] => end + 2,
        [b'e' | b'E', ..] => end + 1,
        _ => end,
    };
    (Token::Float, if is(text, exponent, DIGIT) { skip(text, exponent, DIGIT) } else { end })
}

fn string(text: &[u8], mut at: usize, mut token: Token) -> (Token, usize) {
    loop {
        at = memchr::memchr3(b'"', b'\\', b'\n', &text[at..]).map_or(text.len(), |length| at + length);
        at += match text[at..] {
            [b'"', ..] => return (token, at + 1),
            [b'\\', b'"' | b'\\' | b'n' | b't', ..] => 2,
            [b'\\', ..] if is(text, at + 1, HEX) && is(text, at + 2, HEX) => 3,
            [b'\\', ..] => {
                token = Token::Invalid(Flaw::Escape);
                1
            }
            _ => return (Token::Invalid(Flaw::OpenString), at),
        };
    }
}

/// The bytes that a valid string token stands for.
pub fn unescape(quoted: &str) -> std::borrow::Cow<'_, [u8]> {
    let mut inside = quoted.chars();
    inside.next();
    inside.next_back();
    let mut rest = inside.as_str().as_bytes();
    if !rest.contains(&b'\\') {
        return rest.into();
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, after) = match rest {
            [b'\\', b'n', after @ ..] => (b'\n', after),
            [b'\\', b't', after @ ..] => (b'\t', after),
            [b'\\', byte @ (b'"' | b'\\'), after @ ..] => (*byte, after),
            [b'\\', high, low, after @ ..] => (digit(*high) << 4 | digit(*low), after),
            [byte, after @ ..] => (*byte, after),
            [] => return bytes.into(),
        };
        bytes.push(byte);
        rest = after;
    }
}
