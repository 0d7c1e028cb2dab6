//! Conversions between types.

use irlab_kit::prelude::*;
use irlab_syntax::CustomDirectives;

use super::rules::*;
use super::{Dereferenceable, OVERFLOW_SYNTAX, OverflowFlags, PointerType, scalar_constant};

families! {
    /// Converts a value to another type.
    Conversion: Pure {
        operands: { arg: Any }
        results: { res: Any }
        format: "$arg attr-dict `:` type($arg) `to` type($res)",
    }

    /// May promise that its integer operand is not negative.
    FromUnsigned: Conversion {
        operands: { arg: Ints }
        properties: { non_neg as "nonNeg": Flag }
        format: "(`nneg` $nonNeg^)? $arg attr-dict `:` type($arg) `to` type($res)",
    }
}

ops! {
    /// Reads the same bits as another type.
    Bitcast = "llvm.bitcast": Conversion {
        operands: { arg: NonAggregate }
        results: { res: NonAggregate }
        verify_local: verify_bitcast,
        fold: fold_chain,
    }
    /// Moves a pointer to another address space.
    AddrSpaceCast = "llvm.addrspacecast": Conversion {
        operands: { arg: Pointers }
        results: { res: Pointers }
        fold: fold_chain,
    }
    /// The pointer to the address that an integer holds.
    IntToPtr = "llvm.inttoptr": Conversion {
        operands: { arg: Ints }
        results: { res: Pointers }
        properties: { dereferenceable: Optional(Dereferenceable) }
        format: "$arg (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($arg) `to` type($res)",
        verify_local: super::verify_dereferenceable,
    }
    /// The address of a pointer, as an integer.
    PtrToInt = "llvm.ptrtoint": Conversion { operands: { arg: Pointers } results: { res: Ints } }
    /// Widens an integer, filling with its sign.
    SExt = "llvm.sext": Conversion + OnSigned { operands: { arg: Ints } results: { res: Ints } verify_local: verify_extension }
    /// Widens an integer, filling with zeros.
    ZExt = "llvm.zext": FromUnsigned + OnUnsigned { results: { res: Ints } verify_local: verify_extension, fold: fold_zext }
    /// Narrows an integer.
    Trunc = "llvm.trunc": Conversion {
        operands: { arg: Ints }
        results: { res: Ints }
        properties: { overflow as "overflowFlags": OverflowFlags }
        format: "$arg custom<Overflow>($overflowFlags) attr-dict `:` type($arg) `to` type($res)",
        implements: CustomDirectives(&[("Overflow", OVERFLOW_SYNTAX)]),
    }
    /// Converts a signed integer to a float.
    SIToFP = "llvm.sitofp": Conversion + OnSigned { operands: { arg: Ints } results: { res: Floats } }
    /// Converts an unsigned integer to a float.
    UIToFP = "llvm.uitofp": FromUnsigned + OnUnsigned { results: { res: Floats } }
    /// Converts a float to a signed integer, rounding toward zero.
    FPToSI = "llvm.fptosi": Conversion + OnSigned { operands: { arg: Floats } results: { res: Ints } }
    /// Converts a float to an unsigned integer, rounding toward zero.
    FPToUI = "llvm.fptoui": Conversion + OnUnsigned { operands: { arg: Floats } results: { res: Ints } }
    /// Widens a float.
    FPExt = "llvm.fpext": Conversion { operands: { arg: Floats } results: { res: Floats } }
    /// Narrows a float.
    FPTrunc = "llvm.fptrunc": Conversion { operands: { arg: Floats } results: { res: Floats } }
}

fn verify_bitcast(ir: &Ir, cast: Conversion) -> Result {
    let from = cast.arg(ir).ty(ir);
    let to = cast.res(ir).ty(ir);
    let [source, result] = [from, to].map(|ty| scalar_of(ir, ty).get::<PointerType>(ir));
    ensure!(source.is_some() == result.is_some(), "can only cast pointers from and to pointers");
    ensure!(
        source.is_none() || from.is::<VectorType>(ir) == to.is::<VectorType>(ir),
        "cannot cast between a pointer and a vector of pointers"
    );
    ensure!(source == result, "cannot cast pointers of different address spaces: use `llvm.addrspacecast`");
    Ok(())
}

fn verify_extension(ir: &Ir, cast: Conversion) -> Result {
    let from = cast.arg(ir).ty(ir);
    let to = cast.res(ir).ty(ir);
    ensure!(
        length_of(ir, from) == length_of(ir, to),
        "must keep the shape, but goes from {} to {}",
        from,
        to
    );
    let width = |ty| scalar_of(ir, ty).signless_width(ir);
    ensure!(width(from) < width(to), "must give a wider integer, but goes from {} to {}", from, to);
    Ok(())
}

fn fold_zext(f: &Folder, cast: Conversion) -> Option<Folded> {
    let ty = cast.res(f).ty(f);
    Some(
        IntegerAttr { value: scalar_constant(f, cast.arg(f))?.zext(ty.signless_width(f)?), ty }
            .intern(f)
            .into(),
    )
}

/// A cast to the same type is none, and two in a row are one.
fn fold_chain(f: &Folder, cast: Conversion) -> Option<Folded> {
    let arg = cast.arg(f);
    let ty = cast.res(f).ty(f);
    if arg.ty(f) == ty {
        return Some(arg.into());
    }
    let origin = arg.defining_op(f).filter(|earlier| earlier.kind(f) == cast.kind(f))?.operand(f, 0);
    Some(if origin.ty(f) == ty { origin.into() } else { Folded::operands(&[origin]) })
}
