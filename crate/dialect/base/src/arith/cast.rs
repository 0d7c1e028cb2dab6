//! Casts among integers, indices and bit patterns.

use Reading::{Signed, Unsigned};
use irlab_kit::prelude::*;

use super::{AndI, IntBinary, OrI, Overflow, ShRSI, ShRUI, XOrI};

type_rules! {
    /// signless-integer-like, or a memref of signless integers or indices
    IntsOrIndices = |cx, ty| ty.element_or_self(cx).signless_width(cx).is_some() || ty.element_or_self(cx).is_index(cx);
    /// a signless integer or a float, or a vector, tensor or memref of those
    IntsOrFloats = |cx, ty| ty.element_or_self(cx).signless_width(cx).is_some() || ty.element_or_self(cx).is::<FloatType>(cx);
}

families! {
    /// Turns each element into one of another type.
    Cast: Pure + Elementwise {
        operands: { input: Any }
        results: { output: Any }
        format: "$input attr-dict `:` type($input) `to` type($output)",
        verify_local: keeps_shape,
    }

    /// Changes the width of integers.
    Resize: Cast { operands: { input: FixedWidthIntLike } results: { output: FixedWidthIntLike } }

    /// Turns integers into indices, or back.
    IndexConversion: Cast { operands: { input: IntsOrIndices } results: { output: IntsOrIndices } verify_local: has_one_index }
}

ops! {
    /// Widens an integer, filling with its sign.
    ExtSI = "arith.extsi": Resize + OnSigned { verify_local: widens, fold: extend(Signed) }
    /// Widens an integer, filling with zeros.
    ExtUI = "arith.extui": Resize + OnUnsigned { verify_local: widens, fold: extend(Unsigned) }
    /// Drops the high bits of an integer.
    TruncI = "arith.trunci": Resize {
        properties: { overflow as "overflowFlags": Overflow }
        format: "$input (`overflow` `` $overflowFlags^)? attr-dict `:` type($input) `to` type($output)",
        verify_local: narrows,
        fold: truncate,
    }
    /// Casts between an index and a signed integer.
    IndexCast = "arith.index_cast": IndexConversion + OnSigned { fold: resize(Signed) }
    /// Casts between an index and an unsigned integer.
    IndexCastUI = "arith.index_castui": IndexConversion + OnUnsigned { fold: resize(Unsigned) }
    /// Takes the same bits as a value of another type.
    Bitcast = "arith.bitcast": Cast {
        operands: { input: IntsOrFloats }
        results: { output: IntsOrFloats }
        verify_local: keeps_width,
        fold: reinterpret,
    }
}

impl Cast {
    pub fn types(self, ir: &Ir) -> (Type, Type) {
        (self.input(ir).ty(ir), self.output(ir).ty(ir))
    }

    /// The widths of the elements of the operand and of the result.
    pub fn widths(self, ir: &Ir) -> (u32, u32) {
        let (from, to) = self.types(ir);
        (lane_width(ir, from).unwrap_or(0), lane_width(ir, to).unwrap_or(0))
    }

    fn require(self, ir: &Ir, is_valid: bool, rule: &str) -> Result {
        let (from, to) = self.types(ir);
        ensure!(is_valid, "operand type {} and result type {} are cast incompatible: {}", from, to, rule);
        Ok(())
    }
}

impl IndexCast {
    /// An integer as an index, with a cast if it needs one.
    pub fn to_index(rw: &mut Rewriter, value: Value) -> Value {
        if value.ty(rw).is_index(rw) { value } else { rw.value(Self::of([value]).result(rw.index_type())) }
    }
}

fn keeps_shape(ir: &Ir, cast: Cast) -> Result {
    let (from, to) = cast.types(ir);
    let fits = |(&a, &b): (&i64, &i64)| a == b || from.is_memref(ir) && (a == DYNAMIC || b == DYNAMIC);
    let is_kept = match (from.shape(ir), to.shape(ir)) {
        (Some(a), Some(b)) => a.len() == b.len() && a.iter().zip(b).all(fits),
        _ => true,
    };
    let encoding = |ty: Type| ty.get::<TensorType>(ir).and_then(|tensor| tensor.encoding);
    cast.require(ir, encoding(from) == encoding(to), "it requires the same encoding for both")?;
    cast.require(ir, is_kept && from.is_memref(ir) == to.is_memref(ir), "it requires the same shape for both")
}

