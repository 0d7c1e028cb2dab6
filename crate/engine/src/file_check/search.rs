//! Finds a pattern as POSIX has it: as early as can be, then as long, and then with each piece as long in turn.

use memchr::{memchr, memmem, memrchr};
use rustc_hash::FxHashSet;

use super::pattern::Piece;
use super::regex::Haystack;

/// Where each piece of the match starts, and where the last ends. There is none once the text's fuel is spent.
pub fn find(pieces: &[Piece], text: &mut Haystack) -> Option<Vec<usize>> {
    let bytes = text.bytes;
    let is_multiline = pieces.iter().any(|piece| match piece {
        Piece::Text(text) => text.contains('\n'),
        Piece::Regex(regex) => regex.may_span_lines(),
        Piece::Again(_) => false,
    });
    let texts =
        pieces.iter().filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None });
    let needle = texts.max_by_key(|text| text.len()).map_or("", String::as_str);
    let mut search = Search {
        pieces,
        text,
        bounds: Vec::new(),
        best: None,
        end: bytes.len(),
        tried: FxHashSet::default(),
    };
    let mut from = 0;
    while from <= bytes.len() && search.text.fuel > 0 {
        // Only a line that has the longest text of the pattern is worth a try.
        let found = from + memmem::find(&bytes[from..], needle.as_bytes())?;
        if !is_multiline {
            from += memrchr(b'\n', &bytes[from..found]).map_or(0, |at| at + 1);
            search.end = memchr(b'\n', &bytes[found..]).map_or(bytes.len(), |at| found + at);
        }
        search.tried.clear();
        for start in from..=search.end {
            search.go_on(start);
            if search.best.is_some() {
                return search.best.filter(|_| search.text.fuel > 0);
            }
        }
        from = search.end + 1;
    }
    None
}

struct Search<'a, 't> {
    pieces: &'a [Piece],
    text: &'a mut Haystack<'t>,
    /// Where each piece so far starts.
    bounds: Vec<usize>,
    best: Option<Vec<usize>>,
    /// No match goes further.
    end: usize,
    /// The pieces that were tried at a place, where what came before makes no difference.
    tried: FxHashSet<(usize, usize)>,
}

impl Search<'_, '_> {
    /// Tries the next piece at a place, and the others after it.
    fn go_on(&mut self, at: usize) {
        let index = self.bounds.len();
        let rest = &self.text.bytes[at..];
        self.text.fuel = self.text.fuel.saturating_sub(1);
        self.bounds.push(at);
        match self.pieces.get(index) {
            None if self.best_end().is_none_or(|end| at > end) => self.best = Some(self.bounds.clone()),
            Some(Piece::Text(text)) if rest.starts_with(text.as_bytes()) => self.go_on(at + text.len()),
            Some(&Piece::Again(earlier)) => {
                let text = &self.text.bytes[self.bounds[earlier]..self.bounds[earlier + 1]];
                if rest.starts_with(text) {
                    self.go_on(at + text.len());
                }
            }
            Some(Piece::Regex(regex)) if self.looks_back(index) || self.tried.insert((index, at)) => {
                for end in regex.ends(self.text, vec![at]).into_iter().rev() {
                    if self.best_end() == Some(self.end) {
                        break;
                    }
                    self.go_on(end);
                }
            }
            _ => {}
        }
        self.bounds.pop();
    }

    fn best_end(&self) -> Option<usize> {
        self.best.as_ref()?.last().copied()
    }

    /// Whether a piece from here on repeats one before.
    fn looks_back(&self, index: usize) -> bool {
        self.pieces[index..].iter().any(|piece| matches!(piece, Piece::Again(earlier) if *earlier < index))
    }
}
