//! Building expressions, with the local simplifications that MLIR applies.
//!
//! Constants move to the right and outward, where they meet and fold. A rule whose constant would
//! overflow does not apply.

use std::ops;

use super::AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineExpr, AffineKind, AffineOp};

impl AffineExpr {
    /// `left op right`, simplified.
    pub fn binary(op: AffineOp, mut left: AffineExpr, mut right: AffineExpr) -> AffineExpr {
        if let (Some(a), Some(b)) = (left.as_constant(), right.as_constant()) {
            let unfolded = || AffineExpr::new(AffineKind::Binary(op, left, right));
            return op.apply(a, b).map_or_else(unfolded, AffineExpr::constant);
        }
        let commutes = matches!(op, Add | Mul);
        if commutes && belongs_after(&left, &right) {
            std::mem::swap(&mut left, &mut right);
        }
        let simpler = match (op, right.as_constant()) {
            (Add, _) => sum(&left, &right),
            (Mul, _) if right.is_symbolic() => gather_constants(Mul, &left, &right),
            (FloorDiv | CeilDiv, Some(divisor)) if divisor != 0 => quotient(op, &left, divisor),
            (Mod, Some(modulus @ 1..)) => remainder(&left, modulus),
            _ => None,
        };
        simpler.unwrap_or_else(|| {
            if commutes && left.as_variable().zip(right.as_variable()).is_some_and(|(a, b)| a > b) {
                std::mem::swap(&mut left, &mut right);
            }
            AffineExpr::new(AffineKind::Binary(op, left, right))
        })
    }

    pub fn floor_div(self, divisor: impl Into<AffineExpr>) -> AffineExpr {
        AffineExpr::binary(FloorDiv, self, divisor.into())
    }

    pub fn ceil_div(self, divisor: impl Into<AffineExpr>) -> AffineExpr {
        AffineExpr::binary(CeilDiv, self, divisor.into())
    }
}

/// Terms with dimensions come first, then symbolic ones, then constants.
fn belongs_after(left: &AffineExpr, right: &AffineExpr) -> bool {
    left.as_constant().is_some() || left.is_symbolic() && !right.is_symbolic()
}

/// The laws that sums and products share.
fn gather_constants(op: AffineOp, left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    match (op, right.as_constant()) {
        (Add, Some(0)) | (Mul, Some(1)) => Some(left.clone()),
        (Mul, Some(0)) => Some(right.clone()),
        // (x + 2) + 3  =>  x + 5
        (_, Some(outer)) => {
            let (x, inner) = left.with_constant(op)?;
            Some(AffineExpr::binary(op, x.clone(), op.apply(inner, outer)?.into()))
        }
        // (x + 2) + y  =>  (x + y) + 2
        (_, None) => {
            let (x, inner) = left.with_constant(op).filter(|(x, _)| x.as_constant().is_none())?;
            Some(AffineExpr::binary(op, AffineExpr::binary(op, x.clone(), right.clone()), inner.into()))
        }
    }
}

fn sum(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    like_terms(left, right)
        .or_else(|| gather_constants(Add, left, right))
        .or_else(|| spelled_out_mod(left, right))
        .or_else(|| regrouped(left, right))
}

/// (y + x) + (z floordiv q) * r  =>  y + (x + (z floordiv q) * r), if the inner sum then changes
fn regrouped(left: &AffineExpr, term: &AffineExpr) -> Option<AffineExpr> {
    term.operands(Mul)?.0.operands(FloorDiv)?;
    let (y, x) = left.operands(Add)?;
    let inner = if belongs_after(x, term) { term.clone() + x.clone() } else { sum(x, term)? };
    Some(y.clone() + inner)
}

/// x * 2 + x * 3  =>  x * 5
fn like_terms(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    let (x, a) = left.with_constant(Mul).unwrap_or((left, 1));
    let (y, b) = right.with_constant(Mul).unwrap_or((right, 1));
    if x == y { Some(x.clone() * a.checked_add(b)?) } else { None }
}

/// x - (x floordiv q) * q  =>  x mod q
fn spelled_out_mod(x: &AffineExpr, term: &AffineExpr) -> Option<AffineExpr> {
    let (quotient, q) = match term.with_constant(Mul)? {
        (product, -1) => product.operands(Mul).map(|(quotient, q)| (quotient, q.clone()))?,
        (quotient, factor @ ..0) => (quotient, factor.checked_neg()?.into()),
        _ => return None,
    };
    (quotient.operands(FloorDiv)? == (x, &q)).then(|| x.clone() % q)
}

fn quotient(op: AffineOp, dividend: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if divisor == 1 {
        return Some(dividend.clone());
    }
    // (x * 6) floordiv 3  =>  x * 2
    if let Some((x, factor)) = dividend.with_constant(Mul) {
        return (factor.checked_rem(divisor)? == 0).then(|| x.clone() * (factor / divisor));
    }
    // (x * 6 + y) floordiv 3  =>  x * 2 + y floordiv 3
    let (x, y) = dividend.operands(Add)?;
    let splits = op == FloorDiv && (x.is_multiple_of(divisor) || y.is_multiple_of(divisor));
    splits.then(|| x.clone().floor_div(divisor) + y.clone().floor_div(divisor))
}

fn remainder(dividend: &AffineExpr, modulus: i64) -> Option<AffineExpr> {
    let rest = match dividend.kind() {
        _ if dividend.is_multiple_of(modulus) => return Some(0.into()),
        // (x * 6 + y) mod 3  =>  y mod 3
        AffineKind::Binary(Add, x, y) if x.is_multiple_of(modulus) => y,
        AffineKind::Binary(Add, x, y) if y.is_multiple_of(modulus) => x,
        // (x mod 6) mod 3  =>  x mod 3
        AffineKind::Binary(Mod, x, inner) if inner.as_constant()? > 0 && inner.is_multiple_of(modulus) => x,
        _ => return None,
    };
    Some(rest.clone() % modulus)
}

macro_rules! operators {
    ($($operator:ident $method:ident: |$right:ident| $op:ident, $operand:expr;)*) => {$(
        impl<T: Into<AffineExpr>> ops::$operator<T> for AffineExpr {
            type Output = AffineExpr;

            fn $method(self, $right: T) -> AffineExpr {
                AffineExpr::binary($op, self, $operand)
            }
        }
    )*};
}

operators! {
    Add add: |right| Add, right.into();
    Sub sub: |right| Add, -right.into();
    Mul mul: |right| Mul, right.into();
    Rem rem: |right| Mod, right.into();
}

impl ops::Neg for AffineExpr {
    type Output = AffineExpr;

    fn neg(self) -> AffineExpr {
        self * -1
    }
}
