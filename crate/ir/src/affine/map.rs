//! Lists of expressions over declared dimensions and symbols.

use super::{AffineExpr, Variable};

/// `(d0, d1)[s0] -> (d0 + s0, d1)`
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct AffineMap {
    pub dims: u32,
    pub symbols: u32,
    pub results: Vec<AffineExpr>,
}

impl AffineMap {
    pub fn identity(dims: u32) -> AffineMap {
        AffineMap { dims, symbols: 0, results: (0..dims).map(AffineExpr::dim).collect() }
    }

    /// Whether the results are the dimensions, in order. Unused symbols do not matter.
    pub fn is_identity(&self) -> bool {
        let dims = (0..self.dims).map(|position| Some(Variable::Dim(position)));
        self.results.iter().map(AffineExpr::as_variable).eq(dims)
    }
}

/// `expr >= 0` or `expr == 0`
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Constraint {
    pub expr: AffineExpr,
    pub is_equality: bool,
}

/// `(d0)[s0] : (d0 >= 0, d0 - s0 == 0)`
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct IntegerSet {
    pub dims: u32,
    pub symbols: u32,
    pub constraints: Vec<Constraint>,
}
