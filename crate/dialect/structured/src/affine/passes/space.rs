//! What loops, conditions and maps say of indices, as linear constraints.
//!
//! Whatever cannot be said that way is left out, so the constraints allow all that can happen, and maybe more.

use irlab_ir::affine::{AffineExpr, AffineKind, AffineOp};
use irlab_kit::flow::is_outside;
use irlab_kit::prelude::*;

use super::solver::{Row, is_impossible, sum, unit};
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
        if let Some(position) = known {
            return unit(position);
        }
        if self.variables.len() == MAX_VARIABLES {
            self.has_overflowed = true;
            return Row::new();
        }
        self.variables.push(meaning);
        unit(self.variables.len() - 1)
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
            if let Some(around) = around.filter(|around| self.root.contains(ir, around.op())) {
                // Its variable then gets its bounds, even if no subscript has it.
                self.value(around.variable(ir), moment);
            }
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
    fn define(&mut self, value: Value, moment: Moment) {
        let ir = self.ir;
        let own = self.value(value, moment);
        if let Some(apply) = value.producer::<Apply>(ir) {
            for result in self.results(&apply.applied(ir), moment) {
                self.equate(&own, &result, 1);
            }
        } else if let Some(dim) =
            value.defining_op(ir).filter(|op| op.is::<memref::Dim>(ir) || op.is::<tensor::Dim>(ir))
        {
            self.order(&[], 0, &own);
            let dimension =
                dim.operand(ir, 1).constant_int(ir).and_then(|dimension| usize::try_from(dimension).ok());
            if let Some(size) =
                dimension.and_then(|dimension| memref::known_size(ir, dim.operand(ir, 0), dimension))
            {
                let size = self.mixed(size, moment);
                self.equate(&own, &size, 1);
            }
        } else if let Some(owner) = For::of_variable(ir, value) {
            self.count(&own, [&owner.lower(ir), &owner.upper(ir)], owner.step(ir), moment);
        } else if value.defining_op(ir).is_none()
            && let Some(owner) = value.block(ir).and_then(|block| block.parent(ir)?.cast::<Parallel>(ir))
        {
            let at = value.position(ir);
            let [lower, upper] = owner.bounds(ir);
            self.count(&own, [&lower[at], &upper[at]], owner.steps(ir)[at], moment);
        }
    }

    /// Demands that a variable is one of the steps between two bounds.
    fn count(&mut self, own: &[i64], [lower, upper]: [&Applied; 2], step: i64, moment: Moment) {
        for end in self.results(upper, moment) {
            self.order(own, 1, &end);
        }
        let starts = self.results(lower, moment);
        for start in &starts {
            self.order(start, 0, own);
        }
        if let [start] = &starts[..]
            && step > 1
        {
            let distance = self.add(own, start, -1);
            let trips = self.variable(None);
            self.equate(&distance, &trips, step);
        }
    }

    /// Whether all that was demanded may hold together.
    pub fn may_hold(mut self) -> bool {
        let mut next = 0;
        while let Some(&meaning) = self.variables.get(next) {
            if let Some((value, moment)) = meaning {
                self.define(value, moment);
            }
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
