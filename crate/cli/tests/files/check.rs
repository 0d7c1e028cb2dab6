//! The directives of LLVM's FileCheck, so that the tests need no LLVM.
//!
//! The litcheck-filecheck crate is not used: it passes some checks that FileCheck fails, and cannot
//! use a variable on the line that defines it.

use std::collections::HashMap;
use std::ops::Range;

use fancy_regex::{Regex, escape};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

#[derive(Clone)]
pub struct Check {
    kind: Kind,
    pattern: String,
    is_literal: bool,
    line: usize,
}

pub fn read(text: &str, prefixes: &[&str]) -> Result<Vec<Check>, String> {
    let directive =
        format!(r"(?:^|[^A-Za-z0-9_-])({})(-[A-Z0-9-]+)?(\{{LITERAL\}})?:(.*)", prefixes.join("|"));
    let directive = Regex::new(&directive).unwrap();
    let mut checks = Vec::new();
    let mut unused = prefixes.to_vec();
    for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.contains("RUN:")) {
        let Some(found) = directive.captures(text).unwrap() else { continue };
        unused.retain(|prefix| *prefix != &found[1]);
        let suffix = found.get(2).map_or("", |suffix| suffix.as_str());
        let count = suffix.strip_prefix("-COUNT-").and_then(|count| count.parse().ok());
        let kind = match suffix {
            "-NEXT" => Kind::Next,
            "-SAME" => Kind::Same,
            "-EMPTY" => Kind::Empty,
            "-NOT" => Kind::Not,
            "-DAG" => Kind::Dag,
            "-LABEL" => Kind::Label,
            _ if suffix.is_empty() || count.is_some() => Kind::Plain,
            // Another prefix, such as CHECK-GENERIC.
            _ => continue,
        };
        let pattern = squeeze(found[4].trim());
        if pattern.is_empty() != (kind == Kind::Empty) {
            return Err(format!("line {line}: only -EMPTY, and it always, has no pattern"));
        }
        checks.extend(vec![
            Check { kind, pattern, is_literal: found.get(3).is_some(), line };
            count.unwrap_or(1)
        ]);
    }
    unused.first().map_or(Ok(checks), |prefix| Err(format!("no check has the prefix {prefix}")))
}

/// `never` holds patterns that may stand nowhere between the matches.
pub fn verify(checks: &[Check], never: &[&str], input: &str) -> Result<(), String> {
    if input.is_empty() {
        return Err("the input is empty".into());
    }
    let not =
        |pattern: &&str| Check { kind: Kind::Not, pattern: squeeze(pattern), is_literal: false, line: 0 };
    let never: Vec<_> = never.iter().map(not).collect();
    let mut matcher = Matcher { input: &squeeze(input), never: &never, variables: HashMap::new(), at: 0 };
    let length = matcher.input.len();
    // A label is found first, and bounds the checks before it.
    for section in checks.split_inclusive(|check| check.kind == Kind::Label) {
        let label = section.last().filter(|check| check.kind == Kind::Label);
        let end = label
            .map_or(Ok(length), |label| matcher.expect(label, matcher.at..length).map(|found| found.end))?;
        matcher.section(section, end)?;
    }
    matcher.refuse(&[], matcher.at..length)
}

/// Any run of blanks matches any other.
fn squeeze(text: &str) -> String {
    Regex::new("[ \t]+").unwrap().replace_all(text, " ").into_owned()
}

struct Matcher<'a> {
    input: &'a str,
    never: &'a [Check],
    variables: HashMap<String, String>,
    /// The end of the last match.
    at: usize,
}

