//! Remembers what short texts were read as. A program spells the same few types and ops again and again.

/// A digest of a text. Two texts of one length up to [`EXACT`] have the same only if they are equal.
#[inline]
pub(crate) fn digest(text: &[u8]) -> u64 {
    if let Some(&last) = text.last_chunk() {
        let words = text[..text.len() - 1].as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        words.fold(u64::from_le_bytes(last), |digest, word| scramble(digest).rotate_left(32) ^ word)
    } else if let (Some(&first), Some(&last)) = (text.first_chunk(), text.last_chunk()) {
        u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last))
    } else if let (Some(&first), Some(&last)) = (text.first(), text.last()) {
        u32::from_le_bytes([first, text[text.len() / 2], last, 0]).into()
    } else {
        0
    }
}

const EXACT: usize = 8;

/// Whether two texts that have the same [`digest`] are equal.
#[inline]
pub(crate) fn are_equal(first: &[u8], second: &[u8]) -> bool {
    first.len() == second.len() && (first.len() <= EXACT || have_same_words(first, second))
}

/// Compares texts of one length, eight bytes or more, a word at a time: `memcmp` is slow in wasm.
#[inline]
fn have_same_words(first: &[u8], second: &[u8]) -> bool {
    first.last_chunk::<8>() == second.last_chunk()
        && first.as_chunks::<8>().0.iter().zip(second.as_chunks::<8>().0).all(|(a, b)| a == b)
}

/// Mixes a digest, so that its high bits depend on all of it.
#[inline]
pub(crate) fn scramble(digest: u64) -> u64 {
    digest.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

const SLOT_BITS: u32 = 9;

/// Holds the latest text for each of a few hundred slots, and so stays small and quick.
pub(crate) struct Memo<'c, T>(Vec<Option<(u64, &'c [u8], T)>>);

impl<'c, T: Clone> Memo<'c, T> {
    #[inline]
    pub fn get(&self, text: &[u8]) -> Option<&T> {
        let wanted = digest(text);
        let (found, known, value) = self.0.get(slot(wanted))?.as_ref()?;
        (*found == wanted && are_equal(known, text)).then_some(value)
    }

    pub fn set(&mut self, text: &'c [u8], value: T) {
        self.0.resize(1 << SLOT_BITS, None);
        self.0[slot(digest(text))] = Some((digest(text), text, value));
    }
}

#[inline]
fn slot(digest: u64) -> usize {
    (scramble(digest) >> (64 - SLOT_BITS)) as usize
}

impl<T> Default for Memo<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
