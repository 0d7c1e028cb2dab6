//! What loops, conditions and maps say of indices, as linear constraints.
//!
//! Whatever cannot be said that way is left out, so the constraints allow all that can happen, and maybe more.

use irlab_ir::affine::{AffineExpr, AffineKind, AffineOp};
use irlab_kit::flow::is_outside;
use irlab_kit::prelude::*;

use super::solver::{Row, is_impossible, sum};
use crate::affine::{Applied, Apply, For, If, Parallel};
use crate::{memref, tensor};

const MAX_VARIABLES: usize = 100;

/// One of two moments while an op runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    First,
    Second,
}

pub struct Space<'a, 'c> {
    ir: &'a Ir<'c>,
    /// A value that is defined inside this op may differ between the two moments.
    root: Op,
    /// The value that each variable stands for, if any.
    variables: Vec<Option<(Value, Moment)>>,
    zeros: Vec<Row>,
    bounds: Vec<Row>,
    has_overflowed: bool,
}

impl<'a, 'c> Space<'a, 'c> {
    pub fn new(ir: &'a Ir<'c>, root: Op) -> Self {
        Self { ir, root, variables: Vec::new(), zeros: Vec::new(), bounds: Vec::new(), has_overflowed: false }
    }

    /// `a + b * factor`
    pub fn add(&mut self, a: &[i64], b: &[i64], factor: i64) -> Row {
        let result = sum(a, 1, b, factor);
        self.has_overflowed |= result.is_none();
        result.unwrap_or_default()
    }

    fn variable(&mut self, meaning: Option<(Value, Moment)>) -> Row {
        let known = meaning.and_then(|_| self.variables.iter().position(|&other| other == meaning));
        if known.is_none() && self.variables.len() == MAX_VARIABLES {
            self.has_overflowed = true;
            return Row::new();
        }
        if known.is_none() {
            self.variables.push(meaning);
        }
        let at = known.unwrap_or(self.variables.len() - 1) + 1;
        (0..=at).map(|other| (other == at).into()).collect()
    }

    /// Some number in `0..limit`.
    pub fn below(&mut self, limit: i64) -> Row {
        let number = self.variable(None);
        self.order(&[], 0, &number);
        self.order(&number, 1, &[limit]);
        number
    }

    pub fn value(&mut self, value: Value, moment: Moment) -> Row {
        self.mixed(OpFoldResult::Dynamic(value), moment)
    }

    pub fn mixed(&mut self, value: OpFoldResult, moment: Moment) -> Row {
        match value.folded(self.ir) {
            OpFoldResult::Static(constant) => vec![constant],
            OpFoldResult::Dynamic(value) if is_outside(self.ir, value, self.root) => {
                self.variable(Some((value, Moment::First)))
            }
            OpFoldResult::Dynamic(value) => self.variable(Some((value, moment))),
        }
    }

    pub fn results(&mut self, applied: &Applied, moment: Moment) -> Vec<Row> {
        applied.map.results.iter().map(|result| self.expr(applied, result, moment)).collect()
    }

    fn expr(&mut self, applied: &Applied, expr: &AffineExpr, moment: Moment) -> Row {
        match expr.kind() {
            AffineKind::Constant(constant) => vec![*constant],
            AffineKind::Variable(variable) => self.value(applied.operand(*variable), moment),
            AffineKind::Binary(op, left, right) => {
                let left = self.expr(applied, left, moment);
                let right = self.expr(applied, right, moment);
                self.combine(*op, &left, &right)
            }
        }
    }

    #[inline(never)] // Keeps the frames of the recursion small.
    fn combine(&mut self, op: AffineOp, left: &[i64], right: &[i64]) -> Row {
        match (op, right) {
            (AffineOp::Add, _) => self.add(left, right, 1),
            (AffineOp::Mul, &[factor]) => self.add(&[], left, factor),
            (_, &[divisor]) if divisor > 0 => {
                let quotient = self.variable(None);
                let rest = self.below(divisor);
                let multiple = self.add(left, &rest, if op == AffineOp::CeilDiv { 1 } else { -1 });
                self.equate(&multiple, &quotient, divisor);
                if op == AffineOp::Mod { rest } else { quotient }
            }
            _ => self.variable(None),
        }
    }

