//! The passes that run the loaded patterns.

mod conversion;
mod greedy;
mod once;
mod type_map;

use std::rc::Rc;

use irlab_dialects::prelude::*;
use irlab_rewrite::{PassDef, Pattern};

pub use once::rewrites_for;

use crate::pattern::{Program, Programs};

pub const PASSES: &[PassDef] = &[conversion::PASS, greedy::PASS, once::PASS];

/// The patterns of the context, if a file of them was loaded.
fn programs(cx: &Context) -> Option<&[Rc<Program>]> {
    cx.dialect("pdl")?.interfaces.get().map(|Programs(programs)| &programs[..])
}

fn pattern(
    program: &Rc<Program>,
    body: impl Fn(&mut Rewriter, Op, &Rc<Program>) -> Matched + 'static,
) -> Pattern {
    let own = Rc::clone(program);
    let mut pattern = Pattern::new(
        program.name.clone(),
        program.root_name().to_owned(),
        "One of the loaded patterns",
        move |rw, op| body(rw, op, &own),
    );
    pattern.benefit = program.benefit;
    pattern
}
