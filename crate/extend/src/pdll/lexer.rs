//! Cuts PDLL into tokens.

use irlab_ir::{File, Result, Span, bail};
use irlab_syntax::{curly_string_end, skip_blanks};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Integer,
    /// `"…"`
    String,
    /// `[{ … }]`
    Code,
    /// `#include`
    Directive,
    Punctuation,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

/// All tokens. The last is the end.
pub fn tokens(file: File, source: &str) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    loop {
        let start = skip_blanks(source, at);
        let rest = &source[start..];
        let span = |length: usize| Span { file, start: start as u32, end: (start + length) as u32 };
        let run = |is_part: fn(&u8) -> bool| 1 + rest.bytes().skip(1).take_while(is_part).count();
        let word = || run(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let (kind, length) = match rest.as_bytes() {
            [] => break,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Word, word()),
            [b'0'..=b'9', ..] => (Kind::Integer, run(u8::is_ascii_digit)),
            [b'#', ..] => (Kind::Directive, word()),
            [b'"', ..] if let Some(length) = string_length(rest) => (Kind::String, length),
            [b'"', ..] => bail!(at span(1), "expected `\"` at the end of this string"),
            [b'[', b'{', ..] => (Kind::Code, rest.find("}]").map_or(rest.len(), |end| end + 2)),
            [b'-' | b'=', b'>', ..] => (Kind::Punctuation, 2),
            [byte, ..] if b".,:;=<>(){}[]".contains(byte) => (Kind::Punctuation, 1),
            _ if let Some(end) = curly_string_end(source, start) => (Kind::String, end - start),
            _ => {
                let length = rest.ceil_char_boundary(1);
                bail!(at span(length), "unexpected character `{}`", &rest[..length])
            }
        };
        tokens.push(Token { kind, text: &rest[..length], span: span(length) });
        at = start + length;
    }
    let end = tokens.last().map_or(0, |last| last.span.end);
    tokens.push(Token { kind: Kind::End, text: "", span: Span { file, start: end, end } });
    Ok(tokens)
}

fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\n') => return None,
            (_, b'\\') => {
                bytes.next();
            }
            _ => {}
        }
    }
}
