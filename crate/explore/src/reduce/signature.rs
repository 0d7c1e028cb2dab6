//! Changes the arguments and the results of a function, whatever its dialect.

use irlab_ir::Builder;
use irlab_kit::prelude::*;
use irlab_kit::{calls, function};

/// The function that an op is in, if its values may come from that one's arguments.
pub fn function_of(ir: &Ir, op: Op) -> Option<Op> {
    let scope = op.ancestors(ir).skip(1).find(|outer| outer.has(ir, Trait::IsolatedFromAbove))?;
    function::signature(ir, scope).map(|_| scope)
}

pub fn entry(ir: &Ir, function: Op) -> Option<Block> {
    function.regions(ir).first()?.entry(ir)
}

pub fn returns(ir: &Ir, function: Op) -> Vec<Op> {
    function.regions(ir).iter().flat_map(|&body| calls::returns(ir, body)).collect()
}

/// A new argument, to stand for a value.
pub fn argument_for(rw: &mut Builder, function: Op, value: Value) -> Option<Value> {
    let ty = value.ty(rw);
    if ty.is::<UnknownType>(rw) {
        return None;
    }
    let argument = rw.add_argument(entry(rw, function)?, ty, value.loc(rw));
    rw.set_value_name(argument, value.name(rw));
    Some(argument)
}

/// Makes the type of a function that of its arguments and its returns.
pub fn restate(rw: &mut Builder, function: Op) -> Option<()> {
    let old = function::signature(rw, function)?;
    let inputs = rw.types(entry(rw, function)?.argument_slice(rw));
    let results =
        returns(rw, function).first().map_or(old.results.clone(), |end| rw.types(end.operand_slice(rw)));
    for (name, is_same) in [("arg_attrs", inputs == old.inputs), ("res_attrs", results == old.results)] {
        if !is_same {
            rw.set_attribute(function, name, None);
        }
    }
    let value = FunctionType { inputs, results }.checked(rw).ok()?;
    rw.set_attribute(function, "function_type", Some(TypeAttr { value }.intern(rw)));
    Some(())
}
