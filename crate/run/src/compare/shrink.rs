//! Makes an input that shows a difference simpler, for as long as it still shows one.

use irlab_ir::number::{Int, Reading};

use super::observe::Subject;
use super::{Comparison, Difference, STEPS_PER_FUNCTION, Spent, Trial};
use crate::{Datum, Form, round_to};

/// How many simpler inputs are tried.
const MAX_TRIES: usize = 600;

impl Comparison<'_> {
    pub(super) fn shrink(
        &self,
        subjects: &[Subject; 2],
        mut best: Box<Difference>,
        steps: u64,
    ) -> Box<Difference> {
        let mut spent = Spent::default();
        let mut tries = 0;
        for (position, form) in subjects[0].declared.inputs.iter().enumerate() {
            'simpler: loop {
                for candidate in simpler(&best.input.arguments[position], form) {
                    tries += 1;
                    if tries > MAX_TRIES || spent.steps > 4 * STEPS_PER_FUNCTION {
                        return best;
                    }
                    let mut input = best.input.clone();
                    input.arguments[position] = candidate;
                    if let Trial::Differs(difference) = self.trial(subjects, &input, steps, &mut spent) {
                        best = difference;
                        continue 'simpler;
                    }
                }
                break;
            }
        }
        best
    }
}

/// Values that are simpler than this one, the simplest first.
fn simpler(value: &Datum, form: &Form) -> Vec<Datum> {
    match (value, form) {
        (_, &Form::Int(width, _)) => {
            let Some(int) = value.int(width) else { return Vec::new() };
            let plain = [0, 1, -1].map(|number| Int::new(width, number));
            let mut candidates = Vec::from_iter(plain.iter().take_while(|&other| *other != int).cloned());
            if !plain.contains(&int) {
                candidates.push(int.shift_right(1, Reading::Signed));
                candidates.push(&int - &plain[if int.is_negative() { 2 } else { 1 }]);
            }
            candidates.into_iter().map(Datum::from).collect()
        }
        (_, &Form::Float(format)) => {
            let plain = [0.0, 1.0, -1.0, 2.0].into_iter().filter_map(|number| round_to(format, number));
            plain.take_while(|&other| Some(other) != value.float(format)).map(Datum::from).collect()
        }
        (Datum::Elements(elements), _) if form.element().width().is_some() && form.element() != form => {
            // Zeros for the whole, for each half, and so on down to single elements of a small array.
            let count = elements.items.len();
            let lengths =
                std::iter::successors(Some(count), |&length| (length > 1).then(|| length.div_ceil(2)));
            let runs = lengths.take(5).flat_map(|length| {
                (0..count).step_by(length.max(1)).map(move |start| start..count.min(start + length))
            });
            let zero = form.element().with_bits(Int::new(form.element().width().unwrap_or(64), 0));
            let is_zero = |item: &Datum| {
                item.int(form.element().width().unwrap_or(64)).is_some_and(|bits| bits.is_zero())
            };
            let zeroed = |run: std::ops::Range<usize>| {
                let mut copy = value.clone();
                copy.elements_mut().ok()?.items[run].fill(zero.clone());
                Some(copy)
            };
            let is_small = count <= 1 << 16;
            runs.filter(|run| is_small && !elements.items[run.clone()].iter().all(is_zero))
                .filter_map(zeroed)
                .collect()
        }
        _ => Vec::new(),
    }
}
