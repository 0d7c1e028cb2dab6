//! `tosa-layerwise-constant-fold`: computes ops on constants that are no splats.

use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, PassDef, PassOptions, Runner};

use crate::constants::{bytes_at, rearrange, tabulate};
use crate::shape::{inverse, pick};
use crate::tosa::folds::reciprocal_of;
use crate::tosa::*;

const AGGRESSIVE: OptionDef =
    OptionDef::switch("aggressive-reduce-constant", "Also reduce a constant that has other uses.");

pub const PASS: PassDef = PassDef::new(
    "tosa-layerwise-constant-fold",
    "Compute reciprocals, transposes and reductions of constants.",
    prepare,
)
.titled("TosaLayerwiseConstantFoldPass")
.with_options(&[AGGRESSIVE]);

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let reduction = if options.switch(AGGRESSIVE.name) { REDUCE_ANY_CONSTANT } else { REDUCE_OWN_CONSTANT };
    greedily(cx, &[&[RECIPROCAL, TRANSPOSE, reduction], patterns::PATTERNS].concat(), Traversal::BottomUp)
}

fn constant_input<'c>(ir: &Ir<'c>, op: Op) -> Matched<&'c DenseElementsAttr> {
    let constant = op.operand(ir, 0).producer::<Const>(ir).or_miss("its input is not a `tosa.const`")?;
    constant.values(ir).get(ir.cx()).or_miss("its input is not dense")
}

fn require_only_use(ir: &Ir, op: Op) -> Matched {
    require(op.operand(ir, 0).has_one_use(ir), "the constant has other uses, and would be there twice")
}

fn replace_by(rw: &mut Rewriter, op: Op, values: Option<Attr>) -> Matched {
    let values = values.or_miss("its result cannot be spelled as a constant")?;
    rw.replace_with(op, Const::draft().values(values).result(op.result_at(rw, 0).ty(rw)))
}

patterns!(
    /// reciprocal(constant)  =>  a constant
    #[export(RECIPROCAL)]
    fn fold_reciprocal(rw: &mut Rewriter, op: Reciprocal) -> Matched {
        let dense = constant_input(rw, op.op())?;
        require_only_use(rw, op.op())?;
        require(op.output(rw).ty(rw) == dense.ty, "its result has another type")?;
        let floats: Option<Vec<Float>> =
            dense.floats(rw).or_miss("its elements are no floats")?.map(reciprocal_of).collect();
        replace_by(
            rw,
            op.op(),
            floats.map(|floats| DenseElementsAttr::from_floats(rw, dense.ty, floats).intern(rw)),
        )
    }

    /// transpose(constant)  =>  a constant
    #[export(TRANSPOSE)]
    fn fold_transpose(rw: &mut Rewriter, op: Transpose) -> Matched {
        let constant: Const = rw.producer(op.input1(rw), "its input is not a `tosa.const`")?;
        require_only_use(rw, op.op())?;
        let dense =
            spelled_out(rw, constant.values(rw)).or_miss("the elements of its input are not given")?;
        let back = inverse(&op.perms(rw));
        replace_by(rw, op.op(), rearrange(rw, &dense, op.output(rw).ty(rw), &|point| pick(point, &back)))
    }

    /// A reduction of constant integers that have no other use  =>  a constant
    #[roots(ReduceAll, ReduceAny, ReduceMax, ReduceMin, ReduceProduct, ReduceSum)]
    #[export(REDUCE_OWN_CONSTANT)]
    fn fold_only_reduction(rw: &mut Rewriter, op: AlongAxis) -> Matched {
        require_only_use(rw, op.op())?;
        fold_reduction(rw, op)
    }

    /// A reduction of constant integers  =>  a constant
    #[roots(ReduceAll, ReduceAny, ReduceMax, ReduceMin, ReduceProduct, ReduceSum)]
    #[export(REDUCE_ANY_CONSTANT)]
    fn fold_reduction(rw: &mut Rewriter, op: AlongAxis) -> Matched {
        let cx = rw.cx();
        let dense = constant_input(rw, op.op())?;
        let element = dense.ty.element_or_self(cx);
        let width = element.int_width(cx).or_miss("its elements are no integers")?;
        require(dense.ty.element_count(cx).is_some_and(|count| count <= 1 << 24), "its input is too large")?;
        let reading = if width == 1 { Reading::Unsigned } else { element.reading(cx) };
        let axis = op.axis(rw) as usize;
        let length = shape_of(rw, op.input(rw))[axis];
        let values = tabulate(cx, op.output(rw).ty(rw), &|point, data| {
            let mut point = List::from_slice(point);
            let mut total = Int::from_le_bytes(width, bytes_at(cx, dense, &point)?);
            for index in 1..length {
                point[axis] = index;
                total = combine(
                    rw,
                    op.op(),
                    &total,
                    &Int::from_le_bytes(width, bytes_at(cx, dense, &point)?),
                    reading,
                );
            }
            total.write_le_bytes(data);
            Some(())
        });
        replace_by(rw, op.op(), values)
    }
);

/// The elements of a constant, also if they are kept in a resource.
fn spelled_out(cx: &Context, values: Attr) -> Option<DenseElementsAttr> {
    let Some(&DenseResourceAttr { key, ty }) = values.get(cx) else { return values.get(cx).cloned() };
    let dense = DenseElementsAttr::new(cx, ty, cx.resources().borrow().blobs.get(&key)?.data.clone());
    dense.checked(cx).ok()?.get(cx).cloned()
}

fn combine(ir: &Ir, op: Op, a: &Int, b: &Int, reading: Reading) -> Int {
    if op.is::<ReduceSum>(ir) {
        a.overflowing_add(b, reading).0
    } else if op.is::<ReduceProduct>(ir) {
        a.overflowing_mul(b, reading).0
    } else if op.is::<ReduceMax>(ir) {
        a.max(b, reading)
    } else if op.is::<ReduceMin>(ir) {
        a.min(b, reading)
    } else if op.is::<ReduceAll>(ir) {
        a & b
    } else {
        a | b
    }
}
