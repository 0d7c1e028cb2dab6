//! `strip-debuginfo`: forgets where each op and each argument came from.

use irlab_ir::builtin::UnknownLoc;
use irlab_ir::{Declared, Op, Result, Value};
use irlab_rewrite::{PassDef, Rewriter, Statistics};

pub const PASS: PassDef =
    PassDef::new("strip-debuginfo", "Make every location unknown.", |_, _| Ok(Box::new(run)))
        .function_local()
        .titled("StripDebugInfo");

fn run(rw: &mut Rewriter, root: Op, _: &mut Statistics) -> Result {
    let unknown = UnknownLoc {}.intern(rw);
    for op in root.pre_order(rw).collect::<Vec<_>>() {
        rw.set_loc(op, op.loc(rw).with_attribute(unknown));
        if let Some(text) =
            op.properties(rw).first().and_then(|&text| irlab_syntax::without_locations(rw, text?))
        {
            rw.set_property(op, 0, Some(text));
        }
        let blocks = op.regions(rw).iter().flat_map(|region| region.blocks(rw));
        for argument in blocks.flat_map(|block| block.arguments(rw)).collect::<Vec<Value>>() {
            rw.set_argument_loc(argument, argument.loc(rw).with_attribute(unknown));
        }
    }
    Ok(())
}
