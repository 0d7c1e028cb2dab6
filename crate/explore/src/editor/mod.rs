//! What an editor asks of a text, which may be broken. Each chunk is parsed once, when it is first asked about.

mod completion;
mod folds;
mod format;
mod meaning;
mod offsets;
mod symbols;

use std::ops::Range;

use irlab_engine::{Options, Registry, inputs, split};
use irlab_ir::{Builder, Context, Op};
use irlab_syntax::{Index, Parsed, Token};

use offsets::Offsets;
use symbols::SymbolUses;

pub use completion::{Completion, Completions};
pub use folds::folds;
pub use meaning::Meaning;

records! {
    pub struct Formatting {
        /// In order, and with offsets into the text as it is.
        edits: Vec<Edit>,
        /// Whether a part was left alone, since other spacing would have changed how it reads.
        is_partial: bool,
    }

    pub struct Edit {
        from: usize,
        to: usize,
        insert: String,
    }
}

/// A text in an editor.
pub struct Document<'e> {
    registry: &'e Registry,
    options: Options,
    text: String,
    chunks: Vec<(Range<usize>, Option<OwnedReading>)>,
}

/// A chunk, parsed as far as it can be.
struct Reading<'a> {
    text: &'a str,
    ir: Builder<'a>,
    root: Option<Op>,
    index: Index,
    tokens: Vec<(Token, Range<usize>)>,
    symbols: SymbolUses,
}

self_cell::self_cell!(
    struct OwnedReading {
        owner: (Context, String),
        #[not_covariant]
        dependent: Reading,
    }
);

impl OwnedReading {
    /// It is always lenient. If the user's dialect is broken, its ops are foreign ones.
    fn read(registry: &Registry, options: &Options, text: &str) -> Self {
        let fresh = || registry.context().unwrap_or_default();
        let options = Options { dialect: options.dialect.clone(), ..Options::default() };
        let cx = fresh();
        let cx = if inputs::Files::add(&cx, &options).load(registry, &cx, &options).is_ok() {
            cx
        } else {
            fresh()
        };
        Self::new((cx.lenient(true), text.into()), |(cx, text)| {
            let mut options = registry.parse_options(cx, &options);
            options.index = true;
            let Parsed { builder, root, index, .. } =
                irlab_syntax::parse(cx, cx.add_file("", text, (1, 1)), text, &options);
            let index = index.unwrap_or_default();
            let tokens = Vec::from_iter(irlab_syntax::tokens(text));
            let symbols = SymbolUses::new(text, &builder, &index.ops, &tokens);
            Reading { text, ir: builder, root, index, tokens, symbols }
        })
    }

    /// What the text means, as the printer says it. `None` if it is broken.
    fn printed(&self) -> Option<String> {
        self.with_dependent(|_, Reading { ir, root, .. }| {
            let options = Options { print_generic: true, ..Options::default() }.for_printer();
            irlab_syntax::print(ir, (*root)?, &options).ok()
        })
    }
}

impl<'e> Document<'e> {
    /// The options give the user's dialect, and say where the text is split.
    pub fn new(registry: &'e Registry, text: String, options: Options) -> Self {
        let chunks = split::chunks(&text, &options).into_iter().map(|range| (range, None)).collect();
        Self { registry, options, text, chunks }
    }

    fn reading(&mut self, chunk: usize) -> &OwnedReading {
        let (range, reading) = &mut self.chunks[chunk];
        reading.get_or_insert_with(|| {
            OwnedReading::read(self.registry, &self.options, &self.text[range.clone()])
        })
    }

    /// Asks the chunk around an offset, and gives where that chunk starts too.
    fn ask<T>(&mut self, offset: usize, question: impl FnOnce(&Reading, usize) -> T) -> Option<(usize, T)> {
        let offset = irlab_engine::source::byte_offset(&self.text, offset);
        let chunk = self.chunks.iter().rposition(|(range, _)| (range.start..=range.end).contains(&offset))?;
        let start = self.chunks[chunk].0.start;
        Some((start, self.reading(chunk).with_dependent(|_, reading| question(reading, offset - start))))
    }

    pub fn look_up(&mut self, offset: usize) -> Option<Meaning> {
        let (start, meaning) = self.ask(offset, |reading, offset| reading.meaning(offset))?;
        let mut meaning = meaning?;
        let mut offsets = Offsets::new(&self.text);
        let places =
            [&mut meaning.place].into_iter().chain(&mut meaning.definition).chain(&mut meaning.mentions);
        for offset in places.flatten() {
            *offset = offsets.utf16(start + *offset);
        }
        Some(meaning)
    }

    /// What the value at an offset last held in a run of a function, as an attribute. `None` if the run does not reach it.
    pub fn held(&mut self, offset: usize, function: &str, arguments: &str) -> Option<String> {
        self.ask(offset, |reading, offset| reading.held(offset, function, arguments))?.1
    }

    pub fn complete(&mut self, offset: usize) -> Option<Completions> {
        let (start, found) = self.ask(offset, |reading, offset| reading.completions(offset))?;
        Some(Completions { from: Offsets::new(&self.text).utf16(start + found.from), ..found })
    }

    /// A chunk that can be read is formatted only if it then still reads the same.
    pub fn format(&mut self) -> Formatting {
        let mut formatting = Formatting::default();
        let mut edits = Vec::new();
        for chunk in 0..self.chunks.len() {
            let range = self.chunks[chunk].0.clone();
            let reading = self.reading(chunk);
            let changes = reading.with_dependent(|_, it| format::respace(it.text, &it.ir, &it.index));
            if let Some(meaning) = reading.printed() {
                let tidy = apply(&self.text[range.clone()], &changes);
                if OwnedReading::read(self.registry, &self.options, &tidy).printed() != Some(meaning) {
                    formatting.is_partial = true;
                    continue;
                }
            }
            edits.extend(
                changes.into_iter().map(|(gap, new)| (range.start + gap.start..range.start + gap.end, new)),
            );
        }
        let mut offsets = Offsets::new(&self.text);
        for (gap, new) in edits {
            // What stays of a gap is no part of the edit, so that a cursor in a comment stays there too.
            for (old, new) in line_by_line(&self.text, gap, &new) {
                let from = offsets.utf16(old.start);
                formatting.edits.push(Edit { from, to: offsets.utf16(old.end), insert: new.into() });
            }
        }
        formatting
    }
}

fn apply(text: &str, changes: &[format::Respacing]) -> String {
    let mut changed = String::new();
    let mut end = 0;
    for (gap, new) in changes {
        changed.extend([&text[end..gap.start], new]);
        end = gap.end;
    }
    changed + &text[end..]
}

/// The space at the start and at the end of each line of a gap, where it differs from that of `new`.
fn line_by_line<'a>(text: &str, gap: Range<usize>, new: &'a str) -> Vec<(Range<usize>, &'a str)> {
    let margins = |line: &str| {
        let start = line.len() - line.trim_start().len();
        [0..start, start.max(line.trim_end().len())..line.len()]
    };
    let mut edits = Vec::new();
    let mut start = gap.start;
    for (old, new) in text[gap].split('\n').zip(new.split('\n')) {
        for (was, is) in margins(old).into_iter().zip(margins(new)) {
            if old[was.clone()] != new[is.clone()] {
                edits.push((start + was.start..start + was.end, &new[is]));
            }
        }
        start += old.len() + 1;
    }
    edits
}
