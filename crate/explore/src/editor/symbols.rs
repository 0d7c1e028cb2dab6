//! Which op each `@name` of a text stands for. As in the verifier, a reference is looked up in the nearest
//! symbol table, and each further part of it in the table that the part before names. It goes by where ops
//! stand in the text, since broken text gives no whole tree.

use std::ops::Range;

use irlab_ir::{Ir, Op, Trait};
use irlab_syntax::{Token, unescape};
use rustc_hash::FxHashMap;

/// An op, as its place among the ops in the order of the text. `None` is the file itself.
type Table = Option<usize>;

#[derive(Default)]
pub(super) struct SymbolUses {
    /// For the index of each token that names a symbol, where that symbol is defined.
    pub definitions: FxHashMap<usize, Range<usize>>,
}

struct Resolver<'a> {
    ir: &'a Ir<'a>,
    ops: Vec<&'a (Op, Range<usize>)>,
    parents: Vec<Table>,
    /// The op and the place of each symbol.
    symbols: FxHashMap<(Table, Vec<u8>), (usize, Range<usize>)>,
}

fn name_of(token: &str) -> Vec<u8> {
    if token.starts_with("@\"") { unescape(&token[1..]).into() } else { token.as_bytes()[1..].into() }
}

impl SymbolUses {
    pub fn new(text: &str, ir: &Ir, ops: &[(Op, Range<usize>)], tokens: &[(Token, Range<usize>)]) -> Self {
        let mut ops = Vec::from_iter(ops);
        ops.sort_by_cached_key(|(_, range)| range.start);
        let mut resolver = Resolver { ir, ops, parents: Vec::new(), symbols: FxHashMap::default() };
        let owners = resolver.find_owners(tokens);

        let mut uses = Self::default();
        let mut first_mentions = FxHashMap::default();
        for &(token, owner) in owners.iter().rev() {
            first_mentions.insert(owner, token);
        }
        for at in 0..resolver.ops.len() {
            let mention = first_mentions.get(&Some(at)).map(|&token| (token, tokens[token].1.clone()));
            let mentioned = mention.as_ref().map(|(_, range)| name_of(&text[range.clone()]));
            // A definition has its name right after words, as in `tt.func public @name`.
            let follows_word =
                |(token, _): &(usize, _)| tokens[..*token].last().is_some_and(|(it, _)| *it == Token::Word);
            let declared = mentioned.clone().filter(|_| mention.as_ref().is_some_and(follows_word));
            let Some(name) = resolver.defined_name(at, declared) else { continue };
            let own = mention.filter(|_| mentioned.as_ref() == Some(&name));
            // In generic form the name is a string, and the op's own name stands for it.
            let op_name =
                &tokens[tokens.partition_point(|(_, range)| range.start < resolver.ops[at].1.start)].1;
            let place = own.as_ref().map_or(op_name, |(_, range)| range).clone();
            uses.definitions.extend(own);
            resolver.symbols.entry((resolver.parents[at], name)).or_insert((at, place));
        }

        let mut last: Option<usize> = None;
        for (token, owner) in owners {
            let name = name_of(&text[tokens[token].1.clone()]);
            let is_nested =
                token > 2 && tokens[token - 2..token].iter().all(|(_, range)| &text[range.clone()] == ":");
            let found = if is_nested {
                last.and_then(|table| resolver.symbols.get(&(Some(table), name)))
            } else {
                resolver.look_up(owner, name)
            };
            last = found.map(|(op, _)| *op);
            if let Some((_, place)) = found {
                uses.definitions.entry(token).or_insert_with(|| place.clone());
            }
        }
        uses
    }
}

impl Resolver<'_> {
    /// Notes each op's parent, and gives the index of each symbol token with the innermost op around it.
    fn find_owners(&mut self, tokens: &[(Token, Range<usize>)]) -> Vec<(usize, Table)> {
        let mut owners = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for (index, (token, range)) in tokens.iter().enumerate() {
            while open.pop_if(|at| self.ops[*at].1.end <= range.start).is_some() {}
            while self.ops.get(self.parents.len()).is_some_and(|(_, op)| op.start <= range.start) {
                self.parents.push(open.last().copied());
                open.push(self.parents.len() - 1);
            }
            if *token == Token::Symbol {
                owners.push((index, open.last().copied()));
            }
        }
        self.ops.truncate(self.parents.len());
        owners
    }

    fn is_table(&self, at: usize) -> bool {
        self.ops[at].0.has(self.ir, Trait::SymbolTable)
    }

    /// A foreign op is taken to define the first symbol that it mentions, if it has a body or stands in a table.
    fn defined_name(&self, at: usize, mentioned: Option<Vec<u8>>) -> Option<Vec<u8>> {
        let op = self.ops[at].0;
        if let Some(name) = op.symbol_name(self.ir) {
            return Some(name.bytes(self.ir).into());
        }
        let may_define =
            !op.regions(self.ir).is_empty() || self.parents[at].is_none_or(|at| self.is_table(at));
        mentioned.filter(|_| {
            may_define && !op.def(self.ir).is_registered() && op.results(self.ir).next().is_none()
        })
    }

    /// A foreign op on the way may or may not be a table, so it is searched and then passed.
    fn look_up(&self, mut table: Table, name: Vec<u8>) -> Option<&(usize, Range<usize>)> {
        let mut key = (table, name);
        while let Some(at) = table {
            let is_foreign = !self.ops[at].0.def(self.ir).is_registered();
            if self.is_table(at) || is_foreign && self.symbols.contains_key(&key) {
                break;
            }
            table = self.parents[at];
            key.0 = table;
        }
        self.symbols.get(&key)
    }
}
