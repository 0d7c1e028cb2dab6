//! Whether what one run showed is allowed, given what an earlier one showed. Where that has poison, anything goes.

use irlab_ir::number::Float;

use super::observe::{Observation, Seen};
use super::world::Event;
use crate::show::{cut_short, item_text};
use crate::{Cause, Datum, Form, real, show};

/// A longer value is shown only at the element that differs.
const MAX_SHOWN: usize = 200;

pub(super) struct Mismatch {
    pub what: String,
    pub before: String,
    pub after: String,
    /// Whether the later run has poison or is undefined, which no rounding explains.
    pub is_poison: bool,
}

pub(super) fn mismatch(before: &Observation, after: &Observation) -> Option<Mismatch> {
    let rules = Rules { is_loose: before.is_loose };
    let ending = |observation: &Observation| match &observation.values {
        Ok(values) => {
            let results = values.iter().take(observation.result_count);
            let shown = Vec::from_iter(results.map(|seen| shorten(show(&seen.value, &seen.form))));
            if shown.is_empty() { "a return".into() } else { format!("a return of {}", shown.join(", ")) }
        }
        Err(stop) => format!("that {}", stop.words()),
    };
    match (&before.values, &after.values) {
        (Ok(ours), Ok(theirs)) => {
            let pairs = ours
                .iter()
                .filter_map(|ours| Some((ours, theirs.iter().find(|theirs| theirs.label == ours.label)?)));
            let mut of_values = pairs.filter_map(|(ours, theirs)| rules.values(ours, theirs, ""));
            rules
                .events(&before.events, &after.events)
                .or_else(|| of_values.next())
                .or_else(|| rules.text(&before.printed, &after.printed))
        }
        // The message of an assertion is printed only once that is lowered.
        (Err(_), Err(stop)) if stop.cause == Cause::Aborted => rules.events(&before.events, &after.events),
        _ => Some(Mismatch {
            what: "its end".into(),
            before: ending(before),
            after: ending(after),
            is_poison: !before.is_loose,
        }),
    }
}

/// Whether a later program may give `after` where an earlier one gave `before`, with no room in floats.
pub fn allows(before: &Datum, after: &Datum, form: &Form) -> bool {
    Rules { is_loose: false }.allows(before, after, form)
}

fn shorten(text: String) -> String {
    cut_short(text, MAX_SHOWN)
}

#[derive(Clone, Copy)]
struct Rules {
    is_loose: bool,
}

impl Rules {
    fn events(self, before: &[Event], after: &[Event]) -> Option<Mismatch> {
        for position in 0..before.len().max(after.len()) {
            let what = format!("call #{position} of what has no body");
            match (before.get(position), after.get(position)) {
                (Some(ours), Some(theirs))
                    if ours.name == theirs.name && ours.arguments.len() == theirs.arguments.len() =>
                {
                    let suffix = format!(" of call #{position}, which is of `{}`,", ours.name);
                    let mut pairs = ours.arguments.iter().zip(&theirs.arguments);
                    if let Some(mismatch) =
                        pairs.find_map(|(ours, theirs)| self.values(ours, theirs, &suffix))
                    {
                        return Some(mismatch);
                    }
                }
                (ours, theirs) => {
                    let name = |event: Option<&Event>| {
                        event.map_or("not made".into(), |event| format!("of `{}`", event.name))
                    };
                    return Some(Mismatch {
                        what,
                        before: name(ours),
                        after: name(theirs),
                        is_poison: false,
                    });
                }
            }
        }
        None
    }

