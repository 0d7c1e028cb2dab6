//! The passes that run the loaded patterns, and those that ask the loaded dialects.

mod by_meaning;
mod conversion;
mod greedy;
mod infer_shapes;
mod once;
mod type_map;

use std::rc::Rc;

use irlab_kit::prelude::*;
use irlab_rewrite::{DISABLE_PATTERNS, LoadedPatterns, Miss, PassDef, PassOptions, Pattern};

use crate::pattern::{Program, Programs, Stop, find, rewrite};

pub use by_meaning::PASS as LOWER_BY_MEANING;
pub use once::{PASS as APPLY_ONCE, rewrites_for};

pub const PASSES: &[PassDef] =
    &[by_meaning::PASS, conversion::PASS, greedy::PASS, infer_shapes::PASS, once::PASS];
/// Those of them that apply the loaded patterns.
pub const PATTERN_PASSES: &[PassDef] = &[conversion::PASS, greedy::PASS, once::PASS];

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

/// A pattern that misses if it would make invalid IR.
fn forgiving(program: &Rc<Program>) -> Pattern {
    pattern(program, |rw, op, program| match rewrite(rw, program, find(rw, program, op)?, None) {
        Ok(_) => Ok(()),
        Err(Stop::Miss(why)) => Err(why),
        Err(Stop::Fault(error)) => Err(invalid(rw, &error)),
    })
}

fn invalid(cx: &Context, error: &Error) -> Miss {
    Miss(["it makes invalid IR: ", &irlab_syntax::render(cx, &error.message)].concat().into())
}

/// Adds the loaded patterns that are marked `canonical` to the canonical ones.
pub fn join_canonicalize(cx: &Context) {
    let canonical = programs(cx).unwrap_or_default().iter().filter(|program| program.is_canonical);
    if let Some(pdl) = cx.dialect("pdl") {
        pdl.interfaces.attach(LoadedPatterns(canonical.map(forgiving).collect()));
    }
}
