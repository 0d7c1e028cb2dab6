//! Arithmetic on `index`, whatever its width. A fold must give the same at 32 and at 64 bits.

mod compare;
pub(crate) mod meaning;

use Reading::{Signed, Unsigned};
use irlab_ir::Spelling;
use irlab_kit::declare::records::Records;
use irlab_kit::motion::NEVER_EARLY;
use irlab_kit::prelude::*;

pub use compare::{Cmp, Predicate};

pub fn dialect() -> Dialect {
    let interfaces: &[&dyn std::any::Any] = &[
        &Records(&[&[Predicate::SCHEMA]]),
        &Materialize(materialize),
        &CanonicalPatterns(&[PATTERNS, compare::PATTERNS]),
    ];
    dialect_of("index", "Arithmetic on `index`, whatever its width.", &[OPS, compare::OPS], &[], interfaces)
}

type_rules! {
    /// an integer or an index
    IntOrIndex = |cx, ty| ty.int_width(cx).is_some();
}

property_kinds! {
    /// an index
    IndexValue -> Attr = |cx, attr| attr.int(cx).and(attr.ty(cx)).filter(|ty| ty.is_index(cx)).map(|_| attr),
        spelling: Spelling::Untyped(Context::index_type);
    /// `true` or `false`
    BoolValue -> Attr = |cx, attr| attr.int(cx).and(attr.ty(cx)).filter(|&ty| ty == cx.bool_type()).map(|_| attr);
}

families! {
    /// Takes two indices, and gives a third.
    Binary: Pure {
        operands: { lhs: Index, rhs: Index }
        results: { result: Index }
        format: "$lhs `,` $rhs attr-dict",
    }

    /// Has undefined behaviour for some divisors.
    Division: Binary { implements: NEVER_EARLY }

    /// Turns an integer into an index, or back.
    Cast: Pure {
        operands: { input: IntOrIndex }
        results: { output: IntOrIndex }
        format: "$input attr-dict `:` type($input) `to` type($output)",
        verify: has_one_index,
    }
}

ops! {
    /// Adds two indices.
    Add = "index.add": Binary + Commutative { fold: unless_zero(|a, b| Some(a + b)) }
    /// Subtracts an index from another.
    Sub = "index.sub": Binary { fold: unless_zero(|a, b| Some(a - b)) }
    /// Multiplies two indices.
    Mul = "index.mul": Binary + Commutative { fold: multiply }
    /// Divides as signed, rounding toward zero.
    DivS = "index.divs": Division + OnSigned { fold: read(Int::checked_div, Signed) }
    /// Divides as unsigned, rounding down.
    DivU = "index.divu": Division + OnUnsigned { fold: read(Int::checked_div, Unsigned) }
    /// Divides as signed, rounding up.
    CeilDivS = "index.ceildivs": Division + OnSigned { fold: read(Int::checked_ceil_div, Signed) }
    /// Divides as unsigned, rounding up.
    CeilDivU = "index.ceildivu": Division + OnUnsigned { fold: read(Int::checked_ceil_div, Unsigned) }
    /// Divides as signed, rounding down.
    FloorDivS = "index.floordivs": Division + OnSigned { fold: read(Int::checked_floor_div, Signed) }
    /// The remainder of a signed division.
    RemS = "index.rems": Division + OnSigned { fold: read(Int::checked_rem, Signed) }
    /// The remainder of an unsigned division.
    RemU = "index.remu": Division + OnUnsigned { fold: read(Int::checked_rem, Unsigned) }
    /// The greater of two indices, as signed.
    MaxS = "index.maxs": Binary + Commutative + OnSigned { fold: read(greater, Signed) }
    /// The greater of two indices, as unsigned.
    MaxU = "index.maxu": Binary + Commutative + OnUnsigned { fold: read(greater, Unsigned) }
    /// The lesser of two indices, as signed.
    MinS = "index.mins": Binary + Commutative + OnSigned { fold: read(lesser, Signed) }
    /// The lesser of two indices, as unsigned.
    MinU = "index.minu": Binary + Commutative + OnUnsigned { fold: read(lesser, Unsigned) }
    /// Shifts bits to the left, filling with zeros.
    Shl = "index.shl": Binary { fold: read(|a, b, _| a.checked_shl(b), Unsigned) }
    /// Shifts bits to the right, filling with the sign.
    ShrS = "index.shrs": Binary + OnSigned { fold: read(Int::checked_shr, Signed) }
    /// Shifts bits to the right, filling with zeros.
    ShrU = "index.shru": Binary + OnUnsigned { fold: read(Int::checked_shr, Unsigned) }
    /// The bits that are set in both indices.
    And = "index.and": Binary + Commutative { fold: read(|a, b, _| Some(a & b), Unsigned) }
    /// The bits that are set in either index.
    Or = "index.or": Binary + Commutative { fold: read(|a, b, _| Some(a | b), Unsigned) }
    /// The bits that are set in just one of two indices.
    XOr = "index.xor": Binary + Commutative { fold: read(|a, b, _| Some(a ^ b), Unsigned) }
    /// Casts between an index and a signed integer.
    CastS = "index.casts": Cast + OnSigned { fold: resize(Signed) }
    /// Casts between an index and an unsigned integer.
    CastU = "index.castu": Cast + OnUnsigned { fold: resize(Unsigned) }

    /// The number of bits of an index.
    SizeOf = "index.sizeof": Pure { results: { result: Index } format: "attr-dict" }

    /// A constant index.
    Constant = "index.constant": ConstantLike {
        properties: { value: IndexValue }
        results: { result: Index }
        format: "attr-dict $value",
        fold: own_value,
        names: name_index,
    }

    /// A constant `i1`.
    BoolConstant = "index.bool.constant": ConstantLike {
        properties: { value: BoolValue }
        results: { result: Bool }
        format: "attr-dict $value",
        fold: own_value,
        names: name_bool,
    }
}

