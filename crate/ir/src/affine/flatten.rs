//! Simplifying a whole expression, by way of its flat form: a sum of multiples of variables, and of
//! the quotients and products that are not linear in those.

use super::AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineExpr, AffineKind, AffineMap, Variable, gcd};

/// The constant, and then a factor for each term. It may end early where the rest is zero.
type Flat = Vec<i64>;

struct Flattener<'a> {
    map: &'a AffineMap,
    /// The dimensions, the symbols, and then whatever else has been met.
    terms: Vec<AffineExpr>,
}

impl AffineMap {
    /// Gathers like terms in each result, and puts them in MLIR's order.
    pub fn simplified(&self) -> AffineMap {
        self.with_each(&|result| self.simplify(result).unwrap_or_else(|| result.clone()))
    }

    /// The factor of each input in an expression, and then its constant, if it is linear.
    pub fn linear(&self, expr: &AffineExpr) -> Option<Vec<i64>> {
        let mut flattener = Flattener::new(self);
        let mut flat = flattener.flatten(expr).filter(|_| flattener.terms.len() == self.inputs())?;
        flat.resize(self.inputs() + 1, 0);
        flat.rotate_left(1);
        Some(flat)
    }

    fn simplify(&self, expr: &AffineExpr) -> Option<AffineExpr> {
        if !matches!(expr.kind(), AffineKind::Binary(..)) {
            return None;
        }
        let expr = if expr.is_pure() { expr.clone() } else { expr.rebuild(&cancel_symbol) };
        let mut flattener = Flattener::new(self);
        let flat = flattener.flatten(&expr)?;
        let plain = flattener.sum(&flat)?;
        if expr.is_pure() || plain == expr {
            return Some(plain);
        }
        flattener.sum_in_order(&flat, &mut flattener.product_order(&flat).into_iter())
    }
}

/// (x * s) floordiv s  =>  x, and (x * s) mod s  =>  0
fn cancel_symbol(expr: AffineExpr) -> AffineExpr {
    match expr.kind() {
        AffineKind::Binary(op @ (FloorDiv | CeilDiv | Mod), left, right)
            if matches!(right.as_variable(), Some(Variable::Symbol(_)))
                && let Some(quotient) = divide(left, right) =>
        {
            if *op == Mod {
                0.into()
            } else {
                quotient
            }
        }
        _ => expr,
    }
}

/// The quotient, if the form of the expression shows that the symbol divides it.
fn divide(expr: &AffineExpr, symbol: &AffineExpr) -> Option<AffineExpr> {
    match expr.kind() {
        _ if expr == symbol => Some(1.into()),
        AffineKind::Constant(0) => Some(0.into()),
        AffineKind::Binary(Add, left, right) => Some(divide(left, symbol)? + divide(right, symbol)?),
        AffineKind::Binary(Mul, left, right) => match divide(left, symbol) {
            Some(left) => Some(left * right.clone()),
            None => Some(left.clone() * divide(right, symbol)?),
        },
        _ => None,
    }
}

/// `left + right * factor`
fn add(mut left: Flat, right: &[i64], factor: i64) -> Option<Flat> {
    left.resize(left.len().max(right.len()), 0);
    for (sum, &term) in left.iter_mut().zip(right) {
        *sum = sum.checked_add(term.checked_mul(factor)?)?;
    }
    Some(left)
}

fn unit(term: usize) -> Flat {
    (0..term + 2).map(|index| (index == term + 1).into()).collect()
}

impl<'a> Flattener<'a> {
    fn new(map: &'a AffineMap) -> Self {
        let terms = (0..map.dims).map(AffineExpr::dim).chain((0..map.symbols).map(AffineExpr::symbol));
        Self { map, terms: terms.collect() }
    }

