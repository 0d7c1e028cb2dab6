//! Response files: `@FILE` stands for the arguments in that file.

use irlab_engine::inputs::read_text;

use crate::Host;

/// A file may name others, and so itself.
const MAX_FILES: usize = 100;

pub(super) fn expand(arguments: &[String], host: &dyn Host) -> Result<Vec<String>, String> {
    let mut words = Vec::new();
    let mut pending = Vec::from_iter(arguments.iter().rev().cloned());
    let mut files = 0;
    while let Some(word) = pending.pop() {
        let Some(path) = word.strip_prefix('@') else {
            words.push(word);
            continue;
        };
        let text = match read_text(path, host) {
            Ok(text) => text,
            // It may be the value of a flag, as in `--args @symbol`, or the name of the input.
            Err(_) => {
                words.push(word);
                continue;
            }
        };
        files += 1;
        if files > MAX_FILES {
            return Err(format!(
                "the arguments name more than {MAX_FILES} files of arguments; does `{path}` name itself?"
            ));
        }
        let inner = shlex::split(&text.replace('\r', ""))
            .ok_or_else(|| format!("a quote is left open in `{path}`"))?;
        pending.extend(inner.into_iter().rev());
    }
    Ok(words)
}
