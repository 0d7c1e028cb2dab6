//! Keeps the text of short types and attributes, which are written again and again.

use irlab_ir::{Attr, Element, SideTable};

/// The text of a longer one is not kept.
const MAX_KEPT_TEXT: usize = 256;

#[derive(Default)]
pub(super) struct Spellings {
    texts: String,
    /// Types and attributes share one numbering. Each has the start of its text, and the length.
    places: SideTable<Attr, (u32, u32)>,
}

fn key(element: Element) -> Attr {
    irlab_ir::Id::from_index(element.index())
}

impl Spellings {
    /// Writes the text of `element`, if that is kept.
    #[inline]
    pub fn write(&self, element: Element, out: &mut String) -> bool {
        let (start, length) = self.places.get(key(element));
        if length > 0 {
            push_start(out, &self.texts[start as usize..], length as usize);
        }
        length > 0
    }

    pub fn keep(&mut self, element: Element, text: &str) {
        if text.len() <= MAX_KEPT_TEXT {
            self.places.set(key(element), (self.texts.len() as u32, text.len() as u32));
            self.texts.extend([text, "        "]);
        }
    }
}

/// Writes the first `length` bytes of `text`. A copy of fixed size is a few instructions, where any
/// other is a call, and in wasm a slow one.
#[inline]
pub(crate) fn push_start(out: &mut String, text: &str, length: usize) {
    match text.get(..16).filter(|_| length <= 16) {
        Some(padded) => {
            let end = out.len() + length;
            out.push_str(padded);
            out.truncate(end);
        }
        None => out.push_str(&text[..length]),
    }
}
