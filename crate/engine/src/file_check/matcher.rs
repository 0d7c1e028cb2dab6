//! Takes the directives through the input, in order.

use std::ops::Range;

use super::directive::{Directive, Kind};
use super::pattern::{Flaw, Pattern, Variables};
use super::regex::Haystack;
use super::{CheckState, Checked, CheckedLine, Failure, search};

/// The work that all searches of a file may do, and that much more for each byte of the input.
const FUEL: usize = 20_000_000;
const FUEL_PER_BYTE: usize = 200;
/// After so many, the other lines are skipped.
const MAX_FAILURES: usize = 50;
/// How many lines are looked at for the nearest match, and how much of each.
const MAX_NEAR_LINES: usize = 2000;
const MAX_QUOTED: usize = 200;

/// The directive has failed or is skipped, and that is noted.
struct Noted;

pub fn run(all: &[Directive], never: &[Directive], input: &str) -> Checked {
    let lines = all.iter().map(|directive| CheckedLine { line: directive.line, state: CheckState::Skipped });
    let mut matcher = Matcher {
        input,
        never,
        checked: Checked { lines: lines.collect(), failures: Vec::new() },
        variables: Variables::default(),
        at: 0,
        is_lost: false,
        has_previous: false,
        fuel: FUEL.saturating_add(FUEL_PER_BYTE.saturating_mul(input.len())),
    };
    // A label is found first, and bounds the checks before it.
    let mut is_adrift = false;
    for section in all.split_inclusive(|directive| directive.kind == Kind::Label) {
        let label = section.last().filter(|directive| directive.kind == Kind::Label);
        let end = label.map(|label| matcher.expect(label, matcher.at..input.len()).map(|found| found.end));
        // Without its label, a section has no place to start at.
        let own = if is_adrift { &section[section.len() - usize::from(label.is_some())..] } else { section };
        is_adrift = matches!(end, Some(Err(Noted)));
        let end = end.and_then(Result::ok).unwrap_or(input.len());
        matcher.section(&own[..own.len() - usize::from(is_adrift)], end);
    }
    matcher.refuse(&[], matcher.at..input.len());
    matcher.checked
}

struct Matcher<'a> {
    input: &'a str,
    never: &'a [Directive<'a>],
    checked: Checked,
    variables: Variables,
    /// The end of the last match.
    at: usize,
    /// Whether the last directive found nothing, so that the next cannot be held to its line.
    is_lost: bool,
    has_previous: bool,
    fuel: usize,
}