pub(super) fn widens(ir: &Ir, cast: Cast) -> Result {
    let (from, to) = cast.widths(ir);
    cast.require(ir, from < to, "the result must be wider")
}

pub(super) fn narrows(ir: &Ir, cast: Cast) -> Result {
    let (from, to) = cast.widths(ir);
    cast.require(ir, from > to, "the result must be narrower")
}

fn keeps_width(ir: &Ir, cast: Cast) -> Result {
    let (from, to) = cast.widths(ir);
    cast.require(ir, from == to, "both must have the same number of bits")
}

fn has_one_index(ir: &Ir, cast: Cast) -> Result {
    let (from, to) = cast.types(ir);
    let is_index = |ty: Type| ty.element_or_self(ir).is_index(ir);
    cast.require(ir, is_index(from) != is_index(to), "one must be an index, and the other an integer")
}

fn resize(reading: Reading) -> impl Fn(&Folder, Cast) -> Option<Folded> {
    move |f, cast| fold_ints(f, cast.op(), &|ints| Some(ints[0].resize(cast.widths(f).1, reading)))
}

fn reinterpret(f: &Folder, cast: Cast) -> Option<Folded> {
    let (from, to) = cast.types(f);
    if from == to { Some(cast.input(f).into()) } else { resize(Unsigned)(f, cast) }
}

/// Two extensions of a kind are one.
fn extend(reading: Reading) -> impl Fn(&Folder, Cast) -> Option<Folded> {
    move |f, cast| match cast.input(f).defining_op(f).filter(|inner| inner.kind(f) == cast.kind(f)) {
        Some(inner) => Some(Folded::operands(inner.operand_slice(f))),
        None => resize(reading)(f, cast),
    }
}

/// The extension that defines `value`, and how it reads its operand.
pub(super) fn extension(ir: &Ir, value: Value) -> Option<(Cast, Reading)> {
    let signed = value.producer::<ExtSI>(ir).map(|ext| (**ext, Signed));
    signed.or_else(|| value.producer::<ExtUI>(ir).map(|ext| (**ext, Unsigned)))
}

fn make_extension(rw: &mut Rewriter, reading: Reading, value: Value, ty: Type) -> Value {
    match reading {
        Signed => rw.value(ExtSI::of([value]).result(ty)),
        Unsigned => rw.value(ExtUI::of([value]).result(ty)),
    }
}

/// The narrow values of two operands that are extended from one type in one way.
pub(super) fn alike_extensions(ir: &Ir, lhs: Value, rhs: Value) -> Matched<([Value; 2], Reading)> {
    let both = extension(ir, lhs).zip(extension(ir, rhs));
    let ((lhs, reading), (rhs, other)) = both.or_miss("the operands are not both extended")?;
    require(reading == other && lhs.types(ir) == rhs.types(ir), "the operands are extended differently")?;
    Ok(([lhs.input(ir), rhs.input(ir)], reading))
}

/// Bits that were added and are dropped again need not be added, and two truncations are one.
fn truncate(f: &Folder, trunc: TruncI) -> Option<Folded> {
    if let Some((ext, _)) = extension(f, trunc.input(f)) {
        if ext.widths(f).0 > trunc.widths(f).1 {
            return Some(Folded::operands(&[ext.input(f)]));
        }
        if ext.types(f).0 == trunc.types(f).1 {
            return Some(ext.input(f).into());
        }
    }
    let Some(inner) = trunc.input(f).producer::<TruncI>(f) else { return resize(Unsigned)(f, **trunc) };
    let flags = (inner.overflow(f) & trunc.overflow(f)).intern(f);
    Some(Folded::InPlace(inner.operands(f), vec![("overflowFlags", flags)]))
}

