//! Lowers the scaling of quantized integers.

use irlab_base::arith;
use irlab_base::arith::IntPredicate;
use irlab_base::formula::Term;
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;

use super::{array, dim, finish, operand, output_type, sizes_with};
use crate::lower::build::*;
use crate::lower::scalar::{Element, Kind, compute, resize};
use crate::tosa::*;

/// A `tosa.apply_scale` that gives an `i32`.
pub fn apply_scale<'a>(
    value: Term<'a>,
    multiplier: Term<'a>,
    shift: Term<'a>,
    mode: RoundingMode,
) -> Term<'a> {
    let mut draft = ApplyScale::of([value.value, multiplier.value, shift.value]);
    value.try_make(|rw| Some(rw.value(draft.rounding_mode(mode).result(rw.int_type(32)))))
}

pub fn clamp_integer(x: Term<'_>, least: i64, most: i64) -> Term<'_> {
    let [least, most] = [x.int(least), x.int(most)];
    most.minsi(least.maxsi(x))
}

patterns!(
    /// rescale(x)  =>  a `linalg.generic` of `tosa.apply_scale`, between the zero points and saturated
    #[export(RESCALE)]
    fn lower_rescale(rw: &mut Rewriter, op: Rescale) -> Matched {
        output_type(rw, op)?;
        let mode = op.rounding_mode(rw);
        require(mode != RoundingMode::Inexact, "its rounding is not defined exactly")?;
        require(mode == RoundingMode::Single || op.scale32(rw), "it needs `scale32` to round twice")?;
        let side = |value: Value, is_unsigned: bool| {
            Element::in_tensor(rw, value).map(|elements| Element {
                kind: if is_unsigned { Kind::Unsigned } else { Kind::Signed },
                ..elements
            })
        };
        let from = side(op.input(rw), op.input_unsigned(rw))?;
        let to = side(op.output(rw), op.output_unsigned(rw))?;
        require(
            from.width <= 48 && to.width + u32::from(to.kind == Kind::Unsigned) <= 32,
            "its integers are too wide",
        )?;
        let inputs: List<Value> =
            op.operands(rw).into_iter().map(|input| array(rw, input)).collect::<Matched<_>>()?;
        let sizes = sizes_with(rw, shape_of(rw, inputs[0]), &mut |rw, at| dim(rw, inputs[0], at));
        let output = empty(rw, &sizes, to.ty);

        let dims = sizes.len() as u32;
        let map = |index: AffineExpr| AffineMap { dims, symbols: 0, results: vec![index] };
        let first = map(AffineExpr::constant(0));
        let channel = if op.per_channel(rw) { map(AffineExpr::dim(dims - 1)) } else { first.clone() };
        let maps = vec![
            AffineMap::identity(dims),
            channel.clone(),
            channel,
            first.clone(),
            first,
            AffineMap::identity(dims),
        ];
        let multiplier_width = if op.scale32(rw) { 32 } else { 16 };
        let results = generic(rw, &inputs, &[output], maps, &mut |rw, x| {
            one(compute(
                rw,
                [x[0], x[1], x[2], x[3], x[4]],
                |[x, multiplier, shift, input_zp, output_zp]| {
                    let [x, input_zp] = [x, input_zp]
                        .map(|number| resize(number, from.width, from.width.max(32), from.reading()));
                    let centered = x.subi(input_zp);
                    let multiplier = resize(multiplier, multiplier_width, 32, Reading::Signed);
                    let scaled = apply_scale(centered, multiplier, shift, mode);
                    let moved = scaled.addi(resize(output_zp, to.width, 32, to.reading()));
                    let (least, most) = to.range();
                    resize(clamp_integer(moved, least, most), 32, to.width, Reading::Signed)
                },
            )?)
        })?;
        finish(rw, op, &results)
    }

    /// apply_scale(x, m, s)  =>  (x * m + half) >> s, in 64 bits
    #[export(APPLY_SCALE)]
    fn lower_apply_scale(rw: &mut Rewriter, op: ApplyScale) -> Matched {
        let mode = op.rounding_mode(rw);
        require(mode != RoundingMode::Inexact, "its rounding is not defined exactly")?;
        let values = [op.value(rw), op.multiplier(rw), op.shift(rw), op.output(rw)];
        let [Some(value_width @ ..=64), Some(multiplier_width @ ..=64), _, Some(result_width)] =
            values.map(|value| value.ty(rw).element_or_self(rw).signless_width(rw))
        else {
            return miss("its integers have a sign, or more than 64 bits");
        };
        let operands = [values[0], values[1], values[2]].map(|value| operand(rw, value));
        let result = compute(rw, operands, |[value, multiplier, shift]| {
            let zero = value.int(0);
            let one = value.int_of(64, 1);
            let thirty_one = value.int_of(32, 31);
            let shift32 = shift.cast_to_int::<arith::ExtUI>(32);
            let wide_value = resize(value, value_width, 64, Reading::Signed);
            let product = wide_value.muli(resize(multiplier, multiplier_width, 64, Reading::Signed));
            let shift = shift.cast_to_int::<arith::ExtUI>(64);
            let mut rounded = product.addi((one << shift) >> one);
            if mode == RoundingMode::Double {
                let [up, down] = [one.int(1 << 30), one.int(-1 << 30)];
                let nudged = value.cmpi(IntPredicate::Sge, zero).select(up, down).addi(rounded);
                rounded = shift32.cmpi(IntPredicate::Sgt, thirty_one).select(nudged, rounded);
            }
            resize(
                rounded.op(arith::ShRSI::of([rounded.value, shift.value])),
                64,
                result_width,
                Reading::Signed,
            )
        })?;
        rw.replace(op, [result])
    }

    /// apply_scale(x, m, s)  =>  the same on pairs of 32 bits
    #[export(APPLY_SCALE_IN_HALVES)]
    fn lower_apply_scale_in_halves(rw: &mut Rewriter, op: ApplyScale) -> Matched {
        let mode = op.rounding_mode(rw);
        require(mode != RoundingMode::Inexact, "its rounding is not defined exactly")?;
        let [value, multiplier, shift] =
            [op.value(rw), op.multiplier(rw), op.shift(rw)].map(|value| operand(rw, value));
        let ty = op.output(rw).ty(rw);
        require(
            lane(rw, ty) == rw.int_type(32) && rw.types(&[value, multiplier])[..] == [ty, ty],
            "its integers are not `i32`",
        )?;
        let product = rw.create(arith::MulSIExtended::of([value, multiplier]).results(&[ty, ty]));
        let result = compute(
            rw,
            [product.result_at(rw, 0), product.result_at(rw, 1), value, shift],
            |[low, high, value, shift]| {
                let shift = shift.cast_to_int::<arith::ExtUI>(32);
                let [zero, one, width] = [0, 1, 32].map(|number| value.int(number));
                let is_far = shift.cmpi(IntPredicate::Sge, width);
                let beyond = shift.subi(width);
                let half_low = is_far.select(
                    beyond.cmpi(IntPredicate::Eq, zero).select(value.int(1 << 31), zero),
                    one << shift >> one,
                );
                let mut sum = add_pairs([low, high], [half_low, is_far.select(one << beyond >> one, zero)]);
                if mode == RoundingMode::Double {
                    let is_negative = value.cmpi(IntPredicate::Slt, zero);
                    let nudge = [
                        is_negative.select(value.int(-1 << 30), value.int(1 << 30)),
                        is_negative.select(value.int(-1), zero),
                    ];
                    sum = add_pairs(sum, nudge.map(|part| is_far.select(part, zero)));
                }
                let near = sum[1] << one << value.int(31).subi(shift) | sum[0] >> shift;
                is_far.select(value.op(arith::ShRSI::of([sum[1].value, beyond.value])), near)
            },
        )?;
        rw.replace(op, [result])
    }
);

/// Adds two numbers that each are a low and a high half.
fn add_pairs<'a>(a: [Term<'a>; 2], b: [Term<'a>; 2]) -> [Term<'a>; 2] {
    let low = a[0].addi(b[0]);
    let carry = low.cmpi(IntPredicate::Ult, a[0]).cast_like::<arith::ExtUI>(low);
    [low, a[1].addi(b[1]).addi(carry)]
}
