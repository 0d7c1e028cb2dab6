//! A map together with its operands, and the ways to make that simpler.

use irlab_ir::affine::{AffineExpr, AffineKind, AffineMap, AffineOp, Variable};
use irlab_kit::prelude::*;

use super::scope::{is_only_dim, is_symbol};
use super::{Apply, Delinearize};

/// How many `affine.apply` ops are taken in at once. In a graph region they may form a cycle.
const MAX_COMPOSED: usize = 200;
/// No deeper expression is composed, since simplifying nested divisions takes cubic time.
const MAX_DEPTH: u32 = 32;

/// A map, with a value for each dimension and then for each symbol.
#[derive(Clone, PartialEq, Eq)]
pub struct Applied {
    pub map: AffineMap,
    pub operands: List<Value>,
}

/// The dimensions and symbols of a map that is being put together.
#[derive(Default)]
pub(super) struct Inputs {
    dims: List<Value>,
    symbols: List<Value>,
}

impl Inputs {
    /// The variable for one more operand.
    pub fn add(&mut self, value: Value, is_dim: bool) -> AffineExpr {
        let list = if is_dim { &mut self.dims } else { &mut self.symbols };
        list.push(value);
        variable(list.len() - 1, is_dim)
    }

    /// The same, unless the value has one already.
    pub fn find_or_add(&mut self, value: Value, is_dim: bool) -> AffineExpr {
        let known = if is_dim { &self.dims } else { &self.symbols }.iter().position(|&other| other == value);
        known.map_or_else(|| self.add(value, is_dim), |position| variable(position, is_dim))
    }

    /// Adds all operands of a map, and gives its results in terms of them.
    pub fn take(&mut self, applied: &Applied) -> Vec<AffineExpr> {
        let variables: Vec<_> = applied.inputs().map(|(value, is_dim)| self.add(value, is_dim)).collect();
        applied.results_with(&variables)
    }

    pub fn finish(self, results: Vec<AffineExpr>) -> Applied {
        let map = AffineMap { dims: self.dims.len() as u32, symbols: self.symbols.len() as u32, results };
        Applied { map, operands: self.dims.into_iter().chain(self.symbols).collect() }
    }
}

fn variable(position: usize, is_dim: bool) -> AffineExpr {
    if is_dim { AffineExpr::dim(position as u32) } else { AffineExpr::symbol(position as u32) }
}

impl Applied {
    pub fn new(map: &AffineMap, operands: &[Value]) -> Self {
        Self { map: map.clone(), operands: List::from_slice(operands) }
    }

    pub fn constant(value: i64) -> Self {
        Inputs::default().finish(vec![value.into()])
    }

    /// The map whose results are these values, each taken as a dimension.
    pub fn of_dims(values: &[Value]) -> Self {
        Self { map: AffineMap::identity(values.len() as u32), operands: List::from_slice(values) }
    }

    /// The map with integers for some of its inputs.
    pub fn of_mixed(map: &AffineMap, operands: &[OpFoldResult]) -> Self {
        let mut inputs = Inputs::default();
        let input = |(index, &operand): (usize, &OpFoldResult)| match operand {
            OpFoldResult::Static(value) => value.into(),
            OpFoldResult::Dynamic(value) => inputs.add(value, index < map.dims as usize),
        };
        let variables: Vec<_> = operands.iter().enumerate().map(input).collect();
        inputs.finish(Self::new(map, &[]).results_with(&variables))
    }

    /// The same operands, with only these results.
    pub fn with_results(&self, results: &[AffineExpr]) -> Self {
        Self { map: AffineMap { results: results.to_vec(), ..self.map }, operands: self.operands.clone() }
    }

    pub fn operand(&self, variable: Variable) -> Value {
        self.operands[self.map.position(variable)]
    }

    /// Each operand, and whether it is a dimension.
    fn inputs(&self) -> impl Iterator<Item = (Value, bool)> {
        self.operands.iter().enumerate().map(|(index, &value)| (value, index < self.map.dims as usize))
    }

    fn results_with(&self, inputs: &[AffineExpr]) -> Vec<AffineExpr> {
        self.map
            .with_each(&|result| result.substitute(&|variable| inputs[self.map.position(variable)].clone()))
            .results
    }

