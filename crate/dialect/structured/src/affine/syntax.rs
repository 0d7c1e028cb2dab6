//! The two ways to write a map with its operands: `#map(%i)[%n]`, and `%i + symbol(%n)`.

use std::cell::RefCell;

use irlab_ir::affine::{AffineExpr, Variable};
use irlab_kit::prelude::*;

use super::Applied;
use super::applied::Inputs;

/// `(%i)[%n]`, for a map or set of so many dimensions and symbols.
pub fn parse_operands(p: &mut Parser, dims: u32, symbols: u32, values: &mut List<Value>) -> Result {
    let start = p.span();
    let given_dims = p.operands_in("(", ")")?;
    let given_symbols = if p.at("[") { p.operands_in("[", "]")? } else { List::new() };
    for (noun, given, wanted) in [("dim", given_dims, dims), ("symbol", given_symbols, symbols)] {
        ensure!(
            given.len() == wanted as usize,
            at p.span_since(start),
            "the {} operand count is {}, but must match that of the map or set, {}",
            noun,
            given.len(),
            wanted
        );
        p.resolve_alike(&given, p.cx.index_type(), values)?;
    }
    Ok(())
}

/// `#map(%i)[%n]`
pub fn parse_applied(p: &mut Parser) -> Result<Applied> {
    let start = p.span();
    let attr = p.attr()?;
    let Some(map) = Map::decode(p.cx, attr) else {
        bail!(at p.span_since(start), "expected an affine map, not {}", attr)
    };
    let mut applied = Applied::new(map, &[]);
    parse_operands(p, map.dims, map.symbols, &mut applied.operands)?;
    Ok(applied)
}

pub fn print_applied(p: &mut Printer, attr: Attr, dims: u32, operands: &[Value]) {
    let (dims, symbols) = operands.split_at(dims as usize);
    p.put(attr).put("(").put(dims).put(")");
    if !symbols.is_empty() {
        p.put("[").put(symbols).put("]");
    }
}

/// Expressions of values between brackets, or without those just one. The first mention of a value
/// among them says whether it is a symbol.
pub fn parse_exprs(
    p: &mut Parser,
    brackets: Option<[&str; 2]>,
    inputs: &mut Inputs,
) -> Result<Vec<AffineExpr>> {
    let mut named: Vec<(Operand, bool)> = Vec::new();
    let mut variable = |r: &mut _| {
        let is_symbol = Reader::eat(r, "symbol");
        if is_symbol {
            r.expect("(")?;
        }
        let operand = r.operand()?;
        if is_symbol {
            r.expect(")")?;
        }
        let index = named.iter().position(|(other, _)| other.is_same(operand)).unwrap_or_else(|| {
            named.push((operand, is_symbol));
            named.len() - 1
        }) as u32;
        Ok(if named[index as usize].1 { Variable::Symbol(index) } else { Variable::Dim(index) })
    };
    let exprs = match brackets {
        Some([open, close]) => p.list(open, close, |r| r.affine_expr(&mut variable))?.into_vec(),
        None => vec![p.affine_expr(&mut variable)?],
    };
    let mut variables = Vec::new();
    for (operand, is_symbol) in named {
        variables.push(inputs.find_or_add(p.resolve(operand, p.cx.index_type())?, !is_symbol));
    }
    let renumber = |(Variable::Dim(index) | Variable::Symbol(index))| variables[index as usize].clone();
    Ok(exprs.iter().map(|expr| expr.substitute(&renumber)).collect())
}

/// `[%i + 1, symbol(%n)]`
pub fn parse_subscripts(p: &mut Parser) -> Result<Applied> {
    let mut inputs = Inputs::default();
    let results = parse_exprs(p, Some(["[", "]"]), &mut inputs)?;
    Ok(inputs.finish(results))
}

pub fn print_exprs(p: &mut Printer, applied: &Applied, exprs: &[AffineExpr]) {
    p.each(exprs, |p, expr| {
        let mut text = String::new();
        let variables = RefCell::new(List::new());
        let _ = expr.write(&mut text, &|variable, out| {
            variables.borrow_mut().push(applied.operand(variable));
            out.write_str(if matches!(variable, Variable::Dim(_)) { "%" } else { "symbol(%)" })
        });
        let mut variables = variables.into_inner().into_iter();
        for part in text.split('%') {
            p.put(part);
            if let Some(value) = variables.next() {
                p.put(value);
            }
        }
    });
}

/// `%m[%i + 1, symbol(%n)]`
pub fn print_element(p: &mut Printer, memref: Value, subscripts: &Applied) {
    p.put(memref).put("[");
    print_exprs(p, subscripts, &subscripts.map.results);
    p.put("]");
}
