//! What a name in a text means, and what could be typed at a place. The text may be broken.

use std::ops::Range;

use irlab_ir::number::FloatFormat;
use irlab_ir::{Context, Id, Ir, OpDef, Value, message};
use irlab_syntax::{Definition, Format, Index, Token, render, tokens};

use super::layout::{Offsets, byte_offset};
use crate::{Options, engine, inputs};

const MAX_USES: usize = 2000;
const MAX_VALUES: usize = 500;

records! {
    /// What a token stands for. Each place is a start and an end.
    pub struct Meaning {
        place: [usize; 2],
        /// A line of MLIR, such as `%x : i32`.
        code: String,
        summary: String,
        /// The format of an op.
        syntax: Option<String>,
        definition: Option<[usize; 2]>,
        /// Wherever it stands for the same.
        mentions: Vec<[usize; 2]>,
    }

    pub struct Completions {
        /// Where the word that they replace starts.
        from: usize,
        options: Vec<Completion>,
    }

    pub struct Completion {
        label: String,
        /// `op`, `value`, `type` or `name`.
        kind: String,
        detail: String,
    }
}

/// The chunk of a text around some offset, parsed as far as it can be.
struct Document<'a> {
    text: &'a str,
    ir: &'a Ir<'a>,
    index: Index,
    tokens: Vec<(Token, Range<usize>)>,
}

/// Calls `body` with the document around `offset`, and that offset in it. Gives where it starts too.
fn with_document<T>(
    text: &str,
    dialect: &str,
    offset: usize,
    body: &dyn Fn(&Document, usize) -> T,
) -> (usize, T) {
    let (marker, offset) = (crate::options::SPLIT_MARKER, byte_offset(text, offset));
    let start = text[..offset].rfind(marker).unwrap_or(0);
    let text = &text[start..text[offset..].find(marker).map_or(text.len(), |length| offset + length)];
    let options =
        Options { dialect: (!dialect.trim().is_empty()).then(|| dialect.into()), ..Options::default() };
    let loaded = Some(engine::context()).filter(|cx| inputs::load(cx, &options).is_ok());
    let cx = loaded.unwrap_or_else(engine::context).lenient(true);
    let mut options = engine::parse_options(&cx, &options);
    options.index = true;
    let parsed = irlab_syntax::parse(&cx, cx.add_file("", text, (1, 1)), text, &options);
    let index = parsed.index.unwrap_or_default();
    (
        start,
        body(&Document { text, ir: &parsed.builder, index, tokens: tokens(text).collect() }, offset - start),
    )
}

/// `dialect` is IRDL, or nothing.
pub fn look_up(text: &str, dialect: &str, offset: usize) -> Option<Meaning> {
    let (start, meaning) = with_document(text, dialect, offset, &|document, offset| document.meaning(offset));
    let (mut meaning, mut offsets) = (meaning?, Offsets::new(text));
    let places = [&mut meaning.place].into_iter().chain(&mut meaning.definition).chain(&mut meaning.mentions);
    places.flatten().for_each(|offset| *offset = offsets.utf16(start + *offset));
    Some(meaning)
}

pub fn complete(text: &str, dialect: &str, offset: usize) -> Completions {
    let (start, found) =
        with_document(text, dialect, offset, &|document, offset| document.completions(offset));
    Completions { from: Offsets::new(text).utf16(start + found.from), ..found }
}

fn place(range: &Range<usize>) -> [usize; 2] {
    [range.start, range.end]
}

