//! Branches between the blocks of a region.

mod branch;
mod former;
pub(crate) mod meaning;
mod switch;
mod target;

use irlab_ir::{Effect, EffectKind};
use irlab_kit::prelude::*;

pub use {branch::Br, branch::CondBr, switch::Switch, target::Target};

pub fn dialect() -> Dialect {
    const CANONICAL: CanonicalPatterns = CanonicalPatterns(&[PATTERNS, branch::PATTERNS, switch::PATTERNS]);
    dialect_of(
        "cf",
        "Branches between blocks.",
        &[OPS, branch::OPS, switch::OPS],
        &[],
        &[&former::NAMES, &CANONICAL],
    )
}

ops! {
    /// Stops the program with a message unless a condition holds.
    Assert = "cf.assert" {
        operands: { condition: Bool }
        properties: { msg: Str }
        format: "$condition `,` $msg attr-dict",
        effects: |_, _: Op| List::from_slice(&[Effect { kind: EffectKind::Write, on: None }]),
    }
}

patterns!(
    /// assert(true)  =>  nothing
    fn erase_true_assertion(rw: &mut Rewriter, assert: Assert) -> Matched {
        require(assert.condition(rw).constant_bool(rw) == Some(true), "the condition is not `true`")?;
        rw.erase(assert);
        Ok(())
    }
);
