//! Linear facts about indices, by which an `affine.min` or an `affine.max` can be decided.

use irlab_kit::prelude::*;

use super::Bounds;
use crate::affine::passes::solver::{Row, is_impossible, sum, unit};
use crate::affine::{Applied, Apply, Evaluation, Max};

/// How many values are looked into. Later ones are taken to be anything.
const MAX_VALUES: usize = 24;
/// Each pair of results is compared.
const MAX_RESULTS: usize = 16;

#[derive(Default)]
pub struct Facts {
    /// The value of each variable. `None` for one that counts the iterations of a loop.
    variables: Vec<Option<Value>>,
    zeros: Vec<Row>,
    bounds: Vec<Row>,
}

impl Facts {
    fn add_variable(&mut self, value: Option<Value>) -> Row {
        self.variables.push(value);
        unit(self.variables.len() - 1)
    }

    fn term(&mut self, ir: &Ir, term: OpFoldResult) -> Row {
        let value = match term {
            OpFoldResult::Static(number) => return vec![number],
            OpFoldResult::Dynamic(value) => value,
        };
        if let Some(number) = value.constant_int(ir) {
            return vec![number];
        }
        match self.variables.iter().position(|&known| known == Some(value)) {
            Some(position) => unit(position),
            None => self.add_variable(Some(value)),
        }
    }

    /// A constant plus multiples of values.
    fn row(&mut self, ir: &Ir, constant: i64, terms: impl IntoIterator<Item = (Value, i64)>) -> Option<Row> {
        let mut row = vec![constant];
        for (value, factor) in terms {
            row = sum(&row, 1, &self.term(ir, OpFoldResult::Dynamic(value)), factor)?;
        }
        Some(row)
    }

    /// Takes a constant plus these multiples of values not to be negative.
    pub fn assume(&mut self, ir: &Ir, constant: i64, terms: &[(Value, i64)]) {
        let row = self.row(ir, constant, terms.iter().copied());
        self.bounds.extend(row);
    }

    fn results(&mut self, ir: &Ir, applied: &Applied) -> Option<Vec<Row>> {
        let row = |expr| {
            let flat = applied.map.linear(expr)?;
            let (constant, factors) = flat.split_last()?;
            self.row(ir, *constant, applied.operands.iter().copied().zip(factors.iter().copied()))
        };
        applied.map.results.iter().map(row).collect()
    }

    /// Adds what follows from how a value is defined.
    fn look_into(&mut self, ir: &Ir, value: Value) -> Option<()> {
        let own = self.term(ir, OpFoldResult::Dynamic(value));
        if let Some(apply) = value.producer::<Apply>(ir) {
            let row = self.results(ir, &apply.applied(ir))?.pop()?;
            self.zeros.push(sum(&row, 1, &own, -1)?);
            return Some(());
        }
        let Bounds { lower, upper, step } = Bounds::of_variable(ir, value)?;
        let [lower, upper, step] = [lower, upper, step].map(|bound| self.term(ir, bound));
        let advance = sum(&own, 1, &lower, -1)?;
        self.bounds.push(sum(&sum(&upper, 1, &own, -1)?, 1, &[1], -1)?);
        if let [step] = step[..]
            && step > 0
        {
            let count = self.add_variable(None);
            self.zeros.push(sum(&advance, 1, &count, -step)?);
        }
        self.bounds.push(advance);
        Some(())
    }

    /// Whether a range that starts at `start`, and has so many elements, is known to end at or before `limit`.
    pub fn ends_before(ir: &Ir, start: OpFoldResult, length: OpFoldResult, limit: OpFoldResult) -> bool {
        let mut facts = Self::default();
        let [start, length, limit] = [start, length, limit].map(|term| facts.term(ir, term));
        facts.look_into_all(ir);
        let excess = sum(&start, 1, &length, 1).and_then(|end| sum(&sum(&end, 1, &limit, -1)?, 1, &[1], -1));
        excess.is_some_and(|excess| {
            facts.bounds.push(excess);
            is_impossible(facts.zeros, facts.bounds, facts.variables.len())
        })
    }

    fn look_into_all(&mut self, ir: &Ir) {
        for position in 0..MAX_VALUES {
            if let Some(&Some(value)) = self.variables.get(position) {
                self.look_into(ir, value);
            }
        }
    }

    /// Replaces an `affine.min` or an `affine.max` by the result that always wins.
    pub fn decide(mut self, rw: &mut Rewriter, op: Evaluation) -> Matched {
        let applied = op.applied(rw);
        require(applied.map.results.len() <= MAX_RESULTS, "it has too many results")?;
        let rows = self.results(rw, &applied).or_miss("a result is not linear")?;
        self.look_into_all(rw);
        let sign = if op.is::<Max>(rw) { -1 } else { 1 };
        let never_loses = |own: &Row, other: &Row| {
            let gap = sum(own, sign, other, -sign).and_then(|gap| sum(&gap, 1, &[1], -1));
            gap.is_some_and(|gap| {
                let bounds = self.bounds.iter().cloned().chain([gap]).collect();
                is_impossible(self.zeros.clone(), bounds, self.variables.len())
            })
        };
        let winner = rows.iter().position(|own| rows.iter().all(|other| never_loses(own, other)));
        let winner = winner.or_miss("no result is known to win in every iteration")?;
        let chosen = applied.with_results(&applied.map.results[winner..=winner]);
        rw.replace_with(op, Apply::new(chosen.canonical(rw)))
    }
}