    /// Demands that `a == b * factor`, for a positive factor.
    pub fn equate(&mut self, a: &[i64], b: &[i64], factor: i64) {
        let difference = self.add(a, b, -factor);
        self.zeros.push(difference);
    }

    /// Demands that `low + gap <= high`.
    pub fn order(&mut self, low: &[i64], gap: i64, high: &[i64]) {
        let difference = self.add(high, low, -1);
        let rest = self.add(&difference, &[gap], -1);
        self.bounds.push(rest);
    }

    /// Demands the conditions under which an op runs.
    pub fn reach(&mut self, op: Op, moment: Moment) {
        let ir = self.ir;
        for region in op.ancestors(ir).filter_map(|inner| inner.region(ir)) {
            let around = region.parent(ir).and_then(|parent| parent.cast::<For>(ir));
            around
                .filter(|around| self.root.contains(ir, around.op()))
                .map(|around| self.value(around.variable(ir), moment));
            let Some(test) = region.parent(ir).and_then(|parent| parent.cast::<If>(ir)) else { continue };
            let constraints = &test.condition(ir).constraints;
            for (row, constraint) in self.results(&test.applied(ir), moment).iter().zip(constraints) {
                match (region.position(ir), constraint.is_equality) {
                    (0, true) => self.equate(row, &[], 1),
                    (0, false) => self.order(&[], 0, row),
                    (_, false) if constraints.len() == 1 => self.order(row, 1, &[]),
                    _ => {}
                }
            }
        }
    }

    /// Demands what the definition of a value says.
    fn define(&mut self, value: Value, moment: Moment) -> Option<()> {
        let ir = self.ir;
        let own = self.value(value, moment);
        let (lower, upper, step) = match value.defining_op(ir) {
            Some(op) if let Some(apply) = op.cast::<Apply>(ir) => {
                let result = self.results(&apply.applied(ir), moment).pop()?;
                self.equate(&own, &result, 1);
                return None;
            }
            Some(op) if op.is::<memref::Dim>(ir) || op.is::<tensor::Dim>(ir) => {
                self.order(&[], 0, &own);
                let dimension = op.operand(ir, 1).constant_int(ir)?.try_into().ok()?;
                let size = self.mixed(memref::known_size(ir, op.operand(ir, 0), dimension)?, moment);
                self.equate(&own, &size, 1);
                return None;
            }
            Some(_) => return None,
            None if let Some(owner) = For::of_variable(ir, value) => {
                (owner.lower(ir), owner.upper(ir), owner.step(ir))
            }
            None => {
                let owner = value.block(ir)?.parent(ir)?.cast::<Parallel>(ir)?;
                let at = value.position(ir);
                let [mut lower, mut upper] = owner.bounds(ir);
                (lower.swap_remove(at), upper.swap_remove(at), owner.steps(ir)[at])
            }
        };
        for end in self.results(&upper, moment).iter() {
            self.order(&own, 1, end);
        }
        let starts = self.results(&lower, moment);
        for start in starts.iter() {
            self.order(start, 0, &own);
        }
        if let ([start], 2..) = (&starts[..], step) {
            let distance = self.add(&own, start, -1);
            let trips = self.variable(None);
            self.equate(&distance, &trips, step);
        }
        None
    }

    /// Whether all that was demanded may hold together.
    pub fn may_hold(mut self) -> bool {
        let mut next = 0;
        while let Some(&meaning) = self.variables.get(next) {
            meaning.and_then(|(value, moment)| self.define(value, moment));
            next += 1;
        }
        self.has_overflowed || !is_impossible(self.zeros, self.bounds, self.variables.len())
    }
}

/// Whether, wherever `op` runs, each result of `low` plus `gap` is at most each result of `high`.
pub fn is_ordered(ir: &Ir, op: Op, low: &Applied, gap: i64, high: &Applied) -> bool {
    let holds = |a: &AffineExpr, b: &AffineExpr| {
        let mut space = Space::new(ir, op);
        let a = space.expr(low, a, Moment::First);
        let b = space.expr(high, b, Moment::First);
        space.order(&b, 1 - gap, &a);
        space.reach(op, Moment::First);
        !space.may_hold()
    };
    low.map.results.iter().all(|a| high.map.results.iter().all(|b| holds(a, b)))
}
