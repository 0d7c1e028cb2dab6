//! The passes that run the loaded patterns.

mod conversion;
mod greedy;
mod once;
mod type_map;

use std::rc::Rc;

use irlab_kit::prelude::*;
use irlab_rewrite::{DISABLE_PATTERNS, PassDef, PassOptions, Pattern};

use crate::pattern::{Program, Programs};

pub use once::{PASS as APPLY_ONCE, rewrites_for};

pub const PASSES: &[PassDef] = &[conversion::PASS, greedy::PASS, once::PASS];

/// The patterns of the context, if a file of them was loaded.
pub fn programs(cx: &Context) -> Option<&[Rc<Program>]> {
    cx.dialect("pdl")?.interfaces.get().map(|Programs(programs)| &programs[..])
}

/// Whether a pattern of this name was loaded.
pub fn is_loaded(cx: &Context, name: &str) -> bool {
    programs(cx).unwrap_or_default().iter().any(|program| program.name == name)
}

/// Those of them that are not switched off.
fn enabled_programs(cx: &Context, options: &PassOptions) -> Result<Option<Vec<Rc<Program>>>> {
    let Some(programs) = programs(cx) else { return Ok(None) };
    let known = || programs.iter().map(|program| &*program.name);
    let disabled = Vec::from_iter(options.list(DISABLE_PATTERNS.name));
    if let Some(&name) = disabled.iter().find(|&&name| known().all(|other| other != name)) {
        return Err(error!("no loaded pattern is named `{}`", name).suggest(name, known()));
    }
    Ok(Some(programs.iter().filter(|program| !disabled.contains(&&*program.name)).cloned().collect()))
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