impl Matcher<'_> {
    fn section(&mut self, checks: &[Check], end: usize) -> Result<(), String> {
        let mut nots: &[Check] = &[];
        for group in checks.chunk_by(|a, b| a.kind == b.kind && matches!(a.kind, Kind::Not | Kind::Dag)) {
            let found = match group[0].kind {
                Kind::Not => {
                    nots = group;
                    continue;
                }
                Kind::Dag => self.in_any_order(group, end)?,
                _ => self.in_order(&group[0], end)?,
            };
            self.refuse(std::mem::take(&mut nots), self.at..found.start)?;
            self.at = found.end;
        }
        self.refuse(nots, self.at..end)
    }

    fn in_order(&mut self, check: &Check, end: usize) -> Result<Range<usize>, String> {
        let mut found = self.expect(check, self.at..end)?;
        found.start += usize::from(check.kind == Kind::Empty);
        match (check.kind, self.input[self.at..found.start].matches('\n').count()) {
            (Kind::Next | Kind::Empty, 0 | 2..) | (Kind::Same, 1..) => {
                Err(self.failure(check, "is on the wrong line, found at", found.start))
            }
            _ => Ok(found),
        }
    }

    /// Gives a range that covers all the matches, which may not overlap.
    fn in_any_order(&mut self, checks: &[Check], end: usize) -> Result<Range<usize>, String> {
        let mut taken: Vec<Range<usize>> = Vec::new();
        for check in checks {
            let mut found = self.expect(check, self.at..end)?;
            while let Some(other) =
                taken.iter().find(|other| other.start < found.end && found.start < other.end)
            {
                found = self.expect(check, other.end..end)?;
            }
            taken.push(found);
        }
        Ok(taken.into_iter().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap())
    }

    fn refuse(&mut self, nots: &[Check], within: Range<usize>) -> Result<(), String> {
        for check in nots.iter().chain(self.never) {
            if let Some(found) = self.find(check, within.clone())? {
                return Err(self.failure(check, "is excluded, but found at", found.start));
            }
        }
        Ok(())
    }

    fn expect(&mut self, check: &Check, within: Range<usize>) -> Result<Range<usize>, String> {
        self.find(check, within.clone())?
            .ok_or_else(|| self.failure(check, "is not found from", within.start))
    }

    fn find(&mut self, check: &Check, within: Range<usize>) -> Result<Option<Range<usize>>, String> {
        let complain = |what: String| format!("line {}: {what}", check.line);
        let regex =
            Regex::new(&self.regex(check).map_err(complain)?).map_err(|error| complain(error.to_string()))?;
        let Some(found) = regex.captures(&self.input[within.clone()]).unwrap() else { return Ok(None) };
        for name in regex.capture_names().flatten() {
            self.variables.insert(name.into(), found[name].into());
        }
        let whole = found.get(0).unwrap();
        Ok(Some(within.start + whole.start()..within.start + whole.end()))
    }

    fn regex(&self, check: &Check) -> Result<String, String> {
        if check.kind == Kind::Empty {
            return Ok("(?m)\n$".into());
        }
        let mut regex = String::from("(?m)");
        let mut rest = check.pattern.as_str();
        while let Some(first) = rest.chars().next() {
            let length = if !check.is_literal && rest.starts_with("{{") {
                let end = rest.find("}}").ok_or("`{{` has no `}}`")?;
                regex += &format!("(?:{})", within_a_line(&rest[2..end]));
                end + 2
            } else if !check.is_literal && rest.starts_with("[[") && !rest.starts_with("[[[") {
                let end = variable_end(rest).ok_or("`[[` has no `]]`")?;
                regex += &self.variable(&rest[2..end], check.line, &regex)?;
                end + 2
            } else {
                regex += &escape(&rest[..first.len_utf8()]);
                first.len_utf8()
            };
            rest = &rest[length..];
        }
        Ok(regex)
    }

    fn variable(&self, text: &str, line: usize, regex_so_far: &str) -> Result<String, String> {
        let text = text.trim_start_matches(['$', '#']);
        if let Some(offset) = text.strip_prefix("@LINE") {
            let offset = if offset.is_empty() { Ok(0) } else { offset.replace(' ', "").parse() };
            return Ok(line.wrapping_add_signed(offset.or(Err("bad offset after @LINE"))?).to_string());
        }
        match text.split_once(':') {
            Some((name, pattern)) => Ok(format!("(?<{name}>{})", within_a_line(pattern))),
            None if regex_so_far.contains(&format!("(?<{text}>")) => Ok(format!(r"\k<{text}>")),
            None => {
                Ok(escape(self.variables.get(text).ok_or(format!("`{text}` is not defined"))?).into_owned())
            }
        }
    }

    fn failure(&self, check: &Check, what: &str, at: usize) -> String {
        let line = 1 + self.input[..at].matches('\n').count();
        format!("line {}: `{}` {what} line {line} of the input", check.line, check.pattern)
    }
}

/// In FileCheck, `[^x]` matches no line end.
fn within_a_line(regex: &str) -> String {
    regex.replace("[^]", r"[^\]").replace("[^", r"[^\n")
}

/// Where the `]]` is that closes the `[[` at the start, past the brackets of a regex.
fn variable_end(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut at = 2;
    while depth > 0 || !text.as_bytes()[at..].starts_with(b"]]") {
        match text.as_bytes().get(at)? {
            b'\\' if at + 1 < text.len() => at += 1,
            b'[' => depth += 1,
            b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    Some(at)
}
