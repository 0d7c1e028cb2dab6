//! Simplifying a map by what the loops around it tell of its operands.

use irlab_ir::affine::AffineOp::{Add, CeilDiv, FloorDiv, Mod};
use irlab_ir::affine::{AffineExpr, AffineKind, gcd};
use irlab_kit::prelude::*;

use super::{Applied, For};

/// The least and the greatest value, as far as each is known.
type Range = [Option<i64>; 2];

impl Applied {
    /// The loop whose induction variable an expression is.
    fn loop_of(&self, ir: &Ir, expr: &AffineExpr) -> Option<For> {
        For::of_variable(ir, self.operands[expr.as_dim()?])
    }

    fn range(&self, ir: &Ir, expr: &AffineExpr) -> Range {
        match expr.kind() {
            AffineKind::Binary(op @ (FloorDiv | CeilDiv | Mod), left, right) => {
                let Some(divisor @ 1..) = right.as_constant() else { return [None; 2] };
                let ends = self.range(ir, left);
                let [low, high] = ends.map(|end| FloorDiv.apply(end?, divisor));
                if *op == Mod && (low.is_none() || low != high) {
                    return [Some(0), Some(divisor - 1)];
                }
                ends.map(|end| op.apply(end?, divisor))
            }
            _ => {
                let Some(factors) = self.map.linear(expr) else { return [None; 2] };
                let mut ends = [factors.last().copied(); 2];
                for (&factor, &operand) in
                    factors.iter().zip(&self.operands).filter(|&(&factor, _)| factor != 0)
                {
                    let mut own = For::of_variable(ir, operand).map_or([None; 2], |owner| owner.range(ir));
                    if factor < 0 {
                        own.reverse();
                    }
                    ends = [0, 1].map(|end| ends[end]?.checked_add(own[end]?.checked_mul(factor)?));
                }
                ends
            }
        }
    }

    fn divisor(&self, ir: &Ir, expr: &AffineExpr) -> u64 {
        self.loop_of(ir, expr).map_or(expr.divisor(), |owner| {
            let starts = owner.lower_map(ir).results.iter().map(AffineExpr::divisor);
            starts.fold(owner.step(ir).unsigned_abs(), gcd)
        })
    }

    /// Whether a constant or an induction variable lies in `0..limit`.
    fn is_below(&self, ir: &Ir, expr: &AffineExpr, limit: u64) -> bool {
        let constant = expr.as_constant().map(|value| (value, value.saturating_add(1)));
        let bounds = constant.or_else(|| self.loop_of(ir, expr)?.constant_bounds(ir));
        bounds.is_some_and(|(lower, upper)| lower >= 0 && i128::from(upper) <= limit.into())
    }

    fn simplify_division(&self, ir: &Ir, expr: &AffineExpr) -> Option<AffineExpr> {
        let AffineKind::Binary(op @ (FloorDiv | CeilDiv | Mod), left, right) = expr.kind() else {
            return None;
        };
        let op = *op;
        let divisor = right.as_constant().filter(|&divisor| divisor > 0)?;
        if let [Some(low), Some(high)] = self.range(ir, left) {
            if op != Mod && op.apply(low, divisor) == op.apply(high, divisor) {
                return op.apply(low, divisor).map(AffineExpr::constant);
            }
            if op == Mod && low >= 0 && low.max(high) < divisor {
                return Some(left.clone());
            }
        }
        // In `multiple + rest`, the rest stays below what the multiple is a multiple of.
        for (multiple, rest) in left.operands(Add).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            let unit = self.divisor(ir, multiple);
            if self.is_below(ir, rest, unit) {
                return match op {
                    FloorDiv if (divisor as u64).is_multiple_of(unit) => {
                        Some(multiple.clone().floor_div(divisor))
                    }
                    Mod if unit.is_multiple_of(divisor as u64) => Some(rest.clone() % divisor),
                    _ => None,
                };
            }
        }
        (op == Mod && self.divisor(ir, left).is_multiple_of(divisor as u64)).then(|| 0.into())
    }

    /// Composes it, and drops the divisions that the ranges of induction variables decide.
    pub fn simplified(self, ir: &Ir) -> Self {
        let all = self.composed(ir).canonical(ir);
        let simplify = |expr| all.simplify_division(ir, &expr).unwrap_or(expr);
        Self { map: all.map.with_each(&|result| result.rebuild(&simplify)), ..all }
    }

    /// Drops the results that cannot be the greatest, or the least, and those that repeat the one before.
    pub(super) fn without_beaten(self, ir: &Ir, is_max: bool) -> Self {
        let range = |result| if self.operands.is_empty() { [None; 2] } else { self.range(ir, result) };
        let ranges: Vec<Range> = self.map.results.iter().map(range).collect();
        let mut kept: Vec<(AffineExpr, Range)> = Vec::new();
        let beats = |a: Range, b: Range| {
            let (high, low) = if is_max { (b[1], a[0]) } else { (a[1], b[0]) };
            high.zip(low).is_some_and(|(high, low)| high <= low)
        };
        for (result, range) in self.map.results.iter().zip(ranges) {
            let result = match range {
                [Some(low), Some(high)] if low == high => AffineExpr::constant(low),
                _ => result.clone(),
            };
            if !kept.iter().any(|&(_, known)| beats(known, range)) {
                kept.retain(|&(_, known)| !beats(range, known));
                kept.push((result, range));
            }
        }
        kept.dedup_by(|(result, _), (before, _)| result == before);
        self.with_results(&Vec::from_iter(kept.into_iter().map(|(result, _)| result)))
    }
}
