//! Offsets in bytes, and as JavaScript counts them.

use irlab_engine::source::utf16_len;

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
