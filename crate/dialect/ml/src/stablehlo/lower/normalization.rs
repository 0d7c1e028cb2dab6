//! States batch normalization in plainer ops of StableHLO.

use irlab_kit::prelude::*;
use irlab_kit::reassociation::product;

use crate::lower::build::static_shape;
use crate::shape::{others, pick};
use crate::stablehlo::tensors::{Whole, formula};
use crate::stablehlo::*;

patterns!(
    /// batch_norm_inference(x, scale, offset, mean, variance)  =>  (x - mean) / sqrt(variance + epsilon) * scale + offset
    fn expand_inference(rw: &mut Rewriter, op: BatchNormInference) -> Matched {
        let features = Features::of(rw, *op)?;
        let output = formula(rw, &op.operands(rw), &|x| features.normalize(x[0], x[1], x[2], x[3], x[4]))?;
        rw.replace(op, [output])
    }

    /// batch_norm_training(x, scale, offset)  =>  the same, with the mean and the variance of x
    fn expand_training(rw: &mut Rewriter, op: BatchNormTraining) -> Matched {
        let features = Features::of(rw, *op)?;
        let mut values = op.operands(rw);
        values.push(formula(rw, &values, &|x| features.mean(x[0]))?);
        values.push(formula(rw, &values, &|x| {
            let centered = x[0] - features.spread(x[3]);
            features.mean(centered * centered)
        })?);
        let output = formula(rw, &values, &|x| features.normalize(x[0], x[1], x[2], x[3], x[4]))?;
        rw.replace(op, [output, values[3], values[4]])
    }

    /// batch_norm_grad(x, scale, mean, variance, gradient)  =>  sums over the gradient and the normalized x
    fn expand_gradient(rw: &mut Rewriter, op: BatchNormGrad) -> Matched {
        let features = Features::of(rw, *op)?;
        let scale = op.scale(rw);
        let gradient = op.grad_output(rw);
        let factor = formula(rw, &[op.variance(rw)], &|x| features.inverse_deviation(x[0]))?;
        let normalized = formula(rw, &[op.input(rw), op.mean(rw), factor], &|x| {
            (x[0] - features.spread(x[1])) * features.spread(x[2])
        })?;
        let by_scale = formula(rw, &[gradient, normalized], &|x| features.sum(x[0] * x[1]))?;
        let by_offset = formula(rw, &[gradient], &|x| features.sum(x[0]))?;
        let by_input = formula(rw, &[gradient, normalized, by_scale, by_offset, scale, factor], &|x| {
            let [by_scale, by_offset] = [x[2], x[3]].map(|sum| features.spread(sum / features.count));
            (x[0] - by_offset - x[1] * by_scale) * features.spread(x[4] * x[5])
        })?;
        rw.replace(op, [by_input, by_scale, by_offset])
    }
);

/// Goes between a tensor and the vectors of its features.
struct Features<'c> {
    shape: &'c [i64],
    index: i64,
    epsilon: f64,
    /// How many elements each feature has.
    count: f64,
}

impl<'c> Features<'c> {
    fn of(ir: &Ir<'c>, op: BatchNorm) -> Matched<Self> {
        op.operand_slice(ir).iter().try_for_each(|&operand| static_shape(ir, operand).map(drop))?;
        let shape = shape_of(ir, op.input(ir));
        let index = op.feature_index(ir);
        let count = product(&pick(shape, &others(shape.len(), &[index]))) as f64;
        Ok(Self { shape, index, epsilon: op.epsilon(ir).to_f64(), count })
    }

    fn spread<'a>(&self, vector: Whole<'a>) -> Whole<'a> {
        vector.broadcast(self.shape, &[self.index])
    }

    fn sum<'a>(&self, x: Whole<'a>) -> Whole<'a> {
        x.sum(&others(self.shape.len(), &[self.index]))
    }

    fn mean<'a>(&self, x: Whole<'a>) -> Whole<'a> {
        self.sum(x) / self.count
    }

    fn inverse_deviation<'a>(&self, variance: Whole<'a>) -> Whole<'a> {
        (variance + self.epsilon).map::<Rsqrt>()
    }

    fn normalize<'a>(
        &self,
        x: Whole<'a>,
        scale: Whole<'a>,
        offset: Whole<'a>,
        mean: Whole<'a>,
        variance: Whole<'a>,
    ) -> Whole<'a> {
        (x - self.spread(mean)) * self.spread(self.inverse_deviation(variance) * scale) + self.spread(offset)
    }
}
