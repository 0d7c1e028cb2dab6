//! A pipeline as `--dump-pass-pipeline` shows it.

use super::pipeline::Step;
use crate::{OptionDef, OptionKind, PassDef, PassOptions};

pub fn dump(root: &str, steps: &[Step], anchor_of: fn(&str) -> Option<&'static str>) -> String {
    let steps = match steps {
        [Step::Nested(anchor, steps)] if anchor == root || anchor == "any" => steps,
        steps => steps,
    };
    let lines = steps.iter().map(|step| match step {
        Step::Pass(pass) if let Some(anchor) = anchor_of(pass.def.name) => {
            nest(anchor, [pass.text.clone()].into_iter())
        }
        _ => text_of(step),
    });
    format!("Pass Manager with {} passes:\n{}\n\n", steps.len(), nest(root, lines))
}

fn text_of(step: &Step) -> String {
    match step {
        Step::Pass(pass) => pass.text.clone(),
        Step::Nested(anchor, steps) => nest(anchor, steps.iter().map(text_of)),
    }
}

fn nest(anchor: &str, items: impl Iterator<Item = String>) -> String {
    let indented = Vec::from_iter(items.map(|item| format!("  {}", item.replace('\n', "\n  "))));
    format!("{anchor}(\n{}\n)", indented.join(",\n"))
}

/// The pass with all its options, in the order of their names.
pub fn with_every_option(pass: &PassDef, options: &PassOptions) -> String {
    if pass.options.is_empty() {
        return pass.name.into();
    }
    let mut defs = Vec::from_iter(pass.options);
    defs.sort_by_cached_key(|def| def.name);
    let written = Vec::from_iter(defs.into_iter().map(|def| option(def, options)));
    format!("{}{{{}}}", pass.name, written.join(" "))
}

fn option(def: &OptionDef, options: &PassOptions) -> String {
    let name = def.name;
    let text = options.text(name);
    match def.kind {
        OptionKind::Switch => format!("{name}={}", options.switch(name)),
        // Text that is empty by default is a list, of which an empty one is not shown.
        OptionKind::Text | OptionKind::Lacking if text.is_empty() => String::new(),
        OptionKind::Text if def.default.is_empty() => {
            format!("{name}={{{}}}", Vec::from_iter(options.list(name)).join(","))
        }
        _ if text.contains([' ', ',']) => format!("{name}={{{text}}}"),
        _ => format!("{name}={text}"),
    }
}
