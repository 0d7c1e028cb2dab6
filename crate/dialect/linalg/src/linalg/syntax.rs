//! The parts of the syntax that all structured ops share.

use irlab_ir::{OPERAND_SIZES, Role};
use irlab_kit::prelude::*;

use super::Structured;

/// `{…} ins(%a : t) outs(%b : t)`. Gives the number of inputs.
pub fn parse_operands(p: &mut Parser, state: &mut OpState) -> Result<usize> {
    p.attr_dict(state)?;
    if p.eat("ins") {
        p.typed_operands(&mut state.operands)?;
    }
    let inputs = state.operands.len();
    if p.eat("outs") {
        p.typed_operands(&mut state.operands)?;
    }
    if state.kind.def(p.cx).sizes_property(Role::Operand).is_some() {
        state.set(
            p.cx,
            OPERAND_SIZES,
            p.cx.int_array(32, [inputs as i64, (state.operands.len() - inputs) as i64]),
        );
    }
    Ok(inputs)
}

pub fn print_operands(p: &mut Printer, ir: &Ir, op: Structured) {
    for (keyword, values) in [(" ins", op.inputs(ir)), (" outs", op.outputs(ir))] {
        if !values.is_empty() {
            p.put(keyword).typed_operands(values);
        }
    }
}

/// Prints those of the properties and attributes of an op that `is_shown` picks, even if they are the default.
pub fn print_entries(p: &mut Printer, ir: &Ir, op: Op, is_shown: &dyn Fn(&str, Attr) -> bool) {
    let properties = op.def(ir).properties.iter().zip(op.properties(ir));
    let mut entries: List<_> =
        properties.filter_map(|(property, &value)| Some((ir.name(&*property.name), value?))).collect();
    entries.extend_from_slice(op.attributes(ir));
    entries.retain(|&mut (name, value)| is_shown(&name.text(ir), value));
    if !entries.is_empty() {
        p.put(" ").put(ir.dictionary(entries));
    }
}

pub fn print_results(p: &mut Printer, ir: &Ir, op: Structured) {
    if !op.results(ir).is_empty() {
        p.put(" -> ").result_types(&op.result_types(ir));
    }
}
