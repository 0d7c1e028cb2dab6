//! `math-uplift-to-fma`: a product and a sum become one op, which rounds once.

use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::Fma;
use crate::arith::{AddF, FastMath, MulF};

pub const PASS: PassDef = PassDef::new(
    "math-uplift-to-fma",
    "Join a product and a sum into a `math.fma`, where both have `fastmath<contract>`.",
    |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
)
.titled("MathUpliftToFMA");

patterns!(
    /// a * b + c  =>  fma(a, b, c)
    fn uplift_to_fma(rw: &mut Rewriter, add: AddF) -> Matched {
        require(add.fastmath(rw).contains(FastMath::CONTRACT), "the sum lacks `fastmath<contract>`")?;
        let product_at =
            |side: usize| Some((add.operand(rw, side).producer::<MulF>(rw)?, add.operand(rw, 1 - side)));
        let (product, addend) =
            product_at(0).or_else(|| product_at(1)).or_miss("neither operand is a product")?;
        require(product.fastmath(rw).contains(FastMath::CONTRACT), "the product lacks `fastmath<contract>`")?;
        let flags = add.fastmath(rw) & product.fastmath(rw);
        rw.replace_with(add, Fma::of([product.lhs(rw), product.rhs(rw), addend]).fastmath(flags))
    }
);
