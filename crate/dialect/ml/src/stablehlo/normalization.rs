//! Batch normalization.

use irlab_kit::prelude::*;

use super::rules::*;
use crate::lower::LOWERED;
use crate::shape::*;

property_kinds! {
    /// an `f32`
    Epsilon -> Float = |cx, attr| attr.float(cx).filter(|float| float.format().name() == "f32");
}

families! {
    /// Works on a tensor, and on vectors that have an element for each of its features.
    BatchNorm: Pure {
        operands: { input as "operand": Floats, scale: Floats }
        results: { output: Floats }
        properties: { epsilon: Epsilon, feature_index: Dimension }
        implements: LOWERED,
    }
}

ops! {
    /// Normalizes each feature by a given mean and variance, then scales and offsets it.
    BatchNormInference = "stablehlo.batch_norm_inference": BatchNorm {
        operands: { offset: Floats, mean: Floats, variance: Floats }
        verify_local: |ir, op| verify(ir, op, None),
    }

    /// The same by the tensor's own mean and variance, which it also gives.
    BatchNormTraining = "stablehlo.batch_norm_training": BatchNorm {
        operands: { offset: Floats }
        results: { batch_mean: Floats, batch_var: Floats }
        verify_local: |ir, op| verify(ir, op, None),
    }

    /// The gradients of `batch_norm_training` by its operand, its scale and its offset.
    BatchNormGrad = "stablehlo.batch_norm_grad": BatchNorm {
        operands: { mean: Floats, variance: Floats, grad_output: Floats }
        results: { grad_scale: Floats, grad_offset: Floats }
        verify_local: |ir, op: BatchNormGrad| verify(ir, *op, Some(4)),
    }
}

/// The first operand, the first result and the operand at `whole` have the input's shape. The others are vectors.
fn verify(ir: &Ir, op: BatchNorm, whole: Option<usize>) -> Result {
    let shape = shape_of(ir, op.input(ir));
    check_dimensions("`feature_index`", &[op.feature_index(ir)], shape.len())?;
    let features = pick(shape, &[op.feature_index(ir)]);
    for (name, values) in [("operand", op.operands(ir)), ("result", op.results(ir).collect())] {
        for (position, value) in values.into_iter().enumerate() {
            let is_whole = position == 0 || Some(position) == whole;
            check_shape(ir, name, value, if is_whole { shape } else { &features })?;
            check_element(ir, name, value, element_of(ir, op.input(ir)))?;
        }
    }
    Ok(())
}
