//! The `transform` dialect, in which a schedule says how to change a program, and the pass that carries one out.
//!
//! The program is the payload. Each op of a schedule has [`Apply`](interpreter::Apply), which gets the payload of
//! its handles from the [`Interpreter`](interpreter::Interpreter), and mostly calls a transformation of another crate.

mod avx2;
mod handles;
mod interpreter;
mod ops;
mod pass;
mod types;

use irlab_ir::{Unfinished, VerifyAttribute};
use irlab_kit::prelude::*;

pub use pass::{ERASE_SCHEDULE, INTERPRETER};

/// Marks a module that may hold named sequences.
const WITH_NAMED_SEQUENCE: &str = "transform.with_named_sequence";
const TARGET_TAG: &str = "transform.target_tag";
const CONSUMED: &str = "transform.consumed";
const READONLY: &str = "transform.readonly";

pub fn bundle() -> Bundle {
    Bundle::default().with_dialect(dialect).with_passes(&[INTERPRETER, ERASE_SCHEDULE])
}

fn dialect() -> Dialect {
    let summary = "Schedules: how to tile, fuse, vectorize and otherwise change a program.";
    dialect_of(
        "transform",
        summary,
        ops::ALL,
        types::KINDS,
        &[&Unfinished, &VerifyAttribute(verify_attribute)],
    )
}

fn verify_attribute(ir: &Ir, op: Op, name: &str, value: Attr) -> Result {
    match name {
        WITH_NAMED_SEQUENCE => ensure!(
            op.def(ir).might_have(Trait::SymbolTable),
            "has `{}`, which is only for ops with symbol tables",
            name
        ),
        TARGET_TAG => ensure!(value.string(ir).is_some(), "has `{}`, which must be a string", name),
        CONSUMED | READONLY | "transform.silence_tracking_failures" => {
            ensure!(value.is::<UnitAttr>(ir), "has `{}`, which must be a unit attribute", name)
        }
        _ => bail!("has the unknown attribute `{}`", name),
    }
    Ok(())
}
