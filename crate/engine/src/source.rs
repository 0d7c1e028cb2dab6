//! The user's text: cleaning it, cutting it into chunks, and finding places in it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use irlab_ir::{Context, File};
use irlab_syntax::ZERO_WIDTH;
use memchr::{memchr_iter, memmem};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// An input file. The engine sees its text without a byte-order mark, with plain line ends, and with
/// zero-width spaces only in strings.
pub struct Source<'a> {
    pub name: &'a str,
    pub text: Cow<'a, str>,
    original: &'a str,
    /// Where in the clean text each zero-width space stood.
    removed: Vec<usize>,
    lines: OnceCell<Vec<LineStart>>,
}

#[derive(Clone, Copy)]
struct LineStart {
    /// In the clean text.
    byte: usize,
    /// In the original text.
    utf16: usize,
}

/// A piece of a source that is processed by itself.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    /// The name of the file.
    pub name: &'a str,
    pub text: &'a str,
    /// Where the text starts in the file, in bytes from 0.
    pub offset: usize,
    /// The line on which the text starts, from 1.
    pub line: usize,
    /// The column at which the text starts, in bytes from 1.
    pub column: usize,
}

impl Chunk<'_> {
    pub(crate) fn add_to(&self, cx: &Context) -> File {
        cx.add_file(self.name, self.text, (self.line as u32, self.column as u32))
    }
}

/// The one change that makes a text of another, and leaves their common start and end alone.
pub struct Edit<'a> {
    /// In the old text.
    pub range: Range<usize>,
    pub inserted: &'a str,
}

impl<'a> Edit<'a> {
    pub fn between(old: &str, new: &'a str) -> Self {
        let start = new.floor_char_boundary(common_start(old.as_bytes(), new.as_bytes()));
        let end = new
            .ceil_char_boundary(new.len() - common_end(&old.as_bytes()[start..], &new.as_bytes()[start..]));
        Self { range: start..old.len() - (new.len() - end), inserted: &new[start..end] }
    }
}

/// How many bytes two texts start with alike. Whole words come first, which is several times as fast.
fn common_start(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let done = 8 * words.take_while(|(a, b)| a == b).count();
    done + a[done..].iter().zip(&b[done..]).take_while(|(a, b)| a == b).count()
}

fn common_end(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_rchunks::<8>().1.iter().rev().zip(b.as_rchunks::<8>().1.iter().rev());
    let done = 8 * words.take_while(|(a, b)| a == b).count();
    let bytes = a[..a.len() - done].iter().rev().zip(b[..b.len() - done].iter().rev());
    done + bytes.take_while(|(a, b)| a == b).count()
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, original: &'a str) -> Self {
        let text = original.strip_prefix(BYTE_ORDER_MARK).unwrap_or(original);
        let has_returns = memchr::memchr(b'\r', text.as_bytes()).is_some();
        let mut text = Cow::from(text);
        let mut removed = Vec::new();
        if has_returns {
            text = text.replace("\r\n", "\n").into();
        }
        if memchr::memchr2(0xE2, 0xEF, text.as_bytes()).is_some() {
            text = without_zero_width(&text, &mut removed).into();
        }
        Self { name, text, original, removed, lines: OnceCell::new() }
    }

    /// The first character outside a comment that stands for bytes that could not be decoded.
    pub fn undecoded(&self) -> Option<Range<usize>> {
        const MARK: &str = "\u{fffd}";
        memmem::find(self.text.as_bytes(), MARK.as_bytes())?;
        let mut tokens = irlab_syntax::tokens(&self.text);
        let start = tokens.find_map(|(_, range)| Some(range.start + self.text[range].find(MARK)?))?;
        Some(start..start + MARK.len())
    }

    /// Cuts the text as the options ask. Unless they do, the whole text is one chunk.
    pub fn chunks(&self, options: &crate::Options) -> Vec<Chunk<'_>> {
        let mut chunks = Vec::new();
        let mut last = Chunk { name: self.name, text: "", offset: 0, line: 1, column: 1 };
        for range in crate::split::chunks(&self.text, options) {
            let passed = &self.text.as_bytes()[last.offset..range.start];
            last = Chunk {
                name: self.name,
                offset: range.start,
                text: &self.text[range],
                line: last.line + memchr_iter(b'\n', passed).count(),
                column: memchr::memrchr(b'\n', passed)
                    .map_or(last.column + passed.len(), |at| passed.len() - at),
            };
            chunks.push(last);
        }
        chunks
    }

    /// The lines that fall one or two characters short of being the marker.
    pub fn near_misses(&self, marker: &str) -> Vec<Range<usize>> {
        let shortest = marker.len().saturating_sub(2).max(3);
        let is_near = |line: &str| (shortest..marker.len()).contains(&line.len()) && marker.starts_with(line);
        let near = lines_with_offsets(&self.text).filter(|(_, line)| is_near(line.trim()));
        near.map(|(at, line)| at..at + line.trim_end().len()).collect()
    }

    /// The index of the line that holds a byte.
    pub fn line_index(&self, byte: usize) -> usize {
        self.line_starts().partition_point(|start| start.byte <= byte) - 1
    }

    /// Where a byte of the clean text is. An offset inside a character stands for that character.
    pub fn place(&self, byte: usize) -> Place<'_> {
        let byte = self.text.floor_char_boundary(byte);
        let index = self.line_index(byte);
        let start = self.line_starts()[index];
        let end = self.line_starts().get(index + 1).map_or(self.text.len(), |next| next.byte - 1);
        let before = &self.text[start.byte..byte];
        let removed = self.removed.partition_point(|&at| at <= byte)
            - self.removed.partition_point(|&at| at < start.byte);
        Place {
            line: index + 1,
            column: before.len() + removed * BYTE_ORDER_MARK.len_utf8() + 1,
            before,
            after: &self.text[byte..end],
            utf16: start.utf16 + utf16_len(before) + removed,
        }
    }

    fn line_starts(&self) -> &[LineStart] {
        self.lines.get_or_init(|| {
            let mark = usize::from(self.original.starts_with(BYTE_ORDER_MARK));
            let mut starts = vec![LineStart { byte: 0, utf16: mark }];
            let mut utf16 = 0;
            for (end, original) in memchr_iter(b'\n', self.text.as_bytes()).zip(self.original.split('\n')) {
                utf16 += utf16_len(original) + 1;
                starts.push(LineStart { byte: end + 1, utf16 });
            }
            starts
        })
    }
}

