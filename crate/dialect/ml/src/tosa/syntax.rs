//! The syntax of the ops that write a mode as a keyword: `%x {axis = 0 : i32, nan_mode = IGNORE} : types`.

use irlab_kit::declare::records::Record;
use irlab_kit::prelude::*;
use irlab_syntax::Evolving;

use super::rules::{BlockSize, NanMode, NanModeAttr, ResizeMode, RoundingMode};

families! {
    /// Has a mode among its attributes.
    WithKeywords { syntax: (parse, print) }

    /// Takes a maximum or a minimum.
    WithNanMode: WithKeywords { properties: { nan_mode: NanModeAttr } }
}

/// The modes used to be strings.
pub const EVOLVING: Evolving = Evolving(|cx, attr| mode_named(cx, &attr.string(cx)?.text(cx)));

fn mode_named(cx: &Context, keyword: &str) -> Option<Attr> {
    let kinds =
        [NanMode::SCHEMA.name, RoundingMode::SCHEMA.name, ResizeMode::SCHEMA.name, BlockSize::SCHEMA.name];
    kinds.into_iter().find_map(|kind| Record::from_keyword(cx, kind, keyword))
}

pub fn ignores_nan(ir: &Ir, op: impl Into<Op>) -> bool {
    op.into().property::<NanModeAttr>(ir, "nan_mode") == Some(NanMode::Ignore)
}

fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let operands = p.operands()?;
    let mut names = List::new();
    if p.at("{") {
        p.each_in("{", "}", |p| {
            let span = p.span();
            let name = cx.name(p.word_or_string("the name of an attribute")?);
            ensure!(!names.contains(&name), at span, "duplicate key `{}` in a dictionary", name);
            names.push(name);
            let value = if p.eat("=") { parse_value(p, name)? } else { UnitAttr {}.intern(cx) };
            state.set(cx, name.bytes(cx), value);
            Ok(())
        })?;
    }
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    state.results = results;
    p.resolve_all(&operands, &inputs, &mut state.operands)
}

fn parse_value(p: &mut Parser, name: Name) -> Result<Attr> {
    // MLIR 22 takes a string for `nan_mode`, though not for the other modes.
    let word = if name.bytes(p.cx) == b"nan_mode" { p.text().trim_matches('"') } else { p.text() };
    let Some(mode) = mode_named(p.cx, word) else { return p.attr() };
    p.bump();
    Ok(mode)
}

fn print(p: &mut Printer, ir: &Ir, op: Op) {
    p.put(" ").put(op.operands(ir));
    let mut entries =
        Vec::from_iter(op.attributes(ir).iter().map(|&(name, value)| (name.bytes(ir), value, false)));
    for (property, &value) in op.def(ir).properties.iter().zip(op.properties(ir)) {
        entries.extend(
            value
                .filter(|&value| Some(value) != property.default(ir))
                .map(|value| (property.name.as_bytes(), value, true)),
        );
    }
    entries.sort_by_cached_key(|entry| entry.0);
    if !entries.is_empty() {
        p.put(" {").each(entries, |p, (name, value, is_property)| {
            p.word_or_string(name).text(" = ");
            match value.get::<Record>(ir).and_then(|record| record.keyword(ir)).filter(|_| is_property) {
                Some(keyword) => p.put(keyword),
                None => p.put(value),
            };
        });
        p.put("}");
    }
    p.put(" : ").signature(&ir.types(op.operand_slice(ir)), &op.result_types(ir));
}