    fn values(self, ours: &Seen, theirs: &Seen, suffix: &str) -> Option<Mismatch> {
        if self.allows(&ours.value, &theirs.value, &ours.form) {
            return None;
        }
        let mut mismatch = Mismatch {
            what: format!("{}{suffix}", ours.label),
            before: show(&ours.value, &ours.form),
            after: show(&theirs.value, &theirs.form),
            is_poison: false,
        };
        let element = ours.form.element();
        if let (Datum::Elements(a), Datum::Elements(b)) = (&ours.value, &theirs.value)
            && a.shape == b.shape
            && element != &ours.form
            && mismatch.before.len().max(mismatch.after.len()) > MAX_SHOWN
            && let Some(position) =
                (0..a.items.len()).find(|&at| !self.allows(&a.items[at], &b.items[at], element))
        {
            let strides = crate::shapes::strides(&a.shape);
            let point = Vec::from_iter(
                strides.iter().zip(&a.shape).map(|(stride, size)| position as i64 / stride % size),
            );
            mismatch.what = format!("element {point:?} of {}", mismatch.what);
            mismatch.before = item_text(&a.items[position], element);
            mismatch.after = item_text(&b.items[position], element);
        }
        mismatch.is_poison = !self.is_loose && theirs.value.is_poison();
        mismatch.before = shorten(mismatch.before);
        mismatch.after = shorten(mismatch.after);
        Some(mismatch)
    }

    fn allows(self, before: &Datum, after: &Datum, form: &Form) -> bool {
        match (before, after) {
            (Datum::Poison | Datum::Unset, _) => true,
            (Datum::MemRef(a), Datum::MemRef(b)) => a.sizes == b.sizes,
            (Datum::Elements(a), Datum::Poison | Datum::Unset) => {
                a.items.iter().all(|item| self.allows(item, after, form))
            }
            (_, Datum::Poison | Datum::Unset) => false,
            (Datum::Elements(a), Datum::Elements(b)) => {
                a.shape == b.shape
                    && (0..a.items.len()).all(|at| self.allows(&a.items[at], &b.items[at], form.member(at)))
            }
            _ => match *form {
                Form::Float(format) => before
                    .float(format)
                    .zip(after.float(format))
                    .is_some_and(|(a, b)| self.allows_float(a, b)),
                _ => form.width().is_none_or(|width| before.int(width) == after.int(width)),
            },
        }
    }

    fn allows_float(self, before: Float, after: Float) -> bool {
        // Half the digits, and at most those of an `f32`'s half, must agree.
        let tolerance = libm::ldexp(1.0, -(before.format().precision().min(24) as i32 / 2));
        before == after
            || before.is_nan() && after.is_nan()
            || self.is_near(real(before), real(after), tolerance)
    }

    /// Where there is room, what is not finite says only that some step was out of range.
    fn is_near(self, before: f64, after: f64, tolerance: f64) -> bool {
        self.is_loose && (!before.is_finite() || (before - after).abs() <= tolerance * before.abs().max(1.0))
    }

    fn text(self, before: &str, after: &str) -> Option<Mismatch> {
        let words = |line: &'_ str| {
            Vec::from_iter(line.split_inclusive([' ', ',', '(', ')', '[', ']']).map(String::from))
        };
        let allows_word = |(a, b): (&String, &String)| {
            let number = |word: &str| word.trim_end_matches([' ', ',', ')', ']']).parse::<f64>().ok();
            let is_near = number(a)
                .zip(number(b))
                .is_some_and(|(a, b)| a.is_nan() && b.is_nan() || self.is_near(a, b, 1e-3));
            a == b || a.starts_with("poison") || a.starts_with("unset") || is_near
        };
        let (mut ours, mut theirs) = (before.lines(), after.lines());
        for number in 1.. {
            match (ours.next(), theirs.next()) {
                (None, None) => break,
                (Some(a), Some(b))
                    if a == b
                        || words(a).len() == words(b).len()
                            && words(a).iter().zip(&words(b)).all(allows_word) => {}
                (a, b) => {
                    let line = |line: Option<&str>| {
                        line.map_or("not there".into(), |line| shorten(format!("`{line}`")))
                    };
                    return Some(Mismatch {
                        what: format!("line {number} of what it prints"),
                        before: line(a),
                        after: line(b),
                        is_poison: false,
                    });
                }
            }
        }
        None
    }
}
