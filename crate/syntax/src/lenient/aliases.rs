//! Foreign text may name aliases and resources. They are printed with it, as they were written.

use irlab_ir::builtin::{OpaqueAttr, OpaqueType, SourceAlias, SymbolRefAttr};
use irlab_ir::{Context, Declared, Element, Ir, List, Name, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::text::{ForeignText, Piece};
use crate::{Parser, Token, lexer};

impl Parser<'_> {
    pub(super) fn keep_alias_definitions(&mut self) {
        let cx = self.cx;
        let mut definitions = Vec::from_iter(self.read_aliases());
        definitions.sort_by_cached_key(|(_, range, _)| range.start);
        let keep = |(name, range, value): (&str, std::ops::Range<usize>, Element)| SourceAlias {
            name: cx.name(name),
            definition: cx.name(self.source[range].replace("\r\n", "\n")),
            value,
        };
        cx.resources().borrow_mut().aliases = Some(definitions.into_iter().map(keep).collect());
    }
}

/// What the foreign text in an op names.
#[derive(Default)]
pub(crate) struct KeptAliases {
    /// In the order of the source, so each follows those that it uses.
    pub aliases: Vec<SourceAlias>,
    pub resources: Vec<Name>,
}

impl KeptAliases {
    /// `None` unless the source had foreign ops.
    pub fn of(ir: &Ir, root: Op) -> Option<Self> {
        let resources = ir.resources().borrow();
        let all = resources.aliases.as_ref()?;
        let mut unused =
            FxHashMap::from_iter(all.iter().map(|alias| (alias.name.bytes(ir), alias.definition)));
        let mut texts = texts(ir, root);
        let mut kept = Self::default();
        while let Some(text) = texts.pop() {
            let text = text.text(ir);
            let mut before = ["", ""];
            let mut end = 0;
            while let (token, start, token_end) = lexer::next(&text, end)
                && token != Token::End
            {
                let word = &text[start..token_end];
                if matches!(token, Token::Hash | Token::Bang) {
                    texts.extend(unused.remove(word.as_bytes()));
                } else if before == ["dense_resource", "<"] {
                    kept.resources.push(ir.name(word.trim_matches('"')));
                }
                before = [before[1], word];
                end = token_end;
            }
        }
        kept.aliases.extend(all.iter().filter(|alias| !unused.contains_key(alias.name.bytes(ir))));
        kept.resources.sort_by_cached_key(|key| key.bytes(ir));
        Some(kept)
    }
}

/// All text in the ops, types and attributes of `root` that irlab does not understand.
fn texts(ir: &Ir, root: Op) -> Vec<Name> {
    let mut texts = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = Vec::new();
    for op in root.pre_order(ir) {
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        let values = op.results(ir).chain(blocks.flat_map(|block| block.arguments(ir)));
        pending.extend(values.map(|value| Element::Type(value.ty(ir))));
        pending.extend(
            op.properties(ir).iter().chain([&op.dictionary(ir)]).flatten().map(|&a| Element::Attr(a)),
        );
        while let Some(element) = pending.pop() {
            if seen.insert(element) {
                element.each_element(ir, &mut |inner| pending.push(inner));
                own_texts(ir, element, &mut texts);
            }
        }
    }
    texts
}

/// The symbols that a type or an attribute mentions in text that irlab does not understand, or through the
/// aliases in that text.
pub fn symbols_in_text(cx: &Context, element: Element) -> Vec<&SymbolRefAttr> {
    let mut texts = Vec::new();
    own_texts(cx, element, &mut texts);
    let mut references: Vec<SymbolRefAttr> = Vec::new();
    let mut followed = FxHashSet::default();
    while let Some(text) = texts.pop() {
        let text = text.text(cx);
        let mut end = 0;
        let mut symbol_end = None;
        while let (token, start, token_end) = lexer::next(&text, end)
            && token != Token::End
        {
            let word = &text[start..token_end];
            if token == Token::Symbol {
                let name = cx.name(word[1..].trim_matches('"'));
                let is_nested = symbol_end.is_some_and(|symbol_end| text[symbol_end..start].trim() == "::");
                match references.last_mut().filter(|_| is_nested) {
                    Some(outer) => outer.nested.push(name),
                    None => references.push(SymbolRefAttr { root: name, nested: List::new() }),
                }
                symbol_end = Some(token_end);
            } else if matches!(token, Token::Hash | Token::Bang)
                && !word.contains('.')
                && followed.insert(cx.name(word))
            {
                let resources = cx.resources().borrow();
                let alias =
                    resources.aliases.iter().flatten().find(|alias| alias.name.bytes(cx) == word.as_bytes());
                texts.extend(alias.map(|alias| alias.definition));
            }
            end = token_end;
        }
    }
    references.into_iter().filter_map(|reference| reference.intern(cx).get(cx)).collect()
}

fn own_texts(cx: &Context, element: Element, texts: &mut Vec<Name>) {
    match element {
        Element::Type(ty) => texts.extend(ty.get::<OpaqueType>(cx).map(|opaque| opaque.data)),
        Element::Attr(attr) => {
            texts.extend(attr.get::<OpaqueAttr>(cx).map(|opaque| opaque.data));
            for piece in attr.get::<ForeignText>(cx).into_iter().flat_map(|text| &text.pieces) {
                if let &Piece::Text(text) = piece {
                    texts.push(text);
                }
            }
        }
    }
}
