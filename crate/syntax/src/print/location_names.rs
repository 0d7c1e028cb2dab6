//! The name that a value has in its location, as in `loc("sum")`.

use std::fmt::Write;

use irlab_ir::builtin::{CallSiteLoc, FusedLoc, NameLoc};
use irlab_ir::{Ir, Value};
use rustc_hash::FxHashSet;

/// The first name in the location, made fit to follow a `%`.
pub(super) fn name_in_location(ir: &Ir, value: Value) -> Option<String> {
    let mut pending = vec![value.loc(ir).attribute(ir)];
    let mut seen = FxHashSet::default();
    while let Some(location) = pending.pop() {
        if !seen.insert(location) {
            continue;
        }
        if let Some(NameLoc { name, .. }) = location.get(ir) {
            return identifier(name.bytes(ir));
        } else if let Some(&CallSiteLoc { callee, caller }) = location.get(ir) {
            pending.extend([caller, callee]);
        } else if let Some(FusedLoc { locations, .. }) = location.get(ir) {
            pending.extend(locations.iter().rev());
        }
    }
    None
}

fn identifier(name: &[u8]) -> Option<String> {
    let mut text = String::new();
    for &byte in name {
        match byte {
            _ if byte.is_ascii_alphanumeric() || b"$._-".contains(&byte) => text.push(byte.into()),
            b' ' => text.push('_'),
            _ => write!(text, "{byte:X}").ok()?,
        }
    }
    if text.chars().next()?.is_ascii_digit() {
        text.insert(0, '_');
    }
    Some(text)
}
