//! `--verify-diagnostics`: holds problems against comments such as `// expected-error @+1 {{text}}`.

use std::ops::Range;

use regex_lite::Regex;

use crate::diagnostic::Problem;
use crate::source::{Source, lines_with_offsets};
use crate::{Input, Severity, VerifyDiagnostics};

struct Expectation<'a> {
    severity: Severity,
    text: &'a str,
    regex: Option<Regex>,
    /// The index of the line that it is about, or none for a diagnostic with no place.
    line: Option<usize>,
    /// Where the comment says so.
    range: Range<usize>,
    is_met: bool,
}

/// What follows `expected-` in a comment.
struct Comment<'a> {
    severity: Severity,
    is_regex: bool,
    designator: &'a str,
    text: &'a str,
}

/// Gives an error for each way in which the problems differ from what the source expects.
pub(crate) fn verify(source: &Source, problems: Vec<Problem>, mode: VerifyDiagnostics) -> Vec<Problem> {
    let mut errors = Vec::new();
    let mut expectations = read_expectations(&source.text, &mut errors);
    expectations.sort_by_cached_key(|expectation| expectation.line);

    // A comment can only be about its own file.
    let (problems, elsewhere): (Vec<_>, _) =
        problems.into_iter().partition(|problem| problem.input == Input::Program);
    errors.extend(elsewhere);
    // A test is written for a strict reader: an excuse may stand for its error, and is never unexpected.
    let (excuses, problems): (Vec<_>, Vec<_>) = problems.into_iter().partition(|problem| problem.is_excuse);
    for excuse in excuses {
        let line = excuse.range.as_ref().map(|range| source.line_index(range.start));
        match on_line(&mut expectations, line).find(|expectation| expectation.fits(&excuse.message)) {
            Some(expectation) => expectation.is_met = true,
            None => errors.push(excuse),
        }
    }
    let messages = problems.into_iter().flat_map(|problem| {
        let notes = problem.notes.into_iter().filter(|note| note.1 == Input::Program);
        let notes = notes.map(|(message, _, range)| (Severity::Note, message, range));
        [(problem.severity, problem.message, problem.range)].into_iter().chain(notes)
    });
    for (severity, message, range) in messages {
        let line = range.as_ref().map(|range| source.line_index(range.start));
        let fitting = on_line(&mut expectations, line)
            .filter(|expectation| expectation.severity == severity && expectation.fits(&message));
        match fitting.min_by_key(|expectation| expectation.is_met) {
            Some(expectation) => expectation.is_met = true,
            // irlab gives notes where `mlir-opt` gives none, so a test need not expect them.
            None if mode == VerifyDiagnostics::OnlyExpected || severity == Severity::Note => {}
            None => errors.push(Problem::error(format!("unexpected {}: {message}", severity.name()), range)),
        }
    }

    errors.extend(expectations.into_iter().filter(|expectation| !expectation.is_met).map(|missed| {
        let message = format!("expected {} \"{}\" was not produced", missed.severity.name(), missed.text);
        Problem::error(message, Some(missed.range))
    }));
    errors
}

/// Those of these sorted expectations that are about one line.
fn on_line<'a, 't>(
    sorted: &'a mut [Expectation<'t>],
    line: Option<usize>,
) -> impl Iterator<Item = &'a mut Expectation<'t>> {
    let first = sorted.partition_point(|expectation| expectation.line < line);
    sorted[first..].iter_mut().take_while(move |expectation| expectation.line == line)
}

impl Expectation<'_> {
    fn fits(&self, message: &str) -> bool {
        self.regex.as_ref().map_or_else(|| message.contains(self.text), |regex| regex.is_match(message))
    }
}

