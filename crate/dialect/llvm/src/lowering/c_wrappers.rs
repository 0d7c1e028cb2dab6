//! `llvm-request-c-wrappers`, which only marks functions. The wrappers are made in [`super::wrappers`].

use irlab_base::func::Func;
use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, Statistics};

pub const PASS: PassDef = PassDef::new(
    "llvm-request-c-wrappers",
    "Mark each function, so that `convert-func-to-llvm` gives it an interface for C.",
    |_, _| Ok(Box::new(run)),
)
.titled("LLVMRequestCWrappersPass");

fn run(rw: &mut Rewriter, root: Op, _: &mut Statistics) -> Result {
    let members = root.regions(rw).iter().flat_map(|region| region.ops(rw));
    for function in members.chain([root]).filter(|op| op.is::<Func>(rw)).collect::<Vec<_>>() {
        let mark = Some(UnitAttr {}.intern(rw));
        rw.step("request-c-wrapper", |rw| rw.set_attribute(function, "llvm.emit_c_interface", mark));
    }
    Ok(())
}
