//! Lists of expressions over declared dimensions and symbols.

use super::{AffineExpr, Variable};
use crate::{Attr, Context, Declared, IntoAttr, List};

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

    /// The map that picks these of so many dimensions.
    pub fn picking(dims: usize, positions: impl IntoIterator<Item = usize>) -> AffineMap {
        let results = positions.into_iter().map(|position| AffineExpr::dim(position as u32)).collect();
        AffineMap { dims: dims as u32, symbols: 0, results }
    }

    /// The dimensions that it picks, if it is a projected permutation.
    pub fn picked(&self) -> Option<List<usize>> {
        let mut is_taken = vec![false; self.dims as usize];
        let take = |result: &AffineExpr| {
            result.as_dim().filter(|&position| !std::mem::replace(&mut is_taken[position], true))
        };
        self.results.iter().map(take).collect::<Option<_>>().filter(|_| self.symbols == 0)
    }

    /// How many dimensions and symbols it takes.
    pub fn inputs(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }

    /// The place of a variable among its inputs, where the dimensions come first.
    pub fn position(&self, variable: Variable) -> usize {
        match variable {
            Variable::Dim(position) => position as usize,
            Variable::Symbol(position) => self.dims as usize + position as usize,
        }
    }

    /// The same inputs, with what `change` makes of each result.
    pub fn with_each(&self, change: &dyn Fn(&AffineExpr) -> AffineExpr) -> AffineMap {
        AffineMap { results: self.results.iter().map(change).collect(), ..*self }
    }

    /// Applies this map, which has no symbols, to the results of `inner`.
    pub fn after(&self, inner: &AffineMap) -> AffineMap {
        let given = |variable| inner.results[self.position(variable)].clone();
        AffineMap { results: self.results.iter().map(|result| result.substitute(&given)).collect(), ..*inner }
    }

    /// Whether the results are the dimensions, in order. Unused symbols do not matter.
    pub fn is_identity(&self) -> bool {
        let dims = (0..self.dims).map(|position| Some(Variable::Dim(position)));
        self.results.iter().map(AffineExpr::as_variable).eq(dims)
    }
}

impl IntoAttr for AffineMap {
    fn into_attr(self, cx: &Context) -> Attr {
        crate::builtin::AffineMapAttr { map: self }.intern(cx)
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