impl Matcher<'_> {
    fn section(&mut self, directives: &[Directive], end: usize) {
        let mut nots: &[Directive] = &[];
        for group in directives.chunk_by(|a, b| a.kind == b.kind && matches!(a.kind, Kind::Not | Kind::Dag)) {
            let found = match group[0].kind {
                Kind::Not => {
                    nots = group;
                    continue;
                }
                Kind::Dag => self.in_any_order(group, end),
                _ => self.in_order(&group[0], end).ok(),
            };
            let earlier = std::mem::take(&mut nots);
            self.is_lost = found.is_none();
            if let Some(found) = found {
                self.refuse(earlier, self.at..found.start);
                self.at = found.end;
            }
        }
        if !nots.is_empty() {
            self.refuse(nots, self.at..end);
        }
    }

    fn in_order(&mut self, directive: &Directive, end: usize) -> Result<Range<usize>, Noted> {
        let kind = directive.kind;
        let is_first = !std::mem::replace(&mut self.has_previous, true);
        if is_first && matches!(kind, Kind::Next | Kind::Same | Kind::Empty) {
            return Err(self.fail(directive, "has no `CHECK` before it to follow", None));
        }
        let mut found = self.expect(directive, self.at..end)?;
        if let Kind::Count(count) = kind {
            for _ in 1..count {
                found.end = self.expect(directive, found.end..end)?.end;
            }
        }
        found.start += usize::from(kind == Kind::Empty);
        let wrong =
            match (kind, memchr::memchr_iter(b'\n', &self.input.as_bytes()[self.at..found.start]).count()) {
                _ if self.is_lost => return Ok(found),
                (Kind::Next | Kind::Empty, 0) => "is on the same line as the previous match",
                (Kind::Next | Kind::Empty, 2..) => "is not on the line after the previous match",
                (Kind::Same, 1..) => "is not on the same line as the previous match",
                _ => return Ok(found),
            };
        let note = format!("it is found on {}", self.quote(found.start));
        Err(self.fail(directive, wrong, Some(note)))
    }

    /// Gives a range that covers all the matches, which may not overlap.
    fn in_any_order(&mut self, directives: &[Directive], end: usize) -> Option<Range<usize>> {
        let mut taken: Vec<Range<usize>> = Vec::new();
        for directive in directives {
            let mut from = self.at;
            while let Ok(found) = self.expect(directive, from..end) {
                match taken
                    .iter()
                    .filter(|other| other.start < found.end && found.start < other.end)
                    .min_by_key(|other| other.start)
                {
                    Some(other) => from = other.end,
                    None => {
                        taken.push(found);
                        break;
                    }
                }
            }
        }
        taken.into_iter().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }

    fn refuse(&mut self, nots: &[Directive], within: Range<usize>) {
        for directive in nots.iter().chain(self.never) {
            match self.pattern(directive).and_then(|pattern| self.find(directive, &pattern, within.clone())) {
                Ok(Some(found)) => {
                    let note = format!("it is on {}", self.quote(found.start));
                    self.fail(directive, "excludes what the output has", Some(note));
                }
                Ok(None) => self.mark(directive, CheckState::Passed),
                Err(Noted) => {}
            }
        }
    }

    fn expect(&mut self, directive: &Directive, within: Range<usize>) -> Result<Range<usize>, Noted> {
        let pattern = self.pattern(directive)?;
        let Some(found) = self.find(directive, &pattern, within.clone())? else {
            let note = self.nearest(&pattern, within);
            return Err(self.fail(directive, "is not found in the output", Some(note)));
        };
        self.mark(directive, CheckState::Passed);
        Ok(found)
    }

    fn pattern(&mut self, directive: &Directive) -> Result<Pattern, Noted> {
        let text = &*directive.pattern;
        let has_variable = || {
            !directive.is_literal
                && text
                    .split("{{")
                    .any(|part| part.rsplit("}}").next().is_some_and(|plain| plain.contains("[[")))
        };
        let read = match directive.kind {
            _ if self.checked.failures.len() >= MAX_FAILURES || self.fuel == 0 => return Err(Noted),
            Kind::Invalid => Err("there is no such directive".to_owned().into()),
            Kind::Empty if text.is_empty() => Pattern::read("\n{{$}}", 0, &self.variables),
            Kind::Empty => Err("it takes no pattern".to_owned().into()),
            _ if text.is_empty() => Err("it needs a pattern".to_owned().into()),
            Kind::Label if has_variable() => Err("a label can have no variable".to_owned().into()),
            _ if directive.is_literal => Ok(Pattern::literal(text)),
            _ => Pattern::read(text, directive.line, &self.variables),
        };
        read.map_err(|flaw| match flaw {
            Flaw::Invalid(why) => self.fail(directive, &format!("is not valid: {why}"), None),
            // The line that would have defined it has most likely failed.
            Flaw::Undefined(_) if !self.checked.failures.is_empty() => Noted,
            Flaw::Undefined(name) => {
                self.fail(directive, &format!("uses the undefined variable `{name}`"), None)
            }
        })
    }

    fn find(
        &mut self,
        directive: &Directive,
        pattern: &Pattern,
        within: Range<usize>,
    ) -> Result<Option<Range<usize>>, Noted> {
        let mut text = Haystack { bytes: &self.input.as_bytes()[within.clone()], fuel: self.fuel };
        let found = search::find(&pattern.pieces, &mut text);
        self.fuel = text.fuel;
        if self.fuel == 0 {
            return Err(self.fail(directive, "takes too long to match", None));
        }
        Ok(found.map(|bounds| {
            pattern.capture(text.bytes, &bounds, &mut self.variables);
            within.start + bounds[0]..within.start + bounds[bounds.len() - 1]
        }))
    }

    fn mark(&mut self, directive: &Directive, state: CheckState) {
        if let Ok(index) = self.checked.lines.binary_search_by_key(&directive.line, |checked| checked.line) {
            self.checked.lines[index].state = state;
        }
    }

    fn fail(&mut self, directive: &Directive, what: &str, note: Option<String>) -> Noted {
        self.mark(directive, CheckState::Failed);
        let range = Some(directive.range.clone()).filter(|range| !range.is_empty());
        self.checked.failures.push(Failure {
            range,
            message: format!("this `{}` {what}", directive.name),
            note,
        });
        Noted
    }

    /// The line that has most in common with a pattern.
    fn nearest(&self, pattern: &Pattern, within: Range<usize>) -> String {
        let wanted = pattern.sample();
        let start = self.input.ceil_char_boundary(within.start);
        let searched = &self.input[start..self.input.ceil_char_boundary(within.end)];
        let likeness = |line: &str| strsim::sorensen_dice(cut(&wanted), cut(line));
        let lines = crate::source::lines_with_offsets(searched).take(MAX_NEAR_LINES);
        let best = lines.map(|(at, line)| (likeness(line), at)).min_by(|(a, _), (b, _)| b.total_cmp(a));
        match best.filter(|&(likeness, _)| likeness > 0.0) {
            Some((_, at)) => format!("the nearest match is {}", self.quote(start + at)),
            None => format!("nothing is like it from {} on", self.quote(start)),
        }
    }

    /// The line that holds a place.
    fn quote(&self, at: usize) -> String {
        let before = &self.input[..self.input.floor_char_boundary(at)];
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let line = self.input[start..].lines().next().unwrap_or_default();
        format!("line {} of the output: `{}`", 1 + before.matches('\n').count(), cut(line.trim()))
    }
}

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_QUOTED)]
}
