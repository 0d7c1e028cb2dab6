//! LLVM's FileCheck: holds a text against the `CHECK` lines of another.
//!
//! The verdict is FileCheck's. Unlike FileCheck it goes on after a failure, so that each line gets its own.

mod directive;
mod matcher;
mod number;
mod pattern;
mod regex;
mod search;

use std::ops::Range;

use directive::{Directive, Kind, directives, squeeze};

pub const DEFAULT_PREFIX: &str = "CHECK";

/// What came of one `CHECK` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
#[cfg_attr(feature = "typescript", serde(rename_all = "lowercase"))]
pub enum CheckState {
    Passed,
    Failed,
    /// It depends on one that has failed.
    Skipped,
}

/// A `CHECK` line.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct CheckedLine {
    /// From 1.
    pub line: usize,
    pub state: CheckState,
}

#[derive(Debug)]
pub struct Failure {
    /// The directive, in the text that has the checks.
    pub range: Option<Range<usize>>,
    pub message: String,
    /// What the input has instead.
    pub note: Option<String>,
}

/// The checks pass if there is no failure.
#[derive(Default)]
pub struct Checked {
    pub lines: Vec<CheckedLine>,
    pub failures: Vec<Failure>,
}

/// The line of each directive, from 1, and where on it the directive starts.
pub fn find_checks(text: &str, prefix: &str) -> Vec<(usize, usize)> {
    directives(text, &[prefix]).iter().map(|directive| (directive.line, directive.range.start)).collect()
}

/// `never` holds patterns that may stand nowhere between the matches, as with `--implicit-check-not`.
pub fn file_check(checks: &str, prefixes: &[&str], never: &[&str], input: &str) -> Checked {
    let all = directives(checks, prefixes);
    let never = Vec::from_iter(never.iter().map(|pattern| Directive {
        prefix: "",
        name: "--implicit-check-not",
        kind: Kind::Not,
        pattern: squeeze(pattern),
        is_literal: false,
        line: 0,
        range: 0..0,
    }));
    let mut checked = matcher::run(&all, &never, &squeeze(input));
    let unused = prefixes.iter().filter(|&&prefix| all.iter().all(|directive| directive.prefix != prefix));
    let mut complaints =
        Vec::from_iter(unused.map(|prefix| format!("there is no check with the prefix `{prefix}`")));
    complaints.extend(input.is_empty().then(|| "there is no output to check".into()));
    checked.failures.extend(complaints.into_iter().map(|message| Failure {
        range: None,
        message,
        note: None,
    }));
    checked
}

#[cfg(test)]
mod tests;
