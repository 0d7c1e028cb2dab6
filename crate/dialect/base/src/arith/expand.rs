//! `arith-expand`: the ops that LLVM has no instruction for, stated by those that it has.

use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;
use irlab_rewrite::{Legality, OptionDef, PassDef, PassOptions, PatternSet, Runner, Target};

use super::FloatPredicate::{Oeq, Ugt, Ult};
use super::IntPredicate::{self, Slt};
use super::*;
use crate::builtin::expand;
use crate::formula::{self, flags_of};

pub const PASS: PassDef = PassDef::new(
    "arith-expand",
    "State rounding divisions, extrema and scaling casts by simpler ops.",
    |_, options| Ok(prepare(options)),
)
.function_local()
.titled("ArithExpandOpsPass")
.lowering(&[ScalingExtF::NAME, ScalingTruncF::NAME], &[Bitcast::NAME])
.needing("include-f4e2m1 include-f8e8m0")
.with_options(&[
    OptionDef::switch("include-bf16", "Also expand casts between `bf16` and `f32`."),
    OptionDef::switch("include-f4e2m1", "Also expand casts from and to `f4E2M1FN`."),
    OptionDef::switch("include-f8e8m0", "Also expand casts from and to `f8E8M0FNU`."),
]);

fn prepare(options: &PassOptions) -> Runner {
    let roots =
        divisions::PATTERNS.iter().chain(PATTERNS).copied().flatten().map(|pattern| pattern.root.clone());
    let mut target = Target::default().with(Legality::Legal, ["arith"]).with(Legality::Illegal, roots);
    let chosen = ["include-bf16", "include-f4e2m1", "include-f8e8m0"].map(|name| options.switch(name));
    for cast in [ExtF::NAME, TruncF::NAME] {
        target = target.with_condition(cast, move |ir, op| {
            let format = small_floats::format_to_expand(ir, op)?;
            chosen[format as usize].then_some(Legality::Illegal)
        });
    }
    let patterns = PatternSet::of(&[divisions::PATTERNS, PATTERNS, small_floats::PATTERNS]);
    Box::new(move |rw, root, _| expand(rw, root, &target, &patterns))
}

patterns!(
    /// maxsi(a, b)  =>  a > b ? a : b
    fn expand_maxsi(rw: &mut Rewriter, op: MaxSI) -> Matched {
        choose_int(rw, op.op(), IntPredicate::Sgt)
    }

    /// maxui(a, b)  =>  a > b ? a : b
    fn expand_maxui(rw: &mut Rewriter, op: MaxUI) -> Matched {
        choose_int(rw, op.op(), IntPredicate::Ugt)
    }

    /// minsi(a, b)  =>  a < b ? a : b
    fn expand_minsi(rw: &mut Rewriter, op: MinSI) -> Matched {
        choose_int(rw, op.op(), Slt)
    }

    /// minui(a, b)  =>  a < b ? a : b
    fn expand_minui(rw: &mut Rewriter, op: MinUI) -> Matched {
        choose_int(rw, op.op(), IntPredicate::Ult)
    }

    /// maximumf(a, b)  =>  a > b ? a : b, or the one that is NaN
    fn expand_maximumf(rw: &mut Rewriter, op: MaximumF) -> Matched {
        choose_or_nan(rw, op.op(), Ugt)
    }

    /// minimumf(a, b)  =>  a < b ? a : b, or the one that is NaN
    fn expand_minimumf(rw: &mut Rewriter, op: MinimumF) -> Matched {
        choose_or_nan(rw, op.op(), Ult)
    }

    /// maxnumf(a, b)  =>  a > b ? a : b, or the one that is not NaN
    fn expand_maxnumf(rw: &mut Rewriter, op: MaxNumF) -> Matched {
        choose_number(rw, op.op(), Ugt)
    }

    /// minnumf(a, b)  =>  a < b ? a : b, or the one that is not NaN
    fn expand_minnumf(rw: &mut Rewriter, op: MinNumF) -> Matched {
        choose_number(rw, op.op(), Ult)
    }

    /// scaling_extf(x, s)  =>  extf(x) * extf(s)
    fn expand_scaling_extf(rw: &mut Rewriter, op: ScalingExtF) -> Matched {
        let ty = op.result_at(rw, 0).ty(rw);
        let scale = scale_as(rw, op.op(), ty)?;
        let input = float_cast::<ExtF>(rw, op.op(), op.operand(rw, 0), ty);
        rw.replace_with(op, MulF::of([input, scale]).with("fastmath", flags_of(rw, op)))
    }

    /// scaling_truncf(x, s)  =>  truncf(x / extf(s))
    fn expand_scaling_truncf(rw: &mut Rewriter, op: ScalingTruncF) -> Matched {
        let input = op.operand(rw, 0);
        let scale = scale_as(rw, op.op(), input.ty(rw))?;
        let quotient = rw.value(DivF::of([input, scale]).with("fastmath", flags_of(rw, op)));
        let result = float_cast::<TruncF>(rw, op.op(), quotient, op.result_at(rw, 0).ty(rw));
        if let Some(cast) = result.defining_op(rw) {
            rw.set_attribute(cast, "roundingmode", op.property::<AnyAttr>(rw, "roundingmode"));
        }
        rw.replace(op, [result])
    }
);

