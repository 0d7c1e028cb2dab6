//! Casts to, from and among floats.

use Reading::{Signed, Unsigned};
use irlab_ir::number::{FloatFormat, Rounding};
use irlab_kit::prelude::*;

use super::cast::{narrows, widens};
use super::{Cast, FastMath};

keywords! {
    /// a rounding mode
    RoundingMode: 32 {
        NearestEven: "to_nearest_even",
        Down: "downward",
        Up: "upward",
        TowardZero: "toward_zero",
        NearestAway: "to_nearest_away",
    }
}

families! {
    /// Turns floats into floats of another format.
    FloatToFloat: Cast {
        operands: { input: FloatLike }
        results: { output: FloatLike }
        properties: { fastmath: Optional(FastMath) }
    }

    /// Turns integers into the nearest floats.
    IntToFloat: Cast { operands: { input: FixedWidthIntLike } results: { output: FloatLike } }

    /// Turns floats into integers, dropping the fraction.
    FloatToInt: Cast { operands: { input: FloatLike } results: { output: FixedWidthIntLike } }
}

ops! {
    /// Widens a float.
    ExtF = "arith.extf": FloatToFloat {
        format: "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($output)",
        verify_local: widens,
        fold: extend,
    }
    /// Narrows a float.
    TruncF = "arith.truncf": FloatToFloat {
        properties: { rounding as "roundingmode": Optional(RoundingMode) }
        format: "$input ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($output)",
        verify_local: narrows,
        fold: truncate,
    }
    /// Widens a float of a block-scaled format, and multiplies it by its scale.
    ScalingExtF = "arith.scaling_extf": FloatToFloat {
        operands: { scale: FloatLike }
        format: "$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `,` type($scale) `to` type($output)",
        verify_local: widens,
    }
    /// Divides a float by its scale, and narrows it to a block-scaled format.
    ScalingTruncF = "arith.scaling_truncf": FloatToFloat {
        operands: { scale: FloatLike }
        properties: { rounding as "roundingmode": Optional(RoundingMode) }
        format: "$input `,` $scale ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict \
                 `:` type($input) `,` type($scale) `to` type($output)",
        verify_local: narrows,
    }
    /// The float that is nearest to a signed integer.
    SIToFP = "arith.sitofp": IntToFloat + OnSigned { fold: from_int(Signed) }
    /// The float that is nearest to an unsigned integer.
    UIToFP = "arith.uitofp": IntToFloat + OnUnsigned { fold: from_int(Unsigned) }
    /// A float as a signed integer, rounded toward zero.
    FPToSI = "arith.fptosi": FloatToInt + OnSigned { fold: to_int(Signed) }
    /// A float as an unsigned integer, rounded toward zero.
    FPToUI = "arith.fptoui": FloatToInt + OnUnsigned { fold: to_int(Unsigned) }
}

fn format_of(ir: &Ir, value: Value) -> Option<FloatFormat> {
    value.ty(ir).element_or_self(ir).float_format(ir)
}

/// A constant is converted only if nothing is lost, so the rounding mode does not matter.
fn convert(f: &Folder, cast: Cast) -> Option<Folded> {
    let format = format_of(f, cast.output(f))?;
    fold_floats(f, cast.op(), &|floats| {
        floats[0].convert(format, Rounding::NearestEven).exact().map(Float::to_int_bits)
    })
}

/// extf(truncf(x)) = x, if both allow contraction
fn extend(f: &Folder, ext: ExtF) -> Option<Folded> {
    let contracts =
        |cast: FloatToFloat| cast.fastmath(f).is_some_and(|flags| flags.contains(FastMath::CONTRACT));
    match ext.input(f).producer::<TruncF>(f) {
        Some(trunc) if trunc.types(f).0 == ext.types(f).1 && contracts(*trunc) && contracts(*ext) => {
            Some(trunc.input(f).into())
        }
        _ => convert(f, **ext),
    }
}

/// An extension that loses nothing need not come before a truncation.
fn truncate(f: &Folder, trunc: TruncF) -> Option<Folded> {
    let is_exact = |ext: &ExtF| {
        format_of(f, ext.input(f)).zip(format_of(f, ext.output(f))).is_some_and(|(from, to)| holds(to, from))
    };
    match trunc.input(f).producer::<ExtF>(f).filter(is_exact) {
        Some(ext) if ext.widths(f).0 > trunc.widths(f).1 => Some(Folded::operands(&[ext.input(f)])),
        Some(ext) if ext.types(f).0 == trunc.types(f).1 => Some(ext.input(f).into()),
        _ => convert(f, **trunc),
    }
}

/// Whether every finite value of `narrow` is one of `wide`.
fn holds(wide: FloatFormat, narrow: FloatFormat) -> bool {
    let extremes = [
        Float::largest(narrow, false),
        Float::largest(narrow, true),
        Float::from_bits(narrow, 0),
        Float::from_bits(narrow, 1),
    ];
    wide.precision() >= narrow.precision()
        && extremes.into_iter().all(|value| value.convert(wide, Rounding::NearestEven).is_exact)
}

fn from_int(reading: Reading) -> impl Fn(&Folder, Cast) -> Option<Folded> {
    move |f, cast| {
        let format = format_of(f, cast.output(f))?;
        fold_ints(f, cast.op(), &|ints| Some(Float::from_int(format, ints[0], reading).value.to_int_bits()))
    }
}

fn to_int(reading: Reading) -> impl Fn(&Folder, Cast) -> Option<Folded> {
    move |f, cast| fold_floats(f, cast.op(), &|floats| floats[0].to_int(cast.widths(f).1, reading))
}

/// The cast from an integer that defines `value`, and how it reads that integer.
pub(super) fn int_to_float(ir: &Ir, value: Value) -> Option<(Cast, Reading)> {
    let signed = value.producer::<SIToFP>(ir).map(|cast| (**cast, Signed));
    signed.or_else(|| value.producer::<UIToFP>(ir).map(|cast| (**cast, Unsigned)))
}

patterns!(
    /// truncf(sitofp(x))  =>  sitofp(x), if the first conversion is exact; the same for uitofp
    fn convert_to_narrow_float(rw: &mut Rewriter, trunc: TruncF) -> Matched {
        let (cast, reading) =
            int_to_float(rw, trunc.input(rw)).or_miss("the operand does not come from an integer")?;
        require(trunc.rounding(rw).is_none(), "it has a rounding mode of its own")?;
        let sign_bits = if reading == Signed { 1 } else { 0 };
        let digits = cast.widths(rw).0.saturating_sub(sign_bits);
        require(
            format_of(rw, cast.output(rw)).is_some_and(|wide| wide.precision() >= digits),
            "the value is rounded twice",
        )?;
        let operands = [cast.input(rw)];
        let ty = trunc.types(rw).1;
        match reading {
            Signed => rw.replace_with(trunc, SIToFP::of(operands).result(ty)),
            Unsigned => rw.replace_with(trunc, UIToFP::of(operands).result(ty)),
        }
    }
);
