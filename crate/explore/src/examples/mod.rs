//! An example of each built-in op, for the reference and the editor.
//!
//! The files hold paragraphs. Each starts with lines such as `# arith: addi subi`, which name the ops that it is an
//! example of. In the rest, `OP` stands for the op's name. An example is a fragment: it may use values and symbols that
//! it does not define.

const FILES: &[&str] = &[
    include_str!("base.txt"),
    include_str!("extend.txt"),
    include_str!("linalg.txt"),
    include_str!("llvm.txt"),
    include_str!("ml.txt"),
    include_str!("structured.txt"),
    include_str!("transform.txt"),
];

pub fn example_of(op: &str) -> Option<String> {
    let mut paragraphs = FILES.iter().flat_map(|file| file.split("\n\n"));
    let paragraph = paragraphs.find(|paragraph| paragraph.lines().any(|line| names(line, op)))?;
    let text = Vec::from_iter(paragraph.lines().filter(|line| !line.starts_with("# ")));
    Some(text.join("\n").replace("OP", op))
}

/// Whether a line is a heading that names the op.
fn names(line: &str, op: &str) -> bool {
    let Some((prefix, list)) = line.strip_prefix("# ").and_then(|heading| heading.split_once(": ")) else {
        return false;
    };
    let rest = op.strip_prefix(prefix).and_then(|rest| rest.strip_prefix('.'));
    list.split(' ').any(|name| Some(name) == rest)
}
