//! Writes all that is not an op: types, attributes, locations and aliases.

mod aliases;
mod attributes;
mod elements;
mod excerpt;
mod finish;
mod locations;
mod message;
mod spellings;
mod types;

use irlab_ir::number::write_i64;
use irlab_ir::{Context, Element, MAX_OUTPUT, Name, namespace};

use crate::lexer;
use aliases::Aliases;
pub use excerpt::Excerpt;
use excerpt::Excerpts;
use finish::Hole;
pub use message::render;
use spellings::Spellings;
pub(crate) use spellings::push_start;

#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct PrintOptions {
    pub generic: bool,
    pub locations: bool,
    /// No aliases.
    pub local_scope: bool,
    pub elide_elements_above: Option<u64>,
    /// More elements than this are written as a hex string. The default is 100.
    pub hex_elements_above: Option<u64>,
    /// A resource whose text is longer is left out.
    pub elide_resources_above: Option<u64>,
    /// Each region is `{...}`.
    pub skip_regions: bool,
    /// Comments say who uses each value.
    pub value_users: bool,
    /// No number is used twice, as in generic form.
    pub unique_ids: bool,
    /// A value is named after the name in its location.
    pub names_from_locations: bool,
}

/// Writes types and attributes into one text.
pub struct Writer<'c> {
    pub cx: &'c Context,
    pub(crate) options: PrintOptions,
    /// It only grows, since `holes` points into it.
    pub(crate) out: String,
    limit: usize,
    holes: Vec<(usize, Hole)>,
    aliases: Aliases,
    spellings: Spellings,
    /// Without `loc(…)`, which they have as attributes.
    inner_locations: Spellings,
    excerpts: Excerpts,
}

impl<'c> Writer<'c> {
    pub fn new(cx: &'c Context, options: PrintOptions) -> Self {
        Self {
            cx,
            options,
            out: String::new(),
            limit: MAX_OUTPUT,
            holes: Vec::new(),
            aliases: Aliases::default(),
            spellings: Spellings::default(),
            inner_locations: Spellings::default(),
            excerpts: Excerpts::default(),
        }
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    pub fn integer(&mut self, value: i64) -> &mut Self {
        write_i64(value, &mut self.out);
        self
    }

    /// In quotes, with escapes.
    pub fn string(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.push('"');
        if let Ok(text) = str::from_utf8(bytes)
            && bytes.iter().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\'))
        {
            return self.text(text).text("\"");
        }
        for &byte in bytes {
            match byte {
                b'\\' => self.out.push_str("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte.into()),
                _ => {
                    self.text("\\").hex(&[byte]);
                }
            }
        }
        self.text("\"")
    }

    /// Bare if it is a word, and else in quotes.
    pub fn word_or_string(&mut self, name: &[u8]) -> &mut Self {
        match str::from_utf8(name) {
            Ok(word) if lexer::is_word(name) => self.text(word),
            _ => self.string(name),
        }
    }

    pub fn symbol_name(&mut self, name: Name) -> &mut Self {
        let name = name.bytes(self.cx);
        self.text("@").word_or_string(name)
    }

    /// Writes each item, with commas between them.
    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            if self.is_full() {
                break;
            }
            write(if index == 0 { self } else { self.text(", ") }, item);
        }
        self
    }

    /// Whether the output has passed its limit, after which nothing more need be written.
    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.out.len() > self.limit
    }

    /// Two digits for each byte.
    fn hex(&mut self, bytes: &[u8]) -> &mut Self {
        let digit = |value: u8| value + if value < 10 { b'0' } else { b'A' - 10 };
        let mut buffer = [[0; 2]; 64];
        self.out.reserve(bytes.len() * 2);
        for chunk in bytes.chunks(buffer.len()) {
            for (pair, byte) in buffer.iter_mut().zip(chunk) {
                *pair = [digit(byte >> 4), digit(byte & 0xF)];
            }
            self.text(str::from_utf8(buffer[..chunk.len()].as_flattened()).unwrap_or_default());
        }
        self
    }

    /// A type or an attribute of a registered dialect, whose parameters `write` writes.
    fn registered(&mut self, sigil: &str, element: Element, write: &dyn Fn(&mut Self)) {
        let name = &element.def(self.cx).name;
        let dot = self.text(sigil).out.len() + namespace(name).len();
        write(self.text(name));
        self.bracket_unless_pretty(dot);
    }

    fn opaque(&mut self, sigil: &str, dialect: Name, data: Name) {
        let cx = self.cx;
        let dot = self.text(sigil).text(&dialect.text(cx)).out.len();
        self.text(".").text(&data.text(cx)).bracket_unless_pretty(dot);
    }

    /// Turns `dialect.text` into `dialect<text>`, unless the text is a name with or without `<…>`.
    fn bracket_unless_pretty(&mut self, dot: usize) {
        let Some(text) = self.out.get(dot + 1..) else { return };
        let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '.' || c == '_');
        let is_pretty = text.starts_with(|c: char| c.is_ascii_alphabetic())
            && (rest.is_empty() || rest.starts_with('<') && rest.ends_with('>'));
        if !is_pretty {
            self.out.replace_range(dot..=dot, "<");
            self.out.push('>');
        }
    }
}
