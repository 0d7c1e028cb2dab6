//! The functions that JAX prints beside StableHLO, each of which can be stated in that.

pub mod decompose;

use irlab_kit::prelude::*;

use crate::lower::LOWERED;
use crate::shape::{check_dimensions, element_of};
use crate::stablehlo::rules::*;

families! {
    /// A function of each element.
    Function: OnOperand {
        operands: { input as "operand": Inexact }
        format: "$operand attr-dict `:` type($operand) `->` type($result)",
        verify_local: |ir: &Ir, op: OnOperand| {
            check_types(ir, "its result", &op.result_types(ir), &[op.input(ir).ty(ir)])
        },
    }

    /// The same, only of floats.
    RealFunction: Function { operands: { input as "operand": Floats } }
}

ops! {
    /// A number times itself.
    Square = "chlo.square": Function { operands: { input as "operand": Arithmetic } }
    /// The error function.
    Erf = "chlo.erf": RealFunction {}
    /// One minus the error function.
    Erfc = "chlo.erfc": RealFunction {}
    /// The inverse of the error function.
    ErfInv = "chlo.erf_inv": RealFunction {}
    /// The tangent.
    Tan = "chlo.tan": Function {}
    /// The inverse sine.
    Asin = "chlo.asin": Function {}
    /// The inverse cosine.
    Acos = "chlo.acos": Function {}
    /// The inverse tangent.
    Atan = "chlo.atan": Function {}
    /// The hyperbolic sine.
    Sinh = "chlo.sinh": Function {}
    /// The hyperbolic cosine.
    Cosh = "chlo.cosh": Function {}
    /// The inverse hyperbolic sine.
    Asinh = "chlo.asinh": Function {}
    /// The inverse hyperbolic cosine.
    Acosh = "chlo.acosh": Function {}
    /// The inverse hyperbolic tangent.
    Atanh = "chlo.atanh": Function {}

    /// The `k` largest elements along the last dimension, and their indices. Of equal ones, the earlier comes first.
    TopK = "chlo.top_k": Pure {
        operands: { input as "operand": Tensor }
        results: { values: Tensor, indices: Ints }
        properties: { k: Dimension }
        format: "`(` $operand `,` `k` `=` $k `)` attr-dict \
                 `:` type($operand) `->` `(` type($values) `,` type($indices) `)`",
        verify_local: verify_top_k,
        implements: NAMED_BY_FIELD,
        implements: LOWERED,
    }
}

fn verify_top_k(ir: &Ir, op: TopK) -> Result {
    let mut shape = List::from_slice(shape_of(ir, op.input(ir)));
    check_dimensions("its operand", &[0], shape.len())?;
    let last = shape.len() - 1;
    ensure!(
        shape[last] == DYNAMIC || op.k(ir) <= shape[last],
        "cannot take {} of {} elements",
        op.k(ir),
        shape[last]
    );
    shape[last] = op.k(ir);
    check_result(ir, op.values(ir), &shape, element_of(ir, op.input(ir)))?;
    check_result(ir, op.indices(ir), &shape, ir.int_type(32))
}

pub fn dialect() -> Dialect {
    let summary = "Functions that are exported beside `stablehlo`, and can be stated in it.";
    dialect_of("chlo", summary, &[OPS], &[], &[&irlab_ir::Unfinished])
}
