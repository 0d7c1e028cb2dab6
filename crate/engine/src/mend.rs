//! Finds the fix for a mistyped name of an op or a value, by trying the near names in the text.
//!
//! The parser's own guess goes by spelling alone. A fix is offered only if the op then reads and verifies.

use std::ops::Range;

use irlab_ir::{Context, Error, Ir, Op, Severity, Trait, message, namespace, spelling_distance};
use irlab_syntax::{Index, Parsed, Skips, Token, tokens};

use crate::chunk::Contexts;
use crate::{Options, Registry, chunk};

/// So much text may be read again for one chunk, or else that chunk so many times.
const BUDGET_BYTES: usize = 1 << 20;
const BUDGET_READINGS: usize = 8;
const MAX_READINGS: usize = 200;
/// A longer chunk is not read again, and gets no fixes.
const MAX_BYTES: usize = 4 << 20;
const MAX_CANDIDATES: usize = 16;
const MAX_NAME_LENGTH: usize = 100;

/// Gives each of the parser's diagnostics about a name the fix that mends it, or none.
pub(crate) fn settle_fixes(
    contexts: &Contexts,
    cx: &Context,
    text: &str,
    skips: &Skips,
    diagnostics: &mut [Error],
) {
    let readings = match text.len() {
        ..=MAX_BYTES => (BUDGET_BYTES / text.len().max(1)).clamp(BUDGET_READINGS, MAX_READINGS),
        _ => 0,
    };
    let mut mender =
        Mender { registry: contexts.registry, options: contexts.options, text, skips, readings, index: None };
    for diagnostic in diagnostics {
        let Some(start) = diagnostic.span.map(|span| span.start as usize) else { continue };
        let Some((token, range)) = text.get(start..).and_then(|rest| tokens(rest).next()) else { continue };
        let written = &text[start + range.start..start + range.end];
        let name = written.trim_matches('"');
        if range.start > 0 || name.len() > MAX_NAME_LENGTH {
            continue;
        }
        match token {
            Token::Value => mender.settle_value(diagnostic, start, name),
            Token::Word | Token::String if starts_op(&text[..start]) && cx.registered_op(name).is_none() => {
                mender.settle_op(cx, diagnostic, start, written);
            }
            _ => {}
        }
    }
}

fn starts_op(before: &str) -> bool {
    before.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| "\n={}".contains(last))
}

struct Mender<'a> {
    registry: &'a Registry,
    options: &'a Options,
    text: &'a str,
    skips: &'a Skips,
    /// How many more times the text may be read.
    readings: usize,
    /// Of the text as it is.
    index: Option<Index>,
}

impl Mender<'_> {
    fn settle_op(&mut self, cx: &Context, diagnostic: &mut Error, start: usize, written: &str) {
        let name = written.trim_matches('"');
        let name_start = start + usize::from(written != name);
        if let Some((old, new)) = diagnostic.fix.take() {
            let found = self.text[start..].find(&old).filter(|&at| at < written.len());
            let range = found.map(|at| start + at..start + at + old.len());
            if range.is_some_and(|range| self.mends(range, &new, start, has_sound_op)) {
                diagnostic.fix = Some((old, new));
                return;
            }
        }
        if self.readings == 0 {
            return;
        }
        // An op that is kept as text is most likely just that.
        let candidates = match diagnostic.severity {
            Severity::Error => near_ops(cx, name, &self.text[..start]),
            Severity::Remark => in_near_dialects(cx, name),
            Severity::Warning => Vec::new(),
        };
        let range = name_start..name_start + name.len();
        if let Some(meant) =
            candidates.iter().find(|meant| self.mends(range.clone(), meant, start, has_sound_op))
        {
            offer(diagnostic, name, meant);
        }
    }

    fn settle_value(&mut self, diagnostic: &mut Error, start: usize, name: &str) {
        let text = self.text;
        diagnostic.fix = None;
        // All numbers, and all names of one letter, are near each other.
        if name.len() < 3 || name[1..].starts_with(|c: char| c.is_ascii_digit()) {
            return;
        }
        if self.index.is_none() {
            self.index = self.read(text, self.skips.clone(), |parsed| parsed.index).flatten();
        }
        let Some(index) = &self.index else { return };
        let reaching = index.definitions.iter().rev().filter(|definition| definition.reach.contains(&start));
        let known: Vec<_> =
            reaching.map(|definition| (&text[definition.name.clone()], definition.name.start)).collect();
        if known.iter().any(|&(other, _)| other == name) {
            return;
        }
        let mut earlier =
            Vec::from_iter(known.into_iter().filter(|&(other, at)| at < start && other.starts_with('%')));
        // A letter is more often left out than added.
        earlier.sort_by_cached_key(|(other, _)| std::cmp::Reverse(other.len()));
        let candidates = nearest(
            earlier
                .into_iter()
                .filter_map(|(other, _)| Some((spelling_distance(&name[1..], &other[1..])?, other))),
        );
        let range = start..start + name.len();
        if let Some(meant) =
            candidates.iter().find(|meant| self.mends(range.clone(), meant, start, has_sound_use))
        {
            offer(diagnostic, name, meant);
        }
    }

    /// Whether the text is sound at `place` once `new` stands for `range`.
    fn mends(
        &mut self,
        range: Range<usize>,
        new: &str,
        place: usize,
        is_sound: fn(&Parsed, usize) -> bool,
    ) -> bool {
        if self.readings == 0 {
            return false;
        }
        let text = [&self.text[..range.start], new, &self.text[range.end..]].concat();
        self.read(&text, self.skips.after_edit(range, new.len()), |parsed| is_sound(&parsed, place))
            == Some(true)
    }

    fn read<T>(&mut self, text: &str, skips: Skips, look: impl FnOnce(Parsed) -> T) -> Option<T> {
        self.readings = self.readings.checked_sub(1)?;
        let cx = chunk::prepare(self.registry, self.options).cx;
        let mut options = self.registry.parse_options(&cx, self.options);
        options.index = true;
        options.members = Some(skips);
        Some(look(irlab_syntax::parse(&cx, cx.add_file("", text, (1, 1)), text, &options)))
    }
}