impl Document<'_> {
    fn meaning(&self, offset: usize) -> Option<Meaning> {
        let near =
            self.tokens.iter().enumerate().skip(self.tokens.partition_point(|(_, range)| range.end < offset));
        let mut touching = near.take_while(|(_, (_, range))| range.start <= offset);
        let (at, (token, range)) = touching.find(|(_, (token, _))| *token != Token::Punctuation)?;
        let name = &self.text[range.clone()];
        let mut meaning = Meaning { place: place(range), code: name.into(), ..Meaning::default() };
        let mut mentions = Vec::from_iter(
            self.tokens.iter().map(|(_, range)| range).filter(|&range| self.text[range.clone()] == *name),
        );
        match token {
            Token::Value | Token::Label => {
                let rivals: Vec<_> =
                    self.index.definitions.iter().filter(|it| self.text[it.name.clone()] == *name).collect();
                let definition = innermost(&rivals, range.start)?;
                mentions.retain(|range| definition.reach.contains(&range.start));
                mentions.truncate(MAX_USES);
                mentions.retain(|range| {
                    innermost(&rivals, range.start).is_some_and(|other| other.name == definition.name)
                });
                meaning.definition = Some(place(&definition.name));
                meaning.code +=
                    &self.types(definition).map(|types| format!(" : {types}")).unwrap_or_default();
                meaning.summary = self.role(definition).unwrap_or_default();
            }
            Token::Symbol => {
                let own = self
                    .index
                    .symbols
                    .iter()
                    .find(|(symbol, _)| symbol.text(self.ir) == name[1..].trim_matches('"'));
                let definition =
                    own.and_then(|(_, op)| mentions.iter().find(|range| range.start >= op.end as usize))?;
                meaning.code = self.line_around(definition.start).trim_end_matches(['{', ' ']).into();
                meaning.definition = Some(place(definition));
            }
            Token::Hash | Token::Bang => {
                let definition =
                    mentions.iter().find(|range| self.text[range.end..].trim_start().starts_with('='))?;
                meaning.code = self.line_around(definition.start).into();
                meaning.definition = Some(place(definition));
            }
            _ => {
                let def = self
                    .op_def(name.trim_matches('"'))
                    .filter(|_| name.contains('.') || self.may_start_op(at))?;
                let syntax = def.interfaces.get().map(|Format(format)| format.to_string());
                return Some(Meaning {
                    code: def.name.to_string(),
                    summary: def.summary.to_string(),
                    syntax,
                    ..meaning
                });
            }
        }
        Some(Meaning { mentions: mentions.into_iter().take(MAX_USES).map(place).collect(), ..meaning })
    }

    fn op_def(&self, name: &str) -> Option<&OpDef> {
        let kind = ["", "func.", "builtin."]
            .into_iter()
            .find_map(|dialect| self.ir.registered_op(&[dialect, name].concat()));
        kind.map(|kind| kind.def(self.ir))
    }

    /// Whether the token with this index follows the start of its line, a brace or the names of results.
    fn may_start_op(&self, at: usize) -> bool {
        let Some((_, before)) = self.tokens[..at].last() else { return true };
        let gap =
            &self.text[before.end..self.tokens.get(at).map_or(self.text.len(), |(_, range)| range.start)];
        let names_results =
            || self.line_around(before.start).split('=').next().is_some_and(|names| names.starts_with('%'));
        gap.contains('\n')
            || &self.text[before.clone()] == "{"
            || &self.text[before.clone()] == "=" && names_results()
    }

    fn line_around(&self, offset: usize) -> &str {
        let line = self.text[self.text[..offset].rfind('\n').map_or(0, |end| end + 1)..]
            .lines()
            .next()
            .unwrap_or_default();
        line[..line.floor_char_boundary(200)].trim()
    }

    fn types(&self, definition: &Definition) -> Option<String> {
        let (ir, (first, count)) = (self.ir, definition.values?);
        let types = (0..count.min(16) as usize).map(|at| Value::from_index(first.index() + at).ty(ir));
        let texts = types.map(|ty| {
            (!ty.is::<irlab_ir::builtin::UnknownType>(ir)).then(|| render(ir, &message!("{}", ty)))
        });
        Some(texts.collect::<Option<Vec<_>>>()?.join(", ").replace('`', ""))
    }

    fn role(&self, definition: &Definition) -> Option<String> {
        let (ir, (value, _)) = (self.ir, definition.values?);
        Some(match value.defining_op(ir) {
            Some(op) => format!("From `{}`.", op.name(ir)),
            None => format!("Argument {} of its block.", value.position(ir)),
        })
    }

    fn completions(&self, offset: usize) -> Completions {
        let stem =
            self.text[..offset].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.$".contains(c));
        let from = stem.strip_suffix(['%', '^', '@', '#', '!']).unwrap_or(stem).len();
        let (sigil, at) =
            (&self.text[from..stem.len()], self.tokens.partition_point(|(_, range)| range.end <= from));
        let before = self.tokens[..at].last().map_or(0..0, |(_, range)| range.clone());
        let line = self.text[before.end..from].rsplit('\n').next().unwrap_or_default();
        let is_quoted =
            self.tokens.get(at).is_some_and(|(token, range)| range.start < from && *token != Token::Word);
        let option = |label: &str, kind: &str, detail: &str| Completion {
            label: label.into(),
            kind: kind.into(),
            detail: detail.into(),
        };
        let options = match sigil {
            _ if line.contains("//") || is_quoted => Vec::new(),
            "%" | "^" => {
                let is_visible = |it: &&Definition| {
                    self.text[it.name.clone()].starts_with(sigil)
                        && (it.reach.start..=it.reach.end).contains(&offset)
                        && it.name.start != from
                        && (sigil == "^" || it.name.start < from)
                };
                let visible = self.index.definitions.iter().rev().filter(is_visible).take(MAX_VALUES);
                visible
                    .map(|it| {
                        option(&self.text[it.name.clone()], "value", &self.types(it).unwrap_or_default())
                    })
                    .collect()
            }
            "" if self.may_start_op(at) || self.text[before.end..from].contains('\n') => ops(self.ir)
                .map(|def| option(&def.name, "op", &def.summary))
                .chain([option("return", "op", "")])
                .collect(),
            _ => {
                let is_named = |token: Token| !sigil.is_empty() && token != Token::Punctuation;
                let others =
                    self.tokens.iter().filter(|(token, range)| is_named(*token) && range.start != from);
                let mut names: Vec<&str> = others
                    .map(|(_, range)| &self.text[range.clone()])
                    .filter(|name| name.starts_with(sigil))
                    .collect();
                if sigil.is_empty() && [":", "->", "<", ",", "(", "to"].contains(&&self.text[before]) {
                    names = self.known_types();
                }
                let mut seen = rustc_hash::FxHashSet::default();
                names.retain(|name| seen.insert(*name));
                names
                    .into_iter()
                    .take(MAX_VALUES)
                    .map(|name| option(name, if sigil.is_empty() { "type" } else { "name" }, ""))
                    .collect()
            }
        };
        Completions { from, options }
    }

    /// The types that the text spells, and then the builtin ones.
    fn known_types(&self) -> Vec<&str> {
        const SHAPED: [&str; 5] = ["tensor", "memref", "vector", "complex", "tuple"];
        let words = self.tokens.iter().filter(|(_, range)| SHAPED.contains(&&self.text[range.clone()]));
        let spelled = words.filter_map(|(_, range)| {
            let (rest, mut depth) = (&self.text[range.start..], 0);
            let end = rest.bytes().take(100).take_while(|&byte| byte != b'\n').position(|byte| {
                depth += i32::from(byte == b'<') - i32::from(byte == b'>');
                byte == b'>' && depth == 0
            });
            Some(&rest[..=end?])
        });
        let scalars = ["index", "i1", "i8", "i16", "i32", "i64", "none"]
            .into_iter()
            .chain(FloatFormat::ALL.map(FloatFormat::name));
        spelled.chain(scalars).chain(SHAPED).collect()
    }
}

/// Of the definitions of one name, the one that it means at `offset`.
fn innermost<'a>(definitions: &[&'a Definition], offset: usize) -> Option<&'a Definition> {
    let reaching = definitions.iter().copied().filter(|it| it.reach.contains(&offset));
    reaching.min_by_key(|it| (it.name.start != offset, it.reach.len()))
}

fn ops(cx: &Context) -> impl Iterator<Item = &OpDef> {
    cx.dialects().for_each(|dialect| _ = cx.dialect(&dialect.name));
    cx.op_defs()
}
