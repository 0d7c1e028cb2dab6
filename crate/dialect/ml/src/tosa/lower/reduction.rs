//! Lowers reductions and `argmax`.

use irlab_base::arith::{self, FloatPredicate, IntPredicate};
use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;
use irlab_kit::reassociation::Reassociation;
use irlab_linalg::linalg;

use super::scalar::{LARGER, SMALLER};
use super::to_tensor::expand_to;
use super::{array, dim, finish, output_type, sizes_with};
use crate::lower::build::*;
use crate::lower::convert::{convert_element, convert_tensor, single_precision};
use crate::lower::scalar::*;
use crate::shape::{joined, others, pick};
use crate::tosa::syntax::ignores_nan;
use crate::tosa::*;

/// The interface of a reduction: how it combines two elements, and the one that it starts from.
pub struct Combiner {
    form: ScalarForm,
    start: Start,
}

#[derive(Clone, Copy)]
pub enum Start {
    Number(f64),
    Lowest,
    Highest,
}

const fn combiner<T: TypedOp>(combiner: &'static Combiner) -> Attachment {
    Attachment::to_op::<T>(combiner)
}

pub const COMBINERS: &[Attachment] = &[
    combiner::<ReduceAll>(&Combiner {
        form: ScalarForm::NONE.booleans(by::<arith::AndI>()),
        start: Start::Number(1.0),
    }),
    combiner::<ReduceAny>(&Combiner {
        form: ScalarForm::NONE.booleans(by::<arith::OrI>()),
        start: Start::Number(0.0),
    }),
    combiner::<ReduceMax>(&Combiner { form: LARGER, start: Start::Lowest }),
    combiner::<ReduceMin>(&Combiner { form: SMALLER, start: Start::Highest }),
    combiner::<ReduceProduct>(&Combiner {
        form: on_floats::<arith::MulF>().integers(by::<arith::MulI>()),
        start: Start::Number(1.0),
    }),
    combiner::<ReduceSum>(&Combiner {
        form: on_floats::<arith::AddF>().integers(by::<arith::AddI>()),
        start: Start::Number(0.0),
    }),
];

impl Start {
    /// Makes the constant. As in MLIR, the extremes of floats are the finite ones.
    pub fn make(self, rw: &mut Rewriter, elements: Element) -> Matched<Value> {
        let is_lowest = match self {
            Start::Number(value) => return number(rw, elements.ty, value),
            Start::Lowest => true,
            Start::Highest => false,
        };
        let reading = if elements.kind == Kind::Unsigned { Reading::Unsigned } else { Reading::Signed };
        let bits = match elements.ty.float_format(rw) {
            Some(format) => Float::largest(format, is_lowest).to_int_bits(),
            None if is_lowest => Int::min_value(elements.width, reading),
            None => Int::max_value(elements.width, reading),
        };
        let value =
            from_lanes(rw, elements.ty, List::from_iter([bits])).or_miss("its elements are no numbers")?;
        Ok(rw.value(arith::Constant::new(value)))
    }

    /// A new tensor that is filled with it.
    pub fn fill(self, rw: &mut Rewriter, sizes: &[OpFoldResult], elements: Element) -> Matched<Value> {
        let output = empty(rw, sizes, elements.ty);
        let scalar = self.make(rw, elements)?;
        fill(rw, scalar, output)
    }
}

/// The sizes of an input without its axis.
fn kept_sizes(rw: &mut Rewriter, input: Value, axis: i64) -> List<OpFoldResult> {
    let shape = shape_of(rw, input);
    let kept = others(shape.len(), &[axis]);
    sizes_with(rw, &pick(shape, &kept), &mut |rw, at| dim(rw, input, kept[at] as usize))
}

fn reduce(
    rw: &mut Rewriter,
    inputs: &[Value],
    outputs: &[Value],
    axis: i64,
    body: Filler,
) -> Matched<List<Value>> {
    let mut draft = linalg::Reduce::of(joined(&[inputs, outputs])).results(&rw.types(outputs));
    let op = rw.create(draft.dimensions(Integers(List::from_slice(&[axis]))));
    fill_structured(rw, op.op(), body)
}

