//! Parts of the syntax that several ops have.

use irlab_base::cf::Target;
use irlab_ir::Spelling;
use irlab_kit::declare::records::Record;
use irlab_kit::prelude::*;

use super::Linkage;

/// Reads the keywords that stand for the named properties, each if it is there: `internal hidden`.
pub fn parse_keywords(p: &mut Parser, state: &mut OpState, names: &[&str]) {
    let cx = p.cx;
    let def = state.kind.def(p.cx);
    for &name in names {
        let Some(index) = def.property_index(name.as_bytes()).filter(|_| p.token() == Token::Word) else {
            continue;
        };
        state.properties[index] = match def.properties[index].rule.spelling {
            Spelling::Parameters(kind) => Record::from_keyword(cx, kind, p.text()),
            Spelling::Keyword(width, cases) => {
                cases.iter().find(|case| p.at(case.0)).map(|case| cx.int_attr(cx.int_type(width), case.1))
            }
            _ => p.at(name.trim_end_matches('_')).then(|| UnitAttr {}.intern(cx)),
        };
        if state.properties[index].is_some() {
            p.bump();
        }
    }
}

/// Prints the same, without those that have their default.
pub fn print_keywords(p: &mut Printer, ir: &Ir, op: Op, names: &[&str]) {
    let def = op.def(ir);
    for (name, index) in names.iter().filter_map(|name| Some((name, def.property_index(name.as_bytes())?))) {
        let property = &def.properties[index];
        let Some(value) = op.properties(ir)[index].filter(|&value| Some(value) != property.default(ir))
        else {
            continue;
        };
        let keyword = match property.rule.spelling {
            Spelling::Parameters(_) => value.get::<Record>(ir).and_then(|record| record.keyword(ir)),
            Spelling::Keyword(_, cases) => keyword_of(ir, cases, value),
            _ => Some(name.trim_end_matches('_')),
        };
        if let Some(keyword) = keyword.filter(|keyword| !keyword.is_empty()) {
            p.put(" ").put(keyword);
        }
    }
}

pub fn keyword_of(cx: &Context, cases: &[(&'static str, i64)], value: Attr) -> Option<&'static str> {
    let number = value.int(cx)?.to_i64()?;
    cases.iter().find(|case| case.1 == number).map(|case| case.0)
}

/// The keywords before the name of a global symbol, in their order.
const MODIFIERS: [&str; 6] = ["linkage", "visibility_", "thread_local_", "unnamed_addr", "constant", "CConv"];

/// `internal hidden @name`
pub fn parse_symbol(p: &mut Parser, state: &mut OpState) -> Result {
    parse_keywords(p, state, &MODIFIERS);
    if let Some(index) = state.kind.def(p.cx).property_index(b"unnamed_addr") {
        state.properties[index].get_or_insert_with(|| super::UnnamedAddr::Significant.into_attr(p.cx));
    }
    irlab_kit::function::parse_name(p, state)
}

/// Only a function leaves out the linkage `external`.
pub fn print_symbol(p: &mut Printer, ir: &Ir, op: Op) {
    let linkage = op.attribute(ir, "linkage").and_then(|attr| Linkage::decode(ir, attr));
    if linkage == Some("external") && !op.is::<super::Func>(ir) {
        p.put(" external");
    }
    print_keywords(p, ir, op, &MODIFIERS);
    if let Some(name) = op.symbol_name(ir) {
        p.put(" ").symbol_name(name);
    }
}

/// The properties that [`print_symbol`] shows, and these others.
pub fn shown_with_symbol(others: &[&'static str]) -> Vec<&'static str> {
    [&MODIFIERS, &["sym_name"][..], others].concat()
}

/// `comdat(@table::@selector)`, if it is next.
pub fn parse_comdat(p: &mut Parser, state: &mut OpState) -> Result {
    parse_parenthesized(p, "comdat", &mut |p| p.attr().map(|selector| state.set(p.cx, "comdat", selector)))
}

pub fn print_comdat(p: &mut Printer, ir: &Ir, op: Op) {
    if let Some(selector) = op.attribute(ir, "comdat") {
        p.put(" comdat(").put(selector).put(")");
    }
}

/// `keyword(…)`, if it is next.
pub fn parse_parenthesized(
    p: &mut Parser,
    keyword: &str,
    inside: &mut dyn FnMut(&mut Parser) -> Result,
) -> Result {
    if p.eat(keyword) {
        p.expect("(")?;
        inside(p)?;
        p.expect(")")?;
    }
    Ok(())
}

pub fn parse_type_property(p: &mut Parser, state: &mut OpState, name: &str) -> Result {
    state.set(p.cx, name, TypeAttr { value: p.ty()? }.checked(p.cx)?);
    Ok(())
}

/// `(%a, %b : i32, i64)`, or `()`.
pub fn parse_typed_values(p: &mut Parser) -> Result<List<Value>> {
    let mut values = List::new();
    p.expect("(")?;
    if !p.at(")") {
        let operands = p.operands()?;
        p.expect(":")?;
        let types = p.separated(|p| p.ty())?;
        p.resolve_all(&operands, &types, &mut values)?;
    }
    p.expect(")")?;
    Ok(values)
}

pub fn print_typed_values(p: &mut Printer, ir: &Ir, values: &[Value]) {
    p.put("(").put(values).put(if values.is_empty() { "" } else { " : " }).put(ir.types(values)).put(")");
}

/// `^block(%a : i32)`. It adds the successor and the operands, and gives the number of those.
pub fn parse_target(p: &mut Parser, state: &mut OpState) -> Result<i64> {
    state.successors.push(p.successor()?);
    let values = if p.at("(") { parse_typed_values(p)? } else { List::new() };
    state.operands.extend_from_slice(&values);
    Ok(values.len() as i64)
}

pub fn print_target(p: &mut Printer, ir: &Ir, Target { block, values }: &Target) {
    p.put(*block);
    if !values.is_empty() {
        print_typed_values(p, ir, values);
    }
}

/// `attr-dict : (i32, i32) -> i32`, after the operands.
pub fn parse_functional_end<'c>(p: &mut Parser<'c>, state: &mut OpState, operands: &[Operand<'c>]) -> Result {
    p.attr_dict(state)?;
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    state.results = results;
    p.resolve_all(operands, &inputs, &mut state.operands)
}

pub fn print_functional_end(p: &mut Printer, ir: &Ir, op: Op, elided: &[&str]) {
    p.attr_dict(op, elided).put(" : ").signature(&ir.types(op.operand_slice(ir)), &op.result_types(ir));
}

/// `[1, 2]`, of integers that fit in so many bits.
pub fn parse_integers(p: &mut Parser, width: u32) -> Result<List<i64>> {
    p.list("[", "]", |r| parse_signed(r, width))
}

pub fn parse_signed(r: &mut Reader, width: u32) -> Result<i64> {
    let start = r.span();
    let value = r.integer()?;
    ensure!(fits(value, width), at r.span_since(start), "this integer must fit in {} bits", width);
    Ok(value)
}

/// Whether a number fits in a signed integer of 1 to 64 bits.
pub fn fits(value: i64, width: u32) -> bool {
    matches!(value >> (width - 1), 0 | -1)
}
