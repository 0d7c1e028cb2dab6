//! Decides which values in the text of a foreign op are operands, and which are the arguments of
//! its regions.

use irlab_ir::{List, Result, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::foreign::Scan;
use super::text::Piece;
use crate::read::Cursor;
use crate::{Argument, Operand, Parser, Token};

/// A value's name in foreign text, and what stands around it.
pub(super) struct Mention<'c> {
    pub operand: Operand<'c>,
    /// Its place among the pieces.
    pub piece: usize,
    pub previous: &'c str,
    pub next: Cursor,
    /// Whether `=` follows.
    pub is_bound: bool,
    pub is_in_parentheses: bool,
}

#[derive(Default)]
pub(super) struct Header<'c> {
    /// Those since the last region.
    mentions: Vec<Mention<'c>>,
    binds: bool,
    /// Those of the last region that declared any. Later regions have them too.
    pub arguments: Vec<Argument<'c>>,
}

impl<'c> Header<'c> {
    pub fn mention(&mut self, mention: Mention<'c>) {
        self.binds |= mention.is_bound;
        self.mentions.push(mention);
    }

    /// Whether there was a `%name =` since the last region.
    pub fn binds(&self) -> bool {
        self.binds
    }
}

impl<'c> Parser<'c> {
    /// Whether the op is like a function: it names a symbol, in a module or where no value is in scope.
    pub(super) fn is_definition(&self, scan: &Scan) -> bool {
        !scan.text.symbols.is_empty()
            && scan.state.results.is_empty()
            && (scan.is_in_module || self.values.mark() == 0)
    }

    /// Gives each mention since the last region its meaning. They `may_declare` the arguments of a
    /// region that is next.
    pub(super) fn settle_mentions(&mut self, scan: &mut Scan<'c>, may_declare: bool) -> Result {
        let is_definition = self.is_definition(scan);
        let mut arguments = Vec::new();
        let mut declared = FxHashMap::default();
        let mentions = std::mem::take(&mut scan.header.mentions);
        scan.header.binds = false;
        for mention in &mentions {
            let Operand { name, span, .. } = mention.operand;
            let has_number = span.range().len() > name.len();
            // Between two regions, `(%x: i32)` is the signature of the second.
            let is_signature = may_declare
                && !scan.state.regions.is_empty()
                && mention.is_in_parentheses
                && self.text_of(mention.next) == ":";
            if has_number || self.values.is_defined(name) && !is_signature || declared.contains_key(name) {
                continue;
            }
            let is_parameter =
                is_definition && mention.is_in_parentheses && self.text_of(mention.next) == ":";
            if may_declare && self.declares(mention) {
                declared.insert(name, Piece::Argument(arguments.len() as u32));
                let ty = if is_parameter { self.type_after(mention.next) } else { None };
                let ty = ty.unwrap_or_else(|| self.cx.unknown_type());
                arguments.push(Argument {
                    name: mention.operand,
                    ty,
                    attributes: List::new(),
                    location: None,
                });
            } else if is_parameter && mention.previous != ":" {
                // Without a body, a parameter is only a word.
                declared.insert(name, Piece::Text(self.cx.name(name)));
            }
        }
        for Mention { operand, piece, .. } in mentions {
            match declared.get(operand.name).filter(|_| operand.number == 0) {
                Some(&meaning) => scan.text.pieces[piece] = meaning,
                None => scan.state.operands.push(self.resolve_untyped(operand)?),
            }
        }
        if !arguments.is_empty() {
            scan.header.arguments = arguments;
        }
        Ok(())
    }

    /// Whether the mention of a new name before a region gives that an argument.
    fn declares(&mut self, mention: &Mention<'c>) -> bool {
        if mention.previous == "=" {
            return false;
        }
        let is_typed = self.text_of(mention.next) == ":";
        let is_typed_and_bound = is_typed && self.text_of(self.after(self.after(mention.next))) == "=";
        let may_be_new = mention.is_in_parentheses || mention.previous == "as";
        mention.is_bound
            || is_typed_and_bound
            || is_typed && mention.is_in_parentheses
            || may_be_new && !self.is_defined_later(mention.operand.name)
    }

    fn type_after(&mut self, colon: Cursor) -> Option<Type> {
        let start = self.after(colon);
        let resume = std::mem::replace(&mut self.cursor, start);
        let ty = self.ty().ok();
        self.cursor = resume;
        ty
    }

    /// Whether a foreign region around the cursor has a result of this name. It may be a graph.
    fn is_defined_later(&mut self, name: &'c str) -> bool {
        if self.leniency.open_regions.is_empty() {
            return false;
        }
        let results = self.leniency.results.take().unwrap_or_else(|| self.all_results());
        let is_found = self.leniency.open_regions.iter().any(|&open| results.contains(&(open, name)));
        self.leniency.results = Some(results);
        is_found
    }

    fn all_results(&self) -> FxHashSet<(usize, &'c str)> {
        let mut results = FxHashSet::default();
        let mut braces = Vec::new();
        let mut cursor = Cursor::at(self.source, 0);
        let mut previous = "";
        let mut names_end = 0;
        while cursor.token != Token::End {
            let text = self.text_of(cursor);
            if previous != "," && self.is_first_on_line(cursor) {
                names_end = self.name_after_results(cursor).map_or(names_end, |name| name.start);
            }
            match text {
                "{" => braces.push(cursor.start),
                "}" => {
                    braces.pop();
                }
                _ if cursor.start < names_end => results.extend(braces.last().map(|&open| (open, text))),
                _ => {}
            }
            cursor = self.after(cursor);
            previous = text;
        }
        results
    }
}