fn choose_int(rw: &mut Rewriter, op: Op, prefers_first: IntPredicate) -> Matched {
    formula::replace(rw, op, FastMath::NONE, |[a, b]| a.cmpi(prefers_first, b).select(a, b))
}

fn choose_number(rw: &mut Rewriter, op: Op, prefers_first: FloatPredicate) -> Matched {
    formula::replace(rw, op, FastMath::NONE, |[a, b]| {
        let chosen = a.cmpf(prefers_first, b).select(a, b);
        a.is_nan().select(b, chosen)
    })
}

fn choose_or_nan(rw: &mut Rewriter, op: Op, prefers_first: FloatPredicate) -> Matched {
    let ignores_zero_sign = flags_of(rw, op).contains(FastMath::NSZ);
    let width = lane_width(rw, op.operand(rw, 0).ty(rw)).or_miss("the operands are not floats")?;
    formula::replace(rw, op, FastMath::NONE, |[a, b]| {
        let mut chosen = a.cmpf(prefers_first, b).select(a, b);
        if !ignores_zero_sign {
            // The two zeros compare equal, but -0 counts as less. Equal numbers differ in the sign bit at most.
            let [x, y] = [a, b].map(|term| term.cast_to_int::<Bitcast>(width));
            let bits = if prefers_first == Ugt { x & y } else { x | y };
            chosen = a.cmpf(Oeq, b).select(bits.cast_like::<Bitcast>(a), chosen);
        }
        b.is_nan().select(b, chosen)
    })
}

/// A cast with the flags of `op`.
fn float_cast<T: TypedOp>(rw: &mut Rewriter, op: Op, input: Value, ty: Type) -> Value {
    let cast: Op = rw.create(Draft::<T>::new([input]).result(ty)).into();
    rw.set_attribute(cast, "fastmath", op.property::<AnyAttr>(rw, "fastmath"));
    cast.result_at(rw, 0)
}

/// The scale of a scaling cast, which is a power of two, as a number of this type.
fn scale_as(rw: &mut Rewriter, op: Op, ty: Type) -> Matched<Value> {
    let mut scale = op.operand(rw, 1);
    let given = scale.ty(rw);
    let power = rw.float_type(FloatFormat::F8E8M0FNU);
    require(lane_width(rw, ty) > Some(8), "the scale does not fit the wider type")?;
    if lane_width(rw, given) >= Some(16) {
        scale = exponent_of(rw, scale)?;
    }
    require(scale.ty(rw).element_or_self(rw) == power, "the scale is a small float other than f8E8M0FNU")?;
    Ok(float_cast::<ExtF>(rw, op, scale, ty))
}

/// Only the exponent of a wider scale counts. A `truncf` would round it, and give NaN for a negative one.
fn exponent_of(rw: &mut Rewriter, mut scale: Value) -> Matched<Value> {
    let given = scale.ty(rw);
    let [single, power] = [FloatFormat::F32, FloatFormat::F8E8M0FNU].map(|format| rw.float_type(format));
    let elements = [single, rw.int_type(32), rw.int_type(8), power];
    let [single, word, byte, power] =
        elements.map(|element| given.with_element(rw, element).unwrap_or(element));
    if given != single {
        require(lane_width(rw, given) == Some(16), "the scale does not fit an f32")?;
        scale = rw.value(ExtF::of([scale]).result(single));
    }
    let bits = rw.value(Bitcast::of([scale]).result(word));
    let mantissa = splat_constant(rw, word, 23)?;
    let shifted = rw.value(ShRUI::of([bits, mantissa]));
    let exponent = rw.value(TruncI::of([shifted]).result(byte));
    Ok(rw.value(Bitcast::of([exponent]).result(power)))
}
