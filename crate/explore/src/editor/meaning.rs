//! What a token stands for.

use std::ops::Range;

use irlab_engine::execute;
use irlab_ir::{Id, OpDef, Value, message};
use irlab_run::{Program, Purpose};
use irlab_syntax::{Definition, Format, Token, render};

use super::Reading;
use crate::running::limits;

const MAX_USES: usize = 2000;
const MAX_HELD_BYTES: usize = 400;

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

}

fn place(range: &Range<usize>) -> [usize; 2] {
    [range.start, range.end]
}

impl Reading<'_> {
    pub fn meaning(&self, offset: usize) -> Option<Meaning> {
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
                let definition = self.symbols.definitions.get(&at)?;
                let is_same = |(at, _): &(usize, _)| self.symbols.definitions.get(at) == Some(definition);
                mentions =
                    self.tokens.iter().enumerate().filter(is_same).map(|(_, (_, range))| range).collect();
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
                let format = || def.interfaces.get().map(|Format(format)| format.to_string());
                let syntax = crate::examples::example_of(&def.name).or_else(format);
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

    pub fn held(&self, offset: usize, function: &str, arguments: &str) -> Option<String> {
        let ir = &*self.ir;
        let [start, _] = self.meaning(offset)?.definition?;
        let (first, count) =
            self.index.definitions.iter().find(|definition| definition.name.start == start)?.values?;
        let root = self.root.filter(|&root| irlab_ir::verify(ir, root).is_empty())?;
        let held = |at: usize| {
            let program = Program::compile(
                ir,
                root,
                Purpose::Run { watched: Some(Value::from_index(first.index() + at)) },
            );
            let (value, form) =
                execute::call(ir, &program, &program, function, arguments, limits()).watched?;
            Some(irlab_run::show(&value, &form))
        };
        let texts = (0..count.min(4) as usize).map(held).collect::<Option<Vec<_>>>()?;
        Some(irlab_run::cut_short(texts.join(", "), MAX_HELD_BYTES))
    }

    fn op_def(&self, name: &str) -> Option<&OpDef> {
        let kind = ["", "func.", "builtin."]
            .into_iter()
            .find_map(|dialect| self.ir.registered_op(&[dialect, name].concat()));
        kind.map(|kind| kind.def(&self.ir))
    }

    /// Whether the token with this index follows the start of its line, a brace or the names of results.
    pub fn may_start_op(&self, at: usize) -> bool {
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

    pub fn types(&self, definition: &Definition) -> Option<String> {
        let ir = &*self.ir;
        let (first, count) = definition.values?;
        let types = (0..count.min(16) as usize).map(|at| Value::from_index(first.index() + at).ty(ir));
        let texts = types.map(|ty| {
            (!ty.is::<irlab_ir::builtin::UnknownType>(ir)).then(|| render(ir, &message!("{}", ty)))
        });
        Some(texts.collect::<Option<Vec<_>>>()?.join(", ").replace('`', ""))
    }

    fn role(&self, definition: &Definition) -> Option<String> {
        let ir = &*self.ir;
        let (value, _) = definition.values?;
        Some(match value.defining_op(ir) {
            Some(op) => format!("From `{}`.", op.name(ir)),
            None => format!("Argument {} of its block.", value.position(ir)),
        })
    }
}

/// Of the definitions of one name, the one that it means at `offset`.
fn innermost<'a>(definitions: &[&'a Definition], offset: usize) -> Option<&'a Definition> {
    let reaching = definitions.iter().copied().filter(|it| it.reach.contains(&offset));
    reaching.min_by_key(|it| (it.name.start != offset, it.reach.len()))
}