    /// `None` on overflow, for a divisor that is not positive, and for a term that grows too large.
    fn flatten(&mut self, expr: &AffineExpr) -> Option<Flat> {
        let (op, left, right) = match expr.kind() {
            AffineKind::Constant(value) => return Some(vec![*value]),
            AffineKind::Variable(variable) => return Some(unit(self.map.position(*variable))),
            AffineKind::Binary(op, left, right) => (*op, left, right),
        };
        let lhs = self.flatten(left)?;
        let rhs = self.flatten(right)?;
        match (op, right.as_constant()) {
            (Add, _) => add(lhs, &rhs, 1),
            (Mod, None) if self.is_rounded_down(&lhs, right) => Some(vec![0]),
            (_, None) => self.term(AffineExpr::binary(op, self.sum(&lhs)?, self.sum(&rhs)?)),
            (Mul, Some(factor)) => add(Vec::new(), &lhs, factor),
            (_, Some(..=0)) => None,
            (_, Some(divisor)) => {
                let common =
                    lhs.iter().fold(divisor as u64, |common, n| gcd(common, n.unsigned_abs())) as i64;
                let mut quotient: Flat = lhs.iter().map(|factor| factor / common).collect();
                if common != divisor {
                    let division = if op == CeilDiv { CeilDiv } else { FloorDiv };
                    quotient = self.term(AffineExpr::binary(
                        division,
                        self.sum(&quotient)?,
                        (divisor / common).into(),
                    ))?;
                }
                if op == Mod { add(lhs, &quotient, -divisor) } else { Some(quotient) }
            }
        }
    }

    /// Whether a sum is `x - x mod modulus`.
    fn is_rounded_down(&self, flat: &[i64], modulus: &AffineExpr) -> bool {
        let remainder = |index: usize| {
            let (x, _) = self.terms[index]
                .operands(Mod)
                .filter(|&(_, other)| other == modulus && flat[index + 1] == -1)?;
            Some((index, self.map.linear(x)?))
        };
        (0..flat.len() - 1).filter_map(remainder).any(|(index, mut x)| {
            x.rotate_right(1);
            add(unit(index), flat, 1)
                .and_then(|sum| add(sum, &x, -1))
                .is_some_and(|rest| rest.iter().all(|&factor| factor == 0))
        })
    }

    fn term(&mut self, expr: AffineExpr) -> Option<Flat> {
        let known = self.terms[self.map.inputs()..].iter().position(|term| *term == expr);
        let index = known.map_or(self.terms.len(), |index| self.map.inputs() + index);
        if known.is_none() {
            self.terms.push(expr);
        }
        self.terms[index].is_small().then(|| unit(index))
    }

    fn sum(&self, flat: &[i64]) -> Option<AffineExpr> {
        self.sum_in_order(flat, &mut (0..flat.len() - 1))
    }

    fn sum_in_order(&self, flat: &[i64], order: &mut dyn Iterator<Item = usize>) -> Option<AffineExpr> {
        let mut sum = AffineExpr::constant(0);
        for term in order.filter(|&term| flat[term + 1] != 0) {
            sum = sum + self.terms[term].clone() * flat[term + 1];
            if !sum.is_small() {
                return None;
            }
        }
        Some(sum + flat[0])
    }

    /// The order `d0 + d0 * s0 + s0 + d1 * s1 + s1`, with terms of more than two parts at the end.
    fn product_order(&self, flat: &[i64]) -> Vec<usize> {
        let mut keyed: Vec<((u32, i64), usize)> = Vec::new();
        for (index, term) in self.terms.iter().enumerate().take(flat.len() - 1) {
            let (first, second) = match term.kind() {
                AffineKind::Binary(_, left, right) if right.depth() == 1 => {
                    (left.as_variable(), right.as_variable())
                }
                _ => (term.as_variable(), None),
            };
            let key = match (first, second) {
                (Some(Variable::Dim(dim)), Some(Variable::Symbol(symbol))) => (dim, symbol.into()),
                (Some(Variable::Dim(dim)), _) if index < self.map.inputs() => (dim, i64::MIN),
                (Some(Variable::Dim(dim)), _) => (dim, -(index as i64)),
                (Some(Variable::Symbol(symbol)), _) => (symbol, i64::MAX),
                (None, _) => (u32::MAX, 0),
            };
            keyed.push((key, index));
        }
        keyed.sort_by_cached_key(|&(key, _)| key);
        keyed.into_iter().map(|(_, index)| index).collect()
    }
}
