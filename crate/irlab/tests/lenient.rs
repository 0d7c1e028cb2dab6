//! Whatever is made of foreign text while someone types, it gives a result or an error.

use std::path::Path;

use irlab::{Options, Report};

fn programs() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/lenient");
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let code = |text: &str| {
        let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        lines.join("\n")
    };
    let chunks = |file| Vec::from_iter(std::fs::read_to_string(file).unwrap().split("// -----").map(code));
    files.into_iter().flat_map(chunks).collect()
}

/// Says whether there is a result.
fn survives(source: &str) -> bool {
    let mut options = Options::default();
    options.lenient = true;
    options.assume_pure = vec!["net".into()];
    options.pipeline = "canonicalize,cse".into();
    let report = std::panic::catch_unwind(|| irlab::run(source, &options));
    let Ok(Report { success, output, .. }) = report else { panic!("a crash on:\n{source}") };
    assert_eq!(success, output.is_some(), "neither a result nor an error for:\n{source}");
    success
}

#[test]
fn prefixes() {
    for program in programs() {
        for (end, _) in program.char_indices().step_by(5) {
            survives(&program[..end]);
        }
    }
}

#[test]
fn mutations() {
    let mut seed = 1u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % limit
    };
    let programs = programs();
    let mut results = 0;
    let extra = ["...", "{", "}", "\n", "%new", "%0#1", "^bb1", "=", "loc(", "\"", "…"];
    for _ in 0..1500 {
        let mut words =
            Vec::from_iter(programs[below(programs.len())].split_inclusive([' ', '\n', '(', ')']));
        for _ in 0..1 + below(3) {
            let here = below(words.len());
            let there = below(words.len());
            match below(4) {
                0 => words[here] = "",
                1 => words[here] = words[there],
                2 => words.swap(here, there),
                _ => words.insert(here, extra[below(extra.len())]),
            }
        }
        results += usize::from(survives(&words.concat()));
    }
    assert!(results > 100, "only {results} mutants reached the passes");
}
