//! Splits a line as a shell does. Nothing is expanded.

/// What word processors and web pages make of a hyphen, or of two.
const DASHES: [char; 8] = ['‐', '‑', '‒', '–', '—', '―', '−', '－'];

/// The text with the dashes, quotes, spaces and line ends that were typed.
pub(super) fn as_typed(text: &str) -> String {
    let text =
        text.replace("\r\n", "\n").replace(DASHES, "-").replace(['“', '”'], "\"").replace(['‘', '’'], "'");
    text.replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "")
}

/// The commands of a text, each as its words.
pub(super) fn commands(text: &str) -> Vec<Vec<String>> {
    // A line that ends in `\` goes on, also where a lit test starts the next one with `// RUN:`.
    let mut joined = String::new();
    for line in text.lines().map(|line| line.split_once("RUN:").map_or(line, |(_, rest)| rest).trim_end()) {
        joined.extend(line.strip_suffix('\\').map_or([line, "\n"], |start| [start, " "]));
    }

    let mut commands = Vec::new();
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut characters = joined.chars().peekable();
    while let Some(c) = characters.next() {
        match (c, quote) {
            (_, Some(open)) if c == open => quote = None,
            ('\\', None | Some('"')) if characters.peek().is_some_and(|&next| "(){}\"'".contains(next)) => {
                word.get_or_insert_default().extend(characters.next());
            }
            ('"' | '\'', None) => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            // A `#` that starts the text is a prompt.
            ('#', None) if word.is_none() && !(words.is_empty() && commands.is_empty()) => {
                while characters.next_if(|&next| next != '\n').is_some() {}
            }
            ('|' | ';' | '&' | '\n', None) => {
                words.extend(word.take());
                commands.push(std::mem::take(&mut words));
            }
            (_, None) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    commands.push(words);
    commands
}

/// Whether a word names `mlir-opt` or a tool like it, by a path, a build target or a variable.
pub(super) fn is_opt_tool(word: &str) -> bool {
    if word.starts_with('-') || word.contains([',', '=']) {
        return false;
    }
    let is_variable = word.starts_with(['$', '%']);
    let name = word.to_ascii_lowercase();
    let name = name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    if is_variable {
        name.trim_end_matches(['}', ')', '%']).ends_with("opt")
    } else {
        (name.ends_with("-opt") || name.ends_with("_opt")) && !name.contains(['(', '{'])
    }
}