    /// The constant that is its only result.
    pub fn as_constant(&self) -> Option<i64> {
        if let [result] = &self.map.results[..] { result.as_constant() } else { None }
    }

    /// The value of an expression, if the operands that it uses are constants.
    pub fn evaluate(&self, ir: &Ir, expr: &AffineExpr) -> Option<i64> {
        expr.evaluate(&|variable| self.operand(variable).constant_int(ir))
    }

    /// Whether it is known to divide only by positive numbers.
    pub fn is_defined(&self, ir: &Ir) -> bool {
        let mut pending: Vec<&AffineExpr> = self.map.results.iter().collect();
        while let Some(expr) = pending.pop() {
            let AffineKind::Binary(op, left, right) = expr.kind() else { continue };
            let divides = !matches!(op, AffineOp::Add | AffineOp::Mul);
            if divides && self.evaluate(ir, right).is_none_or(|divisor| divisor <= 0) {
                return false;
            }
            pending.extend([left, right]);
        }
        true
    }

    /// The constant or the operand that an expression is.
    pub fn known(&self, ir: &Ir, expr: &AffineExpr) -> Option<OpFoldResult> {
        let operand = expr.as_variable().map(|variable| OpFoldResult::Dynamic(self.operand(variable)));
        operand.or_else(|| self.evaluate(ir, expr).map(OpFoldResult::Static))
    }

    /// Makes each operand that `moves` picks a symbol if it was a dimension, and the reverse.
    fn reclassified(self, moves: &dyn Fn(Value, bool) -> bool) -> Self {
        let moved: List<bool> = self.inputs().map(|(value, is_dim)| moves(value, is_dim)).collect();
        if !moved.contains(&true) {
            return self;
        }
        let mut inputs = Inputs::default();
        let mut variables = vec![AffineExpr::constant(0); moved.len()];
        for round in [false, true] {
            for (index, (value, is_dim)) in
                self.inputs().enumerate().filter(|&(index, _)| moved[index] == round)
            {
                variables[index] = inputs.add(value, is_dim != round);
            }
        }
        inputs.finish(self.results_with(&variables))
    }

    /// Takes what can be a symbol as one, puts constants into the map, and drops unused and repeated operands.
    pub fn canonical(self, ir: &Ir) -> Self {
        if self.operands.is_empty() {
            return self;
        }
        let sorted = (self.reclassified(&|value, is_dim| is_dim && is_symbol(ir, value)))
            .reclassified(&|value, is_dim| !is_dim && is_only_dim(ir, value));
        let mut is_used = List::from_elem(false, sorted.operands.len());
        for result in &sorted.map.results {
            result.each_variable(&mut |variable| is_used[sorted.map.position(variable)] = true);
        }
        let mut inputs = Inputs::default();
        let input = |((value, is_dim), is_used): ((Value, bool), bool)| match value.constant_int(ir) {
            None if is_used => inputs.find_or_add(value, is_dim),
            constant => constant.unwrap_or(0).into(),
        };
        let variables: Vec<_> = sorted.inputs().zip(is_used).map(input).collect();
        inputs.finish(sorted.results_with(&variables))
    }

    /// Takes in the maps of the `affine.apply` ops that compute its operands, and simplifies the whole.
    pub fn composed(mut self, ir: &Ir) -> Self {
        let fits = |result: &AffineExpr| result.is_small() && result.depth() <= MAX_DEPTH;
        for _ in 0..MAX_COMPOSED {
            let mut steps = (0..self.operands.len()).filter_map(|index| self.compose_operand(ir, index));
            let Some(next) = steps.find(|next| next.map.results.iter().all(fits)) else {
                break;
            };
            self = next;
        }
        let canonical = self.canonical(ir);
        Self { map: canonical.map.simplified(), ..canonical }
    }

