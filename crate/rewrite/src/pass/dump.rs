//! A pipeline as `--dump-pass-pipeline` shows it.

use super::pipeline::Step;
use crate::{OptionDef, OptionKind, PassDef, PassOptions};

pub fn dump(root: &str, steps: &[Step]) -> String {
    let steps = match steps {
        [Step::Nested(anchor, steps)] if anchor == root || anchor == "any" => steps,
        steps => steps,
    };
    format!("Pass Manager with {} passes:\n{}\n\n", steps.len(), nested(root, steps, ""))
}

fn nested(anchor: &str, steps: &[Step], indent: &str) -> String {
    let inner = format!("{indent}  ");
    let lines = Vec::from_iter(steps.iter().map(|step| match step {
        Step::Pass(pass) => format!("{inner}{}", pass.text),
        Step::Nested(anchor, steps) => nested(anchor, steps, &inner),
    }));
    format!("{indent}{anchor}(\n{}\n{indent})", lines.join(",\n"))
}

/// The pass with all its options, in the order of their names.
pub fn with_every_option(pass: &PassDef, options: &PassOptions) -> String {
    if pass.options.is_empty() {
        return pass.name.into();
    }
    let mut defs = Vec::from_iter(pass.options);
    defs.sort_by_key(|def| def.name);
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