patterns!(
    /// A reduction  =>  `linalg.reduce`, expanded to have the axis again
    #[roots(ReduceAll, ReduceAny, ReduceMax, ReduceMin, ReduceProduct, ReduceSum)]
    fn lower_reduction(rw: &mut Rewriter, op: AlongAxis) -> Matched {
        let ty = output_type(rw, op)?;
        let input = array(rw, op.input(rw))?;
        let Combiner { form, start } = op.interface(rw).or_miss("it is no reduction")?;
        let own = Element::in_tensor(rw, op.input(rw))?;
        let is_widened =
            op.is::<ReduceSum>(rw) && own.ty.float_format(rw).is_some_and(|format| format.name() == "bf16");
        let elements = if is_widened { single_precision(rw) } else { own };
        let axis = op.axis(rw);
        let sizes = kept_sizes(rw, input, axis);
        let initial = start.fill(rw, &sizes, elements)?;
        let mut total = if own.kind == Kind::Float && ignores_nan(rw, op) {
            reduce_without_nan(rw, op, form, input, initial, &sizes)?
        } else {
            reduce(rw, &[input], &[initial], axis, &mut |rw, x| {
                let element = convert_element(rw, x[0], own, elements)?;
                one(form.emit(rw, op.op(), elements, &[element, x[1]])?)
            })?[0]
        };
        total = convert_tensor(rw, total, own)?;
        let doubled = (axis as usize).min(sizes.len().saturating_sub(1));
        let groups = Reassociation::of_sizes((0..sizes.len()).map(|at| 1 + usize::from(at == doubled)));
        let mut shape = OpFoldResult::split(&sizes).0;
        shape.insert(axis as usize, 1);
        let expanded = expand_to(rw, total, groups, irlab_structured::tensor::with_shape(rw, ty, &shape))?;
        finish(rw, op, &[expanded])
    }

    /// argmax(x)  =>  a `linalg.generic` that keeps the largest element and its index
    fn lower_argmax(rw: &mut Rewriter, op: ArgMax) -> Matched {
        let index_type = output_type(rw, op)?.element_or_self(rw);
        let input = array(rw, op.input(rw))?;
        let elements = Element::in_tensor(rw, op.input(rw))?;
        let axis = op.axis(rw);
        let sizes = kept_sizes(rw, input, axis);
        let outputs = [
            Start::Number(0.0).fill(rw, &sizes, Element::of(rw, index_type)?)?,
            Start::Lowest.fill(rw, &sizes, elements)?,
        ];
        let rank = sizes.len() + 1;
        let kept = picking(rank, &others(rank, &[axis]));
        let ignores_nan = ignores_nan(rw, op);
        let results = generic(
            rw,
            &[input],
            &outputs,
            vec![AffineMap::identity(rank as u32), kept.clone(), kept],
            &mut |rw, x| {
                let index = loop_index(rw, axis as usize);
                let index = rw.value(arith::IndexCast::of([index]).result(index_type));
                let is_larger = compute(rw, [x[0], x[2]], |[new, best]| match elements.kind {
                    Kind::Float if ignores_nan => new.cmpf(FloatPredicate::Ogt, best),
                    Kind::Float => new.cmpf(FloatPredicate::Ugt, best) & best.cmpf(FloatPredicate::Ord, best),
                    Kind::Unsigned => new.cmpi(IntPredicate::Ugt, best),
                    _ => new.cmpi(IntPredicate::Sgt, best),
                })?;
                let largest = select(rw, is_larger, x[0], x[2]);
                Ok(List::from_slice(&[select(rw, is_larger, index, x[1]), largest]))
            },
        )?;
        finish(rw, op, &results[..1])
    }
);

/// Skips each NaN, and gives NaN only if there is nothing else.
fn reduce_without_nan(
    rw: &mut Rewriter,
    op: AlongAxis,
    form: &ScalarForm,
    input: Value,
    initial: Value,
    sizes: &[OpFoldResult],
) -> Matched<Value> {
    let elements = Element::in_tensor(rw, input)?;
    let yes = number(rw, rw.bool_type(), 1.0)?;
    let only_nan = filled(rw, sizes, yes)?;
    let results = reduce(rw, &[input, input], &[initial, only_nan], op.axis(rw), &mut |rw, x| {
        let combined = form.emit(rw, op.op(), elements, &[x[0], x[2]])?;
        let is_nan = compute(rw, [x[0]], |[x]| x.is_nan())?;
        Ok(List::from_slice(&[select(rw, is_nan, x[2], combined), rw.value(arith::AndI::of([x[3], is_nan]))]))
    })?;
    let nan = number(rw, elements.ty, f64::NAN)?;
    let nans = filled(rw, sizes, nan)?;
    let output = empty(rw, sizes, elements.ty);
    named_op(rw, "linalg.select", &[results[1], nans, results[0]], output, &[])
}
