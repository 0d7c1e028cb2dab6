//! Affine expressions, maps and integer sets, as plain values.

mod expr;
mod flatten;
mod map;
mod print;
mod simplify;

pub use expr::{AffineExpr, AffineKind, AffineOp, Variable, gcd};
pub use map::{AffineMap, Constraint, IntegerSet};