patterns!(
    /// ext(x) & ext(y)  =>  ext(x & y), and the same for | and ^
    #[roots(AndI, OrI, XOrI)]
    fn extend_after_bitwise(rw: &mut Rewriter, op: IntBinary) -> Matched {
        let (narrow, reading) = alike_extensions(rw, op.lhs(rw), op.rhs(rw))?;
        let mut state = OpState::new(rw, op.kind(rw));
        state.operands = List::from_slice(&narrow);
        state.results = rw.types(&narrow[..1]);
        let bits = rw.create_op(&state).result_at(rw, 0);
        let wide = make_extension(rw, reading, bits, op.result(rw).ty(rw));
        rw.replace(op, [wide])
    }

    /// extsi(extui(x))  =>  extui(x)
    fn extend_nonnegative(rw: &mut Rewriter, ext: ExtSI) -> Matched {
        let inner: ExtUI = rw.producer(ext.input(rw), "the operand is not extended with zeros")?;
        rw.replace_with(ext, ExtUI::of([inner.input(rw)]).result(ext.types(rw).1))
    }

    /// trunci(ext(x))  =>  ext(x), to a type that is wider than that of x
    fn extend_less(rw: &mut Rewriter, trunc: TruncI) -> Matched {
        let (ext, reading) = extension(rw, trunc.input(rw)).or_miss("the operand is not extended")?;
        require(ext.widths(rw).0 < trunc.widths(rw).1, "the result is no wider than what was extended")?;
        let wide = make_extension(rw, reading, ext.input(rw), trunc.types(rw).1);
        rw.replace(trunc, [wide])
    }

    /// trunci(shrsi(x, n))  =>  trunci(shrui(x, n)), where just the n filled bits are dropped
    fn shift_unsigned_before_truncation(rw: &mut Rewriter, trunc: TruncI) -> Matched {
        let shift: ShRSI = rw.producer(trunc.input(rw), "the operand is not a signed shift")?;
        let (from, to) = trunc.widths(rw);
        require(
            rw.is_int(shift.rhs(rw), |amount| amount.to_u64() == Some((from - to).into())),
            "other bits are dropped",
        )?;
        let unsigned = rw.create(ShRUI::of(shift.operands(rw)));
        rw.set_attribute(unsigned.op(), "isExact", shift.attribute(rw, "isExact"));
        // With zeros shifted in, a negative value no longer fits as a signed one.
        let flags = trunc.overflow(rw).without(Overflow::NSW);
        rw.replace_with(trunc, TruncI::of([unsigned.result(rw)]).overflow(flags).result(trunc.types(rw).1))
    }

    /// index_cast(index_cast(x))  =>  x, unless the first cast drops bits
    #[roots(IndexCast, IndexCastUI)]
    fn cancel_index_casts(rw: &mut Rewriter, cast: Cast) -> Matched {
        let inner = cast.input(rw).defining_op(rw).filter(|inner| inner.kind(rw) == cast.kind(rw));
        let original = inner.or_miss("the operand is not a cast of the same kind")?.operand(rw, 0);
        let (between, back) = cast.widths(rw);
        require(between >= back, "the first cast drops bits")?;
        rw.replace(cast, [original])
    }

    /// index_cast(extsi(x))  =>  index_cast(x), and the same for unsigned casts
    #[roots(IndexCast, IndexCastUI)]
    fn cast_before_extension(rw: &mut Rewriter, cast: Cast) -> Matched {
        let (ext, reading) = extension(rw, cast.input(rw)).or_miss("the operand is not extended")?;
        require((reading == Signed) == cast.is::<IndexCast>(rw), "the extension reads the sign differently")?;
        rw.set_operand(cast, 0, ext.input(rw));
        Ok(())
    }

    /// bitcast(bitcast(x))  =>  bitcast(x)
    fn merge_bitcasts(rw: &mut Rewriter, cast: Bitcast) -> Matched {
        let inner: Bitcast = rw.producer(cast.input(rw), "the operand is not a bitcast")?;
        rw.set_operand(cast, 0, inner.input(rw));
        Ok(())
    }
);
