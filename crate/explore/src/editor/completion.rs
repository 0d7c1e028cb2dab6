//! What could be typed at a place.

use irlab_ir::number::FloatFormat;
use irlab_ir::{Context, OpDef};
use irlab_syntax::{Definition, Token};

use super::Reading;

const MAX_VALUES: usize = 500;

records! {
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

impl Reading<'_> {
    pub fn completions(&self, offset: usize) -> Completions {
        let stem =
            self.text[..offset].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.$".contains(c));
        let from = stem.strip_suffix(['%', '^', '@', '#', '!']).unwrap_or(stem).len();
        let sigil = &self.text[from..stem.len()];
        let at = self.tokens.partition_point(|(_, range)| range.end <= from);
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
            "" if self.may_start_op(at) || self.text[before.end..from].contains('\n') => ops(&self.ir)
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
            let rest = &self.text[range.start..];
            let mut depth = 0;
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

fn ops(cx: &Context) -> impl Iterator<Item = &OpDef> {
    // A dialect defines its ops when it is first named.
    cx.load_dialects();
    cx.op_defs()
}
