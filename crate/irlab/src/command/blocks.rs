//! The blocks of code in a manual.

/// A block of code.
pub struct Block {
    /// The line before its text, from 1.
    pub line: usize,
    /// Its language, and the words and settings after that.
    info: String,
    pub text: String,
    /// Whether only blank lines part it from the block before.
    pub is_adjacent: bool,
}

impl Block {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        // MkDocs writes `{ .mlir .output }`.
        let words = self.info.split([' ', '\t', ',', '{', '}']).map(|word| word.trim_start_matches('.'));
        words.filter(|word| !word.is_empty())
    }

    pub fn says(&self, word: &str) -> bool {
        self.words().any(|said| said == word)
    }

    /// The passes of the fence, or of a first line such as `// pipeline: cse`.
    pub fn pipeline(&self) -> Option<&str> {
        let in_comment = || Some(self.text.trim_start().lines().next()?.strip_prefix("// pipeline:")?.trim());
        self.setting("pipeline").or_else(in_comment)
    }

    pub fn setting(&self, name: &str) -> Option<&str> {
        let value = self.info.split_once(&format!("{name}="))?.1;
        match value.chars().next() {
            Some(quote @ ('"' | '\'')) => value[1..].split(quote).next(),
            _ => value.split_whitespace().next(),
        }
    }
}

pub fn blocks(name: &str, document: &str) -> Vec<Block> {
    let document = document.trim_start_matches('\u{feff}');
    if name.ends_with(".rst") { directives(document) } else { fences(document) }
}

/// The `code-block` directives of reStructuredText, whose `:class:` gives the words after the language.
fn directives(document: &str) -> Vec<Block> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let mut blocks = Vec::new();
    let mut lines = (1..).zip(document.lines()).peekable();
    let mut is_adjacent = false;
    while let Some((mut number, line)) = lines.next() {
        let starts = [".. code-block::", ".. code::", ".. sourcecode::"];
        let Some(language) = starts.iter().find_map(|start| line.trim_start().strip_prefix(start)) else {
            is_adjacent &= line.trim().is_empty();
            continue;
        };
        let mut info = language.trim().to_owned();
        while let Some((at, option)) = lines.next_if(|(_, next)| next.trim_start().starts_with(':')) {
            info += option.trim_start().strip_prefix(":class:").unwrap_or_default();
            number = at;
        }
        while let Some((at, _)) = lines.next_if(|(_, next)| next.trim().is_empty()) {
            number = at;
        }
        let margin = lines.peek().map_or(0, |(_, first)| indent(first));
        let mut text = String::new();
        while let Some((_, next)) =
            lines.next_if(|(_, next)| next.trim().is_empty() || indent(next) > indent(line))
        {
            text.extend([&next[indent(next).min(margin)..], "\n"]);
        }
        blocks.push(Block { line: number, info, text, is_adjacent });
        is_adjacent = true;
    }
    blocks
}

/// The fenced blocks of Markdown, also those inside lists and quotations.
fn fences(markdown: &str) -> Vec<Block> {
    const MARGIN: [char; 3] = [' ', '\t', '>'];
    let mut blocks = Vec::new();
    let mut lines = (1..).zip(markdown.lines());
    let mut is_adjacent = false;
    while let Some((number, line)) = lines.next() {
        let opening = line.trim_start_matches(MARGIN);
        let info = opening.trim_start_matches(['`', '~']);
        let fence = &opening[..opening.len() - info.len()];
        if fence.len() < 3 || info.contains('`') {
            is_adjacent &= opening.is_empty();
            continue;
        }
        let closes = |line: &str| {
            let line = line.trim_matches(MARGIN);
            line.starts_with(fence) && line.trim_matches(['`', '~']).is_empty()
        };
        let margin = line.len() - opening.len();
        let mut text = String::new();
        for (_, line) in lines.by_ref().take_while(|(_, line)| !closes(line)) {
            let indent = line.len() - line.trim_start_matches(MARGIN).len();
            text.extend([&line[indent.min(margin)..], "\n"]);
        }
        blocks.push(Block { line: number, info: info.trim().into(), text, is_adjacent });
        is_adjacent = true;
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_fences_wherever_they_stand() {
        let text = "````md\n```mlir\n```\n````\n- a\n  ```mlir pipeline=\"a{b=1 c=2},d\"\r\n  x\n   y\n  ```\n\n> ~~~mlir\n> z";
        let blocks = fences(text);
        let found: Vec<_> =
            blocks.iter().map(|block| (block.line, block.text.as_str(), block.is_adjacent)).collect();
        assert_eq!(found, [(1, "```mlir\n```\n", false), (6, "x\n y\n", false), (11, "z\n", true)]);
        assert_eq!(blocks[1].setting("pipeline"), Some("a{b=1 c=2},d"));
    }
}