fn read_expectations<'a>(text: &'a str, errors: &mut Vec<Problem>) -> Vec<Expectation<'a>> {
    let mut expectations: Vec<Expectation> = Vec::new();
    // `@above` and `@below` pass over lines that hold an expectation themselves.
    let mut last_plain_line = 0;
    let mut waiting: Vec<usize> = Vec::new();
    for (index, (offset, line)) in lines_with_offsets(text).enumerate() {
        let line = line.trim_end();
        let found =
            line.match_indices("expected-").find_map(|(at, _)| Some((at, read_comment(&line[at..])?)));
        let Some((at, Comment { severity, is_regex, designator, text })) = found else {
            for waiting in waiting.drain(..) {
                expectations[waiting].line = Some(index);
            }
            last_plain_line = index;
            continue;
        };
        let range = offset + at..offset + line.len();
        let line = match designator {
            "" => Ok(Some(index)),
            "@unknown" => Ok(None),
            "@above" => Ok(Some(last_plain_line)),
            "@below" => Ok(Some(usize::MAX)),
            _ => relative_line(index, designator).map(Some).ok_or_else(|| {
                format!("`{designator}` names no line: write `@+1`, `@-1`, `@above`, `@below` or `@unknown`")
            }),
        };
        match line.and_then(|line| Ok((line, is_regex.then(|| compile(text)).transpose()?))) {
            Ok((line, regex)) => {
                waiting.extend((designator == "@below").then_some(expectations.len()));
                expectations.push(Expectation { severity, text, regex, line, range, is_met: false });
            }
            Err(message) => errors.push(Problem::error(message, Some(range))),
        }
    }
    expectations
}

fn read_comment(text: &str) -> Option<Comment<'_>> {
    let text = text.strip_prefix("expected-")?;
    let severity = Severity::ALL.into_iter().find(|severity| text.starts_with(severity.name()))?;
    let (head, text) = text[severity.name().len()..].strip_suffix("}}")?.split_once("{{")?;
    let designator = head.strip_prefix("-re").unwrap_or(head).trim();
    let is_regex = head.starts_with("-re");
    (designator.is_empty() || designator.starts_with('@')).then_some(Comment {
        severity,
        is_regex,
        designator,
        text,
    })
}

fn relative_line(index: usize, designator: &str) -> Option<usize> {
    let distance = designator.strip_prefix('@').filter(|distance| distance.starts_with(['+', '-']))?;
    index.checked_add_signed(distance.parse().ok()?)
}

/// Compiles plain text in which each `{{…}}` is a regular expression.
fn compile(mut text: &str) -> Result<Regex, String> {
    let mut pattern = String::new();
    while let Some((plain, rest)) = text.split_once("{{") {
        let (regex, rest) = rest.split_once("}}").ok_or("this `{{` has no `}}`")?;
        pattern += &format!("{}(?:{regex})", regex_lite::escape(plain));
        text = rest;
    }
    Regex::new(&(pattern + &regex_lite::escape(text))).map_err(|error| format!("invalid regex: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is reported when each `BAD` in the text gets an error.
    fn differences(text: &str, mode: VerifyDiagnostics) -> Vec<String> {
        let bad = |(at, _)| Problem::error("op (x) is bad".into(), Some(at..at + 3));
        let errors = verify(&Source::new("f", text), text.match_indices("BAD").map(bad).collect(), mode);
        errors.into_iter().map(|error| error.message).collect()
    }

    #[test]
    fn every_designator_finds_its_line() {
        let text = "BAD // expected-error {{is bad}}\n// expected-error@+2{{bad}}\n\nBAD\n\
            BAD\n// expected-error @-1 {{bad}}\n\
            // expected-error-re @below {{op ({{[a-z]+}}) is}}\n// expected-error @above {{op}}\nBAD BAD\n";
        assert_eq!(differences(text, VerifyDiagnostics::All), ["expected error \"op\" was not produced"]);
        let text = "BAD\n// expected-error @unknown {{x}}\n// expected-error @above {{op}}\n";
        assert_eq!(differences(text, VerifyDiagnostics::All), ["expected error \"x\" was not produced"]);
    }

    #[test]
    fn differences_are_errors() {
        let text =
            "BAD // expected-warning {{bad}}\n// expected-error @-9 {{x}}\n// expected-note-re {{{{(}}}}";
        let all = differences(text, VerifyDiagnostics::All);
        assert!(all[0].starts_with("`@-9` names no line") && all[1].starts_with("invalid regex"));
        assert_eq!(
            all[2..],
            ["unexpected error: op (x) is bad", "expected warning \"bad\" was not produced"]
        );
        assert!(differences("BAD", VerifyDiagnostics::OnlyExpected).is_empty());
    }
}
