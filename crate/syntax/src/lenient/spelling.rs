//! A dialect reads `!t.list<1,2>` and `!t.list<1, 2>` as one type. Kept as text they would be two,
//! and a known op between them would not verify.

use irlab_ir::Name;
use rustc_hash::FxHashMap;

use crate::{Reader, Token, lexer};

/// Aliases can double at each step, so only this many bytes are spelled out.
const LONGEST: usize = 2000;

#[derive(Default)]
pub(crate) struct Spellings {
    /// Set by the first foreign op. Until then the input may be valid, and must read as it is.
    pub are_merged: bool,
    /// The first spelling of each text, by its tokens.
    first: FxHashMap<String, Name>,
    known: FxHashMap<Name, Name>,
}

impl Spellings {
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }
}

impl Reader<'_> {
    /// The first text in the file that differs from this one only in spaces and aliases.
    pub(crate) fn usual_spelling(&mut self, text: Name) -> Name {
        let first = self.spellings.known.get(&text).copied().unwrap_or_else(|| {
            let tokens = self.spelled_out(&text.text(self.cx));
            let first = tokens.map_or(text, |tokens| *self.spellings.first.entry(tokens).or_insert(text));
            self.spellings.known.insert(text, first);
            first
        });
        if self.spellings.are_merged { first } else { text }
    }

    fn spelled_out(&self, text: &str) -> Option<String> {
        let mut tokens = String::new();
        let mut pending = vec![text];
        let mut read = 0;
        while let Some(text) = pending.pop() {
            let (token, start, end) = lexer::next(text, 0);
            if token == Token::End {
                continue;
            }
            read += end - start;
            if read > LONGEST {
                return None;
            }
            pending.push(&text[end..]);
            match self.alias_text(&text[start..end]) {
                Some(value) => pending.push(value),
                None => tokens.push_str(&text[start..end]),
            }
        }
        Some(tokens)
    }
}
