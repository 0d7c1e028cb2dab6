//! Names in patterns that are allowed, since patterns may work on foreign ops, but look like slips.

use irlab_ir::{Severity, Span, namespace};
use irlab_kit::prelude::*;

use super::{Node, Operation};
use crate::passes::programs;

/// Warnings on the patterns that were loaded from `text`. A name that the `program` has is no slip.
pub fn pattern_warnings(cx: &Context, text: &str, program: &str) -> Vec<Error> {
    let mut warnings: Vec<Error> = Vec::new();
    for pattern in programs(cx).unwrap_or_default() {
        for (index, node) in pattern.nodes.iter().enumerate() {
            let Node::Operation(operation) = node else { continue };
            let is_matched = index < pattern.first_change;
            let slips = unknown_dialect(cx, operation, is_matched, program).into_iter();
            for (name, mut warning) in slips.chain(undeclared_attributes(cx, operation, program)) {
                warning.severity = Severity::Warning;
                warning.span = operation.span.map(|span| mention(text, span, &name));
                if warnings.iter().all(|earlier| earlier.span != warning.span) {
                    warnings.push(warning);
                }
            }
            if warnings.len() >= irlab_ir::MAX_ERRORS {
                return warnings;
            }
        }
    }
    warnings
}

fn unknown_dialect(cx: &Context, op: &Operation, is_matched: bool, program: &str) -> Option<(String, Error)> {
    let name = op.name.as_deref()?;
    let dialect = namespace(name);
    if cx.dialect(dialect).is_some() || has_word(program, &format!("{dialect}.")) {
        return None;
    }
    let near = cx.dialects().filter(|known| strsim::osa_distance(dialect, &known.name) <= 2);
    let meant = near.map(|known| [&known.name, &name[dialect.len()..]].concat());
    let meant = Vec::from_iter(meant.filter(|meant| cx.registered_op(meant).is_some()));
    // A rewrite may well make the ops of a dialect that irlab does not know.
    if meant.is_empty() && !is_matched {
        return None;
    }
    let warning = error!("there is no `{}` dialect, and the program has no op of it", dialect);
    Some((name.into(), warning.suggest(name, meant.iter().map(String::as_str))))
}

/// An attribute that an op does not declare is usually named after a dialect, with a dot.
fn undeclared_attributes(cx: &Context, op: &Operation, program: &str) -> Vec<(String, Error)> {
    let Some(kind) = op.name.as_deref().and_then(|name| cx.registered_op(name)) else { return Vec::new() };
    let def = kind.def(cx);
    let declared = Vec::from_iter(def.properties.iter().map(|property| &*property.name));
    let mut warnings = Vec::new();
    for name in op.attributes.iter().map(|(name, _)| name.text(cx)) {
        if name.contains('.') || declared.contains(&&*name) || has_attribute(program, def, &name) {
            continue;
        }
        let help = match declared[..] {
            [] => message!("it declares none"),
            _ => message!("it declares `{}`", declared.join("`, `")),
        };
        let warning = error!("`{}` declares no attribute `{}`", &*def.name, &*name).help(help);
        warnings.push((name.to_string(), warning.suggest(&name, declared.iter().copied())));
    }
    warnings
}

/// Whether a line of the program seems to give an op of this kind the attribute.
fn has_attribute(program: &str, def: &irlab_ir::OpDef, name: &str) -> bool {
    let mut lines =
        program.lines().filter(|line| line.contains(&*def.name) || line.trim_start().starts_with('}'));
    lines.any(|line| line.split_once('{').is_some_and(|(_, attributes)| has_word(attributes, name)))
}

/// Whether some word of a text starts so.
fn has_word(text: &str, start: &str) -> bool {
    text.match_indices(start).any(|(at, _)| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
}

/// The first place from an op's own on at which the text has this name.
fn mention(text: &str, op: Span, name: &str) -> Span {
    let rest = text.get(op.start as usize..).unwrap_or_default();
    let is_name = |c: char| c.is_alphanumeric() || "_%".contains(c);
    let mut found = rest.match_indices(name).map(|(at, _)| at);
    match found.find(|&at| !rest[..at].ends_with(is_name) && !rest[at + name.len()..].starts_with(is_name)) {
        Some(at) => Span { start: op.start + at as u32, end: op.start + (at + name.len()) as u32, ..op },
        None => op,
    }
}
