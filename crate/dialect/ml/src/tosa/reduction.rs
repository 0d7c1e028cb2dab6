//! The ops that combine all elements along one axis.

use irlab_kit::prelude::*;

use super::rules::*;
use super::syntax::WithNanMode;
use crate::shape::{check_dimensions, element_of};

families! {
    /// Works along one dimension.
    AlongAxis: Computation { operands: { input: AtLeast1D } properties: { axis: Int32 } verify_local: verify_axis }

    /// Leaves one element along its axis.
    Reduction: AlongAxis {
        results: { output: AtLeast1D }
        verify_local: |ir, op: AlongAxis| check_same_elements(ir, &[op.input(ir), op.output(ir)]),
        fold: fold_reduction,
        implements: infers!(infer_reduction),
    }
}

ops! {
    /// Whether all are true.
    ReduceAll = "tosa.reduce_all": Reduction + Operator {}
    /// Whether any is true.
    ReduceAny = "tosa.reduce_any": Reduction + Operator {}
    /// The largest element.
    ReduceMax = "tosa.reduce_max": Reduction + WithNanMode {}
    /// The smallest element.
    ReduceMin = "tosa.reduce_min": Reduction + WithNanMode {}
    /// The product.
    ReduceProduct = "tosa.reduce_product": Reduction + Operator {}
    /// The sum.
    ReduceSum = "tosa.reduce_sum": Reduction + Operator {}

    /// The index of the first largest element. The axis is dropped.
    ArgMax = "tosa.argmax": AlongAxis + WithNanMode {
        verify_local: verify_argmax,
        fold: fold_argmax,
        implements: infers!(infer_argmax),
    }
}

fn verify_axis(ir: &Ir, op: AlongAxis) -> Result {
    ensure!(op.axis(ir) >= 0, "cannot have a negative axis");
    let check_axis_of = |value| {
        ranked(ir, value).map_or(Ok(()), |shape| check_dimensions("`axis`", &[op.axis(ir)], shape.len()))
    };
    check_axis_of(op.input(ir))?;
    if !op.is::<ArgMax>(ir) {
        check_axis_of(op.output(ir))?;
    }
    check_inferred(ir, op)
}

fn verify_argmax(ir: &Ir, op: ArgMax) -> Result {
    ensure!(element_of(ir, op.output(ir)).int_width(ir).is_some(), "needs a result of integers");
    Ok(())
}

fn infer_reduction(ir: &Ir, op: AlongAxis) -> Option<List<i64>> {
    let mut shape = List::from_slice(ranked(ir, op.input(ir))?);
    *shape.get_mut(op.axis(ir) as usize)? = 1;
    Some(shape)
}

fn infer_argmax(ir: &Ir, op: AlongAxis) -> Option<List<i64>> {
    let mut shape = infer_reduction(ir, op)?;
    shape.remove(op.axis(ir) as usize);
    Some(shape)
}

impl AlongAxis {
    fn has_one_element(self, ir: &Ir) -> bool {
        shape_of(ir, self.input(ir)).get(self.axis(ir) as usize) == Some(&1)
    }
}

fn fold_reduction(f: &Folder, op: AlongAxis) -> Option<Folded> {
    (op.has_one_element(f) && op.input(f).ty(f) == op.output(f).ty(f)).then(|| op.input(f).into())
}

fn fold_argmax(f: &Folder, op: AlongAxis) -> Option<Folded> {
    op.input(f).ty(f).static_shape(f).filter(|_| op.has_one_element(f))?;
    splat(f, op.output(f).ty(f), 0).map(Folded::from)
}
