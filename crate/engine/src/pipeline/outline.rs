//! The outline of a pipeline's text. It never fails, so that it can show a pipeline that the engine refuses.

/// The op that a pipeline is run on.
const ROOT: &str = "builtin.module";

/// A pass as a pipeline names it.
pub fn with_options(name: &str, options: &str) -> String {
    let options = options.trim();
    match options {
        "" => name.into(),
        _ if options.starts_with('{') => format!("{name}{options}"),
        _ => format!("{name}{{{options}}}"),
    }
}

/// The characters of a text that stand outside all brackets and quotes, each with its offset.
pub fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0_usize;
    let mut quote = None;
    text.char_indices().filter(move |&(_, c)| {
        match (c, quote) {
            (_, Some(open)) => quote = (c != open).then_some(open),
            ('"' | '\'', _) => quote = Some(c),
            ('(' | '{', _) => depth += 1,
            (')' | '}', _) => depth = depth.saturating_sub(1),
            _ => return depth == 0,
        }
        false
    })
}

/// Cuts a list at the commas and the ends of lines that are outside brackets and quotes.
pub fn items(list: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let mut start = 0;
    for (at, c) in outermost(list) {
        if c == ',' || c == '\n' && !list[at + 1..].trim_start_matches([' ', '\t']).starts_with(['(', '{']) {
            items.push(list[start..at].trim());
            start = at + 1;
        }
    }
    items.push(list[start..].trim());
    items.retain(|item| !item.is_empty());
    items
}

/// The two parts of `anchor(list)`.
pub fn unwrap_anchor(text: &str) -> Option<(&str, &str)> {
    let [item] = items(text)[..] else { return None };
    let (anchor, list) = item.strip_suffix(')')?.split_once('(')?;
    (!anchor.contains('{')).then_some((anchor.trim(), list))
}

/// The list inside an anchor that is all of a pipeline, and so stands for the op that it is run on.
fn unwrap_root(text: &str) -> Option<&str> {
    let (anchor, list) = unwrap_anchor(text)?;
    [ROOT, "any"].contains(&anchor).then_some(list)
}

/// The pipeline of these steps. One on nested modules must not be taken for one on the root.
pub fn join(steps: &[String], separator: &str) -> String {
    let list = steps.join(separator);
    if unwrap_root(&list).is_some() { format!("{ROOT}({list})") } else { list }
}

/// A step of one pass, with one more option.
pub fn add_option(step: &str, name: &str, value: &str) -> String {
    let option = format!("{name}={}", quoted(value));
    match (step.contains('{'), step.rfind('}')) {
        (true, Some(end)) => {
            let start = step[..end].trim_end();
            let space = if start.ends_with('{') { "" } else { " " };
            format!("{start}{space}{option}{}", &step[end..])
        }
        _ => {
            let pass = step.trim_end_matches([')', ' ']);
            format!("{pass}{{{option}}}{}", &step[pass.len()..])
        }
    }
}

/// A step of one pass, cut into what stands before its options, each of those as it is written, and the rest.
fn split_options(step: &str) -> (&str, Vec<&str>, &str) {
    let Some((open, close)) = step.find('{').zip(step.rfind('}')).filter(|(open, close)| open < close) else {
        let pass = step.trim_end_matches([')', ' ']);
        return (pass, Vec::new(), &step[pass.len()..]);
    };
    let inside = &step[open + 1..close];
    let mut options = Vec::new();
    let mut start = 0;
    for (at, _) in outermost(inside).filter(|(_, c)| c.is_ascii_whitespace()).chain([(inside.len(), ' ')]) {
        options.extend(Some(&inside[start..at]).filter(|option| !option.is_empty()));
        start = at + 1;
    }
    (&step[..open], options, &step[close + 1..])
}

fn name_and_value(option: &str) -> (&str, &str) {
    let (name, value) = option.split_once('=').unwrap_or((option, "true"));
    let inside = |(open, close)| value.strip_prefix(open)?.strip_suffix(close);
    (name, [('"', '"'), ('\'', '\''), ('{', '}')].into_iter().find_map(inside).unwrap_or(value))
}

/// The value that a step of one pass gives an option. Several mentions are one list.
pub fn option_value(step: &str, name: &str) -> Option<String> {
    let mentions = split_options(step).1.into_iter().map(name_and_value).filter(|(other, _)| *other == name);
    mentions.map(|(_, value)| value.to_owned()).reduce(|all, value| format!("{all},{value}"))
}

/// A step of one pass with an option set, or without it.
pub fn set_option(step: &str, name: &str, value: Option<&str>) -> String {
    let (before, mut options, after) = split_options(step);
    options.retain(|option| name_and_value(option).0 != name);
    let without = with_options(before, &options.join(" ")) + after;
    value.map_or(without.clone(), |value| add_option(&without, name, value))
}

fn quoted(value: &str) -> String {
    if !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
        value.into()
    } else if value.contains('"') {
        format!("'{value}'")
    } else {
        format!("\"{value}\"")
    }
}

/// How deep the anchors of a pipeline are opened. What lies deeper stays one step.
pub(super) const MAX_DEPTH: usize = 8;

/// One pass of a pipeline.
pub struct Step {
    /// The pass with its options and anchors, such as `func.func(canonicalize{top-down=false})`.
    pub text: String,
    pub name: String,
}

/// The passes of a pipeline, each in anchors of its own.
pub fn steps(pipeline: &str) -> Vec<Step> {
    steps_within(unwrap_root(pipeline).unwrap_or(pipeline), &[])
}

/// The same for a list that stands inside these anchors.
pub fn steps_within(list: &str, anchors: &[&str]) -> Vec<Step> {
    let mut steps = Vec::new();
    for item in items(list) {
        match unwrap_anchor(item).filter(|_| anchors.len() < MAX_DEPTH) {
            Some((anchor, list)) => steps.extend(steps_within(list, &[anchors, &[anchor]].concat())),
            None => steps.push(Step { text: within(item, anchors), name: name_of(item).into() }),
        }
    }
    steps
}

/// A pass inside anchors, the outermost first.
pub fn within(pass: &str, anchors: &[&str]) -> String {
    anchors.iter().rfold(pass.to_owned(), |inner, anchor| format!("{anchor}({inner})"))
}

/// The name of the pass or of the anchor that an item of a list starts with.
pub fn name_of(item: &str) -> &str {
    item.split(['{', '(']).next().unwrap_or_default().trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_read_and_set() {
        let step = "func.func(p{a=1 flag list={x, y} list='z'})";
        assert_eq!(
            ["a", "flag", "list", "b"].map(|name| option_value(step, name).unwrap_or_default()),
            ["1", "true", "x, y,z", ""]
        );
        assert_eq!(set_option(step, "list", Some("u v")), "func.func(p{a=1 flag list=\"u v\"})");
        assert_eq!(set_option("func.func(p{a=1})", "a", None), "func.func(p)");
    }
}
