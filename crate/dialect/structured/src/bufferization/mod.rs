//! The ops that stand between tensors and buffers while a program is taken from the one to the other.

mod bridge;
pub mod buffers;
pub mod deallocation;
pub mod eliminate_empty;
mod empty;
mod former;
mod interface;
pub(crate) mod meaning;
pub mod models;
pub mod one_shot;
mod ownership;
pub mod placement;

use irlab_ir::EffectKind::{Allocate, Free};
use irlab_ir::VerifyAttribute;
use irlab_kit::function::{Parameter, VerifyParameterAttribute};
use irlab_kit::prelude::*;

pub use {bridge::*, interface::*, ownership::*};

pub const PASSES: &[irlab_rewrite::PassDef] = &[eliminate_empty::PASS, empty::PASS, one_shot::PASS];

pub const OPS: &[&[irlab_ir::OpSpec]] = &[bridge::OPS, ownership::OPS];

pub const PATTERNS: CanonicalPatterns = CanonicalPatterns(&[bridge::PATTERNS, ownership::PATTERNS]);

pub fn dialect() -> Dialect {
    dialect_of(
        "bufferization",
        "The ops that stand between tensors and buffers.",
        OPS,
        &[],
        &[
            &former::NAMES,
            &PATTERNS,
            &VerifyAttribute(verify_attribute),
            &VerifyParameterAttribute(verify_parameter),
        ],
    )
}

/// Whether a function may write to the buffer of an argument.
pub const WRITABLE: &str = "bufferization.writable";
/// What a function without a body does with an argument.
pub const ACCESS: &str = "bufferization.access";
/// The layout of the buffer for an argument.
pub const LAYOUT: &str = "bufferization.buffer_layout";

fn verify_attribute(ir: &Ir, op: Op, name: &str, _: Attr) -> Result {
    ensure!(name == deallocation::MANUAL, "has `{}`, which is not supported as an op attribute", name);
    ensure!(
        has_effect(ir, op, Allocate, None) || has_effect(ir, op, Free, None),
        "has `{}`, which can be used only on ops that allocate or free",
        name
    );
    Ok(())
}

fn verify_parameter(cx: &Context, parameter: Parameter, name: Name, value: Attr) -> Result {
    let is_access = |access: Name| matches!(access.bytes(cx), b"none" | b"read" | b"write" | b"read-write");
    let (is_valid, wanted) = match &*name.text(cx) {
        _ if parameter.is_result => return Ok(()),
        WRITABLE => (
            BoolOrFalse::decode(cx, value).is_some() && parameter.has_body,
            "a boolean, and is invalid on external functions",
        ),
        ACCESS => (value.string(cx).is_some_and(is_access), r#""none", "read", "write" or "read-write""#),
        LAYOUT => (value.interface::<MemRefLayout>(cx).is_some(), "a memref layout"),
        _ => bail!("has `{}`, which is not supported as an argument attribute", name),
    };
    ensure!(is_valid, "has an invalid value for `{}`: it must be {}", name, wanted);
    Ok(())
}
