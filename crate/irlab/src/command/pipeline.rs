//! The outline of a pipeline's text. It never fails, so that it can show a pipeline that the engine refuses.

/// A pass as a pipeline names it.
pub(super) fn with_options(name: &str, options: &str) -> String {
    let options = options.trim();
    match options {
        "" => name.into(),
        _ if options.starts_with('{') => format!("{name}{options}"),
        _ => format!("{name}{{{options}}}"),
    }
}

/// Cuts a list at the commas that are outside brackets and quotes.
pub(super) fn items(list: &str) -> Vec<&str> {
    let (mut depth, mut quote) = (0_usize, None);
    let is_separator = |c: char| {
        match (c, quote) {
            (_, Some(open)) => quote = (c != open).then_some(open),
            ('"' | '\'', _) => quote = Some(c),
            ('(' | '{', _) => depth += 1,
            (')' | '}', _) => depth = depth.saturating_sub(1),
            _ => return c == ',' && depth == 0,
        }
        false
    };
    list.split(is_separator).map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// The two parts of `anchor(list)`.
pub(super) fn unwrap_anchor(text: &str) -> Option<(&str, &str)> {
    let [item] = items(text)[..] else { return None };
    let (anchor, list) = item.strip_suffix(')')?.split_once('(')?;
    (!anchor.contains('{')).then_some((anchor.trim(), list))
}
