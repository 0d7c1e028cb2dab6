//! The parts of the syntax that no format can say.

use irlab_syntax::{CustomDirectives, Syntax};

use super::*;

/// `all`, `1, -1` or `except(0)`, for the three properties of a list of positions, which are an op's first.
pub const POSITIONS: Syntax = Syntax {
    parse: |p, state| {
        let cx = p.cx;
        let is_all = p.eat("all");
        let is_inverted = !is_all && p.eat("except");
        let positions = match (is_all, is_inverted) {
            (true, _) => List::new(),
            (_, true) => p.list("(", ")", |r| r.integer())?,
            _ => p.separated(|r| r.integer())?,
        };
        state.properties[0] = Some(cx.int_array(64, positions));
        state.properties[1] = is_inverted.then(|| Flag.into_attr(cx));
        state.properties[2] = is_all.then(|| Flag.into_attr(cx));
        Ok(())
    },
    print: |p, ir, op| {
        let (positions, is_inverted, is_all) = position_list(ir, op);
        match (is_all, is_inverted) {
            (true, _) => p.put("all"),
            (_, true) => p.put("except(").put(positions).put(")"),
            _ => p.put(positions),
        };
    },
};

pub const WITH_POSITIONS: CustomDirectives = CustomDirectives(&[("Positions", POSITIONS)]);

fn position_list(ir: &Ir, op: Op) -> (List<i64>, bool, bool) {
    let properties = op.properties(ir);
    (
        properties[0].and_then(|list| I64Array::decode(ir, list)).unwrap_or_default(),
        properties[1].is_some(),
        properties[2].is_some(),
    )
}

pub fn verify_positions(ir: &Ir, op: Op) -> Result {
    let (positions, is_inverted, is_all) = position_list(ir, op);
    ensure!(
        !is_all || !is_inverted && positions.is_empty(),
        "cannot request both `all` and specific or inverted values"
    );
    ensure!(
        is_all || !positions.is_empty(),
        "must request specific values in the list if `all` is not specified"
    );
    ensure!(
        (0..positions.len()).all(|at| !positions[..at].contains(&positions[at])),
        "expected the listed values to be unique"
    );
    Ok(())
}

/// The positions among so many that an op lists. A negative one counts from the end.
pub fn positions(ir: &Ir, op: Op, length: usize) -> Outcome<List<usize>> {
    let (listed, is_inverted, is_all) = position_list(ir, op);
    let mut positions = List::new();
    for given in listed {
        let position = if given < 0 { given + length as i64 } else { given };
        demand!(
            (0..length as i64).contains(&position),
            "position overflow: {} is not among the {} that there are",
            given,
            length
        );
        demand!(!positions.contains(&(position as usize)), "repeated position {}", position);
        positions.push(position as usize);
    }
    Ok(if is_all || is_inverted {
        (0..length).filter(|at| !positions.contains(at)).collect()
    } else {
        positions
    })
}

/// `: (a, b) -> c`, for these operands.
pub fn parse_signature<'c>(p: &mut Parser<'c>, state: &mut OpState, operands: &[Operand<'c>]) -> Result {
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    state.results = results;
    p.resolve_all(operands, &inputs, &mut state.operands)
}

pub fn print_signature(p: &mut Printer, ir: &Ir, op: Op) {
    p.put(" : ").signature(&ir.types(op.operand_slice(ir)), &op.result_types(ir));
}

/// The same, or `: a, b` for an op without results.
pub fn parse_types<'c>(p: &mut Parser<'c>, state: &mut OpState, operands: &[Operand<'c>]) -> Result {
    p.expect(":")?;
    let (inputs, results) =
        if p.at("(") { p.function_type()? } else { (p.separated(|r| r.ty())?, List::new()) };
    state.results = results;
    p.resolve_all(operands, &inputs, &mut state.operands)
}

pub fn print_types(p: &mut Printer, ir: &Ir, op: Op) {
    if op.results(ir).len() == 0 {
        p.put(" : ").put(ir.types(op.operand_slice(ir)));
    } else {
        print_signature(p, ir, op);
    }
}

/// `failures(propagate)`
pub fn parse_failures(p: &mut Parser, state: &mut OpState) -> Result {
    p.expect("failures")?;
    p.expect("(")?;
    let mode =
        p.keyword_of(&[Failures::Propagate, Failures::Suppress].map(|mode| (mode.keyword(), mode as i64)))?;
    state.set(p.cx, "failure_propagation_mode", p.cx.int_attr(p.cx.int_type(32), mode));
    p.expect(")")
}

pub fn print_failures(p: &mut Printer, mode: Failures) {
    p.put(" failures(").put(mode.keyword()).put(")");
}

/// `attributes {…} {…}`
pub fn parse_body(p: &mut Parser, state: &mut OpState) -> Result {
    p.keyword_attr_dict(state)?;
    p.terminated_region(state, &[])
}

pub fn print_body(p: &mut Printer, ir: &Ir, op: Op) {
    p.keyword_attr_dict(op, &["failure_propagation_mode"])
        .put(" ")
        .region(op.regions(ir)[0], RegionStyle::Custom);
}