fn offer(diagnostic: &mut Error, name: &str, meant: &str) {
    diagnostic.help = Some(message!("did you mean `{}`?", meant));
    diagnostic.fix = Some((name.into(), meant.into()));
}

/// Whether a registered op starts at `place`, and verifies.
fn has_sound_op(parsed: &Parsed, place: usize) -> bool {
    let found = parsed.index.iter().flat_map(|index| &index.ops).find(|(_, range)| range.start == place);
    found.is_some_and(|(op, range)| op.def(&parsed.builder).is_registered() && is_sound(parsed, *op, range))
}

/// Whether an op that verifies has an operand at `place`.
fn has_sound_use(parsed: &Parsed, place: usize) -> bool {
    let is_blamed =
        parsed.diagnostics.iter().any(|it| it.span.is_some_and(|span| span.start as usize == place));
    let user = parsed.index.iter().flat_map(|index| &index.ops).find(|(_, range)| range.contains(&place));
    !is_blamed && user.is_some_and(|(op, range)| is_sound(parsed, *op, range))
}

fn is_sound(parsed: &Parsed, op: Op, range: &Range<usize>) -> bool {
    let ir: &Ir = &parsed.builder;
    if let Some(root) = parsed.root {
        // A terminator that does not fit may be its parent's error.
        let parent = op.parent(ir).filter(|_| op.has(ir, Trait::Terminator));
        let is_about_it =
            |error: &Error| error.span == op.span(ir) || parent.is_some_and(|it| error.span == it.span(ir));
        return !irlab_ir::verify(ir, root).iter().any(is_about_it);
    }
    // Other errors have left holes in the IR, so only the op itself can be judged, and only if it is whole.
    let mut errors = parsed.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    let has_hole = errors.any(|error| error.span.is_some_and(|span| range.contains(&(span.start as usize))));
    if has_hole {
        return !op.regions(ir).is_empty();
    }
    let function = op.ancestors(ir).skip(1).find(|outer| outer.has(ir, Trait::IsolatedFromAbove));
    irlab_ir::has_shape(ir, op) && function.is_none_or(|it| !irlab_ir::unsound_ops(ir, it).contains(&op))
}

/// The nearest names and those that are one slip further, in that order and else as they come.
fn nearest<T>(candidates: impl Iterator<Item = (usize, T)>) -> Vec<T> {
    let mut candidates = Vec::from_iter(candidates);
    candidates.sort_by_cached_key(|(distance, _)| *distance);
    let limit = candidates.first().map_or(0, |(distance, _)| distance + 1);
    let near = candidates.into_iter().take_while(|(distance, _)| *distance <= limit);
    near.map(|(_, name)| name).take(MAX_CANDIDATES).collect()
}

/// The ops that `name` may be meant for. Of equals, those of the dialect last mentioned `before` come first.
fn near_ops(cx: &Context, name: &str, before: &str) -> Vec<String> {
    cx.load_dialects();
    let mut found = Vec::new();
    for full in cx.op_defs().map(|def| &*def.name) {
        let short = full.split_once('.').map_or(full, |(_, short)| short);
        let compared = if name.contains('.') { full } else { short };
        if let Some(distance) = spelling_distance(name, compared) {
            found.push((
                distance,
                std::cmp::Reverse(before.rfind(&full[..full.len() - short.len()])),
                full,
                compared,
            ));
        }
    }
    found.sort();
    let mut names: Vec<(usize, &str)> = Vec::new();
    for (distance, _, full, compared) in found {
        // The short name will do where its dialect is the default one.
        for spelling in [compared, full] {
            if spelling != name && !names.contains(&(distance, spelling)) {
                names.push((distance, spelling));
            }
        }
    }
    nearest(names.into_iter()).into_iter().map(String::from).collect()
}

/// The same op in each dialect whose name is one slip away.
fn in_near_dialects(cx: &Context, name: &str) -> Vec<String> {
    let dialect = namespace(name);
    let near =
        cx.dialects().filter(|known| dialect.len() > 2 && strsim::osa_distance(dialect, &known.name) == 1);
    let names = near.map(|known| [&known.name, &name[dialect.len()..]].concat());
    names.filter(|meant| cx.registered_op(meant).is_some()).collect()
}