/// A point in a source.
pub struct Place<'a> {
    /// Counted from 1.
    pub line: usize,
    /// In bytes from 1, as MLIR counts.
    pub column: usize,
    /// The line up to the point.
    pub before: &'a str,
    /// The rest of the line.
    pub after: &'a str,
    /// The offset in the original text, as JavaScript counts.
    pub utf16: usize,
}

fn without_zero_width(text: &str, removed: &mut Vec<usize>) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut is_quoted = false;
    let mut is_escaped = false;
    for c in text.chars() {
        if !is_quoted && ZERO_WIDTH.contains(&c) {
            removed.push(clean.len());
            continue;
        }
        is_quoted = c != '\n' && is_quoted != (!is_escaped && matches!(c, '"' | '“' | '”'));
        is_escaped = c == '\\' && !is_escaped;
        clean.push(c);
    }
    clean
}

/// Bytecode starts with `ML\xEFR`, which a clipboard or a decoder may have turned into text.
pub fn refuse_bytecode(input: &str) -> Result<(), String> {
    if ["MLïR", "ML\u{fffd}R"].iter().any(|magic| input.starts_with(magic)) {
        return Err("this is MLIR bytecode; turn it into text with `mlir-opt in.mlirbc -o out.mlir`".into());
    }
    Ok(())
}

/// Each line with its line end, and the offset at which it starts.
pub fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
}

/// Those of [`lines_with_offsets`] that have `needle`, found without looking at the others.
pub fn lines_with<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let finder = memmem::Finder::new(needle);
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let found = end + finder.find(&bytes[end..])?;
        let start = memchr::memrchr(b'\n', &bytes[..found]).map_or(0, |at| at + 1);
        end = memchr::memchr(b'\n', &bytes[found..]).map_or(text.len(), |at| found + at + 1);
        Some((start, &text[start..end]))
    })
}

/// The offset in bytes for one that JavaScript has counted.
pub fn byte_offset(text: &str, utf16: usize) -> usize {
    if text.get(..utf16).is_some_and(str::is_ascii) {
        return utf16;
    }
    let mut passed = 0;
    for (offset, character) in text.char_indices() {
        if passed >= utf16 {
            return offset;
        }
        passed += character.len_utf16();
    }
    text.len()
}

pub fn utf16_len(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_point_into_the_original_text() {
        let source = Source::new("a", "\u{feff}a\r\n😀é b\r\n");
        assert_eq!(source.text, "a\n😀é b\n");
        assert_eq!(source.place(0).utf16, 1);
        let place = source.place(source.text.find('b').unwrap());
        assert_eq!((place.line, place.column, place.utf16, place.after), (2, 8, 8, "b"));
        assert_eq!(source.place(3).utf16, 4);
        assert_eq!(source.place(999).line, 3);
    }

    #[test]
    fn zero_width_spaces_stay_only_in_strings() {
        let source = Source::new("a", "\u{200b}x\na.\u{200b}b \"\\\"\u{200b}\" c");
        assert_eq!(source.text, "x\na.b \"\\\"\u{200b}\" c");
        assert_eq!([0, 2, 4].map(|byte| source.place(byte).utf16), [1, 3, 6]);
    }

    #[test]
    fn chunks_know_where_they_start() {
        let source = Source::new("a", "a\n// -----\nb\n  // -------\nc // ----- d // -----");
        let chunks =
            source.chunks(&crate::Options { split_marker: Some("// -----".into()), ..Default::default() });
        let starts: Vec<_> = chunks.iter().map(|chunk| (chunk.text, chunk.line, chunk.column)).collect();
        assert_eq!(starts, [("a\n", 1, 1), ("\nb\n  ", 2, 9), ("\nc ", 4, 13), (" d ", 5, 11), ("", 5, 22)]);
    }
}
