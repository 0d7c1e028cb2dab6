//! The tree of an affine expression.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

/// A dimension or a symbol, by position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Variable {
    Dim(u32),
    Symbol(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

impl AffineOp {
    /// `None` on overflow, for a zero divisor, and for a modulus that is not positive.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let is_inexact = || left % right != 0;
        let is_negative = (left < 0) != (right < 0);
        match self {
            Self::Add => left.checked_add(right),
            Self::Mul => left.checked_mul(right),
            Self::Mod => (right > 0).then(|| left.rem_euclid(right)),
            Self::FloorDiv => Some(left.checked_div(right)? - i64::from(is_inexact() && is_negative)),
            Self::CeilDiv => Some(left.checked_div(right)? + i64::from(is_inexact() && !is_negative)),
        }
    }
}

/// The root of an expression.
#[derive(PartialEq, Eq, Hash, Debug)]
pub enum AffineKind {
    Constant(i64),
    Variable(Variable),
    Binary(AffineOp, AffineExpr, AffineExpr),
}

/// An immutable expression, cheap to clone and compared by structure.
///
/// The operators `+ - * %`, [`floor_div`](Self::floor_div) and [`ceil_div`](Self::ceil_div) simplify as
/// they build. Operations recurse, so whoever builds from input refuses a [`depth`](Self::depth) over
/// [`MAX_DEPTH`](Self::MAX_DEPTH).
#[derive(Clone)]
pub struct AffineExpr(Rc<Node>);

/// What simplification asks about a subtree is worked out once.
struct Node {
    kind: AffineKind,
    hash: u64,
    divisor: u64,
    depth: u32,
    size: u32,
    is_symbolic: bool,
}

impl AffineExpr {
    pub const MAX_DEPTH: u32 = crate::MAX_NESTING as u32;

    pub fn constant(value: i64) -> AffineExpr {
        AffineExpr::new(AffineKind::Constant(value))
    }

    pub fn variable(variable: Variable) -> AffineExpr {
        AffineExpr::new(AffineKind::Variable(variable))
    }

    pub fn dim(position: u32) -> AffineExpr {
        AffineExpr::variable(Variable::Dim(position))
    }

    pub fn symbol(position: u32) -> AffineExpr {
        AffineExpr::variable(Variable::Symbol(position))
    }

    /// Makes a node as it is.
    pub(super) fn new(kind: AffineKind) -> AffineExpr {
        let (divisor, depth, is_symbolic) = match &kind {
            AffineKind::Constant(value) => (value.unsigned_abs(), 1, true),
            AffineKind::Variable(variable) => (1, 1, matches!(variable, Variable::Symbol(_))),
            AffineKind::Binary(op, left, right) => (
                known_divisor(*op, left, right),
                left.depth().max(right.depth()) + 1,
                left.is_symbolic() && right.is_symbolic(),
            ),
        };
        let size = match &kind {
            AffineKind::Binary(_, left, right) => left.0.size.saturating_add(right.0.size).saturating_add(1),
            _ => 1,
        };
        AffineExpr(Rc::new(Node {
            hash: FxBuildHasher.hash_one(&kind),
            kind,
            divisor,
            depth,
            size,
            is_symbolic,
        }))
    }

    pub fn kind(&self) -> &AffineKind {
        &self.0.kind
    }

    /// The number of nodes on the longest path from the root.
    pub fn depth(&self) -> u32 {
        self.0.depth
    }

    /// Whether it is small enough to rewrite. Substitution can double an expression at each step.
    pub fn is_small(&self) -> bool {
        self.0.size <= 1000
    }

    /// Whether it multiplies and divides only by constants.
    pub fn is_pure(&self) -> bool {
        match self.kind() {
            AffineKind::Binary(AffineOp::Add, left, right) => left.is_pure() && right.is_pure(),
            AffineKind::Binary(_, left, right) => left.is_pure() && right.as_constant().is_some(),
            _ => true,
        }
    }