    fn compose_operand(&self, ir: &Ir, index: usize) -> Option<Self> {
        let producer = self.operands[index].defining_op(ir)?;
        if let Some(split) = producer.cast::<Delinearize>(ir) {
            return self
                .rejoin(ir, split)
                .filter(|_| producer.results(ir).next_back() == Some(self.operands[index]));
        }
        let inner = producer.cast::<Apply>(ir)?.applied(ir).canonical(ir);
        let mut inputs = Inputs::default();
        let input = |(at, (value, is_dim))| if at == index { 0.into() } else { inputs.add(value, is_dim) };
        let mut variables: Vec<_> = self.inputs().enumerate().map(input).collect();
        variables[index] = inputs.take(&inner).pop()?;
        Some(inputs.finish(self.results_with(&variables)))
    }

    /// Where a sum puts all results of a delinearization together again, uses its input.
    fn rejoin(&self, ir: &Ir, split: Delinearize) -> Option<Self> {
        let mut inputs = Inputs::default();
        let variables: Vec<_> = self.inputs().map(|(value, is_dim)| inputs.add(value, is_dim)).collect();
        let mut sizes = split.static_basis(ir);
        let mut stride = 1i64;
        let mut parts = Vec::new();
        let mut are_dims = true;
        for result in split.op().results(ir).rev() {
            let index = self.operands.iter().rposition(|&operand| operand == result)?;
            are_dims &= index < self.map.dims as usize;
            parts.push(variables[index].clone() * stride);
            let size = sizes.pop().unwrap_or(1);
            if size <= 0 {
                return None;
            }
            stride = stride.checked_mul(size)?;
        }
        let whole = inputs.add(split.index(ir), are_dims);
        let results = self.map.with_each(&|result| replace_terms(result, &parts, &whole)).results;
        (results != self.map.results).then(|| inputs.finish(results))
    }

    /// Each result less the one of `other` at its place, or less the only one of `other`.
    pub fn minus(&self, ir: &Ir, other: &Self) -> Self {
        let mut inputs = Inputs::default();
        let ours = inputs.take(self);
        let theirs = inputs.take(other);
        inputs
            .finish(ours.into_iter().zip(theirs.iter().cycle()).map(|(a, b)| a - b.clone()).collect())
            .composed(ir)
    }

    /// Its results, and then those of `other`.
    pub fn and(&self, ir: &Ir, other: &Self) -> Self {
        let mut inputs = Inputs::default();
        let results = [inputs.take(self), inputs.take(other)].concat();
        inputs.finish(results).canonical(ir)
    }

    /// Makes the `affine.apply` of its one result, unless that is a constant or an operand.
    pub fn build(self, rw: &mut Rewriter) -> OpFoldResult {
        self.known(rw, &self.map.results[0])
            .filter(|&known| known != OpFoldResult::Static(DYNAMIC))
            .unwrap_or_else(|| OpFoldResult::Dynamic(rw.value(Apply::new(self))))
    }
}

/// Puts `whole` in the place of `parts` in each sum that has them all.
fn replace_terms(expr: &AffineExpr, parts: &[AffineExpr], whole: &AffineExpr) -> AffineExpr {
    let AffineKind::Binary(op, left, right) = expr.kind() else { return expr.clone() };
    let mut terms = Vec::new();
    let mut rest = expr;
    while let Some((left, right)) = rest.operands(AffineOp::Add) {
        terms.push(right);
        rest = left;
    }
    terms.push(rest);
    let mut remove =
        |part: &AffineExpr| terms.iter().position(|&term| term == part).map(|at| terms.remove(at));
    if parts.iter().all(|part| remove(part).is_some()) {
        return terms.into_iter().rev().fold(whole.clone(), |sum, term| sum + term.clone());
    }
    AffineExpr::binary(*op, replace_terms(left, parts, whole), replace_terms(right, parts, whole))
}

/// Computes an index from others, which `formula` gets as symbols, with at most one `affine.apply`.
pub fn compute(
    rw: &mut Rewriter,
    operands: &[OpFoldResult],
    formula: &dyn Fn(&[AffineExpr]) -> AffineExpr,
) -> OpFoldResult {
    let symbols: Vec<_> = (0..operands.len() as u32).map(AffineExpr::symbol).collect();
    let map = AffineMap { dims: 0, symbols: symbols.len() as u32, results: vec![formula(&symbols)] };
    Applied::of_mixed(&map, operands).composed(rw).build(rw)
}