fn has_one_index(ir: &Ir, cast: Cast) -> Result {
    let from = cast.input(ir).ty(ir);
    let to = cast.output(ir).ty(ir);
    ensure!(
        from.is_index(ir) != to.is_index(ir),
        "operand type {} and result type {} are cast incompatible: one must be an index, and the other an integer",
        from,
        to
    );
    Ok(())
}

fn name_index(ir: &Ir, constant: Constant, _: usize, name: &mut String) {
    name.push_str("idx");
    if let Some(value) = constant.value(ir).int(ir) {
        value.write(Signed, name);
    }
}

fn name_bool(ir: &Ir, constant: BoolConstant, _: usize, name: &mut String) {
    name.push_str(if constant.value(ir) == ir.bool_attr(true) { "true" } else { "false" });
}

fn own_value(f: &Folder, constant: Op) -> Option<Folded> {
    constant.properties(f)[0].map(Folded::from)
}

fn materialize(rw: &mut Rewriter, value: Attr, ty: Type) -> Option<Op> {
    value.int(rw).filter(|_| value.ty(rw) == Some(ty))?;
    if ty == rw.bool_type() {
        return Some(rw.create(BoolConstant::draft().value(value)).op());
    }
    ty.is_index(rw).then(|| rw.create(Constant::draft().value(value)).op())
}

/// What two constant operands give, if that does not depend on the width.
fn compute(f: &Folder, op: Binary, compute: &dyn Fn(&Int, &Int) -> Option<Int>) -> Option<Folded> {
    let a = f.int(op.lhs(f))?;
    let b = f.int(op.rhs(f))?;
    let value = compute(&a, &b).filter(|wide| Some(wide.trunc(32)) == compute(&a.trunc(32), &b.trunc(32)))?;
    Some(IntegerAttr { value, ty: f.index_type() }.intern(f).into())
}

fn read(
    apply: fn(&Int, &Int, Reading) -> Option<Int>,
    reading: Reading,
) -> impl Fn(&Folder, Binary) -> Option<Folded> {
    move |f, op| compute(f, op, &|a, b| apply(a, b, reading))
}

fn greater(a: &Int, b: &Int, reading: Reading) -> Option<Int> {
    Some(a.max(b, reading))
}

fn lesser(a: &Int, b: &Int, reading: Reading) -> Option<Int> {
    Some(a.min(b, reading))
}

/// x + 0 = x, and x - 0 = x
fn unless_zero(apply: fn(&Int, &Int) -> Option<Int>) -> impl Fn(&Folder, Binary) -> Option<Folded> {
    move |f, op| {
        compute(f, op, &apply).or_else(|| f.is_int(op.rhs(f), Int::is_zero).then(|| op.lhs(f).into()))
    }
}

/// x * 1 = x, and x * 0 = 0
fn multiply(f: &Folder, op: Binary) -> Option<Folded> {
    compute(f, op, &|a, b| Some(a * b)).or_else(|| match f.int(op.rhs(f))?.to_i64()? {
        0 => f.constant(op.rhs(f)).map(Folded::from),
        1 => Some(op.lhs(f).into()),
        _ => None,
    })
}

fn resize(reading: Reading) -> impl Fn(&Folder, Cast) -> Option<Folded> {
    move |f, cast| {
        let input = f.int(cast.input(f))?;
        let ty = cast.output(f).ty(f);
        let value = input.resize(ty.int_width(f)?, reading);
        let is_portable = ty.is_index(f) || value == input.trunc(32).resize(value.width(), reading);
        is_portable.then(|| IntegerAttr { value, ty }.intern(f).into())
    }
}

patterns!(
    /// (x + a) + b  =>  x + (a + b), and the same for each associative op
    #[roots(Add, Mul, MaxS, MaxU, MinS, MinU, And, Or, XOr)]
    fn merge_index_constants(rw: &mut Rewriter, op: Binary) -> Matched {
        op.rhs(rw).constant(rw).or_miss("the right operand is not a constant")?;
        let inner = op.lhs(rw).defining_op(rw).filter(|inner| inner.kind(rw) == op.kind(rw));
        let inner = inner.or_miss("the left operand comes from another kind of op")?;
        inner.operand(rw, 1).constant(rw).or_miss("the op before it has no constant")?;
        let mut state = OpState::new(rw, op.kind(rw));
        state.results = op.result_types(rw);
        state.operands = List::from_slice(&[op.rhs(rw), inner.operand(rw, 1)]);
        let both = rw.create_op(&state);
        rw.set_operands(op.op(), &[inner.operand(rw, 0), both.result_at(rw, 0)]);
        rw.fold_op(both)
    }
);