    /// Calls `visit` for each mention of a variable.
    pub fn each_variable(&self, visit: &mut dyn FnMut(Variable)) {
        match self.kind() {
            AffineKind::Constant(_) => {}
            AffineKind::Variable(variable) => visit(*variable),
            AffineKind::Binary(_, left, right) => {
                left.each_variable(visit);
                right.each_variable(visit);
            }
        }
    }

    /// Builds it again from the leaves up, with what `change` makes of each node.
    pub fn rebuild(&self, change: &dyn Fn(AffineExpr) -> AffineExpr) -> AffineExpr {
        change(match self.kind() {
            AffineKind::Binary(op, left, right) => {
                AffineExpr::binary(*op, left.rebuild(change), right.rebuild(change))
            }
            _ => self.clone(),
        })
    }

    /// The largest number that its form shows to divide it.
    pub fn divisor(&self) -> u64 {
        self.0.divisor
    }

    /// Whether no dimension occurs.
    pub fn is_symbolic(&self) -> bool {
        self.0.is_symbolic
    }

    /// Whether the form of the expression shows it to be a multiple of `factor`.
    pub fn is_multiple_of(&self, factor: i64) -> bool {
        self.0.divisor.is_multiple_of(factor.unsigned_abs())
    }

    pub fn as_constant(&self) -> Option<i64> {
        match self.kind() {
            AffineKind::Constant(value) => Some(*value),
            _ => None,
        }
    }

    pub fn as_variable(&self) -> Option<Variable> {
        match self.kind() {
            AffineKind::Variable(variable) => Some(*variable),
            _ => None,
        }
    }

    /// The position, if it is a dimension.
    pub fn as_dim(&self) -> Option<usize> {
        if let Variable::Dim(position) = self.as_variable()? { Some(position as usize) } else { None }
    }

    /// The operands, if the root is `op`.
    pub fn operands(&self, op: AffineOp) -> Option<(&AffineExpr, &AffineExpr)> {
        match self.kind() {
            AffineKind::Binary(root, left, right) if *root == op => Some((left, right)),
            _ => None,
        }
    }

    /// The operands, if the root is `op` with a constant on the right.
    pub fn with_constant(&self, op: AffineOp) -> Option<(&AffineExpr, i64)> {
        let (left, right) = self.operands(op)?;
        Some((left, right.as_constant()?))
    }

    /// Puts an expression in the place of each variable, and simplifies.
    pub fn substitute(&self, replacement: &dyn Fn(Variable) -> AffineExpr) -> AffineExpr {
        match self.kind() {
            AffineKind::Constant(_) => self.clone(),
            AffineKind::Variable(variable) => replacement(*variable),
            AffineKind::Binary(op, left, right) => {
                AffineExpr::binary(*op, left.substitute(replacement), right.substitute(replacement))
            }
        }
    }

    /// `None` where a variable has no value, or [`AffineOp::apply`] has no result.
    pub fn evaluate(&self, value_of: &dyn Fn(Variable) -> Option<i64>) -> Option<i64> {
        match self.kind() {
            AffineKind::Constant(value) => Some(*value),
            AffineKind::Variable(variable) => value_of(*variable),
            AffineKind::Binary(op, left, right) => {
                op.apply(left.evaluate(value_of)?, right.evaluate(value_of)?)
            }
        }
    }
}

pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// A number that divides every value of `left op right`.
fn known_divisor(op: AffineOp, left: &AffineExpr, right: &AffineExpr) -> u64 {
    let a = left.0.divisor;
    let b = right.0.divisor;
    match op {
        AffineOp::Mul => a.checked_mul(b).unwrap_or(a.max(b)),
        AffineOp::Add | AffineOp::Mod => gcd(a, b),
        AffineOp::FloorDiv | AffineOp::CeilDiv => match right.as_constant() {
            Some(divisor) if divisor != 0 && left.is_multiple_of(divisor) => a / b,
            _ => 1,
        },
    }
}

impl PartialEq for AffineExpr {
    fn eq(&self, other: &AffineExpr) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.hash == other.0.hash && self.kind() == other.kind()
    }
}

impl Eq for AffineExpr {}

impl Hash for AffineExpr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> AffineExpr {
        AffineExpr::constant(value)
    }
}
