//! Finds the known ops with `...` in their text, or at the end of a region. What such a region yields
//! is not known, so the op cannot be verified.

use irlab_ir::{OpKind, Role, Trait};
use rustc_hash::FxHashMap;

use crate::read::Cursor;
use crate::{Parser, Token};

/// For each `{`, the `}` that closes it and whether `...` comes before that.
pub(super) type Braces = FxHashMap<usize, (Cursor, bool)>;

impl Parser<'_> {
    /// Whether there is a `...` from `start` to the cursor, other than that of a variadic function.
    pub(super) fn met_ellipsis(&self, start: Cursor) -> bool {
        let cursors = std::iter::successors(Some(start), |&cursor| Some(self.after(cursor)));
        let read =
            cursors.take_while(|cursor| cursor.token != Token::End && cursor.start <= self.cursor.start);
        let words = read.filter(|cursor| cursor.token != Token::String).map(|cursor| self.text_of(cursor));
        let mut words = words.take_while(|word| !word.ends_with("llvm.func"));
        words.any(|word| word.contains("...") || word == "…")
    }

    /// Looks through the rest of an op. A function's signature says all, so its body may end anyhow.
    pub(super) fn has_elided_end(&mut self, kind: OpKind) -> bool {
        let def = kind.def(self.cx);
        if def.fields(Role::Region).is_empty() || def.has(Trait::IsolatedFromAbove) {
            return false;
        }
        let braces = self.leniency.braces.take().unwrap_or_else(|| self.all_braces());
        let mut cursor = self.cursor;
        let mut previous = "";
        let mut is_elided = false;
        while !braces.is_empty() && !is_elided && !self.ends_op(cursor, previous) {
            (cursor, is_elided) = braces.get(&cursor.start).copied().unwrap_or((cursor, false));
            previous = self.text_of(cursor);
            cursor = self.after(cursor);
        }
        self.leniency.braces = Some(braces);
        is_elided
    }

    /// Empty if none ends in `...`.
    fn all_braces(&self) -> Braces {
        let mut braces = Braces::default();
        let mut open = Vec::new();
        if !self.source.contains("...") && !self.source.contains('…') {
            return braces;
        }
        let mut cursor = Cursor::at(self.source, 0);
        let mut follows_ellipsis = false;
        while cursor.token != Token::End {
            match self.text_of(cursor) {
                "{" => open.push(cursor.start),
                "}" => braces.extend(open.pop().map(|open| (open, (cursor, follows_ellipsis)))),
                _ => {}
            }
            follows_ellipsis = self.is_ellipsis(cursor);
            cursor = self.after(cursor);
        }
        if braces.values().any(|&(_, is_elided)| is_elided) { braces } else { Braces::default() }
    }
}
