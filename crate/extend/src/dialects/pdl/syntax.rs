//! The syntax that no format can give.

use irlab_kit::prelude::*;

use super::types::{RangeType, element};
use super::{Handle, OperationOp, RangeOp, ResultsOp};
use crate::dialects::meta;

/// `%a, %b : !pdl.value, !pdl.value`. Gives their number.
fn parse_typed(p: &mut Parser, state: &mut OpState) -> Result<usize> {
    let operands = p.operands()?;
    p.expect(":")?;
    let types = p.separated(|r| r.ty())?;
    p.resolve_all(&operands, &types, &mut state.operands)?;
    Ok(types.len())
}

fn parse_group(p: &mut Parser, state: &mut OpState) -> Result<usize> {
    p.expect("(")?;
    let size = parse_typed(p, state)?;
    p.expect(")")?;
    Ok(size)
}

fn print_typed(p: &mut Printer, ir: &Ir, open: &str, values: &[Value], close: &str) {
    if !values.is_empty() {
        p.put(open).put(values).put(" : ").put(ir.types(values)).put(close);
    }
}

/// `"a.b"(%x : !pdl.value) {"name" = %a} -> (%t : !pdl.type)`
pub fn parse_operation(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    if p.token() == Token::String {
        state.set(cx, "opName", cx.string_attr(cx.name(p.string()?)));
    }
    let values = if p.at("(") { parse_group(p, state)? } else { 0 };
    let attributes = meta::parse_attributes(p, state, Handle::Attr.ty(cx))?;
    let types = if p.eat("->") { parse_group(p, state)? } else { 0 };
    state.set(
        cx,
        irlab_ir::OPERAND_SIZES,
        cx.int_array(32, [values, attributes, types].map(|size| size as i64)),
    );
    state.results.push(Handle::Op.ty(cx));
    p.attr_dict(state)
}

pub fn print_operation(p: &mut Printer, ir: &Ir, op: OperationOp) {
    if let Some(name) = op.op_name(ir) {
        p.put(" ").put(ir.string_attr(name));
    }
    print_typed(p, ir, "(", &op.values(ir), ")");
    meta::print_attributes(p.put(" "), " ", &op.attribute_names(ir), &op.attribute_values(ir));
    print_typed(p, ir, " -> (", &op.types(ir), ")");
    p.attr_dict(op.op(), &["opName", "attributeValueNames"]);
}

/// `of %op`, or `1 of %op -> !pdl.value`
pub fn parse_results(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let has_index = !p.at("of");
    if has_index {
        state.set(cx, "index", p.attr_of_type(cx.int_type(32))?);
    }
    p.expect("of")?;
    let source = p.operand()?;
    state.operands.push(p.resolve(source, Handle::Op.ty(cx))?);
    if has_index {
        p.expect("->")?;
        state.results.push(p.ty()?);
    } else {
        state.results.push(Handle::Values.ty(cx));
    }
    p.attr_dict(state)
}

pub fn print_results(p: &mut Printer, ir: &Ir, op: ResultsOp) {
    match op.index(ir) {
        Some(index) => {
            p.put(" ").put(index).put(" of ").put(op.source(ir)).put("  -> ").put(op.value(ir).ty(ir))
        }
        None => p.put(" of ").put(op.source(ir)).put(" "),
    }
    .attr_dict(op.op(), &["index"]);
}

/// `%a, %b : !pdl.value, !pdl.range<value>`, or `: !pdl.range<type>` for an empty one
pub fn parse_range(p: &mut Parser, state: &mut OpState) -> Result {
    let ty = if p.eat(":") {
        p.ty()?
    } else {
        parse_typed(p, state)?;
        let first = state.operands[0].ty(p.builder());
        RangeType { element: element(p.cx, first) }.checked(p.cx)?
    };
    state.results.push(ty);
    p.attr_dict(state)
}

pub fn print_range(p: &mut Printer, ir: &Ir, op: RangeOp) {
    print_typed(p, ir, " ", &op.parts(ir), " ");
    if op.parts(ir).is_empty() {
        p.put(" : ").put(op.result(ir).ty(ir));
    }
    p.attr_dict(op.op(), &[]);
}
