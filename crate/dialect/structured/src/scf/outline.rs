//! Moves a loop into a function of its own.

use irlab_base::arith;
use irlab_base::func::{Call, Func, Return};
use irlab_ir::Mapping;
use irlab_kit::prelude::*;

use super::{ExecuteRegion, Yield};

/// The values from outside that an op and those in it use, from the innermost.
fn captures(ir: &Ir, op: Op) -> Vec<Value> {
    let mut seen = rustc_hash::FxHashSet::default();
    let is_outside = |value: &Value| {
        value.block(ir).and_then(|block| block.parent(ir)).is_none_or(|owner| !op.contains(ir, owner))
    };
    op.post_order(ir)
        .flat_map(|inner| inner.operands(ir))
        .filter(is_outside)
        .filter(|&value| seen.insert(value))
        .collect()
}

/// Gives the function, whose name is `name` or starts so, and its call.
pub fn outline(rw: &mut Rewriter, op: Op, name: &str) -> Matched<(Func, Call)> {
    require(
        op.regions(rw).len() == 1 && !op.has(rw, Trait::Terminator),
        "it does not have exactly one region",
    )?;
    let home = op
        .ancestors(rw)
        .find(|&other| other != op && other.is::<Func>(rw))
        .or_miss("it is not in a `func.func`")?;
    let table = home.parent(rw).or_miss("its function is in no module")?;
    let mut symbols = Symbols::default();
    let names = std::iter::once(name.to_owned()).chain((0..).map(|number| format!("{name}_{number}")));
    let name = names.map(|name| rw.name(name)).find(|&name| symbols.lookup(rw, table, name).is_none());
    let name = name.or_miss("no name is free")?;
    let captures = captures(rw, op);
    let signature = FunctionType { inputs: rw.types(&captures), results: op.result_types(rw) };

    rw.focus(op);
    rw.set_place(Place::Before(home));
    let function = rw.create(Func::draft().sym_name(name).function_type(signature.clone().intern(rw)));
    let block = rw.append_block(function.body(rw), &signature.inputs);
    rw.set_place(Place::End(block));
    let mut mapping = Mapping::default();
    for (&value, argument) in captures.iter().zip(block.arguments(rw)).rev() {
        // Bounds and sizes stay constants in the function.
        match value.producer::<arith::Constant>(rw).filter(|_| value.ty(rw).is_index(rw)) {
            Some(constant) => {
                rw.clone_op(constant.op(), &mut mapping);
            }
            None => mapping.insert(value, argument),
        }
    }
    let copy = rw.clone_op(op, &mut mapping);
    rw.create(Return::of(copy.results(rw)));

    rw.focus(op);
    let around = rw.create(ExecuteRegion::draft().results(&signature.results));
    let block = rw.append_block(around.regions(rw)[0], &[]);
    rw.set_place(Place::End(block));
    let callee = SymbolRefAttr { root: name, nested: List::new() }.intern(rw);
    let call = rw.create(Call::of(captures).callee(callee).results(&signature.results));
    rw.create(Yield::of(call.op().results(rw)));
    rw.replace(op, around.op().results(rw))?;
    Ok((function, call))
}
